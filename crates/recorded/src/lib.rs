//! Small clusters, with the answers that the real crm_simulate gave for them. README.md describes the files.
//!
//! `cargo xtask record` writes the answers, and `tests/recorded.rs` holds whynode to them. This library uses none of
//! whynode's code, so that a mistake there cannot reach both sides of the comparison.

mod answer;
mod book;
mod cluster;
pub mod sequences;
mod xml;

pub use answer::Answer;
pub use book::{Book, Case, Recording};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn md5(text: &str) -> String {
    use md5::Digest;
    format!("{:x}", md5::Md5::digest(text))
}

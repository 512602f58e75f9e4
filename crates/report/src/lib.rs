//! The published types: what can be asked of a `Session`, and what it answers.
//!
//! They are the same for both schedulers, and serialise to the JSON of the command line and the page. Text from the
//! input stands in them unescaped, so whatever shows them must escape it. This crate never decides anything about
//! a cluster.
//!
//! A release may add fields and variants. Build a request from its default, and match with a wildcard arm.

mod change;
mod chronicle;
mod doubt;
mod dry_run;
mod explanation;
#[doc(hidden)]
pub mod export;
mod finding;
mod flags;
mod history;
mod inventory;
mod options;
mod place;
mod plan;
mod reception;
mod redaction;
mod remedy;
mod requirement;
mod rollout;
#[doc(hidden)]
pub mod scenarios;
mod snapshot;
mod split;
mod summary;
mod sweep;
mod table;
mod text;
mod typescript;
mod upgrade;
mod view;

pub use base::release::Release;
pub use change::*;
pub use chronicle::*;
pub use doubt::*;
pub use dry_run::*;
pub use explanation::*;
pub use finding::*;
pub use flags::flags;
pub use history::*;
pub use inventory::*;
pub use options::*;
pub use place::Place;
pub use plan::*;
pub use reception::*;
pub use redaction::*;
pub use remedy::*;
pub use requirement::*;
pub use rollout::*;
pub use snapshot::*;
pub use split::*;
pub use summary::*;
pub use sweep::*;
pub use table::*;
pub use text::*;
#[doc(hidden)]
pub use typescript::typescript;
pub use upgrade::*;

#[doc(hidden)]
pub use {place::Locator, view::Sheet};

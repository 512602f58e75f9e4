//! From bytes to content: what kind of text is this, and where in it does the real content lie?
//!
//! [`decode`] gives a file's text, and [`load`] sorts the texts of all files into the forms that one scheduler reads.
//! It never opens a file, and never asks what a configuration means.

pub mod archive;
mod codec;
mod decode;
pub mod docker;
pub mod element;
pub mod env_file;
pub mod environment;
mod examples;
pub mod line;
mod load;
pub mod margin;
pub mod names;
pub mod outline;
mod prefix;
mod prompt;
mod prose;
pub mod requirement;
pub mod requirement_file;
pub mod role;
pub mod schema;
pub mod script;
pub mod script_line;
pub mod shape;
pub mod split;
pub mod status;
mod terminal;
pub mod tools;
pub mod unfold;
mod unpack;
pub mod value;
mod wrap;
pub mod xml;
pub mod yaml;

pub use self::decode::{decode, retype};
pub use self::load::{Configuration, Input, PacemakerInput, Source, Typed, is_status_document, load};
use base::diagnostic::Diagnostic;
use base::span::Span;

/// The refusal of an input of which a part is missing. `evidence` says how we know, as in "it ends inside a tag".
pub fn cut_short(span: Span, evidence: &str) -> Diagnostic {
    Diagnostic::error("cut-short", span, format!("the input is cut short: {evidence}"))
        .with_remedy("Copy it again from beginning to end, or save it to a file and open that.")
}

/// The refusal of an input that describes more than one cluster. `span` is where the second shows itself.
pub fn two_clusters(span: Span, evidence: &str) -> Diagnostic {
    Diagnostic::error("two-clusters", span, format!("the input holds two clusters, or one cluster twice: {evidence}"))
        .with_remedy("Keep one. To compare two CIBs, put each in a file of its own and use `whynode diff`.")
}

/// The refusal of a text whose meaning lay in line breaks or indentation that pasting has lost.
pub fn layout_lost(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error("layout-lost", span, message)
        .with_remedy("Copy it again as plain text, or give XML from `cibadmin -Q` or JSON from `docker inspect`.")
}

/// The refusal of what a Pacemaker cluster prints about itself, without the configuration behind it.
pub fn no_configuration(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error("no-configuration", span, message).with_remedy(
        "Run `cibadmin -Q` (or `pcs cluster cib`) on a cluster node and give its output. For a past event, give the \
         pe-input file that the log names, from /var/lib/pacemaker/pengine on the node that was DC.",
    )
}

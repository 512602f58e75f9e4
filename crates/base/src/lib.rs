//! What every other crate shares: places in the input, diagnostics, limits, and small helps with words and the shell.
//!
//! It never reads a cluster, and knows neither scheduler's rules.

pub mod conceal;
pub mod diagnostic;
pub mod limits;
pub mod options;
pub mod outcome;
pub mod prefixes;
pub mod privacy;
pub mod release;
pub mod shell;
pub mod span;
pub mod words;

/// Names and values from the input. Most are short, and this keeps those off the heap.
pub type Text = compact_str::CompactString;

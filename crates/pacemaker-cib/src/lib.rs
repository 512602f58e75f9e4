//! What a Pacemaker configuration says: values, times, rules, and the typed [`cib::Cib`].
//!
//! It reads XML elements, and never places anything or knows of another notation.

pub mod agents;
pub mod attribute_set;
pub mod attributes;
pub mod behaviour;
pub mod cib;
pub mod compared;
pub mod coverage;
pub mod digest;
pub mod environment;
pub mod ids;
pub mod pattern;
pub mod references;
pub mod role;
pub mod rules;
pub mod score;
pub mod shown;
pub mod sort;
pub mod time;
pub mod values;

//! What becomes of an editor's texts when more are pasted or opened.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Content, Finding};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Reception {
    /// One for each new text.
    pub arrivals: Vec<Arrival>,
    /// The new texts are about another cluster, so nothing that went with the old one holds: no text, no setting and
    /// no what-if.
    pub other_cluster: bool,
    /// The positions of the held texts of which the new ones are newer versions.
    pub superseded: Vec<usize>,
    /// What `.env` lines among the new texts give to the variables that are in use.
    pub variables: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Arrival {
    pub content: Content,
    /// It adds to a text of the same content, as one constraint does to a CIB.
    pub supplement: bool,
    /// Why it should not be taken. Its place is in this text alone.
    pub refusal: Option<Finding>,
}

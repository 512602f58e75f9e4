//! What each finding's code means, for the man page and docs/findings.md.
//!
//! It is here, and not in the engine, so that the page does not load it. A test holds it to the codes that are made.

/// Declares a topic. Each entry is a doc comment with the meaning, then the code and the remedy.
macro_rules! findings {
    ($name:ident, $title:literal; $($(#[doc = $line:literal])+ $code:literal => $remedy:literal,)+) => {
        pub(super) const $name: super::Topic = super::Topic {
            title: $title,
            entries: &[$(super::Entry { code: $code, meaning: concat!($($line),+).trim_ascii(), remedy: $remedy }),+],
        };
    };
}

mod input;
mod pacemaker;
mod questions;
mod swarm;

pub(crate) struct Topic {
    pub title: &'static str,
    pub entries: &'static [Entry],
}

pub(crate) struct Entry {
    pub code: &'static str,
    pub meaning: &'static str,
    pub remedy: &'static str,
}

pub(crate) const TOPICS: &[Topic] = &[
    input::REFUSALS,
    input::WARNINGS,
    input::NOTICES,
    input::TEXT_FORMS,
    questions::REFUSALS,
    pacemaker::WARNINGS,
    pacemaker::NOTICES,
    pacemaker::IGNORED,
    pacemaker::RULES,
    pacemaker::PLAN,
    pacemaker::QUORUM,
    pacemaker::WHAT_IFS,
    swarm::REFUSALS,
    swarm::INPUT,
    swarm::SERVICES,
];

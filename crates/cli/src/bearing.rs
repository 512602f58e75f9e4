//! Which notices go with which answer. `check` and the JSON have them all.

use whynode_engine::Session;
use whynode_engine::report::{Finding, Refusal, Severity};

/// What an answer is about.
#[derive(Clone, Copy)]
pub(crate) enum Question<'a> {
    /// Where everything is placed, or one resource.
    Placement(Option<&'a str>),
    /// The constraints, or those around one resource.
    Constraints(Option<&'a str>),
    /// What failures would do. The answer lists its own assumptions.
    Failures,
    /// What another release would do.
    Upgrade,
    /// How to make the what-ifs real.
    Commands,
}

/// They tell what was taken for the state of nodes and resources, or for the world outside the CIB.
const ABOUT_STATE: [&str; 15] = [
    "assumed-no-fencing", "assumed-status", "attributes-unknown", "attributes-unseen", "not-monitored",
    "private-parameter-differs", "probe-assumed", "quorum-assumed", "replication-assumed", "sbd-assumed",
    "settled-first", "status-empty", "status-from-text", "status-repeated", "status-unused",
];
const AMONG_ASSUMPTIONS: [&str; 3] = ["quorum-assumed", "replication-assumed", "sbd-assumed"];
const ABOUT_RELEASES: [&str; 3] = ["lifetime-lost", "releases-differ", "removed-in-3-0"];

pub(crate) fn notices(session: &Session, question: Question) -> Result<Vec<Finding>, Refusal> {
    let (name, beside_the_point): (_, &[&str]) = match question {
        Question::Placement(name) => (name, &[]),
        Question::Constraints(name) => (name, &ABOUT_STATE),
        Question::Failures => (None, &AMONG_ASSUMPTIONS),
        Question::Upgrade => (None, &ABOUT_RELEASES),
        Question::Commands => (None, &ABOUT_STATE),
    };
    let mut notices = session.notices_bearing_on(name)?;
    notices.retain(|it| it.severity == Severity::Error || it.gap.is_some() || !beside_the_point.contains(&it.code));
    Ok(notices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_a_finding() {
        let known: Vec<_> = crate::findings::TOPICS.iter().flat_map(|it| it.entries).map(|it| it.code).collect();
        for code in ABOUT_STATE.iter().chain(&AMONG_ASSUMPTIONS).chain(&ABOUT_RELEASES) {
            assert!(known.contains(code), "{code}");
        }
    }
}

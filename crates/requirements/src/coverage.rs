//! What a search has covered, and what it has not, in words.

use base::limits;
use base::words::count;
use itertools::Itertools;
use report::TestCoverage;

use crate::counterexamples::condition;
use crate::model::Catalogue;
use crate::scope::Scope;
use crate::search::{Breaches, End, Findings, Gap};

pub(crate) fn coverage(findings: &Findings, scope: &Scope, catalogue: &Catalogue) -> TestCoverage {
    let Findings { completed_depth, steps, spared, states, .. } = *findings;
    let kinds = catalogue.events.iter().filter(|(kind, _)| scope.has(*kind)).map(|(_, words)| words).join("; ");
    let mut sentences = vec![match findings.end {
        End::NoNewState => "Covered: the start, and sequences of any length, as no event leads to a new state.".into(),
        _ if completed_depth == 0 => "Covered: the start.".to_owned(),
        _ => format!("Covered: the start, and {}.", sequences(completed_depth)),
    }];
    if findings.end == End::AllBroken && completed_depth < scope.depth {
        sentences.push("The search ended early, as all was broken.".to_owned());
    }
    if matches!(findings.end, End::Cancelled | End::OutOfSteps) {
        sentences.push("The search was cut short, so there may be more ways to break a requirement.".to_owned());
    }
    if steps + spared > 0 {
        sentences.push(format!("The events: {kinds}."));
        let unplayed = if spared == 0 { String::new() } else { format!(", and {spared} more could have no bearing") };
        sentences.push(format!("{} led to {}{unplayed}.", count(steps, "step"), count(states, "distinct state")));
    } else if scope.depth > 0 && findings.are_complete() {
        sentences.push(format!("None of these events can happen: {kinds}."));
    }
    let (text, events) = (sentences.join(" "), scope.kinds.clone());
    TestCoverage { text, depth: scope.depth, completed_depth, events, steps, spared, states }
}

fn sequences(depth: usize) -> String {
    if depth == 1 { "every single event".to_owned() } else { format!("every sequence of at most {depth} events") }
}

/// Why a demand without a counterexample may be broken all the same.
pub(crate) fn shortfalls(findings: &Findings, breaches: &Breaches) -> Vec<String> {
    let so_far = match findings.completed_depth {
        0 => "It holds at the start.".to_owned(),
        depth => format!("It holds through {}.", sequences(depth)),
    };
    let end = match findings.end {
        End::Cancelled => Some(format!("The search was cut short. {so_far}")),
        End::OutOfSteps => {
            Some(format!("The search was cut short at its limit of {} steps. {so_far}", limits::TEST_STEPS.most))
        }
        End::Depth | End::NoNewState | End::AllBroken => None,
    };
    end.into_iter().chain(findings.gap.iter().chain(&breaches.gap).map(unknown)).collect()
}

pub(crate) fn unknown((events, why): &Gap) -> String {
    if events.is_empty() {
        return format!("The outcome is not known: {why}.");
    }
    format!("{}, the outcome is not known: {why}.", condition(events))
}

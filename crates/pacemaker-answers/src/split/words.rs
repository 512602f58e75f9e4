//! Sides and endings in words.

use base::words::list;
use itertools::Itertools;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::world::{Doubled, Ending, Volley};

use super::members;
use crate::quorum_words;

/// Such as `birch and cedar, with quorum`.
pub(super) fn side_name(side: &Analysis) -> String {
    format!("{}, {}", members(side), quorum(side))
}

fn quorum(side: &Analysis) -> &'static str {
    if side.schedule.cluster.cib.have_quorum { "with quorum" } else { "without quorum" }
}

/// How soon a side fences.
pub(super) fn timing(volley: &Volley) -> String {
    let when = match (volley.delay.least, volley.delay.most) {
        (_, 0) => "at once".to_owned(),
        (least, most) if least == most => format!("after a delay of {most} s"),
        (least, most) => format!("after a delay of {least} to {most} s"),
    };
    let targets = list(volley.targets.iter().map(|(node, _)| node));
    format!("The side of {} would fence {targets} {when}.", list(&volley.shooters))
}

/// What follows the resource's name.
pub(crate) fn doubling(doubled: &Doubled) -> String {
    format!("runs twice, {}on {}", if doubled.is_promoted { "promoted " } else { "" }, list(&doubled.nodes))
}

/// Who dies, who lives, and what runs twice.
pub(crate) fn ending_headline(ending: &Ending) -> String {
    let living: Vec<&Analysis> = ending.living().map(|side| &side.analysis).collect();
    let mut clauses = quorum_words::deaths(ending.casualties());
    clauses.push(match living[..] {
        [] => "no node is left".to_owned(),
        [side] => {
            let lives = if side.environment.members().count() == 1 { "lives" } else { "live" };
            let lack = if side.schedule.cluster.cib.have_quorum { "" } else { " without quorum" };
            format!("{} {lives} on{lack}", members(side))
        }
        _ => format!(
            "each side lives on: {}",
            living.iter().map(|side| format!("{} {}", members(side), quorum(side))).join("; ")
        ),
    });
    let opening = clauses.join("; ");
    // A node's name keeps its case.
    let opening = match (clauses.len(), &living[..]) {
        (1, [] | [_, _, ..]) => opening[..1].to_uppercase() + &opening[1..],
        _ => opening,
    };
    match ending.doubled().iter().map(|it| &it.service).dedup().collect_vec()[..] {
        [] => format!("{opening}."),
        [service] => format!("{opening}. {service} runs twice."),
        ref services => format!("{opening}. {} run twice.", list(services)),
    }
}

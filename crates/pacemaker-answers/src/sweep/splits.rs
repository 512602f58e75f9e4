//! The splits that a sweep tries, and what each does to the services.

use base::Text;
use base::diagnostic::Diagnostic;
use itertools::Itertools;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::Unit;
use pacemaker_simulate::world::{Ending, World};
use report::{Aftermath, Change, Fate, Impact, Scenario, ScenarioKind};

use super::impact::Outage;
use super::{all_lost, judged, services};
use crate::replay;
use crate::split::{doubling, ending_headline};

const WORST_FIRST: [Fate; 6] =
    [Fate::RunsTwice, Fate::Lost, Fate::Unknown, Fate::Moves, Fate::Degraded, Fate::Restarts];

/// The nodes of each failure, cut off instead. Each side needs a cluster node, and a split is not tried from both ends.
pub(super) fn scenarios(start: &Settled, failures: &[Scenario]) -> Vec<Scenario> {
    let members: Vec<&Text> = start.situation.environment.members().collect();
    let sides = |failure: &Scenario| -> Vec<bool> {
        members.iter().map(|member| failure.nodes.iter().any(|node| node == member.as_str())).collect()
    };
    let with_first = |failure: &&Scenario| {
        let sides = sides(failure);
        let remotes = failure.nodes.iter().filter(|node| !members.iter().any(|member| member.as_str() == *node));
        (sides.iter().map(|&side| side == sides[0]).collect_vec(), remotes.cloned().collect_vec())
    };
    let splits = failures.iter().filter(|failure| !sides(failure).iter().all_equal()).unique_by(with_first);
    let split = |failure: &Scenario| Scenario {
        name: format!("{} cut off", failure.name),
        nodes: failure.nodes.clone(),
        kind: ScenarioKind::Split,
    };
    splits.map(split).collect()
}

pub(super) fn aftermath(start: &Settled, situation: Situation, scenario: &Scenario) -> Result<Aftermath, Diagnostic> {
    let split = [Change::Split { nodes: scenario.nodes.clone() }];
    let endings = World::from(situation).endings(&split)?;
    let mut by_chance = Vec::new();
    let each: Vec<Vec<Impact>> = endings.iter().map(|ending| impacts(start, ending)).collect();
    let worst = |units: &[Unit]| {
        let own: Vec<&Impact> = each.iter().flatten().filter(|impact| impact.name == units[0].service).collect();
        let worst = WORST_FIRST.iter().find_map(|fate| own.iter().find(|impact| impact.fate == *fate))?;
        let is_certain = own.iter().filter(|impact| impact.fate == worst.fate).count() == endings.len();
        if !is_certain {
            by_chance.push(worst.name.clone());
        }
        let reason = if is_certain { worst.reason.clone() } else { format!("by chance: {}", worst.reason) };
        Some(Impact { reason, ..(*worst).clone() })
    };
    let mut outcomes: Vec<String> = endings.iter().map(ending_headline).collect();
    let note = match outcomes.len() {
        1 => outcomes.pop(),
        number => Some(format!("chance decides between {number} outcomes")),
    };
    let impacts = services(start).filter_map(worst).collect();
    let replay = replay::from_rest(start, split);
    Ok(Aftermath { scenario: scenario.clone(), note, impacts, outcomes, replay, by_chance })
}

fn impacts(start: &Settled, ending: &Ending) -> Vec<Impact> {
    if ending.living().next().is_none() {
        return all_lost(start);
    }
    let (layout, doubled) = (ending.layout(), ending.doubled());
    let failed: Vec<Text> = ending.casualties().map(|casualty| casualty.node.clone()).collect();
    let impact = |units: &[Unit]| {
        if let Some(it) = doubled.iter().find(|it| it.service == units[0].service) {
            let reason = format!("{} {}", it.name, doubling(it));
            return Some(Impact { name: it.service.to_string(), fate: Fate::RunsTwice, reason });
        }
        let spot = layout.spots(&units[0].name).iter().max_by_key(|spot| spot.is_promoted);
        let runs_it = |side: &&Settled| spot.is_some_and(|spot| side.situation.environment.holds(&spot.node));
        let end = ending.living().find(runs_it).unwrap_or_else(|| ending.leader());
        let has_lost_quorum = !end.situation.cib.have_quorum;
        judged(start, units, Outage { failed: &failed, end, layout: &layout }.impact(units), has_lost_quorum)
    };
    services(start).filter_map(impact).collect()
}

//! Folding occurrences into incidents. Each begins at a root, and holds what the cluster did about it.

use std::ops::Range;

use base::Text;
use pacemaker_cib::time::MINUTE;
use pacemaker_logs::LoggedTask;

use super::occurrence::{Occurrence, Turn, What};
use super::sight::Site;
use super::step::Step;

/// A root that comes within so many seconds of the last thing belongs to the same incident.
const QUIET: i64 = 10;
/// What the scheduler decides later than this after the last thing has a root of its own, such as the time.
pub(super) const SEQUEL: i64 = MINUTE;
/// An agent's note sets off only what the scheduler decides this soon after it.
const REACTION: i64 = 2;
/// How long after a failure the loss of its node can still be the fencing that it called for.
const FENCING: i64 = 10 * MINUTE;

/// The positions of the occurrences of each incident. Circumstances that set nothing off are silenced.
pub(super) fn fold(occurrences: &mut [Occurrence], steps: &[Step]) -> Vec<Range<usize>> {
    let mut incidents: Vec<Range<usize>> = Vec::new();
    let (mut last, mut circumstances) = (i64::MIN, Vec::<usize>::new());
    // The nodes whose fencing would be a part of the incident, however late it comes.
    let mut unsettled: Vec<Text> = Vec::new();
    // The failures that nothing has recovered from, with their times. Their nodes may yet be fenced for them.
    let mut failed: Vec<(Site, i64)> = Vec::new();
    for position in 0..occurrences.len() {
        let occurrence = &occurrences[position];
        let Occurrence { at, what, .. } = occurrence;
        match what {
            What::Nothing => continue,
            What::Circumstance(_) => {
                circumstances.push(position);
                continue;
            }
            _ => {}
        }
        let (at, decided) = (*at, decided_at(occurrence, steps));
        let failed_at = |node: &Text| failed.iter().rfind(|(site, _)| site.node == *node).map(|&(_, at)| at);
        let is_shaky = |node: &Text| {
            unsettled.contains(node) || failed_at(node).is_some_and(|since| at <= since.saturating_add(FENCING))
        };
        let is_sequel = match what {
            What::Fenced(node) | What::FencingConfirmed(node) | What::FencingFailed(node)
                if unsettled.contains(node) || failed_at(node).is_some() =>
            {
                true
            }
            What::Nodes(Turn::IsLost | Turn::DropsOut, nodes) if is_shaky(&nodes[0]) => true,
            // An election takes its time.
            What::NewDc(_) | What::Quorum { .. } => at <= last.saturating_add(SEQUEL),
            What::Split { nodes, .. } if nodes.iter().any(is_shaky) => true,
            _ if what.is_consequence() => decided <= last.saturating_add(SEQUEL),
            _ => at <= last.saturating_add(QUIET) || is_busy(occurrence, &occurrences[position + 1..], steps, last),
        };
        let is_news = what.is_consequence() && decided > last.saturating_add(QUIET);
        let sets_it_off = |&it: &usize| is_news && (decided - REACTION..=decided).contains(&occurrences[it].at);
        let (roots, idle): (Vec<usize>, Vec<usize>) = circumstances.drain(..).partition(sets_it_off);
        if !is_sequel || !roots.is_empty() {
            let start = roots.first().copied().unwrap_or(position);
            incidents.push(start..start);
            unsettled.clear();
            failed.clear();
        }
        match what {
            What::Nodes(Turn::IsLost | Turn::DropsOut, nodes) | What::Split { nodes, .. } => {
                unsettled.extend_from_slice(nodes);
            }
            What::FencingAsked(node, _) | What::FencingFailed(node) => unsettled.push(node.clone()),
            What::Failure { site, .. } => {
                failed.retain(|(it, _)| it != site);
                failed.push((site.clone(), at));
            }
            What::Act(site, LoggedTask::Stop | LoggedTask::Start | LoggedTask::Promote)
            | What::Cleared { site, .. } => {
                failed.retain(|(it, _)| it != site);
            }
            What::Fenced(node) | What::FencingConfirmed(node) => {
                unsettled.retain(|it| it != node);
                failed.retain(|(site, _)| site.node != *node);
            }
            _ => {}
        }
        for it in idle {
            occurrences[it].what = What::Nothing;
        }
        incidents.last_mut().into_iter().for_each(|incident| incident.end = position + 1);
        last = last.max(at);
    }
    for it in circumstances {
        occurrences[it].what = What::Nothing;
    }
    incidents
}

/// Whether the incident's last transition still ran: something that it decided comes later.
fn is_busy(root: &Occurrence, later: &[Occurrence], steps: &[Step], last: i64) -> bool {
    let mut later = later.iter().take_while(|it| it.step == root.step);
    later.any(|it| matches!(it.what, What::Act(..)) && decided_at(it, steps) <= last)
}

/// When the scheduler called for it. An operation can take long, and still be the answer to what came before.
fn decided_at(occurrence: &Occurrence, steps: &[Step]) -> i64 {
    let Occurrence { step, at, what, .. } = occurrence;
    let is_covered = steps.get(*step).is_some_and(|step| !step.follows_gap);
    match (what, step.checked_sub(1)) {
        (
            What::Planned { .. }
            | What::FencingDue(_)
            | What::Failure { task: LoggedTask::Monitor, is_probe: false, .. },
            _,
        ) => *at,
        (_, Some(before)) if is_covered && !occurrence.is_hearsay() => steps[before].time,
        _ => *at,
    }
}

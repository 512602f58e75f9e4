//! The parts of a chronicle that sum up: titles, outages, lanes and the headline.

use std::cmp::Reverse;

use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::time::describe_seconds;
use report::{
    Chronicle, Downtime, Happening, HappeningKind, Incident, Lane, LaneCondition, LaneStretch, ServiceOutage,
};

use super::lanes::{Outage, Track};
use super::occurrence::Cast;
use super::record::Record;

/// What a title tells after the root, the gravest first.
const BY_GRAVITY: [HappeningKind; 12] = {
    use HappeningKind::{
        Demotion, Failure, Fencing, FencingFailed, Move, NodeLost, Promotion, Restart, Split, Start, Stop, Undone,
    };
    [Split, FencingFailed, Fencing, NodeLost, Undone, Failure, Promotion, Move, Stop, Demotion, Restart, Start]
};
const MOST_IN_TITLE: usize = 2;

pub(super) fn incident(happenings: Vec<Happening>, outages: Vec<ServiceOutage>, cast: &Cast) -> Option<Incident> {
    let (root, rest) = happenings.split_first()?;
    let gravity = |it: &Happening| BY_GRAVITY.iter().position(|kind| *kind == it.kind);
    let is_device = |name: &String| cast.unit(name).is_some_and(|unit| unit.is_fence_device);
    let is_of_device = |it: &Happening| {
        matches!(it.kind, HappeningKind::Move | HappeningKind::Start | HappeningKind::Stop)
            && it.resources.iter().any(is_device)
    };
    let graded = rest.iter().enumerate().filter_map(|(position, it)| Some((is_of_device(it), gravity(it)?, position)));
    let gravest = graded.sorted().take(MOST_IN_TITLE).map(|(.., position)| position).sorted();
    let title = std::iter::once(&root.text).chain(gravest.map(|position| &rest[position].text)).join("; ");
    let (from, to) = (root.time.clone(), rest.last().unwrap_or(root).time.clone());
    Some(Incident { from, to, title, happenings, outages })
}

/// `end` is that of the record.
pub(super) fn outage(record: &Record, outage: &Outage, end: i64) -> ServiceOutage {
    let Outage { service, from, to, is_asked_for, basis, .. } = outage;
    let seconds = to.unwrap_or(end).saturating_sub(*from);
    let length = match to {
        Some(_) => format!("for {}", length(seconds)),
        None if seconds == 0 => "as the record ends".to_owned(),
        None => format!("for {}, to the end of the record", length(seconds)),
    };
    ServiceOutage {
        service: service.to_string(),
        from: record.time(*from),
        to: to.map(|to| record.time(to)),
        seconds,
        is_asked_for: *is_asked_for,
        basis: *basis,
        text: format!("{service} {length}{}", if *is_asked_for { ", on request" } else { "" }),
    }
}

fn length(seconds: i64) -> String {
    if seconds == 0 { "less than a second".to_owned() } else { describe_seconds(seconds) }
}

/// Of one service, counting only what lies within `span`.
pub(super) fn downtime(outages: Vec<ServiceOutage>, span: [i64; 2]) -> Option<Downtime> {
    let service = outages.first()?.service.clone();
    let within = |it: &&ServiceOutage| (it.from.unix + it.seconds).min(span[1]) - it.from.unix.max(span[0]);
    let (asked, unasked): (Vec<&ServiceOutage>, Vec<&ServiceOutage>) = outages.iter().partition(|it| it.is_asked_for);
    let seconds: i64 = unasked.iter().map(within).sum();
    let mut parts = Vec::new();
    match unasked.len() {
        0 => {}
        1 => parts.push(format!("down for {}", length(seconds))),
        2 => parts.push(format!("down twice, for {} in all", length(seconds))),
        times => parts.push(format!("down {times} times, for {} in all", length(seconds))),
    }
    if !asked.is_empty() {
        parts.push(format!("stopped on request for {}", length(asked.iter().map(within).sum())));
    }
    let ending = if outages.last()?.to.is_none() { ", and still is as the record ends" } else { "" };
    let text = match &outages[..] {
        [only] if only.to.is_none() && only.seconds == 0 && !only.is_asked_for => {
            format!("{service} is down as the record ends")
        }
        _ => format!("{service} was {}{ending}", parts.join(", and ")),
    };
    Some(Downtime { service, seconds, text, basis: outages.iter().map(|it| it.basis).max()?, outages })
}

pub(super) fn longest_first(downtimes: &mut [Downtime]) {
    downtimes.sort_by_key(|downtime| Reverse(downtime.seconds));
}

pub(super) fn lane(record: &Record, track: &Track, span: [i64; 2]) -> Lane {
    let ends = track.phases.iter().skip(1).map(|next| Some(next.from)).chain([None]);
    let mut stretches: Vec<LaneStretch> = Vec::new();
    for (phase, end) in track.phases.iter().zip(ends) {
        let (from, to) = (phase.from.max(span[0]), end.unwrap_or(span[1]).min(span[1]));
        let is_notable = end.is_none() || matches!(phase.condition, LaneCondition::Down | LaneCondition::Fenced);
        if from > to || (from == to && !is_notable) {
            continue;
        }
        match stretches.last_mut() {
            Some(last) if (last.condition, &last.text) == (phase.condition, &phase.text) => last.to = record.time(to),
            _ => {
                let (from, to) = (record.time(from), record.time(to));
                stretches.push(LaneStretch { from, to, condition: phase.condition, text: phase.text.clone() });
            }
        }
    }
    Lane { name: track.name.to_string(), is_node: track.is_node, stretches }
}

pub(super) fn headline(chronicle: &Chronicle) -> String {
    let Chronicle { from, to, incidents, downtimes, .. } = chronicle;
    let span = format!("from {} to {}", from.local, to.beside(from));
    if incidents.is_empty() {
        return format!("The record shows no incident {span}.");
    }
    let happenings = || incidents.iter().flat_map(|incident| &incident.happenings);
    let tally = [(HappeningKind::Failure, "failure"), (HappeningKind::Fencing, "fencing")]
        .map(|(kind, noun)| (happenings().filter(|it| it.kind == kind).count(), noun));
    let tally = list(tally.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)));
    let with = if tally.is_empty() { String::new() } else { format!(", with {tally}") };
    let worst = downtimes.first().filter(|it| it.seconds > 0).map(|it| format!(" {}.", it.text)).unwrap_or_default();
    format!("{} {span}{with}.{worst}", count(incidents.len(), "incident"))
}

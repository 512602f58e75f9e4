//! Occurrences in words.

use base::Text;
use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::time::describe_seconds;
use pacemaker_logs::{Client, Event, Fencing, FencingResult, LoggedTask, Method};
use report::{Basis, Happening, HappeningKind, Remark};

use super::edits::Command;
use super::occurrence::{Cast, Effect, Note, Occurrence, Shift, ShiftKind, Turn, What};
use super::record::{Record, Source};
use super::step::Step;

/// Of one command.
const MOST_EDITS: usize = 8;

pub(super) struct Narrator<'a> {
    pub record: &'a Record<'a>,
    pub steps: &'a [Step],
    pub cast: &'a Cast,
}

impl Narrator<'_> {
    pub(super) fn happening(&self, occurrence: &Occurrence) -> Happening {
        let Occurrence { step, at, basis, what, sources, cause, .. } = occurrence;
        let decided = cause.as_ref().map(|(step, _)| &self.steps[*step]);
        let shown = self.steps.get(*step).filter(|_| !occurrence.is_hearsay());
        let state = decided.or(shown).or(self.steps.get(step.saturating_sub(1)));

        let (resources, nodes) = parties(occurrence);
        Happening {
            time: self.record.time(*at),
            kind: kind(what),
            basis: *basis,
            text: self.text(what),
            // It is why the node must be fenced, and not why that fails.
            cause: cause
                .as_ref()
                .and_then(|(_, reason)| reason.clone())
                .filter(|_| !matches!(what, What::FencingFailed(_))),
            decided_by: decided.map(|step| self.record.cite(step.source(None))),
            resources: with_services(self.cast, &resources),
            nodes: nodes.iter().map(Text::to_string).collect(),
            remarks: self.remarks(occurrence),
            citations: sources.iter().map(|&source| self.record.cite(source)).collect(),
            state: state.map(|step| self.record.index.states[step.position].member.clone()),
        }
    }

    fn text(&self, what: &What) -> String {
        match what {
            What::Nothing | What::Act(..) => String::new(),
            What::Beginning => "the record begins with work in hand".to_owned(),
            What::Failure { site, exit, is_probe: true, .. } => {
                format!("{} fails its probe on {} ({exit})", site.unit, site.node)
            }
            What::Failure { site, task: LoggedTask::Monitor, exit, .. } => {
                format!("{} fails on {} (monitor: {exit})", site.unit, site.node)
            }
            What::Failure { site, task, exit, .. } => {
                let verb = if matches!(task, LoggedTask::MigrateTo | LoggedTask::MigrateFrom) {
                    "migrate"
                } else {
                    task.name()
                };
                format!("{} fails to {verb} on {} ({exit})", site.unit, site.node)
            }
            What::Cleared { site, has_expired } => {
                let how = if *has_expired { "expire" } else { "are cleaned up" };
                format!("the failures of {} on {} {how}", site.unit, site.node)
            }
            What::Command(Command { edits, .. }) => match &edits[..] {
                [edit] => edit.text.clone(),
                _ => format!("the configuration changes in {}", count(edits.len(), "place")),
            },
            What::Circumstance(edit) => edit.text.clone(),
            What::Nodes(turn, nodes) => {
                let (one, several) = match turn {
                    Turn::Joins => ("joins the cluster", "join the cluster"),
                    Turn::IsLost => ("is lost", "are lost"),
                    Turn::DropsOut => ("drops out of the cluster", "drop out of the cluster"),
                    Turn::BeginsToShutDown => ("begins to shut down", "begin to shut down"),
                    Turn::HasShutDown => ("has shut down", "have shut down"),
                };
                format!("{} {}", list(nodes), if nodes.len() == 1 { one } else { several })
            }
            What::Quorum { is_present } => {
                format!("the cluster {} quorum", if *is_present { "gains" } else { "loses" })
            }
            What::NewDc(node) => format!("{node} becomes the DC"),
            What::Split { nodes, has_quorum, .. } => {
                let (lives, quorum) =
                    (if nodes.len() == 1 { "lives" } else { "live" }, if *has_quorum { "with" } else { "without" });
                format!("the cluster is split: {} {lives} on apart, {quorum} quorum", list(nodes))
            }
            What::FencingAsked(node, client) => {
                format!(
                    "{} asks to fence {node}",
                    if *client == Client::Command { "a command" } else { "a program other than Pacemaker" }
                )
            }
            What::Fenced(node) => format!("{node} is fenced"),
            What::FencingConfirmed(node) => format!("{node} is confirmed to be off by hand, and so counts as fenced"),
            What::FencingFailed(node) => format!("the fencing of {node} fails"),
            What::Found(site) => format!("{} is found running on {}", site.unit, site.node),
            What::Shift(shift) => self.shift(shift),
            What::StaysDown { service } => format!("{service} stays down"),
            What::Planned { name, predicate } => format!("by the last plan, {name} {predicate}"),
            What::FencingDue(node) => format!("by the last plan, {node} is to be fenced"),
        }
    }

    fn shift(&self, Shift { kind, units, nodes, from }: &Shift) -> String {
        let is_whole = self.cast.is_whole_service(units);
        let subject = if is_whole { self.cast.service_of(&units[0]).to_string() } else { list(units) };
        let (s, is) = if is_whole || units.len() == 1 { ("s", "is") } else { ("", "are") };
        let on = list(nodes);
        let predicate = match (kind, from) {
            (ShiftKind::Move, Some(from)) => format!("move{s} from {from} to {on}"),
            (ShiftKind::Migration, Some(from)) => format!("migrate{s} from {from} to {on}"),
            (ShiftKind::Migration, None) => format!("migrate{s} to {on}"),
            (ShiftKind::Start, Some(other)) => format!("start{s} on {on} too, while running on {other}"),
            (ShiftKind::Start | ShiftKind::Move, _) => format!("start{s} on {on}"),
            (ShiftKind::Stop, _) => format!("stop{s} on {on}"),
            (ShiftKind::Restart, _) => format!("restart{s} on {on}"),
            (ShiftKind::Promotion, Some(from)) if nodes.contains(from) => format!("{is} promoted again on {on}"),
            (ShiftKind::Promotion, Some(from)) => format!("{is} promoted on {on} instead of {from}"),
            (ShiftKind::Promotion, None) => format!("{is} promoted on {on}"),
            (ShiftKind::Demotion, _) => format!("{is} demoted on {on}"),
        };
        format!("{subject} {predicate}")
    }

    fn remarks(&self, occurrence: &Occurrence) -> Vec<Remark> {
        let recorded = |text: String| Remark { text, ..Remark::default() };
        let is_covered = self.steps.get(occurrence.step).is_some_and(|step| !step.follows_gap);
        let mut remarks = Vec::new();
        match &occurrence.what {
            What::Command(Command { edits, author, .. }) => {
                if edits.len() > 1 {
                    remarks
                        .extend(edits.iter().take(MOST_EDITS).map(|edit| recorded(format!("Change: {}.", edit.text))));
                    if let Some(more) = edits.len().checked_sub(MOST_EDITS).filter(|&more| more > 0) {
                        remarks.push(recorded(format!("`whynode diff` lists {more} more.")));
                    }
                }
                remarks
                    .extend(author.iter().map(|(program, node)| recorded(format!("Written by {program} on {node}."))));
            }
            What::Split { dc, .. } => {
                remarks.push(recorded(format!("{dc} is its DC. The story follows the side that prevails.")));
            }
            What::FencingFailed(_) => {
                if let Some((step, Some(reason))) = &occurrence.cause {
                    let citation = Some(self.record.cite(self.steps[*step].source(None)));
                    remarks.push(Remark {
                        text: format!("It must be fenced because {reason}."),
                        basis: Basis::Inferred,
                        citation,
                    });
                }
            }
            What::Shift(_) if occurrence.cause.is_none() && !occurrence.suspects.is_empty() && is_covered => {
                let text = "The cause is unknown: as whynode reads the inputs at hand, none calls for this.".to_owned();
                remarks.push(Remark { text, basis: Basis::Inferred, citation: None });
            }
            _ => {}
        }
        let own_lines = occurrence.sources.iter().filter_map(|source| match source {
            Source::Line(line) if matches!(self.record.lines[*line].entry.event, Event::FencingEnded { .. }) => {
                Some(*line)
            }
            _ => None,
        });
        let of_note = |note: &Note| match *note {
            Note::ExitReason(ref reason) => Some(recorded(format!("The agent says \"{reason}\"."))),
            Note::Line(line) => Some(self.quoting(line, self.heard(line, occurrence.at)?)),
            Note::LastFailure(line) if self.record.lines[line].at > occurrence.at + 1 => {
                Some(self.quoting(line, format!("It fails again until {}.", self.clock(line, occurrence.at))))
            }
            Note::LastFailure(_) => None,
            Note::BreaksOff(line) => {
                let last = self.clock(line, occurrence.at);
                Some(self.quoting(
                    line,
                    format!("Its log tells of nothing after {last}, and of no shutdown, until Pacemaker starts again."),
                ))
            }
            Note::OtherSide => Some(Remark {
                text: "The other side of the split decided this.".to_owned(),
                basis: Basis::Inferred,
                citation: None,
            }),
        };
        remarks.extend(occurrence.notes.iter().filter_map(of_note));
        remarks.extend(own_lines.filter_map(|line| self.heard(line, occurrence.at)).map(recorded));
        remarks
    }

    fn quoting(&self, line: usize, text: String) -> Remark {
        Remark { text, basis: Basis::Recorded, citation: Some(self.record.cite(Source::Line(line))) }
    }

    fn clock(&self, line: usize, beside: i64) -> String {
        self.record.time(self.record.lines[line].at).beside(&self.record.time(beside)).to_owned()
    }

    /// A sentence for a line that adds to something that happened at `beside`.
    fn heard(&self, number: usize, beside: i64) -> Option<String> {
        let (line, at) = (&self.record.lines[number], self.clock(number, beside));
        let on = self.record.writer(line).map(|writer| format!(" on {writer}")).unwrap_or_default();
        let length = |milliseconds: u32| describe_seconds(i64::from(milliseconds.div_ceil(1000)));
        Some(match &line.entry.event {
            Event::Excuse { reason, .. } => format!("The agent says \"{reason}\"."),
            Event::HighLoad => format!("The load was high{on} at {at}."),
            Event::PacemakerStarts => format!("Pacemaker started{on} at {at}."),
            Event::Starved { milliseconds } => {
                format!("Corosync{on} had not run for {} at {at}.", length(*milliseconds))
            }
            Event::TokenLost { timeout_ms: None } => format!("Corosync{on} lost its token at {at}."),
            Event::TokenLost { timeout_ms: Some(ms) } => {
                format!("Corosync{on} had missed its token for {} at {at}.", length(*ms))
            }
            Event::FencingAsked(_) => format!("The DC asked for it at {at}."),
            Event::FencingDelayed { seconds, .. } => {
                format!("It was delayed by {}.", describe_seconds(i64::from(*seconds)))
            }
            Event::DeviceRan { device, has_succeeded, .. } => {
                format!("The device {device} {}{on}.", if *has_succeeded { "succeeded" } else { "failed" })
            }
            Event::FencingGivenUp(_) => format!("The cluster gave up at {at}, after too many attempts."),
            Event::FencingEnded { fencing: Fencing { method, .. }, by, result } => match result {
                FencingResult::Done => {
                    let done = if *method == Method::Reboot { "rebooted" } else { "turned off" };
                    format!("It was {done}{}.", by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default())
                }
                FencingResult::NoDevice => "No device could fence it.".to_owned(),
                FencingResult::TimedOut => "It timed out.".to_owned(),
                FencingResult::Failed => return None,
            },
            _ => return None,
        })
    }
}

pub(super) fn kind(what: &What) -> HappeningKind {
    match what {
        What::Nothing | What::Act(..) | What::Beginning => HappeningKind::Beginning,
        What::Failure { .. } => HappeningKind::Failure,
        What::Cleared { .. } => HappeningKind::Cleanup,
        What::Command(_) | What::FencingAsked(..) => HappeningKind::Command,
        What::Circumstance(_) | What::Found(_) => HappeningKind::Circumstance,
        What::Nodes(Turn::Joins, _) => HappeningKind::NodeJoined,
        What::Nodes(Turn::IsLost | Turn::DropsOut, _) => HappeningKind::NodeLost,
        What::Nodes(Turn::BeginsToShutDown | Turn::HasShutDown, _) => HappeningKind::NodeLeft,
        What::Quorum { .. } => HappeningKind::Quorum,
        What::NewDc(_) => HappeningKind::NewDc,
        What::Split { .. } => HappeningKind::Split,
        What::Fenced(_) | What::FencingConfirmed(_) => HappeningKind::Fencing,
        What::FencingFailed(_) => HappeningKind::FencingFailed,
        What::Shift(shift) => match shift.kind {
            ShiftKind::Start => HappeningKind::Start,
            ShiftKind::Stop => HappeningKind::Stop,
            ShiftKind::Move | ShiftKind::Migration => HappeningKind::Move,
            ShiftKind::Restart => HappeningKind::Restart,
            ShiftKind::Promotion => HappeningKind::Promotion,
            ShiftKind::Demotion => HappeningKind::Demotion,
        },
        What::StaysDown { .. } | What::Planned { .. } | What::FencingDue(_) => HappeningKind::Undone,
    }
}

/// The resources and the nodes that it is about.
pub(super) fn parties(occurrence: &Occurrence) -> (Vec<Text>, Vec<Text>) {
    match &occurrence.what {
        What::Nothing | What::Beginning | What::Quorum { .. } => (Vec::new(), Vec::new()),
        What::Failure { site, .. } | What::Cleared { site, .. } | What::Act(site, _) | What::Found(site) => {
            (vec![site.unit.clone()], vec![site.node.clone()])
        }
        What::Command(Command { edits, .. }) => {
            let resources = edits.iter().flat_map(|edit| &edit.resources).unique().cloned().collect();
            (resources, edits.iter().flat_map(|edit| &edit.nodes).unique().cloned().collect())
        }
        What::Circumstance(edit) => (edit.resources.clone(), edit.nodes.clone()),
        What::Nodes(_, nodes) | What::Split { nodes, .. } => (taken_down(occurrence), nodes.clone()),
        What::NewDc(node)
        | What::FencingAsked(node, _)
        | What::Fenced(node)
        | What::FencingConfirmed(node)
        | What::FencingFailed(node)
        | What::FencingDue(node) => (taken_down(occurrence), vec![node.clone()]),
        What::Shift(Shift { units, nodes, from, .. }) => {
            (units.clone(), nodes.iter().chain(from).unique().cloned().collect())
        }
        What::StaysDown { service: name } | What::Planned { name, .. } => (vec![name.clone()], Vec::new()),
    }
}

fn taken_down(occurrence: &Occurrence) -> Vec<Text> {
    let unit = |effect: &Effect| if let Effect::Post(site, _) = effect { Some(site.unit.clone()) } else { None };
    occurrence.effects.iter().filter_map(unit).collect()
}

pub(super) fn with_services(cast: &Cast, resources: &[Text]) -> Vec<String> {
    resources.iter().chain(resources.iter().map(|it| cast.service_of(it))).unique().map(Text::to_string).collect()
}

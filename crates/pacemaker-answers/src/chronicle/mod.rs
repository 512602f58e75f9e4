//! The story of an archive.
//!
//! Each state is read once, without scheduling, for what is new in it (`sight`, `step`). That and the logs give
//! occurrences (`from_states`, `from_logs`), whose effects give the outages (`lanes`). They are folded (`incidents`,
//! `shifts`), and the scheduler is asked for the causes of those that are told (`causes`).

mod causes;
mod clocks;
mod edits;
mod from_logs;
mod from_states;
mod gaps;
mod incidents;
mod lanes;
mod occurrence;
mod publish;
mod record;
mod redating;
mod remnants;
mod selection;
mod shifts;
mod sides;
mod sight;
mod step;
mod wording;

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::archive::Progress;
use report::{Chronicle, ChronicleQuery, RecordedState, Remnant};

use self::causes::Decision;
pub use self::clocks::Clocks;
use self::lanes::{Outage, Track};
use self::occurrence::{Cast, Occurrence, Rank, What};
pub use self::record::Record;
use self::record::Source;
use self::selection::Selection;
use self::sides::OtherSide;
use self::step::Step;
use self::wording::Narrator;

/// What is told of one incident, with the outages that began in it.
struct Told<'a> {
    occurrences: Vec<Occurrence>,
    outages: Vec<&'a Outage>,
}

pub fn chronicle(
    record: &Record,
    query: &ChronicleQuery,
    progress: &mut dyn FnMut(Progress),
) -> Result<Chronicle, Diagnostic> {
    let (positions, other_sides) = sides::main_line(record);
    let (mut steps, refused) = step::read(record, &positions, progress);
    let holes = gaps::find_holes(record, &mut steps, &refused);
    let last = steps.last().and_then(|step| Some((step, Decision::at(record, step)?)));
    let (mut occurrences, cast) = occurrences(record, &steps, &other_sides, last.as_ref().map(|(_, it)| it));
    let whole = span_of(&steps, &occurrences).ok_or_else(|| no_history(refused.first().map(|it| &*it.why)))?;
    let selection = Selection::new(query, &cast, whole, &record.zone)?;
    let span = whole.map(|at| at.clamp(selection.from, selection.to));

    let tracks = lanes::tracks(&occurrences, &steps, &cast);
    let is_selected = |track: &&Track| track.is_node || selection.service.as_ref().is_none_or(|it| *it == track.name);
    let outages: Vec<Vec<Outage>> = tracks.iter().filter(is_selected).map(Track::outages).collect();
    let ranges = incidents::fold(&mut occurrences, &steps);
    let mut told = tell(occurrences, &ranges, &outages, &steps, &cast);
    for incident in &mut told {
        selection.narrow(&mut incident.occurrences);
    }
    told.retain(|incident| !incident.occurrences.is_empty());
    let mut asked: Vec<&mut Occurrence> = told.iter_mut().flat_map(|incident| &mut incident.occurrences).collect();
    causes::find(record, &steps, &cast, &mut asked, progress);

    let narrator = Narrator { record, steps: &steps, cast: &cast };
    let published = |outage: &Outage| publish::outage(record, outage, whole[1]);
    let incident = |Told { occurrences, outages }: &Told| {
        // With nothing to keep it down, a service is merely on its way.
        let is_idle =
            |it: &&Occurrence| matches!((&it.what, &it.cause), (What::StaysDown { .. }, None | Some((_, None))));
        let happenings = occurrences.iter().filter(|it| !is_idle(it)).map(|it| narrator.happening(it)).collect();
        publish::incident(happenings, outages.iter().map(|it| published(it)).collect(), &cast)
    };
    let began_in_one: rustc_hash::FxHashSet<usize> =
        told.iter().flat_map(|it| &it.outages).map(|it| it.opened_by).collect();
    let counts = |it: &&Outage| {
        selection.meets(it.from, it.to.unwrap_or(whole[1]))
            && (selection.node.is_none() || began_in_one.contains(&it.opened_by))
    };
    let downtime =
        |outages: &Vec<Outage>| publish::downtime(outages.iter().filter(counts).map(published).collect(), span);
    let mut gaps =
        [gaps::of_states(record, &holes, &refused), gaps::of_coverage(record, &steps, &cast, whole)].concat();
    gaps.retain(|gap| gap.span.as_ref().is_none_or(|[from, to]| selection.meets(from.unix, to.unix)));
    let mut left_behind = last.map_or(Vec::new(), |(step, it)| remnants::of(record, step, &it.analysis, &cast));
    left_behind.retain(|remnant| concerns(remnant, &selection));
    let state = |it: &Step| RecordedState {
        time: record.time(it.time),
        member: record.index.states[it.position].member.clone(),
    };
    let mut chronicle = Chronicle {
        headline: String::new(),
        from: record.time(span[0]),
        to: record.time(span[1]),
        sources: gaps::sources(record),
        time_zone: record.options.time_zone.clone().unwrap_or_else(|| "UTC".to_owned()),
        incidents: told.iter().filter_map(incident).collect(),
        downtimes: outages.iter().filter_map(downtime).collect(),
        gaps,
        left_behind,
        lanes: tracks.iter().filter(is_selected).map(|track| publish::lane(record, track, span)).collect(),
        states: steps.iter().filter(|step| selection.meets(step.time, step.time)).map(state).collect(),
    };
    publish::longest_first(&mut chronicle.downtimes);
    chronicle.headline = publish::headline(&chronicle);
    Ok(chronicle)
}

/// In order.
fn occurrences(
    record: &Record,
    steps: &[Step],
    sides: &[OtherSide],
    last: Option<&Decision>,
) -> (Vec<Occurrence>, Cast) {
    let (mut occurrences, cast) = from_states::occurrences(record, steps);
    from_logs::add(record, steps, &cast, &mut occurrences);
    for OtherSide { position, dc, nodes, has_quorum } in sides {
        let at = record.index.states[*position].time.unwrap_or_default();
        let what = What::Split { dc: dc.clone(), nodes: nodes.clone(), has_quorum: *has_quorum };
        let step = steps.partition_point(|step| step.time < at);
        let sources = vec![Source::State { position: *position, line: None }];
        occurrences.push(Occurrence { sources, ..Occurrence::new(step, at, Rank::Premise, what) });
    }
    let is_anything_later = occurrences.iter().any(|it| it.step == steps.len() && it.what.is_consequence());
    if let Some((decision, step)) = last.zip(steps.last()).filter(|_| !is_anything_later) {
        occurrences.extend(decision.plans(steps.len() - 1, step, &cast));
    }
    occurrences.sort_by_key(|it| (it.step, it.at, it.rank));
    (occurrences, cast)
}

fn span_of(steps: &[Step], occurrences: &[Occurrence]) -> Option<[i64; 2]> {
    let told = occurrences.iter().filter(|it| it.is_told()).map(|it| it.at);
    let times = || steps.iter().map(|step| step.time).chain(told.clone());
    Some([times().min()?, times().max()?])
}

fn no_history(why: Option<&str>) -> Diagnostic {
    let message = why
        .map_or("this holds no CIB, no scheduler input and no log that tells of anything".to_owned(), |why| {
            format!("no state can be read: {why}")
        });
    Diagnostic::error("no-history", Span::NOWHERE, message)
        .with_remedy("Give a report archive, or the folder /var/lib/pacemaker/pengine of the node that was DC.")
}

/// Parts the occurrences into incidents, and drops those that are not told.
fn tell<'a>(
    mut occurrences: Vec<Occurrence>,
    ranges: &[Range<usize>],
    outages: &'a [Vec<Outage>],
    steps: &[Step],
    cast: &Cast,
) -> Vec<Told<'a>> {
    let (mut follower, mut end) = (shifts::Follower::new(cast), 0);
    for range in ranges {
        follower.pass(&occurrences[end..range.start]);
        follower.fold(&mut occurrences[range.clone()]);
        end = range.end;
    }
    let mut told: Vec<Told> = ranges.iter().map(|_| Told { occurrences: Vec::new(), outages: Vec::new() }).collect();
    let incident_of = |position: usize| ranges.partition_point(|range| range.start <= position).checked_sub(1);
    for outage in outages.iter().flatten() {
        // The first state can show a service down already.
        if let Some(incident) = told.get_mut(incident_of(outage.opened_by).unwrap_or_default()) {
            incident.outages.push(outage);
        }
    }
    for (position, occurrence) in occurrences.into_iter().enumerate().filter(|(_, it)| it.is_told()) {
        if let Some(number) = incident_of(position) {
            told[number].occurrences.push(occurrence);
        }
    }
    let next_starts = ranges.iter().skip(1).map(|next| next.start).chain([usize::MAX]);
    for (number, (incident, next)) in told.iter_mut().zip(next_starts).enumerate() {
        incident.complete(number == 0, next, steps, cast);
    }
    told
}

impl Told<'_> {
    /// Adds a root if it has none, and what stays down. `next` is where the next incident begins.
    fn complete(&mut self, is_first: bool, next: usize, steps: &[Step], cast: &Cast) {
        for occurrence in &mut self.occurrences {
            if let What::Fenced(_) | What::FencingFailed(_) = occurrence.what {
                occurrence.suspects.extend(occurrence.step.checked_sub(1));
            }
        }
        let Some((first, last)) = self.occurrences.first().zip(self.occurrences.last()) else { return };
        let (at, step) = (last.at, last.step.saturating_sub(usize::from(last.is_hearsay())));
        if is_first && first.step == 1 && matches!(first.what, What::Shift(_)) {
            let beginning = Occurrence::new(0, steps[0].time, Rank::Premise, What::Beginning);
            self.occurrences.insert(0, Occurrence { sources: vec![steps[0].source(None)], ..beginning });
        }
        for outage in self.outages.iter().filter(|it| !it.is_asked_for && it.closed_by.is_none_or(|it| it >= next)) {
            let is_planned = |it: &Occurrence| matches!(&it.what, What::Planned { name, .. } if *cast.service_of(name) == outage.service);
            if let Some(shown) = steps.get(step).filter(|_| !self.occurrences.iter().any(is_planned)) {
                let stays =
                    Occurrence::new(step, at, Rank::Sequel, What::StaysDown { service: outage.service.clone() });
                let (basis, sources) = (outage.basis, vec![shown.source(None)]);
                self.occurrences.push(Occurrence { basis, sources, suspects: vec![step], ..stays });
            }
        }
    }
}

fn concerns(remnant: &Remnant, selection: &Selection) -> bool {
    let is_among =
        |asked: Option<&base::Text>, names: &[String]| asked.is_none_or(|asked| names.iter().any(|it| it == asked));
    let is_of_all = remnant.resources.is_empty() && remnant.nodes.is_empty();
    is_of_all
        || (is_among(selection.service.as_ref(), &remnant.resources)
            && is_among(selection.node.as_ref(), &remnant.nodes))
}

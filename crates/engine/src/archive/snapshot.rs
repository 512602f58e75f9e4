//! The state in force at a moment, as plain files.

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::archive::{CompanionKind, Fault, State, StateKind, Unreadable, file_name};
use itertools::Itertools;
use pacemaker_cib::time::{Clock, DAY, Instant, TimeZone, WrittenTime, describe_seconds, parse_time};
use pacemaker_simulate::situation::bad_time;
use report::{Document, Options, Refusal, Snapshot};

use super::{Archive, published, refused, unreadable};

impl Archive {
    /// The last state recorded at or before a moment, or with none the latest. Open it with
    /// [`Session::of_snapshot`](crate::Session::of_snapshot).
    ///
    /// `at` is a time, local to the cluster unless it has an offset; a time of day alone, which is on the last day
    /// that the record covers it; or the name of a state, such as `pe-input-12`. Of `options`, the time zone counts.
    pub fn snapshot(&self, at: Option<&str>, options: &Options) -> Result<Snapshot, Refusal> {
        let time_zone = options.time_zone.clone().or_else(|| self.zone());
        let timetable = self.timetable(time_zone.as_deref())?;
        let (count, asked) =
            at.map_or(Ok((timetable.states.len(), None)), |at| timetable.until(at)).map_err(refused)?;

        // Pacemaker saves no input that equals the last, so a state is in force at later times too.
        let time = asked.map(|asked| timetable.zone.format(asked));
        let mut snapshot = Snapshot { time, time_zone, findings: self.findings(), ..Snapshot::default() };
        for (position, state) in timetable.states[..count].iter().enumerate().rev() {
            match state.sound_text() {
                Ok(text) => {
                    snapshot.findings.insert(0, published(&timetable.notice(position, asked)));
                    return self.fill(snapshot, Some((state, text)));
                }
                Err(error) => {
                    let reason = Fault::Refused(error.message);
                    snapshot.findings.push(unreadable(&Unreadable { member: state.member.clone(), reason }));
                }
            }
        }
        if count > 0 {
            let mut refusal = refused(not_recorded("no state until then can be read".to_owned()));
            refusal.findings.extend(snapshot.findings);
            return Err(refusal);
        }
        self.fill(snapshot, None)
    }

    pub(super) fn timetable(&self, time_zone: Option<&str>) -> Result<Timetable<'_>, Refusal> {
        let zone = time_zone.map(TimeZone::parse).transpose().map_err(bad_time).map_err(refused)?;
        Ok(Timetable { states: &self.index.states, zone: zone.unwrap_or_default() })
    }

    fn fill(&self, mut snapshot: Snapshot, cib: Option<(&State, String)>) -> Result<Snapshot, Refusal> {
        let state = cib.as_ref().map(|(state, _)| *state);
        if let Some((state, text)) = cib {
            (snapshot.member, snapshot.unix_time) = (state.member.clone(), state.time);
            snapshot.files.push(Document { name: state.file_name().to_owned(), text });
        }
        for companion in self.index.companions_of(state) {
            let text = crate::decode(companion.bytes.as_slice())?;
            let is_given = companion.kind == CompanionKind::Given;
            let name = if is_given { &companion.member } else { file_name(&companion.member) };
            snapshot.files.push(Document { name: name.to_owned(), text });
        }
        if state.is_none() && !self.index.companions.iter().any(|companion| describes_a_cluster(companion.kind)) {
            let mut refusal = refused(super::reader::no_cluster());
            refusal.findings.extend(snapshot.findings);
            return Err(refusal);
        }
        if !snapshot.files.iter().any(|file| file.text.contains("dc-version")) {
            snapshot.release = self.index.release.as_ref().and_then(|release| release.parse().ok());
        }
        Ok(snapshot)
    }
}

pub(super) struct Timetable<'a> {
    states: &'a [State],
    pub zone: TimeZone,
}

impl Timetable<'_> {
    /// How many states there are up to a moment, and its time unless it is the name of a state.
    pub(super) fn until(&self, at: &str) -> Result<(usize, Option<Instant>), Diagnostic> {
        if let Some(position) = self.named(at)? {
            return Ok((position + 1, None));
        }
        let mut times = self.states.iter().filter_map(|state| state.time.map(Instant));
        let Some(first) = times.next() else { return Err(not_recorded("this input holds no dated state".to_owned())) };
        let last = times.next_back().unwrap_or(first);
        let written = WrittenTime::parse(at.trim()).map_err(bad_time)?;
        let on_day_of = |now: Instant| written.resolve(&Clock { now, zone: self.zone.clone() });
        let asked = if written.has_date() {
            parse_time(at, &self.zone).map_err(bad_time)?
        } else if on_day_of(last) > last && on_day_of(last.plus(-DAY)) >= first {
            on_day_of(last.plus(-DAY))
        } else {
            on_day_of(last)
        };
        if asked < first {
            let [asked, first, last] = [asked, first, last].map(|time| self.zone.format(time));
            return Err(not_recorded(format!("{asked} is before the record, which runs from {first} to {last}")));
        }
        Ok((self.states.partition_point(|state| state.time <= Some(asked.0)), Some(asked)))
    }

    /// By its path or the end of that, with or without the suffix.
    fn named(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        if let Some(position) = self.states.iter().rposition(|state| state.member == name) {
            return Ok(Some(position));
        }
        let ending = format!("/{name}");
        let is_named = |state: &State| {
            let path = format!("/{}", state.member);
            path.ends_with(&ending) || path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(&ending))
        };
        let found: Vec<usize> = (0..self.states.len()).filter(|&position| is_named(&self.states[position])).collect();
        match found[..] {
            [] if input::archive::is_scheduler_input(name) => Err(not_recorded(format!("the record has no {name}"))),
            [] => Ok(None),
            [position] => Ok(Some(position)),
            [one, other, ..] => {
                let [one, other] = [one, other].map(|position| &self.states[position].member);
                Err(not_recorded(format!("{name} could be {one} or {other}")))
            }
        }
    }

    fn notice(&self, position: usize, asked: Option<Instant>) -> Diagnostic {
        let state = &self.states[position];
        let what = match state.kind {
            StateKind::Input if state.number.is_none() => "the CIB",
            StateKind::Input | StateKind::Warn | StateKind::Error => "the scheduler's input",
            StateKind::Live => "the live CIB",
            StateKind::Stored => "the CIB on disk",
        };
        let mut message = format!("this is {what}");
        if let Some(time) = state.time.map(Instant) {
            message +=
                &format!(" of {}{}", self.zone.format(time), if state.is_time_estimated { " or later" } else { "" });
            if let Some(asked) = asked.filter(|&asked| asked > time) {
                message += &format!(", {} before the time asked for", describe_seconds(asked.0 - time.0));
            }
        }
        message += &format!(": {}", state.member);
        let notice = Diagnostic::notice("archive-state", Span::NOWHERE, message);
        let Some(asked) = asked else { return notice };
        // Pacemaker saves no input when a transition ends.
        let done = (state.is_scheduler_input() && state.time < Some(asked.0))
            .then(|| "Its plan may have been carried out since.".to_owned());
        let next = self.states.get(position + 1).and_then(|next| next.time);
        let next = next.map(|time| format!("The next state is of {}.", self.zone.format(Instant(time))));
        let advice = done.into_iter().chain(next).join(" ");
        if advice.is_empty() { notice } else { notice.with_remedy(advice) }
    }
}

/// Whether such a file can stand in for a CIB.
pub(super) fn describes_a_cluster(kind: CompanionKind) -> bool {
    matches!(kind, CompanionKind::Listing | CompanionKind::Status | CompanionKind::Given)
}

fn not_recorded(message: String) -> Diagnostic {
    Diagnostic::error("not-recorded", Span::NOWHERE, message)
        .with_remedy("`whynode history` gives the times of what happened, and the files that show it.")
}

//! Which part of the story was asked for.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::unknown_name;
use itertools::Itertools;
use pacemaker_cib::time::{Clock, DAY, Instant, TimeZone, WrittenTime};
use pacemaker_simulate::situation::bad_time;
use report::ChronicleQuery;

use super::occurrence::{Cast, Occurrence, What};
use super::wording::parties;

pub(super) struct Selection<'a> {
    cast: &'a Cast,
    pub from: i64,
    pub to: i64,
    /// The service that holds the resource asked for.
    pub service: Option<Text>,
    pub node: Option<Text>,
}

impl<'a> Selection<'a> {
    /// `span` is that of the whole record.
    pub(super) fn new(
        query: &ChronicleQuery,
        cast: &'a Cast,
        span: [i64; 2],
        zone: &TimeZone,
    ) -> Result<Self, Diagnostic> {
        let time = |text: &Option<String>, end| text.as_deref().map(|it| moment(it, end, span[0], zone)).transpose();
        let to = time(&query.to, span[1])?;
        let from = time(&query.from, to.unwrap_or(span[1]))?;
        if from.zip(to).is_some_and(|(from, to)| from > to) {
            return Err(Diagnostic::error("bad-time", Span::NOWHERE, "the span ends before it begins"));
        }
        let service = query.resource.as_deref().map(|name| {
            let known = || cast.units.iter().flat_map(|unit| unit.service.iter().chain([&unit.name]));
            match known().find(|known| *known == name) {
                Some(found) => Ok(cast.service_of(found).clone()),
                None if cast.units.is_empty() => Ok(name.into()),
                None => Err(unknown_name("resource", name, known().map(Text::as_str).unique())),
            }
        });
        let node = query.node.as_deref().map(|name| {
            let known = || cast.nodes.iter().map(|(known, _)| known);
            match known().find(|known| known.eq_ignore_ascii_case(name)) {
                Some(found) => Ok(found.clone()),
                None if cast.nodes.is_empty() => Ok(name.into()),
                None => Err(unknown_name("node", name, known().map(Text::as_str))),
            }
        });
        let (from, to) = (from.unwrap_or(i64::MIN), to.unwrap_or(i64::MAX));
        Ok(Selection { cast, from, to, service: service.transpose()?, node: node.transpose()? })
    }

    pub(super) fn meets(&self, from: i64, to: i64) -> bool {
        from <= self.to && to >= self.from
    }

    /// Leaves what is to be told of an incident, which may be nothing.
    pub(super) fn narrow(&self, incident: &mut Vec<Occurrence>) {
        let has_node = |it: &Occurrence| self.node.as_ref().is_none_or(|node| parties(it).1.contains(node));
        let is_in_span =
            incident.first().zip(incident.last()).is_some_and(|(first, last)| self.meets(first.at, last.at));
        if !is_in_span || !incident.iter().any(has_node) {
            return incident.clear();
        }
        let Some(service) = &self.service else { return };
        let is_its = |it: &Occurrence| parties(it).0.iter().any(|name| self.cast.service_of(name) == service);
        incident.truncate(incident.iter().rposition(is_its).map_or(0, |last| last + 1));
        let is_of_a_place =
            |it: &Occurrence| matches!(it.what, What::Shift(_) | What::StaysDown { .. } | What::Planned { .. });
        incident.retain(|it| is_its(it) || !is_of_a_place(it));
    }
}

/// A time of day alone is the last such that is not after `end`, or else on the day of `start`.
fn moment(text: &str, end: i64, start: i64, zone: &TimeZone) -> Result<i64, Diagnostic> {
    let written = WrittenTime::parse(text.trim()).map_err(bad_time)?;
    let on_day_of = |now: i64| written.resolve(&Clock { now: Instant(now), zone: zone.clone() }).0;
    let (that_day, day_before) = (on_day_of(end), on_day_of(end.saturating_sub(DAY)));
    Ok(if that_day > end && day_before >= start { day_before } else { that_day })
}

//! Instants, the cluster's local time, and the ways in which a CIB writes them.

mod calendar;
mod iso8601;
mod zone;

use std::fmt;

pub use calendar::{Civil, DAY, HOUR, MINUTE};
pub use iso8601::{Duration, WrittenTime};
pub use zone::TimeZone;

/// Seconds since 1970-01-01 00:00:00 UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Instant(pub i64);

impl Instant {
    #[must_use]
    pub fn plus(self, seconds: i64) -> Instant {
        Instant(self.0.saturating_add(seconds))
    }
}

/// In UTC, as `2025-03-01 09:30:00Z`.
impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&TimeZone::default().format(*self))
    }
}

/// The time at which rules are judged, and the zone in which the cluster lives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub now: Instant,
    pub zone: TimeZone,
}

impl Clock {
    /// The clock that a time given by the user sets. If the cluster's zone is not given, an offset in the text stands
    /// in for it, as it does in `crm_simulate`.
    pub fn parse(text: &str, zone: Option<TimeZone>) -> Result<Clock, TimeError> {
        let written = WrittenTime::parse(text.trim())?.offset();
        let zone = zone.or(written.and_then(TimeZone::fixed)).unwrap_or_default();
        Ok(Clock { now: parse_time(text, &zone)?, zone })
    }

    #[must_use]
    pub fn at(&self, now: Instant) -> Clock {
        Clock { now, zone: self.zone.clone() }
    }

    /// Seconds east of UTC.
    pub fn offset(&self) -> i64 {
        self.zone.offset_at(self.now)
    }

    pub fn local(&self) -> Civil {
        Civil::from_seconds(self.now.plus(self.offset()).0)
    }
}

/// The earliest coming instant at which a decision may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NextChange(Option<Instant>);

impl NextChange {
    pub fn note(&mut self, instant: Instant) {
        self.0 = Some(self.0.map_or(instant, |earliest| earliest.min(instant)));
    }

    pub fn get(self) -> Option<Instant> {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeError(String);

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TimeError {}

/// Reads an ISO 8601 date, with or without a time. One that names no offset is local to the zone.
pub fn parse_time(text: &str, zone: &TimeZone) -> Result<Instant, TimeError> {
    WrittenTime::parse(text.trim())?
        .in_zone(zone)
        .ok_or_else(|| TimeError(format!("`{text}` has no date; write it as 2025-03-01 09:30:00")))
}

/// A length of time in its two largest units, such as `3 days 4 hours`. The sign is dropped.
pub fn describe_seconds(seconds: i64) -> String {
    const UNITS: [(i64, &str); 5] =
        [(365 * DAY, "year"), (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")];
    let mut left = seconds.saturating_abs();
    let mut parts = Vec::new();
    for (size, unit) in UNITS.into_iter().skip_while(|(size, _)| *size > seconds.saturating_abs()).take(2) {
        match left / size {
            0 => {}
            1 => parts.push(format!("1 {unit}")),
            count => parts.push(format!("{count} {unit}s")),
        }
        left %= size;
    }
    if parts.is_empty() { "0 seconds".into() } else { parts.join(" ") }
}

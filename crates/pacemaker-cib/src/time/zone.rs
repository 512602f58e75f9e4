//! Time zones, as users name them.

use jiff::Timestamp;
use jiff::tz::{self, Offset, TimeZoneDatabase};

use super::calendar::{Civil, EPOCH, HOUR, MINUTE};
use super::iso8601::read_time_of_day;
use super::{Instant, TimeError};

/// What glibc assumes of a POSIX rule that names a summer time and no dates.
const DEFAULT_SWITCHES: &str = "M3.2.0,M11.1.0";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeZone(tz::TimeZone);

impl Default for TimeZone {
    fn default() -> TimeZone {
        TimeZone(tz::TimeZone::UTC)
    }
}

impl TimeZone {
    /// Nothing for an offset far beyond a day.
    pub fn fixed(seconds_east: i64) -> Option<TimeZone> {
        Some(TimeZone(Offset::from_seconds(seconds_east.try_into().ok()?).ok()?.to_time_zone()))
    }

    /// Reads an offset (`+02:00`), an IANA name (`Europe/Berlin`) or a POSIX rule (`CET-1CEST,M3.5.0,M10.5.0/3`).
    pub fn parse(text: &str) -> Result<TimeZone, TimeError> {
        let text = text.trim();
        if let Some((name, offset)) = text.split_at_checked(3)
            && ["UTC", "GMT", "UCT"].iter().any(|utc| name.eq_ignore_ascii_case(utc))
            && offset.starts_with(['+', '-'])
            && !offset.contains(',')
        {
            return Err(TimeError(format!(
                "`{text}` is ambiguous, since TZ reverses its sign; write `{offset}` alone, where + is east of Greenwich"
            )));
        }
        read_offset(text).or_else(|| look_up(text)).or_else(|| read_posix(text)).ok_or_else(|| {
            TimeError(format!(
                "`{text}` is not a known time zone; give a name such as Europe/Berlin, an offset such as +02:00, \
                 or the rule that `tail -1 /etc/localtime` prints on a node"
            ))
        })
    }

    /// Seconds east of UTC.
    pub fn offset_at(&self, instant: Instant) -> i64 {
        self.0.to_offset(nearest_timestamp(instant)).seconds().into()
    }

    /// When the clocks next change, or at least the zone's abbreviation.
    pub fn next_switch(&self, after: Instant) -> Option<Instant> {
        self.0.following(nearest_timestamp(after)).next().map(|switch| Instant(switch.timestamp().as_second()))
    }

    /// As `2025-03-01 09:30:00 +01:00`, which `parse_time` and Pacemaker both read.
    pub fn format(&self, instant: Instant) -> String {
        let offset = self.offset_at(instant);
        let local = Civil::from_seconds(instant.plus(offset).0);
        let sign = if offset < 0 { '-' } else { '+' };
        match (offset.abs() / HOUR, offset.abs() % HOUR / MINUTE, offset.abs() % MINUTE) {
            (0, 0, 0) => format!("{local}Z"),
            (hours, minutes, 0) => format!("{local} {sign}{hours:02}:{minutes:02}"),
            (hours, minutes, seconds) => format!("{local} {sign}{hours:02}:{minutes:02}:{seconds:02}"),
        }
    }

    /// When the wall clocks show this. A repeated time means its first occurrence, and a skipped one moves forward.
    pub fn instant_of(&self, local: i64) -> Instant {
        match self.0.to_timestamp(EPOCH.saturating_add(jiff::SignedDuration::from_secs(local))) {
            Ok(timestamp) if local < Timestamp::MAX.as_second() => Instant(timestamp.as_second()),
            _ => Instant(local - self.offset_at(Instant(local))),
        }
    }
}

/// Zones end with the year 9999, and a CIB's dates do not.
fn nearest_timestamp(instant: Instant) -> Timestamp {
    Timestamp::from_second(instant.0).unwrap_or(if instant.0 < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

fn read_offset(text: &str) -> Option<TimeZone> {
    if text.eq_ignore_ascii_case("Z") {
        return Some(TimeZone::default());
    }
    let digits = text.strip_prefix(['+', '-']).filter(|rest| rest.bytes().all(|byte| matches!(byte, b'0'..=b':')))?;
    let seconds = read_time_of_day(digits)?;
    TimeZone::fixed(if text.starts_with('-') { -seconds } else { seconds })
}

/// The system's database is kept up to date, but may be missing, or lack older names such as `US/Eastern`.
fn look_up(name: &str) -> Option<TimeZone> {
    let zone = tz::db().get(name).or_else(|_| TimeZoneDatabase::bundled().get(name));
    zone.ok().filter(|zone| !zone.is_unknown()).map(TimeZone)
}

fn read_posix(rule: &str) -> Option<TimeZone> {
    tz::TimeZone::posix(rule).or_else(|_| tz::TimeZone::posix(&format!("{rule},{DEFAULT_SWITCHES}"))).ok().map(TimeZone)
}

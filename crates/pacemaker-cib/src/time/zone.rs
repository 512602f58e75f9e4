//! Time zones: a fixed offset, or two offsets and the yearly rule that switches between them.

use std::str::FromStr;

use base::diagnostic::Diagnostic;
use base::span::Span;

use super::calendar::{self, Civil, DAY, HOUR, MINUTE};
use super::iso8601::read_time_of_day;
use super::{Instant, TimeError};
use crate::values::split_digits;

/// On each line, a POSIX rule and the IANA zones that follow it. A word that ends in `/` prefixes the names after it.
const NAMED_ZONES: &str = include_str!("zones.txt");
const UTC_NAMES: [&str; 7] = ["UTC", "GMT", "Z", "UCT", "Universal", "Zulu", "Greenwich"];
const NAMED_ZONES_RELEASE: &str = "2025b";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeZone {
    /// Seconds east of UTC.
    standard: i64,
    summer: Option<Summer>,
    /// Whether it came from the table of names, which holds no history.
    named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Summer {
    offset: i64,
    start: Switch,
    end: Switch,
}

/// When the clocks change each year, by the time that they show just before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Switch {
    day: SwitchDay,
    time: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SwitchDay {
    /// Week 5 is the last, and weekday 0 is Sunday.
    InMonth { month: i64, week: i64, weekday: i64 },
    /// From 1, never counting 29 February.
    Julian(i64),
    /// From 0.
    OfYear(i64),
}

impl TimeZone {
    pub fn fixed(seconds_east: i64) -> TimeZone {
        TimeZone { standard: seconds_east, ..TimeZone::default() }
    }

    /// Reads an offset (`+02:00`), an IANA name (`Europe/Berlin`) or a POSIX rule (`CET-1CEST,M3.5.0,M10.5.0/3`).
    pub fn parse(text: &str) -> Result<TimeZone, TimeError> {
        let text = text.trim();
        let is_utc = |name: &str| UTC_NAMES.iter().any(|utc| name.trim_start_matches("Etc/").eq_ignore_ascii_case(utc));
        if is_utc(text) {
            return Ok(TimeZone::default());
        }
        if let Some(at) = text.find(['+', '-']).filter(|at| *at == 3 && is_utc(&text[..*at]) && !text.contains(',')) {
            let offset = &text[at..];
            return Err(TimeError(format!(
                "`{text}` is ambiguous, since TZ reverses its sign; write `{offset}` alone, where + is east of Greenwich"
            )));
        }
        read_offset(text)
            .or_else(|| look_up(text))
            .or_else(|| read_posix(text.strip_prefix("Etc/").unwrap_or(text)))
            .ok_or_else(|| {
                TimeError(format!(
                    "`{text}` is not a known time zone; give a name such as Europe/Berlin, an offset such as +02:00, \
                 or the rule that `tail -1 /etc/localtime` prints on a node"
                ))
            })
    }

    /// What the user should know about a zone that was given by name.
    pub fn caveat(&self) -> Option<Diagnostic> {
        self.named.then(|| {
            let message = format!(
                "the time zone follows its standing rule in tzdata {NAMED_ZONES_RELEASE} for every year; earlier and \
                 later changes of law, and changes that follow Ramadan, are not covered"
            );
            Diagnostic::notice("time-zone-rule", Span::NOWHERE, message)
                .with_remedy("For such a date, give the offset that is in force, such as +01:00.")
        })
    }

    /// Seconds east of UTC.
    pub fn offset_at(&self, instant: Instant) -> i64 {
        let latest = self.switches_near(instant).into_iter().flatten().filter(|(at, _)| *at <= instant).max();
        latest.map_or(self.standard, |(_, offset)| offset)
    }

    /// When the clocks next change.
    pub fn next_switch(&self, after: Instant) -> Option<Instant> {
        self.switches_near(after).into_iter().flatten().map(|(at, _)| at).filter(|at| *at > after).min()
    }

    /// As `2025-03-01 09:30:00 +01:00`, which `parse_time` and Pacemaker both read.
    pub fn format(&self, instant: Instant) -> String {
        let offset = self.offset_at(instant);
        let local = Civil::from_seconds(instant.plus(offset).0);
        if offset == 0 {
            return format!("{local}Z");
        }
        let sign = if offset < 0 { '-' } else { '+' };
        format!("{local} {sign}{:02}:{:02}", offset.abs() / HOUR, offset.abs() % HOUR / MINUTE)
    }

    /// When the wall clocks show this. A repeated time means its first occurrence, and a skipped one moves forward.
    pub(super) fn instant_of(&self, local: i64) -> Instant {
        let offsets = [-DAY, DAY].map(|shift| self.offset_at(Instant(local + shift)));
        let fitting = offsets.into_iter().find(|offset| self.offset_at(Instant(local - offset)) == *offset);
        Instant(local - fitting.unwrap_or(offsets[0]))
    }

    /// The switches of this year and its neighbours, each with the offset that it brings.
    fn switches_near(&self, instant: Instant) -> Option<[(Instant, i64); 6]> {
        let summer = self.summer?;
        let this_year = Civil::from_seconds(instant.0).year;
        Some(std::array::from_fn(|index| {
            let year = this_year - 1 + index as i64 / 2;
            if index % 2 == 0 {
                (Instant(summer.start.local(year) - self.standard), summer.offset)
            } else {
                (Instant(summer.end.local(year) - summer.offset), self.standard)
            }
        }))
    }
}

impl FromStr for TimeZone {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<TimeZone, TimeError> {
        TimeZone::parse(text)
    }
}

impl Switch {
    fn local(self, year: i64) -> i64 {
        let day = match self.day {
            SwitchDay::InMonth { month, week, weekday } => {
                let first = calendar::first_of_month(year, month);
                let day = (weekday - calendar::weekday(first)).rem_euclid(7) + (week - 1) * 7;
                first + if day < calendar::month_length(year, month) { day } else { day - 7 }
            }
            SwitchDay::Julian(day) if day < 60 => calendar::new_year(year) + day - 1,
            SwitchDay::Julian(day) => calendar::first_of_month(year, 3) + day - 60,
            SwitchDay::OfYear(day) => calendar::new_year(year) + day,
        };
        day * DAY + self.time
    }

    fn read(text: &str) -> Option<Switch> {
        let (day, time) = text.split_once('/').unwrap_or((text, "2"));
        let number = |digits: &str, least: i64, most: i64| digits.parse().ok().filter(|n| (least..=most).contains(n));
        let day = if let Some(fields) = day.strip_prefix('M') {
            let (month, rest) = fields.split_once('.')?;
            let (week, weekday) = rest.split_once('.')?;
            SwitchDay::InMonth {
                month: number(month, 1, 12)?,
                week: number(week, 1, 5)?,
                weekday: number(weekday, 0, 6)?,
            }
        } else if let Some(day) = day.strip_prefix('J') {
            SwitchDay::Julian(number(day, 1, 365)?)
        } else {
            SwitchDay::OfYear(number(day, 0, 365)?)
        };
        let (time, rest) = take_hours(time)?;
        rest.is_empty().then_some(Switch { day, time })
    }
}

fn read_offset(text: &str) -> Option<TimeZone> {
    let digits = text.strip_prefix(['+', '-']).filter(|rest| rest.bytes().all(|byte| matches!(byte, b'0'..=b':')))?;
    let seconds = read_time_of_day(digits)?;
    Some(TimeZone::fixed(if text.starts_with('-') { -seconds } else { seconds }))
}

fn look_up(name: &str) -> Option<TimeZone> {
    let (area, place) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    for line in NAMED_ZONES.lines() {
        let (rule, names) = line.split_once(' ')?;
        let mut prefix = "";
        for word in names.split(' ') {
            if word.ends_with('/') {
                prefix = word;
            } else if word.eq_ignore_ascii_case(place) && prefix.eq_ignore_ascii_case(area) {
                return read_posix(rule).map(|zone| TimeZone { named: true, ..zone });
            }
        }
    }
    None
}

/// POSIX counts offsets westward.
fn read_posix(text: &str) -> Option<TimeZone> {
    let (names, switches) = text.split_once(',').unwrap_or((text, "M3.2.0,M11.1.0"));
    let (west, rest) = take_hours(skip_abbreviation(names)?).filter(|(west, _)| west.abs() <= DAY)?;
    if rest.is_empty() {
        return (names == text).then_some(TimeZone::fixed(-west));
    }
    let summer_west = match skip_abbreviation(rest)? {
        "" => west - HOUR,
        hours => take_hours(hours).filter(|(west, rest)| rest.is_empty() && west.abs() <= DAY)?.0,
    };
    let (start, end) = switches.split_once(',')?;
    let summer = Summer { offset: -summer_west, start: Switch::read(start)?, end: Switch::read(end)? };
    Some(TimeZone { summer: Some(summer), ..TimeZone::fixed(-west) })
}

fn skip_abbreviation(text: &str) -> Option<&str> {
    if let Some(quoted) = text.strip_prefix('<') {
        return Some(quoted.split_once('>')?.1);
    }
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    (text.len() - rest.len() >= 3).then_some(rest)
}

/// A signed `h[:mm[:ss]]` as seconds, and the rest.
fn take_hours(text: &str) -> Option<(i64, &str)> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut seconds = 0;
    for unit in [HOUR, MINUTE, 1] {
        let (digits, after) = split_digits(rest);
        seconds += unit * i64::from(digits.parse::<u8>().ok()?);
        rest = after.strip_prefix(':').unwrap_or(after);
        if rest.len() == after.len() {
            break;
        }
    }
    Some((if text.starts_with('-') { -seconds } else { seconds }, rest))
}

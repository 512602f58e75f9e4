//! Dates and durations as a CIB writes them: ISO 8601, with Pacemaker's liberties.

use base::words::split_digits;
use jiff::Span;
use jiff::civil::{Date, ISOWeekDate, Weekday};

use super::calendar::{self, Civil, DAY, HOUR, MINUTE};
use super::{Clock, Instant, TimeError, TimeZone};

/// A date and time as written. Which instant it means can depend on the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenTime {
    /// Days since 1970, or none for "today".
    date: Option<i64>,
    time: Option<i64>,
    offset: Option<i64>,
}

impl WrittenTime {
    pub fn parse(text: &str) -> Result<WrittenTime, TimeError> {
        WrittenTime::read(text)
            .ok_or_else(|| TimeError(format!("`{text}` is not an ISO 8601 date such as 2025-03-01 09:30:00")))
    }

    fn read(text: &str) -> Option<WrittenTime> {
        if text.split([' ', '/']).next().is_some_and(|word| word.eq_ignore_ascii_case("epoch")) {
            return Some(WrittenTime { date: Some(0), time: Some(0), offset: Some(0) });
        }
        let (date, time) = if text.starts_with('T') || text.as_bytes().get(2) == Some(&b':') {
            (None, Some(text.strip_prefix('T').unwrap_or(text)))
        } else {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == 'W');
            (Some(read_date(&text[..text.len() - rest.len()])?), rest.strip_prefix([' ', 'T']))
        };
        let Some(time) = time.filter(|time| date.is_none() || !time.is_empty()) else {
            return Some(WrittenTime { date, time: None, offset: None });
        };
        let offset = match time.find([' ', '+', '-']) {
            _ if time.contains('Z') => Some(0),
            Some(at) => Some(read_offset(time[at..].trim_ascii_start())?),
            None => None,
        };
        Some(WrittenTime { date, time: Some(read_time_of_day(time)?), offset })
    }

    /// Where the text has an offset with no space before it, which only Pacemaker 3.0.2 and later notice.
    pub fn joined_offset(text: &str) -> Option<usize> {
        let time = text.find(['T', ' ']).or(text.find(':'))? + 1;
        let at = time + text[time..].find([' ', '+', '-'])?;
        if text[at..].starts_with(' ') || text.contains('Z') { None } else { Some(at) }
    }

    /// The offset from UTC that the text named.
    pub fn offset(self) -> Option<i64> {
        self.offset
    }

    /// Whether the instant depends on the cluster's zone.
    pub fn is_local(self) -> bool {
        self.time.is_some() && self.offset.is_none()
    }

    pub fn has_date(self) -> bool {
        self.date.is_some()
    }

    /// What a rule means by it. Pacemaker takes a bare date as midnight UTC, and gives a time without an offset the
    /// offset in force now, not the one in force on that date.
    pub fn resolve(self, clock: &Clock) -> Instant {
        self.resolve_plus(Duration::default(), clock)
    }

    pub fn resolve_plus(self, duration: Duration, clock: &Clock) -> Instant {
        let date = self.date.unwrap_or_else(|| clock.now.plus(clock.offset()).0.div_euclid(DAY));
        let offset = if self.is_local() { clock.offset() } else { self.offset.unwrap_or(0) };
        Instant(duration.after(date.saturating_mul(DAY).saturating_add(self.time.unwrap_or(0))) - offset)
    }

    /// What a person in the zone means by it.
    pub(super) fn in_zone(self, zone: &TimeZone) -> Option<Instant> {
        let local = self.date? * DAY + self.time.unwrap_or(0);
        Some(self.offset.map_or_else(|| zone.instant_of(local), |offset| Instant(local - offset)))
    }
}

/// `2025-03-01`, `20250301`, `2025-060` or `2025-W09-6`, as days since 1970.
fn read_date(text: &str) -> Option<i64> {
    let mut parts: Vec<&str> = text.split('-').take(3).collect();
    if parts.len() == 1 {
        parts = vec![text.get(..4)?, text.get(4..6)?, text.get(6..text.len().min(8))?];
    }
    let year: i32 = parts.first()?.parse().ok().filter(|year| *year >= 1)?;
    calendar::day_in(year.into(), |new_year| match parts[1..] {
        [day] | [day, ""] => new_year.with().day_of_year(day.parse().ok()?).build().ok(),
        [week, day] if week.starts_with('W') => {
            let weekday = Weekday::from_monday_one_offset(day.parse().ok()?).ok()?;
            ISOWeekDate::new(new_year.year(), week[1..].parse().ok()?, weekday).ok().map(ISOWeekDate::date)
        }
        [month, day] => Date::new(new_year.year(), month.parse().ok()?, day.parse().ok()?).ok(),
        _ => None,
    })
}

/// `09:30:00`, `093000`, or the start of either, as seconds. What follows is ignored.
pub(super) fn read_time_of_day(text: &str) -> Option<i64> {
    let (first, mut rest) = split_digits(text.trim_ascii_start());
    let mut fields = vec![first];
    while let Some((digits, after)) = rest.strip_prefix(':').map(split_digits).filter(|(digits, _)| !digits.is_empty())
    {
        fields.push(digits);
        rest = after;
    }
    if fields.len() == 1 {
        fields = (0..first.len()).step_by(2).take(3).map(|at| &first[at..first.len().min(at + 2)]).collect();
    }
    let field = |index: usize| fields.get(index).map_or(Some(0), |digits| digits.parse::<u8>().ok().map(i64::from));
    let (hour, minute, second) = (field(0)?, field(1)?, field(2)?);
    let seconds = hour * HOUR + minute * MINUTE + second;
    (!first.is_empty() && minute < 60 && second < 60 && seconds <= DAY).then_some(seconds)
}

/// Any word after the time, even `CET`, means UTC to Pacemaker.
fn read_offset(text: &str) -> Option<i64> {
    match text.as_bytes().first() {
        Some(b'-') => read_time_of_day(&text[1..]).map(|seconds| -seconds),
        Some(b'+') => read_time_of_day(&text[1..]),
        Some(b'0'..=b'9') => read_time_of_day(text),
        _ => Some(0),
    }
}

/// A length of time in calendar units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Duration {
    years: i32,
    months: i32,
    days: i64,
    seconds: i64,
}

impl Duration {
    /// The attributes of a `duration` element, in the order that `from_units` takes them.
    pub const UNITS: [&str; 7] = ["years", "months", "weeks", "days", "hours", "minutes", "seconds"];

    pub fn from_units(amounts: [i32; 7]) -> Duration {
        let [_, _, weeks, days, hours, minutes, seconds] = amounts.map(i64::from);
        let seconds = hours * HOUR + minutes * MINUTE + seconds;
        Duration { years: amounts[0], months: amounts[1], days: weeks * 7 + days, seconds }
    }

    /// Reads `P1Y2M3W4DT5H6M7S` or any part of it. Pacemaker refuses one that comes to nothing.
    pub fn parse(text: &str) -> Option<Duration> {
        let mut rest = text.strip_prefix('P')?.split([' ', '/']).next()?;
        let mut amounts = [0_i32; 7];
        let mut in_time = false;
        while !rest.is_empty() {
            if let Some(time) = rest.strip_prefix('T') {
                (in_time, rest) = (true, time);
                continue;
            }
            let (amount, after) = rest.split_at(rest.find(|c: char| c.is_ascii_alphabetic())?);
            let unit = if in_time && after.starts_with('M') { 5 } else { "YMWDHMS".find(&after[..1])? };
            amounts[unit] = amounts[unit].checked_add(amount.parse().ok()?)?;
            rest = &after[1..];
        }
        Some(Duration::from_units(amounts)).filter(|duration| *duration != Duration::default())
    }

    /// Its length as an operation's interval. Pacemaker counts years and days from 1, as if they were a date, so
    /// `P1D` is no time at all and `P2D` is one day.
    pub fn interval_seconds(self) -> i64 {
        let years = calendar::new_year(self.years.max(1).into()) - calendar::new_year(1);
        (years + 30 * i64::from(self.months.max(0)) + (self.days - 1).max(0)) * DAY + self.seconds
    }

    /// Adds it to a wall-clock time. Years keep the day of the year; months keep the day of the month if they can.
    fn after(self, local: i64) -> i64 {
        let start = Civil::from_seconds(local);
        let new_year = calendar::new_year((start.year + i64::from(self.years)).max(1));
        let date = new_year + i64::from(start.in_cycle.day_of_year()) - 1;
        let from = Civil::from_seconds(date * DAY);
        let months_later = calendar::day_in(from.year + i64::from(self.months / 12), |new_year| {
            let months = i32::from(from.in_cycle.month()) - 1 + self.months % 12;
            let first = new_year.checked_add(Span::new().months(months)).ok()?;
            first.with().day(from.in_cycle.day().min(first.days_in_month())).build().ok()
        });
        (months_later.unwrap_or(date) + self.days) * DAY + start.second_of_day() + self.seconds
    }
}

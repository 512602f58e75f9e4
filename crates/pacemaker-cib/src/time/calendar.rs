//! jiff's calendar, stretched past the year 9999 to all that Pacemaker reads. Days are counted from 1970-01-01.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

pub(super) const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
/// After this long the calendar repeats, weekdays included.
const CYCLE_YEARS: i64 = 400;
const CYCLE_DAYS: i64 = 146_097;

/// A date and time on a wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Civil {
    pub year: i64,
    /// The same date and time, in a year that is whole cycles away.
    pub(crate) in_cycle: DateTime,
}

impl Civil {
    pub fn from_seconds(seconds: i64) -> Civil {
        let in_cycle = EPOCH.saturating_add(SignedDuration::from_secs(seconds.rem_euclid(CYCLE_DAYS * DAY)));
        Civil { year: i64::from(in_cycle.year()) + seconds.div_euclid(CYCLE_DAYS * DAY) * CYCLE_YEARS, in_cycle }
    }

    /// The ISO year and week.
    pub fn iso_week(self) -> (i64, i64) {
        let week = self.in_cycle.iso_week_date();
        (self.year + i64::from(week.year() - self.in_cycle.year()), week.week().into())
    }

    pub fn second_of_day(self) -> i64 {
        self.in_cycle.duration_since(self.in_cycle.start_of_day()).as_secs()
    }

    pub fn days_until_year(self, year: i64) -> i64 {
        new_year(year) - new_year(self.year) - i64::from(self.in_cycle.day_of_year()) + 1
    }
}

impl fmt::Display for Civil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02} {}", self.year, self.in_cycle.month(), self.in_cycle.day(), self.in_cycle.time())
    }
}

/// The day that `find` reaches from the first of January of a year.
pub(super) fn day_in(year: i64, find: impl FnOnce(Date) -> Option<Date>) -> Option<i64> {
    let found = find(date(year.rem_euclid(CYCLE_YEARS) as i16, 1, 1))?;
    Some(found.duration_since(EPOCH.date()).as_secs() / DAY + year.div_euclid(CYCLE_YEARS) * CYCLE_DAYS)
}

pub(super) fn new_year(year: i64) -> i64 {
    day_in(year, Some).unwrap_or_default()
}

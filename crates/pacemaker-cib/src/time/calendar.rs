//! The Gregorian calendar. Days are counted from 1970-01-01.

use std::fmt;

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Far beyond any year that Pacemaker reads, and near enough that sums of seconds cannot overflow.
const FARTHEST: i64 = 1 << 60;

/// A date and time on a wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub day_of_year: i64,
    /// 1 is Monday.
    pub weekday: i64,
    pub second_of_day: i64,
}

impl Civil {
    pub fn from_seconds(seconds: i64) -> Civil {
        let seconds = seconds.clamp(-FARTHEST, FARTHEST);
        let days = seconds.div_euclid(DAY);
        // 400 years have 146,097 days, so this is at most two years late.
        let mut year = 1971 + (days * 400).div_euclid(146_097);
        while new_year(year) > days {
            year -= 1;
        }
        let day_of_year = days - new_year(year) + 1;
        let (mut month, mut day) = (1, day_of_year);
        while day > month_length(year, month) {
            day -= month_length(year, month);
            month += 1;
        }
        Civil { year, month, day, day_of_year, weekday: weekday(days), second_of_day: seconds.rem_euclid(DAY) }
    }

    /// The ISO year and week, which are those of the week's Thursday.
    pub fn iso_week(self) -> (i64, i64) {
        let thursday = Civil::from_seconds((new_year(self.year) + self.day_of_year + 3 - self.weekday) * DAY);
        (thursday.year, (thursday.day_of_year + 6) / 7)
    }

    pub fn days_in_month(self) -> i64 {
        month_length(self.year, self.month)
    }

    pub fn days_until_year(self, year: i64) -> i64 {
        new_year(year) - new_year(self.year) - self.day_of_year + 1
    }
}

impl fmt::Display for Civil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Civil { year, month, day, second_of_day: time, .. } = *self;
        write!(f, "{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}", time / HOUR, time % HOUR / MINUTE, time % MINUTE)
    }
}

pub(super) fn new_year(year: i64) -> i64 {
    let leap_days_before =
        |year: i64| (year - 1).div_euclid(4) - (year - 1).div_euclid(100) + (year - 1).div_euclid(400);
    (year - 1970) * 365 + leap_days_before(year) - leap_days_before(1970)
}

pub(super) fn year_length(year: i64) -> i64 {
    new_year(year + 1) - new_year(year)
}

pub(super) fn month_length(year: i64, month: i64) -> i64 {
    match month {
        2 => year_length(year) - 337,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

pub(super) fn first_of_month(year: i64, month: i64) -> i64 {
    new_year(year) + (1..month).map(|earlier| month_length(year, earlier)).sum::<i64>()
}

/// 1 is Monday.
pub(super) fn weekday(days: i64) -> i64 {
    (days + 3).rem_euclid(7) + 1
}

/// The Monday of ISO week 1, the week that holds 4 January.
pub(super) fn first_iso_monday(year: i64) -> i64 {
    let fourth = new_year(year) + 3;
    fourth + 1 - weekday(fourth)
}

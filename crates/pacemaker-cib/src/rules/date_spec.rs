//! Recurring times, such as weekdays from 9 to 16.

use std::fmt;

use strum::{AsRefStr, VariantArray};

use crate::time::{Civil, DAY, HOUR, MINUTE};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DateSpec {
    pub ranges: Vec<FieldRange>,
}

/// Both ends are included, and a range never wraps: hours 22-6 match nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldRange {
    pub field: Field,
    pub low: Option<i64>,
    pub high: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    Years,
    WeekYears,
    Months,
    Weeks,
    YearDays,
    MonthDays,
    WeekDays,
    Moon,
    Hours,
    Minutes,
    Seconds,
}

impl DateSpec {
    pub fn holds(&self, time: Civil) -> bool {
        self.ranges.iter().all(|range| range.holds(time))
    }

    /// A number of seconds within which the outcome cannot change, or none if it never will.
    pub(super) fn steady_for(&self, time: Civil) -> Option<i64> {
        if self.holds(time) {
            return self.ranges.iter().filter_map(|range| range.steady_for(time)).min();
        }
        let mut failing = self.ranges.iter().filter(|range| !range.holds(time));
        failing.try_fold(0, |longest, range| Some(range.steady_for(time)?.max(longest)))
    }
}

impl FieldRange {
    /// Reads `9`, `9-16`, `9-` or `-16`.
    pub fn parse(field: Field, text: &str) -> Option<FieldRange> {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        let bound =
            |text: &str| if text.is_empty() { Some(None) } else { text.trim_ascii_start().parse().ok().map(Some) };
        let (low, high) = (bound(low)?, bound(high)?);
        low.or(high).map(|_| FieldRange { field, low, high })
    }

    pub fn holds(self, time: Civil) -> bool {
        self.contains(self.field.value(time))
    }

    pub fn can_hold(self) -> bool {
        let (least, most) = self.field.limits();
        self.low.unwrap_or(least).max(least) <= self.high.unwrap_or(most).min(most)
    }

    fn contains(self, value: i64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }

    fn steady_for(self, time: Civil) -> Option<i64> {
        let (least, most) = self.field.limits();
        if !self.can_hold() || (self.contains(least) && self.contains(most)) {
            return None;
        }
        let value = self.field.value(time);
        let coming_bound = if self.contains(value) { self.high.map(|high| high.min(most) + 1) } else { self.low };
        let coming_bound = coming_bound.filter(|bound| value < *bound && *bound <= most);
        let whole = |unit: i64| (coming_bound.unwrap_or(most + 1) - value) * unit - time.second_of_day() % unit;
        let days = match self.field {
            Field::Seconds => return Some(whole(1)),
            Field::Minutes => return Some(whole(MINUTE)),
            Field::Hours => return Some(whole(HOUR)),
            Field::WeekDays => return Some(whole(DAY)),
            Field::YearDays | Field::MonthDays | Field::Moon => 1,
            Field::Weeks => 8 - Field::WeekDays.value(time),
            Field::Months => i64::from(time.in_cycle.days_in_month() - time.in_cycle.day()) + 1,
            Field::Years => time.days_until_year(coming_bound?),
            // An ISO year starts up to three days before the calendar's.
            Field::WeekYears => (time.days_until_year(coming_bound?) - 3).max(1),
        };
        Some(days * DAY - time.second_of_day())
    }
}

/// As `hours 9-16`.
impl fmt::Display for FieldRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: Option<i64>| bound.map(|value| value.to_string()).unwrap_or_default();
        write!(f, "{} {}", self.field.as_ref(), bound(self.low))?;
        if self.low == self.high { Ok(()) } else { write!(f, "-{}", bound(self.high)) }
    }
}

impl Field {
    pub fn limits(self) -> (i64, i64) {
        match self {
            Field::Years | Field::WeekYears => (1, i32::MAX.into()),
            Field::Months => (1, 12),
            Field::Weeks => (1, 53),
            Field::YearDays => (1, 366),
            Field::MonthDays => (1, 31),
            Field::WeekDays => (1, 7),
            Field::Moon => (0, 7),
            Field::Hours => (0, 23),
            Field::Minutes | Field::Seconds => (0, 59),
        }
    }

    pub fn value(self, time: Civil) -> i64 {
        match self {
            Field::Years => time.year,
            Field::WeekYears => time.iso_week().0,
            Field::Months => time.in_cycle.month().into(),
            Field::Weeks => time.iso_week().1,
            Field::YearDays => time.in_cycle.day_of_year().into(),
            Field::MonthDays => time.in_cycle.day().into(),
            Field::WeekDays => time.in_cycle.weekday().to_monday_one_offset().into(),
            Field::Moon => moon_phase(time),
            Field::Hours => time.in_cycle.hour().into(),
            Field::Minutes => time.in_cycle.minute().into(),
            Field::Seconds => time.in_cycle.second().into(),
        }
    }
}

/// In eighths: 0 is new and 4 is full. Six lunar months are taken as 177 days.
fn moon_phase(time: Civil) -> i64 {
    /// The moon's age at New Year, through the 19 years of the Metonic cycle.
    const EPACTS: [i64; 19] = [29, 10, 21, 2, 13, 25, 5, 16, 27, 8, 19, 0, 11, 22, 3, 14, 26, 6, 17];
    let age = Field::YearDays.value(time) + EPACTS[time.year.rem_euclid(19) as usize];
    (age * 6 + 11) % 177 / 22 % 8
}

//! The time at the head of a line.

use std::fmt;

use base::words::split_digits;
use jiff::civil::Date;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "];
const DAY_MS: i64 = 86_400_000;
const EPOCH: Date = jiff::civil::date(1970, 1, 1);

/// What the writer's wall clock showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    year: Option<i16>,
    month: i8,
    day: i8,
    second_of_day: i32,
    millisecond: Option<i32>,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
}

impl Stamp {
    /// Reads the stamp that a line begins with, and returns what follows it.
    pub fn read(line: &str) -> Option<(Stamp, &str)> {
        let line = without_priority(line.trim_start_matches(['\u{feff}', '\0', ' ']));
        let after_weekday = WEEKDAYS.iter().find_map(|day| line.strip_prefix(day));
        let (mut stamp, rest) = read_date(after_weekday.unwrap_or(line))?;
        let rest = stamp.read_clock(rest)?;
        match after_weekday {
            // The journal's full format goes on with the abbreviation of a zone, which can stand for several.
            Some(_) if stamp.year.is_some() => Some((stamp, rest.trim_start().split_once(' ')?.1)),
            // As `cib-last-written` has it.
            Some(_) => {
                let (year, rest) = number(rest.trim_start())?;
                Some((Stamp { year: Some(year), ..stamp }, rest))
            }
            None => Some((stamp, rest)),
        }
    }

    fn read_clock<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (hour, rest) = number::<u8>(text.strip_prefix([' ', 'T', '_'])?)?;
        let (minute, rest) = number::<u8>(rest.strip_prefix(':')?)?;
        let (second, mut rest) = number::<u8>(rest.strip_prefix(':')?)?;
        if hour > 23 || minute > 59 || second > 60 {
            return None;
        }
        self.second_of_day = (i32::from(hour) * 60 + i32::from(minute)) * 60 + i32::from(second.min(59));
        if let Some(fraction) = rest.strip_prefix('.') {
            let (digits, after) = split_digits(fraction);
            let places = digits.bytes().chain(std::iter::repeat(b'0')).take(3);
            self.millisecond = Some(places.fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0')));
            rest = after;
        }
        if let Some((offset, after)) = read_offset(rest) {
            (self.offset, rest) = (Some(offset), after);
        }
        Some(rest)
    }

    pub fn has_year(self) -> bool {
        self.year.is_some()
    }

    /// The wall clock, in milliseconds since it showed 1970. A stamp with no year takes the last year that does not put
    /// it after `latest_ms`.
    pub fn wall_ms(self, latest_ms: i64) -> Option<i64> {
        let in_year = |year: i16| {
            let days = Date::new(year, self.month, self.day).ok()?.duration_since(EPOCH).as_hours() / 24;
            Some(days * DAY_MS + i64::from(self.second_of_day) * 1000 + i64::from(self.millisecond.unwrap_or(0)))
        };
        if let Some(year) = self.year {
            return in_year(year);
        }
        let last_year = EPOCH.checked_add(jiff::SignedDuration::from_millis(latest_ms)).ok()?.year();
        // A leap day comes within eight years.
        (0..=8).filter_map(|back| in_year(last_year - back)).find(|&wall| wall <= latest_ms)
    }
}

/// A forwarded line begins as `<29>`, or as `<29>1 `.
fn without_priority(line: &str) -> &str {
    match line.strip_prefix('<').and_then(|rest| split_digits(rest).1.strip_prefix('>')) {
        Some(rest) => rest.strip_prefix("1 ").unwrap_or(rest),
        None => line,
    }
}

fn read_date(text: &str) -> Option<(Stamp, &str)> {
    let (year, month, rest) = if let Some(month) = MONTHS.iter().position(|name| text.starts_with(name)) {
        (None, month as i8 + 1, text[3..].trim_start())
    } else {
        let (year, rest) = number::<i16>(text).filter(|(year, _)| (1970..=9999).contains(year))?;
        let (month, rest) = number(rest.strip_prefix(['-', '/'])?)?;
        (Some(year), month, rest.strip_prefix(['-', '/'])?)
    };
    let (day, rest) = number(rest)?;
    Date::new(year.unwrap_or(2000), month, day).ok()?;
    Some((Stamp { year, month, day, ..Stamp::default() }, rest))
}

fn read_offset(text: &str) -> Option<(i32, &str)> {
    if let Some(rest) = text.strip_prefix('Z') {
        return Some((0, rest));
    }
    let (hours, rest) = text.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let (minutes, rest) = rest.strip_prefix(':').unwrap_or(rest).split_at_checked(2)?;
    let [hours, minutes] = [(hours, 24), (minutes, 60)].map(|(it, end)| it.parse::<u8>().ok().filter(|it| *it < end));
    let seconds = (i32::from(hours?) * 60 + i32::from(minutes?)) * 60;
    Some((if text.starts_with('-') { -seconds } else { seconds }, rest))
}

fn number<T: std::str::FromStr>(text: &str) -> Option<(T, &str)> {
    let (digits, rest) = split_digits(text);
    Some((digits.parse().ok()?, rest))
}

/// With no more and no less than was read.
impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stamp { year, month, day, second_of_day: second, millisecond, offset } = *self;
        match year {
            Some(year) => write!(f, "{year}-{month:02}-{day:02}T")?,
            None => write!(f, "{} {day:02} ", MONTHS[(month.max(1) - 1) as usize])?,
        }
        write!(f, "{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)?;
        if let Some(millisecond) = millisecond {
            write!(f, ".{millisecond:03}")?;
        }
        if let Some(offset) = offset {
            let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
            write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)?;
        }
        Ok(())
    }
}

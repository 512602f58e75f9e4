//! Booleans, numbers, durations, versions and names, read as leniently as Pacemaker reads them.

use std::cmp::Ordering;

use base::words::split_digits;

use crate::score::Score;
use crate::time::Duration;

pub fn parse_bool(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 5]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_any(["true", "on", "yes", "y", "1"]) {
        Some(true)
    } else if is_any(["false", "off", "no", "n", "0"]) {
        Some(false)
    } else {
        None
    }
}

/// `INFINITY` counts only in capitals, and whatever follows a number is ignored.
pub fn parse_score(text: &str) -> Option<Score> {
    match text {
        "INFINITY" | "+INFINITY" => Some(Score::INFINITY),
        "-INFINITY" => Some(Score::BAN),
        _ => leading_integer(text).map(|(value, _)| Score::new(saturate(value))),
    }
}

/// The integer that the text starts with, if it fits in 64 bits.
pub fn parse_integer(text: &str) -> Option<i64> {
    leading_integer(text).and_then(|(value, _)| value.try_into().ok())
}

/// The number that the text starts with, in any notation of C's `strtod`, if it is neither too large nor too small.
pub fn parse_number(text: &str) -> Option<f64> {
    let signed = text.trim_ascii_start();
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed).to_ascii_lowercase();
    let sign = if signed.starts_with('-') { -1.0 } else { 1.0 };
    if let Some(word @ ("inf" | "nan")) = unsigned.get(..3) {
        return Some(sign * word.parse::<f64>().ok()?);
    }
    let (magnitude, rest) = leading_hexadecimal(&unsigned).or_else(|| leading_decimal(&unsigned))?;
    // Pacemaker takes a zero for an underflow if anything else is in it, even a sign.
    let is_plain_zero = text[..text.len() - rest.len()].bytes().all(|byte| b"0.eE".contains(&byte));
    (magnitude.is_normal() || is_plain_zero).then_some(sign * magnitude)
}

fn leading_decimal(text: &str) -> Option<(f64, &str)> {
    let mut rest = split_digits(text).1;
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = split_digits(fraction).1;
    }
    rest = split_exponent(rest, 'e').1;
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// Such as `0x1f` or `0x1.8p3`.
fn leading_hexadecimal(text: &str) -> Option<(f64, &str)> {
    fn split(text: &str) -> (&str, &str) {
        text.split_at(text.bytes().take_while(u8::is_ascii_hexdigit).count())
    }
    let (whole, rest) = split(text.strip_prefix("0x")?);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split);
    let (exponent, rest) = split_exponent(rest, 'p');
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some((digits as f64 * (exponent - 4.0 * fraction.len() as f64).exp2(), rest))
}

/// The exponent that the text starts with, or 0, and the rest.
fn split_exponent(text: &str, mark: char) -> (f64, &str) {
    let signed = text.strip_prefix(mark).filter(|signed| !signed.starts_with(char::is_whitespace));
    signed.and_then(leading_integer).map_or((0.0, text), |(exponent, rest)| (exponent as f64, rest))
}

/// A timeout or delay such as `90`, `2min` or `500ms`. Seconds are the default unit, and fractions are dropped.
pub fn parse_duration_ms(text: &str) -> Option<i64> {
    let (amount, rest) = leading_integer(text).filter(|(amount, _)| *amount >= 0)?;
    let unit = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').trim_ascii_start();
    let milliseconds = match unit.to_ascii_lowercase().as_bytes() {
        [] | [b's', ..] => amount * 1000,
        [b'm', b's', ..] => amount,
        [b'u', b's', ..] => amount / 1000,
        [b'm', ..] => amount * 60_000,
        [b'h', ..] => amount * 3_600_000,
        _ => return None,
    };
    Some(saturate(milliseconds))
}

/// An operation's interval: a duration with a unit, or an ISO 8601 one such as `PT5M`.
pub fn parse_interval_ms(text: &str) -> Option<u32> {
    let longest = i64::from(u32::MAX);
    let milliseconds = if text.starts_with('P') {
        Duration::parse(text)?.interval_seconds().min(longest / 1000) * 1000
    } else {
        parse_duration_ms(text)?.min(longest)
    };
    milliseconds.try_into().ok()
}

/// Orders names without regard to case, and runs of digits by value: `node9` comes before `Node10`.
pub fn compare_node_names(a: &str, b: &str) -> Ordering {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let (order, length) = if x.is_ascii_digit() && y.is_ascii_digit() {
            let number = leading_digits(a);
            (number.cmp(&leading_digits(b)), number.1)
        } else {
            (x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase()), 1)
        };
        if order.is_ne() {
            return order;
        }
        (a, b) = (&a[length..], &b[length..]);
    }
    a.len().cmp(&b.len())
}

pub fn compare_ignoring_case(a: &str, b: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    a.bytes().map(lower).cmp(b.bytes().map(lower))
}

/// Compares the dotted numbers that the texts start with. Missing parts count as 0, so `2.1` equals `2.1.0-rc1`.
pub fn compare_versions(a: &str, b: &str) -> Ordering {
    version_parts(a).cmp(&version_parts(b))
}

fn version_parts(text: &str) -> Vec<i64> {
    let mut parts = Vec::new();
    for part in text.trim_ascii_start().split('.') {
        let (value, length) = leading_digits(part.as_bytes());
        parts.push(value);
        if length == 0 || length < part.len() {
            break;
        }
    }
    while parts.last() == Some(&0) {
        parts.pop();
    }
    parts
}

/// The value and length of the run of digits at the start.
fn leading_digits(text: &[u8]) -> (i64, usize) {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, length): (i64, usize), digit| {
        (value.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
    })
}

/// The signed integer at the start, and the rest. One too large for 64 bits stays too large, but bounded.
fn leading_integer(text: &str) -> Option<(i128, &str)> {
    let text = text.trim_ascii_start();
    let sign = text.bytes().next().filter(|byte| matches!(byte, b'+' | b'-'));
    let (digits, rest) = split_digits(&text[usize::from(sign.is_some())..]);
    if digits.is_empty() {
        return None;
    }
    let magnitude = i128::from(digits.parse().unwrap_or(u64::MAX));
    Some((if sign == Some(b'-') { -magnitude } else { magnitude }, rest))
}

fn saturate(value: i128) -> i64 {
    value.try_into().unwrap_or(if value < 0 { i64::MIN } else { i64::MAX })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn booleans_have_five_spellings_each() {
        assert_eq!(
            ["On", "y", "NO", "0", "enabled"].map(parse_bool),
            [Some(true), Some(true), Some(false), Some(false), None]
        );
    }

    #[test]
    fn scores_ignore_what_follows_and_stop_at_infinity() {
        let scores = [" 12abc", "-99999999999999999999999", "+INFINITY", "infinity", ""].map(parse_score);
        assert_eq!(scores, [Some(Score::new(12)), Some(Score::BAN), Some(Score::INFINITY), None, None]);
    }

    #[test]
    fn numbers_end_where_they_stop_making_sense() {
        assert_eq!(
            ["1.5e2x", "2e", ".5.6", "1e999", "."].map(parse_number),
            [Some(150.0), Some(2.0), Some(0.5), None, None]
        );
        assert_eq!(parse_number("-0x1Fz"), Some(-31.0));
        assert_eq!(["7.9", "9223372036854775808"].map(parse_integer), [Some(7), None]);
    }

    #[test]
    fn durations_default_to_seconds_and_drop_fractions() {
        let durations = ["90", "1.9 min", "250MS", "2hr", "3000us", "1d", "-5"].map(parse_duration_ms);
        assert_eq!(durations, [Some(90_000), Some(60_000), Some(250), Some(7_200_000), Some(3), None, None]);
    }

    #[test]
    fn intervals_may_be_iso_8601_where_the_first_day_does_not_count() {
        let intervals = ["PT1M30S", "P1D", "P2D", "PT0S", "9999h"].map(parse_interval_ms);
        assert_eq!(intervals, [Some(90_000), Some(0), Some(86_400_000), None, Some(u32::MAX)]);
    }

    #[test]
    fn node_names_sort_by_number_and_then_by_digits() {
        let mut names = ["node10", "Node9", "node09", "node", "node9a"];
        names.sort_by(|a, b| compare_node_names(a, b));
        assert_eq!(names, ["node", "Node9", "node9a", "node09", "node10"]);
    }

    #[test]
    fn versions_compare_by_parts() {
        assert!(compare_versions("2.10", "2.9.9").is_gt());
        assert!(compare_versions("2.1", "2.1.0-rc.5").is_eq());
    }
}

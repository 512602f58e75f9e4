//! Decimal numbers with a fraction or an exponent. The standard parser's tables would take 13 KB of the page's budget.

/// As many as always fit in 64 bits.
const MOST_DIGITS: usize = 19;
/// Ten to this power is the greatest that is exact.
const EXACT_POWER: u32 = 22;

/// Such as `-1.5`, `.5`, `2.` or `1e-3`. With up to 15 digits and a power of ten up to 22 either way, the result is the
/// nearest number. Past that, its last digit or two may be off.
pub fn parse(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Without its zeros, a number reads the same however it is written.
    let digits = digits.trim_start_matches('0');
    let kept = digits[..digits.len().min(MOST_DIGITS)].trim_end_matches('0');
    let shift = (digits.len() - kept.len()) as i64 - fraction.len() as i64;
    let magnitude =
        scaled(kept.parse::<u64>().unwrap_or(0) as f64, exponent.parse::<i64>().ok()?.saturating_add(shift));
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn scaled(mut number: f64, power: i64) -> f64 {
    // Further than this, everything is zero or infinite.
    let mut left = power.unsigned_abs().min(400) as u32;
    while left > 0 {
        let step = left.min(EXACT_POWER);
        let factor = (0..step).fold(1.0, |factor, _| factor * 10.0);
        number = if power < 0 { number / factor } else { number * factor };
        left -= step;
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_and_refuses_what_the_standard_parser_does() {
        let taken = ["0", "-0.0", "+1.50", ".5", "2.", "1E-3", "1e+2", "007", "1e999", "1e-999", "0e999"];
        for text in taken.into_iter().chain(["", ".", "-", "e5", "1e", "1.2.3", "--1", "1.-2", "1 ", "1e2.5", "é"]) {
            assert_eq!(parse(text), text.parse().ok(), "{text}");
        }
    }

    #[test]
    fn short_numbers_are_exact_and_long_ones_close() {
        for seed in 1..2000_u64 {
            let digits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let short = format!("{}.{:07}e{}", digits % 100_000_000, seed * 4999, seed as i64 % 15 - 7);
            assert_eq!(parse(&short), short.parse().ok(), "{short}");
            let long = format!("{digits}.{digits}e{}", seed as i64 % 500 - 250);
            assert!((parse(&long).unwrap() / long.parse::<f64>().unwrap() - 1.0).abs() < 1e-14, "{long}");
        }
    }
}

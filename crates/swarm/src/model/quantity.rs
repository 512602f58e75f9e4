//! CPUs and memory, as the docker client reads them and as people do.

pub const NANO: i64 = 1_000_000_000;
const UNITS: [&str; 6] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/// Reads a decimal number or a fraction of CPUs, which must be a whole number of billionths.
pub fn parse_cpus(text: &str) -> Result<i64, String> {
    let (numerator, denominator) = ratio(text).ok_or_else(|| format!("'{text}' is not a number of CPUs"))?;
    let too_large = || format!("'{text}' is too many CPUs");
    let nanos = numerator.checked_mul(NANO.into()).ok_or_else(too_large)?;
    if nanos % denominator != 0 {
        return Err(format!("'{text}' is finer than a billionth of a CPU"));
    }
    i64::try_from(nanos / denominator).map_err(|_| too_large())
}

fn ratio(text: &str) -> Option<(i128, i128)> {
    if let Some((numerator, denominator)) = text.split_once('/') {
        return Some((numerator.parse().ok()?, denominator.parse().ok().filter(|&denominator| denominator > 0)?));
    }
    let (decimal, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok().filter(|_| !fraction.starts_with(['+', '-']))?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len()).ok()?)?;
    let power = 10_i128.checked_pow(shift.unsigned_abs())?;
    if shift < 0 { Some((digits, power)) } else { Some((digits.checked_mul(power)?, 1)) }
}

/// Reads a size. Every unit is binary, and a bare number is bytes.
pub fn parse_memory(text: &str) -> Result<i64, String> {
    let unit_at = text.rfind(|c: char| c.is_ascii_digit() || c == '.' || c == ' ').map_or(0, |last| last + 1);
    let (number, unit) = text.split_at(unit_at);
    let number = number.strip_suffix(' ').unwrap_or(number).parse::<f64>().ok();
    let number = number.filter(|number| *number >= 0.0).ok_or_else(|| format!("'{text}' is not a size"))?;
    let power = match unit.to_ascii_lowercase().as_bytes() {
        [] | [b'b'] => Some(0),
        [prefix] | [prefix, b'b'] | [prefix, b'i', b'b'] => b"kmgtp".iter().position(|p| p == prefix).map(|at| at + 1),
        _ => None,
    };
    let power =
        power.ok_or_else(|| format!("'{unit}' is not a unit that Docker knows; it takes b, k, m, g, t or p"))?;
    Ok((number * (1_u64 << (10 * power)) as f64) as i64)
}

/// Such as `0.25`.
pub fn cpu_number(nanos: i64) -> String {
    let sign = if nanos < 0 { "-" } else { "" };
    let text = format!("{sign}{}.{:09}", (nanos / NANO).abs(), (nanos % NANO).abs());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Such as `0.25 CPU`.
pub fn cpus(nanos: i64) -> String {
    format!("{} {}", cpu_number(nanos), if nanos > NANO { "CPUs" } else { "CPU" })
}

/// Such as `3.71 GiB`.
pub fn memory(bytes: i64) -> String {
    let (number, unit) = memory_number_and_unit(bytes);
    format!("{number} {unit}")
}

/// It is rounded down, so that a node just short of 8 GiB never seems to have it.
pub fn memory_number_and_unit(bytes: i64) -> (String, &'static str) {
    let power = (bytes.unsigned_abs().checked_ilog2().unwrap_or(0) as usize / 10).min(UNITS.len() - 1);
    let hundredths = (i128::from(bytes.unsigned_abs()) * 100) >> (10 * power);
    let number = format!("{}{}.{:02}", if bytes < 0 { "-" } else { "" }, hundredths / 100, hundredths % 100);
    (number.trim_end_matches('0').trim_end_matches('.').to_owned(), UNITS[power])
}

/// A size that `parse_memory` reads back exactly, such as `512M`.
pub fn memory_argument(bytes: i64) -> String {
    let power = if bytes == 0 { 0 } else { (bytes.trailing_zeros() as usize / 10).min(3) };
    format!("{}{}", bytes >> (10 * power), ["", "K", "M", "G"][power])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpus_are_exact() {
        for (text, nanos) in [("0.1", NANO / 10), (".5", NANO / 2), ("2.", 2 * NANO), ("1/4", NANO / 4), ("1e-9", 1)] {
            assert_eq!(parse_cpus(text), Ok(nanos));
        }
        for text in ["", "500m", "1/3", "1/0", "0.0000000001", "1e99", "1,5", ".-5"] {
            assert!(parse_cpus(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_memory_unit_is_binary() {
        for text in ["1g", "1GB", "1 GiB", "1024m", "1073741824", "0.0009765625t"] {
            assert_eq!(parse_memory(text), Ok(1 << 30), "{text}");
        }
        for text in ["", "g", "1Gi", "-1g", "1  g", "1bb", "1é"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn amounts_read_naturally() {
        assert_eq!([memory((8 << 30) - 1), memory(100 << 20), memory(0)], ["7.99 GiB", "100 MiB", "0 B"]);
        assert_eq!([cpus(NANO / 4), cpus(10 * NANO), cpus(0)], ["0.25 CPU", "10 CPUs", "0 CPU"]);
        assert_eq!(memory_argument(1536 << 20), "1536M");
    }
}

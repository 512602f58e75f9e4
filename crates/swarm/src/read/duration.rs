//! Durations, as the docker client writes them.

/// The nanoseconds in numbers with units, such as `1h30m`, or in a bare 0.
pub(super) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut nanos = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let scale = match unit {
            "ns" => 1.0,
            "us" | "µs" | "μs" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            "m" => 60e9,
            "h" => 3600e9,
            _ => return None,
        };
        nanos += number.parse::<f64>().ok()? * scale;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -nanos } else { nanos }.round() as i64);
        }
    }
}

/// Rounded up, so that only 0 is none.
pub(super) fn seconds(nanos: i64) -> u64 {
    nanos.unsigned_abs().div_ceil(1_000_000_000)
}

#[test]
fn a_duration_needs_its_units() {
    assert_eq!(["0", "1m30s", ".5ms", "-2ns"].map(parse_duration), [0, 90_000_000_000, 500_000, -2].map(Some));
    assert_eq!(["", "10", "s", "1d", "1m30", "1..s"].map(parse_duration), [None; 6]);
}

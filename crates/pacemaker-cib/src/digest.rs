//! The digests by which Pacemaker notices that an operation's parameters have changed.

use std::fmt::Write;

use md5::{Digest, Md5};

use crate::values::parse_integer;

/// The `op-digest` of an operation that we made up, and that is taken to have run with the configured parameters.
pub const DIGEST_AS_CONFIGURED: &str = "as-configured";

/// Stands in a redacted file for a digest that did not match the original's parameters either.
pub const STALE_DIGEST: &str = "00000000000000000000000000000000";

const META_PREFIX: &str = "CRM_meta_";
const META_TIMEOUT: &str = "CRM_meta_timeout";
const BOOKKEEPING: [&str; 6] = ["id", "crm_feature_set", "op-digest", "on_node", "on_node_uuid", "pcmk_external_ip"];

/// Whether a value is what the report tools, or our own redaction, leave in place of a secret.
pub fn is_mask(value: &str) -> bool {
    match value.strip_prefix("redacted") {
        Some(rest) => rest.is_empty() || rest.strip_prefix('-').is_some_and(|number| number.parse::<u64>().is_ok()),
        None => value.len() >= 3 && value.bytes().all(|byte| byte == b'*'),
    }
}

/// The digest of exactly these parameters, in hexadecimal. Of two with the same name, the first counts.
pub fn operation_digest(parameters: &[(&str, &str)]) -> String {
    let mut sorted = parameters.to_vec();
    sorted.sort_by_key(|(name, _)| *name);
    sorted.dedup_by_key(|(name, _)| *name);
    let mut xml = String::with_capacity(512);
    xml.push_str(" <parameters");
    for (name, value) in sorted {
        xml.extend([" ", name, "=\""]);
        push_escaped(&mut xml, value);
        xml.push('"');
    }
    xml.push_str("/>\n");
    format!("{:032x}", u128::from_be_bytes(Md5::digest(xml).into()))
}

/// Drops what no digest covers: bookkeeping, and every `CRM_meta_` value but a recurring operation's timeout.
pub fn filter_parameters(parameters: &mut Vec<(&str, &str)>) {
    let interval = parameters.iter().find(|(name, _)| *name == "CRM_meta_interval");
    let recurring = interval.and_then(|(_, value)| parse_integer(value)).is_some_and(|interval| interval > 0);
    parameters.retain(|(name, _)| match *name {
        META_TIMEOUT => recurring,
        name => !name.starts_with(META_PREFIX) && !BOOKKEEPING.contains(&name),
    });
}

fn push_escaped(xml: &mut String, value: &str) {
    if !value.bytes().any(|byte| matches!(byte, b'<' | b'>' | b'&' | b'"' | 0..b' ' | 0x7f)) {
        return xml.push_str(value);
    }
    for c in value.chars() {
        match c {
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '&' => xml.push_str("&amp;"),
            '"' => xml.push_str("&quot;"),
            _ if c.is_ascii_control() => _ = write!(xml, "&#x{:02X};", u32::from(c)),
            _ => xml.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_parameters_give_the_digest_that_every_cib_is_full_of() {
        assert_eq!(operation_digest(&[]), "f2317cad3d54cec5d7d7aa7d0bf35cf8");
    }

    #[test]
    fn parameters_are_sorted_and_escaped_and_the_first_of_a_name_counts() {
        assert_eq!(operation_digest(&[("b", "<\"&\n"), ("a", ""), ("b", "later")]), "1fb54bc6001d8427691c0592deac1c4c");
    }

    #[test]
    fn only_a_recurring_operation_keeps_its_timeout() {
        for (interval, kept) in [("0", 1), ("10000", 2)] {
            let mut parameters =
                vec![("ip", "x"), ("id", "y"), (META_TIMEOUT, "20000"), ("CRM_meta_interval", interval)];
            filter_parameters(&mut parameters);
            assert_eq!(parameters, [("ip", "x"), (META_TIMEOUT, "20000")][..kept]);
        }
    }
}

//! The names of settings whose values must not be shown or passed on.

use crate::words::is_among;

/// Parts of a name that mark a secret wherever they stand, and words that do so only by themselves.
const SECRET_STEMS: &str = "passw passphrase secret token credential apikey privkey privatekey accesskey authkey basicauth digestauth masterauth hmac webhook community";
const SECRET_WORDS: &str = "pass pwd pw key keys psk auth authorization cookie salt pin kg";
/// How the labels of reverse proxies end that hold logins, or a DNS provider and its token.
const SECRET_LABELS: &str = ".users .tls.dns .acme_dns";

pub fn is_secret_name(name: &str) -> bool {
    // Pacemaker's own attributes are named after resources, whatever those are called.
    if ["fail-count-", "last-failure-", "master-", "#"].iter().any(|prefix| name.starts_with(prefix)) {
        return false;
    }
    let lower = name.to_ascii_lowercase();
    let last_capital = name.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0);
    let mut words = lower.split(['_', '-', '.']).chain([&lower[last_capital..]]);
    SECRET_STEMS.split(' ').any(|stem| lower.contains(stem))
        || ["pass", "pwd"].iter().any(|end| lower.ends_with(end) && !lower.ends_with("bypass"))
        || words.any(|word| is_among(word.trim_end_matches(|c: char| c.is_ascii_digit()), SECRET_WORDS))
}

/// Whether this names a secret only as a label in Swarm. A node attribute may well be called `app.users`.
pub fn is_secret_label(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let unnumbered = lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    SECRET_LABELS.split(' ').any(|end| unnumbered.ends_with(end))
}

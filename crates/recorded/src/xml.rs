//! The few shapes of XML that a CIB is made of.

pub(crate) type Pair<'a> = (&'a str, &'a str);

/// Stands for an id that nothing refers to, until `with_unique_ids` numbers it.
pub(crate) const ANY_ID: Pair = ("id", "?");

/// Of two attributes with one name the later counts, so that a case can override a default.
pub(crate) fn element(tag: &str, defaults: &[Pair], overrides: &[Pair], inside: &str) -> String {
    let kept = defaults.iter().filter(|(name, _)| overrides.iter().all(|(other, _)| other != name));
    let written = kept.chain(overrides).filter(|(_, value)| *value != "(none)");
    let attributes: String = written.map(|(name, value)| format!(r#" {name}="{value}""#)).collect();
    format!("<{tag}{attributes}>{inside}</{tag}>\n")
}

/// A set of name-value pairs, such as `<meta_attributes>`; or nothing, if there are none.
pub(crate) fn block(tag: &str, pairs: &[Pair]) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let nvpair = |&(name, value): &Pair| element("nvpair", &[ANY_ID, ("name", name), ("value", value)], &[], "");
    element(tag, &[ANY_ID], &[], &pairs.iter().map(nvpair).collect::<String>())
}

pub(crate) fn with_unique_ids(xml: &str) -> String {
    let mut parts = xml.split(r#" id="?""#);
    let opening = parts.next().unwrap_or_default().to_owned();
    parts.enumerate().fold(opening, |xml, (number, part)| format!(r#"{xml} id="id{number}"{part}"#))
}

//! What the readers of crmsh and pcs text share: words, rule expressions, and the CIB that they build.

mod draft;
mod expression;
mod ids;
mod words;

pub(crate) use base::shell::{Dialect, Lexer, Statement, Word};
pub(crate) use draft::{Draft, DraftResource};
pub(crate) use expression::{ValueLength, read_expression, read_expressions};
pub(crate) use words::Words;

use base::limits;
use base::span::Span;
use base::words::is_among;
use input::element::{Attribute, Element};

/// Why a piece of text cannot be read, as a clause. It never quotes a value, which might be a secret.
#[derive(Debug)]
pub(crate) struct Unread(pub String);

pub(crate) type Read<T> = Result<T, Unread>;

impl Unread {
    pub(crate) fn because<T>(reason: &str) -> Read<T> {
        Err(Unread(reason.into()))
    }
}

/// Sets an attribute whose value stands in the text.
pub(crate) fn put(element: &mut Element, name: &str, value: &Word) {
    element.remove(name);
    element.attributes.push(Attribute { name: name.into(), value: value.text.clone(), span: value.span });
}

pub(crate) fn named(tag: &str, id: &Word, span: Span) -> Element {
    let mut element = Element::new(tag, span);
    put(&mut element, "id", id);
    element
}

pub(crate) fn nvpair(name: &str, value: &Word, span: Span) -> Element {
    let mut pair = Element::new("nvpair", span).with("name", name);
    put(&mut pair, "value", value);
    pair
}

/// Takes `name=value` words as the element's attributes.
pub(crate) fn put_options(element: &mut Element, words: &mut Words<'_>) -> Read<()> {
    while let Some((name, value)) = words.pair() {
        if element.attributes.len() >= limits::ELEMENT_ATTRIBUTES.most {
            return Unread::because("it has too many options");
        }
        put(element, name.trim_start_matches('$'), &value);
    }
    Ok(())
}

/// Takes `name=value` words as `nvpair` elements.
pub(crate) fn nvpairs(words: &mut Words<'_>) -> Vec<Element> {
    std::iter::from_fn(|| words.pair().map(|(name, value)| nvpair(name, &value, words.last_span()))).collect()
}

/// Takes `name=value` words as an operation's settings. Those that an `op` has no attribute for go to the agent.
pub(crate) fn put_operation_options(operation: &mut Element, words: &mut Words<'_>) {
    const OWN: &[&str] = &[
        "id", "description", "interval", "timeout", "start-delay", "interval-origin", "enabled", "record-pending",
        "role", "requires", "on-fail",
    ];
    while let Some((name, value)) = words.pair() {
        if is_among(name, OWN) {
            put(operation, name, &value);
        } else {
            operation.section("instance_attributes").children.push(nvpair(name, &value, words.last_span()));
        }
    }
}

/// Sets the class, provider and type from `[class:[provider:]]type`. The tools look a bare type up among the installed
/// agents; we go by where the well-known ones live.
pub(crate) fn put_agent(primitive: &mut Element, agent: &Word) {
    const PACEMAKERS_OWN: &[&str] = &[
        "attribute", "ClusterMon", "controld", "HealthCPU", "HealthIOWait", "HealthSMART", "ifspeed", "ping", "remote",
        "Stateful", "SysInfo",
    ];
    let bare_class = if agent.text.starts_with("fence_") { "stonith" } else { "ocf" };
    let (class, mut kind) = agent.text.split_once(':').unwrap_or((bare_class, &agent.text));
    put(primitive, "class", &agent.part(class));
    if class == "ocf" {
        let usual = if is_among(kind, PACEMAKERS_OWN) { "pacemaker" } else { "heartbeat" };
        let provider;
        (provider, kind) = kind.trim_start_matches(':').split_once(':').unwrap_or((usual, kind));
        put(primitive, "provider", &agent.part(provider));
    }
    put(primitive, "type", &agent.part(kind));
}

/// A meta-attribute that the form implies, in a set of its own.
pub(crate) fn implied_meta(name: &str, value: &str, span: Span) -> Element {
    Element::new("meta_attributes", span).holding(Element::new("nvpair", span).with("name", name).with("value", value))
}

/// The role that a word names, as the CIB spells it.
pub(crate) fn role(word: &str) -> Option<&'static str> {
    ["Started", "Stopped", "Promoted", "Unpromoted", "Master", "Slave"]
        .into_iter()
        .find(|role| word.eq_ignore_ascii_case(role))
}

pub(crate) fn action(word: &str) -> Option<&'static str> {
    ["start", "stop", "promote", "demote"].into_iter().find(|action| word.eq_ignore_ascii_case(action))
}

pub(crate) fn order_kind(word: &str) -> Option<&'static str> {
    ["Mandatory", "Optional", "Serialize"].into_iter().find(|kind| word.eq_ignore_ascii_case(kind))
}

pub(crate) fn is_score(word: &str) -> bool {
    let magnitude = word.strip_prefix(['+', '-']).unwrap_or(word);
    magnitude == "INFINITY" || (!magnitude.is_empty() && magnitude.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a word is meant as a score. One that is none, such as `5OO`, is an error in the finished CIB.
pub(crate) fn looks_like_score(word: &str) -> bool {
    is_score(word) || is_slip(word)
}

/// From the start of one to the end of the other.
pub(crate) fn spanning(first: Span, last: Span) -> Span {
    Span { end: last.end.max(first.end), ..first }
}

/// Whether this was plainly meant for a score. Any other word might be a private value that has slipped out of place.
pub(crate) fn is_slip(value: &str) -> bool {
    let magnitude = value.trim_start_matches(['+', '-']).to_ascii_uppercase();
    let is_numeric = magnitude.starts_with(|c: char| c.is_ascii_digit())
        && magnitude.chars().all(|c| "0123456789OIL.,K".contains(c));
    value.len() <= 12
        && (is_numeric
            || magnitude == "INF"
            || magnitude == "INFINITY"
            || base::words::nearest(&magnitude, ["INFINITY"]).is_some())
}

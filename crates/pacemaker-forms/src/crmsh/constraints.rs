//! Location, colocation, order and ticket constraints, and their resource sets.

use input::element::Element;
use pacemaker_cib::values::parse_bool;

use super::sets::{rules, score};
use crate::text::{
    Read, Unread, Word, Words, action, looks_like_score, named, order_kind, put, put_options, role, spanning,
};

/// What follows the colon in `resource:Promoted` or `resource:start`.
#[derive(Clone, Copy)]
enum Suffix {
    Role,
    Action,
}

/// `location ID {resource | /pattern/ | { sets }} [options] {score: node | rules}`
pub(super) fn location(words: &mut Words<'_>) -> Read<Element> {
    let mut location = named("rsc_location", words.name("an id")?, words.span());
    let subject = words.any("a resource")?;
    if let Some(pattern) = subject.text.strip_prefix('/').and_then(|text| text.strip_suffix('/')) {
        put(&mut location, "rsc-pattern", &subject.part(pattern));
    } else if subject.is("{") {
        let inner: Vec<Word> = std::iter::from_fn(|| words.take_if(&|word| word != "}").cloned()).collect();
        words.expect("}")?;
        location.children = resource_sets(&inner, Suffix::Role)?;
    } else {
        put(&mut location, "rsc", subject);
    }
    put_options(&mut location, words)?;
    if words.peek() == "rule" {
        rules(&mut location, words)?;
    } else {
        put(&mut location, "score", &required_score(words)?);
        put(&mut location, "node", words.name("a node")?);
        put_options(&mut location, words)?;
    }
    Ok(location)
}

/// `colocation ID score: dependent primary`, or sets.
pub(super) fn colocation(words: &mut Words<'_>) -> Read<Element> {
    let mut colocation = named("rsc_colocation", words.name("an id")?, words.span());
    put(&mut colocation, "score", &required_score(words)?);
    relate(&mut colocation, words, &["rsc", "with-rsc"], Suffix::Role)?;
    Ok(colocation)
}

/// `order ID [kind: | score:] first then`, or sets.
pub(super) fn order(words: &mut Words<'_>) -> Read<Element> {
    let mut order = named("rsc_order", words.name("an id")?, words.span());
    if let Some(kind) = words.peek().strip_suffix(':').and_then(order_kind) {
        put(&mut order, "kind", &words.any("a kind")?.part(kind));
    } else if !words.eat(":") && words.peek().ends_with(':') {
        put(&mut order, "score", &required_score(words)?);
    }
    relate(&mut order, words, &["first", "then"], Suffix::Action)?;
    Ok(order)
}

/// `rsc_ticket ID ticket: resource`, or sets.
pub(super) fn ticket(words: &mut Words<'_>) -> Read<Element> {
    let mut constraint = named("rsc_ticket", words.name("an id")?, words.span());
    put(&mut constraint, "ticket", &words.label().ok_or_else(|| words.expected("a ticket and a colon"))?);
    relate(&mut constraint, words, &["rsc"], Suffix::Role)?;
    Ok(constraint)
}

fn required_score(words: &mut Words<'_>) -> Read<Word> {
    let expected = words.expected("a score such as `inf:`");
    let is_colour = |word: &Word| ["red", "yellow", "green"].contains(&word.text.as_str());
    words
        .label()
        .map(|label| score(&label))
        .filter(|score| looks_like_score(&score.text) || is_colour(score))
        .ok_or(expected)
}

/// Reads the resources and the closing options. Exactly as many bare resources as there are `parts` fill those
/// attributes; anything else makes sets.
fn relate(constraint: &mut Element, words: &mut Words<'_>, parts: &[&str], suffix: Suffix) -> Read<()> {
    let rest = words.take_rest();
    let is_option = |word: &&Word| word.pair().is_some_and(|(name, _)| !is_set_option(name));
    let (resources, options) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_option).count());
    put_options(constraint, &mut Words::new(options))?;
    if resources.len() != parts.len()
        || resources.iter().any(|word| word.text.contains(['(', '[', '=']) || word.is("_rsc_set_"))
    {
        constraint.children = resource_sets(resources, suffix)?;
        return Ok(());
    }
    for (part, word) in parts.iter().zip(resources) {
        let (resource, qualifier) = word.split(':');
        put(constraint, part, &resource);
        match qualifier {
            Some(instance) if instance.text.parse::<u32>().is_ok() => {
                put(constraint, &format!("{part}-instance"), &instance);
            }
            Some(qualifier) => put(constraint, &format!("{part}-{}", suffix.attribute()), &suffix.read(&qualifier)?),
            None => {}
        }
    }
    Ok(())
}

fn is_set_option(name: &str) -> bool {
    matches!(name, "sequential" | "require-all")
}

/// `a b ( c d ) [ e f ] g:Promoted`. Brackets make a set, and so does each change of role or action.
fn resource_sets(words: &[Word], suffix: Suffix) -> Read<Vec<Element>> {
    let mut sets = SetBuilder::default();
    for word in words.iter().filter(|word| !word.is("_rsc_set_")) {
        let opened = word.text.strip_prefix(['(', '[']).unwrap_or(&word.text);
        let inner = opened.strip_suffix([')', ']']).unwrap_or(opened);
        if opened.len() < word.text.len() {
            sets.open(word.text.starts_with('['))?;
        }
        match inner.split_once('=') {
            Some((name, value)) if is_set_option(name) => sets.options.set(name, value),
            Some(_) => return Unread::because("a set takes only `sequential` and `require-all`"),
            None if inner.is_empty() => {}
            None => sets.push(&word.part(inner), suffix)?,
        }
        if inner.len() < opened.len() {
            sets.close()?;
        }
    }
    sets.end_set();
    if sets.is_bracketed || sets.done.is_empty() {
        return Unread::because("it names no resources, or leaves a bracket open");
    }
    Ok(sets.done)
}

#[derive(Default)]
struct SetBuilder {
    done: Vec<Element>,
    current: Option<Element>,
    /// Holds the attributes that the brackets give their sets.
    options: Element,
    is_bracketed: bool,
}

impl SetBuilder {
    fn open(&mut self, is_square: bool) -> Read<()> {
        if std::mem::replace(&mut self.is_bracketed, true) {
            return Unread::because("sets cannot be nested");
        }
        self.end_set();
        self.options.set("sequential", "false");
        if is_square {
            self.options.set("require-all", "false");
        }
        Ok(())
    }

    fn close(&mut self) -> Read<()> {
        if !std::mem::take(&mut self.is_bracketed) {
            return Unread::because("it closes a bracket that is not open");
        }
        self.end_set();
        self.options.attributes.clear();
        Ok(())
    }

    fn push(&mut self, word: &Word, suffix: Suffix) -> Read<()> {
        let (resource, qualifier) = word.split(':');
        let qualifier = qualifier.map(|qualifier| suffix.read(&qualifier)).transpose()?;
        let wanted = qualifier.as_ref().map(|qualifier| qualifier.text.as_str());
        if self.current.as_ref().is_some_and(|set| set.get(suffix.attribute()) != wanted) {
            self.end_set();
        }
        let set = self.current.get_or_insert_with(|| Element::new("resource_set", word.span));
        qualifier.inspect(|qualifier| put(set, suffix.attribute(), qualifier));
        set.span = spanning(set.span, word.span);
        set.children.push(named("resource_ref", &resource, word.span));
        Ok(())
    }

    fn end_set(&mut self) {
        let Some(mut set) = self.current.take() else { return };
        for option in &self.options.attributes {
            set.set(&option.name, if parse_bool(&option.value) == Some(true) { "true" } else { "false" });
        }
        self.done.push(set);
    }
}

impl Suffix {
    fn attribute(self) -> &'static str {
        match self {
            Suffix::Role => "role",
            Suffix::Action => "action",
        }
    }

    fn read(self, word: &Word) -> Read<Word> {
        let spelt = match self {
            Suffix::Role => role(&word.text),
            Suffix::Action => action(&word.text),
        };
        spelt
            .map(|spelt| word.part(spelt))
            .ok_or_else(|| Unread(format!("what follows a colon is not a known {}", self.attribute())))
    }
}

//! The role's constraints.

use base::diagnostic::Diagnostic;
use base::limits::RULE_WORDS;
use base::span::Span;
use input::element::Element;
use input::value::Value;

use super::reader::{Bearing, RoleReader, extent};
use crate::text::{Dialect, Lexer, Read, Unread, Word, Words, action, named, order_kind, put, read_expressions, role};

/// The key of one side of a constraint, and the attributes for its resource and for its role or action.
type Side = (&'static str, &'static str, &'static str);

impl RoleReader<'_> {
    pub(super) fn location(&mut self, item: &Value) -> Read<()> {
        self.check_keys(item, &["id", "resource", "node", "rule", "options"]);
        let mut location = self.constraint("rsc_location", item)?;
        match self.optional(item.get("resource"), "pattern") {
            Some(pattern) => put(&mut location, "rsc-pattern", &pattern),
            None => put(&mut location, "rsc", &self.required(item.get("resource"), "id")?),
        }
        if location.get("score").or(location.get("score-attribute")).is_none() {
            location.set("score", "INFINITY");
        }
        if let Some(mut rule) = self.rule(item)? {
            rule.attributes
                .extend(["score", "score-attribute", "role"].into_iter().filter_map(|name| location.remove(name)));
            self.optional(item.get("resource"), "role").inspect(|role| put(&mut rule, "role", role));
            location.children.push(rule);
        } else {
            put(&mut location, "node", &self.required(item, "node")?);
            self.drop_location_like(&location);
        }
        self.add_constraint(location);
        Ok(())
    }

    /// pcs keeps one location for a resource and a node.
    fn drop_location_like(&mut self, location: &Element) {
        const KEYS: [&str; 3] = ["rsc", "rsc-pattern", "node"];
        let locations = &mut self.draft.section("constraints").children;
        if let Some(position) =
            locations.iter().position(|old| KEYS.iter().all(|key| old.get(key) == location.get(key)))
        {
            let old = locations.remove(position);
            self.structure.extend(KEYS.iter().filter_map(|key| old.attribute(key)).map(|attribute| attribute.span));
            let message = "a later location for the same resource and node replaces this one";
            self.draft.note(Diagnostic::warning("role-ignores", old.span, message));
        }
    }

    pub(super) fn colocation(&mut self, item: &Value) -> Read<()> {
        let sides = [("resource_follower", "rsc", "rsc-role"), ("resource_leader", "with-rsc", "with-rsc-role")];
        let mut colocation = self.between("rsc_colocation", item, &sides)?;
        if colocation.get("score").is_none() {
            colocation.set("score", "INFINITY");
        }
        self.add_constraint(colocation);
        Ok(())
    }

    pub(super) fn ordering(&mut self, item: &Value) -> Read<()> {
        let sides = [("resource_first", "first", "first-action"), ("resource_then", "then", "then-action")];
        let mut ordering = self.between("rsc_order", item, &sides)?;
        for (_, _, name) in sides {
            if ordering.children.is_empty() && ordering.get(name).is_none() {
                ordering.set(name, "start");
            }
        }
        self.add_constraint(ordering);
        Ok(())
    }

    pub(super) fn ticket(&mut self, item: &Value) -> Read<()> {
        let mut constraint = self.between("rsc_ticket", item, &[("resource", "rsc", "rsc-role")])?;
        put(&mut constraint, "ticket", &self.required(item, "ticket")?);
        self.add_constraint(constraint);
        Ok(())
    }

    fn constraint(&mut self, tag: &str, item: &Value) -> Read<Element> {
        let mut constraint = Element::new(tag, extent(item));
        self.put_options(&mut constraint, item.get("options"), Bearing::Placement)?;
        self.optional(item, "id").inspect(|id| put(&mut constraint, "id", id));
        Ok(constraint)
    }

    /// A constraint between sets if it has any, and else between its sides.
    fn between(&mut self, tag: &str, item: &Value, sides: &[Side]) -> Read<Element> {
        let keys: Vec<&str> =
            sides.iter().map(|side| side.0).chain(["id", "options", "resource_sets", "ticket"]).collect();
        self.check_keys(item, &keys);
        let mut constraint = self.constraint(tag, item)?;
        for set in self.items(item.get("resource_sets"))? {
            let mut element = Element::new("resource_set", extent(set));
            self.put_options(&mut element, set.get("options"), Bearing::Placement)?;
            let members = self.words(set.get("resource_ids"))?;
            element.children.extend(members.iter().map(|id| named("resource_ref", id, id.span)));
            constraint.children.push(element);
        }
        for &(key, resource, qualifier) in if constraint.children.is_empty() { sides } else { &[] } {
            put(&mut constraint, resource, &self.required(item.get(key), "id")?);
            let qualifier_key = if tag == "rsc_order" { "action" } else { "role" };
            self.optional(item.get(key), qualifier_key).inspect(|word| put(&mut constraint, qualifier, word));
        }
        Ok(constraint)
    }

    /// The role takes roles, actions and kinds in any case.
    fn add_constraint(&mut self, mut constraint: Element) {
        constraint.walk_mut(&mut |element| {
            for attribute in &mut element.attributes {
                let spelt = match attribute.name.rsplit('-').next() {
                    Some("role") => role(&attribute.value),
                    Some("action") => action(&attribute.value),
                    Some("kind") => order_kind(&attribute.value),
                    Some("symmetrical" | "sequential") if attribute.value == "0" => Some("false"),
                    Some("symmetrical" | "sequential") if attribute.value == "1" => Some("true"),
                    _ => None,
                };
                spelt.inspect(|spelt| attribute.value = (*spelt).into());
            }
        });
        self.draft.add("constraints", constraint);
    }

    /// The `rule` of a constraint or of a set of defaults, in pcs's words.
    pub(super) fn rule(&mut self, holder: &Value) -> Read<Option<Element>> {
        let Some(whole) = self.optional(holder, "rule") else { return Ok(None) };
        self.structure.push(whole.span);
        let lexer = Lexer::new(&whole.text, 0..whole.text.len(), whole.span.file, Dialect::Rule);
        let words = lexer.words(RULE_WORDS).map_err(|refusal| Unread(refusal.message))?;
        let place = |word: Word| {
            let [span, value_span] = [word.span, word.value_span].map(|span| place_within(&whole, span));
            Word { span, value_span, ..word }
        };
        let words: Vec<Word> = words.into_iter().map(place).collect();
        let (mut rule, mut words) = (Element::new("rule", whole.span), Words::new(&words));
        read_expressions(&mut rule, &mut words)?;
        words.finish().map(|()| Some(rule))
    }
}

/// The place in the file of some bytes of a value, if that is written letter for letter, with or without quotes.
fn place_within(whole: &Word, bytes: Span) -> Span {
    let quote = match whole.span.bytes().len().checked_sub(whole.text.len()) {
        Some(0) => 0,
        Some(2) => 1,
        _ => return whole.span,
    };
    let start = whole.span.bytes().start + quote;
    Span::new(whole.span.file, start + bytes.bytes().start..start + bytes.bytes().end)
}

//! The values in a CIB, from XML or from crmsh and pcs text.

use std::cell::RefCell;
use std::ops::Range;

use base::privacy::{Setting, credentials_in, is_public, is_public_attribute, setting_in};
use input::element::{Attribute, Element};
use pacemaker_cib::agents::AgentAttribute;
use pacemaker_forms::node_defined_by;
use pacemaker_logs::ExitReason;
use pacemaker_simulate::fencer::TARGET_PARAMETERS;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::digests;
use super::edits::Edits;
use super::judge::{COMMENTS, Judge, MASK, NODE_ATTRIBUTE, PARAMETER, UNREAD_LINES, ValuePlace, ValueUse};

/// Gives each attribute in a tree, with its element and with what takes its place unless it stays.
pub(super) fn judge_tree(
    root: &Element,
    judge: &mut Judge,
    take: &mut dyn FnMut(&Element, &Attribute, Option<String>),
) {
    let mut pending = vec![(root, "", Setting::Parameter)];
    while let Some((element, parent, outer)) = pending.pop() {
        note_uses(element, judge);
        if matches!(&*element.name, "primitive" | "group" | "clone" | "master" | "bundle" | "tag")
            || element.name.starts_with("rsc_")
        {
            judge.note_defined(element.id());
        }
        for attribute in &element.attributes {
            take(element, attribute, replacement(element, attribute, outer, judge));
        }
        // The oldest schemas wrap the pairs of a set once more.
        let setting = if element.name == "attributes" { outer } else { setting_in(parent, &element.name) };
        pending.extend(element.children.iter().rev().map(|child| (child, element.name.as_str(), setting)));
    }
}

fn replacement(element: &Element, attribute: &Attribute, setting: Setting, judge: &mut Judge) -> Option<String> {
    let named = |key: &str| element.get(key).unwrap_or_default();
    let (place, name) = match (element.name.as_str(), attribute.name.as_str()) {
        _ if digests::is_digest(element, attribute) => return None,
        ("nvpair", "value") => (ValuePlace::Setting(setting), named("name")),
        ("attribute", "value") => (NODE_ATTRIBUTE, named("name")),
        ("expression", "value") if value_source(element).is_some() => return None,
        ("expression", "value") => (NODE_ATTRIBUTE, named("attribute")),
        ("fencing-level", "target-value") => (NODE_ATTRIBUTE, named("target-attribute")),
        (tag, "value") => (ValuePlace::Field, tag),
        (_, "image") if credentials_in(&attribute.value).is_some() => (ValuePlace::Field, "image"),
        (tag, name) if is_public_attribute(tag, name) => return None,
        ("lrm_rsc_op", name @ "exit-reason") => {
            // The story of an archive tells its common words.
            let (mask, gist) =
                (judge.value(ValuePlace::Field, name, &attribute.value)?, ExitReason::of(&attribute.value));
            return Some(if gist.says_anything() { gist.to_string().replace('\'', "&apos;") } else { mask });
        }
        (_, name) => (ValuePlace::Field, name),
    };
    judge.value(place, name, &attribute.value)
}

/// Where an expression takes the other side from, if its `value` is only the name of a setting.
fn value_source(expression: &Element) -> Option<ValuePlace> {
    match expression.get("value-source")? {
        "param" => Some(PARAMETER),
        "meta" => Some(ValuePlace::Setting(Setting::Meta)),
        _ => None,
    }
}

fn note_uses(element: &Element, judge: &mut Judge) {
    if let Some(node) = node_defined_by(element).or(element.get("node").filter(|_| element.name == "rsc_location")) {
        judge.note_node(node);
    }
    let mut compare = |key: &str, usage: ValueUse, partner: Option<(ValuePlace, &str)>| {
        if let Some(name) = element.get(key) {
            judge.note_compared(NODE_ATTRIBUTE, name, usage, partner);
        }
    };
    match element.name.as_str() {
        "rule" => compare("score-attribute", ValueUse::Quantity, None),
        "rsc_colocation" => compare("node-attribute", ValueUse::Equality, None),
        "fencing-level" => compare("target-attribute", ValueUse::Equality, None),
        "expression" if element.get("value").is_some() => {
            let is_textual = matches!(element.get("operation"), Some("eq" | "ne"))
                && element.get("type").is_none_or(|kind| kind == "string");
            let usage = if is_textual { ValueUse::Equality } else { ValueUse::Quantity };
            compare("attribute", usage, value_source(element).zip(element.get("value")));
        }
        "primitive" | "template" => note_agent(element, judge),
        _ => {}
    }
}

/// Some agents set a node attribute or fence a node, which their parameters name. What-ifs go by those.
fn note_agent(primitive: &Element, judge: &mut Judge) {
    let asked = RefCell::new(Vec::new());
    let parameter = |name| {
        asked.borrow_mut().push(name);
        None
    };
    AgentAttribute::set_by(primitive.id(), primitive.get("type").unwrap_or_default(), &parameter);
    let pairs = primitive.children_named("instance_attributes").flat_map(|set| &set.children);
    for (name, value) in pairs.filter_map(|pair| pair.get("name").zip(pair.get("value"))) {
        // A primitive with no class has that of its template.
        if primitive.get("class").is_none_or(|class| class == "stonith") && TARGET_PARAMETERS.contains(&name) {
            judge.note_fencing_target(name, value);
        }
        if name != "host_list"
            && asked.borrow().contains(&name)
            && (name != "active_value" || is_public(Setting::Compared, name, value))
        {
            judge.note_read_value(PARAMETER, name, value);
        }
    }
}

/// Replaces the values in an XML element, and what stands between its tags.
pub(super) fn redact_xml(root: &Element, text: &str, judge: &mut Judge, edits: &mut Edits) {
    judge_tree(root, judge, &mut |_, attribute, new| edits.offer(attribute.span.bytes(), new));
    redact_between_tags(text, root.span.bytes(), judge, edits);
}

pub(super) fn redact_between_tags(text: &str, bytes: Range<usize>, judge: &mut Judge, edits: &mut Edits) {
    let mut reader = Reader::from_str(&text[bytes.clone()]);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let mut start = bytes.start;
    while start < bytes.end {
        let event = reader.read_event();
        let end = if event.is_ok() { bytes.start + reader.buffer_position() as usize } else { bytes.end };
        let piece = &text[start..end];
        let words = start + piece.len() - piece.trim_start().len()..start + piece.trim_end().len();
        match event {
            Ok(Event::Eof) => break,
            Ok(Event::Start(_) | Event::Empty(_) | Event::End(_)) => {}
            Ok(Event::Comment(_)) if judge.removes(COMMENTS) => edits.replace(words, format!("<!-- {MASK} -->")),
            Ok(Event::Comment(_)) => {}
            _ if super::remainder::says_something(piece) && judge.removes(UNREAD_LINES) => edits.replace(words, MASK),
            _ => {}
        }
        start = end;
    }
}

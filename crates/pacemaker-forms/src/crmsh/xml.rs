//! `xml <element>`, which crmsh prints for whatever its own syntax cannot say.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use input::xml::Parser;

use crate::text::{Draft, Read, Unread, Word, implied_meta};

const OPERATION_OPTIONS: &[&str] =
    &["timeout", "interval", "record-pending", "on-fail", "start-delay", "interval-origin", "enabled"];

pub(super) struct Embedded<'a> {
    text: &'a str,
    /// The text without the backslashes that end its lines, at the same offsets.
    plain: Option<String>,
    elements: usize,
}

impl<'a> Embedded<'a> {
    pub(super) fn new(text: &'a str) -> Embedded<'a> {
        Embedded { text, plain: None, elements: 0 }
    }

    pub(super) fn read(&mut self, draft: &mut Draft, keyword: Span, statement: Span) -> Result<Read<()>, Diagnostic> {
        let plain = self.plain.get_or_insert_with(|| without_continuations(self.text));
        let element = match Parser::new(&plain[..statement.bytes().end], keyword.file).element_from(keyword.bytes().end)
        {
            Ok(Some(element)) => element,
            Ok(None) => return Ok(Unread::because("no XML element follows")),
            Err(error) if self.text[statement.bytes().end..].trim().is_empty() => return Err(error),
            Err(error) => return Ok(Err(Unread(error.message))),
        };
        self.elements += element.descendants().count();
        limits::XML_ELEMENTS.check(self.elements, statement)?;
        if element.span.end < statement.end {
            draft.record(Span { start: element.span.end, ..statement }, Unread::because("it follows the XML element"));
        }
        Ok(place(draft, element))
    }
}

/// Blanks each backslash that stands between a tag's end and white space.
pub(super) fn without_continuations(text: &str) -> String {
    text.replace("> \\ ", ">   ").replace(" \\\n", "  \n").replace(" \\\r", "  \r")
}

pub(super) fn place(draft: &mut Draft, element: Element) -> Read<()> {
    match element.name.as_str() {
        "node" => draft.add_node(element),
        "primitive" | "template" | "group" | "clone" | "master" | "bundle" => add_resource(draft, element),
        "rsc_location" | "rsc_colocation" | "rsc_order" | "rsc_ticket" => draft.add("constraints", element),
        "cluster_property_set" => draft.add("crm_config", element),
        "tag" => draft.add("tags", element),
        "meta_attributes" => add_defaults(draft, element),
        "fencing-topology" | "rsc_defaults" | "op_defaults" => {
            draft.section(&element.name).children.extend(element.children);
        }
        "alert" | "acl_role" | "acl_target" | "acl_group" | "acl_user" => draft.left_out.push(element),
        other => return Err(Unread(format!("<{other}> is not a part of a configuration"))),
    }
    Ok(())
}

/// A container's XML repeats its members, which also have statements of their own.
fn add_resource(draft: &mut Draft, mut element: Element) {
    if element.name == "master" {
        element.name = "clone".into();
        element.children.push(implied_meta("promotable", "true", element.span));
    }
    let (members, own): (Vec<Element>, Vec<Element>) = std::mem::take(&mut element.children)
        .into_iter()
        .partition(|child| is_among(&child.name, &["primitive", "group"]));
    element.children = own;
    let mut names = Vec::new();
    for member in members {
        let span = member.attribute("id").map_or(member.span, |id| id.span);
        names.push(Word { text: member.id().into(), span, value_span: span });
        if draft.has_resource(member.id()) {
            draft.left_out.push(member);
        } else {
            add_resource(draft, member);
        }
    }
    draft.add_resource(element, names);
}

/// crmsh does not say which kind of defaults these are.
fn add_defaults(draft: &mut Draft, set: Element) {
    let is_about_operations = |element: &Element| {
        element.name == "op_expression" || element.get("name").is_some_and(|name| is_among(name, OPERATION_OPTIONS))
    };
    let (section, kind) = if set.descendants().any(is_about_operations) {
        ("op_defaults", "operation")
    } else {
        ("rsc_defaults", "resource")
    };
    let message = format!(
        "the text does not say whose defaults {} holds; by its contents, they are taken as {kind} defaults",
        set.id()
    );
    draft.note_loss(Diagnostic::notice("defaults-guessed", set.span, message));
    draft.add(section, set);
}

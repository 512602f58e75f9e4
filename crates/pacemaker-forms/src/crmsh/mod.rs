//! The text of `crm configure show`, and crmsh's commands.

pub(crate) mod commands;
mod constraints;
mod resources;
mod sets;
mod statements;
mod xml;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use input::{Source, cut_short};

use self::statements::KEYWORDS;
pub(crate) use self::statements::split as statements;
use crate::TextReading;
use crate::text::{Draft, Read, Unread, Word, Words, named, put};

/// Access control and alerts, which have no bearing on placement.
const IRRELEVANT: &[&str] = &["role", "user", "acl_target", "acl_group", "alert"];

/// A `<cib>` with a configuration and no status, and findings for all that could not be read.
pub(crate) fn read(source: &Source) -> Result<TextReading, Diagnostic> {
    let statements = statements(source, &[])?;
    let mut draft = Draft::new("`cibadmin -Q` (or `pcs cluster cib`)");
    let mut embedded = xml::Embedded::new(&source.text);
    for (position, statement) in statements.iter().enumerate() {
        let mut words = Words::new(&statement.words);
        let keyword = words.take().map(|word| word.text.to_ascii_lowercase()).unwrap_or_default();
        let is_last = position + 1 == statements.len();
        if !is_among(&keyword, KEYWORDS) {
            draft.record(statement.span, Unread::because("no crmsh statement starts like this"));
        } else if statement.is_unfinished && is_last {
            return Err(cut_short(statement.span, "its last statement is not finished"));
        } else if keyword == "xml" {
            let outcome = embedded.read(&mut draft, words.last_span(), statement.span)?;
            draft.record(statement.span, outcome);
        } else if statement.is_unfinished {
            draft.record(statement.span, Unread::because("a quotation in it is never closed"));
        } else {
            let outcome = define(&mut draft, &keyword, &mut words, statement.span);
            draft.record(statement.span, outcome);
        }
    }
    draft.finish()
}

fn define(draft: &mut Draft, keyword: &str, words: &mut Words<'_>, span: Span) -> Read<()> {
    let (section, element) = match keyword {
        "node" => return node(words).map(|node| draft.add_node(Element { span, ..node })),
        "monitor" => {
            let (id, monitor) = resources::monitor(words)?;
            return draft.resource(&id.text).map(|it| it.element.section("operations").children.push(monitor));
        }
        "modgroup" => return resources::extend_group(draft, words),
        "fencing_topology" | "fencing-topology" => return fencing_topology(draft, words),
        _ if is_among(keyword, IRRELEVANT) => {
            words.take();
            draft.ignore(if keyword == "alert" { "alerts" } else { "acls" }, Words::new(words.rest()).span());
            return Ok(());
        }
        "location" => ("constraints", constraints::location(words)?),
        "colocation" | "collocation" => ("constraints", constraints::colocation(words)?),
        "order" => ("constraints", constraints::order(words)?),
        "rsc_ticket" => ("constraints", constraints::ticket(words)?),
        "tag" => ("tags", tag(words)?),
        "property" => return sets::options(draft, "crm_config", words),
        "rsc_defaults" | "op_defaults" => return sets::options(draft, keyword, words),
        _ => return resources::define(draft, keyword, words, span),
    };
    words.finish()?;
    draft.add(section, Element { span, ..element });
    Ok(())
}

/// `node [id:] name[:type] [attributes ...] [utilization ...]`
fn node(words: &mut Words<'_>) -> Read<Element> {
    let id = words.option("$id").or_else(|| words.label());
    let (name, kind) = words.name("a node name")?.split(':');
    let mut node = named("node", id.as_ref().unwrap_or(&name), words.span());
    put(&mut node, "uname", &name);
    kind.filter(|kind| !kind.is("normal")).inspect(|kind| put(&mut node, "type", kind));
    sets::description(&mut node, words);
    while sets::attribute_set(
        &mut node,
        words,
        &[("attributes", "instance_attributes"), ("utilization", "utilization")],
    )? {}
    words.finish().map(|()| node)
}

fn tag(words: &mut Words<'_>) -> Read<Element> {
    let mut tag = named("tag", &words.name("an id")?.split(':').0, words.span());
    tag.children
        .extend(std::iter::from_fn(|| words.name_except(&[])).map(|member| named("obj_ref", member, member.span)));
    Ok(tag)
}

/// `fencing_topology [target: devices...]...`. Levels before any target are for every node.
fn fencing_topology(draft: &mut Draft, words: &mut Words<'_>) -> Read<()> {
    let mut target = Element::new("fencing-level", words.span()).with("target-pattern", ".*");
    let mut index = 0;
    while let Some(word) = words.take() {
        if let Some(next) = fencing_target(word)? {
            (target, index) = (next, 0);
        } else {
            index += 1;
            let mut level = Element { span: word.span, ..target.clone() }.with("index", &index.to_string());
            put(&mut level, "devices", word);
            draft.add("fencing-topology", level);
        }
    }
    Ok(())
}

fn fencing_target(word: &Word) -> Read<Option<Element>> {
    let mut level = Element::new("fencing-level", word.span);
    base::limits::PATTERN_BYTES.check(word.text.len(), word.span).map_err(|refusal| Unread(refusal.message))?;
    match word.text.split_once(':') {
        None => return Ok(None),
        Some((node, "")) => put(&mut level, "target", &word.part(node)),
        Some(("pattern", pattern)) => put(&mut level, "target-pattern", &word.part(pattern)),
        Some(("attr", setting)) => {
            let (name, value) = word.part(setting).split('=');
            put(&mut level, "target-attribute", &name);
            put(&mut level, "target-value", &value.unwrap_or_default());
        }
        Some(_) => return Unread::because("a fencing target is not `node:`, `pattern:...` or `attr:...`"),
    }
    Ok(Some(level))
}

//! Primitives, templates, and what contains them.

use base::span::Span;
use base::words::is_among;
use input::element::Element;

use super::sets::{attribute_set, description, identify};
use crate::text::{Draft, Read, Word, Words, implied_meta, named, put, put_agent, put_operation_options, put_options};

const SETS: &[(&str, &str)] =
    &[("params", "instance_attributes"), ("meta", "meta_attributes"), ("utilization", "utilization")];
const OPERATION_SETS: &[(&str, &str)] = &[("op_params", "instance_attributes"), ("op_meta", "meta_attributes")];

pub(super) fn define(draft: &mut Draft, keyword: &str, words: &mut Words<'_>, span: Span) -> Read<()> {
    let tag = match keyword {
        "rsc_template" => "template",
        "ms" | "master" => "clone",
        _ => keyword,
    };
    let mut resource = named(tag, words.name("an id")?, span);
    let mut members = Vec::new();
    match tag {
        "group" => members.extend(std::iter::from_fn(|| words.name_except(&["params", "meta"]).cloned())),
        "clone" => members.push(words.name("the resource to clone")?.clone()),
        "bundle" => {}
        _ => agent(&mut resource, words.name("an agent")?),
    }
    description(&mut resource, words);
    let mut operations = Element::new("operations", Span::NOWHERE);
    loop {
        let is_read = attribute_set(&mut resource, words, SETS)?
            || match tag {
                "primitive" | "template" => operation(&mut operations, words)?,
                "bundle" => bundle_part(&mut resource, &mut members, words)?,
                _ => false,
            };
        if !is_read {
            break;
        }
    }
    words.finish()?;
    if !(operations.children.is_empty() && operations.attributes.is_empty()) {
        resource.children.push(operations);
    }
    if tag == "clone" && keyword != "clone" {
        resource.children.push(implied_meta("promotable", "true", span));
    }
    draft.add_resource(resource, members);
    Ok(())
}

/// `monitor resource[:role] interval[:timeout]`
pub(super) fn monitor(words: &mut Words<'_>) -> Read<(Word, Element)> {
    let (resource, role) = words.name("a resource")?.split(':');
    let (interval, timeout) = words.name("an interval")?.split(':');
    words.finish()?;
    let mut operation = Element::new("op", words.span()).with("name", "monitor");
    for (name, value) in [("interval", Some(interval)), ("timeout", timeout), ("role", role)] {
        value.inspect(|value| put(&mut operation, name, value));
    }
    Ok((resource, operation))
}

/// `modgroup GROUP add RESOURCE`
pub(super) fn extend_group(draft: &mut Draft, words: &mut Words<'_>) -> Read<()> {
    let group = words.name("a group")?;
    words.expect("add")?;
    let member = words.name("a resource")?;
    words.finish()?;
    draft.resource(&group.text).map(|group| group.members.push(member.clone()))
}

fn agent(primitive: &mut Element, word: &Word) {
    match word.text.strip_prefix('@') {
        Some(template) => put(primitive, "template", &word.part(template)),
        None => put_agent(primitive, word),
    }
}

/// Reads `operations $id=ID` or `op NAME ...` if one comes next.
fn operation(operations: &mut Element, words: &mut Words<'_>) -> Read<bool> {
    if words.eat("operations") {
        identify(operations, words);
        return Ok(true);
    }
    if !words.eat("op") {
        return Ok(false);
    }
    let mut operation = Element::new("op", words.last_span()).with("interval", "0");
    put(&mut operation, "name", words.name("an operation")?);
    put_operation_options(&mut operation, words);
    while attribute_set(&mut operation, words, OPERATION_SETS)? {}
    operation.span = words.since(operation.span);
    operations.children.push(operation);
    Ok(true)
}

/// Reads the container, the network, the storage or the primitive if one comes next.
fn bundle_part(bundle: &mut Element, members: &mut Vec<Word>, words: &mut Words<'_>) -> Read<bool> {
    if words.eat("primitive") {
        members.push(words.name("a primitive")?.clone());
        return Ok(true);
    }
    let Some(keyword) = words.take_if(&|word| is_among(word, &["docker", "podman", "rkt", "network", "storage"]))
    else {
        return Ok(false);
    };
    let part = bundle.section(&keyword.text);
    put_options(part, words)?;
    while let Some(keyword) = words.take_if(&|word| is_among(word, &["port-mapping", "storage-mapping"])) {
        let mut mapping = Element::new(&keyword.text, keyword.span);
        put_options(&mut mapping, words)?;
        part.children.push(mapping);
    }
    part.span = words.since(keyword.span);
    Ok(true)
}

//! Resources, as `pcs resource config` lists them.

use input::element::Element;

use super::repeats::RESOURCES;
use super::sets::attribute_set;
use super::{ListingLine, Repeats, each, ignore, leaf, unexpected};
use crate::text::{Draft, Read, Words, implied_meta, named, put, put_operation_options, put_options};

pub(super) fn is_resource(line: &ListingLine<'_>) -> bool {
    matches!(line.label, "Resource" | "Group" | "Clone" | "Master" | "Bundle")
}

pub(super) fn add(draft: &mut Draft, repeats: &mut Repeats, line: &ListingLine<'_>) -> Read<()> {
    let resource = resource(draft, line)?;
    if repeats.is_new_resource(&resource) {
        for part in resource.descendants().filter(|part| RESOURCES.contains(&&*part.name)) {
            if let Some(earlier) = draft.remove_resource(part.id()) {
                repeats.replaced.get_or_insert(earlier.element.span);
                draft.left_out.push(earlier.element);
            }
        }
        draft.add_resource(resource, Vec::new());
    } else {
        draft.left_out.push(resource);
    }
    Ok(())
}

fn resource(draft: &mut Draft, line: &ListingLine<'_>) -> Read<Element> {
    let tag = match line.label {
        "Resource" => "primitive",
        "Group" => "group",
        "Clone" | "Master" => "clone",
        "Bundle" => "bundle",
        _ => return unexpected(),
    };
    let mut words = line.words();
    let mut resource = named(tag, words.name("an id")?, line.extent());
    put_options(&mut resource, &mut words)?;
    words.finish()?;
    if tag == "primitive" && resource.get("type").or(resource.get("template")).is_none() {
        return Err(words.expected("`(class=... type=...)`"));
    }
    each(draft, line, &mut |draft, part| add_part(draft, &mut resource, part));
    if line.label == "Master" {
        resource.children.push(implied_meta("promotable", "true", line.span));
    }
    Ok(resource)
}

fn add_part(draft: &mut Draft, owner: &mut Element, line: &ListingLine<'_>) -> Read<()> {
    let part = match (line.label, owner.name.as_str()) {
        ("Description", _) => {
            ignore(draft, "description", line);
            return Ok(());
        }
        ("Attributes", _) => attribute_set(draft, "instance_attributes", line)?,
        ("Meta Attributes" | "Meta Attrs", _) => attribute_set(draft, "meta_attributes", line)?,
        ("Utilization", _) => attribute_set(draft, "utilization", line)?,
        ("Operations", "primitive") => operations(draft, line)?,
        ("Resource", "group" | "clone" | "bundle") | ("Group", "clone") => resource(draft, line)?,
        ("Docker" | "Podman" | "Rkt" | "Network", "bundle") => options(draft, &line.label.to_ascii_lowercase(), line)?,
        ("Port Mapping", "bundle") => return mappings(draft, owner.section("network"), "port-mapping", line),
        ("Storage Mapping", "bundle") => return mappings(draft, owner.section("storage"), "storage-mapping", line),
        _ => return unexpected(),
    };
    owner.children.push(part);
    Ok(())
}

fn options(draft: &mut Draft, tag: &str, line: &ListingLine<'_>) -> Read<Element> {
    let mut element = Element::new(tag, line.span);
    let mut words = line.words();
    put_options(&mut element, &mut words)?;
    words.finish()?;
    leaf(draft, line);
    Ok(element)
}

fn mappings(draft: &mut Draft, parent: &mut Element, tag: &str, line: &ListingLine<'_>) -> Read<()> {
    each(draft, line, &mut |draft, mapping| options(draft, tag, mapping).map(|mapping| parent.children.push(mapping)));
    line.words().finish()
}

/// Before 0.11, each operation takes one line, and the first shares the heading's.
fn operations(draft: &mut Draft, heading: &ListingLine<'_>) -> Read<Element> {
    let mut operations = Element::new("operations", heading.extent());
    if !heading.words.is_empty() {
        operations.children.push(operation_on_one_line(heading.words())?);
    }
    each(draft, heading, &mut |draft, line| {
        let mut operation = if line.label.is_empty() {
            operation_on_one_line(line.words())?
        } else {
            named("op", line.words().name("an id")?, line.extent()).with("name", line.label)
        };
        each(draft, line, &mut |draft, inner| add_operation_part(draft, &mut operation, inner));
        operations.children.push(operation);
        Ok(())
    });
    Ok(operations)
}

fn operation_on_one_line(mut words: Words<'_>) -> Read<Element> {
    let mut operation = Element::new("op", words.span());
    put(&mut operation, "name", words.name("an operation")?);
    put_operation_options(&mut operation, &mut words);
    words.finish().map(|()| operation)
}

fn add_operation_part(draft: &mut Draft, operation: &mut Element, line: &ListingLine<'_>) -> Read<()> {
    if !line.label.is_empty() {
        return add_part(draft, operation, line);
    }
    let mut words = line.words();
    put_operation_options(operation, &mut words);
    leaf(draft, line);
    words.finish()
}

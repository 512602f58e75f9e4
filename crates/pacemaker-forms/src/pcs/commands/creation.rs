//! `create` and `update`, of primitives and of bundles.

use base::diagnostic::Diagnostic;
use base::words::is_among;
use input::element::Element;
use pacemaker_cib::values::parse_bool;

use super::hierarchy::{Neighbour, check_group, join_group};
use super::{PcsCommand, note_objection, operations, refusals, unused_id};
use crate::commands::{
    Applied, Editor, Fault, META, PARAMETERS, Promotion, is_clone, members, pair_of, refuse, set_pairs,
};
use crate::text::{Read, Word, Words, named, nvpairs, put, put_agent, put_options};

pub(super) const CLAUSES: &[&str] =
    &["op", "meta", "clone", "promotable", "master", "bundle", "group", "before", "after"];

/// What can follow a primitive's agent in `create`, or its id in `update`.
#[derive(Default)]
struct Clauses<'a> {
    parameters: Vec<Element>,
    meta: Vec<Element>,
    operations: Vec<Element>,
    clone: Option<Cloning<'a>>,
    /// The first of the primitive's meta-attributes that follows the word for its clone.
    late_meta: Option<Element>,
    bundle: Option<&'a Word>,
    group: Option<&'a Word>,
    neighbour: Option<Neighbour>,
}

/// `clone`, `promotable` or `master`, with any id and the clone's meta-attributes.
pub(super) struct Cloning<'a> {
    pub kind: &'a str,
    pub id: Option<&'a Word>,
    pub meta: Vec<Element>,
}

impl Cloning<'_> {
    /// The clone for a member, which it does not hold yet.
    pub(super) fn element(self, editor: &Editor<'_>, member: &Element, command: &PcsCommand<'_>) -> Applied<Element> {
        let mut clone = Element::new("clone", editor.span);
        if let Some(id) = self.id {
            editor.check_new_id(&id.text)?;
            put(&mut clone, "id", id);
        } else {
            let suffix = if self.kind == "master" { self.kind } else { "clone" };
            clone.set("id", &unused_id(editor, &format!("{}-{suffix}", member.id())));
        }
        let mut meta = self.meta;
        meta.extend((self.kind != "clone").then(|| pair_of("promotable", "true", editor.span)));
        // The pcs that knows `master` does not look.
        if self.kind != "master" {
            check_promotion(member, &meta, command)?;
        }
        set_pairs(&mut clone, META, meta);
        Ok(clone)
    }
}

/// Refuses meta-attributes that would make a resource promotable if its agent is not.
pub(super) fn check_promotion(resource: &Element, meta: &[Element], command: &PcsCommand<'_>) -> Applied {
    let promotes =
        |pair: &Element| pair.get("name") == Some("promotable") && pair.get("value").and_then(parse_bool) == Some(true);
    let mut primitives = resource.descendants().filter(|element| element.name == "primitive");
    match primitives.find(|primitive| Promotion::of(primitive) == Promotion::Impossible) {
        Some(primitive) if meta.iter().any(promotes) && !command.is_forced() => {
            refuse(format!("the agent of `{}` cannot be promoted", primitive.id()))
        }
        _ => Ok(()),
    }
}

fn clauses<'a>(command: &mut PcsCommand<'a>) -> Read<Clauses<'a>> {
    let meta_follows_its_owner = command.has("--future");
    let words = &mut command.words;
    words.eat("params");
    let mut clauses = Clauses { parameters: nvpairs(words), ..Clauses::default() };
    while let Some(keyword) = words.take_if(&|word| is_among(word, CLAUSES)) {
        match (keyword.text.as_str(), &mut clauses.clone) {
            ("op", _) => clauses.operations.extend(operations::read(words)?),
            ("meta", Some(clone)) if meta_follows_its_owner => clone.meta.extend(nvpairs(words)),
            ("meta", clone) => {
                let pairs = nvpairs(words);
                clauses.late_meta = pairs.iter().find(|pair| clone.is_some() && is_for_clone(pair)).cloned();
                clauses.meta.extend(pairs);
            }
            ("bundle", _) => clauses.bundle = Some(words.name("a bundle")?),
            ("group", _) => clauses.group = Some(words.name("a group")?),
            ("before", _) => clauses.neighbour = Some(Neighbour::Before(words.name("a resource")?.clone())),
            ("after", _) => clauses.neighbour = Some(Neighbour::After(words.name("a resource")?.clone())),
            (kind, clone) => *clone = Some(Cloning { kind, id: words.name_except(CLAUSES), meta: nvpairs(words) }),
        }
    }
    words.finish().map(|()| clauses)
}

fn is_for_clone(pair: &Element) -> bool {
    let name = pair.get("name").unwrap_or_default();
    ["clone-", "promoted-", "master-"].iter().any(|stem| name.starts_with(stem))
        || is_among(name, &["notify", "interleave", "ordered", "globally-unique"])
}

pub(super) fn create(editor: &mut Editor<'_>, topic: &str, command: &mut PcsCommand<'_>) -> Applied {
    let (id, agent) = (command.words.name("an id")?, command.words.name("an agent")?);
    let mut primitive = named("primitive", id, editor.span);
    if topic == "stonith" {
        primitive.set("class", "stonith");
        put(&mut primitive, "type", &agent.part(agent.text.trim_start_matches("stonith:")));
    } else {
        put_agent(&mut primitive, agent);
    }
    // Redaction must see all that the command says, even if pcs would not.
    if !editor.is_survey {
        refusals::check_agent(&agent.text)?;
    }
    add_primitive(editor, primitive, command)?;
    note_objection(editor, &id.text, command);
    Ok(())
}

/// `cluster node add-remote NAME [address] ...`
pub(super) fn add_remote(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let id = command.words.name("a node")?;
    let mut primitive = named("primitive", id, editor.span);
    put_agent(&mut primitive, &id.part("ocf:pacemaker:remote"));
    if let Some(address) = command.words.name_except(CLAUSES) {
        set_pairs(&mut primitive, PARAMETERS, vec![pair_of("server", &address.text, address.span)]);
    }
    add_primitive(editor, primitive, command)
}

fn add_primitive(editor: &mut Editor<'_>, mut primitive: Element, command: &mut PcsCommand<'_>) -> Applied {
    let clauses = clauses(command)?;
    set_pairs(&mut primitive, PARAMETERS, clauses.parameters);
    set_pairs(&mut primitive, META, clauses.meta);
    operations::furnish(&mut primitive, clauses.operations);
    editor.note(&primitive);
    editor.check_new_id(primitive.id())?;
    if !editor.is_survey {
        refusals::check_primitive(&primitive)?;
    }
    let disabling = Vec::from_iter(command.has("--disabled").then(|| pair_of("target-role", "Stopped", editor.span)));
    match (clauses.clone, clauses.group.or(command.value("--group")), clauses.bundle) {
        (Some(mut cloning), None, None) => {
            cloning.meta = editor.noted("clone", META, cloning.meta);
            let mut clone = cloning.element(editor, &primitive, command)?;
            set_pairs(&mut clone, META, disabling);
            if let Some(pair) = clauses.late_meta {
                let message = format!("pcs gives what follows `meta` to {}, and not to its clone", primitive.id());
                let remedy = "Write the clone's options straight after `clone` or `promotable`, or add `--future`.";
                editor.draft.note(Diagnostic::warning("meta-misses-clone", pair.span, message).with_remedy(remedy));
            }
            editor.append(clone.holding(primitive));
        }
        (None, group, None) => {
            set_pairs(&mut primitive, META, disabling);
            let neighbour = clauses.neighbour.or(Neighbour::from_flags(command));
            if let Some(group) = group {
                check_group(editor, group, neighbour.as_ref())?;
                return join_group(editor, group, vec![primitive], neighbour.as_ref());
            }
            editor.append(primitive);
        }
        (None, None, Some(bundle)) => {
            if members(editor.resource_of_kind(&bundle.text, "bundle")?).next().is_some() {
                return refuse(format!("`{}` holds a resource already", bundle.text));
            }
            set_pairs(&mut primitive, META, disabling);
            editor.resource_mut(&bundle.text)?.children.push(primitive);
        }
        _ => return refuse("a resource can go in only one of a clone, a group and a bundle"),
    }
    Ok(())
}

/// A clone has no parameters, so all that it is given are meta-attributes.
pub(super) fn update(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let id = command.words.name("a resource")?;
    let Clauses { parameters, meta, operations, clone: None, bundle: None, group: None, .. } = clauses(command)? else {
        return Err(Fault::unread("`update` cannot clone, group or bundle a resource"));
    };
    let (parameters, meta) = (editor.noted("primitive", PARAMETERS, parameters), editor.noted("primitive", META, meta));
    for operation in &operations {
        editor.note(operation);
    }
    if is_clone(editor.resource(&id.text)?) && operations.is_empty() {
        let meta = [parameters, meta].concat();
        check_promotion(editor.resource(&id.text)?, &meta, command)?;
        return editor.resource_mut(&id.text).map(|clone| set_pairs(clone, META, meta));
    }
    editor.resource_of_kind(&id.text, "primitive")?;
    let primitive = editor.resource_mut(&id.text)?;
    set_pairs(primitive, PARAMETERS, parameters);
    set_pairs(primitive, META, meta);
    operations::replace(primitive, operations);
    Ok(())
}

pub(super) fn bundle(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let mut bundle = named("bundle", command.words.name("an id")?, editor.span);
    bundle_parts(&mut bundle, &mut command.words)?;
    if command.has("--disabled") {
        set_pairs(&mut bundle, META, vec![pair_of("target-role", "Stopped", editor.span)]);
    }
    editor.note(&bundle);
    editor.check_new_id(bundle.id()).map(|()| editor.append(bundle))
}

pub(super) fn update_bundle(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let id = command.words.name("a bundle")?;
    let (mut words, mut said) = (command.words, Element::new("bundle", editor.span));
    bundle_parts(&mut said, &mut command.words)?;
    editor.note(&said);
    editor.resource_of_kind(&id.text, "bundle")?;
    Ok(bundle_parts(editor.resource_mut(&id.text)?, &mut words)?)
}

/// `[container [TYPE] options] [network options] [port-map options]... [storage-map options]... [meta pairs]`
fn bundle_parts(bundle: &mut Element, words: &mut Words<'_>) -> Read<()> {
    const CONTAINERS: &[&str] = &["docker", "podman", "rkt"];
    while !words.is_empty() {
        let start = words.here();
        let part = if words.eat("meta") {
            set_pairs(bundle, META, nvpairs(words));
            continue;
        } else if words.eat("container") {
            let kind = words.take_if(&|word| is_among(word, CONTAINERS)).map(|kind| kind.text.as_str());
            let present = CONTAINERS.iter().copied().find(|kind| bundle.child(kind).is_some());
            bundle.section(kind.or(present).unwrap_or("docker"))
        } else if words.eat("network") {
            bundle.section("network")
        } else if words.eat("port-map") {
            push(bundle.section("network"), "port-mapping", words)
        } else if words.eat("storage-map") {
            push(bundle.section("storage"), "storage-mapping", words)
        } else {
            return Err(words.expected("`container`, `network`, `port-map`, `storage-map` or `meta`"));
        };
        part.span = start;
        put_options(part, words)?;
        part.attributes.retain(|attribute| !attribute.value.is_empty());
    }
    Ok(())
}

fn push<'a>(parent: &'a mut Element, tag: &str, words: &mut Words<'_>) -> &'a mut Element {
    words.eat("add");
    let position = parent.children.len();
    parent.children.push(Element::new(tag, parent.span));
    &mut parent.children[position]
}

//! `pcs resource` and `pcs stonith`.

use base::Text;
use base::words::is_among;
use input::element::Element;
use rustc_hash::FxHashSet;

use super::settings::{closing_pairs, defaults, update, update_one};
use super::{PcsCommand, REPORTS, constraints, unknown};
use crate::pcs::fencing_level;
use crate::text::{
    Draft, Read, Unread, Word, Words, named, nvpairs, put, put_agent, put_operation_options, put_options,
};

const META: &str = "meta_attributes";
const CLAUSES: &[&str] = &["op", "meta", "clone", "promotable", "master", "bundle", "group", "before", "after"];

pub(super) fn run(draft: &mut Draft, topic: &str, command: &mut PcsCommand<'_>) -> Read<()> {
    let verb = command.words.name("a subcommand")?.text.as_str();
    match verb {
        "create" => create(draft, topic, command),
        "update" => amend(draft, command),
        "meta" | "utilization" => {
            let id = command.words.name("a resource")?;
            let pairs = closing_pairs(command)?;
            update(&mut draft.resource(&id.text)?.element, if verb == "meta" { META } else { verb }, pairs);
            Ok(())
        }
        "disable" => set_on_each(draft, command, "target-role", "Stopped"),
        "enable" => set_on_each(draft, command, "target-role", ""),
        "unmanage" => set_on_each(draft, command, "is-managed", "false"),
        "manage" => set_on_each(draft, command, "is-managed", ""),
        "defaults" => defaults(draft, "rsc_defaults", command),
        "op" if command.words.eat("defaults") => defaults(draft, "op_defaults", command),
        "op" if command.words.eat("add") => {
            let id = command.words.name("a resource")?;
            let operations = operations(&mut command.words)?;
            command.words.finish()?;
            draft.resource(&id.text)?.element.section("operations").children.extend(operations);
            Ok(())
        }
        "op" if command.words.eat("remove") || command.words.eat("delete") => remove_operation(draft, command),
        "group" if command.words.eat("remove") || command.words.eat("delete") => ungroup(draft, command),
        "ungroup" => ungroup(draft, command),
        "level" | "group" if is_among(command.words.peek(), REPORTS) => Ok(()),
        "group" if command.words.eat("add") => {
            let group = command.words.name("a group")?;
            let members = command.words.take_rest();
            join_group(draft, group, members, Neighbour::from_flags(command), command)
        }
        "clone" | "promotable" | "master" => clone_command(draft, verb, command),
        "bundle" if command.words.eat("create") => bundle(draft, command),
        "bundle" if command.words.eat("update") => {
            let id = command.words.name("a bundle")?;
            command.words.expect("meta")?;
            let pairs = closing_pairs(command)?;
            update(&mut draft.resource(&id.text)?.element, META, pairs);
            Ok(())
        }
        "delete" | "remove" => command.words.take_rest().iter().try_for_each(|id| delete(draft, &id.text)),
        "level" if command.words.eat("add") => level(draft, command),
        "ban" | "move" | "move-with-constraint" | "clear" => constraints::steer(draft, verb, command),
        "cleanup" | "refresh" | "restart" | "failcount" => Ok(()),
        _ => unknown(),
    }
}

/// What can follow a primitive's agent in `create`, or its id in `update`.
#[derive(Default)]
struct Clauses<'a> {
    parameters: Vec<Element>,
    meta: Vec<Element>,
    operations: Vec<Element>,
    clone: Option<Element>,
    bundle: Option<&'a Word>,
    group: Option<&'a Word>,
    neighbour: Option<Neighbour>,
}

fn clauses<'a>(id: &Word, command: &mut PcsCommand<'a>) -> Read<Clauses<'a>> {
    let words = &mut command.words;
    words.eat("params");
    let mut clauses = Clauses { parameters: nvpairs(words), ..Clauses::default() };
    while let Some(keyword) = words.take_if(&|word| is_among(word, CLAUSES)) {
        match keyword.text.as_str() {
            "op" => clauses.operations.extend(operations(words)?),
            "meta" => clauses.meta.extend(nvpairs(words)),
            "bundle" => clauses.bundle = Some(words.name("a bundle")?),
            "group" => clauses.group = Some(words.name("a group")?),
            "before" => clauses.neighbour = Some(Neighbour::Before(words.name("a resource")?.clone())),
            "after" => clauses.neighbour = Some(Neighbour::After(words.name("a resource")?.clone())),
            kind => {
                let clone_id = words.name_except(CLAUSES);
                clauses.clone = Some(clone(kind, clone_id, id, words));
            }
        }
    }
    words.finish().map(|()| clauses)
}

fn create(draft: &mut Draft, topic: &str, command: &mut PcsCommand<'_>) -> Read<()> {
    let (id, agent) = (command.words.name("an id")?, command.words.name("an agent")?);
    let mut primitive = named("primitive", id, command.span);
    if topic == "stonith" {
        primitive.set("class", "stonith");
        put(&mut primitive, "type", &agent.part(agent.text.trim_start_matches("stonith:")));
    } else {
        put_agent(&mut primitive, agent);
    }
    let mut clauses = clauses(id, command)?;
    furnish(&mut primitive, &mut clauses, command);
    if command.has("--disabled") {
        update_one(clauses.clone.as_mut().unwrap_or(&mut primitive), META, "target-role", "Stopped", command.span);
    }
    if let Some(bundle) = clauses.bundle {
        draft.resource(&bundle.text)?.members.push(id.clone());
    }
    draft.add_resource(primitive, Vec::new());
    if let Some(clone) = clauses.clone {
        draft.add_resource(clone, vec![id.clone()]);
    }
    let Some(group) = clauses.group.or(command.value("--group")) else { return Ok(()) };
    join_group(draft, group, std::slice::from_ref(id), clauses.neighbour.or(Neighbour::from_flags(command)), command)
}

/// `cluster node add-remote NAME [address] ...`
pub(super) fn add_remote(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let id = command.words.name("a node")?;
    let mut primitive = named("primitive", id, command.span);
    put_agent(&mut primitive, &id.part("ocf:pacemaker:remote"));
    let address = command.words.name_except(CLAUSES).unwrap_or(id);
    update_one(&mut primitive, "instance_attributes", "server", &address.text, address.span);
    furnish(&mut primitive, &mut clauses(id, command)?, command);
    draft.add_resource(primitive, Vec::new());
    Ok(())
}

/// pcs gives every new primitive a monitor.
fn furnish(primitive: &mut Element, clauses: &mut Clauses<'_>, command: &PcsCommand<'_>) {
    if !clauses.operations.iter().any(|operation| operation.get("name") == Some("monitor")) {
        clauses.operations.push(Element::new("op", command.span).with("name", "monitor").with("interval", "60s"));
    }
    update(primitive, "instance_attributes", std::mem::take(&mut clauses.parameters));
    update(primitive, META, std::mem::take(&mut clauses.meta));
    update(primitive, "operations", std::mem::take(&mut clauses.operations));
}

/// `update`. An operation replaces the first of its name and role.
fn amend(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let id = command.words.name("a resource")?;
    let clauses = clauses(id, command)?;
    let resource = &mut draft.resource(&id.text)?.element;
    update(resource, if resource.name == "primitive" { "instance_attributes" } else { META }, clauses.parameters);
    update(resource, META, clauses.meta);
    for operation in clauses.operations {
        let existing = &mut resource.section("operations").children;
        match existing.iter_mut().find(|old| ["name", "role"].iter().all(|key| old.get(key) == operation.get(key))) {
            Some(old) => *old = operation,
            None => existing.push(operation),
        }
    }
    Ok(())
}

/// `NAME options [NAME options]...`
fn operations(words: &mut Words<'_>) -> Read<Vec<Element>> {
    let mut operations = Vec::new();
    while let Some(name) = words.name_except(CLAUSES) {
        let mut operation =
            Element::new("op", name.span).with("interval", if name.is("monitor") { "60s" } else { "0s" });
        put(&mut operation, "name", name);
        put_operation_options(&mut operation, words);
        operation.span = words.since(name.span);
        operations.push(operation);
    }
    if operations.is_empty() { Err(words.expected("an operation")) } else { Ok(operations) }
}

/// `op remove RESOURCE NAME [options]` removes each operation that has the name and the options.
fn remove_operation(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let (id, name) = (command.words.name("a resource")?, command.words.name("an operation")?);
    let options = closing_pairs(command)?;
    let operations = &mut draft.resource(&id.text)?.element.section("operations").children;
    let count = operations.len();
    operations.retain(|operation| {
        let differs = |option: &Element| option.get("name").and_then(|key| operation.get(key)) != option.get("value");
        operation.get("name") != Some(&name.text) || options.iter().any(differs)
    });
    if operations.len() < count { Ok(()) } else { Unread::because("no such operation is defined before it") }
}

fn set_on_each(draft: &mut Draft, command: &mut PcsCommand<'_>, name: &str, value: &str) -> Read<()> {
    for id in command.words.take_rest() {
        update_one(&mut draft.resource(&id.text)?.element, META, name, value, command.span);
    }
    Ok(())
}

enum Neighbour {
    Before(Word),
    After(Word),
}

impl Neighbour {
    fn from_flags(command: &PcsCommand<'_>) -> Option<Neighbour> {
        let before = command.value("--before").cloned().map(Neighbour::Before);
        before.or(command.value("--after").cloned().map(Neighbour::After))
    }
}

/// Members leave the group that they were in.
fn join_group(
    draft: &mut Draft,
    group: &Word,
    members: &[Word],
    neighbour: Option<Neighbour>,
    command: &PcsCommand<'_>,
) -> Read<()> {
    if !draft.has_resource(&group.text) {
        draft.add_resource(named("group", group, command.span), Vec::new());
    } else if draft.resource(&group.text)?.element.name != "group" {
        return Err(Unread(format!("`{}` is not a group", group.text)));
    }
    let joining: FxHashSet<&str> = members.iter().map(|member| member.text.as_str()).collect();
    for other in draft.resources().filter(|resource| resource.element.name == "group") {
        other.members.retain(|member| !joining.contains(member.text.as_str()));
    }
    let present = &mut draft.resource(&group.text)?.members;
    let position_of = |wanted: &Word| present.iter().position(|member| member.text == wanted.text);
    let position = match &neighbour {
        None => Some(present.len()),
        Some(Neighbour::Before(next)) => position_of(next),
        Some(Neighbour::After(previous)) => position_of(previous).map(|at| at + 1),
    };
    let position = position.ok_or_else(|| Unread("the neighbour that it names is not in the group".into()))?;
    present.splice(position..position, members.iter().cloned());
    Ok(())
}

/// The members named leave the group, or all if none is. An empty group goes, with its constraints.
fn ungroup(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let id = &command.words.name("a group")?.text;
    let leaving: FxHashSet<&str> = command.words.take_rest().iter().map(|member| member.text.as_str()).collect();
    let is_cloned = draft.resources().any(|holder| holder.members.iter().any(|member| member.text == id));
    let stays = |member: &Word| !leaving.is_empty() && !leaving.contains(member.text.as_str());
    let group = draft.resource(id)?;
    if group.element.name != "group" || (is_cloned && !group.members.iter().any(stays)) {
        return Unread::because("it names no group, or empties a cloned one");
    }
    if group.members.iter().filter(|member| !stays(member)).count() < leaving.len() {
        return Unread::because("it names a resource that is not in the group");
    }
    group.members.retain(stays);
    if group.members.is_empty() { delete(draft, id) } else { Ok(()) }
}

/// `clone RESOURCE [ID] ...`, `promotable RESOURCE [ID] ...` or, before 0.10, `master [ID] RESOURCE ...`.
fn clone_command(draft: &mut Draft, kind: &str, command: &mut PcsCommand<'_>) -> Read<()> {
    let (member, id) = match (command.words.name("a resource")?, command.words.name_except(&["meta"])) {
        (id, Some(member)) if kind == "master" => (member, Some(id)),
        names => names,
    };
    let clone = Element { span: command.span, ..clone(kind, id, member, &mut command.words) };
    command.words.finish().map(|()| draft.add_resource(clone, vec![member.clone()]))
}

fn clone(kind: &str, id: Option<&Word>, member: &Word, words: &mut Words<'_>) -> Element {
    let usual_id = member.part(&format!("{}-{}", member.text, if kind == "master" { kind } else { "clone" }));
    let span = words.span();
    let mut clone = named("clone", id.unwrap_or(&usual_id), span);
    if kind != "clone" {
        update_one(&mut clone, META, "promotable", "true", span);
    }
    update(&mut clone, META, nvpairs(words));
    if words.eat("meta") {
        update(&mut clone, META, nvpairs(words));
    }
    clone
}

/// `ID container TYPE options [network options] [port-map options]... [storage-map options]... [meta pairs]`
fn bundle(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let words = &mut command.words;
    let mut bundle = named("bundle", words.name("an id")?, command.span);
    while let Some(keyword) = words.take() {
        let part = match keyword.text.as_str() {
            "meta" => {
                update(&mut bundle, META, nvpairs(words));
                continue;
            }
            "container" => bundle.section(
                words.take_if(&|word| is_among(word, &["docker", "podman", "rkt"])).map_or("docker", |kind| &kind.text),
            ),
            "network" => bundle.section("network"),
            "port-map" => push(bundle.section("network"), "port-mapping"),
            "storage-map" => push(bundle.section("storage"), "storage-mapping"),
            _ => return Unread::because("a bundle takes `container`, `network`, `port-map`, `storage-map` and `meta`"),
        };
        part.span = keyword.span;
        put_options(part, words)?;
    }
    if command.has("--disabled") {
        update_one(&mut bundle, META, "target-role", "Stopped", command.span);
    }
    draft.add_resource(bundle, Vec::new());
    Ok(())
}

fn push<'a>(parent: &'a mut Element, tag: &str) -> &'a mut Element {
    let position = parent.children.len();
    parent.children.push(Element::new(tag, parent.span));
    &mut parent.children[position]
}

/// With a resource go its members, a container that it leaves empty, and the constraints on any of them.
fn delete(draft: &mut Draft, id: &str) -> Read<()> {
    draft.resource(id)?;
    let mut doomed = vec![Text::from(id)];
    while let Some(id) = doomed.pop() {
        let Some(removed) = draft.remove_resource(&id) else { continue };
        doomed.extend(removed.members.into_iter().map(|member| member.text));
        for container in draft.resources().filter(|resource| resource.members.iter().any(|member| member.text == id)) {
            container.members.retain(|member| member.text != id);
            if container.members.is_empty() && container.element.name != "bundle" {
                doomed.push(container.element.id().into());
            }
        }
        constraints::forget(draft, &id);
    }
    Ok(())
}

/// `level add INDEX TARGET DEVICE...`
fn level(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let (index, target) = (command.words.name("a level")?, command.words.any("a target")?);
    let (kind, name) = target.text.split_once('%').unwrap_or(("node", &target.text));
    let devices: Vec<&Word> = std::iter::from_fn(|| command.words.name_except(&[])).collect();
    let mut level = fencing_level(kind, &target.part(name), &index.text, &devices, command.span)?;
    put_options(&mut level, &mut command.words)?;
    draft.add("fencing-topology", level);
    Ok(())
}

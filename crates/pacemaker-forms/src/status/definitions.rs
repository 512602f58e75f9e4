//! The resources of a report, as a configuration would define them.

use base::Text;
use base::span::Span;
use compact_str::format_compact;
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::ids::base_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Entry, EntryKind, Instance, Mode, Remark, Report, ShownRole};
use crate::{mentioned, meta, set_of};

pub(super) const RUNTIMES: [&str; 3] = ["podman", "docker", "rkt"];

/// The class, the provider and the type in `ocf::heartbeat:IPaddr2` or `systemd:getty@tty1`.
pub(super) fn agent_parts(agent: &str) -> [&str; 3] {
    match agent.split_once(':').unwrap_or((agent, "")) {
        ("ocf", rest) => {
            let (provider, kind) = rest.trim_start_matches(':').split_once(':').unwrap_or(("", rest));
            ["ocf", provider, kind]
        }
        (class, kind) => [class, "", kind],
    }
}

/// Each top-level resource. `undefined` are the ids that constraints name and nothing defines.
pub(super) fn definitions(report: &Report, undefined: &[&str]) -> Vec<Element> {
    let maintained = report.nodes.iter().filter(|node| node.mode == Some(Mode::Maintenance));
    let definer = Definer { report, maintained: maintained.map(|node| &node.name).collect() };
    let entries = || report.entries.iter().filter(|entry| !entry.is_removed());
    let collectives = || entries().filter(|entry| entry.kind != EntryKind::Primitive);
    let held: FxHashSet<&str> = collectives().flat_map(Entry::ids).collect();
    // Grouped by node, the instances of a clone stand apart, each as if it were a primitive.
    let primitives = entries().filter(|entry| entry.kind == EntryKind::Primitive).flat_map(|entry| &entry.instances);
    let mut alike: FxHashMap<&str, Vec<&Instance>> = FxHashMap::default();
    primitives.for_each(|instance| alike.entry(base_name(&instance.id)).or_default().push(instance));
    let define = |entry: &Entry| match entry.kind {
        EntryKind::Primitive if held.contains(base_name(&entry.id)) => None,
        EntryKind::Primitive => Some(definer.loose(&alike.remove(base_name(&entry.id))?, undefined)),
        _ => Some(definer.collective(entry)),
    };
    entries().filter_map(define).collect()
}

struct Definer<'a> {
    report: &'a Report,
    /// The nodes in maintenance.
    maintained: FxHashSet<&'a Text>,
}

impl Definer<'_> {
    /// A primitive, or a clone if it has roles or is listed several times.
    fn loose(&self, instances: &[&Instance], undefined: &[&str]) -> Element {
        let (first, id) = (instances[0], base_name(&instances[0].id));
        let primitive = self.primitive(id, instances);
        let is_alone = instances.iter().filter(|it| !it.nodes.is_empty()).count() < 2 && first.id == id;
        if is_alone && !instances.iter().any(|instance| has_role(instance)) {
            return primitive;
        }
        let is_wrapping =
            |name: &&&str| name.strip_prefix(id).or(name.strip_suffix(id)).is_some_and(|it| !it.is_empty());
        let name = undefined.iter().find(is_wrapping).map_or(format_compact!("{id}-clone"), |&name| name.into());
        let mut clone = Element::new("clone", first.span).with("id", &name);
        let shares_node = !instances.iter().flat_map(|instance| &instance.nodes).all_unique();
        size_clone(&mut clone, instances, if shares_node { &[Remark::Unique] } else { &[] });
        clone.holding(primitive)
    }

    fn collective(&self, entry: &Entry) -> Element {
        let configured = || entry.instances.iter().filter(|instance| !instance.has(Remark::Removed));
        let with_lines = || configured().filter(|instance| !instance.agent.is_empty());
        let by_id = with_lines().into_group_map_by(|instance| base_name(&instance.id));
        let ids = with_lines().map(|instance| base_name(&instance.id)).unique();
        let members: Vec<Element> = ids.map(|id| self.primitive(id, &by_id[id])).collect();
        let group = |id: &str, children| Element { children, ..Element::new("group", entry.span).with("id", id) };
        let mut resource = match &entry.kind {
            EntryKind::Clone { inner, holds_group } => {
                let lead = members.first().map_or(inner.as_str(), Element::id);
                let leads = configured().filter(|it| it.id == *inner || base_name(&it.id) == lead).collect_vec();
                let mut clone = Element::new("clone", entry.span).with("id", &entry.id);
                size_clone(&mut clone, &leads, &entry.remarks);
                let stand_in = || mentioned::stand_in(inner, entry.span);
                let is_group = *holds_group && !members.is_empty();
                clone.holding(if is_group {
                    group(inner, members)
                } else {
                    members.into_iter().next().unwrap_or_else(stand_in)
                })
            }
            EntryKind::Bundle { image } => self.bundle(entry, image),
            _ => group(&entry.id, members),
        };
        let is_on_maintained_node = configured().flat_map(|it| &it.nodes).any(|node| self.maintained.contains(node));
        self.apply(&mut resource, &entry.remarks, is_on_maintained_node, entry.span);
        resource
    }

    fn primitive(&self, id: &str, instances: &[&Instance]) -> Element {
        let mut primitive = Element::new("primitive", instances[0].span).with("id", id);
        for (key, part) in ["class", "provider", "type"].into_iter().zip(agent_parts(&instances[0].agent)) {
            if !part.is_empty() {
                primitive.set(key, part);
            }
        }
        for instance in instances {
            if !instance.is_blocked() {
                let is_on_maintained_node = instance.nodes.iter().any(|node| self.maintained.contains(node));
                self.apply(&mut primitive, &instance.remarks, is_on_maintained_node, instance.span);
            } else if instance.is_failed && primitive.child("operations").is_none() {
                primitive.children.push(blocking_operations(id, instance.span));
            } else if instance.nodes.len() > 1 {
                set_meta(&mut primitive, "multiple-active", "block", instance.span);
            }
        }
        primitive
    }

    /// Sets the meta-attributes behind a resource's remarks, unless the cluster or the node accounts for those.
    fn apply(&self, resource: &mut Element, remarks: &[Remark], is_on_maintained_node: bool, span: Span) {
        let is_left_alone = is_on_maintained_node || self.report.option("maintenance-mode") == Some("true");
        for remark in remarks {
            let (name, value) = match remark {
                Remark::Disabled => ("target-role", "Stopped"),
                Remark::KeptUnpromoted => ("target-role", "Unpromoted"),
                Remark::Unmanaged if !is_left_alone => ("is-managed", "false"),
                Remark::Maintenance if !is_left_alone => ("maintenance", "true"),
                _ => continue,
            };
            set_meta(resource, name, value, span);
        }
    }

    /// A replica has one line, named as its node is if it holds a primitive, or else a line for each part.
    fn bundle(&self, entry: &Entry, image: &str) -> Element {
        let suffix =
            |instance: &'_ Instance| instance.id.strip_prefix(&*format_compact!("{}-", entry.id)).map(Text::from);
        let runtime_of =
            |it: &Instance| RUNTIMES.into_iter().find(|name| suffix(it).is_some_and(|id| id.starts_with(name)));
        let is_replica = |it: &&Instance| suffix(it).is_some_and(|number| number.parse::<usize>().is_ok());
        let count = |is: &dyn Fn(&&Instance) -> bool| entry.instances.iter().filter(is).count();
        let replicas = count(&is_replica).max(count(&|it| runtime_of(it).is_some())).max(1);
        let runtime = entry.instances.iter().find_map(runtime_of).unwrap_or(RUNTIMES[0]);
        let mut container =
            Element::new(runtime, entry.span).with("image", image).with("replicas", &replicas.to_string());
        if entry.instances.iter().any(has_role) {
            container.set("promoted-max", &count(&|it| it.role == ShownRole::Promoted).max(1).to_string());
        }
        let mut bundle = Element::new("bundle", entry.span).with("id", &entry.id).holding(container);
        let own_line = entry.instances.iter().find(|instance| suffix(instance).is_none());
        let Some(inner) = own_line.or(entry.instances.iter().filter(is_replica).find(|it| !it.is_connection())) else {
            return bundle;
        };
        bundle.children.push(Element::new("network", entry.span).with("control-port", "3121"));
        let id = own_line.map_or_else(|| self.name_inside(&entry.id), |line| base_name(&line.id).into());
        bundle.holding(self.primitive(&id, &[inner]))
    }

    /// The id of a bundle's primitive, which only a failure inside a replica shows.
    fn name_inside(&self, bundle: &str) -> Text {
        let is_inside = |node: &str| node.rsplit_once('-').is_some_and(|(stem, _)| stem == bundle);
        let failure = self.report.failures.iter().find(|failure| is_inside(&failure.node));
        let usual = || bundle.strip_suffix("-bundle").map_or(format_compact!("{bundle}-primitive"), Text::from);
        failure.map_or_else(usual, |failure| base_name(&failure.resource).into())
    }
}

fn has_role(instance: &Instance) -> bool {
    matches!(instance.role, ShownRole::Promoted | ShownRole::Unpromoted)
}

/// Gives a clone the options without which it could not have these instances.
fn size_clone(clone: &mut Element, instances: &[&Instance], remarks: &[Remark]) {
    let span = clone.span;
    if remarks.contains(&Remark::Promotable) || instances.iter().any(|instance| has_role(instance)) {
        set_meta(clone, "promotable", "true", span);
    }
    let promoted = instances.iter().filter(|instance| instance.role == ShownRole::Promoted).count();
    if promoted > 1 {
        set_meta(clone, "promoted-max", &promoted.to_string(), span);
    }
    if remarks.contains(&Remark::Unique) {
        let count = instances.len().max(1).to_string();
        for (name, value) in [("globally-unique", "true"), ("clone-max", &count), ("clone-node-max", &count)] {
            set_meta(clone, name, value, span);
        }
    }
}

/// What usually blocks a resource is a failed stop.
fn blocking_operations(id: &str, span: Span) -> Element {
    let stop = Element::new("op", span).with("id", &format!("{id}-stop")).with("name", "stop").with("interval", "0");
    Element::new("operations", span).holding(stop.with("on-fail", "block"))
}

/// Leaves a value that the resource has already.
pub(super) fn set_meta(resource: &mut Element, name: &str, value: &str, span: Span) {
    if meta(resource, name).is_none() {
        resource.children.push(set_of("meta_attributes", resource.id(), (name, value), span));
    }
}

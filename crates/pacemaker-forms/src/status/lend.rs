//! Completes a part of a configuration, which may be nothing, with what status output shows of the rest.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;
use input::element::Element;
use pacemaker_cib::ids::base_name;
use pacemaker_cib::shown::Shown;
use pacemaker_cib::values::parse_bool;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{definitions, set_meta};
use super::report::{Entry, Heading, Instance, Listing, Presence, Report};
use crate::{mentioned, meta};

pub(crate) const CONFIGURATION_REMEDY: &str =
    "Add the output of `crm configure show` or `pcs config`, or give that of `cibadmin -Q`.";

impl Report {
    /// Adds the resources, nodes and bans that the configuration lacks, and says what that leaves in doubt.
    pub(super) fn lend(&mut self, configuration: &mut Element, shown: &mut Shown) -> Vec<Diagnostic> {
        let mut lent = self.lend_resources(configuration);
        lent.extend(self.lend_failed_resources(configuration));
        self.lend_connections(configuration);
        self.lend_nodes(configuration);
        if !self.is_outdated {
            self.lend_thresholds(configuration.section("resources"));
            self.lend_bans(configuration.section("constraints"));
        }
        let is_lent: FxHashSet<&Text> = lent.iter().collect();
        let mut flat = self.entries.iter().filter(|it| is_lent.contains(&it.id)).filter_map(|it| it.doubtful_member);
        let flat = flat.next().map(|span| {
            let message = "this status has lost its indentation, so this is only taken to be in the group above it";
            Diagnostic::unconfigured("layout-lost", span, message).with_remedy("Copy it again as plain text.")
        });
        let lacking = (!lent.is_empty()).then(|| {
            let whose = if lent.len() == 1 { "its" } else { "their" };
            let message =
                format!("only the status tells of {}, so {whose} constraints and options are not known", list(&lent));
            Diagnostic::unconfigured("status-alone", self.span, message).with_remedy(CONFIGURATION_REMEDY)
        });
        if !self.lists_resources() {
            shown.unlisted.clone_from(&lent);
        }
        shown.unconfigured = lent;
        lacking.into_iter().chain(flat).collect()
    }

    /// Gives the ids of those that it adds. A primitive that is defined moves into the group or clone that is shown.
    fn lend_resources(&self, configuration: &mut Element) -> Vec<Text> {
        let undefined = mentioned::undefined_resources(configuration);
        let shown = definitions(self, &undefined.iter().map(Text::as_str).collect::<Vec<&str>>());
        let resources = configuration.section("resources");
        if !self.is_outdated {
            copy_remarks(&shown, resources);
        }
        let ids = |resource: &Element| parts(resource).map(|part| Text::from(part.id())).collect::<Vec<Text>>();
        let mut defined: FxHashSet<Text> = resources.children.iter().flat_map(ids).collect();
        let mut slots: Vec<Option<Element>> = std::mem::take(&mut resources.children).into_iter().map(Some).collect();
        let mut top_level: FxHashMap<Text, usize> =
            slots.iter().flatten().enumerate().map(|(position, it)| (it.id().into(), position)).collect();
        let mut lent = Vec::new();
        for mut resource in shown {
            let is_free = |part: &Element| !defined.contains(part.id()) || top_level.contains_key(part.id());
            if defined.contains(resource.id()) || !parts(&resource).all(is_free) {
                continue;
            }
            defined.extend(ids(&resource));
            resource.walk_mut(&mut |part| {
                if is_resource(part)
                    && let Some(own) = top_level.remove(part.id()).and_then(|position| slots[position].take())
                {
                    *part = own;
                }
            });
            lent.push(resource.id().into());
            slots.push(Some(resource));
        }
        resources.children = slots.into_iter().flatten().collect();
        lent
    }

    /// A list of the active resources leaves out those that have failed for good.
    fn lend_failed_resources(&mut self, configuration: &mut Element) -> Vec<Text> {
        let resources = configuration.section("resources");
        let mut defined: FxHashSet<Text> = parts(resources).map(|part| part.id().into()).collect();
        let bundles = bundles(resources);
        let counted = self.fail_counts.iter().flatten().map(|count| (&count.name, count.span));
        let failed = self.failures.iter().map(|failure| (&failure.resource, failure.span)).chain(counted);
        let mut lent = Vec::new();
        for (id, span) in failed.filter(|_| self.listing != Listing::All) {
            let id = base_name(id);
            if !is_of_bundle(id, &bundles) && defined.insert(id.into()) {
                resources.children.push(mentioned::stand_in(id, span));
                lent.push(id.into());
            }
        }
        lent
    }

    /// Nothing tells which resource launches a guest node, so a connection stands in for it.
    fn lend_connections(&mut self, configuration: &mut Element) {
        let known: FxHashSet<Text> =
            configuration.descendants().filter_map(mentioned::node_defined_by).map(Text::from).collect();
        let resources = configuration.section("resources");
        let (bundles, ids) =
            (bundles(resources), parts(resources).map(|it| it.id().into()).collect::<FxHashSet<Text>>());
        let is_new = |name: &Text| !known.contains(name) && !ids.contains(name) && !is_of_bundle(name, &bundles);
        let any_host = self.nodes.iter().find(|node| !node.is_remote && node.presence == Presence::Online);
        for node in self.nodes.iter().filter(|node| node.is_remote && is_new(&node.name)) {
            resources.children.push(mentioned::stand_in(&node.name, node.span).with("type", "remote"));
            let host = node.host.as_ref().or(any_host.map(|host| &host.name));
            let nodes = host.filter(|_| node.presence == Presence::Online).cloned().into_iter().collect();
            let connection = Instance { id: node.name.clone(), nodes, span: node.span, ..Instance::default() };
            self.entries.push(Entry::of_primitive(connection, Heading::Inactive));
        }
    }

    /// `pcs resource` lists no nodes and an excerpt may not either, but each line that names one shows that it exists.
    fn lend_nodes(&self, configuration: &mut Element) {
        let mut known: FxHashSet<Text> =
            configuration.descendants().filter_map(mentioned::node_defined_by).map(Text::from).collect();
        known.extend(self.nodes.iter().filter(|node| node.is_remote).map(|node| node.name.clone()));
        let bundles = bundles(configuration.section("resources"));
        let listed = self.nodes.iter().map(|node| (&node.name, node.span));
        let in_use = self.instances().flat_map(|instance| instance.nodes.iter().map(|node| (node, instance.span)));
        let named = self.named_nodes.iter().map(|(name, span)| (name, *span));
        let counted = self.fail_counts.iter().flatten().map(|count| (&count.node, count.span));
        let failed = self.failures.iter().map(|failure| (&failure.node, failure.span));
        let dc = self.dc.iter().filter(|&name| name != "NONE" && self.nodes.is_empty()).map(|name| (name, self.span));
        let all = listed.chain(in_use).chain(named).chain(counted).chain(failed).chain(dc);
        let new = all.filter(|(name, _)| !is_of_bundle(name, &bundles) && known.insert(Text::clone(name)));
        configuration.section("nodes").children.extend(new.map(|(name, span)| mentioned::node(name, span)));
    }

    fn lend_thresholds(&self, resources: &mut Element) {
        let thresholds: FxHashMap<&str, _> = self.thresholds.iter().map(|it| (base_name(&it.name), it)).collect();
        resources.walk_mut(&mut |resource| {
            if resource.name == "primitive"
                && let Some(threshold) = thresholds.get(resource.id())
            {
                set_meta(resource, "migration-threshold", &threshold.value, threshold.span);
            }
        });
    }

    /// A rule is shown once for each node that it bans.
    fn lend_bans(&self, constraints: &mut Element) {
        let ids: FxHashSet<Text> = constraints.descendants().map(|element| element.id().into()).collect();
        constraints.children.extend(self.bans.iter().filter(|ban| !ids.contains(ban.id())).cloned());
    }

    /// The top-level resources whose state is shown, each with its line.
    pub(super) fn covered(&self, configuration: &Element) -> Vec<(Text, Span)> {
        let failed = self.failures.iter().map(|failure| (base_name(&failure.resource), failure.span));
        // What was on a node that is lost is to be recovered, even where fencing is taken to be off.
        let lost: FxHashSet<&Text> =
            self.nodes.iter().filter(|it| it.presence == Presence::Lost).map(|it| &it.name).collect();
        let is_stranded =
            |entry: &&Entry| entry.instances.iter().flat_map(|it| &it.nodes).any(|node| lost.contains(node));
        let stranded: FxHashSet<&str> = self.entries.iter().filter(is_stranded).flat_map(Entry::ids).collect();
        let listed = self.entries.iter().flat_map(|entry| entry.ids().map(|id| (base_name(id), entry.span)));
        let lines: FxHashMap<&str, Span> = failed.filter(|_| self.lists_resources()).chain(listed).collect();
        let line = |resource: &Element| {
            if parts(resource).any(|part| stranded.contains(part.id())) {
                return None;
            }
            let own = parts(resource).find_map(|part| lines.get(part.id()).copied());
            Some((resource.id().into(), own.or((self.listing == Listing::Active).then_some(self.span))?))
        };
        configuration.children_named("resources").flat_map(|resources| &resources.children).filter_map(line).collect()
    }
}

/// A script that made a resource does not know that it has been disabled since.
fn copy_remarks(shown: &[Element], resources: &mut Element) {
    let shown: FxHashMap<&str, &Element> = shown.iter().flat_map(parts).map(|part| (part.id(), part)).collect();
    for top_level in &mut resources.children {
        // What is set on a group or a clone shows on its members too.
        let is_unset =
            |name: &&str| !parts(top_level).any(|part| meta(part, name).is_some_and(|it| is_telling(name, it)));
        let names: Vec<&str> = ["target-role", "is-managed", "maintenance"].into_iter().filter(is_unset).collect();
        top_level.walk_mut(&mut |resource| {
            let Some(line) = shown.get(resource.id()).filter(|_| is_resource(resource)) else { return };
            for name in &names {
                meta(line, name).inspect(|value| set_meta(resource, name, value, line.span));
            }
        });
    }
}

/// Whether status output would remark on this setting.
fn is_telling(name: &str, value: &str) -> bool {
    match name {
        "target-role" => !value.eq_ignore_ascii_case("Started"),
        _ => parse_bool(value) == Some(name == "maintenance"),
    }
}

fn is_resource(element: &Element) -> bool {
    matches!(&*element.name, "primitive" | "group" | "clone" | "bundle")
}

pub(super) fn parts(resource: &Element) -> impl Iterator<Item = &Element> {
    resource.descendants().filter(|element| is_resource(element))
}

fn bundles(resources: &Element) -> FxHashSet<Text> {
    resources.children_named("bundle").map(|bundle| bundle.id().into()).collect()
}

/// Whether Pacemaker makes a node or a resource of this name for a bundle.
fn is_of_bundle(name: &str, bundles: &FxHashSet<Text>) -> bool {
    name.ends_with(|c: char| c.is_ascii_digit()) && name.match_indices('-').any(|(at, _)| bundles.contains(&name[..at]))
}

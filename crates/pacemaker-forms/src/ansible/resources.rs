//! The role's nodes, resources and defaults.

use base::privacy::{Setting, is_public};
use base::span::Span;
use input::element::Element;
use input::value::Value;

use super::reader::{Bearing, RoleReader, extent};
use crate::pcs::refusals::check_agent;
use crate::text::{Read, Unread, named, put, put_agent};

/// The parameters by which agents set node attributes, or reach a remote node.
const READ_PARAMETERS: &[&str] = &["name", "multiplier", "reconnect_interval", "SID"];
/// An operation's other settings go to the agent.
const OPERATION_SETTINGS: &[&str] = &[
    "id", "description", "interval", "timeout", "start-delay", "interval-origin", "enabled", "record-pending", "role",
    "on-fail",
];

impl RoleReader<'_> {
    pub(super) fn node(&mut self, node: &Value) -> Read<()> {
        let name = self.required(node, "node_name")?;
        self.structure.push(name.span);
        self.nodes.push(node.clone());
        let sets = [
            self.first_set("instance_attributes", node.get("attributes"))?,
            self.first_set("utilization", node.get("utilization"))?,
        ];
        self.draft.node(&name).children.extend(sets.into_iter().flatten());
        Ok(())
    }

    pub(super) fn defaults(&mut self, section: &str, defaults: &Value) -> Read<()> {
        self.check_keys(defaults, &["id", "score", "rule", "attrs"]);
        let mut set = self.set("meta_attributes", defaults, &|_| Bearing::Placement)?;
        for key in ["id", "score"] {
            self.optional(defaults, key).inspect(|value| put(&mut set, key, value));
        }
        if let Some(rule) = self.rule(defaults)? {
            set.children.insert(0, rule.with("score", "INFINITY"));
        }
        self.draft.add(section, set);
        Ok(())
    }

    pub(super) fn primitive(&mut self, resource: &Value) -> Read<()> {
        self.check_keys(
            resource,
            &["id", "agent", "instance_attrs", "meta_attrs", "copy_operations_from_agent", "operations", "utilization"],
        );
        let mut primitive = named("primitive", &self.required(resource, "id")?, extent(resource));
        let agent = self.required(resource, "agent")?;
        put_agent(&mut primitive, &agent);
        self.judge(agent.span, check_agent(&agent.text));
        self.structure.push(resource.get("agent").span);
        let bearing = |name: &str| {
            let is_read = READ_PARAMETERS.contains(&name)
                || (name.starts_with("pcmk_") && is_public(Setting::Parameter, name, ""));
            if is_read { Bearing::Placement } else { Bearing::None }
        };
        primitive.children.extend(self.first_set_with(
            "instance_attributes",
            resource.get("instance_attrs"),
            &bearing,
        )?);
        primitive.children.extend(self.first_set("meta_attributes", resource.get("meta_attrs"))?);
        primitive.children.extend(self.first_set("utilization", resource.get("utilization"))?);
        let mut operations = Element::new("operations", Span::NOWHERE);
        for operation in self.items(resource.get("operations"))? {
            operations.children.push(self.operation(operation)?);
        }
        // pcs takes one from the agent's metadata, which we lack, or else adds this.
        if !operations.children.iter().any(|operation| operation.get("name") == Some("monitor")) {
            operations.children.push(Element::new("op", Span::NOWHERE).with("name", "monitor").with("interval", "60s"));
        }
        self.draft.add_resource(primitive.holding(operations), Vec::new());
        Ok(())
    }

    fn operation(&mut self, operation: &Value) -> Read<Element> {
        let action = self.required(operation, "action")?;
        let mut op = Element::new("op", extent(operation));
        put(&mut op, "name", &action);
        op.set("interval", if action.is("monitor") { "60s" } else { "0s" });
        let bearing = |name: &str| {
            if matches!(name, "role" | "on-fail" | "enabled" | "interval") { Bearing::Placement } else { Bearing::None }
        };
        for (name, value, span) in self.pairs(operation.get("attrs"), &bearing)? {
            self.structure.push(name.span);
            if OPERATION_SETTINGS.contains(&&*name.text) {
                put(&mut op, &name.text, &value);
            } else {
                op.section("instance_attributes").children.push(crate::text::nvpair(&name.text, &value, span));
            }
        }
        Ok(op)
    }

    pub(super) fn group(&mut self, group: &Value) -> Read<()> {
        self.check_keys(group, &["id", "resource_ids", "meta_attrs"]);
        let mut element = named("group", &self.required(group, "id")?, extent(group));
        element.children.extend(self.first_set("meta_attributes", group.get("meta_attrs"))?);
        let members = self.words(group.get("resource_ids"))?;
        for member in &members {
            self.structure.push(member.span);
            self.judge_member(member);
        }
        self.draft.add_resource(element, members);
        Ok(())
    }

    pub(super) fn cloning(&mut self, clone: &Value) -> Read<()> {
        self.check_keys(clone, &["id", "resource_id", "promotable", "meta_attrs"]);
        let member = self.required(clone, "resource_id")?;
        self.structure.push(member.span);
        self.judge_member(&member);
        let mut element = Element::new("clone", extent(clone)).with("id", &format!("{}-clone", member.text));
        self.optional(clone, "id").inspect(|id| put(&mut element, "id", id));
        element.children.extend(self.first_set("meta_attributes", clone.get("meta_attrs"))?);
        if self.is_true(clone.get("promotable")) {
            let pair =
                Element::new("nvpair", clone.get("promotable").span).with("name", "promotable").with("value", "true");
            element.section("meta_attributes").children.push(pair);
        }
        self.draft.add_resource(element, vec![member]);
        Ok(())
    }

    pub(super) fn bundle(&mut self, bundle: &Value) -> Read<()> {
        self.check_keys(
            bundle,
            &["id", "resource_id", "container", "network_options", "port_map", "storage_map", "meta_attrs"],
        );
        let mut element = named("bundle", &self.required(bundle, "id")?, extent(bundle));
        let kind = self.required(bundle.get("container"), "type")?;
        if !matches!(&*kind.text, "docker" | "podman" | "rkt") {
            return Unread::because("its container is neither docker nor podman");
        }
        let mut container = Element::new(&kind.text, extent(bundle.get("container")));
        self.put_options(&mut container, bundle.get("container").get("options"), Bearing::Placement)?;
        let mut network = Element::new("network", extent(bundle.get("network_options")));
        self.put_options(&mut network, bundle.get("network_options"), Bearing::Placement)?;
        network.children = self.mappings("port-mapping", bundle.get("port_map"))?;
        let storage = Element {
            children: self.mappings("storage-mapping", bundle.get("storage_map"))?,
            ..Element::new("storage", Span::NOWHERE)
        };
        let parts = [container, network, storage].into_iter();
        element.children.extend(parts.filter(|part| !part.attributes.is_empty() || !part.children.is_empty()));
        element.children.extend(self.first_set("meta_attributes", bundle.get("meta_attrs"))?);
        let member = self.optional(bundle, "resource_id");
        self.structure.extend(member.iter().chain([&kind]).map(|word| word.span));
        self.draft.add_resource(element, Vec::from_iter(member));
        Ok(())
    }

    fn mappings(&mut self, tag: &str, list: &Value) -> Read<Vec<Element>> {
        let mut mappings = Vec::new();
        for options in self.items(list)? {
            let mut mapping = Element::new(tag, extent(options));
            self.put_options(&mut mapping, options, Bearing::None)?;
            mappings.push(mapping);
        }
        Ok(mappings)
    }

    pub(super) fn fencing_level(&mut self, level: &Value) -> Read<()> {
        const TARGETS: [&str; 4] = ["target", "target_pattern", "target_attribute", "target_value"];
        let mut element = Element::new("fencing-level", extent(level));
        put(&mut element, "index", &self.required(level, "level")?);
        for key in TARGETS {
            self.optional(level, key).inspect(|value| put(&mut element, &key.replace('_', "-"), value));
        }
        if element.get("target-attribute").is_some() && element.get("target-value").is_none() {
            element.set("target-value", "");
        }
        let devices = self.words(level.get("resource_ids"))?;
        for device in &devices {
            self.structure.push(device.span);
            self.judge_member(device);
        }
        element.set("devices", &devices.iter().map(|device| device.text.as_str()).collect::<Vec<&str>>().join(","));
        self.draft.add("fencing-topology", element);
        Ok(())
    }
}

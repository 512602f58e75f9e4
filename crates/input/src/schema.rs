//! The elements and attributes of a CIB, in every schema from 1.0 to 4.0.

type NameList = &'static [&'static str];

/// What an element may hold.
pub enum AllowedContent {
    Only {
        attributes: NameList,
        children: NameList,
    },
    /// Anything: it has no bearing on placement, or Pacemaker itself takes what it finds.
    Free,
}

#[rustfmt::skip]
pub fn content(element: &str) -> Option<AllowedContent> {
    const SETS: NameList = &["instance_attributes", "meta_attributes"];
    let (attributes, children): (NameList, NameList) = match element {
        "configuration" => (&[], &["crm_config", "nodes", "resources", "constraints", "rsc_defaults", "op_defaults",
            "fencing-topology", "tags", "acls", "alerts"]),
        "crm_config" => (&[], &["cluster_property_set"]),
        "rsc_defaults" | "op_defaults" => (&[], &["meta_attributes"]),
        "cluster_property_set" | "instance_attributes" | "meta_attributes" | "utilization" =>
            (&["score"], &["nvpair", "rule"]),
        "nvpair" => (&["name", "value"], &[]),
        "nodes" => (&[], &["node"]),
        "node" => (&["uname", "type", "score"], &["instance_attributes", "utilization"]),
        "resources" => (&[], &["primitive", "group", "clone", "master", "bundle", "template"]),
        "primitive" | "template" => (&["class", "provider", "type", "template"],
            &["instance_attributes", "meta_attributes", "operations", "utilization"]),
        "operations" => (&[], &["op"]),
        "op" => (&["name", "interval", "timeout", "role", "on-fail", "start-delay", "interval-origin", "enabled",
            "record-pending"], SETS),
        "group" => (&[], &["primitive", "instance_attributes", "meta_attributes"]),
        "clone" | "master" => (&[], &["primitive", "group", "instance_attributes", "meta_attributes"]),
        "bundle" => (&[], &["docker", "podman", "rkt", "network", "storage", "primitive", "instance_attributes",
            "meta_attributes"]),
        "docker" | "podman" | "rkt" => (&["image", "replicas", "replicas-per-host", "promoted-max", "masters",
            "run-command", "network", "options"], &[]),
        "constraints" => (&[], &["rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket"]),
        "rsc_location" => (&["rsc", "rsc-pattern", "node", "score", "role", "resource-discovery"],
            &["rule", "resource_set", "lifetime"]),
        "rsc_colocation" => (&["rsc", "with-rsc", "score", "rsc-role", "with-rsc-role", "node-attribute", "influence"],
            &["resource_set", "lifetime"]),
        "rsc_order" => (&["first", "then", "first-action", "then-action", "kind", "score", "symmetrical", "require-all"],
            &["resource_set", "lifetime"]),
        "rsc_ticket" => (&["rsc", "rsc-role", "ticket", "loss-policy"], &["resource_set"]),
        "resource_set" => (&["sequential", "require-all", "ordering", "action", "role", "score", "kind"],
            &["resource_ref"]),
        "resource_ref" | "obj_ref" => (&[], &[]),
        "lifetime" => (&[], &["rule"]),
        "rule" => (&["score", "score-attribute", "boolean-op", "role"],
            &["rule", "expression", "date_expression", "rsc_expression", "op_expression"]),
        "expression" => (&["attribute", "operation", "value", "type", "value-source"], &[]),
        "date_expression" => (&["operation", "start", "end"], &["date_spec", "duration"]),
        "date_spec" | "duration" => (&["years", "months", "monthdays", "weeks", "weekdays", "weekyears", "yeardays",
            "days", "hours", "minutes", "seconds", "moon"], &[]),
        "rsc_expression" => (&["class", "provider", "type"], &[]),
        "op_expression" => (&["name", "interval"], &[]),
        "fencing-topology" => (&[], &["fencing-level"]),
        "fencing-level" => (&["index", "devices", "target", "target-pattern", "target-attribute", "target-value"], &[]),
        "tags" => (&[], &["tag"]),
        "tag" => (&[], &["obj_ref"]),
        "cib" | "status" | "node_state" | "transient_attributes" | "lrm" | "lrm_resources" | "lrm_resource"
        | "lrm_rsc_op" | "tickets" | "ticket_state" | "network" | "storage" | "acls" | "alerts" | "alert"
        | "crm_mon" | "pacemaker-result" =>
            return Some(AllowedContent::Free),
        _ => return None,
    };
    Some(AllowedContent::Only { attributes, children })
}

/// Whether the attribute could be read on this element.
pub(crate) fn may_have(element: &str, attribute: &str) -> bool {
    match content(element) {
        Some(AllowedContent::Only { attributes, .. }) => {
            matches!(attribute, "id" | "id-ref") || attributes.contains(&attribute)
        }
        Some(AllowedContent::Free) => true,
        None => attribute == "id",
    }
}

pub fn is_element(name: &str) -> bool {
    content(name).is_some()
}

//! Reads the XML of `crm_mon` and `pcs status xml`, whose root is `<crm_mon>` or, from 2.0.3 on, `<pacemaker-result>`.

use base::Text;
use input::element::Element;
use pacemaker_cib::cib::{Execution, exit_code};
use pacemaker_cib::ids::base_name;

use super::report::{
    Entry, EntryKind, FailureLine, Heading, Instance, Listing, Mode, NodeLine, NodeValue, Presence, Remark, Report,
    ShownRole,
};
use super::text::{execution, operation, telling_reason};

const OPTIONS: [&str; 5] =
    ["stonith-enabled", "symmetric-cluster", "no-quorum-policy", "maintenance-mode", "stop-all-resources"];

pub(super) fn read(root: &Element) -> Report {
    let mut report = Report { span: root.span, version: root.get("version").map(Text::from), ..Report::default() };
    for section in &root.children {
        match section.name.as_str() {
            "node_attributes" => report.attributes = Some(Vec::new()),
            "node_history" => report.fail_counts = Some(Vec::new()),
            "resources" => report.listing = Listing::All,
            _ => {}
        }
        section.children.iter().for_each(|item| read_item(&section.name, item, &mut report));
    }
    report
}

fn read_item(section: &str, item: &Element, report: &mut Report) {
    let text = |name: &str| item.get(name).unwrap_or_default();
    match (section, item.name.as_str()) {
        ("summary", "current_dc") => {
            report.dc = Some(item.get("name").unwrap_or("NONE").into());
            report.quorum = Some(is(item, "with_quorum"));
            report.version = item.get("version").map(Text::from).or(report.version.take());
        }
        ("summary", "resources_configured") => report.instance_count = text("number").parse().ok(),
        ("summary", "cluster_options") => {
            for option in OPTIONS.into_iter().filter_map(|name| item.attribute(name)) {
                report.set_option(&option.name, &option.value, option.span);
            }
        }
        ("nodes", "node") => {
            let heading = Heading::Node(report.nodes.len());
            report.nodes.push(node(item));
            let here = |resource| Instance { nodes: vec![text("name").into()], ..instance(resource) };
            report.entries.extend(item.children.iter().map(|resource| Entry::of_primitive(here(resource), heading)));
        }
        ("resources", _) => {
            let is_by_node = report.entries.first().is_some_and(|entry| matches!(entry.heading, Heading::Node(_)));
            report.entries.extend(entry(item, if is_by_node { Heading::Inactive } else { Heading::Resources }));
        }
        ("node_attributes", "node") => report.attributes.get_or_insert_default().extend(values(item, "name", "value")),
        ("node_history", "node") => {
            report.fail_counts.get_or_insert_default().extend(values(item, "id", "fail-count"));
            report.thresholds.extend(values(item, "id", "migration-threshold"));
            report.failures.extend(item.children.iter().filter_map(|history| failed_probe(history, text("name"))));
        }
        ("failures", "failure") => match failure(item) {
            Some(failure) => report.failures.push(failure),
            None => report.unread.push(item.span),
        },
        ("fence_history", "fence_event") if text("status") == "failed" => {
            report.failed_fencings.push(text("target").into());
        }
        ("tickets", "ticket") => {
            report.add_ticket(item.id(), text("status") == "granted", is(item, "standby"), item.span);
        }
        ("bans", "ban") => {
            let is_of_role = is(item, "promoted-only") || is(item, "master_only");
            let role = if is_of_role { ShownRole::Promoted } else { ShownRole::Started };
            report.add_ban([item.id(), text("resource"), text("node")], role, item.span);
            if let Some((ban, score)) = report.bans.last_mut().zip(item.get("weight")) {
                ban.set("score", score);
            }
        }
        _ => {}
    }
}

fn is(element: &Element, flag: &str) -> bool {
    element.get(flag) == Some("true")
}

/// One attribute of each child of a `<node>`, by another.
fn values<'a>(node: &'a Element, key: &'a str, value: &'a str) -> impl Iterator<Item = NodeValue> + 'a {
    let of = move |it: &Element| Some(NodeValue::new(node.get("name")?, it.get(key)?, it.get(value)?, it.span));
    node.children.iter().filter_map(of)
}

fn node(node: &Element) -> NodeLine {
    let presence = match (is(node, "unclean"), is(node, "online")) {
        (true, true) => Presence::UncleanOnline,
        (true, false) => Presence::Lost,
        _ if is(node, "pending") => Presence::Pending,
        (false, true) => Presence::Online,
        (false, false) => Presence::Offline,
    };
    let modes =
        [("standby_onfail", Mode::StandbyOnFailure), ("standby", Mode::Standby), ("maintenance", Mode::Maintenance)];
    NodeLine {
        name: node.get("name").unwrap_or_default().into(),
        is_remote: node.get("type") == Some("remote"),
        host: None,
        presence,
        mode: modes.into_iter().find_map(|(flag, mode)| is(node, flag).then_some(mode)),
        health: ["red", "yellow"].into_iter().find(|&colour| node.get("health") == Some(colour)),
        span: node.span,
    }
}

fn entry(resource: &Element, heading: Heading) -> Option<Entry> {
    let kind = match resource.name.as_str() {
        "resource" => return Some(Entry::of_primitive(instance(resource), heading)),
        "group" => EntryKind::Group,
        "clone" => {
            let inner = resource.children.first()?;
            EntryKind::Clone { inner: base_name(inner.id()).into(), holds_group: inner.name == "group" }
        }
        "bundle" => EntryKind::Bundle { image: resource.get("image").unwrap_or_default().into() },
        _ => return None,
    };
    let instances = resource.descendants().filter(|part| part.name == "resource").map(instance).collect();
    Some(Entry { remarks: remarks(resource), instances, ..Entry::new(resource.id(), kind, heading, resource.span) })
}

fn instance(resource: &Element) -> Instance {
    Instance {
        id: resource.id().into(),
        agent: resource.get("resource_agent").unwrap_or_default().into(),
        nodes: resource.children_named("node").filter_map(|node| node.get("name")).map(Text::from).collect(),
        role: resource.get("role").and_then(ShownRole::named).unwrap_or_default(),
        is_failed: is(resource, "failed"),
        remarks: remarks(resource),
        address: None,
        span: resource.span,
    }
}

fn remarks(resource: &Element) -> Vec<Remark> {
    let target_role = resource.get("target_role").and_then(ShownRole::named);
    let is_maintained = is(resource, "maintenance");
    let remarks = [
        (is(resource, "multi_state"), Remark::Promotable),
        (is(resource, "unique"), Remark::Unique),
        (target_role == Some(ShownRole::Stopped), Remark::Disabled),
        (target_role == Some(ShownRole::Unpromoted), Remark::KeptUnpromoted),
        (is_maintained, Remark::Maintenance),
        (is(resource, "blocked"), Remark::Blocked),
        (resource.get("managed") == Some("false") && !is_maintained && !is(resource, "blocked"), Remark::Unmanaged),
        (is(resource, "orphaned") || is(resource, "removed"), Remark::Removed),
    ];
    remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect()
}

fn failure(failure: &Element) -> Option<FailureLine> {
    let (resource, action, interval_ms) = operation(failure.get("op_key").or(failure.get("id"))?)?;
    Some(FailureLine {
        resource: resource.into(),
        node: failure.get("node")?.into(),
        action: action.into(),
        interval_ms,
        execution: execution(failure.get("status").unwrap_or_default()),
        exit_code: failure.get("exitcode")?.parse().unwrap_or(exit_code::ERROR),
        exit_reason: failure.get("exitreason").and_then(telling_reason),
        span: failure.span,
    })
}

/// From 2.1.3 on, a probe that finds no agent or a bad parameter is shown in the history alone.
fn failed_probe(history: &Element, node: &str) -> Option<FailureLine> {
    let probe = history.children.iter().find(|operation| operation.get("task") == Some("probe"))?;
    let exit_code = probe.get("rc")?.parse().ok()?;
    matches!(exit_code, exit_code::NOT_INSTALLED | exit_code::INVALID_PARAMETER).then(|| FailureLine {
        resource: history.id().into(),
        node: node.into(),
        action: "monitor".into(),
        interval_ms: 0,
        execution: Execution::Done,
        exit_code,
        exit_reason: None,
        span: probe.span,
    })
}

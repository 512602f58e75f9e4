//! The definitions that Pacemaker adds to those written, and the ones that it leaves out.

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Agent, Definition, DefinitionKind, OperationDef};
use pacemaker_cib::values::parse_bool;

const NOT_OCF: &str = "only OCF agents can be promoted";

/// A set of the pairs that have a value.
pub(super) fn implicit_set(pairs: &[(&str, Option<&str>)]) -> AttributeSet {
    let setting = |&(name, value): &(&str, Option<&str>)| {
        Some(Setting { name: name.into(), value: value?.into(), span: Span::NOWHERE })
    };
    AttributeSet { pairs: pairs.iter().filter_map(setting).collect(), ..AttributeSet::default() }
}

/// The definition, unless Pacemaker refuses it: a group needs members, and only OCF agents can be promoted.
pub(super) fn usable(definition: &Arc<Definition>, diagnostics: &mut Vec<Diagnostic>) -> Option<Arc<Definition>> {
    let is_empty_group = |part: &Definition| matches!(&part.kind, DefinitionKind::Group(members) if members.is_empty());
    let promotable = match &definition.kind {
        DefinitionKind::Clone(_) => written(definition, "promotable").and_then(parse_bool).unwrap_or(false),
        DefinitionKind::Bundle(bundle) => bundle.promoted_max > 0,
        _ => false,
    };
    let cannot_promote = |part: &Definition| promotable && part.agent().is_some_and(|agent| !agent.is_ocf());
    let mut ignore = |part: &Definition, why: &str| {
        let message = format!("Pacemaker ignores {}: {why}", part.id);
        diagnostics.push(Diagnostic::warning("resource-ignored", part.span, message));
    };

    if definition.any(&is_empty_group) {
        ignore(definition, "a group needs at least one member");
        return None;
    }
    let Some(inner) = definition.inner().first().filter(|inner| inner.any(&cannot_promote)) else {
        return Some(Arc::clone(definition));
    };
    let (refused, members): (Vec<_>, Vec<_>) = inner.inner().iter().cloned().partition(|member| cannot_promote(member));
    if members.is_empty() {
        ignore(definition, NOT_OCF);
        return None;
    }
    for member in &refused {
        ignore(member, NOT_OCF);
    }
    let group = Definition { kind: DefinitionKind::Group(members), ..Definition::clone(inner) };
    Some(Arc::new(Definition { kind: DefinitionKind::Clone(Arc::new(group)), ..Definition::clone(definition) }))
}

/// The last value written for a meta-attribute, whatever the rules and defaults say.
fn written<'a>(definition: &'a Definition, name: &str) -> Option<&'a str> {
    AttributeSet::pairs(&definition.meta).rfind(|pair| pair.name == name).map(|pair| pair.value.as_str())
}

/// A primitive with `remote-node`, alone or in a group, implies a connection to that node.
pub(super) fn guest_connections(definition: &Arc<Definition>) -> impl Iterator<Item = Arc<Definition>> {
    let candidates = match &definition.kind {
        DefinitionKind::Primitive(agent) if !agent.is_remote_connection() => std::slice::from_ref(definition),
        DefinitionKind::Group(members) => members,
        _ => &[],
    };
    candidates.iter().filter_map(|launcher| {
        let meta = |name: &str| written(launcher, name);
        let mut connection =
            connection(meta("remote-node")?.into(), launcher, meta("remote-addr"), meta("remote-port"));
        let passed_on = [("allow-migrate", meta("remote-allow-migrate")), ("is-managed", meta("is-managed"))];
        connection.meta.push(implicit_set(&passed_on));
        connection.operations.push(OperationDef::implicit("start", 0, meta("remote-connect-timeout").or(Some("60s"))));
        Some(Arc::new(connection))
    })
}

/// The connection to the node inside `launcher`.
pub(super) fn connection(name: Text, launcher: &Definition, address: Option<&str>, port: Option<&str>) -> Definition {
    Definition {
        meta: vec![implicit_set(&[("container", Some(&launcher.id))])],
        parameters: vec![implicit_set(&[("addr", address), ("port", port)])],
        operations: vec![OperationDef::implicit("monitor", 30_000, Some("30s"))],
        ..Definition::new(name, DefinitionKind::Primitive(Agent::ocf("pacemaker", "remote")), launcher.span)
    }
}

//! Options that are misspelt, have a value that Pacemaker cannot read, or stand where they have no effect.

use base::span::Span;
use base::words::{alternatives, is_among, nearest};
use pacemaker_cib::attributes::{Setting};
use pacemaker_cib::attribute_set::{AttributeSet};
use pacemaker_cib::cib::{Agent, Definition, DefinitionKind};
use pacemaker_cib::values::parse_bool;
use pacemaker_scheduler::cluster::{HealthStrategy, RENAMED};
use rustc_hash::FxHashSet;

use super::Linter;

const PROPERTIES: &str = "dc-version cluster-infrastructure cluster-name dc-deadtime cluster-recheck-interval \
    election-timeout shutdown-escalation join-integration-timeout join-finalization-timeout transition-delay \
    no-quorum-policy shutdown-lock shutdown-lock-limit enable-acl symmetric-cluster maintenance-mode \
    start-failure-is-fatal enable-startup-probes fence-remote-without-quorum have-watchdog concurrent-fencing \
    startup-fencing priority-fencing-delay node-pending-timeout cluster-delay load-threshold node-action-limit \
    batch-limit migration-limit pe-error-series-max pe-warn-series-max pe-input-series-max node-health-strategy \
    node-health-base node-health-green node-health-yellow node-health-red placement-strategy stop-all-resources \
    cluster-ipc-limit remove-after-stop last-lrm-refresh";
/// Meta-attributes that no agent has as a parameter.
const META: &str = "target-role is-managed resource-stickiness migration-threshold failure-timeout multiple-active \
    allow-migrate allow-unhealthy-nodes container-attribute-target remote-node remote-addr remote-port \
    remote-connect-timeout remote-allow-migrate";
const CLONE_META: &str =
    "clone-max clone-node-max clone-min promotable promoted-max promoted-node-max master-max master-node-max";
const OTHER_META: &str = "priority critical maintenance requires provides container notify ordered collocated \
    interleave globally-unique description restart-type resource-failure-stickiness";
const OPERATION_META: &str = "timeout interval on-fail enabled record-pending start-delay interval-origin role";
const FENCING: &str =
    "pcmk_host_list pcmk_host_map pcmk_host_check pcmk_host_argument pcmk_delay_max pcmk_delay_base pcmk_action_limit";
const BOOLEANS: &str = "stonith-enabled fencing-enabled symmetric-cluster maintenance-mode start-failure-is-fatal \
    stop-all-resources startup-fencing shutdown-lock is-managed maintenance allow-migrate allow-unhealthy-nodes \
    critical promotable notify interleave globally-unique";
const CHOICES: [(&str, &str); 6] = [
    ("no-quorum-policy", "stop freeze ignore demote fence suicide"),
    ("placement-strategy", "default utilization balanced minimal"),
    ("node-health-strategy", "none migrate-on-red only-green progressive custom"),
    ("target-role", "started stopped promoted unpromoted"),
    ("multiple-active", "stop_start stop_only stop_unexpected block"),
    ("requires", "nothing quorum fencing unfencing"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Properties,
    Meta,
    OperationMeta,
    FenceParameters,
}

impl Home {
    const ALL: [Home; 4] = [Home::Properties, Home::Meta, Home::OperationMeta, Home::FenceParameters];

    fn names(self) -> Vec<&'static str> {
        let (lists, renamed): (&[&str], &[(&str, &str)]) = match self {
            Home::Properties => (&[PROPERTIES], &RENAMED),
            Home::Meta => (&[META, CLONE_META, OTHER_META], &[]),
            Home::OperationMeta => (&[OPERATION_META], &[]),
            Home::FenceParameters => (&[FENCING], &[]),
        };
        lists.iter().flat_map(|list| list.split(' ')).chain(renamed.iter().flat_map(|&(new, old)| [new, old])).collect()
    }

    fn advice(self) -> &'static str {
        match self {
            Home::Properties => "Set it as a cluster property.",
            Home::Meta => "Set it as a meta-attribute of the resource, or among the resource defaults.",
            Home::OperationMeta => "Set it on an operation, or among the operation defaults.",
            Home::FenceParameters => "Set it as a parameter of the fence device.",
        }
    }
}

struct Options<'l, 'a> {
    linter: &'l mut Linter<'a>,
    names: [Vec<&'static str>; 4],
    /// Templates and references repeat a pair.
    seen: FxHashSet<Span>,
}

pub(super) fn check(linter: &mut Linter<'_>) {
    let (cib, definitions) = (&linter.cluster.cib, linter.definitions());
    unused_health(linter);
    let mut options = Options { linter, names: Home::ALL.map(Home::names), seen: FxHashSet::default() };
    options.check(&cib.properties, Home::Properties);
    options.check(&cib.resource_defaults, Home::Meta);
    options.check(&cib.operation_defaults, Home::OperationMeta);
    for (definition, outer) in definitions {
        options.check(&definition.meta, Home::Meta);
        options.parameters(definition);
        clone_options(options.linter, definition, outer);
    }
}

impl Options<'_, '_> {
    /// Agents keep data of their own among the options, so a name that is merely unknown is left alone.
    fn check(&mut self, sets: &[AttributeSet], home: Home) {
        for pair in pairs(sets) {
            let name = pair.name.as_str();
            if !self.seen.insert(pair.span) && !pair.span.is_nowhere() {
                continue;
            }
            if self.names[home as usize].contains(&name) {
                value(self.linter, pair);
            } else if let Some(proper) = Home::ALL.into_iter().find(|&other| self.names[other as usize].contains(&name))
            {
                if home != Home::OperationMeta || !is_among(name, OTHER_META) {
                    self.misplaced(pair, proper);
                }
            } else {
                self.misspelt(pair, home);
            }
        }
    }

    fn parameters(&mut self, definition: &Definition) {
        let is_fence_device = definition.agent().is_some_and(Agent::is_fence_device);
        for pair in pairs(&definition.parameters) {
            let is_also_meta = || pairs(&definition.meta).take(100).any(|meta| meta.name == pair.name);
            if (is_among(&pair.name, META) || is_among(&pair.name, CLONE_META)) && !is_also_meta() {
                self.misplaced(pair, Home::Meta);
            } else if is_fence_device
                && pair.name.starts_with("pcmk")
                && !is_among(&pair.name, FENCING)
                && !is_per_action(&pair.name)
            {
                self.misspelt(pair, Home::FenceParameters);
            }
        }
    }

    fn misplaced(&mut self, pair: &Setting, proper: Home) {
        self.linter.warn(
            "option-misplaced",
            pair.span,
            format!("{} has no effect where it is set", pair.name),
            proper.advice(),
        );
    }

    fn misspelt(&mut self, pair: &Setting, home: Home) {
        if let Some(near) = nearest(&pair.name, self.names[home as usize].iter().copied()) {
            let message = format!("Pacemaker has no option {}, so this has no effect", pair.name);
            self.linter.warn("option-misspelt", pair.span, message, &format!("Did you mean {near}?"));
        }
    }
}

/// Such as `pcmk_reboot_timeout`.
fn is_per_action(name: &str) -> bool {
    ["_action", "_timeout", "_retries"].iter().any(|suffix| name.ends_with(suffix))
}

fn pairs(sets: &[AttributeSet]) -> impl Iterator<Item = &Setting> {
    sets.iter().flat_map(|set| &set.pairs)
}

fn value(linter: &mut Linter<'_>, pair: &Setting) {
    let (name, value) = (pair.name.as_str(), pair.value.to_ascii_lowercase());
    let expected = match CHOICES.iter().find(|(option, _)| *option == name) {
        _ if value == "#default" || (value == "default" && is_among(name, META)) => return,
        Some((_, choices)) if !is_among(&value, choices) => alternatives(choices.split(' ')),
        None if is_among(name, BOOLEANS) && parse_bool(&value).is_none() => "true or false".into(),
        None if is_among(name, "resource-stickiness migration-threshold priority")
            && linter.cluster.options.score(&pair.value).is_none() =>
        {
            "an integer, or INFINITY in capitals".into()
        }
        _ => return,
    };
    let message = format!("Pacemaker cannot read `{}` as a value of {name}", pair.value);
    linter.warn("option-invalid", pair.span, message, &format!("Use {expected}."));
}

/// Only a clone reads its own options. Tools often repeat them on the resource inside, which does no harm.
fn clone_options(linter: &mut Linter<'_>, definition: &Definition, outer: Option<&Definition>) {
    let is_repeat = |pair: &Setting| match outer.map(|outer| (&outer.kind, &outer.meta)) {
        Some((DefinitionKind::Clone(_), meta)) => pairs(meta)
            .take(100)
            .any(|own| own.name.replace("master", "promoted") == pair.name.replace("master", "promoted")),
        Some(_) => true,
        None => false,
    };
    if !matches!(definition.kind, DefinitionKind::Clone(_) | DefinitionKind::Bundle(_))
        && let Some(pair) = pairs(&definition.meta).find(|pair| is_among(&pair.name, CLONE_META) && !is_repeat(pair))
    {
        let message = format!("{} has no effect on {}, which is not itself a clone", pair.name, definition.id);
        linter.warn("option-misplaced", pair.span, message, "Set it as a meta-attribute of the clone.");
    }
}

fn unused_health(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let mut attributes = cluster.nodes.iter().flat_map(|node| node.attributes.iter());
    if cluster.options.health.strategy == HealthStrategy::None
        && let Some(health) = attributes.find(|setting| setting.name.starts_with("#health"))
    {
        let message = format!("{} moves nothing by itself, because node-health-strategy is none", health.name);
        linter.notice(
            "option-unused",
            health.span,
            message,
            "Set node-health-strategy, for example to migrate-on-red.",
        );
    }
}

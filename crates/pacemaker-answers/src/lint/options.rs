//! Options that are misspelt, have a value that Pacemaker cannot read, or stand where they have no effect.

use base::options::{Home, KnownOption, OPTIONS, OptionValues};
use base::span::Span;
use base::words::{alternatives, nearest};
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Agent, Definition, DefinitionKind};
use pacemaker_cib::values::parse_bool;
use pacemaker_scheduler::cluster::HealthStrategy;
use rustc_hash::FxHashSet;

use super::Linter;

/// The kinds of block that hold options.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OptionBlock {
    Properties,
    Meta,
    OperationMeta,
    FenceParameters,
}

impl OptionBlock {
    fn of(home: Home) -> OptionBlock {
        match home {
            Home::Cluster => OptionBlock::Properties,
            Home::Resource | Home::ResourceOrAgent | Home::CloneOnly => OptionBlock::Meta,
            Home::Operation => OptionBlock::OperationMeta,
            Home::FenceDevice => OptionBlock::FenceParameters,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            OptionBlock::Properties => "Set it as a cluster property.",
            OptionBlock::Meta => "Set it as a meta-attribute of the resource, or among the resource defaults.",
            OptionBlock::OperationMeta => "Set it on an operation, or among the operation defaults.",
            OptionBlock::FenceParameters => "Set it as a parameter of the fence device.",
        }
    }
}

struct OptionLinter<'l, 'a> {
    linter: &'l mut Linter<'a>,
    /// Templates and references repeat a pair.
    seen: FxHashSet<Span>,
}

pub(super) fn check(linter: &mut Linter<'_>) {
    let (cib, definitions) = (&linter.cluster.cib, linter.definitions());
    unused_health(linter);
    let mut options = OptionLinter { linter, seen: FxHashSet::default() };
    options.check(&cib.properties, OptionBlock::Properties);
    options.check(&cib.resource_defaults, OptionBlock::Meta);
    options.check(&cib.operation_defaults, OptionBlock::OperationMeta);
    for (definition, outer) in definitions {
        options.check(&definition.meta, OptionBlock::Meta);
        options.parameters(definition);
        clone_options(options.linter, definition, outer);
    }
}

impl OptionLinter<'_, '_> {
    /// Agents keep data of their own among the options, so a name that is merely unknown is left alone.
    fn check(&mut self, sets: &[AttributeSet], block: OptionBlock) {
        for pair in AttributeSet::pairs(sets) {
            if !self.seen.insert(pair.span) && !pair.span.is_nowhere() {
                continue;
            }
            match KnownOption::named(&pair.name) {
                Some(option) if OptionBlock::of(option.home) == block => value(self.linter, pair, option),
                Some(option) if block == OptionBlock::OperationMeta && option.home == Home::ResourceOrAgent => {}
                Some(option) => self.misplaced(pair, OptionBlock::of(option.home)),
                None => self.misspelt(pair, block),
            }
        }
    }

    fn parameters(&mut self, definition: &Definition) {
        let is_fence_device = definition.agent().is_some_and(Agent::is_fence_device);
        for pair in AttributeSet::pairs(&definition.parameters) {
            let is_also_meta = || AttributeSet::pairs(&definition.meta).take(100).any(|meta| meta.name == pair.name);
            match Home::of(&pair.name) {
                Some(Home::Resource | Home::CloneOnly) if !is_also_meta() => self.misplaced(pair, OptionBlock::Meta),
                None if is_fence_device && pair.name.starts_with("pcmk") && !is_per_action(&pair.name) => {
                    self.misspelt(pair, OptionBlock::FenceParameters);
                }
                _ => {}
            }
        }
    }

    fn misplaced(&mut self, pair: &Setting, proper: OptionBlock) {
        let message = format!("{} has no effect where it is set", pair.name);
        self.linter.warn("option-misplaced", pair.span, message, proper.advice());
    }

    fn misspelt(&mut self, pair: &Setting, block: OptionBlock) {
        let known = OPTIONS.iter().filter(|option| OptionBlock::of(option.home) == block).flat_map(KnownOption::names);
        if let Some(near) = nearest(&pair.name, known) {
            let message = format!("Pacemaker has no option {}, so this has no effect", pair.name);
            self.linter.warn("option-misspelt", pair.span, message, &format!("Did you mean {near}?"));
        }
    }
}

/// Such as `pcmk_reboot_timeout`.
fn is_per_action(name: &str) -> bool {
    ["_action", "_timeout", "_retries"].iter().any(|suffix| name.ends_with(suffix))
}

fn value(linter: &mut Linter<'_>, pair: &Setting, option: &KnownOption) {
    let (name, value) = (pair.name.as_str(), pair.value.to_ascii_lowercase());
    let expected = match option.values {
        _ if value == "#default" || (value == "default" && option.home == Home::Resource) => return,
        OptionValues::OneOf(choices) if !choices.contains(&value.as_str()) => alternatives(choices),
        OptionValues::Boolean if parse_bool(&value).is_none() => "true or false".into(),
        OptionValues::Score if linter.cluster.options.score(&pair.value).is_none() => {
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
        Some((DefinitionKind::Clone(_), meta)) => AttributeSet::pairs(meta)
            .take(100)
            .any(|own| own.name.replace("master", "promoted") == pair.name.replace("master", "promoted")),
        Some(_) => true,
        None => false,
    };
    if !matches!(definition.kind, DefinitionKind::Clone(_) | DefinitionKind::Bundle(_))
        && let Some(pair) = AttributeSet::pairs(&definition.meta)
            .find(|pair| Home::of(&pair.name) == Some(Home::CloneOnly) && !is_repeat(pair))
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
        let remedy = "Set node-health-strategy, for example to migrate-on-red.";
        linter.notice("option-unused", health.span, message, remedy);
    }
}

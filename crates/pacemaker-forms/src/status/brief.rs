//! The brief layout counts the active resources of each agent. This tells which resources those are.

use base::diagnostic::Diagnostic;
use base::{Text, limits};
use compact_str::format_compact;
use input::element::Element;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::agent_parts;
use super::report::{Entry, EntryKind, Heading, Instance, Report, Scope, ShownRole, Tally};

/// The configured primitives that a tally can count.
#[derive(Default)]
struct Candidates {
    single: Vec<Text>,
    cloned: Vec<Text>,
}

/// Turns the tallies into entries. A resource that the configuration lacks is named after its agent.
pub(super) fn resolve(report: &mut Report, configuration: &Element) -> Result<Option<Diagnostic>, Diagnostic> {
    let tallies = std::mem::take(&mut report.tallies);
    let Some(first) = tallies.first() else { return Ok(None) };
    let count = tallies.iter().map(|it| it.active.max(it.total.unwrap_or(0))).fold(0, usize::saturating_add);
    limits::STATUS_RECORDS.check(count, first.span)?;
    let mut configured = candidates(configuration);
    let mut taken: FxHashSet<Text> = configuration.descendants().map(|element| element.id().into()).collect();
    let holders: FxHashMap<Text, usize> = (report.entries.iter().enumerate())
        .filter(|(_, entry)| entry.kind != EntryKind::Primitive)
        .map(|(position, entry)| (entry.id.clone(), position))
        .collect();
    let key = |tally: &Tally| (tally.scope.clone(), Text::from(agent_parts(&tally.agent)[2]));
    let mut alike = tallies.iter().into_group_map_by(|tally| key(tally));
    let mut guess = None;
    for (scope, agent) in tallies.iter().map(key).unique() {
        let lines = alike.remove(&(scope.clone(), agent.clone())).unwrap_or_default();
        let known = configured.remove(&(scope.clone(), agent.clone())).unwrap_or_default();
        if !is_certain(&lines, &known) {
            guess.get_or_insert(lines[0].span);
        }
        let mut numbers = 1_usize..;
        let mut make_up = || {
            let names = numbers.by_ref().map(|number| format_compact!("{}-{number}", agent.replace('/', "-")));
            names.into_iter().find(|name| taken.insert(name.clone())).unwrap_or_default()
        };
        let instances = match scope {
            Scope::Clone(_) => name_in_clone(&lines, known.cloned, &mut make_up),
            _ => name(&lines, known, &mut make_up),
        };
        match &scope {
            Scope::Group(id) | Scope::Clone(id) if holders.contains_key(id) => {
                report.entries[holders[id]].instances.extend(instances);
            }
            _ => report.entries.extend(instances.into_iter().map(|it| Entry::of_primitive(it, Heading::Inactive))),
        }
    }
    let message = "this brief status counts resources and does not name them, so which one runs where is a guess";
    Ok(guess.map(|span| Diagnostic::unread("status-brief", span, message).with_remedy("Run crm_mon without `-b`.")))
}

/// Under a node, the brief layout does not show roles either.
fn is_certain(lines: &[&Tally], known: &Candidates) -> bool {
    let mut active = lines.iter().filter(|line| line.active > 0);
    let all = known.single.len() + known.cloned.len();
    all > 0 && active.all(|line| line.active == all) && (known.single.is_empty() || lines.len() == 1 || all == 1)
}

fn name(lines: &[&Tally], known: Candidates, make_up: &mut dyn FnMut() -> Text) -> Vec<Instance> {
    let (mut instances, mut single) = (Vec::new(), known.single.into_iter());
    let instance =
        |id, line: &Tally| Instance { id, agent: line.agent.clone(), span: line.span, ..Instance::default() };
    for line in lines {
        let mut cloned = known.cloned.iter().cloned();
        for _ in 0..line.active {
            let id = cloned.next().or_else(|| single.next()).unwrap_or_else(&mut *make_up);
            instances.push(Instance { nodes: vec![line.node.clone()], ..instance(id, line) });
        }
    }
    if let Some(line) = lines.last() {
        for _ in instances.len()..line.total.unwrap_or(0) {
            let id = single.next().unwrap_or_else(&mut *make_up);
            instances.push(Instance { role: ShownRole::Stopped, ..instance(id, line) });
        }
    }
    instances
}

/// Each line is about another instance of a group, and counts from the same members.
fn name_in_clone(lines: &[&Tally], mut members: Vec<Text>, make_up: &mut dyn FnMut() -> Text) -> Vec<Instance> {
    let size = |line: &Tally| line.total.unwrap_or(0).max(line.active);
    let most = lines.iter().map(|line| size(line)).max().unwrap_or(0);
    members.resize_with(most.max(members.len()), make_up);
    let mut instances = Vec::new();
    for line in lines {
        for (position, id) in members.iter().take(size(line)).enumerate() {
            let member = Instance { id: id.clone(), agent: line.agent.clone(), span: line.span, ..Instance::default() };
            instances.push(if position < line.active {
                Instance { nodes: vec![line.node.clone()], ..member }
            } else {
                Instance { role: ShownRole::Stopped, ..member }
            });
        }
    }
    instances
}

fn candidates(configuration: &Element) -> FxHashMap<(Scope, Text), Candidates> {
    let mut all: FxHashMap<(Scope, Text), Candidates> = FxHashMap::default();
    for resource in configuration.children_named("resources").flat_map(|resources| &resources.children) {
        for primitive in resource.descendants().filter(|element| element.name == "primitive") {
            let own_scope = match resource.name.as_str() {
                "primitive" => Some(Scope::TopLevel),
                "group" => Some(Scope::Group(resource.id().into())),
                "clone" => Some(Scope::Clone(resource.id().into())),
                _ => None,
            };
            let is_cloned = !matches!(own_scope, Some(Scope::TopLevel | Scope::Group(_)));
            for scope in own_scope.into_iter().chain([Scope::All]) {
                let candidates = all.entry((scope, primitive.get("type").unwrap_or_default().into())).or_default();
                if is_cloned { &mut candidates.cloned } else { &mut candidates.single }.push(primitive.id().into());
            }
        }
    }
    all
}

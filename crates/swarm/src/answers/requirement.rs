//! Each thing that a service asks of a node, beside what the node has.

use std::borrow::Cow;

use base::span::Span;
use base::words::{alternatives, clip, count, list};
use report::Change;
use rustc_hash::FxHashSet;

use crate::answers::placement::{LoadBefore, Placed};
use crate::model::constraint::{Constraint, Key};
use crate::model::filter::{Filter, has_driver, runs_image};
use crate::model::node::{Node, Plugin, PluginKind, Role};
use crate::model::quantity;
use crate::model::service::{Mount, Written};
use crate::model::verdict::FilterResult;
use crate::schedule::ledger::{Ledger, Need, Reservable};

/// One test under a filter.
#[derive(Clone, Copy)]
pub enum Requirement<'a> {
    Ready,
    Resource(&'a Need, &'a Reservable),
    Driver(PluginKind, &'a str, Span),
    /// With its verdict on each node.
    Constraint(&'a Constraint, &'a Written, &'a [FilterResult]),
    /// The settings of a service that is known only by its tasks.
    Unlisted,
    Platform,
    Cap(u32, Span),
    ClusterVolume(&'a Mount),
}

/// A service, at the time that its nodes are judged.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub placed: Placed<'a>,
    pub when: When<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum When<'a> {
    /// Could the node take the service's first task, given those placed earlier?
    Before(&'a LoadBefore),
    /// Could it take one more, now that all services are in?
    After,
}

impl Requirement<'_> {
    pub fn filter(self) -> Filter {
        match self {
            Requirement::Ready => Filter::Ready,
            Requirement::Resource(_, resource) => resource.filter(),
            Requirement::Driver(..) => Filter::Plugin,
            Requirement::Constraint(..) | Requirement::Unlisted => Filter::Constraint,
            Requirement::Platform => Filter::Platform,
            Requirement::Cap(..) => Filter::MaxReplicas,
            Requirement::ClusterVolume(_) => Filter::ClusterVolume,
        }
    }

    pub fn span(self) -> Span {
        match self {
            Requirement::Resource(need, _) => need.span,
            Requirement::Driver(.., span) | Requirement::Cap(_, span) => span,
            Requirement::Constraint(_, written, _) => written.span,
            Requirement::ClusterVolume(mount) => mount.span,
            Requirement::Ready | Requirement::Unlisted | Requirement::Platform => Span::NOWHERE,
        }
    }

    /// A word or two for a node that fails it.
    pub fn keyword(self, node: &Node) -> Cow<'static, str> {
        match self {
            Requirement::Ready => node.condition().into(),
            Requirement::Resource(_, Reservable::Cpu) => "no CPU".into(),
            Requirement::Resource(_, Reservable::Memory) => "no memory".into(),
            Requirement::Resource(_, Reservable::Generic(kind)) => format!("no {kind}").into(),
            Requirement::Resource(_, Reservable::Port(_)) => "port taken".into(),
            Requirement::Driver(..) => "no plugin".into(),
            Requirement::Constraint(..) | Requirement::Unlisted => "constraint".into(),
            Requirement::Platform => "platform".into(),
            Requirement::Cap(..) => "at its cap".into(),
            Requirement::ClusterVolume(_) => "volume".into(),
        }
    }
}

impl Reservable {
    /// Such as `2 GiB` or `0.5 CPU`.
    pub fn amount(&self, amount: i64) -> String {
        match self {
            Reservable::Cpu => quantity::cpus(amount),
            Reservable::Memory => quantity::memory(amount),
            Reservable::Generic(kind) => format!("{amount} {kind}"),
            Reservable::Port(_) => amount.to_string(),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Reservable::Cpu => "CPU".into(),
            Reservable::Memory => "memory".into(),
            Reservable::Generic(kind) => kind.to_string(),
            Reservable::Port(socket) => format!("host port {socket}"),
        }
    }
}

impl<'a> Placed<'a> {
    /// In the order of the filters.
    pub fn requirements(self) -> Vec<Requirement<'a>> {
        let (service, demand, stock) = (self.service, self.demand, &self.placement.timeline.stock);
        let mut all = vec![Requirement::Ready];
        // A reservation of nothing matters only where a node is overcommitted.
        let overcommitted = |need: &Need| {
            self.placement.nodes().any(|node| self.placement.end.judge(stock, need, node, 0) == FilterResult::Fail)
        };
        let needs = demand.needs.iter().filter(|need| need.least > 0 || overcommitted(need));
        all.extend(needs.map(|need| Requirement::Resource(need, &stock.resources[need.resource])));
        // What is asked twice is one requirement.
        let mut seen = FxHashSet::default();
        let drivers = service.drivers().filter(|&(kind, driver, _)| kind == PluginKind::Log || seen.insert(driver));
        all.extend(drivers.map(|(kind, driver, span)| Requirement::Driver(kind, driver, span)));
        let constraints =
            self.constraints().zip(&demand.fit.matches).filter(|((_, written), _)| seen.insert(written.text.as_str()));
        all.extend(constraints.map(|((parsed, written), matches)| Requirement::Constraint(parsed, written, matches)));
        if !service.is_defined() {
            all.push(Requirement::Unlisted);
        }
        if !service.platforms.is_empty() {
            all.push(Requirement::Platform);
        }
        if demand.cap < u32::MAX {
            all.push(Requirement::Cap(demand.cap, service.max_per_node.span));
        }
        all.extend(service.cluster_volumes().map(Requirement::ClusterVolume));
        all.sort_by_key(|it| it.filter());
        all
    }

    pub fn constraints(self) -> impl Iterator<Item = (&'a Constraint, &'a Written)> {
        self.demand.fit.constraints.iter().zip(&self.service.constraints)
    }

    /// What is asked, as it would follow "needs".
    pub fn asks(self, requirement: Requirement<'_>) -> String {
        match requirement {
            Requirement::Ready => "a node that is ready and active".into(),
            Requirement::Resource(need, resource) if need.least == Need::IMPOSSIBLE => {
                format!("a {} by name", resource.name())
            }
            Requirement::Resource(need, Reservable::Memory) => format!("{} of memory", quantity::memory(need.least)),
            Requirement::Resource(_, port @ Reservable::Port(_)) => port.name(),
            Requirement::Resource(need, resource) => resource.amount(need.least),
            Requirement::Driver(PluginKind::Log, driver, _) => format!("the log driver {driver}"),
            Requirement::Driver(_, driver, _) => format!("the volume driver {driver}"),
            Requirement::Constraint(_, written, _) => clip(&base::conceal::constraint(written.text.trim())).into(),
            Requirement::Unlisted => "settings that were not given".into(),
            Requirement::Platform => {
                // Attestations are listed as platforms too.
                let platforms = self.service.platforms.iter().filter(|platform| platform.os != "unknown");
                format!("the platform {}", alternatives(platforms.map(|platform| platform.to_string())))
            }
            Requirement::Cap(cap, _) => format!("at most {} per node", count(cap as usize, "task")),
            Requirement::ClusterVolume(mount) => match mount.source.strip_prefix("group:") {
                Some(group) => format!("a cluster volume of the group {group}"),
                None => format!("the cluster volume {}", mount.source),
            },
        }
    }

    /// The what-if that takes a requirement away, or that makes a node meet it.
    pub fn undo(self, requirement: Requirement<'_>, node: Option<usize>) -> Option<Change> {
        let service = self.name().to_owned();
        let node = node.map(|node| self.placement.cluster.nodes[node].name.to_string());
        match requirement {
            Requirement::Ready => Some(Change::Online { node: node? }),
            Requirement::Constraint(_, written, _) => {
                Some(Change::Disable { constraint: written.text.to_string(), service: Some(service) })
            }
            Requirement::Resource(_, Reservable::Cpu) => Some(Change::ReserveCpu { service, cpus: "0".into() }),
            Requirement::Resource(_, Reservable::Memory) => Some(Change::ReserveMemory { service, memory: "0".into() }),
            Requirement::Cap(..) => Some(Change::MaxPerNode { service, tasks: 0 }),
            _ => None,
        }
    }
}

/// What a node has, for a cell and for a sentence.
pub(super) struct Observation {
    pub brief: String,
    /// It follows the node's name.
    pub predicate: String,
}

pub(super) fn observed(brief: impl Into<String>, predicate: impl Into<String>) -> Observation {
    Observation { brief: brief.into(), predicate: predicate.into() }
}

fn not_shown(what: &str) -> Observation {
    observed("unknown", format!("is listed without its {what}"))
}

impl<'a> Probe<'a> {
    fn node(self, node: usize) -> &'a Node {
        &self.placed.placement.cluster.nodes[node]
    }

    /// The load that counts, and how much of it to leave out as the service's own.
    fn load(self, need: &Need, node: usize) -> (&'a Ledger, i64) {
        match self.when {
            When::Before(moment) => {
                (&moment.shown, self.placed.holding(need.resource, node, self.placed.demand.kept[node]))
            }
            When::After => (&self.placed.placement.end, 0),
        }
    }

    #[inline]
    pub(super) fn judge(self, requirement: Requirement<'_>, node: usize) -> FilterResult {
        let Probe { placed, when } = self;
        match (requirement, when) {
            (Requirement::Ready, _) => FilterResult::of(self.node(node).takes_tasks()),
            (Requirement::Resource(need, _), When::Before(moment)) => placed.judge_need(need, moment, node),
            (Requirement::Resource(need, _), When::After) => {
                placed.placement.end.judge(&placed.placement.timeline.stock, need, node, 0)
            }
            (Requirement::Driver(kind, driver, _), _) => has_driver(self.node(node), kind, driver),
            (Requirement::Constraint(.., matches), _) => matches[node],
            (Requirement::Platform, _) => runs_image(self.node(node), placed.service),
            (Requirement::Cap(..), When::Before(_)) => FilterResult::Pass,
            (Requirement::Cap(cap, _), When::After) => FilterResult::of(placed.tasks[node] < cap),
            (Requirement::ClusterVolume(mount), _) => self.judge_volume(mount, node),
            (Requirement::Unlisted, _) => FilterResult::Unknown,
        }
    }

    /// Such as `needs 2 GiB of memory; w1 has 1.5 GiB free of 7.6 GiB`.
    pub(super) fn contrast(self, requirement: Requirement<'_>, node: usize) -> String {
        let verb = match requirement {
            Requirement::Ready => return self.fact(requirement, node),
            Requirement::Cap(..) => "allows ",
            _ => "needs ",
        };
        let (asked, observed) = (self.placed.asks(requirement), self.observe(requirement, node));
        [verb, &asked, "; ", &self.node(node).name, " ", &observed.predicate].concat()
    }

    /// Such as `w1 has zone=east`.
    pub(super) fn fact(self, requirement: Requirement<'_>, node: usize) -> String {
        format!("{} {}", self.node(node).name, self.observe(requirement, node).predicate)
    }

    pub(super) fn observe(self, requirement: Requirement<'_>, index: usize) -> Observation {
        let node = self.node(index);
        match requirement {
            Requirement::Ready => observed(node.condition(), format!("is {}", node.condition())),
            Requirement::Resource(need, resource) => self.observe_resource(need, resource, index),
            Requirement::Driver(kind, driver, _) => observe_drivers(node, kind, driver),
            Requirement::Constraint(constraint, ..) => observe_key(node, constraint),
            Requirement::Platform => match &node.platform {
                Some(platform) if platform.os.is_empty() => observed("none", "has reported no platform"),
                Some(platform) => observed(platform.to_string(), format!("is {platform}")),
                None => not_shown("platform"),
            },
            Requirement::Cap(cap, _) => {
                let tasks = self.placed.tasks[index];
                observed(format!("{tasks} of {cap}"), format!("runs {tasks}"))
            }
            Requirement::Unlisted => observed("unknown", "may or may not meet them"),
            Requirement::ClusterVolume(mount) => self.observe_volume(mount, index),
        }
    }

    fn observe_resource(self, need: &Need, resource: &Reservable, node: usize) -> Observation {
        let Some(total) = self.placed.placement.timeline.stock.amounts[need.resource][node] else {
            return not_shown(&resource.name());
        };
        let (ledger, aside) = self.load(need, node);
        let used = ledger.used(need.resource, node).saturating_sub(aside);
        let hidden = if self.placed.placement.strangers[node] {
            ", unless tasks of services that were not given hold it"
        } else {
            ""
        };
        let about = if total.rounding > 0 { "about " } else { "" };
        let [free, whole] =
            [total.value.saturating_sub(used).max(0), total.value].map(|amount| resource.amount(amount));
        match resource {
            Reservable::Port(_) if used > 0 => {
                let holder = self.holders(need, node).next().map_or("another service", |(holder, _)| holder.name());
                observed("taken", format!("has given it to {holder}"))
            }
            Reservable::Port(_) => observed("free", format!("has it free{hidden}")),
            _ if total.value == 0 => {
                let kinds =
                    self.node(node).generic.iter().flatten().filter(|_| matches!(resource, Reservable::Generic(_)));
                let others = list(kinds.filter(|(_, count)| *count > 0).take(6).map(|(kind, _)| clip(kind)));
                let only = if others.is_empty() { "" } else { ", only " };
                observed("none", format!("offers no {}{only}{others}", resource.name()))
            }
            _ if used == 0 && hidden.is_empty() => {
                observed(format!("{free} free"), format!("has {about}{whole} in all"))
            }
            _ if used == 0 => observed(format!("≤ {free} free"), format!("has {about}{whole} free{hidden}")),
            _ => observed(format!("{free} free"), format!("has {about}{free} free of {whole}")),
        }
    }

    /// The services that hold some of a resource on a node, with how much.
    pub(super) fn holders(self, need: &Need, node: usize) -> impl Iterator<Item = (Placed<'a>, i64)> {
        let (placement, own) = (self.placed.placement, self.placed.index);
        placement.takers[need.resource].iter().filter_map(move |&(index, need)| {
            let other = placement.service(index);
            let tasks = match self.when {
                When::Before(_) if index == own => 0,
                When::Before(_) if placement.turns[index] > placement.turns[own] => other.demand.kept[node],
                _ => other.tasks[node],
            };
            if tasks > 0 {
                Some((other, other.holding(need.resource, node, tasks))).filter(|it| it.1 > 0)
            } else {
                None
            }
        })
    }
}

fn observe_drivers(node: &Node, kind: PluginKind, driver: &str) -> Observation {
    let Some(plugins) = &node.plugins else { return not_shown("plugins") };
    match has_driver(node, kind, driver) {
        _ if plugins.provide(kind, driver) => observed("installed", "has it"),
        FilterResult::Pass => observed("not tested", "is not tested for it"),
        _ if plugins.of(kind).is_empty() => observed("missing", "has none"),
        _ => observed("missing", format!("has only {}", some_names(plugins.of(kind)))),
    }
}

/// As `list` would, without making a text of each name that it leaves out.
fn some_names(plugins: &[Plugin]) -> String {
    let (named, rest) = plugins.split_at(if plugins.len() > 6 { 5 } else { plugins.len() });
    let more = if rest.is_empty() { None } else { Some(format!("{} more", rest.len()).into()) };
    list(named.iter().map(|plugin| clip(&plugin.name)).chain(more))
}

fn observe_key(node: &Node, constraint: &Constraint) -> Observation {
    let key = &constraint.key;
    match (key, key.value_on(node).map(|value| clip(key.shown(value))).as_deref()) {
        (Key::Unknown(_), _) => observed("no such key", "cannot match, as Swarm has no such key"),
        (Key::Label(_), None) => not_shown("labels"),
        (Key::Ip, None) => not_shown("address"),
        (_, None) => not_shown("platform"),
        (Key::Label(label), Some(""))
            if label.owner.labels(node).is_some_and(|labels| labels.get(&label.name).is_some()) =>
        {
            observed("empty", format!("has the label {} with no value", label.name))
        }
        (Key::Label(label), Some("")) => observed("no label", format!("has no label {}", label.name)),
        (Key::Label(label), Some(value)) => observed(value, format!("has {}={value}", label.name)),
        (_, Some("")) => observed("none", format!("has no {key}")),
        (Key::Role, _) if node.role == Role::PresumedWorker => {
            observed("worker?", "is a worker, unless it is just being promoted")
        }
        (Key::Role, Some(role)) => observed(role, format!("is a {role}")),
        (Key::Hostname, Some(name)) if name != node.name => observed(name, format!("is named {name}")),
        (Key::Hostname, Some(name)) if constraint.names(name) => observed(name, "is that host"),
        (Key::Hostname, Some(name)) => observed(name, "is another host"),
        (Key::Id, Some(id)) => observed(id, format!("has the ID {id}")),
        (Key::Ip, Some(address)) => observed(address, format!("has the address {address}")),
        (Key::Os | Key::Architecture, Some(value)) => observed(value, format!("reports {value}")),
    }
}

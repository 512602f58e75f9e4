//! Actions, and the links between them.

use std::ops::{Index, IndexMut};

use pacemaker_cib::ids::{ActionId, IndexVec, NodeId, ResourceId, index_vec};

use super::{Implied, Reason, Stall};
use crate::cluster::Cluster;

/// What an action does. For a group, clone or bundle, `Start` is the moment at which its parts may begin to start
/// and `Started` the moment at which all have; and likewise for the other three pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionKind {
    Start,
    Started,
    Stop,
    Stopped,
    Promote,
    Promoted,
    Demote,
    Demoted,
    MigrateTo,
    MigrateFrom,
    Reload,
    Probe,
    Fence(Method),
    Shutdown,
    /// The moment at which this many of the actions before it are done.
    Enough(usize),
    /// The moment at which all fencing is done.
    Fenced,
    /// The moment at which all that leaves a node has left.
    Vacated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Reboot,
    Off,
    On,
}

/// What a link does, besides putting one action first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkEffect {
    /// If the first is needed, so is the second.
    Triggers,
    /// The first is a stop, and is needed if the second is. It is also needed if the resource cannot start again.
    Restarts,
    /// The first is a dependent's stop. If the second is a full stop, the first cannot be part of a migration.
    MakesWay,
    /// The first is a demotion, and is needed if a promoted resource stops.
    Demotes,
    /// The first counts toward an `Enough`.
    Counts,
    /// If the first cannot run, neither can the second.
    Enables,
    /// The first is a stage of a migration, which stands or falls with the second.
    Migrates,
    /// If the first, a migration, cannot run, the second is a real start.
    FallsBack,
    /// Only the order. Pacemaker drops any later link between the same two actions that also has this effect.
    Precedes,
    /// Like `Enables`, but what is running already is left alone.
    Gates,
    /// The first is a reload, and is dropped if the second is needed.
    Supersedes,
}

/// The effects of one link. They apply in turn, so list them in the order that `LinkEffect` declares them.
pub type Effects = &'static [LinkEffect];

/// That an action is needed, that it cannot run, or that its turn never comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionFact {
    Needed(ActionId),
    Blocked(ActionId),
    Stalled(ActionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Why {
    pub reason: Reason,
    /// What it follows from. A root cause has nothing here.
    pub source: Option<ActionFact>,
}

#[derive(Clone, Debug)]
pub struct PlannedAction {
    pub step: ActionKind,
    pub resource: Option<ResourceId>,
    pub node: Option<NodeId>,
    pub need: Option<Why>,
    pub obstacle: Option<Why>,
    pub stall: Option<Stall>,
    /// No agent runs for it: it is a moment, or fencing or a migration takes its place.
    pub is_notional: bool,
    /// It is part of a live migration, or does not stand in the way of one.
    pub migrates: bool,
    pub inputs: Vec<Prerequisite>,
    pub followers: Vec<ActionId>,
}

/// A link, as the later action holds it.
#[derive(Clone, Copy, Debug)]
pub struct Prerequisite {
    pub first: ActionId,
    pub effects: Effects,
    pub reason: Reason,
    /// The link is ignored. Usually `first` begins a group, clone or bundle, and a link from its end replaces this.
    pub is_replaced: bool,
    heeded_at: Version,
}

#[derive(Clone, Debug)]
pub struct ActionGraph {
    actions: IndexVec<ActionId, PlannedAction>,
    by_resource: IndexVec<ResourceId, Vec<ActionId>>,
    pub link_count: usize,
    roots: IndexVec<ResourceId, ResourceId>,
    /// When each family last changed. A family is all the actions of one top-level resource.
    changed_at: IndexVec<ResourceId, Version>,
    version: Version,
}

/// Counts the changes of the graph, so that what cannot have changed is not worked out again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u64);

impl ActionKind {
    /// The moment at which this is complete for a group, clone or bundle.
    pub fn completion(self) -> ActionKind {
        match self {
            ActionKind::Start => ActionKind::Started,
            ActionKind::Stop => ActionKind::Stopped,
            ActionKind::Promote => ActionKind::Promoted,
            ActionKind::Demote => ActionKind::Demoted,
            other => other,
        }
    }

    /// What a primitive does toward this moment.
    pub fn operation(self) -> ActionKind {
        match self {
            ActionKind::Started => ActionKind::Start,
            ActionKind::Stopped => ActionKind::Stop,
            ActionKind::Promoted => ActionKind::Promote,
            ActionKind::Demoted => ActionKind::Demote,
            other => other,
        }
    }

    pub fn changes_role(self) -> bool {
        matches!(self.operation(), ActionKind::Promote | ActionKind::Demote)
    }
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Reboot => "reboot",
            Method::Off => "off",
            Method::On => "on",
        }
    }
}

impl ActionFact {
    pub fn action(self) -> ActionId {
        let (ActionFact::Needed(action) | ActionFact::Blocked(action) | ActionFact::Stalled(action)) = self;
        action
    }
}

impl Why {
    pub fn after(source: ActionFact, reason: impl Into<Reason>) -> Why {
        Why { reason: reason.into(), source: Some(source) }
    }
}

impl From<Reason> for Why {
    fn from(reason: Reason) -> Why {
        Why { reason, source: None }
    }
}

impl PlannedAction {
    pub fn is_needed(&self) -> bool {
        self.need.is_some()
    }

    pub fn can_run(&self) -> bool {
        self.obstacle.is_none()
    }

    /// Whether Pacemaker schedules it.
    pub fn happens(&self) -> bool {
        self.is_needed() && self.can_run()
    }

    pub fn completes(&self) -> bool {
        self.happens() && self.stall.is_none()
    }
}

impl ActionGraph {
    pub fn new(cluster: &Cluster) -> ActionGraph {
        let resources = cluster.resources.len();
        ActionGraph {
            // Nearly every resource has a start and a stop.
            actions: IndexVec::with_capacity(2 * resources),
            by_resource: index_vec![Vec::new(); resources],
            link_count: 0,
            roots: cluster.resource_ids().map(|id| cluster.root(id)).collect(),
            changed_at: index_vec![Version::default(); resources + 1],
            version: Version::default(),
        }
    }

    /// Marks the action as needed. If it is already, it keeps its earlier cause.
    pub fn require(&mut self, action: ActionId, why: impl Into<Why>) {
        if !self[action].is_needed() {
            self[action].need = Some(why.into());
        }
    }

    pub fn block(&mut self, action: ActionId, why: impl Into<Why>) {
        if self[action].can_run() {
            self[action].obstacle = Some(why.into());
        }
    }

    pub fn bar_migration(&mut self, action: ActionId) {
        if self[action].migrates {
            self[action].migrates = false;
        }
    }

    /// When any action of the same top-level resource was last touched.
    pub fn version_of(&self, action: ActionId) -> Version {
        self.changed_at[self.family(action)]
    }

    /// Returns a link of `then` and marks it as applied. `None` if it is replaced, or neither end has changed since.
    pub fn take_if_due(&mut self, then: ActionId, index: usize) -> Option<Prerequisite> {
        let input = &self[then].inputs[index];
        if input.is_replaced || input.heeded_at >= self.version_of(input.first).max(self.version_of(then)) {
            return None;
        }
        let input = &mut self.actions[then].inputs[index];
        input.heeded_at = self.version;
        Some(*input)
    }

    /// The actions that belong to no resource make one family.
    fn family(&self, action: ActionId) -> usize {
        self[action].resource.map_or(self.roots.len(), |resource| self.roots[resource].index())
    }

    /// A new action, which can run and is not needed.
    pub fn add(&mut self, step: ActionKind, resource: Option<ResourceId>, node: Option<NodeId>) -> ActionId {
        let id = self.actions.push(PlannedAction {
            step,
            resource,
            node,
            need: None,
            obstacle: None,
            stall: None,
            is_notional: false,
            migrates: false,
            inputs: Vec::new(),
            followers: Vec::new(),
        });
        if let Some(resource) = resource {
            self.by_resource[resource].push(id);
        }
        id
    }

    pub fn add_moment(&mut self, step: ActionKind, resource: Option<ResourceId>) -> ActionId {
        let moment = self.add(step, resource, None);
        self[moment].is_notional = true;
        moment
    }

    /// Oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ActionId> + ExactSizeIterator + use<> {
        (0..self.actions.len()).map(ActionId::new)
    }

    /// Oldest first.
    pub fn of(&self, resource: ResourceId) -> &[ActionId] {
        &self.by_resource[resource]
    }

    /// Oldest first.
    pub fn all(&self, resource: ResourceId, step: ActionKind) -> impl DoubleEndedIterator<Item = ActionId> + '_ {
        self.by_resource[resource].iter().copied().filter(move |&id| self[id].step == step)
    }

    /// The oldest action that is on `node` or has no node yet. Without a node, any will do.
    pub fn find(&self, resource: ResourceId, step: ActionKind, node: Option<NodeId>) -> Option<ActionId> {
        self.all(resource, step).find(|&id| node.is_none() || self[id].node.is_none() || self[id].node == node)
    }

    /// The newest action on `node`. Without a node, any will do.
    pub fn latest(&self, resource: ResourceId, step: ActionKind, node: Option<NodeId>) -> Option<ActionId> {
        self.all(resource, step).rfind(|&id| node.is_none() || self[id].node == node)
    }

    pub fn why(&self, fact: ActionFact) -> Option<Why> {
        match fact {
            ActionFact::Needed(action) => self[action].need,
            ActionFact::Blocked(action) => self[action].obstacle,
            ActionFact::Stalled(action) => self[action].stall.map(|stall| Reason::Stall(stall).into()),
        }
    }

    /// The links that an action really waits on, once all is settled.
    pub fn awaited(&self, action: ActionId) -> impl Iterator<Item = &Prerequisite> {
        self[action].inputs.iter().filter(|input| {
            let first = &self[input.first];
            // Order passes through moments of the whole cluster, and through the idle instances of an ordered clone.
            let passes_on =
                (first.resource.is_none() && !matches!(first.step, ActionKind::Fence(_)) && first.can_run())
                    || input.reason == Implied::Instances.into();
            let only_tidies_up = first.step == ActionKind::Stop && first.migrates && first.node.is_some();
            !input.is_replaced
                && (first.happens() || passes_on)
                && !(only_tidies_up && input.effects == [LinkEffect::Precedes])
        })
    }

    /// Tells whether the link is new. It is dropped whole if the two have a link that shares an effect with it.
    pub fn link(&mut self, first: ActionId, then: ActionId, effects: Effects, reason: Reason) -> bool {
        let (followers, inputs) = (&self[first].followers, &self[then].inputs);
        let overlaps = |other: Effects| other == effects || other.iter().any(|effect| effects.contains(effect));
        let may_be_linked = followers.len() > inputs.len() || followers.contains(&then);
        if first == then || (may_be_linked && inputs.iter().any(|it| it.first == first && overlaps(it.effects))) {
            return false;
        }
        self[first].followers.push(then);
        self[then].inputs.push(Prerequisite {
            first,
            effects,
            reason,
            is_replaced: false,
            heeded_at: Version::default(),
        });
        self.link_count += 1;
        true
    }
}

impl Index<ActionId> for ActionGraph {
    type Output = PlannedAction;

    #[inline]
    fn index(&self, id: ActionId) -> &PlannedAction {
        &self.actions[id]
    }
}

impl IndexMut<ActionId> for ActionGraph {
    fn index_mut(&mut self, id: ActionId) -> &mut PlannedAction {
        let family = self.family(id);
        self.version.0 += 1;
        self.changed_at[family] = self.version;
        &mut self.actions[id]
    }
}

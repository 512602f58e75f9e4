//! The copies of one promotable primitive's data, and what happens to them whatever the agent.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base::Text;
use base::prefixes::promotion_score_name;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::values::parse_score;
use pacemaker_scheduler::cluster::{AttributeTarget, Management};
use pacemaker_scheduler::schedule::Schedule;

use super::writing::{FenceRule, Note};
use super::{Agents, Model, Reason};

#[derive(Clone, Debug)]
pub(crate) struct Replication {
    pub primitive: Text,
    /// The clone or bundle.
    pub(super) whole: Text,
    pub(super) model: Arc<dyn Model>,
    /// The node attributes that the model sets, with the promotion score first.
    pub(super) names: Vec<Text>,
    /// None is ever removed, so a position names one for good.
    pub(super) members: Vec<Member>,
    pub(super) last_primary: Option<usize>,
    /// Nothing ran in the input, and nothing has been promoted since. The copies count as equal.
    pub(super) is_new: bool,
    pub(super) is_assumed_healthy: bool,
    is_monitored: bool,
    pub(super) rule: FenceRule,
    pub(super) failures: Vec<ModelledFailure>,
}

/// A node that has a copy. In a bundle that keeps its attributes on the host, it is the host.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub node: Text,
    /// The members of one site hold one copy between them.
    pub site: Text,
    pub is_up: bool,
    /// The instance and the node that it is active on, in the schedule last observed.
    pub seat: Option<(ResourceId, NodeId)>,
    pub activity: Activity,
    pub has_failed: bool,
    /// It went without being stopped, and has not caught up since.
    pub is_lost: bool,
    pub data: Data,
    /// It goes before its equals: the synchronous standby, a site's name server, the last to leave Galera.
    pub is_first_in_line: bool,
    /// The input scores it although nothing runs. That score stands until the first promotion.
    pub has_opening_score: bool,
    pub notes: Vec<Note>,
    /// The attributes that what-ifs have set. The model leaves them alone until the instance changes its role.
    pub overruled: Vec<Text>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Stopped,
    Unpromoted,
    Promoted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Data {
    #[default]
    InSync,
    /// It has missed writes, and catches up once it meets a source.
    Behind,
    /// The input says that it is out of sync, and does not say why. It stays so until it is restarted.
    Lagging,
    /// It runs, and holds back until another member shows up or is promoted.
    Waiting,
    /// A former primary, which only an administrator can make a secondary.
    Diverged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Start,
    Stop,
    Promote,
    Demote,
    /// It is gone without a stop: its node has died, or is on the other side of a split.
    Vanish,
}

#[derive(Clone, Debug)]
pub(super) struct ModelledFailure {
    pub node: Text,
    pub task: Task,
    pub reason: Reason,
}

/// All that bears on what the model does next. The reasons that it has given do not.
impl Hash for Replication {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.last_primary, self.is_new, &self.rule.spares, self.rule.is_written).hash(hasher);
        for it in &self.members {
            (&it.node, it.is_up, it.activity as u8, it.data as u8, it.has_failed, it.is_lost).hash(hasher);
            (it.is_first_in_line, it.has_opening_score, &it.overruled).hash(hasher);
            it.notes.iter().for_each(|note| (&note.name, &note.value, note.is_written).hash(hasher));
        }
    }
}

impl Action {
    pub(crate) fn of(task: &Task) -> Option<Action> {
        match task {
            Task::Start | Task::MigrateFrom => Some(Action::Start),
            Task::Stop => Some(Action::Stop),
            Task::Promote => Some(Action::Promote),
            Task::Demote => Some(Action::Demote),
            _ => None,
        }
    }
}

impl Member {
    /// As Pacemaker sees it, failed or not.
    pub(super) fn is_active(&self) -> bool {
        self.activity != Activity::Stopped
    }

    pub(super) fn is_promoted(&self) -> bool {
        self.activity == Activity::Promoted
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_active() && !self.has_failed
    }

    pub(super) fn runs_in_sync(&self) -> bool {
        self.is_running() && self.data == Data::InSync
    }

    pub(super) fn catch_up(&mut self) {
        (self.data, self.is_lost) = (Data::InSync, false);
    }
}

impl Replication {
    pub(super) fn new(primitive: &str, whole: Text, model: Arc<dyn Model>) -> Replication {
        let mut replication = Replication {
            primitive: primitive.into(),
            whole,
            model: Arc::clone(&model),
            names: vec![promotion_score_name(primitive)],
            members: Vec::new(),
            last_primary: None,
            is_new: false,
            is_assumed_healthy: false,
            is_monitored: true,
            rule: FenceRule::default(),
            failures: Vec::new(),
        };
        let others = model.attributes(&replication, &Member::default());
        replication.names.extend(others.into_iter().map(|attribute| attribute.name));
        replication
    }

    pub(crate) fn score_name(&self) -> &Text {
        &self.names[0]
    }

    /// A node that is new to it has missed whatever a primary has written.
    pub(crate) fn member(&mut self, node: &str) -> usize {
        self.members.iter().position(|member| member.node == node).unwrap_or_else(|| {
            let data = if self.last_primary.is_some() && !self.is_new { Data::Behind } else { Data::InSync };
            self.members.push(Member { node: node.into(), site: node.into(), is_up: true, data, ..Member::default() });
            self.members.len() - 1
        })
    }

    pub(super) fn peers<'a>(&'a self, member: &'a Member) -> impl Iterator<Item = &'a Member> + Clone {
        self.members.iter().filter(|other| other.node != member.node)
    }

    pub(super) fn has_primary(&self) -> bool {
        self.members.iter().any(|member| member.is_promoted() && !member.has_failed)
    }

    pub(super) fn was_primary(&self, member: &Member) -> bool {
        self.last_primary.is_some_and(|at| self.members[at].node == member.node)
    }

    pub(super) fn follow_primary(&mut self) {
        if self.has_primary() {
            for member in self.members.iter_mut().filter(|member| !member.is_promoted()) {
                match member.data {
                    Data::Behind | Data::Waiting if member.is_running() => member.catch_up(),
                    Data::InSync if !member.is_running() => member.data = Data::Behind,
                    _ => {}
                }
            }
        }
    }

    /// The members that Pacemaker takes to be running although they cannot follow the new primary.
    pub(super) fn diverged(&self, reason: Reason) -> Vec<(usize, Reason)> {
        let members = self.members.iter().enumerate();
        members.filter(|(_, it)| it.is_running() && it.data == Data::Diverged).map(|(at, _)| (at, reason)).collect()
    }

    pub(crate) fn act(&mut self, at: usize, action: Action) -> Result<(), Reason> {
        if action == Action::Start && self.members[at].data == Data::Lagging && !self.is_new {
            self.members[at].data = Data::Behind;
        }
        if action == Action::Promote && self.is_new {
            (0..self.members.len()).for_each(|at| self.release_opening_score(at));
        }
        if action != Action::Start {
            self.release_overruled(at);
        }
        Arc::clone(&self.model).act(self, at, action)?;
        let member = &mut self.members[at];
        member.has_failed &= action == Action::Demote;
        match action {
            Action::Start => {
                (member.activity, member.is_up) = (Activity::Unpromoted, true);
                member.is_lost &= member.data != Data::InSync;
            }
            Action::Demote => member.activity = Activity::Unpromoted,
            Action::Stop => (member.activity, member.seat) = (Activity::Stopped, None),
            Action::Vanish => (member.activity, member.seat, member.is_lost) = (Activity::Stopped, None, true),
            Action::Promote => {
                member.activity = Activity::Promoted;
                member.catch_up();
                (self.last_primary, self.is_new) = (Some(at), false);
            }
        }
        Ok(())
    }

    pub(crate) fn seat(&mut self, at: usize, instance: ResourceId, node: NodeId) {
        self.members[at].seat = Some((instance, node));
    }

    /// A monitor has found the instance dead.
    pub(crate) fn fail(&mut self, at: usize) {
        self.release_overruled(at);
        self.members[at].has_failed = true;
    }

    /// Gives the instances whose monitor fails.
    pub(crate) fn monitor(&mut self) -> Vec<(ResourceId, NodeId, Reason)> {
        if !self.is_monitored {
            return Vec::new();
        }
        let failing = Arc::clone(&self.model).monitor(self);
        let seated = |(at, reason): (usize, Reason)| {
            let (instance, node) = self.members[at].seat?;
            self.fail(at);
            Some((instance, node, reason))
        };
        failing.into_iter().filter_map(seated).collect()
    }

    pub(crate) fn note_failure(&mut self, node: Text, task: Task, reason: Reason) {
        self.failures.push(ModelledFailure { node, task, reason });
    }

    /// A what-if has set a node's attribute, or with no node a cluster property. Tells whether the model minds.
    pub(crate) fn overrule(&mut self, node: Option<&str>, name: &str, value: Option<&str>) -> bool {
        let is_own = self.names.iter().any(|it| it == name);
        if let Some(node) = node.filter(|_| is_own) {
            self.member(node);
        }
        let (model, is_score, mut minds) = (Arc::clone(&self.model), self.score_name() == name, false);
        for member in self.members.iter_mut().filter(|member| node.is_none_or(|node| member.node == node)) {
            if is_own && node.is_some() {
                member.notes.retain(|note| note.name != name);
                member.overruled.push(name.into());
            }
            let is_in_sync = if is_score && node.is_some() {
                Some(value.and_then(parse_score).is_some_and(|score| !score.is_negative()))
            } else if model.sync_records(member).iter().any(|it| it == name) {
                value.and_then(|value| model.is_in_sync_by(value))
            } else {
                None
            };
            match is_in_sync {
                Some(true) => member.catch_up(),
                Some(false) if !member.is_promoted() && member.data != Data::Diverged => member.data = Data::Lagging,
                _ => {}
            }
            minds |= is_in_sync.is_some() && !is_score;
        }
        minds
    }

    /// Takes in where the instances are active. What has gone since without a stop has vanished.
    fn observe(&mut self, schedule: &Schedule, instances: &[ResourceId]) {
        let Schedule { cluster, state, .. } = schedule;
        let before: Vec<Activity> = self.members.iter().map(|member| member.activity).collect();
        self.take_in(schedule, instances);
        for at in 0..self.members.len() {
            let is_sound = |node: NodeId| state.nodes[node].is_sound();
            let member = &mut self.members[at];
            member.is_up = cluster.node_named(&member.node).is_some_and(is_sound);
            if member.is_up && member.seat.is_some_and(|(_, node)| is_sound(node)) {
                continue;
            }
            // In a new cluster, what is taken to be healthy has yet to be started.
            let was = before.get(at).copied().unwrap_or(member.activity);
            if was == Activity::Stopped || (self.is_new && member.is_up) {
                (member.activity, member.seat, member.has_failed) = (Activity::Stopped, None, false);
            } else {
                member.activity = was;
                _ = self.act(at, Action::Vanish);
                self.members[at].forget_transient();
            }
        }
        for (at, was) in before.into_iter().enumerate() {
            if was == Activity::Stopped && self.members[at].is_active() {
                // It brings attributes that were set out of this side's sight.
                self.members[at].notes.clear();
                if self.members[at].is_promoted() {
                    self.meet_other_primary(at);
                }
            }
        }
    }

    /// A split has healed, and the member was promoted on another side. Two histories cannot be merged.
    fn meet_other_primary(&mut self, at: usize) {
        if self.peers(&self.members[at]).any(Member::is_promoted) {
            self.members[at].data = Data::Diverged;
        } else {
            self.members[at].catch_up();
            _ = self.act(at, Action::Promote);
        }
    }

    /// As the status has it, also on nodes whose state is unknown.
    pub(super) fn take_in(&mut self, schedule: &Schedule, instances: &[ResourceId]) {
        let Schedule { cluster, state, .. } = schedule;
        for member in &mut self.members {
            (member.activity, member.seat, member.has_failed) = (Activity::Stopped, None, false);
        }
        self.is_monitored = instances.iter().any(|&id| state.resources[id].management != Management::Maintenance);
        for &instance in instances {
            let own = &state.resources[instance];
            for &node in &own.active_on {
                let at = self.member(&cluster.nodes[holder(schedule, instance, node, Action::Stop)].name);
                let member = &mut self.members[at];
                member.activity = if own.role == Role::Promoted { Activity::Promoted } else { Activity::Unpromoted };
                (member.seat, member.has_failed) = (Some((instance, node)), own.has_failed());
            }
        }
    }
}

impl Agents {
    pub(crate) fn observe(&mut self, schedule: &Schedule) {
        let cluster = &schedule.cluster;
        let mut instances = vec![Vec::new(); self.all().len()];
        for id in cluster.resource_ids().filter(|&id| cluster.resources[id].parent.is_some()) {
            if let Some(at) = self.position(cluster.resources[id].base_name()) {
                instances[at].push(id);
            }
        }
        for (replication, instances) in self.all_mut().iter_mut().zip(instances) {
            replication.observe(schedule, &instances);
        }
    }
}

/// The node that keeps the attributes of an instance on `node`, at the time of the action.
pub(crate) fn holder(schedule: &Schedule, instance: ResourceId, node: NodeId, action: Action) -> NodeId {
    let Schedule { cluster, state, assignment, .. } = schedule;
    let goes_by_host = cluster.resources[instance].settings.attribute_target == AttributeTarget::Host;
    let Some(launcher) = cluster.nodes[node].launcher().filter(|_| goes_by_host) else { return node };
    let (present, next) = (state.resources[launcher].active_on.first().copied(), assignment.node(cluster, launcher));
    let host = if matches!(action, Action::Start | Action::Promote) { next.or(present) } else { present.or(next) };
    host.unwrap_or(node)
}

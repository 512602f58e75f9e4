//! What the input tells of each copy, and a healthy start where it tells nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::Text;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_score;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;

use super::replication::Activity;
use super::writing::{Note, put};
use super::{Action, Agents, Data, Member, Primitive, Reason, Replication, Value, holder, maker_for};

/// The records that an agent has left in the input.
pub(super) struct Given<'a> {
    pub cluster: &'a Cluster,
    /// The status has only stand-ins for the scores.
    hides_scores: bool,
}

impl<'a> Given<'a> {
    pub(super) fn attributes(&self, member: &Member) -> Option<&'a Attributes> {
        self.cluster.node_named(&member.node).map(|node| &self.cluster.nodes[node].attributes)
    }

    pub(super) fn attribute(&self, member: &Member, name: &str) -> Option<&'a str> {
        self.attributes(member)?.get(name)
    }

    pub(super) fn property(&self, name: &str) -> Option<&'a str> {
        AttributeSet::pairs(&self.cluster.cib.properties).find(|it| it.name == name).map(|it| it.value.as_str())
    }

    pub(super) fn score(&self, replication: &Replication, member: &Member) -> Option<Score> {
        let name = replication.score_name();
        if !self.hides_scores {
            return parse_score(self.attribute(member, name)?);
        }
        let entry = self.cluster.cib.nodes.iter().find(|entry| entry.name == member.node)?;
        parse_score(&AttributeSet::pairs(&entry.attributes).find(|it| it.name == *name)?.value)
    }

    /// The one member with the highest promotion score, if that is at least `least`.
    pub(super) fn favourite(&self, replication: &Replication, least: i64) -> Option<usize> {
        let scores: Vec<Option<Score>> = replication.members.iter().map(|it| self.score(replication, it)).collect();
        let best = scores.iter().copied().max()?.filter(|&best| best >= Score::new(least));
        let mut holders = (0..scores.len()).filter(|&at| best.is_some() && scores[at] == best);
        holders.next().filter(|_| holders.next().is_none())
    }
}

impl Agents {
    /// Reads the CIB of `schedule`, and changes nothing.
    pub(crate) fn read(schedule: &Schedule) -> Agents {
        let given = Given { cluster: &schedule.cluster, hides_scores: false };
        let read = |instances: &Vec<ResourceId>| {
            let mut replication = Replication::read(schedule, instances, &given, &[])?;
            replication.take_as_given(&given);
            Some(replication)
        };
        Agents { replications: Some(Arc::new(instances(&schedule.cluster).values().filter_map(read).collect())) }
    }

    /// Reads a CIB that lacks what agents set, and gives it what they would set in a healthy cluster.
    pub(crate) fn assume_healthy(schedule: &Schedule, cib: &mut Arc<Cib>) -> Agents {
        let coverage = cib.status.coverage;
        let given = Given { cluster: &schedule.cluster, hides_scores: coverage == Coverage::NoAttributes };
        let read = |instances: &Vec<ResourceId>| {
            let coming = if coverage == Coverage::NoStatus { destinations(schedule, instances) } else { Vec::new() };
            let mut replication = Replication::read(schedule, instances, &given, &coming)?;
            // Status output that shows no promoted instance shows that all is not well.
            if coverage == Coverage::NoStatus || replication.members.iter().any(Member::is_promoted) {
                replication.fill_in(&given, cib);
            } else {
                replication.take_as_given(&given);
            }
            Some(replication)
        };
        Agents { replications: Some(Arc::new(instances(&schedule.cluster).values().filter_map(read).collect())) }
    }
}

/// The instances of each primitive that a model may stand for, by its name.
fn instances(cluster: &Cluster) -> BTreeMap<&str, Vec<ResourceId>> {
    let mut instances: BTreeMap<&str, Vec<ResourceId>> = BTreeMap::new();
    for id in cluster.resource_ids() {
        let resource = &cluster.resources[id];
        if resource.agent().and_then(maker_for).is_some() && cluster.can_be_promoted(id) && !resource.settings.unique {
            instances.entry(resource.base_name()).or_default().push(id);
        }
    }
    instances
}

/// The cluster nodes that the instances are about to start on. If none can start yet, any node may get one.
fn destinations(schedule: &Schedule, instances: &[ResourceId]) -> Vec<NodeId> {
    let Schedule { cluster, state, assignment, .. } = schedule;
    let placed = |&id: &ResourceId| Some(holder(schedule, id, assignment.node(cluster, id)?, Action::Start));
    let mut nodes: Vec<NodeId> = instances.iter().filter_map(placed).collect();
    if nodes.is_empty() {
        nodes.extend(cluster.node_ids().filter(|&node| state.nodes[node].is_available()).take(instances.len()));
    }
    nodes.retain(|&node| cluster.nodes[node].is_cluster());
    nodes.sort_unstable();
    nodes
}

impl Replication {
    fn read(schedule: &Schedule, instances: &[ResourceId], given: &Given, coming: &[NodeId]) -> Option<Replication> {
        let (cluster, &first) = (&schedule.cluster, instances.first()?);
        let resource = &cluster.resources[first];
        let cloning = cluster.resources[cluster.outermost(first)].as_clone()?;
        let primitive = Primitive { id: resource.base_name(), parameters: cluster.parameters(first, None), cloning };
        let model = maker_for(resource.agent()?)?(&primitive)?;
        let whole = cluster.resources[cluster.root(first)].name.clone();
        let mut replication = Replication::new(primitive.id, whole, Arc::clone(&model));

        let marks = [Some(replication.score_name().clone()), model.mark_of_member()];
        for node in
            cluster.nodes.iter().filter(|it| marks.iter().flatten().any(|mark| it.attributes.get(mark).is_some()))
        {
            replication.member(&node.name);
        }
        replication.take_in(schedule, instances);
        replication.is_new = !replication.members.iter().any(Member::is_active);
        replication.last_primary = replication.members.iter().position(Member::is_promoted);
        for &node in coming {
            let at = replication.member(&cluster.nodes[node].name);
            replication.members[at].activity = Activity::Unpromoted;
        }
        for member in &mut replication.members {
            member.is_up = cluster.node_named(&member.node).is_some_and(|node| schedule.state.nodes[node].online);
        }
        for at in 0..replication.members.len() {
            let member = &replication.members[at];
            let score = given.score(&replication, member);
            let is_unfit = match score {
                Some(score) => score.is_negative(),
                None => {
                    member.is_active() && cluster.cib.status.coverage == Coverage::Full && replication.has_primary()
                }
            };
            replication.members[at].has_opening_score = replication.is_new && score.is_some() && !is_unfit;
            if is_unfit {
                replication.put_out_of_sync(at);
            }
        }
        model.read(&mut replication, given)?;
        replication.read_sync_records(given);
        // The model's starting point is a cluster at rest.
        model.monitor(&mut replication);
        replication.rule.spares = model.fence_rule(&replication);
        Some(replication)
    }

    fn read_sync_records(&mut self, given: &Given) {
        for at in 0..self.members.len() {
            let member = &self.members[at];
            let value = |name: &Text| given.attribute(member, name).or_else(|| given.property(name));
            let records = self.model.sync_records(member);
            match records.iter().filter_map(value).find_map(|value| self.model.is_in_sync_by(value)) {
                _ if member.data == Data::Diverged => {}
                Some(true) => self.members[at].catch_up(),
                Some(false) => self.put_out_of_sync(at),
                None => {}
            }
        }
    }

    /// A copy that has a primary to follow and does not, has a fault that we cannot see.
    pub(super) fn put_out_of_sync(&mut self, at: usize) {
        let could_follow = self.members[at].is_active() && (self.has_primary() || self.is_new);
        if self.last_primary != Some(at) {
            self.members[at].data = if could_follow { Data::Lagging } else { Data::Behind };
        }
    }

    /// Notes the model's word without writing it, so that only a change of it overwrites the input.
    fn take_as_given(&mut self, given: &Given) {
        for at in 0..self.members.len() {
            let member = &self.members[at];
            let is_told = |note: &Note| member.is_active() || given.attribute(member, &note.name).is_some();
            let notes = self.word_on(member).into_iter().filter(is_told);
            self.members[at].notes = notes.map(|note| Note { is_written: false, ..note }).collect();
        }
    }

    /// Writes what the input lacks. If it scores some nodes of a new cluster, the model does not outbid them.
    fn fill_in(&mut self, given: &Given, cib: &mut Arc<Cib>) {
        let is_chosen =
            self.is_new && self.members.iter().any(|it| given.score(self, it).is_some_and(Score::is_positive));
        for at in 0..self.members.len() {
            let member = &self.members[at];
            let mut notes = self.word_on(member);
            notes.retain_mut(|note| {
                let is_score = note.name == *self.score_name();
                let is_given = if is_score {
                    given.score(self, member).is_some()
                } else {
                    given.attribute(member, &note.name).is_some()
                };
                if is_given {
                    // A stand-in in the status would hide it.
                    put(cib, &member.node, &Note { value: Value::Unset, ..note.clone() });
                    note.is_written = false;
                    return true;
                }
                if !member.is_active() || (is_score && is_chosen) {
                    return false;
                }
                if member.runs_in_sync()
                    && matches!(note.reason, Reason::InSync | Reason::Successor | Reason::Unpromoted)
                {
                    note.reason = Reason::AssumedHealthy;
                }
                put(cib, &member.node, note);
                true
            });
            self.members[at].notes = notes;
        }
        self.is_assumed_healthy = true;
    }
}

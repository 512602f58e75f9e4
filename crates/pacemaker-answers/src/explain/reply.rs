//! Working out which question is being asked, and answering it for a primitive or a group.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::Placement;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::constraints::{Colocation, Side};
use pacemaker_scheduler::state::Blocked;
use report::Verb;

use super::contest::Duel;
use super::gist::{LONGEST_HEADLINE, reason, reason_after};
use super::inquiry::{Inquiry, Selection};
use super::obstacle::{Aim, ObstacleKind};
use super::{Explainer, Fact};

/// An explanation, before it is fitted to a screen and published.
#[derive(Default)]
pub struct Reply {
    /// What happens, as `db stops on alder`.
    pub verdict: String,
    /// What follows "because".
    pub reason: Option<String>,
    pub facts: Vec<Fact>,
    pub(super) duel: Option<Duel>,
    /// It tells why something does not happen, which matters more than whatever else the plan holds.
    pub is_denial: bool,
}

impl Reply {
    pub fn new(verdict: String, facts: Vec<Fact>) -> Reply {
        Reply { reason: reason(&verdict, &facts), verdict, facts, ..Reply::default() }
    }

    pub fn denial(verdict: String, facts: Vec<Fact>) -> Reply {
        Reply { is_denial: true, ..Reply::new(verdict, facts) }
    }

    pub fn headline(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{} because {reason}.", self.verdict),
            None => format!("{}.", self.verdict),
        }
    }

    pub fn with(mut self, facts: impl IntoIterator<Item = Fact>) -> Reply {
        self.facts.extend(facts);
        self
    }

    /// For a single node, where removing one of several causes changes nothing.
    pub fn each_enough(self) -> Reply {
        let causes = self.facts.iter().filter(|fact| fact.obstacle.is_some() && fact.gist.is_some()).count();
        let remark = Fact::new("Each of these causes would be enough alone, so all must go.");
        if causes > 1 { self.with([remark]) } else { self }
    }

    pub fn or_because(self, reason: &str) -> Reply {
        Reply { reason: self.reason.or_else(|| Some(reason.to_owned())), ..self }
    }

    /// Leads the evidence with what has set a move off, and tells it in the headline if there is room.
    pub fn now_that(mut self, trigger: Option<Fact>) -> Reply {
        let Some(trigger) = trigger else { return self };
        let room = LONGEST_HEADLINE.saturating_sub(self.headline().len());
        let ending = reason("", std::slice::from_ref(&trigger)).map(|gist| format!(", now that {gist}"));
        if let (Some(reason), Some(ending)) = (&mut self.reason, ending.filter(|ending| ending.len() <= room)) {
            reason.push_str(&ending);
        }
        self.facts.insert(0, trigger);
        self
    }

    /// Puts remarks into the detail of the last fact.
    fn noting(mut self, remarks: Vec<Fact>) -> Reply {
        if let Some(last) = self.facts.last_mut() {
            last.detail.extend(remarks);
        }
        self
    }
}

impl Explainer<'_> {
    pub fn reply(self, resource: ResourceId, node: Option<NodeId>) -> Reply {
        let reply = self.as_shown(resource, self.placement(resource, node)).noting(self.expired(self.lead(resource)));
        let own = &self.cluster.resources[resource].name;
        if !reply.is_denial && self.cluster.cib.status.shown.unlisted.contains(own) {
            let failures = self.failures(resource, None).map(|failure| self.failure_in_full(failure)).collect();
            return Reply::new(format!("{own} has failed, and the status does not show where it runs now"), failures);
        }
        let Some(entry) = self.notable_entry(resource, node) else { return reply };
        let behind = Inquiry::new(self, None, Selection::All).behind(resource, entry);
        let planned = Reply::new(self.happening(resource, entry), behind);
        let is_moving = entry.from.is_some() && entry.to.is_some() && entry.from != entry.to;
        let cannot_start = entry.is_stuck() && entry.verb == Verb::Start;
        let will_be_promoted = self.analysis.fate(resource).next.iter().any(|post| post.role == Role::Promoted);
        let is_held_back = entry.is_stuck() && entry.next_role == Role::Promoted;
        let role_comes_first =
            node.is_none() && self.cluster.resources[resource].is_collective() && will_be_promoted && !is_held_back;
        if (reply.is_denial && !cannot_start) || (is_moving && !entry.is_stuck()) || role_comes_first {
            return reply.with([Fact::new(format!("Besides, {}.", planned.verdict)).because(planned.facts)]);
        }
        let scores = Fact::new(format!("By the scores alone, {}", reply.headline()));
        let scores =
            if is_moving || reply.is_denial { scores.because(reply.facts) } else { scores.detail(reply.facts) };
        planned.with([scores])
    }

    /// A contest that only a stand-in for the missing configuration decides is not worth telling.
    fn as_shown(self, resource: ResourceId, reply: Reply) -> Reply {
        let (lead, cib) = (self.lead(resource), &self.cluster.cib);
        let Some(node) = reply.duel.as_ref().map(|duel| duel.winner.node) else { return reply };
        let stands_in = || self.steps(lead, node, Aim::Run).iter().any(|step| step.cause == Cause::ShownRunning);
        if cib.constraints.iter().next().is_some() || !stands_in() {
            return reply;
        }
        let fact = self.wording(lead, node, Cause::ShownRunning).stated();
        let fact = fact.and("It may be stickiness, a constraint, or only a tie. `cibadmin -Q` settles it.");
        let obstacles = reply.facts.into_iter().filter(|fact| fact.obstacle.is_some());
        let reason = Some("the status shows it there, for a reason that the input does not give".to_owned());
        Reply { reason, facts: vec![fact], duel: None, ..reply }.with(obstacles)
    }

    /// The answer by the scores alone, without the plan.
    fn placement(self, resource: ResourceId, node: Option<NodeId>) -> Reply {
        let (cluster, whole) = (self.cluster, self.cluster.root(resource));
        if let Some(guest) = node.filter(|&node| cluster.nodes[node].is_replica()) {
            return self.inside_bundle(resource, guest);
        }
        match (cluster.resources[resource].is_collective(), node) {
            (true, Some(node)) => self.collective_on(whole, node),
            (true, None) => self.collective(whole),
            (false, _) => match self.unit_of(resource) {
                Some(unit) => self.instance(unit, node),
                None => self.single(resource, node),
            },
        }
    }

    /// The nodes worth telling about. It goes without saying that a fence device does not run on a remote node.
    pub(super) fn candidates(self, resource: ResourceId) -> Vec<NodeId> {
        let is_plain = |&node: &NodeId| {
            self.cluster.nodes[node].is_cluster()
                || self
                    .obstacles(resource, node)
                    .iter()
                    .all(|obstacle| obstacle.kind != ObstacleKind::Ban(Cause::ClusterNodesOnly))
        };
        let is_inside = self.unit_of(resource).is_some_and(|unit| self.cluster.instance_inside(unit) == Some(resource));
        match self.guest_of(resource) {
            Some(guest) if is_inside => vec![guest],
            _ => self.machines().filter(is_plain).collect(),
        }
    }

    pub(super) fn single(self, resource: ResourceId, asked: Option<NodeId>) -> Reply {
        if self.cluster.primitives_in(resource).next().is_none() {
            return Reply::denial(format!("{} runs nowhere", self.name(resource)), Vec::new())
                .or_because("it has no members");
        }
        let placed = self.placed(resource);
        match (asked, placed) {
            (Some(node), _) if placed != Some(node) => self.not_there(resource, node),
            (_, None) => self.stopped(resource),
            (_, Some(node)) => match self.first_absent(resource, node) {
                Some(member) if asked.is_some() => self.in_part(resource, node, member),
                Some(member) => self.in_part(resource, node, member).with(self.why_not_elsewhere(member, node)),
                None => self.here(resource, node),
            },
        }
    }

    pub(super) fn not_there(self, resource: ResourceId, node: NodeId) -> Reply {
        let (name, label) = (self.name(resource), self.node_label(node));
        let mut inquiry = Inquiry::new(self, Some(node), Selection::All);
        let facts = inquiry.kept_off(resource, &[node], Aim::Run);
        let is_there_now = self.is_active_on(resource, node);
        let (Some(chosen), []) = (self.placed(resource), &self.obstacles(resource, node)[..]) else {
            let verdict = match (is_there_now, self.placed(resource)) {
                (true, None) => format!("{name} {} on {label}", self.stops(resource)),
                (true, Some(_)) => format!("{name} must leave {label}"),
                (false, _) => format!("{name} cannot run on {label}"),
            };
            let reply = Reply::denial(verdict, facts).each_enough().with(inquiry.overruled(resource, node));
            let conditions = self.conditions(resource, node, &reply.facts);
            return reply.with(conditions).with([self.instead(resource)]);
        };
        let (lost, duel) = (self.lost_preference(resource, chosen, &[node], Aim::Run), self.duel(resource, &[node]));
        let verdict = match self.movement(resource, chosen) {
            movement if is_there_now => format!("{name} {movement}{}", self.despite(lost)),
            movement => format!("{name} {movement} rather than {label}{}", self.despite(lost)),
        };
        let outweighed = lost.map(|lost| self.outweighed(lost, duel.as_ref()));
        let reply = Reply { duel, ..Reply::denial(verdict, facts) };
        reply.with(outweighed).with(inquiry.unmet_preferences(resource, chosen))
    }

    /// The mandatory colocations that the node does not meet either, and that no fact has named as a cause.
    fn conditions(self, resource: ResourceId, node: NodeId, facts: &[Fact]) -> Vec<Fact> {
        let colocations = self.assignment.colocations(self.cluster, self.lead(resource), Side::Dependent);
        let unmet = colocations.into_iter().unique().filter_map(|id| {
            let Colocation { primary, primary_role, dependent_role, score, .. } = *self.colocation(id);
            let (source, partner) = (self.colocation_name(id), self.in_role(primary, primary_role));
            let text = format!("By colocation {source}, {partner} would have to run there too.");
            let fact = self.colocation_fact(id, text).about(self.name(primary));
            let is_named = || facts.iter().flat_map(Fact::walk).any(|told| told.undo == fact.undo);
            let is_unmet = score == Score::INFINITY && dependent_role != Role::Promoted && !self.is_beside(id, node);
            if is_unmet && self.colocation(id).is_explicit() && !is_named() { Some(fact) } else { None }
        });
        unmet.collect()
    }

    /// Where the resource is, for one who asked about another node.
    fn instead(self, resource: ResourceId) -> Fact {
        let (holder, name) = (&self.cluster.resources[resource], self.name(resource));
        let members = holder.children.iter().map(|&member| self.name(member));
        Fact::new(match (self.whereabouts(resource, Role::Unknown), self.sites(resource, Role::Unknown).is_empty()) {
            (_, true) if holder.as_group().is_some() => format!("No node is left for {}.", words::list(members)),
            (_, true) => format!("No node is left for {name}."),
            (on, false) if self.is_held_up(resource) => format!("{name} belongs {on}, but is held up."),
            (on, false) => format!("{name} runs {on}."),
        })
    }

    fn is_active_on(self, resource: ResourceId, node: NodeId) -> bool {
        self.cluster.primitives_in(resource).any(|id| self.before.resources[id].active_on.contains(&node))
    }

    /// Such as `stays on alder`.
    pub(super) fn movement(self, resource: ResourceId, to: NodeId) -> String {
        let label = self.node_label(to);
        match self.current(resource) {
            _ if self.is_held_up(resource) => format!("belongs on {label}"),
            None => format!("starts on {label}"),
            Some(from) if from == to => format!("stays on {label}"),
            Some(from) => format!("moves from {} to {label}", self.node_name(from)),
        }
    }

    pub(super) fn stopped(self, resource: ResourceId) -> Reply {
        let (name, nodes) = (&self.cluster.resources[resource].name, self.candidates(resource));
        let active: Vec<NodeId> = self.machines().filter(|&node| self.is_active_on(resource, node)).collect();
        let verdict = match &active[..] {
            [] => format!("{name} is stopped"),
            _ => format!("{name} {} {}", self.stops(resource), self.on(&active)),
        };
        let mut inquiry = Inquiry::new(self, None, Selection::All);
        let reply =
            Reply::denial(verdict, inquiry.kept_off(resource, &nodes, Aim::Run)).or_because("no node can take it");
        reply.with(nodes.iter().flat_map(|&node| inquiry.overruled(resource, node)).take(2))
    }

    pub(super) fn in_part(self, group: ResourceId, node: NodeId, member: ResourceId) -> Reply {
        let (name, label) = (self.name(group), self.node_label(node));
        let mut inquiry = Inquiry::new(self, Some(node), Selection::All);
        let facts = inquiry.visiting(group, |inquiry| inquiry.kept_off(member, &[node], Aim::Run));
        let absent = self.cluster.primitives_in(group).filter(|&id| self.placed(id) != Some(node));
        let absent = words::list(absent.map(|id| self.name(id)));
        let verdict = format!("{name} runs on {label} without {absent}");
        // A member that failed and is blocked holds the group here, and all else follows from that.
        let mut earlier = self.cluster.primitives_in(group).take_while(|&id| id != member);
        let is_blocked = |id: ResourceId| self.before.resources[id].blocked == Some(Blocked::Failure);
        match earlier.find(|&id| is_blocked(id) && self.failures(id, Some(node)).next().is_some()) {
            Some(stuck) => Reply::denial(verdict, vec![self.unmanaged(stuck).stated()]).with(facts),
            None => Reply::denial(verdict, facts).each_enough(),
        }
    }

    /// Why a group does not take a member that cannot run on its node to another.
    fn why_not_elsewhere(self, member: ResourceId, node: NodeId) -> Option<Fact> {
        let mut others = self.candidates(member);
        others.retain(|&other| other != node);
        let mut inquiry = Inquiry::new(self, None, Selection::OnePerNode);
        // Obstacles that this node has too are told already.
        let here: Vec<ObstacleKind> = self.own_obstacles(member, node).iter().map(|obstacle| obstacle.kind).collect();
        let is_news = |it: ObstacleKind| matches!(it, ObstacleKind::Ban(Cause::FailureLimit(_))) || !here.contains(&it);
        others.retain(|&other| self.own_obstacles(member, other).iter().any(|obstacle| is_news(obstacle.kind)));
        let facts = inquiry.kept_off_alone(member, &others);
        let text = format!("Nor can {} run {}.", self.name(member), self.on(&others));
        if facts.is_empty() { None } else { Some(Fact::new(text).because(facts)) }
    }

    pub(super) fn left_alone(self, resource: ResourceId, node: NodeId) -> Option<Reply> {
        let Some(Placement::Left(_)) = self.assignment.placements[self.lead(resource)] else { return None };
        let verdict = format!("{} is left as it is on {}", self.name(resource), self.node_label(node));
        Some(Reply::denial(verdict, vec![self.unmanaged(resource).stated()]))
    }

    fn here(self, resource: ResourceId, node: NodeId) -> Reply {
        if let Some(reply) = self.left_alone(resource, node) {
            return reply;
        }
        let left = self.current(resource).filter(|&from| from != node);
        let mut others = self.candidates(resource);
        others.retain(|&other| other != node);
        let lost = self.lost_preference(resource, node, &others, Aim::Run);
        // The nodes that people would expect it on are told first, and in full.
        let expected = left.into_iter().chain(lost.map(|lost| lost.favoured)).unique().collect_vec();
        others.retain(|other| !expected.contains(other));
        let mut inquiry = Inquiry::new(self, if expected.is_empty() { Some(node) } else { None }, Selection::All);
        let leaving = expected.iter().flat_map(|&from| inquiry.kept_off(resource, &[from], Aim::Run)).collect_vec();
        inquiry.selection = Selection::OnePerNode;
        let elsewhere = inquiry.kept_off(resource, &others, Aim::Run);

        let is_rival = |&node: &NodeId| self.obstacles(resource, node).is_empty();
        let duel_with = |nodes: &[NodeId]| self.duel(resource, &nodes.iter().copied().filter(is_rival).collect_vec());
        let duel = expected.iter().find_map(|&rival| duel_with(&[rival])).or_else(|| duel_with(&others));
        let overruled = others.iter().chain(&expected).flat_map(|&other| inquiry.overruled(resource, other));
        let overruled = overruled.take(2).collect_vec();
        let outweighed = lost.map(|lost| self.outweighed(lost, duel_with(&[lost.favoured]).as_ref()));
        let outweighed = outweighed.filter(|fact| overruled.iter().all(|told| told.span != fact.span));
        let follows = |fact: &Fact| {
            matches!(fact.obstacle.map(|obstacle| obstacle.kind), Some(ObstacleKind::Ban(Cause::Colocation { .. })))
        };
        let verdict = format!("{} {}{}", self.name(resource), self.movement(resource, node), self.despite(lost));
        let reason = match (expected.first(), elsewhere.first()) {
            (Some(_), _) => reason(&verdict, &leaving),
            (None, None) => Some("there is no other node".to_owned()),
            (None, Some(first)) if duel.is_some() || follows(first) => reason(&verdict, &elsewhere[..1]),
            (None, Some(_)) if others.iter().any(|&other| self.is_last_resort(resource, other)) => {
                reason(&verdict, &elsewhere)
            }
            (None, Some(_)) => reason_after(&verdict, "no other node can take it: ", &elsewhere),
        };
        Reply { verdict, reason, facts: leaving, duel, is_denial: false }
            .with(outweighed)
            .with(elsewhere)
            .with(inquiry.unmet_preferences(resource, node))
            .with(overruled)
    }
}

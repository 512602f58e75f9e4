//! Answers about clones and bundles, their instances, and which of those are promoted.

use base::words;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::assign::{Promotion, PromotionVerdict};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::Part;
use report::Verb;

use super::gist::reason_after;
use super::inquiry::{Inquiry, MOST_NAMED, Selection};
use super::obstacle::Aim;
use super::reply::Reply;
use super::{Explainer, Fact};

impl Explainer<'_> {
    /// The instance or container that `resource` is or runs in.
    pub(super) fn unit_of(self, resource: ResourceId) -> Option<ResourceId> {
        let (cluster, holder) = (self.cluster, &self.cluster.resources[resource]);
        match cluster.bundle_of(resource) {
            Some(_) if holder.is_part(Part::Address) || holder.is_part(Part::Connection) => None,
            Some(bundle) => Some(bundle.replicas.get(holder.number?)?.container),
            None => cluster
                .lineage(resource)
                .find(|&id| cluster.resources[id].parent.is_some_and(|it| cluster.resources[it].is_collective())),
        }
    }

    pub(super) fn is_promotable(self, resource: ResourceId) -> bool {
        self.promotions(resource).next().is_some()
    }

    pub(super) fn collective(self, whole: ResourceId) -> Reply {
        if self.sites(whole, Role::Unknown).is_empty() {
            return self.stopped(whole);
        }
        let name = self.name(whole);
        let (running, missing): (Vec<NodeId>, Vec<NodeId>) =
            self.candidates(whole).iter().partition(|&&node| self.runs_on(whole, node));
        let mut inquiry = Inquiry::new(self, None, Selection::OnePerNode);
        let runs = if running.is_empty() {
            format!("{name} runs in full nowhere")
        } else {
            format!("{name} {} {}", if self.is_held_up(whole) { "belongs" } else { "runs" }, self.on(&running))
        };
        let reply = if self.is_promotable(whole) && !running.is_empty() {
            self.roles(whole, &runs, &running, inquiry.kept_off(whole, &missing, Aim::Run))
        } else if missing.is_empty() {
            let rule = format!("{name} puts instances on all nodes that score 0 or more, up to its limit for each");
            Reply { verdict: runs, ..Reply::default() }
                .or_because("nothing keeps it off any node")
                .with([self.node_limit(whole, rule.into()).followed_by(".")])
        } else {
            let missed = match missing.len() {
                ..=MOST_NAMED => words::alternatives(missing.iter().map(|&node| self.node_name(node))),
                _ => "the other nodes".to_owned(),
            };
            let verdict = if running.is_empty() { runs } else { format!("{runs} but not on {missed}") };
            Reply::new(verdict, inquiry.kept_off(whole, &missing, Aim::Run))
        };
        let spare = if missing.is_empty() { self.spare_instances(whole) } else { None };
        reply.with(spare).with(self.instance_moves(whole)).with(self.replicas(whole))
    }

    /// The plan's moves of instances, which the list of nodes that the clone runs on would not show.
    fn instance_moves(self, whole: ResourceId) -> Option<Fact> {
        let plan = self.analysis.plan().ok()?;
        let entries = self.cluster.primitives_in(whole).flat_map(|id| plan.entries_of(id));
        let moves = entries.filter(|entry| matches!(entry.verb, Verb::Move | Verb::Migrate) && !entry.is_stuck());
        let moves = moves.filter_map(|entry| {
            let (from, to) = (self.node_name(entry.from?), self.node_name(entry.to?));
            Some(format!("{} from {from} to {to}", self.cluster.resources[entry.resource].name))
        });
        Some(Fact::new(format!("To get there, the plan moves {}.", words::list_of_any(moves)?)))
    }

    /// Why the instances that are promoted are, or why none is. `absences` tell of the nodes without one.
    fn roles(self, whole: ResourceId, runs: &str, running: &[NodeId], absences: Vec<Fact>) -> Reply {
        let (promoted, before) = (self.sites(whole, Role::Promoted), self.promoted_until_now(whole));
        if promoted.is_empty() {
            let mut facts = Inquiry::new(self, None, Selection::All).kept_off(whole, running, Aim::Promote);
            // What became of the promoted instance belongs in the headline.
            let (losses, others): (Vec<Fact>, Vec<Fact>) =
                absences.into_iter().partition(|fact| fact.obstacle.is_some_and(|it| before.contains(&it.node)));
            facts.extend(losses);
            return Reply::denial(format!("{runs} but is promoted nowhere"), facts).with(others);
        }
        let (name, on) = (self.name(whole), self.on(&promoted));
        let former: Vec<NodeId> = before.iter().copied().filter(|node| !promoted.contains(node)).collect();
        let verdict = if promoted.iter().all(|node| before.contains(node)) {
            let is_interrupted = self.notable_entry(whole, None).is_some_and(|it| it.next_role == Role::Promoted);
            format!("{name} {} {on}", if is_interrupted { "is again promoted" } else { "stays promoted" })
        } else if former.is_empty() {
            format!("{name} is promoted {on}")
        } else {
            format!("{name} is promoted {on} instead of {}", self.node_list(&former))
        };
        let elsewhere = if running.len() > promoted.len() { Some(Fact::new(format!("{runs}."))) } else { None };
        self.promoted(whole, verdict, None).with(elsewhere)
    }

    fn promoted_until_now(self, whole: ResourceId) -> Vec<NodeId> {
        self.analysis.fate(whole).now.iter().filter(|post| post.role == Role::Promoted).map(|post| post.node).collect()
    }

    fn promoted(self, whole: ResourceId, verdict: String, there: Option<NodeId>) -> Reply {
        let (promoted, mut others) = (self.sites(whole, Role::Promoted), self.candidates(whole));
        others.retain(|node| !promoted.contains(node));
        let lost = promoted.first().and_then(|&first| self.lost_preference(whole, first, &others, Aim::Promote));
        // The nodes that people would expect it on are told first, and those without an instance last.
        let before = self.promoted_until_now(whole);
        let is_expected = |node: &NodeId| before.contains(node) || lost.is_some_and(|lost| lost.favoured == *node);
        let (expected, others): (Vec<NodeId>, Vec<NodeId>) = others.into_iter().partition(is_expected);
        let (rivals, absent): (Vec<NodeId>, Vec<NodeId>) = others.iter().partition(|&&it| self.runs_on(whole, it));
        let mut inquiry = Inquiry::new(self, there.filter(|_| lost.is_none()), Selection::OnePerNode);
        let mut facts = inquiry.kept_off(whole, &expected, Aim::Promote);
        let outranked = || self.promotions(whole).filter(|it| it.verdict == PromotionVerdict::Outranked);
        let outranked_on =
            |nodes: &[NodeId]| outranked().find(|it| it.node.is_some_and(|at| nodes.contains(&self.site(at))));
        let is_decided = outranked_on(&expected).is_some();
        let beaten = inquiry.kept_off(whole, &rivals, Aim::Promote).into_iter();
        facts.extend(beaten.map(|fact| if is_decided { fact.aside() } else { fact }));
        let (absences, is_told) = (inquiry.kept_off(whole, &absent, Aim::Run).into_iter(), !facts.is_empty());
        facts.extend(absences.map(|fact| if is_told { fact.aside() } else { fact }));

        let mut reply = Reply::new(verdict + &self.despite(lost), facts).with(lost.map(|lost| {
            self.outweighed(lost, outranked_on(&[lost.favoured]).and_then(|it| self.promotion_duel(it)).as_ref())
        }));
        let runner_up = outranked_on(&expected).or_else(|| outranked().next());
        reply.duel = runner_up.and_then(|it| self.promotion_duel(it));
        if runner_up.is_some() {
            return reply;
        }
        reply.reason = reason_after(&reply.verdict, "no other instance can be: ", &reply.facts);
        let is_asked = |it: &&Promotion| {
            it.verdict == PromotionVerdict::Promoted
                && there.is_none_or(|there| it.node.is_some_and(|at| self.site(at) == there))
        };
        let own = self.promotions(whole).filter(is_asked).take(MOST_NAMED).filter_map(|own| {
            let node = own.node?;
            let is = if self.is_score_assumed(own.instance, node) { "is taken to be" } else { "is" };
            let text =
                format!("The promotion score on {} {is} {}, and 0 would do.", self.node_label(node), own.score.score());
            Some(Fact::new(text).because(inquiry.term_facts(own.instance, node, own.score.steps())))
        });
        let reason = if promoted.len() > 1 {
            "promoted-max leaves room for all that qualify"
        } else {
            "no other instance competes for the role"
        };
        reply.or_because(reason).with(own)
    }

    /// Instances that stay stopped although every node has its share.
    fn spare_instances(self, whole: ResourceId) -> Option<Fact> {
        let holder = &self.cluster.resources[whole];
        let is_asked_for = holder.as_bundle().is_some() || holder.meta("clone-max").is_some();
        let spare = self.units(whole).into_iter().filter(|&unit| self.placed(unit).is_none()).count();
        let text = format!("No node is left for {}, as each has its share", words::count(spare, "further instance"));
        if is_asked_for && spare > 0 { Some(self.node_limit(whole, text.into()).followed_by(".")) } else { None }
    }

    /// The host of each of a bundle's guest nodes, since Pacemaker's scores name only the guests.
    fn replicas(self, whole: ResourceId) -> Option<Fact> {
        let hosted = self.cluster.resources[whole].as_bundle()?.guests().filter_map(|guest| {
            let host = self.placed(self.cluster.nodes[guest.node].launcher()?)?;
            Some(format!("{} is on {}", self.node_name(guest.node), self.node_name(host)))
        });
        Some(Fact::new(format!("Pacemaker's scores name the replicas' guest nodes: {}.", words::list_of_any(hosted)?)))
    }

    /// A question about a guest node is about its replica or, for a resource from outside the bundle, about its host.
    pub(super) fn inside_bundle(self, resource: ResourceId, guest: NodeId) -> Reply {
        let container = self.cluster.nodes[guest].launcher().unwrap_or(resource);
        let holder = &self.cluster.resources[resource];
        let is_own = self.cluster.root(container) == self.cluster.root(resource);
        if is_own && (holder.is_collective() || self.unit_of(resource).is_some()) {
            return self.instance(container, None);
        }
        let foreign = self.wording(resource, guest, Cause::ForeignReplica).stated();
        let Some(host) = self.placed(container).filter(|&host| !self.cluster.nodes[host].is_replica()) else {
            let verdict = format!("{} cannot run on {}", self.name(resource), self.node_name(guest));
            return Reply::denial(verdict, vec![foreign]);
        };
        let note = format!("This answer is for its host, {}.", self.node_name(host));
        self.reply(resource, Some(host)).with([foreign.and(note)])
    }

    /// Instances stand in for each other, so what goes for the clone on a node goes for any of them.
    pub(super) fn instance(self, unit: ResourceId, asked: Option<NodeId>) -> Reply {
        let whole = self.cluster.root(unit);
        match (asked, self.placed(unit)) {
            (None, None) => self.stopped(unit),
            (None, Some(node)) => self.unit_there(unit, node),
            (Some(node), placed) if placed == Some(node) => self.unit_there(unit, node),
            (Some(node), _) => match self.unit_on(whole, node) {
                Some(other) => {
                    let [name, other] = [unit, other].map(|id| &self.cluster.resources[id].name);
                    let taken = self.node_limit(whole, format!("{other} runs there").into()).stated();
                    let own = Fact::new(format!("{name} runs {}.", self.whereabouts(unit, Role::Unknown)));
                    Reply::denial(format!("{name} does not run on {}", self.node_label(node)), vec![taken, own])
                }
                None => self.not_there(whole, node),
            },
        }
    }

    pub(super) fn collective_on(self, whole: ResourceId, node: NodeId) -> Reply {
        let best = self.promotions(whole).find(|it| it.node.is_some_and(|at| self.site(at) == node));
        let best = best.and_then(|it| self.unit_of(it.instance)).filter(|&unit| self.placed(unit) == Some(node));
        match best.or_else(|| self.unit_on(whole, node)) {
            Some(unit) => self.unit_there(unit, node),
            None => self.not_there(whole, node),
        }
    }

    /// For an instance or a container, on the node that it has been given.
    fn unit_there(self, unit: ResourceId, node: NodeId) -> Reply {
        let whole = self.cluster.root(unit);
        let (name, label, inside) = (self.name(whole), self.node_label(node), self.cluster.instance_inside(unit));
        if let Some(member) = self.first_absent(unit, node) {
            return self.in_part(unit, node, member);
        }
        let mut inquiry = Inquiry::new(self, Some(node), Selection::All);
        if let Some(idle) = inside.filter(|&instance| self.placed(instance).is_none()) {
            let facts = inquiry.visiting(whole, |it| it.kept_off(idle, self.guest_of(unit).as_slice(), Aim::Run));
            return Reply::denial(format!("{name} has a container on {label}, but nothing runs inside it"), facts)
                .each_enough();
        }
        let left = self.current(unit).filter(|&from| from != node);
        let leaving = left.map(|from| {
            let facts = Inquiry::new(self, None, Selection::All).kept_off(unit, &[from], Aim::Run);
            Reply::new(format!("An instance of {name} {}", self.movement(unit, node)), facts)
        });
        let reply = match self.promotions(whole).find(|it| it.instance == inside.unwrap_or(unit)) {
            Some(own) => {
                self.role_there(own, node).with(leaving.map(|it| Fact::new(it.verdict + ".").because(it.facts)))
            }
            None => self.left_alone(unit, node).or(leaving).unwrap_or_else(|| {
                let steps = self.steps(self.lead(unit), node, Aim::Run);
                let score = steps.last().map(|step| step.after()).unwrap_or_default();
                let text =
                    format!("It scores {score} there. Instances take the best of the nodes that score 0 or more.");
                let reply = Reply { verdict: format!("{name} {}", self.movement(unit, node)), ..Reply::default() };
                reply
                    .or_because("nothing keeps it off that node, and it has an instance for it")
                    .with([Fact::new(text).because(inquiry.term_facts(self.lead(unit), node, &steps))])
            }),
        };
        reply.with(self.replicas(whole))
    }

    fn role_there(self, own: &Promotion, node: NodeId) -> Reply {
        let whole = self.cluster.root(own.instance);
        let verdict = |what: &str| format!("{} {what} on {}", self.name(whole), self.node_label(node));
        let was_promoted = self.before.role(self.cluster, own.instance) == Role::Promoted;
        if own.verdict == PromotionVerdict::Promoted {
            let verdict = verdict(if was_promoted { "stays promoted" } else { "is promoted" });
            return self.promoted(whole, verdict, Some(node));
        }
        let promoted = self.sites(whole, Role::Promoted);
        let mut inquiry = Inquiry::new(self, if promoted.is_empty() { Some(node) } else { None }, Selection::All);
        let facts = inquiry.unpromoted(whole, &[own]);
        let duel = if own.verdict == PromotionVerdict::Outranked { self.promotion_duel(own) } else { None };
        let lost = promoted.first().and_then(|&first| self.lost_preference(whole, first, &[node], Aim::Promote));
        let verdict = match (was_promoted, promoted.is_empty() || promoted.contains(&node)) {
            (true, true) => verdict("is demoted"),
            (false, true) => verdict("is not promoted"),
            (true, false) => format!("{} and promoted {}", verdict("is demoted"), self.on(&promoted)),
            (false, false) => format!("{} but {}", verdict("is not promoted"), self.on(&promoted)),
        };
        let outweighed = lost.map(|lost| self.outweighed(lost, duel.as_ref()));
        let reply = Reply { duel, ..Reply::denial(verdict + &self.despite(lost), facts) };
        reply.each_enough().with(outweighed).with(self.overruled_agent(own))
    }

    /// A good promotion score from the agent that a ban has made void.
    fn overruled_agent(self, own: &Promotion) -> Option<Fact> {
        if !own.score.score().is_ban() {
            return None;
        }
        let step =
            own.score.steps().iter().find(|it| it.cause == Cause::PromotionAttribute && it.after().is_positive())?;
        let fact = self.promotion_attribute(own.instance, own.node?).undo(None);
        Some(fact.map_text(|it| format!("The {it} is {} there, but -INFINITY beats any score.", step.after())))
    }
}

//! Each kind of obstacle in words, with the causes behind it. Those of the score -INFINITY are in `bans`.

use pacemaker_cib::ids::{LocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::PromotionVerdict;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::state::Unavailable;
use report::Change;

use super::Fact;

use super::inquiry::{Barrier, Inquiry, Reach};
use super::obstacle::{Aim, Bar, Obstacle, is_ban, standing, without_bans};
use super::terms::terms;
use crate::phrase::ours;

impl<'a> Inquiry<'a> {
    pub(super) fn barrier(&mut self, barrier: &Barrier) -> Fact {
        let ex = self.ex;
        let (Bar { resource, node, .. }, nodes) = (barrier.bar, &barrier.nodes[..]);
        match barrier.bar.obstacle {
            Obstacle::Node(Unavailable::Unclean) => {
                ex.unavailable(nodes, Unavailable::Unclean).stated().because([ex.fencing(node)])
            }
            Obstacle::Node(why) => self.out_of_use(barrier, why),
            Obstacle::Disconnected(carrier) => self.disconnected(node, carrier),
            Obstacle::NotAdmitted => self.not_admitted(barrier),
            Obstacle::Ban(cause) => self.ban(barrier, cause),
            Obstacle::BelowZero => self.below_zero(barrier),
            Obstacle::Unmanaged => ex.unmanaged(resource).stated(),
            Obstacle::AllStopped => {
                ex.switch("stop-all-resources", "false", ours("the cluster option stop-all-resources is set")).stated()
            }
            Obstacle::Enough => self.enough(barrier),
            Obstacle::PassedOver(verdict) => self.passed_over(barrier, verdict),
        }
    }

    /// A node that is out can still show a score of 0 or more, so the fact says that this does not help.
    fn out_of_use(&self, barrier: &Barrier, why: Unavailable) -> Fact {
        let (ex, fact) = (self.ex, self.ex.unavailable(&barrier.nodes, why).stated());
        let score = ex.assignment.board.deciding_scores(barrier.bar.resource)[barrier.bar.node];
        if let Some(score) = score
            && !score.is_negative()
            && self.reach == Reach::Every
            && barrier.nodes.len() == 1
        {
            return fact.and(format!("It can run nothing, although {} scores {score} there.", self.who(barrier)));
        }
        fact
    }

    /// The name to use: that of a later member of a group, or else of the resource that was asked about.
    pub(super) fn who(&self, barrier: &Barrier) -> &'a str {
        self.ex.name(if self.ex.is_follower(barrier.bar.resource) { barrier.bar.resource } else { barrier.about })
    }

    fn below_zero(&mut self, barrier: &Barrier) -> Fact {
        let ex = self.ex;
        let (Bar { resource, node, aim, .. }, who) = (barrier.bar, self.who(barrier));
        let mut steps = standing(&ex.steps(resource, node, aim)).to_vec();
        steps.retain(|step| !is_ban(step));
        let (score, label) = (without_bans(&steps), ex.node_label(node));
        let mut against = terms(&steps);
        against.retain(|term| term.amount.is_negative());
        against.sort_by_key(|term| term.amount);
        let causes: Vec<Fact> = against.iter().map(|&term| self.term(resource, node, term)).collect();
        let (it, on) = (self.it(who), self.on(&barrier.nodes));
        let text = match aim {
            Aim::Run if ex.is_last_resort(resource, node) => format!(
                "{who} scores {score} on {label} only for the sake of others, so it can still go there if no other node is left."
            ),
            Aim::Run => format!("{who} scores {score} on {label}, and nothing runs where it scores below zero."),
            Aim::Promote => format!("{who} has the promotion score {score} on {label}, and needs 0 or more."),
        };
        let scores = if aim == Aim::Run { format!("scores {score}") } else { "has a negative promotion score".into() };
        Fact::new(text).gist(format!("{it} {scores} {on}")).because(causes)
    }

    fn not_admitted(&mut self, barrier: &Barrier) -> Fact {
        let (ex, nodes, who) = (self.ex, &barrier.nodes[..], self.who(barrier));
        let [on, there] =
            if ex.is_everywhere(nodes) { ["anywhere"; 2].map(String::from) } else { [ex.on(nodes), self.on(nodes)] };
        let text =
            format!("The cluster is opt-in (symmetric-cluster=false), and no location constraint allows {who} {on}.");
        let (resource, node) =
            (ex.configured_id(ex.cluster.root(barrier.bar.resource)), ex.node_name(barrier.bar.node).to_owned());
        let locations: Vec<LocationId> = ex.locations(barrier.bar.resource).collect();
        let fact = ex.switch("symmetric-cluster", "true", text);
        // Moving a promotable clone only moves the promoted role.
        let fact = if ex.is_promotable(barrier.about) { fact } else { fact.undo(Change::Move { resource, node }) };
        fact.gist(format!("the cluster is opt-in and no location constraint allows {} {there}", self.it(who)))
            .because(ex.passed_by(&locations, nodes))
    }

    fn disconnected(&mut self, node: NodeId, carrier: ResourceId) -> Fact {
        let ex = self.ex;
        let name = &ex.cluster.resources[carrier].name;
        let part = if ex.cluster.nodes[node].launcher() == Some(carrier) { "container" } else { "connection" };
        let kind = if ex.cluster.nodes[node].is_guest() { "guest" } else { "remote" };
        let text = format!("The {kind} node {} is down, as its {part} {name} runs nowhere.", ex.node_name(node));
        let hosts: Vec<NodeId> = ex.machines().filter(|&host| ex.cluster.nodes[host].is_cluster()).collect();
        let causes = if self.has_passed(carrier) { Vec::new() } else { self.kept_off(carrier, &hosts, Aim::Run) };
        let gist = format!("the {kind} node {} is down", ex.node_name(node));
        Fact::new(text).gist(gist).at(ex.span(carrier)).about(name).because(causes)
    }

    fn enough(&self, barrier: &Barrier) -> Fact {
        let (ex, whole) = (self.ex, barrier.bar.resource);
        let sites = ex.sites(whole, Role::Unknown);
        let text = match &sites[..] {
            [] => ours(format!("no instance of {} is wanted", ex.name(whole))),
            sites => ours(format!("all the instances of {} are {}", ex.name(whole), ex.on(sites))),
        };
        let fact = ex.total_limit(whole, text).stated();
        let Some(&unit) = ex.units(whole).last() else { return fact };
        let score =
            |node: NodeId| without_bans(&ex.steps(ex.lead(ex.unit_on(whole, node).unwrap_or(unit)), node, Aim::Run));
        let nodes = [sites, barrier.nodes.clone()].concat();
        let scores = ex.score_list(&nodes.iter().map(|&node| (node, score(node))).collect::<Vec<(NodeId, Score)>>());
        let rule = "The instances take the best nodes, and among equals stay where they are.";
        fact.because([Fact::new(rule).and(format!("They score {scores}."))])
    }

    fn passed_over(&mut self, barrier: &Barrier, verdict: PromotionVerdict) -> Fact {
        let ex = self.ex;
        let (Bar { resource, node, .. }, on) = (barrier.bar, ex.on(&barrier.nodes));
        match verdict {
            PromotionVerdict::Unmanaged => ex.unmanaged(resource).stated(),
            PromotionVerdict::NoQuorum => ex.wording(resource, node, Cause::QuorumFrozen).stated(),
            PromotionVerdict::NodeFull => ex
                .meta(resource, "promoted-node-max")
                .followed_by(&format!(" allows no further promoted instance {on}"))
                .stated(),
            PromotionVerdict::NotRunning => {
                let causes = self.kept_off(resource, &[node], Aim::Run);
                Fact::new(ours(format!("only a part of the instance runs {on}"))).stated().because(causes)
            }
            PromotionVerdict::NodeUnavailable => ex.wording(resource, node, Cause::NodeUnavailable).stated(),
            _ => Fact::new(ours(format!("a member of the instance {on} has a negative promotion score"))).stated(),
        }
    }
}

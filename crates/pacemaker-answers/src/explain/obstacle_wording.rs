//! Each kind of obstacle in words, with the causes behind it. Those of the score -INFINITY are in `ban_wording`.

use pacemaker_cib::ids::{LocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::PromotionVerdict;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::state::Unavailable;
use report::Change;

use super::{Explainer, Fact};

use super::inquiry::{Inquiry, Selection, SharedObstacle};
use super::obstacle::{Aim, Obstacle, ObstacleKind, is_ban, standing, without_bans};
use super::terms::terms;
use crate::phrase::ours;

impl<'a> Inquiry<'a> {
    pub(super) fn obstacle_fact(&mut self, shared: &SharedObstacle) -> Fact {
        let ex = self.ex;
        let (Obstacle { resource, node, .. }, nodes) = (shared.obstacle, &shared.nodes[..]);
        match shared.obstacle.kind {
            ObstacleKind::Node(Unavailable::Unclean) => {
                ex.unavailable(nodes, Unavailable::Unclean).stated().because([ex.fencing(node)])
            }
            ObstacleKind::Node(why) => self.out_of_use(shared, why),
            ObstacleKind::Disconnected(carrier) => self.disconnected(node, carrier),
            ObstacleKind::NotAdmitted => self.not_admitted(shared),
            ObstacleKind::Ban(cause) => self.ban(shared, cause),
            ObstacleKind::BelowZero => self.below_zero(shared),
            ObstacleKind::Unmanaged => ex.unmanaged(resource).stated(),
            ObstacleKind::AllStopped => {
                ex.switch("stop-all-resources", "false", ours("the cluster option stop-all-resources is set")).stated()
            }
            ObstacleKind::Enough => self.enough(shared),
            ObstacleKind::PassedOver(verdict) => self.passed_over(shared, verdict),
        }
    }

    /// A node that is out can still show a score of 0 or more, so the fact says that this does not help.
    fn out_of_use(&self, shared: &SharedObstacle, why: Unavailable) -> Fact {
        let (ex, fact) = (self.ex, self.ex.unavailable(&shared.nodes, why).stated());
        let score = ex.assignment.board.deciding_scores(shared.obstacle.resource)[shared.obstacle.node];
        if let Some(score) = score
            && !score.is_negative()
            && self.selection == Selection::All
            && shared.nodes.len() == 1
        {
            return fact.and(format!("It can run nothing, although {} scores {score} there.", self.who(shared)));
        }
        fact
    }

    /// The name to use: that of a later member of a group, or else of the resource that was asked about.
    pub(super) fn who(&self, shared: &SharedObstacle) -> &'a str {
        self.ex.name(if self.ex.is_follower(shared.obstacle.resource) {
            shared.obstacle.resource
        } else {
            shared.about
        })
    }

    fn below_zero(&mut self, shared: &SharedObstacle) -> Fact {
        let ex = self.ex;
        let (Obstacle { resource, node, aim, .. }, who) = (shared.obstacle, self.who(shared));
        let mut steps = standing(&ex.steps(resource, node, aim)).to_vec();
        steps.retain(|step| !is_ban(step));
        let (score, label) = (without_bans(&steps), ex.node_label(node));
        let mut against = terms(&steps);
        against.retain(|term| term.amount.is_negative());
        against.sort_by_key(|term| term.amount);
        let causes: Vec<Fact> = against.iter().map(|&term| self.term(resource, node, term)).collect();
        let (it, on) = (self.it(who), self.on(&shared.nodes));
        let has = if aim == Aim::Promote && ex.is_score_unshown(resource, node) { "is taken to have" } else { "has" };
        let text = match aim {
            Aim::Run if ex.is_last_resort(resource, node) => format!(
                "{who} scores {score} on {label} only for the sake of others, so it can still go there if no other node is left."
            ),
            Aim::Run => format!("{who} scores {score} on {label}, and nothing runs where it scores below zero."),
            Aim::Promote => format!("{who} {has} the promotion score {score} on {label}, and needs 0 or more."),
        };
        let scores =
            if aim == Aim::Run { format!("scores {score}") } else { format!("{has} a negative promotion score") };
        Fact::new(text).gist(format!("{it} {scores} {on}")).because(causes)
    }

    fn not_admitted(&mut self, shared: &SharedObstacle) -> Fact {
        let (ex, nodes, who) = (self.ex, &shared.nodes[..], self.who(shared));
        let [on, there] =
            if ex.is_everywhere(nodes) { ["anywhere"; 2].map(String::from) } else { [ex.on(nodes), self.on(nodes)] };
        let text =
            format!("The cluster is opt-in (symmetric-cluster=false), and no location constraint allows {who} {on}.");
        let (resource, node) = (
            ex.configured_id(ex.cluster.root(shared.obstacle.resource)),
            ex.node_name(shared.obstacle.node).to_owned(),
        );
        let locations: Vec<LocationId> = ex.locations(shared.obstacle.resource).collect();
        let fact = ex.switch("symmetric-cluster", "true", text);
        // Moving a promotable clone only moves the promoted role.
        let fact = if ex.is_promotable(shared.about) { fact } else { fact.undo(Change::Move { resource, node }) };
        fact.gist(format!("the cluster is opt-in and no location constraint allows {} {there}", self.it(who)))
            .because(ex.passed_by(&locations, nodes))
    }

    fn disconnected(&mut self, node: NodeId, carrier: ResourceId) -> Fact {
        let (ex, name) = (self.ex, &self.ex.cluster.resources[carrier].name);
        let kind = if ex.cluster.nodes[node].is_guest() { "guest" } else { "remote" };
        let down = format!("{kind} node {} is down", ex.node_name(node));
        let text = format!("The {down}, as its {} {name} runs nowhere.", part(ex, node, carrier));
        self.carrier_stopped(node, carrier).saying(text).gist(format!("the {down}"))
    }

    /// Why the connection or the container of a node runs nowhere.
    pub(super) fn carrier_stopped(&mut self, node: NodeId, carrier: ResourceId) -> Fact {
        let (ex, name) = (self.ex, &self.ex.cluster.resources[carrier].name);
        let hosts: Vec<NodeId> = ex.machines().filter(|&host| ex.cluster.nodes[host].is_cluster()).collect();
        let causes = if self.has_passed(carrier) { Vec::new() } else { self.kept_off(carrier, &hosts, Aim::Run) };
        let text = ours(format!("its {} {name} runs nowhere", part(ex, node, carrier)));
        Fact::new(text).stated().at(ex.span(carrier)).about(name).because(causes)
    }

    fn enough(&self, shared: &SharedObstacle) -> Fact {
        let (ex, whole) = (self.ex, shared.obstacle.resource);
        let sites = ex.sites(whole, Role::Unknown);
        let text = match &sites[..] {
            [] => ours(format!("no instance of {} is wanted", ex.name(whole))),
            sites => ours(format!("all the instances of {} are {}", ex.name(whole), ex.on(sites))),
        };
        let fact = ex.total_limit(whole, text).stated();
        let Some(&unit) = ex.units(whole).last() else { return fact };
        let score =
            |node: NodeId| without_bans(&ex.steps(ex.lead(ex.unit_on(whole, node).unwrap_or(unit)), node, Aim::Run));
        let nodes = [sites, shared.nodes.clone()].concat();
        let scores = ex.score_list(&nodes.iter().map(|&node| (node, score(node))).collect::<Vec<(NodeId, Score)>>());
        let rule = "The instances take the best nodes, and among equals stay where they are.";
        fact.because([Fact::new(rule).and(format!("They score {scores}."))])
    }

    fn passed_over(&mut self, shared: &SharedObstacle, verdict: PromotionVerdict) -> Fact {
        let ex = self.ex;
        let (Obstacle { resource, node, .. }, on) = (shared.obstacle, ex.on(&shared.nodes));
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

fn part(ex: Explainer, node: NodeId, carrier: ResourceId) -> &'static str {
    if ex.cluster.nodes[node].launcher() == Some(carrier) { "container" } else { "connection" }
}

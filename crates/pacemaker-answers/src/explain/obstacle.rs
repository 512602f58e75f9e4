//! What keeps a resource off a node, or out of the promoted role there. Each obstacle would be enough alone.

use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict};
use pacemaker_scheduler::board::{Cause, Change, FailureBan, Step};
use pacemaker_scheduler::cluster::Kind;
use pacemaker_scheduler::state::Unavailable;
use rustc_hash::FxHashSet;

use super::Explainer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    Run,
    Promote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    Node(Unavailable),
    /// A remote or guest node is lost with this resource, which connects to it or is it.
    Disconnected(ResourceId),
    /// The cluster is opt-in, and no constraint lets the resource in.
    NotAdmitted,
    /// A step of -INFINITY.
    Ban(Cause),
    /// The finite steps come to less than zero.
    BelowZero,
    Unmanaged,
    AllStopped,
    /// A clone or bundle has all its instances elsewhere.
    Enough,
    /// An instance is passed over for promotion, whatever its score.
    PassedOver(PromotionVerdict),
}

/// What one primitive or instance meets on one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bar {
    pub resource: ResourceId,
    pub node: NodeId,
    pub aim: Aim,
    pub obstacle: Obstacle,
}

impl Obstacle {
    /// Whether it is all about the node, and stands in the way of every resource.
    pub(super) fn is_of_node(self) -> bool {
        matches!(self, Obstacle::Node(_) | Obstacle::Disconnected(_))
    }

    /// Whether it only passes on what happens to another resource.
    pub fn is_derived(self) -> bool {
        matches!(self, Obstacle::Ban(Cause::Colocation { .. } | Cause::Influence { .. }))
    }
}

impl<'a> Explainer<'a> {
    /// Nothing, if the resource runs there or merely does better elsewhere.
    pub fn bars(self, resource: ResourceId, node: NodeId) -> Vec<Bar> {
        match &self.cluster.resources[resource].kind {
            _ if self.runs_on(resource, node) => Vec::new(),
            Kind::Primitive => self.primitive_bars(resource, node),
            Kind::Group(_) => self.straggler(resource, node).map_or_else(Vec::new, |it| self.primitive_bars(it, node)),
            Kind::Clone(_) | Kind::Bundle(_) => self.collective_bars(resource, node),
        }
    }

    /// Whether only the scores that dependents pass on keep it off the node. Pacemaker drops those that leave no node.
    pub(super) fn is_last_resort(self, resource: ResourceId, node: NodeId) -> bool {
        let is_passed_on = |bar: &Bar| {
            let mut own = self.steps(bar.resource, node, Aim::Run);
            own.retain(|step| !matches!(step.cause, Cause::Influence { .. }));
            bar.obstacle == Obstacle::BelowZero && !without_bans(&own).is_negative()
        };
        matches!(&self.bars(resource, node)[..], [only] if is_passed_on(only))
    }

    /// The first member of a group that is not on the node. Those after it only follow.
    pub(super) fn straggler(self, group: ResourceId, node: NodeId) -> Option<ResourceId> {
        self.cluster.primitives_in(group).find(|&member| self.placed(member) != Some(node))
    }

    fn primitive_bars(self, resource: ResourceId, node: NodeId) -> Vec<Bar> {
        let bar = |obstacle: Obstacle| Bar { resource, node, aim: Aim::Run, obstacle };
        let mut obstacles = self.node_obstacles(node);
        match self.assignment.placements[resource] {
            Some(Placement::Left(left)) if left == Some(node) && self.goes_down_with_node(resource) => {
                return obstacles.into_iter().map(bar).collect();
            }
            Some(Placement::Left(_)) => obstacles.push(Obstacle::Unmanaged),
            Some(Placement::AllStopped) => obstacles.push(Obstacle::AllStopped),
            Some(Placement::NoPartner(colocation)) => obstacles
                .push(Obstacle::Ban(Cause::Colocation { colocation, primary: self.colocation(colocation).primary })),
            _ => {}
        }
        let mut bars: Vec<Bar> = obstacles.into_iter().map(bar).collect();
        bars.extend(self.row_bars(resource, node, &self.steps(resource, node, Aim::Run)));
        self.without_echoes(bars)
    }

    /// The obstacles among a cell's steps. A ban by the clone or bundle is replaced by that one's obstacles.
    fn row_bars(self, resource: ResourceId, node: NodeId, steps: &[Step]) -> Vec<Bar> {
        let bar = |obstacle: Obstacle| Bar { resource, node, aim: Aim::Run, obstacle };
        let mut bars = Vec::new();
        for obstacle in obstacles_in(steps) {
            match obstacle {
                Obstacle::Ban(Cause::NoPartner(_)) => {}
                Obstacle::Ban(Cause::NodeStanding | Cause::NodeUnavailable)
                    if !self.node_obstacles(node).is_empty() => {}
                Obstacle::Ban(Cause::ParentBarred) => {
                    let whole = self.cluster.root(resource);
                    bars.extend(self.row_bars(whole, node, &self.steps(whole, node, Aim::Run)));
                }
                _ => bars.push(bar(obstacle)),
            }
        }
        if !steps.iter().any(|step| self.admits(step.cause, node)) {
            if self.cluster.nodes[node].is_replica() {
                bars.push(bar(Obstacle::Ban(Cause::ForeignReplica)));
            } else if !self.cluster.options.symmetric {
                bars.push(bar(Obstacle::NotAdmitted));
            }
        }
        bars
    }

    /// Whether this cause would let the resource onto the node of an opt-in cluster, if all bans were gone.
    fn admits(self, cause: Cause, node: NodeId) -> bool {
        match cause {
            Cause::Location(id) => !self.location(id).score_on(node).is_some_and(Score::is_negative),
            Cause::SymmetricCluster | Cause::GuestConnection | Cause::OwnReplica | Cause::Unmanaged(_) => true,
            _ => false,
        }
    }

    /// The obstacles that a dependent has before it is placed, which are those that can keep its primary off the node.
    pub(super) fn own_bars(self, dependent: ResourceId, node: NodeId) -> Vec<Bar> {
        self.row_bars(dependent, node, &self.own_steps(dependent, node))
    }

    pub(super) fn own_steps(self, resource: ResourceId, node: NodeId) -> Vec<Step> {
        let is_own = |step: &Step| {
            !matches!(
                step.cause,
                Cause::Colocation { .. }
                    | Cause::Influence { .. }
                    | Cause::CappedInfluence { .. }
                    | Cause::Capacity
                    | Cause::SharedCapacity
                    | Cause::TargetRole
                    | Cause::NodeUnavailable
                    | Cause::ParentBarred
                    | Cause::NodeFull
                    | Cause::CloneFull
            )
        };
        self.assignment.board.deciding_steps(resource, node).take_while(is_own).collect()
    }

    /// Drops repeats, and dependents that are only kept off by what keeps their primary off too.
    fn without_echoes(self, mut bars: Vec<Bar>) -> Vec<Bar> {
        let mut known = FxHashSet::default();
        bars.retain(|&bar| known.insert(self.likeness(bar)));
        let is_out = bars.iter().any(|bar| bar.obstacle.is_of_node());
        bars.retain(|bar| {
            let Obstacle::Ban(Cause::Influence { dependent, .. }) = bar.obstacle else { return true };
            let theirs = self.own_bars(dependent, self.site_for(dependent, bar.node));
            let is_explained = is_out || !theirs.is_empty();
            !(is_explained && theirs.iter().all(|&bar| known.contains(&self.likeness(bar))))
        });
        bars
    }

    /// The obstacles of the instance that comes nearest to running on the node.
    fn collective_bars(self, collective: ResourceId, node: NodeId) -> Vec<Bar> {
        if let Some(unit) = self.unit_on(collective, node) {
            let inside = self.cluster.instance_inside(unit).zip(self.guest_of(unit));
            return inside.map_or_else(|| self.bars(unit, node), |(instance, guest)| self.bars(instance, guest));
        }
        let units = self.units(collective);
        let is_spare = |&&unit: &&ResourceId| self.placed(unit).is_none();
        let nearest = units.iter().filter(is_spare).min_by_key(|&&unit| self.current(unit) != Some(node));
        let enough = Bar { resource: collective, node, aim: Aim::Run, obstacle: Obstacle::Enough };
        let Some(&unit) = nearest.or(units.last()) else { return vec![enough] };

        // An instance that is paired with another is kept from all other nodes, which says nothing of the clone.
        let all = self.bars(unit, node);
        let is_particular = |bar: &Bar| match bar.obstacle {
            Obstacle::Ban(Cause::NodeFull | Cause::CloneFull) => true,
            Obstacle::Ban(Cause::Colocation { colocation, .. }) => {
                let terms = self.colocation(colocation);
                terms.score.is_positive() && self.sites(terms.primary, terms.primary_role).contains(&node)
            }
            _ => false,
        };
        let general: Vec<Bar> = all.iter().copied().filter(|bar| !is_particular(bar)).collect();
        match (general.is_empty(), nearest) {
            (false, _) => general,
            (true, Some(_)) if all.iter().any(|bar| bar.obstacle.is_derived()) => all,
            (true, _) => vec![enough],
        }
    }

    /// Nothing, if the instance is promoted or merely outranked.
    pub(super) fn promotion_bars(promotion: &Promotion) -> Vec<Bar> {
        let Some(node) = promotion.node else { return Vec::new() };
        let obstacles = match (promotion.verdict, obstacles_in(promotion.score.steps())) {
            (PromotionVerdict::Promoted | PromotionVerdict::Outranked, _) => Vec::new(),
            (verdict, obstacles) if obstacles.is_empty() => vec![Obstacle::PassedOver(verdict)],
            (_, obstacles) => obstacles,
        };
        let (resource, aim) = (promotion.instance, Aim::Promote);
        obstacles.into_iter().map(|obstacle| Bar { resource, node, aim, obstacle }).collect()
    }

    pub(super) fn node_obstacles(self, node: NodeId) -> Vec<Obstacle> {
        let carriers = [self.cluster.nodes[node].launcher(), self.cluster.nodes[node].connection()];
        let lost = carriers.into_iter().flatten().find(|&carrier| self.placed(carrier).is_none());
        let lost = lost.filter(|&carrier| self.before.resources[carrier].held_by != Some(Cause::RemoteShutdown));
        let is_effect =
            |why: &Unavailable| lost.is_some() && matches!(why, Unavailable::Offline | Unavailable::ShuttingDown);
        let own = self.unavailability(node).into_iter().filter(|why| !is_effect(why)).map(Obstacle::Node);
        lost.map(Obstacle::Disconnected).into_iter().chain(own).collect()
    }

    /// Every reason why the node is out, since each must be undone: it can be both offline and in standby.
    pub(super) fn unavailability(self, node: NodeId) -> Vec<Unavailable> {
        let state = &self.assignment.state.nodes[node];
        let maintenance = if state.maintenance { Some(Unavailable::Maintenance) } else { None };
        let reasons = [state.unavailable(), maintenance, state.standby.map(Unavailable::Standby)];
        reasons.into_iter().flatten().unique().collect()
    }

    /// The steps that decided whether the resource runs on the node, or is promoted there.
    pub fn steps(self, resource: ResourceId, node: NodeId, aim: Aim) -> Vec<Step> {
        match aim {
            Aim::Run => {
                // On a node that is out, every dependent counts as banned. What that takes off is no cause of its own.
                let is_out = !self.assignment.state.nodes[node].is_available();
                let is_echo = |step: &Step| is_out && matches!(step.cause, Cause::Influence { .. }) && !is_ban(step);
                self.assignment.board.deciding_steps(resource, node).filter(|step| !is_echo(step)).collect()
            }
            Aim::Promote => {
                let own = self.promotions(resource).find(|promotion| promotion.node == Some(node));
                own.map_or_else(Vec::new, |promotion| promotion.score.steps().to_vec())
            }
        }
    }

    /// Equal for obstacles that are one and the same to a person, whichever instance or member meets them where.
    pub(super) fn likeness(self, bar: Bar) -> Likeness<'a> {
        let whole = Some(self.cluster.root(bar.resource));
        let (obstacle, resource, name) = match bar.obstacle {
            Obstacle::Node(_) | Obstacle::Disconnected(_) | Obstacle::AllStopped => (bar.obstacle, None, ""),
            Obstacle::Ban(Cause::FailureLimit(failed)) => {
                (Obstacle::Ban(Cause::FailureLimit(self.cluster.root(failed))), whole, self.name(failed))
            }
            // The history can hold one failure twice: as the last operation, and as the last failure.
            Obstacle::Ban(Cause::Failure(id, ban)) => {
                let failure = &self.before.failures[id];
                let (resource, name) = (Some(failure.resource), self.node_name(failure.node));
                return Likeness { aim: bar.aim, nature: Nature::Failure(ban), resource, name };
            }
            Obstacle::Ban(Cause::Colocation { colocation, .. }) => {
                (Obstacle::Ban(Cause::NoPartner(colocation)), whole, "")
            }
            Obstacle::Ban(Cause::TargetRole) => {
                let setting = self.cluster.resources[bar.resource].settings.meta.entry("target-role");
                let setter = setting.and_then(|setting| self.setter(bar.resource, setting));
                (bar.obstacle, whole, setter.map_or("", |setter| self.name(setter)))
            }
            Obstacle::BelowZero | Obstacle::Ban(Cause::Capacity | Cause::SharedCapacity) => {
                (bar.obstacle, whole, if self.is_follower(bar.resource) { self.name(bar.resource) } else { "" })
            }
            _ => (bar.obstacle, whole, ""),
        };
        Likeness { aim: bar.aim, nature: Nature::Obstacle(obstacle), resource, name }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Likeness<'a> {
    aim: Aim,
    nature: Nature,
    resource: Option<ResourceId>,
    name: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Nature {
    Obstacle(Obstacle),
    /// Whichever entry of the history records it.
    Failure(FailureBan),
}

pub(super) fn aim_for(role: Role) -> Aim {
    if role == Role::Promoted { Aim::Promote } else { Aim::Run }
}

/// The bans that stand, and the finite steps if they would bar the node without them.
fn obstacles_in(steps: &[Step]) -> Vec<Obstacle> {
    let mut obstacles: Vec<Obstacle> =
        standing(steps).iter().filter(|step| is_ban(step)).map(|step| Obstacle::Ban(step.cause)).collect();
    if without_bans(steps).is_negative() {
        obstacles.push(Obstacle::BelowZero);
    }
    obstacles
}

/// The steps since the score was last replaced by anything but a ban.
pub(super) fn standing(steps: &[Step]) -> &[Step] {
    let fresh = steps.iter().rposition(|step| matches!(step.change, Change::Set(score) if !score.is_ban()));
    &steps[fresh.unwrap_or(0)..]
}

pub(super) fn is_ban(step: &Step) -> bool {
    matches!(step.change, Change::Add(Score::BAN) | Change::Set(Score::BAN))
}

/// The score that the cell would have without its bans.
pub(super) fn without_bans(steps: &[Step]) -> Score {
    steps.iter().filter(|step| !is_ban(step)).fold(Score::ZERO, |score, step| step.change.applied_to(score))
}

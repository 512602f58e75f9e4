//! What keeps a resource off a node, or out of the promoted role there. Each obstacle would be enough alone.
//! A ban is one kind of obstacle: a step of -INFINITY in a score.

use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict};
use pacemaker_scheduler::board::{Cause, FailureBan, ScoreChange, ScoreStep};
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
pub enum ObstacleKind {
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
pub struct Obstacle {
    pub resource: ResourceId,
    pub node: NodeId,
    pub aim: Aim,
    pub kind: ObstacleKind,
}

impl ObstacleKind {
    /// Whether it is all about the node, and stands in the way of every resource.
    pub(super) fn is_of_node(self) -> bool {
        matches!(self, ObstacleKind::Node(_) | ObstacleKind::Disconnected(_))
    }

    /// Whether it only passes on what happens to another resource.
    pub fn is_derived(self) -> bool {
        matches!(self, ObstacleKind::Ban(Cause::Colocation { .. } | Cause::Influence { .. }))
    }
}

impl<'a> Explainer<'a> {
    /// Nothing, if the resource runs there or merely does better elsewhere.
    pub fn obstacles(self, resource: ResourceId, node: NodeId) -> Vec<Obstacle> {
        match &self.cluster.resources[resource].kind {
            _ if self.runs_on(resource, node) => Vec::new(),
            Kind::Primitive => self.primitive_obstacles(resource, node),
            Kind::Group(_) => self.first_absent(resource, node).map_or(vec![], |it| self.primitive_obstacles(it, node)),
            Kind::Clone(_) | Kind::Bundle(_) => self.collective_obstacles(resource, node),
        }
    }

    /// Whether only the scores that dependents pass on keep it off the node. Pacemaker drops those that leave no node.
    pub(super) fn is_last_resort(self, resource: ResourceId, node: NodeId) -> bool {
        let is_passed_on = |obstacle: &Obstacle| {
            let mut own = self.steps(obstacle.resource, node, Aim::Run);
            own.retain(|step| !matches!(step.cause, Cause::Influence { .. }));
            obstacle.kind == ObstacleKind::BelowZero && !without_bans(&own).is_negative()
        };
        matches!(&self.obstacles(resource, node)[..], [only] if is_passed_on(only))
    }

    /// The first member of a group that is not on the node. Those after it only follow.
    pub(super) fn first_absent(self, group: ResourceId, node: NodeId) -> Option<ResourceId> {
        self.cluster.primitives_in(group).find(|&member| self.placed(member) != Some(node))
    }

    fn primitive_obstacles(self, resource: ResourceId, node: NodeId) -> Vec<Obstacle> {
        let obstacle = |kind: ObstacleKind| Obstacle { resource, node, aim: Aim::Run, kind };
        let mut kinds = self.node_obstacles(node);
        match self.assignment.placements[resource] {
            Some(Placement::Left(left)) if left == Some(node) && self.goes_down_with_node(resource) => {
                return kinds.into_iter().map(obstacle).collect();
            }
            Some(Placement::Left(_)) => kinds.push(ObstacleKind::Unmanaged),
            Some(Placement::AllStopped) => kinds.push(ObstacleKind::AllStopped),
            Some(Placement::NoPartner(colocation)) => kinds.push(ObstacleKind::Ban(Cause::Colocation {
                colocation,
                primary: self.colocation(colocation).primary,
            })),
            _ => {}
        }
        let mut obstacles: Vec<Obstacle> = kinds.into_iter().map(obstacle).collect();
        obstacles.extend(self.row_obstacles(resource, node, &self.steps(resource, node, Aim::Run)));
        self.without_echoes(obstacles)
    }

    /// The obstacles among a cell's steps. A ban by the clone or bundle is replaced by that one's obstacles.
    fn row_obstacles(self, resource: ResourceId, node: NodeId, steps: &[ScoreStep]) -> Vec<Obstacle> {
        let obstacle = |kind: ObstacleKind| Obstacle { resource, node, aim: Aim::Run, kind };
        let mut obstacles = Vec::new();
        for kind in kinds_in(steps) {
            match kind {
                ObstacleKind::Ban(Cause::NoPartner(_)) => {}
                // Why it was never allowed is told below.
                ObstacleKind::Ban(Cause::NotAllowed)
                    if !self.cluster.options.symmetric || self.cluster.nodes[node].is_replica() => {}
                ObstacleKind::Ban(Cause::NodeStanding | Cause::NodeUnavailable)
                    if !self.node_obstacles(node).is_empty() => {}
                ObstacleKind::Ban(Cause::ParentBarred) => {
                    let whole = self.cluster.root(resource);
                    obstacles.extend(self.row_obstacles(whole, node, &self.steps(whole, node, Aim::Run)));
                }
                _ => obstacles.push(obstacle(kind)),
            }
        }
        if !steps.iter().any(|step| self.admits(step.cause, node)) {
            if self.cluster.nodes[node].is_replica() {
                obstacles.push(obstacle(ObstacleKind::Ban(Cause::ForeignReplica)));
            } else if !self.cluster.options.symmetric {
                obstacles.push(obstacle(ObstacleKind::NotAdmitted));
            }
        }
        obstacles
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
    pub(super) fn own_obstacles(self, dependent: ResourceId, node: NodeId) -> Vec<Obstacle> {
        self.row_obstacles(dependent, node, &self.own_steps(dependent, node))
    }

    pub(super) fn own_steps(self, resource: ResourceId, node: NodeId) -> Vec<ScoreStep> {
        let is_own = |step: &ScoreStep| {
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
    fn without_echoes(self, mut obstacles: Vec<Obstacle>) -> Vec<Obstacle> {
        let mut known = FxHashSet::default();
        obstacles.retain(|&obstacle| known.insert(self.obstacle_key(obstacle)));
        let is_out = obstacles.iter().any(|obstacle| obstacle.kind.is_of_node());
        obstacles.retain(|obstacle| {
            let ObstacleKind::Ban(Cause::Influence { dependent, .. }) = obstacle.kind else { return true };
            let theirs = self.own_obstacles(dependent, self.site_for(dependent, obstacle.node));
            let is_explained = is_out || !theirs.is_empty();
            !(is_explained && theirs.iter().all(|&obstacle| known.contains(&self.obstacle_key(obstacle))))
        });
        obstacles
    }

    /// The obstacles of the instance that comes nearest to running on the node.
    fn collective_obstacles(self, collective: ResourceId, node: NodeId) -> Vec<Obstacle> {
        if let Some(unit) = self.unit_on(collective, node) {
            let inside = self.cluster.instance_inside(unit).zip(self.guest_of(unit));
            return inside
                .map_or_else(|| self.obstacles(unit, node), |(instance, guest)| self.obstacles(instance, guest));
        }
        let units = self.units(collective);
        let is_spare = |&&unit: &&ResourceId| self.placed(unit).is_none();
        let nearest = units.iter().filter(is_spare).min_by_key(|&&unit| self.current(unit) != Some(node));
        let enough = Obstacle { resource: collective, node, aim: Aim::Run, kind: ObstacleKind::Enough };
        let Some(&unit) = nearest.or(units.last()) else { return vec![enough] };

        // An instance that is paired with another is kept from all other nodes, which says nothing of the clone.
        let all = self.obstacles(unit, node);
        let is_particular = |obstacle: &Obstacle| match obstacle.kind {
            ObstacleKind::Ban(Cause::NodeFull | Cause::CloneFull) => true,
            ObstacleKind::Ban(Cause::Colocation { colocation, .. }) => {
                let terms = self.colocation(colocation);
                terms.score.is_positive() && self.sites(terms.primary, terms.primary_role).contains(&node)
            }
            _ => false,
        };
        let general: Vec<Obstacle> = all.iter().copied().filter(|obstacle| !is_particular(obstacle)).collect();
        match (general.is_empty(), nearest) {
            (false, _) => general,
            (true, Some(_)) if all.iter().any(|obstacle| obstacle.kind.is_derived()) => all,
            (true, _) => vec![enough],
        }
    }

    /// Nothing, if the instance is promoted or merely outranked.
    pub(super) fn promotion_obstacles(promotion: &Promotion) -> Vec<Obstacle> {
        let Some(node) = promotion.node else { return Vec::new() };
        let kinds = match (promotion.verdict, kinds_in(promotion.score.steps())) {
            (PromotionVerdict::Promoted | PromotionVerdict::Outranked, _) => Vec::new(),
            (verdict, kinds) if kinds.is_empty() => vec![ObstacleKind::PassedOver(verdict)],
            (_, kinds) => kinds,
        };
        let (resource, aim) = (promotion.instance, Aim::Promote);
        kinds.into_iter().map(|kind| Obstacle { resource, node, aim, kind }).collect()
    }

    pub(super) fn node_obstacles(self, node: NodeId) -> Vec<ObstacleKind> {
        let carriers = [self.cluster.nodes[node].launcher(), self.cluster.nodes[node].connection()];
        let lost = carriers.into_iter().flatten().find(|&carrier| self.placed(carrier).is_none());
        let lost = lost.filter(|&carrier| self.before.resources[carrier].held_by != Some(Cause::RemoteShutdown));
        let is_effect =
            |why: &Unavailable| lost.is_some() && matches!(why, Unavailable::Offline | Unavailable::ShuttingDown);
        let own = self.unavailability(node).into_iter().filter(|why| !is_effect(why)).map(ObstacleKind::Node);
        lost.map(ObstacleKind::Disconnected).into_iter().chain(own).collect()
    }

    /// Every reason why the node is out, since each must be undone: it can be both offline and in standby.
    pub(super) fn unavailability(self, node: NodeId) -> Vec<Unavailable> {
        let state = &self.assignment.state.nodes[node];
        let maintenance = if state.maintenance { Some(Unavailable::Maintenance) } else { None };
        let reasons = [state.unavailable(), maintenance, state.standby.map(Unavailable::Standby)];
        reasons.into_iter().flatten().unique().collect()
    }

    /// The steps that decided whether the resource runs on the node, or is promoted there.
    pub fn steps(self, resource: ResourceId, node: NodeId, aim: Aim) -> Vec<ScoreStep> {
        match aim {
            Aim::Run => {
                // On a node that is out, every dependent counts as banned. What that takes off is no cause of its own.
                let is_out = !self.assignment.state.nodes[node].is_available();
                let is_echo =
                    |step: &ScoreStep| is_out && matches!(step.cause, Cause::Influence { .. }) && !is_ban(step);
                self.assignment.board.deciding_steps(resource, node).filter(|step| !is_echo(step)).collect()
            }
            Aim::Promote => {
                let own = self.promotions(resource).find(|promotion| promotion.node == Some(node));
                own.map_or_else(Vec::new, |promotion| promotion.score.steps().to_vec())
            }
        }
    }

    /// Equal for obstacles that are one and the same to a person, whichever instance or member meets them where.
    pub(super) fn obstacle_key(self, obstacle: Obstacle) -> ObstacleKey<'a> {
        let whole = Some(self.cluster.root(obstacle.resource));
        let (kind, resource, name) = match obstacle.kind {
            ObstacleKind::Node(_) | ObstacleKind::Disconnected(_) | ObstacleKind::AllStopped => {
                (obstacle.kind, None, "")
            }
            ObstacleKind::Ban(Cause::FailureLimit(failed)) => {
                (ObstacleKind::Ban(Cause::FailureLimit(self.cluster.root(failed))), whole, self.name(failed))
            }
            // The history can hold one failure twice: as the last operation, and as the last failure.
            ObstacleKind::Ban(Cause::Failure(id, ban)) => {
                let failure = &self.before.failures[id];
                let (resource, name) = (Some(failure.resource), self.node_name(failure.node));
                return ObstacleKey { aim: obstacle.aim, key_kind: KeyKind::Failure(ban), resource, name };
            }
            ObstacleKind::Ban(Cause::Colocation { colocation, .. }) => {
                (ObstacleKind::Ban(Cause::NoPartner(colocation)), whole, "")
            }
            ObstacleKind::Ban(Cause::TargetRole) => {
                let setting = self.cluster.resources[obstacle.resource].settings.meta.entry("target-role");
                let setter = setting.and_then(|setting| self.setter(obstacle.resource, setting));
                (obstacle.kind, whole, setter.map_or("", |setter| self.name(setter)))
            }
            ObstacleKind::BelowZero | ObstacleKind::Ban(Cause::Capacity | Cause::SharedCapacity) => (
                obstacle.kind,
                whole,
                if self.is_follower(obstacle.resource) { self.name(obstacle.resource) } else { "" },
            ),
            _ => (obstacle.kind, whole, ""),
        };
        ObstacleKey { aim: obstacle.aim, key_kind: KeyKind::Plain(kind), resource, name }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ObstacleKey<'a> {
    aim: Aim,
    key_kind: KeyKind,
    resource: Option<ResourceId>,
    name: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum KeyKind {
    Plain(ObstacleKind),
    /// Whichever entry of the history records it.
    Failure(FailureBan),
}

pub(super) fn aim_for(role: Role) -> Aim {
    if role == Role::Promoted { Aim::Promote } else { Aim::Run }
}

/// The bans that stand, and the finite steps if they would bar the node without them.
fn kinds_in(steps: &[ScoreStep]) -> Vec<ObstacleKind> {
    let mut kinds: Vec<ObstacleKind> =
        standing(steps).iter().filter(|step| is_ban(step)).map(|step| ObstacleKind::Ban(step.cause)).collect();
    if without_bans(steps).is_negative() {
        kinds.push(ObstacleKind::BelowZero);
    }
    kinds
}

/// The steps since the score was last replaced by anything but a ban.
pub(super) fn standing(steps: &[ScoreStep]) -> &[ScoreStep] {
    let fresh = steps.iter().rposition(|step| matches!(step.change, ScoreChange::Set(score) if !score.is_ban()));
    &steps[fresh.unwrap_or(0)..]
}

pub(super) fn is_ban(step: &ScoreStep) -> bool {
    matches!(step.change, ScoreChange::Add(Score::BAN) | ScoreChange::Set(Score::BAN))
}

/// The score that the cell would have without its bans.
pub(super) fn without_bans(steps: &[ScoreStep]) -> Score {
    steps.iter().filter(|step| !is_ban(step)).fold(Score::ZERO, |score, step| step.change.applied_to(score))
}

//! Placing one primitive.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::{Assigner, Attempt, Placement};
use crate::board::{Cause, Stage};
use crate::cluster::QuorumPolicy;
use crate::constraints::Side;

impl Assigner<'_> {
    pub(super) fn place_primitive(&mut self, primitive: ResourceId, attempt: Attempt) -> Option<NodeId> {
        // A member or an instance is placed along with the rest of its parent, never ahead of it.
        if let Some(parent) = self.cluster.resources[primitive].parent.filter(|&parent| !self.placing[parent]) {
            self.place(parent, attempt);
        }
        if self.is_placed(primitive) || self.placing[primitive] {
            return self.node(primitive);
        }
        self.placing[primitive] = true;
        self.apply_colocations(primitive);
        self.respect_next_role(primitive);
        self.report(Stage::Primitive, primitive);
        self.decide(primitive, attempt);
        self.placing[primitive] = false;
        if let Some(node) = self.cluster.connected_node(primitive) {
            self.foresee_remote_node(node, primitive);
        }
        self.node(primitive)
    }

    /// Mandatory colocations go first, so that an optional one is judged on the nodes that are really left.
    fn apply_colocations(&mut self, primitive: ResourceId) {
        if !self.has(Behaviour::MandatoryColocationsFirst) {
            self.colocations(primitive, Side::Dependent)
                .into_iter()
                .for_each(|id| self.place_and_follow(primitive, id));
            self.colocations(primitive, Side::Primary).into_iter().for_each(|id| self.heed_dependent(primitive, id));
            return;
        }
        let (primaries, dependents) =
            (self.colocations(primitive, Side::Dependent), self.colocations(primitive, Side::Primary));
        for mandatory in [true, false] {
            for &id in &primaries {
                if self.out.constraints.colocations.all[id].is_mandatory() == mandatory {
                    self.place_and_follow(primitive, id);
                }
            }
            for &id in &dependents {
                if self.out.constraints.colocations.all[id].is_mandatory() == mandatory {
                    self.heed_dependent(primitive, id);
                }
            }
        }
    }

    fn place_and_follow(&mut self, primitive: ResourceId, id: ColocationId) {
        let colocation = &self.out.constraints.colocations.all[id];
        let (primary, mark) = (colocation.primary, self.out.board[primitive].mark());
        let may_not_stop = colocation.dependent_role == Role::Promoted
            || (colocation.score.is_negative() && !colocation.score.is_ban());
        if !self.is_placed(primary) || !self.has(Behaviour::PlacedBundleIsNotRevisited) {
            self.place(primary, Attempt::FINAL);
        }
        self.follow(primitive, primary, id);
        if may_not_stop && !self.has_a_node(primitive) {
            self.out.board[primitive].rewind(mark);
        }
    }

    fn respect_next_role(&mut self, primitive: ResourceId) {
        let is_frozen = self.is_frozen();
        let state = &mut self.out.state.resources[primitive];
        if state.next_role == Role::Stopped {
            let cause = state.held_by.unwrap_or(Cause::TargetRole);
            self.ban_everywhere(primitive, cause);
        } else if state.next_role > state.role && is_frozen {
            state.hold(state.role, Cause::QuorumFrozen);
        }
    }

    pub(super) fn is_frozen(&self) -> bool {
        !self.cluster.cib.have_quorum && self.cluster.options.no_quorum_policy == QuorumPolicy::Freeze
    }

    fn decide(&mut self, primitive: ResourceId, attempt: Attempt) {
        let options = &self.cluster.options;
        let state = &mut self.out.state.resources[primitive];
        // A cluster that wants fencing and has no means of it touches nothing.
        if options.fencing && !self.cluster.has_fence_device {
            state.stop_managing();
        }
        let placement = if !state.is_managed() {
            state.hold(state.role, Cause::Unmanaged(primitive));
            Placement::Left(self.current_node(primitive))
        } else if options.stop_all {
            Placement::AllStopped
        } else {
            let roomiest = self.ban_full_nodes(primitive);
            self.out.placements[primitive].unwrap_or_else(|| self.choose(primitive, attempt.prefer.or(roomiest)))
        };
        self.note_tie_breaks(primitive, placement);
        self.settle(primitive, placement, attempt);
    }

    pub(super) fn settle(&mut self, primitive: ResourceId, placement: Placement, attempt: Attempt) {
        self.unsettle(primitive);
        self.out.placements[primitive] = Some(placement);
        self.out.board.decide(primitive);
        match placement.node() {
            Some(node) => {
                self.load[node] += 1;
                self.out.capacities.consume(node, primitive);
            }
            None if attempt.is_final => self.out.state.resources[primitive].next_role = Role::Stopped,
            None => {}
        }
    }

    /// Takes back the placement of `resource` and of all inside it.
    pub(super) fn unsettle(&mut self, resource: ResourceId) {
        for id in self.cluster.subtree(resource) {
            if let Some(node) = self.out.placements[id].take().and_then(Placement::node) {
                self.load[node] -= 1;
                self.out.capacities.release(node, id);
            }
        }
    }

    /// From here on, a remote node counts as what its connection is going to make it.
    fn foresee_remote_node(&mut self, node: NodeId, connection: ResourceId) {
        let will_connect =
            self.node(connection).is_some() && self.out.state.resources[connection].next_role != Role::Stopped;
        let state = &mut self.out.state.nodes[node];
        if will_connect {
            state.online = true;
            state.unclean &= state.seen;
        } else {
            state.shutting_down = true;
        }
    }
}

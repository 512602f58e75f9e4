//! Spreading needs and obstacles along the links.
//!
//! Pacemaker goes through its actions from the newest to the oldest, and follows each change at once. It does not
//! always reach a fixed point, so the order is part of the answer and is kept here.

use base::diagnostic::Diagnostic;
use base::limits::Limit;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use rustc_hash::FxHashSet;

use super::Reason;
use super::graph::{ActionFact, ActionKind, LinkEffect, Why};
use super::planner::Planner;
use crate::constraints::Side;

/// How many changes are followed inside one another. The rest of a longer chain waits its turn.
const DEPTH: usize = 120;
/// The work of heeding a link or pairing an instance, where a mere look at one counts as 1.
pub(super) const LINK_COST: usize = 16;

pub(super) struct Progress {
    most_links: Limit,
    most_work: Limit,
    depth: usize,
    work: usize,
    waiting: Vec<Job>,
    /// The resources, with the step, whose dependents have been blocked.
    blocking: FxHashSet<(ResourceId, ActionKind)>,
}

#[derive(Clone, Copy)]
enum Job {
    Review(ActionId),
    BlockDependents(ActionId),
}

impl Progress {
    pub(super) fn new(most_links: Limit, most_work: Limit) -> Progress {
        Progress { most_links, most_work, depth: 0, work: 0, waiting: Vec::new(), blocking: FxHashSet::default() }
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work > self.most_work.most
    }
}

impl Planner<'_> {
    pub(super) fn settle(&mut self) -> Result<(), Diagnostic> {
        let newest_first = || self.graph.ids().rev();
        // Pacemaker makes the moments that count others as it reads the constraints, so it comes to them last.
        let (gates, actions): (Vec<ActionId>, Vec<ActionId>) =
            newest_first().partition(|&id| matches!(self.graph[id].step, ActionKind::Enough(_)));
        let reviews = actions.into_iter().chain(gates).map(Job::Review);
        for job in newest_first().map(Job::BlockDependents).chain(reviews) {
            self.run(job);
            while let Some(job) = self.progress.waiting.pop() {
                self.run(job);
            }
        }
        self.progress.most_links.check(self.graph.link_count, self.cluster.cib.span)?;
        self.progress.most_work.check(self.progress.work, self.cluster.cib.span)
    }

    /// Once this holds nothing more is done, and the plan is thrown away.
    pub(super) fn is_past_limit(&self) -> bool {
        self.progress.is_spent() || self.graph.link_count > self.progress.most_links.most
    }

    pub(super) fn review(&mut self, action: ActionId) {
        self.run(Job::Review(action));
    }

    pub(super) fn review_followers(&mut self, action: ActionId) {
        for index in (0..self.graph[action].followers.len()).rev() {
            self.review(self.graph[action].followers[index]);
        }
    }

    fn run(&mut self, job: Job) {
        self.progress.spend(1);
        if self.is_past_limit() {
            return;
        } else if self.progress.depth == DEPTH {
            return self.progress.waiting.push(job);
        }
        self.progress.depth += 1;
        match job {
            Job::Review(action) => self.heed_inputs(action),
            Job::BlockDependents(action) => self.block_dependents(action),
        }
        self.progress.depth -= 1;
    }

    fn heed_inputs(&mut self, id: ActionId) {
        let could_run = self.graph[id].can_run();
        let has_changed = match self.graph[id].step {
            ActionKind::Enough(count) => self.count_inputs(id, count),
            _ => (0..self.graph[id].inputs.len()).rev().fold(false, |changed, index| self.heed(id, index) | changed),
        };
        if has_changed {
            if could_run {
                self.run(Job::BlockDependents(id));
            }
            self.review(id);
            self.review_followers(id);
        }
    }

    /// Tells whether `then` has changed.
    fn heed(&mut self, then: ActionId, index: usize) -> bool {
        self.progress.spend(1);
        let Some(input) = self.graph.take_if_due(then, index).filter(|_| !self.is_past_limit()) else { return false };
        self.progress.spend(LINK_COST);
        if input.effects.contains(&LinkEffect::Supersedes)
            && self.graph[then].is_needed()
            && self.graph[input.first].is_needed()
        {
            self.graph[input.first].need = None;
        }
        if let Some(completion) = self.completion(input.first, then) {
            self.graph[then].inputs[index].is_replaced = true;
            return self.graph.link(completion, then, input.effects, input.reason);
        }
        let changed = self.follow(input, then);
        if changed.first {
            self.review_followers(input.first);
            self.review(input.first);
        }
        changed.then
    }

    /// To come after a group, clone or bundle is to come after all of it, except for its own parts.
    fn completion(&self, first: ActionId, then: ActionId) -> Option<ActionId> {
        let (step, whole) = (self.graph[first].step, self.graph[first].resource?);
        let resource = &self.cluster.resources[whole];
        // Pacemaker tells notifications by their name, and so mistakes such a resource for one.
        if resource.is_primitive() || step.completion() == step || resource.name.contains("notify") {
            return None;
        }
        let is_outside = self.cluster.lineage(self.graph[then].resource?).all(|id| id != whole);
        self.graph.latest(whole, step.completion(), None).filter(|_| is_outside)
    }

    fn count_inputs(&mut self, gate: ActionId, count: usize) -> bool {
        let inputs = self.graph[gate].inputs.clone();
        self.progress.spend(inputs.len());
        let blocked: Vec<ActionId> =
            inputs.iter().filter_map(|input| self.standing(input.first, None).blocked).collect();
        let falls_short = inputs.len() - blocked.len() < count && self.graph[gate].can_run();
        if falls_short {
            let reason = inputs.first().map_or(Reason::Unplaced, |input| input.reason);
            self.graph.block(gate, Why { reason, source: blocked.first().copied().map(ActionFact::Blocked) });
        }
        falls_short
    }

    /// When no part of a resource can start or be promoted, neither can what must run with it.
    fn block_dependents(&mut self, id: ActionId) {
        let (action, cluster, assignment) = (&self.graph[id], self.cluster, &self.schedule.assignment);
        let step = action.step;
        let by_role = cluster.cib.has(Behaviour::ColocationBlocksByRole);
        let is_stuck = !action.can_run() && (step == ActionKind::Start || (step == ActionKind::Promote && by_role));
        let Some(root) = action.resource.filter(|_| is_stuck).map(|resource| cluster.root(resource)) else { return };
        let is_exempt =
            cluster.resources[root].as_group().is_some() && !cluster.cib.has(Behaviour::BlockedGroupBlocksDependents);
        if is_exempt || self.progress.blocking.contains(&(root, step)) {
            return;
        }
        let is_blocked = |&part: &ResourceId| {
            self.progress.spend(1);
            self.graph.latest(part, step, None).is_some_and(|action| !self.graph[action].can_run())
        };
        if !cluster.resources[root].children.iter().all(is_blocked) {
            return;
        }
        self.progress.blocking.insert((root, step));
        for tie in assignment.colocations(cluster, root, Side::Primary) {
            let colocation = &assignment.constraints.colocations.all[tie];
            if colocation.score == Score::INFINITY
                && (step == ActionKind::Start || colocation.primary_role == Role::Promoted)
            {
                let why = Why::after(ActionFact::Blocked(id), Reason::Colocation(tie));
                if by_role {
                    let step = if colocation.dependent_role == Role::Promoted {
                        ActionKind::Promote
                    } else {
                        ActionKind::Start
                    };
                    cluster.subtree(colocation.dependent).for_each(|part| self.block_dependent(part, step, why));
                } else {
                    self.block_dependent(colocation.dependent, ActionKind::Start, why);
                }
            }
        }
    }

    fn block_dependent(&mut self, resource: ResourceId, step: ActionKind, why: Why) {
        self.progress.spend(1);
        if let Some(action) = self.graph.latest(resource, step, None).filter(|&action| self.graph[action].can_run()) {
            self.graph.block(action, why);
            self.run(Job::BlockDependents(action));
            self.review(action);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use base::limits::{PLAN_LINKS, PLAN_WORK};
    use base::span::FileId;
    use pacemaker_cib::behaviour::Behaviours;
    use pacemaker_cib::cib::Cib;
    use pacemaker_cib::time::{Clock, Instant, TimeZone};

    use super::*;
    use crate::plan::Plan;
    use crate::schedule::Schedule;

    const CIB: &str = r#"<cib have-quorum="1"><configuration>
        <crm_config><cluster_property_set id="options">
          <nvpair id="fencing" name="stonith-enabled" value="false"/>
        </cluster_property_set></crm_config>
        <nodes><node id="a" uname="a"/><node id="b" uname="b"/></nodes>
        <resources>
          <clone id="db-clone"><primitive id="db" class="ocf" provider="test" type="Agent"/></clone>
          <primitive id="web" class="ocf" provider="test" type="Agent"/>
        </resources>
        <constraints><rsc_order id="order" first="db-clone" then="web"/></constraints>
        </configuration><status>
        <node_state id="a" uname="a" in_ccm="true" crmd="online" join="member" expected="member"/>
        <node_state id="b" uname="b" in_ccm="true" crmd="online" join="member" expected="member"/>
        </status></cib>"#;

    /// The real figures would take too long to reach.
    #[test]
    fn links_and_work_are_limited() {
        let root = input::xml::parse(CIB, FileId(0)).unwrap();
        let cib = Cib::read(&root, Behaviours::default(), &mut Vec::new()).unwrap();
        let schedule = Schedule::new(Arc::new(cib), Clock { now: Instant(0), zone: TimeZone::default() }).unwrap();
        let within = |links: usize, work: usize| {
            let mut planner = Planner::new(&schedule);
            planner.progress = Progress::new(Limit { most: links, ..PLAN_LINKS }, Limit { most: work, ..PLAN_WORK });
            Plan::work_out(planner, &|_, _| None).map(|plan| plan.entries.len()).map_err(|refusal| refusal.message)
        };
        let links = Plan::new(&schedule, &|_, _| None).unwrap().graph.link_count;
        assert_eq!(within(links, 10_000), Ok(3));
        assert!(within(links - 1, 10_000).unwrap_err().contains(PLAN_LINKS.what));
        assert!(within(links, 20).unwrap_err().contains(PLAN_WORK.what));
    }
}

//! What an input without a full status cannot show: the attributes that agents without a model set, and what hangs on them.
//!
//! The scores stay those of the bare configuration. This only tells which of them not to trust.

use base::Text;
use base::diagnostic::Diagnostic;
use base::shell::option;
use base::span::Span;
use pacemaker_cib::agents::{AgentAttribute, Measure};
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::rules::Test;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::constraints::{Location, LocationSource};
use pacemaker_scheduler::plan::orderings::{self, OrderKind};
use pacemaker_scheduler::schedule::Schedule;

use crate::agents::Agents;

/// Empty if the input has a full status.
#[derive(Debug, Default)]
pub struct Unseen {
    /// What agents set and the input cannot show, each with its value on a healthy node.
    hidden: Attributes,
    /// For each top-level resource in doubt: an attribute that it hangs on, and a node that lacks it.
    lacks: IndexVec<ResourceId, Option<(Text, NodeId)>>,
}

impl Unseen {
    pub fn of(schedule: &Schedule, agents: &Agents) -> Unseen {
        let (cluster, assignment) = (&schedule.cluster, &schedule.assignment);
        let coverage = cluster.cib.status.coverage;
        if coverage == Coverage::Full {
            return Unseen::default();
        }
        let mut unseen = Unseen { hidden: Attributes::default(), lacks: index_vec![None; cluster.resources.len()] };
        for attribute in cluster.agent_attributes().into_iter().filter(|it| !agents.sets(&it.name)) {
            // Status output tells of promotion scores and connectivity by where things run, and in which role.
            if coverage == Coverage::NoStatus || attribute.measures == Measure::Other {
                unseen.hidden.set_default(attribute.name, attribute.healthy, Span::NOWHERE);
            }
        }
        for promotion in &assignment.promotions {
            let lead = &cluster.resources[cluster.members(&promotion.instance)[0]];
            let name =
                AgentAttribute::promotion_score(if lead.settings.unique { &lead.name } else { lead.base_name() }).name;
            let is_unset = promotion.score.steps().iter().any(|it| it.cause == Cause::NoPromotionAttribute);
            if let Some(node) = promotion.node
                && is_unset
                && unseen.hides(&name)
            {
                unseen.lacks[cluster.root(promotion.instance)].get_or_insert((name, node));
            }
        }
        for location in &assignment.constraints.locations {
            let root = cluster.root(location.resource);
            unseen.lacks[root] = unseen.lacks[root].take().or_else(|| unseen.lacked_by(schedule, location));
        }
        unseen.spread(schedule);
        unseen
    }

    /// Whether an agent would have set this attribute in the status.
    pub fn hides(&self, name: &str) -> bool {
        self.healthy_value(name).is_some()
    }

    /// What an agent would give a hidden attribute on a node where all is well.
    pub fn healthy_value(&self, name: &str) -> Option<&str> {
        self.hidden.get(name)
    }

    /// The what-if that gives a node a hidden attribute, as a sentence.
    pub fn advice_on(&self, node: &str, name: &str) -> String {
        let setting = option("--attribute", &format!("{node}:{name}={}", self.healthy_value(name).unwrap_or_default()));
        format!("To see it healthy, try `{setting}`, and the like for the other nodes.")
    }

    /// A hidden attribute that the location's rule reads, and a node in use to which no what-if has given it.
    pub fn lacked_by(&self, schedule: &Schedule, location: &Location) -> Option<(Text, NodeId)> {
        let (cluster, LocationSource::Constraint(id)) = (&schedule.cluster, location.source) else { return None };
        let rule = cluster.cib.constraints[id].rule()?;
        let tested =
            rule.walk().filter_map(|it| if let Test::Node(test) = &it.test { Some(&test.attribute) } else { None });
        tested.chain(&rule.score_attribute).filter(|name| self.hides(name)).find_map(|name| {
            let lacks = |&node: &NodeId| {
                let own = &cluster.nodes[node];
                own.is_cluster() && schedule.state.nodes[node].is_available() && own.attributes.get(name).is_none()
            };
            Some((name.clone(), cluster.node_ids().find(lacks)?))
        })
    }

    /// What must run with a resource in doubt, apart from it or after it, is in doubt too.
    fn spread(&mut self, schedule: &Schedule) {
        let cluster = &schedule.cluster;
        let mut pending: Vec<ResourceId> = cluster.resource_ids().filter(|&id| self.lacks[id].is_some()).collect();
        if pending.is_empty() {
            return;
        }
        let mut followers = index_vec![Vec::new(); cluster.resources.len()];
        let mut tie = |first, then| followers[cluster.root(first)].push(cluster.root(then));
        let colocations = schedule.assignment.constraints.colocations.all.iter();
        colocations.filter(|it| it.is_mandatory()).for_each(|it| tie(it.primary, it.dependent));
        for ordering in orderings::resolve(schedule, &mut Vec::new()).unwrap_or_default() {
            if ordering.kind == OrderKind::Mandatory && !ordering.is_inverse {
                tie(ordering.first.0, ordering.then.0);
            }
        }
        while let Some(first) = pending.pop() {
            for &then in &followers[first] {
                if self.lacks[then].is_none() {
                    self.lacks[then] = self.lacks[first].clone();
                    pending.push(then);
                }
            }
        }
    }

    /// Why the resource's fate may be another, as a clause.
    pub fn doubt(&self, cluster: &Cluster, resource: ResourceId) -> Option<String> {
        let (name, _) = self.lack(cluster, resource)?;
        let lack = cluster.cib.status.coverage.lack();
        Some(format!("depends on {name}, which an agent sets, and the input has no {lack} to show it"))
    }

    /// The what-if that goes some way to settle the doubt, as a sentence.
    pub fn advice(&self, cluster: &Cluster, resource: ResourceId) -> Option<String> {
        self.lack(cluster, resource).map(|(name, node)| self.advice_on(&cluster.nodes[*node].name, name))
    }

    fn lack(&self, cluster: &Cluster, resource: ResourceId) -> Option<&(Text, NodeId)> {
        self.lacks.get(cluster.root(resource))?.as_ref()
    }

    pub fn notice(&self, cluster: &Cluster) -> Option<Diagnostic> {
        let first = cluster.resource_ids().find(|&id| self.lacks.get(id).is_some_and(Option::is_some))?;
        let message = format!("{} {}", cluster.resources[first].name, self.doubt(cluster, first)?);
        Some(Diagnostic::notice("attributes-unseen", Span::NOWHERE, message).with_remedy(&self.advice(cluster, first)?))
    }
}

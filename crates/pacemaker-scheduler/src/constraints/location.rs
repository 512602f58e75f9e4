//! Locations: what a constraint, or the health of nodes, adds to one resource's scores.

use base::Text;
use base::span::Span;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{LocationDef, Preference, Subject};
use pacemaker_cib::ids::{ConstraintId, IndexVec, LocationId, NodeId, ResourceId};
use pacemaker_cib::pattern::Submatches;
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::{BooleanOp, Context, Rule};
use pacemaker_cib::score::Score;
use pacemaker_cib::time::NextChange;

use super::{ConstraintFault, Resolver};
use crate::cluster::{Cluster, HealthStrategy};
use crate::state::State;

/// Judging an expression takes about as long as this many steps of a pattern.
const STEPS_PER_EXPRESSION: usize = 20;
const RULES_REMEMBERED: usize = 8;

#[derive(Clone, Debug)]
pub struct Location {
    pub source: LocationSource,
    pub resource: ResourceId,
    /// `Unknown` for any role.
    pub role: Role,
    pub discovery: Discovery,
    pub scores: Vec<(NodeId, Score)>,
    /// Whether each node brings its own standing along, as it used to under a rule with `boolean-op="or"`.
    pub adds_standing: bool,
    /// What the constraint's pattern captured from the resource's name.
    pub submatches: Option<Submatches>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocationSource {
    Constraint(ConstraintId),
    NodeHealth,
}

/// Where a resource is probed. Of several settings for one node, the last of these wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Discovery {
    #[default]
    Always,
    Never,
    Exclusive,
}

impl Location {
    pub fn score_on(&self, node: NodeId) -> Option<Score> {
        self.scores.iter().find(|(at, _)| *at == node).map(|&(_, score)| score)
    }

    /// Calls `judge` with what `rule` is judged against on `node`.
    pub fn in_context<T>(&self, cluster: &Cluster, rule: &Rule, node: NodeId, judge: impl FnOnce(&Context) -> T) -> T {
        let is_strict = cluster.cib.has(Behaviour::ValueSourceAlwaysApplies);
        let own = (rule.depends_on_resource() && (is_strict || self.submatches.is_some()))
            .then(|| (cluster.parameters(self.resource, Some(node)), meta_with_identity(cluster, self.resource)));
        judge(&Context {
            node: Some(&cluster.nodes[node].attributes),
            parameters: own.as_ref().map(|(parameters, _)| parameters),
            meta: own.as_ref().map(|(_, meta)| meta),
            submatches: self.submatches.as_ref(),
            unset_is_literal: !is_strict,
            ..Context::new(&cluster.clock)
        })
    }

    /// The name of the attribute that gives `rule` its score.
    pub fn score_attribute(&self, rule: &Rule) -> Option<Text> {
        let name = rule.score_attribute.as_ref()?;
        Some(self.submatches.as_ref().map_or_else(|| name.clone(), |submatches| submatches.expand(name)))
    }

    /// The value that an attribute has for this resource on `node`: the node's own, or its host's.
    pub fn attribute<'a>(&self, cluster: &'a Cluster, state: &State, node: NodeId, name: &str) -> Option<&'a str> {
        let holder =
            state.attribute_holder(cluster, node, cluster.resources[self.resource].settings.attribute_target)?;
        cluster.nodes[holder].attributes.get(name)
    }
}

/// To a rule, a resource's id and agent are meta-attributes too.
fn meta_with_identity(cluster: &Cluster, resource: ResourceId) -> Attributes {
    let resource = &cluster.resources[resource];
    let mut meta = resource.settings.meta.clone();
    meta.set("id", resource.definition.id.clone(), Span::NOWHERE);
    if let Some(agent) = resource.agent() {
        for (name, value) in
            [("class", Some(&agent.class)), ("provider", agent.provider.as_ref()), ("type", Some(&agent.kind))]
        {
            if let Some(value) = value {
                meta.set(name, value.clone(), Span::NOWHERE);
            }
        }
    }
    meta
}

/// The sum of the node's `#health` attributes, or zero if no strategy heeds them.
pub(super) fn node_health(cluster: &Cluster, node: NodeId) -> Score {
    let health = cluster.options.health;
    let heeded = cluster.nodes[node].attributes.iter().filter(|_| health.strategy != HealthStrategy::None);
    let scores = heeded.filter(|it| it.name.starts_with("#health")).filter_map(|it| cluster.options.score(&it.value));
    scores.fold(health.base, |sum, score| sum + score)
}

/// Only a top-level resource can ask to be let onto unhealthy nodes.
pub(super) fn health_locations(cluster: &Cluster) -> IndexVec<LocationId, Location> {
    let healths = cluster.node_ids().map(|node| (node, node_health(cluster, node)));
    let healths: Vec<(NodeId, Score)> = healths.filter(|&(_, health)| health != Score::ZERO).collect();
    let location = |&resource: &ResourceId| {
        let tolerant = cluster.cib.has(Behaviour::UnhealthyNodesCanBeAllowed)
            && cluster.resources[resource].settings.is_true("allow-unhealthy-nodes");
        Location {
            source: LocationSource::NodeHealth,
            resource,
            role: Role::Unknown,
            discovery: Discovery::Always,
            scores: healths.iter().copied().filter(|(_, health)| !(tolerant && health.is_negative())).collect(),
            adds_standing: false,
            submatches: None,
        }
    };
    cluster.top_level.iter().filter(|_| !healths.is_empty()).map(location).collect()
}

/// What a resource set says in the constraint's place.
#[derive(Clone, Copy, Default)]
struct Overrides<'a> {
    role: Option<&'a str>,
    score: Option<&'a str>,
}

impl<'cib> Resolver<'_, 'cib> {
    pub(super) fn location(&mut self, definition: &'cib LocationDef) -> Result<(), ConstraintFault> {
        let cluster = self.cluster;
        let none = Overrides::default();
        match &definition.subject {
            Subject::Named(name) => {
                let target = self.names.target(name)?;
                target.resources().iter().try_for_each(|&resource| self.locate(definition, resource, none, None))
            }
            Subject::Matching(pattern) | Subject::NotMatching(pattern) => {
                let wanted = matches!(definition.subject, Subject::Matching(_));
                self.count(cluster.top_level.len())?;
                cluster.top_level.iter().try_for_each(|&resource| {
                    let name = &cluster.resources[resource].name;
                    self.spend(pattern.size.saturating_mul(name.len()))?;
                    match pattern.matches(name) {
                        submatches if submatches.is_some() == wanted => {
                            self.locate(definition, resource, none, submatches)
                        }
                        _ => Ok(()),
                    }
                })
            }
            Subject::Sets => self.constraint.sets.iter().try_for_each(|set| {
                let overrides = Overrides { role: set.role.as_deref(), score: set.score.as_deref() };
                self.names
                    .members(set)
                    .into_iter()
                    .try_for_each(|member| self.locate(definition, member?, overrides, None))
            }),
        }
    }

    fn locate(
        &mut self,
        definition: &'cib LocationDef,
        resource: ResourceId,
        overrides: Overrides,
        submatches: Option<Submatches>,
    ) -> Result<(), ConstraintFault> {
        let role = match &definition.preference {
            Preference::Node { .. } => overrides.role.or(definition.role.as_deref()),
            Preference::Rule(rule) => rule.role.as_deref(),
        };
        let mut location = Location {
            source: LocationSource::Constraint(self.id),
            resource,
            // An instance must run unpromoted before it is promoted, so that role's constraints bind both.
            role: Some(self.role(role)?).filter(|&role| role != Role::Unpromoted).unwrap_or_default(),
            discovery: match definition.discovery.as_deref() {
                Some(mode) if mode.eq_ignore_ascii_case("never") => Discovery::Never,
                Some(mode) if mode.eq_ignore_ascii_case("exclusive") => Discovery::Exclusive,
                _ => Discovery::Always,
            },
            scores: Vec::new(),
            adds_standing: !self.cluster.cib.has(Behaviour::OrRuleAddsOnlyItsScore)
                && matches!(&definition.preference, Preference::Rule(rule) if rule.boolean_op == BooleanOp::Or),
            submatches,
        };
        location.scores = match &definition.preference {
            Preference::Node { name, score } => {
                let node = self.cluster.node_named(name).ok_or_else(|| format!("there is no node named {name}"))?;
                let score = overrides.score.or(score.as_deref()).ok_or_else(|| "it has no score".to_owned())?;
                vec![(node, self.score(score)?)]
            }
            Preference::Rule(rule) => {
                self.spend(rule.walk().count().saturating_mul(self.cluster.nodes.len() * STEPS_PER_EXPRESSION))?;
                self.rule_scores(&location, rule)?
            }
        };
        self.count(location.scores.len().max(1))?;
        self.into.locations.push(location);
        Ok(())
    }

    fn rule_scores(&mut self, location: &Location, rule: &'cib Rule) -> Result<Vec<(NodeId, Score)>, ConstraintFault> {
        if let Some(fault) = &rule.fault {
            return Err(ConstraintFault::Ignored(fault.clone()));
        }
        let nodes = self.nodes_that_meet(location, rule).into_iter();
        if let Some(attribute) = location.score_attribute(rule) {
            return Ok(nodes
                .filter_map(|node| Some((node, self.attribute_score(location, node, &attribute)?)))
                .collect());
        }
        let score = self.score(rule.score.as_deref().ok_or_else(|| "its rule has no score".to_owned())?)?;
        Ok(nodes.map(|node| (node, score)).collect())
    }

    fn nodes_that_meet(&mut self, location: &Location, rule: &'cib Rule) -> Vec<NodeId> {
        let (cluster, is_alike_for_all) = (self.cluster, location.submatches.is_none());
        if let Some((_, nodes)) = self.judged.iter().find(|(other, _)| is_alike_for_all && rule.tests_nodes_as(other)) {
            return nodes.clone();
        }
        let holds = |context: &Context| rule.holds(context, &mut NextChange::default());
        let nodes: Vec<NodeId> =
            cluster.node_ids().filter(|&node| location.in_context(cluster, rule, node, holds)).collect();
        if is_alike_for_all {
            self.judged.truncate(RULES_REMEMBERED - 1);
            self.judged.push_front((rule, nodes.clone()));
        }
        nodes
    }

    fn attribute_score(&self, location: &Location, node: NodeId, attribute: &str) -> Option<Score> {
        let value = location.attribute(self.cluster, self.state, node, attribute);
        let score = value.and_then(|value| self.cluster.options.score(value));
        if self.cluster.cib.has(Behaviour::MissingScoreAttributeIsIgnored) {
            return score;
        }
        Some(value.map_or(Score::BAN, |_| score.unwrap_or_default()))
    }
}

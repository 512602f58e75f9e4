//! Location constraints in full: their rules, with the values that those met, and when they lapse.

use base::prefixes::LeftBy;
use base::shell::option;
use base::words::nearest;
use base::{Text, conceal};
use itertools::Itertools;
use pacemaker_cib::agents::differ_beyond_digits;
use pacemaker_cib::cib::{Constraint, ConstraintKind, Subject};
use pacemaker_cib::ids::{LocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::{Comparison, Expression, ExpressionTrace, NodeTest, Rule, RuleTrace, Test, ValueSource};
use pacemaker_cib::score::Score;
use pacemaker_scheduler::constraints::NODE_NAME;

use super::cause_wording::cite;
use super::gist::Gist;
use super::{Explainer, Fact};

impl<'a> Explainer<'a> {
    pub(super) fn rule_of(self, id: LocationId) -> Option<&'a Rule> {
        self.constraint_of(id)?.rule()
    }

    fn trace(self, id: LocationId, rule: &Rule, node: NodeId) -> RuleTrace {
        self.location(id).in_context(self.cluster, rule, node, |context| rule.trace(context))
    }

    /// Why a location gives the nodes what it does.
    pub(super) fn workings(self, id: LocationId, nodes: &[NodeId]) -> Vec<Fact> {
        let Some(constraint) = self.constraint_of(id) else { return Vec::new() };
        let mut facts = Vec::from_iter(self.score_attribute(id, nodes, "It"));
        if self.rule_of(id).is_some_and(|rule| !is_plain(rule)) {
            facts.extend(self.judgement(id, nodes, "Its rule applies"));
        }
        facts.extend(self.pattern(id));
        facts.extend(self.origin(id, constraint, facts.iter().any(|fact| fact.lapses.is_some())));
        facts
    }

    /// The location's rule with the values that it meets, and the moment at which its outcome changes.
    fn judgement(self, id: LocationId, nodes: &[NodeId], opening: &str) -> Vec<Fact> {
        let Some((rule, &node)) = self.rule_of(id).zip(nodes.first()) else { return Vec::new() };
        let trace = self.trace(id, rule, node);
        let turn = trace.next_change.map(|at| {
            let turn = if trace.holds { "lapses" } else { "begins to hold" };
            Fact::new(format!("It {turn} at {}.", self.moment(at))).lapsing(at)
        });
        let fact = self.rule(id, rule, &trace, nodes).map_text(|condition| format!("{opening} {condition}"));
        [fact].into_iter().chain(turn).collect()
    }

    /// A rule that only names nodes says no more than its constraint, so it is detail.
    pub(super) fn plain_rule(self, id: LocationId, nodes: &[NodeId]) -> Vec<Fact> {
        if self.rule_of(id).is_some_and(is_plain) { self.judgement(id, nodes, "Its rule applies") } else { Vec::new() }
    }

    /// The few nodes that a rule's ban leaves, if all of them are out.
    pub(super) fn spared(self, id: LocationId) -> Option<Fact> {
        let location = self.location(id);
        let spared: Vec<NodeId> = self.machines().filter(|&node| location.score_on(node).is_none()).collect();
        let why = *self.unavailability(*spared.first()?).first()?;
        if self.rule_of(id).is_none() || !spared.iter().all(|&node| self.unavailability(node).contains(&why)) {
            return None;
        }
        let nodes = self.node_list(&spared);
        Some(self.unavailable(&spared, why).map_text(|it| format!("It spares only {nodes}, and {it}.")))
    }

    fn rule(self, id: LocationId, rule: &Rule, trace: &RuleTrace, nodes: &[NodeId]) -> Fact {
        let clock = &self.cluster.clock;
        let conjunction = if rule.depends_on_node() { "where" } else { "while" };
        let mut fact = Fact::new(format!("{conjunction} {}.", rule.describe(clock))).at(rule.span);
        if rule.depends_on_time() {
            fact = fact.and(format!("It is now {}.", clock.zone.format(clock.now)));
        }
        let deciding = trace.deciding();
        let mut seen = Vec::new();
        for expression in rule.walk() {
            let Test::Node(test) = &expression.test else { continue };
            if test.attribute != NODE_NAME && !seen.contains(&&test.attribute) {
                seen.push(&test.attribute);
                let decides = deciding.iter().any(|part| part.span == expression.span);
                let values = self.tested_values(id, rule, test, nodes, trace.holds);
                fact.because.extend(values.into_iter().map(|it| if decides { it } else { it.aside().undo(None) }));
            }
        }
        // The headline gives the first value that decides, in place of the rule.
        fact.gist = take_first_gist(&mut fact.because);
        let node = nodes.first().map_or("", |&node| self.node_name(node));
        fact.detail([Fact::new(format!("On {node}: {}", trace.sentence)).because(trace.expressions.iter().map(traced))])
    }

    /// What the nodes have for a tested attribute, one fact for each value.
    fn tested_values(self, id: LocationId, rule: &Rule, test: &NodeTest, nodes: &[NodeId], holds: bool) -> Vec<Fact> {
        let (location, Some(&first)) = (self.location(id), nodes.first()) else {
            return Vec::new();
        };
        let (name, reference) = location.in_context(self.cluster, rule, first, |context| {
            (test.attribute_name(context), test.reference(context).map(Text::from))
        });
        let conceal = if test.comparison.takes_value() { conceal::compared } else { conceal::tested };
        let mut facts = self.concealed_values(&name, nodes, conceal);
        for (node, fact) in &mut facts {
            if test.source != ValueSource::Literal {
                let value = test.shown(reference.as_deref()).unwrap_or("not set");
                fact.text.push_str(&format!(" The resource's value is {value}."));
            }
            fact.undo = match (test.comparison, holds) {
                _ if fact.undo.is_some() => fact.undo.take(),
                _ if name.starts_with('#') && !name.starts_with("#health") => None,
                (Comparison::Eq | Comparison::Gte | Comparison::Lte, false)
                | (Comparison::Ne | Comparison::Lt | Comparison::Gt, true) => {
                    Some(self.set_attribute(*node, &name, reference.as_deref()))
                }
                (Comparison::Eq | Comparison::Defined, true) => Some(self.set_attribute(*node, &name, None)),
                _ => None,
            };
        }
        facts.into_iter().map(|(_, fact)| fact).collect()
    }

    /// One fact for each value that the nodes have, with the first node that holds it.
    pub(super) fn attribute_values(self, name: &str, nodes: &[NodeId]) -> Vec<(NodeId, Fact)> {
        self.concealed_values(name, nodes, conceal::compared)
    }

    fn concealed_values(
        self,
        name: &str,
        nodes: &[NodeId],

        conceal: for<'v> fn(&str, &'v str) -> &'v str,
    ) -> Vec<(NodeId, Fact)> {
        let holders = nodes.iter().copied().unique().collect_vec();
        let value = |node: NodeId| self.cluster.nodes[node].attributes.get(name);
        let facts = holders.iter().map(|&node| value(node)).unique().filter_map(|shared| {
            let alike: Vec<NodeId> = holders.iter().copied().filter(|&node| value(node) == shared).collect();
            let (node, on) = (&self.cluster.nodes[*alike.first()?], self.on(&alike));
            let on = if shared.is_none() && self.is_everywhere(&alike) { "on any node" } else { &on };
            if shared.is_none() && self.analysis.unseen().hides(name) {
                return Some((alike[0], self.unseen(name, alike[0], &self.on(&alike))));
            }
            let shared = shared.map(|value| conceal(name, value));
            let mut fact =
                Fact::new(format!("The node attribute {name} is {} {on}.", shared.map_or("not set".to_owned(), spell)));
            let extent = if alike.len() == holders.len() { String::new() } else { format!(" {on}") };
            let mut ground = format!(" ({name} is {}{extent}", shared.unwrap_or("not set"));
            if shared.is_none()
                && let Some(near) = self.meant_attribute(name, alike[0])
            {
                fact = fact.and(format!("Did you mean {near}?"));
                ground += &format!(", and may be a slip for {near}");
            }
            let fact = fact.ground(ground + ")").because(self.modelled_attribute(alike[0], name));
            Some((alike[0], fact.at(node.attributes.entry(name).map_or(node.span, |setting| setting.span))))
        });
        facts.collect()
    }

    /// What a name that nothing has or sets is likely to stand for on the node.
    fn meant_attribute(self, name: &str, node: NodeId) -> Option<String> {
        let cluster = self.cluster;
        if cluster.nodes.iter().any(|node| node.attributes.get(name).is_some()) {
            return None;
        }
        let mut known: Vec<Text> =
            cluster.resources.iter().filter_map(|it| Some(it.definition.agent_attribute()?.name)).collect();
        known.extend(cluster.nodes[node].attributes.iter().map(|setting| setting.name.clone()));
        let known: &mut dyn Iterator<Item = &str> = &mut known.iter().map(Text::as_str);
        nearest(name, known).filter(|near| differ_beyond_digits(near, name)).map(String::from)
    }

    fn score_attribute(self, id: LocationId, nodes: &[NodeId], subject: &str) -> Option<Fact> {
        let location = self.location(id);
        let rule = self.rule_of(id)?;
        let name = location.score_attribute(rule)?;
        let holders = nodes.iter().map(|&node| self.attribute_holder(location.resource, node)).collect_vec();
        let values = self.attribute_values(&name, &holders);
        let is_missing = |node: NodeId| self.cluster.nodes[node].attributes.get(&name).is_none();
        let mut fact = Fact::new(format!("{subject} takes its score from {name} (score-attribute).")).at(rule.span);
        if values.iter().any(|&(node, _)| is_missing(node) && location.score_on(node).is_some()) {
            fact = fact.and("Pacemaker 2.1 bans a node that lacks it.");
        }
        fact.because.extend(values.into_iter().map(|(_, value)| value));
        fact.gist = take_first_gist(&mut fact.because);
        Some(fact)
    }

    fn pattern(self, id: LocationId) -> Option<Fact> {
        let name = self.name(self.location(id).resource);
        let ConstraintKind::Location(definition) = &self.constraint_of(id)?.kind else { return None };
        let pattern = match &definition.subject {
            Subject::Matching(pattern) => format!("rsc-pattern {}", pattern.source),
            Subject::NotMatching(pattern) => format!("inverted rsc-pattern !{}", pattern.source),
            Subject::Named(_) | Subject::Sets => return None,
        };
        Some(Fact::new(format!("It covers {name} by its {pattern}.")))
    }

    /// The tool that left the constraint behind, if its id shows one.
    fn origin(self, id: LocationId, constraint: &Constraint, lapses: bool) -> Option<Fact> {
        let resource = option("--resource", &self.configured_id(self.location(id).resource));
        if let Some(fact) = self.modelled_constraint(&constraint.id) {
            return Some(fact);
        }
        let is_left_by_move = LeftBy::of(&constraint.id).is_some();
        let text = match (is_left_by_move, lapses) {
            (true, true) => "A move or ban command left it behind.".to_owned(),
            (true, false) => format!(
                "A move or ban command left it behind. It is permanent until `crm_resource --clear {resource}`."
            ),
            _ if constraint.id.starts_with("drbd-fence-by-") => {
                "DRBD's fence handler left it behind. Remove it only once the data on this side is up to date."
                    .to_owned()
            }
            _ => return None,
        };
        Some(Fact::new(text))
    }

    /// Why those of the locations that could favour the nodes give them no score.
    pub(super) fn passed_by(self, locations: &[LocationId], nodes: &[NodeId]) -> Vec<Fact> {
        let facts = locations.iter().filter_map(|&id| {
            let (location, rule, name) = (self.location(id), self.rule_of(id)?, &self.constraint_of(id)?.id);
            let missed: Vec<NodeId> = nodes.iter().copied().filter(|&node| location.score_on(node).is_none()).collect();
            let score = rule.score.as_deref().and_then(|score| self.cluster.options.score(score));
            if score.is_some_and(Score::is_negative) {
                None
            } else if self.trace(id, rule, *missed.first()?).holds {
                Some(Vec::from_iter(self.score_attribute(id, &missed, name)))
            } else {
                Some(self.judgement(id, &missed, &format!("{name} applies only")))
            }
        });
        facts.flatten().collect()
    }

    /// The preferences for a node that another attribute, or another time, would bring into play.
    pub(super) fn near_misses(self, resource: ResourceId, node: NodeId) -> Vec<Fact> {
        let is_near = |&id: &LocationId| {
            self.rule_of(id).is_some_and(|rule| {
                let trace = self.trace(id, rule, node);
                let decides =
                    |expression: &&Expression| !trace.holds && trace.deciding().iter().any(|it| it.id == expression.id);
                rule.walk().filter(decides).all(|expression| match &expression.test {
                    Test::Node(test) => test.attribute != NODE_NAME,
                    _ => trace.next_change.is_some(),
                })
            })
        };
        let is_for_running = |&id: &LocationId| self.location(id).role != Role::Promoted;
        let near: Vec<LocationId> = self.locations(resource).filter(is_for_running).filter(is_near).collect();
        self.passed_by(&near, &[node]).into_iter().map(Fact::aside).collect()
    }

    /// Constraints on the resource whose time is over, which a reader of the file might suspect.
    pub(super) fn expired(self, resource: ResourceId) -> Vec<Fact> {
        let has_ended = |rule: &Rule| rule.depends_on_time() && rule.next_change(&self.cluster.clock).is_none();
        let is_over = |&id: &LocationId| self.location(id).scores.is_empty() && self.rule_of(id).is_some_and(has_ended);
        let constraints = self.locations(resource).filter(is_over).filter_map(|id| self.constraint_of(id));
        constraints.map(|it| cite(it, format!("{} has expired, and plays no part.", it.id)).undo(None)).collect()
    }
}

/// Leaves none of the facts with a gist.
fn take_first_gist(facts: &mut [Fact]) -> Option<Gist> {
    facts.iter_mut().fold(None, |first, fact| first.or(fact.gist.take()))
}

fn is_plain(rule: &Rule) -> bool {
    rule.walk().all(|expression| match &expression.test {
        Test::Node(test) => {
            test.attribute == NODE_NAME && matches!(test.comparison, Comparison::Eq | Comparison::Defined)
        }
        _ => false,
    })
}

fn traced(expression: &ExpressionTrace) -> Fact {
    Fact::new(&expression.sentence).at(expression.span).because(expression.nested.iter().map(traced))
}

/// A value, with what Pacemaker makes of it if that is not plain to see.
pub(super) fn spell(value: &str) -> String {
    match value {
        "" => "empty".to_owned(),
        "-1000000" => "-1000000 (-INFINITY)".to_owned(),
        _ => value.to_owned(),
    }
}

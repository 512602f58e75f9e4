//! Each cause of -INFINITY in words, with the causes behind it.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{ColocationId, LocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_integer;
use pacemaker_scheduler::assign::CapacityShortfall;
use pacemaker_scheduler::board::{Cause, FailureBan};
use pacemaker_scheduler::constraints::{ColocationSource, NODE_NAME};
use pacemaker_simulate::absences::last_failure;

use super::Fact;
use super::circumstances::exit_reason;
use super::inquiry::{Inquiry, SharedObstacle};
use super::obstacle::{Aim, Obstacle, ObstacleKind, aim_for};
use super::rules::spell;
use super::terms::{Term, terms};
use crate::phrase::ours;

impl Inquiry<'_> {
    pub(super) fn ban(&mut self, shared: &SharedObstacle, cause: Cause) -> Fact {
        let ex = self.ex;
        let (Obstacle { resource, node, aim, .. }, nodes, who) = (shared.obstacle, &shared.nodes[..], self.who(shared));
        let fact = ex.wording(resource, node, cause);
        match cause {
            Cause::Location(id) => self.location_ban(shared, id, fact),
            Cause::ExclusiveDiscovery => {
                let locations = ex.exclusive_locations(resource);
                let ids = words::list(locations.iter().filter_map(|&id| Some(&ex.constraint_of(id)?.id)));
                let gist = format!("{} is confined to other nodes by {ids}", self.it(who));
                let text =
                    format!("{} allows {who} only on the nodes that it names, and so not {}.", fact.text, ex.on(nodes));
                fact.saying(text).gist(gist).because(ex.passed_by(&locations, nodes))
            }
            Cause::FailureLimit(failed) => {
                let (it, on) = (self.it(ex.name(failed)), self.on(nodes));
                let gist = format!("{it} has failed {on} and reached its migration-threshold");
                ex.too_many_failures(failed, node, fact.gist(gist))
            }
            Cause::Failure(id, ban) => {
                let failure = &ex.before.failures[id];
                let said = exit_reason(failure).map(|sentence| Fact::new(sentence).at(failure.span));
                let fact = fact.stated().because(said);
                if ban == FailureBan::FailedPromotion {
                    fact
                } else {
                    fact.because([ex.expiry(failure.resource, failure.node)])
                }
            }
            Cause::Colocation { colocation, primary } => self.colocation_ban(shared, colocation, primary),
            Cause::Influence { colocation, dependent } => self.influence_ban(shared, colocation, dependent),
            Cause::Capacity | Cause::SharedCapacity => {
                let gist = format!("{} has no room for {}", ex.node_name(node), self.it(who));
                fact.stated().gist(gist).because(self.occupants(resource, node))
            }
            Cause::PromotionAttribute if aim == Aim::Promote => self.promotion_attribute(shared, fact),
            Cause::NodeFull => {
                let whole = ex.cluster.root(resource);
                let text = ours(format!("other instances of {} take {}", ex.name(whole), ex.node_list(nodes)));
                ex.node_limit(whole, text).stated()
            }
            Cause::ShownStopped => self.shown_stopped(shared, fact),
            Cause::ShutdownLock(_) => {
                let until = ex.before.resources[resource].lock.zip(ex.cluster.options.shutdown_lock_limit_s);
                let Some(at) = until.map(|(lock, limit)| lock.since.plus(limit + 1)) else { return fact.stated() };
                let text = format!("It lapses at {}, by shutdown-lock-limit.", ex.moment(at));
                fact.stated().because([ex.option("shutdown-lock-limit", text).lapsing(at)])
            }
            _ => fact.stated(),
        }
    }

    /// A failure on a node is the likely reason that the status shows it stopped there.
    fn shown_stopped(&self, shared: &SharedObstacle, fact: Fact) -> Fact {
        let (ex, who) = (self.ex, self.who(shared));
        let failure = |&node: &NodeId| last_failure(&ex.analysis.schedule, shared.obstacle.resource, node);
        let (failed, others): (Vec<NodeId>, Vec<NodeId>) = shared.nodes.iter().partition(|it| failure(it).is_some());
        let likely = Fact::new(
            "Likely causes are a location constraint, a colocation or an ordering with something that is stopped, and a \
             fail count. `cibadmin -Q` settles it.",
        );
        let unknown = format!("The status shows {who} stopped {}, and nothing in the input says why.", ex.on(&others));
        let Some(first) = failed.iter().find_map(failure) else {
            let (it, nodes) = (self.it(who), ex.node_list(&others));
            let gist = format!("something that the input does not show keeps {it} off {nodes}");
            return fact.saying(unknown).gist(gist).because([likely]);
        };
        let rule = "A fail count at its migration-threshold, or an on-fail, would keep it away. The input does not show \
            which, and `crm_mon -1rf` gives the counts.";
        fact.saying(format!("The status shows {who} stopped {}, most likely for its failure there.", ex.on(&failed)))
            .gist(format!("{}, which most likely keeps it off that node", ex.failed_operation(first).text))
            .because(failed.iter().filter_map(failure).map(|failure| ex.failure_in_full(failure)))
            .because([Fact::new(rule), ex.expiry(first.resource, first.node)])
            .because((!others.is_empty()).then(|| Fact::new(unknown).because([likely])))
    }

    fn location_ban(&mut self, shared: &SharedObstacle, id: LocationId, fact: Fact) -> Fact {
        let (ex, nodes) = (self.ex, &shared.nodes[..]);
        let (who, named) = (self.who(shared), ex.name(ex.location(id).resource));
        let Some(constraint) = ex.constraint_of(id) else {
            let strategy = ex.cluster.options.get("node-health-strategy").unwrap_or_default();
            let attributes = nodes.iter().flat_map(|&node| ex.health_attributes(node));
            let values = attributes.map(|it| it.name.as_str()).unique().flat_map(|name| {
                let has_it = |&node: &NodeId| ex.health_attributes(node).iter().any(|it| it.name == name);
                let values = ex.attribute_values(name, &nodes.iter().copied().filter(has_it).collect_vec());
                values.into_iter().map(move |(node, value)| value.undo(ex.set_attribute(node, name, None)))
            });
            let text = format!("node-health-strategy={strategy} bans {named} {}, for the node's health.", ex.on(nodes));
            return Fact { undo: fact.undo, ..ex.option("node-health-strategy", text) }
                .gist(format!("node-health-strategy={strategy} bans {} {}", self.it(who), self.on(nodes)))
                .because(values)
                .because(ex.misplaced_tolerance(shared.obstacle.resource));
        };
        let (id_text, it) = (&constraint.id, self.it(who));
        let (text, gist) = match shared.obstacle.aim {
            Aim::Run => (
                format!("Location constraint {id_text} bans {named} {}.", ex.on(nodes)),
                format!("{id_text} bans {it} {}", self.on(nodes)),
            ),
            Aim::Promote => (
                format!("Location constraint {id_text} gives the promoted role of {named} -INFINITY {}.", ex.on(nodes)),
                format!("{id_text} bans {it} from the promoted role {}", self.on(nodes)),
            ),
        };
        let fact = fact.saying(text).gist(gist);
        fact.because(ex.workings(id, nodes)).because(ex.spared(id)).detail(ex.plain_rule(id, nodes))
    }

    fn colocation_ban(&mut self, shared: &SharedObstacle, id: ColocationId, counted: ResourceId) -> Fact {
        let (ex, colocation, who) = (self.ex, self.ex.colocation(id), self.who(shared));
        let primary = match colocation.source {
            ColocationSource::Group => self.head_of_group(counted),
            _ if ex.cluster.resources[colocation.primary].is_collective() => colocation.primary,
            _ if ex.placed(counted) == ex.placed(colocation.primary) => colocation.primary,
            _ => counted,
        };
        let role = colocation.primary_role;
        let (partner, state) = (ex.in_role(primary, role), ex.which_runs(primary, role));
        let must = match (shared.obstacle.aim, colocation.score.is_negative()) {
            (Aim::Run, false) => "must run",
            (Aim::Run, true) => "must not run",
            (Aim::Promote, false) => "can be promoted only",
            (Aim::Promote, true) => "must not be promoted",
        };
        let relation = match colocation.attribute.as_str() {
            NODE_NAME => format!("{must} with {partner}"),
            attribute => format!("{must} on a node with the same {attribute} as {partner}"),
        };

        let source = if colocation.is_explicit() { "By colocation" } else { "In" };
        let fact = ex.colocation_fact(id, format!("{source} {}, {who} {relation}, {state}.", ex.colocation_name(id)));
        let fact = fact.about(ex.name(primary)).because(self.places(id, primary, &shared.nodes));
        let claim = format!("{} {relation}", self.it(who));
        if colocation.score.is_negative() {
            return fact.gist(format!("{claim}, which runs {}", self.on(&ex.sites(primary, role))));
        }
        let sites: Vec<NodeId> = shared.nodes.iter().map(|&node| ex.site_for(primary, node)).collect();
        let causes = if self.has_passed(primary) { Vec::new() } else { self.kept_off(primary, &sites, aim_for(role)) };
        match (causes.iter().any(|cause| cause.gist.is_some()), self.has_heard(primary, &sites)) {
            (true, _) => fact.link(claim, format!(" and so with {partner}")).because(causes),
            (false, true) => fact.and("What keeps that away is told above.").detail(causes),
            (false, false) => fact.gist(format!("{claim}, {state}")).because(causes),
        }
    }

    /// The values that a colocation by `node-attribute` compares.
    fn places(&self, id: ColocationId, primary: ResourceId, nodes: &[NodeId]) -> Vec<Fact> {
        let (ex, colocation) = (self.ex, self.ex.colocation(id));
        if colocation.attribute == NODE_NAME {
            return Vec::new();
        }
        let nodes = [&ex.sites(primary, colocation.primary_role), nodes].concat();
        ex.attribute_values(&colocation.attribute, &nodes).into_iter().map(|(_, it)| it.aside()).collect()
    }

    /// The earliest member that shares the fate of this one. Those between only pass it on.
    fn head_of_group(&self, member: ResourceId) -> ResourceId {
        let ex = self.ex;
        let members =
            ex.cluster.resources[member].parent.map_or(&[][..], |group| &ex.cluster.resources[group].children);
        let is_plain = |id: ResourceId| ex.cluster.resources[id].settings.target_role == Role::Unknown;
        let mut earlier = members.iter().copied().take_while(|&id| id != member).collect::<Vec<ResourceId>>();
        let mut head = member;
        while let Some(previous) = earlier.pop().filter(|&id| is_plain(head) && ex.placed(id) == ex.placed(head)) {
            // A member that runs nowhere for an obstacle of its own is the cause itself, not the one before it.
            let has_own_obstacle = |node: NodeId| {
                let theirs = ex.own_obstacles(previous, node);
                ex.own_obstacles(head, node).iter().any(|obstacle| theirs.iter().all(|it| it.kind != obstacle.kind))
            };
            if ex.placed(head).is_none() && ex.machines().any(has_own_obstacle) {
                break;
            }
            head = previous;
        }
        head
    }

    fn influence_ban(&mut self, shared: &SharedObstacle, id: ColocationId, dependent: ResourceId) -> Fact {
        let (ex, colocation, who) = (self.ex, self.ex.colocation(id), self.who(shared));
        let (name, followed, on) = (ex.name(dependent), ex.name(colocation.primary), ex.on(&shared.nodes));
        let (source, it) = (ex.colocation_name(id), self.it(who));
        let fact = |text: String| ex.colocation_fact(id, text).about(name);
        if colocation.score.is_negative() {
            let text = format!(
                "{who} makes way for {name}, which insists on running {on} and must not run with {followed} ({source})."
            );
            let gist = format!("{it} makes way for {name}, which insists on running {}", self.on(&shared.nodes));
            return fact(text).gist(gist).because(self.pulls(dependent, shared.obstacle.node));
        }
        let fact = fact(match colocation.source {
            ColocationSource::Group => {
                format!("{name} cannot run {on}, and {source} goes only where all its members can.")
            }
            _ => format!(
                "{who} keeps away for the sake of {name}, which cannot run {on} and must run with {followed} ({source})."
            ),
        });
        let has_own_obstacles = !ex.own_obstacles(dependent, ex.site_for(dependent, shared.obstacle.node)).is_empty();
        let causes = self.kept_off_alone(dependent, &shared.nodes);
        if !causes.is_empty() {
            fact.gist(format!("{name} has to go with {it}")).because(causes)
        } else if has_own_obstacles {
            // They have been told already.
            fact
        } else {
            fact.gist(format!("{name} has to go with {it} and cannot run {}", self.on(&shared.nodes)))
        }
    }

    fn promotion_attribute(&self, shared: &SharedObstacle, fact: Fact) -> Fact {
        let ex = self.ex;
        let Obstacle { resource, node, .. } = shared.obstacle;
        let (holder, settings) = (ex.attribute_holder(resource, node), ex.promotion_settings(resource, node));
        let values = words::list(
            settings.iter().map(|it| format!("{} is {}", it.name, spell(base::conceal::compared(&it.name, &it.value)))),
        );
        if let Some(ground) = settings.first().and_then(|setting| ex.modelled_ground(holder, &setting.name)) {
            return fact
                .saying(format!("The node attribute {values} on {}.", ex.node_label(holder)))
                .gist(format!("the node attribute {values} {}{ground}", self.on(&[holder])));
        }
        let is_transient = settings.first().is_some_and(|setting| ex.is_transient(holder, setting));
        let (kind, author) = if is_transient {
            ("transient", "The resource agent itself sets this, not a constraint, so its log has the reason.")
        } else {
            ("permanent", "The resource agent or an administrator sets this, not a constraint.")
        };
        fact.saying(format!("The {kind} node attribute {values} on {}.", ex.node_label(holder)))
            .gist(format!("the node attribute {values} {}", self.on(&[holder])))
            .because([Fact::new(author), Fact::new("Stickiness cannot lift a negative promotion score.")])
    }

    /// What has taken the room that a resource lacks.
    fn occupants(&self, resource: ResourceId, node: NodeId) -> Option<Fact> {
        let (ex, capacities) = (self.ex, &self.ex.assignment.capacities);
        let CapacityShortfall { attribute, needed, .. } = capacities.shortfalls.get(&(resource, node))?;
        parse_integer(ex.cluster.nodes[node].capacity.get(attribute)?).filter(|offered| offered >= needed)?;
        let is_there = |&id: &ResourceId| ex.cluster.resources[id].is_primitive() && ex.placed(id) == Some(node);
        let residents = ex.cluster.resource_ids().filter(is_there);
        let uses = residents.filter_map(|id| Some((*capacities.needs[id].get(attribute)?, ex.name(id))));
        let mut uses: Vec<(i64, &str)> = uses.filter(|&(amount, _)| amount > 0).collect();
        uses.sort_by_key(|&(amount, _)| -amount);
        let users = words::list(uses.iter().map(|(amount, name)| format!("{name} ({amount})")));
        let text = format!("In the end, the {attribute} of {} goes to {users}.", ex.node_name(node));
        if uses.is_empty() { None } else { Some(Fact::new(text).and("A higher priority gets the earlier pick.")) }
    }

    /// The preferences for the node that a ban overrules. They are told because whoever wrote them expects them to work.
    pub(super) fn overruled(&self, resource: ResourceId, node: NodeId) -> Vec<Fact> {
        let ex = self.ex;
        let Some(obstacle) =
            ex.obstacles(resource, node).into_iter().find(|obstacle| matches!(obstacle.kind, ObstacleKind::Ban(_)))
        else {
            return Vec::new();
        };
        let wish = |term: Term| {
            let Cause::Location(id) = term.cause else { return None };
            let score = ex.location(id).score_on(obstacle.node).filter(|it| it.is_positive())?;
            let (constraint, node) = (ex.constraint_of(id)?, ex.node_name(obstacle.node));
            let even = if score == Score::INFINITY { ", even +INFINITY" } else { "" };
            let text = format!("{} gives {node} +{score}, but -INFINITY beats any score{even}.", constraint.id);
            Some(Fact::new(text).at(constraint.span))
        };
        terms(&ex.steps(obstacle.resource, obstacle.node, Aim::Run)).into_iter().filter_map(wish).collect()
    }
}

//! A Pacemaker cluster, as the search for counterexamples sees it.

mod blind_spots;
mod colocations;
mod events;
mod reach;
mod scene;

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::words::list_of_any;
use itertools::Itertools;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Test;
use pacemaker_scheduler::cluster::{Cluster, Origin};
use pacemaker_scheduler::constraints::NODE_NAME;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::layout::{Layout, Unit, promoted};
use pacemaker_simulate::what_if::{Settled, affordable_trials};
use pacemaker_simulate::world::{Ending, World};
use report::{Assumption, Change, EventKind, Fix, Scenario, ScenarioKind, Topic};
use requirements::{Catalogue, Demand, Model, Outcomes, Promotion, Remark, Reservation, Scope, Service, Subject};

use self::reach::Ties;
use self::scene::Units;
use crate::{fixes, split, sweep};

const EVENTS: [(EventKind, &str); 10] = [
    (EventKind::Crash, "a node crashes"),
    (EventKind::Split, "a node is cut off"),
    (EventKind::Standby, "a node goes into standby"),
    (EventKind::Shutdown, "a node shuts down"),
    (EventKind::Return, "a node returns"),
    (EventKind::Fail, "a resource fails"),
    (EventKind::FailStart, "a resource fails to start where it runs"),
    (EventKind::FailStop, "a resource fails to stop"),
    (EventKind::Site, "a site is lost"),
    (EventKind::FenceDevice, "a fence device fails"),
];

const SIMPLIFICATIONS: &str =
    "A fenced node stays down until it returns, all other operations succeed, and the clock stands still.";
const MOST_STEPS_FOR_FIXES: usize = 20_000;

pub struct PacemakerModel<'a> {
    given: &'a Situation,
    in_effect: &'a [Change],
    /// The first way in which it settles.
    ending: Ending,
    units: Arc<Units>,
    /// Top-level resources, each with a promotable primitive without a model that it holds or follows.
    unknown_agents: Vec<(ResourceId, ResourceId)>,
}

impl<'a> PacemakerModel<'a> {
    pub fn new(given: &'a Situation, in_effect: &'a [Change]) -> Result<PacemakerModel<'a>, Diagnostic> {
        let ending = World::from(given.clone()).endings(in_effect)?.swap_remove(0);
        let units = Arc::new(Units::of(&ending.leader().analysis.schedule.cluster));
        Ok(PacemakerModel { given, in_effect, units, unknown_agents: unknown_agents(ending.leader()), ending })
    }

    fn leader(&self) -> &Settled {
        self.ending.leader()
    }

    fn cluster(&self) -> &Cluster {
        &self.leader().analysis.schedule.cluster
    }

    fn reservation_about(&self, subject: &Subject) -> Option<Reservation> {
        let (cluster, unseen) = (self.cluster(), self.leader().analysis.unseen());
        let (name, id) = (&subject.name, resource_named(cluster, &subject.name).ok()?);
        // That its instances run does not hang on which of them is promoted.
        let is_about_instances =
            subject.role.is_none() && cluster.primitives_in(id).any(|id| cluster.can_be_promoted(id));
        let is_idle = self
            .leader()
            .layout
            .units
            .iter()
            .all(|it| it.service != cluster.resources[cluster.root(id)].name || it.spots.is_empty());
        if let Some((doubt, advice)) = unseen.doubt(cluster, id).zip(unseen.advice(cluster, id))
            && (!is_about_instances || is_idle)
        {
            return Some(Reservation::Present(format!("{name} {doubt}. {advice}")));
        }
        let bears = |&&(follower, agent): &&(ResourceId, ResourceId)| {
            follower == cluster.root(id) && !(is_about_instances && cluster.root(agent) == follower)
        };
        let promotable = &cluster.resources[self.unknown_agents.iter().find(bears)?.1];
        let (primitive, agent) = (promotable.base_name(), &promotable.agent()?.kind);
        Some(Reservation::Future(format!(
            "It rests on the promotion of {primitive}, and whynode has no model of how the agent {agent} scores that after an event."
        )))
    }

    /// A group that runs in part is to keep those members.
    fn demands_to_keep(&self, units: &[Unit], layout: &Layout) -> Vec<Demand> {
        let runs = |name: &Text, role| Demand::Runs { subject: Subject::new(name.clone(), role), at_least: 1 };
        let running = units.iter().filter(|unit| !layout.spots(&unit.name).is_empty()).collect_vec();
        if !running.is_empty() && running.len() < units.len() {
            return running.into_iter().map(|unit| runs(&unit.name, None)).collect();
        }
        let is_promoted = running.iter().any(|unit| !promoted(layout.spots(&unit.name)).is_empty());
        let promotion = Some(runs(&units[0].service, Some(Promotion::Promoted)))
            .filter(|demand| is_promoted || (self.can_be_promoted(&units[0].service) && self.is_unseen(demand)));
        [runs(&units[0].service, None)].into_iter().chain(promotion).collect()
    }

    fn is_unseen(&self, demand: &Demand) -> bool {
        matches!(self.reservation(demand), Some(Reservation::Present(_)))
    }

    fn can_be_promoted(&self, name: &str) -> bool {
        let cluster = self.cluster();
        resource_named(cluster, name).is_ok_and(|id| cluster.primitives_in(id).any(|id| cluster.can_be_promoted(id)))
    }

    /// The permanent attributes that a rule or a colocation compares.
    fn site_attributes(&self) -> Vec<Text> {
        let (cib, colocations) =
            (&self.cluster().cib, &self.leader().analysis.schedule.assignment.constraints.colocations.all);
        let expressions =
            cib.constraints.iter().filter_map(|constraint| constraint.rule()).flat_map(|rule| rule.walk());
        let tested =
            expressions.filter_map(|it| if let Test::Node(test) = &it.test { Some(&test.attribute) } else { None });
        let is_permanent = |name: &&Text| {
            cib.nodes.iter().flat_map(|it| AttributeSet::pairs(&it.attributes)).any(|it| it.name == **name)
        };
        let compared = tested.chain(colocations.iter().map(|colocation| &colocation.attribute)).unique();
        compared
            .filter(|name| !self.leader().situation.journal.agents.sets(name))
            .filter(is_permanent)
            .cloned()
            .collect()
    }
}

impl Model for PacemakerModel<'_> {
    fn catalogue(&self) -> Catalogue {
        let cluster = self.cluster();
        let nodes = || cluster.nodes_by_name().iter().map(|&id| &cluster.nodes[id]).filter(|node| !node.is_replica());
        let configured = cluster.resources.iter().filter(|it| it.origin == Origin::Configured);
        let service = |name: &Text| Service {
            name: name.clone(),
            can_be_promoted: self.can_be_promoted(name),
            is_plural: resource_named(cluster, name)
                .is_ok_and(|id| cluster.resources[cluster.root(id)].is_collective()),
        };
        Catalogue {
            noun: "resource",
            services: configured.map(|resource| &resource.definition.id).unique().map(service).collect(),
            nodes: nodes().map(|node| node.name.clone()).collect(),
            attributes: nodes().flat_map(|node| node.attributes.iter()).map(|it| it.name.clone()).unique().collect(),
            site_attributes: self.site_attributes(),
            events: EVENTS.to_vec(),
        }
    }

    fn start(&self, amendments: &[Change]) -> Result<Outcomes, Diagnostic> {
        let mut endings = World::from(self.given.clone()).endings(&[self.in_effect, amendments].concat())?;
        for side in endings.iter_mut().flat_map(|ending| &mut ending.sides) {
            side.situation = side.abridged().clone();
        }
        let is_at_rest =
            matches!(&endings[..], [only] if only.sides.len() == 1 && only.leader().transitions.is_empty());
        let mut outcomes = scene::outcomes(endings, &self.units, &|_| true);
        if is_at_rest {
            outcomes.arrivals[0].settling.clear();
        }
        Ok(outcomes)
    }

    fn keeps_running(&self) -> Vec<Demand> {
        let layout = self.ending.layout();
        sweep::services(self.leader()).flat_map(|units| self.demands_to_keep(units, &layout)).collect()
    }

    fn intentions(&self) -> Vec<Demand> {
        let (cluster, constraints) = (self.cluster(), &self.leader().analysis.schedule.assignment.constraints);
        let subject = |id: ResourceId, role: Role| {
            let role = match role {
                Role::Promoted => Some(Promotion::Promoted),
                Role::Unpromoted => Some(Promotion::Unpromoted),
                _ => None,
            };
            let name = &cluster.resources[id].definition.id;
            Subject::new(name.clone(), role.filter(|_| self.can_be_promoted(name)))
        };
        let colocations = constraints.colocations.all.iter().filter(|it| it.is_explicit() && it.attribute == NODE_NAME);
        let demands = colocations.map(|it| {
            let (dependent, primary) = (subject(it.dependent, it.dependent_role), subject(it.primary, it.primary_role));
            if it.score.is_negative() { Demand::Apart(dependent, primary) } else { Demand::With(dependent, primary) }
        });
        demands.filter(|demand| demand.subjects().iter().all(|subject| self.units.knows(&subject.name))).collect()
    }

    fn reservation(&self, demand: &Demand) -> Option<Reservation> {
        let (cluster, analysis) = (self.cluster(), &self.leader().analysis);
        if cluster.nodes.iter().any(|node| node.stands_in) {
            let text = "The input does not name all nodes, so some are made up. Add the output of `pcs status` or `crm_mon -1`.";
            return Some(Reservation::Present(text.to_owned()));
        }
        if *demand == Demand::NothingRunsTwice && split::may_come_to_harm(analysis) {
            let unseen = analysis.unseen().notice(cluster)?;
            return Some(Reservation::Future(format!("{}.", unseen.message)));
        }
        let reservations = demand.subjects().into_iter().filter_map(|subject| self.reservation_about(subject));
        reservations.max_by_key(|reservation| matches!(reservation, Reservation::Present(_)))
    }

    fn blind_spot(&self, demand: &Demand, scope: &Scope) -> Option<String> {
        match demand {
            Demand::Runs { subject, .. } if scope.has(EventKind::Fail) => {
                blind_spots::unnoticed_failure(&self.leader().analysis.schedule, subject)
            }
            _ => blind_spots::election(self.leader(), demand),
        }
    }

    fn shortcoming(&self, demand: &Demand) -> Option<Remark> {
        colocations::shortcoming(&self.leader().analysis.schedule, demand)
    }

    fn assumptions(&self, scope: &Scope) -> Vec<Assumption> {
        let start = self.leader();
        // Any loss of nodes may come about, and a split asks the most of the rules for quorum.
        let split = Scenario { kind: ScenarioKind::Split, ..Scenario::default() };
        let scenarios = if scope.depth == 0 { &[] } else { std::slice::from_ref(&split) };
        let mut assumptions = sweep::assumptions(start, &start.situation.environment, scenarios);
        let stopped = list_of_any(sweep::stopped(start)).map(|names| format!("Not running at the start: {names}."));
        assumptions.extend(stopped.map(|text| Assumption { topic: Topic::State, text }));
        assumptions.push(Assumption { topic: Topic::Other, text: SIMPLIFICATIONS.to_owned() });
        assumptions
    }

    fn fix(&self, amendments: &[Change]) -> Result<Fix, Diagnostic> {
        let given = self.given.after(self.in_effect)?;
        let changed = given.after(amendments)?;
        Ok(fixes::describe(amendments, (&given, self.leader()), (&changed, &changed.clone().settled()?), &[]))
    }

    fn affordable_steps(&self) -> usize {
        4 * affordable_trials(&self.leader().analysis, MOST_STEPS_FOR_FIXES / 4)
    }
}

/// In a promotable group, one member with a model sets the score for all.
fn unknown_agents(start: &Settled) -> Vec<(ResourceId, ResourceId)> {
    let (cluster, ties) = (&start.analysis.schedule.cluster, Ties::downstream(&start.analysis.schedule));
    let has_model =
        |id: ResourceId| start.situation.journal.agents.source_of(cluster.resources[id].base_name()).is_some();
    let unmodelled = cluster.top_level.iter().filter(|&&root| !cluster.primitives_in(root).any(has_model));
    let promotable = unmodelled.filter_map(|&root| cluster.primitives_in(root).find(|&id| cluster.can_be_promoted(id)));
    promotable.flat_map(|id| ties.reach([cluster.root(id)]).into_iter().map(move |follower| (follower, id))).collect()
}

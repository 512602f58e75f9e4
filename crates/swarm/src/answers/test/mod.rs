//! A swarm as the search for broken requirements sees it.
//!
//! Chance decides nearly every placement, so one scene stands for all outcomes of a sequence of events. A demand is
//! first held against the bounds on those, which settles most. Failing that, outcomes are played in search of one that
//! breaks it, and only if all of them have been played does it pass.

mod claim;
mod events;
mod facts;
mod remedies;
mod scene;

use base::Text;
use base::diagnostic::Diagnostic;
use base::words::{list, list_of_any};
use itertools::Itertools;
use report::{Assumption, Change, EventKind, Fix, Topic};
use requirements::{Catalogue, Demand, Model, Outcomes, Remark, Reservation, Service, Subject, Whereabouts};

use self::scene::SwarmScene;
use crate::answers::placement::{Placed, Placement, Scope};
use crate::answers::status::NO_PROMOTION;
use crate::answers::{fix, summary, sweep};
use crate::model::constraint::{Constraint, Key, Operator};
use crate::model::node::Availability;
use crate::model::task::Plight;

/// In nodes and tasks looked at, for testing fixes. A step costs at most about as much as one outcome.
const FIX_BUDGET: usize = 20_000_000;
const MOST_FIX_STEPS: usize = 5_000;

pub struct SwarmModel<'a> {
    pub placement: &'a Placement,
    /// What reading the input has taken for granted.
    pub assumptions: &'a [Assumption],
}

impl Model for SwarmModel<'_> {
    fn catalogue(&self) -> Catalogue {
        let cluster = &self.placement.cluster;
        let whole = cluster.services.iter().map(|service| service.name.as_str());
        // A stack file, and so its author, knows a service without the stack's prefix.
        let short = whole.clone().flat_map(|name| name.match_indices('_').map(move |(at, _)| &name[at + 1..]));
        let names = whole.chain(short.filter(|name| cluster.find_service(name).is_ok())).unique();
        let labels = cluster.nodes.iter().flat_map(|node| node.labels.iter().chain([&node.assigned_labels]));
        let compared = self.placement.services().flat_map(constraints).filter_map(|constraint| match &constraint.key {
            Key::Label(label) => Some(claim::written(label)),
            _ => None,
        });
        Catalogue {
            noun: "service",
            services: names
                .map(|name| Service { name: name.into(), can_be_promoted: false, is_plural: true })
                .collect(),
            nodes: self.placement.members().map(|node| cluster.nodes[node].name.clone()).collect(),
            attributes: labels.flat_map(|labels| labels.pairs()).map(|(name, _)| name.clone()).unique().collect(),
            site_attributes: compared.unique().collect(),
            events: events::KINDS.to_vec(),
        }
    }

    fn start(&self, amendments: &[Change]) -> Result<Outcomes, Diagnostic> {
        let placement = self.placement.after(amendments, Scope::OneOutcome)?;
        Ok(SwarmScene::start(placement, self.placement.has_what_ifs() || !amendments.is_empty()).into_outcomes())
    }

    fn keeps_running(&self) -> Vec<Demand> {
        let running = self.placement.services().filter(|&placed| may_run(placed) && !placed.service.mode.is_job());
        running.map(|placed| Demand::Runs { subject: subject(placed), at_least: 1 }).collect()
    }

    fn intentions(&self) -> Vec<Demand> {
        let mut demands = Vec::new();
        for placed in self.placement.services().filter(|placed| placed.running() > 0) {
            for constraint in constraints(placed).iter().filter(|it| it.operator == Operator::Equal) {
                let whereabouts = match (&constraint.key, placed.hosts().next()) {
                    (Key::Hostname | Key::Id, Some((node, _))) => {
                        Whereabouts::Node(self.placement.cluster.nodes[node].name.clone())
                    }
                    (Key::Role, _) => {
                        Whereabouts::Attribute { name: Key::Role.to_string().into(), value: constraint.value.clone() }
                    }
                    _ => continue,
                };
                demands.push(Demand::On(subject(placed), whereabouts));
            }
            if placed.demand.cap == 1 && placed.running() > 1 {
                demands.push(Demand::Apart(subject(placed), subject(placed)));
            }
        }
        demands
    }

    fn reservation(&self, demand: &Demand) -> Option<Reservation> {
        let cluster = &self.placement.cluster;
        if cluster.nodes.is_empty() {
            let advice = "The input holds no nodes. Add the output of `docker node inspect $(docker node ls -q)`.";
            return Some(Reservation::Present(advice.to_owned()));
        } else if *demand == Demand::NothingRunsTwice && cluster.services.is_empty() {
            return Some(Reservation::Present("The input holds no services.".to_owned()));
        } else if *demand == Demand::Quorum && cluster.quorum(&[]).managers == 0 && !cluster.assumes_quorum {
            return Some(Reservation::Present("The input shows no managers.".to_owned()));
        }
        // The task list shows trouble that placement does not explain.
        demand.subjects().into_iter().find_map(|subject| {
            let placed = self.placement.find(&subject.name).ok()?;
            let stuck = placed.setback_of(Plight::Failing).or(placed.disputed())?;
            Some(Reservation::Present(format!("{}.", stuck.clause(placed.name()))))
        })
    }

    fn shortcoming(&self, demand: &Demand) -> Option<Remark> {
        let text = match demand {
            Demand::Apart(subject, other) if subject == other => {
                format!("{subject} is not limited to one task on a node.")
            }
            Demand::Apart(subject, other) => {
                format!(
                    "Nothing keeps {subject} apart from {other}: in Swarm, that takes constraints that share no node."
                )
            }
            Demand::With(subject, other) => {
                format!("Nothing keeps {subject} with {other}, as Swarm places each service by itself.")
            }
            Demand::On(subject, _) => format!("No constraint keeps every task of {subject} there."),
            Demand::Runs { .. } | Demand::Quorum | Demand::NothingRunsTwice => return None,
        };
        Some(Remark { text, span: self.placement.find(&demand.subjects().first()?.name).ok()?.service.span })
    }

    fn assumptions(&self, scope: &requirements::Scope) -> Vec<Assumption> {
        let (placement, nodes) = (self.placement, &self.placement.cluster.nodes);
        let mut others =
            vec!["Swarm's ties may fall in any way, and a stack's services may start in any order.".to_owned()];
        let down = placement.services().filter(|&placed| !may_run(placed) && placed.outcome().is_trouble());
        let down = list_of_any(down.map(Placed::name));
        others.extend(
            down.map(|down| format!("Down before any event, and so not among what must keep running: {down}.")),
        );
        if scope.depth > 0 && scope.has(EventKind::Split) {
            others.push(
                "A node that is cut off counts as crashed. Swarm fences nothing, so its containers may run on beside \
                 their replacements, which `nothing runs twice` does not count."
                    .to_owned(),
            );
        }
        let idle = placement.members().map(|node| &nodes[node]).filter(|it| it.availability != Availability::Active);
        let idle = list_of_any(idle.map(|node| &node.name)).filter(|_| scope.has(EventKind::Return));
        others.extend(idle.map(|idle| format!("What is drained or paused now stays so: {idle}.")));
        let may_move = |placed: &Placed<'_>| !placed.demand.is_global() && placed.usable().count() > 1;
        let rooted = placement.services().filter(|placed| placed.service.local_data().is_some()).filter(may_move);
        let rooted: Vec<&str> = rooted.map(Placed::name).collect();
        if !rooted.is_empty() {
            others
                .push(format!("A task counts as running even if it has left its local data behind: {}.", list(rooted)));
        }
        if placement.services().any(Placed::presumes_workers) {
            others.push(NO_PROMOTION.to_owned());
        }
        let others = others.into_iter().map(|text| Assumption { topic: Topic::Other, text });
        let quorum = sweep::quorum_assumption(&placement.cluster, placement.cluster.assumes_quorum);
        [quorum]
            .into_iter()
            .chain(others)
            .chain(summary::assumptions(placement, None))
            .chain(self.assumptions.iter().cloned())
            .collect()
    }

    fn fix(&self, amendments: &[Change]) -> Result<Fix, Diagnostic> {
        let after = self.placement.after(amendments, Scope::OneOutcome)?;
        let mut fix = fix::described(self.placement, amendments.to_vec(), &after, None);
        let mut services = self.placement.services();
        fix.notes.extend(services.any(|it| fix::edits_stack(it, amendments)).then(|| fix::IN_THE_STACK_TOO.to_owned()));
        Ok(fix)
    }

    fn affordable_steps(&self) -> usize {
        (FIX_BUDGET / self.placement.cost()).min(MOST_FIX_STEPS)
    }
}

/// In any outcome, so that what is required does not depend on the one that is shown.
fn may_run(placed: Placed<'_>) -> bool {
    placed.sound() > 0 || (placed.running() == 0 && placed.running_range().high > 0)
}

fn subject(placed: Placed<'_>) -> Subject {
    Subject::new(Text::from(placed.name()), None)
}

fn constraints(placed: Placed<'_>) -> &[Constraint] {
    &placed.demand.fit.constraints
}

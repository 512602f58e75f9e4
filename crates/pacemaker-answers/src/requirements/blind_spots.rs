//! Where the what-ifs are kinder than a real cluster may be, so that a search without a counterexample proves nothing.

use base::words::{list, list_of_any};
use itertools::Itertools;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::OnFail;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::what_if::layout::unit_name;
use pacemaker_simulate::what_if::{Settled, monitor_interval};
use requirements::{Demand, Promotion, Subject, Whereabouts};

use super::colocations::shortcoming;
use super::reach::Ties;

/// A what-if reports each failure to the cluster. In life, only a monitor does.
pub(super) fn unnoticed_failure(Schedule { cluster, state, .. }: &Schedule, subject: &Subject) -> Option<String> {
    let named = resource_named(cluster, &subject.name).ok()?;
    let has_role = |id: ResourceId| {
        subject.role.is_none_or(|role| (state.resources[id].role == Role::Promoted) == (role == Promotion::Promoted))
    };
    let is_heeded = |id: ResourceId| {
        let own = &state.resources[id];
        let on_fail = |interval_ms| cluster.on_fail(id, &Task::Monitor, interval_ms, own.management);
        monitor_interval(cluster, id, own.role).map(on_fail).is_some_and(|on_fail| on_fail != OnFail::Ignore)
    };
    let running = cluster.primitives_in(named).filter(|&id| state.resources[id].is_active() && has_role(id));
    let unheeded = running.filter(|&id| !is_heeded(id) && !cluster.resources[id].is_fence_device());
    let names = list_of_any(unheeded.filter_map(|id| unit_name(cluster, id)).unique())?;
    Some(format!(
        "No monitor acts on a failure of {names}, which would then stay down. Add one for the role that it runs in, or leave the event `fail` out."
    ))
}

/// Some agents promote the copy that is furthest ahead at that moment, and the models have to take one.
pub(super) fn election(start: &Settled, demand: &Demand) -> Option<String> {
    let schedule @ Schedule { cluster, state, assignment, .. } = &start.analysis.schedule;
    let hangs_on = |root: ResourceId| {
        demand.subjects().into_iter().any(|subject| {
            let own = resource_named(cluster, &subject.name).ok().map(|id| cluster.root(id));
            if own == Some(root) {
                subject.role.is_some()
            } else {
                own.is_some_and(|own| Ties::downstream(schedule).reach([root]).contains(&own))
            }
        })
    };
    let elects = |id: ResourceId| start.situation.journal.agents.elects_by_data(cluster.resources[id].base_name());
    let standbys = assignment.promotions.iter().filter(|it| !it.score.score().is_negative());
    let standbys = standbys.filter(|it| {
        matches!(state.role(cluster, it.instance), Role::Started | Role::Unpromoted)
            && cluster.primitives_in(it.instance).any(elects)
    });
    let by_clone = standbys.filter_map(|it| Some((cluster.root(it.instance), &cluster.nodes[it.node?]))).collect_vec();
    by_clone.chunk_by(|a, b| a.0 == b.0).find_map(|standbys| {
        let mut nodes = standbys.iter().map(|(_, node)| node);
        let matters = match demand {
            Demand::On(_, Whereabouts::Node(wanted)) => nodes.any(|node| !node.name.eq_ignore_ascii_case(wanted)),
            Demand::On(_, Whereabouts::Attribute { name, value }) => {
                nodes.any(|node| !node.attributes.get(name).is_some_and(|it| it.eq_ignore_ascii_case(value)))
            }
            _ => shortcoming(schedule, demand).is_some(),
        };
        (matters && standbys.len() > 1 && hangs_on(standbys[0].0)).then(|| {
            let (name, nodes) = (&cluster.resources[standbys[0].0].name, list(standbys.iter().map(|(_, node)| &node.name)));
            format!("It rests on which of {nodes} is promoted next, and the agent of {name} takes the one whose data is newest by then.")
        })
    })
}

//! What a sweep takes for granted about the agents that decide promotion.

use base::words::list_of_any;
use itertools::Itertools;
use pacemaker_simulate::what_if::Settled;

pub(super) fn assumptions(start: &Settled) -> Vec<String> {
    let (cluster, agents) = (&start.analysis.schedule.cluster, &start.situation.journal.agents);
    let models = agents.sources().unique().map(|source| format!("{} ({})", source.agent, source.release));
    let promotable =
        cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive() && cluster.can_be_promoted(id));
    let others =
        promotable.map(|id| cluster.resources[id].base_name()).unique().filter(|id| agents.source_of(id).is_none());
    let lack = cluster.cib.status.coverage.lack();
    let sentences = [
        list_of_any(models).map(|models| format!("Promotion scores change as by whynode's model of {models}.")),
        list_of_any(agents.assumed_healthy())
            .map(|names| format!("With no {lack}, the copies of {names} are taken to be healthy and synchronised.")),
        list_of_any(others).map(|names| {
            format!(
                "The promotion scores of {names} stay as they are, though an agent may change them after a failure."
            )
        }),
    ];
    sentences.into_iter().flatten().collect()
}

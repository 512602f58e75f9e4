//! What a task list says of a service, beside what whynode finds.

use base::diagnostic::Diagnostic;
use base::words::alternatives;
use itertools::Itertools;

use crate::answers::cause::causes;
use crate::answers::placement::{Placed, Placement};
use crate::answers::requirement::When;
use crate::model::filter::{Filter, is_blamed_in};
use crate::model::task::{Plight, Stuck};
use crate::model::verdict::FilterResult;

impl<'a> Placed<'a> {
    /// The tasks that Swarm has pending, if this outcome finds a node for some of them.
    pub fn disputed(self) -> Option<&'a Stuck> {
        self.service.waiting().filter(|waiting| self.pending() < waiting.tasks && self.arrivals().next().is_some())
    }

    /// Its failing tasks or its stalled update, unless it is left with no task that could be meant.
    pub fn setback(self) -> Option<&'a Stuck> {
        let is_meant = || self.running() > 0 || !self.service.is_defined() || self.placement.nodes().is_empty();
        let has_moved =
            |stuck: &Stuck| !stuck.nodes.is_empty() && stuck.nodes.iter().all(|&node| self.tasks[node] == 0);
        let holds_a_node = |stuck: &Stuck| stuck.plight != Plight::Failing || self.demand.abandoned < stuck.tasks;
        self.service.setback().filter(|stuck| is_meant() && !has_moved(stuck) && holds_a_node(stuck))
    }

    /// Its failing tasks, if this node holds one.
    pub fn failing_on(self, node: usize) -> Option<&'a Stuck> {
        self.setback_of(Plight::Failing).filter(|stuck| self.tasks[node] > 0 && stuck.nodes.contains(&node))
    }

    pub fn setback_of(self, plight: Plight) -> Option<&'a Stuck> {
        self.setback().filter(|stuck| stuck.plight == plight)
    }

    /// The tasks that have a node and do not fail there.
    pub fn sound(self) -> u32 {
        self.running().saturating_sub(self.setback_of(Plight::Failing).map_or(0, |failing| failing.tasks))
    }

    /// The ERROR column of its pending tasks.
    fn error(self) -> Option<&'a str> {
        self.service.waiting()?.error.as_deref()
    }

    /// What Swarm would say, unless the task list says the same. Without `--no-trunc` that is cut short.
    fn prediction(self) -> Option<String> {
        let is_listed =
            |message: &str| self.error().is_some_and(|error| message.starts_with(error.trim_end_matches(['…', '.'])));
        self.message().filter(|message| !self.placement.nodes().is_empty() && !is_listed(message))
    }

    /// Swarm's words for its pending tasks: as they are listed, and as they are predicted.
    pub fn quotes(self) -> impl Iterator<Item = String> {
        let listed = self.error().filter(|_| self.disputed().is_none()).map(|error| format!("Swarm says: {error}"));
        listed.into_iter().chain(self.prediction().map(|message| format!("Swarm would say: {message}")))
    }

    /// Why disputed tasks are pending, if Swarm's error blames something that the input cannot judge.
    pub fn hidden_cause(self) -> Option<String> {
        let error = self.disputed()?.error.as_deref()?;
        let usable: Vec<usize> = self.usable().collect();
        let open = causes(self, When::After, &usable, |verdict| verdict == FilterResult::Unknown);
        let blamed = open.iter().filter(|cause| is_blamed_in(cause.requirement.filter(), error));
        let mut clauses: Vec<String> = blamed.map(|cause| cause.clause(self)).collect();
        if self.service.platforms.is_empty() && is_blamed_in(Filter::Platform, error) {
            let cluster = &self.placement.cluster;
            let known = usable.iter().filter_map(|&node| cluster.nodes[node].platform.as_ref());
            let platforms: Vec<String> = known.map(|platform| format!(" ({platform})")).collect();
            let platforms = platforms.iter().map(String::as_str).sorted_unstable().dedup().collect_vec();
            let (hosts, platform) = (cluster.node_list(usable), if let [only] = platforms[..] { only } else { "" });
            clauses.push(format!("its image is not built for the platform of {hosts}{platform}"));
        }
        // Only one whole complaint settles which nodes it is about.
        let verb =
            if clauses.len() == 1 && error.ends_with(')') && !error.contains(';') { "shows" } else { "suggests" };
        (!clauses.is_empty()).then(|| format!("is pending: Swarm's error {verb} that {}", alternatives(clauses)))
    }
}

/// Where a task list adds to the placement or contradicts it. That is about the input, so it holds under what-ifs too.
pub fn findings(placement: &Placement) -> impl Iterator<Item = Diagnostic> {
    placement.services().flat_map(|placed| [setback(placed), dispute(placed)]).flatten()
}

fn setback(placed: Placed<'_>) -> Option<Diagnostic> {
    let stuck = placed.setback()?;
    let code = if stuck.plight == Plight::Failing { "swarm-tasks-failing" } else { "swarm-update-stalled" };
    Some(Diagnostic::warning(code, stuck.span, stuck.clause(placed.name())).with_remedy(remedy(stuck)))
}

pub fn remedy(setback: &Stuck) -> &'static str {
    match setback.plight {
        Plight::Failing => "`docker service ps --no-trunc` and `docker service logs` tell more.",
        _ => "Use `order: stop-first`, or give the new task a node that passes.",
    }
}

fn dispute(placed: Placed<'_>) -> Option<Diagnostic> {
    let (waiting, name) = (placed.service.waiting()?, placed.name());
    let (code, finding) = if placed.disputed().is_none() {
        ("swarm-reason-differs", format!("whynode expects \"{}\"", placed.error().and(placed.prediction())?))
    } else if let Some(cause) = placed.hidden_cause() {
        let remedy = "`docker node inspect` and `docker service inspect` show what this input lacks.";
        return Some(
            Diagnostic::warning("swarm-pending-as-listed", waiting.span, format!("{name} {cause}")).with_remedy(remedy),
        );
    } else {
        let room = placed.placement.cluster.node_list(placed.arrivals());
        ("swarm-pending-despite-room", format!("whynode finds room on {room}"))
    };
    let remedy = "Unless the service or the nodes have changed since, the input lacks the cause. \
        `docker service inspect $(docker service ls -q)` shows the image's platforms and what others reserve.";
    Some(
        Diagnostic::warning(code, waiting.span, format!("{finding}, but {}", waiting.clause(name))).with_remedy(remedy),
    )
}

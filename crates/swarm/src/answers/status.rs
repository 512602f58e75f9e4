//! What becomes of each service, in a few words.

use base::words::{count, list};
use report::{Highlight, Outcome};

use crate::answers::cause;
use crate::answers::placement::Placed;
use crate::model::task::{Plight, Stuck};
use crate::model::verdict::FilterResult;
use crate::schedule::range::Basis;

pub(super) const NO_PROMOTION: &str = "This assumes that no worker is just being promoted.";

impl Placed<'_> {
    pub fn outcome(self) -> Outcome {
        let (running, asked) = (self.running(), self.asked());
        let (leaves, arrives) = (self.departures().next().is_some(), self.arrivals().next().is_some());
        let scaled_down = self.service.mode.tasks() == Some(running.into()) && !arrives;
        match running {
            _ if self.rejection().or(self.refused_update()).is_some() => Outcome::Refused,
            _ if self.is_removed() => Outcome::Disabled,
            _ if self.placement.nodes().is_empty() && asked > 0 => Outcome::Stopped,
            _ if self.setback_of(Plight::Failing).is_some() => {
                if self.sound() == 0 {
                    Outcome::Stopped
                } else {
                    Outcome::Degraded
                }
            }
            _ if self.setback().is_some() => Outcome::Blocked,
            0 if asked == 0 && (!self.demand.is_global() || self.demand.completed > 0) => Outcome::Disabled,
            1.. if self.is_stalled() => Outcome::Blocked,
            _ if self.is_in_doubt() && !self.running_range().is_certain() && !self.doubts_only_roles() => {
                Outcome::Unknown
            }
            0 if leaves => Outcome::Stops,
            0 => Outcome::Stopped,
            _ if running < asked => Outcome::Degraded,
            _ if self.data_left().is_some() => Outcome::LeavesData,
            _ if self.is_updated() => Outcome::Restarts,
            _ if leaves && arrives => Outcome::Moves,
            _ if leaves && !scaled_down => Outcome::Degraded,
            _ if arrives && self.had().is_some() => Outcome::Starts,
            _ => Outcome::Stays,
        }
    }

    /// Whether it is a global service that no node gets a task of.
    pub fn is_idle(self) -> bool {
        self.lineage().exists() && self.demand.is_global() && self.asked() == 0 && self.demand.completed == 0
    }

    pub fn is_in_doubt(self) -> bool {
        self.ranges().basis == Basis::Bounded
    }

    /// Whether the only doubt about this service is that a listed worker might just have been promoted.
    pub fn doubts_only_roles(self) -> bool {
        let verdicts = || self.demand.fit.fixed.iter().map(|verdicts| verdicts.overall());
        let is_known = self.demand.needs.is_empty() && self.demand.fit.spread.is_known;
        let hides_unknown =
            |node: usize| self.demand.fit.matches.iter().any(|matches| matches[node] == FilterResult::Unknown);
        is_known
            && verdicts().any(FilterResult::is_open)
            && verdicts().enumerate().all(|(node, verdict)| {
                verdict != FilterResult::Unknown && !(verdict == FilterResult::Unlikely && hides_unknown(node))
            })
    }

    /// Whether a constraint is met only as long as a listed worker is one.
    pub fn presumes_workers(self) -> bool {
        self.demand.fit.matches.iter().any(|matches| matches.contains(&FilterResult::Likely))
    }

    /// Such as `3 of 4 running`.
    pub fn status(self) -> String {
        match (self.running(), self.asked()) {
            _ if self.rejection().is_some() => "refused".to_owned(),
            _ if self.is_removed() => "removed".to_owned(),
            (running, asked) if self.refused_update().is_some() => format!("{running} of {asked}, update refused"),
            (0, 0) if self.demand.completed > 0 => format!("{} completed", self.demand.completed),
            (0, 0) if self.demand.is_global() => "0/0, no task".to_owned(),
            (0, 0) => "scaled to 0".to_owned(),
            (running, asked) if self.is_stalled() || self.setback_of(Plight::Stalled).is_some() => {
                format!("{running} of {asked}, stalled")
            }
            (running, asked) if self.outcome() == Outcome::Unknown || self.disputed().is_some() => {
                format!("perhaps {running} of {asked}")
            }
            (running, asked) if self.outcome() == Outcome::LeavesData => {
                format!("{running} of {asked}, without its data")
            }
            (_, asked) => format!("{} of {asked} running", self.sound()),
        }
    }

    /// Why the outcome that is shown may not be the real one, beyond which node wins a tie.
    pub fn doubt(self) -> Option<String> {
        if let Some(waiting) = self.disputed() {
            return Some(format!("{}.", waiting.clause(self.name())));
        }
        let range = self.running_range();
        match self.ranges().basis {
            _ if self.rejection().is_some() => None,
            Basis::Bounded if self.lacks_volume() => {
                Some("Its cluster volume was not given, and may keep it off any node.".to_owned())
            }
            Basis::Bounded if self.doubts_only_roles() => Some(NO_PROMOTION.to_owned()),
            Basis::Bounded if range.is_certain() => {
                Some("The input lacks facts that decide where its tasks go.".to_owned())
            }
            Basis::Bounded => Some(format!("The input lacks facts that decide this: {range} of its tasks may run.")),
            _ if self.may_stall() && self.ranges().update.may_pass => {
                Some("Whether its update stalls depends on the order that Swarm happens to take.".to_owned())
            }
            _ if range.is_certain() => None,
            _ => Some(format!("By the luck of Swarm's tie-breaks, {range} of its tasks run.")),
        }
    }

    /// Such as `alder (2) and birch`.
    pub fn whereabouts(self) -> String {
        let host = |(node, tasks): (usize, u32)| match (&self.placement.cluster.nodes[node].name, tasks) {
            (name, 1) => name.to_string(),
            (name, _) => format!("{name} ({tasks})"),
        };
        list(self.hosts().map(host))
    }

    /// `None` if there is nothing to tell.
    pub fn highlight(self) -> Option<Highlight> {
        let cluster = &self.placement.cluster;
        let left = || cluster.node_list(self.departures().map(|(node, _)| node));
        let (running, asked, outcome) = (self.running(), self.asked(), self.outcome());
        let told = self.setback().map(Stuck::predicate).or_else(|| self.hidden_cause());
        let text = match outcome {
            Outcome::Refused => match self.refused_update() {
                Some(rejection) => format!("runs on as it was, as its update is refused: {}", rejection.words),
                None => format!("is refused: {}", self.rejection()?.words),
            },
            _ if told.is_some() => told?,
            _ if self.is_stalled() => format!("stalls in its update, and {}: {}", self.old_tasks(), self.stall_cause()),
            Outcome::Disabled if self.is_removed() => "is removed".to_owned(),
            Outcome::Unknown => format!("may run {} tasks: the input lacks the facts to tell", self.running_range()),
            Outcome::Stopped | Outcome::Stops if asked == 0 => "gets no task on any node".to_owned(),
            Outcome::Stopped | Outcome::Stops | Outcome::Degraded if running < asked => match self.message() {
                Some(message) => format!("runs {running} of {}: {message}", count(asked as usize, "task")),
                None if self.pending() > self.demand.census.stranded
                    || cluster.leaderless
                    || !self.service.is_defined() =>
                {
                    format!("runs {running} of {}", count(asked as usize, "task"))
                }
                None => format!("runs {running} of {}: {}", count(asked as usize, "task"), cause::why_short(self, &[])),
            },
            Outcome::LeavesData => {
                let hosts = cluster.node_list(self.arrivals());
                format!("moves from {} to {hosts}, without the data of {}", left(), self.data_left()?)
            }
            _ if self.may_stall() => {
                return Some(self.risk(Outcome::Blocked, "may stall in its update, by luck".into()));
            }
            Outcome::Restarts | Outcome::Starts | Outcome::Stays if self.data_at_risk().is_some() => {
                let how = if self.is_updated() { "is updated" } else { "is started anew" };
                let text = format!("{how}, and may start on another node without the data of {}", self.data_at_risk()?);
                return Some(self.risk(Outcome::LeavesData, text));
            }
            Outcome::Restarts => format!("is updated, and {}", self.low_point()),
            Outcome::Degraded => format!("loses its task on {}", left()),
            Outcome::Moves => format!("moves from {} to {}", left(), cluster.node_list(self.arrivals())),
            Outcome::Starts if self.disputed().is_some() => {
                format!("is pending in Swarm, though it has room on {}", cluster.node_list(self.arrivals()))
            }
            Outcome::Starts => format!("starts on {}", cluster.node_list(self.arrivals())),
            _ if !self.running_range().is_certain() && !self.is_in_doubt() => {
                let text =
                    format!("may run only {} of {}, by luck", self.running_range().low, count(asked as usize, "task"));
                return Some(self.risk(Outcome::Degraded, text));
            }
            _ => return None,
        };
        Some(Highlight { name: self.name().to_owned(), outcome, text })
    }

    /// What happens in other outcomes than the one that is shown.
    fn risk(self, outcome: Outcome, text: String) -> Highlight {
        Highlight { name: self.name().to_owned(), outcome, text }
    }
}

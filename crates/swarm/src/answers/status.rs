//! What becomes of each service, in a few words.

use base::words::{count, list};
use report::{Highlight, Outcome};

use crate::answers::placement::Placed;
use crate::model::service::{Plight, Stuck};
use crate::model::verdict::FilterResult;
use crate::schedule::range::Basis;

pub(super) const NO_PROMOTION: &str = "This assumes that no worker is just being promoted.";

impl Placed<'_> {
    pub fn outcome(self) -> Outcome {
        let (running, asked) = (self.running(), self.asked());
        let (leaves, arrives) = (self.departures().next().is_some(), self.arrivals().next().is_some());
        let scaled_down = self.service.mode.tasks() == Some(running.into()) && !arrives;
        match running {
            _ if self.demand.rejection.is_some() => Outcome::Refused,
            _ if self.placement.nodes().is_empty() && asked > 0 => Outcome::Stopped,
            _ if self.setback_of(Plight::Failing).is_some() => {
                if self.sound() == 0 {
                    Outcome::Stopped
                } else {
                    Outcome::Degraded
                }
            }
            _ if self.setback().is_some() => Outcome::Blocked,
            0 if asked == 0 && !self.demand.is_global() => Outcome::Disabled,
            _ if self.is_in_doubt() && !self.running_range().is_certain() && !self.doubts_only_roles() => {
                Outcome::Unknown
            }
            0 if leaves => Outcome::Stops,
            0 => Outcome::Stopped,
            _ if running < asked => Outcome::Degraded,
            _ if leaves && arrives => Outcome::Moves,
            _ if leaves && !scaled_down => Outcome::Degraded,
            _ if arrives && (self.service.deployed.is_some() || self.placement.story.is_some()) => Outcome::Starts,
            _ => Outcome::Stays,
        }
    }

    pub fn is_in_doubt(self) -> bool {
        self.ranges().basis == Basis::Bounded
    }

    /// Whether the only doubt about this service is that a listed worker might just have been promoted.
    pub fn doubts_only_roles(self) -> bool {
        let verdicts = || self.demand.fixed.iter().map(|verdicts| verdicts.overall());
        let is_known = self.demand.needs.is_empty() && self.demand.spread.is_known;
        let hides_unknown =
            |node: usize| self.demand.matches.iter().any(|matches| matches[node] == FilterResult::Unknown);
        is_known
            && verdicts().any(FilterResult::is_open)
            && verdicts().enumerate().all(|(node, verdict)| {
                verdict != FilterResult::Unknown && !(verdict == FilterResult::Unlikely && hides_unknown(node))
            })
    }

    /// Whether a constraint is met only as long as a listed worker is one.
    pub fn presumes_workers(self) -> bool {
        self.demand.matches.iter().any(|matches| matches.contains(&FilterResult::Likely))
    }

    /// Such as `3 of 4 running`.
    pub fn status(self) -> String {
        match (self.running(), self.asked()) {
            _ if self.demand.rejection.is_some() => "refused".to_owned(),
            (0, 0) if self.demand.is_global() => "0/0, no task".to_owned(),
            (0, 0) => "scaled to 0".to_owned(),
            (running, asked) if self.setback_of(Plight::Stalled).is_some() => format!("{running} of {asked}, stalled"),
            (running, asked) if self.outcome() == Outcome::Unknown || self.disputed().is_some() => {
                format!("perhaps {running} of {asked}")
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
            _ if self.demand.rejection.is_some() => None,
            Basis::Bounded if self.service.cluster_volumes().next().is_some() => {
                Some("Its cluster volume is not judged, and may keep it off any node.".to_owned())
            }
            Basis::Bounded if self.doubts_only_roles() => Some(NO_PROMOTION.to_owned()),
            Basis::Bounded if range.is_certain() => {
                Some("The input lacks facts that decide where its tasks go.".to_owned())
            }
            Basis::Bounded => Some(format!("The input lacks facts that decide this: {range} of its tasks may run.")),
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
            Outcome::Refused => format!("is refused: {}", self.demand.rejection.as_ref()?.words),
            _ if told.is_some() => told?,
            Outcome::Unknown => format!("may run {} tasks: the input lacks the facts to tell", self.running_range()),
            Outcome::Stopped | Outcome::Stops if asked == 0 => "gets no task on any node".to_owned(),
            Outcome::Stopped | Outcome::Stops | Outcome::Degraded if running < asked => match self.message() {
                Some(message) => format!("runs {running} of {}: {message}", count(asked as usize, "task")),
                None => format!("runs {running} of {}", count(asked as usize, "task")),
            },
            Outcome::Degraded => format!("loses its task on {}", left()),
            Outcome::Moves => format!("moves from {} to {}", left(), cluster.node_list(self.arrivals())),
            Outcome::Starts if self.disputed().is_some() => {
                format!("is pending in Swarm, though it has room on {}", cluster.node_list(self.arrivals()))
            }
            Outcome::Starts => format!("starts on {}", cluster.node_list(self.arrivals())),
            _ if !self.running_range().is_certain() && !self.is_in_doubt() => {
                let text =
                    format!("may run only {} of {}, by luck", self.running_range().low, count(asked as usize, "task"));
                return Some(Highlight { name: self.name().to_owned(), outcome: Outcome::Degraded, text });
            }
            _ => return None,
        };
        Some(Highlight { name: self.name().to_owned(), outcome, text })
    }
}

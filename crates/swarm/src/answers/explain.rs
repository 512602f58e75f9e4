//! Why a service is where it is, and why it is or is not on a node.

use std::cmp::Reverse;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{count, list};
use itertools::Itertools;
use report::{Contest, ContestTerm, Evidence, Explanation, Locator, Outcome, Step, StepKind, Steps};

use crate::answers::cause::{self, Cause};
use crate::answers::lint::catalogue::Catalogue;
use crate::answers::placement::{LoadBefore, Placed};
use crate::answers::requirement::{Probe, Requirement, When};
use crate::answers::{lint, listed};
use crate::model::constraint::Key;
use crate::model::filter::Filter;
use crate::model::task::{Plight, Stuck};
use crate::model::verdict::FilterResult;
use crate::schedule::range::Basis;

/// How many nodes are named under one cause, before the rest become detail.
const SHOWN: usize = 4;
const MOST_DETAIL: usize = 200;
const MOST_CAUSES: usize = 12;

pub struct ServiceExplainer<'a> {
    placed: Placed<'a>,
    moment: LoadBefore,
    requirements: Vec<Requirement<'a>>,
    locator: &'a Locator,
}

fn plain(text: String) -> Evidence {
    Evidence { text, ..Evidence::default() }
}

fn tasks(number: u32) -> String {
    count(number as usize, "task")
}

impl<'a> ServiceExplainer<'a> {
    pub fn new(placed: Placed<'a>, locator: &'a Locator) -> ServiceExplainer<'a> {
        ServiceExplainer { placed, moment: placed.moment(), requirements: placed.requirements(), locator }
    }

    fn before(&self) -> Probe<'_> {
        Probe { placed: self.placed, when: When::Before(&self.moment) }
    }

    fn node_name(&self, node: usize) -> &str {
        &self.placed.placement.cluster.nodes[node].name
    }

    fn at(&self, span: Span, text: String) -> Evidence {
        Evidence { place: self.locator.place(span), ..plain(text) }
    }

    pub fn explain(&self, node: Option<usize>) -> Explanation {
        let ServiceExplainer { placed, .. } = self;
        if let Some(rejection) = placed.rejection() {
            let cause = self.at(rejection.span, rejection.remedy.clone());
            let headline = format!("The manager refuses to create {}: {}.", placed.name(), rejection.words);
            return Explanation { headline, evidence: vec![cause], contest: None };
        }
        if placed.is_removed() {
            return Explanation { headline: format!("{} is removed.", placed.name()), ..Explanation::default() };
        }
        let mut explanation = match (node, placed.setback()) {
            (None, _) if placed.is_stalled() => return self.why_stalled(),
            (None, Some(stuck)) if placed.pending() == 0 || placed.placement.nodes().is_empty() => {
                return self.why_stuck(stuck);
            }
            (Some(node), Some(stuck)) if placed.failing_on(node).is_some() => return self.why_stuck(stuck),
            (Some(node), _) if placed.tasks[node] > 0 => self.why_here(node),
            (Some(node), _) => self.why_not_here(node),
            _ if placed.running() < placed.asked() || placed.running() == 0 => self.why_short(),
            _ => self.why_there(),
        };
        explanation
            .evidence
            .extend(placed.service.setback().map(|stuck| self.at(stuck.span, stuck.clause(placed.name()))));
        if let Some(rejection) = placed.refused_update() {
            let (name, words) = (placed.name(), &rejection.words);
            explanation.evidence.insert(0, plain(std::mem::take(&mut explanation.headline)));
            explanation.evidence.insert(0, self.at(rejection.span, rejection.remedy.clone()));
            explanation.headline = format!("The manager refuses to update {name}: {words}.");
        }
        if node.is_none_or(|node| placed.may_use(node))
            && let Some(cause) = placed.hidden_cause()
        {
            explanation.headline = format!("{} {cause}.", placed.name());
        }
        explanation
    }

    fn why_stuck(&self, stuck: &Stuck) -> Explanation {
        let cause = if stuck.plight == Plight::Stalled { lint::updates::next_stall(self.placed) } else { None };
        let evidence =
            cause.map_or_else(|| self.at(stuck.span, listed::remedy(stuck).to_owned()), |cause| self.finding(&cause));
        Explanation {
            headline: format!("{}.", stuck.clause(self.placed.name())),
            evidence: vec![evidence],
            contest: None,
        }
    }

    fn why_stalled(&self) -> Explanation {
        let placed = self.placed;
        let headline = match placed.setback_of(Plight::Stalled) {
            Some(stuck) => format!("{}.", stuck.clause(placed.name())),
            None => {
                format!("The update of {} stalls, and {}: {}.", placed.name(), placed.old_tasks(), placed.stall_cause())
            }
        };
        let mut evidence = self.obstacles();
        evidence.extend(placed.doubt().map(plain));
        Explanation { headline, evidence, contest: None }
    }

    /// What keeps its pending tasks off each node.
    pub fn obstacles(&self) -> Vec<Evidence> {
        let placed = self.placed;
        let causes = if placed.pending() > 0 { cause::obstacles(placed) } else { Vec::new() };
        let mut evidence = self.evidence(Probe { placed, when: When::After }, &causes);
        evidence.extend(placed.quotes().map(plain));
        evidence
    }

    fn finding(&self, finding: &Diagnostic) -> Evidence {
        self.at(finding.span, with_remedy(finding))
    }

    /// Every test of one node, passed or not.
    pub fn steps(&self, node: usize) -> Steps {
        let (placed, probe) = (self.placed, self.before());
        let step = |&requirement: &Requirement<'_>| {
            let verdict = probe.judge(requirement, node);
            Step {
                kind: match verdict {
                    FilterResult::Pass => StepKind::Pass,
                    FilterResult::Fail => StepKind::Fail,
                    FilterResult::Likely | FilterResult::Unknown | FilterResult::Unlikely => StepKind::Unknown,
                },
                text: probe.contrast(requirement, node),
                place: self.locator.place(requirement.span()),
                undo: if verdict == FilterResult::Fail { placed.undo(requirement, Some(node)) } else { None },
                ..Step::default()
            }
        };
        let steps = match placed.rejection() {
            Some(rejection) => {
                let (text, place) =
                    (format!("the manager refuses it: {}", rejection.words), self.locator.place(rejection.span));
                vec![Step { kind: StepKind::Fail, text, place, ..Step::default() }]
            }
            None => self.requirements.iter().map(step).collect(),
        };
        Steps { title: format!("{} on {}", placed.name(), self.node_name(node)), steps }
    }

    /// The requirements that some of `nodes` meet with such a verdict, just before the service is placed.
    fn causes(&self, nodes: &[usize], wanted: fn(FilterResult) -> bool) -> Vec<Cause<'a>> {
        cause::causes(self.placed, When::Before(&self.moment), nodes, wanted)
    }

    fn why_short(&self) -> Explanation {
        let placed = self.placed;
        let (name, running, asked, cluster) =
            (placed.name(), placed.running(), placed.asked(), &placed.placement.cluster);
        let causes = cause::obstacles(placed);
        let state = match (running, asked) {
            (0, 0) if placed.demand.completed > 0 => {
                let headline = format!("{name} is complete: {} exited with status 0.", tasks(placed.demand.completed));
                return Explanation { headline, ..Explanation::default() };
            }
            (0, 0) if placed.demand.is_global() => format!("{name} gets no task, and sits at 0/0 without an error"),
            (0, 0) => return Explanation { headline: format!("{name} is scaled to 0."), ..Explanation::default() },
            (0, _) if placed.pending() == 0 => format!("{name} does not run"),
            (0, _) => format!("{name} cannot run"),
            _ => format!("{name} runs only {running} of its {}", tasks(asked)),
        };
        let reason = cause::why_short(placed, &causes);
        let mut evidence = self.departures();
        if placed.pending() > placed.demand.census.stranded && !cluster.leaderless || asked == 0 {
            evidence.extend(self.evidence(Probe { placed, when: When::After }, &causes));
        }
        // Slips in constraints are shown under their causes. Without nodes there are no causes, so they stand alone.
        let slips = if cluster.nodes.is_empty() {
            lint::constraints::check(placed, &Catalogue::new(&[]))
        } else {
            lint::constraints::contradiction(placed).into_iter().collect()
        };
        evidence.extend(slips.iter().take(MOST_CAUSES).map(|slip| self.finding(slip)));
        evidence.extend(placed.quotes().map(plain));
        evidence.extend(self.open_points(&placed.placement.nodes().collect::<Vec<_>>()));
        evidence.extend(placed.doubt().map(plain));
        let hedge = if placed.outcome() == Outcome::Unknown { "As far as the input shows, " } else { "" };
        Explanation { headline: format!("{hedge}{state}: {reason}."), evidence, contest: None }
    }

    fn evidence(&self, probe: Probe<'_>, causes: &[Cause<'_>]) -> Vec<Evidence> {
        let catalogue = Catalogue::new(&self.placed.placement.cluster.nodes);
        let told = causes.iter().take(MOST_CAUSES).map(|cause| self.cause_evidence(probe, cause, &catalogue));
        let untold = causes.len().checked_sub(MOST_CAUSES + 1).map(|more| plain(format!("and {} more", more + 1)));
        told.chain(untold).collect()
    }

    fn cause_evidence(&self, probe: Probe<'_>, cause: &Cause<'_>, catalogue: &Catalogue<'_>) -> Evidence {
        let only = if let [node] = cause.nodes[..] { Some(node) } else { None };
        let mut because = diagnosis(cause.requirement, catalogue);
        let mut facts: Vec<Evidence> =
            cause.nodes.iter().take(MOST_DETAIL).map(|&node| self.fact(probe, cause.requirement, node)).collect();
        match cause.requirement {
            Requirement::Cap(..) => facts.clear(),
            Requirement::Constraint(constraint, ..) if constraint.key == Key::Hostname => {
                // The clause names the nodes, and so gives their hostnames, but for those that go by an ID.
                let nodes = &self.placed.placement.cluster.nodes;
                if cause.nodes.iter().all(|&node| nodes[node].name == nodes[node].hostname) {
                    facts.clear();
                }
            }
            Requirement::Ready if only.is_some() => facts.clear(),
            _ => {}
        }
        let detail = facts.split_off(if because.is_empty() { SHOWN.min(facts.len()) } else { 0 });
        because.append(&mut facts);
        Evidence {
            undo: self.placed.undo(cause.requirement, only),
            node: only.map(|node| self.node_name(node).to_owned()),
            because,
            detail,
            ..self.at(cause.requirement.span(), cause.clause(self.placed))
        }
    }

    /// What one node has, and who holds the rest.
    fn fact(&self, probe: Probe<'_>, requirement: Requirement<'_>, node: usize) -> Evidence {
        let mut fact = self.at(self.placed.placement.cluster.nodes[node].span, probe.fact(requirement, node));
        if let Requirement::Resource(need, resource) = requirement
            && resource.filter() == Filter::Resources
        {
            let holders = probe.holders(need, node).sorted_by_key(|it| Reverse(it.1)).collect_vec();
            let held = holders
                .iter()
                .map(|(holder, amount)| format!("{} reserves {}", holder.name(), resource.amount(*amount)));
            if !holders.is_empty() {
                fact.text += &format!(": {}", list(held));
            }
            fact.subject = holders.first().map(|(holder, _)| holder.name().to_owned());
        }
        let undo = if let Requirement::Ready = requirement { self.placed.undo(requirement, Some(node)) } else { None };
        Evidence { node: Some(self.node_name(node).to_owned()), undo, ..fact }
    }

    fn open_points(&self, nodes: &[usize]) -> Vec<Evidence> {
        if self.placed.doubts_only_roles() {
            return Vec::new();
        }
        let probe = self.before();
        let may_pass = |&node: &usize| self.placed.verdicts(&self.moment, node).overall() != FilterResult::Fail;
        let nodes: Vec<usize> = nodes.iter().copied().filter(may_pass).collect();
        let point = |cause: Cause<'_>| {
            let asked = self.placed.asks(cause.requirement);
            let who = self.placed.placement.cluster.node_list(cause.nodes.iter().copied());
            let because = cause.nodes.iter().take(1).map(|&node| self.fact(probe, cause.requirement, node)).collect();
            Evidence { because, ..self.at(cause.requirement.span(), format!("Not known for {who}: {asked}")) }
        };
        self.causes(&nodes, FilterResult::is_open).into_iter().take(MOST_CAUSES).map(point).collect()
    }

    /// The tasks that are stopped, each with its cause.
    fn departures(&self) -> Vec<Evidence> {
        let departure = |(node, gone): (usize, u32)| {
            let host = &self.placed.placement.cluster.nodes[node];
            let is_broken = |requirement: &&Requirement<'_>| {
                matches!(requirement, Requirement::Constraint(..))
                    && self.before().judge(**requirement, node) == FilterResult::Fail
            };
            let cause = match self.requirements.iter().find(is_broken) {
                _ if !host.keeps_tasks() => format!("it is {}", host.condition()),
                Some(&broken) => format!("it no longer meets {}", self.placed.asks(broken)),
                None if self.placed.is_updated() => "the service is updated".to_owned(),
                None if self.placed.running() < self.placed.asked() => "an earlier change stopped it there".to_owned(),
                None if self.placed.arrivals().next().is_none() => "the service is scaled down".to_owned(),
                None => "an earlier change stopped it there".to_owned(),
            };
            Evidence {
                node: Some(host.name.to_string()),
                ..self.at(host.span, format!("{} loses {}, as {cause}", host.name, tasks(gone)))
            }
        };
        self.placed.departures().take(SHOWN * 2).map(departure).collect()
    }

    fn why_there(&self) -> Explanation {
        let placed = self.placed;
        let (name, running, hosts) = (placed.name(), placed.running(), placed.whereabouts());
        let nodes: Vec<usize> = placed.placement.nodes().collect();
        let usable = nodes.iter().filter(|&&node| placed.verdicts(&self.moment, node).overall().admits()).count();
        let is_certain = placed.ranges().nodes.iter().all(|range| range.is_certain());
        let headline = match placed.outcome() {
            _ if placed.disputed().is_some() => {
                format!("{name} is pending in Swarm, though by this input it would run on {hosts}.")
            }
            Outcome::Unknown => format!("{name} would run on {hosts} if the facts that the input lacks allow it."),
            Outcome::Moves | Outcome::LeavesData | Outcome::Restarts => {
                format!("{name} {}.", placed.highlight().map(|highlight| highlight.text).unwrap_or_default())
            }
            _ if self.rests_on_a_guess() => {
                let sure = placed.placement.cluster.node_list(
                    placed.usable().filter(|&node| placed.verdicts(&self.moment, node).overall() == FilterResult::Pass),
                );
                let sure = if sure.is_empty() { sure } else { format!("; it is known to suit {sure}") };
                format!("{name} would run on {hosts} if the facts that the input lacks allow it{sure}.")
            }
            _ if placed.had().is_some() && placed.arrivals().next().is_none() => {
                format!("{name} stays on {hosts}: Swarm never moves a running task to improve the balance.")
            }
            _ if placed.demand.is_global() => {
                format!("{name} is global, so it runs one task on every node that suits it: {hosts}.")
            }
            _ if usable == 1 => format!("{name} runs on {hosts}, the only node that passes every filter."),
            _ if is_certain => format!("{name} runs {} on {hosts}, whichever way ties fall.", tasks(running)),
            _ => format!("{name} runs {}, for instance on {hosts}: Swarm breaks ties at random.", tasks(running)),
        };
        let mut evidence = self.departures();
        let warnings = lint::spread::check(placed, &Catalogue::new(&placed.placement.cluster.nodes));
        evidence.extend(warnings.into_iter().map(|warning| self.at(warning.span, warning.message)));
        if usable > 1
            && placed.ranges().basis != Basis::Bounded
            && !placed.demand.is_global()
            && placed.arrivals().next().is_some()
        {
            evidence.extend(self.spread());
            evidence.push(plain(format!("Of the {usable} nodes that pass, those with the fewest of its tasks come first, then those with the fewest of all")));
        }
        let empty: Vec<usize> = nodes.iter().copied().filter(|&node| placed.tasks[node] == 0).collect();
        for mut excluded in self.evidence(self.before(), &self.causes(&empty, |verdict| verdict == FilterResult::Fail))
        {
            excluded.detail.splice(..0, std::mem::take(&mut excluded.because));
            evidence.push(excluded);
        }
        evidence.extend(self.open_points(&nodes));
        evidence.extend(placed.doubt().map(plain));
        Explanation { headline, evidence, contest: None }
    }

    /// Whether an earlier change has left it on a node that it was only taken to fit.
    fn rests_on_a_guess(&self) -> bool {
        let placed = self.placed;
        let listed = &placed.placement.timeline.opening.rosters[placed.index].own;
        let is_guess = |(node, tasks): (usize, u32)| {
            tasks > listed[node] && placed.demand.fit.fixed[node].overall() == FilterResult::Unknown
        };
        placed.placement.has_what_ifs() && placed.hosts().any(is_guess)
    }

    fn spread(&self) -> Option<Evidence> {
        let (placed, spread) = (self.placed, &self.placed.demand.fit.spread);
        if !spread.is_known {
            return None;
        }
        let first = spread.labels.first()?;
        let share = |&group: &usize| {
            let range = placed.ranges().groups[group];
            let luck = if range.is_certain() { String::new() } else { format!(" ({range} are possible)") };
            plain(format!("{} gets {}{luck}", spread.describe(group), spread.total(group, placed.tasks)))
        };
        let mut because: Vec<Evidence> = spread.groups[0].children.iter().take(MOST_DETAIL).map(share).collect();
        let detail = because.split_off(SHOWN.min(because.len()));
        let span = placed.service.spread.first().map_or(Span::NOWHERE, |written| written.span);
        Some(Evidence { because, detail, ..self.at(span, format!("Its tasks are shared out by {first}")) })
    }

    fn why_here(&self, node: usize) -> Explanation {
        let (placed, probe) = (self.placed, self.before());
        let (name, host, range) = (placed.name(), self.node_name(node), placed.ranges().nodes[node]);
        let state = format!("{name} runs {} on {host}", tasks(placed.tasks[node]));
        let headline = match placed.ranges().basis {
            _ if placed.tasks[node] == placed.demand.kept[node] => {
                format!("{state} already, and Swarm leaves running tasks where they are.")
            }
            _ if placed.disputed().is_some() => {
                format!("{name} is pending in Swarm, though by this input it would run on {host}.")
            }
            Basis::Bounded if !range.is_certain() => {
                format!("{state} if the facts that the input lacks allow it; {range} are possible.")
            }
            _ if !range.is_certain() => {
                format!("{state} in this outcome, but by the luck of ties {range} are possible.")
            }
            _ if placed.demand.is_global() => format!("{state}, as it is global and the node passes every filter."),
            _ => format!("{state}, which passes every filter and gets its share whichever way ties fall."),
        };
        let met =
            self.requirements.iter().map(|&requirement| self.at(requirement.span(), probe.contrast(requirement, node)));
        let dispute = placed.disputed().map(|waiting| self.at(waiting.span, waiting.clause(name)));
        Explanation { headline, evidence: met.chain(self.spread()).chain(dispute).collect(), contest: None }
    }

    fn why_not_here(&self, node: usize) -> Explanation {
        let (placed, probe) = (self.placed, self.before());
        let (name, host, range) = (placed.name(), self.node_name(node), placed.ranges().nodes[node]);
        let failed = self.causes(&[node], |verdict| verdict == FilterResult::Fail);
        if !failed.is_empty() {
            let mut evidence = self.evidence(probe, &failed);
            evidence.extend(
                placed
                    .message_on(node)
                    .map(|message| plain(format!("Its task there waits, and Swarm would say: {message}"))),
            );
            if range.high > 0 {
                let most = tasks(range.high);
                evidence.push(plain(format!("In other outcomes of the services before it, {host} takes up to {most}")));
            }
            let each = if failed.len() > 1 { " Each of these is enough alone." } else { "" };
            let reasons = list(failed.iter().map(|cause| cause.predicate(placed)));
            return Explanation {
                headline: format!("{name} cannot run on {host}: that node {reasons}.{each}"),
                evidence,
                contest: None,
            };
        }
        let mut evidence = self.open_points(&[node]);
        let contest = self.contest(node);
        let headline = if !evidence.is_empty() {
            format!("The input holds too little to tell whether {name} can run on {host}.")
        } else if !placed.may_use(node) {
            let headline = format!("{name} cannot run on {host}, unless that worker is just being promoted.");
            return Explanation { headline, ..Explanation::default() };
        } else if placed.placement.cluster.leaderless {
            format!("{name} could run on {host}, but the managers have lost their majority, so nothing is scheduled.")
        } else if placed.demand.missing() == 0 {
            format!(
                "{name} could run on {host}, but it needs no more tasks, and Swarm never moves one to improve the balance."
            )
        } else if range.high > 0 {
            format!(
                "{name} can run on {host}, and only loses a random tie in this outcome: {range} of its tasks are possible there."
            )
        } else {
            format!("{name} could run on {host}, but other nodes come first and take all of its tasks.")
        };
        evidence.extend(self.spread());
        if placed.doubts_only_roles() {
            evidence.extend(placed.doubt().map(plain));
        }
        Explanation { headline, evidence, contest }
    }

    /// A node that got a new task, beside one of the same spread group that could have and did not.
    fn contest(&self, loser: usize) -> Option<Contest> {
        let (placed, spread) = (self.placed, &self.placed.demand.fit.spread);
        let group = spread.leaves().map(|leaf| spread.members(leaf)).find(|members| members.contains(&loser))?;
        let rank = |node: usize| [placed.demand.kept[node], self.moment.shown.tasks[node]];
        let got_new = |&node: &usize| placed.tasks[node] > placed.demand.kept[node];
        let winner = group.iter().copied().filter(got_new).max_by_key(|&node| rank(node))?;
        let keys = [format!("tasks of {} before", placed.name()), "tasks of all services before".to_owned()];
        let term = |(key, text): (usize, String)| ContestTerm {
            text,
            winner: rank(winner)[key].to_string(),
            loser: rank(loser)[key].to_string(),
            place: None,
        };
        let lead = (0..keys.len()).map(|key| rank(loser)[key].saturating_sub(rank(winner)[key])).find(|&lead| lead > 0);
        Some(Contest {
            winner: self.node_name(winner).to_owned(),
            loser: self.node_name(loser).to_owned(),
            terms: keys.into_iter().enumerate().map(term).collect(),
            margin: lead.map_or("a tie, which Swarm breaks at random".into(), |lead| {
                format!("{} wins with {} fewer", self.node_name(winner), tasks(lead))
            }),
        })
    }
}

/// What the checks have to say about a constraint, such as that its key is misspelt.
fn diagnosis(requirement: Requirement<'_>, catalogue: &Catalogue<'_>) -> Vec<Evidence> {
    let Requirement::Constraint(constraint, written, _) = requirement else { return Vec::new() };
    let finding = lint::constraints::slip(catalogue, constraint, written.span);
    finding.iter().map(|finding| plain(with_remedy(finding))).collect()
}

fn with_remedy(finding: &Diagnostic) -> String {
    format!("{}. {}", finding.message, finding.remedy.as_deref().unwrap_or(""))
}

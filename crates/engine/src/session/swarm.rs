//! The session's questions, put to Swarm's scheduler.

use std::sync::OnceLock;

use base::Text;
use base::diagnostic::Diagnostic;
use base::privacy::Setting;
use input::Source;
use report::{
    Aftermath, Assumption, Change, DryRun, Explanation, Finding, Fixes, Inventory, Locator, Offer, Options, QuorumRule,
    Rollout, Scenario, Sheet, Steps, Summary, Sweep, SweepOptions, TableQuery, Takeaway, Topic,
};
use swarm::answers::explain::ServiceExplainer;
use swarm::answers::placement::{Placement, Scope};
use swarm::answers::sweep::{self, Starts};
use swarm::answers::test::SwarmModel;
use swarm::answers::{cautions, dry_run, fix, lint, listed, offers, rollout, summary, tables, takeaway};
use swarm::model::constraint::Label;
use swarm::read;

/// A cluster that has been read, with one outcome. The ranges are found when first asked for.
pub(super) struct Swarm {
    placement: Placement,
    options: Options,
    variables: Vec<Text>,
    notes: Vec<Diagnostic>,
    assumptions: Vec<Assumption>,
    notices: OnceLock<Vec<Diagnostic>>,
    starts: OnceLock<Starts>,
}

#[expect(clippy::unnecessary_wraps, reason = "the session asks both schedulers alike")]
impl Swarm {
    pub(super) fn kind_of_attribute(&self, name: &str) -> Setting {
        let label = Label::named(name);
        let is_compared = self.placement.cluster.services.iter().any(|service| service.compares(&label));
        if is_compared { Setting::Compared } else { Setting::Label }
    }

    pub(super) fn open(
        sources: &[Source],
        file_names: &[&str],
        mut notes: Vec<Diagnostic>,
        options: &Options,
    ) -> Result<Swarm, Diagnostic> {
        let mut reading = read::read(sources, file_names, options)?;
        reading.cluster.assumes_quorum = options.quorum == QuorumRule::Always;
        notes.extend(reading.notes);
        let scope = if options.no_ranges { Scope::OneOutcome } else { Scope::AllOutcomes };
        let stack = reading.guessed_stack.as_ref().map(|stack| Assumption {
            topic: Topic::Stack,
            text: format!("The stack is taken to be {stack}, after the services that run already."),
        });
        let placement = Placement::new(reading.cluster, reading.script, scope)?;
        notes.extend_from_slice(&placement.notes);
        notes.extend(listed::findings(&placement));
        Ok(Swarm {
            placement,
            options: options.clone(),
            variables: reading.variables,
            notes,
            assumptions: stack.into_iter().collect(),
            notices: OnceLock::new(),
            starts: OnceLock::new(),
        })
    }

    /// The same cluster after some what-ifs.
    pub(super) fn with_changes(&self, changes: &[Change]) -> Result<Swarm, Diagnostic> {
        Ok(Swarm {
            placement: self.placement.after(changes, self.placement.scope)?,
            options: self.options.clone(),
            variables: self.variables.clone(),
            notes: self.notes.clone(),
            assumptions: self.assumptions.clone(),
            notices: OnceLock::new(),
            starts: OnceLock::new(),
        })
    }

    pub(super) fn sheet<'a>(&'a self, query: &TableQuery, locator: &'a Locator) -> Result<Sheet<'a>, Diagnostic> {
        tables::sheet(&self.placement, query, locator)
    }

    pub(super) fn steps(&self, row: &str, column: &str, locator: &Locator) -> Result<Steps, Diagnostic> {
        let node = self.placement.cluster.find_node(column)?;
        Ok(ServiceExplainer::new(tables::service_of_row(&self.placement, row)?, locator).steps(node))
    }

    pub(super) fn explain(&self, name: &str, node: Option<&str>, locator: &Locator) -> Result<Explanation, Diagnostic> {
        let node = node.map(|node| self.placement.cluster.find_node(node)).transpose()?;
        Ok(ServiceExplainer::new(self.placement.find(name)?, locator).explain(node))
    }

    /// The warnings that put every answer in doubt.
    pub(super) fn gaps(&self) -> Vec<Diagnostic> {
        self.notes.iter().filter(|note| note.gap.is_some()).cloned().collect()
    }

    /// What reading and scheduling the input had to say.
    pub(super) fn notices(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        Ok([&self.notes[..], self.notices.get_or_init(|| lint::notices(&self.placement))].concat())
    }

    /// The checks of the configuration, beyond `notices`.
    pub(super) fn check(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        Ok(lint::check(&self.placement))
    }

    pub(super) fn inventory(&self) -> Result<Inventory, Diagnostic> {
        let variables = self.variables.iter().map(Text::to_string).collect();
        Ok(Inventory { variables, features: summary::features(&self.placement), ..summary::inventory(&self.placement) })
    }

    pub(super) fn inspected_nodes(&self) -> String {
        takeaway::nodes::inspect(&self.placement.cluster.nodes)
    }

    pub(super) fn summary(&self, _locator: &Locator) -> Result<Summary, Diagnostic> {
        let mut summary = summary::summary(&self.placement);
        summary.assumptions.extend_from_slice(&self.assumptions);
        Ok(summary)
    }

    pub(super) fn offers(&self, name: Option<&str>, node: Option<&str>) -> Result<Vec<Offer>, Diagnostic> {
        let cluster = &self.placement.cluster;
        Ok(match (name, node.map(|node| cluster.find_node(node))) {
            (Some(name), node) => offers::for_service(self.placement.find(name)?, node.transpose()?),
            (None, Some(Ok(node))) => offers::for_node(cluster, node),
            (None, _) => Vec::new(),
        })
    }

    pub(super) fn takeaway(&self, changes: &[Change], locator: &Locator) -> Result<Takeaway, Diagnostic> {
        takeaway::takeaway(&self.placement.cluster, changes, &self.options, locator)
    }

    /// Of the `changes` that lead here from `given`.
    pub(super) fn cautions(&self, given: &Swarm, changes: &[Change]) -> Vec<String> {
        cautions::cautions(&given.placement, changes, &self.placement)
    }

    pub(super) fn fixes(&self, name: &str, node: &str) -> Result<Fixes, Diagnostic> {
        let node = Some(node).filter(|node| !node.is_empty()).map(|node| self.placement.cluster.find_node(node));
        Ok(fix::fixes(self.placement.find(name)?, node.transpose()?))
    }

    pub(super) fn rollout(&self, service: Option<&str>, locator: &Locator) -> Result<Rollout, Diagnostic> {
        rollout::rollout(&self.placement, service, locator)
    }

    pub(super) fn sweep(&self, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
        sweep::sweep(&self.placement, self.starts(), options)
    }

    pub(super) fn aftermath(&self, scenario: &Scenario, options: &SweepOptions) -> Result<Aftermath, Diagnostic> {
        sweep::aftermath(&self.placement, self.starts(), scenario, options)
    }

    pub(super) fn placement(&self, findings: Vec<Finding>) -> Result<DryRun, Diagnostic> {
        Ok(dry_run::dry_run(&self.placement, findings))
    }

    pub(super) fn model(&self) -> SwarmModel<'_> {
        SwarmModel { placement: &self.placement, assumptions: &self.assumptions }
    }

    fn starts(&self) -> &Starts {
        self.starts.get_or_init(|| Starts::new(&self.placement))
    }
}

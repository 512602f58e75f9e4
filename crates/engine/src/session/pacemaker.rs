//! The session's questions, put to Pacemaker's scheduler.

use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::privacy::Setting;
use base::span::Span;
use input::PacemakerInput;
use pacemaker_answers::compare::history;
use pacemaker_answers::differences::differences;
use pacemaker_answers::explain::{Explainer, Past};
use pacemaker_answers::fixes::fixes;
use pacemaker_answers::offers::offers;
use pacemaker_answers::plan::PlanWording;
use pacemaker_answers::requirements::PacemakerModel;
use pacemaker_answers::split::{self, Divided};
use pacemaker_answers::sweep::{aftermath, sweep};
use pacemaker_answers::timeline::timeline;
use pacemaker_answers::upgrade::upgrade;
use pacemaker_answers::verify::{self, Printed};
use pacemaker_answers::{bearing, cautions, lint, quorum_words, summary, table};
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::cib::Constraint;
use pacemaker_cib::compared::Compared;
use pacemaker_forms::{Document, Reading, TwoFiles};
use pacemaker_scheduler::plan::orderings;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::score_lines::score_lines;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::{Settled, takeaway};
use pacemaker_simulate::world::{Possibilities, World};
use report::{
    Aftermath, Change, Explanation, Fixes, Graph, History, Inventory, Locator, Offer, Options, Plan, Release, Scenario,
    Sheet, Steps, Summary, Sweep, SweepOptions, TableQuery, Takeaway, Timeline, Upgrade, Verification,
};

/// A cluster that has been read. What it costs to answer a question is paid on first asking, in a `OnceLock`.
pub(super) struct Pacemaker {
    input: Arc<Reading>,
    options: Options,
    /// Those that the files for Ansible's role do not set.
    variables: Vec<String>,
    /// Absent if only scores were given.
    subject: Option<FocusedCib>,
    /// The what-ifs in effect. With any, the cluster's own scores are about something else.
    changes: Vec<Change>,
    /// Present if those have split the network. `subject` is then one of its sides.
    possibilities: Option<Possibilities>,
    divided: OnceLock<Result<Divided, Diagnostic>>,
    analysis: OnceLock<Result<Analysis, Diagnostic>>,
    settled: OnceLock<Result<Settled, Diagnostic>>,
    simulated: OnceLock<Result<Analysis, Diagnostic>>,
}

/// The CIB that questions are about.
#[derive(Clone)]
struct FocusedCib {
    /// Its position in the input.
    index: usize,
    situation: Situation,
    /// The same before the what-ifs.
    given: Situation,
}

impl Pacemaker {
    pub(super) fn open(mut input: PacemakerInput, options: &Options) -> Result<Pacemaker, Diagnostic> {
        input.variables.clone_from(&options.variables);
        let variables = pacemaker_forms::role_variables(&input).into_iter().map(String::from).collect();
        let two_files = if options.compare { TwoFiles::AreVersions } else { TwoFiles::AddUp };
        let input = pacemaker_forms::read_versions(input, options.release.map(Behaviours::of), two_files)?;
        let read = |index: usize| {
            let given = Situation::read(&input.cibs[index], options)?;
            Ok(FocusedCib { index, situation: given.clone(), given })
        };
        let subject = focus(&input.cibs, options)?.map(read).transpose()?;
        Ok(Pacemaker { variables, ..Pacemaker::new(Arc::new(input), options, subject, &[]) })
    }

    fn new(input: Arc<Reading>, options: &Options, subject: Option<FocusedCib>, changes: &[Change]) -> Pacemaker {
        let (possibilities, divided, analysis, settled, simulated) = Default::default();
        Pacemaker {
            input,
            options: options.clone(),
            subject,
            changes: changes.to_vec(),
            possibilities,
            divided,
            variables: Vec::new(),
            analysis,
            settled,
            simulated,
        }
    }

    /// The same cluster after some what-ifs.
    pub(super) fn with_changes(&self, changes: &[Change]) -> Result<Pacemaker, Diagnostic> {
        let FocusedCib { index, given, .. } = self.subject()?;
        let possibilities = World::from(given.clone()).after(changes)?;
        if possibilities.viewer.is_some() {
            possibilities.must_be_certain()?;
        }
        let subject =
            Some(FocusedCib { index: *index, situation: possibilities.foremost().clone(), given: given.clone() });
        let possibilities = Some(possibilities).filter(Possibilities::is_divided);
        Ok(Pacemaker {
            possibilities,
            variables: self.variables.clone(),
            ..Pacemaker::new(Arc::clone(&self.input), &self.options, subject, changes)
        })
    }

    /// Nothing unless the network is split, or chance has had a say.
    fn divided(&self) -> Result<Option<&Divided>, Diagnostic> {
        let divided = self.possibilities.as_ref().map(|it| self.divided.get_or_init(|| Divided::new(it)));
        divided.map(|divided| divided.as_ref().map_err(Diagnostic::clone)).transpose()
    }

    fn viewer(&self) -> Option<&str> {
        self.possibilities.as_ref()?.viewer.as_deref()
    }

    /// The same, unless a what-if puts the questions to one side.
    fn all_sides(&self) -> Result<Option<&Divided>, Diagnostic> {
        if self.viewer().is_some() { Ok(None) } else { self.divided() }
    }

    pub(super) fn constraints(&self) -> &[Constraint] {
        self.subject.as_ref().map_or(&[], |subject| &subject.situation.cib.constraints.raw)
    }

    pub(super) fn kind_of_attribute(&self, name: &str) -> Setting {
        Compared::in_cibs(self.input.cibs.iter().map(|cib| &cib.root)).kind_of(name)
    }

    fn subject(&self) -> Result<&FocusedCib, Diagnostic> {
        self.subject.as_ref().ok_or_else(|| {
            let error = Diagnostic::error("needs-cib", Span::NOWHERE, "scores alone do not tell this");
            error.with_remedy("Add the CIB, from `cibadmin --query`.")
        })
    }

    fn settled(&self) -> Result<&Settled, Diagnostic> {
        if let Some(divided) = self.divided()? {
            return divided.settled(self.viewer());
        }
        self.settled.get_or_init(|| self.subject()?.situation.clone().settled()).as_ref().map_err(Diagnostic::clone)
    }

    fn analysis(&self) -> Result<&Analysis, Diagnostic> {
        self.analysis.get_or_init(|| self.subject()?.situation.analyse()).as_ref().map_err(Diagnostic::clone)
    }

    /// What crm_simulate would make of the same input and what-ifs.
    fn simulated(&self) -> Result<&Analysis, Diagnostic> {
        self.possibilities.iter().try_for_each(Possibilities::must_be_certain)?;
        self.all_sides()?.into_iter().try_for_each(Divided::must_have_one_side)?;
        if self.options.as_simulator {
            return self.analysis();
        }
        let simulate = || self.simulate(&self.input.cibs[self.subject()?.index]);
        self.simulated.get_or_init(simulate).as_ref().map_err(Diagnostic::clone)
    }

    fn simulate(&self, document: &Document) -> Result<Analysis, Diagnostic> {
        let options = Options { as_simulator: true, ..self.options.clone() };
        Situation::read(document, &options)?.after(&self.changes)?.analyse()
    }

    pub(super) fn sheet<'a>(&'a self, _query: &TableQuery, locator: &'a Locator) -> Result<Sheet<'a>, Diagnostic> {
        if self.subject.is_none() {
            return verify::sheet(Printed::read(&self.input.scores)?, locator);
        }
        if let Some(divided) = self.all_sides()? {
            return Ok(divided.sheet(locator));
        }
        self.analysis()?.plan()?;
        let sheet = table::sheet(self.analysis()?, locator);
        if !self.changes.is_empty() || self.input.scores.is_empty() {
            return Ok(sheet);
        }
        let scores = verify::compare(&self.simulated()?.schedule, &Printed::read(&self.input.scores)?, locator);
        Ok(verify::mark(sheet, &self.analysis()?.schedule.cluster, &scores))
    }

    pub(super) fn steps(&self, row: &str, column: &str, locator: &Locator) -> Result<Steps, Diagnostic> {
        let analysis = self.all_sides()?.map_or_else(|| self.analysis(), |divided| divided.side_of(column))?;
        Explainer::new(analysis).cell_steps(row, column, locator)
    }

    pub(super) fn explain(&self, name: &str, node: Option<&str>, locator: &Locator) -> Result<Explanation, Diagnostic> {
        let past = Past { given: &self.subject()?.given, changes: &self.changes };
        match self.all_sides()? {
            Some(divided) => divided.explain(name, node, &|side| Explainer::new(side).ask(name, node, locator)),
            None => Explainer::new(self.analysis()?).knowing(past).ask(name, node, locator),
        }
    }

    /// Whether status output alone gives the explanation, whatever the configuration that is missing.
    pub(super) fn is_conclusive(&self, name: &str, node: Option<&str>) -> Result<bool, Diagnostic> {
        let explainer = Explainer::new(self.analysis()?);
        // The state of a node is shown outright.
        let Ok(resource) = explainer.find(name) else { return Ok(self.changes.is_empty()) };
        let node = node.map(|node| explainer.find_node(node)).transpose()?;
        Ok(self.changes.is_empty() && explainer.is_conclusive(resource, node))
    }

    /// The warnings that put every answer in doubt.
    pub(super) fn gaps(&self) -> Vec<Diagnostic> {
        let read = self.input.cibs.iter().flat_map(|cib| &cib.diagnostics);
        let inferred = self.subject.iter().flat_map(|subject| &subject.situation.notices);
        read.chain(inferred).filter(|it| it.gap.is_some()).cloned().collect()
    }

    /// What reading and scheduling the input had to say.
    pub(super) fn notices(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let Some(subject) = &self.subject else { return Ok(Vec::new()) };
        let schedule = &self.analysis()?.schedule;
        let mut notices = [&subject.situation.notices[..], &schedule.diagnostics, &differences(schedule)].concat();
        orderings::resolve(schedule, &mut notices)?;
        notices.extend(self.analysis()?.unseen().notice(&schedule.cluster));
        notices.extend(quorum_words::notices(self.analysis()?));
        notices.extend(self.all_sides()?.into_iter().flat_map(Divided::notices));
        if !self.changes.is_empty() {
            notices.extend(lint::check_what_ifs(self.analysis()?));
        }
        Ok(notices)
    }

    pub(super) fn notices_bearing_on(&self, name: Option<&str>) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut notices = self.notices()?;
        let Some(subject) = self.subject.as_ref().filter(|_| !notices.is_empty()) else { return Ok(notices) };
        let analysis = self.analysis()?;
        if self.options.release.or(self.input.cibs[subject.index].own_release).is_some() {
            notices.retain(|notice| !bearing::is_for_another_release(&analysis.schedule.cluster, notice));
        }
        if let Some(Ok(resource)) = name.map(|name| Explainer::new(analysis).find(name)) {
            bearing::keep_about(&analysis.schedule, resource, &mut notices)?;
        }
        Ok(notices)
    }

    /// The checks of the configuration, beyond `notices`.
    pub(super) fn check(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut findings = lint::check(self.analysis()?)?;
        if let Some(divided) = self.divided()? {
            findings.extend(divided.findings());
        } else if split::may_come_to_harm(self.analysis()?) {
            findings.extend(split::check(self.settled()?)?);
        }
        Ok(findings)
    }

    pub(super) fn inventory(&self) -> Result<Inventory, Diagnostic> {
        let releases = Release::KNOWN.to_vec();
        let mut features = if self.input.scores.is_empty() { Vec::new() } else { vec![report::Feature::OwnScores] };
        let Some(subject) = &self.subject else { return Ok(Inventory { releases, features, ..Inventory::default() }) };
        features.extend(summary::features(self.analysis()?));
        let own_release = self.input.cibs[subject.index].own_release;
        Ok(Inventory {
            releases,
            own_release,
            features,
            variables: self.variables.clone(),
            ..summary::inventory(self.analysis()?, self.all_sides()?)
        })
    }

    pub(super) fn offers(&self, name: Option<&str>, node: Option<&str>) -> Result<Vec<Offer>, Diagnostic> {
        if self.subject.is_none() {
            return Ok(Vec::new());
        }
        let side = self.all_sides()?.and_then(|divided| divided.side_about(name, node));
        Ok(offers(side.map_or_else(|| self.analysis(), Ok)?, name, node))
    }

    pub(super) fn summary(&self, locator: &Locator) -> Result<Summary, Diagnostic> {
        if self.subject.is_none() {
            return Ok(verify::summary(&self.sheet(&TableQuery::default(), locator)?.table));
        }
        self.analysis()?.plan()?;
        let summary = Summary {
            split: self.divided()?.map(Divided::report),
            ..summary::summary(self.analysis()?, &self.options)
        };
        Ok(match self.all_sides()? {
            Some(divided) => divided.summary(summary),
            None => summary,
        })
    }

    pub(super) fn takeaway(&self, changes: &[Change], locator: &Locator) -> Result<Takeaway, Diagnostic> {
        let FocusedCib { index, situation, .. } = self.subject()?;
        takeaway(&self.input.cibs[*index], situation, changes, &self.options, locator)
    }

    /// Of the what-ifs that lead here from `given`.
    pub(super) fn cautions(&self, given: &Pacemaker) -> Result<Vec<String>, Diagnostic> {
        let after = &self.subject()?.situation.cib;
        let mut found = cautions::of_changes(&given.analysis()?.schedule.cluster, &self.changes, after);
        if self.possibilities.is_none() && cautions::may_part(self.analysis()?) {
            found.extend(cautions::partings(&given.settled()?.analysis, &self.settled()?.analysis));
        }
        Ok(found)
    }

    pub(super) fn fixes(&self, name: &str, node: &str) -> Result<Fixes, Diagnostic> {
        fixes(&self.subject()?.situation, self.settled()?, name, node)
    }

    pub(super) fn sweep(&self, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
        sweep(self.settled()?, options)
    }

    pub(super) fn aftermath(&self, scenario: &Scenario, options: &SweepOptions) -> Result<Aftermath, Diagnostic> {
        aftermath(self.settled()?, scenario, options)
    }

    pub(super) fn model(&self) -> Result<PacemakerModel<'_>, Diagnostic> {
        PacemakerModel::new(&self.subject()?.given, &self.changes)
    }

    pub(super) fn scores(&self) -> Result<String, Diagnostic> {
        Ok(score_lines(&self.simulated()?.schedule))
    }

    pub(super) fn plan(&self, locator: &Locator) -> Result<Plan, Diagnostic> {
        if let Some(divided) = self.all_sides()? {
            return divided.plan(locator);
        }
        let analysis = self.analysis()?;
        Ok(PlanWording { plan: analysis.plan()?, schedule: &analysis.schedule }.report(locator))
    }

    pub(super) fn graph(&self, name: Option<&str>, locator: &Locator) -> Result<Graph, Diagnostic> {
        let explainer = Explainer::new(self.analysis()?);
        explainer.graph(name.map(|name| explainer.find(name)).transpose()?, locator)
    }

    pub(super) fn timeline(&self, locator: &Locator) -> Result<Timeline, Diagnostic> {
        let analysis = if self.possibilities.is_some() { &self.settled()?.analysis } else { self.analysis()? };
        timeline(&analysis.schedule, &|| self.settled(), locator)
    }

    pub(super) fn history(&self, resource: Option<&str>, locator: &Locator) -> Result<History, Diagnostic> {
        history(&self.input.cibs, &self.options, resource, locator)
    }

    pub(super) fn verify(&self, locator: &Locator) -> Result<Verification, Diagnostic> {
        let (index, texts) = (self.subject()?.index, locator.texts().collect::<Vec<&str>>());
        let simulate = |behaviours| self.simulate(pacemaker_forms::cibs_in(&texts, Some(behaviours)).get(index)?).ok();
        verify::verify(self.simulated()?, &Printed::read(&self.input.scores)?, &simulate, locator)
    }

    pub(super) fn upgrade(&self, to: Release, locator: &Locator) -> Result<Upgrade, Diagnostic> {
        upgrade(&self.input.cibs[self.subject()?.index], &self.options, &self.changes, self.settled()?, to, locator)
    }
}

/// The position of the CIB to look at. There is none if only scores were given.
fn focus(cibs: &[Document], options: &Options) -> Result<Option<usize>, Diagnostic> {
    match (cibs, options.focus) {
        ([_, second, ..], None) => Err(input::two_clusters(second.root.span, "a second CIB begins here")),
        (_, focus) => {
            let named = cibs.iter().position(|cib| Some(cib.root.span.file.0 as usize) == focus);
            Ok(named.or(cibs.len().checked_sub(1)))
        }
    }
}

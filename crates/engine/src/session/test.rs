//! The session's requirements, tried over every sequence of a few events.

use std::ops::ControlFlow;

use base::diagnostic::Diagnostic;
use input::requirement::Requirement;
use input::requirement_file::read_loose;
use report::{Change, Evidence, Finding, Fix, Refusal, Scheduler, TestOptions, TestProgress, TestReport, Topic};
use requirements::{Model, Setting};

use super::{AnyCluster, Session};

impl Session {
    /// Whether each requirement holds at the start and after every sequence of a few events, with the shortest ways to
    /// break those that do not. The start is the cluster with the what-ifs in effect.
    ///
    /// It uses every core. `observer` is told of progress, and can cancel: what is not broken by then is undecided.
    pub fn test(
        &self,
        options: &TestOptions,
        observer: &mut dyn FnMut(TestProgress) -> ControlFlow<()>,
    ) -> Result<TestReport, Refusal> {
        let (positions, given): (Vec<usize>, Vec<Requirement>) = self.answer(given(options))?.into_iter().unzip();
        let bad = self.bad_requirements(&given);
        if !bad.is_empty() {
            return Err(Refusal {
                findings: bad.iter().map(|it| self.locator.finding(it)).collect(),
                ..Refusal::default()
            });
        }
        let all: Vec<Requirement> = self.requirements.iter().flatten().cloned().chain(given).collect();
        let mut report = self.in_setting(&mut |setting| requirements::test(setting, &all, options, observer))?;
        for (judgement, position) in report.requirements.iter_mut().skip(self.requirements.len()).zip(positions) {
            judgement.position = Some(position);
        }
        self.doubt().inspect(|doubt| doubt.qualify(&mut report.headline));
        if self.scheduler() == Scheduler::Pacemaker {
            // The search has its own word on quorum and fencing.
            let mut general = self.summary()?.assumptions;
            general
                .retain(|it| !matches!(it.topic, Topic::Quorum | Topic::Fencing) && !report.assumptions.contains(it));
            report.assumptions.extend(general);
        }
        for counterexample in report.requirements.iter_mut().flat_map(|it| &mut it.counterexamples) {
            counterexample.flags = report::flags(&self.all_concealed(&counterexample.changes));
        }
        Ok(report)
    }

    /// Takes private values out of a report's what-ifs, for an answer that is printed and not acted on.
    pub fn conceal(&self, report: &mut TestReport) {
        for judgement in &mut report.requirements {
            judgement.fix.iter_mut().for_each(Fix::conceal);
            for counterexample in &mut judgement.counterexamples {
                counterexample.cause.evidence.iter_mut().for_each(Evidence::conceal);
                counterexample.changes = self.all_concealed(&counterexample.changes);
            }
        }
    }

    /// Only the cluster knows which of the attributes that the what-ifs in effect set are compared, and so public.
    fn all_concealed(&self, changes: &[Change]) -> Vec<Change> {
        changes.iter().map(|change| self.concealed(change)).collect()
    }

    /// The requirements that pass such a test today, as the text of a file. The requirements of `options` are ignored.
    pub fn suggest(
        &self,
        options: &TestOptions,
        observer: &mut dyn FnMut(TestProgress) -> ControlFlow<()>,
    ) -> Result<String, Refusal> {
        self.in_setting(&mut |setting| requirements::suggest(setting, options, observer))
    }

    /// For each line of requirements, why [`Session::test`] would refuse it, if it would. It makes no search.
    pub fn vet(&self, lines: &[String]) -> Result<Vec<Option<Finding>>, Refusal> {
        let read: Vec<_> = lines.iter().map(|line| read_loose(line)).collect();
        let sound: Vec<Requirement> = read.iter().flatten().flatten().cloned().collect();
        let mut refusals = self.in_setting(&mut |setting| requirements::vet(setting.model, &sound))?.into_iter();
        let refusal = |line: Result<Option<Requirement>, Diagnostic>| match line {
            Ok(requirement) => requirement.and_then(|_| refusals.next().flatten()),
            Err(error) => Some(error),
        };
        Ok(read.into_iter().map(refusal).map(|error| Some(self.locator.finding(&error?))).collect())
    }

    /// Why each line of the files, or of these others, is refused.
    pub(super) fn bad_requirements(&self, others: &[Requirement]) -> Vec<Diagnostic> {
        let sound: Vec<Requirement> = self.requirements.iter().flatten().chain(others).cloned().collect();
        let mut bad: Vec<Diagnostic> = self.requirements.iter().filter_map(|entry| entry.clone().err()).collect();
        if !sound.is_empty() {
            // A cluster that cannot be searched at all is refused by the search.
            let refusals = self.in_setting(&mut |setting| requirements::vet(setting.model, &sound));
            bad.extend(refusals.unwrap_or_default().into_iter().flatten());
        }
        bad.sort_by_key(|error| error.span);
        bad
    }

    fn in_setting<T>(&self, question: &mut dyn FnMut(&Setting) -> Result<T, Diagnostic>) -> Result<T, Refusal> {
        let explain = |changes: &[Change], name: &str| {
            let cluster = self.given.with_changes(changes).ok()?;
            either!(&cluster, cluster => cluster.explain(name, None, &self.locator)).ok()
        };
        let model = self.answer(self.model())?;
        let (locator, in_effect) = (&self.locator, &self.changes[..]);
        self.answer(question(&Setting { model: &*model, locator, in_effect, doubt: self.doubt(), explain: &explain }))
    }

    fn model(&self) -> Result<Box<dyn Model + '_>, Diagnostic> {
        Ok(match self.cluster() {
            AnyCluster::Pacemaker(cluster) => Box::new(cluster.model()?),
            AnyCluster::Swarm(cluster) => Box::new(cluster.model()),
        })
    }
}

/// Those of the options, each with its position there.
fn given(options: &TestOptions) -> Result<Vec<(usize, Requirement)>, Diagnostic> {
    let mut given = Vec::new();
    for (position, text) in options.requirements.iter().enumerate() {
        for line in text.lines() {
            let read = read_loose(line).map_err(|error| Diagnostic {
                message: format!("in requirement {}, {}", position + 1, error.message),
                ..error
            });
            given.extend(read?.map(|requirement| (position, requirement)));
        }
    }
    Ok(given)
}

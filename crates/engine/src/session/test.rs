//! The session's requirements, tried over every sequence of a few events.

use std::ops::ControlFlow;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::requirement::{Requirement, read_line};
use report::{Change, Finding, Refusal, TestOptions, TestProgress, TestReport, Topic};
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
        let all = [&self.requirements[..], &given].concat();
        let mut report = self.in_setting(&mut |setting| requirements::test(setting, &all, options, observer))?;
        for (judgement, position) in report.requirements.iter_mut().skip(self.requirements.len()).zip(positions) {
            judgement.position = Some(position);
        }
        self.doubt().inspect(|doubt| doubt.qualify(&mut report.headline));
        // The search has its own word on quorum and fencing.
        let mut general = self.summary()?.assumptions;
        general.retain(|it| !matches!(it.topic, Topic::Quorum | Topic::Fencing) && !report.assumptions.contains(it));
        report.assumptions.extend(general);
        Ok(report)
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
        let read: Vec<_> = lines.iter().map(|line| read_line(line, Span::NOWHERE)).collect();
        let sound: Vec<Requirement> = read.iter().flatten().flatten().cloned().collect();
        let mut refusals = self.in_setting(&mut |setting| requirements::vet(setting.model, &sound))?.into_iter();
        let refusal = |line: Result<Option<Requirement>, Diagnostic>| match line {
            Ok(requirement) => requirement.and_then(|_| refusals.next().flatten()),
            Err(error) => Some(error),
        };
        Ok(read.into_iter().map(refusal).map(|error| Some(self.locator.finding(&error?))).collect())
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
        Ok(Box::new(self.cluster().pacemaker("Requirements")?.model()?))
    }
}

/// Those of the options, each with its position there.
fn given(options: &TestOptions) -> Result<Vec<(usize, Requirement)>, Diagnostic> {
    let mut given = Vec::new();
    for (position, text) in options.requirements.iter().enumerate() {
        for line in text.lines() {
            let read = read_line(line, Span::NOWHERE).map_err(|error| Diagnostic {
                message: format!("in requirement {}, {}", position + 1, error.message),
                ..error
            });
            given.extend(read?.map(|requirement| (position, requirement)));
        }
    }
    Ok(given)
}

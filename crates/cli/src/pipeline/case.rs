//! One requirement or finding, as every format for pipelines needs it.

use whynode_engine::report::{Evidence, Finding, Judgement, Place, Ruling, Severity, TestReport};

use crate::CommandFailure;
use crate::screen;
use crate::show::{self, Depth, Files};

/// GitHub shows only ten annotations of each level for a step.
const MOST_CAUSES: usize = 2;

pub(crate) struct Case {
    /// A requirement's text, or a finding's code.
    pub name: String,
    pub grade: Grade,
    pub place: Option<Place>,
    /// One sentence.
    pub message: String,
    /// All that is known, in lines.
    pub text: String,
    /// The lines of the configuration that break it, each with what it does there.
    pub causes: Vec<(Place, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grade {
    Requirement(Ruling),
    Finding(Severity),
    Refusal,
}

impl Grade {
    pub(super) fn label(self) -> &'static str {
        match self {
            Grade::Requirement(ruling) => ruling.label(),
            Grade::Finding(severity) => severity.label(),
            Grade::Refusal => "refused",
        }
    }
}

impl Case {
    pub(crate) fn of_report(report: &TestReport, files: &Files) -> Vec<Case> {
        report.requirements.iter().map(|judgement| Case::of_judgement(judgement, report, files)).collect()
    }

    fn of_judgement(judgement: &Judgement, report: &TestReport, files: &Files) -> Case {
        let first = judgement.counterexamples.first();
        let mut causes = Vec::new();
        first.inspect(|first| add_causes(&first.cause.evidence, &mut causes));
        let (message, text) = if judgement.ruling == Ruling::Holds {
            let assumptions = report.assumptions.iter().map(|assumption| format!("\n{}", assumption.text));
            (report.coverage.text.clone(), report.coverage.text.clone() + &assumptions.collect::<String>())
        } else {
            let details = screen::plain(|screen| show::details(screen, judgement, Depth::Brief, files));
            let lines: Vec<&str> = details.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
            (first.map_or_else(|| judgement.doubts.join(" "), |first| first.headline.clone()), lines.join("\n"))
        };
        let (name, grade) = (judgement.text.clone(), Grade::Requirement(judgement.ruling));
        Case { name, grade, place: judgement.place, message, text, causes }
    }

    pub(crate) fn of_finding(finding: &Finding) -> Case {
        let remedy = finding.remedy.as_ref().map(|remedy| format!("\n{remedy}")).unwrap_or_default();
        Case {
            name: finding.code.to_owned(),
            grade: Grade::Finding(finding.severity),
            place: finding.place,
            message: finding.message.clone(),
            text: finding.message.clone() + &remedy,
            causes: Vec::new(),
        }
    }

    pub(super) fn of_failure(failure: &CommandFailure) -> Vec<Case> {
        let cases = match failure {
            CommandFailure::Refused(refusal) => refusal.findings.iter().map(Case::of_finding).collect(),
            CommandFailure::Other(message) => {
                let (name, message, text) = ("the call".to_owned(), message.clone(), message.clone());
                vec![Case { name, grade: Grade::Refusal, place: None, message, text, causes: Vec::new() }]
            }
        };
        let refused = |case: Case| match case.grade {
            Grade::Finding(Severity::Error) => Case { grade: Grade::Refusal, ..case },
            _ => case,
        };
        cases.into_iter().map(refused).collect()
    }
}

/// The facts nearest to the answer come first. If some can be undone, those are the ones to edit.
fn add_causes(facts: &[Evidence], causes: &mut Vec<(Place, String)>) {
    let placed = || facts.iter().filter_map(|fact| Some((fact.place?, fact)));
    let has_remedy = placed().any(|(_, fact)| fact.undo.is_some());
    for (place, fact) in placed().filter(|(_, fact)| fact.undo.is_some() == has_remedy) {
        let is_known = causes.iter().any(|(known, _)| (known.file, known.line) == (place.file, place.line));
        if !is_known && causes.len() < MOST_CAUSES {
            causes.push((place, fact.text.clone()));
        }
    }
    facts.iter().filter(|fact| fact.place.is_none()).for_each(|fact| add_causes(&fact.because, causes));
}

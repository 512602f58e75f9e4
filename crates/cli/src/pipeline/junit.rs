//! JUnit XML, as Jenkins, GitLab and their kin read it.

use whynode_engine::report::{Ruling, Severity};

use super::case::{Case, Grade};
use crate::line::harmless;
use crate::show::Files;

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"whynode\"";

pub(super) fn is_ours(opening: &str) -> bool {
    opening.starts_with(OPENING)
}

/// The element that tells what went wrong. What is undecided is an error, since a skipped test would look like a pass.
fn fault(grade: Grade) -> Option<&'static str> {
    match grade {
        Grade::Requirement(Ruling::Holds) | Grade::Finding(Severity::Notice) => None,
        Grade::Requirement(Ruling::Broken) | Grade::Finding(Severity::Error | Severity::Warning) => Some("failure"),
        Grade::Requirement(Ruling::Undecided) | Grade::Refusal => Some("error"),
    }
}

pub(super) fn document(command: &str, cases: &[Case], files: &Files) -> String {
    let with = |element: &str| cases.iter().filter(|case| fault(case.grade) == Some(element)).count();
    let counts = format!(r#"tests="{}" failures="{}" errors="{}""#, cases.len().max(1), with("failure"), with("error"));
    let class = command.replace(' ', ".");
    let mut tests: String = cases.iter().map(|case| test(&class, case, files)).collect();
    if tests.is_empty() {
        // Some readers take a report without tests for a failure.
        tests = format!("    <testcase classname=\"{class}\" name=\"no problems\"/>\n");
    }
    format!(
        "{OPENING} {counts}>\n  <testsuite name=\"{command}\" {counts} skipped=\"0\">\n{tests}  </testsuite>\n</testsuites>\n"
    )
}

fn test(class: &str, case: &Case, files: &Files) -> String {
    let file = case.place.map(|place| (files.name(place), place.line));
    // Readers keep one test of each name, and findings share their codes.
    let name = match (case.grade, file) {
        (Grade::Requirement(_), _) => case.name.clone(),
        (_, Some((file, line))) => format!("{} at {file}:{line}: {}", case.name, case.message),
        (_, None) => format!("{}: {}", case.name, case.message),
    };
    let at = file.map(|(file, line)| format!(r#" file="{}" line="{line}""#, escaped(file))).unwrap_or_default();
    let (message, kind, text) = (escaped(&case.message), case.grade.label(), escaped(&case.text));
    let body = match fault(case.grade) {
        Some(element) => format!(r#"<{element} message="{message}" type="{kind}">{text}</{element}>"#),
        None => format!("<system-out>{text}</system-out>"),
    };
    format!("    <testcase classname=\"{class}\" name=\"{}\"{at}>\n      {body}\n    </testcase>\n", escaped(&name))
}

/// XML has no way to write most control characters, nor these two.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

//! Scores that Pacemaker's schema refuses, in whichever form they were written.

use base::diagnostic::{Diagnostic, Severity};
use input::element::{Attribute, Element};

use crate::text::{is_score, is_slip};

/// More errors than this would bury the answer.
const MOST_NAMED: usize = 100;

pub(crate) fn bad_scores(configuration: &Element) -> impl Iterator<Item = Diagnostic> {
    let attributes = configuration.descendants().flat_map(|element| &element.attributes);
    attributes.filter(|attribute| is_bad(attribute)).take(MOST_NAMED).map(|Attribute { value, span, .. }| {
        let subject = if is_slip(value) { format!("`{value}`") } else { "this".to_owned() };
        let message = format!("{subject} is not a score, so the cluster would refuse this configuration");
        let error = Diagnostic { severity: Severity::Error, ..Diagnostic::unread("bad-score", *span, message) };
        error.with_remedy("Write a whole number, INFINITY or -INFINITY.")
    })
}

fn is_bad(attribute: &Attribute) -> bool {
    match attribute.name.as_str() {
        // The scheduler reads a colour as the score that the cluster's options give it.
        "score" => !is_score(attribute.value.trim()) && !matches!(&*attribute.value, "red" | "yellow" | "green"),
        // In a rule, crmsh takes whatever is no score for the name of an attribute.
        "score-attribute" => is_slip(&attribute.value) && !attribute.value.is_empty(),
        _ => false,
    }
}

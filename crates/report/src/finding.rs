//! Problems, and refusals.

use std::fmt;

use base::words::count;
use serde::Serialize;

use crate::{Doubt, Place};

pub use base::diagnostic::Severity;

/// Something to say about the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Finding {
    pub severity: Severity,
    /// Stable, and listed in the manual.
    pub code: &'static str,
    pub message: String,
    pub remedy: Option<String>,
    pub place: Option<Place>,
    /// The summary's doubt publishes this.
    #[serde(skip)]
    pub gap: Option<base::diagnostic::Gap>,
}

/// Why an input or a question got no answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Refusal {
    /// At least one is an error.
    pub findings: Vec<Finding>,
    /// The variables of a stack file that was refused, perhaps for want of their values.
    pub variables: Vec<String>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let told = errors.map(|error| match error.place {
            Some(place) => format!("line {}, column {}: {}", place.line, place.column, error.message),
            None => error.message.clone(),
        });
        f.write_str(&told.collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for Refusal {}

/// What the checks found, under a headline that counts it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Problems {
    /// Such as `1 error, 2 warnings.`
    pub headline: String,
    pub findings: Vec<Finding>,
}

impl Problems {
    pub fn of(findings: Vec<Finding>) -> Problems {
        let tally = |severity: Severity| {
            let number = findings.iter().filter(|finding| finding.severity == severity).count();
            (number > 0).then(|| count(number, severity.label()))
        };
        let counts: Vec<String> =
            [Severity::Error, Severity::Warning, Severity::Notice].into_iter().filter_map(tally).collect();
        let mut headline = if counts.is_empty() { "No problems found.".to_owned() } else { counts.join(", ") + "." };
        Doubt::of(&findings).inspect(|doubt| doubt.qualify(&mut headline));
        Problems { headline, findings }
    }
}

//! What the engine has to say about its input.

use crate::span::Span;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, ts_rs::TS, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// The input is refused, or the cluster cannot do what it asks.
    Error,
    /// Probably not what the author meant.
    Warning,
    /// An assumption, or a limit of what can be known.
    Notice,
}

impl Severity {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// What an answer lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    /// A part of the input is not read, and could bear on placement.
    Unread,
    /// Status output shows that the cluster has more configuration than the input.
    Configuration,
    /// Status output shows a state that the rest of it does not explain.
    State,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable, in kebab case, and listed in the manual.
    pub code: &'static str,
    pub message: String,
    pub remedy: Option<String>,
    pub span: Span,
    /// A second place that the message is about, or nowhere.
    pub other: Span,
    /// The gap in the input that it tells of, if that puts every answer in doubt.
    pub gap: Option<Gap>,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, code, span, message.into())
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, code, span, message.into())
    }

    /// A warning that puts every answer in doubt.
    pub fn unread(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { gap: Some(Gap::Unread), ..Diagnostic::warning(code, span, message) }
    }

    /// A warning that the cluster has more configuration than the input, which puts every answer in doubt.
    pub fn unconfigured(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { gap: Some(Gap::Configuration), ..Diagnostic::warning(code, span, message) }
    }

    pub fn notice(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Notice, code, span, message.into())
    }

    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Diagnostic {
        Diagnostic { remedy: Some(remedy.into()), ..self }
    }

    fn new(severity: Severity, code: &'static str, span: Span, message: String) -> Diagnostic {
        Diagnostic { severity, code, message, remedy: None, span, other: Span::NOWHERE, gap: None }
    }
}

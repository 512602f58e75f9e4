//! Which sequences a search covers.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use report::{EventKind, TestOptions};

const USUAL_SITE_ATTRIBUTE: &str = "site";

#[derive(Clone, Debug)]
pub struct Scope {
    pub depth: usize,
    /// In order, and each once.
    pub kinds: Vec<EventKind>,
    /// The attribute or label that tells a node's site.
    pub site_attribute: Text,
}

impl Scope {
    pub(crate) fn new(options: &TestOptions, known: &[(EventKind, &str)]) -> Result<Scope, Diagnostic> {
        let depth = options.depth.unwrap_or(1);
        limits::TEST_DEPTH.check(depth, Span::NOWHERE)?;
        let asked = if options.events.is_empty() { &EventKind::USUAL[..] } else { &options.events };
        let is_asked = |kind: &EventKind| asked.contains(kind) || (*kind == EventKind::Site && options.by.is_some());
        let kinds: Vec<EventKind> = known.iter().map(|&(kind, _)| kind).filter(is_asked).collect();
        if kinds.is_empty() {
            let message = "this scheduler has none of the kinds of event that are asked for";
            return Err(Diagnostic::error("wrong-scheduler", Span::NOWHERE, message));
        }
        Ok(Scope { depth, kinds, site_attribute: options.by.as_deref().unwrap_or(USUAL_SITE_ATTRIBUTE).into() })
    }

    pub fn has(&self, kind: EventKind) -> bool {
        self.kinds.contains(&kind)
    }
}

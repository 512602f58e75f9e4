//! One thing that the other release treats otherwise, before it is published.

use base::Text;
use base::span::Span;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_simulate::what_if::shifts::Shift;
use report::ConcernKind;

use super::edit::Proposal;
use super::trial::Scenario;

pub(super) struct Item {
    pub kind: ConcernKind,
    pub text: String,
    pub span: Span,
    pub behaviours: Vec<Behaviour>,
    /// The resource or constraint that it is in, if any.
    pub owner: Text,
    /// Says the same in words that both releases read alike.
    pub proposal: Option<Proposal>,
    pub advice: Option<String>,
    pub effects: Vec<Effect>,
}

pub(super) struct Effect {
    pub scenario: Scenario,
    pub shift: Shift,
    /// The behaviours that bring it about together.
    pub causes: Vec<Behaviour>,
}

impl Item {
    pub(super) fn new(kind: ConcernKind, behaviours: &[Behaviour], span: Span, text: String) -> Item {
        let (behaviours, owner) = (behaviours.to_vec(), Text::default());
        Item { kind, text, span, behaviours, owner, proposal: None, advice: None, effects: Vec::new() }
    }

    pub(super) fn within(self, owner: &str) -> Item {
        Item { owner: owner.into(), ..self }
    }

    pub(super) fn proposing(self, proposal: impl Into<Option<Proposal>>) -> Item {
        Item { proposal: proposal.into(), ..self }
    }

    pub(super) fn advising(self, advice: impl Into<String>) -> Item {
        Item { advice: Some(advice.into()), ..self }
    }

    pub(super) fn is_change(&self) -> bool {
        self.kind != ConcernKind::Note || !self.effects.is_empty()
    }
}

/// Such as ` of db`, or nothing.
pub(super) fn of(owner: &str) -> String {
    if owner.is_empty() { String::new() } else { format!(" of {owner}") }
}

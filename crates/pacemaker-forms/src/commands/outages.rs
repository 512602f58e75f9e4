//! Commands that take a node down. They change no configuration, and a guide soon brings the node back or shows a status.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;

use super::{Applied, Editor};
use crate::text::Words;

pub(crate) const OUTAGE: &str = "node-taken-down";

pub(super) struct Outage {
    /// Nothing for the node where the command was run.
    node: Option<Text>,
    span: Span,
}

impl Outage {
    pub(super) fn warning(&self) -> Diagnostic {
        Diagnostic::unread(OUTAGE, self.span, "this takes a node out of service, which the answer leaves out")
            .with_remedy("To see what follows, add the what-if `--standby NODE`, `--shutdown NODE` or `--crash NODE`.")
    }
}

impl Editor<'_> {
    /// Takes the nodes that the remaining words name, and else the one where the command runs.
    fn nodes_of(&mut self, words: &mut Words<'_>) -> Vec<Option<Text>> {
        let named = words.take_rest();
        self.draft.ignore("arguments", Words::new(named).span());
        let names = named.iter().filter(|word| !word.text.starts_with('-'));
        let nodes: Vec<Option<Text>> = names.map(|word| Some(word.text.clone())).collect();
        if nodes.is_empty() { vec![None] } else { nodes }
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is the outcome of a command")]
    pub(crate) fn take_down(&mut self, words: &mut Words<'_>) -> Applied {
        let (nodes, span) = (self.nodes_of(words), self.span);
        self.outages.extend(nodes.into_iter().map(|node| Outage { node, span }));
        Ok(())
    }

    pub(crate) fn has_local_outage(&self) -> bool {
        self.outages.iter().any(|outage| outage.node.is_none())
    }

    /// A start that names no node is for all of them, or is typed on the one that is down.
    #[expect(clippy::unnecessary_wraps, reason = "it is the outcome of a command")]
    pub(crate) fn bring_up(&mut self, words: &mut Words<'_>) -> Applied {
        let nodes = self.nodes_of(words);
        self.outages.retain(|outage| !nodes.contains(&None) && !nodes.contains(&outage.node));
        Ok(())
    }
}

//! `docker node update` lines.

use base::conceal::HIDDEN;
use base::diagnostic::Diagnostic;
use base::privacy::is_public_field;
use base::span::Span;

use crate::model::cluster::Cluster;
use crate::model::node::{Availability, Node, Role};
use crate::model::service::{Service, ServiceForm, Written};

pub(super) struct NodeUpdate {
    /// Those after `docker node update`.
    pub words: Vec<Written>,
    pub span: Span,
}

impl NodeUpdate {
    /// A notice, if the script has created a service already.
    pub(super) fn follows(&self, service: &Service) -> Option<Diagnostic> {
        let message = "this is applied before any service is placed, though it comes later";
        let remedy = "To see tasks move, make the change as a what-if.";
        let notice = Diagnostic::notice("swarm-node-updated-first", self.span, message).with_remedy(remedy);
        if service.origin == ServiceForm::Command { Some(notice) } else { None }
    }

    /// Changes the node, or warns that the command is not used.
    pub(super) fn apply(&self, cluster: &mut Cluster) -> Result<(), Diagnostic> {
        let skipped = |cause: &str| skipped(self.span, cause);
        let (mut words, mut flags, mut names) =
            (self.words.iter().map(|word| word.text.as_str()), Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            match word.strip_prefix("--") {
                Some(flag) => flags.push(flag.split_once('=').unwrap_or_else(|| (flag, words.next().unwrap_or("")))),
                None => names.push(word),
            }
        }
        let [name] = names[..] else { return Err(skipped("this does not name one node")) };
        let index = cluster.find_node(name).map_err(|unknown| skipped(&unknown.message))?;
        let apply = |node: &mut Node| {
            flags.iter().try_for_each(|&(flag, value)| {
                let shown = if is_public_field(flag) { value } else { HIDDEN };
                set(node, flag, value).ok_or_else(|| skipped(&format!("docker would refuse --{flag} {shown}")))
            })
        };
        // The command holds as a whole or not at all, so it is first tried on a node with nothing else.
        let node = &cluster.nodes[index];
        let mut wanted = Node { availability: node.availability, role: node.role, ..Node::default() };
        apply(&mut wanted)?;
        if node.span.file == self.span.file && node.span > self.span && !shows(node, &wanted) {
            return Err(skipped(&format!("{name} is listed after this, and shows otherwise")));
        } else if is_manager(node) && !is_manager(&wanted) && cluster.quorum(&[]).managers == 1 {
            return Err(skipped("Swarm would refuse to demote its last manager"));
        }
        apply(&mut cluster.nodes[index])
    }
}

fn is_manager(node: &Node) -> bool {
    node.role == Role::Manager
}

/// Whether a node is as an update would leave it, as far as is known.
fn shows(node: &Node, wanted: &Node) -> bool {
    let mut labels = wanted.assigned_labels.pairs().iter();
    (node.availability, is_manager(node)) == (wanted.availability, is_manager(wanted))
        && node.labels.as_ref().is_none_or(|own| labels.all(|(name, value)| own.get(name).unwrap_or("") == value))
}

fn set(node: &mut Node, flag: &str, value: &str) -> Option<()> {
    match (flag, value) {
        ("label-add", _) => {
            let (name, value) = value.split_once('=').unwrap_or((value, ""));
            node.set_label(name, Some(value));
        }
        ("label-rm", _) => node.set_label(value, None),
        ("availability", _) => node.availability = Availability::parse(value)?,
        ("role", "manager") => node.promote(),
        ("role", "worker") => (node.role, node.raft) = (Role::Worker, None),
        _ => return None,
    }
    Some(())
}

pub(super) fn skipped(span: Span, cause: &str) -> Diagnostic {
    Diagnostic::unread("swarm-command-skipped", span, format!("{cause}, so the command is not used"))
        .with_remedy("If it changes a service or a node, make that change as a what-if.")
}

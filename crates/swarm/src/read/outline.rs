//! What one text holds of a swarm, without making a cluster of it.

use base::Text;
use base::diagnostic::Diagnostic;
use input::Source;
use input::outline::{Account, Extent, TextSubject};
use input::value::Value;

use crate::model::node::{Node, Raft, Role};
use crate::read::instruction::Action;
use crate::read::pieces::Pieces;
use crate::read::variables;

/// Refuses what no other text, and no variable's value, could make readable.
pub fn outline(sources: &[Source]) -> Result<Vec<Account>, Diagnostic> {
    let mut pieces = Pieces::default();
    let mut has_commands = false;
    for source in sources {
        match pieces.add(source) {
            Err(refusal) if refusal.code == variables::REQUIRED => has_commands = true,
            outcome => outcome?,
        }
    }
    let inspected: Vec<Text> = pieces.inspected.iter().map(|it| it.spec.service.name.clone()).collect();
    let created = pieces.instructions.iter().filter_map(|instruction| match &instruction.action {
        Action::Create(spec) => Some(spec.service.name.clone()),
        _ => None,
    });
    let created: Vec<Text> = created.collect();
    let mut accounts: Vec<Account> = pieces.stacks.iter().map(stack).collect();
    if !pieces.nodes.is_empty() {
        accounts.push(nodes(&pieces.nodes.iter().map(|(_, node)| node).collect::<Vec<_>>()));
    }
    if !inspected.is_empty() {
        accounts.push(Account::new(TextSubject::InspectedServices, Extent::Partial, inspected));
    }
    if has_commands || !created.is_empty() {
        accounts.push(Account::new(TextSubject::Commands, Extent::Partial, created));
    } else if !pieces.instructions.is_empty() {
        accounts.push(Account::new(TextSubject::Changes, Extent::Partial, []));
    }
    if !pieces.labels.is_empty() {
        let nodes = pieces.labels.iter().filter_map(|labels| labels.names.last().cloned()).collect();
        accounts.push(Account { nodes, ..Account::new(TextSubject::NodeLabels, Extent::Partial, []) });
    }
    if !pieces.volumes.is_empty() {
        let volumes = pieces.volumes.iter().map(|volume| volume.name.clone());
        accounts.push(Account::new(TextSubject::Volumes, Extent::Partial, volumes));
    }
    if !pieces.constraints.is_empty() {
        accounts.push(Account::new(TextSubject::Constraints, Extent::Partial, []));
    }
    if !pieces.tasks.is_empty() {
        let services = pieces.tasks.iter().map(|task| task.service.clone());
        accounts.push(Account::new(TextSubject::Tasks, Extent::Partial, services));
    }
    match pieces.notes.into_iter().next() {
        Some(why_unused) if accounts.is_empty() => Err(why_unused),
        _ => Ok(accounts),
    }
}

/// A file that names no image cannot be deployed by itself, so it is one to lay over another.
fn stack(document: &Value) -> Account {
    let services = document.get("services").entries();
    let has_image = services.iter().any(|service| service.value.get("image").is_set());
    Account::new(
        TextSubject::Stack,
        Extent::whole_if(has_image),
        services.iter().map(|service| service.key.text.clone()),
    )
}

/// Every swarm has a manager, and one that is alone leads it.
fn nodes(nodes: &[&Node]) -> Account {
    let is_whole = match nodes {
        [only] => only.raft == Some(Raft::Leader),
        several => several.iter().any(|node| node.role == Role::Manager),
    };
    let subject =
        if nodes.iter().all(|node| node.labels.is_some()) { TextSubject::Nodes } else { TextSubject::NodeList };
    let nodes = nodes.iter().map(|node| node.hostname.clone()).collect();
    Account { nodes, ..Account::new(subject, Extent::whole_if(is_whole), []) }
}

//! What-ifs to take to the real cluster: as commands, and as edited files.

pub mod commands;
pub mod nodes;
mod stack;

use base::diagnostic::Diagnostic;
use report::{Change, Document, Locator, Options, Takeaway};

use self::commands::{Script, script};
use crate::model::cluster::Cluster;
use crate::model::service::Service;

pub fn takeaway(
    given: &Cluster,
    changes: &[Change],
    options: &Options,
    locator: &Locator,
) -> Result<Takeaway, Diagnostic> {
    let mut changed = given.clone();
    changes.iter().try_for_each(|change| changed.apply(change))?;
    let Script { commands, mut notes } = script(given, changes);
    let (mut files, mut file_notes) = (Vec::new(), Vec::<String>::new());
    let text = nodes::inspect(&changed.nodes);
    if text != nodes::inspect(&given.nodes) {
        files.push(Document { name: "nodes-changed.json".into(), text });
    }
    let altered: Vec<(&Service, &Service)> = given
        .services
        .iter()
        .zip(&changed.services)
        .filter(|(old, new)| stack::editable(old) != stack::editable(new))
        .collect();
    match altered.first().map(|_| stack::edited(&altered, &changed, options, locator)) {
        Some(Some(stacks)) => files.extend(stacks),
        Some(None) => file_notes.push("The services' files are not edited: that takes a stack file in block style, with each setting written out.".into()),
        None => {}
    }
    notes.extend_from_slice(&file_notes);
    Ok(Takeaway {
        commands: Some(commands).into_iter().filter(|commands| !commands.lines.is_empty()).collect(),
        files,
        notes,
        file_notes,
        ..Takeaway::default()
    })
}

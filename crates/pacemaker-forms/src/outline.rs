//! What one text holds of a Pacemaker cluster, without making a CIB of it.

use std::collections::BTreeSet;

use base::Text;
use base::diagnostic::Diagnostic;
use input::PacemakerInput;
use input::element::Element;
use input::outline::{Account, Extent, TextSubject};
use pacemaker_cib::environment::{Entry, SBD};

use crate::{Piece, pieces_of_file, read_environment, read_roles, status};

/// Refuses what no other text could make readable.
pub fn outline(input: PacemakerInput) -> Result<Vec<Account>, Diagnostic> {
    let mut pieces = Vec::new();
    for configuration in input.configurations {
        pieces.append(&mut pieces_of_file(configuration)?);
    }
    pieces.extend(read_roles(&input.roles, &input.variables)?.into_iter().map(Piece::from));
    let mut accounts: Vec<Account> = pieces.iter().filter(|piece| piece.configures_anything()).map(account).collect();
    let report = status::Report::read(&input.status, &input.status_documents)?;
    if report.is_some() || (accounts.is_empty() && pieces.iter().any(Piece::has_status)) {
        let nodes = report.iter().flat_map(status::Report::node_names).cloned().collect();
        accounts.push(Account { nodes, ..Account::new(TextSubject::Status, Extent::Whole, []) });
    }
    if !input.scores.is_empty() {
        accounts.push(Account::new(TextSubject::Scores, Extent::Whole, []));
    }
    let mut kinds = BTreeSet::new();
    for source in &input.environment {
        let entries = read_environment(source)?.settings.entries;
        let kind = |entry: &Entry| {
            if entry.key.to_lowercase().starts_with(SBD) { SBD.into() } else { format!("{:?}", entry.origin).into() }
        };
        kinds.extend(entries.iter().map(kind));
    }
    if !input.environment.is_empty() {
        accounts.push(Account::new(TextSubject::Environment, Extent::Partial, kinds));
    }
    if accounts.is_empty() {
        return Err(input::no_configuration(input.opening, "this holds no configuration"));
    }
    Ok(accounts)
}

fn account(piece: &Piece) -> Account {
    let sections = || piece.root.children_named("configuration").flat_map(|configuration| &configuration.children);
    let section = |name: &'static str| sections().filter(move |section| section.name == name);
    let resources = ids(section("resources").flat_map(|section| &section.children));
    if resources.is_empty() && !piece.is_whole() {
        return Account::new(TextSubject::Amendments, Extent::Partial, ids(sections().flat_map(Element::descendants)));
    }
    let nodes = section("nodes").flat_map(|section| &section.children).filter_map(|node| node.get("uname"));
    let account = Account::new(TextSubject::Configuration, Extent::whole_if(piece.stands_alone()), resources);
    Account { nodes: nodes.map(Text::from).collect(), ..account }
}

fn ids<'a>(elements: impl Iterator<Item = &'a Element>) -> BTreeSet<Text> {
    elements.map(Element::id).filter(|id| !id.is_empty()).map(Text::from).collect()
}

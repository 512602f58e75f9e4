//! What an editor asks: where the cursor is in the table, and what could be typed there.

use pacemaker_cib::cib::{Constraint, ConstraintKind, LocationDef, Preference, Subject};
use report::{Completion, Inventory, Place, Scheduler, Table, Target};
use swarm::model::constraint::BUILT_IN_KEYS;

pub(super) fn covers(place: Place, file: usize, offset: usize) -> bool {
    place.file == file && (place.from..=place.to).contains(&offset)
}

/// The row that a constraint restricts, and the node that it names.
pub(super) fn subject_of(constraint: &Constraint, table: &Table) -> Target {
    let resource = match &constraint.kind {
        ConstraintKind::Location(LocationDef { subject: Subject::Named(name), .. }) => Some(name),
        ConstraintKind::Location(_) => None,
        ConstraintKind::Colocation(colocation) => colocation.dependent.as_ref(),
        ConstraintKind::Order(order) => order.then.as_ref(),
        ConstraintKind::Ticket(ticket) => ticket.resource.as_ref(),
    };
    let resource = resource.or_else(|| constraint.sets.first()?.members.first());
    let node = match &constraint.kind {
        ConstraintKind::Location(LocationDef { preference: Preference::Node { name, .. }, .. }) => Some(name),
        _ => None,
    };
    let row = resource.and_then(|name| table.rows.iter().find(|row| row.key == name.as_str()));
    let column = node.and_then(|name| table.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)));
    Target { row: row.map(|row| row.key.clone()), column: column.map(|column| column.name.clone()) }
}

pub(super) fn locate(table: &Table, file: usize, offset: usize) -> Target {
    let extent = |place: Option<Place>| {
        let place = place.filter(|place| covers(*place, file, offset))?;
        Some(place.to - place.from)
    };
    // A member lies within its group, so the narrowest is meant.
    let row = table.rows.iter().filter_map(|row| Some((extent(row.place)?, row))).min_by_key(|&(extent, _)| extent);
    let column = table.columns.iter().find(|column| extent(column.place).is_some());
    Target { row: row.map(|(_, row)| row.key.clone()), column: column.map(|column| column.name.clone()) }
}

pub(super) fn completions(scheduler: Scheduler, inventory: Inventory) -> Vec<Completion> {
    let Inventory { nodes, resources, constraints, tickets, attributes, .. } = inventory;
    let nodes = nodes.into_iter().map(|node| node.name).collect();
    let words = match scheduler {
        Scheduler::Pacemaker => vec![
            ("node", nodes),
            ("resource", resources),
            ("constraint", constraints),
            ("ticket", tickets),
            ("attribute", attributes),
        ],
        Scheduler::Swarm => {
            vec![("key", BUILT_IN_KEYS.map(|(key, _)| key.to_owned()).to_vec()), ("label", attributes), ("node", nodes)]
        }
    };
    words
        .into_iter()
        .flat_map(|(kind, labels)| labels.into_iter().map(move |label| Completion { label, kind }))
        .collect()
}

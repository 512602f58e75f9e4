//! How one service's tasks are shared among its spread groups.

use base::words::count;
use report::{Cell, Column, ColumnKind, Row, RowKind, Sheet, Table};

use super::uncertain;
use crate::answers::placement::Placed;
use crate::schedule::range::Basis;

pub(super) fn sheet(placed: Placed<'_>) -> Sheet<'_> {
    let spread = &placed.demand.fit.spread;
    let figure = |name: &str| Column { name: name.into(), kind: ColumnKind::Figure, ..Column::default() };
    let mut table = Table {
        title: format!("How {} is spread", placed.name()),
        corner: "Group".into(),
        columns: ["Tasks", "Share", "Usable nodes"].map(figure).to_vec(),
        ..Table::default()
    };
    if spread.labels.is_empty() || !spread.is_known {
        let reason = if spread.labels.is_empty() {
            "It has no spread preference that Swarm uses."
        } else {
            "The nodes are listed without their labels."
        };
        table.notes.push(reason.into());
        return table.into();
    }
    let running = placed.running().max(1);
    let mut path = vec![placed.name().to_owned()];
    for (index, group) in spread.groups.iter().enumerate().skip(1) {
        let name = spread.describe(index);
        path.truncate(group.depth);
        path.push(name.clone());
        let (tasks, members) = (spread.total(index, placed.tasks), spread.members(index));
        let usable = members.iter().filter(|&&node| placed.may_use(node)).count();
        let verdict = match (tasks, usable) {
            (0, 0) => report::Verdict::Banned,
            (0, _) => report::Verdict::Eligible,
            _ => report::Verdict::Chosen,
        };
        let plain = |text: String| Cell { text: text.into(), ..Cell::default() };
        table.rows.push(Row {
            key: path.join("/"),
            name,
            subject: Some(placed.name().to_owned()),
            kind: RowKind::SpreadGroup,
            depth: group.depth - 1,
            status: placed.placement.cluster.node_list(members.iter().copied()),
            cells: vec![
                Cell { verdict, range: uncertain(placed.ranges().groups[index]), ..plain(tasks.to_string()) },
                plain(format!("{}%", (u64::from(tasks) * 200 / u64::from(running)).div_ceil(2))),
                plain(format!("{usable} of {}", members.len())),
            ],
            ..Row::default()
        });
    }
    table.notes.push("Groups get equal shares whatever their size. Nodes without the label are a group too.".into());
    if let Basis::Sampled(runs) = placed.ranges().basis {
        table.notes.push(format!("The ranges come from {}.", count(runs, "sampled outcome")));
    }
    table.into()
}

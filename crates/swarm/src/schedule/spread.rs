//! The tree of groups that spread preferences make of all the nodes, usable or not.

use std::ops::Range;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::SWARM_SETTING;
use base::privacy::{Setting, is_public};
use base::words::clip;

use crate::model::constraint::Label;
use crate::model::node::Node;

#[derive(Debug)]
pub struct Spread {
    /// One for each level below the root.
    pub labels: Vec<Label>,
    /// Every node of the swarm, ordered so that each group's are together.
    pub order: Vec<usize>,
    /// By node, its position in that order.
    pub positions: Vec<usize>,
    /// The root first, and each group before those within it.
    pub groups: Vec<SpreadGroup>,
    /// Whether the input says which group each node is in.
    pub is_known: bool,
}

#[derive(Debug)]
pub struct SpreadGroup {
    /// Its nodes' value of the label, which is empty for those that lack it.
    pub value: Text,
    pub depth: usize,
    /// Its stretch of the spread's order.
    pub members: Range<usize>,
    pub children: Vec<usize>,
}

impl Spread {
    pub const ROOT: usize = 0;

    pub fn new(labels: Vec<Label>, nodes: &[Node]) -> Result<Spread, Diagnostic> {
        for (label, node) in labels.iter().flat_map(|label| nodes.iter().map(move |node| (label, node))) {
            SWARM_SETTING.check(label.value_on(node).map_or(0, str::len), node.span)?;
        }
        let order: Vec<usize> = (0..nodes.len()).filter(|&node| !nodes[node].is_removed).collect();
        let is_known = labels.iter().all(|label| order.iter().all(|&node| label.value_on(&nodes[node]).is_some()));
        let (members, positions) = (0..order.len(), vec![0; nodes.len()]);
        let mut spread = Spread { labels, order, positions, groups: Vec::new(), is_known };
        spread.add_group(Text::default(), 0, members, nodes);
        spread.order.iter().enumerate().for_each(|(position, &node)| spread.positions[node] = position);
        Ok(spread)
    }

    fn add_group(&mut self, value: Text, depth: usize, members: Range<usize>, nodes: &[Node]) -> usize {
        let group = self.groups.len();
        self.groups.push(SpreadGroup { value, depth, members: members.clone(), children: Vec::new() });
        let Some(label) = self.labels.get(depth) else { return group };
        let value_on = |&node: &usize| (label.value_on(&nodes[node]).unwrap_or(""), node);
        let mut valued: Vec<(&str, usize)> = self.order[members.clone()].iter().map(value_on).collect();
        valued.sort_unstable();
        let mut start = members.start;
        for alike in valued.chunk_by(|a, b| a.0 == b.0) {
            let stretch = start..start + alike.len();
            start = stretch.end;
            self.order[stretch.clone()].iter_mut().zip(alike).for_each(|(slot, &(_, node))| *slot = node);
            let child = self.add_group(clip(alike[0].0).into(), depth + 1, stretch, nodes);
            self.groups[group].children.push(child);
        }
        group
    }

    pub fn members(&self, group: usize) -> &[usize] {
        &self.order[self.groups[group].members.clone()]
    }

    /// Such as `zone=east` or `no zone`.
    pub fn describe(&self, group: usize) -> String {
        let SpreadGroup { value, depth, .. } = &self.groups[group];
        match depth.checked_sub(1).map(|level| &self.labels[level].name) {
            Some(label) if value.is_empty() => format!("no {label}"),
            Some(label) => format!("{label}={}", self.shown_value(group)),
            None => "all nodes".to_owned(),
        }
    }

    /// A group's value of its label. A private one gives way to the group's number, which still tells groups apart.
    pub fn shown_value(&self, group: usize) -> String {
        let SpreadGroup { value, depth, .. } = &self.groups[group];
        let label = depth.checked_sub(1).map_or("", |level| &self.labels[level].name);
        if is_public(Setting::Compared, label, value) { value.to_string() } else { format!("(hidden {group})") }
    }

    /// The groups that hold no others.
    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(|&group| self.groups[group].children.is_empty())
    }

    /// The sum of a figure over a group's nodes.
    pub fn total(&self, group: usize, per_node: &[u32]) -> u32 {
        self.members(group).iter().fold(0, |sum, &node| sum.saturating_add(per_node[node]))
    }

    /// The same for every group.
    pub fn totals(&self, per_node: &[u32]) -> Vec<u32> {
        if per_node.iter().fold(0, |any, figure| any | figure) == 0 {
            return vec![0; self.groups.len()];
        }
        (0..self.groups.len()).map(|group| self.total(group, per_node)).collect()
    }
}

//! One list of nodes from all that tell of them: listings, labels, and failing those the tasks.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_NAME, SWARM_NODES};
use input::two_clusters;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::node::{Node, Raft, Role};
use crate::read::labels::{ListedLabels, unread};
use crate::read::listing::{ListedTask, is_real_id};

pub(super) fn gather(
    mut listed: Vec<(usize, Node)>,
    labels: &[ListedLabels],
    tasks: &[ListedTask],
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Node>, Diagnostic> {
    replace_blanked_ids(&mut listed);
    let mut nodes = merge(listed)?;
    if nodes.is_empty() {
        nodes = presumed(labels, tasks, notes)?;
    }
    for node in &nodes {
        SWARM_NAME.check(node.hostname.len().max(node.id.len()), node.span)?;
    }
    let owners = {
        let positions = by_name(&nodes);
        labels.iter().map(|it| it.names.iter().find_map(|name| positions.get(name.as_str()).copied())).collect_vec()
    };
    for (labels, owner) in labels.iter().zip(owners) {
        match owner {
            Some(node) => labels.assign_to(&mut nodes[node]),
            None => notes.push(unread(labels.span, "these labels name none of the nodes, so they are not used")),
        }
    }
    Ok(nodes)
}

/// Each node's position, by its ID and by its hostname.
pub(super) fn by_name(nodes: &[Node]) -> FxHashMap<&str, usize> {
    // A machine that rejoined has left a twin of the same hostname, which is down.
    let by_health = |keeps: bool| nodes.iter().enumerate().filter(move |(_, node)| node.keeps_tasks() == keeps);
    let nodes = by_health(false).chain(by_health(true));
    nodes.flat_map(|(index, node)| [(node.hostname.as_str(), index), (node.id.as_str(), index)]).collect()
}

/// People write `...` or `xxx` over IDs before they post them. Such a node, like one with no ID, goes by its hostname.
fn replace_blanked_ids(listed: &mut [(usize, Node)]) {
    let mut first: FxHashMap<&Text, (usize, &Text)> = FxHashMap::default();
    let mut blanked = FxHashSet::default();
    for (listing, node) in &*listed {
        let (first_listing, hostname) = *first.entry(&node.id).or_insert((*listing, &node.hostname));
        // Between two listings, a node may have been renamed.
        let is_shared = *hostname != node.hostname && (first_listing == *listing || !is_real_id(&node.id));
        if is_shared || !node.id.starts_with(char::is_alphanumeric) {
            blanked.insert(node.id.clone());
        }
    }
    let identified = listed.iter().filter(|(_, node)| !blanked.contains(&node.id));
    let ids = identified.map(|(_, node)| (node.hostname.clone(), node.id.clone())).unique().into_group_map();
    for (_, node) in listed.iter_mut().filter(|(_, node)| blanked.contains(&node.id)) {
        node.id = match ids.get(&node.hostname).map(Vec::as_slice) {
            Some([only]) => only.clone(),
            _ => node.hostname.clone(),
        };
    }
}

/// A node that is given twice keeps its first position, and its latest form among those that say most.
fn merge(listed: Vec<(usize, Node)>) -> Result<Vec<Node>, Diagnostic> {
    let detail = |node: &Node| (node.generic.is_some(), node.labels.is_some());
    let mut nodes: Vec<(usize, Node)> = Vec::new();
    let mut positions: FxHashMap<Text, usize> = FxHashMap::default();
    for (listing, node) in listed {
        let position = *positions.entry(node.id.clone()).or_insert(nodes.len());
        match nodes.get_mut(position) {
            // Without IDs, a machine that rejoined cannot be told from the twin that it left behind.
            Some((same, known)) if *same == listing && node.id == node.hostname && known.takes_tasks() => {}
            Some(known) if detail(&node) >= detail(&known.1) => *known = (listing, node),
            Some(_) => {}
            None => nodes.push((listing, node)),
        }
    }
    let mut leaders = nodes.iter().filter(|(_, node)| node.raft == Some(Raft::Leader));
    if let Some((listing, first)) = leaders.next()
        && let Some((_, second)) = leaders.find(|(other, _)| other != listing)
    {
        let evidence = format!("both {} and {} are leaders", first.hostname, second.hostname);
        return Err(two_clusters(second.span, &evidence).with_remedy("Give the nodes of one cluster."));
    }
    Ok(nodes.into_iter().map(|(_, node)| node).collect())
}

/// Where no node is listed: those whose labels are given, and those that hold a task.
fn presumed(
    labels: &[ListedLabels],
    tasks: &[ListedTask],
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Node>, Diagnostic> {
    let hosts = tasks.iter().filter(|task| task.is_wanted && !task.node.is_empty()).unique_by(|task| &task.node);
    let host = |task: &ListedTask| {
        let (id, hostname) = (task.node.clone(), task.node.clone());
        Node { id, hostname, role: Role::PresumedWorker, span: task.span, ..Node::default() }
    };
    let (mut nodes, mut names) = (Vec::<Node>::new(), FxHashSet::default());
    for node in labels.iter().filter_map(ListedLabels::presumed_node).chain(hosts.map(host)) {
        if !names.contains(&node.id) && !names.contains(&node.hostname) {
            SWARM_NODES.check(nodes.len() + 1, node.span)?;
            names.extend([node.id.clone(), node.hostname.clone()]);
            nodes.push(node);
        }
    }
    notes.extend(nodes.first().map(|first| {
        let message =
            "no list of nodes is given, so those named here are taken to be all, and active unless shown otherwise";
        Diagnostic::unconfigured("swarm-nodes-presumed", first.span, message)
            .with_remedy("Give the nodes: `docker node inspect $(docker node ls -q)`.")
    }));
    Ok(nodes)
}

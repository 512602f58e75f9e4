//! The nodes and services that a question is about.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{alternatives, list, nearest};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::node::{Node, Raft, State};
use crate::model::service::{Mount, Service};
use crate::model::volume::Volume;

/// Nodes and services refer to each other by their positions here, which are those of the input.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub nodes: Vec<Node>,
    /// As the input is read, those that exist: the inspected ones, and those known only by their tasks.
    pub services: Vec<Service>,
    pub volumes: Vec<Volume>,
    /// The name of the stack, if there is one and its name is known.
    pub stack: Option<Text>,
    /// The managers have lost their majority, so no change is accepted and no task is replaced.
    pub leaderless: bool,
    /// The managers are taken to keep their majority, whatever fails.
    pub assumes_quorum: bool,
    /// One more manager, which can be reached, is not among the nodes.
    pub lacks_a_manager: bool,
}

impl Cluster {
    /// Finds a node by name or ID. A hostname that is repeated stands for the one node of that name that is not down.
    pub fn find_node(&self, name: &str) -> Result<usize, Diagnostic> {
        let found = self.nodes.iter().position(|node| node.name == name || node.id == name);
        found.map_or_else(|| self.find_twin(name), Ok)
    }

    fn find_twin(&self, hostname: &str) -> Result<usize, Diagnostic> {
        let twins =
            || self.nodes.iter().enumerate().filter(|(_, node)| !hostname.is_empty() && node.hostname == hostname);
        let mut live = twins().filter(|(_, node)| node.state != State::Down);
        match (live.next(), live.next(), twins().next()) {
            (Some((index, _)), None, _) => Ok(index),
            (.., None) => Err(no_such("node", hostname, self.nodes.iter().map(|node| node.name.as_str()).collect())),
            _ => Err(no_such("single node", hostname, twins().map(|(_, node)| node.name.as_str()).collect())),
        }
    }

    /// Finds a service by name, which may lack the stack's prefix if only one service fits.
    pub fn find_service(&self, name: &str) -> Result<usize, Diagnostic> {
        let found = self.services.iter().position(|service| service.name == name).or_else(|| {
            let suffix = format!("_{name}");
            let fitting = (0..self.services.len()).filter(|&index| self.services[index].name.ends_with(&suffix));
            fitting.exactly_one().ok()
        });
        found.ok_or_else(|| no_such("service", name, self.services.iter().map(|each| each.name.as_str()).collect()))
    }

    /// Such as `alder, birch and 5 more`.
    pub fn node_list(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        list(nodes.into_iter().map(|node| &self.nodes[node].name))
    }

    /// The managers that have a vote if the nodes that have `failed` are down too.
    pub fn quorum(&self, failed: &[usize]) -> Quorum {
        let managers = || self.nodes.iter().enumerate().filter(|(_, node)| node.is_in_raft());
        let votes = |(index, node): &(usize, &Node)| node.votes() && !failed.contains(index);
        let unlisted = usize::from(self.lacks_a_manager);
        Quorum { managers: managers().count() + unlisted, reachable: managers().filter(votes).count() + unlisted }
    }

    /// Only a majority has a leader. So where a list shows one with just half of the votes, a row is taken to be missing.
    pub fn count_managers(&mut self) {
        let Quorum { managers, reachable } = self.quorum(&[]);
        self.lacks_a_manager |= reachable * 2 == managers && self.nodes.iter().any(|it| it.raft == Some(Raft::Leader));
        self.leaderless = !self.has_leader(&[]);
    }

    pub fn has_leader(&self, failed: &[usize]) -> bool {
        self.assumes_quorum || self.quorum(failed).holds()
    }

    /// The cluster volumes that could be given to a mount.
    pub fn volumes_for(&self, mount: &Mount) -> impl Iterator<Item = usize> {
        self.volumes.iter().positions(|volume| volume.answers_to(&mount.source))
    }

    pub fn name_nodes(&mut self) {
        let mut uses: FxHashMap<Text, usize> = FxHashMap::default();
        for node in &self.nodes {
            *uses.entry(node.hostname.clone()).or_default() += 1;
        }
        for node in &mut self.nodes {
            let telling = !node.hostname.is_empty() && uses[&node.hostname] == 1;
            node.name = if telling || node.id.is_empty() { node.hostname.clone() } else { node.id.clone() };
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Quorum {
    pub managers: usize,
    pub reachable: usize,
}

impl Quorum {
    /// Where the input shows no managers, they are taken to be elsewhere and well.
    pub fn holds(self) -> bool {
        self.managers == 0 || self.reachable * 2 > self.managers
    }
}

fn no_such(noun: &str, name: &str, names: Vec<&str>) -> Diagnostic {
    let error = Diagnostic::error("swarm-unknown-name", Span::NOWHERE, format!("there is no {noun} named {name}"));
    match nearest(name, names.iter().copied()) {
        Some(near) => error.with_remedy(format!("Did you mean {near}?")),
        None if names.is_empty() => error.with_remedy(format!("The input holds no {noun}s.")),
        None => error.with_remedy(format!("Name {}.", alternatives(names))),
    }
}

//! A CSI cluster volume.

use base::Text;
use base::span::Span;

use crate::model::node::{Availability, Labels, Node};
use crate::model::verdict::FilterResult;

#[derive(Clone, Debug, Default)]
pub struct Volume {
    pub name: Text,
    /// Empty if it is in none. A mount of `group:NAME` takes any one volume of the group.
    pub group: Text,
    /// The CSI plugin, with or without its `:latest`.
    pub driver: Text,
    pub scope: VolumeScope,
    pub sharing: Sharing,
    pub availability: Availability,
    /// A node reaches it if it has all segments of one of these. Empty if every node does.
    pub topologies: Vec<Labels>,
    /// The IDs of the nodes that it is published on.
    pub published: Vec<Text>,
    pub span: Span,
}

/// On how many nodes it can be in use at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VolumeScope {
    #[default]
    SingleNode,
    MultiNode,
}

/// Which tasks can use it at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    None,
    ReadOnly,
    OneWriter,
    All,
}

impl Volume {
    /// Whether a mount with this source can be given this volume.
    pub fn answers_to(&self, source: &str) -> bool {
        source.strip_prefix("group:").map_or(self.name == source, |group| self.group == group)
    }

    /// A node that reports no topology for the plugin reaches every volume, even if it lacks the plugin.
    pub fn is_reached_from(&self, node: &Node) -> FilterResult {
        if self.topologies.is_empty() {
            return FilterResult::Pass;
        }
        let Some(reported) = &node.topologies else { return FilterResult::Unknown };
        let is_driver = |plugin: &str| plugin.trim_end_matches(":latest") == self.driver.trim_end_matches(":latest");
        let Some((_, own)) = reported.iter().find(|(plugin, _)| is_driver(plugin)) else { return FilterResult::Pass };
        let is_within =
            |topology: &Labels| topology.pairs().iter().all(|(name, segment)| own.get(name).unwrap_or("") == segment);
        FilterResult::of(self.topologies.iter().any(is_within))
    }
}

impl VolumeScope {
    pub fn parse(word: &str) -> Option<VolumeScope> {
        match word {
            "" | "single" => Some(VolumeScope::SingleNode),
            "multi" => Some(VolumeScope::MultiNode),
            _ => None,
        }
    }
}

impl Sharing {
    pub fn parse(word: &str) -> Option<Sharing> {
        match word {
            "" | "none" => Some(Sharing::None),
            "readonly" => Some(Sharing::ReadOnly),
            "onewriter" => Some(Sharing::OneWriter),
            "all" => Some(Sharing::All),
            _ => None,
        }
    }
}

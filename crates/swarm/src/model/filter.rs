//! The filters that a node must pass, and the words in which Swarm reports them.

use std::cmp::Reverse;

use base::words::prefix;
pub use report::Filter;
use report::Filters;

use crate::model::node::{Node, PluginKind};
use crate::model::service::Service;
use crate::model::verdict::FilterResult;

/// One node's verdict under each filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilterResults([FilterResult; Filter::ALL.len()]);

/// Swarm's phrase for this many nodes that failed the filter.
pub fn complaint(filter: Filter, nodes: usize) -> String {
    let nodes = if nodes == 1 { "1 node".to_owned() } else { format!("{nodes} nodes") };
    match filter {
        Filter::Ready => format!("{nodes} not available for new tasks"),
        Filter::Resources => format!("insufficient resources on {nodes}"),
        Filter::Plugin => format!("missing plugin on {nodes}"),
        Filter::Constraint => format!("scheduling constraints not satisfied on {nodes}"),
        Filter::Platform => format!("unsupported platform on {nodes}"),
        Filter::HostPort => format!("host-mode port already in use on {nodes}"),
        Filter::MaxReplicas => "max replicas per node limit exceed".to_owned(),
        Filter::ClusterVolume => format!("cannot fulfill requested CSI volume mounts on {nodes}"),
    }
}

/// Whether Swarm's message has this filter's complaint, of which a table may show only eleven characters.
pub fn is_blamed_in(filter: Filter, message: &str) -> bool {
    message.contains(prefix(&complaint(filter, 1), 11))
}

/// Swarm's message for a task that no node can take, from the filter that each node is blamed on.
pub fn no_suitable_node(blamed: impl Iterator<Item = Filter>) -> String {
    let mut counts = Filter::ALL.map(|filter| (filter, 0));
    blamed.for_each(|filter| counts[filter as usize].1 += 1);
    counts.sort_by_key(|it| Reverse(it.1));
    let failed = counts.iter().filter(|(_, nodes)| *nodes > 0);
    let phrases: Vec<String> = failed.map(|&(filter, nodes)| complaint(filter, nodes)).collect();
    if phrases.is_empty() {
        "no suitable node".to_owned()
    } else {
        format!("no suitable node ({})", phrases.join("; "))
    }
}

impl FilterResults {
    pub const PASS: FilterResults = FilterResults([FilterResult::Pass; Filter::ALL.len()]);

    pub fn get(self, filter: Filter) -> FilterResult {
        self.0[filter as usize]
    }

    /// Adds the verdict of one more test under a filter.
    pub fn record(&mut self, filter: Filter, verdict: FilterResult) {
        self.0[filter as usize] = self.get(filter).min(verdict);
    }

    pub fn overall(self) -> FilterResult {
        self.0.iter().fold(FilterResult::Pass, |worst, &verdict| if verdict < worst { verdict } else { worst })
    }

    pub fn failed(self) -> Filters {
        Filters::matching(|filter| self.get(filter) == FilterResult::Fail)
    }

    pub fn open(self) -> Filters {
        Filters::matching(|filter| self.get(filter).is_open())
    }

    pub fn blamed(self) -> Option<Filter> {
        Filter::ALL.into_iter().find(|&filter| !self.get(filter).admits())
    }
}

pub fn has_driver(node: &Node, kind: PluginKind, driver: &str) -> FilterResult {
    if kind == PluginKind::Log && driver == "none" {
        return FilterResult::Pass;
    }
    let Some(plugins) = &node.plugins else { return FilterResult::Unknown };
    // A node that has never described itself lists nothing, and old engines list no log drivers.
    let is_described = node.platform.as_ref().is_none_or(|platform| !platform.os.is_empty());
    let unreported =
        (plugins.all().is_empty() && !is_described) || (kind == PluginKind::Log && plugins.of(kind).is_empty());
    FilterResult::of(unreported || plugins.provide(kind, driver))
}

pub fn runs_image(node: &Node, service: &Service) -> FilterResult {
    match &node.platform {
        _ if service.platforms.is_empty() => FilterResult::Pass,
        None => FilterResult::Unknown,
        Some(own) => {
            FilterResult::of(!own.os.is_empty() && service.platforms.iter().any(|platform| platform.fits(own)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_cause_comes_first_and_equals_keep_the_filters_order() {
        let blamed = [Filter::Platform, Filter::Ready, Filter::HostPort, Filter::HostPort];
        assert_eq!(
            no_suitable_node(blamed.into_iter()),
            "no suitable node (host-mode port already in use on 2 nodes; 1 node not available for new tasks; \
             unsupported platform on 1 node)"
        );
        assert_eq!(no_suitable_node([].into_iter()), "no suitable node");
    }
}

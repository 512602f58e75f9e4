//! The parameters that resources and their operations run with.

use base::span::Span;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::cib::{Recorded, Task};
use pacemaker_cib::digest::{DIGEST_AS_CONFIGURED, filter_parameters, operation_digest};
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::rules::Context;
use pacemaker_cib::time::NextChange;
use pacemaker_cib::values::parse_duration_ms;

use super::{Cluster, Part};

const DEFAULT_TIMEOUT_MS: i64 = 20_000;

/// All that an operation would be run with now, as far as digests cover it.
#[derive(Clone, Debug)]
pub struct Parameters(pub Attributes);

impl Cluster {
    /// The resource's parameters, then its ancestors'. Rules may make them differ from node to node.
    pub fn parameters(&self, resource: ResourceId, node: Option<NodeId>) -> Attributes {
        let context = self.node_context(node);
        let mut parameters = Attributes::default();
        for holder in self.lineage(resource) {
            parameters.fill(&self.resources[holder].definition.parameters, None, &context, &mut NextChange::default());
        }
        parameters
    }

    pub fn operation_parameters(
        &self,
        resource: ResourceId,
        node: NodeId,
        task: &Task,
        interval_ms: u32,
    ) -> Parameters {
        let mut all = self.parameters(resource, Some(node));
        if let Some(op) = self.operation_entries(resource, task, interval_ms).next() {
            all.fill(&op.parameters, None, &self.node_context(Some(node)), &mut NextChange::default());
        }
        if interval_ms > 0 {
            let timeout = self.operation_meta(resource, task, interval_ms).get("timeout").and_then(parse_duration_ms);
            let timeout = timeout.filter(|&ms| ms > 0).unwrap_or(DEFAULT_TIMEOUT_MS).min(i32::MAX.into());
            all.set("CRM_meta_interval", interval_ms.to_string(), Span::NOWHERE);
            all.set("CRM_meta_timeout", timeout.to_string(), Span::NOWHERE);
        }
        Parameters(all)
    }

    /// Whether this is a bundle's connection that goes to wherever its container runs, for want of an address.
    pub fn connects_to_host(&self, resource: ResourceId) -> bool {
        self.resources[resource].is_part(Part::Connection)
            && self.parameters(resource, None).get("addr") == Some("#uname")
    }

    fn node_context(&self, node: Option<NodeId>) -> Context<'_> {
        Context { node: node.map(|node| &self.nodes[node].attributes), ..Context::new(&self.clock) }
    }
}

impl Parameters {
    /// The digest of the parameters whose names pass `keep`.
    pub fn digest(&self, keep: &dyn Fn(&str) -> bool) -> String {
        let mut pairs: Vec<(&str, &str)> = self.0.iter().map(|setting| (&*setting.name, &*setting.value)).collect();
        filter_parameters(&mut pairs);
        pairs.retain(|(name, _)| keep(name));
        operation_digest(&pairs)
    }

    /// Whether a parameter has changed that the agent cannot reload.
    pub fn need_restart(&self, recorded: &Recorded) -> bool {
        recorded
            .restart_digest
            .as_ref()
            .is_some_and(|digest| *digest != self.digest(&|name| recorded.restarts_for(name)))
    }

    /// Whether any parameter is known to have changed.
    pub fn differ_from(&self, recorded: &Recorded) -> bool {
        let digest = recorded.digest.as_ref().filter(|&digest| digest != DIGEST_AS_CONFIGURED);
        self.need_restart(recorded) || digest.is_some_and(|digest| *digest != self.digest(&|_| true))
    }
}

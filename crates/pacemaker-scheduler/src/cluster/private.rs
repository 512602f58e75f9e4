//! Private parameters, and the masks that report tools put in their place.

use base::Text;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Recorded, Viewpoint};
use pacemaker_cib::digest::{STALE_DIGEST, is_mask};
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::values::compare_versions;

use super::{Cluster, Parameters};

/// Before this feature set, the public digest left out the operation's parameters and the fencer's own.
const WHOLE_PUBLIC_DIGEST: &str = "3.16.0";

impl Cluster {
    /// The digest of all but the parameters that the agent calls private.
    pub fn public_digest(
        &self,
        resource: ResourceId,
        node: NodeId,
        parameters: &Parameters,
        recorded: &Recorded,
    ) -> String {
        let is_public = |name: &str| !recorded.calls_private(name) && name != "CRM_meta_timeout";
        let is_old = |set: &Text| compare_versions(set, WHOLE_PUBLIC_DIGEST).is_lt();
        // A live scheduler never checks the controller's digest, so only the simulator repeats an old release's mistakes.
        let is_controllers = recorded.public_digest.is_some() && self.cib.viewpoint == Viewpoint::Cluster;
        let has = |behaviour: Behaviour| is_controllers || self.cib.has(behaviour);
        if !has(Behaviour::PublicDigestOfResourceAlone) {
            return parameters.digest(&|name| !recorded.calls_private(name));
        }
        let feature_set = recorded.feature_set.as_ref().or(self.cib.feature_set.as_ref());
        if has(Behaviour::PublicDigestFollowsFeatureSet) && !feature_set.is_some_and(is_old) {
            return parameters.digest(&is_public);
        }
        let is_device = self.resources[resource].is_fence_device();
        Parameters(self.parameters(resource, Some(node)))
            .digest(&|name| is_public(name) && !(is_device && is_for_fencer(name)))
    }

    /// Whether masking accounts for parameters that differ from the record, so that the cluster sees no change.
    /// crm_simulate takes every private parameter to be masked, and no other.
    pub fn differ_by_masks(
        &self,
        resource: ResourceId,
        node: NodeId,
        parameters: &Parameters,
        recorded: &Recorded,
    ) -> bool {
        let is_public_unchanged = || {
            let public = recorded.public_digest.as_ref();
            public.is_some_and(|digest| *digest == self.public_digest(resource, node, parameters, recorded))
        };
        if self.cib.viewpoint == Viewpoint::Simulator {
            return is_public_unchanged();
        }
        let masked: Vec<&str> =
            parameters.0.iter().filter(|it| is_mask(&it.value)).map(|it| it.name.as_str()).collect();
        // Redaction marks the digests that differed before it put its masks in.
        if masked.is_empty() || recorded.digest.as_deref() == Some(STALE_DIGEST) {
            return false;
        }
        if is_public_unchanged() {
            return true;
        }
        // A digest that covers a masked value tells nothing.
        let public_tells = recorded.public_digest.is_some() && masked.iter().all(|name| recorded.calls_private(name));
        let restart_tells = recorded.restart_parameters.is_some()
            && !masked.iter().any(|name| recorded.restarts_for(name))
            && parameters.need_restart(recorded);
        recorded.digest.is_some() && !public_tells && !restart_tells
    }
}

/// Whether Pacemaker's fencer reads this parameter of a fence device, instead of the agent.
fn is_for_fencer(name: &str) -> bool {
    match name.strip_prefix("pcmk_").and_then(|rest| rest.split_once('_')) {
        Some((_, "action" | "timeout" | "retries") | ("action", "limit")) => true,
        Some(("delay", "base" | "max") | ("host", "argument" | "check" | "list" | "map")) => true,
        _ => matches!(name, "provides" | "stonith-timeout"),
    }
}

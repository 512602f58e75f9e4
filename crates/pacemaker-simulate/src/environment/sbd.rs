//! SBD's own resets: when a node's watchdog ends it, though nobody has fenced it.

use pacemaker_cib::cib::{Cib, Definition, DefinitionKind};
use pacemaker_cib::environment::{SBD, Settings};
use pacemaker_cib::values::parse_bool;
use pacemaker_scheduler::cluster::{Options, QuorumPolicy};

/// Why the nodes of a side reset themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    /// Without disks, SBD feeds the watchdog only while there is quorum, whatever `no-quorum-policy` says.
    DisklessWithoutQuorum,
    /// Without disks, SBD does not trust the quorum that `two_node` gives one node.
    DisklessAlone,
    /// Wherever SBD runs, a controller that loses quorum under `no-quorum-policy=fence` panics.
    Policy,
}

/// What a side has just lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Quorum,
    /// The other node, under `two_node`.
    Partner,
}

/// With its settings not given, SBD is taken to have disks if a fence device writes to some.
pub fn is_diskless(cib: &Cib, settings: &Settings) -> bool {
    let uses_disks = |part: &Definition| matches!(&part.kind, DefinitionKind::Primitive(agent) if matches!(&*agent.kind, "fence_sbd" | "external/sbd"));
    match settings.get(SBD) {
        Some(_) => settings.get("SBD_DEVICE").is_none(),
        None => !cib.resources.iter().any(|resource| resource.any(&uses_disks)),
    }
}

pub(crate) fn reset_after(loss: Loss, cib: &Cib, options: &Options, settings: &Settings) -> Option<Reset> {
    let watches_cluster = || settings.get("SBD_PACEMAKER").and_then(parse_bool) != Some(false);
    match loss {
        _ if !options.watchdog => None,
        Loss::Quorum if options.no_quorum_policy == QuorumPolicy::Fence => Some(Reset::Policy),
        _ if !is_diskless(cib, settings) || !watches_cluster() => None,
        Loss::Quorum => Some(Reset::DisklessWithoutQuorum),
        Loss::Partner => Some(Reset::DisklessAlone),
    }
}

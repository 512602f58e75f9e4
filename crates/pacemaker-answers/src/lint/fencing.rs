//! Nodes that nothing can fence, or that nothing will.

use base::span::Span;
use pacemaker_cib::ids::ResourceId;
use pacemaker_simulate::fencer::{self, Gap};

use super::Linter;
use crate::fencing_words::why_unreached;

pub(super) fn check(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let switch = ["fencing-enabled", "stonith-enabled"].iter().find_map(|name| cluster.options.set.entry(name));
    let span = switch.map_or(Span::NOWHERE, |setting| setting.span);
    if !cluster.options.fencing {
        // Where it is only assumed to be off, reading the input has said so.
        if !span.is_nowhere() && cluster.nodes.len() > 1 {
            let message = "fencing is off, so what a silent node ran is started elsewhere while it may still run there";
            let remedy = "Add fence devices and turn it on, before this cluster holds data that matters.";
            linter.notice("fencing-off", span, message.into(), remedy);
        }
        return;
    }
    if !cluster.has_fence_device {
        let is = if cluster.cib.status.shown.is_fencing_presumed { "is likely to be" } else { "is" };
        let message =
            format!("fencing {is} on and there is no fence device, so a lost node blocks the recovery of what it ran");
        return linter.warn("no-fence-device", span, message, "Add a fence device, or a watchdog.");
    }
    for (device, victim) in fencer::misaimed(&linter.analysis.schedule) {
        let (device, victim) = (&cluster.resources[device].definition, &cluster.nodes[victim].name);
        let message =
            format!("{} always ends {victim}, but with no host list it may be used to fence another node", device.id);
        linter.warn("fences-wrong-node", device.span, message, "Name its node in pcmk_host_list too.");
    }
    let mut disabled = Vec::new();
    for (node, gap) in fencer::gaps(&linter.analysis.schedule) {
        let (fault, node) = (why_unreached(cluster, node, gap), &cluster.nodes[node]);
        let remedy = match gap {
            Gap::Disabled(device) => {
                if !disabled.contains(&device) {
                    disabled.push(device);
                    disabled_device(linter, device);
                }
                continue;
            }
            Gap::Unlisted if cluster.options.watchdog => {
                "Add a device for it, or set stonith-watchdog-timeout: without that, a watchdog fences nothing."
            }
            Gap::Kdump(_) => "Add a device that cuts the power, on a fencing level after that of fence_kdump.",
            Gap::Banned | Gap::NoUserLeft => {
                "A node cannot use a device whose score there is below 0, whether by a location or by its health."
            }
            Gap::Unlisted => "Add it to a device's pcmk_host_list or pcmk_host_map, by the name that the cluster uses.",
            Gap::Levels | Gap::Fails(_) => {
                "Give it a level whose devices are all defined, enabled and allowed on another node, and list it."
            }
        };
        if node.is_cluster() || node.connection().is_some() {
            let message = format!("{fault}, so if it is lost, what it ran is not recovered");
            linter.warn("node-unfenceable", node.span, message, remedy);
        }
    }
}

fn disabled_device(linter: &mut Linter<'_>, device: ResourceId) {
    let device = &linter.cluster.resources[device].definition;
    let message = format!("{} has target-role=Stopped, and no other device can fence its nodes", device.id);
    let remedy = "Enable it. Until then, what a lost node ran is not recovered.";
    linter.warn("node-unfenceable", device.span, message, remedy);
}

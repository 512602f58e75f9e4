//! The parameters of a bundle's containers. They go into digests, so every space counts.

use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::cib::{Cib, DefinitionKind, Mount, PortMapping, Runtime};

use super::bundle::Blueprint;
use super::implied::implicit_set;

pub(super) const DEFAULT_PORT: &str = "3121";

// These paths are fixed when Pacemaker is built. The distributions agree on them.
const AUTHKEY: &str = "/etc/pacemaker/authkey";
const LOG_ROOT: &str = "/var/log/pacemaker/bundles";
const REMOTE_DAEMON: &str = "/usr/sbin/pacemaker-remoted";

pub(super) fn container_parameters(bundle: &Blueprint, number: usize) -> AttributeSet {
    let definition = bundle.definition;
    let mounts = mounts(bundle, number);
    let own_folders: Vec<&str> = mounts.iter().filter(|mount| mount.per_replica).map(|mount| &*mount.source).collect();
    implicit_set(&[
        ("image", definition.image.as_deref()),
        ("allow_pull", Some("true")),
        ("force_kill", Some("false")),
        ("reuse", Some("false")),
        ("run_opts", Some(&run_options(bundle, number, &mounts))),
        ("mount_points", Some(&own_folders.join(","))),
        ("run_cmd", definition.run_command.as_deref().or(definition.primitive.as_ref().and(Some(REMOTE_DAEMON)))),
        ("monitor_cmd", Some("/bin/true")),
    ])
}

fn run_options(bundle: &Blueprint, number: usize, mounts: &[Mount]) -> String {
    let definition = bundle.definition;
    let address = bundle.addresses.get(number);
    let mut options: Vec<String> = Vec::new();
    options.extend((definition.runtime == Runtime::Docker).then(|| "--restart=no".to_owned()));
    options.extend(address.map(|_| format!("-h {}-{number}", bundle.name)));
    options.push("-e PCMK_stderr=1".to_owned());
    options.extend(definition.container_network.as_ref().map(|network| format!("--net={network}")));
    options.push(format!("-e PCMK_remote_port={}", control_port(bundle)));
    options.extend(mounts.iter().map(|mount| match &mount.options {
        Some(flags) => format!("-v {}:{}:{flags}", mount.source, mount.target),
        None => format!("-v {}:{}", mount.source, mount.target),
    }));
    options.extend(ports(bundle).filter_map(|PortMapping { outside, inside }| match address {
        Some(address) => Some(format!("-p {address}:{outside}:{inside}")),
        None => (definition.container_network.as_deref() != Some("host")).then(|| format!("-p {outside}:{inside}")),
    }));
    options.extend(definition.run_options.as_deref().map(str::to_owned));
    options.push(host_options(bundle));
    format!(" {}", options.join(" "))
}

fn control_port<'a>(bundle: &Blueprint<'a>) -> &'a str {
    bundle.definition.control_port.as_deref().unwrap_or(DEFAULT_PORT)
}

fn ports(bundle: &Blueprint) -> impl Iterator<Item = PortMapping> {
    let port = control_port(bundle);
    let control =
        bundle.definition.primitive.as_ref().map(|_| PortMapping { outside: port.into(), inside: port.into() });
    bundle.definition.ports.iter().cloned().chain(control)
}

fn mounts(bundle: &Blueprint, number: usize) -> Vec<Mount> {
    let mut mounts = bundle.definition.mounts.clone();
    if bundle.definition.primitive.is_some() {
        let keeps_logs = mounts.iter().any(|mount| mount.target == "/var/log");
        mounts.push(Mount { source: AUTHKEY.into(), per_replica: false, target: AUTHKEY.into(), options: None });
        if !keeps_logs {
            mounts.push(Mount { source: LOG_ROOT.into(), per_replica: true, target: "/var/log".into(), options: None });
        }
    }
    for mount in mounts.iter_mut().filter(|mount| mount.per_replica) {
        mount.source.push_str(&format!("/{}-{number}", bundle.name));
    }
    mounts
}

fn host_options(bundle: &Blueprint) -> String {
    let entry = |(number, address)| {
        if bundle.definition.add_host {
            format!(" --add-host={}-{number}:{address}", bundle.name)
        } else {
            format!(" --hosts-entry={address}={}-{number}", bundle.name)
        }
    };
    bundle.addresses.iter().enumerate().map(entry).collect()
}

/// Each container is told the address of every replica, so these grow as the square of the replicas.
pub(super) fn host_entries(cib: &Cib) -> usize {
    let of_bundles = cib.resources.iter().map(|resource| match &resource.kind {
        DefinitionKind::Bundle(bundle) if bundle.ip_range_start.is_some() => bundle.replicas.saturating_pow(2),
        _ => 0,
    });
    of_bundles.fold(0, usize::saturating_add)
}

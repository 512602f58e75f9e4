//! What-ifs as the flags of the command line.

use base::shell::option;

use crate::{Change, Operation, TicketAction};

/// The flags that make these what-ifs, quoted for a POSIX shell.
pub fn flags(changes: &[Change]) -> String {
    let words = changes.iter().map(|change| match flag(change) {
        (flag, Some(value)) => option(flag, &value),
        (flag, None) => flag.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn flag(change: &Change) -> (&'static str, Option<String>) {
    let perhaps = |first: &str, separator: char, second: &Option<String>| match second {
        Some(second) => format!("{first}{separator}{second}"),
        None => first.to_owned(),
    };
    let (flag, value) = match change {
        Change::Then => return ("--then", None),
        Change::Heal => return ("--heal", None),
        Change::Standby { node } => ("--standby", node.clone()),
        Change::Online { node } => ("--online", node.clone()),
        Change::NodeFail { node } => ("--node-fail", node.clone()),
        Change::Attribute { node, name, value } => ("--attribute", perhaps(&format!("{node}:{name}"), '=', value)),
        Change::Disable { constraint, service } => ("--without", perhaps(constraint, '@', service)),
        Change::Shutdown { node } => ("--shutdown", node.clone()),
        Change::Crash { node } => ("--crash", node.clone()),
        Change::Split { nodes } => ("--split", nodes.join(",")),
        Change::Outcome { number } => ("--outcome", number.to_string()),
        Change::Side { node } => ("--side", node.clone()),
        Change::DeviceFail { device } => ("--fail-device", device.clone()),
        Change::NodeUp { node } => ("--node-up", node.clone()),
        Change::NodeDown { node } => ("--node-down", node.clone()),
        Change::Inject { spec } => ("--op-inject", spec.clone()),
        Change::Quorum { present } => ("--quorum", present.to_string()),
        Change::Watchdog { present } => ("--watchdog", present.to_string()),
        Change::Ticket { ticket, action } => (ticket_flag(*action), ticket.clone()),
        Change::ResourceFail { resource, node, operation } => (failure_flag(*operation), perhaps(resource, '@', node)),
        Change::Cleanup { resource, node } => ("--cleanup", perhaps(resource, '@', node)),
        Change::Stop { resource } => ("--stop", resource.clone()),
        Change::Start { resource } => ("--start", resource.clone()),
        Change::Move { resource, node } => ("--move", format!("{resource}@{node}")),
        Change::Ban { resource, node } => ("--ban", format!("{resource}@{node}")),
        Change::Rescore { constraint, score } => ("--score", format!("{constraint}={score}")),
        Change::Meta { resource, name, value } => ("--meta", perhaps(&format!("{resource}:{name}"), '=', value)),
        Change::Property { name, value } => ("--property", perhaps(name, '=', value)),
        Change::Time { time } => ("--time", time.clone()),
        Change::AddNode { node, like } => ("--add-node", perhaps(node, '=', like)),
        Change::Scale { service, replicas } => ("--scale", format!("{service}={replicas}")),
        Change::Constrain { service, constraint } => ("--add-constraint", format!("{service}:{constraint}")),
        Change::MaxPerNode { service, tasks } => ("--max-per-node", format!("{service}={tasks}")),
        Change::ReserveCpu { service, cpus } => ("--reserve-cpu", format!("{service}={cpus}")),
        Change::ReserveMemory { service, memory } => ("--reserve-memory", format!("{service}={memory}")),
        Change::UpdateOrder { service, order } => ("--update-order", format!("{service}={}", order.name())),
        Change::ForceUpdate { service } => ("--force-update", service.clone()),
        Change::Promote { node } => ("--promote-node", node.clone()),
        Change::InstallDriver { node, driver } => ("--plugin", format!("{node}:{driver}")),
    };
    (flag, Some(value))
}

fn ticket_flag(action: TicketAction) -> &'static str {
    match action {
        TicketAction::Grant => "--ticket-grant",
        TicketAction::Revoke => "--ticket-revoke",
        TicketAction::Standby => "--ticket-standby",
        TicketAction::Activate => "--ticket-activate",
    }
}

fn failure_flag(operation: Operation) -> &'static str {
    match operation {
        Operation::Monitor => "--fail",
        Operation::Start => "--fail-start",
        Operation::Stop => "--fail-stop",
    }
}

//! All that can happen next to a settled cluster.

use base::words::list;
use base::{Text, conceal};
use itertools::Itertools;
use pacemaker_cib::ids::NodeId;
use pacemaker_scheduler::cluster::{Node, Origin};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::NodeState;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::world::Ending;
use report::{Change, EventKind, Operation};
use requirements::{Event, Scope};

use super::scene::is_alive;

/// A node that is no guest, as its own side has it.
struct Machine<'a> {
    node: &'a Node,
    state: &'a NodeState,
    side: &'a Settled,
    is_alive: bool,
}

pub(super) fn events(ending: &Ending, scope: &Scope) -> Vec<Event> {
    let machines = machines(ending);
    let alive = || machines.iter().filter(|machine| machine.is_alive);
    let mut events = Vec::new();
    for &kind in &scope.kinds {
        match kind {
            EventKind::Crash => {
                events.extend(alive().map(|it| it.event(kind, "crashes", |node| Change::Crash { node })));
            }
            EventKind::Split => {
                let has_company =
                    |it: &&Machine| it.node.is_cluster() && it.side.situation.environment.members().count() > 1;
                let split = |node| Change::Split { nodes: vec![node] };
                events.extend(alive().filter(has_company).map(|it| it.event(kind, "is cut off", split)));
            }
            EventKind::Standby => {
                let working = alive().filter(|it| it.state.standby.is_none());
                events.extend(working.map(|it| it.event(kind, "goes into standby", |node| Change::Standby { node })));
            }
            EventKind::Shutdown => {
                let staying = alive().filter(|it| it.state.online && !it.state.shutting_down);
                events.extend(staying.map(|it| it.event(kind, "shuts down", |node| Change::Shutdown { node })));
            }
            EventKind::Return => events.extend(returns(ending, &machines)),
            EventKind::Fail => events.extend(failures(ending, kind, Operation::Monitor)),
            EventKind::FailStart => events.extend(failures(ending, kind, Operation::Start)),
            EventKind::FailStop => events.extend(failures(ending, kind, Operation::Stop)),
            EventKind::Site => events.extend(site_losses(&alive().collect_vec(), &scope.site_attribute)),
            EventKind::FenceDevice => events.extend(device_failures(ending.leader())),
        }
    }
    events
}

fn machines(ending: &Ending) -> Vec<Machine<'_>> {
    let cluster = &ending.leader().analysis.schedule.cluster;
    let machine = |&id: &NodeId| {
        let name = &cluster.nodes[id].name;
        let side = ending.sides.iter().find(|side| side.situation.environment.holds(name))?;
        let Schedule { cluster, state, .. } = &side.analysis.schedule;
        let id = cluster.node_named(name).filter(|&id| !cluster.nodes[id].is_guest())?;
        let is_alive = side.situation.environment.is_alive() && is_alive(side, id);
        Some(Machine { node: &cluster.nodes[id], state: &state.nodes[id], side, is_alive })
    };
    cluster.nodes_by_name().iter().filter_map(machine).collect()
}

impl Machine<'_> {
    fn event(&self, kind: EventKind, words: &str, change: fn(String) -> Change) -> Event {
        let name = &self.node.name;
        let (text, changes) = (format!("{name} {words}"), vec![change(name.to_string())]);
        Event { kind, text, place: Some(name.clone()), subject: None, changes }
    }
}

/// A node that was cut off can start again with its network mended, or without.
fn returns(ending: &Ending, machines: &[Machine]) -> Vec<Event> {
    let (kind, mut events) = (EventKind::Return, Vec::new());
    if ending.living().count() > 1 {
        events.push(Event {
            kind,
            text: Change::Heal.to_string(),
            place: None,
            subject: None,
            changes: vec![Change::Heal],
        });
    }
    for machine in machines {
        let event = |words| machine.event(kind, words, |node| Change::Online { node });
        let is_apart = ending.sides.len() > 1 && !std::ptr::eq(machine.side, ending.leader());
        if machine.is_alive {
            events.extend(machine.state.standby.map(|_| event("leaves standby")));
        } else if is_apart {
            let mended = event("returns");
            events.push(Event { changes: [&[Change::Heal], &mended.changes[..]].concat(), ..mended });
            events.push(event("starts again while cut off"));
        } else {
            events.push(event("returns"));
        }
    }
    events
}

/// A failed start elsewhere comes about as two events: one that moves the resource there, and this.
fn failures(ending: &Ending, kind: EventKind, operation: Operation) -> Vec<Event> {
    let mut events = Vec::new();
    for side in ending.living() {
        let Schedule { cluster, state, .. } = &side.analysis.schedule;
        for (resource, own) in cluster.resources.iter().zip(&state.resources) {
            // The cluster neither starts nor stops what it does not manage.
            let can_fail =
                resource.is_primitive() && !own.has_failed() && (operation == Operation::Monitor || own.is_managed());
            // The controller drops a connection by itself, which cannot fail.
            let can_fail = can_fail && !(operation == Operation::Stop && resource.is_connection());
            let is_anonymous = resource.origin == Origin::Configured && !resource.settings.unique;
            let name = if is_anonymous { &resource.definition.id } else { &resource.name };
            for &node in own.active_on.iter().filter(|&&node| can_fail && is_alive(side, node)) {
                let node = &cluster.nodes[node].name;
                let change =
                    Change::ResourceFail { resource: name.to_string(), node: Some(node.to_string()), operation };
                let (text, place, subject) = (change.to_string(), Some(node.clone()), Some(name.clone()));
                events.push(Event { kind, text, place, subject, changes: vec![change] });
            }
        }
    }
    events
}

fn site_losses(alive: &[&Machine], attribute: &str) -> Vec<Event> {
    let site_of = |machine: &Machine| machine.node.attributes.get(attribute).map(Text::from);
    let loss = |site: Text| {
        let nodes = alive.iter().filter(|it| site_of(it).as_ref() == Some(&site)).map(|it| &it.node.name).collect_vec();
        let is_public = conceal::compared(attribute, &site) == site;
        let name = if is_public { format!("{attribute}={site}") } else { format!("the {attribute} of {}", nodes[0]) };
        Event {
            kind: EventKind::Site,
            text: format!("{name} is lost ({})", list(&nodes)),
            place: Some(name.into()),
            subject: None,
            changes: nodes.into_iter().map(|node| Change::Crash { node: node.to_string() }).collect(),
        }
    };
    alive.iter().filter_map(|machine| site_of(machine)).unique().map(loss).collect()
}

fn device_failures(side: &Settled) -> Vec<Event> {
    let devices = side.analysis.schedule.cluster.resources.iter().filter(|it| it.is_fence_device() && !it.is_orphan());
    let sound = devices
        .map(|it| &it.definition.id)
        .unique()
        .filter(|&id| !side.situation.environment.failing_devices.contains(id));
    let failure = |device: &Text| Event {
        kind: EventKind::FenceDevice,
        text: format!("the fence device {device} stops working"),
        place: None,
        subject: Some(device.clone()),
        changes: vec![Change::DeviceFail { device: device.to_string() }],
    };
    sound.map(failure).collect()
}

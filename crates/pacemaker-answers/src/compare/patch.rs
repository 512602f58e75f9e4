//! One difference in state, as it is applied to the earlier CIB.

use std::sync::Arc;

use base::Text;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Cib, NodeStatus, Ticket};
use pacemaker_cib::ids::base_name;
use pacemaker_simulate::situation::Situation;

/// In the order in which they are suspected. Where a resource runs is more often an effect than a cause.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Patch {
    Quorum,
    /// All of a node's entry, since its history and attributes go with its membership.
    Node(Text),
    Ticket(Text),
    /// Of a node, and by name.
    Attribute(Text, Text),
    /// Histories that differ in their failures, and the fail counts with them.
    Failures(Histories),
    Time,
    Release,
    Dc,
    Activity(Histories),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Histories {
    /// Without instance numbers, and in order.
    pub resources: Vec<Text>,
    pub nodes: Arc<Vec<Text>>,
}

impl Patch {
    pub(super) fn is_likely_cause(&self) -> bool {
        *self <= Patch::Time
    }

    pub(super) fn apply(&self, situation: &mut Situation, later: &Situation) {
        if *self == Patch::Time {
            return situation.clock.now = later.clock.now;
        }
        let (cib, new) = (situation.cib_mut(), &*later.cib);
        match self {
            Patch::Quorum => (cib.have_quorum, cib.had_quorum) = (new.have_quorum, new.had_quorum),
            Patch::Dc => cib.dc_id.clone_from(&new.dc_id),
            Patch::Node(node) => *cib.node_status(node) = new.status.node(node).cloned().unwrap_or_default(),
            Patch::Ticket(id) => {
                cib.status.tickets.retain(|ticket| ticket.id != *id);
                cib.status.tickets.extend(ticket(new, id).cloned());
            }
            Patch::Attribute(node, name) => {
                copy_attributes(cib.node_status(node), new.status.node(node), &|it| it == name);
            }
            Patch::Failures(Histories { resources, nodes }) | Patch::Activity(Histories { resources, nodes }) => {
                let is_meant = |name: &str| resources.binary_search_by(|it| it.as_str().cmp(base_name(name))).is_ok();
                for node in nodes.iter() {
                    let (status, newer) = (cib.node_status(node), new.status.node(node));
                    copy_attributes(status, newer, &|name| counted_resource(name).is_some_and(is_meant));
                    let histories = Arc::make_mut(&mut status.history);
                    histories.retain(|history| !is_meant(&history.id));
                    histories
                        .extend(newer.iter().flat_map(|it| it.history.iter()).filter(|it| is_meant(&it.id)).cloned());
                }
            }
            Patch::Time | Patch::Release => {}
        }
    }
}

fn copy_attributes(status: &mut NodeStatus, from: Option<&NodeStatus>, is_meant: &dyn Fn(&str) -> bool) {
    status.remove_attributes(is_meant);
    pairs(from).filter(|pair| is_meant(&pair.name)).for_each(|pair| status.set_attribute(&pair.name, &pair.value));
}

pub(super) fn ticket<'a>(cib: &'a Cib, id: &str) -> Option<&'a Ticket> {
    cib.status.tickets.iter().find(|ticket| ticket.id == id)
}

/// The resource whose failures an attribute counts.
pub(crate) fn counted_resource(attribute: &str) -> Option<&str> {
    let subject = attribute.strip_prefix("fail-count-").or(attribute.strip_prefix("last-failure-"))?;
    subject.split('#').next().map(base_name)
}

pub(super) fn pairs(status: Option<&NodeStatus>) -> impl Iterator<Item = &Setting> {
    status.into_iter().flat_map(|status| &status.attributes).flat_map(|set| &set.pairs)
}

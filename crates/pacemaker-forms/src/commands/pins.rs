//! The constraints that `crm_resource` makes for a move or a ban, whichever shell asks it to.

use base::prefixes::{ban_id, move_id};
use input::element::Element;

use super::{Applied, Editor, Fault};
use crate::text::{Word, put};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pin {
    Move,
    Ban,
}

pub(crate) fn depends_on_time() -> Fault {
    Fault::unread("its effect depends on when it was run")
}

impl Editor<'_> {
    /// Refuses a resource that a whole configuration lacks.
    pub(crate) fn check_resource(&self, id: &str) -> Applied {
        if self.is_whole() { self.resource(id).map(drop) } else { Ok(()) }
    }

    /// `role` is `Started`, or `Promoted`.
    pub(crate) fn pin(&mut self, kind: Pin, resource: &Word, node: Option<&Word>, role: &str) -> Applied {
        let node = node.ok_or_else(|| Fault::unread("its effect depends on where the resource was running"))?;
        self.check_resource(&resource.text)?;
        self.check_node(&node.text)?;
        let ban = ban_id(&resource.text, &node.text);
        let (id, score) = match kind {
            Pin::Move => (move_id(&resource.text), "INFINITY"),
            Pin::Ban => (ban.clone(), "-INFINITY"),
        };
        let mut location =
            Element::new("rsc_location", self.span).with("id", &id).with("role", role).with("score", score);
        put(&mut location, "rsc", resource);
        put(&mut location, "node", node);
        if kind == Pin::Move {
            self.remove_constraints(&|old| old.id() == id || old.id() == ban);
        }
        let constraints = self.items_mut("constraints");
        match constraints.iter_mut().find(|old| old.id() == id) {
            Some(old) => *old = location,
            None => constraints.push(location),
        }
        Ok(())
    }

    /// Removes what moves and bans have left for a resource, on one node or on all.
    pub(crate) fn unpin(&mut self, resource: &Word, node: Option<&Word>) -> Applied {
        self.check_resource(&resource.text)?;
        let (preference, ban) = (move_id(&resource.text), ban_id(&resource.text, ""));
        let is_on = |element: &Element, node: &Word| element.get("node").or(element.get("value")) == Some(&node.text);
        self.remove_constraints(&|old| {
            (old.id() == preference || (old.id().starts_with(ban.as_str()) && old.get("rsc") == Some(&resource.text)))
                && node.is_none_or(|node| old.descendants().any(|element| is_on(element, node)))
        });
        Ok(())
    }
}

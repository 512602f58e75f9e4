//! What the tools learn from an agent's metadata, as far as it can be known without that.

use base::words::is_among;
use input::element::Element;

/// The agents of resource-agents, Pacemaker, DRBD, SAPHanaSR, PAF, OVN and SQL Server that have a `promote` action.
const PROMOTABLE: &[&str] = &[
    "Stateful", "SAPHana", "SAPHanaController", "SAPInstance", "ag", "conntrackd", "db2", "drbd", "galera", "mariadb",
    "mpathpersist", "mysql", "ovndb-servers", "pgsql", "pgsqlms", "rabbitmq-server-ha", "redis", "sg_persist",
];

/// Whether a primitive's agent can be promoted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promotion {
    Possible,
    /// It is none that is known to.
    Unlikely,
    /// Its class rules that out, or its metadata says so in a way that pcs heeds.
    Impossible,
}

impl Promotion {
    pub(crate) fn of(primitive: &Element) -> Promotion {
        let is_for_promoted = |operation: &Element| {
            operation.get("name") == Some("promote") || matches!(operation.get("role"), Some("Promoted" | "Master"))
        };
        if primitive.get("class").is_some_and(|class| class != "ocf") {
            Promotion::Impossible
        } else if is_among(primitive.get("type").unwrap_or_default(), PROMOTABLE) {
            Promotion::Possible
        } else if primitive.get("provider") == Some("pacemaker") && primitive.child("operations").is_some() {
            // Without operations it may be a stand-in.
            Promotion::Impossible
        } else if primitive.children_named("operations").flat_map(|all| &all.children).any(is_for_promoted) {
            Promotion::Possible
        } else {
            Promotion::Unlikely
        }
    }
}

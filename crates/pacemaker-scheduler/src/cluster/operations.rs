//! How an operation is configured, and what its failure calls for.

use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::cib::{OperationDef, Task};
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Context;
use pacemaker_cib::time::NextChange;

use super::options::lowercase;
use super::{Cluster, Management};

/// Ordered by severity: of several failures, the gravest decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnFail {
    #[default]
    Ignore,
    Demote,
    Restart,
    /// Fence a remote node if possible, and connect to it again.
    ResetRemote,
    RestartContainer,
    Ban,
    Block,
    Stop,
    Standby,
    Fence,
}

impl Cluster {
    /// The `<op>` entries that configure an operation, best match first, enabled or not.
    pub fn operation_entries(
        &self,
        resource: ResourceId,
        task: &Task,
        interval_ms: u32,
    ) -> impl Iterator<Item = &OperationDef> {
        let operations = &self.resources[resource].definition.operations;
        let migrates = matches!(task, Task::MigrateTo | Task::MigrateFrom);
        let exact = operations.iter().filter(move |op| op.name == task.name() && op.interval_ms == interval_ms);
        exact.chain(operations.iter().filter(move |op| migrates && op.name == "migrate" && op.interval_ms == 0))
    }

    /// The operation's own settings, then its meta-attributes, then the defaults.
    pub fn operation_meta(&self, resource: ResourceId, task: &Task, interval_ms: u32) -> Attributes {
        let definition = &self.resources[resource].definition;
        let context = Context { operation: Some((task.name(), interval_ms)), ..self.agent_context(definition) };
        let next = &mut NextChange::default();
        let mut meta = Attributes::default();
        if let Some(op) = self.operation_entries(resource, task, interval_ms).next() {
            meta.fill(&op.meta, None, &context, next);
            meta.overrule(&op.settings);
        }
        meta.fill(&self.cib.operation_defaults, None, &context, next);
        meta
    }

    /// What a failure of this operation calls for, given how the resource is managed by now.
    pub fn on_fail(&self, id: ResourceId, task: &Task, interval_ms: u32, management: Management) -> OnFail {
        let resource = &self.resources[id];
        let is_probe = *task == Task::Monitor && interval_ms == 0;
        let loses_remote_node = self.connected_node(id).is_some_and(|node| self.nodes[node].is_remote())
            && !is_probe
            && *task != Task::Start;
        let configured = self.configured_on_fail(id, task, interval_ms);
        match configured {
            _ if loses_remote_node && management != Management::Managed => OnFail::Stop,
            Some(on_fail) => on_fail,
            None if resource.launcher.is_some() => OnFail::RestartContainer,
            None if loses_remote_node => OnFail::ResetRemote,
            None if *task != Task::Stop => OnFail::Restart,
            None if self.options.fencing => OnFail::Fence,
            None => OnFail::Block,
        }
    }

    fn configured_on_fail(&self, id: ResourceId, task: &Task, interval_ms: u32) -> Option<OnFail> {
        let meta = self.operation_meta(id, task, interval_ms);
        let value = meta.get("on-fail").or_else(|| self.borrowed_on_fail(id).filter(|_| *task == Task::Demote));
        let may_demote = self
            .operation_entries(id, task, interval_ms)
            .next()
            .is_some_and(|op| op.name == "promote" || watches_promoted_role(op));
        match lowercase(value).as_str() {
            "standby" | "demote" | "stop" if *task == Task::Stop => None,
            "ignore" | "nothing" => Some(OnFail::Ignore),
            "demote" if may_demote => Some(OnFail::Demote),
            "restart" => Some(OnFail::Restart),
            "restart-container" => self.resources[id].launcher.and(Some(OnFail::RestartContainer)),
            "migrate" => Some(OnFail::Ban),
            "block" => Some(OnFail::Block),
            "fence" if self.options.fencing => Some(OnFail::Fence),
            "fence" | "stop" => Some(OnFail::Stop),
            "standby" => Some(OnFail::Standby),
            _ => None,
        }
    }

    /// A demotion with no `on-fail` takes that of the promoted role's monitor.
    fn borrowed_on_fail(&self, resource: ResourceId) -> Option<&str> {
        let operations = self.resources[resource].definition.operations.iter();
        let monitors = operations.filter(|op| op.enabled && watches_promoted_role(op));
        monitors.filter_map(|op| op.settings.get("on-fail")).rfind(|value| !value.eq_ignore_ascii_case("demote"))
    }
}

fn watches_promoted_role(op: &OperationDef) -> bool {
    op.name == "monitor" && op.interval_ms > 0 && op.role == Some(Role::Promoted)
}

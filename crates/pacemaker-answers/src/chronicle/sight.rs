//! What one state shows, by name. Nothing is scheduled for it.

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use pacemaker_cib::cib::{self, Execution, Operation, ResourceHistory};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_cib::role::Role;
use pacemaker_logs::{Exit, ExitReason, LoggedTask};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::state::{Failure, Standby, State};
use pacemaker_simulate::what_if::layout::unit_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::record::OpenState;

pub(super) struct Sight {
    pub open: OpenState,
    pub cluster: Cluster,
    pub state: State,
    pub dc: Option<Text>,
    pub nodes: Vec<NodeSight>,
    pub units: Vec<Unit>,
    /// A site is absent while nothing is known of it, as after a cleanup or during an operation.
    pub posts: FxHashMap<Site, Post>,
    pub failures: Vec<FailedOperation>,
    pub fail_counts: FxHashSet<Site>,
}

/// A unit on a node. Inside a bundle, the node is the container's host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub unit: Text,
    pub node: Text,
}

/// A primitive as configured, with all its instances.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unit {
    pub name: Text,
    /// The top-level resource. An orphan has none.
    pub service: Option<Text>,
    /// The most that its target-role, and those before it in its group, allow.
    pub wish: Standing,
    pub is_cloned: bool,
    pub is_fence_device: bool,
}

/// From the least to the most useful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    #[default]
    Stopped,
    Failed,
    Running,
    Promoted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Post {
    pub standing: Standing,
    pub is_node_up: bool,
    /// The latest operation that changed the standing.
    pub deed: Option<Deed>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Deed {
    pub task: LoggedTask,
    pub call_id: i64,
    pub begun: Option<i64>,
    pub seconds: i64,
}

#[derive(Clone, Debug)]
pub(super) struct FailedOperation {
    pub site: Site,
    pub deed: Deed,
    pub is_probe: bool,
    pub exit: Exit,
    pub reason: Option<ExitReason>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct NodeSight {
    pub name: Text,
    pub id: Text,
    pub presence: Presence,
    /// It must be fenced.
    pub is_unclean: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Online,
    Standby,
    Maintenance,
    ShuttingDown,
    /// It went without shutting down.
    Lost,
    /// The DC has not heard of it since the cluster started.
    Unseen,
    Offline,
}

impl Presence {
    pub(super) fn is_up(self) -> bool {
        !matches!(self, Presence::Lost | Presence::Unseen | Presence::Offline)
    }
}

impl Standing {
    pub(super) fn serves(self) -> bool {
        self >= Standing::Running
    }
}

impl Post {
    pub(super) fn says_the_same(&self, other: &Post) -> bool {
        (self.standing, self.is_node_up, self.deed) == (other.standing, other.is_node_up, other.deed)
    }
}

impl Deed {
    fn of(task: LoggedTask, operation: &Operation) -> Deed {
        let begun = operation.changed_at.map(|at| at.0).filter(|&at| at > 0);
        Deed { task, call_id: operation.call_id, begun, seconds: i64::from(operation.duration_ms / 1000) }
    }

    pub(super) fn ended(self) -> Option<i64> {
        Some(self.begun?.saturating_add(self.seconds))
    }
}

impl Sight {
    /// Fails only past a limit.
    pub(super) fn of(open: OpenState) -> Result<Sight, Diagnostic> {
        let (cib, clock) = (Arc::clone(&open.situation.cib), open.situation.clock.clone());
        let mut cluster = Cluster::build(cib, clock, &mut Vec::new())?;
        let state = State::read(&mut cluster)?;
        let reader = Reader { cluster: &cluster, state: &state };
        let dc = cluster.nodes.iter().find(|node| Some(&node.id) == cluster.cib.dc_id.as_ref());
        let machines = cluster.node_ids().filter(|&node| !cluster.nodes[node].is_replica());
        Ok(Sight {
            dc: dc.map(|node| node.name.clone()),
            nodes: machines.map(|node| reader.node(node)).collect(),
            units: reader.units(),
            posts: reader.posts(),
            failures: state.failures.iter().filter_map(|failure| reader.failure(failure)).collect(),
            fail_counts: reader.fail_counts(),
            open,
            cluster,
            state,
        })
    }

    pub(super) fn node(&self, name: &str) -> Option<&NodeSight> {
        self.nodes.iter().find(|node| node.name == name)
    }

    /// It is true inside a bundle, whose histories come and go with its containers.
    pub(super) fn has_history(&self, site: &Site) -> bool {
        self.posts.contains_key(site) || self.cluster.cib.status.history(&site.node, &site.unit).is_some()
    }

    pub(super) fn is_up(&self, name: &str) -> bool {
        self.node(name).is_some_and(|node| node.presence.is_up())
    }
}

struct Reader<'a> {
    cluster: &'a Cluster,
    state: &'a State,
}

impl<'a> Reader<'a> {
    fn node(&self, id: NodeId) -> NodeSight {
        let (node, state) = (&self.cluster.nodes[id], &self.state.nodes[id]);
        let status = self.cluster.cib.status.node(&node.name);
        let has_failed_connection = node.connection().is_some_and(|it| self.state.resources[it].has_failed());
        let is_expected = status.is_some_and(|status| status.expected.as_deref() == Some("member"));
        let presence = if state.online {
            match state.standby {
                _ if state.shutting_down => Presence::ShuttingDown,
                _ if state.maintenance => Presence::Maintenance,
                Some(Standby::Requested | Standby::AfterFailure(_)) => Presence::Standby,
                Some(Standby::Pending) | None => Presence::Online,
            }
        } else if node.is_cluster() && status.is_none_or(|status| status.member.is_none()) {
            Presence::Unseen
        } else if state.unclean || (has_failed_connection && !state.was_fenced) || (is_expected && !state.shutting_down)
        {
            Presence::Lost
        } else {
            Presence::Offline
        };
        let span = status.map_or(node.span, |status| status.span);
        NodeSight { name: node.name.clone(), id: node.id.clone(), presence, is_unclean: state.unclean, span }
    }

    fn primitives(&self) -> impl Iterator<Item = (ResourceId, &'a Text)> + use<'a> {
        let cluster = self.cluster;
        let primitives = cluster.resource_ids().filter(move |&id| cluster.resources[id].is_primitive());
        primitives.filter_map(move |id| Some((id, unit_name(cluster, id)?)))
    }

    fn units(&self) -> Vec<Unit> {
        let (mut units, mut seen) = (Vec::<Unit>::new(), FxHashSet::default());
        for (id, name) in self.primitives().filter(|(_, name)| seen.insert(*name)) {
            let (resource, root) = (&self.cluster.resources[id], &self.cluster.resources[self.cluster.root(id)]);
            let service = if root.is_orphan() { None } else { Some(root.name.clone()) };
            let own = match resource.settings.target_role {
                _ if service.is_none() || self.cluster.options.stop_all => Standing::Stopped,
                Role::Stopped => Standing::Stopped,
                Role::Unpromoted => Standing::Running,
                _ => Standing::Promoted,
            };
            let wish = units.last().filter(|last| last.service == service).map_or(own, |last| own.min(last.wish));
            let (is_cloned, is_fence_device) = (root.is_collective(), resource.is_fence_device());
            units.push(Unit { name: name.clone(), service, wish, is_cloned, is_fence_device });
        }
        units
    }

    fn host(&self, node: NodeId) -> Option<NodeId> {
        self.cluster.nodes[node].container().map_or(Some(node), |it| self.state.current_node(self.cluster, it))
    }

    fn site(&self, unit: &Text, node: NodeId) -> Option<Site> {
        Some(Site { unit: unit.clone(), node: self.cluster.nodes[self.host(node)?].name.clone() })
    }

    fn histories(&self, node: NodeId) -> &'a [ResourceHistory] {
        self.cluster.cib.status.node(&self.cluster.nodes[node].name).map_or(&[], |status| &status.history[..])
    }

    /// By the name that histories and fail counts use.
    fn units_by_history(&self) -> FxHashMap<&'a str, &'a Text> {
        self.primitives().map(|(id, unit)| (self.cluster.resources[id].base_name(), unit)).collect()
    }

    fn posts(&self) -> FxHashMap<Site, Post> {
        let (units, mut posts, mut pending) = (self.units_by_history(), FxHashMap::<Site, Post>::default(), Vec::new());
        for node in self.cluster.node_ids() {
            let is_node_up = self.host(node).is_some_and(|host| self.state.nodes[host].online);
            for history in self.histories(node).iter().filter(|history| !history.operations.is_empty()) {
                let Some(site) = units.get(base_name(&history.id)).and_then(|unit| self.site(unit, node)) else {
                    continue;
                };
                if history.operations.iter().any(|op| op.execution == Some(Execution::Pending) && op.interval_ms == 0) {
                    pending.push(site.clone());
                }
                let post = posts.entry(site).or_insert(Post { is_node_up, span: history.span, ..Post::default() });
                for operation in &history.operations {
                    if let Some(deed) = sound_deed(operation)
                        && post.deed.is_none_or(|known| known.call_id < deed.call_id)
                    {
                        (post.deed, post.span) = (Some(deed), operation.span);
                    }
                }
            }
        }
        for (id, unit) in self.primitives() {
            for &node in &self.state.resources[id].active_on {
                if let Some(post) = self.site(unit, node).and_then(|site| posts.get_mut(&site)) {
                    post.standing = post.standing.max(self.standing(id, node));
                }
            }
        }
        self.add_stopped_replicas(&mut posts);
        for site in &pending {
            posts.remove(site);
        }
        posts
    }

    fn standing(&self, id: ResourceId, node: NodeId) -> Standing {
        let own = &self.state.resources[id];
        let is_its_failure = |failure: &Failure| (failure.resource, failure.node) == (id, node);
        match own.role {
            _ if own.has_failed() && !own.ignores_failure && self.state.failures.iter().any(is_its_failure) => {
                Standing::Failed
            }
            Role::Promoted => Standing::Promoted,
            _ => Standing::Running,
        }
    }

    /// The history of what ran inside a container goes with the container.
    fn add_stopped_replicas(&self, posts: &mut FxHashMap<Site, Post>) {
        let is_bundled = |&(id, _): &(ResourceId, &Text)| self.cluster.bundle_of(id).is_some();
        for (_, unit) in self.primitives().filter(is_bundled) {
            for (node, state) in self.cluster.nodes.iter().zip(&self.state.nodes).filter(|(it, _)| !it.is_guest()) {
                let site = Site { unit: unit.clone(), node: node.name.clone() };
                posts.entry(site).or_insert(Post { is_node_up: state.online, ..Post::default() });
            }
        }
    }

    fn failure(&self, failure: &Failure) -> Option<FailedOperation> {
        let resource = &self.cluster.resources[failure.resource];
        // A bundle's container or connection fails for the bundle.
        let root = self.cluster.root(failure.resource);
        let unit = unit_name(self.cluster, failure.resource)
            .or_else(|| self.cluster.primitives_in(root).find_map(|id| unit_name(self.cluster, id)))
            .unwrap_or(&resource.name);
        let mut operations = self.histories(failure.node).iter().flat_map(|history| &history.operations);
        let operation = operations.find(|operation| operation.span == failure.span)?;
        Some(FailedOperation {
            site: self.site(unit, failure.node)?,
            deed: Deed::of(LoggedTask::named(failure.task.name())?, operation),
            is_probe: operation.is_probe(),
            exit: if failure.execution == Execution::TimedOut { Exit::TimedOut } else { Exit::Code(failure.exit_code) },
            reason: failure.exit_reason.as_deref().map(ExitReason::of).filter(ExitReason::says_anything),
            span: failure.span,
        })
    }

    fn fail_counts(&self) -> FxHashSet<Site> {
        let (units, mut sites) = (self.units_by_history(), FxHashSet::default());
        for node in self.cluster.node_ids() {
            let records = self.state.nodes[node].fail_records.iter().filter(|record| !record.value.is_zero());
            sites.extend(records.filter_map(|record| self.site(units.get(base_name(&record.resource))?, node)));
        }
        sites
    }
}

fn sound_deed(operation: &Operation) -> Option<Deed> {
    if operation.task == cib::Task::Monitor
        || operation.execution != Some(Execution::Done)
        || operation.exit_code != Some(cib::exit_code::OK)
    {
        return None;
    }
    Some(Deed::of(LoggedTask::named(operation.task.name())?, operation))
}

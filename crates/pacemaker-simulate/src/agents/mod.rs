//! Small models of the resource agents that decide promotion.
//!
//! A model says what its agent would have set, given the state of each copy of the data. A value is written only when
//! the model's word changes, so what the input shows stands until something happens to change it.

mod drbd;
mod galera;
mod hana;
mod pgsql;
mod pgsqlms;
mod reading;
mod reason;
mod redis;
mod replication;
mod stateful;
mod writing;

use std::fmt::Debug;
use std::sync::Arc;

use base::Text;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::cib::{Agent, Cib, Definition, Task, Viewpoint};
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_bool;
use pacemaker_scheduler::cluster::Cloning;

use self::reading::Given;
pub use self::reason::Reason;
pub(crate) use self::replication::{Action, Replication, holder};
use self::replication::{Data, Member};

/// What the models remember. It is read from the CIB when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct Agents {
    /// In order of the primitive's name.
    replications: Option<Arc<Vec<Replication>>>,
}

/// Something that a model has put into the CIB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modelled {
    pub source: Source,
    pub reason: Reason,
}

/// The agent that a model stands for, and the release whose source it follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub agent: &'static str,
    pub release: &'static str,
}

/// One agent, with the parameters of one primitive.
trait Model: Debug + Send + Sync {
    fn source(&self) -> Source;

    /// The promotion score of a member.
    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason);

    /// The other node attributes that the agent keeps for a member. The names do not depend on its state.
    fn attributes(&self, _replication: &Replication, _member: &Member) -> Vec<Attribute> {
        Vec::new()
    }

    /// Whether the standby with the newest data takes over, which no input can foretell.
    fn elects_by_data(&self) -> bool {
        false
    }

    fn lifetime_of_score(&self) -> Lifetime {
        Lifetime::UntilReboot
    }

    /// What an action does to the data, before the member's role changes. An error makes the action fail.
    fn act(&self, _replication: &mut Replication, _at: usize, _action: Action) -> Result<(), Reason> {
        Ok(())
    }

    /// Time passes: copies catch up or fall behind. Gives the members whose monitor fails.
    fn monitor(&self, replication: &mut Replication) -> Vec<(usize, Reason)> {
        replication.follow_primary();
        Vec::new()
    }

    /// The only nodes on which a fence handler lets the clone be promoted, if it has stepped in.
    fn fence_rule(&self, _replication: &Replication) -> Option<Vec<Text>> {
        None
    }

    /// Takes in what the agent's own records in the input tell. Nothing if the set-up is beyond the model.
    fn read(&self, _replication: &mut Replication, _given: &Given) -> Option<()> {
        Some(())
    }

    /// A permanent node attribute that marks a node as having a copy, even while it is down.
    fn mark_of_member(&self) -> Option<Text> {
        None
    }

    /// The node attributes and cluster properties that tell whether a member is in sync, the most trusted first.
    fn sync_records(&self, _member: &Member) -> Vec<Text> {
        Vec::new()
    }

    /// What the value of such a record means.
    fn is_in_sync_by(&self, _value: &str) -> Option<bool> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Value {
    Set(Text),
    Unset,
    /// The agent leaves it as it was.
    Kept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lifetime {
    UntilReboot,
    Forever,
}

struct Attribute {
    name: Text,
    value: Value,
    lifetime: Lifetime,
}

impl Value {
    fn score(score: i64) -> Value {
        Value::Set(Score::new(score).to_string().into())
    }

    fn ban() -> Value {
        Value::score(Score::BAN.value().into())
    }
}

impl Attribute {
    fn transient(name: Text, value: Option<&str>) -> Attribute {
        Attribute {
            name,
            value: value.map_or(Value::Unset, |it| Value::Set(it.into())),
            lifetime: Lifetime::UntilReboot,
        }
    }
}

/// What a model is made from.
struct Primitive<'a> {
    id: &'a str,
    parameters: Attributes,
    cloning: Cloning,
}

impl Primitive<'_> {
    /// Off by default. Nothing if the value cannot be read, as when another tool has masked it.
    fn is_on(&self, parameter: &str) -> Option<bool> {
        self.parameters.get(parameter).map_or(Some(false), parse_bool)
    }
}

/// Gives nothing if the parameters cannot be read, or leave the agent without replication.
type Maker = fn(&Primitive) -> Option<Arc<dyn Model>>;

fn maker_for(agent: &Agent) -> Option<Maker> {
    if !agent.is_ocf() {
        return None;
    }
    Some(match (agent.provider.as_deref()?, agent.kind.as_str()) {
        ("pacemaker", "Stateful") => stateful::model,
        ("linbit", "drbd") => drbd::model,
        // Red Hat installs them under its usual provider.
        ("suse" | "heartbeat", "SAPHana") => hana::classic,
        ("suse" | "heartbeat", "SAPHanaController") => hana::controller,
        ("heartbeat", "pgsql") => pgsql::model,
        ("heartbeat", "pgsqlms") => pgsqlms::model,
        ("heartbeat", "galera") => galera::model,
        ("heartbeat", "redis") => redis::model,
        _ => return None,
    })
}

impl Agents {
    /// The model of a primitive's agent, if it has one.
    pub fn source_of(&self, primitive: &str) -> Option<Source> {
        self.position(primitive).map(|at| self.all()[at].model.source())
    }

    pub fn elects_by_data(&self, primitive: &str) -> bool {
        self.position(primitive).is_some_and(|at| self.all()[at].model.elects_by_data())
    }

    /// The models in use, with repeats.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.all().iter().map(|it| it.model.source())
    }

    /// The primitives that are taken to be healthy and synchronised, as the input does not show how they are.
    pub fn assumed_healthy(&self) -> impl Iterator<Item = &str> + Clone {
        self.all().iter().filter(|it| it.is_assumed_healthy).map(|it| it.primitive.as_str())
    }

    /// Why a node attribute has its value, or has none, if a model is behind that.
    pub fn attribute(&self, node: &str, name: &str) -> Option<Modelled> {
        self.all().iter().find_map(|replication| {
            let member = replication.members.iter().find(|member| member.node == node)?;
            let note = member.notes.iter().find(|note| note.name == name && note.is_written)?;
            Some(Modelled { source: replication.model.source(), reason: note.reason })
        })
    }

    /// Why an operation has failed, if a model made it fail.
    pub fn failure(&self, primitive: &str, node: &str, task: &Task) -> Option<Modelled> {
        let replication = &self.all()[self.position(primitive)?];
        let failure = replication.failures.iter().rfind(|it| it.node == node && it.task == *task)?;
        Some(Modelled { source: replication.model.source(), reason: failure.reason })
    }

    /// The model that has added this constraint, if one has.
    pub fn constraint(&self, id: &str) -> Option<Source> {
        let replication = self.all().iter().find(|it| it.rule.is_written && it.rule_id() == id)?;
        Some(replication.model.source())
    }

    /// Whether a model looks after the node attribute.
    pub fn sets(&self, name: &str) -> bool {
        self.all().iter().any(|replication| replication.names.iter().any(|it| it == name))
    }

    /// Whether the CIB has to be read before anything can happen to it.
    pub(crate) fn await_reading(&self, cib: &Cib) -> bool {
        let has_model = |part: &Definition| part.agent().and_then(maker_for).is_some();
        self.replications.is_none()
            && cib.viewpoint == Viewpoint::Cluster
            && cib.resources.iter().any(|definition| definition.any(&has_model))
    }

    pub(crate) fn position(&self, primitive: &str) -> Option<usize> {
        self.all().binary_search_by(|it| it.primitive.as_str().cmp(primitive)).ok()
    }

    pub(crate) fn all(&self) -> &[Replication] {
        self.replications.as_ref().map_or(&[], |all| &all[..])
    }

    pub(crate) fn all_mut(&mut self) -> &mut [Replication] {
        self.replications.as_mut().map(|all| &mut Arc::make_mut(all)[..]).unwrap_or_default()
    }
}

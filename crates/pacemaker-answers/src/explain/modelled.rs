//! Marking what comes from the model of an agent, and not from the input.

use base::prefixes::promotion_score_name;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::state::Failure;
use pacemaker_simulate::agents::{Modelled, Reason, Source};

use super::{Explainer, Fact};

impl Explainer<'_> {
    /// Why the attribute has its value on the node, or has none, if a model is behind that.
    pub(super) fn modelled_attribute(self, node: NodeId, name: &str) -> Option<Fact> {
        self.analysis.agents.attribute(self.node_name(node), name).map(by_model)
    }

    pub(super) fn modelled_promotion_score(self, instance: ResourceId, node: NodeId) -> Option<Fact> {
        let name = promotion_score_name(self.name(self.lead(instance)));
        self.modelled_attribute(self.attribute_holder(instance, node), &name)
    }

    /// The same as a clause for a headline.
    pub(super) fn modelled_ground(self, node: NodeId, name: &str) -> Option<String> {
        let modelled = self.analysis.agents.attribute(self.node_name(node), name)?;
        Some(format!(", as {} (by the model of its agent)", clause(modelled.reason)))
    }

    pub(super) fn modelled_failure(self, failure: &Failure) -> Option<Fact> {
        let primitive = self.cluster.resources[failure.resource].base_name();
        let modelled = self.analysis.agents.failure(primitive, self.node_name(failure.node), &failure.task);
        modelled.filter(|_| failure.span.is_nowhere()).map(by_model)
    }

    pub(super) fn modelled_constraint(self, id: &str) -> Option<Fact> {
        let Source { agent, release } = self.analysis.agents.constraint(id)?;
        Some(Fact::new(format!(
            "That is by the model of {agent} ({release}): its fence handler sets this rule on losing a peer, and lifts it once the peer has caught up."
        )))
    }
}

fn by_model(Modelled { source: Source { agent, release }, reason }: Modelled) -> Fact {
    let fact = Fact::new(format!("That is by the model of {agent} ({release}): {}.", clause(reason)));
    match remedy(reason) {
        Some(remedy) => fact.and(remedy),
        None => fact,
    }
}

fn clause(reason: Reason) -> &'static str {
    match reason {
        Reason::AssumedHealthy => "the copy is taken to be healthy and synchronised",
        Reason::Promoted => "the instance is promoted",
        Reason::Unpromoted => "the instance runs unpromoted",
        Reason::NotRunning => "the instance does not run",
        Reason::InSync => "the copy is in sync",
        Reason::OutOfSync => "the copy is out of sync",
        Reason::LastPrimary => "the copy was the primary last",
        Reason::Successor => "there is no primary, and the copy is as new as any",
        Reason::PeerUnseen => "the disk is up to date, and a peer is out of sight",
        Reason::NewerDataPossible => "a peer that is away may have newer data",
        Reason::PrefersTakeover => "the primary has failed, the secondary is in sync, and PREFER_SITE_TAKEOVER is on",
        Reason::TakeoverForbidden => "PREFER_SITE_TAKEOVER is never",
        Reason::NotRegistered => "a former primary is not registered as a secondary",
        Reason::AwaitsRegistration => "a former primary waits for a new one to register with",
        Reason::SecondPrimary => "a demoted primary is still a primary until it is stopped",
        Reason::SiteIncomplete => "another node of the site is down",
        Reason::Worker => "the node is not its site's master name server",
        Reason::LockFile => "a former primary keeps its lock file, PGSQL.lock",
        Reason::StoppedByDemotion => "demoting PostgreSQL stops it",
        Reason::NotSynchronous => "the standby is not the synchronous one",
        Reason::NeedsRebuilding => "a primary that crashed or was cut off may hold writes that its successor lacks",
        Reason::JoinsCluster => "there is a running server to join",
        Reason::Bootstraps => "no server runs, and this one has the last commit",
        Reason::AwaitsAllNodes => "no server runs, and none may be the first until all have reported their last commit",
        Reason::MajorityLost => "half of the servers or more vanished at once",
        Reason::StartedAsLastPrimary => "the instance was the last primary when it started",
        Reason::StartedAsReplica => "the instance was not the last primary when it started",
        Reason::AwaitsLastPrimary => "wait_last_known_master holds it back until the last primary returns",
    }
}

/// What an administrator has to do, where the agent cannot recover by itself.
fn remedy(reason: Reason) -> Option<&'static str> {
    match reason {
        Reason::NotRegistered => {
            Some("Unless AUTOMATED_REGISTER is true, that takes `hdbnsutil -sr_register` and then a cleanup.")
        }
        Reason::LockFile => Some("Copy the data from the new primary, remove that file, and clean up."),
        Reason::NeedsRebuilding => Some("Rebuild it as a standby, with pg_rewind or pg_basebackup."),
        _ => None,
    }
}

//! `SAPHana` and `SAPHanaController`, for system replication between sites.
//!
//! A scale-out site works only while all of its nodes do. One with standby hosts is beyond the model.

use std::sync::Arc;

use base::Text;
use compact_str::format_compact;
use itertools::Itertools;
use pacemaker_cib::values::parse_integer;

use super::{Action, Attribute, Data, Given, Member, Model, Primitive, Reason, Replication, Source, Value};

/// A last-primary time above this is a real one. Smaller values are marks, such as 10 and 30 for a secondary.
const LEAST_TIMESTAMP: i64 = 1000;
/// The mark of a primary that has failed and makes way.
const MAKES_WAY: i64 = 20;
const PRIMARY_SCORE: i64 = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Generation {
    Classic,
    Controller,
}

/// `PREFER_SITE_TAKEOVER`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Takeover {
    Preferred,
    LastResort,
    Never,
}

#[derive(Debug)]
struct Hana {
    generation: Generation,
    /// In lower case.
    sid: String,
    takeover: Takeover,
    registers: bool,
    most_instances: usize,
}

pub(super) fn classic(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    Some(Arc::new(Hana::new(Generation::Classic, primitive)?))
}

pub(super) fn controller(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    Some(Arc::new(Hana::new(Generation::Controller, primitive)?))
}

fn site_of<'a>(replication: &'a Replication, member: &'a Member) -> impl Iterator<Item = &'a Member> {
    replication.members.iter().filter(|other| other.site == member.site)
}

fn is_on_primary_site(replication: &Replication, member: &Member) -> bool {
    replication.last_primary.is_some_and(|at| replication.members[at].site == member.site)
}

fn has_successor(replication: &Replication, member: &Member) -> bool {
    let is_fit = |other: &Member| other.site != member.site && site_of(replication, other).all(Member::runs_in_sync);
    replication.members.iter().any(is_fit)
}

/// Whether it is its site's master name server, which is the only node of a site that can be promoted.
fn leads_site(replication: &Replication, member: &Member) -> bool {
    let head = site_of(replication, member).min_by_key(|it| (!it.is_first_in_line, &it.node));
    head.is_none_or(|head| head.node == member.node)
}

impl Hana {
    fn new(generation: Generation, primitive: &Primitive) -> Option<Hana> {
        let takeover = match primitive.parameters.get("PREFER_SITE_TAKEOVER") {
            Some(value) if value.eq_ignore_ascii_case("never") => Takeover::Never,
            _ if primitive.is_on("PREFER_SITE_TAKEOVER")? => Takeover::Preferred,
            _ => Takeover::LastResort,
        };
        let sid = primitive.parameters.get("SID").filter(|sid| base::privacy::is_system_id(sid))?;
        Some(Hana {
            generation,
            sid: sid.to_ascii_lowercase(),
            takeover,
            registers: primitive.is_on("AUTOMATED_REGISTER")?,
            most_instances: primitive.cloning.max,
        })
    }

    fn name(&self, record: &str) -> Text {
        format_compact!("hana_{}_{record}", self.sid)
    }

    fn name_for_site(&self, record: &str, member: &Member) -> Text {
        format_compact!("hana_{}_site_{record}_{}", self.sid, member.site)
    }

    fn makes_way(&self, replication: &Replication, member: &Member) -> bool {
        self.takeover == Takeover::Preferred && has_successor(replication, member)
    }

    /// When the member's site was last a primary, if by the agent's records it still takes itself for one.
    fn claim_to_be_primary(&self, member: &Member, given: &Given) -> Option<i64> {
        let time = given.attribute(member, &format!("lpa_{}_lpt", self.sid));
        let time = time.or_else(|| given.property(&self.name_for_site("lpt", member))).and_then(parse_integer);
        let role = given.attribute(member, &self.name("roles")).and_then(|roles| roles.split(':').nth(1));
        let role = role.filter(|role| matches!(*role, "P" | "S"));
        let is_primary = match role.or_else(|| given.property(&self.name_for_site("srr", member))) {
            Some("P") => true,
            // It has been registered, whatever the older records say.
            Some("S") => false,
            _ => {
                given.property(&self.name_for_site("srHook", member)) == Some("PRIM")
                    || given.attribute(member, &self.name("clone_state")) == Some("WAITING4REG")
                    || time.is_some_and(|time| time == MAKES_WAY || time > LEAST_TIMESTAMP)
            }
        };
        is_primary.then(|| time.unwrap_or_default())
    }

    fn start(&self, replication: &mut Replication, at: usize) -> Result<(), Reason> {
        let member = &replication.members[at];
        let is_primary = is_on_primary_site(replication, member);
        let data = match member.data {
            Data::Diverged if self.registers => Data::Waiting,
            Data::Diverged => return Err(Reason::NotRegistered),
            data if replication.is_new => data,
            _ if !is_primary => Data::Behind,
            _ if !self.makes_way(replication, member) => Data::InSync,
            _ if self.registers => Data::Waiting,
            _ => return Err(Reason::NotRegistered),
        };
        replication.members[at].data = data;
        Ok(())
    }
}

impl Model for Hana {
    fn source(&self) -> Source {
        match self.generation {
            Generation::Classic => Source { agent: "SAPHana", release: "SAPHanaSR 0.162.5" },
            Generation::Controller => Source { agent: "SAPHanaController", release: "SAPHanaSR-angi 1.3.4" },
        }
    }

    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason) {
        let is_primary = is_on_primary_site(replication, member);
        match member.data {
            Data::Diverged if !member.is_active() => (Value::Unset, Reason::NotRegistered),
            _ if !member.is_active() => (Value::Unset, Reason::NotRunning),
            Data::Diverged => (Value::score(-9000), Reason::NotRegistered),
            Data::Waiting => (Value::score(-9000), Reason::AwaitsRegistration),
            _ if !leads_site(replication, member) => {
                (Value::score(if is_primary { -10_000 } else { -12_200 }), Reason::Worker)
            }
            _ if !site_of(replication, member).all(Member::is_active) => (Value::Unset, Reason::SiteIncomplete),
            _ if is_primary
                && site_of(replication, member).any(|it| it.has_failed)
                && self.makes_way(replication, member) =>
            {
                (Value::score(5), Reason::PrefersTakeover)
            }
            _ if member.is_promoted() => (Value::score(PRIMARY_SCORE), Reason::Promoted),
            _ if is_primary => (Value::score(PRIMARY_SCORE), Reason::LastPrimary),
            _ if self.takeover == Takeover::Never && replication.last_primary.is_some() => {
                (Value::ban(), Reason::TakeoverForbidden)
            }
            Data::InSync => (Value::score(100), Reason::InSync),
            Data::Behind | Data::Lagging => (Value::ban(), Reason::OutOfSync),
        }
    }

    fn attributes(&self, replication: &Replication, member: &Member) -> Vec<Attribute> {
        let clone_state = match member.data {
            _ if !member.is_active() => "UNDEFINED",
            _ if member.is_promoted() => "PROMOTED",
            Data::Waiting => "WAITING4LPA",
            Data::Behind if !replication.has_primary() => "WAITING4PRIM",
            _ => "DEMOTED",
        };
        let mut attributes = vec![Attribute::transient(self.name("clone_state"), Some(clone_state))];
        if self.generation == Generation::Classic {
            let (sync_state, roles) = match member.data {
                Data::InSync if is_on_primary_site(replication, member) => ("PRIM", "4:P:master1:master:worker:master"),
                Data::InSync => ("SOK", "4:S:master1:master:worker:master"),
                _ => ("SFAIL", "4:S:master1:master:worker:master"),
            };
            let is_online = member.is_running() && matches!(clone_state, "PROMOTED" | "DEMOTED");
            attributes.push(Attribute::transient(self.name("sync_state"), Some(sync_state)));
            attributes.push(Attribute::transient(self.name("roles"), is_online.then_some(roles)));
        }
        attributes
    }

    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        let member = &replication.members[at];
        match action {
            Action::Start => return self.start(replication, at),
            Action::Promote if is_on_primary_site(replication, member) => {}
            Action::Promote if member.data != Data::InSync => return Err(Reason::OutOfSync),
            Action::Promote => {
                let former = replication.last_primary.map(|former| replication.members[former].site.clone());
                // One that waits has not started its database, and can be registered as it is.
                let is_left = |it: &&mut Member| Some(&it.site) == former.as_ref() && it.data != Data::Waiting;
                replication.members.iter_mut().filter(is_left).for_each(|it| it.data = Data::Diverged);
            }
            _ => {}
        }
        Ok(())
    }

    fn monitor(&self, replication: &mut Replication) -> Vec<(usize, Reason)> {
        replication.follow_primary();
        replication.diverged(Reason::SecondPrimary)
    }

    fn read(&self, replication: &mut Replication, given: &Given) -> Option<()> {
        for member in &mut replication.members {
            let roles = given.attribute(member, &self.name("roles")).unwrap_or_default();
            if roles.ends_with(":standby") {
                return None;
            }
            member.is_first_in_line = member.is_promoted() || roles.contains(":master:");
            if let Some(site) = given.attribute(member, &self.name("site")) {
                member.site = site.into();
            }
        }
        // Without the sites of so many nodes, we cannot tell which of them hold one database between them.
        let lacks_site = |member: &Member| given.attribute(member, &self.name("site")).is_none();
        if self.most_instances > 2 && replication.members.len() > 2 && replication.members.iter().any(lacks_site) {
            return None;
        }
        let claims = replication.members.iter().map(|member| self.claim_to_be_primary(member, given)).collect_vec();
        let claimant = claims.iter().position_max().filter(|&at| claims[at].is_some());
        let by_score = given.favourite(replication, PRIMARY_SCORE);
        replication.last_primary = replication.last_primary.or(claimant).or(by_score);
        for (at, claim) in claims.iter().enumerate() {
            let member = &replication.members[at];
            let is_scored = given.score(replication, member).is_some_and(|score| score.is_positive());
            let data = if is_on_primary_site(replication, member) {
                Data::InSync
            } else if claim.is_some() && !(member.is_running() && is_scored) {
                if self.registers && member.is_running() { Data::Lagging } else { Data::Diverged }
            } else if leads_site(replication, member) && self.takeover != Takeover::Never {
                member.data
            } else {
                // Its score is negative even when all is well.
                Data::InSync
            };
            replication.members[at].data = data;
        }
        Some(())
    }

    fn mark_of_member(&self) -> Option<Text> {
        Some(self.name("site"))
    }

    fn sync_records(&self, member: &Member) -> Vec<Text> {
        vec![self.name_for_site("srHook", member), self.name("sync_state"), self.name_for_site("srPoll", member)]
    }

    fn is_in_sync_by(&self, value: &str) -> Option<bool> {
        match value {
            "SOK" => Some(true),
            "SFAIL" => Some(false),
            _ => None,
        }
    }
}

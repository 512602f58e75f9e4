//! Ordering constraints, unfolded into pairs of resources.

use base::diagnostic::Diagnostic;
use base::{Text, limits};
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Constraint, ConstraintKind, OrderDef, ResourceSet, Task};
use pacemaker_cib::ids::{ConstraintId, ResourceId};
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_integer;

use crate::cluster::Cluster;
use crate::constraints::{ConstraintFault, NamedResources, Names};
use crate::schedule::Schedule;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ordering {
    pub constraint: ConstraintId,
    pub first: (ResourceId, Task),
    pub then: (ResourceId, Task),
    pub kind: OrderKind,
    pub is_symmetrical: bool,
    /// This is the twin of a symmetrical ordering, with the opposite actions the other way round.
    pub is_inverse: bool,
    pub needs: Needs,
    /// It counts as part of the way up, on which what cannot run holds back what follows.
    pub goes_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderKind {
    Mandatory,
    Optional,
    /// Optional, but the second restarts with the first, by its `restart-type`.
    Restarting,
    Serialize,
}

/// How much of what comes first must be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    All,
    /// Any one of the pairs that have this number, by `require-all="false"` on a set.
    AnyOf(usize),
    /// This many of the clone's instances, by `clone-min` or `require-all="false"`.
    Instances(usize),
}

/// In the order written. Fails only past a limit.
pub fn resolve(schedule: &Schedule, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<Ordering>, Diagnostic> {
    let cluster = &schedule.cluster;
    let names = Names::new(cluster, &schedule.state);
    let mut into = Vec::new();
    for (id, constraint) in cluster.cib.constraints.iter_enumerated() {
        let ConstraintKind::Order(definition) = &constraint.kind else { continue };
        let mut resolver = OrderingResolver { cluster, names: &names, id, constraint, definition, into: &mut into };
        if constraint.is_in_force(&cluster.clock)
            && let Err(fault) = resolver.resolve()
        {
            diagnostics.push(fault.warning(constraint)?);
        }
    }
    Ok(into)
}

#[derive(Clone, Copy)]
struct OrderingTerms {
    kind: OrderKind,
    is_symmetrical: bool,
    is_inverse: bool,
    needs: Needs,
    /// The second action tells whether the ordering goes up, and not the first.
    goes_by_second: bool,
}

/// One side of an ordering: a set, a tag or a single resource.
struct OrderingSide {
    members: Vec<ResourceId>,
    task: Task,
    /// Only a set that says so faces its neighbours with its ends alone.
    is_chain: bool,
    requires_all: bool,
}

impl OrderingTerms {
    fn new(kind: OrderKind, symmetrical: Option<bool>) -> OrderingTerms {
        let is_symmetrical = kind != OrderKind::Serialize && symmetrical != Some(false);
        OrderingTerms { kind, is_symmetrical, is_inverse: false, needs: Needs::All, goes_by_second: false }
    }

    fn inverse(self) -> Option<OrderingTerms> {
        self.is_symmetrical.then_some(OrderingTerms { is_inverse: true, needs: Needs::All, ..self })
    }

    fn task(self, task: &Task) -> Task {
        match task {
            _ if !self.is_inverse => task.clone(),
            Task::Start => Task::Stop,
            Task::Stop => Task::Start,
            Task::Promote => Task::Demote,
            _ => Task::Promote,
        }
    }
}

impl OrderingSide {
    fn of(members: &[ResourceId], task: Task) -> OrderingSide {
        OrderingSide { members: members.to_vec(), task, is_chain: false, requires_all: true }
    }

    /// Those that face the set before.
    fn front(&self) -> &[ResourceId] {
        self.members.first().filter(|_| self.is_chain).map_or(&self.members, std::slice::from_ref)
    }

    /// Those that face the set after.
    fn back(&self) -> &[ResourceId] {
        self.members.last().filter(|_| self.is_chain).map_or(&self.members, std::slice::from_ref)
    }
}

struct OrderingResolver<'a> {
    cluster: &'a Cluster,
    names: &'a Names<'a>,
    id: ConstraintId,
    constraint: &'a Constraint,
    definition: &'a OrderDef,
    into: &'a mut Vec<Ordering>,
}

impl OrderingResolver<'_> {
    fn resolve(&mut self) -> Result<(), ConstraintFault> {
        let kind = self
            .kind(self.definition.kind.as_deref(), self.definition.score.as_deref())
            .unwrap_or(OrderKind::Mandatory);
        let goes_by_second = !self.cluster.cib.has(Behaviour::FirstSetDecidesBlocking);
        let terms = OrderingTerms { goes_by_second, ..OrderingTerms::new(kind, self.definition.symmetrical) };
        if self.constraint.sets.is_empty() { self.two_names(terms) } else { self.sets(terms) }
    }

    /// A score is the old way to give the kind.
    fn kind(&self, kind: Option<&str>, score: Option<&str>) -> Option<OrderKind> {
        match (kind, score) {
            (Some("Optional"), _) => Some(OrderKind::Optional),
            (Some("Serialize"), _) => Some(OrderKind::Serialize),
            (Some(_), _) => Some(OrderKind::Mandatory),
            (None, Some(score)) if self.cluster.options.score(score).unwrap_or_default() == Score::ZERO => {
                Some(OrderKind::Optional)
            }
            (None, score) => score.as_ref().and(Some(OrderKind::Mandatory)),
        }
    }

    fn two_names(&mut self, mut terms: OrderingTerms) -> Result<(), ConstraintFault> {
        let definition = self.definition;
        let target = |name: &Option<Text>| self.names.target(name.as_deref().ok_or("it needs both first and then")?);
        let (first, then) = (target(&definition.first)?, target(&definition.then)?);
        let mut then_action = definition.then_action.as_ref();
        if let (NamedResources::Resource(first), NamedResources::Resource(then)) = (&first, &then) {
            terms.goes_by_second = false;
            if terms.kind == OrderKind::Optional && self.restarts_with_others(*then) {
                terms.kind = OrderKind::Restarting;
            }
            then_action = then_action.or(definition.first_action.as_ref());
            terms.needs = self.instances_needed(*first).map_or(Needs::All, Needs::Instances);
        }
        let first = OrderingSide::of(first.resources(), task(definition.first_action.as_ref())?);
        self.join(&first, &OrderingSide::of(then.resources(), task(then_action)?), terms)
    }

    fn restarts_with_others(&self, resource: ResourceId) -> bool {
        !self.cluster.cib.has(Behaviour::LegacyFeaturesAreDropped)
            && self.cluster.resources[resource]
                .meta("restart-type")
                .is_some_and(|it| it.eq_ignore_ascii_case("restart"))
    }

    fn instances_needed(&self, first: ResourceId) -> Option<usize> {
        let clone = Some(&self.cluster.resources[first]).filter(|resource| resource.as_clone().is_some())?;
        match clone.meta("clone-min") {
            Some(minimum) => usize::try_from(parse_integer(minimum)?).ok().filter(|&minimum| minimum > 0),
            None => (self.definition.require_all == Some(false)).then_some(1),
        }
    }

    fn sets(&mut self, terms: OrderingTerms) -> Result<(), ConstraintFault> {
        let mut previous: Option<OrderingSide> = None;
        for set in &self.constraint.sets {
            let side = OrderingSide {
                members: self.names.members(set).into_iter().collect::<Result<_, _>>()?,
                task: task(set.action.as_ref())?,
                is_chain: set.sequential == Some(true),
                requires_all: set.require_all != Some(false),
            };
            self.within(set, &side, terms.kind)?;
            previous.iter().try_for_each(|previous| self.join(previous, &side, terms))?;
            previous = Some(side);
        }
        Ok(())
    }

    fn within(&mut self, set: &ResourceSet, side: &OrderingSide, kind: OrderKind) -> Result<(), ConstraintFault> {
        let kind = self.kind(set.kind.as_deref(), None).unwrap_or(kind);
        let terms = OrderingTerms::new(kind, set.symmetrical.or(self.definition.symmetrical));
        let (members, task) = (&side.members, &side.task);
        if kind == OrderKind::Serialize {
            return (1..members.len())
                .try_for_each(|next| self.pairs((&members[next - 1..next], task), (&members[next..], task), terms));
        }
        let neighbours = || members.windows(2).filter(|_| set.sequential != Some(false)).map(|pair| pair.split_at(1));
        neighbours().try_for_each(|(first, then)| self.pairs((first, task), (then, task), terms))?;
        let Some(inverse) = terms.inverse() else { return Ok(()) };
        neighbours().try_for_each(|(first, then)| self.pairs((then, task), (first, task), inverse))
    }

    fn join(&mut self, first: &OrderingSide, then: &OrderingSide, terms: OrderingTerms) -> Result<(), ConstraintFault> {
        self.between(first, then, terms)?;
        terms.inverse().map_or(Ok(()), |inverse| self.between(then, first, inverse))
    }

    /// On the way down, all of a set must be done whatever `require-all` says.
    fn between(
        &mut self,
        first: &OrderingSide,
        then: &OrderingSide,
        terms: OrderingTerms,
    ) -> Result<(), ConstraintFault> {
        if !first.requires_all && matches!(terms.task(&first.task), Task::Start | Task::Promote) {
            let terms = OrderingTerms { needs: Needs::AnyOf(self.into.len()), ..terms };
            return self.pairs((&first.members, &first.task), (&then.members, &then.task), terms);
        }
        let (earlier, later) =
            if terms.is_inverse { (first.front(), then.back()) } else { (first.back(), then.front()) };
        self.pairs((earlier, &first.task), (later, &then.task), terms)
    }

    fn pairs(
        &mut self,
        first: (&[ResourceId], &Task),
        then: (&[ResourceId], &Task),
        terms: OrderingTerms,
    ) -> Result<(), ConstraintFault> {
        if first.0.len().saturating_mul(then.0.len()).saturating_add(self.into.len()) > limits::ORDERED_PAIRS.most {
            return Err(ConstraintFault::TooLarge(limits::ORDERED_PAIRS));
        }
        let deciding = terms.task(if terms.goes_by_second { then.1 } else { first.1 });
        for &earlier in first.0 {
            self.into.extend(then.0.iter().map(|&later| Ordering {
                constraint: self.id,
                first: (earlier, terms.task(first.1)),
                then: (later, terms.task(then.1)),
                kind: terms.kind,
                is_symmetrical: terms.is_symmetrical,
                is_inverse: terms.is_inverse,
                needs: terms.needs,
                goes_up: matches!(deciding, Task::Start | Task::Promote),
            }));
        }
        Ok(())
    }
}

fn task(action: Option<&Text>) -> Result<Task, String> {
    match action.map_or(Task::Start, |name| Task::parse(name)) {
        task @ (Task::Start | Task::Stop | Task::Promote | Task::Demote) => Ok(task),
        other => Err(format!("`{}` is not start, stop, promote or demote", other.name())),
    }
}

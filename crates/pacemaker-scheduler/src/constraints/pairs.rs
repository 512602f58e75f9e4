//! From a colocation constraint to the pairs of resources that it ties.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{ColocationDef, ResourceSet};
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;

use super::colocation::NODE_NAME;
use super::{Colocation, ColocationSource, ConstraintFault, NamedResources, Resolver};

/// What the pairs of one part of a constraint have in common.
#[derive(Clone, Copy)]
struct Terms<'a> {
    score: Score,
    dependent_role: Role,
    primary_role: Role,
    attribute: &'a str,
    influence: Option<bool>,
}

/// A resource set, as far as its names are known.
struct Members<'a> {
    set: &'a ResourceSet,
    resources: Vec<Result<ResourceId, String>>,
    role: Role,
}

impl Resolver<'_, '_> {
    pub(super) fn colocation(&mut self, definition: &ColocationDef) -> Result<(), ConstraintFault> {
        let terms = Terms {
            score: definition.score.as_ref().map_or(Ok(Score::ZERO), |score| self.score(score))?,
            dependent_role: Role::Unknown,
            primary_role: Role::Unknown,
            attribute: NODE_NAME,
            influence: definition.influence.filter(|_| self.cluster.cib.has(Behaviour::InfluenceIsOptional)),
        };
        if self.constraint.sets.is_empty() { self.two_names(definition, terms) } else { self.sets(terms) }
    }

    fn two_names(&mut self, definition: &ColocationDef, terms: Terms) -> Result<(), ConstraintFault> {
        let target = |name: &Option<_>| self.names.target(name.as_deref().ok_or("it needs both rsc and with-rsc")?);
        let (dependents, primaries) = (target(&definition.dependent)?, target(&definition.primary)?);
        let attribute = match (&dependents, &primaries) {
            (NamedResources::Tag(_), NamedResources::Tag(_)) => {
                return Err("it has a tag or template on both sides".to_owned().into());
            }
            (NamedResources::Resource(_), NamedResources::Resource(_)) => {
                definition.node_attribute.as_deref().unwrap_or(NODE_NAME)
            }
            _ => NODE_NAME,
        };
        let dependent_role = self.role(definition.dependent_role.as_deref())?;
        let primary_role = self.role(definition.primary_role.as_deref())?;
        self.tie_all(
            dependents.resources(),
            primaries.resources(),
            Terms { dependent_role, primary_role, attribute, ..terms },
        )
    }

    /// Within a set each member follows the one before. Between sets it is the other way round.
    fn sets(&mut self, terms: Terms) -> Result<(), ConstraintFault> {
        let mut previous: Option<Members> = None;
        let mut fault = None;
        for set in &self.constraint.sets {
            let members = Members { set, resources: self.names.members(set), role: self.role(set.role.as_deref())? };
            self.within(&members, terms)?;
            if let Some(previous) = &previous {
                let terms = Terms { dependent_role: previous.role, primary_role: members.role, ..terms };
                self.tie_all(&previous.ends(|all| all.first()), &members.ends(|all| all.last()), terms)?;
            }
            fault = fault.or_else(|| members.resources.iter().find_map(|member| member.clone().err()));
            previous = Some(members);
        }
        fault.map_or(Ok(()), |why| Err(why.into()))
    }

    fn within(&mut self, members: &Members, terms: Terms) -> Result<(), ConstraintFault> {
        let score = members.set.score.as_ref().map_or(Ok(terms.score), |score| self.score(score))?;
        let terms = Terms { score, dependent_role: members.role, primary_role: members.role, ..terms };
        let known = members.resources.iter().map_while(|member| member.clone().ok());
        let chain: Vec<ResourceId> = known.filter(|_| members.is_sequential()).collect();
        let reversed = members.set.ordering.as_ref().is_some_and(|ordering| !ordering.eq_ignore_ascii_case("group"));
        (1..chain.len()).try_for_each(|index| {
            let (previous, member) = (chain[index - 1], chain[index]);
            if score.is_negative() {
                // Keeping away from one's neighbour is not enough to keep everyone apart.
                self.tie_all(&[member], &chain[..index], terms)
            } else if reversed {
                let influence = terms.influence.or(Some(self.cluster.resources[member].settings.critical));
                self.tie_all(&[previous], &[member], Terms { influence, ..terms })
            } else {
                self.tie_all(&[member], &[previous], terms)
            }
        })
    }

    fn tie_all(
        &mut self,
        dependents: &[ResourceId],
        primaries: &[ResourceId],
        terms: Terms,
    ) -> Result<(), ConstraintFault> {
        self.count(dependents.len().saturating_mul(primaries.len()))?;
        for &dependent in dependents.iter().filter(|_| terms.score != Score::ZERO) {
            for &primary in primaries {
                let colocation = Colocation {
                    source: ColocationSource::Constraint(self.id),
                    dependent,
                    primary,
                    score: terms.score,
                    dependent_role: terms.dependent_role,
                    primary_role: terms.primary_role,
                    attribute: terms.attribute.into(),
                    influence: terms.influence.unwrap_or(self.cluster.resources[dependent].settings.critical),
                };
                self.into.colocations.add(self.cluster, colocation);
            }
        }
        Ok(())
    }
}

type Member = Result<ResourceId, String>;

impl Members<'_> {
    fn is_sequential(&self) -> bool {
        self.set.sequential != Some(false)
    }

    /// The members that face a neighbouring set: one end of a chain, or else all of them.
    fn ends(&self, end: fn(&[Member]) -> Option<&Member>) -> Vec<ResourceId> {
        if self.is_sequential() {
            end(&self.resources).into_iter().flatten().copied().collect()
        } else {
            self.resources.iter().flatten().copied().collect()
        }
    }
}

//! The what-ifs that change resources' settings, constraints and cluster options.

use base::Text;
use base::diagnostic::Diagnostic;
use base::options::KnownOption;
use base::words::unknown_name;
use pacemaker_cib::cib::{Constraint, ConstraintKind, Definition, LocationDef, Preference};
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::cluster::{Cluster, Options, Origin};

use super::{Situation, refusal};
use crate::edit::{Edit, Owner, Pin, PinKind, is_own};
use crate::lookup::resource_named;

const TARGET_ROLE: &str = "target-role";

impl Situation {
    pub(super) fn set_meta(&mut self, resource: &str, name: &str, value: Option<&str>) -> Result<(), Diagnostic> {
        let value = checked_setting(name, value)?;
        let cluster = self.cluster()?;
        let definition = &cluster.resources[as_configured(&cluster, resource_named(&cluster, resource)?)].definition;
        if value.is_none() && own_meta(definition, name).is_none() {
            return Err(refusal(format!("{} has no {name} of its own to remove", definition.id)));
        }
        self.edit(Edit::set(Owner::Resource(definition.id.clone()), name, value));
        Ok(())
    }

    /// A `target-role` further in would outrank the new one, so those go.
    pub(super) fn stop(&mut self, resource: &str) -> Result<(), Diagnostic> {
        let cluster = self.cluster()?;
        let definition = &cluster.resources[as_configured(&cluster, resource_named(&cluster, resource)?)].definition;
        self.edit(Edit::set(Owner::Resource(definition.id.clone()), TARGET_ROLE, Some("Stopped")));
        for inner in inside(definition).into_iter().filter(|inner| target_role(inner).is_some_and(Role::is_active)) {
            self.edit(Edit::set(Owner::Resource(inner.id.clone()), TARGET_ROLE, None));
        }
        Ok(())
    }

    /// Lifts every `target-role` that holds the resource back: its own, its parents' and its members'.
    pub(super) fn start(&mut self, resource: &str) -> Result<(), Diagnostic> {
        let cluster = self.cluster()?;
        let resource = as_configured(&cluster, resource_named(&cluster, resource)?);
        let definition = &cluster.resources[resource].definition;
        let holds_back = |it: &&Definition| matches!(target_role(it), Some(Role::Stopped | Role::Unpromoted));
        let around = cluster.lineage(resource).map(|id| &*cluster.resources[id].definition);
        let mut holders: Vec<&Definition> = around.chain(inside(definition)).filter(holds_back).collect();
        if holders.is_empty() {
            holders.push(definition);
        }
        for holder in holders {
            self.edit(Edit::set(Owner::Resource(holder.id.clone()), TARGET_ROLE, Some("Started")));
        }
        Ok(())
    }

    pub(super) fn move_to(&mut self, resource: &str, node: &str) -> Result<(), Diagnostic> {
        let ((cluster, state), node) = (self.state()?, self.node_name(node)?);
        let id = constrainable(&cluster, resource_named(&cluster, resource)?);
        let resource = &cluster.resources[id];
        let kind = match resource.as_bundle() {
            _ if cluster.primitives_in(id).any(|part| cluster.can_be_promoted(part)) => PinKind::MovePromoted,
            Some(bundle) if bundle.replicas.len() == 1 => PinKind::Move,
            _ if resource.is_collective() => PinKind::Prefer,
            _ => PinKind::Move,
        };
        let is_there = cluster.primitives_in(id).map(|part| &state.resources[part]).any(|part| {
            part.active_on.iter().any(|on| cluster.nodes[*on].name == node)
                && (kind == PinKind::Move || (kind == PinKind::MovePromoted && part.role == Role::Promoted))
        });
        self.edit(Edit::Pin(Pin { kind, is_there, resource: resource.name.clone(), node }));
        Ok(())
    }

    pub(super) fn ban(&mut self, resource: &str, node: &str) -> Result<(), Diagnostic> {
        let (cluster, node) = (self.cluster()?, self.node_name(node)?);
        let resource = cluster.resources[constrainable(&cluster, resource_named(&cluster, resource)?)].name.clone();
        self.edit(Edit::Pin(Pin { kind: PinKind::Ban, is_there: false, resource, node }));
        Ok(())
    }

    /// An option that 3.0.2 renamed is changed under the name that the CIB gives it.
    pub(super) fn set_option(&mut self, name: &str, value: Option<&str>) -> Result<(), Diagnostic> {
        let value = checked_setting(name, value)?;
        let options = Options::read(&self.cib, &self.clock);
        let newest = KnownOption::named(name).map_or(name, |option| option.name);
        match (options.setting(newest), value) {
            (None, None) => return Err(refusal(format!("the cluster has no option {name} to remove"))),
            (set, _) => self.edit(Edit::set(Owner::Cluster, set.map_or(name, |set| &set.name), value)),
        }
        Ok(())
    }

    pub(super) fn disable(&mut self, constraint: &str) -> Result<(), Diagnostic> {
        self.constraints_named(constraint)?;
        self.edit(Edit::RemoveConstraint(constraint.into()));
        Ok(())
    }

    pub(super) fn rescore(&mut self, constraint: &str, text: &str) -> Result<(), Diagnostic> {
        let text = text.trim();
        let score = pacemaker_cib::values::parse_score(text).filter(|_| is_plain_score(text)).ok_or_else(|| {
            refusal(format!("`{text}` is not a score")).with_remedy("Use an integer, INFINITY or -INFINITY.")
        })?;
        let edits = self.constraints_named(constraint)?.into_iter().map(|constraint| rescoring(constraint, score));
        edits.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().for_each(|edit| self.edit(edit));
        Ok(())
    }

    /// A location with several rules is read as several constraints of one id.
    fn constraints_named(&self, id: &str) -> Result<Vec<&Constraint>, Diagnostic> {
        let named: Vec<&Constraint> = self.cib.constraints.iter().filter(|constraint| constraint.id == id).collect();
        let ids = self.cib.constraints.iter().map(|constraint| constraint.id.as_str());
        if named.is_empty() { Err(unknown_name("constraint", id, ids)) } else { Ok(named) }
    }
}

/// Pacemaker reads `50x` as 50, but from a keyboard that is a slip.
fn is_plain_score(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    unsigned.eq_ignore_ascii_case("INFINITY") || unsigned.bytes().all(|byte| byte.is_ascii_digit())
}

/// An ordering has a kind in the place of a score: it is optional at 0, and else mandatory.
fn rescoring(constraint: &Constraint, score: Score) -> Result<Vec<Edit>, Diagnostic> {
    let id = &constraint.id;
    let scored =
        |tag, id: &Text| Edit::Amend { tag, id: id.clone(), attribute: "score", value: score.to_string().into() };
    let kind = if score == Score::ZERO { "Optional" } else { "Mandatory" };
    let of_kind = |tag, id: &Text| Edit::Amend { tag, id: id.clone(), attribute: "kind", value: kind.into() };
    let own = match &constraint.kind {
        ConstraintKind::Location(LocationDef { preference: Preference::Rule(rule), .. }) => {
            if let Some(attribute) = &rule.score_attribute {
                let refused = refusal(format!("{id} takes its scores from the node attribute {attribute}"));
                return Err(refused.with_remedy("Set that attribute instead."));
            }
            scored("rule", &rule.id)
        }
        ConstraintKind::Location(_) => scored("rsc_location", id),
        ConstraintKind::Colocation(_) => scored("rsc_colocation", id),
        ConstraintKind::Order(order) if order.score.is_some() => scored("rsc_order", id),
        ConstraintKind::Order(_) => of_kind("rsc_order", id),
        ConstraintKind::Ticket(_) => return Err(refusal(format!("{id} is a ticket constraint, and has no score"))),
    };
    let of_sets = constraint.sets.iter().flat_map(|set| {
        let score = set.score.as_ref().map(|_| scored("resource_set", &set.id));
        score.into_iter().chain(set.kind.as_ref().map(|_| of_kind("resource_set", &set.id)))
    });
    Ok(std::iter::once(own).chain(of_sets).collect())
}

/// Refuses what neither a CIB nor a command could hold. As with the tools, an empty value removes the name.
pub(super) fn checked_setting<'a>(name: &str, value: Option<&'a str>) -> Result<Option<&'a str>, Diagnostic> {
    base::limits::NAME.check(name.len(), base::span::Span::NOWHERE)?;
    if name.is_empty()
        || name.starts_with('-')
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '=')
    {
        return Err(refusal(format!("`{name}` cannot be the name of an attribute")));
    }
    if value.is_some_and(|value| value.contains(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'))) {
        return Err(refusal(format!("the value of {name} holds a control character")));
    }
    Ok(value.filter(|value| !value.is_empty()))
}

/// What stands in the CIB for a resource that Pacemaker makes up: its bundle, or its guest node's machine.
fn as_configured(cluster: &Cluster, id: ResourceId) -> ResourceId {
    match cluster.resources[id].origin {
        Origin::BundlePart(_) => cluster.root(id),
        Origin::GuestConnection => cluster.resources[id].launcher.unwrap_or(id),
        Origin::Configured | Origin::Orphan => id,
    }
}

/// A constraint must name a clone or a bundle, and not what is inside it.
fn constrainable(cluster: &Cluster, id: ResourceId) -> ResourceId {
    let root = cluster.root(id);
    if cluster.resources[root].is_collective() { root } else { as_configured(cluster, id) }
}

fn inside(definition: &Definition) -> Vec<&Definition> {
    definition.inner().iter().flat_map(|inner| std::iter::once(&**inner).chain(inside(inner))).collect()
}

fn own_meta<'a>(definition: &'a Definition, name: &str) -> Option<&'a str> {
    let mut pairs = definition.meta.iter().filter(|set| is_own(definition.span, set)).flat_map(|set| &set.pairs);
    pairs.rfind(|pair| pair.name == name).map(|pair| pair.value.as_str())
}

fn target_role(definition: &Definition) -> Option<Role> {
    own_meta(definition, TARGET_ROLE).and_then(Role::parse)
}

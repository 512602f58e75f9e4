//! A name that matches nothing is refused, since a requirement about nothing would pass.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::unknown_name;
use base::{Text, conceal};
use input::requirement::{Demand, Requirement, Subject, Whereabouts};
use itertools::Itertools;
use report::EventKind;

use crate::model::{Catalogue, Model, Outcomes};
use crate::scope::Scope;

/// For each requirement, why it is refused, if it is.
pub fn vet(model: &dyn Model, requirements: &[Requirement]) -> Result<Vec<Option<Diagnostic>>, Diagnostic> {
    let names = Names { catalogue: &model.catalogue(), start: &model.start(&[])? };
    Ok(requirements.iter().map(|requirement| names.vet(requirement).err()).collect())
}

pub(crate) struct Names<'a> {
    pub catalogue: &'a Catalogue,
    pub start: &'a Outcomes,
}

impl Names<'_> {
    pub(crate) fn vet(&self, Requirement { demand, span }: &Requirement) -> Result<(), Diagnostic> {
        let subjects = demand.subjects().into_iter().try_for_each(|subject| self.vet_subject(subject));
        let all = subjects.and_then(|()| match demand {
            Demand::On(_, whereabouts) => self.vet_whereabouts(whereabouts),
            Demand::With(first, second) if first == second => Err(always_holds(first)),
            Demand::Apart(first, second) if first == second && !self.is_plural(first) => Err(always_holds(first)),
            _ => Ok(()),
        });
        all.map_err(|error| Diagnostic { span: *span, ..error })
    }

    pub(crate) fn vet_scope(&self, scope: &Scope) -> Result<(), Diagnostic> {
        if scope.has(EventKind::Site) { self.values_of(&scope.site_attribute).map(drop) } else { Ok(()) }
    }

    fn is_plural(&self, subject: &Subject) -> bool {
        self.catalogue.services.iter().any(|service| service.name == subject.name && service.is_plural)
    }

    fn vet_subject(&self, Subject { name, role }: &Subject) -> Result<(), Diagnostic> {
        let Catalogue { noun, services, .. } = self.catalogue;
        match services.iter().find(|service| service.name == name) {
            None => Err(unknown_name(noun, name, services.iter().map(|service| service.name.as_str()))),
            Some(service) if role.is_some() && !service.can_be_promoted => {
                let message = format!("{name} is not promotable, so it has no roles");
                Err(Diagnostic::error("bad-requirement", Span::NOWHERE, message).with_remedy("Leave the role out."))
            }
            Some(_) => Ok(()),
        }
    }

    fn vet_whereabouts(&self, whereabouts: &Whereabouts) -> Result<(), Diagnostic> {
        let nodes = &self.catalogue.nodes;
        match whereabouts {
            Whereabouts::Node(name) if nodes.iter().any(|node| node.eq_ignore_ascii_case(name)) => Ok(()),
            Whereabouts::Node(name) => Err(unknown_name("node", name, nodes.iter().map(Text::as_str))),
            Whereabouts::Attribute { name, value } => {
                let values = self.values_of(name)?;
                if values.iter().any(|known| known.eq_ignore_ascii_case(value)) {
                    return Ok(());
                }
                let public = values.iter().map(Text::as_str).filter(|&known| conceal::compared(name, known) == known);
                let typed = conceal::compared(name, value);
                Err(Diagnostic { message: format!("no node has {name}={typed}"), ..unknown_name("", typed, public) })
            }
        }
    }

    /// Each once. There is at least one.
    pub(crate) fn values_of(&self, attribute: &str) -> Result<Vec<Text>, Diagnostic> {
        let scenes = self.start.arrivals.first().into_iter().cartesian_product(&self.catalogue.nodes);
        let values: Vec<Text> = scenes.filter_map(|(it, node)| it.scene.attribute(node, attribute)).unique().collect();
        if values.is_empty() {
            let known = self.catalogue.attributes.iter().map(Text::as_str);
            return Err(unknown_name("node attribute or label", attribute, known));
        }
        Ok(values)
    }
}

fn always_holds(subject: &Subject) -> Diagnostic {
    let message = format!("{subject} stands on both sides, so nothing could break this");
    Diagnostic::error("bad-requirement", Span::NOWHERE, message).with_remedy("Name another on one side.")
}

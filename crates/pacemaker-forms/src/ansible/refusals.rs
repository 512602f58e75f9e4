//! The role hands each item to pcs, without `--force`, and pushes nothing if pcs refuses one.

use base::diagnostic::Diagnostic;
use base::limits::COMMAND_WORK;
use base::privacy::{Setting, is_public};
use base::span::Span;
use input::element::Element;
use input::outline::Extent;
use itertools::Itertools;

use crate::commands::{Applied, Editor, Fault, Premises, Promotion, members, missing, named_by, refuse};
use crate::pcs::commands::check_addition;
use crate::pcs::refusals::{check_id, check_primitive, objection};
use crate::text::Unread;

pub(super) const CODE: &str = "role-refused";

/// The warning of an item, if pcs refuses it.
pub(super) fn warning(span: Span, outcome: Applied) -> Option<Diagnostic> {
    let reason = match outcome.err()? {
        Fault::Refused(reason) | Fault::Unread(Unread(reason)) => reason,
        Fault::Missing(kind, name) => missing(kind, &name),
    };
    let message = format!("pcs would refuse this, so the role would fail and push nothing: {reason}");
    let remedy = "Mend or remove it. Until then, the answer is for a cluster that the role cannot make.";
    Some(Diagnostic::unread(CODE, span, message).with_remedy(remedy))
}

/// `resources` tells whether all of them are known. The constraints must not have been given ids yet.
pub(super) fn of_configuration(
    cib: &Element,
    constraints: &[Element],
    resources: Extent,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let work = constraints.len().saturating_mul(cib.descendants().count());
    COMMAND_WORK.check(work, constraints.last().map_or(Span::NOWHERE, |last| last.span))?;
    let mut editor = Editor::new(cib.clone(), Premises::default());
    editor.items_mut("constraints").clear();
    let all = editor.items("resources").iter().flat_map(Element::descendants);
    let all = all.filter(|element| matches!(&*element.name, "primitive" | "group" | "clone" | "bundle"));
    let mut warnings = all.filter_map(|resource| warning(resource.span, check_resource(resource))).collect_vec();
    for constraint in constraints {
        let present = |id| if resources == Extent::Whole { editor.resource(id).map(drop) } else { Ok(()) };
        let outcome = named_by(constraint).try_for_each(present).and_then(|()| check_addition(&editor, constraint));
        warnings.extend(warning(constraint.span, outcome));
        editor.items_mut("constraints").push(constraint.clone());
    }
    Ok(warnings)
}

pub(super) fn check_property(pair: &Element) -> Applied {
    // The privacy policy names every cluster option that any release has had.
    if is_public(Setting::ClusterOption, pair.get("name").unwrap_or_default(), "1") {
        return Ok(());
    }
    refuse("Pacemaker has no such cluster option")
}

fn check_resource(resource: &Element) -> Applied {
    let is_promotable = crate::meta(resource, "promotable") == Some("true") && resource.name == "clone";
    let mut primitives = resource.descendants().filter(|inner| inner.name == "primitive");
    if let Some(reason) = objection(resource) {
        refuse(reason)
    } else if resource.name == "primitive" {
        check_primitive(resource)
    } else if resource.name == "group" && members(resource).next().is_none() {
        refuse("a group needs a member")
    } else if let Some(plain) = primitives.find(|it| is_promotable && Promotion::of(it) == Promotion::Impossible) {
        refuse(format!("the agent of `{}` cannot be promoted", plain.id()))
    } else {
        check_id(resource.id())
    }
}

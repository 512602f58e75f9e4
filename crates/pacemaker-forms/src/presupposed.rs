//! Commands on resources that nothing defines, and that a status lists.

use base::Text;
use base::diagnostic::Diagnostic;
use input::element::Element;
use rustc_hash::FxHashSet;

use crate::commands::Premises;
use crate::status::{CONFIGURATION_REMEDY, Report};
use crate::{Joint, Piece, join};

/// Joins the pieces of a partial configuration, with what its commands need from the report.
pub(crate) fn join_after(
    report: &Report,
    base: Piece,
    fragments: &[Piece],
    premises: Premises,
) -> Result<Joint, Diagnostic> {
    let lent = needed(report, &std::iter::once(&base).chain(fragments).collect::<Vec<_>>())?;
    let Some(first) = lent.first() else { return join(base, fragments, premises, Vec::new()) };
    let alone = join(base.clone(), fragments, premises, Vec::new())?;
    let (root, mut diagnostics, moves) = join(base, fragments, premises, lent.clone())?;
    // The status would bring back what a command has deleted, and a command may make what the status lists.
    let kept: FxHashSet<&str> = resource_ids(&root).collect();
    let doubts = |diagnostics: &[Diagnostic]| diagnostics.iter().filter(|it| it.gap.is_some()).count();
    if !lent.iter().flat_map(resource_ids).all(|id| kept.contains(id)) || doubts(&diagnostics) > doubts(&alone.1) {
        return Ok(alone);
    }
    let message = "only the status tells of resources that commands change, so their other options are not known";
    diagnostics.push(Diagnostic::unconfigured("status-alone", first.span, message).with_remedy(CONFIGURATION_REMEDY));
    Ok((root, diagnostics, moves))
}

/// The listed resources that commands lack. Of one that commands put together, only the parts that they lack.
fn needed(report: &Report, pieces: &[&Piece]) -> Result<Vec<Element>, Diagnostic> {
    let mut lacking: FxHashSet<Text> = FxHashSet::default();
    for script in pieces.iter().filter_map(|piece| piece.script.as_ref()).filter(|script| script.has_findings) {
        lacking.extend(script.survey()?.presupposed.into_iter().map(|(name, _)| name));
    }
    if lacking.is_empty() {
        return Ok(Vec::new());
    }
    // A script has a stand-in for a resource that it clones or groups and never creates.
    let is_created = |it: &&Element| it.name != "primitive" || !crate::mentioned::is_stand_in(it);
    let all = pieces.iter().flat_map(|piece| resources(&piece.root));
    let defined: FxHashSet<&str> = all.filter(is_created).map(Element::id).collect();
    let (mut pending, mut lent) = (report.resources(), Vec::new());
    pending.reverse();
    while let Some(resource) = pending.pop() {
        if resource_ids(&resource).any(|id| defined.contains(id)) {
            pending.extend(resource.children.into_iter().rev());
        } else if resource_ids(&resource).any(|id| lacking.contains(id)) {
            lent.push(resource);
        }
    }
    Ok(lent)
}

fn resources(root: &Element) -> impl Iterator<Item = &Element> {
    root.descendants().filter(|it| matches!(&*it.name, "primitive" | "group" | "clone" | "master" | "bundle"))
}

fn resource_ids(root: &Element) -> impl Iterator<Item = &str> {
    resources(root).map(Element::id)
}

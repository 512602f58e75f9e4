//! Commands on resources that nothing defines, and that a status before them lists.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use rustc_hash::{FxHashMap, FxHashSet};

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
    if let Some(first) = lent.first() {
        let (root, mut diagnostics, moves) = join(base.clone(), fragments, premises, lent.clone())?;
        // The status would bring back what a command has deleted, so such commands stay unread.
        let kept: FxHashSet<&str> = resource_ids(&root).collect();
        if lent.iter().flat_map(resource_ids).all(|id| kept.contains(id)) {
            let message =
                "only the status tells of resources that commands change, so their other options are not known";
            diagnostics
                .push(Diagnostic::unconfigured("status-alone", first.span, message).with_remedy(CONFIGURATION_REMEDY));
            return Ok((root, diagnostics, moves));
        }
    }
    join(base, fragments, premises, Vec::new())
}

/// The listed resources that commands lack, if all those commands come after the list.
fn needed(report: &Report, pieces: &[&Piece]) -> Result<Vec<Element>, Diagnostic> {
    let mut first_uses: FxHashMap<Text, Span> = FxHashMap::default();
    for script in pieces.iter().filter_map(|piece| piece.script.as_ref()).filter(|script| script.has_findings) {
        for (name, span) in script.survey()?.presupposed {
            first_uses.entry(name).or_insert(span);
        }
    }
    if first_uses.is_empty() {
        return Ok(Vec::new());
    }
    let defined: FxHashSet<&str> = pieces.iter().flat_map(|piece| resource_ids(&piece.root)).collect();
    let mut resources = report.resources();
    resources.retain(|resource| {
        let first_use = resource_ids(resource).filter_map(|id| first_uses.get(id)).min();
        first_use.is_some_and(|span| *span > resource.span) && !resource_ids(resource).any(|id| defined.contains(id))
    });
    Ok(resources)
}

fn resource_ids(root: &Element) -> impl Iterator<Item = &str> {
    let is_resource = |it: &&Element| matches!(&*it.name, "primitive" | "group" | "clone" | "master" | "bundle");
    root.descendants().filter(is_resource).map(Element::id)
}

//! The listings of `pcs config`, `pcs constraint` and `pcs resource config`, in the layouts of pcs 0.9 to 0.12.

mod constraints;
mod layout;
mod outline;
mod repeats;
mod resources;
mod sets;

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::element::Element;
use input::{cut_short, layout_lost, two_clusters};
use layout::ListingLayout;
use outline::{ListingLine, outline};
use repeats::Repeats;

use crate::text::{Draft, Read, Unread, Word, put};
use crate::{TextReading, environment};

#[derive(Clone, Copy, PartialEq, Eq)]
enum ListingSection {
    ClusterName,
    Nodes,
    NodeSettings(&'static str),
    Resources,
    Constraints(&'static str),
    FencingLevels,
    Defaults(&'static str),
    Properties,
    Tags,
    Quorum,
    /// Has no bearing on placement.
    Irrelevant,
}

impl ListingSection {
    fn of(heading: &str) -> Option<ListingSection> {
        Some(match heading {
            "Cluster Name" => ListingSection::ClusterName,
            "Corosync Nodes" | "Pacemaker Nodes" => ListingSection::Nodes,
            "Node Attributes" => ListingSection::NodeSettings("instance_attributes"),
            "Node Utilization" => ListingSection::NodeSettings("utilization"),
            "Resources" | "Stonith Devices" => ListingSection::Resources,
            "Location Constraints" | "Location Set Constraints" => ListingSection::Constraints("rsc_location"),
            "Colocation Constraints" | "Colocation Set Constraints" => ListingSection::Constraints("rsc_colocation"),
            "Ordering Constraints" | "Order Constraints" | "Order Set Constraints" => {
                ListingSection::Constraints("rsc_order")
            }
            "Ticket Constraints" | "Ticket Set Constraints" => ListingSection::Constraints("rsc_ticket"),
            "Fencing Levels" => ListingSection::FencingLevels,
            "Resources Defaults" => ListingSection::Defaults("rsc_defaults"),
            "Operations Defaults" => ListingSection::Defaults("op_defaults"),
            "Cluster Properties" => ListingSection::Properties,
            "Tags" => ListingSection::Tags,
            "Quorum" => ListingSection::Quorum,
            "Alerts" | "Cluster UUID" => ListingSection::Irrelevant,
            _ => return None,
        })
    }
}

fn is_heading(label: &str) -> bool {
    ListingSection::of(label).is_some()
}

/// A `<cib>` with a configuration and no status, and findings for all that could not be read.
pub(crate) fn read(text: &str, file: FileId) -> Result<TextReading, Diagnostic> {
    let mut draft = Draft::new(super::EXPORT_COMMAND);
    let (text, layout) = layout::restore(text);
    let sections = outline(&text, file, layout, &mut draft)?;
    check_whole(&mut draft, &sections)?;
    let mut repeats = Repeats::default();
    for line in &sections {
        let mut outcome = Ok(());
        match ListingSection::of(line.label) {
            Some(ListingSection::Quorum) => draft.add_environment(environment::read_part(&text, line.extent())?),
            Some(section) => read_section(&mut draft, &mut repeats, section, line),
            None => outcome = resources::add(&mut draft, &mut repeats, line),
        }
        draft.record(line.extent(), outcome);
        let repeated = repeats.end_section(line.label, &mut draft.section("constraints").children);
        draft.left_out.extend(repeated);
    }
    // Without indentation, a line out of place may mean that others are too.
    if layout != ListingLayout::Indented
        && let Some(span) = draft.first_unread()
    {
        return Err(indentation_lost(span));
    }
    if let Some(span) = repeats.replaced {
        draft.note(Diagnostic::notice("listing-repeated", span, "a later listing replaces this"));
    }
    let span = sections.first().map_or(Span::NOWHERE, |first| first.span);
    let message = "a pcs listing can leave out node attributes (standby among them), expired constraints, sets of \
                   attributes or properties after the first, and the CIB's order, which breaks ties";
    draft.note_loss(Diagnostic::notice("pcs-listing-partial", span, message));
    draft.finish()
}

fn indentation_lost(span: Span) -> Diagnostic {
    layout_lost(
        span,
        "this pcs listing has lost its indentation, without which it is not clear where this line belongs",
    )
}

/// `pcs config` starts with the cluster's name, and has the properties near its end.
fn check_whole(draft: &mut Draft, sections: &[ListingLine<'_>]) -> Result<(), Diagnostic> {
    let find = |heading: &'static str| sections.iter().filter(move |line| line.label == heading);
    if let Some(second) = find("Corosync Nodes").nth(1) {
        return Err(two_clusters(second.span, "a second list of nodes begins here"));
    }
    let Some(last) = sections.last() else { return Ok(()) };
    if find("Corosync Nodes").next().is_none() || find("Cluster Properties").next().is_some() {
        return Ok(());
    }
    let mut end = last;
    while let Some(child) = end.children.last() {
        end = child;
    }
    // Newer releases omit empty sections, so only with older ones is it certain.
    let is_empty_section = |line: &ListingLine<'_>| {
        line.children.is_empty()
            && ListingSection::of(line.label).is_some_and(|section| {
                !matches!(section, ListingSection::ClusterName | ListingSection::Nodes | ListingSection::Irrelevant)
                    && section != ListingSection::Quorum
            })
    };
    if find("Ordering Constraints").next().is_some() || sections.iter().any(is_empty_section) {
        return Err(cut_short(end.span, "`pcs config` goes on to Cluster Properties"));
    }
    let message =
        "the listing ends before Cluster Properties, which a running cluster always has, so it is probably cut short";
    draft.note_loss(Diagnostic::unread("pcs-listing-ends-early", end.span, message));
    Ok(())
}

fn read_section(draft: &mut Draft, repeats: &mut Repeats, section: ListingSection, heading: &ListingLine<'_>) {
    match section {
        ListingSection::ClusterName => leaf(draft, heading),
        ListingSection::Irrelevant | ListingSection::Quorum => {
            ignore(draft, if heading.label == "Alerts" { "alerts" } else { "corosync" }, heading);
        }
        ListingSection::Nodes => {
            for name in heading.children.iter().chain([heading]).flat_map(|line| &line.words) {
                draft.node(name);
            }
        }
        ListingSection::NodeSettings(tag) => {
            each(draft, heading, &mut |draft, line| sets::node_settings(draft, tag, line));
        }
        ListingSection::Resources => each(draft, heading, &mut |draft, line| resources::add(draft, repeats, line)),
        ListingSection::Constraints(tag) => constraints::read(draft, tag, heading),
        ListingSection::FencingLevels => each(draft, heading, &mut fencing_levels),
        ListingSection::Defaults(section) => sets::defaults(draft, section, heading),
        ListingSection::Properties => sets::properties(draft, heading),
        ListingSection::Tags => each(draft, heading, &mut tag),
    }
}

/// Reads each line under the parent, naming those that cannot be read.
fn each(draft: &mut Draft, parent: &ListingLine<'_>, read: &mut dyn FnMut(&mut Draft, &ListingLine<'_>) -> Read<()>) {
    for line in parent.children.iter().filter(|line| !says_none(line)) {
        if let Err(unread) = read(draft, line) {
            draft.record(line.extent(), Err(unread));
        }
    }
}

/// Passes over a line and all below it, but for their labels.
fn ignore(draft: &mut Draft, subject: &'static str, line: &ListingLine<'_>) {
    if let Some(first) = line.words.first().filter(|_| !says_none(line)) {
        draft.ignore(subject, Span { start: first.span.start, ..line.span });
    }
    line.children.iter().for_each(|child| ignore(draft, subject, child));
}

/// Names whatever stands under a line that should have nothing under it.
fn leaf(draft: &mut Draft, line: &ListingLine<'_>) {
    each(draft, line, &mut |_, _| unexpected());
}

fn unexpected<T>() -> Read<T> {
    Unread::because("pcs prints no such line here")
}

/// `No defaults set`, `No tags defined`.
fn says_none(line: &ListingLine<'_>) -> bool {
    matches!(&line.words[..], [no, _, last] if no.text == "No" && (last.is("set") || last.is("defined")))
}

fn tag(draft: &mut Draft, line: &ListingLine<'_>) -> Read<()> {
    let mut tag = Element::new("tag", line.extent());
    put(&mut tag, "id", line.words().name("a tag")?);
    each(draft, line, &mut |draft, member| {
        let mut reference = Element::new("obj_ref", member.span);
        put(&mut reference, "id", member.words().name("a resource")?);
        tag.children.push(reference);
        leaf(draft, member);
        Ok(())
    });
    draft.add("tags", tag);
    Ok(())
}

/// `Target: node` above `Level 1 - a,b` or `Level 1: a b`.
fn fencing_levels(draft: &mut Draft, line: &ListingLine<'_>) -> Read<()> {
    let ("Target" | "Node", [target]) = (line.label, &line.words[..]) else { return unexpected() };
    let kind = if line.qualifier == "regexp" {
        "regexp"
    } else if target.pair().is_some() {
        "attrib"
    } else {
        "node"
    };
    each(draft, line, &mut |draft, level| {
        let mut words = level.words();
        let index = match level.label.strip_prefix("Level ") {
            Some(index) => index,
            None => words.expect("Level").and_then(|()| words.name("a level"))?.text.as_str(),
        };
        words.eat("-");
        let devices: Vec<&Word> = std::iter::from_fn(|| words.name_except(&[])).collect();
        draft.add("fencing-topology", super::fencing_level(kind, target, index, &devices, level.span)?);
        Ok(())
    });
    Ok(())
}

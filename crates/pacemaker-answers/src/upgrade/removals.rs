//! What the other release refuses, and what its upgrade of the schema drops or converts.

use base::words::list;
use input::element::Element;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_cib::values::compare_versions;
use pacemaker_forms::{Document, Legacy, LegacyKind, names_in};
use report::ConcernKind::{Dropped, Note, Refused};
use rustc_hash::FxHashMap;

use super::edit::{Edit, Proposal, Target};
use super::item::{Item, of};

pub(super) fn removals(document: &Document, new: Behaviours) -> Vec<Item> {
    let old = document.behaviours;
    let index = Index::of(&document.root);
    let items = document.legacy.iter().map(|legacy| describe(legacy, &index, old).within(&legacy.owner));
    let gained = items.filter(|item| item.behaviours.iter().all(|&it| new.has(it) && !old.has(it)));
    too_new(document, new).into_iter().chain(gained).collect()
}

/// Only on the way down: a vendor's build may load more than its version says.
fn too_new(document: &Document, new: Behaviours) -> Vec<Item> {
    let (had, has) = (document.behaviours.newest_format(), new.newest_format());
    let claims = [("validate-with", had.schema, has.schema), ("crm_feature_set", had.feature_set, has.feature_set)];
    let refusal = |(name, had, has): (&str, &str, &str)| {
        let claim = document.root.attribute(name).filter(|_| document.root.get("epoch").is_some())?;
        let number = claim.value.trim_start_matches("pacemaker-");
        if compare_versions(has, had).is_ge() || compare_versions(number, has).is_le() {
            return None;
        }
        let text = format!("`{name}` is newer than {has}, the newest that {} loads.", new.release());
        let advice = "Pacemaker cannot convert a CIB to an older release. Load a copy that was saved under that one.";
        Some(Item::new(Refused, &[], claim.span, text).advising(advice))
    };
    claims.into_iter().filter_map(refusal).collect()
}

fn describe(legacy: &Legacy, index: &Index, old: Behaviours) -> Item {
    let Legacy { kind, owner, span } = legacy;
    let item = |kind, behaviour, text: String| Item::new(kind, &[behaviour], *span, text);
    let dropped = |text: String| item(Dropped, Behaviour::LegacyFeaturesAreDropped, text);
    match kind {
        LegacyKind::Schema => {
            let text = "`validate-with` names no schema that the new release has, so it does not load the CIB.";
            item(Refused, Behaviour::SchemaMustBeNumbered, text.into()).advising(format!(
                "Set it first: `cibadmin --modify --xml-text '<cib validate-with=\"pacemaker-{}\"/>'`. \
                 That fails while the CIB holds what only `pacemaker-next` allows, such as `rsc-instance`.",
                old.newest_format().schema
            ))
        }
        LegacyKind::Dangling(id) => {
            let text =
                format!("{owner} names {id}, which is dropped, so the upgraded CIB is invalid and does not load.");
            item(Refused, Behaviour::LegacyFeaturesAreDropped, text)
                .advising(format!("Rewrite what {id} is or is in, or else take it out of {owner}."))
        }
        LegacyKind::Resource(kind) => {
            let element = index.resources.get(owner.as_str()).copied();
            let noun = element.map_or("primitive", |it| it.name.as_str()).replace("primitive", "resource");
            let along = match (noun.as_str(), index.naming.get(owner.as_str())) {
                ("template", _) => ", and so is every resource that uses it".to_owned(),
                (_, Some(constraints)) => format!(", and so is its part in {}", list(constraints)),
                (_, None) => String::new(),
            };
            dropped(format!("The {kind} {noun} {owner} is removed from the configuration{along}."))
                .proposing(element.and_then(|element| successor(element, kind)))
        }
        LegacyKind::Agent => {
            dropped(format!("The agent of {owner}, `ocf:pacemaker:o2cb`, is no longer shipped, so it cannot start."))
                .advising(format!("Remove {owner}. What its failure would do is not simulated here."))
        }
        LegacyKind::Setting(setting) => dropped(format!("The upgrade removes {setting}{}.", of(owner)))
            .advising("Remove it first, and watch the cluster without it."),
        LegacyKind::Moon => {
            let text = format!("`moon` is taken out of a rule{}, which then holds in every phase.", of(owner));
            item(Dropped, Behaviour::MoonIsIgnored, text).advising("Write the dates out as ranges.")
        }
        LegacyKind::LocationLifetime => {
            let text =
                format!("{owner} has a `<lifetime>`, and loses its score in the upgrade, so it no longer applies.");
            let rewrite = format!(
                "Give {owner} one rule that has its score, and that joins its node or rule and its lifetime with `and`."
            );
            item(Dropped, Behaviour::LifetimeIsDropped, text)
                .proposing(Proposal::new(rewrite, vec![Edit::FoldLifetime(owner.clone())]))
        }
        LegacyKind::Lifetime => {
            let text = format!("The `<lifetime>` of {owner} is removed, so the constraint applies at all times.");
            item(Dropped, Behaviour::LifetimeIsDropped, text).advising("Remove the constraint when its time is up.")
        }
        LegacyKind::PingNode => {
            let text =
                format!("The ping node {owner} becomes a member, with a constraint that bans all resources from it.");
            item(Note, Behaviour::PingNodesAreMembers, text)
        }
        LegacyKind::Spelling { old, new } => {
            let text = format!("The upgrade turns {old}{} into {new}.", of(owner));
            item(Note, Behaviour::OldSpellingsAreConverted, text)
        }
    }
}

/// The same resource, under the same id, of a kind that lasts.
fn successor(resource: &Element, kind: &str) -> Option<Proposal> {
    let id = resource.id();
    let class = |class: &str| Edit::set(resource, "class", Some(class));
    let (text, edits) = match kind {
        "rkt" => {
            let runtime = Edit::Retag { of: Target::of(resource.child("rkt")?), tag: "podman" };
            (format!("Run {id} with `podman` in place of `rkt`"), vec![runtime])
        }
        "upstart" => {
            (format!("Give {id} the class `systemd`, with a unit that does the same job"), vec![class("systemd")])
        }
        _ => {
            let provider = Edit::set(resource, "provider", Some("local"));
            (format!("Give {id} an OCF agent that makes the same check"), vec![class("ocf"), provider])
        }
    };
    Some(Proposal { interrupts: true, ..Proposal::new(format!("{text}."), edits) })
}

#[derive(Default)]
struct Index<'a> {
    resources: FxHashMap<&'a str, &'a Element>,
    /// The constraints that name each resource.
    naming: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Index<'a> {
    fn of(cib: &'a Element) -> Index<'a> {
        let mut index = Index::default();
        for element in cib.children_named("configuration").flat_map(Element::descendants) {
            match element.name.as_str() {
                "primitive" | "template" | "bundle" => _ = index.resources.insert(element.id(), element),
                "rsc_location" | "rsc_colocation" | "rsc_order" | "rsc_ticket" => {
                    names_in(element).for_each(|name| index.naming.entry(name).or_default().push(element.id()));
                }
                _ => {}
            }
        }
        index
    }
}

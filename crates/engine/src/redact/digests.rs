//! Keeps the operation history true to the edited parameters.
//!
//! A digest left as it was would make Pacemaker restart the resource, and would let a reader test guesses at a password.

use base::span::Span;
use input::element::{Attribute, Element};
use input::split::Parts;
use pacemaker_cib::cib::{NodeStatus, Operation, ResourceHistory};
use pacemaker_cib::digest::{DIGEST_AS_CONFIGURED, STALE_DIGEST};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_forms::Document;
use pacemaker_scheduler::plan::digests::{self, Digests};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::situation::Situation;
use report::Options;
use rustc_hash::FxHashMap;

use super::Texts;
use super::edits::Edits;

/// Stands for a digest that covered a value which was masked already, and so told nothing.
const UNKNOWN_DIGEST: &str = "ffffffffffffffffffffffffffffffff";

/// Whether this is left to [`refresh`].
pub(super) fn is_digest(element: &Element, attribute: &Attribute) -> bool {
    match attribute.name.as_str() {
        "value" => is_unfencing_record(element),
        name => element.name == "lrm_rsc_op" && matches!(name, "op-digest" | "op-restart-digest" | "op-secure-digest"),
    }
}

fn is_unfencing_record(pair: &Element) -> bool {
    matches!(pair.get("name"), Some("#digests-all" | "#digests-secure"))
}

/// The CIBs of some texts, each scheduled if it can be.
fn schedules(texts: &[&str]) -> Vec<Option<Schedule>> {
    let schedule = |cib: &Document| Situation::read(cib, &Options::default()).ok()?.schedule().ok();
    pacemaker_forms::cibs_in(texts, None).iter().map(schedule).collect()
}

/// How the digests that the configuration gives have changed.
#[derive(Default)]
struct Changes {
    /// By the place of an operation in the edited text: before, and after.
    operations: FxHashMap<Span, (Computed, Computed)>,
    /// For fence devices, the new digest by the old one.
    unfencing: FxHashMap<String, String>,
}

/// The `edited` texts, with each digest that matched the parameters `before` matching the new ones.
pub(super) fn refresh(before: &[&str], edited: &Texts<'_>) -> Vec<String> {
    if !before.iter().any(|text| text.contains("digest")) {
        return edited.texts.iter().map(|&text| text.to_owned()).collect();
    }
    let mut changes = Changes::default();
    for (old, new) in schedules(before).iter().zip(&schedules(&edited.texts)) {
        old.iter().zip(new).for_each(|(old, new)| changes.add(old, new));
    }
    let rewrite = |(text, parts): (&str, &Parts)| {
        let mut edits = Edits::default();
        for element in parts.elements.iter().flat_map(Element::descendants) {
            if element.name == "lrm_rsc_op" {
                changes.rewrite_operation(element, &mut edits);
            } else if is_unfencing_record(element) {
                element.attribute("value").inspect(|list| changes.rewrite_unfencing(text, list.span, &mut edits));
            }
        }
        edits.apply(text)
    };
    edited.files().map(rewrite).collect()
}

impl Changes {
    fn add(&mut self, old: &Schedule, new: &Schedule) {
        for (old_entry, new_entry) in history(old).zip(history(new)) {
            let change = computed(old, old_entry).zip(computed(new, new_entry));
            self.operations.extend(change.map(|change| (new_entry.2.span, change)));
        }
        let was_unfenced =
            |&(node, _): &(NodeId, NodeId)| old.cluster.nodes[node].attributes.get("#digests-all").is_some();
        let nodes: Vec<_> = old.cluster.node_ids().zip(new.cluster.node_ids()).filter(was_unfenced).collect();
        for (old_device, new_device) in devices(old).zip(devices(new)) {
            for &(old_node, new_node) in &nodes {
                let (was, is) =
                    (digests::unfencing(old, old_device, old_node), digests::unfencing(new, new_device, new_node));
                self.unfencing.extend([(was.all, is.all), (was.public, is.public)]);
            }
        }
    }

    fn rewrite_operation(&self, op: &Element, edits: &mut Edits) {
        type Kind = fn(&Digests) -> &str;
        let kinds: [(&str, Kind); 3] = [
            ("op-digest", |of| &of.all),
            ("op-restart-digest", |of| &of.restart),
            ("op-secure-digest", |of| &of.public),
        ];
        for (name, kind) in kinds {
            let Some(recorded) = op.attribute(name).filter(|recorded| recorded.value != DIGEST_AS_CONFIGURED) else {
                continue;
            };
            match self.operations.get(&op.span) {
                Some((was, is)) if recorded.value == kind(&was.digests) => {
                    edits.replace(recorded.span.bytes(), kind(&is.digests));
                }
                Some((was, _)) if was.differs_by_masks && name == "op-digest" => {
                    edits.replace(recorded.span.bytes(), UNKNOWN_DIGEST);
                }
                _ => edits.replace(recorded.span.bytes(), STALE_DIGEST),
            }
        }
    }

    /// Rewrites a node's list of `DEVICE:AGENT:DIGEST,`.
    fn rewrite_unfencing(&self, text: &str, list: Span, edits: &mut Edits) {
        let mut end = list.bytes().start;
        for entry in text[list.bytes()].split(',') {
            end += entry.len();
            if let Some((_, digest)) = entry.rsplit_once(':') {
                edits.replace(end - digest.len()..end, self.unfencing.get(digest).map_or(STALE_DIGEST, String::as_str));
            }
            end += ",".len();
        }
    }
}

fn devices(schedule: &Schedule) -> impl Iterator<Item = ResourceId> {
    schedule.cluster.resource_ids().filter(|&id| schedule.cluster.resources[id].is_fence_device())
}

type RecordedOperation<'a> = (&'a NodeStatus, &'a ResourceHistory, &'a Operation);

fn history(schedule: &Schedule) -> impl Iterator<Item = RecordedOperation<'_>> {
    let nodes = schedule.cluster.cib.status.nodes.iter();
    let resources = nodes.flat_map(|node| node.history.iter().map(move |history| (node, history)));
    resources.flat_map(|(node, history)| history.operations.iter().map(move |operation| (node, history, operation)))
}

struct Computed {
    /// What the operation would record if it ran now.
    digests: Digests,
    differs_by_masks: bool,
}

fn computed(schedule: &Schedule, (node, history, operation): RecordedOperation<'_>) -> Option<Computed> {
    let cluster = &schedule.cluster;
    let base = base_name(&history.id);
    let resource = [&*history.id, base, &format!("{base}:0")].into_iter().find_map(|name| cluster.resource_named(name));
    // Nothing tells what the parameters of a removed resource were.
    let resource = resource.filter(|&id| !cluster.resources[id].is_orphan())?;
    let node = cluster.node_named(node.name.as_ref()?)?;
    let parameters = digests::parameters(schedule, resource, node, &operation.task, operation.interval_ms);
    Some(Computed {
        digests: digests::operation(schedule, resource, node, operation),
        differs_by_masks: cluster.differ_by_masks(resource, node, &parameters, &operation.recorded),
    })
}

//! What a listing says twice: a cloned fence device, or `pcs constraint` pasted below `pcs config`.
//! Where the two differ, the later counts.

use std::hash::{DefaultHasher, Hash, Hasher};

use base::span::Span;
use base::words::is_among;
use input::element::Element;
use rustc_hash::FxHashSet;

pub(super) const RESOURCES: &[&str] = &["primitive", "group", "clone", "bundle"];

#[derive(Default)]
pub(super) struct Repeats {
    seen: FxHashSet<u64>,
    /// For each constraint so far, the fingerprint of its heading.
    headings: Vec<u64>,
    /// The first thing that a later listing has replaced.
    pub replaced: Option<Span>,
}

impl Repeats {
    pub(super) fn is_new_resource(&mut self, resource: &Element) -> bool {
        let is_new = !self.seen.contains(&fingerprint(resource));
        self.seen.extend(resource.descendants().filter(|element| is_among(&element.name, RESOURCES)).map(fingerprint));
        is_new
    }

    /// Takes out the constraints just added that an earlier section had, and those that an earlier section with this
    /// heading had and this one lacks. Two alike within one section both stay.
    pub(super) fn end_section(&mut self, heading: &str, constraints: &mut Vec<Element>) -> Vec<Element> {
        let heading = fingerprint(&Element::new(heading, Span::NOWHERE));
        let mut added = constraints.split_off(self.headings.len());
        let mut repeated = Vec::new();
        if !self.seen.insert(heading) && self.headings.contains(&heading) {
            let listed: FxHashSet<u64> = added.iter().map(fingerprint).collect();
            let earlier = std::mem::take(&mut self.headings).into_iter().zip(std::mem::take(constraints));
            for (own_heading, constraint) in earlier {
                if own_heading == heading && !listed.contains(&fingerprint(&constraint)) {
                    self.seen.remove(&fingerprint(&constraint));
                    self.replaced.get_or_insert(constraint.span);
                    repeated.push(constraint);
                } else {
                    self.headings.push(own_heading);
                    constraints.push(constraint);
                }
            }
        }
        repeated.extend(added.extract_if(.., |constraint| self.seen.contains(&fingerprint(constraint))));
        self.seen.extend(added.iter().map(fingerprint));
        constraints.append(&mut added);
        self.headings.resize(constraints.len(), heading);
        repeated
    }
}

/// Leaves out the ids that only `--full` prints.
fn fingerprint(root: &Element) -> u64 {
    let mut hasher = DefaultHasher::new();
    for element in root.descendants() {
        let id_tells = element.name == "resource_ref" || is_among(&element.name, RESOURCES);
        element.name.hash(&mut hasher);
        for attribute in element.attributes.iter().filter(|attribute| id_tells || attribute.name != "id") {
            (&attribute.name, &attribute.value).hash(&mut hasher);
        }
    }
    hasher.finish()
}

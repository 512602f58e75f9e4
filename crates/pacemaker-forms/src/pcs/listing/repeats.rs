//! What a listing says twice: a cloned fence device, or `pcs constraint` pasted below `pcs config`.

use std::hash::{DefaultHasher, Hash, Hasher};

use base::words::is_among;
use input::element::Element;
use rustc_hash::FxHashSet;

const RESOURCES: &[&str] = &["primitive", "group", "clone", "bundle"];

#[derive(Default)]
pub(super) struct Repeats {
    seen: FxHashSet<u64>,
    constraints_checked: usize,
}

impl Repeats {
    pub(super) fn is_new_resource(&mut self, resource: &Element) -> bool {
        let is_new = !self.seen.contains(&fingerprint(resource));
        self.seen.extend(resource.descendants().filter(|element| is_among(&element.name, RESOURCES)).map(fingerprint));
        is_new
    }

    /// Takes out the constraints just added that an earlier section had. Two alike within one section both stay.
    pub(super) fn end_section(&mut self, constraints: &mut Vec<Element>) -> Vec<Element> {
        let mut added = constraints.split_off(self.constraints_checked);
        let repeated = added.extract_if(.., |constraint| self.seen.contains(&fingerprint(constraint))).collect();
        self.seen.extend(added.iter().map(fingerprint));
        constraints.append(&mut added);
        self.constraints_checked = constraints.len();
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

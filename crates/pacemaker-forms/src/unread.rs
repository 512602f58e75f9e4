//! Warnings for the parts of a CIB that are in no schema we know.

use base::diagnostic::Diagnostic;
use input::element::Element;
use input::schema::{AllowedContent, content};

/// The newest feature set whose additions we read: that of Pacemaker 3.0.2.
const FEATURE_SET: [u32; 3] = [3, 20, 5];
const SCHEMA: [u32; 2] = [4, 0];
/// More warnings than this would bury the answer.
const MOST_NAMED: usize = 100;

/// Warns of each part of a CIB that nothing will read.
pub(crate) fn unread_parts(cib: &Element) -> Vec<Diagnostic> {
    let mut warnings = newer_versions(cib);
    for section in &cib.children {
        match section.name.as_str() {
            "configuration" => check(section, &mut warnings),
            "status" => {}
            _ => warnings.push(unread_element(section, cib)),
        }
    }
    warnings
}

fn check(element: &Element, warnings: &mut Vec<Diagnostic>) {
    let Some(AllowedContent::Only { attributes, children }) = content(&element.name) else { return };
    for attribute in &element.attributes {
        let name = attribute.name.as_str();
        let is_known = matches!(name, "id" | "id-ref" | "description") || attributes.contains(&name);
        if !is_known && !name.starts_with("__") && warnings.len() < MOST_NAMED {
            let message = format!("`{name}` is no attribute of <{}> that whynode knows, and is not read", element.name);
            warnings.push(Diagnostic::unread("unread-part", attribute.span, message).with_remedy(REMEDY));
        }
    }
    for child in &element.children {
        if children.contains(&child.name.as_str()) {
            check(child, warnings);
        } else if warnings.len() < MOST_NAMED {
            warnings.push(unread_element(child, element));
        }
    }
}

const REMEDY: &str = "Check its spelling and place. If a newer Pacemaker reads it, the cluster may decide differently.";

pub(crate) fn unread_element(element: &Element, parent: &Element) -> Diagnostic {
    let message = format!("<{}> is no part of <{}> that whynode knows, and is not read", element.name, parent.name);
    Diagnostic::unread("unread-part", element.span, message).with_remedy(REMEDY)
}

fn newer_versions(cib: &Element) -> Vec<Diagnostic> {
    [("crm_feature_set", "feature set", &FEATURE_SET[..]), ("validate-with", "schema", &SCHEMA[..])]
        .into_iter()
        .filter_map(|(name, what, newest)| {
            let claim = cib.attribute(name).filter(|claim| version(&claim.value).as_slice() > newest)?;
            let message = format!(
                "{what} {} is newer than Pacemaker 3.0.2's, so the cluster may follow rules that whynode lacks",
                claim.value
            );
            let remedy = "Compare with the cluster's own `crm_simulate -sL`, using `whynode verify`.";
            Some(Diagnostic::warning("newer-pacemaker", claim.span, message).with_remedy(remedy))
        })
        .collect()
}

/// The numbers of `3.20.5`, `pacemaker-3.10` or `2.1.9-1.el9`.
pub(crate) fn version(text: &str) -> Vec<u32> {
    let numbers = text.trim_start_matches("pacemaker-").split(['-', '+', ' ']).next().unwrap_or_default();
    numbers.split('.').map_while(|number| number.parse().ok()).collect()
}

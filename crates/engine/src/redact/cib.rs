//! The secrets in XML.

use input::element::{Attribute, Element};
use quick_xml::escape::escape;

use super::edits::Edits;
use super::secrets::{PLACEHOLDER, Secrets};

/// The attributes that hold free text, as opposed to ids and keywords.
fn free_attributes(element: &Element) -> impl Iterator<Item = &Attribute> {
    element.attributes.iter().filter(|attribute| match attribute.name.as_str() {
        "value" => element.name != "expression",
        name => matches!(name, "description" | "options" | "run-command" | "exit-reason" | "image" | "path"),
    })
}

pub(super) fn remove_secrets(root: &Element, secrets: &mut Secrets, edits: &mut Edits) {
    for element in root.descendants() {
        for attribute in free_attributes(element) {
            let name = element.get("name").filter(|_| attribute.name == "value");
            if name.is_some_and(|name| secrets.claim(name, &attribute.value)) {
                edits.replace(attribute.span.bytes(), PLACEHOLDER);
            } else if let std::borrow::Cow::Owned(clean) = secrets.without_inline(&attribute.value) {
                edits.replace(attribute.span.bytes(), escaped(&clean));
            }
        }
    }
}

/// Removes the secrets that turn up again in descriptions, exit reasons and command lines.
pub(super) fn remove_echoes(root: &Element, secrets: &Secrets, edits: &mut Edits) {
    for attribute in root.descendants().flat_map(free_attributes) {
        // A value of one word is a setting in its own right, such as a user or a node that shares the password's name.
        if attribute.name != "image"
            && attribute.name != "path"
            && (attribute.name != "value" || is_command(&attribute.value))
            && let Some(clean) = secrets.without_echoes(&attribute.value)
        {
            edits.replace(attribute.span.bytes(), escaped(&clean));
        }
    }
}

fn is_command(value: &str) -> bool {
    value.starts_with('-') || value.contains(" -")
}

fn escaped(value: &str) -> String {
    escape(value).replace('\n', "&#10;").replace('\t', "&#9;").replace('\r', "&#13;")
}

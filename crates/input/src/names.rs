//! The limit on names. A name is repeated in ids, cells and sentences, so a huge one would exhaust memory.

use base::diagnostic::Diagnostic;
use base::limits::NAME;
use base::span::Span;

use crate::Source;
use crate::element::{Attribute, Element};

/// Refuses an element with too long a name in its own tag.
pub fn check_element(element: &Element) -> Result<(), Diagnostic> {
    NAME.check(element.name.len(), element.span)?;
    for attribute in &element.attributes {
        NAME.check(attribute.name.len(), attribute.span)?;
        if attribute.value.len() > NAME.most && !may_be_long(element, attribute) {
            return Err(NAME.refusal(attribute.span));
        }
    }
    Ok(())
}

/// Free text, lists and patterns, and the values that go to an agent. All else is a name, a keyword or a number.
fn may_be_long(element: &Element, attribute: &Attribute) -> bool {
    match attribute.name.as_str() {
        "value" => !matches!(element.get("name"), Some("remote-node" | "container" | "cluster-name" | "site-name")),
        "description" | "options" | "run-command" | "exit-reason" | "xpath" | "path" | "source-dir"
        | "source-dir-root" | "target-dir" | "devices" | "rsc-pattern" | "target-pattern" | "op-force-restart"
        | "op-secure-params" => true,
        // What no schema knows is not read, and so never repeated.
        name => !crate::schema::may_have(&element.name, name),
    }
}

/// Refuses a tool's output with too long a word.
pub fn check_words(source: &Source) -> Result<(), Diagnostic> {
    let Some(word) = source.text.split_ascii_whitespace().find(|word| word.len() > NAME.most) else { return Ok(()) };
    let start = word.as_ptr().addr() - source.text.as_ptr().addr();
    Err(NAME.refusal(Span::new(source.file, start..start + word.len())))
}

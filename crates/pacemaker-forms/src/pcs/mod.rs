//! What pcs prints about a configuration, and the pcs commands that make one.

pub(crate) mod commands;
mod constraints;
pub(crate) mod listing;
pub(crate) mod refusals;

use base::limits;
use base::span::Span;
use input::element::Element;

use crate::text::{Read, Unread, Word, put};

const EXPORT_COMMAND: &str = "`pcs cluster cib`";

/// `kind` is pcs's word for what the target is: `node`, `regexp` or `attrib`.
fn fencing_level(kind: &str, target: &Word, index: &str, devices: &[&Word], span: Span) -> Read<Element> {
    limits::PATTERN_BYTES.check(target.text.len(), span).map_err(|refusal| Unread(refusal.message))?;
    let devices: Vec<&str> = devices.iter().map(|device| device.text.as_str()).collect();
    let mut level = Element::new("fencing-level", span).with("index", index).with("devices", &devices.join(","));
    match (kind, target.split('=')) {
        ("regexp", _) => put(&mut level, "target-pattern", target),
        ("attrib", (name, Some(value))) => {
            put(&mut level, "target-attribute", &name);
            put(&mut level, "target-value", &value);
        }
        _ => put(&mut level, "target", target),
    }
    Ok(level)
}

//! The node attributes that a configuration compares, whose values an answer may therefore show.

use base::privacy::Setting;
use input::element::Element;
use rustc_hash::FxHashSet;

/// Their names.
pub struct Compared<'a>(FxHashSet<&'a str>);

impl<'a> Compared<'a> {
    pub fn in_cibs(cibs: impl IntoIterator<Item = &'a Element>) -> Compared<'a> {
        let elements = cibs.into_iter().filter_map(|cib| cib.child("configuration")).flat_map(Element::descendants);
        let named = |element: &'a Element| match element.name.as_str() {
            "expression" if element.get("value").is_some() => element.get("attribute"),
            "rule" => element.get("score-attribute"),
            "rsc_colocation" => element.get("node-attribute"),
            "fencing-level" => element.get("target-attribute"),
            _ => None,
        };
        Compared(elements.filter_map(named).collect())
    }

    pub fn kind_of(&self, node_attribute: &str) -> Setting {
        if self.0.contains(node_attribute) { Setting::Compared } else { Setting::NodeAttribute }
    }
}

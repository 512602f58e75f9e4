//! The ids that the text leaves out. They follow crmsh's pattern, which its references may rely on.

use base::Text;
use base::words::is_among;
use compact_str::format_compact;
use input::element::Element;
use rustc_hash::FxHashMap;

const WITHOUT_ID: &[&str] = &[
    "configuration", "crm_config", "nodes", "resources", "constraints", "tags", "fencing-topology", "rsc_defaults",
    "op_defaults", "alerts", "acls", "lifetime", "docker", "podman", "rkt", "network", "storage", "attributes",
];
const MAX_STEM_CHARS: usize = 100;

pub(super) fn supply_ids(configuration: &mut Element) {
    let written = configuration.descendants().filter_map(|element| element.get("id"));
    let mut ids = Ids(written.map(|id| (id.into(), 0)).collect());
    redirect_references(configuration);
    ids.supply(configuration, "cib");
}

/// crmsh lets a reference name the resource or constraint that holds the thing meant.
fn redirect_references(configuration: &mut Element) {
    let mut held: FxHashMap<(Text, Text), Text> = FxHashMap::default();
    if configuration.descendants().any(|element| element.get("id-ref").is_some()) {
        for holder in configuration.descendants().filter(|element| (1..=MAX_STEM_CHARS).contains(&element.id().len())) {
            for child in holder.children.iter().filter(|child| child.name != holder.name) {
                let id = child.get("id").map_or_else(|| format_compact!("{}-{}", holder.id(), child.name), Text::from);
                held.entry((holder.id().into(), child.name.clone())).or_insert(id);
            }
        }
    }
    configuration.walk_mut(&mut |element| {
        if let Some(id) = element.get("id-ref").and_then(|id| held.get(&(id.into(), element.name.clone()))) {
            element.set("id-ref", id);
        }
    });
}

/// The ids in use, each with the next suffix to try for it.
struct Ids(FxHashMap<Text, usize>);

impl Ids {
    fn supply(&mut self, element: &mut Element, owner: &str) {
        if element.get("id").or(element.get("id-ref")).is_none() && !is_among(&element.name, WITHOUT_ID) {
            let id = self.unused(valid(&stem(element, owner)));
            element.set("id", &id);
        }
        let own = if element.name == "operations" { None } else { element.get("id") };
        let owner = shorten(own.unwrap_or(owner));
        for child in &mut element.children {
            self.supply(child, &owner);
        }
    }

    fn unused(&mut self, stem: Text) -> Text {
        let mut id = stem.clone();
        while self.0.contains_key(&id) {
            let suffix = self.0.entry(stem.clone()).or_default();
            id = format_compact!("{stem}-{suffix}");
            *suffix += 1;
        }
        self.0.insert(id.clone(), 0);
        id
    }
}

/// Constraints are named as pcs names them.
fn stem(element: &Element, owner: &str) -> Text {
    let (prefix, parts): (&str, &[&str]) = match element.name.as_str() {
        "nvpair" => (owner, &["name"]),
        "op" => (owner, &["name", "interval"]),
        "rsc_location" => ("location", &["rsc", "node", "score"]),
        "rsc_colocation" => ("colocation", &["rsc", "with-rsc", "score"]),
        "rsc_order" => ("order", &["first", "then", "kind"]),
        "rsc_ticket" => ("ticket", &["ticket", "rsc", "rsc-role"]),
        "fencing-level" => ("fl", &["target", "index"]),
        tag => return format_compact!("{owner}-{tag}"),
    };
    let mut stem = Text::from(prefix);
    for name in parts {
        match (*name, element.get(name)) {
            ("kind", kind) => stem.extend(["-", &shorten(kind.unwrap_or("mandatory")).to_ascii_lowercase()]),
            (_, Some(part)) => stem.extend(["-", &shorten(part)]),
            (_, None) => {}
        }
    }
    stem
}

/// The schema takes only XML names as ids, and a stem may hold a node's number or a name such as `#health`.
fn valid(stem: &str) -> Text {
    let mut id = Text::from(if stem.starts_with(|c: char| c.is_alphabetic() || c == '_') { "" } else { "nodes-" });
    id.extend(stem.chars().filter(|&c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.')));
    id
}

fn shorten(text: &str) -> Text {
    text.chars().take(MAX_STEM_CHARS).collect()
}

//! The labels that the nodes have, for telling what a name that fits none of them was meant to be.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::nearest;
use rustc_hash::FxHashMap;

use crate::model::constraint::{BUILT_IN_KEYS, Key, Label, LabelOwner, same_text};
use crate::model::node::{Labels, Node};

/// How many names a slip is compared with.
pub const MOST_CANDIDATES: usize = 200;

pub struct Catalogue<'a> {
    pub nodes: &'a [Node],
    /// By owner, in order of the name in lower case.
    spellings: [Vec<Spelling<'a>>; 2],
}

/// One way to spell a label's name, with the nodes that have it.
struct Spelling<'a> {
    name: &'a str,
    lower_case: String,
    nodes: Vec<&'a Node>,
}

impl<'a> Catalogue<'a> {
    pub fn new(nodes: &'a [Node]) -> Catalogue<'a> {
        let spellings = [LabelOwner::Node, LabelOwner::Engine].map(|owner| {
            let mut holders: FxHashMap<&str, Vec<&Node>> = FxHashMap::default();
            for node in nodes {
                for (name, _) in owner.labels(node).map_or(&[][..], Labels::pairs) {
                    holders.entry(name).or_default().push(node);
                }
            }
            let spelling = |(name, nodes): (&'a str, _)| Spelling { name, lower_case: name.to_lowercase(), nodes };
            let mut spellings: Vec<Spelling<'a>> = holders.into_iter().map(spelling).collect();
            spellings.sort_by(|a, b| (&a.lower_case, a.name).cmp(&(&b.lower_case, b.name)));
            spellings
        });
        Catalogue { nodes, spellings }
    }

    fn spellings(&self, owner: LabelOwner, name: &str) -> &[Spelling<'a>] {
        let (all, wanted) = (&self.spellings[owner as usize], name.to_lowercase());
        let from_these = &all[all.partition_point(|each| each.lower_case < wanted)..];
        &from_these[..from_these.partition_point(|each| each.lower_case == wanted)]
    }

    /// A label that no node has, or that some have under a name in another case.
    pub fn label_slip(&self, label: &Label, span: Span) -> Option<Diagnostic> {
        let spellings = self.spellings(label.owner, &label.name);
        if self.nodes.iter().any(|node| label.owner.labels(node).is_none()) {
            return None;
        } else if spellings.is_empty() {
            let remedy = match (self.intended_label(label), label.owner) {
                (Some(meant), _) => format!("Did you mean {meant}?"),
                (None, LabelOwner::Node) => {
                    let setting = base::shell::option("--label-add", &format!("{}=VALUE", label.name));
                    format!("Set it with `docker node update {setting} NODE`.")
                }
                (None, LabelOwner::Engine) => "Set it under `labels` in the node's daemon.json.".to_owned(),
            };
            let missing = Diagnostic::warning("swarm-label-missing", span, format!("no node has the label {label}"));
            return if self.nodes.is_empty() { None } else { Some(missing.with_remedy(remedy)) };
        }
        let lacks = |node: &&&Node| label.owner.labels(node).is_some_and(|labels| labels.get(&label.name).is_none());
        let others = spellings.iter().filter(|other| other.name != label.name);
        let (name, node) =
            others.take(MOST_CANDIDATES).find_map(|other| Some((other.name, other.nodes.iter().find(lacks)?)))?;
        let message = format!(
            "{} has the label {name}, which is not {}: the names of labels are case-sensitive",
            node.name, label.name
        );
        Some(
            Diagnostic::warning("swarm-label-case", span, message)
                .with_remedy("Spell it the same way on every node and here."),
        )
    }

    /// A label that some node has, with a name like this one: of the same owner if possible.
    pub fn intended_label(&self, label: &Label) -> Option<Label> {
        let other = if label.owner == LabelOwner::Node { LabelOwner::Engine } else { LabelOwner::Node };
        [label.owner, other].into_iter().find_map(|owner| {
            let names = self.spellings[owner as usize].iter().map(|each| each.name).take(MOST_CANDIDATES);
            let exact = self.spellings(owner, &label.name).iter().map(|each| each.name).find(|name| label.name == name);
            let name = exact.or_else(|| nearest(&label.name, names))?;
            Some(Label { owner, name: name.into() })
        })
    }

    /// What the author of an unknown key may have meant.
    pub fn intended_key(&self, key: &Key) -> Option<Key> {
        let Key::Unknown(text) = key else { return None };
        let lower = text.to_ascii_lowercase();
        let prefixes = ["node.label.", "engine.label.", "nodes.labels.", "labels.", "label.", "node.", "engine."];
        let prefix = prefixes.into_iter().find(|prefix| lower.starts_with(prefix)).unwrap_or("");
        let owner = if prefix.starts_with("engine") { LabelOwner::Engine } else { LabelOwner::Node };
        let label = Label { owner, name: text[prefix.len()..].into() };
        let similar = self.intended_label(&label);
        if similar.as_ref().is_some_and(|similar| same_text(&similar.name, &label.name)) {
            return similar.map(Key::Label);
        }
        let by_last_part = || self.intended_label(&Label { owner, name: last_part(text).into() });
        let as_written = (prefix.contains("label") && !label.name.is_empty()).then_some(label);
        intended_built_in(&lower).or_else(|| similar.or_else(by_last_part).or(as_written).map(Key::Label))
    }
}

fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn intended_built_in(key: &str) -> Option<Key> {
    let end = match last_part(key) {
        "name" | "host" | "node" => "hostname",
        "architecture" => "arch",
        end => end,
    };
    let names = || BUILT_IN_KEYS.iter().map(|(name, _)| *name);
    // Nearness alone would take `node.gpu` for `node.ip`, so the last parts are compared.
    let near = nearest(end, names().map(last_part)).filter(|near| near.len() > 2 || *near == end)?;
    names().find(|name| last_part(name) == near).map(Key::parse)
}

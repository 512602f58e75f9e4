//! What a task is made from, beyond what placement reads. Swarm replaces a task when any of it changes.
//!
//! A stack file, a command and an inspection spell one setting in three ways, and an inspection adds defaults. Here each
//! is brought to one form, which is only ever compared and never shown.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use base::Text;
use base::conceal::{self, MASK};
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use input::value::{DataKind, Value};
use itertools::Itertools;
use rustc_hash::FxHasher;

use crate::model::service::Mount;
use crate::read::duration::parse_duration;
use crate::read::flags::is_true;
use crate::read::settings::{ENVIRONMENT, HEALTH_TEST, Kind, LABELS, MOUNTS, NETWORKS, SETTINGS, Setting};

/// The label by which Docker knows a stack's services and containers.
pub(super) const STACK_LABEL: &str = "com.docker.stack.namespace";

#[derive(Clone, Debug, Default)]
pub(super) struct Template {
    /// By the setting's flag, and then by the name within a collection.
    entries: BTreeMap<(&'static str, Text), Entry>,
    /// The flags of the settings that may hold more than the input shows.
    open: BTreeSet<&'static str>,
}

#[derive(Clone, Debug)]
struct Entry {
    setting: &'static Setting,
    held: Held,
    span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Held {
    Exactly(Text),
    /// A path that is relative to where the stack is deployed from.
    EndingIn(Text),
    Unknown,
}

/// The nouns of the settings in which a stack file's template differs from the one that runs.
#[derive(Debug, Default)]
pub(super) struct Difference {
    pub certain: BTreeSet<&'static str>,
    /// The file takes a value of these from elsewhere.
    pub possible: BTreeSet<&'static str>,
}

impl Template {
    /// For a form that shows too little of it to compare.
    pub(super) fn unknown() -> Template {
        let open = SETTINGS.iter().chain([&MOUNTS]).map(|setting| setting.flag).collect();
        Template { open, ..Template::default() }
    }

    /// The settings in the table, from an inspected `TaskTemplate` or from a stack file's service.
    pub(super) fn read(
        root: &Value,
        path: fn(&Setting) -> &'static [&'static str],
        is_unknown: &dyn Fn(Span) -> bool,
    ) -> Template {
        let mut template = Template::default();
        for setting in SETTINGS.iter().filter(|setting| !path(setting).is_empty()) {
            let value = path(setting).iter().fold(root, |value, key| value.get(key));
            for (text, span) in as_flag_values(setting.kind, value) {
                if !is_unknown(span) {
                    template.set(setting, &text, span);
                } else if setting.kind == Kind::Pairs || !setting.kind.is_collection() {
                    template.set_unknown(setting, &text, span);
                } else {
                    template.leave_open(setting);
                }
            }
        }
        template.entries.remove(&(LABELS.flag, STACK_LABEL.into()));
        template
    }

    /// How much a copy of it counts towards the limit on settings.
    pub(super) fn weight(&self) -> usize {
        let weight = |entry: &Entry| if let Held::Exactly(text) = &entry.held { limits::weight(text) } else { 1 };
        self.entries.values().map(weight).sum()
    }

    /// Sets a value, or adds one to a collection, as its flag takes it.
    pub(super) fn set(&mut self, setting: &'static Setting, text: &str, span: Span) {
        let (name, held) = compared(setting, text);
        self.put(setting, &name, held, span);
    }

    /// Likewise, for a text that holds a variable with no value.
    pub(super) fn set_unknown(&mut self, setting: &'static Setting, text: &str, span: Span) {
        self.put(setting, &compared(setting, text).0, Held::Unknown, span);
    }

    fn put(&mut self, setting: &'static Setting, name: &str, held: Held, span: Span) {
        let is_default = matches!(&held, Held::Exactly(text) if text.is_empty() || text == setting.default);
        if is_default && !setting.kind.is_collection() && !self.open.contains(setting.flag) {
            self.entries.remove(&(setting.flag, name.into()));
        } else {
            self.entries.insert((setting.flag, name.into()), Entry { setting, held, span });
        }
    }

    /// Takes from a collection what its `-rm` flag names. What the input does not show is taken to have been there.
    pub(super) fn remove(&mut self, setting: &'static Setting, text: &str) {
        let (name, _) = compared(setting, text);
        let was_shown = self.entries.remove(&(setting.flag, name.clone())).is_some();
        if !was_shown && self.open.contains(setting.flag) {
            self.put(setting, &format!("-{name}"), Held::Unknown, Span::NOWHERE);
        }
    }

    pub(super) fn clear(&mut self, setting: &Setting) {
        self.entries.retain(|(flag, _), _| *flag != setting.flag);
    }

    pub(super) fn leave_open(&mut self, setting: &'static Setting) {
        self.open.insert(setting.flag);
    }

    pub(super) fn disable_health_check(&mut self) {
        self.entries.retain(|_, entry| entry.setting.noun != HEALTH_TEST.noun);
        self.set(&HEALTH_TEST, "NONE", Span::NOWHERE);
    }

    /// `options` are those of its volume's driver.
    pub(super) fn add_mount(&mut self, mount: &Mount, source: Held, options: impl Iterator<Item = String>) {
        self.put(&MOUNTS, &mount.target, source, mount.span);
        let options = Held::Exactly(options.sorted_unstable().join(",").into());
        self.put(&MOUNTS, &format!("{}\n", mount.target), options, mount.span);
    }

    pub(super) fn remove_mount(&mut self, target: &str) {
        for name in [target.into(), format!("{target}\n").into()] {
            self.entries.remove(&(MOUNTS.flag, name));
        }
    }

    /// Swarm compares the mounts in their order.
    pub(super) fn order_mounts(&mut self, mounts: &[Mount]) {
        self.remove_mount("");
        if mounts.len() > 1 {
            let order = mounts.iter().map(|mount| &mount.target).join("\n");
            self.put(&MOUNTS, "", Held::Exactly(order.into()), Span::NOWHERE);
        }
    }

    /// An inspection has the networks' IDs where a stack file has their names, so only their number and aliases compare.
    pub(super) fn attach_networks(&mut self, count: usize, aliases: impl Iterator<Item = String>) {
        let networks = format!("{count} {}", aliases.sorted_unstable().join(" "));
        self.put(&NETWORKS, "", Held::Exactly(networks.into()), Span::NOWHERE);
    }

    /// One for the noun of each setting, in the same order for every template.
    pub(super) fn digests(&self) -> Vec<(&'static str, u64)> {
        let mut hashers: BTreeMap<&str, FxHasher> =
            SETTINGS.iter().chain([&MOUNTS]).map(|setting| (setting.noun, FxHasher::default())).collect();
        for (key, entry) in &self.entries {
            (key, &entry.held).hash(hashers.entry(entry.setting.noun).or_default());
        }
        hashers.into_iter().map(|(noun, hasher)| (noun, hasher.finish())).collect()
    }

    /// The nouns of the settings in which a command has made this template another than it was `before`.
    pub(super) fn edits_since(&self, before: &Template) -> BTreeSet<&'static str> {
        let mut edits = BTreeSet::new();
        for (one, other) in [(self, before), (before, self)] {
            let edited =
                one.entries.iter().filter(|(key, entry)| other.entries.get(key).is_none_or(|it| it.held != entry.held));
            edits.extend(edited.map(|(_, entry)| entry.setting.noun));
        }
        edits
    }

    /// What the template that is `running` does not show is taken to be unchanged.
    pub(super) fn difference_from(&self, running: &Template) -> Difference {
        let mut difference = Difference::default();
        for (key, new) in &self.entries {
            match running.entries.get(key) {
                None if running.open.contains(key.0) => {}
                _ if new.held == Held::Unknown => _ = difference.possible.insert(new.setting.noun),
                Some(old) if new.could_be(old) => {}
                _ => _ = difference.certain.insert(new.setting.noun),
            }
        }
        for (key, old) in &running.entries {
            if self.open.contains(key.0) {
                difference.possible.insert(old.setting.noun);
            } else if !self.entries.contains_key(key) && old.held != Held::Unknown {
                difference.certain.insert(old.setting.noun);
            }
        }
        difference
    }

    /// Classic Swarm took its constraints from the environment. Swarm mode hands them to the container.
    pub(super) fn classic_hints(&self) -> impl Iterator<Item = Diagnostic> {
        self.entries.iter().filter(|((flag, _), _)| *flag == ENVIRONMENT.flag).filter_map(|((_, name), entry)| {
            let (kind, key) = name.split_once(':').filter(|(kind, _)| matches!(*kind, "constraint" | "affinity"))?;
            let value = if let Held::Exactly(value) = &entry.held { value.trim_start_matches(['=', '~']) } else { "" };
            let remedy = if kind == "constraint" {
                let constraint = modern_constraint(key, value);
                let constraint = conceal::constraint(&constraint);
                format!("Use `--constraint {constraint}`, or in a stack file `deploy.placement.constraints`.")
            } else {
                "Swarm mode has no affinities. Give both services the same `--constraint` on a node's label.".to_owned()
            };
            let message =
                format!("`{kind}:` is classic Swarm's syntax: here it only sets a variable, and places nothing");
            Some(Diagnostic::warning("swarm-classic-constraint", entry.span, message).with_remedy(remedy))
        })
    }
}

/// `key` ends in `!` if the operator is `!=`.
fn modern_constraint(key: &str, value: &str) -> String {
    let (key, operator) = key.strip_suffix('!').map_or((key, "=="), |key| (key, "!="));
    match key {
        "node" => format!("node.hostname{operator}{value}"),
        _ if key.starts_with("node.") || key.starts_with("engine.") => format!("{key}{operator}{value}"),
        _ => format!("engine.labels.{key}{operator}{value}"),
    }
}

impl Entry {
    fn could_be(&self, old: &Entry) -> bool {
        // Redaction masks a value as it is written, so two spellings of one get two masks.
        let has_spellings = matches!(self.setting.kind, Kind::Words | Kind::Hosts) || *self.setting == MOUNTS;
        match (&self.held, &old.held) {
            (Held::Exactly(text) | Held::EndingIn(text), _) if has_spellings && text.contains(MASK) => true,
            (Held::EndingIn(end), Held::Exactly(path)) => path.ends_with(end.as_str()),
            (new, old) => new == old || *old == Held::Unknown,
        }
    }
}

/// The name within its collection of what a flag takes, and the value in the form that is compared.
fn compared(setting: &Setting, text: &str) -> (Text, Held) {
    let exactly = |name: &str, value: &str| (Text::from(name), Held::Exactly(value.into()));
    let number = |number: Option<i64>| number.filter(|&it| it != 0).map(|it| it.to_string()).unwrap_or_default();
    match setting.kind {
        Kind::Plain => exactly("", text),
        Kind::Number => exactly("", &number(text.parse().ok())),
        // No delay at all is another than the default one.
        Kind::Duration if !setting.default.is_empty() => exactly("", &parse_duration(text).unwrap_or(0).to_string()),
        Kind::Duration => exactly("", &number(parse_duration(text))),
        Kind::Switch => exactly("", if is_true(text) { "on" } else { "" }),
        // Without spaces and quotes, a line is the same however it is split.
        Kind::Words => {
            let line = text.strip_prefix("CMD-SHELL ").unwrap_or(text);
            exactly("", &line.replace(|c: char| c.is_whitespace() || "'\"\\".contains(c), ""))
        }
        Kind::Pairs => match text.split_once('=') {
            // The YAML reader drops the spaces at the ends of lines.
            Some((name, value)) => exactly(name, &value.split_whitespace().join(" ")),
            // The client takes the value from its own environment.
            None if *setting == ENVIRONMENT => (text.into(), Held::Unknown),
            None => exactly(text, ""),
        },
        Kind::Members => exactly(text, ""),
        Kind::Capabilities => exactly(text.to_ascii_uppercase().trim_start_matches("CAP_"), ""),
        Kind::Hosts => {
            let (host, address) = text.split_once([':', '=']).unwrap_or((text, ""));
            if text.contains(MASK) { exactly(MASK, MASK) } else { exactly(host, address) }
        }
        Kind::Ulimits => {
            let (name, limits) = text.split_once('=').unwrap_or((text, ""));
            let (soft, hard) = limits.split_once(':').unwrap_or((limits, limits));
            exactly(name, &format!("{soft}:{hard}"))
        }
        Kind::Grants => {
            let field = |keys: &[&str]| {
                text.split(',').filter_map(|it| it.split_once('=')).find(|it| keys.contains(&it.0)).map(|it| it.1)
            };
            let source = field(&["source", "src"]).unwrap_or(text);
            let owner = ["uid", "gid"].map(|key| field(&[key]).unwrap_or("0")).join(":");
            exactly(source, &format!("{} {owner}", field(&["target"]).unwrap_or(source)))
        }
    }
}

/// A value of a stack file or an inspection, as the flags that would set it take it.
fn as_flag_values(kind: Kind, value: &Value) -> Vec<(String, Span)> {
    let items = match &value.kind {
        DataKind::Null => return Vec::new(),
        DataKind::List(items) => &items[..],
        _ => std::slice::from_ref(value),
    };
    let item = |item: &Value| match kind {
        Kind::Duration if item.as_text().is_none() => format!("{}ns", scalar(item)),
        Kind::Hosts => match scalar(item).split_once(' ') {
            Some((address, host)) => format!("{host}:{address}"),
            None => scalar(item),
        },
        Kind::Ulimits => {
            format!("{}={}:{}", scalar(item.get("Name")), scalar(item.get("Soft")), scalar(item.get("Hard")))
        }
        Kind::Grants => {
            let (source, file) = (scalar(item.get("SecretName")) + &scalar(item.get("ConfigName")), item.get("File"));
            let [target, user, group] = ["Name", "UID", "GID"].map(|key| scalar(file.get(key)));
            format!("source={source},target={target},uid={user},gid={group}")
        }
        _ => scalar(item),
    };
    match (kind, &value.kind) {
        (Kind::Words, _) => {
            let expanded = items.iter().find(|item| matches!(item.kind, DataKind::Expanded(_)));
            vec![(items.iter().map(scalar).join(" "), expanded.unwrap_or(value).span)]
        }
        (_, DataKind::Map(entries)) => {
            let pair = |name: &str, value: &Value| match &value.kind {
                DataKind::Null => name.to_owned(),
                DataKind::Map(_) => format!("{name}={}:{}", scalar(value.get("soft")), scalar(value.get("hard"))),
                _ => format!("{name}={}", scalar(value)),
            };
            entries.iter().map(|entry| (pair(&entry.key.text, &entry.value), entry.value.span)).collect()
        }
        _ => items.iter().map(|it| (item(it), it.span)).collect(),
    }
}

/// Empty for anything but a text, a number or a truth value.
pub(super) fn scalar(value: &Value) -> String {
    match &value.kind {
        DataKind::Bool(truth) => truth.to_string(),
        DataKind::Integer(number) => number.to_string(),
        DataKind::Float(number) => number.to_string(),
        _ => value.as_text().unwrap_or("").to_owned(),
    }
}

/// Each entry of a map, as `NAME=value`.
pub(super) fn pairs(map: &Value) -> impl Iterator<Item = String> {
    map.entries().iter().map(|entry| format!("{}={}", entry.key.text, scalar(&entry.value)))
}

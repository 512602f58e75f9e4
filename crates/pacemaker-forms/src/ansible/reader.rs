//! Builds the configuration in the role's own order, and takes values out of its lists and maps.

use std::collections::{BTreeMap, BTreeSet};

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{nearest, prefix};
use input::element::Element;
use input::outline::Extent;
use input::role::is_role_variable;
use input::value::{DataKind, Value};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::jinja::{Jinja, scalar};
use super::scope::{PRIMITIVES, Scope};
use super::{RoleReading, refusals};
use crate::commands::{Applied, Fault};
use crate::text::{Draft, Read, Unread, Word, put, spanning};

type Step = fn(&mut RoleReader<'_>, &Value) -> Read<()>;

/// Each variable that bears on placement and is a list, with the reader of its items.
const LISTS: [(&str, Step); 10] = [
    ("ha_cluster_node_options", |reader, item| reader.node(item)),
    ("ha_cluster_resource_bundles", |reader, item| reader.bundle(item)),
    (PRIMITIVES, |reader, item| reader.primitive(item)),
    ("ha_cluster_resource_groups", |reader, item| reader.group(item)),
    ("ha_cluster_resource_clones", |reader, item| reader.cloning(item)),
    ("ha_cluster_stonith_levels", |reader, item| reader.fencing_level(item)),
    ("ha_cluster_constraints_location", |reader, item| reader.location(item)),
    ("ha_cluster_constraints_colocation", |reader, item| reader.colocation(item)),
    ("ha_cluster_constraints_order", |reader, item| reader.ordering(item)),
    ("ha_cluster_constraints_ticket", |reader, item| reader.ticket(item)),
];
const PROPERTIES: &str = "ha_cluster_cluster_properties";
const DEFAULTS: [(&str, &str); 2] =
    [("ha_cluster_resource_defaults", "rsc_defaults"), ("ha_cluster_resource_operation_defaults", "op_defaults")];
/// Ansible's own name for the hosts of the play.
const HOSTS: &str = "ansible_play_hosts";

/// Whether placement can depend on a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearing {
    Placement,
    None,
}

pub(super) struct RoleReader<'a> {
    scope: &'a Scope<'a>,
    jinja: Jinja<'a>,
    pub draft: Draft,
    pub structure: Vec<Span>,
    /// The options of each node.
    pub nodes: Vec<Value>,
    /// The variables whose lack has been told.
    missed: FxHashSet<(Text, bool)>,
    /// The values that placement depends on and that are not known, in order.
    unknown: BTreeSet<Span>,
}

impl<'a> RoleReader<'a> {
    pub(super) fn new(scope: &'a Scope<'a>, given: &'a BTreeMap<String, String>) -> RoleReader<'a> {
        let (draft, structure, missed) = (Draft::new("`pcs cluster cib`"), Vec::new(), FxHashSet::default());
        RoleReader {
            scope,
            jinja: Jinja::new(scope, given),
            draft,
            structure,
            nodes: Vec::new(),
            missed,
            unknown: BTreeSet::new(),
        }
    }

    pub(super) fn read(mut self) -> Result<RoleReading, Diagnostic> {
        let extent = self.hosts();
        self.options()?;
        for (name, section) in DEFAULTS {
            if let Some(defaults) = self.jinja.variable(name)? {
                self.each(&defaults, Some("meta_attrs"), &|reader, set| reader.defaults(section, set));
            }
        }
        for (name, step) in LISTS {
            if let Some(list) = self.jinja.variable(name)? {
                self.each(&list, None, &step);
            }
        }
        self.environment()?;
        self.note_what_is_not_read();
        let (constraints, resources) = (self.draft.section("constraints").children.clone(), self.known_resources());
        let mut reading = self.draft.finish()?;
        reading.diagnostics.extend(refusals::of_configuration(&reading.root, &constraints, resources)?);
        // What pcs makes of an item cannot be told while a value in it is unknown.
        let holds_unknown = |item: Span| {
            let next = self.unknown.range(Span { end: item.start, ..item }..).next();
            next.is_some_and(|value| value.file == item.file && value.start < item.end)
        };
        reading.diagnostics.retain(|finding| finding.code != refusals::CODE || !holds_unknown(finding.span));
        // The role leaves fencing on, which a part of a configuration is not taken to mean.
        if extent == Extent::Partial {
            reading.root.section("configuration").section("crm_config").set(crate::mentioned::ALL_OPTIONS, "true");
        }
        self.structure.append(&mut self.jinja.references);
        let (root, diagnostics, variables) =
            (reading.root, reading.diagnostics, self.jinja.asked.into_iter().unique().collect());
        Ok(RoleReading {
            root,
            extent,
            environment: reading.environment,
            diagnostics,
            variables,
            inputs: self.jinja.inputs,
            structure: self.structure,
        })
    }

    /// The role replaces the whole configuration, so a list of primitives that is wholly read leaves no others.
    fn known_resources(&self) -> Extent {
        let lacks_file = self.scope.import.is_some() && self.scope.files == 1;
        let is_read = self.draft.first_unread().is_none() && self.unknown.is_empty() && !lacks_file;
        Extent::whole_if(self.scope.lists_resources() && is_read)
    }

    /// Takes what pcs makes of the item at `span`.
    pub(super) fn judge(&mut self, span: Span, outcome: Applied) {
        if let Some(warning) = refusals::warning(span, outcome) {
            self.draft.note(warning);
        }
    }

    pub(super) fn judge_member(&mut self, member: &Word) {
        if self.known_resources() == Extent::Whole && !self.draft.has_resource(&member.text) {
            self.judge(member.span, Err(Fault::Missing("resource", member.text.clone())));
        }
    }

    fn hosts(&mut self) -> Extent {
        let first =
            self.scope.variables.values().filter(|it| is_role_variable(&it.key.text)).map(|it| it.key.span).min();
        let span = first.unwrap_or_default();
        self.draft.record(span, Ok(()));
        let mut hosts: Vec<Word> = self.scope.hosts.iter().map(|host| word(&host.text, host.span)).collect();
        if hosts.is_empty()
            && let Some(given) = self.jinja.ask(HOSTS, span)
        {
            let names = given.items().map_or_else(
                |_| scalar(&given).unwrap_or_default(),
                |all| all.iter().filter_map(scalar).join(" ").into(),
            );
            hosts.extend(names.split([' ', ',']).filter(|name| !name.is_empty()).map(|name| word(name, span)));
        }
        self.structure.extend(hosts.iter().map(|host| host.span));
        for host in &hosts {
            self.draft.node(host);
        }
        if hosts.is_empty() {
            let message = "the nodes are in the inventory, so only those that the variables name are known";
            let remedy = format!("Add the inventory in YAML, or give {HOSTS} a value such as `alder,birch`.");
            self.draft.note(Diagnostic::notice("role-hosts-unknown", span, message).with_remedy(remedy));
        }
        Extent::whole_if(!hosts.is_empty())
    }

    fn options(&mut self) -> Result<(), Diagnostic> {
        let mut options = Element::new("cluster_property_set", Span::NOWHERE).with("id", "cib-bootstrap-options");
        if let Some(name) = self.jinja.variable("ha_cluster_cluster_name")?
            && let Some(word) = self.word(&name, Bearing::None)
        {
            options.children.push(crate::text::nvpair(
                "cluster-name",
                &word,
                Span { end: word.span.start, ..word.span },
            ));
        }
        if let Some(sets) = self.jinja.variable(PROPERTIES)? {
            let set = self.first_set("cluster_property_set", &sets);
            match set {
                Ok(set) => options.children.extend(set.into_iter().flat_map(|set| set.children)),
                Err(unread) => self.draft.record(extent(&sets), Err(unread)),
            }
        }
        for pair in &options.children {
            self.judge(pair.span, refusals::check_property(pair));
        }
        self.draft.add("crm_config", options);
        Ok(())
    }

    fn environment(&mut self) -> Result<(), Diagnostic> {
        if let Some(quorum) = self.jinja.variable("ha_cluster_quorum")?
            && !self.is_unknown(&quorum, Bearing::Placement)
        {
            let outcome = self.quorum(&quorum);
            self.draft.record(extent(&quorum), outcome);
        }
        let Some(enabled) = self.jinja.variable("ha_cluster_sbd_enabled")? else { return Ok(()) };
        let options = self
            .jinja
            .variable("ha_cluster_sbd_options")?
            .unwrap_or(Value { kind: DataKind::Null, span: Span::NOWHERE });
        let mut holders = Vec::from_iter(self.jinja.variable("ha_cluster")?);
        holders.append(&mut self.nodes);
        let outcome = self.sbd(&enabled, &options, &holders);
        self.draft.record(enabled.span, outcome);
        Ok(())
    }

    /// Reads each item of a list, which may stand under a key, and names those that cannot be read.
    fn each(&mut self, holder: &Value, key: Option<&str>, step: &dyn Fn(&mut RoleReader<'_>, &Value) -> Read<()>) {
        let list = key.filter(|_| !self.is_unknown(holder, Bearing::Placement)).map_or(holder, |key| holder.get(key));
        match self.items(list) {
            Ok(items) => {
                for item in items {
                    let outcome = if self.is_unknown(item, Bearing::Placement) { Ok(()) } else { step(self, item) };
                    self.draft.record(extent(item), outcome);
                }
            }
            Err(unread) => self.draft.record(extent(list), Err(unread)),
        }
    }

    fn note_what_is_not_read(&mut self) {
        let known = || LISTS.iter().map(|it| it.0).chain(DEFAULTS.iter().map(|it| it.0)).chain([PROPERTIES]);
        let entries = self.scope.variables.values().sorted_by_key(|entry| entry.key.span);
        for key in entries.map(|entry| &entry.key).filter(|key| !known().contains(&key.text.as_str())) {
            // The role has many other variables, such as `sbd_options` beside `node_options`.
            let begins_alike =
                |name: &&str| prefix(name, "ha_cluster_re".len()) == prefix(&key.text, "ha_cluster_re".len());
            let ends = known().filter(begins_alike).map(|name| name.trim_start_matches("ha_cluster_"));
            if let Some(meant) = key.text.strip_prefix("ha_cluster_").and_then(|end| nearest(end, ends)) {
                let message = format!("the role has no variable {}, and ignores it", key.text);
                let warning = Diagnostic::warning("role-ignores", key.span, message);
                self.draft.note(warning.with_remedy(format!("Did you mean ha_cluster_{meant}?")));
            }
        }
        let (vault, is_alone) = (self.scope.vault, self.scope.files == 1);
        if let Some(span) = vault.filter(|_| is_alone && self.scope.lists_resources()) {
            let message = "this file is not given, and by its name is taken to hold nothing but secrets";
            self.draft
                .note(Diagnostic::notice("unread-part", span, message).with_remedy("If it sets more, give it too."));
        }
        let import = self.scope.import.or(vault.filter(|_| !self.scope.lists_resources()));
        if let Some(span) = import.filter(|_| is_alone) {
            let warning = Diagnostic::unread("unread-part", span, "this takes variables from a file that is not given");
            self.draft.note(warning.with_remedy("Give that file too."));
        }
    }

    /// Tells of a value that rests on a variable which has none.
    fn is_unknown(&mut self, value: &Value, bearing: Bearing) -> bool {
        let DataKind::Expanded(_) = value.kind else { return false };
        let name = self.jinja.lacks.get(&value.span).cloned().unwrap_or_default();
        self.unknown.extend((bearing == Bearing::Placement).then_some(value.span));
        if self.missed.insert((name.clone(), bearing == Bearing::Placement)) {
            let warning = if bearing == Bearing::Placement {
                Diagnostic::unread(
                    "role-variable-unknown",
                    value.span,
                    format!("{name} is not known, and is needed here"),
                )
            } else {
                Diagnostic::notice(
                    "role-variable-unknown",
                    value.span,
                    format!("{name} is not known, but placement does not read this"),
                )
            };
            self.draft.note(warning.with_remedy(format!("Give {name} a value, or add the file that sets it.")));
        }
        true
    }

    /// A list that is missing or unknown is empty.
    pub(super) fn items<'v>(&mut self, list: &'v Value) -> Read<&'v [Value]> {
        if self.is_unknown(list, Bearing::Placement) {
            return Ok(&[]);
        }
        list.items().map_err(|_| Unread("the role expects a list".into()))
    }

    pub(super) fn word(&mut self, value: &Value, bearing: Bearing) -> Option<Word> {
        let text = scalar(value)?;
        if self.is_unknown(value, bearing) && bearing == Bearing::None {
            return Some(word(crate::UNKNOWN_VALUE, value.span));
        }
        Some(word(&text, value.span))
    }

    /// The role takes an empty text for none.
    pub(super) fn optional(&mut self, map: &Value, key: &str) -> Option<Word> {
        self.word(map.get(key), Bearing::Placement).filter(|word| !word.text.is_empty())
    }

    pub(super) fn required(&mut self, map: &Value, key: &str) -> Read<Word> {
        self.optional(map, key).ok_or_else(|| Unread(format!("the role needs `{key}` in it")))
    }

    pub(super) fn words(&mut self, list: &Value) -> Read<Vec<Word>> {
        Ok(self.items(list)?.iter().filter_map(|item| self.word(item, Bearing::Placement)).collect())
    }

    pub(super) fn is_true(&mut self, value: &Value) -> bool {
        let Some(flag) = self.word(value, Bearing::Placement) else { return false };
        self.structure.push(flag.span);
        ["true", "yes", "on", "1"].iter().any(|truth| flag.is(truth))
    }

    /// Reads a list of maps that each have a `name` and a `value`.
    pub(super) fn pairs(&mut self, list: &Value, bearing: &dyn Fn(&str) -> Bearing) -> Read<Vec<(Word, Word, Span)>> {
        let mut pairs = Vec::new();
        for pair in self.items(list)? {
            let name = self.required(pair, "name")?;
            let value = self.word(pair.get("value"), bearing(&name.text));
            pairs.push((
                name,
                value.ok_or_else(|| Unread("the role needs `value` beside each `name`".into()))?,
                extent(pair),
            ));
        }
        Ok(pairs)
    }

    /// Takes such a list as the element's attributes.
    pub(super) fn put_options(&mut self, element: &mut Element, list: &Value, bearing: Bearing) -> Read<()> {
        let pairs = self.pairs(list, &|_| bearing)?;
        if pairs.len() > base::limits::ELEMENT_ATTRIBUTES.most {
            return Unread::because("it has too many options");
        }
        for (name, value, _) in pairs {
            self.structure.push(name.span);
            put(element, &name.text, &value);
        }
        Ok(())
    }

    pub(super) fn set(&mut self, tag: &str, holder: &Value, bearing: &dyn Fn(&str) -> Bearing) -> Read<Element> {
        let mut set = Element::new(tag, extent(holder));
        // To pcs, an empty value removes the setting.
        for (name, value, span) in self.pairs(holder.get("attrs"), bearing)?.iter().filter(|it| !it.1.text.is_empty()) {
            // The name of a variable is no node. Without its list, a device is taken to reach them all.
            if name.text.starts_with("pcmk_host_") && self.unknown.contains(&value.span) {
                self.structure.extend([name.span, value.span]);
                continue;
            }
            let mut pair = Element::new("nvpair", *span);
            put(&mut pair, "name", name);
            put(&mut pair, "value", value);
            set.children.push(pair);
        }
        Ok(set)
    }

    /// Of a list of sets, the role uses only the first.
    pub(super) fn first_set(&mut self, tag: &str, sets: &Value) -> Read<Option<Element>> {
        self.first_set_with(tag, sets, &|_| Bearing::Placement)
    }

    pub(super) fn first_set_with(
        &mut self,
        tag: &str,
        sets: &Value,
        bearing: &dyn Fn(&str) -> Bearing,
    ) -> Read<Option<Element>> {
        let [first, others @ ..] = self.items(sets)? else { return Ok(None) };
        if let Some(second) = others.first() {
            self.draft.note(Diagnostic::warning(
                "role-ignores",
                extent(second),
                "the role uses only the first set of a list, and ignores this one",
            ));
        }
        Ok(Some(self.set(tag, first, bearing)?).filter(|set| !set.children.is_empty()))
    }

    /// Warns of keys that the role does not read, as a misspelt one takes its settings along.
    pub(super) fn check_keys(&mut self, map: &Value, known: &[&str]) {
        for key in map.entries().iter().map(|entry| &entry.key).filter(|key| !known.contains(&key.text.as_str())) {
            let mut warning = Diagnostic::warning("role-ignores", key.span, "the role ignores this key");
            warning.remedy = nearest(&key.text, known.iter().copied()).map(|meant| format!("Did you mean {meant}?"));
            self.draft.note(warning);
        }
    }
}

fn word(text: &str, span: Span) -> Word {
    Word { text: text.into(), span, value_span: span }
}

/// From a map's first key to the end of its last value, as far as that is written in the same place.
pub(super) fn extent(value: &Value) -> Span {
    let start = value.entries().first().map_or(value.span, |entry| entry.key.span);
    let last = match &value.kind {
        DataKind::List(items) => items.last().map(extent),
        _ => value.entries().last().map(|entry| extent(&entry.value)),
    };
    last.filter(|last| last.file == start.file).map_or(start, |last| spanning(start, last))
}

//! Applies the policy to one value at a time, and keeps the account.
//!
//! The input is gone through twice. The first time only gathers what placement compares, since a rule may come after the
//! attribute that it reads, or in another file. After [`Judge::decide`], each value gets its replacement.

use std::collections::{BTreeMap, BTreeSet};

use base::privacy::{Setting, is_number, is_public};
use pacemaker_simulate::fencer::nodes_named;
use report::{Treatment, ValueKind, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::references;

pub(super) use base::conceal::MASK;

pub(super) const COMMENTS: &str = "comments";
pub(super) const UNREAD_LINES: &str = "unread-lines";

/// Where a value stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ValuePlace {
    Setting(Setting),
    NodeLabel,
    /// A variable that a script or a stack file can refer to.
    Variable,
    /// A variable inside a container.
    Environment,
    /// Any other attribute, key or flag that the policy does not name.
    Field,
}

pub(super) const NODE_ATTRIBUTE: ValuePlace = ValuePlace::Setting(Setting::NodeAttribute);
pub(super) const PARAMETER: ValuePlace = ValuePlace::Setting(Setting::Parameter);

/// How placement uses the values of a node attribute or label. Each asks more of a stand-in than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ValueUse {
    #[default]
    Equality,
    /// The groups of a spread preference, which are taken in order.
    Order,
    /// As a score, or by size.
    Quantity,
    /// One value is put together from variables, so no other can be made to equal it.
    Assembled,
}

/// A setting by its place and its name, which is in lower case for a label.
type SettingKey = (ValuePlace, String);

fn key(place: ValuePlace, name: &str) -> SettingKey {
    (place, if place == ValuePlace::NodeLabel { name.to_lowercase() } else { name.to_owned() })
}

#[derive(Default)]
struct ComparedValues {
    usage: ValueUse,
    /// The parameters, meta-attributes and variables whose values are on the other side.
    partners: FxHashSet<SettingKey>,
}

#[derive(Default)]
pub(super) struct Judge {
    keep: FxHashSet<String>,
    is_decided: bool,
    values: FxHashMap<SettingKey, BTreeSet<String>>,
    comparisons: FxHashMap<SettingKey, ComparedValues>,
    /// The settings that the policy does not name, but that placement reads in this input.
    read: FxHashSet<SettingKey>,
    /// Likewise, single values: other agents have parameters of the same names.
    read_values: FxHashSet<(SettingKey, String)>,
    /// In lower case.
    nodes: FxHashSet<String>,
    /// The parameters of fence devices that are read if they hold the names of nodes and nothing else.
    fencing_targets: FxHashSet<(SettingKey, String)>,
    /// The compared values that get stand-ins.
    hidden: FxHashSet<(SettingKey, String)>,
    masks: FxHashMap<String, String>,
    /// The names of the resources, constraints and tags that any file defines.
    defined: FxHashSet<String>,
    pub account: BTreeMap<(ValueKind, String, Treatment), usize>,
}

impl Judge {
    pub(super) fn new(keep: &[String]) -> Judge {
        Judge { keep: keep.iter().map(|name| name.to_lowercase()).collect(), ..Judge::default() }
    }

    pub(super) fn note_defined(&mut self, name: &str) {
        if !self.is_decided && !self.defined.contains(name) {
            self.defined.insert(name.to_owned());
        }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    pub(super) fn note_read(&mut self, place: ValuePlace, name: &str) {
        self.read.insert(key(place, name));
    }

    pub(super) fn note_read_value(&mut self, place: ValuePlace, name: &str, value: &str) {
        self.read_values.insert((key(place, name), value.to_owned()));
    }

    pub(super) fn note_node(&mut self, name: &str) {
        self.nodes.insert(name.to_ascii_lowercase());
    }

    pub(super) fn note_fencing_target(&mut self, name: &str, value: &str) {
        self.fencing_targets.insert((key(PARAMETER, name), value.to_owned()));
    }

    pub(super) fn note_value(&mut self, place: ValuePlace, name: &str, value: &str) {
        self.values.entry(key(place, name)).or_default().insert(value.to_owned());
    }

    pub(super) fn is_compared(&self, place: ValuePlace, name: &str) -> bool {
        self.comparisons.contains_key(&key(place, name))
    }

    /// Notes that placement compares the values of a node attribute or label, perhaps with those of a `partner`.
    pub(super) fn note_compared(
        &mut self,
        place: ValuePlace,
        name: &str,
        usage: ValueUse,
        partner: Option<(ValuePlace, &str)>,
    ) {
        let comparison = self.comparisons.entry(key(place, name)).or_default();
        comparison.usage = comparison.usage.max(usage);
        comparison.partners.extend(partner.map(|(place, name)| key(place, name)));
    }

    /// The values met so far of a setting.
    pub(super) fn values_of(&self, place: ValuePlace, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.values.get(&key(place, name)).into_iter().flatten().map(String::as_str)
    }

    /// Each name with each of its values.
    pub(super) fn all_values(&self) -> impl Iterator<Item = (ValuePlace, &str, &str)> {
        self.values.iter().flat_map(|((place, name), values)| values.iter().map(move |it| (*place, &**name, &**it)))
    }

    /// Settles which of the compared values get stand-ins. Where their order counts, all do if one does.
    pub(super) fn decide(&mut self) {
        self.follow_variables();
        let is_node = |name: &str| self.nodes.contains(&name.to_ascii_lowercase());
        let targets = self.fencing_targets.drain().filter(|(_, value)| nodes_named(value, &is_node).is_some());
        self.read_values.extend(targets);
        let mut stand_ins = BTreeSet::new();
        for (subject, ComparedValues { usage, partners }) in &self.comparisons {
            let mut members: Vec<&SettingKey> = partners.iter().chain([subject]).collect();
            if subject.1.contains('%') {
                members.extend(self.values.keys().filter(|it| it.0 == subject.0 && could_expand_to(&subject.1, &it.1)));
            }
            self.read.extend(members.iter().copied().cloned());
            if *usage == ValueUse::Assembled || self.is_kept(&subject.1) {
                continue;
            }
            let values = members
                .into_iter()
                .flat_map(|member| self.values.get(member).into_iter().flatten().map(move |value| (member, value)));
            let values =
                values.filter(|(_, value)| !(value.is_empty() || (*usage == ValueUse::Quantity && is_number(value))));
            let is_private = |value: &str| !is_public(Setting::Compared, &subject.1, value) || value.starts_with(MASK);
            let private: FxHashSet<String> =
                values.clone().filter(|(_, it)| is_private(it)).map(|(_, it)| it.to_lowercase()).collect();
            let hides_all = *usage != ValueUse::Equality && !private.is_empty();
            for (member, value) in values.filter(|(_, value)| hides_all || private.contains(&value.to_lowercase())) {
                stand_ins.insert((value.to_lowercase(), value.clone()));
                self.hidden.insert((member.clone(), value.clone()));
            }
        }
        self.number(stand_ins);
        self.is_decided = true;
    }

    /// What a variable is put together from is read if it is.
    fn follow_variables(&mut self) {
        let is_variable = |key: &&SettingKey| key.0 == ValuePlace::Variable;
        let partners = self.comparisons.values().flat_map(|comparison| &comparison.partners);
        let mut pending: Vec<SettingKey> = self.read.iter().chain(partners).filter(is_variable).cloned().collect();
        while let Some(variable) = pending.pop() {
            for name in self.values.get(&variable).into_iter().flatten().flat_map(|value| references(value)) {
                if self.read.insert(key(ValuePlace::Variable, name)) {
                    pending.push(key(ValuePlace::Variable, name));
                }
            }
        }
    }

    /// The stand-ins sort as their values do. Some comparisons heed case and some do not, so where two values differ
    /// only in case, their stand-ins do too.
    fn number(&mut self, sorted: BTreeSet<(String, String)>) {
        let width = sorted.len().to_string().len();
        let (mut number, mut variant, mut previous) = (0, 0_usize, None);
        for (lower, value) in sorted {
            (number, variant) = if previous.as_ref() == Some(&lower) { (number, variant + 1) } else { (number + 1, 0) };
            let letters = MASK.chars().enumerate();
            let stem: String =
                letters.map(|(at, c)| if variant >> at & 1 == 1 { c.to_ascii_uppercase() } else { c }).collect();
            self.masks.insert(value, format!("{stem}-{number:0width$}"));
            previous = Some(lower);
        }
    }

    pub(super) fn is_kept(&self, name: &str) -> bool {
        !self.keep.is_empty() && self.keep.contains(&name.to_lowercase())
    }

    /// What takes the place of a value, unless it stays.
    pub(super) fn value(&mut self, place: ValuePlace, name: &str, value: &str) -> Option<String> {
        if !self.is_decided {
            self.note_value(place, name, value);
        }
        // Stars show that another tool has masked the value, which bears on the plan.
        if !self.is_decided || value.bytes().all(|byte| byte == b'*') {
            return None;
        }
        let setting = (key(place, name), value.to_owned());
        let treatment = match place {
            ValuePlace::Setting(setting) if is_public(setting, name, value) => Treatment::Read,
            _ if self.is_kept(name) => Treatment::Requested,
            _ if self.hidden.contains(&setting) => Treatment::StandIn,
            _ if self.read.contains(&setting.0) || self.read_values.contains(&setting) => Treatment::Read,
            _ => Treatment::Removed,
        };
        self.count(place.kind(), name, treatment);
        match treatment {
            Treatment::Read | Treatment::Requested => None,
            // The number of hosts that ping is given decides its score.
            _ if name == "host_list" => {
                Some(value.split_whitespace().map(|it| self.mask(it)).collect::<Vec<_>>().join(" "))
            }
            _ => Some(self.mask(value)),
        }
    }

    /// Whether a piece of text that holds no single value is to go.
    pub(super) fn removes(&mut self, name: &str) -> bool {
        let kind = if matches!(name, COMMENTS | UNREAD_LINES) { ValueKind::Text } else { ValueKind::Field };
        let is_kept = self.is_kept(name);
        if self.is_decided {
            self.count(kind, name, if is_kept { Treatment::Requested } else { Treatment::Removed });
        }
        self.is_decided && !is_kept
    }

    /// Equal values get the same mask, and different ones different masks.
    pub(super) fn mask(&mut self, value: &str) -> String {
        if !self.is_decided {
            return MASK.to_owned();
        }
        let next = self.masks.len() + 1;
        self.masks.entry(value.to_owned()).or_insert_with(|| format!("{MASK}-{next}")).clone()
    }

    /// Masks what was taken for a name, and strikes it from the account.
    pub(super) fn mask_name(&mut self, name: &str) -> String {
        self.account.remove(&(ValueKind::Parameter, name.to_owned(), Treatment::Removed));
        self.removes(UNREAD_LINES);
        self.mask(name)
    }

    fn count(&mut self, kind: ValueKind, name: &str, treatment: Treatment) {
        *self.account.entry((kind, name.to_owned(), treatment)).or_default() += 1;
    }

    /// What has been removed, and what has stayed.
    pub(super) fn into_account(self) -> (Vec<Values>, Vec<Values>) {
        let account = self.account.into_iter();
        let values = account.map(|((kind, name, treatment), count)| Values { name, kind, treatment, count });
        values.partition(|values| matches!(values.treatment, Treatment::Removed | Treatment::StandIn))
    }
}

impl ValuePlace {
    fn kind(self) -> ValueKind {
        match self {
            ValuePlace::Setting(Setting::Parameter) => ValueKind::Parameter,
            ValuePlace::Setting(Setting::Meta) => ValueKind::MetaAttribute,
            ValuePlace::Setting(Setting::ClusterOption) => ValueKind::ClusterOption,
            ValuePlace::Setting(Setting::NodeAttribute | Setting::Utilization | Setting::Compared) => {
                ValueKind::NodeAttribute
            }
            ValuePlace::Setting(Setting::Label) | ValuePlace::NodeLabel => ValueKind::Label,
            ValuePlace::Variable | ValuePlace::Environment => ValueKind::Variable,
            ValuePlace::Field => ValueKind::Field,
        }
    }
}

/// Whether a rule's attribute, in which `%1` and its kin stand for parts of a resource's id, could mean this name.
fn could_expand_to(pattern: &str, name: &str) -> bool {
    let start = pattern.split('%').next().unwrap_or_default();
    let end = pattern.rsplit('%').next().and_then(|end| end.get(1..)).unwrap_or_default();
    name.starts_with(start) && name.ends_with(end)
}

//! The values in what is given beside the files: variables, constraints, what-ifs and requirements.

use base::Text;
use base::privacy::Setting;
use report::{Change, Scheduler, Setup};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::judge::{Judge, NODE_ATTRIBUTE, ValuePlace};
use super::renaming::Renaming;
use super::requirements::redact_line;
use super::variables::{Dollars, SwarmValues, references};

pub(super) fn redact(setup: &Setup, scheduler: Scheduler, judge: &mut Judge) -> Setup {
    let mut setup = setup.clone();
    setup.requirements.iter_mut().for_each(|line| *line = redact_line(line, scheduler, judge));
    let mut values = SwarmValues { judge, dollars: Dollars::Literal };
    for (name, text) in &mut setup.variables {
        replace(text, |text| values.variable(name, text));
    }
    setup.constraints.iter_mut().for_each(|text| replace(text, |text| values.constraint(text)));
    let node = if scheduler == Scheduler::Swarm { ValuePlace::NodeLabel } else { NODE_ATTRIBUTE };
    for change in &mut setup.changes {
        let (place, name, text) = match change {
            Change::Attribute { name, value: Some(text), .. } => (node, name, text),
            Change::Meta { name, value: Some(text), .. } => (ValuePlace::Setting(Setting::Meta), name, text),
            Change::Property { name, value: Some(text) } => (ValuePlace::Setting(Setting::ClusterOption), name, text),
            Change::Constrain { constraint, .. } | Change::Disable { constraint, .. }
                if scheduler == Scheduler::Swarm =>
            {
                replace(constraint, |text| values.constraint(text));
                continue;
            }
            _ => continue,
        };
        replace(text, |text| values.value(place, name, text));
    }
    setup
}

fn replace(text: &mut String, with: impl FnOnce(&str) -> Option<String>) {
    if let Some(new) = with(text) {
        *text = new;
    }
}

/// Drops the variables that none of these texts refers to.
pub(super) fn drop_unused<'a>(setup: &mut Setup, texts: impl Iterator<Item = &'a str>) {
    let names = |text: &'a str| references(text).map(Text::from).chain(asked_by_role(text));
    let used: FxHashSet<Text> = texts.flat_map(names).collect();
    setup.variables.retain(|name, _| used.contains(name.as_str()));
}

fn asked_by_role(text: &str) -> Vec<Text> {
    match input::role::is_mentioned_in(text).then(|| input::load(&[text])) {
        Some(Ok(input::Input::Pacemaker(input))) => pacemaker_forms::role_variables(&input),
        _ => Vec::new(),
    }
}

/// The variables that stand for a host in some constraint.
pub(super) fn host_variables(text: &str) -> impl Iterator<Item = &str> {
    text.split("node.hostname").skip(1).filter_map(|after| references(after.split([',', '\n']).next()?).next())
}

/// Renames in every field, so that a new kind of what-if needs nothing here.
pub(super) fn rename(setup: &Setup, renaming: &Renaming, host_variables: &[String]) -> Setup {
    fn walk(value: &mut Value, key: &str, rename: &dyn Fn(&str, &str) -> String) {
        match value {
            Value::String(text) => *text = rename(key, text),
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, key, rename)),
            Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| walk(value, key, rename)),
            _ => {}
        }
    }
    let mut fields = serde_json::to_value(setup).unwrap_or_default();
    walk(&mut fields, "", &|key, text| match key {
        "kind" | "action" | "operation" => text.to_owned(),
        _ if matches!(key, "node" | "nodes" | "like") || host_variables.iter().any(|name| name == key) => {
            renaming.rename(text).into_owned()
        }
        _ => renaming.apply(text, &input::split::Parts::default()),
    });
    serde_json::from_value(fields).unwrap_or_default()
}

//! Commands that set names and values: properties, defaults and node attributes.

use base::Text;
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use rustc_hash::FxHashSet;

use super::{PcsCommand, REPORTS, resources, rule_expressions, unknown};
use crate::text::{Draft, Read, Unread, Word, nvpairs, put_options};

/// What `pcs cluster` does outside the CIB, or to the whole of it.
const CLUSTER_CHORES: &[&str] = &[
    "auth", "cib", "cib-push", "cib-upgrade", "start", "enable", "disable", "sync", "verify", "pcsd-status", "reload",
    "report",
];

/// Adds the pairs to the owner's first set with this tag. `settle` later lets them replace earlier ones.
pub(super) fn update(owner: &mut Element, tag: &str, pairs: Vec<Element>) {
    if !pairs.is_empty() {
        owner.section(tag).children.extend(pairs);
    }
}

pub(super) fn update_one(owner: &mut Element, tag: &str, name: &str, value: &str, span: Span) {
    update(owner, tag, vec![Element::new("nvpair", span).with("name", name).with("value", value)]);
}

/// Keeps the last pair of each name. To pcs, an empty value means removal.
pub(super) fn settle(draft: &mut Draft) {
    let mut keep_last = |set: &mut Element| {
        let mut seen: FxHashSet<Text> = FxHashSet::default();
        set.children.reverse();
        set.children.retain(|pair| {
            pair.name != "nvpair"
                || (seen.insert(pair.get("name").unwrap_or_default().into()) && pair.get("value") != Some(""))
        });
        set.children.reverse();
    };
    draft.resources().for_each(|resource| resource.element.walk_mut(&mut keep_last));
    draft.configuration.walk_mut(&mut keep_last);
}

/// The `name=value` words that end the command.
pub(super) fn closing_pairs(command: &mut PcsCommand<'_>) -> Read<Vec<Element>> {
    let pairs = nvpairs(&mut command.words);
    command.words.finish().map(|()| pairs)
}

pub(super) fn property(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let pairs = if command.words.eat("set") {
        closing_pairs(command)?
    } else if command.words.eat("unset") {
        let removal = |name: &Word| Element::new("nvpair", name.span).with("name", &name.text).with("value", "");
        command.words.take_rest().iter().map(removal).collect()
    } else {
        return unknown();
    };
    if let Some(node) = command.value("--node") {
        update(draft.node(node), "instance_attributes", pairs);
        return Ok(());
    }
    let set = draft.section("crm_config").section("cluster_property_set");
    set.set("id", "cib-bootstrap-options");
    set.children.extend(pairs);
    Ok(())
}

/// `defaults [update] pairs`, or `defaults set create [options] meta pairs [rule expression]`.
pub(super) fn defaults(draft: &mut Draft, section: &str, command: &mut PcsCommand<'_>) -> Read<()> {
    let words = &mut command.words;
    if words.is_empty() || is_among(words.peek(), REPORTS) {
        return Ok(());
    }
    if !words.eat("set") {
        words.eat("update");
        let pairs = closing_pairs(command)?;
        update(draft.section(section), "meta_attributes", pairs);
        return Ok(());
    }
    words.expect("create")?;
    let mut set = Element::new("meta_attributes", command.span);
    put_options(&mut set, words)?;
    words.eat("meta");
    set.children = nvpairs(words);
    if words.eat("rule") {
        let mut rule = Element::new("rule", command.span);
        rule_expressions(&mut rule, words)?;
        set.children.push(rule);
    }
    words.finish().map(|()| draft.add(section, set))
}

pub(super) fn node(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let verb = command.words.name("a subcommand")?.text.as_str();
    match verb {
        "attribute" | "utilization" => {
            let Some(name) = command.words.name_except(&[]) else { return command.words.finish() };
            let pairs = closing_pairs(command)?;
            update(draft.node(name), if verb == "attribute" { "instance_attributes" } else { verb }, pairs);
        }
        "standby" | "unstandby" | "maintenance" | "unmaintenance" => {
            if command.words.is_empty() {
                return Unread::because("it does not name its nodes");
            }
            let (name, value) = verb.strip_prefix("un").map_or((verb, "on"), |name| (name, ""));
            for node in command.words.take_rest() {
                update_one(draft.node(node), "instance_attributes", name, value, command.span);
            }
        }
        _ => return unknown(),
    }
    Ok(())
}

pub(super) fn cluster(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    if is_among(command.words.peek(), CLUSTER_CHORES) || (command.words.peek() == "stop" && command.has("--all")) {
        Ok(())
    } else if command.words.eat("setup") {
        setup(draft, command)
    } else if !command.words.eat("node") {
        node(draft, command)
    } else if command.words.eat("add") {
        command.words.name("a node").map(|name| _ = draft.node(&name.split(',').0))
    } else if command.words.eat("add-remote") {
        resources::add_remote(draft, command)
    } else if command.words.eat("add-guest") {
        let (name, host) = (command.words.name("a node")?, command.words.name("a resource")?);
        let pairs = closing_pairs(command)?;
        let host = &mut draft.resource(&host.text)?.element;
        update(host, "meta_attributes", pairs);
        update_one(host, "meta_attributes", "remote-node", &name.text, name.span);
        Ok(())
    } else {
        unknown()
    }
}

/// `setup NAME node [addr=...]... [transport ...]`. Before 0.10, the name follows `--name`.
fn setup(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    if !command.has("--name") {
        command.words.name("the cluster's name")?;
    }
    while let Some(name) = command.words.name_except(&["transport", "totem", "quorum"]) {
        draft.node(&name.split(',').0);
        while command.words.pair().is_some() {}
    }
    crate::environment::commands::cluster_setup(&mut draft.environment, &mut command.words, command.flags, command.span)
}

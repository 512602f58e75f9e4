//! Properties, defaults, node attributes and tags.

use base::words::is_among;
use input::element::Element;
use input::tools::REPORTS;

use super::{PcsCommand, pass_over, rule_expressions, unknown};
use crate::commands::{Applied, Editor, Fault, META, PARAMETERS, pair_of, refuse, set_pairs};
use crate::text::{Word, named, nvpairs, put_options};

pub(super) fn property(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    const SET: &str = "cluster_property_set";
    let pairs = if command.words.eat("set") {
        command.closing_pairs()?
    } else if command.words.eat("unset") {
        command.words.names("a property")?.iter().map(|name| pair_of(&name.text, "", name.span)).collect()
    } else if command.words.peek() == "defaults" {
        return pass_over(editor, command, "arguments");
    } else {
        return unknown();
    };
    if let Some(node) = command.value("--node") {
        return set_on_nodes(editor, std::slice::from_ref(node), PARAMETERS, pairs);
    }
    let pairs = editor.noted("crm_config", SET, pairs);
    let sets = editor.items_mut("crm_config");
    let position = sets.iter().position(|set| set.id() == "cib-bootstrap-options").unwrap_or(sets.len());
    if position == sets.len() {
        sets.push(Element::new(SET, base::span::Span::NOWHERE).with("id", "cib-bootstrap-options"));
    }
    update_set(&mut sets[position], pairs);
    Ok(())
}

fn update_set(set: &mut Element, pairs: Vec<Element>) {
    let (tag, mut owner) = (set.name.clone(), Element::default().holding(std::mem::take(set)));
    set_pairs(&mut owner, &tag, pairs);
    *set = owner.children.remove(0);
}

/// `[update] pairs`, `set create [options] meta pairs [rule expression]`, `set update ID meta pairs` or `set remove ID...`
pub(super) fn defaults(editor: &mut Editor<'_>, section: &str, command: &mut PcsCommand<'_>) -> Applied {
    if command.words.is_empty() || is_among(command.words.peek(), REPORTS) {
        return pass_over(editor, command, "arguments");
    }
    if !command.words.eat("set") {
        command.words.eat("update");
        let pairs = editor.noted(section, META, command.closing_pairs()?);
        if editor.items(section).len() > 1 {
            return refuse("there are several sets of defaults");
        }
        set_pairs(editor.configuration.section(section), META, pairs);
        return Ok(());
    }
    let position = |editor: &Editor<'_>, id: &Word| {
        let position = editor.items(section).iter().position(|set| set.id() == id.text);
        position.ok_or_else(|| Fault::Missing("set of defaults", id.text.clone()))
    };
    if command.eat_removal() {
        let mut ids = command.words.names("an id")?.iter();
        return ids.try_for_each(|id| position(editor, id).map(|at| _ = editor.items_mut(section).remove(at)));
    } else if command.words.eat("update") {
        let id = command.words.name("an id")?;
        command.words.eat("meta");
        let pairs = editor.noted(section, META, command.closing_pairs()?);
        return position(editor, id).map(|at| update_set(&mut editor.items_mut(section)[at], pairs));
    }
    let words = &mut command.words;
    words.expect("create")?;
    let mut set = Element::new(META, editor.span);
    put_options(&mut set, words)?;
    words.eat("meta");
    set.children = nvpairs(words);
    if words.eat("rule") {
        let mut rule = Element::new("rule", editor.span);
        rule_expressions(&mut rule, words)?;
        set.children.push(rule);
    }
    words.finish()?;
    editor.note(&set);
    editor.items_mut(section).push(set);
    Ok(())
}

pub(super) fn node(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let verb = command.words.name("a subcommand")?.text.as_str();
    let is_local = command.words.is_empty() && !command.has("--all") && editor.host.is_none();
    match verb {
        "attribute" | "utilization" => {
            let Some(name) = command.words.name_except(&[]) else { return Ok(command.words.finish()?) };
            let tag = if verb == "attribute" { PARAMETERS } else { verb };
            set_on_nodes(editor, std::slice::from_ref(name), tag, command.closing_pairs()?)
        }
        "standby" if is_local => editor.take_down(&mut command.words),
        "unstandby" if is_local && editor.has_local_outage() => editor.bring_up(&mut command.words),
        "standby" | "unstandby" | "maintenance" | "unmaintenance" => {
            let named = if command.words.is_empty() { &[] } else { command.words.names("a node")? };
            let nodes = if command.has("--all") { editor.all_nodes()? } else { editor.nodes_or_local(named)? };
            let (name, value) = verb.strip_prefix("un").map_or((verb, "on"), |name| (name, ""));
            set_on_nodes(editor, &nodes, PARAMETERS, vec![pair_of(name, value, editor.span)])
        }
        _ => unknown(),
    }
}

fn set_on_nodes(editor: &mut Editor<'_>, nodes: &[Word], tag: &str, pairs: Vec<Element>) -> Applied {
    let pairs = editor.noted("node", tag, pairs);
    for node in nodes {
        editor.check_node(&node.text)?;
        set_pairs(editor.add_node(node), tag, pairs.clone());
    }
    Ok(())
}

/// `create TAG RESOURCE...`, `update TAG [add RESOURCE...] [remove RESOURCE...]` or `remove TAG...`
pub(super) fn tag(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let position = |editor: &Editor<'_>, id: &Word| {
        let position = editor.items("tags").iter().position(|tag| tag.id() == id.text);
        position.ok_or_else(|| Fault::Missing("tag", id.text.clone()))
    };
    if command.eat_removal() {
        for id in command.words.names("a tag")? {
            let position = position(editor, id)?;
            if editor.is_in_constraint(&id.text) {
                return refuse(format!("a constraint names `{}`", id.text));
            }
            editor.items_mut("tags").remove(position);
        }
        return Ok(());
    }
    let is_new = command.words.eat("create");
    if !is_new {
        command.words.expect("update")?;
    }
    let (id, words) = (command.words.name("an id")?, command.words.names("a resource")?);
    let position = if is_new { editor.check_new_id(&id.text).map(|()| None)? } else { Some(position(editor, id)?) };
    let mut tag = position.map_or_else(|| named("tag", id, editor.span), |at| editor.items("tags")[at].clone());
    let mut is_adding = true;
    for word in words {
        let place = tag.children.iter().position(|member| member.id() == word.text);
        match (word.text.as_str(), place) {
            ("add" | "remove", _) if !is_new => is_adding = word.is("add"),
            (name, None) if is_adding => {
                editor.check_resource(name)?;
                tag.children.push(named("obj_ref", word, word.span));
            }
            (_, Some(place)) if !is_adding && tag.children.len() > 1 => _ = tag.children.remove(place),
            _ => return refuse("a tag holds at least one resource, and each of them once"),
        }
    }
    let tags = editor.items_mut("tags");
    match position {
        Some(position) => tags[position] = tag,
        None => tags.push(tag),
    }
    Ok(())
}

//! `pcs cluster`: its nodes, and the files that the CIB is saved in.

use base::words::is_among;

use super::{PcsCommand, creation, hierarchy, pass_over, settings, unknown};
use crate::commands::{Applied, Editor, META, pair_of, set_pairs, take_pairs};
use crate::environment::commands::cluster_setup;
use crate::mentioned::node_defined_by;
use crate::text::nvpairs;

/// What it does outside the CIB, or to none of its content.
const CHORES: &[&str] = &[
    "auth", "authkey", "cib-upgrade", "corosync", "enable", "disable", "sync", "pcsd-status", "reload", "report",
    "uidgid",
];

pub(super) fn run(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let verb = command.words.peek();
    if is_among(verb, CHORES) || (verb == "stop" && command.has("--all")) {
        pass_over(editor, command, "arguments")
    } else if command.words.eat("start") {
        editor.bring_up(&mut command.words)
    } else if command.words.eat("stop") || command.words.eat("kill") {
        editor.take_down(&mut command.words)
    } else if verb == "destroy" && editor.items("resources").is_empty() {
        Ok(())
    } else if command.words.eat("cib") {
        let file = command.words.name_except(&[]).map(|file| file.text.as_str()).or(command.output);
        command.closing_pairs()?;
        file.inspect(|file| editor.save_shadow(file));
        Ok(())
    } else if command.words.eat("cib-push") {
        let mut options = nvpairs(&mut command.words);
        let file = command.words.name("a file")?;
        options.extend(command.closing_pairs()?);
        let is_difference = options.iter().any(|pair| pair.get("name") == Some("diff-against"));
        editor.push_shadow(&file.text, is_difference)
    } else if command.words.eat("setup") {
        setup(editor, command)
    } else if command.words.eat("node") {
        node(editor, command)
    } else {
        settings::node(editor, command)
    }
}

/// `setup NAME node [addr=...]... [transport ...]`. Before 0.10, the name follows `--name`.
fn setup(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    if !command.has("--name") {
        command.words.name("the cluster's name")?;
    }
    while let Some(name) = command.words.name_except(&["transport", "totem", "quorum"]) {
        editor.add_node(&name.split(',').0);
        editor.defines_nodes = true;
        while command.words.pair().is_some() {}
    }
    Ok(cluster_setup(&mut editor.draft.environment, &mut command.words, command.flags, editor.span)?)
}

fn node(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    if command.words.eat("add-remote") {
        return creation::add_remote(editor, command);
    }
    let (verb, name) = (command.words.name("a subcommand")?, command.words.name("a node")?);
    let holder = || {
        let mut resources = editor.items("resources").iter().flat_map(|resource| resource.descendants());
        resources.find(|it| node_defined_by(it) == Some(&name.text)).map_or(name.text.clone(), |it| it.id().into())
    };
    match verb.text.as_str() {
        "add" => _ = editor.add_node(&name.split(',').0),
        "add-guest" => {
            let host = command.words.name("a resource")?;
            let mut pairs = editor.noted("primitive", META, command.closing_pairs()?);
            pairs.push(pair_of("remote-node", &name.text, name.span));
            set_pairs(editor.resource_mut(&host.text)?, META, pairs);
        }
        "remove-remote" | "delete-remote" => {
            let id = holder();
            hierarchy::delete(editor, &id)?;
        }
        "remove-guest" | "delete-guest" => {
            let id = holder();
            take_pairs(editor.resource_mut(&id)?, META, "remote-node");
        }
        "remove" | "delete" => {
            let others = if command.words.is_empty() { &[] } else { command.words.names("a node")? };
            others.iter().chain([name]).try_for_each(|node| editor.remove_node(&node.text))?;
        }
        _ => return unknown(),
    }
    Ok(())
}

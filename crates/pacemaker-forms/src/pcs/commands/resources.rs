//! `pcs resource` and `pcs stonith`: which subcommand does what, and those that only set something.

use base::Text;
use base::limits::PASSING_MOVES;
use base::words::is_among;
use input::element::Element;
use input::tools::REPORTS;
use pacemaker_cib::behaviour::Pcs;

use super::{PcsCommand, creation, hierarchy, operations, pass_over, settings, unknown};
use crate::commands::pins::{Pin, depends_on_time};
use crate::commands::{Applied, Editor, META, PassingMove, is_clone, members, refuse, set_pairs};
use crate::pcs::fencing_level;
use crate::text::{Word, put_options};

pub(super) fn run(editor: &mut Editor<'_>, topic: &str, command: &mut PcsCommand<'_>) -> Applied {
    let verb = command.words.name("a subcommand")?.text.as_str();
    match verb {
        "level" | "group" | "bundle" | "relocate"
            if command.words.is_empty() || is_among(command.words.peek(), REPORTS) =>
        {
            pass_over(editor, command, "arguments")
        }
        "create" => creation::create(editor, topic, command),
        "update" => creation::update(editor, command),
        "meta" => set(editor, META, command),
        "utilization" => set(editor, verb, command),
        "disable" | "enable" | "unmanage" | "manage" => switch(editor, verb, command),
        "defaults" => settings::defaults(editor, "rsc_defaults", command),
        "op" if command.words.eat("defaults") => settings::defaults(editor, "op_defaults", command),
        "op" if command.words.eat("add") => operations::add(editor, command),
        "op" if command.eat_removal() => operations::remove(editor, command),
        "group" if command.words.eat("add") => hierarchy::add_to_group(editor, command),
        "group" if command.eat_removal() => hierarchy::ungroup(editor, command),
        "ungroup" => hierarchy::ungroup(editor, command),
        "clone" | "promotable" | "master" => hierarchy::clone(editor, verb, command),
        "unclone" => hierarchy::unclone(editor, command),
        "bundle" if command.words.eat("create") => creation::bundle(editor, command),
        "bundle" if command.words.eat("update") => creation::update_bundle(editor, command),
        "delete" | "remove" => {
            command.words.names("a resource")?.iter().try_for_each(|id| hierarchy::delete(editor, &id.text))
        }
        "level" => level(editor, command),
        "ban" | "move" | "move-with-constraint" | "clear" => steer(editor, verb, command),
        "cleanup" | "refresh" => editor.clean_up(),
        "failcount" if command.words.peek() == "reset" => editor.clean_up(),
        "restart" | "failcount" => Ok(()),
        "debug-monitor" => pass_over(editor, command, "arguments"),
        "fence" | "confirm" => editor.take_down(&mut command.words),
        _ => unknown(),
    }
}

fn set(editor: &mut Editor<'_>, tag: &str, command: &mut PcsCommand<'_>) -> Applied {
    let Some(id) = command.words.name_except(&[]) else { return Ok(command.words.finish()?) };
    let pairs = editor.noted("primitive", tag, command.closing_pairs()?);
    if tag != META {
        editor.resource_of_kind(&id.text, "primitive")?;
    } else if let Some(clone) = editor.find(&id.text).filter(|resource| is_clone(resource)) {
        creation::check_promotion(clone, &pairs, command)?;
    }
    editor.resource_mut(&id.text).map(|resource| set_pairs(resource, tag, pairs))
}

/// Undoing reaches further than doing, so that a resource runs whichever of its ids was switched off.
fn switch(editor: &mut Editor<'_>, verb: &str, command: &mut PcsCommand<'_>) -> Applied {
    let mut reached: Vec<Text> = Vec::new();
    for id in editor.expand_tags(command.words.names("a resource")?)? {
        let (lineage, family) = (editor.lineage(&id), editor.family(&id));
        let is_wrapper = |resource: &Element| is_clone(resource) || resource.name == "bundle";
        let resources: Vec<&Element> = match (verb, &lineage[..]) {
            ("enable", [own, ..]) if is_wrapper(own) => members(own).chain([*own]).collect(),
            ("enable", [own, parent, ..]) if is_wrapper(parent) => vec![own, parent],
            ("unmanage", _) => family.into_iter().filter(|it| is_among(&it.name, &["primitive", "bundle"])).collect(),
            ("manage", _) => family.into_iter().chain(lineage).collect(),
            _ => family.into_iter().take(1).collect(),
        };
        reached.extend(resources.into_iter().map(|resource| Text::from(resource.id())));
    }
    let (name, value) = match verb {
        "disable" => ("target-role", "Stopped"),
        "enable" => ("target-role", ""),
        "unmanage" => ("is-managed", "false"),
        _ => ("is-managed", ""),
    };
    for id in reached {
        editor.set_meta(&id, name, value)?;
        if command.has("--monitor") {
            operations::switch_monitors(editor.resource_mut(&id)?, verb == "manage");
        }
    }
    Ok(())
}

/// `ban`, `move`, `move-with-constraint` and `clear`.
fn steer(editor: &mut Editor<'_>, verb: &str, command: &mut PcsCommand<'_>) -> Applied {
    let (resource, node) = (command.words.name("a resource")?, command.words.name_except(&[]));
    if command.words.peek().starts_with("lifetime=") || command.has("--expired") {
        return Err(depends_on_time());
    }
    command.words.finish()?;
    let is_for_promoted = command.has("--promoted") || command.has("--master");
    if let [own, outer @ ..] = &editor.lineage(&resource.text)[..] {
        let is_promotable = editor.is_promotable(own.id());
        if is_for_promoted && !is_promotable && own.name != "bundle" {
            return refuse(format!("`{}` is not a promotable clone", resource.text));
        } else if verb.starts_with("move") && !is_promotable && outer.iter().chain([own]).any(|it| is_clone(it)) {
            return refuse("only a promotable clone can be moved, and only by its own id");
        }
    }
    let role = if is_for_promoted { "Promoted" } else { "Started" };
    match (verb, node) {
        ("clear", _) => editor.unpin(resource, node),
        ("ban", _) => editor.pin(Pin::Ban, resource, node, role),
        ("move", Some(node)) if editor.premises.pcs == Pcs::V0_11 || command.has("--autodelete") => {
            editor.resource(&resource.text)?;
            editor.check_node(&node.text)?;
            editor.moves.push(PassingMove {
                resource: resource.text.clone(),
                node: node.text.clone(),
                span: editor.span,
            });
            editor.refusal = PASSING_MOVES.check(editor.moves.len(), editor.span).err();
            Ok(())
        }
        _ => editor.pin(Pin::Move, resource, node, role),
    }
}

/// `level add INDEX TARGET DEVICE...`, `level remove INDEX [TARGET]` and `level clear`.
fn level(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    if command.words.eat("clear") {
        command.words.finish()?;
        editor.items_mut("fencing-topology").clear();
        return Ok(());
    }
    let is_removal = command.eat_removal();
    if !is_removal {
        command.words.expect("add")?;
    }
    let index = command.words.name("a level")?;
    command.words.eat("target");
    let target = command.words.any("a target")?;
    let (kind, name) = target.text.split_once('%').unwrap_or(("node", &target.text));
    command.words.eat("stonith");
    let devices: Vec<&Word> = std::iter::from_fn(|| command.words.name_except(&[])).collect();
    let mut level = fencing_level(kind, &target.part(name), &index.text, &devices, editor.span)?;
    put_options(&mut level, &mut command.words)?;
    editor.note(&level);
    let keys = ["index", "target", "target-pattern", "target-attribute", "target-value"];
    let levels = editor.items_mut("fencing-topology");
    if is_removal {
        levels.retain(|old| keys.iter().any(|key| old.get(key) != level.get(key)));
    } else {
        levels.push(level);
    }
    Ok(())
}

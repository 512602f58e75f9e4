//! `crm resource`, `crm node`, `crm maintenance` and `crm cluster`.

use base::Text;
use base::words::is_among;
use pacemaker_cib::values::parse_bool;

use super::{Session, completed, pass_over, unknown};
use crate::commands::native::{FORCED_MOVE, Lifetime, Reach};
use crate::commands::pins::{Pin, depends_on_time};
use crate::commands::{Applied, Editor, META, PARAMETERS, is_clone, members, pair_of, refuse, set_pairs, take_pairs};
use crate::text::{Read, Word, Words};

const RESOURCE_VERBS: &[&str] = &[
    "start", "stop", "restart", "manage", "unmanage", "maintenance", "promote", "demote", "meta", "param",
    "utilization", "move", "migrate", "ban", "clear", "unmove", "unmigrate", "unban", "cleanup", "refresh", "reprobe",
    "failcount", "trace", "untrace", "secret",
];
const NODE_VERBS: &[&str] =
    &["standby", "online", "maintenance", "ready", "attribute", "status-attr", "utilization", "delete", "server"];

pub(super) fn resource(editor: &mut Editor<'_>, session: &Session<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let verb = completed(verb, RESOURCE_VERBS).unwrap_or_default();
    match verb {
        "start" | "restart" => switch(editor, session, words.names("a resource")?, "target-role", "Started"),
        "stop" => switch(editor, session, words.names("a resource")?, "target-role", "Stopped"),
        "manage" => switch(editor, session, words.names("a resource")?, "is-managed", "true"),
        "unmanage" => switch(editor, session, words.names("a resource")?, "is-managed", "false"),
        "maintenance" => {
            let id = words.name("a resource")?;
            let is_off =
                words.take_if(&|word| parse_bool(word).is_some()).is_some_and(|it| parse_bool(&it.text) == Some(false));
            words.finish()?;
            switch(editor, session, std::slice::from_ref(id), "maintenance", if is_off { "false" } else { "true" })
        }
        "promote" | "demote" => {
            let id = words.name("a resource")?;
            words.finish()?;
            editor.resource(&id.text)?;
            if !editor.is_promotable(&id.text) {
                return refuse(format!("`{}` is not a promotable clone", id.text));
            }
            let role = id.part(if verb == "promote" { "Promoted" } else { "Unpromoted" });
            editor.set_like_crm_resource(id, META, &id.part("target-role"), Some(&role), Reach::Relatives)
        }
        "meta" | "param" | "utilization" => {
            let id = words.name("a resource")?;
            let Some((name, value)) = attribute_change(words)? else { return Ok(()) };
            let tag = [("meta", META), ("param", PARAMETERS)].iter().find(|it| it.0 == verb).map_or(verb, |it| it.1);
            editor.set_like_crm_resource(id, tag, name, value, Reach::Relatives)
        }
        "move" | "migrate" | "ban" => pin(editor, session, if verb == "ban" { Pin::Ban } else { Pin::Move }, words),
        "clear" | "unmove" | "unmigrate" | "unban" => {
            let id = words.name("a resource")?;
            words.finish()?;
            editor.unpin(id, None)
        }
        "failcount" if words.rest().get(1).is_some_and(|verb| verb.is("show")) => pass_over(editor, words),
        "failcount" if words.rest().get(3).is_some_and(|count| count.text != "0") => unknown(),
        "cleanup" | "refresh" | "reprobe" | "failcount" => editor.clean_up().and_then(|()| pass_over(editor, words)),
        "trace" | "untrace" | "secret" => pass_over(editor, words),
        _ => unknown(),
    }
}

/// `set NAME VALUE` or `delete NAME`, and nothing for `show NAME`.
fn attribute_change<'a>(words: &mut Words<'a>) -> Read<Option<(&'a Word, Option<&'a Word>)>> {
    let verb = words.take_if(&|word| is_among(word, &["set", "delete", "show", "get"]));
    let (verb, name) = (verb.ok_or_else(|| words.expected("`set`, `delete` or `show`"))?, words.name("a name")?);
    let value = verb.is("set").then(|| words.any("a value")).transpose()?;
    words.finish().map(|()| (verb.is("set") || verb.is("delete")).then_some((name, value)))
}

/// The attribute goes on the outermost resource, unless a group's member is named, and off the member of a clone.
fn switch(editor: &mut Editor<'_>, session: &Session<'_>, names: &[Word], name: &str, value: &str) -> Applied {
    let rival = match name {
        "maintenance" => "is-managed",
        "is-managed" => "maintenance",
        _ => name,
    };
    for id in editor.expand_tags(names)? {
        let lineage = editor.lineage(&id);
        let is_in_group = lineage.get(1).is_some_and(|parent| parent.name == "group");
        let Some(&target) = (if is_in_group { lineage.first() } else { lineage.last() }) else { continue };
        let mut cleared: Vec<(Text, &str)> = Vec::new();
        cleared.extend(members(target).filter(|_| is_clone(target)).map(|member| (member.id().into(), name)));
        if session.is_forced {
            let groups = editor.family(target.id()).into_iter().filter(|resource| resource.name == "group");
            cleared.extend(groups.flat_map(members).flat_map(|it| [(it.id().into(), name), (it.id().into(), rival)]));
            cleared.push((target.id().into(), rival));
        }
        let target = Text::from(target.id());
        for (id, name) in cleared {
            take_pairs(editor.resource_mut(&id)?, META, name);
        }
        take_pairs(editor.resource_mut(&target)?, META, name);
        editor.set_meta(&target, name, value)?;
    }
    Ok(())
}

/// `RESOURCE [NODE] [LIFETIME] [force]`
fn pin(editor: &mut Editor<'_>, session: &Session<'_>, kind: Pin, words: &mut Words<'_>) -> Applied {
    let is_duration = |word: &str| {
        word.strip_prefix('P').is_some_and(|it| it.trim_start_matches('T').starts_with(|c: char| c.is_ascii_digit()))
    };
    let id = words.name("a resource")?;
    if words.rest().iter().any(|word| is_duration(&word.text)) {
        return Err(depends_on_time());
    }
    let node = words.name_except(&["force"]);
    let is_forced = words.eat("force") || session.is_forced;
    words.finish()?;
    editor.pin(kind, id, node, "Started")?;
    if is_forced && kind == Pin::Move {
        editor.doubt(FORCED_MOVE);
    }
    Ok(())
}

pub(super) fn node(editor: &mut Editor<'_>, session: &Session<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let verb = completed(verb, NODE_VERBS).unwrap_or_default();
    let (name, value) = match verb {
        "standby" => ("standby", "on"),
        "online" => ("standby", "off"),
        "maintenance" => ("maintenance", "true"),
        "ready" => ("maintenance", "off"),
        "attribute" | "status-attr" | "utilization" => {
            let node = words.name("a node")?;
            let Some((name, value)) = attribute_change(words)? else { return Ok(()) };
            let lifetime = if verb == "status-attr" { Lifetime::Reboot } else { Lifetime::Forever };
            return editor.set_on_node(
                node,
                if verb == "utilization" { verb } else { PARAMETERS },
                lifetime,
                name,
                value,
            );
        }
        "delete" => return words.names("a node")?.iter().try_for_each(|node| editor.remove_node(&node.text)),
        "server" => return pass_over(editor, words),
        _ => return unknown(),
    };
    let is_for_all = words.eat("--all");
    let named: Vec<Word> = std::iter::from_fn(|| words.name_except(&["reboot", "forever"]).cloned()).collect();
    let lifetime = if words.eat("reboot") { Lifetime::Reboot } else { Lifetime::Forever };
    words.eat("forever");
    words.finish()?;
    let word = |text: &str| Word { text: text.into(), span: editor.span, value_span: editor.span };
    let (name, value) = (word(name), word(value));
    for node in if is_for_all { editor.all_nodes()? } else { editor.nodes_or_local(&named)? } {
        if verb == "online" {
            editor.set_on_node(&node, PARAMETERS, Lifetime::Reboot, &name, None)?;
        }
        editor.set_on_node(&node, PARAMETERS, lifetime, &name, Some(&value))?;
    }
    if verb == "maintenance" && session.is_forced {
        editor.doubt("with `-F`, this also takes `maintenance` and `is-managed` off resources");
    }
    Ok(())
}

/// `on [RESOURCE]` or `off [RESOURCE]`
pub(super) fn maintenance(editor: &mut Editor<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let Some(is_on) = parse_bool(verb) else { return unknown() };
    let (resource, value) = (words.name_except(&[]), if is_on { "true" } else { "false" });
    words.finish()?;
    if let Some(id) = resource {
        return editor.set_like_crm_resource(
            id,
            META,
            &id.part("maintenance"),
            Some(&id.part(value)),
            Reach::Relatives,
        );
    }
    let pair = pair_of("maintenance-mode", value, editor.span);
    set_pairs(editor.configuration.section("crm_config"), "cluster_property_set", vec![pair]);
    Ok(())
}

/// Setting a cluster up names only some of its nodes, if any, and what it configures depends on answers at its prompts.
pub(super) fn cluster(editor: &mut Editor<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let has = |flags: &[&str]| words.rest().iter().any(|word| is_among(&word.text, flags));
    match verb {
        "init" if has(&["-s", "--sbd-device", "-S", "--enable-sbd", "-A", "--admin-ip", "--qnetd-hostname"]) => {
            unknown()
        }
        "start" => editor.bring_up(words),
        "init" | "join" | "restart" | "enable" | "disable" | "health" | "wait_for_startup" | "copy" | "diff" => {
            pass_over(editor, words)
        }
        "stop" if has(&["--all"]) => pass_over(editor, words),
        "stop" => editor.take_down(words),
        _ => unknown(),
    }
}

//! The statements that define something, applied to a configuration that exists.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{is_among, list};
use input::element::Element;
use pacemaker_cib::behaviour::Crmsh;

use super::{Delivery, references};
use crate::commands::{Applied, Editor, Fault, META, Promotion, members, named_by, pair_of, refuse, set_pairs};
use crate::crmsh::statements::KEYWORDS;
use crate::crmsh::{resources, xml};
use crate::fragment;
use crate::text::{DraftResource, Statement, Word, Words};

/// crmsh takes the statements of a file in this order, so that each finds what it names.
pub(super) fn load(editor: &mut Editor<'_>, statements: &[Statement]) {
    let rank = |statement: &&Statement| match statement.words.first().map_or("", |word| word.text.as_str()) {
        "group" => 1,
        "clone" | "ms" | "master" | "bundle" => 2,
        "node" | "primitive" | "rsc_template" | "property" | "rsc_defaults" | "op_defaults" => 0,
        _ => 3,
    };
    let mut sorted: Vec<&Statement> = statements.iter().collect();
    sorted.sort_by_key(rank);
    for statement in sorted {
        editor.span = statement.span;
        let mut words = Words::new(&statement.words);
        let outcome = match words.take_if(&|word| is_among(word, KEYWORDS)) {
            _ if statement.is_unfinished => Err(Fault::unread("a quotation in it is never closed")),
            Some(keyword) if keyword.is("modgroup") => super::configure::modify_group(editor, &mut words),
            Some(keyword) => define(editor, &keyword.text, &mut words, Delivery::Loaded),
            None => Err(Fault::unread("no crmsh statement starts like this")),
        };
        editor.record(statement.span, outcome);
    }
}

pub(super) fn define(editor: &mut Editor<'_>, keyword: &str, words: &mut Words<'_>, delivery: Delivery) -> Applied {
    let outcome = match (keyword, words.rest()) {
        ("monitor", _) => return monitor(editor, words),
        ("xml", [quoted]) => {
            words.take();
            editor.xml_in(quoted).and_then(|element| xml::place(&mut editor.draft, element))
        }
        ("xml", [first, ..]) => {
            let span = Span { end: editor.span.end, ..first.span };
            let text = xml::without_continuations(editor.text.get(span.bytes()).unwrap_or_default()).into();
            words.take_rest();
            editor.xml_in(&Word { text, span, value_span: span }).and_then(|it| xml::place(&mut editor.draft, it))
        }
        ("xml", []) => Err(words.expected("an element")),
        _ => crate::crmsh::define(&mut editor.draft, keyword, words, editor.span),
    };
    let (configuration, resources) = editor.draft.take_definitions();
    outcome?;
    editor.note(&configuration);
    for resource in &resources {
        editor.note(&resource.element);
    }
    if delivery == Delivery::Alone {
        let named: Vec<&str> =
            configuration.children.iter().flat_map(|section| &section.children).flat_map(named_by).collect();
        // The constraints on a clone's own member pass to the clone.
        let held = resources.iter().filter(|it| it.element.name == "clone").flat_map(|clone| &clone.members);
        let cloned: Vec<&str> =
            held.filter_map(|member| editor.find(&member.text)).flat_map(members).map(Element::id).collect();
        references::verify(editor, &named, &cloned)?;
    }
    for resource in resources {
        let id = base::Text::from(resource.element.id());
        add_resource(editor, resource, delivery)?;
        if keyword == "clone" && delivery != Delivery::Loaded && editor.premises.crmsh == Crmsh::V4_5 {
            complete_clone(editor, &id)?;
        }
    }
    for section in configuration.children {
        if section.name == "fencing-topology" && delivery == Delivery::Loaded {
            editor.items_mut(&section.name).clear();
        }
        section.children.into_iter().try_for_each(|item| add_item(editor, &section.name, item, delivery))?;
    }
    Ok(())
}

fn monitor(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    let (id, monitor) = resources::monitor(words)?;
    editor.resource_of_kind(&id.text, "primitive")?;
    let operations = &mut editor.resource_mut(&id.text)?.section("operations").children;
    if operations.iter().any(|old| ["name", "interval"].iter().all(|name| old.get(name) == monitor.get(name))) {
        return refuse(format!("`{}` has such a monitor already", id.text));
    }
    operations.push(monitor);
    Ok(())
}

impl Delivery {
    fn replaces(self) -> bool {
        matches!(self, Delivery::Loaded | Delivery::WithoutPrompt)
    }
}

fn add_item(editor: &mut Editor<'_>, section: &str, item: Element, delivery: Delivery) -> Applied {
    editor.defines_nodes |= section == "nodes";
    if delivery == Delivery::Loaded {
        editor.note_listed(&item, editor.span);
    }
    if is_among(section, &["constraints", "tags"]) {
        if !delivery.replaces() {
            editor.check_new_id(item.id())?;
        }
        let is_tag = |id: &&str| editor.items("tags").iter().any(|tag| tag.id() == *id);
        if matches!(delivery, Delivery::Alone | Delivery::Forced) {
            named_by(&item).filter(|id| !is_tag(id)).try_for_each(|id| editor.check_resource(id))?;
        }
        let items = editor.items_mut(section);
        match items.iter_mut().find(|old| old.id() == item.id()) {
            Some(old) => *old = item,
            None => items.push(item),
        }
    } else {
        fragment::merge(editor.configuration.section(section), Element::default().holding(item));
    }
    Ok(())
}

/// A new group or clone takes over the constraints on its members.
pub(super) fn add_resource(editor: &mut Editor<'_>, resource: DraftResource, delivery: Delivery) -> Applied {
    let DraftResource { mut element, members: names } = resource;
    let id = base::Text::from(element.id());
    let is_new = editor.find(&id).is_none();
    if is_new || !delivery.replaces() {
        editor.check_new_id(&id)?;
    }
    for (position, name) in names.iter().enumerate() {
        editor.assume_resource(name);
        let member = editor.resource(&name.text)?;
        let fits = member.name == "primitive" || (member.name == "group" && element.name == "clone");
        if !fits || name.text == id || names[..position].iter().any(|other| other.text == name.text) {
            return refuse(format!("`{id}` cannot hold `{}`, or not twice", name.text));
        } else if let Some(parent) = editor.parent(&name.text).filter(|parent| parent.id() != id) {
            return refuse(format!("`{}` is in `{}` already", name.text, parent.id()));
        }
    }
    element.children.extend(names.iter().filter_map(|name| editor.detach(&name.text)));
    if delivery == Delivery::Loaded {
        editor.note_listed(&element, editor.span);
    }
    if is_new {
        editor.append(element);
        references::hand_over(editor, &names, &id);
    } else {
        editor.member_ids(&id).iter().for_each(|former| editor.move_to_top(former));
        *editor.resource_mut(&id)? = element;
    }
    Ok(())
}

/// Since 4.5, the clone of a primitive is interleaved unless it says otherwise, and promotable if its agent is.
fn complete_clone(editor: &mut Editor<'_>, id: &str) -> Applied {
    let clone = editor.resource(id)?;
    let Some(primitive) = members(clone).find(|member| member.name == "primitive") else { return Ok(()) };
    let wanted: &[&str] =
        if Promotion::of(primitive) == Promotion::Possible { &["promotable", "interleave"] } else { &["interleave"] };
    let added: Vec<&str> = wanted.iter().copied().filter(|name| crate::meta(clone, name).is_none()).collect();
    if !added.is_empty() {
        let span = editor.span;
        set_pairs(editor.resource_mut(id)?, META, added.iter().map(|name| pair_of(name, "true", span)).collect());
        let message =
            format!("crmsh 4.5 and later add {} to {id}", list(added.iter().map(|name| format!("`{name}=true`"))));
        let remedy = "For an older crmsh, name the release of Pacemaker that came with it: 2.1.5 or before.";
        editor.draft.note(Diagnostic::notice("crmsh-adds", span, message).with_remedy(remedy));
    }
    Ok(())
}

//! Pacemaker's own tools: `crm_resource`, `crm_attribute` and their kin, and `cibadmin`.

use base::Text;
use base::prefixes::promotion_score_name;
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use input::xml::Parser;

use super::pins::{Pin, depends_on_time};
use super::{Applied, Editor, Fault, META, PARAMETERS, is_clone, members, refuse, set_pairs, take_pairs};
use crate::fragment;
use crate::text::{Read, Unread, Word, Words, named, nvpair};

/// A flag's spellings, of which the first is its name here, and `=` after them if it takes a value.
type Flags = &'static [&'static str];

type Tool = fn(&mut Editor<'_>, &str, &Options) -> Applied;

const CRM_RESOURCE: Flags = &[
    "--resource -r =",
    "--node -N --host -H --host-uname =",
    "--set-parameter -p =",
    "--delete-parameter -d =",
    "--parameter-value -v --property-value =",
    "--lifetime -u =",
    "--resource-type -t =",
    "--operation -n =",
    "--interval -I =",
    "--timeout -T =",
    "--meta -m",
    "--utilization -z",
    "--move -M --migrate",
    "--ban -B",
    "--clear -U --un-move --un-migrate",
    "--promoted --master",
    "--force -f",
    "--quiet -Q",
    "--verbose -V",
    "--cleanup -C --refresh -R",
    "--delete -D",
    "--wait",
];
const CRM_ATTRIBUTE: Flags = &[
    "--name -n --attr-name =", "--update -v --attr-value =", "--delete -D --delete-attr", "--type -t =",
    "--node -N -U --node-uname =", "--lifetime -l =", "--set-name -s =", "--utilization -z", "--quiet -q -Q",
    "--verbose -V", "--resource -r =",
];
const ATTRD_UPDATER: Flags =
    &["--name -n =", "--update -U -v -B --update-both =", "--delete -D", "--node -N =", "--delay -d =", "--quiet -q"];
const CIBADMIN: Flags = &[
    "--create -C", "--modify -M", "--replace -R", "--delete -D", "--scope -o --obj_type =", "--xml-text -X =",
    "--xml-file -x =", "--allow-create -c", "--force -f", "--sync-call -s",
];

struct Options(Vec<(&'static str, Option<Word>)>);

impl Options {
    fn read(arguments: &[Word], known: Flags) -> Read<Options> {
        let (mut words, mut options) = (Words::new(arguments), Vec::new());
        while let Some(word) = words.take() {
            let (flag, attached) = match word.pair().filter(|_| word.text.starts_with("--")) {
                Some((flag, value)) => (flag, Some(value)),
                None if word.text.starts_with("--") => (word.text.as_str(), None),
                None => match word.text.split_at_checked(2) {
                    Some((flag, rest)) if !rest.is_empty() => (flag, Some(word.part(rest))),
                    _ => (word.text.as_str(), None),
                },
            };
            let spellings = known.iter().find(|all| flag.starts_with('-') && all.split(' ').any(|it| it == flag));
            let spellings = spellings.filter(|all| attached.is_none() || all.ends_with('='));
            let spellings = spellings.ok_or_else(|| Unread("whynode does not know one of its options".into()))?;
            let value = match attached {
                None if spellings.ends_with('=') => Some(words.any("a value")?.clone()),
                value => value,
            };
            options.push((spellings.split(' ').next().unwrap_or_default(), value));
        }
        Ok(Options(options))
    }

    fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|(name, _)| *name == flag)
    }

    fn value(&self, flag: &str) -> Option<&Word> {
        self.0.iter().rfind(|(name, _)| *name == flag)?.1.as_ref()
    }

    fn required(&self, flag: &str) -> Read<&Word> {
        self.value(flag).ok_or_else(|| Unread(format!("it has no `{flag}`")))
    }
}

pub(crate) fn run(editor: &mut Editor<'_>, program: &str, arguments: &[Word]) -> Applied {
    let line = arguments.iter().fold(program.to_owned(), |line, word| line + " " + &word.text);
    if input::script_line::is_tool(program) && program != "docker" && !input::shape::is_change(&line) {
        editor.draft.ignore("arguments", Words::new(arguments).span());
        return Ok(());
    }
    let (flags, tool): (Flags, Tool) = match program {
        "crm_resource" => (CRM_RESOURCE, crm_resource),
        "crm_attribute" | "crm_standby" | "crm_master" => (CRM_ATTRIBUTE, crm_attribute),
        "attrd_updater" => (ATTRD_UPDATER, crm_attribute),
        "cibadmin" => (CIBADMIN, cibadmin),
        _ => return Err(Fault::unread("whynode does not know what this program does")),
    };
    let options = Options::read(arguments, flags)?;
    let mut has_value = false;
    for (flag, word) in options.0.iter().filter_map(|(flag, word)| Some((*flag, word.as_ref()?))) {
        match flag {
            "--parameter-value" | "--update" | "--xml-text" if std::mem::replace(&mut has_value, true) => {
                return Err(Fault::unread("it has two values"));
            }
            "--parameter-value" | "--update" | "--xml-text" => {}
            "--xml-file" => editor.draft.ignore("arguments", word.span),
            _ => editor.note(&named("resource_ref", word, Span::NOWHERE)),
        }
    }
    tool(editor, program, &options)
}

fn crm_resource(editor: &mut Editor<'_>, _: &str, options: &Options) -> Applied {
    let tag = match (options.has("--meta"), options.has("--utilization")) {
        (true, _) => META,
        (_, true) => "utilization",
        _ => PARAMETERS,
    };
    let reach = if options.has("--force") { Reach::Itself } else { Reach::Relatives };
    if let Some(name) = options.value("--set-parameter") {
        let value = options.required("--parameter-value")?;
        return editor.set_like_crm_resource(options.required("--resource")?, tag, name, Some(value), reach);
    } else if options.has("--parameter-value") {
        return Err(Fault::unread("it has no `--set-parameter`"));
    } else if options.has("--cleanup") {
        return editor.clean_up();
    }
    let (resource, node) = (options.required("--resource")?, options.value("--node"));
    if let Some(name) = options.value("--delete-parameter") {
        editor.set_like_crm_resource(resource, tag, name, None, reach)
    } else if options.has("--lifetime") {
        Err(depends_on_time())
    } else if options.has("--clear") {
        editor.unpin(resource, node)
    } else if options.has("--ban") || options.has("--move") {
        let kind = if options.has("--ban") { Pin::Ban } else { Pin::Move };
        editor.pin(kind, resource, node, if options.has("--promoted") { "Promoted" } else { "Started" })?;
        if kind == Pin::Move && options.has("--force") {
            editor.doubt(FORCED_MOVE);
        }
        Ok(())
    } else if editor.is_in_constraint(&resource.text) {
        refuse(format!("a constraint names `{}`", resource.text))
    } else {
        editor.resource(&resource.text)?;
        editor.detach(&resource.text);
        Ok(())
    }
}

pub(crate) const FORCED_MOVE: &str =
    "a forced move also bans the node where the resource was running, which is not known";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Itself,
    /// A meta-attribute goes to a clone rather than to its member, and to wherever it is set already.
    Relatives,
}

/// How long a node attribute lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifetime {
    Forever,
    Reboot,
}

impl Editor<'_> {
    /// A pair whose name and value are words of their own. Without a value it is empty.
    fn pair_of_words(&mut self, owner: &str, tag: &str, name: &Word, value: Option<&Word>) -> Applied<Vec<Element>> {
        if name.text.contains([' ', '=']) {
            return Err(Fault::unread("a name in it is none"));
        }
        let pair = nvpair(&name.text, value.unwrap_or(&Word::default()), self.span);
        Ok(self.noted(owner, tag, vec![pair]))
    }

    /// Sets an attribute of a resource, or with no value deletes it.
    pub(crate) fn set_like_crm_resource(
        &mut self,
        resource: &Word,
        tag: &str,
        name: &Word,
        value: Option<&Word>,
        reach: Reach,
    ) -> Applied {
        let pairs = self.pair_of_words("primitive", tag, name, value)?;
        let element = self.resource(&resource.text)?;
        let has = |element: &Element| crate::setting(element, tag, &name.text).is_some();
        let targets: Vec<&Element> = match self.parent(&resource.text) {
            _ if reach == Reach::Itself || tag == PARAMETERS || (tag != META && value.is_none()) => vec![element],
            Some(clone) if is_clone(clone) => vec![if has(element) { element } else { clone }],
            None if is_clone(element) => {
                vec![members(element).find(|member| member.name == "primitive" && has(member)).unwrap_or(element)]
            }
            _ => members(element).filter(|member| has(member)).chain([element]).collect(),
        };
        for id in targets.into_iter().map(|target| Text::from(target.id())).collect::<Vec<Text>>() {
            replace_pair(self.resource_mut(&id)?, tag, &name.text, pairs.clone());
        }
        Ok(())
    }

    /// Sets an attribute of a node, or with no value deletes it. Where there is no status, both lifetimes are one.
    pub(crate) fn set_on_node(
        &mut self,
        node: &Word,
        tag: &str,
        lifetime: Lifetime,
        name: &Word,
        value: Option<&Word>,
    ) -> Applied {
        let pairs = self.pair_of_words("node", tag, name, value)?;
        self.check_node(&node.text)?;
        if let Some(state) = self.node_state(&node.text).filter(|_| lifetime == Lifetime::Reboot) {
            replace_pair(state.section("transient_attributes"), tag, &name.text, pairs);
        } else {
            replace_pair(self.add_node(node), tag, &name.text, pairs);
        }
        Ok(())
    }
}

/// Pacemaker's tools change a pair in whichever set it is.
fn replace_pair(owner: &mut Element, tag: &str, name: &str, pairs: Vec<Element>) {
    let has_it = |set: &Element| set.name == tag && set.children.iter().any(|pair| pair.get("name") == Some(name));
    if owner.children.iter().position(has_it) != owner.children.iter().position(|set| set.name == tag) {
        take_pairs(owner, tag, name);
    }
    set_pairs(owner, tag, pairs);
}

fn crm_attribute(editor: &mut Editor<'_>, program: &str, options: &Options) -> Applied {
    let implied = |text: Text| Word { text, span: editor.span, value_span: editor.span };
    let name = match program {
        "crm_standby" => implied("standby".into()),
        "crm_master" => implied(promotion_score_name(&options.required("--resource")?.text)),
        _ => options.required("--name")?.clone(),
    };
    let value = options.value("--update");
    let text = |flag| options.value(flag).map_or("", |word| word.text.as_str());
    let is_transient = text("--lifetime") == "reboot" || text("--type") == "status" || program == "attrd_updater";
    let is_of_node = is_transient
        || program != "crm_attribute"
        || text("--type") == "nodes"
        || options.has("--lifetime")
        || (options.has("--node") && !options.has("--type"));
    if is_of_node {
        let nodes = editor.nodes_or_local(options.value("--node").map(std::slice::from_ref).unwrap_or_default())?;
        let tag = if options.has("--utilization") { "utilization" } else { PARAMETERS };
        let lifetime = if is_transient { Lifetime::Reboot } else { Lifetime::Forever };
        return nodes.iter().try_for_each(|node| editor.set_on_node(node, tag, lifetime, &name, value));
    }
    let (section, tag, usual_id) = match text("--type") {
        "" | "crm_config" => ("crm_config", "cluster_property_set", "cib-bootstrap-options"),
        "rsc_defaults" => ("rsc_defaults", META, "rsc_defaults-options"),
        "op_defaults" => ("op_defaults", META, "op_defaults-options"),
        _ => return Err(Fault::unread("whynode does not know its `--type`")),
    };
    let pairs = editor.pair_of_words(section, tag, &name, value)?;
    let section = editor.configuration.section(section);
    if section.child(tag).is_none() {
        section.section(tag).set("id", usual_id);
    }
    replace_pair(section, tag, &name.text, pairs);
    Ok(())
}

fn cibadmin(editor: &mut Editor<'_>, _: &str, options: &Options) -> Applied {
    if options.has("--xml-file")
        && !options.has("--delete")
        && editor.premises.has_company
        && !options.has("--xml-text")
    {
        return Ok(());
    }
    let element = editor.xml_in(options.required("--xml-text")?)?;
    editor.note(&element);
    let section = match fragment::home(&element.name) {
        Some(["configuration", section]) => *section,
        _ if options.has("--create") || options.has("--replace") => {
            return Err(Fault::unread("it is not about one item of a section"));
        }
        _ => "",
    };
    let (name, id) = (element.name.clone(), Text::from(element.id()));
    let is_it = |old: &Element| old.name == name && old.id() == id;
    let exists = !id.is_empty() && editor.configuration.descendants().any(is_it);
    if options.has("--create") && exists {
        return refuse(format!("`{id}` exists already"));
    } else if !exists && (options.has("--create") || options.has("--allow-create")) && !section.is_empty() {
        editor.items_mut(section).push(element);
        return Ok(());
    } else if !exists {
        return Err(Fault::Missing("element", id));
    }
    editor.configuration.walk_mut(&mut |parent| {
        let Some(position) = parent.children.iter().position(is_it) else { return };
        if options.has("--delete") {
            parent.children.remove(position);
        } else if options.has("--replace") {
            parent.children[position].attributes.clear();
            parent.children[position].children.clear();
            modify(&mut parent.children[position], &element);
        } else {
            modify(&mut parent.children[position], &element);
        }
    });
    Ok(())
}

fn modify(old: &mut Element, new: &Element) {
    for attribute in &new.attributes {
        old.remove(&attribute.name);
        old.attributes.push(attribute.clone());
    }
    for child in &new.children {
        match old.children.iter_mut().find(|old| old.name == child.name && old.id() == child.id()) {
            Some(old) => modify(old, child),
            None => old.children.push(child.clone()),
        }
    }
}

impl Editor<'_> {
    /// The one element that a word holds.
    pub(crate) fn xml_in(&self, word: &Word) -> Read<Element> {
        let mut parser = Parser::new(&word.text, word.span.file);
        let element =
            parser.element_from(0).ok().flatten().filter(|it| it.span.bytes().len() == word.text.trim().len());
        let is_plain = parser.stray_text().is_none() && !word.text.contains("<!") && !word.text.contains("<?");
        let mut element =
            element.filter(|_| is_plain).ok_or_else(|| Unread("its XML is not one plain element".into()))?;
        let written = self.text.get(word.span.bytes()).unwrap_or_default();
        let is_exact = written.len() == word.text.len()
            && written.bytes().zip(word.text.bytes()).all(|(a, b)| a == b || a == b'\\');
        let place = |span: &mut Span| {
            let inner = Span { start: word.span.start + span.start, end: word.span.start + span.end, ..word.span };
            *span = if is_exact { inner } else { word.span };
        };
        element.walk_mut(&mut |element| {
            place(&mut element.span);
            element.attributes.iter_mut().for_each(|attribute| place(&mut attribute.span));
        });
        if is_among(&element.name, &["cib", "configuration", "status"]) {
            Unread::because("it is about a whole CIB")
        } else {
            Ok(element)
        }
    }
}

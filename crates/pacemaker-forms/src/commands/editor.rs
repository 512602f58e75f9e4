//! A configuration while commands change it, and what there is to say about them.

use base::Text;
use base::diagnostic::Diagnostic;
use base::privacy::{self, is_public};
use base::span::Span;
use base::words::{clip, is_among};
use input::element::Element;
use input::outline::Extent;
use input::script::{Certainty, Command};
use rustc_hash::FxHashMap;

use super::outages::Outage;
use super::shadows::Shadows;
use super::{Outcome, PassingMove, Premises};
use crate::mentioned::node_defined_by;
use crate::text::{Draft, Unread, Word, named, put};

pub(crate) const META: &str = "meta_attributes";
pub(crate) const PARAMETERS: &str = "instance_attributes";

/// Why a command has no effect.
#[derive(Debug)]
pub(crate) enum Fault {
    Unread(Unread),
    /// The tool would refuse it, for the reason that this clause gives.
    Refused(String),
    /// It needs something of this kind and name, which is not there.
    Missing(&'static str, Text),
}

pub(crate) type Applied<T = ()> = Result<T, Fault>;

impl From<Unread> for Fault {
    fn from(unread: Unread) -> Fault {
        Fault::Unread(unread)
    }
}

impl Fault {
    pub(crate) fn unread(reason: &str) -> Fault {
        Fault::Unread(Unread(reason.into()))
    }

    /// A name that is missing counts only if all of the command was understood.
    pub(crate) fn unless_read(self, is_read: bool) -> Fault {
        match self {
            Fault::Missing(kind, name) if !is_read => Fault::Refused(missing(kind, &name)),
            other => other,
        }
    }
}

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Applied<T> {
    Err(Fault::Refused(reason.into()))
}

pub(crate) fn missing(kind: &str, name: &str) -> String {
    if name.contains([' ', '=']) {
        format!("there is no such {kind}")
    } else {
        format!("there is no {kind} `{}`", clip(name))
    }
}

pub(crate) struct Editor<'a> {
    pub configuration: Element,
    /// The rest of the `<cib>`.
    pub(super) cib: Element,
    /// It holds the statement of crmsh that is being read, and all findings.
    pub draft: Draft,
    pub premises: Premises,
    /// The text that the command stands in, its place there, and where ssh runs it.
    pub text: &'a str,
    pub span: Span,
    pub host: Option<Text>,
    pub defines_nodes: bool,
    pub moves: Vec<PassingMove>,
    /// A limit that has been passed.
    pub refusal: Option<Diagnostic>,
    pub(super) shadows: Shadows,
    pub(super) outages: Vec<Outage>,
    pub(crate) is_survey: bool,
    /// The commands that lacked something, which a later listing may show to have been there.
    lacking: Vec<(&'static str, Text, Span)>,
    /// Where each id was last listed.
    pub(super) listed: FxHashMap<Text, Span>,
}

impl Editor<'_> {
    pub(crate) fn new(mut cib: Element, premises: Premises) -> Self {
        let mut configuration = std::mem::take(cib.section("configuration"));
        for section in ["crm_config", "nodes", "resources", "constraints"] {
            configuration.section(section);
        }
        Editor {
            defines_nodes: premises.extent == Extent::Whole && !configuration.section("nodes").children.is_empty(),
            configuration,
            cib,
            draft: Draft::new("`pcs cluster cib` or `cibadmin -Q`"),
            premises,
            text: "",
            span: Span::NOWHERE,
            host: None,
            moves: Vec::new(),
            refusal: None,
            shadows: Shadows::default(),
            outages: Vec::new(),
            is_survey: false,
            lacking: Vec::new(),
            listed: FxHashMap::default(),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.premises.extent == Extent::Whole && self.defines_nodes
    }

    /// Takes the outcome of the command at `span`.
    pub(crate) fn record(&mut self, span: Span, outcome: Applied) {
        match outcome {
            Ok(()) => self.draft.record(span, Ok(())),
            Err(Fault::Unread(unread)) => self.draft.record(span, Err(unread)),
            Err(Fault::Refused(reason)) => self.leave_out(span, &reason),
            Err(Fault::Missing(kind, name)) => self.lacking.push((kind, name, span)),
        }
    }

    fn leave_out(&mut self, span: Span, reason: &str) {
        self.draft.name_unread(span, format!("this is left out, because the tool would refuse it: {reason}"));
    }

    /// Says that the command is applied, but may have had another effect.
    pub(crate) fn doubt(&mut self, message: &str) {
        self.draft.note_loss(Diagnostic::unread("command-uncertain", self.span, message));
    }

    pub(crate) fn note_uncertainties(&mut self, command: &Command) {
        self.span = command.span;
        if command.certainty == Certainty::Conditional {
            self.doubt("this is taken to have run, though that depends on a condition which whynode cannot judge");
        }
        let typed = command.input.iter().flatten().flat_map(|statement| &statement.words);
        let typed = typed.filter(|word| has_variable(word)).map(|word| (word.text.clone(), word.span));
        let unknown = command.invocation().iter().filter_map(|word| Some((word.text(), word.unknown()?)));
        let is_login = command.words.iter().take(4).any(|word| word.text() == "auth");
        // Only an agent cares for most of its parameters.
        let bears = |text: &str| match text.split_once('=') {
            Some((name, _)) => {
                let settings = [privacy::Setting::Parameter, privacy::Setting::Meta, privacy::Setting::ClusterOption];
                settings.into_iter().any(|setting| is_public(setting, name, "1"))
                    || name.contains('$')
                    || command.words.iter().take(5).any(|word| is_among(&word.text(), &["constraint", "node"]))
            }
            None => !is_login,
        };
        if let Some((text, span)) = unknown.chain(typed).min_by_key(|(text, _)| !bears(text)) {
            let message = "the script does not tell the value of this, so it is read as it stands";
            let finding = if bears(&text) { Diagnostic::unread } else { Diagnostic::warning };
            self.draft
                .note(finding("shell-expansion", span, message).with_remedy("Set it before, or write the value out."));
        }
    }

    /// Keeps a copy of what a command says, for redaction to judge.
    pub(crate) fn note(&mut self, element: &Element) {
        if self.is_survey {
            self.draft.left_out.push(element.clone());
        }
    }

    /// Likewise for the pairs of a set with this tag, in an element with that.
    pub(crate) fn noted(&mut self, owner: &str, tag: &str, pairs: Vec<Element>) -> Vec<Element> {
        if self.is_survey {
            let set = Element { children: pairs.clone(), ..Element::new(tag, Span::NOWHERE) };
            self.draft.left_out.push(Element::new(owner, Span::NOWHERE).holding(set));
        }
        pairs
    }

    pub(crate) fn items(&self, section: &str) -> &[Element] {
        self.configuration.child(section).map_or(&[], |section| &section.children)
    }

    pub(crate) fn items_mut(&mut self, section: &str) -> &mut Vec<Element> {
        &mut self.configuration.section(section).children
    }

    /// Refuses a node that a whole configuration lacks.
    pub(crate) fn check_node(&self, name: &str) -> Applied {
        let sections = [self.items("nodes"), self.items("resources")].into_iter().flatten();
        let mut nodes = sections.flat_map(Element::descendants).filter_map(node_defined_by);
        let is_known = !self.is_whole() || nodes.any(|node| node.eq_ignore_ascii_case(name));
        if is_known { Ok(()) } else { Err(Fault::Missing("node", name.into())) }
    }

    /// The node of that name, added if it is new.
    pub(crate) fn add_node(&mut self, name: &Word) -> &mut Element {
        let nodes = self.items_mut("nodes");
        let is_named = |node: &Element| node.get("uname").is_some_and(|it| it.eq_ignore_ascii_case(&name.text));
        let position = nodes.iter().position(is_named).unwrap_or_else(|| {
            let mut node = named("node", name, name.span);
            put(&mut node, "uname", name);
            nodes.push(node);
            nodes.len() - 1
        });
        &mut nodes[position]
    }

    pub(crate) fn remove_node(&mut self, name: &str) -> Applied {
        self.check_node(name)?;
        let status = self.cib.child_mut("status").into_iter();
        for holder in status.chain([self.configuration.section("nodes")]) {
            holder.children.retain(|node| node.get("uname") != Some(name));
        }
        Ok(())
    }

    /// The nodes that a command names. With none, it means the one that it runs on.
    pub(crate) fn nodes_or_local(&self, names: &[Word]) -> Applied<Vec<Word>> {
        let nodes = match (names, &self.host) {
            ([], Some(host)) => vec![Word { text: host.clone(), span: self.span, value_span: self.span }],
            ([], None) => return Err(Fault::unread("its effect depends on the node where it was run")),
            _ => names.to_vec(),
        };
        nodes.iter().try_for_each(|node| self.check_node(&node.text)).map(|()| nodes)
    }

    pub(crate) fn all_nodes(&self) -> Applied<Vec<Word>> {
        if !self.defines_nodes {
            return Err(Fault::unread("the cluster's nodes are not known"));
        }
        let names = self.items("nodes").iter().filter_map(|node| node.get("uname"));
        Ok(names.map(|name| Word { text: name.into(), span: self.span, value_span: self.span }).collect())
    }

    /// The status of a node, if the configuration came with one.
    pub(crate) fn node_state(&mut self, name: &str) -> Option<&mut Element> {
        self.cib.child_mut("status")?.children.iter_mut().find(|state| state.get("uname") == Some(name))
    }

    /// A cleanup changes nothing but a status, and only a CIB brings one with it.
    pub(crate) fn clean_up(&self) -> Applied {
        let mut records = self.cib.child("status").into_iter().flat_map(Element::descendants);
        if records.any(|record| record.id().contains("_last_failure_") || record.id().contains("fail-count-")) {
            return Err(Fault::unread("it changes the cluster's status, which a cleanup among the what-ifs does"));
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Outcome, Diagnostic> {
        self.close_shadows();
        if let Some(outage) = self.outages.last() {
            self.draft.note(outage.warning());
        }
        let mut presupposed = Vec::new();
        for (kind, name, span) in std::mem::take(&mut self.lacking) {
            if self.is_survey {
                presupposed.push((name, span));
            } else if name.starts_with('<') && name.ends_with('>') {
                let message = "this only shows how a command is written, and is not applied";
                self.draft.note(Diagnostic::notice("unread-prose", span, message));
            } else if self.listed.get(&name).is_none_or(|listed| *listed < span) {
                if self.is_whole() {
                    self.leave_out(span, &missing(kind, &name));
                } else {
                    self.draft.record(span, Err(Unread(missing(kind, &name) + " before it")));
                }
            }
        }
        let moves =
            std::mem::take(&mut self.moves).into_iter().filter(|it| self.find(&it.resource).is_some()).collect();
        let Editor { configuration, mut cib, draft, defines_nodes, .. } = self;
        let mut reading = draft.finish_with(configuration)?;
        // The editor took the configuration out, and left a nameless element in its place.
        cib.children.retain(|child| !child.name.is_empty());
        cib.children.splice(..0, reading.root.children);
        cib.span = cib.span.min(reading.root.span);
        (reading.root, reading.presupposed) = (cib, presupposed);
        Ok(Outcome { reading, defines_nodes, moves })
    }
}

/// Whether a word that crm reads from a here-document still has a variable. `$id=` and its kin are crmsh's own.
fn has_variable(word: &Word) -> bool {
    let value = word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value);
    value.split('$').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_uppercase() || c == '{' || c == '('))
}

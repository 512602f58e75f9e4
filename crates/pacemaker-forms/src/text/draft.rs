//! A CIB while its text is being read. Resources stay apart until the end, since containers name their members.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use pacemaker_cib::environment::Settings;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::supply_ids;
use super::{Read, Unread, Word, named, put, spanning};
use crate::fragment::{defined_twice, refuse_repeats};
use crate::mentioned::{node_defined_by, stand_in};
use crate::{EnvironmentReading, TextReading};

/// Past this many, the remaining unread lines share one finding.
const MAX_UNREAD_FINDINGS: usize = 1000;
const SECTIONS: [&str; 4] = ["crm_config", "nodes", "resources", "constraints"];

#[derive(Default)]
pub(crate) struct Draft {
    pub configuration: Element,
    /// In the order written; none where one was removed or has gone into its container.
    resources: Vec<Option<DraftResource>>,
    resource_positions: FxHashMap<Text, usize>,
    node_positions: FxHashMap<Text, usize>,
    /// The command that prints the cluster's XML.
    export_command: &'static str,
    unread: Vec<Diagnostic>,
    diagnostics: Vec<Diagnostic>,
    /// The part of the text that has been understood.
    content: Option<Span>,
    refusal: Option<Diagnostic>,
    pub left_out: Vec<Element>,
    pub environment: Settings,
    ignored: Vec<(&'static str, Span)>,
}

pub(crate) struct DraftResource {
    pub element: Element,
    pub members: Vec<Word>,
}

impl Draft {
    pub(crate) fn new(export_command: &'static str) -> Draft {
        let children = SECTIONS.iter().map(|name| Element::new(name, Span::NOWHERE)).collect();
        let configuration = Element { children, ..Element::new("configuration", Span::NOWHERE) };
        Draft { configuration, export_command, ..Draft::default() }
    }

    pub(crate) fn section(&mut self, name: &str) -> &mut Element {
        self.configuration.section(name)
    }

    pub(crate) fn add(&mut self, section: &str, element: Element) {
        self.section(section).children.push(element);
    }

    /// The node of that name, added if it is new.
    pub(crate) fn node(&mut self, name: &Word) -> &mut Element {
        let nodes = &mut self.configuration.section("nodes").children;
        let position = *self.node_positions.entry(name.text.clone()).or_insert(nodes.len());
        if position == nodes.len() {
            let mut node = named("node", name, name.span);
            put(&mut node, "uname", name);
            nodes.push(node);
        }
        &mut nodes[position]
    }

    pub(crate) fn add_node(&mut self, node: Element) {
        let position = self.section("nodes").children.len();
        self.node_positions.insert(node.get("uname").unwrap_or_default().into(), position);
        self.add("nodes", node);
    }

    pub(crate) fn add_resource(&mut self, element: Element, members: Vec<Word>) {
        let earlier = self.resource_positions.insert(element.id().into(), self.resources.len());
        if let Some(first) = earlier.and_then(|position| self.resources[position].as_ref()) {
            self.refusal.get_or_insert_with(|| defined_twice(&first.element, &element));
        }
        self.resources.push(Some(DraftResource { element, members }));
    }

    pub(crate) fn has_resource(&self, id: &str) -> bool {
        self.resource_positions.contains_key(id)
    }

    pub(crate) fn resource(&mut self, id: &str) -> Read<&mut DraftResource> {
        let found = self.resource_positions.get(id).and_then(|position| self.resources[*position].as_mut());
        found.ok_or_else(|| Unread(format!("no resource `{id}` is defined before it")))
    }

    pub(crate) fn remove_resource(&mut self, id: &str) -> Option<DraftResource> {
        self.resources[self.resource_positions.remove(id)?].take()
    }

    /// Takes out all that has been defined: the configuration, and the resources apart.
    pub(crate) fn take_definitions(&mut self) -> (Element, Vec<DraftResource>) {
        (self.resource_positions, self.node_positions, self.refusal) = Default::default();
        (std::mem::take(&mut self.configuration), std::mem::take(&mut self.resources).into_iter().flatten().collect())
    }

    pub(crate) fn note(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Says what the form cannot tell, and how to get the XML.
    pub(crate) fn note_loss(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.with_remedy(self.remedy()));
    }

    /// Takes the outcome of reading the text at `span`.
    pub(crate) fn record(&mut self, span: Span, outcome: Read<()>) {
        self.content = Some(self.content.map_or(span, |content| spanning(content, span)));
        if let Err(Unread(reason)) = outcome {
            self.name_unread(span, format!("this is left out, because it cannot be read: {reason}"));
        }
    }

    /// Passes over text that has no bearing on placement.
    pub(crate) fn ignore(&mut self, subject: &'static str, span: Span) {
        if !span.is_nowhere() {
            self.ignored.push((subject, span));
        }
    }

    /// Takes a part of the text that is about quorum.
    pub(crate) fn add_environment(&mut self, reading: EnvironmentReading) {
        self.environment.extend(&reading.settings);
        self.unread.extend(reading.diagnostics);
        self.ignored.extend(reading.ignored);
        self.ignored.extend(reading.comments.into_iter().map(|span| ("comments", span)));
    }

    pub(crate) fn first_unread(&self) -> Option<Span> {
        self.unread.first().map(|finding| finding.span)
    }

    pub(crate) fn finish(mut self) -> Result<TextReading, Diagnostic> {
        if let Some(refusal) = self.refusal {
            // Nodes that come twice as well show a second cluster.
            refuse_repeats(&Element::new("cib", Span::NOWHERE).holding(self.configuration))?;
            return Err(refusal);
        }
        self.nest_members();
        self.section("resources").children =
            std::mem::take(&mut self.resources).into_iter().flatten().map(|resource| resource.element).collect();
        let configuration = std::mem::take(&mut self.configuration);
        self.finish_with(configuration)
    }

    /// Finishes a configuration whose resources are in their places.
    pub(crate) fn finish_with(mut self, configuration: Element) -> Result<TextReading, Diagnostic> {
        let span = self.content.unwrap_or_default().min(configuration.span);
        self.configuration = configuration;
        self.mark_remote_nodes();
        self.configuration.descendants().try_for_each(input::names::check_element)?;
        supply_ids(&mut self.configuration);
        self.configuration.span = span;
        self.unread.append(&mut self.diagnostics);
        let root = Element::new("cib", span).holding(self.configuration);
        let Draft { unread: diagnostics, left_out, ignored, environment, .. } = self;
        Ok(TextReading { root, diagnostics, left_out, ignored, environment, presupposed: Vec::new() })
    }

    fn remedy(&self) -> String {
        format!("For an exact answer, give the XML from {}.", self.export_command)
    }

    pub(crate) fn name_unread(&mut self, span: Span, message: String) {
        if self.unread.len() < MAX_UNREAD_FINDINGS {
            self.unread.push(Diagnostic::unread("unread-line", span, message).with_remedy(self.remedy()));
        } else if let Some(last) = self.unread.last_mut() {
            last.message = "many lines here are left out, because they cannot be read".into();
            last.span = spanning(last.span, span);
        }
    }

    /// Groups take their members first, since a clone may then take the group.
    fn nest_members(&mut self) {
        let nestings: [(&[&str], &[&str]); 2] =
            [(&["group", "bundle"], &["primitive"]), (&["clone"], &["primitive", "group"])];
        for (containers, allowed) in nestings {
            for position in 0..self.resources.len() {
                let slot = &mut self.resources[position];
                let Some(mut container) = slot.take_if(|resource| is_among(&resource.element.name, containers)) else {
                    continue;
                };
                for member in std::mem::take(&mut container.members) {
                    container.element.children.extend(self.take_member(&member, allowed));
                }
                self.resources[position] = Some(container);
            }
        }
    }

    fn take_member(&mut self, member: &Word, allowed: &[&str]) -> Option<Element> {
        let id = &member.text;
        let Some(position) = self.resource_positions.get(id) else {
            let message = format!("{id} is only mentioned, and is taken to exist with no options of its own");
            self.note_loss(Diagnostic::notice("assumed-to-exist", member.span, message));
            self.resource_positions.insert(id.clone(), self.resources.len());
            self.resources.push(None);
            return Some(stand_in(id, member.span));
        };
        let taken = self.resources[*position].take_if(|resource| is_among(&resource.element.name, allowed));
        if taken.is_none() {
            self.record(member.span, Err(Unread(format!("`{id}` is inside something else, or cannot be inside this"))));
        }
        taken.map(|resource| resource.element)
    }

    /// pcs lists the attributes of remote and guest nodes just as it lists those of cluster nodes.
    fn mark_remote_nodes(&mut self) {
        let remote: FxHashSet<Text> =
            self.section("resources").descendants().filter_map(node_defined_by).map(Text::from).collect();
        for node in &mut self.section("nodes").children {
            if node.get("type").is_none() && node.get("uname") == node.get("id") && remote.contains(node.id()) {
                node.set("type", "remote");
            }
        }
    }
}

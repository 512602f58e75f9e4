//! Copies of the CIB that commands edit, and that count only once they are pushed.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::XML_ELEMENTS;
use base::span::Span;
use input::element::Element;

use super::{Applied, Editor, Fault};

#[derive(Default)]
pub(super) struct Shadows {
    copies: Vec<Shadow>,
    /// The one that crmsh has been told to use.
    in_use: Option<Text>,
    copied_elements: usize,
}

struct Shadow {
    name: Text,
    original: Element,
    configuration: Element,
    /// The first command on it since it was last pushed.
    first_change: Option<Span>,
}

impl Editor<'_> {
    fn shadow(&self, name: &str) -> Option<usize> {
        self.shadows.copies.iter().position(|shadow| shadow.name == name.trim_start_matches("./"))
    }

    /// Counts some copies of a configuration towards the limit.
    fn may_copy(&mut self, elements: usize) -> bool {
        self.shadows.copied_elements += 2 * elements;
        self.refusal = XML_ELEMENTS.check(self.shadows.copied_elements, self.span).err();
        self.refusal.is_none()
    }

    pub(crate) fn save_shadow(&mut self, name: &str) {
        if self.may_copy(self.configuration.descendants().count()) {
            let (name, original) = (Text::from(name.trim_start_matches("./")), self.configuration.clone());
            self.shadows.copies.retain(|shadow| shadow.name != name);
            self.shadows.copies.push(Shadow { name, configuration: original.clone(), original, first_change: None });
        }
    }

    pub(crate) fn use_shadow(&mut self, name: Option<&str>) {
        self.shadows.in_use = name.map(Text::from);
    }

    pub(crate) fn shadow_in_use(&self) -> Option<Text> {
        self.shadows.in_use.clone()
    }

    /// Lets `edit` work on a file. One that the script did not save from the cluster stands for the cluster itself.
    pub(crate) fn in_file(&mut self, name: Option<&str>, edit: &mut dyn FnMut(&mut Self)) {
        let Some(position) = name.and_then(|name| self.shadow(name)) else { return edit(self) };
        let mut shadow = self.shadows.copies.remove(position);
        shadow.first_change.get_or_insert(self.span);
        std::mem::swap(&mut self.configuration, &mut shadow.configuration);
        edit(self);
        std::mem::swap(&mut self.configuration, &mut shadow.configuration);
        self.shadows.copies.push(shadow);
    }

    /// Makes a file the cluster's configuration, or else pushes only how it differs from what was saved.
    pub(crate) fn push_shadow(&mut self, name: &str, is_difference: bool) -> Applied {
        let Some(position) = self.shadow(name) else {
            // The commands on such a file have been applied, and any others are the input's.
            let is_told = self.premises.has_company || self.text.matches(name).nth(1).is_some();
            return if is_told { Ok(()) } else { Err(Fault::unread("the file that it pushes is not given")) };
        };
        if !self.may_copy(self.shadows.copies[position].configuration.descendants().count()) {
            return Ok(());
        }
        let shadow = &mut self.shadows.copies[position];
        let pushed = shadow.configuration.clone();
        let original = std::mem::replace(&mut shadow.original, pushed.clone());
        shadow.first_change = None;
        if original == self.configuration {
            self.configuration = pushed;
        } else if is_difference {
            self.apply_difference(&original, pushed);
        } else {
            if self.listed.is_empty() {
                self.doubt("the cluster has changed since this file was saved; pushing it undoes that, or is refused");
            }
            self.configuration = pushed;
        }
        Ok(())
    }

    fn apply_difference(&mut self, original: &Element, pushed: Element) {
        for section in pushed.children {
            let before = original.child(&section.name).map_or(&[][..], |section| &section.children);
            let is_gone =
                |id: &str| before.iter().any(|it| it.id() == id) && section.children.iter().all(|it| it.id() != id);
            self.items_mut(&section.name).retain(|item| !is_gone(item.id()));
            for item in section.children.into_iter().filter(|item| !before.contains(item)) {
                self.adopt(&section.name, item);
            }
        }
    }

    /// Says what was never pushed. If that is all there is, the paste has ended early, and the answer is about it.
    pub(super) fn close_shadows(&mut self) {
        for shadow in std::mem::take(&mut self.shadows.copies) {
            let Some(span) = shadow.first_change.filter(|_| shadow.configuration != shadow.original) else { continue };
            let remedy = "Add the `pcs cluster cib-push` or `cib commit` that follows.";
            let finding = if self.items("resources").is_empty() && self.configuration == shadow.original {
                self.configuration = shadow.configuration;
                let message = "this changes a copy of the CIB that is never pushed; the answer is about that copy";
                Diagnostic::warning("never-pushed", span, message)
            } else {
                let message = "this changes a copy of the CIB that is never pushed, so it has no effect";
                Diagnostic::unread("never-pushed", span, message)
            };
            self.draft.note(finding.with_remedy(remedy));
        }
    }
}

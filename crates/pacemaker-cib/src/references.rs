//! Elements that stand for others, through `id-ref` or as templates.

use std::cell::{Cell, OnceCell};

use base::diagnostic::Diagnostic;
use base::limits::{REFERENCED_ELEMENTS, weight};
use base::span::Span;
use input::element::Element;
use rustc_hash::FxHashMap;

pub struct References<'a> {
    configuration: &'a Element,
    /// By tag and id. Built on first use, since most configurations have no references.
    index: OnceCell<FxHashMap<(&'a str, &'a str), &'a Element>>,
    /// How many elements references have stood for. Those that hold references would multiply without bound.
    used: Cell<usize>,
    /// The first limit that reading has passed.
    refusal: OnceCell<Diagnostic>,
}

impl<'a> References<'a> {
    pub fn new(root: &'a Element) -> References<'a> {
        let configuration = root.child("configuration").unwrap_or(root);
        References { configuration, index: OnceCell::new(), used: Cell::new(0), refusal: OnceCell::new() }
    }

    /// The element itself, or the one with the same tag that its `id-ref` names. As in Pacemaker, that is one step.
    pub fn resolve(&self, element: &'a Element) -> Option<&'a Element> {
        let Some(id) = element.get("id-ref") else { return Some(element) };
        self.share(self.index().get(&(element.name.as_str(), id))?, element.span)
    }

    /// Counts one more use of `target`, at `span`. Past a limit, nothing more is shared.
    pub fn share(&self, target: &'a Element, span: Span) -> Option<&'a Element> {
        if self.refusal.get().is_none() {
            let heaviest = |element: &Element| element.attributes.iter().map(|it| weight(&it.value)).max().unwrap_or(1);
            self.used.set(self.used.get() + target.descendants().map(heaviest).sum::<usize>());
            REFERENCED_ELEMENTS.check(self.used.get(), span).unwrap_or_else(|refusal| self.give_up(refusal));
        }
        if self.refusal.get().is_some() { None } else { Some(target) }
    }

    /// As `resolve`, and reports a dangling reference.
    pub fn follow(&self, element: &'a Element, diagnostics: &mut Vec<Diagnostic>) -> Option<&'a Element> {
        let target = self.resolve(element);
        if target.is_none() && self.refusal.get().is_none() {
            let id = element.get("id-ref").unwrap_or_default();
            let message = format!("no {} has the id `{id}`, so this reference to it has no effect", element.name);
            let remedy = "Correct the id-ref, or remove the element.";
            diagnostics.push(Diagnostic::error("dangling-reference", element.span, message).with_remedy(remedy));
        }
        target
    }

    /// Notes that a limit was passed, and follows no more references.
    pub fn give_up(&self, refusal: Diagnostic) {
        self.refusal.get_or_init(|| refusal);
    }

    /// Fails if something went unread, so that no result can be trusted.
    pub fn verdict(self) -> Result<(), Diagnostic> {
        self.refusal.into_inner().map_or(Ok(()), Err)
    }

    fn index(&self) -> &FxHashMap<(&'a str, &'a str), &'a Element> {
        self.index.get_or_init(|| {
            self.configuration
                .descendants()
                .filter_map(|element| Some(((element.name.as_str(), element.get("id")?), element)))
                .collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_every_element_of_every_use() {
        let mut target = Element::new("rule", Span::NOWHERE).with("id", "r");
        target.children = vec![Element::default(); 999];
        let reference = Element::new("rule", Span::NOWHERE).with("id-ref", "r");
        let references = References::new(&target);
        let followed = std::iter::from_fn(|| references.resolve(&reference)).count();
        assert_eq!(followed * 1000, REFERENCED_ELEMENTS.most);
        assert!(references.verdict().unwrap_err().message.ends_with(REFERENCED_ELEMENTS.what));
    }
}

//! An XML tree with source spans. Every form of Pacemaker input becomes one of these.

use base::Text;
use base::span::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub name: Text,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// From the start of the opening tag to the end of the closing one.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: Text,
    pub value: Text,
    /// The value, without its quotes.
    pub span: Span,
}

impl Element {
    pub fn new(name: &str, span: Span) -> Element {
        Element { name: name.into(), span, ..Element::default() }
    }

    /// Sets an attribute, while building an element.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Element {
        self.set(name, value);
        self
    }

    /// Adds a child, while building an element.
    #[must_use]
    pub fn holding(mut self, child: Element) -> Element {
        self.children.push(child);
        self
    }

    /// Sets an attribute. One that exists keeps its span, and a new one takes the element's.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) => attribute.value = value.into(),
            None => self.attributes.push(Attribute { name: name.into(), value: value.into(), span: self.span }),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        let position = self.attributes.iter().position(|attribute| attribute.name == name)?;
        Some(self.attributes.remove(position))
    }

    pub fn child_mut(&mut self, name: &str) -> Option<&mut Element> {
        self.children.iter_mut().find(|child| child.name == name)
    }

    /// The first child of that name, added if there is none.
    pub fn section(&mut self, name: &str) -> &mut Element {
        let position = self.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            self.children.push(Element::new(name, Span::NOWHERE));
            self.children.len() - 1
        });
        &mut self.children[position]
    }

    /// This element and all inside it, in document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let element = pending.pop()?;
            pending.extend(element.children.iter().rev());
            Some(element)
        })
    }

    /// Calls `change` on this element and then on all inside it, in document order.
    pub fn walk_mut(&mut self, change: &mut dyn FnMut(&mut Element)) {
        change(self);
        for child in &mut self.children {
            child.walk_mut(change);
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.as_str())
    }

    /// The `id`, or the empty string.
    pub fn id(&self) -> &str {
        self.get("id").unwrap_or_default()
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }
}

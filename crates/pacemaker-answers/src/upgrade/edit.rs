//! The edits that rewrites are made of.

use base::Text;
use base::span::Span;
use input::element::Element;
use report::Change;

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// One that a what-if can make, and so has commands.
    Change(Change),
    /// Sets or removes an XML attribute.
    Attribute {
        of: Target,
        name: Text,
        value: Option<Text>,
    },
    /// Gives an element another tag.
    Retag {
        of: Target,
        tag: &'static str,
    },
    AddConstraint(Element),
    /// Makes a location's lifetime a part of its rule, by the constraint's id.
    FoldLifetime(Text),
}

/// An element of the configuration. Text forms give several elements one span, and some no id.
#[derive(Clone, Debug)]
pub(super) struct Target {
    tag: Text,
    id: Text,
    span: Span,
}

impl Target {
    pub(super) fn of(element: &Element) -> Target {
        Target { tag: element.name.clone(), id: element.id().into(), span: element.span }
    }

    fn edit(&self, configuration: &mut Element, edit: &dyn Fn(&mut Element)) {
        configuration.walk_mut(&mut |element| {
            if element.span == self.span && element.name == self.tag && element.id() == self.id {
                edit(element);
            }
        });
    }
}

impl Edit {
    pub(super) fn set(element: &Element, name: &str, value: Option<&str>) -> Edit {
        Edit::Attribute { of: Target::of(element), name: name.into(), value: value.map(Text::from) }
    }

    pub(super) fn meta(resource: &str, name: &str, value: &str) -> Edit {
        Edit::Change(Change::Meta { resource: resource.into(), name: name.into(), value: Some(value.into()) })
    }

    pub(super) fn change(&self) -> Option<&Change> {
        if let Edit::Change(change) = self { Some(change) } else { None }
    }

    /// Makes those edits that come before the configuration is read.
    pub(super) fn apply(&self, configuration: &mut Element) {
        match self {
            Edit::Attribute { of, name, value: Some(value) } => of.edit(configuration, &|it| it.set(name, value)),
            Edit::Attribute { of, name, value: None } => of.edit(configuration, &|it| drop(it.remove(name))),
            Edit::Retag { of, tag } => of.edit(configuration, &|it| it.name = (*tag).into()),
            Edit::AddConstraint(constraint) => configuration.section("constraints").children.push(constraint.clone()),
            Edit::Change(_) | Edit::FoldLifetime(_) => {}
        }
    }
}

/// A rewrite that has yet to be tested.
#[derive(Clone, Debug)]
pub(super) struct Proposal {
    pub text: String,
    pub edits: Vec<Edit>,
    /// Making it restarts a resource, as a change of agent does.
    pub interrupts: bool,
}

impl Proposal {
    pub(super) fn new(text: impl Into<String>, edits: Vec<Edit>) -> Proposal {
        Proposal { text: text.into(), edits, interrupts: false }
    }
}

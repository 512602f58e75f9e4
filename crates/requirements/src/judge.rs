//! Whether a demand holds in one scene.

use std::fmt;

use base::words::{count, list};
use base::{Text, conceal};
use input::requirement::{Demand, Promotion, Subject, Whereabouts};

use crate::model::{Doubled, Instance, Scene};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Violation {
    TooFew {
        subject: Subject,
        running: usize,
    },
    Without {
        subject: Subject,
        other: Subject,
        node: Text,
    },
    Together {
        subject: Subject,
        other: Subject,
        node: Text,
    },
    /// With the attribute that the node was to have, and the value that it has.
    Elsewhere {
        subject: Subject,
        node: Text,
        attribute: Option<(Text, Option<Text>)>,
    },
    NoQuorum {
        why: String,
    },
    RunsTwice(Doubled),
}

pub(crate) fn violation(demand: &Demand, scene: &dyn Scene) -> Option<Violation> {
    match demand {
        Demand::Runs { subject, at_least } => {
            let running = running(subject, scene);
            (running < *at_least).then(|| Violation::TooFew { subject: subject.clone(), running })
        }
        Demand::With(subject, other) => {
            let others = nodes_of(other, scene);
            let node = nodes_of(subject, scene).into_iter().find(|node| !others.contains(node))?;
            Some(Violation::Without { subject: subject.clone(), other: other.clone(), node })
        }
        Demand::Apart(subject, other) => {
            // A service that is to be apart from itself has one instance to a node.
            let (others, own) = (nodes_of(other, scene), usize::from(subject == other));
            let is_shared = |node: &Text| others.iter().filter(|&other| other == node).count() > own;
            let node = nodes_of(subject, scene).into_iter().find(is_shared)?;
            Some(Violation::Together { subject: subject.clone(), other: other.clone(), node })
        }
        Demand::On(subject, whereabouts) => nodes_of(subject, scene).into_iter().find_map(|node| {
            let (is_there, attribute) = match whereabouts {
                Whereabouts::Node(wanted) => (node.eq_ignore_ascii_case(wanted), None),
                Whereabouts::Attribute { name, value } => {
                    let actual = scene.attribute(&node, name);
                    (actual.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(value)), Some((name.clone(), actual)))
                }
            };
            (!is_there).then(|| Violation::Elsewhere { subject: subject.clone(), node, attribute })
        }),
        Demand::Quorum => scene.lack_of_quorum().map(|why| Violation::NoQuorum { why }),
        Demand::NothingRunsTwice => scene.doubled().map(Violation::RunsTwice),
    }
}

pub(crate) fn running(subject: &Subject, scene: &dyn Scene) -> usize {
    instances(subject, scene).filter(|instance| instance.is_sound).count()
}

/// One for each instance.
pub(crate) fn nodes_of(subject: &Subject, scene: &dyn Scene) -> Vec<Text> {
    instances(subject, scene).map(|instance| instance.node).collect()
}

fn instances(subject: &Subject, scene: &dyn Scene) -> impl Iterator<Item = Instance> {
    let is_promoted = subject.role.map(|role| role == Promotion::Promoted);
    scene
        .instances(&subject.name)
        .into_iter()
        .filter(move |it| is_promoted.is_none_or(|wanted| it.is_promoted == wanted))
}

impl Violation {
    /// The service to ask `explain` about.
    pub(crate) fn culprit(&self) -> Option<&str> {
        match self {
            Violation::TooFew { subject, .. }
            | Violation::Without { subject, .. }
            | Violation::Together { subject, .. }
            | Violation::Elsewhere { subject, .. } => Some(&subject.name),
            Violation::RunsTwice(doubled) => Some(&doubled.name),
            Violation::NoQuorum { .. } => None,
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Violation::TooFew { subject: Subject { name, role }, running: 0 } => match role {
                None => format!("{name} does not run"),
                Some(Promotion::Promoted) => format!("no instance of {name} is promoted"),
                Some(Promotion::Unpromoted) => format!("no instance of {name} runs unpromoted"),
            },
            Violation::TooFew { subject, running } => format!("{subject} has only {}", count(*running, "instance")),
            Violation::Without { subject, other, node } => format!("{subject} is on {node} without {other}"),
            Violation::Together { subject, other, node } if subject == other => {
                format!("{subject} is on {node} more than once")
            }
            Violation::Together { subject, other, node } => format!("{subject} and {other} are both on {node}"),
            Violation::Elsewhere { subject, node, attribute } => match attribute {
                None => format!("{subject} is on {node}"),
                Some((name, None)) => format!("{subject} is on {node}, which has no {name}"),
                Some((name, Some(value))) => {
                    format!("{subject} is on {node}, which has {name}={}", conceal::compared(name, value))
                }
            },
            Violation::NoQuorum { .. } => "there is no quorum".to_owned(),
            Violation::RunsTwice(Doubled { name, nodes, is_promoted }) => {
                format!("{name} runs twice, {}on {}", if *is_promoted { "promoted " } else { "" }, list(nodes))
            }
        })
    }
}

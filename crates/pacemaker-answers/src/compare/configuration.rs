//! The differences between two configurations, any choice of which can be applied to the earlier one.

use input::element::Element;
use pacemaker_cib::compared::Compared;
use rustc_hash::FxHashMap;

use super::WordedDifference;
use super::wording::{self, NamedSetting};

/// Two versions of an element. Each difference is a number, by which it is chosen.
pub(super) enum Delta<'a> {
    Same(&'a Element),
    Whole { difference: usize, old: Option<&'a Element>, new: Option<&'a Element> },
    Inside(Box<Inside<'a>>),
}

pub(super) struct Inside<'a> {
    old: &'a Element,
    new: &'a Element,
    /// Of the element's own attributes.
    difference: Option<usize>,
    /// In the old order.
    children: Vec<Delta<'a>>,
    /// The difference that it is to change the order, and the positions of the children in the new one.
    reordering: Option<(usize, Vec<usize>)>,
}

/// One difference, with the elements that it is about.
pub(crate) struct ConfigurationEdit<'a> {
    pub text: String,
    /// Those around it, the outermost first.
    pub path: Vec<&'a Element>,
    pub old: Option<&'a Element>,
    pub new: Option<&'a Element>,
}

pub(crate) fn configuration_edits<'a>(
    old: &'a Element,
    new: &'a Element,
    compared: &'a Compared<'a>,
) -> Vec<ConfigurationEdit<'a>> {
    let (delta, worded) = Delta::between(old, new, compared);
    let (mut edits, mut pending) = (Vec::new(), vec![(Vec::new(), &delta)]);
    while let Some((path, delta)) = pending.pop() {
        let (numbers, old, new) = match delta {
            Delta::Same(_) => continue,
            Delta::Whole { difference, old, new } => ([Some(*difference), None], *old, *new),
            Delta::Inside(inside) => {
                let inner = [&path[..], &[inside.new]].concat();
                pending.extend(inside.children.iter().rev().map(|child| (inner.clone(), child)));
                ([inside.difference, inside.reordering.as_ref().map(|it| it.0)], Some(inside.old), Some(inside.new))
            }
        };
        let texts = numbers.into_iter().filter_map(|number| Some(worded.get(number?)?.text.clone()));
        edits.extend(texts.map(|text| ConfigurationEdit { text, path: path.clone(), old, new }));
    }
    edits
}

/// These only hold other things, so one that is absent is the same as one that is empty.
const HOLDERS: [&str; 15] = [
    "crm_config", "nodes", "resources", "constraints", "rsc_defaults", "op_defaults", "tags", "fencing-topology",
    "alerts", "acls", "operations", "cluster_property_set", "instance_attributes", "meta_attributes", "utilization",
];
/// A part of one of these means nothing without the rest.
const WHOLES: [&str; 7] = ["rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket", "rule", "nvpair", "tag"];
/// The order of their children decides ties, or more.
const ORDERED: [&str; 4] = ["resources", "group", "constraints", "nodes"];

impl<'a> Delta<'a> {
    pub(super) fn between(
        old: &'a Element,
        new: &'a Element,
        compared: &'a Compared<'a>,
    ) -> (Delta<'a>, Vec<WordedDifference>) {
        let mut comparison = ConfigurationComparison { findings: Vec::new(), path: Vec::new(), compared };
        (comparison.compare(Some(old), Some(new)), comparison.findings)
    }

    /// The old version, with the `chosen` differences applied. Those are in order.
    pub(super) fn blend(&self, chosen: &[usize]) -> Option<Element> {
        let is_chosen = |difference: &usize| chosen.binary_search(difference).is_ok();
        match self {
            Delta::Same(element) => Some((*element).clone()),
            Delta::Whole { difference, old, new } => if is_chosen(difference) { new } else { old }.cloned(),
            Delta::Inside(inside) => {
                let own = if inside.difference.as_ref().is_some_and(is_chosen) { inside.new } else { inside.old };
                let order = inside.reordering.as_ref().filter(|(difference, _)| is_chosen(difference));
                let in_order = (0..inside.children.len()).map(|at| order.map_or(at, |(_, positions)| positions[at]));
                let children = in_order.filter_map(|at| inside.children[at].blend(chosen)).collect();
                Some(Element { name: own.name.clone(), attributes: own.attributes.clone(), children, span: own.span })
            }
        }
    }
}

struct ConfigurationComparison<'a> {
    findings: Vec<WordedDifference>,
    path: Vec<&'a Element>,
    compared: &'a Compared<'a>,
}

type ElementPair<'a> = (Option<&'a Element>, Option<&'a Element>);

impl<'a> ConfigurationComparison<'a> {
    fn compare(&mut self, old: Option<&'a Element>, new: Option<&'a Element>) -> Delta<'a> {
        let (Some(first), Some(last)) = (old.or(new), new.or(old)) else {
            return Delta::Whole { difference: usize::MAX, old, new };
        };
        let is_in_both = old.is_some() && new.is_some();
        if is_in_both && is_same(first, last) {
            return Delta::Same(first);
        }
        let is_holder = HOLDERS.contains(&&*last.name) && last.get("id-ref").is_none();
        if WHOLES.contains(&&*last.name) || !(is_in_both || is_holder) {
            let text = match last.get("name").filter(|_| last.name == "nvpair") {
                Some(name) => NamedSetting::at(&self.path, name, self.compared)
                    .changing(old.and_then(|it| it.get("value")), new.and_then(|it| it.get("value"))),
                None => wording::element(&self.path, old, new),
            };
            return Delta::Whole { difference: self.note(text, last), old, new };
        }
        let difference =
            (!has_same_attributes(first, last)).then(|| self.note(wording::element(&self.path, old, new), last));
        let (pairs, new_order) = pair_up(old.map_or(&[], |it| &it.children), new.map_or(&[], |it| &it.children));
        let in_both = new_order.iter().filter(|&&at| matches!(pairs[at], (Some(_), Some(_))));
        let is_reordered = ORDERED.contains(&&*last.name) && !in_both.is_sorted();
        let reordering = is_reordered.then(|| (self.note(wording::reordering(last), last), new_order));
        self.path.push(last);
        let children = pairs.into_iter().map(|(old, new)| self.compare(old, new)).collect();
        self.path.pop();
        Delta::Inside(Box::new(Inside { old: first, new: last, difference, children, reordering }))
    }

    fn note(&mut self, text: String, element: &Element) -> usize {
        self.findings.push(WordedDifference { text, span: element.span });
        self.findings.len() - 1
    }
}

/// A rank is a position from 1. On a side that lacks the element, it is its neighbour's and then a place after that.
#[derive(Clone, Copy)]
struct Ranked<'a> {
    old: Option<&'a Element>,
    new: Option<&'a Element>,
    old_rank: (usize, usize),
    new_rank: (usize, usize),
}

/// The children that are each other's versions, in the old order with the added ones worked in, and their positions
/// in the new order.
fn pair_up<'a>(old: &'a [Element], new: &'a [Element]) -> (Vec<ElementPair<'a>>, Vec<usize>) {
    // A set's id means nothing to the scheduler, and differs between the forms of input.
    let is_alone = |tag: &str| [old, new].iter().all(|side| side.iter().filter(|it| it.name == tag).nth(1).is_none());
    let alone: Vec<&str> = HOLDERS.into_iter().filter(|tag| is_alone(tag)).collect();
    let key = |element: &'a Element| match &*element.name {
        tag if alone.contains(&tag) => (tag, ""),
        "nvpair" => ("nvpair", element.get("name").or(element.get("id-ref")).unwrap_or_default()),
        "node" => ("node", element.get("uname").unwrap_or(element.id())),
        tag => (tag, element.get("id-ref").unwrap_or(element.id())),
    };
    let mut unpaired: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    old.iter().enumerate().rev().for_each(|(at, element)| unpaired.entry(key(element)).or_default().push(at));

    let of_old = |(at, it)| Ranked { old: Some(it), new: None, old_rank: (at + 1, 0), new_rank: (0, 0) };
    let mut ranked: Vec<Ranked> = old.iter().enumerate().map(of_old).collect();
    let mut neighbour = 0;
    for (at, element) in new.iter().enumerate() {
        let (new, new_rank) = (Some(element), (at + 1, 0));
        match unpaired.get_mut(&key(element)).and_then(Vec::pop) {
            Some(partner) => {
                ranked[partner] = Ranked { new, new_rank, ..ranked[partner] };
                neighbour = partner + 1;
            }
            None => ranked.push(Ranked { old: None, new, old_rank: (neighbour, at + 1), new_rank }),
        }
    }
    for at in 1..old.len() {
        if ranked[at].new.is_none() {
            ranked[at].new_rank = (ranked[at - 1].new_rank.0, at);
        }
    }
    ranked.sort_by_key(|it| it.old_rank);
    let mut new_order: Vec<usize> = (0..ranked.len()).collect();
    new_order.sort_by_key(|&it| ranked[it].new_rank);
    (ranked.into_iter().map(|it| (it.old, it.new)).collect(), new_order)
}

/// An element's own id is only a label, except where it refers to a resource.
pub(super) fn counts(element: &Element, attribute: &str) -> bool {
    attribute != "id"
        || !(HOLDERS.contains(&&*element.name) || matches!(&*element.name, "nvpair" | "rule" | "expression"))
}

fn has_same_attributes(a: &Element, b: &Element) -> bool {
    let covers = |a: &Element, b: &Element| {
        a.attributes.iter().all(|it| !counts(a, &it.name) || b.get(&it.name) == Some(&it.value))
    };
    a.name == b.name && covers(a, b) && covers(b, a)
}

fn is_same(a: &Element, b: &Element) -> bool {
    has_same_attributes(a, b)
        && a.children.len() == b.children.len()
        && a.children.iter().zip(&b.children).all(|(a, b)| is_same(a, b))
}

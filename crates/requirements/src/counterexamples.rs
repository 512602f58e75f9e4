//! From all the shortest breaches of a demand to the few that are worth telling.

use base::Text;
use itertools::Itertools;
use report::{Change, Counterexample, EventKind, Explanation};

use crate::judge::Violation;
use crate::model::Event;
use crate::search::{Breach, Breaches};

const MOST_TOLD: usize = 5;

/// The breaches that differ only by their nodes. The first stands for them all.
pub(crate) type Kin<'a> = Vec<&'a Breach>;

/// Those to tell, and how many breaches they leave out. Certain ones come first, and then the plainer kinds of event.
pub(crate) fn grouped(breaches: &Breaches) -> (Vec<Kin<'_>>, usize) {
    let mut groups: Vec<(Pattern, Kin)> = Vec::new();
    for breach in breaches.kept.iter().unique_by(|breach| texts(&breach.route.events)) {
        let pattern = pattern(breach);
        match groups.iter_mut().find(|(known, _)| *known == pattern) {
            Some((_, kin)) => kin.push(breach),
            None => groups.push((pattern, vec![breach])),
        }
    }
    let mut told = Vec::new();
    while told.len() < MOST_TOLD
        && let Some(first) = groups.iter().position_min_by_key(|(pattern, _)| pattern.rank())
    {
        told.push(groups.remove(first).1);
    }
    (told, breaches.omitted + groups.iter().map(|(_, kin)| kin.len()).sum::<usize>())
}

/// A breach without the names of its nodes.
#[derive(PartialEq, Eq)]
struct Pattern<'a> {
    is_by_chance: bool,
    kinds: Vec<(EventKind, usize)>,
    subjects: Vec<Option<&'a Text>>,
    /// For each event, the first that touches the same node.
    recurrences: Vec<Option<usize>>,
    culprit: Option<&'a str>,
    /// Nodes are not interchangeable if the loss of one costs quorum, or more instances, and that of the other does not.
    has_quorum: bool,
    running: Option<usize>,
}

impl Pattern<'_> {
    fn rank(&self) -> (bool, &[(EventKind, usize)]) {
        (self.is_by_chance, &self.kinds)
    }
}

fn pattern(Breach { route, violation, has_quorum }: &Breach) -> Pattern<'_> {
    let events = &route.events;
    // A node can return by more than one way, and sites differ in size.
    let steps = |event: &Event| if event.kind == EventKind::Return { event.changes.len() } else { 0 };
    Pattern {
        is_by_chance: route.is_by_chance,
        kinds: events.iter().map(|event| (event.kind, steps(event))).collect(),
        subjects: events.iter().map(|event| event.subject.as_ref()).collect(),
        recurrences: events.iter().map(|event| events.iter().position(|it| it.place == event.place)).collect(),
        culprit: violation.culprit(),
        has_quorum: *has_quorum,
        running: if let Violation::TooFew { running, .. } = violation { Some(*running) } else { None },
    }
}

/// `explain` is asked about a service, after some what-ifs. The flags are left to the session, which knows what is private.
pub(crate) fn counterexample(
    kin: &Kin,
    in_effect: &[Change],
    explain: &dyn Fn(&[Change], &str) -> Option<Explanation>,
) -> Counterexample {
    let Breach { route, violation, .. } = kin[0];
    let changes = [in_effect, &route.changes].concat();
    let cause = match violation {
        Violation::NoQuorum { why } => Some(Explanation { headline: why.clone(), ..Explanation::default() }),
        _ => violation.culprit().and_then(|name| explain(&changes, name)),
    };
    let places = |breach: &&Breach| breach.route.events.iter().filter_map(|it| it.place.as_ref()).join(", then ");
    Counterexample {
        headline: headline(kin[0]),
        events: texts(&route.events).into_iter().map(String::from).collect(),
        violation: violation.to_string(),
        is_by_chance: route.is_by_chance,
        cause: cause.unwrap_or_default(),
        flags: String::new(),
        changes,
        alike: kin[1..].iter().map(places).collect(),
    }
}

pub(crate) fn headline(Breach { route, violation, .. }: &Breach) -> String {
    let chance = if route.is_by_chance { "it can happen that " } else { "" };
    format!("{}, {chance}{violation}.", condition(&route.events))
}

/// Such as `If alder crashes and then birch shuts down`.
pub(crate) fn condition(events: &[Event]) -> String {
    match texts(events).split_last() {
        None => "With no event at all".to_owned(),
        Some((only, [])) => format!("If {only}"),
        Some((last, earlier)) => format!("If {} and then {last}", earlier.join(", then ")),
    }
}

fn texts(events: &[Event]) -> Vec<&str> {
    events.iter().map(|event| event.text.as_str()).collect()
}

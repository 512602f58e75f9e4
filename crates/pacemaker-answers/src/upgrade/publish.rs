//! The comparison in words.

use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::layout::Spot;
use pacemaker_simulate::what_if::{commands, location_commands};
use report::{BehaviourChange, Change, Commands, Concern, ConcernKind, Locator, Outcome, Rewrite, UpgradeEffect};

use super::Comparison;
use super::edit::{Edit, Proposal};
use super::item::{Effect, Item};
use super::trial::NOW;
use crate::summary::release_name;

/// What differs in `new`, for a behaviour that the release before it has or lacks.
pub(crate) fn behaviour_change(behaviour: Behaviour, new: Behaviours) -> BehaviourChange {
    let text = match behaviour.last_change(new.release()) {
        Some(since) if new.has(behaviour) => format!("From {since}: {}", behaviour.sentence()),
        _ => format!("Not in {}: {}", new.release(), behaviour.sentence()),
    };
    BehaviourChange { name: behaviour.name().to_owned(), text }
}

impl Comparison<'_> {
    pub(super) fn concern(&self, item: &Item, rewrite: Option<&Proposal>, locator: &Locator) -> Concern {
        let names = || list(item.effects.iter().map(|effect| &effect.shift.name).unique());
        let text = match item.kind {
            ConcernKind::ScheduledOtherwise if item.behaviours.is_empty() => {
                format!(
                    "The outcome differs for {}. The search for the behaviour that does it ran out of trials.",
                    names()
                )
            }
            ConcernKind::ScheduledOtherwise => format!("The outcome differs for {}.", names()),
            _ => item.text.clone(),
        };
        let rewrite =
            rewrite.map(|it| Rewrite { text: self.rewrite_text(it), commands: commands_for(&it.edits, self.given) });
        let others =
            item.effects.iter().flat_map(|effect| &effect.causes).filter(|it| !item.behaviours.contains(it)).unique();
        let accomplice = |&behaviour: &Behaviour| {
            let change = behaviour_change(behaviour, self.new);
            BehaviourChange { text: format!("This has a part in the effects too. {}", change.text), ..change }
        };
        Concern {
            kind: item.kind,
            text,
            place: locator.place(item.span),
            behaviours: item
                .behaviours
                .iter()
                .map(|&it| behaviour_change(it, self.new))
                .chain(others.map(accomplice))
                .collect(),
            effects: item.effects.iter().map(|effect| self.effect(effect, locator)).collect(),
            advice: item.advice.clone().filter(|_| rewrite.is_none()),
            rewrite,
        }
    }

    /// A restart spreads along groups and orderings, so all that it takes along is named.
    fn rewrite_text(&self, proposal: &Proposal) -> String {
        if !proposal.interrupts {
            return proposal.text.clone();
        }
        let made = self.trials.run(self.old, &proposal.edits.iter().collect_vec(), NOW);
        let shifts = made.map(|ending| self.before[NOW].shifts_to(&ending)).unwrap_or_default();
        let restarted = shifts.iter().filter(|it| it.outcome == Outcome::Restarts).map(|it| &it.name).collect_vec();
        if restarted.is_empty() {
            format!("{} If it runs, that restarts it and whatever is ordered after it.", proposal.text)
        } else {
            format!("{} Making this change restarts {}.", proposal.text, list(restarted))
        }
    }

    fn effect(&self, Effect { scenario, shift, .. }: &Effect, locator: &Locator) -> UpgradeEffect {
        // "Moves" is true only of what runs, and would stay.
        let is_motion = *scenario == NOW
            && shift.units.iter().all(|it| self.present.spots(it) == self.before[NOW].layout.spots(it));
        let text = match shift.units.first() {
            Some(unit) if !is_motion && shift.outcome != Outcome::Restarts => {
                let [old, new] = [&self.before, &self.after].map(|it| whereabouts(it[*scenario].layout.spots(unit)));
                format!("runs {new}; under {} it runs {old}", self.old.release())
            }
            Some(_) => shift.text.clone(),
            None => format!("{}, unlike under {}", shift.text, self.old.release()),
        };
        UpgradeEffect {
            without: self.trials.losses[*scenario].as_ref().map(ToString::to_string),
            name: shift.name.to_string(),
            outcome: shift.outcome,
            text,
            place: locator.place(self.definition(shift)),
        }
    }

    pub(super) fn headline(&self, items: &[Item]) -> String {
        let [from, to] = [self.old, self.new].map(|it| release_name(it.release()));
        let opening = format!("From Pacemaker {from} to {to}");
        if !items.iter().any(Item::is_change) {
            return format!("{opening}, nothing is refused, dropped, read otherwise or placed otherwise.");
        }
        let number = |kind: ConcernKind| items.iter().filter(|item| item.kind == kind).count();
        let are =
            |number: usize, noun: &str| format!("{} {}", count(number, noun), if number == 1 { "is" } else { "are" });
        let mut clauses = Vec::new();
        if number(ConcernKind::Refused) > 0 {
            clauses.push("the CIB is refused".to_owned());
        }
        for kind in [ConcernKind::Dropped, ConcernKind::ReadOtherwise].into_iter().filter(|&kind| number(kind) > 0) {
            clauses.push(format!("{} {}", are(number(kind), "part"), kind.label()));
        }
        let (now, later): (Vec<&Effect>, Vec<&Effect>) =
            items.iter().flat_map(|item| &item.effects).partition(|effect| effect.scenario == NOW);
        let affected = |effects: &[&Effect]| list(effects.iter().map(|effect| &effect.shift.name).unique());
        let outcome = match (now.is_empty(), later.is_empty()) {
            (true, true) => "Nothing moves, stops or restarts, now or after the loss of a node.".to_owned(),
            (false, true) => format!("It affects {} at once.", affected(&now)),
            (true, false) => format!("It affects nothing at once, but {} after the loss of a node.", affected(&later)),
            (false, false) => {
                format!("It affects {} at once, and {} after the loss of a node.", affected(&now), affected(&later))
            }
        };
        if clauses.is_empty() {
            clauses.push("the scheduler decides otherwise".to_owned());
        }
        format!("{opening}, {}. {outcome}", list(clauses))
    }
}

fn whereabouts(spots: &[Spot]) -> String {
    let spot = |spot: &Spot| format!("{}{}", spot.node, if spot.is_promoted { " (promoted)" } else { "" });
    // What is promoted comes first, since a long list is cut short.
    let spots = spots.iter().sorted_by_key(|spot| !spot.is_promoted).map(spot).collect_vec();
    if spots.is_empty() { "nowhere".to_owned() } else { format!("on {}", list(spots)) }
}

/// None unless every edit has one.
fn commands_for(edits: &[Edit], given: &Situation) -> Vec<Commands> {
    let changes: Option<Vec<Change>> = edits.iter().map(|edit| edit.change().cloned()).collect();
    if let Some(changes) = changes {
        return given.after(&changes).map(|after| commands(given, &after)).unwrap_or_default();
    }
    let locations = edits.iter().map(|edit| match edit {
        Edit::AddConstraint(location) if location.children.is_empty() => Some(location),
        _ => None,
    });
    locations.collect::<Option<Vec<_>>>().map(|locations| location_commands(&locations)).unwrap_or_default()
}

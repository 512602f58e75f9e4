//! Finds the behaviours behind each effect by switching them, and then the part of the input that they act on.

use base::Text;
use base::span::Span;
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_forms::names_in;
use pacemaker_simulate::what_if::shifts::Shift;
use report::ConcernKind;
use rustc_hash::FxHashMap;

use super::Comparison;
use super::item::{Effect, Item};
use super::trial::{Ending, NOW, Scenario};
use crate::compare::causes::{Causes, MOST_SINGLES};

impl Comparison<'_> {
    /// Gives each effect to the items that cause it. One that no item causes gets an item of its own.
    pub(super) fn blame(&self, items: &mut Vec<Item>) {
        let (written, mut guilty) = (items.len(), Vec::new());
        for scenario in self.trials.scenarios() {
            let shifts = self.shifts(scenario);
            let causes = self.causes(scenario, &shifts, &guilty, &items[..written]);
            let mut rewritten = FxHashMap::default();
            for (shift, behaviours) in shifts.into_iter().zip(causes) {
                guilty = guilty.into_iter().chain(behaviours.iter().copied()).unique().collect();
                let effect = || Effect { scenario, shift: shift.clone(), causes: behaviours.clone() };
                let of_behaviour = |&it: &Behaviour| self.culprits(&effect(), it, &items[..written], &mut rewritten);
                let mut culprits: Vec<usize> = behaviours.iter().flat_map(of_behaviour).collect();
                if culprits.is_empty() {
                    let known = items[written..].iter().position(|item| item.behaviours == behaviours);
                    culprits.push(known.map_or(items.len(), |at| written + at));
                    if known.is_none() {
                        items.push(self.unwritten(&shift, &behaviours));
                    }
                }
                for at in culprits {
                    items[at].effects.push(effect());
                }
            }
        }
    }

    /// A loss does not repeat what differs already, and is left where it was.
    fn shifts(&self, scenario: Scenario) -> Vec<Shift> {
        let mut shifts = self.before[scenario].shifts_to(&self.after[scenario]);
        shifts.retain(|shift| {
            scenario == NOW
                || self.before[NOW].agrees(&self.after[NOW], shift)
                || !self.after[NOW].agrees(&self.after[scenario], shift)
        });
        shifts
    }

    /// For each shift, the fewest behaviours that bring it about in today's release. None if the trials ran out.
    fn causes(
        &self,
        scenario: Scenario,
        shifts: &[Shift],
        guilty: &[Behaviour],
        items: &[Item],
    ) -> Vec<Vec<Behaviour>> {
        let of_items = items.iter().filter(|item| item.is_change()).flat_map(|item| &item.behaviours);
        let likely: Vec<Behaviour> = guilty.iter().chain(of_items).copied().unique().collect();
        let suspects: Vec<Behaviour> = likely.iter().copied().chain(self.old.differences(self.new)).unique().collect();
        let switch = |set: Behaviours, &at: &usize| set.with(suspects[at], self.new.has(suspects[at]));
        let run = |chosen: &[usize]| self.trials.run(chosen.iter().fold(self.old, switch), &[], scenario);
        let singles = if suspects.len() <= MOST_SINGLES { suspects.len() } else { likely.len().min(MOST_SINGLES) };
        let mut search = Causes::new(&run, suspects.len(), singles, self.trials.allowance.get());
        let find = |shift: &Shift| search.find(&|ending: &Ending| ending.agrees(&self.after[scenario], shift));
        shifts.iter().map(find).map(|found| found.into_iter().map(|at| suspects[at]).sorted().collect()).collect()
    }

    /// Of several items with the same behaviour: the one whose rewrite alters the effect, or else those that name its
    /// resource. `rewritten` keeps the scenario's endings, by item.
    fn culprits(
        &self,
        Effect { scenario, shift, .. }: &Effect,
        behaviour: Behaviour,
        items: &[Item],
        rewritten: &mut FxHashMap<usize, Option<Ending>>,
    ) -> Vec<usize> {
        let is_suspect = |item: &Item| item.kind != ConcernKind::Refused && item.behaviours.contains(&behaviour);
        let suspects: Vec<usize> = items.iter().positions(is_suspect).collect();
        if suspects.len() <= 1 {
            return suspects;
        }
        let (near, far): (Vec<usize>, Vec<usize>) =
            suspects.into_iter().partition(|&at| self.bears_on(&items[at].owner, shift));
        for &at in near.iter().chain(&far) {
            let Some(proposal) = &items[at].proposal else { continue };
            if self.trials.is_spent() && !rewritten.contains_key(&at) {
                continue;
            }
            let run = || self.trials.run(self.new, &proposal.edits.iter().collect_vec(), *scenario);
            if rewritten
                .entry(at)
                .or_insert_with(run)
                .as_ref()
                .is_some_and(|it| !it.agrees(&self.after[*scenario], shift))
            {
                return vec![at];
            }
        }
        near
    }

    /// Whether `owner` is a resource of the shifted service, or a constraint that names one.
    fn bears_on(&self, owner: &Text, shift: &Shift) -> bool {
        let root = |name: &str| self.cluster.resource_named(name).map(|id| self.cluster.root(id));
        let mut names = self.constraint(owner).into_iter().flat_map(names_in).chain([owner.as_str()]);
        names.any(|name| name == shift.name || (root(name).is_some() && root(name) == root(&shift.name)))
    }

    pub(super) fn constraint(&self, id: &str) -> Option<&Element> {
        let constraints = self.trials.document.root.child("configuration")?.child("constraints")?;
        constraints.children.iter().find(|constraint| !id.is_empty() && constraint.id() == id)
    }

    /// Where the resource or node that a shift is about is defined.
    pub(super) fn definition(&self, shift: &Shift) -> Span {
        let resource = self.cluster.resource_named(&shift.name).map(|id| self.cluster.resources[id].definition.span);
        resource.or(self.cluster.node_named(&shift.name).map(|id| self.cluster.nodes[id].span)).unwrap_or_default()
    }

    /// Its text waits until all its effects are known.
    fn unwritten(&self, first: &Shift, behaviours: &[Behaviour]) -> Item {
        Item::new(ConcernKind::ScheduledOtherwise, behaviours, self.definition(first), String::new())
    }
}

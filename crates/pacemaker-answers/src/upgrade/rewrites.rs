//! Tests rewrites. Each is tested with all that passed before it, so that they can be made together.

use base::span::Span;
use base::words::list;
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_simulate::what_if::shifts::Shift;
use report::{Change, Outcome};

use super::Comparison;
use super::edit::{Edit, Proposal};
use super::item::{Effect, Item};
use super::trial::{Ending, Scenario};

/// A small score disturbs least, so it is tried first.
const SCORES: [i64; 3] = [1, 100, 10_000];

/// Proposals, each with the position of its item.
pub(super) type Chosen = Vec<(usize, Proposal)>;

impl Comparison<'_> {
    pub(super) fn rewrites(&self, items: &[Item]) -> Chosen {
        let mut chosen = Chosen::new();
        let own: Chosen =
            items.iter().enumerate().filter_map(|(at, item)| Some((at, item.proposal.clone()?))).collect();
        self.adopt(&own, items, &mut chosen);
        let open = |chosen: &Chosen| {
            let open = items.iter().enumerate().filter(|(at, _)| chosen.iter().all(|(other, _)| other != at));
            open.filter(|(_, item)| !item.effects.is_empty()).collect_vec()
        };
        // Where items have an effect together, none of their rewrites passes alone.
        let first_choice =
            |(at, item): (usize, &Item)| Some((at, item.proposal.clone().or_else(|| self.removal(item))?));
        self.adopt(&open(&chosen).into_iter().filter_map(first_choice).collect_vec(), items, &mut chosen);
        for (at, item) in open(&chosen) {
            self.try_each(at, item, items, &mut chosen);
        }
        chosen
    }

    /// Until one passes for the item at `at`.
    fn try_each(&self, at: usize, item: &Item, items: &[Item], chosen: &mut Chosen) {
        let idle = (!chosen.is_empty()).then(|| Proposal::new("The other rewrites are enough for this.", Vec::new()));
        for proposal in
            item.proposal.clone().into_iter().chain(idle).chain(self.removal(item)).chain(self.counterweights(item))
        {
            if chosen.iter().all(|(other, _)| *other != at) {
                self.adopt(&[(at, proposal)], items, chosen);
            }
        }
    }

    /// Takes all of `batch` if that passes, and else what passes of each half.
    fn adopt(&self, batch: &[(usize, Proposal)], items: &[Item], chosen: &mut Chosen) {
        if batch.is_empty() || self.trials.is_spent() {
            return;
        }
        if self.passes(&batch.iter().chain(chosen.iter()).collect_vec(), items) {
            chosen.extend_from_slice(batch);
        } else if batch.len() > 1 {
            let (first, second) = batch.split_at(batch.len() / 2);
            self.adopt(first, items, chosen);
            self.adopt(second, items, chosen);
        }
    }

    /// Whether the proposals undo their items' effects, and change nothing else under either release.
    fn passes(&self, proposals: &[&(usize, Proposal)], items: &[Item]) -> bool {
        let edits = proposals.iter().flat_map(|(_, proposal)| &proposal.edits).collect_vec();
        let effects = proposals.iter().flat_map(|(at, _)| &items[*at].effects).collect_vec();
        let interrupts = proposals.iter().any(|(_, proposal)| proposal.interrupts);
        // Most proposals fail, and soonest where they have something to undo.
        let scenarios =
            effects.iter().map(|effect| effect.scenario).chain(self.trials.scenarios()).unique().collect_vec();
        let holds = |behaviours: Behaviours, unedited: &[Ending]| {
            let Ok(rest) = self.trials.rest(behaviours, &edits) else { return false };
            let is_sound = |scenario: Scenario, ending: &Ending| {
                let today = &self.before[scenario];
                let is_excused = |shift: &Shift| {
                    // What another item displaces may be displaced otherwise, until that item has its rewrite too.
                    let was_displaced = !unedited[scenario].agrees(today, shift) && !shift.outcome.is_trouble();
                    (interrupts && shift.outcome == Outcome::Restarts)
                        || was_displaced
                        || ending.agrees(&unedited[scenario], shift)
                };
                effects.iter().filter(|it| it.scenario == scenario).all(|it| ending.agrees(today, &it.shift))
                    && today.shifts_to(ending).iter().all(is_excused)
            };
            scenarios.iter().all(|&it| self.trials.ending(&rest, it).is_ok_and(|ending| is_sound(it, &ending)))
        };
        holds(self.new, &self.after) && holds(self.old, &self.before)
    }

    fn removal(&self, item: &Item) -> Option<Proposal> {
        let id = self.constraint(&item.owner)?.id();
        let edit = Edit::Change(Change::Disable { constraint: id.into(), service: None });
        Some(Proposal::new(format!("Remove {id}, which decides nothing at this time."), vec![edit]))
    }

    /// Edits that do not take a cause away, but may outweigh it.
    fn counterweights(&self, item: &Item) -> Vec<Proposal> {
        let stickiness = SCORES.into_iter().filter_map(|score| self.stickiness(&item.effects, score));
        // The others often only follow the first.
        let scopes = [&item.effects[..1], &item.effects[..]].into_iter().dedup_by(|a, b| a.len() == b.len());
        let preferences =
            scopes.cartesian_product(SCORES).filter_map(|(effects, score)| self.preferences(effects, score));
        stickiness.chain(preferences).collect()
    }

    fn stickiness(&self, effects: &[Effect], score: i64) -> Option<Proposal> {
        let moved = effects.iter().filter(|effect| effect.shift.outcome == Outcome::Moves);
        let resources = moved.filter_map(|effect| self.cluster.resource_named(&effect.shift.name));
        let roots = resources.map(|id| &self.cluster.resources[self.cluster.root(id)]);
        let names =
            roots.filter(|it| it.settings.stickiness < Score::new(score)).map(|it| &it.name).unique().collect_vec();
        let edits = names.iter().map(|name| Edit::meta(name, "resource-stickiness", &score.to_string())).collect_vec();
        let text = format!("Set `resource-stickiness={score}` on {}.", names.iter().join(", "));
        (!edits.is_empty()).then(|| Proposal::new(text, edits))
    }

    /// For the nodes and roles that today's release gives, and the other does not.
    fn preferences(&self, effects: &[Effect], score: i64) -> Option<Proposal> {
        let mut wanted = Vec::new();
        for Effect { scenario, shift, .. } in effects {
            for unit in shift.units.iter().take(1).filter_map(|unit| self.before[*scenario].layout.unit(unit)) {
                let missed =
                    unit.spots.iter().filter(|it| !self.after[*scenario].layout.spots(&unit.name).contains(it));
                let missed = missed.filter(|spot| spot.is_promoted || shift.outcome != Outcome::Promoted);
                wanted.extend(missed.map(|spot| (&unit.service, &spot.node, spot.is_promoted)));
            }
        }
        let (mut phrases, mut edits) = (Vec::new(), Vec::new());
        for (service, node, is_promoted) in wanted.into_iter().unique() {
            let mut location =
                Element::new("rsc_location", Span::NOWHERE).with("id", &format!("keep-{service}-on-{node}"));
            location = location.with("rsc", service).with("node", node).with("score", &score.to_string());
            if is_promoted {
                location.set("role", Role::Promoted.name(self.old));
            }
            phrases.push(format!("{}{service} on {node}", if is_promoted { "promoting " } else { "" }));
            edits.push(Edit::AddConstraint(location));
        }
        let text = format!("Add a location score of {score} for {}.", list(phrases));
        (!edits.is_empty()).then(|| Proposal::new(text, edits))
    }
}

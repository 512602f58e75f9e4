//! Fixes for broken requirements. One is offered only if the whole search passes with it.

use std::ops::ControlFlow;

use input::requirement::Demand;
use report::{Change, Fix};

use crate::judge::Violation;
use crate::model::Model;
use crate::search::{Breach, Search};

/// Each costs a search for remedies, and those further down mostly share the cause of the first.
const MOST_DEMANDS: usize = 3;

pub(crate) struct Mender<'a> {
    model: &'a dyn Model,
    search: &'a Search<'a>,
    /// No fix may break these.
    holding: Vec<Demand>,
    steps_left: usize,
    demands_left: usize,
}

impl<'a> Mender<'a> {
    pub(crate) fn new(model: &'a dyn Model, search: &'a Search<'a>, holding: Vec<Demand>) -> Mender<'a> {
        Mender { model, search, holding, steps_left: model.affordable_steps(), demands_left: MOST_DEMANDS }
    }

    pub(crate) fn fix(&mut self, demand: &Demand, breach: &Breach) -> Option<Fix> {
        let remedies = match &breach.violation {
            Violation::TooFew { subject, .. } => {
                self.demands_left = self.demands_left.checked_sub(1)?;
                self.search.ask(&breach.route, &|scene| scene.remedies(&subject.name)).ok()?
            }
            _ => self.search.start.arrivals.first()?.scene.safeguards(demand),
        };
        let amendments = remedies.into_iter().find(|amendments| self.passes(demand, amendments))?;
        let mut fix = self.model.fix(&amendments).ok()?;
        fix.withhold_private_commands();
        Some(fix)
    }

    /// The broken demand is tried alone first, since that search ends as soon as it fails.
    fn passes(&mut self, demand: &Demand, amendments: &[Change]) -> bool {
        let Ok(start) = self.model.start(amendments) else { return false };
        [std::slice::from_ref(demand), &self.holding].into_iter().filter(|it| !it.is_empty()).all(|demands| {
            let search = Search { start: &start, demands, scope: self.search.scope, most_steps: self.steps_left };
            search.run(&mut |_| ControlFlow::Continue(())).is_ok_and(|findings| {
                self.steps_left = self.steps_left.saturating_sub(findings.steps);
                findings.are_complete() && findings.breaches.iter().all(|it| it.kept.is_empty() && it.gap.is_none())
            })
        })
    }
}

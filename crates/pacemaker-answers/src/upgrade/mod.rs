//! What another release would refuse, drop or read otherwise, what that would move, and how to prevent it.
//!
//! The cluster is run to rest under both releases, as it is and after the loss of each node. The cause of a difference
//! is found by switching behaviours in today's release, and a rewrite is tested by running it all again.

mod blame;
mod edit;
mod item;
mod publish;
mod readings;
mod removals;
mod rewrites;
mod trial;

use std::cell::Cell;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::count;
use itertools::Itertools;
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::coverage::Coverage;
use pacemaker_forms::Document;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::layout::Layout;
use pacemaker_simulate::what_if::{Settled, affordable_trials};
use report::{Change, ConcernKind, Locator, Options, Release, SweepOptions, Upgrade};

use self::item::Item;
pub(crate) use self::publish::behaviour_change;
use self::trial::{Ending, Trials};
use crate::sweep::sweep;

/// For the search for causes, and again for that for rewrites.
const MOST_TRIALS: usize = 2000;
/// However large the cluster, this is enough to find a cause or two.
const FEWEST_TRIALS: usize = 30;

struct Comparison<'a> {
    trials: Trials<'a>,
    old: Behaviours,
    new: Behaviours,
    /// Without what-ifs.
    given: &'a Situation,
    cluster: &'a Cluster,
    /// Where things run, before either release does anything.
    present: Layout,
    /// How each scenario ends under today's release, and under the other.
    before: Vec<Ending>,
    after: Vec<Ending>,
}

/// `today` is where the document's own release leaves the cluster, after the `what_ifs`.
pub fn upgrade(
    document: &Document,
    options: &Options,
    what_ifs: &[Change],
    today: &Settled,
    to: Release,
    locator: &Locator,
) -> Result<Upgrade, Diagnostic> {
    if options.release.or(document.own_release).is_none() {
        let error =
            Diagnostic::error("needs-release", Span::NOWHERE, "the input does not say which release runs today");
        return Err(error.with_remedy("Name that release."));
    }
    let (old, new) = (document.behaviours, Behaviours::of(to));
    let given = Situation::read(document, options)?;
    let schedule = given.schedule()?;
    let mut items = removals::removals(document, new);
    items.extend(readings::readings(document, &given, &schedule, new));

    let failures = sweep(today, &SweepOptions::default())?.scenarios.into_iter();
    let losses = std::iter::once(None).chain(failures.map(|failure| Some(failure.name.into()))).collect();
    let trials = Trials { document, options, what_ifs, losses, allowance: Cell::new(0) };
    let under_new = |error: Diagnostic| Diagnostic { message: format!("under {to}, {}", error.message), ..error };
    let comparison = Comparison {
        before: trials.endings(old)?,
        after: trials.endings(new).map_err(under_new)?,
        trials,
        old,
        new,
        given: &given,
        cluster: &schedule.cluster,
        present: Layout::at_present(&today.transitions.first().unwrap_or(&today.analysis).schedule),
    };

    let allowance = affordable_trials(&today.analysis, MOST_TRIALS).max(FEWEST_TRIALS);
    comparison.trials.allowance.set(allowance);
    comparison.blame(&mut items);
    comparison.trials.allowance.set(allowance);
    let rewrites = comparison.rewrites(&items);

    let rewrite_of = |at: usize| rewrites.iter().find(|(item, _)| *item == at).map(|(_, proposal)| proposal);
    let gravest_first = items.iter().enumerate().sorted_by_key(|(_, item)| (item.kind, item.span));
    let is_untested = |(at, item): (usize, &Item)| {
        rewrite_of(at).is_none()
            && (item.proposal.is_some() || !item.effects.is_empty())
            && comparison.trials.is_spent()
    };
    let mut scope = comparison.scope(&items);
    if !rewrites.is_empty() {
        scope.push("The rewrites were tested together, under both releases and in each of these cases.".into());
    }
    if items.iter().enumerate().any(is_untested) {
        scope.push("The cluster is too large to test every rewrite, so others may exist.".into());
    }
    Ok(Upgrade {
        from: old.release(),
        to,
        headline: comparison.headline(&items),
        changes_anything: items.iter().any(Item::is_change),
        concerns: gravest_first.map(|(at, item)| comparison.concern(item, rewrite_of(at), locator)).collect(),
        scope,
    })
}

impl Comparison<'_> {
    fn scope(&self, items: &[Item]) -> Vec<String> {
        let nodes = match self.trials.losses.len() - 1 {
            1 => "its one node".to_owned(),
            nodes => format!("each of {}", count(nodes, "node")),
        };
        let mut scope = vec![format!("Both releases were run on the cluster as it is, and after the loss of {nodes}.")];
        if items.iter().any(|item| item.kind == ConcernKind::Refused) {
            scope.push("The effects are those that follow once the CIB loads.".into());
        }
        if self.given.cib.status.coverage != Coverage::Full {
            let lack = self.given.cib.status.coverage.lack();
            scope.push(format!("The input has no {lack}, so the effects are in doubt. `cibadmin -Q` gives it."));
        }
        scope
    }
}

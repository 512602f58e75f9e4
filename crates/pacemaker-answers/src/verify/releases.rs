//! Whether another release prints what the cluster did. Vendors backport changes, so a version can mislead.

use base::words::{alternatives, count};
use pacemaker_cib::behaviour::Behaviours;
use report::Release;

use crate::upgrade::behaviour_change;

/// A sentence, and the nearest release that explains everything, if one does. `differences` counts those that are left
/// under some behaviours, and may be asked `most_trials` times about single ones.
pub(super) fn explain(
    own: Behaviours,
    found: usize,
    most_trials: usize,
    differences: &dyn Fn(Behaviours) -> Option<usize>,
) -> (String, Option<Release>) {
    let others = Release::KNOWN.iter().filter(|&&release| release != own.release().nearest());
    let tried: Vec<(Release, usize)> = others.filter_map(|&it| Some((it, differences(Behaviours::of(it))?))).collect();
    let distance = |release: Release| own.differences(Behaviours::of(release)).count();
    let Some(&(best, left)) = tried.iter().min_by_key(|&&(release, left)| (left, distance(release))) else {
        return (NONE.into(), None);
    };
    let best_behaviours = Behaviours::of(best);
    // With one release that fits, only its changes are in question. With none, a single backport may still fit.
    let sources = if left == 0 { vec![best_behaviours] } else { vec![best_behaviours, Behaviours::default()] };
    let changes = sources.into_iter().flat_map(|source| own.differences(source).map(move |it| (it, source)));
    let single = changes.take(most_trials).find(|(it, source)| differences(own.with(*it, source.has(*it))) == Some(0));
    let single =
        single.map(|(it, source)| format!("One change is enough to explain it. {}", behaviour_change(it, source).text));
    match (left, single) {
        (0, single) => {
            let fitting = runs(&tried);
            let text = format!("Pacemaker {fitting} prints just this. Your build may have changes from there.");
            (single.map_or(text.clone(), |single| format!("{text} {single}")), Some(best))
        }
        (_, Some(single)) => {
            (format!("No other release prints this, but your build may have a backport. {single}"), None)
        }
        _ if left < found => {
            (format!("Pacemaker {best} comes closest, with {} left.", count(left, "difference")), None)
        }
        _ => (NONE.into(), None),
    }
}

const NONE: &str = "No other release of Pacemaker explains this.";

/// The releases with no differences, as in `2.0.5 or 2.1.7 to 3.0.2`.
fn runs(tried: &[(Release, usize)]) -> String {
    let position = |release: Release| Release::KNOWN.iter().position(|known| *known == release);
    let fitting: Vec<Release> = tried.iter().filter(|(_, left)| *left == 0).map(|(release, _)| *release).collect();
    let runs = fitting.chunk_by(|a, b| position(*a).map(|at| at + 1) == position(*b));
    alternatives(runs.map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    }))
}

//! A cluster's own `crm_simulate -s` output: as a table, or compared with our scores and our plan.

mod actions;
mod printed;
mod releases;
mod table;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::count;
use itertools::Itertools;
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::board::Stage;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::what_if::affordable_trials;
use printed::{Key, NO_NODE, Pair};
use report::{Cell, Locator, Mismatch, Sheet, Verification};
use rustc_hash::FxHashMap;

use crate::plan::PlanWording;
use crate::table::RowId;

pub use printed::Printed;
pub use table::{sheet, summary};

/// For the search for one backported change.
const MOST_TRIALS: usize = 200;

/// Our scores for one pair, each with the stage that reports it.
type Ours = Vec<(Option<Stage>, Score)>;

/// Compares the scores and the Transition Summary, whichever the input has. `simulate` gives what crm_simulate would
/// make of the same input with other behaviours.
pub fn verify(
    ours: &Analysis,
    printed: &Printed<'_>,
    simulate: &dyn Fn(Behaviours) -> Option<Analysis>,
    locator: &Locator,
) -> Result<Verification, Diagnostic> {
    let summary = actions::Summary::find(locator);
    let has_scores = !printed.pairs.is_empty() || printed.nameless > 0;
    if !has_scores && summary.is_none() {
        let error = Diagnostic::error("needs-scores", Span::NOWHERE, "there are no scores to compare with");
        return Err(
            error.with_remedy("Add the output of `crm_simulate -sx FILE`, made on the cluster from the same CIB.")
        );
    }
    let compare_all = |analysis: &Analysis| {
        let mut result =
            if has_scores { compare(&analysis.schedule, printed, locator) } else { Verification::default() };
        if let Some(summary) = &summary {
            let plan = PlanWording { plan: analysis.plan()?, schedule: &analysis.schedule }.report(locator);
            let (agreed, mismatches) = summary.compare(&plan.actions, locator);
            let subject = if has_scores { " Its" } else { "The cluster's" };
            result.headline += &match (agreed, mismatches.len()) {
                (0, 0) => format!("{subject} Transition Summary is empty, as our plan is."),
                (_, 0) => format!("{subject} Transition Summary agrees with our plan, in {}.", count(agreed, "action")),
                (_, differing) => {
                    format!("{subject} Transition Summary differs from our plan in {}.", count(differing, "line"))
                }
            };
            (result.agreed_actions, result.action_mismatches) = (Some(agreed), mismatches);
        }
        Ok::<_, Diagnostic>(result)
    };
    let mut result = compare_all(ours)?;
    if summary.is_none() && ours.plan().is_ok_and(|plan| !plan.entries.is_empty()) {
        result.headline +=
            " It shows no actions, so our plan, which has some, was not compared: `crm_simulate -Rsx` shows both.";
    }
    if result.differences() > 0 {
        let differences = |behaviours| Some(compare_all(&simulate(behaviours)?).ok()?.differences());
        let (own, trials) = (ours.schedule.cluster.cib.behaviours, affordable_trials(ours, MOST_TRIALS));
        let (explanation, release) = releases::explain(own, result.differences(), trials, &differences);
        (result.explanation, result.fitting_release) = (Some(explanation), release);
    }
    Ok(result)
}

/// Releases repeat their lines differently, so only distinct values count.
pub fn compare(schedule: &Schedule, printed: &Printed<'_>, locator: &Locator) -> Verification {
    let mut ours = our_scores(schedule);
    let mut result = Verification { unknown: printed.nameless, ..Verification::default() };
    for pair in &printed.pairs {
        let computed = ours.remove(&pair.key).unwrap_or_default();
        match judge(pair, &computed) {
            Agreement::Same => result.agreed += 1,
            Agreement::Unknown => result.unknown += 1,
            Agreement::Different => result.mismatches.push(Mismatch {
                name: pair.key.name.to_owned(),
                node: pair.key.node.to_owned(),
                promotion: pair.key.is_promotion,
                ours: texts(distinct(computed.iter())),
                theirs: texts(pair.distinct()),
                place: locator.place(pair.span),
            }),
        }
    }
    Verification { headline: headline(&result, ours.len()), ..result }
}

/// Gives each cell that differs the cluster's figure. A row above it in the tree says whose figure that is.
pub fn mark<'a>(sheet: Sheet<'a>, cluster: &Cluster, verification: &Verification) -> Sheet<'a> {
    let columns: FxHashMap<&str, usize> =
        sheet.table.columns.iter().enumerate().map(|(position, column)| (column.name.as_str(), position)).collect();
    let mut marks: FxHashMap<String, Vec<(usize, String)>> = FxHashMap::default();
    for mismatch in &verification.mismatches {
        let Some((resource, &column)) = cluster.resource_named(&mismatch.name).zip(columns.get(mismatch.node.as_str()))
        else {
            continue;
        };
        let figures = mismatch.theirs.join(", ");
        if mismatch.promotion {
            marks.entry(RowId::Promotion(cluster.root(resource)).key(cluster)).or_default().push((column, figures));
            continue;
        }
        for holder in cluster.lineage(resource) {
            let text = if holder == resource { figures.clone() } else { format!("{figures} for {}", mismatch.name) };
            marks.entry(RowId::Resource(holder).key(cluster)).or_default().push((column, text));
        }
    }
    let by_row: Vec<Vec<(usize, String)>> =
        sheet.table.rows.iter().map(|row| marks.remove(&row.key).unwrap_or_default()).collect();
    let plain = sheet.cells;
    let cells = move |row: usize| {
        let mut cells: Vec<Cell> = plain(row);
        for (column, text) in by_row.get(row).into_iter().flatten() {
            if let Some(cell) = cells.get_mut(*column) {
                cell.reported.get_or_insert_with(|| text.clone());
            }
        }
        cells
    };
    Sheet { table: sheet.table, cells: Box::new(cells) }
}

enum Agreement {
    Same,
    Different,
    Unknown,
}

fn judge(pair: &Pair<'_>, ours: &Ours) -> Agreement {
    let theirs = pair.distinct();
    let all = distinct(ours.iter());
    // People often grep for one label.
    let is_printed = |stage: Option<Stage>| pair.values.iter().any(|value| value.stage == stage);
    let at_their_stages = distinct(ours.iter().filter(|(stage, _)| is_printed(*stage)));
    if !theirs.is_empty() && (theirs == all || theirs == at_their_stages) {
        return Agreement::Same;
    }
    let starts_ours = |score: Score| all.iter().any(|our| our.to_string().starts_with(&score.to_string()));
    let could_be_ours = pair
        .values
        .iter()
        .all(|value| value.score.is_none_or(|score| all.contains(&score) || (value.ends_text && starts_ours(score))));
    let is_cut = pair.values.iter().any(|value| value.score.is_none() || value.ends_text);
    if could_be_ours && is_cut { Agreement::Unknown } else { Agreement::Different }
}

fn our_scores(schedule: &Schedule) -> FxHashMap<Key<'_>, Ours> {
    let (nodes, resources) = (&schedule.cluster.nodes, &schedule.cluster.resources);
    let mut ours: FxHashMap<Key<'_>, Ours> = FxHashMap::default();
    for snapshot in schedule.assignment.board.snapshots() {
        for (node, score) in snapshot.row.scores() {
            let key = Key { name: &resources[snapshot.resource].name, node: &nodes[node].name, is_promotion: false };
            ours.entry(key).or_default().push((Some(snapshot.stage), score));
        }
    }
    for promotion in &schedule.assignment.promotions {
        let node = promotion.node.map_or(NO_NODE, |node| &nodes[node].name);
        let key = Key { name: &resources[promotion.instance].name, node, is_promotion: true };
        ours.entry(key).or_default().push((None, promotion.score.score()));
    }
    ours
}

fn headline(result: &Verification, unprinted: usize) -> String {
    let compared = result.agreed + result.mismatches.len();
    let mut headline = match result.mismatches.len() {
        0 if compared == 0 => "None of the cluster's scores could be compared with ours".to_owned(),
        0 => format!("The cluster's scores agree with ours for {} of resource and node", count(compared, "pair")),
        differing => format!(
            "The cluster's scores differ from ours for {differing} of {} of resource and node",
            count(compared, "pair")
        ),
    };
    if result.unknown > 0 {
        headline += &format!("; {} more could not be compared, being cut off", result.unknown);
    }
    if unprinted > 0 {
        headline += &format!("; its output lacks {} that we compute", count(unprinted, "pair"));
    }
    headline + "."
}

fn distinct<'a>(ours: impl Iterator<Item = &'a (Option<Stage>, Score)>) -> Vec<Score> {
    ours.map(|(_, score)| *score).sorted_unstable().dedup().collect()
}

fn texts(scores: Vec<Score>) -> Vec<String> {
    scores.iter().map(Score::to_string).collect()
}

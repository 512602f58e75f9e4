//! What each state shows that the one before it did not. Only that is kept, so memory does not grow with their size.

use base::Text;
use input::archive::{Progress, parallel_map};
use pacemaker_scheduler::state::Demand;
use pacemaker_simulate::what_if::layout::unit_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{self, Command, Edit};
use super::record::{Record, Source};
use super::sight::{FailedOperation, NodeSight, Post, Sight, Site, Standing, Unit};

/// How many states one core reads in a row. The one before them is read a second time.
const RUN: usize = 25;
/// How many runs there are between two reports of progress. The page has one core.
const RUNS: usize = if cfg!(target_family = "wasm") { 1 } else { 32 };

pub(super) struct Step {
    /// Among the index's states.
    pub position: usize,
    pub time: i64,
    /// Inputs may be missing between this state and the one before.
    pub follows_gap: bool,
    /// With the line of the state that shows each.
    pub news: Vec<(News, Option<usize>)>,
}

pub(super) enum News {
    Unit(Unit),
    Node(NodeSight),
    Post(Site, Post),
    Failure(FailedOperation),
    Cleared { site: Site, has_expired: bool },
    Command(Command),
    Circumstance(Edit),
    Quorum { is_present: bool },
    Dc(Text),
}

/// A state that could not be read, and why.
pub(super) struct Refused {
    pub position: usize,
    pub why: String,
}

impl Step {
    pub(super) fn source(&self, line: Option<usize>) -> Source {
        Source::State { position: self.position, line }
    }
}

pub(super) fn read(
    record: &Record,
    positions: &[usize],
    progress: &mut dyn FnMut(Progress),
) -> (Vec<Step>, Vec<Refused>) {
    let (mut steps, mut refused) = (Vec::<Step>::new(), Vec::new());
    let starts: Vec<usize> = (0..positions.len()).step_by(RUN).collect();
    for batch in starts.chunks(RUNS) {
        progress(Progress::States { done: batch[0] as u64, total: positions.len() as u64 });
        for read in parallel_map(batch, |&start| read_run(record, positions, start)).into_iter().flatten() {
            match read {
                Ok(step) => steps.push(Step { time: step.time.max(steps.last().map_or(0, |it| it.time)), ..step }),
                Err(refusal) => refused.push(refusal),
            }
        }
    }
    (steps, refused)
}

fn read_run(record: &Record, positions: &[usize], start: usize) -> Vec<Result<Step, Refused>> {
    let see = |position: usize| record.open(position).and_then(Sight::of);
    let mut last: Option<Sight> = None;
    let step = |&position: &usize| {
        let sight = see(position).map_err(|error| Refused { position, why: error.message })?;
        let before = last.take().or_else(|| positions[..start].iter().rev().find_map(|&earlier| see(earlier).ok()));
        let time = record.index.states[position].time.unwrap_or_default();
        let step = Step { position, time, follows_gap: false, news: news(before.as_ref(), &sight) };
        last = Some(sight);
        Ok(step)
    };
    positions[start..].iter().take(RUN).map(step).collect()
}

fn news(old: Option<&Sight>, new: &Sight) -> Vec<(News, Option<usize>)> {
    let line = |span| new.open.line_of(span);
    let mut news: Vec<(News, Option<usize>)> = units(old, new).into_iter().map(|it| (News::Unit(it), None)).collect();
    for node in &new.nodes {
        let was = old.and_then(|old| old.node(&node.name));
        if was.is_none_or(|was| (was.presence, was.is_unclean) != (node.presence, node.is_unclean)) {
            news.push((News::Node(node.clone()), line(node.span)));
        }
    }
    if old.is_none_or(|old| old.dc != new.dc) {
        news.extend(new.dc.clone().map(|dc| (News::Dc(dc), Some(1))));
    }
    let is_present = new.cluster.cib.have_quorum;
    if old.map_or(!is_present, |old| old.cluster.cib.have_quorum != is_present) {
        news.push((News::Quorum { is_present }, Some(1)));
    }
    let is_news = |(site, post): &(&Site, &Post)| match old {
        Some(old) => old.posts.get(*site).is_none_or(|known| !known.says_the_same(post)),
        None => post.standing != Standing::Stopped || post.deed.is_some(),
    };
    let mut posts: Vec<(&Site, &Post)> = new.posts.iter().filter(is_news).collect();
    posts.sort_by_key(|(site, post)| (post.deed.map(|deed| deed.call_id), *site));
    news.extend(posts.into_iter().map(|(site, post)| (News::Post(site.clone(), post.clone()), line(post.span))));
    let known = old.iter().flat_map(|old| &old.failures).map(|it| (&it.site, it.deed.call_id, it.deed.begun));
    let mut known: FxHashSet<_> = known.collect();
    let fresh = new.failures.iter().filter(|it| known.insert((&it.site, it.deed.call_id, it.deed.begun)));
    news.extend(fresh.map(|failure| (News::Failure(failure.clone()), line(failure.span))));
    if let Some(old) = old {
        news.extend(cleared(old, new).into_iter().map(|it| (it, None)));
        news.extend(edits::between(old, new));
    }
    news
}

/// One that is deleted is no longer wished for.
fn units(old: Option<&Sight>, new: &Sight) -> Vec<Unit> {
    let before: &[Unit] = old.map_or(&[], |old| &old.units);
    if before == new.units {
        return Vec::new();
    }
    let mut known: FxHashMap<&Text, &Unit> = before.iter().map(|unit| (&unit.name, unit)).collect();
    let mut units: Vec<Unit> =
        new.units.iter().filter(|unit| known.remove(&unit.name) != Some(unit)).cloned().collect();
    let deleted = before.iter().filter(|unit| known.contains_key(&unit.name));
    units.extend(deleted.map(|unit| Unit { wish: Standing::Stopped, ..unit.clone() }));
    units
}

/// A node that goes down loses its fail counts too, which is no news.
fn cleared(old: &Sight, new: &Sight) -> Vec<News> {
    // Not every failure is counted, but a cleanup erases its history.
    let erased = old.failures.iter().map(|it| &it.site).filter(|site| !new.has_history(site));
    let mut sites: Vec<&Site> = old
        .fail_counts
        .difference(&new.fail_counts)
        .chain(erased.filter(|it| !old.fail_counts.contains(*it)))
        .collect();
    sites.retain(|site| old.is_up(&site.node) && new.is_up(&site.node));
    sites.sort();
    sites.dedup();
    let is_expiry = |demand: &Demand, site: &Site| match *demand {
        Demand::ClearFailures(id, node) => {
            unit_name(&old.cluster, id) == Some(&site.unit) && old.cluster.nodes[node].name == site.node
        }
        _ => false,
    };
    let has_expired = |site: &Site| old.state.demands.iter().any(|demand| is_expiry(demand, site));
    sites.into_iter().map(|site| News::Cleared { site: site.clone(), has_expired: has_expired(site) }).collect()
}

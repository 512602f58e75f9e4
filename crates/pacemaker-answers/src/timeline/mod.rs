//! When the passing of time alone changes a placement.
//!
//! The clock is set to each moment at which something may turn, and the cluster settles there. So a resource that
//! sticks to the node it was sent to is not said to come back.

pub(crate) mod turns;

use base::diagnostic::Diagnostic;
use base::words::list;
use itertools::Itertools;
use pacemaker_cib::time::{Clock, Instant};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::what_if::{Settled, affordable_trials};
use report::{Change, Highlight, Locator, Moment, Timeline};

use self::turns::{Turn, can_turn, expiries, timed_rules};
use crate::replay;

const MOST_MOMENTS: usize = 20;
const MOST_TRIALS: usize = 300;
/// A rule that turns this often in a row to no effect is set aside, so that it does not hide what comes later.
const MOST_IDLE_TURNS: usize = 16;

/// What came of going forward in time.
#[derive(Default)]
struct Lookahead {
    moments: Vec<Moment>,
    trials: usize,
    /// The first turn that was not tried.
    cut_off: Option<Instant>,
    /// The owners of rules that were followed no further.
    set_aside: Vec<String>,
    is_restless: bool,
}

/// `settled` is `given` come to rest, which takes several runs and is not asked for if nothing can turn.
pub fn timeline<'a>(
    given: &Schedule,
    settled: &dyn Fn() -> Result<&'a Settled, Diagnostic>,
    locator: &Locator,
) -> Result<Timeline, Diagnostic> {
    let ahead = if can_turn(given) { look_ahead(settled()?, locator)? } else { Lookahead::default() };
    Ok(Timeline { headline: ahead.headline(&given.cluster.clock), moments: ahead.moments })
}

fn look_ahead(start: &Settled, locator: &Locator) -> Result<Lookahead, Diagnostic> {
    let clock = start.situation.clock.clone();
    let mut rules = timed_rules(&start.situation.cib, &clock);
    let (mut latest, mut ahead) =
        (None::<Settled>, Lookahead { is_restless: start.is_restless, ..Lookahead::default() });
    ahead.cut_off = loop {
        let before = latest.as_ref().unwrap_or(start);
        let expiring = expiries(&before.analysis.schedule);
        let Some(at) = rules.iter().filter_map(|rule| rule.next).chain(expiring.iter().map(|turn| turn.at)).min()
        else {
            break None;
        };
        if ahead.moments.len() == MOST_MOMENTS || ahead.trials == affordable_trials(&start.analysis, MOST_TRIALS) {
            break Some(at);
        }
        ahead.trials += 1;
        let after = settled_at(before, at)?;
        let shifts = before.layout.clone().at_rest().shifts_to(&after.layout);

        let mut turns: Vec<Turn> = expiring.into_iter().filter(|turn| turn.at == at).collect();
        for rule in rules.iter_mut().filter(|rule| rule.next == Some(at)) {
            turns.push(rule.turn(&after.analysis.schedule.cluster));
            rule.idle_turns = if shifts.is_empty() { rule.idle_turns + 1 } else { 0 };
            if rule.idle_turns == MOST_IDLE_TURNS && rule.next.take().is_some() {
                ahead.set_aside.push(rule.owner.clone());
            }
        }
        if !shifts.is_empty() {
            let stops = stops_on_the_way(start, &ahead.moments, at, [before, &after])?;
            let times = stops.into_iter().map(|stop| Change::Time { time: clock.zone.format(stop) });
            let replay = replay::from_rest(start, Itertools::intersperse(times, Change::Then));
            ahead.moments.push(Moment {
                time: clock.zone.format(at),
                unix_time: at.0,
                cause: list(turns.iter().map(|turn| &turn.text)),
                place: turns.iter().find_map(|turn| locator.place(turn.span)),
                effects: shifts.into_iter().map(Highlight::from).collect(),
                replay: replay::until_rest(replay, &after),
            });
        }
        latest = Some(after);
    };
    Ok(ahead)
}

fn settled_at(before: &Settled, at: Instant) -> Result<Settled, Diagnostic> {
    let mut situation = before.situation.clone();
    situation.clock.now = at;
    situation.settled()
}

/// The times to settle at, from `start` to `at`, for the cluster to go from `before` to `after` there. The moment just
/// before is mostly enough, but what sticks may remember an earlier one.
fn stops_on_the_way(
    start: &Settled,
    earlier: &[Moment],
    at: Instant,
    [before, after]: [&Settled; 2],
) -> Result<Vec<Instant>, Diagnostic> {
    let mut stops: Vec<Instant> = earlier.iter().map(|moment| Instant(moment.unix_time)).chain([at]).collect();
    if let [_, .., previous, _] = stops[..] {
        let short_before = settled_at(start, previous)?;
        if replay::is_placed_alike(&short_before.layout, &before.layout) {
            let short_after = settled_at(&short_before, at)?.layout;
            if short_after.shifts_to(&after.layout).is_empty() && after.layout.shifts_to(&short_after).is_empty() {
                stops = vec![previous, at];
            }
        }
    }
    Ok(stops)
}

impl Lookahead {
    fn headline(&self, clock: &Clock) -> String {
        let from = clock.zone.format(clock.now);
        let found = match self.moments.len() {
            0 => "no placement".to_owned(),
            1 => "a placement once".to_owned(),
            times => format!("a placement {times} times"),
        };
        let mut headline = match self.cut_off.map(|at| clock.zone.format(at)) {
            None if self.trials == 0 => format!("From {from} on, no date rule turns and no failure or lock expires."),
            None => format!("From {from} on, time alone changes {found}."),
            Some(until) => {
                format!("From {from} until {until}, which is as far as whynode looked, time alone changes {found}.")
            }
        };
        if !self.set_aside.is_empty() {
            headline += &format!(
                " After {MOST_IDLE_TURNS} turns in a row with no effect, the rule of {} was followed no further.",
                list(&self.set_aside)
            );
        }
        if self.is_restless {
            headline += " The cluster does not settle, so some of the changes are not time's doing.";
        }
        headline
    }
}

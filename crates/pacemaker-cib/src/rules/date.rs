//! Expressions on the date and time.

use super::DateSpec;
use crate::time::{Clock, DAY, Duration, Instant, NextChange, WrittenTime};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DateTest {
    /// Both ends are included.
    InRange {
        start: Option<WrittenTime>,
        end: Option<RangeEnd>,
    },
    After(WrittenTime),
    Before(WrittenTime),
    Spec(DateSpec),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeEnd {
    At(WrittenTime),
    AfterStart(Duration),
}

impl DateTest {
    pub fn holds(&self, clock: &Clock, next: &mut NextChange) -> bool {
        if let DateTest::Spec(spec) = self {
            return spec.holds(clock.local());
        }
        let (from, until) = self.window(clock);
        if let Some(from) = from.filter(|from| clock.now < *from) {
            next.note(from);
            return false;
        }
        if let Some(until) = until.filter(|until| clock.now < *until) {
            next.note(until);
        }
        until.is_none_or(|until| clock.now < until)
    }

    /// The first instant at which it holds, and the first at which it no longer does. A date spec has neither.
    pub fn window(&self, clock: &Clock) -> (Option<Instant>, Option<Instant>) {
        match *self {
            DateTest::InRange { start, end } => {
                let last = end.and_then(|end| match end {
                    RangeEnd::At(end) => Some(end.resolve(clock)),
                    RangeEnd::AfterStart(duration) => start.map(|start| start.resolve_plus(duration, clock)),
                });
                (start.map(|start| start.resolve(clock)), last.map(|last| last.plus(1)))
            }
            DateTest::After(start) => (Some(start.resolve(clock).plus(1)), None),
            DateTest::Before(end) => (None, Some(end.resolve(clock))),
            DateTest::Spec(_) => (None, None),
        }
    }

    /// Whether the answer can differ between time zones.
    pub fn is_local(&self) -> bool {
        matches!(self, DateTest::Spec(_)) || self.moments().any(WrittenTime::is_local)
    }

    /// An instant before which the outcome cannot change, or none if it never will.
    pub(super) fn steady_until(&self, clock: &Clock) -> Option<Instant> {
        let mut next = NextChange::default();
        if let DateTest::Spec(spec) = self {
            next.note(clock.now.plus(spec.steady_for(clock.local())?));
        } else {
            self.holds(clock, &mut next);
        }
        if !self.moments().all(WrittenTime::has_date) {
            next.note(clock.now.plus(DAY - clock.local().second_of_day()));
        }
        // A change of the clocks moves local bounds, even one that has just passed.
        let (from, until) = self.window(clock);
        let just_passed = from.max(until).is_some_and(|bound| clock.now < bound.plus(DAY));
        if self.is_local() && (next.get().is_some() || just_passed) {
            clock.zone.next_switch(clock.now).into_iter().for_each(|switch| next.note(switch));
        }
        next.get()
    }

    fn moments(&self) -> impl Iterator<Item = WrittenTime> {
        let moments = match *self {
            DateTest::InRange { start, end: Some(RangeEnd::At(end)) } => [start, Some(end)],
            DateTest::InRange { start, .. } => [start, None],
            DateTest::After(moment) | DateTest::Before(moment) => [Some(moment), None],
            DateTest::Spec(_) => [None, None],
        };
        moments.into_iter().flatten()
    }
}

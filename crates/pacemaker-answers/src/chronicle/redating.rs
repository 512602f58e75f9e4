//! The times of inputs that have lost theirs, from the lines that announce them.

use base::words::is_same_host;
use input::archive::{Index, keep_time_from_going_back};
use itertools::Itertools;
use pacemaker_cib::time::TimeZone;
use pacemaker_logs::{Entry, Event, Log};

use super::Clocks;

/// How far the clocks of two nodes of a sound cluster may differ.
const SKEW_SECONDS: i64 = 2;

impl Clocks {
    /// An estimate is never much too late, and names are used again, so the first line since then counts.
    pub fn redate(&self, index: &mut Index, logs: &[Log]) {
        let Some(zone) = self.zone.as_deref().and_then(|zone| TimeZone::parse(zone).ok()) else { return };
        let latest = super::clocks::latest_line(index.states.iter().rev().find_map(|state| state.time), None);
        let entries = logs.iter().enumerate().flat_map(|(at, log)| log.entries.iter().map(move |entry| (at, entry)));
        let announcements = entries.filter_map(|(log, Entry { stamp, host, event, .. })| {
            let Event::Calculated { input, .. } = event else { return None };
            Some((input.as_str(), (self.time_of(log, *stamp, &zone, latest)?, host.as_deref())))
        });
        let announcements = announcements.into_group_map();
        for state in index.states.iter_mut().filter(|state| state.is_time_estimated) {
            let is_writer = |host: Option<&str>| state.node.as_ref().zip(host).is_none_or(|(a, b)| is_same_host(a, b));
            let lines = announcements.get(state.file_name()).into_iter().flatten().filter(|(_, host)| is_writer(*host));
            let earliest = state.time.map(|time| time.saturating_sub(SKEW_SECONDS));
            if let Some(time) = lines.map(|&(time, _)| time).filter(|&time| Some(time) >= earliest).min() {
                (state.time, state.is_time_estimated) = (Some(time), false);
            }
        }
        keep_time_from_going_back(&mut index.states);
    }
}

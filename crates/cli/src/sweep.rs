//! Runs a failure sweep on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use whynode_engine::Session;
use whynode_engine::report::{Aftermath, Refusal, Scenario, SweepOptions};

use crate::progress;

/// As deep as the main thread's, so that what can be scheduled once can be swept.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn run(
    session: &Session,
    scenarios: &[Scenario],
    options: &SweepOptions,
) -> Result<Vec<Aftermath>, Refusal> {
    let tried = AtomicUsize::new(0);
    let try_one = |scenario| {
        let aftermath = session.aftermath(scenario, options);
        progress::count("Trying failures", tried.fetch_add(1, Ordering::Relaxed) + 1, scenarios.len());
        aftermath
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(scenarios.len().max(1));
    // All are tried even after a refusal, so that the same one is told on every run.
    let results: Vec<_> = match ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(|| scenarios.par_iter().with_max_len(1).map(try_one).collect()),
        Err(_) => scenarios.iter().map(try_one).collect(),
    };
    results.into_iter().collect()
}

//! Runs a failure sweep on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use whynode_engine::Session;
use whynode_engine::report::{Aftermath, Refusal, Scenario, SweepOptions};

use crate::console;

/// A sweep that ends sooner needs no progress line.
const PATIENCE: Duration = Duration::from_millis(300);

/// As deep as the main thread's, so that what can be scheduled once can be swept.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn run(
    session: &Session,
    scenarios: &[Scenario],
    options: &SweepOptions,
) -> Result<Vec<Aftermath>, Refusal> {
    let (started, tried) = (Instant::now(), AtomicUsize::new(0));
    let try_one = |scenario| {
        let aftermath = session.aftermath(scenario, options);
        let tried = tried.fetch_add(1, Ordering::Relaxed) + 1;
        if started.elapsed() > PATIENCE {
            console::progress(&format!("{tried} of {} failures tried", scenarios.len()));
        }
        aftermath
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(scenarios.len().max(1));
    // All are tried even after a refusal, so that the same one is told on every run.
    let results: Vec<_> = match ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(|| scenarios.par_iter().with_max_len(1).map(try_one).collect()),
        Err(_) => scenarios.iter().map(try_one).collect(),
    };
    console::progress("");
    results.into_iter().collect()
}

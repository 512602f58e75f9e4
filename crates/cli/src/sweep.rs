//! Runs a failure sweep on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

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
    let started = Instant::now();
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let work = |sender: mpsc::Sender<_>| {
        let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        while let Some((index, scenario)) = claimed.next().and_then(|index| Some((index, scenarios.get(index)?))) {
            _ = sender.send((index, session.aftermath(scenario, options)));
        }
    };

    let mut results = Vec::with_capacity(scenarios.len());
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let spawn = |_: &usize| {
            let sender = sender.clone();
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(sender)).is_ok()
        };
        match (0..cores.min(scenarios.len())).filter(spawn).count() {
            0 => work(sender),
            _ => drop(sender),
        }
        for result in receiver {
            results.push(result);
            if started.elapsed() > PATIENCE {
                console::progress(&format!("{} of {} failures tried", results.len(), scenarios.len()));
            }
        }
    });
    console::progress("");
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, aftermath)| aftermath).collect()
}

//! One line that tells how long work is getting on. It is drawn on a terminal only, and any output takes it away.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use terminal_size::terminal_size;
use whynode_engine::Progress;
use whynode_engine::report::TestProgress;

/// Work that ends sooner needs no line, and no eye follows one that changes faster.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
enum Amount {
    Unknown,
    Items { done: usize, total: usize },
    Percent(u64),
    Bytes(u64),
    Search(TestProgress),
}

struct Line {
    work: Option<(&'static str, Amount)>,
    /// The columns that it covers at present.
    drawn: usize,
}

static LINE: Mutex<Line> = Mutex::new(Line { work: None, drawn: 0 });

/// A thread draws the line, so that work which cannot count its steps shows its time all the same.
static IS_DRAWN: LazyLock<bool> =
    LazyLock::new(|| io::stderr().is_terminal() && thread::Builder::new().spawn(keep_drawing).is_ok());

/// Says what is being done from now on, such as `Trying the new release`.
pub(crate) fn begin(doing: &'static str) {
    set(doing, Amount::Unknown);
}

/// The same, for work that can count. Any thread may call it, as often as it likes.
pub(crate) fn count(doing: &'static str, done: usize, total: usize) {
    set(doing, Amount::Items { done, total });
}

/// For the engine's work on an archive.
pub(crate) fn of_archive(progress: Progress) {
    match progress {
        Progress::Reading { done, total: 0 } => set("Reading", Amount::Bytes(done)),
        Progress::Reading { done, total } => set("Reading", Amount::Percent(done.saturating_mul(100) / total)),
        Progress::States { done, total } => count("Going through the states", done as usize, total as usize),
    }
}

pub(crate) fn of_search(progress: TestProgress) {
    set("Trying sequences of events", Amount::Search(progress));
}

/// Makes room for other output, until work is told of again.
pub(crate) fn clear() {
    let mut line = line();
    line.work = None;
    if line.drawn > 0 {
        line.draw("");
    }
}

fn set(doing: &'static str, amount: Amount) {
    if *IS_DRAWN {
        line().work = Some((doing, amount));
    }
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_drawing() {
    let started = Instant::now();
    loop {
        thread::sleep(PATIENCE);
        let mut line = line();
        if let Some((doing, amount)) = line.work {
            line.draw(&words(doing, amount, started.elapsed()));
        }
    }
}

fn words(doing: &str, amount: Amount, spent: Duration) -> String {
    let amount = match amount {
        Amount::Unknown => format!("{} s", spent.as_secs()),
        Amount::Items { done, total } => format!("{done} of {total}"),
        Amount::Percent(percent) => format!("{percent}%"),
        Amount::Bytes(bytes) => format!("{} MB", bytes / 1_000_000),
        Amount::Search(TestProgress { depth, percent, .. }) => format!("{percent}% of depth {depth}"),
    };
    format!("{doing}: {amount}; Ctrl-C cancels")
}

impl Line {
    /// A line that wrapped could not be taken back.
    fn draw(&mut self, text: &str) {
        let room = terminal_size().map_or(usize::MAX, |(width, _)| usize::from(width.0).saturating_sub(1));
        let (shown, covered) = (text.len().min(room), self.drawn.min(room));
        _ = io::stderr().write_all(format!("\r{text:covered$.shown$}\r").as_bytes());
        self.drawn = shown;
    }
}

//! Times the engine on a CIB, inside one process, and quick-xml alone on the same text. `cargo xtask bench` runs this.
//!
//! Prints the best of several runs, in seconds: the floor, the scores, the plan.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use quick_xml::events::Event;
use whynode_engine::Session;
use whynode_engine::report::{File, Options};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 15;

fn main() -> Result {
    let path = env::args().nth(1).ok_or("usage: timing CIB")?;
    let files = [File::new(&path, fs::read(&path)?)];
    let text = whynode_engine::decode(files[0].bytes.clone())?;
    let options = Options { now: Some(1_800_000_000), ..Options::default() };
    let open = || Session::open(files.clone(), &options);

    let floor = best(|| read_attributes(&text))?;
    let scores = best(|| Ok(open()?.scores()?.len()))?;
    let plan = best(|| Ok(open()?.plan()?.actions.len()))?;
    println!("{floor} {scores} {plan}");
    Ok(())
}

fn best(work: impl Fn() -> Result<usize>) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..RUNS {
        let started = Instant::now();
        black_box(work()?);
        best = best.min(started.elapsed().as_secs_f64());
    }
    Ok(best)
}

/// The least that any reader of a CIB must do: find every element, and every attribute's value.
fn read_attributes(text: &str) -> Result<usize> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut bytes = 0;
    loop {
        match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => {
                for attribute in tag.attributes() {
                    bytes += attribute?.value.len();
                }
            }
            Event::Eof => return Ok(bytes),
            _ => {}
        }
    }
}

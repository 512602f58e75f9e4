//! Holds whynode to every answer in `cases/`.

use std::path::Path;

use recorded::{Answer, Book, Case, Recording, Result};
use whynode_engine::Session;
use whynode_engine::report::{Action, File, Options, Verb};

#[test]
fn whynode_answers_as_crm_simulate_did() -> Result {
    let (mut failures, mut agreed) = (Vec::new(), 0);
    for book in Book::all_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("cases"))? {
        for case in &book.cases {
            let name = format!("{}/{}", book.name(), case.name);
            if case.recordings.is_empty() {
                failures.push(format!("{name}: not recorded; run `cargo xtask record`"));
            }
            for recording in &case.recordings {
                match check(case, recording) {
                    Ok(()) => agreed += 1,
                    Err(fault) => failures.push(format!("{name} under {}: {fault}", recording.release)),
                }
            }
        }
    }
    let tally = format!("{agreed} recordings agree and {} do not (- crm_simulate, + whynode)", failures.len());
    assert!(failures.is_empty() && agreed > 0, "\n{}\n{tally}", failures.join("\n"));
    Ok(())
}

fn check(case: &Case, recording: &Recording) -> Result {
    let cib = case.cib(&recording.release)?;
    if !recording.is_of(&cib) {
        return Err("the cluster has changed since it was recorded; run `cargo xtask record`".into());
    }
    let differences = recording.answer.differences(&answer(cib, &recording.release)?);
    if !differences.is_empty() {
        return Err(format!("\n    {}", differences.join("\n    ")).into());
    }
    Ok(())
}

fn answer(cib: String, release: &str) -> Result<Answer> {
    let options = Options { release: Some(release.parse()?), as_simulator: true, ..Options::default() };
    let session = Session::open([File::new("cib.xml", cib)], &options)?;
    let summary: String = session.plan()?.actions.iter().filter_map(summary_line).collect();
    Ok(Answer::read(&format!("{}Transition Summary:\n{summary}", session.scores()?), release))
}

/// As crm_simulate would list the action, which it does not for a shutdown.
fn summary_line(action: &Action) -> Option<String> {
    let (name, nodes, blocked) = (&action.name, &action.nodes, if action.blocked { " blocked" } else { "" });
    match action.verb {
        Verb::Shutdown => None,
        Verb::Fence => Some(format!("* Fence ({nodes}) {name}{blocked}\n")),
        verb => Some(format!("* {} {name} ({nodes}){blocked}\n", verb.label())),
    }
}

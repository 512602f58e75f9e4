//! The manual's table of differences between releases is the table of behaviours.

use std::{env, fs};

use pacemaker_cib::behaviour::Behaviour;
use recorded::Result;

const UPDATE: &str = "UPDATE=1 cargo test --workspace --test differences";
const HEADER: &str = "| Since | Behaviour | What differs |\n| --- | --- | --- |\n";

#[test]
fn the_manual_lists_every_behaviour() -> Result {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/releases.md");
    let manual = fs::read_to_string(path)?;
    let (prose, _) = manual.split_once(HEADER).ok_or("docs/releases.md does not end with the table")?;
    let mut behaviours = Behaviour::ALL.to_vec();
    behaviours.sort_by_key(|behaviour| behaviour.changes());
    let fresh = format!("{prose}{HEADER}{}", behaviours.into_iter().map(row).collect::<String>());
    if env::var_os("UPDATE").is_some() {
        return Ok(fs::write(path, fresh)?);
    }
    assert!(manual == fresh, "docs/releases.md is stale: run `{UPDATE}`");
    Ok(())
}

fn row(behaviour: Behaviour) -> String {
    let span = |ends: &[_]| match ends {
        [from, until] => format!("{from} until {until}"),
        _ => format!("{}", ends[0]),
    };
    let spans: Vec<String> = behaviour.changes().chunks(2).map(span).collect();
    format!("| {} | `{}` | {} |\n", spans.join(", and "), behaviour.name(), behaviour.sentence())
}

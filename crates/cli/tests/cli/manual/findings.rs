//! The entries in `src/findings` are those of the codes that the engine and the page make.

use std::collections::BTreeSet;
use std::fs;

use super::{files_under, references, text_of};
use crate::root;

/// What a code follows where a finding is made: the constructors of a diagnostic, their wrappers, and bindings.
const MAKERS: [&str; 13] = [
    "error(", "warning(", "notice(", "warn(", "unread(", "unconfigured(", "finding(", ".ignore(", ".report(", "})(",
    "CODE: &str =", "code =", "code:",
];

fn is_code(word: &str) -> bool {
    word.contains('-') && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn codes_in(source: &str) -> BTreeSet<&str> {
    let calls = MAKERS.into_iter().flat_map(|maker| source.split(maker).skip(1));
    let arguments = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
    arguments.filter(|word| is_code(word)).collect()
}

fn source() -> String {
    let crates = fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let folders = crates.filter(|folder| !folder.ends_with("xtask")).chain([root().join("web")]);
    let files = folders.flat_map(|folder| files_under(&folder.join("src"), &["rs", "ts", "tsx"]));
    let makers = files.filter(|file| !file.starts_with(root().join("crates/cli/src/findings")));
    makers.map(|file| text_of(&file)).collect()
}

#[test]
fn every_finding_has_one_entry_and_every_entry_a_finding() {
    let (source, reference) = (source(), references::generate("findings"));
    let mut listed = BTreeSet::new();
    for code in reference.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()) {
        assert!(listed.insert(code), "{code} has two entries");
    }
    let made = codes_in(&source);
    assert!(made.contains("wrong-scheduler"), "the search for codes finds nothing");
    assert_eq!(
        made.difference(&listed).collect::<Vec<_>>(),
        [&""; 0],
        "these need an entry in crates/cli/src/findings"
    );
    let gone: Vec<_> = listed.iter().filter(|code| !source.contains(&format!("\"{code}\""))).collect();
    assert_eq!(gone, [&""; 0], "these have an entry in crates/cli/src/findings, and nothing makes them");
}

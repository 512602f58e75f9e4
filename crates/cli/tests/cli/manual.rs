//! The manual says what the program does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::{read, root, whynode};

fn texts_under(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    paths.flat_map(|path| if path.is_dir() { texts_under(&path) } else { vec![text(path)] }).collect()
}

fn is_code(word: &str) -> bool {
    word.contains('-') && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// The first argument of each call that makes a diagnostic.
fn codes_in(source: &str) -> Vec<&str> {
    let calls = ["error(", "warning(", "notice(", "warn("].into_iter().flat_map(|call| source.split(call).skip(1));
    calls
        .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
        .filter(|word| is_code(word))
        .collect()
}

#[test]
fn every_finding_has_an_entry_and_every_entry_a_finding() {
    let source = source_folders().iter().map(|folder| texts_under(folder).concat()).collect::<String>();
    let manual = texts_under(&root().join("docs/findings")).concat();
    let made = BTreeSet::from_iter(codes_in(&source));
    let listed: BTreeSet<&str> =
        manual.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();

    assert!(made.contains("wrong-scheduler"), "the search for codes finds nothing");
    assert_eq!(made.difference(&listed).collect::<Vec<_>>(), [&""; 0], "these are missing from docs/findings/");
    let gone: Vec<_> = listed.iter().filter(|code| !source.contains(&format!("\"{code}\""))).collect();
    assert_eq!(gone, [&""; 0], "these are in docs/findings/ but not in the source");
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let manual = read("docs/commands.md");
    let help = whynode("--help").out;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listing.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.len() > 10);
    for command in commands {
        assert!(manual.contains(&format!("whynode {command}")), "{command}");
        let help = whynode(&format!("{command} --help")).out;
        let about = help.lines().next().unwrap();
        assert!(whynode("--help").out.contains(about), "{command} begins its help with: {about}");
        let words = help.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_man_page_and_the_completions_have_each_commands_own_flags() {
    assert!(whynode("man").out.contains("assume\\-quorum"));
    assert!(whynode("completions bash").out.contains("--assume-quorum"));
}

/// A `console` block that starts with `$ whynode` shows real output. A line of `...` stands for any lines.
#[test]
fn the_sessions_in_the_manual_are_real() {
    let pages = [read("README.md"), texts_under(&root().join("docs")).concat()].concat();
    let blocks = pages.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let sessions: Vec<_> = blocks.flat_map(|block| block.split("$ whynode ").skip(1)).collect();
    assert!(!sessions.is_empty());
    for session in sessions {
        let (line, shown) = session.split_once('\n').unwrap();
        let run = whynode(line);
        let printed = run.err + &run.out;
        let mut words = &printed.split_whitespace().collect::<Vec<_>>().join(" ")[..];
        for part in shown.split("...\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")) {
            let at = words.find(&part).unwrap_or_else(|| panic!("`whynode {line}` now prints:\n{printed}"));
            words = &words[at + part.len()..];
        }
    }
}

/// Where a finding can be made.
fn source_folders() -> Vec<std::path::PathBuf> {
    let crates = std::fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let engine = crates.filter(|folder| !["cli", "wasm", "xtask"].iter().any(|shell| folder.ends_with(shell)));
    engine.map(|folder| folder.join("src")).chain([root().join("web/src")]).collect()
}

//! Every link in the manual, and every mention of it in the sources, leads to a file and a heading that exist.

use std::path::Path;
use std::sync::LazyLock;

use super::{FRESH_PAGES, files_under, text_of};
use crate::{read, root};

const SOURCES: [&str; 11] = ["rs", "ts", "tsx", "css", "html", "toml", "py", "yml", "yaml", "json", "md"];

/// The lines outside fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect()
}

fn links_in(page: &str) -> Vec<&str> {
    let targets = prose(page).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://")).collect()
}

/// Paths such as `docs/commands.md`, unless they are the end of a longer one.
fn mentions_in(source: &str) -> impl Iterator<Item = &str> {
    let words = source.split(|letter: char| !letter.is_ascii_alphanumeric() && !"/#._-".contains(letter));
    words.filter(|word| word.starts_with("docs/")).map(|word| word.trim_end_matches('.'))
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.with_file_name(file) };
    let has_heading = || prose(&text_of(&target)).any(|line| line.starts_with('#') && anchor(line) == fragment);
    target.exists() && (fragment.is_empty() || has_heading())
}

#[test]
fn every_link_and_mention_leads_somewhere() {
    LazyLock::force(&FRESH_PAGES);
    let readme = root().join("README.md");
    let mut broken = Vec::new();
    for file in files_under(&root(), &SOURCES) {
        let text = text_of(&file);
        let mut links: Vec<_> = mentions_in(&text).map(|mention| (&readme, mention)).collect();
        if file.extension().is_some_and(|extension| extension == "md") {
            links.extend(links_in(&text).into_iter().map(|link| (&file, link)));
        }
        links.retain(|(from, link)| !resolves(from, link));
        broken.extend(links.iter().map(|(_, link)| format!("{}: {link}", file.display())));
    }
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn a_wrong_file_or_heading_is_seen() {
    LazyLock::force(&FRESH_PAGES);
    let readme = root().join("README.md");
    assert!(resolves(&readme, "#licence") && resolves(&readme, "CONTRIBUTING.md#tests"));
    assert!(!resolves(&readme, "#license") && !resolves(&readme, "CONTRIBUTORS.md"));
    assert!(links_in(&read("README.md")).contains(&"CONTRIBUTING.md"));
}

#[test]
fn the_readme_leads_to_every_page() {
    let mut orphans: Vec<_> = FRESH_PAGES.iter().map(|(page, _)| page).collect();
    let readme = read("README.md");
    let linked: Vec<_> = links_in(&readme).iter().map(|link| root().join(link.split('#').next().unwrap())).collect();
    orphans.retain(|page| !page.ends_with("README.md") && !linked.contains(page));
    assert!(orphans.is_empty(), "{orphans:?}");
}

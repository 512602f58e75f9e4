//! The manual says what the program does. `cargo xtask manual` runs these tests with `UPDATE` set, which rewrites it.

mod findings;
mod links;
mod references;
mod sessions;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::{root, whynode};

/// What the checkout holds beside its sources.
const NOT_SOURCES: [&str; 6] = [".git", "target", "node_modules", "pkg", "corpus", "artifacts"];

fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !NOT_SOURCES.iter().any(|name| path.ends_with(name)) {
            files.extend(files_under(&path, extensions));
        } else if path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted)) {
            files.push(path);
        }
    }
    files
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

/// Rewrites what stands between each `opening` and the next `closing`.
fn rewrite(text: &str, opening: &str, closing: &str, fresh: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split(opening);
    let mut result = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once(closing).unwrap_or_else(|| panic!("{opening} is never closed"));
        result += &format!("{opening}{}{closing}{after}", fresh(inside));
    }
    result
}

/// Each page as it should be. With `UPDATE` it is written here, so that no test reads a page that is half written.
static FRESH_PAGES: LazyLock<Vec<(PathBuf, String)>> = LazyLock::new(|| {
    let refresh = |page: PathBuf| {
        let fresh = sessions::refresh(&references::refresh(&text_of(&page)));
        if env::var_os("UPDATE").is_some() {
            fs::write(&page, &fresh).unwrap();
        }
        (page, fresh)
    };
    let pages = files_under(&root().join("docs"), &["md"]).into_iter().chain([root().join("README.md")]);
    pages.map(refresh).collect()
});

#[test]
fn the_generated_references_and_the_shown_output_are_up_to_date() {
    for marker in references::markers().chain([sessions::OPENING.to_owned()]) {
        assert!(FRESH_PAGES.iter().any(|(_, fresh)| fresh.contains(&marker)), "no page has {marker}");
    }
    let mut stale = String::new();
    for (page, fresh) in FRESH_PAGES.iter() {
        let kept = text_of(page);
        if *fresh != kept {
            let difference = fresh.lines().zip(kept.lines()).find(|(fresh, kept)| fresh != kept);
            stale += &format!("{}: {}\n", page.display(), difference.map_or("its end", |(fresh, _)| fresh));
        }
    }
    assert!(stale.is_empty(), "run `cargo xtask manual`, and read the diff. These lines are new:\n{stale}");
}

#[test]
fn the_man_page_and_the_completions_have_each_commands_own_flags() {
    assert!(whynode("man").out.contains("assume\\-quorum"));
    assert!(whynode("completions bash").out.contains("--assume-quorum"));
}

#[test]
fn the_man_page_has_the_findings() {
    assert!(whynode("man").out.contains("leftover\\-ban"));
}

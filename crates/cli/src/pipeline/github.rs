//! The workflow commands of GitHub Actions.

use std::fs;
use std::path::MAIN_SEPARATOR;

use whynode_engine::report::{Place, Ruling, Severity};

use super::case::{Case, Grade};
use crate::console;
use crate::line::harmless;
use crate::show::Files;

/// The usual answer, and then the annotations. The runner obeys commands in any line of a log, so it is told to ignore
/// those of the answer, which quotes the input.
pub(super) fn log(cases: &[Case], files: &Files, answer: &str) -> String {
    let mut log = format!("{}\n", answer.trim_end());
    if answer.contains("::") || answer.contains("##[") {
        // The runner does not heed the case of this word.
        let lower = answer.to_lowercase();
        let word = (0..=lower.len()).map(|number| format!("whynode-{number}")).find(|word| !lower.contains(word));
        let word = word.unwrap_or_default();
        log = format!("::stop-commands::{word}\n{log}::{word}::\n");
    }
    for case in cases {
        let (level, title) = match case.grade {
            Grade::Requirement(Ruling::Holds) => continue,
            Grade::Requirement(ruling) => ("error", format!("{}: {}", ruling.label(), case.name)),
            Grade::Finding(Severity::Notice) => ("notice", case.name.clone()),
            Grade::Finding(Severity::Warning) => ("warning", case.name.clone()),
            Grade::Finding(Severity::Error) | Grade::Refusal => ("error", case.name.clone()),
        };
        // A requirement that stands in no file is shown at its first cause.
        let mut causes = case.causes.iter();
        let place = case.place.or_else(|| causes.next().map(|&(place, _)| place));
        log += &annotation(level, place, files, &title, &case.text);
        for (place, cause) in causes {
            let text = format!("{}\nHere: {cause}", case.message);
            log += &annotation("warning", Some(*place), files, &title, &text);
        }
    }
    log
}

fn annotation(level: &str, place: Option<Place>, files: &Files, title: &str, text: &str) -> String {
    let file = place.and_then(|place| Some((in_repository(files.name(place))?, place)));
    let at =
        file.map(|(file, Place { line, column, .. })| format!("file={},line={line},col={column},", property(&file)));
    format!("::{level} {}title={}::{}\n", at.unwrap_or_default(), property(title), data(text))
}

/// GitHub wants a path from the root of the repository. Nothing for a pipe, or a member of an archive.
fn in_repository(name: &str) -> Option<String> {
    let path = fs::canonicalize(name).ok().filter(|path| path.is_file())?;
    let root = fs::canonicalize(console::setting("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into())).ok();
    let inner = root.and_then(|root| Some(path.strip_prefix(root).ok()?.to_string_lossy().into_owned()));
    Some(inner.as_deref().unwrap_or(name).replace(MAIN_SEPARATOR, "/"))
}

fn data(text: &str) -> String {
    harmless(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

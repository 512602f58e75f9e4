//! supportconfig's ha.txt: commands and files one after another, each under a rule and a line that names it.

use super::layout::Role;
use super::{CompanionKind, StateKind};

const RULE: &str = "#==[ ";

/// Whether a text opens as such a file. A single section is an ordinary paste.
pub(super) fn is_sectioned(opening: &str) -> bool {
    let headings: Vec<&str> = opening.split(RULE).skip(1).filter_map(|section| section.lines().nth(1)).collect();
    headings.len() > 1 && headings.iter().any(|heading| heading.contains("pacemaker") || role(heading).is_some())
}

/// A section that bears on the cluster.
pub(super) struct Section {
    pub role: Role,
    /// With an empty line for each before the section, so that its lines have their numbers in the whole file.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Sections {
    is_under_rule: bool,
    open: Option<Section>,
}

impl Sections {
    /// Gives the section that this line ends, if any.
    pub(super) fn read(&mut self, number: usize, line: &str) -> Option<Section> {
        if line.starts_with(RULE) {
            self.is_under_rule = true;
            return self.finish();
        }
        if std::mem::take(&mut self.is_under_rule) {
            self.open = role(line).map(|role| Section { role, text: "\n".repeat(number) });
        } else if let Some(section) = self.open.as_mut().filter(|it| it.text.len() <= base::limits::INPUT_BYTES.most) {
            section.text.extend([line, "\n"]);
        }
        None
    }

    pub(super) fn finish(&mut self) -> Option<Section> {
        self.open.take()
    }
}

fn role(heading: &str) -> Option<Role> {
    let words: Vec<&str> = heading.strip_prefix("# ")?.split_whitespace().collect();
    let (path, arguments) = words.split_first()?;
    match (super::file_name(path), arguments) {
        ("cibadmin", ["-Q" | "-Ql" | "--query"]) | ("cib.xml", []) => Some(Role::State(StateKind::Live)),
        ("crm", ["configure", "show"]) => Some(Role::Companion(CompanionKind::Listing)),
        ("crm_mon", _) => Some(Role::Companion(CompanionKind::Status)),
        (_, []) => Role::of(path).filter(|role| matches!(role, Role::Companion(_))),
        _ => None,
    }
}

//! Changes to take to the real cluster: the what-ifs in effect, and the fixes that were found.

use serde::Serialize;

use crate::{Change, Document, Highlight};

/// The commands that make some changes, in one tool's words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Commands {
    /// `pcs`, `crm` or `docker`.
    pub tool: String,
    /// Quoted for a POSIX shell. In a takeaway, each caution stands above them as a comment.
    pub lines: Vec<String>,
    /// `STACK` stands in them for the name of a stack, which was not given.
    pub lacks_stack: bool,
}

/// The what-ifs in effect, in forms that can be applied to the real cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Takeaway {
    pub commands: Vec<Commands>,
    /// The input files that the changes alter.
    pub files: Vec<Document>,
    /// What the commands or the files cannot express.
    pub notes: Vec<String>,
    /// Those of the notes that are about the files alone.
    pub file_notes: Vec<String>,
    /// Harm that the changes may do beyond placement.
    pub cautions: Vec<String>,
}

impl Takeaway {
    /// Also writes them above each tool's commands, so that they are copied along.
    #[doc(hidden)]
    #[must_use]
    pub fn with_cautions(mut self, cautions: Vec<String>) -> Takeaway {
        // A line break would end the comment, and an interactive zsh runs what backticks hold even there.
        let comment = |text: &String| format!("# Caution: {}", text.replace(char::is_control, " ").replace('`', "\""));
        for commands in &mut self.commands {
            commands.lines.splice(..0, cautions.iter().map(comment));
        }
        Takeaway { cautions, ..self }
    }
}

/// Changes that were tried, and do put a resource or service on the wanted node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Fix {
    /// The changes, in words.
    pub text: String,
    pub changes: Vec<Change>,
    /// Harm that they may do beyond placement, which no trial can show.
    pub cautions: Vec<String>,
    /// What else they would do.
    pub effects: Vec<Highlight>,
    pub commands: Vec<Commands>,
    /// What to know before running the commands.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Fixes {
    /// One sentence: how many were found, or why none was.
    pub headline: String,
    /// Those without cautions first, and then the smallest.
    pub fixes: Vec<Fix>,
}

impl Fixes {
    /// The fixes that put `name` on `node`, under a headline that counts them.
    #[doc(hidden)]
    pub fn found(name: &str, node: &str, fixes: Vec<Fix>) -> Fixes {
        let headline = match fixes.len() {
            0 => format!("None of the changes that were tried is sure to put {name} on {node}."),
            1 => format!("1 way to put {name} on {node} was tried and works."),
            ways => format!("{ways} ways to put {name} on {node} were tried and work."),
        };
        Fixes { headline, fixes }
    }
}

impl Fix {
    /// Leaves out commands that would spell a private value. With a stand-in in its place, they would do harm.
    pub fn withhold_private_commands(&mut self) {
        if self.changes.iter().any(|change| change.concealed_as_proposal() != *change) {
            self.commands.clear();
            self.notes = vec![
                "The commands would show a private value. To get them, make this a what-if and take it away.".into(),
            ];
        }
    }

    /// Takes private values out of the what-ifs, for an answer that is printed and not acted on.
    pub fn conceal(&mut self) {
        self.changes = self.changes.iter().map(Change::concealed_as_proposal).collect();
    }
}

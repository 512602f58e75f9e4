//! Tells whether a lone `# ` before a command is root's prompt or begins a comment.

use base::limits;

use crate::margin::{LineKind, Lines};
use crate::shape::{self, Shape};

/// What a file shows of the meaning of its `# `.
pub(super) struct Hash {
    /// The offset from which it begins a comment.
    comments_from: usize,
    /// Whether crmsh's statements are the output of `# crm configure show`, and not a script.
    lists_crmsh: bool,
}

impl Hash {
    pub(super) fn survey(text: &str, lines: Lines<'_>) -> Hash {
        let mut hash = Hash { comments_from: usize::MAX, lists_crmsh: false };
        let most = if text.contains("# ") { limits::TEXT_LINES.most } else { 0 };
        let mut previous = "";
        for line in lines.starting_at(0).take(most).filter(|line| !line.content.is_empty()) {
            let words = line.words();
            if words.starts_with("#!") {
                hash.comments_from = hash.comments_from.min(line.start);
            } else if line.role == LineKind::Text && !previous.ends_with('\\') && shape::is_cluster_command(words) {
                hash.comments_from = 0;
            }
            let command = previous.strip_prefix("# ").map(str::trim_start).filter(|it| shape::runs_tool(it));
            hash.lists_crmsh |= command.is_some_and(|command| command.contains("configure show"))
                && Shape::begun_by(words) == Some(Shape::Crmsh);
            previous = words;
        }
        hash
    }

    pub(super) fn is_comment_at(&self, offset: usize) -> bool {
        offset >= self.comments_from
    }

    /// Takes note of a form that begins with these words, and no `#`.
    pub(super) fn meet(&mut self, shape: Shape, words: &str) {
        if self.is_script(shape, words) {
            self.comments_from = 0;
        }
    }

    /// Whether a form that begins with these words was written by someone, and not printed by a tool.
    pub(super) fn is_script(&self, shape: Shape, words: &str) -> bool {
        match shape {
            Shape::PcsConfig => false,
            Shape::Crmsh if self.lists_crmsh => shape::is_change(words),
            _ => shape.is_statements(),
        }
    }
}

//! Finds where a line-by-line form ends.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};

use super::Splitter;
use crate::margin::{Line, LineKind, Lines, Stencil};
use crate::shape::{self, Shape};
use crate::{cut_short, tools, unfold, wrap};

/// A stretch of a file in one form other than XML.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub shape: Shape,
    pub bytes: Range<usize>,
    /// That of the first line.
    pub role: LineKind,
    /// The offset of the first line, whose margin or prompt lies before `bytes`.
    pub(super) line: usize,
    /// The indentation of the first line, which all its lines share.
    pub(super) margin: usize,
}

impl Stretch {
    pub fn span(&self, file: FileId) -> Span {
        Span::new(file, self.bytes.clone())
    }

    /// The level that crmsh's prompt before it shows.
    pub fn level<'a>(&self, text: &'a str) -> Option<&'a str> {
        tools::level_of_prompt(&text[self.line..self.bytes.start])
    }

    /// Whether this could not be a sentence or a note that merely begins like its form.
    pub fn is_plain(&self, text: &str) -> bool {
        let marks: &[&str] = match self.shape {
            Shape::Crmsh if self.level(text).is_some() => return true,
            Shape::Crmsh => &["=", "inf:", "ocf:", "primitive ", "\nnode "],
            Shape::Yaml => &["services:", "deploy:", "placement:", "constraints:"],
            Shape::Json => &["\"ID\"", "\"Spec\"", "\"Mountpoint\""],
            Shape::DockerPretty => &["Hostname:", "Service Mode:"],
            Shape::DockerLabels => &["docker"],
            Shape::Constraints => {
                &["node.id", "node.ip", "node.hostname", "node.role", "node.platform", "node.label", "engine.label"]
            }
            Shape::DockerCommands => &["docker"],
            _ => return true,
        };
        marks.iter().any(|mark| text[self.bytes.clone()].contains(mark))
    }

    /// Whether it plainly tells what a Pacemaker cluster runs.
    pub(crate) fn tells_of_resources(&self, text: &str) -> bool {
        self.shape.is_pacemaker() && self.shape != Shape::Environment && self.is_plain(text)
    }

    /// Whether nothing but a swarm has such a text. A guide to Pacemaker may quote Compose files and other tables.
    pub(crate) fn is_surely_swarms(&self, text: &str) -> bool {
        let marks: &[&str] = match self.shape {
            Shape::Yaml => &["deploy:"],
            Shape::Json => &["\"Spec\""],
            Shape::DockerPretty => &["Availability:", "Service Mode:"],
            Shape::DockerTable => &["AVAILABILITY", "REPLICAS", "DESIRED STATE"],
            _ => return self.shape.is_swarm() && self.is_plain(text),
        };
        marks.iter().any(|mark| text[self.bytes.clone()].contains(mark))
    }

    /// Its lines that are not blank, without their margins.
    pub(crate) fn lines<'a>(&self, lines: Lines<'a>) -> impl Iterator<Item = Line<'a>> {
        let end = self.bytes.end;
        lines.starting_at(self.line).take_while(move |line| line.start < end).filter(|line| !line.content.is_empty())
    }

    /// Adds this stretch of `text` to a stencil, without its margins.
    pub fn trace(&self, text: &str, stencil: &mut Stencil) {
        let lines = Lines::new(text).starting_at(self.line);
        for line in lines.take_while(|line| line.start < self.bytes.end).filter(|line| line.role != LineKind::Fence) {
            let margin = line.content.bytes().take(self.margin).take_while(u8::is_ascii_whitespace).count();
            let from = self.bytes.start.max(line.from + margin);
            let content = &text[from..self.bytes.end.clamp(from, line.from + line.content.len())];
            if content.len() == self.bytes.len() {
                stencil.add(from, &unfold::unfold(content, self.shape));
            } else {
                stencil.add(from, content);
            }
        }
    }
}

/// What has been met since the last line that plainly belongs to a form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Since {
    Nothing,
    Blank,
    /// A line that may be a mistyped part of the form.
    Doubt,
    /// Prose, after which an indented signature does not bring the form back.
    Paragraph,
}

impl<'a> Splitter<'a> {
    /// Takes the lines of one form, and gives the offset after them.
    pub(super) fn stretch(&mut self, shape: Shape, first: Line<'a>) -> Result<usize, Diagnostic> {
        let last = self.last_line(shape, first);
        let mut bytes = first.bytes().start..last.bytes().end;
        if last.start == first.start {
            let span = Span::new(self.file, bytes.clone());
            limits::TEXT_BYTES.check(bytes.len(), span)?;
            if matches!(shape, Shape::Yaml | Shape::Role) {
                unfold::refuse_folded_yaml(first.words(), span)?;
            }
        }
        if shape.is_statements() && last.content.ends_with('\\') && !last.words().starts_with('#') {
            let refusal =
                cut_short(Span::new(self.file, bytes.end - 1..bytes.end), "its last line ends in a backslash");
            let warning = self.warning(last.bytes(), "this line ends in a backslash, and nothing continues it");
            self.note_oddity(refusal, Some(warning), last.next)?;
            bytes.end = bytes.start + self.text[bytes.clone()].trim_end_matches(['\\', ' ', '\t']).len();
        }
        self.keep(Stretch { shape, bytes, role: first.role, line: first.start, margin: first.indent() })?;
        Ok(last.next)
    }

    /// The last line that plainly belongs to the form. Doubtful ones before it count, and its reader names them.
    fn last_line(&self, shape: Shape, first: Line<'a>) -> Line<'a> {
        let margin = first.indent();
        let (mut last, mut since) = (first, Since::Nothing);
        let mut is_flat_listing = shape == Shape::PcsConfig;
        for line in self.lines_from(first.next) {
            if line.role == LineKind::Text && line.content.is_empty() {
                since = if since == Since::Nothing { Since::Blank } else { since };
                continue;
            }
            let continued = shape.is_left_open(last.content) && since <= Since::Blank && line.role == LineKind::Text;
            let is_apart = line.role != LineKind::Text
                || (line.depth, line.host) != (first.depth, first.host)
                || (self.stands_apart(line, shape) && !wrap::is_tail(shape, last.content, line.content))
                || (shape.is_statements() && shape != Shape::PcsConfig && self.is_chatter(line));
            if !continued && (is_apart || self.is_root_prompt(line, shape)) {
                break;
            }
            is_flat_listing &= line.indent() <= margin;
            let is_listed = || is_flat_listing && (last.words() == "Tags:" || shape::is_listed_item(line.words()));
            let carries_on = match since {
                Since::Paragraph => self.begun_by(line) == Some(shape),
                Since::Nothing if is_listed() || wrap::is_tail(shape, last.content, line.content) => true,
                _ => continued || shape.is_continued_by(line.words(), line.indent() > margin, &|| self.begun_by(line)),
            };
            if carries_on {
                (last, since) = (line, Since::Nothing);
            } else if self.begun_by(line).is_some() || line.words().starts_with('<') {
                break;
            } else if since <= Since::Blank {
                let is_sentence =
                    since == Since::Blank && !line.words().contains(['=', '\\']) && !line.words().starts_with("-----");
                since = if is_sentence { Since::Paragraph } else { Since::Doubt };
            }
        }
        last
    }

    /// Whether this is `# COMMAND` before that command's output, or among other commands typed the same way.
    fn is_root_prompt(&self, line: Line<'_>, within: Shape) -> bool {
        let words = if within == Shape::Yaml { line.content } else { line.words() };
        let is_tool = words.strip_prefix('#').is_some_and(|command| shape::runs_tool(command.trim_start()));
        let output = || self.line(line.next).and_then(|next| Shape::begun_by(next.words()));
        is_tool
            && within != Shape::Role
            && (within != Shape::Yaml || output().is_some_and(|shape| shape != Shape::Yaml))
    }
}

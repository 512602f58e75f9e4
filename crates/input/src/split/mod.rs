//! Finds the parts of a file: the XML, JSON and line-by-line forms that lie among its prompts and prose.

mod hash;
mod json;
mod oddity;
mod script;
mod stretch;
mod xml;

use std::borrow::Cow;
use std::cell::Cell;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};

use self::hash::Hash;
use self::oddity::Oddity;
use self::script::Script;
use crate::element::Element;
use crate::environment;
use crate::margin::{Line, LineKind, Lines};
use crate::prose::{Prose, Surroundings};
use crate::role;
use crate::script_line::is_tool;
use crate::shape::{self, Shape};
use crate::xml::Parser;

pub use self::stretch::Stretch;

#[derive(Debug, Default)]
pub struct Parts {
    /// The top-level XML elements.
    pub elements: Vec<Element>,
    pub stretches: Vec<Stretch>,
    /// The lines that are neither content, nor a fence, a comment or a command that changes nothing.
    pub(crate) prose: Prose,
    /// Warnings of the parts that are passed over.
    pub(crate) unread: Vec<Diagnostic>,
    /// The first comments that hold a command which would change the cluster.
    pub commented: Vec<Span>,
    /// The first text between the tags of an element.
    pub stray: Option<Span>,
}

const COMMENTS_KEPT: usize = 50;

/// Whose the YAML in a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum YamlOwner {
    Docker,
    Ansible,
}

impl YamlOwner {
    /// A file of plain variables shows nothing of the role, so it goes by the others.
    pub(crate) fn among(texts: &[&str]) -> YamlOwner {
        if texts.iter().any(|text| role::is_mentioned_in(text)) { YamlOwner::Ansible } else { YamlOwner::Docker }
    }
}

pub fn split(text: &str, file: FileId) -> Result<Parts, Diagnostic> {
    split_with(YamlOwner::among(&[text]), text, file)
}

pub(crate) fn split_with(yaml: YamlOwner, text: &str, file: FileId) -> Result<Parts, Diagnostic> {
    if let Some(root) = xml::bare(text, file)? {
        return Ok(Parts { elements: vec![root], ..Parts::default() });
    }
    split_after(0, yaml, text, file)
}

/// Splits as if some lines had been read before, which lets a test reach the limit quickly.
fn split_after(lines_read: usize, yaml: YamlOwner, text: &str, file: FileId) -> Result<Parts, Diagnostic> {
    let lines = Lines::new(text);
    let unquoted = without_margins(text, lines);
    let (xml, parts) = (Parser::new(&unquoted, file), Parts::default());
    let mut splitter = Splitter {
        text: &unquoted,
        lines,
        file,
        xml,
        parts,
        yaml,
        lines_read: Cell::new(lines_read),
        hash: Hash::survey(text, lines),
        script: Script::survey(text, lines),
        uses_sbd_variables: text.contains("$SBD_") || text.contains("${SBD_"),
        oddities: Vec::new(),
        surroundings: Surroundings::AmongStatements,
    };
    let mut at = 0;
    while let Some(line) = splitter.line(at) {
        splitter.script.follow(line, !splitter.hash.is_comment_at(line.start));
        if line.role != LineKind::Text && splitter.is_pacemakers() {
            splitter.surroundings = Surroundings::Apart;
        }
        at = if line.content.is_empty() { line.next } else { splitter.take_or_pass_over(line)? };
    }
    limits::TEXT_LINES.check(splitter.lines_read.get(), Span::new(file, at..at))?;
    splitter.finish()
}

/// The text with mail quoting and line numbers blanked.
pub fn without_margins<'a>(text: &'a str, lines: Lines<'_>) -> Cow<'a, str> {
    let mut blanked = Cow::Borrowed(text);
    // With more lines than its elements could fill, a text is refused whatever its margins are.
    let most = limits::TEXT_LINES.most + 2 * limits::XML_ELEMENTS.most;
    for line in lines.starting_at(0).take(most).filter(|line| line.role == LineKind::Text && line.from > line.start) {
        blanked.to_mut().replace_range(line.start..line.from, &" ".repeat(line.from - line.start));
    }
    blanked
}

struct Splitter<'a> {
    /// The file's text without its margins.
    text: &'a str,
    lines: Lines<'a>,
    file: FileId,
    xml: Parser<'a>,
    parts: Parts,
    /// Looking ahead reads a line again, and that counts too.
    lines_read: Cell<usize>,
    hash: Hash,
    yaml: YamlOwner,
    script: Script<'a>,
    uses_sbd_variables: bool,
    oddities: Vec<Oddity>,
    /// That of the line being read.
    surroundings: Surroundings,
}

impl<'a> Splitter<'a> {
    /// Nothing at the end of the text, or past the limit.
    fn line(&self, start: usize) -> Option<Line<'a>> {
        let line = self.lines.at(start)?;
        self.lines_read.set(self.lines_read.get() + 1 + (line.next - line.start) / 256);
        (self.lines_read.get() <= limits::TEXT_LINES.most).then_some(line)
    }

    fn lines_from(&self, start: usize) -> impl Iterator<Item = Line<'a>> {
        std::iter::successors(self.line(start), |line| self.line(line.next))
    }

    /// Takes whatever begins on this line, and gives the offset after it.
    fn take(&mut self, line: Line<'a>) -> Result<usize, Diagnostic> {
        let (words, bytes) = (line.words(), line.bytes());
        if words.starts_with("<!--") {
            return Ok(self.text[bytes.start..]
                .find("-->")
                .map_or(self.text.len(), |at| bytes.start + at + "-->".len()));
        }
        if self.yaml == YamlOwner::Ansible && line.role == LineKind::Text && role::opens(words) {
            return self.stretch(Shape::Role, line);
        }
        if let Some(end) = self.script_line(line)? {
            return Ok(end);
        }
        let after_hash = words.strip_prefix('#').map(str::trim_start).filter(|command| shape::is_change(command));
        if let Some(command) = after_hash.filter(|_| words.starts_with("# ") && !self.hash.is_comment_at(line.start))
            && let Some(shape) = Shape::begun_by(command)
            && !self.has_uncommented(shape, line.next)
        {
            return self.stretch(shape, Line { from: bytes.end - command.len(), content: command, ..line });
        }
        if self.is_pacemakers()
            && self.begun_by(line).is_none()
            && let Some(end) = self.quoted_markup(line)
        {
            return Ok(end);
        }
        // On one line, a command's XML or JSON may follow it.
        let is_chatter = self.is_chatter(line);
        if is_chatter && !words.contains('<') && json::after_prose(words).is_none() {
            return Ok(self.after_command(line));
        }
        match self.begun_by(line) {
            Some(Shape::Json) => return self.json(line.start, bytes.start),
            Some(shape) if !words.starts_with('<') => {
                self.hash.meet(shape, words);
                return self.stretch(shape, line);
            }
            None if self.opens_environment(line) => return self.stretch(Shape::Environment, line),
            None if self.opens_yaml(line) => return self.stretch(Shape::Yaml, line),
            _ => {}
        }
        if let Some(start) = self.first_tag(bytes.clone())? {
            return self.elements(start);
        }
        if let Some(at) = json::after_prose(words) {
            return self.json(bytes.start + at, bytes.start + at);
        }
        let is_prose = match line.role {
            _ if is_chatter || words.starts_with(['#', '<']) => false,
            LineKind::Text if !self.script.is_in_output => words.contains(char::is_alphanumeric),
            _ => shape::holds_change(words),
        };
        if is_prose {
            self.parts.prose.add(words, Span::new(self.file, bytes), self.surroundings);
            if self.is_pacemakers() && crate::line::is_sentence(words) {
                self.surroundings = Surroundings::Apart;
            }
        } else if after_hash.is_some() && self.parts.commented.len() < COMMENTS_KEPT {
            self.parts.commented.push(Span::new(self.file, bytes));
        }
        Ok(line.next)
    }

    /// The offset after a command and the lines that continue it, up to any that holds another.
    fn after_command(&self, mut line: Line<'a>) -> usize {
        let has_command = |line: &Line<'_>| shape::runs_tool(line.words()) || shape::holds_change(line.words());
        while Shape::DockerCommands.is_left_open(line.content)
            && let Some(next) = self.line(line.next).filter(|next| !has_command(next))
        {
            line = next;
        }
        line.next
    }

    /// Docker names the service on the line before its progress.
    fn is_chatter(&self, line: Line<'_>) -> bool {
        let is_name = !line.words().contains(' ') || line.words().contains(" scaled to ");
        shape::is_chatter(line.words())
            || (is_name && self.text[line.next..].trim_start_matches([' ', '\t']).starts_with("overall progress"))
            || (is_name && self.is_echo(line))
    }

    /// Docker prints the name of each node or service that a command has changed, on a line of its own.
    fn is_echo(&self, line: Line<'_>) -> bool {
        const MOST_NAMES: usize = 20;
        let above = self.text[..line.start].lines().rev().take(MOST_NAMES).find(|above| above.trim().contains(' '));
        above.is_some_and(|command| {
            (shape::is_change(command) || shape::holds_change(command))
                && command.contains("docker ")
                && command.split_whitespace().skip(3).any(|word| word == line.words())
        })
    }

    fn begun_by(&self, line: Line<'_>) -> Option<Shape> {
        let next = || self.line(line.next).map(|next| next.words());
        match line.words() {
            // pcs lists `NODE: name=value` under this heading, and crm_mon `* Node: NODE:`.
            "Node Attributes:" => match next()? {
                next if next.trim_start_matches(['*', '-', ' ']).starts_with("Node") => Some(Shape::Status),
                next => next.contains('=').then_some(Shape::PcsConfig),
            },
            // `pcs status nodes` has the headings of `pcs config`.
            "Pacemaker Nodes:" | "Corosync Nodes:" if next().is_some_and(|it| it.starts_with("Online:")) => {
                Some(Shape::Status)
            }
            words => Shape::begun_by(words),
        }
    }

    /// A script that uses SBD's variables sets them for its own sake.
    fn opens_environment(&self, line: Line<'_>) -> bool {
        let words = line.words();
        let next = || self.line(line.next).filter(|next| next.role == LineKind::Text).map_or("", |next| next.words());
        (environment::is_sbd_setting(words) && !self.uses_sbd_variables)
            || (words.ends_with(':') && words.len() < 10 && environment::begins_listing(words, next()))
    }

    /// Whether this is a key that stack files do not have, but that the next line shows to be YAML.
    fn opens_yaml(&self, line: Line<'_>) -> bool {
        let is_key = |line: &Line<'_>| line.role == LineKind::Text && crate::line::is_lowercase_key(line.words());
        is_key(&line) && self.line(line.next).is_some_and(|next| is_key(&next) && next.depth == line.depth)
    }

    /// Whether a stack file, or a command of this shape with no `#`, soon follows.
    fn has_uncommented(&self, shape: Shape, from: usize) -> bool {
        let shapes = self.lines_from(from).take(200).filter_map(|line| Some((Shape::begun_by(line.words())?, line)));
        shapes.take(1).any(|(later, line)| {
            later == Shape::Yaml
                || ((later == shape || later == Shape::Crmsh) && self.hash.is_script(later, line.words()))
        })
    }

    fn keep(&mut self, stretch: Stretch) -> Result<(), Diagnostic> {
        let span = stretch.span(self.file);
        self.script.is_in_output = false;
        let runs_tool = || self.text[stretch.bytes.clone()].split_whitespace().any(is_tool);
        if stretch.shape.is_statements()
            && stretch.is_plain(self.text)
            && (stretch.shape != Shape::PacemakerCommands || runs_tool())
        {
            self.surroundings = Surroundings::AmongStatements;
        }
        self.parts.stretches.push(stretch);
        limits::PARTS.check(self.parts.stretches.len(), span)
    }
}

#[test]
fn the_lines_of_a_file_are_limited() {
    let read_after = |lines: usize| split_after(lines, YamlOwner::Docker, "one\ntwo\n<nodes/>", FileId(0));
    assert_eq!(read_after(limits::TEXT_LINES.most - 3).unwrap().elements.len(), 1);
    assert!(read_after(limits::TEXT_LINES.most - 2).unwrap_err().message.ends_with(limits::TEXT_LINES.what));
}

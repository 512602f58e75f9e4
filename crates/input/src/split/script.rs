//! Finds the lines of a script that run no tool themselves, its here-documents, and commands in Markdown.

use std::collections::BTreeSet;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use base::words::{is_among, prefix};
use rustc_hash::FxHashSet;

use super::{Splitter, Stretch};
use crate::margin::{Line, LineKind, Lines};
use crate::prose::Surroundings;
use crate::script_line::{
    document_opened_by, function_defined_by, is_chores, is_syntax, tool_commands, used_variables,
};
use crate::shape::{self, Shape};
use crate::{cut_short, tools};

/// The words with which a sentence speaks of a command that need not have been run.
const HEDGES: &[&str] = &[
    "if", "unless", "not", "don't", "never", "no", "or", "instead", "undo", "revert", "can", "could", "may", "might",
    "should", "would", "optional", "optionally", "alternatively", "later", "try", "example", "e.g",
];

/// What a file shows of a script in it.
#[derive(Default)]
pub(super) struct Script<'a> {
    /// Whose commands it runs, if it is one.
    shape: Option<Shape>,
    has_primitive: bool,
    functions: BTreeSet<&'a str>,
    used_variables: FxHashSet<&'a str>,
    /// The offset of the line that ends a here-document which is read as a form of its own.
    document_end: Option<usize>,
    /// The last command at a prompt was a chore, so what follows is its output.
    pub is_in_output: bool,
}

impl<'a> Script<'a> {
    pub(super) fn survey(text: &'a str, lines: Lines<'a>) -> Script<'a> {
        let mut script = Script { has_primitive: text.contains("primitive "), ..Script::default() };
        if !["pcs", "crm", "cibadmin", "docker"].iter().any(|tool| text.contains(tool)) {
            return script;
        }
        for line in lines.starting_at(0).take(limits::TEXT_LINES.most) {
            let words = prefix(line.words().trim_start_matches(['#', ' ']), limits::NAME.most);
            script.functions.extend(function_defined_by(words));
            if script.shape.is_none() {
                script.shape = inline_commands(words).map(|bytes| &words[bytes]).chain([words]).find_map(shape_of);
            }
        }
        if script.shape == Some(Shape::PacemakerCommands) {
            script.used_variables = used_variables(text);
        }
        script
    }

    /// Takes note of a line, before it is read.
    pub(super) fn follow(&mut self, line: Line<'_>, has_roots_prompt: bool) {
        const MANUALS: &[&str] = &["describe", "help", "--help", "--version", "standards", "providers", "agents", "ra"];
        const VIEWERS: &[&str] =
            &["cat", "cd", "grep", "head", "less", "more", "nano", "ssh", "su", "tail", "vi", "vim"];
        let after_hash = line.words().strip_prefix("# ").filter(|_| has_roots_prompt && self.shape.is_some());
        if let Some(command) = after_hash.or((line.role != LineKind::Text).then(|| line.words())) {
            let command = prefix(command, limits::NAME.most);
            let program = shape::invoked(command).split(' ').next().unwrap_or_default();
            let is_manual = shape::runs_tool(command) && command.split(' ').any(|word| is_among(word, MANUALS));
            self.is_in_output = is_manual || (is_chores(command) && !is_among(program, VIEWERS));
        }
    }

    /// Whether the line is a part of the script, though it changes nothing by itself.
    fn holds(&self, words: &str) -> bool {
        let first = words.split([' ', ';']).next().unwrap_or_default();
        let builds_file = self.shape == Some(Shape::PacemakerCommands)
            && shape::echoes_statement(words)
            && words.contains(['>', '\\']);
        is_syntax(words)
            || builds_file
            || self.functions.contains(first)
            || tool_commands(words).any(tools::is_preparation)
    }
}

/// The kind of script that this line shows a file to be.
fn shape_of(words: &str) -> Option<Shape> {
    // A script may keep the tool in a variable, and may give crm its commands through a pipe.
    let value = words.split_once('=').filter(|_| is_syntax(words)).map_or("", |(_, value)| value);
    let mut commands = tool_commands(words).chain(tool_commands(value.trim_start_matches(['"', '\''])).take(1));
    commands.find_map(|command| {
        if command.starts_with("docker") {
            return (!value.is_empty() || Shape::begun_by(command) == Some(Shape::DockerCommands))
                .then_some(Shape::DockerCommands);
        }
        let is_change = tools::is_change(command) || !value.is_empty() || command == "crm";
        (is_change || (command.starts_with("crm ") && tools::is_preparation(command)))
            .then_some(Shape::PacemakerCommands)
    })
}

/// Whether this follows a `# ` as a command would, and not as a comment that happens to look like one.
fn follows_roots_prompt(command: &str) -> bool {
    (command.starts_with("for ") && command.contains(';') && is_syntax(command))
        || crate::line::is_script_setting(command)
        || tool_commands(command).any(tools::is_preparation)
        || document_opened_by(command).is_some()
}

/// The commands between backticks on a line, or the one after the mark of a list's item.
fn inline_commands(line: &str) -> impl Iterator<Item = Range<usize>> {
    let marker = line.split(' ').next().unwrap_or_default();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_item = matches!(marker, "-" | "*" | "+" | "•") || marker.strip_suffix(['.', ')']).is_some_and(is_number);
    let item = (is_item && !line.contains('`')).then_some(marker.len()..line.len());
    let ticks = || line.match_indices('`').map(|(at, _)| at);
    let quoted = ticks().zip(ticks().skip(1)).filter(|(open, _)| !line[..*open].ends_with('='));
    quoted.map(|(open, close)| open + 1..close).chain(item).filter_map(|bytes| {
        let code = line[bytes.clone()].trim_end();
        let command = code.trim_start();
        let command = command.strip_prefix("$ ").or(command.strip_prefix("# ")).unwrap_or(command);
        let is_command = shape::is_change(command)
            || tool_commands(command).any(|it| tools::is_preparation(it) || crate::docker::is_deployment(it));
        // `pcs resource create` by itself is the name of a command.
        let is_whole = command.split(' ').count() > 3;
        (is_command && is_whole).then(|| bytes.start + code.len() - command.len()..bytes.start + code.len())
    })
}

impl<'a> Splitter<'a> {
    /// Whether the file runs Pacemaker's tools, or has statements of crmsh.
    pub(super) fn is_pacemakers(&self) -> bool {
        self.script.shape.map_or(self.script.has_primitive, |shape| shape == Shape::PacemakerCommands)
    }

    /// Whether this is a line such as `wal_level=replica` or a lone brace, from a file of another program that a guide quotes.
    fn is_foreign_setting(&self, words: &str) -> bool {
        let name = words.split('=').next().unwrap_or_default();
        let is_unused = crate::line::is_assignment(words) && !self.script.used_variables.contains(name);
        let is_brace = is_among(words, &["{", "}"]) && self.script.functions.is_empty();
        self.surroundings == Surroundings::Apart && (is_unused || is_brace) && tool_commands(words).next().is_none()
    }

    /// Takes a line that only the script around it explains, and gives the offset after it.
    pub(super) fn script_line(&mut self, line: Line<'a>) -> Result<Option<usize>, Diagnostic> {
        if self.script.document_end == Some(line.start) {
            return Ok(Some(line.next));
        }
        let is_idle = is_among(line.words().split(' ').next().unwrap_or_default(), &["status", "bye", "exit", "quit"]);
        if !is_idle && tools::level_of_prompt(&self.text[line.start..line.from]).is_some() {
            return self.stretch(Shape::Crmsh, line).map(Some);
        }
        let Some(shape) = self.script.shape else { return Ok(None) };
        let words = match line.words().strip_prefix("# ") {
            Some(command) if !self.hash.is_comment_at(line.start) && follows_roots_prompt(command) => {
                command.trim_start()
            }
            _ if line.words().starts_with('#') => return Ok(None),
            _ => line.words(),
        };
        let line = if words.len() < line.words().len() {
            Line { from: line.bytes().end - words.len(), content: words, ..line }
        } else {
            line
        };
        let words = prefix(words, limits::NAME.most);
        if let Some(end) = self.here_document(shape, line)? {
            return Ok(Some(end));
        }
        if let Some(end) = self.after_drbd_section(line).filter(|_| shape == Shape::PacemakerCommands) {
            return Ok(Some(end));
        }
        let is_in_prompt = self.text[line.start..line.from].contains('`');
        if (is_in_prompt || Shape::begun_by(words).is_none())
            && !is_syntax(words)
            && let Some(end) = self.markdown(line)?
        {
            return Ok(Some(end));
        }
        let feeds_crm = words.contains('|') && tool_commands(words).any(|command| command.trim_end() == "crm");
        if Shape::begun_by(words).is_none()
            && (feeds_crm || self.script.holds(words))
            && !self.is_foreign_setting(words)
            && !self.opens_json(line)
            && !self.opens_environment(line)
        {
            return self.stretch(shape, line).map(Some);
        }
        Ok(None)
    }

    /// The offset after a section of DRBD's configuration, which guides show between their commands.
    fn after_drbd_section(&self, first: Line<'a>) -> Option<usize> {
        let words: Vec<&str> = first.words().split_whitespace().take(4).collect();
        let (["global" | "common", "{"] | ["resource", _, "{"]) = words[..] else { return None };
        let mut depth = 0;
        let last = self.lines_from(first.start).take_while(|line| !shape::is_change(line.words())).find(|line| {
            depth = (depth + line.content.matches('{').count()).saturating_sub(line.content.matches('}').count());
            depth == 0
        });
        last.map(|last| last.next)
    }

    fn opens_json(&self, line: Line<'_>) -> bool {
        line.words() == "{" && self.text[line.next..].trim_start().starts_with('"')
    }

    /// Whether a line of this script's own ends the stretch before it, to be taken by itself.
    pub(super) fn stands_apart(&self, line: Line<'_>, within: Shape) -> bool {
        let words = line.words();
        let is_script = || self.script.holds(words) || shape::is_change(words);
        match within {
            Shape::PacemakerCommands | Shape::DockerCommands if words.starts_with('#') => false,
            Shape::PacemakerCommands | Shape::DockerCommands => {
                let is_marked = || inline_commands(prefix(words, limits::NAME.most)).next().is_some();
                let is_prose =
                    || (within == Shape::PacemakerCommands && crate::line::is_sentence(words)) || is_marked();
                document_opened_by(words).is_some()
                    || self.opens_environment(line)
                    || (!is_script() && (is_prose() || words.ends_with(" {")))
            }
            Shape::Crmsh => {
                let first = words.split(' ').next().unwrap_or_default().to_ascii_lowercase();
                let is_rule = words.len() > 3 && words.bytes().all(|byte| matches!(byte, b'-' | b'=' | b'~'));
                let is_prose =
                    line.indent() == 0 && crate::line::is_sentence(words) && !shape::begins_crmsh_line(&first);
                self.script.document_end == Some(line.start)
                    || shape::is_change(words)
                    || words.ends_with(" {")
                    || is_rule
                    || is_prose
            }
            _ => self.script.document_end == Some(line.start),
        }
    }

    /// Takes a command with its here-document. One that holds another form is left to be read as that.
    fn here_document(&mut self, shape: Shape, first: Line<'a>) -> Result<Option<usize>, Diagnostic> {
        let mut opener = first;
        while document_opened_by(opener.words()).is_none() && opener.content.ends_with('\\') {
            let Some(next) = self.line(opener.next) else { break };
            opener = next;
        }
        let Some(last_word) = document_opened_by(opener.words()) else { return Ok(None) };
        let is_command = is_chores(first.words()) || tool_commands(first.words()).next().is_some();
        let Some(last) = self.lines_from(opener.next).find(|line| line.words() == last_word) else {
            let span = Span::new(self.file, opener.bytes());
            return if is_command && shape == Shape::PacemakerCommands {
                Err(cut_short(span, "its here-document never ends"))
            } else {
                Ok(None)
            };
        };
        let body = self.lines_from(opener.next).take_while(|line| line.start < last.start);
        let is_other_form =
            body.filter(|line| !line.content.is_empty() && !line.words().starts_with('#')).take(1).any(|line| {
                let is_script = |form| matches!(form, Shape::Crmsh | Shape::PacemakerCommands | Shape::DockerCommands);
                line.words().starts_with("<?xml")
                    || self.opens_environment(line)
                    || self.first_tag(line.bytes()).is_ok_and(|tag| tag.is_some() && line.words().starts_with('<'))
                    || Shape::begun_by(line.words())
                        .is_some_and(|form| !is_script(form) && form.is_swarm() == shape.is_swarm())
            });
        if !is_other_form {
            let bytes = first.bytes().start..last.bytes().end;
            self.keep(Stretch { shape, bytes, role: first.role, line: first.start, margin: 0 })?;
            return Ok(Some(last.next));
        }
        self.script.document_end = Some(last.start);
        // What cibadmin adds is a fragment like any other.
        let adds_xml = tool_commands(first.words())
            .any(|it| it.starts_with("cibadmin") && !it.contains(" -D") && !it.contains(" --delete"));
        Ok(adds_xml.then_some(opener.next))
    }

    /// Takes the commands that a line of Markdown holds, if any, and gives the offset after them.
    fn markdown(&mut self, line: Line<'a>) -> Result<Option<usize>, Diagnostic> {
        let has_prompt = line.role == LineKind::Typed && !self.text[line.start..line.from].contains('`');
        let start = if line.role == LineKind::Typed { line.start } else { line.bytes().start };
        let whole = &self.text[start..line.bytes().end];
        let commands: Vec<Range<usize>> = inline_commands(whole).take(limits::PARTS.most + 1).collect();
        if commands.is_empty() || has_prompt {
            return Ok(None);
        }
        let mut prose = whole.split('`').step_by(2).flat_map(str::split_whitespace);
        let is_hedge = |word: &str| is_among(&word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase(), HEDGES);
        if whole.contains('`') && prose.any(is_hedge) {
            for bytes in commands {
                let span = Span::new(self.file, start + bytes.start..start + bytes.end);
                self.parts.prose.add(&whole[bytes], span, Surroundings::AmongStatements);
            }
            return Ok(Some(line.next));
        }
        for bytes in commands {
            let shape = shape_of(&whole[bytes.clone()]).unwrap_or(Shape::PacemakerCommands);
            let bytes = start + bytes.start..start + bytes.end;
            if whole.ends_with('\\') && bytes.end == line.bytes().end {
                let item = Line { from: bytes.start, content: &self.text[bytes], ..line };
                return self.stretch(shape, item).map(Some);
            }
            self.keep(Stretch { shape, bytes, role: line.role, line: line.start, margin: 0 })?;
        }
        Ok(Some(line.next))
    }
}

//! Finding the statements, also where mail has broken their lines or joined them.

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use base::words::is_among;
use base::{Text, limits};
use rustc_hash::FxHashSet;

use crate::text::{Dialect, Lexer, Statement, Word, spanning};

pub(super) const KEYWORDS: &[&str] = &[
    "node", "primitive", "rsc_template", "group", "clone", "ms", "master", "bundle", "monitor", "location",
    "colocation", "collocation", "order", "rsc_ticket", "tag", "property", "rsc_defaults", "op_defaults",
    "fencing_topology", "fencing-topology", "xml", "role", "user", "acl_target", "acl_group", "alert", "modgroup",
];
/// What can only start a line in the middle of a statement.
const CONTINUATIONS: &[&str] = &[
    "params", "meta", "utilization", "attributes", "operations", "op", "op_params", "op_meta", "rule", "docker",
    "podman", "network", "storage",
];

pub(super) fn split(text: &str, file: FileId, typed: &[usize]) -> Result<Vec<Statement>, Diagnostic> {
    let lines = Lexer::new(text, 0..text.len(), file, Dialect::Crmsh).statements(limits::TEXT_WORDS)?;
    let mut statements: Vec<Statement> = Vec::new();
    for line in lines {
        match statements.last_mut() {
            Some(open) if continues(text, open, &line) => {
                open.words.extend(line.words);
                open.span = spanning(open.span, line.span);
                open.is_unfinished = line.is_unfinished;
            }
            _ => statements.push(line),
        }
    }
    let is_one_line = !text.trim().contains('\n');
    if is_one_line {
        statements = statements.into_iter().flat_map(|line| split_line(text, line)).collect();
    }
    statements.retain(|statement| !command(&statement.words).is_empty());
    drop_listed_commands(&mut statements, typed);
    Ok(statements)
}

/// What a command defines and a later listing shows is read from the listing, which tells how it turned out.
fn drop_listed_commands(statements: &mut Vec<Statement>, typed: &[usize]) {
    let mut listed: FxHashSet<Text> = FxHashSet::default();
    statements.reverse();
    statements.retain(|statement| {
        let words @ [keyword, id, ..] = command(&statement.words) else { return true };
        let subject = Text::from(format!("{} {}", kind(&keyword.text), id.text));
        if words.len() < statement.words.len() || typed.binary_search(&statement.span.bytes().start).is_ok() {
            return !listed.contains(&subject);
        }
        // These add to what is defined elsewhere, or have no id.
        if !is_among(&keyword.text, &["monitor", "modgroup", "xml"]) {
            listed.insert(subject);
        }
        true
    });
    statements.reverse();
}

/// The keyword of what a statement is about, and one for all that a listing may show under either.
fn kind(keyword: &str) -> &str {
    match keyword {
        "monitor" => "primitive",
        "modgroup" => "group",
        "ms" | "master" => "clone",
        "collocation" => "colocation",
        _ => keyword,
    }
}

/// The words from the statement's keyword on.
pub(super) fn command(words: &[Word]) -> &[Word] {
    let is_preamble = |word: &&Word| is_among(&word.text, &["sudo", "crm"]) || word.text.starts_with('-');
    match words.split_at(words.iter().take_while(is_preamble).count()) {
        (_, [level, rest @ ..]) if level.is("configure") => rest,
        _ => words,
    }
}

fn starts_definition(words: &[Word]) -> bool {
    words.first().is_some_and(|word| is_among(&word.text, KEYWORDS))
}

/// Whether the line is a part of the open statement, although no backslash joins them.
fn continues(text: &str, open: &Statement, line: &Statement) -> bool {
    let opening = command(&open.words);
    let is_indented = text[..line.span.bytes().start].ends_with([' ', '\t']);
    let is_inner = match command(&line.words) {
        [keyword, _] if keyword.is("primitive") => opening.first().is_some_and(|word| word.is("bundle")),
        [first, ..] if first.text.ends_with(':') => is_indented,
        [first, ..] => is_among(&first.text, CONTINUATIONS) || first.pair().is_some(),
        [] => false,
    };
    is_inner && !open.is_unfinished && starts_definition(opening)
}

/// With all line breaks gone, a keyword starts a statement unless it follows a backslash or is needed as a name.
fn split_line(text: &str, line: Statement) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for word in line.words {
        let before = text.get(..word.span.bytes().start).unwrap_or_default();
        let is_keyword = is_among(&word.text, KEYWORDS)
            && !is_among(&word.text, &["monitor", "master", "role", "user"])
            && !before.trim_end().ends_with('\\')
            && !before.ends_with(['"', '\'']);
        match statements.last_mut() {
            Some(open) if !is_keyword || (open.words.len() < 2 && starts_definition(&open.words)) => {
                open.words.push(word);
            }
            last => {
                if let Some(last) = last {
                    last.span = Span::new(line.span.file, last.span.bytes().start..before.trim_end().len());
                }
                statements.push(Statement {
                    span: spanning(word.span, line.span),
                    words: vec![word],
                    is_unfinished: false,
                    written: Vec::new(),
                    substitutions: Vec::new(),
                });
            }
        }
    }
    if let Some(last) = statements.last_mut() {
        last.is_unfinished = line.is_unfinished;
    }
    statements
}

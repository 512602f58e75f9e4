//! Finding the statements, also where mail has broken their lines or joined them.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use base::words::is_among;
use input::{Source, Typed};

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

pub(crate) fn split(source: &Source, typed: &[Typed]) -> Result<Vec<Statement>, Diagnostic> {
    let (text, file) = (source.text.as_str(), source.file);
    let lines = Lexer::new(text, 0..text.len(), file, Dialect::Crmsh).statements(limits::TEXT_WORDS)?;
    let mut statements: Vec<Statement> = Vec::new();
    for line in lines {
        match statements.last_mut() {
            Some(open) if Typed::at(typed, line.span).is_none() && continues(text, open, &line) => {
                open.words.extend(line.words);
                open.span = spanning(open.span, line.span);
                open.is_unfinished = line.is_unfinished;
            }
            _ => statements.push(line),
        }
    }
    let is_one_line = !text.trim().contains('\n');
    if is_one_line && typed.is_empty() {
        statements = statements.into_iter().flat_map(|line| split_line(text, line)).collect();
    }
    Ok(statements)
}

fn starts_definition(words: &[Word]) -> bool {
    words.first().is_some_and(|word| is_among(&word.text, KEYWORDS))
}

/// Whether the line is a part of the open statement, although no backslash joins them.
fn continues(text: &str, open: &Statement, line: &Statement) -> bool {
    let opening = &open.words;
    let is_indented = text[..line.span.bytes().start].ends_with([' ', '\t']);
    let is_inner = match &line.words[..] {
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
                    ..Statement::default()
                });
            }
        }
    }
    if let Some(last) = statements.last_mut() {
        last.is_unfinished = line.is_unfinished;
    }
    statements
}

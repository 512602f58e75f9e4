//! A report for a ticket or a wiki.

use super::{Block, cell_in_words, column_heading, printable, row_status};
use crate::Table;

pub(super) fn write(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) => format!("# {}\n", escape(text)),
        Block::Heading(text) => format!("## {}\n", escape(text)),
        Block::Paragraph(text) => escape(text) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", escape(item))).collect(),
        Block::Table(each) => table(each),
        Block::Rows(headings, each) => rows(headings, each),
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn rows(headings: &[&str], rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| row.iter().map(|cell| format!("| {} ", escape(cell))).collect::<String>() + "|\n";
    let body: String = rows.iter().map(line).collect();
    format!("| {} |\n|{}\n{body}", headings.join(" | "), " --- |".repeat(headings.len()))
}

fn table(table: &Table) -> String {
    let line =
        |first: String, second: String, rest: Vec<String>| format!("| {first} | {second} | {} |\n", rest.join(" | "));
    let headings = table.columns.iter().map(|column| escape(&column_heading(column))).collect();
    let mut text = line(escape(&table.corner), "status".to_owned(), headings);
    text += &format!("|{}\n", " --- |".repeat(2 + table.columns.len().max(1)));
    for row in &table.rows {
        let cells = row.cells.iter().map(|cell| escape(&cell_in_words(cell))).collect();
        text += &line("&emsp;".repeat(row.depth) + &escape(&row.name), escape(&row_status(row)), cells);
    }
    text
}

/// A command between backticks stays code, so that it can be copied.
fn escape(text: &str) -> String {
    let (mut escaped, mut rest) = (String::new(), text.trim());
    while let Some((before, after)) = rest.split_once('`')
        && let Some((command, after)) = after.split_once('`')
        && is_plain_command(command)
        && !after.starts_with('`')
    {
        escaped.extend([escape_prose(before).as_str(), "`", command, "`"]);
        rest = after;
    }
    escaped + &escape_prose(rest)
}

/// It has arguments, and nothing that could end a cell or begin a tag, however it is rendered.
fn is_plain_command(text: &str) -> bool {
    text.contains(' ') && text.chars().all(|letter| letter.is_alphanumeric() || " -_.,:=/'\"".contains(letter))
}

/// Escapes only what could become markup, so that the source stays readable too.
fn escape_prose(text: &str) -> String {
    let letters: Vec<char> = printable(text).collect();
    let mut escaped = String::with_capacity(text.len());
    for (at, &letter) in letters.iter().enumerate() {
        let (before, after) = (&letters[..at], &letters[at + 1..]);
        let is_word = |letter: Option<&char>| letter.is_some_and(|letter| letter.is_alphanumeric());
        let numbers_an_item = || at > 0 && before.iter().all(char::is_ascii_digit);
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '@' => true,
            '_' => !(is_word(before.last()) && is_word(after.first())),
            '-' | '+' | '=' => at == 0 && !is_word(after.first()),
            ':' => after.starts_with(&['/', '/']),
            '.' | ')' => before.ends_with(&['w', 'w', 'w']) || numbers_an_item(),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([letter]));
    }
    escaped
}

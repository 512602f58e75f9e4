//! Answers as files to hand on. In each format, text from the input stays text.

mod chronicle;
mod csv;
mod html;
mod markdown;

use serde::Serialize;

pub use self::chronicle::write_chronicle;
use crate::{Action, Cell, Column, Finding, Format, Locator, Plan, Row, Summary, Table, Verdict};

/// All that an export holds.
#[derive(Serialize)]
pub struct Contents {
    pub summary: Summary,
    pub table: Table,
    pub plan: Option<Plan>,
    pub findings: Vec<Finding>,
}

pub fn write(contents: &Contents, format: Format, locator: &Locator) -> String {
    match format {
        Format::Csv => csv::write(&contents.table),
        Format::Markdown => markdown::write(&blocks(contents, locator)),
        Format::Html => html::write(&contents.summary.title, &blocks(contents, locator)),
        // Nothing in the published types can fail to serialise.
        Format::Json => serde_json::to_string(contents).unwrap_or_default() + "\n",
    }
}

/// A part of a report, whatever the markup.
enum Block<'a> {
    Title(&'a str),
    Heading(&'a str),
    Paragraph(String),
    List(Vec<String>),
    Table(&'a Table),
    /// A table of plain text, under its headings.
    Rows(&'static [&'static str], Vec<Vec<String>>),
}

fn blocks<'a>(contents: &'a Contents, locator: &Locator) -> Vec<Block<'a>> {
    let Contents { summary, table, plan, findings } = contents;
    let section = |heading: &'a str, items: Vec<String>| {
        if items.is_empty() { Vec::new() } else { vec![Block::Heading(heading), Block::List(items)] }
    };
    let mut blocks = vec![Block::Title(&summary.title), Block::Paragraph(summary.headline.clone())];
    blocks.push(Block::List(summary.highlights.iter().map(|each| format!("{} {}", each.name, each.text)).collect()));
    blocks.extend(section("What if", summary.changes.clone()));
    blocks.extend(section("Cautions", summary.cautions.clone()));
    blocks.extend([Block::Heading(&table.title), Block::Table(table)]);
    blocks.extend(table.notes.iter().cloned().map(Block::Paragraph));
    blocks.extend(section("Plan", plan.iter().flat_map(|plan| &plan.actions).map(action).collect()));
    let all_findings = findings.iter().chain(plan.iter().flat_map(|plan| &plan.findings));
    blocks.extend(section("Problems", all_findings.map(|each| finding(each, locator)).collect()));
    blocks.extend(section("Assumptions", summary.assumptions.iter().map(|each| each.text.clone()).collect()));
    blocks.retain(|block| !matches!(block, Block::List(items) if items.is_empty()));
    blocks
}

fn aside(before: &str, text: Option<&String>, after: &str) -> String {
    text.filter(|text| !text.is_empty()).map(|text| format!("{before}{text}{after}")).unwrap_or_default()
}

fn action(action: &Action) -> String {
    let (verb, nodes) = (action.verb.label(), aside(" (", Some(&action.nodes), ")"));
    let blocked = if action.blocked { " (blocked)" } else { "" };
    format!("{verb} {}{nodes}{}{blocked}", action.name, aside(": ", action.reason.as_ref(), ""))
}

fn finding(finding: &Finding, locator: &Locator) -> String {
    let place = finding.place.map(|place| format!("{}, line {}", locator.name(place.file), place.line));
    let (place, remedy) = (aside(" at ", place.as_ref(), ""), aside(". ", finding.remedy.as_ref(), ""));
    let message = finding.message.trim_end_matches('.');
    format!("{} {}{place}: {message}{remedy}", finding.severity.label(), finding.code)
}

fn column_heading(column: &Column) -> String {
    format!(
        "{}{}{}",
        column.name,
        aside(" on ", column.host.as_ref(), ""),
        aside(" (", column.unavailable.as_ref(), ")")
    )
}

fn row_status(row: &Row) -> String {
    format!("{}{}{}", row.status, aside(" (was ", row.before.as_ref(), ")"), aside(" (", row.doubt.as_ref(), ")"))
}

/// A cell with its verdict in words, where its text alone would not tell it.
fn cell_in_words(cell: &Cell) -> String {
    let is_told =
        matches!(cell.verdict, Verdict::Blank | Verdict::Eligible | Verdict::Outscored | Verdict::Unavailable)
            || cell.text == cell.verdict.label();
    let remarks = [
        (!is_told).then(|| cell.verdict.label().to_owned()),
        cell.range.map(|[fewest, most]| format!("{fewest} to {most}")),
        cell.current.then(|| "here now".to_owned()),
        cell.before.as_ref().filter(|&before| *before != cell.text).map(|before| format!("was {before}")),
        cell.reported.as_ref().map(|reported| format!("the cluster says {reported}")),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("{}{}", cell.text, aside(" (", Some(&remarks), ")"))
}

/// Control characters have no place in a cell or a line of any format.
fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn export(name: &str, format: Format) -> String {
        let cells = ["-INFINITY", "-100"].map(|text| Cell { text: text.into(), ..Cell::default() }).to_vec();
        let columns = [name, "birch"].map(|name| Column { name: name.into(), ..Column::default() }).to_vec();
        let table =
            Table { columns, rows: vec![Row { name: name.into(), cells, ..Row::default() }], ..Table::default() };
        let summary = Summary { title: name.into(), headline: name.into(), ..Summary::default() };
        write(&Contents { summary, table, plan: None, findings: Vec::new() }, format, &Locator::default())
    }

    #[test]
    fn no_csv_field_is_a_formula_and_numbers_stay_numbers() {
        for name in ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1"] {
            let row = format!("\"'{name}\",\"\",\"\",\"'-INFINITY\",-100\r\n");
            assert!(export(name, Format::Csv).ends_with(&row), "{name}");
        }
        assert!(export("a\",=1\n=2", Format::Csv).contains("\r\n\"a\"\",=1 =2\","));
    }

    #[test]
    fn names_make_no_html() {
        let html = export("<script>'&\"", Format::Html);
        assert!(!html.contains("<script"));
        assert_eq!(html.matches("&lt;script&gt;&#39;&amp;&quot;").count(), 5);
    }

    #[test]
    fn names_make_no_markdown() {
        let markdown = export("- [a](http://b)|<i>*\nip_db", Format::Markdown);
        assert_eq!(markdown.matches(r"\- \[a\](http\://b)\|\<i\>\* ip_db").count(), 4, "{markdown}");
    }
}

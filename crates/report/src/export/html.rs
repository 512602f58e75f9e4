//! A report as one HTML file, with no script and nothing to fetch.

use super::{Block, cell_in_words, column_heading, printable, row_status};
use crate::{Table, Verdict};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; margin: 1.5rem; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.1rem; margin-top: 2rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { border: 1px solid #8885; padding: .15rem .6rem; text-align: left; }
thead th { background: Canvas; position: sticky; top: 0; }
tbody th { font-weight: normal; }
.good { background: #2a52; font-weight: bold; } .bad { background: #d332; } .off { background: #8882; }
</style>
"#;

pub(super) fn write(title: &str, blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) => element("h1", "", text) + "\n",
        Block::Heading(text) => element("h2", "", text) + "\n",
        Block::Paragraph(text) => element("p", "", text) + "\n",
        Block::List(items) => {
            format!("<ul>\n{}</ul>\n", items.iter().map(|item| element("li", "", item) + "\n").collect::<String>())
        }
        Block::Table(each) => table(each),
        Block::Rows(headings, each) => rows(headings, each),
    };
    format!(
        "{HEAD}{}\n<main>\n{}</main>\n</html>\n",
        element("title", "", title),
        blocks.iter().map(block).collect::<String>()
    )
}

fn rows(headings: &[&str], rows: &[Vec<String>]) -> String {
    let headings: String = headings.iter().map(|heading| element("th", " scope=\"col\"", heading)).collect();
    let cells = |row: &[String]| row.iter().map(|cell| element("td", "", cell)).collect::<String>();
    let body: String = rows.iter().map(|row| format!("<tr>{}</tr>\n", cells(row))).collect();
    format!(
        "<table style=\"white-space: normal\">\n<thead><tr>{headings}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>\n"
    )
}

fn table(table: &Table) -> String {
    let headings =
        [table.corner.clone(), "status".to_owned()].into_iter().chain(table.columns.iter().map(column_heading));
    let headings: String = headings.map(|heading| element("th", " scope=\"col\"", &heading)).collect();
    let mut html = format!("<table>\n<thead><tr>{headings}</tr></thead>\n<tbody>\n");
    for row in &table.rows {
        html += "<tr>";
        html += &element("th", &format!(" scope=\"row\" style=\"padding-left: {}.6rem\"", row.depth), &row.name);
        html += &element("td", if row.outcome.is_trouble() { " class=\"bad\"" } else { "" }, &row_status(row));
        html.extend(row.cells.iter().map(|cell| element("td", class(cell.verdict), &cell_in_words(cell))));
        html += "</tr>\n";
    }
    html + "</tbody>\n</table>\n"
}

fn class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Chosen | Verdict::Promoted => " class=\"good\"",
        Verdict::Banned | Verdict::NoCapacity | Verdict::Blocked => " class=\"bad\"",
        Verdict::Unavailable => " class=\"off\"",
        _ => "",
    }
}

fn element(tag: &str, attributes: &str, text: &str) -> String {
    let mut html = format!("<{tag}{attributes}>");
    for letter in printable(text) {
        match letter {
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '&' => html += "&amp;",
            '"' => html += "&quot;",
            '\'' => html += "&#39;",
            _ => html.push(letter),
        }
    }
    html + "</" + tag + ">"
}

//! A chronicle, for a post-mortem.

use super::{Block, aside, csv, html, markdown};
use crate::{Basis, Chronicle, Citation, Format, Happening, Incident};

const TITLE: &str = "History of the cluster";

pub fn write_chronicle(chronicle: &Chronicle, format: Format) -> String {
    let headings: Vec<String> =
        chronicle.incidents.iter().map(|it| format!("{}: {}", it.from.local, it.title)).collect();
    match format {
        Format::Csv => spreadsheet(chronicle),
        Format::Markdown => markdown::write(&blocks(chronicle, &headings)),
        Format::Html => html::write(TITLE, &blocks(chronicle, &headings)),
        Format::Json => serde_json::to_string(chronicle).unwrap_or_default() + "\n",
    }
}

fn blocks<'a>(chronicle: &'a Chronicle, headings: &'a [String]) -> Vec<Block<'a>> {
    let section = |heading: &'a str, items: Vec<String>| {
        if items.is_empty() { Vec::new() } else { vec![Block::Heading(heading), Block::List(items)] }
    };
    let mut blocks = vec![Block::Title(TITLE), Block::Paragraph(chronicle.headline.clone())];
    blocks.extend(section("Impact", chronicle.downtimes.iter().map(|it| marked(&it.text, it.basis) + ".").collect()));
    for (incident, heading) in chronicle.incidents.iter().zip(headings) {
        blocks.extend([Block::Heading(heading), timeline(incident)]);
        let outages: Vec<String> = incident.outages.iter().map(|it| marked(&it.text, it.basis)).collect();
        if !outages.is_empty() {
            blocks.push(Block::Paragraph(format!("Down: {}.", outages.join("; "))));
        }
    }
    let remnants = chronicle.left_behind.iter();
    let remnants = remnants.map(|it| format!("{} ({}).{}", it.text, it.citation, aside(" ", it.remedy.as_ref(), "")));
    blocks.extend(section("Left behind", remnants.collect()));
    blocks.extend(section("Gaps in the record", chronicle.gaps.iter().map(|gap| gap.text.clone()).collect()));
    blocks.extend([Block::Heading("Sources"), Block::Paragraph(chronicle.sources.clone())]);
    blocks
}

fn timeline(incident: &Incident) -> Block<'static> {
    let row = |happening: &Happening| {
        let time = happening.time.beside(&incident.from).to_owned();
        vec![time, told(happening, Basis::Recorded), told(happening, Basis::Inferred), evidence(happening)]
    };
    let headings = &["Time", "What the record shows", "What whynode infers", "Evidence"];
    Block::Rows(headings, incident.happenings.iter().map(row).collect())
}

fn spreadsheet(chronicle: &Chronicle) -> String {
    let headings = ["incident", "time", "recorded", "inferred", "resources", "nodes", "evidence"];
    let mut sheet = csv::record(headings.into_iter().map(str::to_owned));
    for (number, incident) in (1..).zip(&chronicle.incidents) {
        for it in &incident.happenings {
            let [recorded, inferred] = [Basis::Recorded, Basis::Inferred].map(|basis| told(it, basis));
            let (resources, nodes) = (it.resources.join(" "), it.nodes.join(" "));
            let fields =
                [format!("{number}"), it.time.local.clone(), recorded, inferred, resources, nodes, evidence(it)];
            sheet += &csv::record(fields.into_iter());
        }
    }
    sheet
}

/// The sentences of a happening that have one basis.
fn told(happening: &Happening, basis: Basis) -> String {
    let mut sentences = Vec::new();
    if happening.basis == basis {
        sentences.push(format!("{}.", happening.text));
    }
    if basis == Basis::Inferred {
        sentences.extend(happening.cause.iter().map(|cause| format!("Because {cause}.")));
    }
    sentences.extend(happening.remarks.iter().filter(|it| it.basis == basis).map(|it| it.text.clone()));
    sentences.join(" ")
}

fn evidence(happening: &Happening) -> String {
    let of_remarks = happening.remarks.iter().filter_map(|remark| remark.citation.as_ref());
    let mut places: Vec<String> =
        happening.citations.iter().chain(&happening.decided_by).chain(of_remarks).map(Citation::to_string).collect();
    places.dedup();
    places.join(", ")
}

fn marked(text: &str, basis: Basis) -> String {
    if basis == Basis::Inferred { format!("{text} (inferred)") } else { text.to_owned() }
}

//! One entry for each parser of ours. The fuzz targets and the seeded property tests both call these.

use base::span::{FileId, Span};
use input::shape::Shape;
use input::{Source, xml};
use pacemaker_cib::pattern::Pattern;
use pacemaker_cib::time::{Clock, Duration, TimeZone};
use pacemaker_forms::Document;
use report::{File, Options, RedactOptions, TableQuery};
use whynode_engine::Session;

const CIB: &str = include_str!("../../fixtures/cluster.xml");
const NODES: &str = include_str!("../../fixtures/nodes.json");

/// Decoding, wrappings, XML, the upgrade, and the Pacemaker text forms. Every span must be a range of the text.
pub fn input(bytes: &[u8]) {
    let Ok(text) = input::decode(bytes, FileId(0)) else { return };
    if let Err(refusal) = xml::parse(&text, FileId(0)) {
        check(&text, refusal.span);
    }
    match input::load(&[&text]) {
        Err(refusal) => check(&text, refusal.span),
        Ok(input::Input::Pacemaker(found)) => match pacemaker_forms::read(found, None) {
            Ok(reading) => check_cibs(&text, &reading.cibs),
            Err(refusal) => check(&text, refusal.span),
        },
        Ok(input::Input::Swarm(sources, _)) => assert!(sources.iter().all(|source| source.text.len() <= text.len())),
    }
}

pub fn crmsh(bytes: &[u8]) {
    text_form(Shape::Crmsh, bytes);
}

pub fn pcs_config(bytes: &[u8]) {
    text_form(Shape::PcsConfig, bytes);
}

pub fn pcs_commands(bytes: &[u8]) {
    text_form(Shape::PacemakerCommands, bytes);
}

/// One reader by itself, so that it also meets text that would not be recognised as its form.
fn text_form(shape: Shape, bytes: &[u8]) {
    let source = Source { file: FileId(0), text: String::from_utf8_lossy(bytes).into_owned() };
    match pacemaker_forms::piece_of_text(shape, &source)
        .and_then(|piece| pacemaker_forms::assemble(piece).map(|cib| vec![cib]))
    {
        Ok(cibs) => check_cibs(&source.text, &cibs),
        Err(refusal) => check(&source.text, refusal.span),
    }
}

fn check(text: &str, span: Span) {
    assert!(span.is_nowhere() || text.get(span.bytes()).is_some(), "{span:?} is not in the text");
}

fn check_cibs(text: &str, cibs: &[Document]) {
    for cib in cibs {
        cib.diagnostics.iter().for_each(|diagnostic| check(text, diagnostic.span));
        cib.root.descendants().for_each(|element| check(text, element.span));
    }
}

/// Status output and scores, beside the configuration that they are about.
pub fn status(bytes: &[u8]) {
    let configuration = CIB.split("<status").next().unwrap_or_default().to_owned() + "</cib>";
    answer(&[File::new("cib", configuration), File::new("status", bytes)]);
}

/// Any Pacemaker form, through the scheduler.
pub fn pacemaker(bytes: &[u8]) {
    answer(&[File::new("cib", bytes)]);
}

/// Any Swarm form, through the scheduler.
pub fn swarm(bytes: &[u8]) {
    answer(&[File::new("nodes", NODES), File::new("more", bytes)]);
    answer(&[File::new("alone", bytes)]);
}

/// The search for secrets and hosts, in any form.
pub fn redact(bytes: &[u8]) {
    let _ = whynode_engine::redact(
        &[File::new("input", bytes)],
        &RedactOptions { rename: bytes.len().is_multiple_of(2), ..RedactOptions::default() },
    );
}

/// Dates, durations, time zones and patterns.
pub fn values(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (first, second) = text.split_once('\n').unwrap_or((&text, "ip-web-1"));
    if let Ok(clock) = Clock::parse(first, TimeZone::parse(second).ok()) {
        let _ = clock.local();
    }
    let _ = Duration::parse(first).map(Duration::interval_seconds);
    if let Ok(pattern) = Pattern::compile(first) {
        let _ = pattern.matches(second).map(|submatches| submatches.expand("%0-%1-%9"));
    }
}

fn answer(files: &[File]) {
    let options = Options { time: Some("2025-03-12 12:00:00Z".into()), ..Options::default() };
    let Ok(session) = Session::open(files, &options) else { return };
    let _ = (session.summary(), session.table(&TableQuery::default()), session.check());
    let _ = (session.scores(), session.plan(), session.verify());
}

//! One entry for each kind of reader of ours. The fuzzer and the seeded property tests both call these.

use std::io::Cursor;
use std::ops::ControlFlow;

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::shape::Shape;
use input::{Source, xml};
use pacemaker_cib::pattern::Pattern;
use pacemaker_cib::time::{Clock, Duration, TimeZone};
use pacemaker_forms::Document;
use pacemaker_logs::Log;
use report::{Change, ChronicleQuery, EventKind, File, Options, RedactOptions, Refusal, TableQuery, TestOptions};
use whynode_engine::{Archive, ArchiveReader, Session};

pub type Target = fn(&[u8]);

/// Each has its seeds in `fixtures/seeds/NAME`.
pub const TARGETS: &[(&str, Target)] = &[
    ("archive", archive),
    ("containers", containers),
    ("crmsh", crmsh),
    ("environment", environment),
    ("input", input),
    ("logs", logs),
    ("pacemaker", pacemaker),
    ("pcs_commands", pcs_commands),
    ("pcs_config", pcs_config),
    ("redact", redact),
    ("requirements", requirements),
    ("role", role),
    ("script", script),
    ("status", status),
    ("swarm", swarm),
    ("swarm_changes", swarm_changes),
    ("terminal", terminal),
    ("values", values),
];

const CIB: &str = include_str!("../../fixtures/cluster.xml");
const CRMSH: &str = include_str!("../../fixtures/cluster.crm");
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

fn crmsh(bytes: &[u8]) {
    text_form(Shape::Crmsh, bytes);
}

fn pcs_config(bytes: &[u8]) {
    text_form(Shape::PcsConfig, bytes);
}

fn pcs_commands(bytes: &[u8]) {
    text_form(Shape::PacemakerCommands, bytes);
}

/// One reader by itself, so that it also meets text that would not be recognised as its form.
fn text_form(shape: Shape, bytes: &[u8]) {
    let source = source(bytes);
    check_outcome(&source, pacemaker_forms::piece_of_text(shape, &source).and_then(pacemaker_forms::assemble));
}

fn source(bytes: &[u8]) -> Source {
    Source { file: FileId(0), text: String::from_utf8_lossy(bytes).into_owned() }
}

fn check_outcome(source: &Source, outcome: Result<Document, Diagnostic>) {
    match outcome {
        Ok(cib) => check_cibs(&source.text, &[cib]),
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

/// What a terminal showed or a guide says: escapes, pagers, prompts and margins, and what an editor makes of it.
fn terminal(bytes: &[u8]) {
    input(bytes);
    whynode_engine::receive([File::new("held", CRMSH)], [File::new("new", bytes)]);
}

/// Shell scripts and guides with the commands of pcs, crmsh and Pacemaker's own tools, applied to a configuration.
fn script(bytes: &[u8]) {
    answer(&[File::new("cluster", CRMSH), File::new("script", bytes)]);
}

/// The language of requirements: as a file, as lines, and tried against a crash.
fn requirements(bytes: &[u8]) {
    let source = source(bytes);
    let Some(entries) = input::requirement_file::read(&source.text, source.file) else { return };
    for entry in entries {
        check(&source.text, entry.map_or_else(|refusal| refusal.span, |requirement| requirement.span));
    }
    let lines: Vec<String> = source.text.lines().map(String::from).collect();
    let files = [File::new("cluster", CRMSH), File::new("requirements", bytes)];
    let Ok(session) = Session::open(files, &options()) else { return };
    let _ = session.vet(&lines);
    let test = TestOptions { events: vec![EventKind::Crash], ..TestOptions::default() };
    let _ = session.test(&test, &mut |_| ControlFlow::Continue(()));
}

/// The variables of Ansible's role, with their Jinja.
fn role(bytes: &[u8]) {
    let source = source(bytes);
    match pacemaker_forms::read_roles(std::slice::from_ref(&source), &Default::default()) {
        Ok(readings) => {
            for reading in readings {
                check_outcome(&source, pacemaker_forms::assemble(reading.into()));
            }
        }
        Err(refusal) => check(&source.text, refusal.span),
    }
}

/// corosync.conf, SBD's settings and what the tools print of them: by themselves, and deciding a split.
fn environment(bytes: &[u8]) {
    let source = source(bytes);
    if let Err(refusal) = pacemaker_forms::read_environment(&source) {
        return check(&source.text, refusal.span);
    }
    let Ok(mut session) = Session::open([File::new("cluster", CRMSH), File::new("more", bytes)], &options()) else {
        return;
    };
    let _ = (session.check(), session.what_if(&[Change::Split { nodes: vec!["quince".into()] }]), session.summary());
}

/// What is understood of a log reads back as itself, since that is all that a redacted archive keeps of it.
fn logs(bytes: &[u8]) {
    let read = |text: &str| {
        let mut log = Log::default();
        (1..).zip(text.lines()).for_each(|(number, line)| log.read(number, line));
        log
    };
    let log = read(&String::from_utf8_lossy(bytes));
    assert_eq!(read(&log.rewritten(&str::to_owned)), log);
}

/// tar, zip, the four codecs and supportconfig's sections, as a file and as a pipe.
fn containers(bytes: &[u8]) {
    Archive::opens(bytes);
    let _ = read_archive(|reader| reader.add("given", None, Cursor::new(bytes)));
    let _ = read_archive(|reader| reader.add_stream("piped", None, bytes));
}

/// The members of a report, as [`files`]: their names, their series, its story, and its redaction.
fn archive(bytes: &[u8]) {
    let add = |reader: &mut ArchiveReader, file: File| reader.add_member(&file.name, None, Cursor::new(file.bytes));
    let Ok(archive) = read_archive(|reader| files(bytes).into_iter().try_for_each(|file| add(reader, file))) else {
        return;
    };
    let options = Options::default();
    let _ = archive.snapshot(Some("12:00"), &options);
    let _ = archive.chronicle(&ChronicleQuery::default(), &options, &mut |_| ());
    // These cost the most, so each takes its turn.
    match bytes.len() % 8 {
        0 => _ = archive.diff(None, None, &options, &mut |_| (), &mut |_| ()),
        1 => _ = archive.redact(&RedactOptions { rename: true, ..RedactOptions::default() }, &mut |_| ()),
        _ => {}
    }
}

fn read_archive(add: impl FnOnce(&mut ArchiveReader) -> Result<(), Refusal>) -> Result<Archive, Refusal> {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    add(&mut reader)?;
    reader.finish()
}

/// A running swarm and what changes it, as [`files`]: stacks and overlays, task lists, volumes and scripts.
fn swarm_changes(bytes: &[u8]) {
    let files = [vec![File::new("nodes", NODES)], files(bytes)].concat();
    let Ok(session) = Session::open(files, &options()) else { return };
    let _ = (session.summary(), session.check(), session.placement(), session.rollout(None));
}

/// Several files in one text, each under a line `== NAME`.
fn files(bytes: &[u8]) -> Vec<File> {
    let text = String::from_utf8_lossy(bytes);
    let parts = text.trim_start_matches("== ").split("\n== ").filter_map(|part| part.split_once('\n'));
    parts.map(|(name, content)| File::new(name, content)).collect()
}

/// Status output and scores: beside the configuration that they are about, and alone.
fn status(bytes: &[u8]) {
    let configuration = CIB.split("<status").next().unwrap_or_default().to_owned() + "</cib>";
    answer(&[File::new("cib", configuration), File::new("status", bytes)]);
    answer(&[File::new("alone", bytes)]);
}

/// Any Pacemaker form, through the scheduler.
fn pacemaker(bytes: &[u8]) {
    answer(&[File::new("cib", bytes)]);
}

/// Any Swarm form, through the scheduler.
fn swarm(bytes: &[u8]) {
    answer(&[File::new("nodes", NODES), File::new("more", bytes)]);
    answer(&[File::new("alone", bytes)]);
}

/// The search for secrets and hosts, in any form.
fn redact(bytes: &[u8]) {
    let _ = whynode_engine::redact(
        &[File::new("input", bytes)],
        &RedactOptions { rename: bytes.len().is_multiple_of(2), ..RedactOptions::default() },
    );
}

/// Dates, durations, time zones and patterns.
fn values(bytes: &[u8]) {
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

fn options() -> Options {
    Options { time: Some("2025-03-12 12:00:00Z".into()), ..Options::default() }
}

fn answer(files: &[File]) {
    let Ok(session) = Session::open(files, &options()) else { return };
    let _ = (session.summary(), session.table(&TableQuery::default()), session.check());
    let _ = (session.scores(), session.plan(), session.verify());
}

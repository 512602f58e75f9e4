//! A sample of each form, and ways to read and to maltreat one.

mod prompts;
mod reception;
mod refusals;
mod wrappings;

use std::io::Write;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::FileId;
use input::element::Element;
use input::{Source, decode};

pub const CIB: &str = include_str!("../../../fixtures/cluster.xml");
pub const STATUS: &str = include_str!("../../../fixtures/status.txt");
pub const SCORES: &str = include_str!("../../../fixtures/scores.txt");
pub const CRMSH: &str = include_str!("../../../fixtures/cluster.crm");
pub const PCS_CONFIG: &str = include_str!("../../../fixtures/pcs-config.txt");
pub const PCS_COMMANDS: &str = include_str!("../../../fixtures/pcs-commands.txt");
pub const NODES: &str = include_str!("../../../fixtures/nodes.json");
pub const NODE_LS: &str = include_str!("../../../fixtures/node-ls.txt");
pub const NODE_PRETTY: &str = include_str!("../../../fixtures/node-pretty.txt");
pub const STACK: &str = include_str!("../../../fixtures/stack.yml");
pub const SERVICE_CREATE: &str = include_str!("../../../fixtures/service-create.txt");
pub const CONSTRAINTS: &str = include_str!("../../../fixtures/constraints.txt");

/// The CIB without its status.
pub fn configuration() -> &'static str {
    section(CIB, "configuration")
}

pub fn section<'a>(cib: &'a str, name: &str) -> &'a str {
    let end = format!("</{name}>");
    &cib[cib.find(&format!("<{name}>")).unwrap()..cib.find(&end).unwrap() + end.len()]
}

/// Each form, with a file that it needs beside it.
fn forms() -> Vec<(&'static str, &'static str)> {
    vec![
        (CIB, ""),
        (section(CIB, "constraints"), ""),
        (CRMSH, ""),
        (PCS_CONFIG, ""),
        (PCS_COMMANDS, ""),
        (STATUS, configuration()),
        (SCORES, CIB),
        (NODES, STACK),
        (NODE_LS, CONSTRAINTS),
        (NODE_PRETTY, CONSTRAINTS),
        (STACK, NODES),
        (SERVICE_CREATE, NODES),
        (CONSTRAINTS, NODES),
    ]
}

fn outline(element: &Element) -> String {
    let attributes: String = element.attributes.iter().map(|a| format!(" {}={}", a.name, a.value)).collect();
    format!("({}{attributes}{})", element.name, element.children.iter().map(outline).collect::<String>())
}

#[derive(Debug)]
pub enum Input {
    Pacemaker(pacemaker_forms::Reading),
    Swarm(Vec<Source>, Vec<Diagnostic>),
}

/// Goes on to read Pacemaker's forms, where wrappings must not show either.
pub fn load(texts: &[&str]) -> Result<Input, Diagnostic> {
    Ok(match input::load(texts)? {
        input::Input::Pacemaker(input) => Input::Pacemaker(pacemaker_forms::read(input, None)?),
        input::Input::Swarm(sources, diagnostics) => Input::Swarm(sources, diagnostics),
    })
}

fn read(files: &[&[u8]]) -> Result<Input, Diagnostic> {
    // An empty one stands for no file, beside a form that needs none.
    let texts = files
        .iter()
        .filter(|bytes| !bytes.is_empty())
        .map(|&bytes| decode(bytes, FileId(0)))
        .collect::<Result<Vec<String>, Diagnostic>>()?;
    load(&texts.iter().map(String::as_str).collect::<Vec<&str>>())
}

/// All that the schedulers get to see, less places and spacing.
fn meaning(files: &[&[u8]]) -> Vec<String> {
    let words = |source: &Source| source.text.split_whitespace().collect::<Vec<&str>>().join(" ");
    match read(files) {
        Ok(Input::Pacemaker(input)) => {
            input.cibs.iter().map(|cib| outline(&cib.root)).chain(input.scores.iter().map(words)).collect()
        }
        Ok(Input::Swarm(sources, _)) => sources.iter().map(words).collect(),
        Err(refusal) => panic!("{refusal:?} in:\n{}", String::from_utf8_lossy(files[0])),
    }
}

fn prefixed(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The text on one line, on one line with single spaces, and without its indentation.
pub fn flattened(text: &str) -> [String; 3] {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    [text.replace('\n', " "), text.split_whitespace().collect::<Vec<&str>>().join(" "), lines.join("\n")]
}

/// As a mail program wraps it: at a space, and without indenting the rest.
pub fn wrapped(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for mut line in text.lines() {
        while let Some(space) = line.get(..=width).and_then(|start| start.rfind(' ')) {
            wrapped.extend([&line[..space], "\n"]);
            line = &line[space + 1..];
        }
        wrapped.extend([line, "\n"]);
    }
    wrapped
}

fn refusal(text: &str) -> (&'static str, usize) {
    let refusal = load(&[text]).unwrap_err();
    (refusal.code, refusal.span.bytes().start)
}

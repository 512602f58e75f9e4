//! From text to a cluster: every form in which people have their nodes, services and tasks.

mod assemble;
mod command;
mod deployment;
mod duration;
mod flag_values;
pub mod flags;
mod inspect;
mod instruction;
pub mod json;
pub mod labels;
mod listing;
mod nodes;
mod only;
mod outline;
mod overlay;
mod pieces;
mod ports;
pub mod pretty;
pub mod pretty_service;
mod running;
mod schema;
mod script;
mod selection;
mod settings;
mod shell;
mod spec;
mod stack;
mod stack_name;
mod template;
mod validate;
mod variables;
mod volumes;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::Source;
use input::shape::Shape;
use pieces::Pieces;
pub use pieces::shape;
use report::{Content, Options};
use variables::{Lack, Variables};

pub use self::outline::outline;
use crate::model::cluster::Cluster;
use crate::model::script::Step;

#[derive(Clone, Debug)]
pub struct SwarmReading {
    /// The swarm as the input finds it.
    pub cluster: Cluster,
    /// What its stack files and commands then do.
    pub script: Vec<Step>,
    /// The name that a stack is taken to have, after the services that run already.
    pub guessed_stack: Option<Text>,
    /// The variables that the input uses, in order of first use.
    pub variables: Vec<Text>,
    pub notes: Vec<Diagnostic>,
}

/// `file_names` go by the files' IDs. They tell which files a `docker stack deploy` means.
pub fn read(sources: &[Source], file_names: &[&str], options: &Options) -> Result<SwarmReading, Diagnostic> {
    let mut pieces = Pieces { variables: Variables::new(&options.variables), ..Pieces::default() };
    let added = sources.iter().try_for_each(|source| pieces.add(source));
    added
        .and_then(|()| assemble::assemble(pieces, file_names, options))
        .and_then(|reading| refuse_failed_inspection(sources, &reading).map(|()| reading))
        .map_err(|refusal| name_all_unset(refusal, sources, options))
}

/// Docker prints `[]` when it fails to inspect. In place of the nodes that gives an answer which nobody takes for good
/// news. In place of services it would read as nothing to lose.
fn refuse_failed_inspection(sources: &[Source], reading: &SwarmReading) -> Result<(), Diagnostic> {
    let Some(source) = sources.iter().find(|source| source.text.trim() == "[]") else { return Ok(()) };
    if reading.cluster.nodes.is_empty() && !(reading.cluster.services.is_empty() && reading.script.is_empty()) {
        return Ok(());
    }
    let start = source.text.len() - source.text.trim_start().len();
    let message = "this list is empty, as docker prints it when it fails to inspect";
    Err(Diagnostic::error("empty-input", Span::new(source.file, start..start + 2), message)
        .with_remedy("See why the command failed, or leave its output out."))
}

/// Reading stops at the first unset variable. Naming all of them saves the user a run for each.
fn name_all_unset(mut refusal: Diagnostic, sources: &[Source], options: &Options) -> Diagnostic {
    if let (variables::REQUIRED, Some(remedy)) = (refusal.code, &mut refusal.remedy) {
        let mut variables = gather(sources, Variables::new(&options.variables));
        variables.uses.retain(|used| used.lack == Some(Lack::Value));
        let names = variables.names();
        if names.len() > 1 {
            *remedy += &format!(" These have no value: {}", names.join(" "));
        }
    }
    refusal
}

/// What a source is about, judged by how it begins. It need not be sound.
pub fn content(source: &Source) -> Content {
    let mut words = source.text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(1000);
    let telling = |word: &str| match word {
        "HOSTNAME" | "Hostname" | "Availability" => Some(Content::Nodes),
        "NODE" | "CurrentState" | "ServiceID" | "ContainerSpec" => Some(Content::Tasks),
        "REPLICAS" | "TaskTemplate" | "services" | "node" | "Service" => Some(Content::Services),
        "ClusterVolume" | "Mountpoint" => Some(Content::Volumes),
        _ => None,
    };
    match shape(source) {
        Shape::Json | Shape::DockerTable | Shape::DockerPretty => words.find_map(telling).unwrap_or(Content::Nodes),
        Shape::DockerLabels => Content::Nodes,
        _ => Content::Services,
    }
}

/// The variables that sources use, even if they are refused for want of values.
pub fn variables(sources: &[Source]) -> Vec<Text> {
    gather(sources, Variables::default()).names()
}

fn gather(sources: &[Source], variables: Variables) -> Variables {
    let mut pieces = Pieces { variables, ..Pieces::default() };
    // Faults are for `read` to report.
    for source in sources {
        drop(pieces.add(source));
    }
    pieces.variables.assigned.clear();
    pieces.stacks.iter_mut().for_each(|stack| drop(pieces.variables.expand_all(stack)));
    pieces.variables
}

/// Each line that is not blank, without the space around it.
pub fn lines(source: &Source) -> impl Iterator<Item = (&str, Span)> {
    let mut end = 0;
    source.text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let (start, words) = (end - line.trim_start().len(), line.trim());
        (!words.is_empty()).then(|| (words, Span::new(source.file, start..start + words.len())))
    })
}

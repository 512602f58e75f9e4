//! Hands each form to its reader, and gathers what they find.

use base::diagnostic::Diagnostic;
use base::limits::{
    CLUSTER_VOLUMES, DOCKER_COMMANDS, NODE_UPDATE_WORDS, PARTS, STACK_FILES, SWARM_LABELS, SWARM_NODES, SWARM_PORTS,
    SWARM_SERVICES, SWARM_TASKS, TEXT_LINES, YAML_VALUES,
};
use base::span::Span;
use input::Source;
use input::docker::Verb;
use input::script_line::opens_script;
use input::shape::Shape;
use input::value::{DataKind, Value};

use crate::model::node::Node;
use crate::model::service::Written;
use crate::model::volume::Volume;
use crate::read::inspect::Inspected;
use crate::read::instruction::{Action, Instruction, Invocation, skipped};
use crate::read::json::{self, JsonPart};
use crate::read::labels::{self, ListedLabels};
use crate::read::listing::{self, ListedTask, Listing};
use crate::read::shell::Shell;
use crate::read::variables::{Variables, blame};
use crate::read::{inspect, lines, pretty, volumes};

/// All that the files hold, before it is put together.
#[derive(Default)]
pub(super) struct Pieces {
    /// Each with the number of the listing that it came in.
    pub nodes: Vec<(usize, Node)>,
    pub labels: Vec<ListedLabels>,
    pub inspected: Vec<Inspected>,
    pub instructions: Vec<Instruction>,
    pub volumes: Vec<Volume>,
    pub stacks: Vec<Value>,
    pub tasks: Vec<ListedTask>,
    pub constraints: Vec<Written>,
    pub variables: Variables,
    pub notes: Vec<Diagnostic>,
    pub listings: usize,
    pub tally: InputSize,
}

/// What the limits count, over all files.
#[derive(Default)]
pub(super) struct InputSize {
    labels: usize,
    ports: usize,
    created: usize,
    deployments: usize,
    stack_values: usize,
    words: usize,
    node_update_words: usize,
}

/// The form that a source is read as.
pub fn shape(source: &Source) -> Shape {
    let text = source.text.trim_start();
    if text.starts_with(['[', '{']) {
        return Shape::Json;
    }
    let first_line = text.lines().next().unwrap_or("").trim_end();
    Shape::begun_by(first_line).unwrap_or(if opens_script(first_line) { Shape::DockerCommands } else { Shape::Yaml })
}

impl Pieces {
    pub(super) fn add(&mut self, source: &Source) -> Result<(), Diagnostic> {
        self.listings += 1;
        match shape(source) {
            Shape::Json => json::read_parts(source, &mut |part| match part {
                JsonPart::Listing => {
                    self.listings += 1;
                    Ok(())
                }
                JsonPart::Value(value) => self.add_json(value),
            })?,
            Shape::DockerTable => self.add_table(source)?,
            Shape::DockerPretty => {
                let (nodes, services) = pretty::read(source, &mut self.notes)?;
                self.inspected.extend(services);
                self.add_nodes(nodes)?;
            }
            Shape::DockerLabels => self.labels.extend(labels::read(source, &mut self.notes)?),
            Shape::DockerCommands => self.add_commands(source)?,
            Shape::Constraints => {
                for (line, span) in lines(source).filter(|(line, _)| !line.starts_with('#')) {
                    self.constraints.push(Written::new(bare_constraint(line), span));
                    TEXT_LINES.check(self.constraints.len(), span)?;
                }
            }
            _ => self.add_stack(input::yaml::read(source)?)?,
        }
        self.check_size()
    }

    /// Refuses a flood while it is still being read.
    fn check_size(&self) -> Result<(), Diagnostic> {
        let services = self.inspected.len();
        self.inspected.last().map_or(Ok(()), |last| SWARM_SERVICES.check(services, last.spec.service.span))?;
        self.labels.last().map_or(Ok(()), |last| SWARM_NODES.check(self.labels.len(), last.span))?;
        self.volumes.last().map_or(Ok(()), |last| CLUSTER_VOLUMES.check(self.volumes.len(), last.span))?;
        self.tasks.last().map_or(Ok(()), |last| SWARM_TASKS.check(self.tasks.len(), last.span))
    }

    fn add_node(&mut self, node: Node) -> Result<(), Diagnostic> {
        SWARM_NODES.check(self.nodes.len() + 1, node.span)?;
        self.tally.labels +=
            node.labels.iter().chain(&node.engine_labels).map(|labels| labels.pairs().len()).sum::<usize>();
        SWARM_LABELS.check(self.tally.labels, node.span)?;
        self.nodes.push((self.listings, node));
        Ok(())
    }

    fn add_nodes(&mut self, nodes: Vec<Node>) -> Result<(), Diagnostic> {
        nodes.into_iter().try_for_each(|node| self.add_node(node))
    }

    fn add_stack(&mut self, document: Value) -> Result<(), Diagnostic> {
        STACK_FILES.check(self.stacks.len() + 1, document.span)?;
        self.tally.stack_values += document.size();
        YAML_VALUES.check(self.tally.stack_values, document.span)?;
        self.stacks.push(document);
        Ok(())
    }

    fn add_json(&mut self, value: Value) -> Result<(), Diagnostic> {
        if let DataKind::List(items) = value.kind {
            self.listings += usize::from(items.len() > 1);
            return items.into_iter().try_for_each(|item| self.add_json(item));
        }
        let (has, spec) = (|key| value.entry(key).is_some(), value.get("Spec"));
        if value.as_text().is_some_and(|text| text.contains('=')) {
            self.constraints.push(value.written()?);
        } else if has("TaskTemplate") || spec.get("TaskTemplate").is_set() {
            self.inspected.push(inspect::service(&value)?);
        } else if volumes::is_volume(&value) {
            self.volumes.extend(volumes::inspected(&value)?);
        } else if has("ServiceID") && has("DesiredState") {
            self.tasks.push(listing::inspected_task(&value)?);
        } else if has("CurrentState") {
            self.tasks.push(listing::task_object(&value)?);
        } else if has("Hostname") && has("Availability") {
            self.add_node(listing::node_object(&value)?)?;
        } else if value.get("Description").get("Hostname").is_set() || spec.get("Availability").is_set() {
            self.add_node(inspect::node(&value)?)?;
        } else if has("services") {
            self.add_stack(value)?;
        } else if has("Replicas") && has("Mode") {
            self.note_service_list(value.span);
        } else {
            let message = "this JSON is not a node, a service, a task or a volume";
            let remedy = "Give the output of `docker node inspect`, `docker service inspect` or `docker service ps`.";
            return Err(Diagnostic::error("swarm-form-unsupported", value.span, message).with_remedy(remedy));
        }
        self.check_size()
    }

    fn add_table(&mut self, source: &Source) -> Result<(), Diagnostic> {
        match listing::table(source)? {
            Listing::Nodes(nodes) => self.add_nodes(nodes)?,
            Listing::Tasks(tasks) => self.tasks.extend(tasks),
            Listing::Services(heading) => self.note_service_list(heading),
        }
        Ok(())
    }

    fn note_service_list(&mut self, span: Span) {
        const CODE: &str = "swarm-service-list";
        if self.notes.last().is_none_or(|note| note.code != CODE) {
            let note =
                Diagnostic::warning(CODE, span, "`docker service ls` shows no placement settings, so it is not used");
            self.notes.push(note.with_remedy("Give `docker service inspect $(docker service ls -q)` instead."));
        }
    }

    fn add_commands(&mut self, source: &Source) -> Result<(), Diagnostic> {
        let mut shell = Shell::new(source, &mut self.tally.words, &mut self.variables);
        while let Some(words) = shell.command()? {
            let found = Verb::find(words.iter().map(|word| word.text.as_str()));
            let (opening, arguments) = words.split_at(found.map_or(1, |(_, arguments)| arguments));
            let span = Span { end: opening[opening.len() - 1].span.end.max(words[0].span.end), ..words[0].span };
            let Some((verb, _)) = found else {
                self.notes.push(skipped(span, "this is no docker command that changes a service, node or volume"));
                PARTS.check(self.notes.len(), span)?;
                continue;
            };
            if matches!(verb, Verb::UpdateNode | Verb::PromoteNodes | Verb::DemoteNodes | Verb::RemoveNodes) {
                self.tally.node_update_words += words.len();
                NODE_UPDATE_WORDS.check(self.tally.node_update_words, span)?;
            }
            let invocation = Invocation { verb, opening, arguments, uses: shell.uses(), span };
            for mut action in invocation.actions(&mut self.notes).map_err(|refusal| blame(shell.uses(), refusal))? {
                match &mut action {
                    Action::Create(spec) => {
                        self.tally.ports += spec.service.ports.len();
                        self.tally.created += 1;
                    }
                    Action::Deploy(command) => {
                        for (name, value) in shell.environment() {
                            command.environment.entry(name).or_insert(value);
                        }
                        self.tally.deployments += 1;
                    }
                    _ => {}
                }
                self.instructions.push(Instruction { action, span });
                SWARM_PORTS.check(self.tally.ports, span)?;
                SWARM_SERVICES.check(self.tally.created, span)?;
                STACK_FILES.check(self.tally.deployments, span)?;
                DOCKER_COMMANDS.check(self.instructions.len(), span)?;
            }
            PARTS.check(self.notes.len(), span)?;
        }
        self.notes.extend(shell.doubts.into_iter().take(PARTS.most));
        Ok(())
    }
}

/// The constraint on a line, which may be quoted, a YAML item or a `--constraint` flag.
fn bare_constraint(line: &str) -> &str {
    let line = line.split(" #").next().unwrap_or(line).trim_end().trim_end_matches(" \\");
    let line =
        ["- ", "--constraint=", "--constraint "].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line).trim();
    let unquoted = |quote: &char| line.trim_end_matches(',').strip_prefix(*quote)?.strip_suffix(*quote);
    ['"', '\''].iter().find_map(unquoted).unwrap_or(line)
}

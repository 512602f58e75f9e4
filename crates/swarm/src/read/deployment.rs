//! Which stack files are deployed together, under which name, and by which command.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{STACK_FILES, SWARM_NAME, YAML_VALUES};
use base::span::Span;
use input::value::Value;
use itertools::Itertools;
use report::Options;
use rustc_hash::FxHashSet;

use crate::model::volume::Volume;
use crate::read::instruction::{Action, DeployCommand, Instruction};
use crate::read::spec::Spec;
use crate::read::variables::{Variables, blame};
use crate::read::{overlay, stack, validate, volumes};

/// The files of one `docker stack deploy`, whether or not that command is given.
pub(super) struct Deployment {
    pub command: DeployCommand,
    /// The position of its command among the instructions.
    pub instruction: Option<usize>,
    /// That of its command, or else where its first file begins.
    pub span: Span,
    /// Positions among the stack files.
    documents: Vec<usize>,
}

/// A deployment's files, laid over one another.
pub(super) struct Merged {
    pub document: Value,
    /// The places of the variables that have no value.
    unknown: FxHashSet<Span>,
}

/// Every stack file is in at least one. `file_names` go by [`base::span::FileId`].
pub(super) fn group(
    documents: &[Value],
    instructions: &[Instruction],
    file_names: &[&str],
    options: &Options,
) -> Result<Vec<Deployment>, Diagnostic> {
    let file = |document: usize| documents[document].span.file.0 as usize;
    let given_name = |document: usize| {
        options.stacks.iter().filter(move |it| it.file == file(document) && !it.name.is_empty()).map(|it| &it.name)
    };
    let default_name = options.stack.as_deref().filter(|name| !name.is_empty());
    let commands = instructions.iter().enumerate().filter_map(|(at, instruction)| match &instruction.action {
        Action::Deploy(command) => Some((at, command, instruction.span)),
        _ => None,
    });
    let mut deployments = Vec::new();
    for (at, command, span) in commands {
        STACK_FILES.check(deployments.len() + command.files.len(), span)?;
        let of_stack = |&document: &usize| given_name(document).any(|name| command.stack.as_deref() == Some(name));
        let mut own = command.files.iter().flat_map(|path| named(path, documents, file_names)).collect_vec();
        if own.is_empty() {
            own = (0..documents.len()).filter(of_stack).collect();
        }
        deployments.push(Deployment { command: command.clone(), instruction: Some(at), span, documents: own });
    }
    let is_loose = |deployments: &[Deployment], document: usize| {
        given_name(document).next().is_none() && !deployments.iter().any(|it| it.documents.contains(&document))
    };
    let loose = (0..documents.len()).filter(|&document| is_loose(&deployments, document)).collect_vec();
    share_out(&loose, &mut deployments);
    // What the user says of a file outweighs what a script does.
    let has_one_name = deployments.iter().map(|it| &it.command.stack).all_equal();
    for deployment in &mut deployments {
        let names = || deployment.documents.first().into_iter().flat_map(|&first| given_name(first));
        let is_confirmed = names().any(|name| deployment.command.stack.as_deref() == Some(name));
        let name = names().next().map(String::as_str).or(default_name.filter(|_| has_one_name));
        if let (Some(name), false) = (name, is_confirmed) {
            deployment.command.stack = Some(name.into());
        }
    }
    for (document, value) in documents.iter().enumerate() {
        let unnamed = is_loose(&deployments, document).then_some(default_name);
        for name in given_name(document).map(|name| Some(name.as_str())).chain(unnamed) {
            let is_namesake = |it: &Deployment| it.command.stack.as_deref() == name;
            if deployments.iter().any(|it| is_namesake(it) && it.documents.contains(&document)) {
                continue;
            }
            if let Some(earlier) = deployments.iter_mut().find(|it| is_namesake(it) && it.instruction.is_none()) {
                earlier.documents.push(document);
            } else {
                let command = DeployCommand { stack: name.map(Text::from), ..DeployCommand::default() };
                deployments.push(Deployment {
                    command,
                    instruction: None,
                    span: value.span,
                    documents: vec![document],
                });
                STACK_FILES.check(deployments.len(), value.span)?;
            }
        }
    }
    let mut values = 0;
    for &document in deployments.iter().flat_map(|it| &it.documents) {
        values += documents[document].size();
        YAML_VALUES.check(values, documents[document].span)?;
    }
    Ok(deployments)
}

/// The stack files in the file whose name shares the most of its end with a path.
fn named(path: &str, documents: &[Value], file_names: &[&str]) -> Vec<usize> {
    let shared = |document: &Value| {
        let name = file_names.get(document.span.file.0 as usize).copied().unwrap_or("");
        name.rsplit(['/', '\\']).zip(path.rsplit(['/', '\\'])).take_while(|(own, wanted)| own == wanted).count()
    };
    let most = documents.iter().map(shared).max().unwrap_or(0);
    documents.iter().positions(|document| most > 0 && shared(document) == most).collect()
}

/// A pasted stack file has no name. It goes to the commands that lack their files, if that can be done in only one way.
fn share_out(loose: &[usize], deployments: &mut [Deployment]) {
    let mut lacking = deployments.iter_mut().filter(|it| it.documents.is_empty()).collect_vec();
    let paths = lacking.iter().flat_map(|it| &it.command.files).unique().cloned().collect_vec();
    let is_one_command = lacking.iter().map(|it| (&it.command.stack, &it.command.files)).all_equal();
    for deployment in &mut lacking {
        if is_one_command {
            deployment.documents = loose.to_vec();
        } else if paths.len() == loose.len() {
            let document = |path: &Text| Some(loose[paths.iter().position(|known| known == path)?]);
            deployment.documents = deployment.command.files.iter().filter_map(document).collect();
        }
    }
}

impl Deployment {
    /// Whether its command names more files than were found for it.
    pub(super) fn lacks_files(&self) -> bool {
        self.documents.len() < self.command.files.len()
    }

    /// Nothing if none of its files is given.
    pub(super) fn merge(
        &self,
        documents: &[Value],
        variables: &mut Variables,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Merged>, Diagnostic> {
        variables.assigned.clone_from(&self.command.environment);
        let first_use = variables.uses.len();
        let mut merged: Option<Value> = None;
        for document in self.documents.iter().map(|&document| &documents[document]) {
            let mut document = stack::complete_fragment(document).unwrap_or_else(|| document.clone());
            variables.expand_all(&mut document)?;
            validate::validate(&mut document).map_err(|refusal| blame(&variables.uses, refusal))?;
            let Some(base) = &mut merged else {
                merged = Some(document);
                continue;
            };
            if self.documents.len() > self.command.files.len() {
                let message =
                    "this stack file is laid over the one before, as by `docker stack deploy -c first -c second`";
                let remedy = "If it is another stack, give it a name of its own.";
                notes.push(Diagnostic::notice("swarm-stacks-merged", document.span, message).with_remedy(remedy));
            }
            overlay::overlay(base, document).map_err(|refusal| blame(&variables.uses, refusal))?;
        }
        let unknown = variables.uses[first_use..].iter().filter(|used| used.lack.is_some()).map(|used| used.span);
        Ok(merged.map(|document| Merged { document, unknown: unknown.collect() }))
    }
}

impl Merged {
    pub(super) fn read(&self, name: Option<&str>) -> Result<(Vec<Spec>, Vec<Volume>), Diagnostic> {
        SWARM_NAME.check(name.unwrap_or("").len(), Span::NOWHERE)?;
        Ok((stack::services(&self.document, name, &self.unknown)?, volumes::declared(&self.document, name)?))
    }
}

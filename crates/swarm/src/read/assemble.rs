//! Puts the pieces of all files together: the swarm as it is, and what is done to it.

use base::Text;
use base::diagnostic::{Diagnostic, Severity};
use base::limits::CLUSTER_VOLUMES;
use base::span::Span;
use report::Options;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::script::{Command, Step};
use crate::model::service::{Service, ServiceForm, Written};
use crate::model::volume::Volume;
use crate::read::inspect::Inspected;
use crate::read::instruction::Action;
use crate::read::pieces::Pieces;
use crate::read::script::Stack;
use crate::read::variables::{Lack, VariableUse, Variables, blame, value_remedy};
use crate::read::{SwarmReading, deployment, nodes, only, pretty_service, running, script, stack_name};

pub(super) fn assemble(mut pieces: Pieces, file_names: &[&str], options: &Options) -> Result<SwarmReading, Diagnostic> {
    let mut commands: Vec<Span> = pieces.instructions.iter().map(|instruction| instruction.span).collect();
    commands.sort_unstable();
    running::drop_outdated_rows(&mut pieces.tasks, &commands);
    let nodes = nodes::gather(std::mem::take(&mut pieces.nodes), &pieces.labels, &pieces.tasks, &mut pieces.notes)?;
    let mut cluster = Cluster { nodes, ..Cluster::default() };
    cluster.name_nodes();
    pieces.inspected = latest_of_each(std::mem::take(&mut pieces.inspected));
    let (stacks, guessed_stack) = read_stacks(&mut pieces, file_names, options)?;
    let Pieces { inspected, instructions, tasks, volumes, constraints, variables, mut notes, .. } = pieces;
    cluster.volumes = distinct(volumes)?;
    let mut names = stacks.iter().filter(|it| it.services.is_some()).map(|it| &it.deployment.command.stack);
    cluster.stack = names.next().filter(|&first| names.all(|name| name == first)).cloned().flatten();

    let created =
        instructions.iter().filter_map(|it| if let Action::Create(spec) = &it.action { Some(&**spec) } else { None });
    let described = stacks.iter().flat_map(|stack| stack.services.iter().flatten()).chain(created);
    let listed = running::attach(&mut cluster, &inspected, described.map(|spec| &spec.service), &tasks, &mut notes)?;
    let mut script = script::write(&mut cluster, inspected, &listed, (instructions, stacks), &mut notes)
        .map_err(|refusal| blame(&variables.uses, refusal))?;

    let only = options.only.as_ref().map(|name| only::keep(name, &mut cluster, &mut script)).transpose()?;
    constrain(&mut cluster, &mut script, constraints, only.as_deref(), options);
    let unread = notes.iter().find(|note| note.code == pretty_service::UNREAD);
    if let Some(unread) = unread.filter(|_| cluster.services.is_empty() && script.is_empty()) {
        return Err(Diagnostic { severity: Severity::Error, ..unread.clone() });
    }
    attach_unset(versions(&mut cluster, &mut script), &variables.uses);
    notes.extend(unset_variables(versions(&mut cluster, &mut script).map(|service| &*service), &variables));
    Ok(SwarmReading { cluster, script, guessed_stack, variables: variables.names(), notes })
}

fn versions<'a>(cluster: &'a mut Cluster, script: &'a mut [Step]) -> impl Iterator<Item = &'a mut Service> {
    cluster.services.iter_mut().chain(script.iter_mut().flat_map(|step| step.command.services_mut()))
}

/// A service that is inspected twice keeps its first position, and its latest form among those that say most.
fn latest_of_each(given: Vec<Inspected>) -> Vec<Inspected> {
    let mut services: Vec<Inspected> = Vec::new();
    let mut positions: FxHashMap<Text, usize> = FxHashMap::default();
    for mut inspected in given {
        let name = &mut inspected.spec.service.name;
        if name.is_empty() {
            *name = format!("unnamed-{}", services.len() + 1).into();
        }
        let position = *positions.entry(name.clone()).or_insert(services.len());
        match services.get_mut(position) {
            Some(known) if known.spec.is_partial || !inspected.spec.is_partial => *known = inspected,
            Some(_) => {}
            None => services.push(inspected),
        }
    }
    services
}

/// Likewise. Those that stack files declare have been put first, so that what is inspected counts.
fn distinct(given: Vec<Volume>) -> Result<Vec<Volume>, Diagnostic> {
    let mut volumes: Vec<Volume> = Vec::new();
    let mut positions: FxHashMap<Text, usize> = FxHashMap::default();
    for volume in given {
        let position = *positions.entry(volume.name.clone()).or_insert(volumes.len());
        CLUSTER_VOLUMES.check(position + 1, volume.span)?;
        match volumes.get_mut(position) {
            Some(known) => *known = volume,
            None => volumes.push(volume),
        }
    }
    Ok(volumes)
}

/// With the name that one of them is taken to have, if it is given none.
fn read_stacks(
    pieces: &mut Pieces,
    file_names: &[&str],
    options: &Options,
) -> Result<(Vec<Stack>, Option<Text>), Diagnostic> {
    let Pieces { stacks: documents, instructions, inspected, tasks, volumes, variables, notes, .. } = pieces;
    let deployments = deployment::group(documents, instructions, file_names, options)?;
    refuse_idle_names(documents.iter().map(|document| document.span), file_names, options)?;
    let named: Vec<Text> = deployments.iter().filter_map(|it| it.command.stack.clone()).collect();
    let (mut stacks, mut guessed) = (Vec::new(), None);
    for mut deployment in deployments {
        let Some(merged) = deployment.merge(documents, variables, notes)? else {
            stacks.push(Stack { deployment, services: None });
            continue;
        };
        let name = &mut deployment.command.stack;
        if name.is_none() {
            *name = stack_name::guess(&merged.document, &named, inspected, tasks, notes);
            guessed = guessed.or(name.clone());
        }
        let (services, declared) = merged.read(name.as_deref()).map_err(|refusal| blame(&variables.uses, refusal))?;
        volumes.splice(..0, declared);
        stacks.push(Stack { deployment, services: Some(services) });
    }
    Ok((stacks, guessed))
}

/// A name for a file that is no stack file would be passed over in silence.
fn refuse_idle_names(
    documents: impl Iterator<Item = Span>,
    file_names: &[&str],
    options: &Options,
) -> Result<(), Diagnostic> {
    let files: FxHashSet<usize> = documents.map(|span| span.file.0 as usize).collect();
    let Some(idle) = options.stacks.iter().find(|stack| !files.contains(&stack.file)) else { return Ok(()) };
    let file = file_names.get(idle.file).unwrap_or(&"its file");
    let message = format!("the stack {} is to be read from {file}, which is no stack file", idle.name);
    Err(Diagnostic::error("swarm-stack-refused", Span::NOWHERE, message)
        .with_remedy("Name a file that has `services:`."))
}

/// Further constraints go to every service. If there is none, or the input has bare ones, they make a service.
fn constrain(
    cluster: &mut Cluster,
    script: &mut Vec<Step>,
    mut bare: Vec<Written>,
    only: Option<&str>,
    options: &Options,
) {
    let further = options.constraints.iter().map(|text| Written::new(text, Span::NOWHERE));
    if bare.is_empty() && versions(cluster, script).any(|service| service.is_defined()) {
        let is_meant = |service: &&mut Service| service.is_defined() && only.is_none_or(|only| service.name == only);
        versions(cluster, script).filter(is_meant).for_each(|service| service.constraints.extend(further.clone()));
        return;
    }
    bare.extend(further);
    if let Some(span) = bare.first().map(|first| first.span) {
        let (name, origin) = ("new-service".into(), ServiceForm::Constraints);
        let service = Service { name, origin, constraints: bare, span, ..Service::default() };
        script.push(Step { command: Command::Create(Box::new(service)), span });
    }
}

fn attach_unset<'a>(services: impl Iterator<Item = &'a mut Service>, uses: &[VariableUse]) {
    let mut unset: Vec<usize> = (0..uses.len()).filter(|&at| uses[at].lack == Some(Lack::Value)).collect();
    unset.sort_by_key(|&it| uses[it].span);
    for service in services {
        for Written { span, .. } in &service.constraints {
            let next = unset.get(unset.partition_point(|&at| uses[at].span < *span)).map(|&at| &uses[at]);
            service.unset.extend(next.filter(|used| used.span == *span).map(|used| Written::new(&used.name, *span)));
        }
    }
}

/// Names only the unset variables that bear on placement, so that nobody is asked for a password.
fn unset_variables<'a>(services: impl Iterator<Item = &'a Service>, variables: &Variables) -> Vec<Diagnostic> {
    let mut bearing: Vec<Span> = Vec::new();
    for service in services {
        bearing
            .extend(service.constraints.iter().chain(&service.spread).chain(&service.log_driver).map(|text| text.span));
        bearing.extend(service.ports.iter().map(|port| port.span).chain([service.reserved.nano_cpus.span]));
    }
    bearing.sort_unstable();
    let bears = |used: Span| {
        let last = bearing[..bearing.partition_point(|span| (span.file, span.start) <= (used.file, used.start))].last();
        last.is_some_and(|span| span.file == used.file && used.end <= span.end)
    };
    let mut seen = FxHashSet::default();
    let unset = variables
        .uses
        .iter()
        .filter(|used| used.lack == Some(Lack::Value) && bears(used.span) && seen.insert(&used.name));
    let warn = |name: &Text, span: Span| {
        Diagnostic::warning(
            "swarm-variable-unset",
            span,
            format!("the variable {name} has no value, so it reads as empty"),
        )
        .with_remedy(value_remedy(name))
    };
    unset.map(|used| warn(&used.name, used.span)).collect()
}

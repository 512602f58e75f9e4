//! Turns commands and deployments into steps. Each version of a service is made from the one before.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{PARTS, SERVICE_SETTINGS, SWARM_SERVICES};
use base::span::Span;
use base::words::{list, nearest};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::admission::is_sound;
use crate::model::cluster::Cluster;
use crate::model::node::{Availability, Node, Role};
use crate::model::revision::Revision;
use crate::model::script::{Command, NodeEdit, Step};
use crate::model::service::{Mode, Service, ServiceForm};
use crate::read::command;
use crate::read::deployment::Deployment;
use crate::read::flags::{Flag, refused};
use crate::read::inspect::Inspected;
use crate::read::instruction::{Action, Instruction, NOT_KNOWN, ServiceChange, skipped};
use crate::read::selection::Selection;
use crate::read::spec::Spec;
use crate::read::template::Template;

/// A deployment, with the services in its files.
pub(super) struct Stack {
    pub deployment: Deployment,
    /// `None` if no file is given for it.
    pub services: Option<Vec<Spec>>,
}

/// A service as the commands so far have left it.
struct Versions {
    current: Spec,
    previous: Option<Spec>,
    /// Where it is inspected.
    inspection: Option<Span>,
}

struct Writer<'a> {
    cluster: &'a mut Cluster,
    services: FxHashMap<Text, Versions>,
    /// The last row that lists a task of each service.
    listed: &'a FxHashMap<Text, Span>,
    /// The services that were removed, and whose tasks are listed further down.
    recreated: FxHashSet<Text>,
    /// The labels that commands have set or removed, by node.
    labels: FxHashMap<(usize, Text), bool>,
    /// The stacks without a command, whose turn has not come.
    waiting: Vec<Stack>,
    steps: Vec<Step>,
    weight: usize,
    notes: &'a mut Vec<Diagnostic>,
}

pub(super) fn write(
    cluster: &mut Cluster,
    inspected: Vec<Inspected>,
    listed: &FxHashMap<Text, Span>,
    (instructions, stacks): (Vec<Instruction>, Vec<Stack>),
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Step>, Diagnostic> {
    let mut services = FxHashMap::default();
    for Inspected { spec, previous, .. } in inspected {
        let inspection = Some(spec.service.span);
        services.insert(spec.service.name.clone(), Versions { current: spec, previous, inspection });
    }
    for service in cluster.services.iter().filter(|service| !service.is_defined()) {
        let service = Service { deployed: None, ..service.clone() };
        let current = Spec { service, template: Template::unknown(), ..Spec::default() }.with_digests();
        services.insert(current.service.name.clone(), Versions { current, previous: None, inspection: None });
    }
    let (commanded, waiting): (Vec<Stack>, _) = stacks.into_iter().partition(|it| it.deployment.instruction.is_some());
    let (labels, recreated) = (FxHashMap::default(), FxHashSet::default());
    let mut writer =
        Writer { cluster, services, listed, recreated, labels, waiting, steps: Vec::new(), weight: 0, notes };
    // Until a file has given their settings, nothing could be said of tasks that are only listed.
    writer.deploy_waiting(&|writer, stack| stack.names().any(|name| writer.is_only_listed(name)))?;
    let mut commanded = commanded.into_iter();
    for Instruction { action, span } in instructions {
        writer.deploy_waiting(&|_, stack| stack.deployment.span < span)?;
        match action {
            Action::Create(spec) => writer.create(*spec, span)?,
            Action::Change(name, change) => writer.change(&name, &change, span)?,
            Action::ChangeSelected(selection, change) => writer.change_selected(&selection, &change, span)?,
            Action::Deploy(_) => commanded.next().map_or(Ok(()), |stack| writer.deploy(stack))?,
            Action::RemoveStack(name) => writer.remove_stack(&name, span),
            Action::Node(name, edits) => writer.edit_node(&name, edits, span),
            Action::Volume(name, availability) => writer.edit_volume(name, availability, span),
        }
        SWARM_SERVICES.check(writer.services.len(), span)?;
        PARTS.check(writer.notes.len().saturating_sub(SWARM_SERVICES.most), span)?;
    }
    writer.deploy_waiting(&|_, _| true)?;
    Ok(writer.steps)
}

impl Stack {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.services.iter().flatten().map(|spec| spec.service.name.as_str())
    }
}

/// In a pasted session, what is printed below a command shows what came of it.
fn is_shown_by(listing: Option<&Span>, command: Span) -> bool {
    listing.is_some_and(|&listing| listing.file == command.file && listing > command)
}

impl Writer<'_> {
    fn is_only_listed(&self, name: &str) -> bool {
        self.services.get(name).is_some_and(|known| !known.current.service.is_defined())
    }

    fn is_inspected_after(&self, name: &str, command: Span) -> bool {
        is_shown_by(self.services.get(name).and_then(|known| known.inspection.as_ref()), command)
    }

    fn push(&mut self, command: Command, span: Span) {
        self.steps.push(Step { command, span });
    }

    /// Notes the version that the next command starts from, unless the manager refuses it.
    fn adopt(&mut self, spec: Spec) -> Result<(), Diagnostic> {
        self.weight += spec.weight();
        SERVICE_SETTINGS.check(self.weight, spec.service.span)?;
        if !is_sound(&spec.service) {
            return Ok(());
        }
        match self.services.get_mut(&spec.service.name) {
            Some(known) if !known.current.service.is_defined() => known.current = spec,
            Some(known) if known.current.service.mode.name() != spec.service.mode.name() => {}
            Some(known) => known.previous = Some(std::mem::replace(&mut known.current, spec)),
            None => {
                let name = spec.service.name.clone();
                self.services.insert(name, Versions { current: spec, previous: None, inspection: None });
            }
        }
        Ok(())
    }

    fn create(&mut self, mut spec: Spec, span: Span) -> Result<(), Diagnostic> {
        if spec.service.name.is_empty() {
            spec.service.name = format!("unnamed-{}", self.cluster.services.len() + self.steps.len() + 1).into();
        }
        let name = spec.service.name.clone();
        if self.is_inspected_after(&name, span) {
            self.complete(&spec.service);
            return Ok(());
        }
        if self.recreated.remove(&name) && !self.is_only_listed(&name) {
            self.services.remove(&name);
            self.amend(spec.service.clone());
            return self.adopt(spec);
        }
        self.push(Command::Create(Box::new(spec.service.clone())), span);
        if self.services.contains_key(&name) && !self.is_only_listed(&name) { Ok(()) } else { self.adopt(spec) }
    }

    /// What `--pretty` leaves out of a service is taken from another form of it.
    fn complete(&mut self, other: &Service) {
        let Some(known) = self.services.get_mut(&other.name).filter(|known| known.current.is_partial) else { return };
        known.current.complete_from(other);
        let service = known.current.service.clone();
        self.amend(service);
    }

    /// Puts a version in place of the latest one, with no step between them.
    fn amend(&mut self, service: Service) {
        let stepped = self.steps.iter_mut().rev().flat_map(|step| step.command.services_mut());
        if let Some(latest) = stepped.chain(&mut self.cluster.services).find(|latest| latest.name == service.name) {
            *latest = Service { deployed: latest.deployed.take(), ..service };
        }
    }

    fn change(&mut self, name: &str, change: &ServiceChange, span: Span) -> Result<(), Diagnostic> {
        if self.find(name).is_none() {
            self.deploy_waiting(&|_, stack| stack.names().any(|own| own == name || is_scoped(name, own)))?;
        }
        let Some(known) = self.find(name) else {
            let note = self.no_such_service(name, span);
            self.notes.push(note);
            return Ok(());
        };
        let (current, name) = (&known.current, known.current.service.name.clone());
        if self.is_inspected_after(&name, span) {
            return Ok(());
        }
        let is_past = is_shown_by(self.listed.get(&name), span);
        let spec = match (change, &known.previous) {
            (ServiceChange::Update(flags), _) => command::update(current, flags)?,
            (ServiceChange::Scale(replicas), _) => scaled(current, *replicas, span)?,
            (ServiceChange::RollBack, Some(previous)) => current.rolled_back_to(previous),
            (ServiceChange::RollBack, None) if is_past => return Ok(()),
            (ServiceChange::Remove, _) if is_past => {
                self.recreated.insert(name);
                return Ok(());
            }
            (ServiceChange::RollBack, None) => {
                self.notes.push(skipped(span, &format!("the input has no earlier version of {name}")));
                return Ok(());
            }
            (ServiceChange::Remove, _) => {
                self.remove(name, span);
                return Ok(());
            }
        };
        if let ServiceChange::Update(flags) = change
            && !is_past
            && flags.iter().any(names_tag)
            && !Revision::between(&current.service, &spec.service).replaces_all()
        {
            self.notes.push(perhaps_retagged(&name, span));
        }
        self.notes.extend(spec.template.classic_hints().filter(|hint| is_shown_by(Some(&hint.span), span)));
        if !is_past {
            self.push(Command::Update(Box::new(spec.service.clone())), span);
        } else if spec.service.is_defined() && is_sound(&spec.service) {
            self.amend(spec.service.clone());
        }
        self.adopt(spec)
    }

    fn change_selected(&mut self, selection: &Selection, change: &ServiceChange, span: Span) -> Result<(), Diagnostic> {
        let services = self.services.values().map(|known| &known.current.service);
        let judged: Option<Vec<_>> = services.map(|service| Some((&service.name, selection.holds(service)?))).collect();
        let held = judged.iter().flatten().filter(|(_, is_held)| *is_held);
        let names: Vec<Text> = held.map(|&(name, _)| name.clone()).sorted_unstable().collect();
        let cause = match (names.len(), change) {
            _ if judged.is_none() => NOT_KNOWN.to_owned(),
            (0, _) => "the input has none of the services that this lists".to_owned(),
            (1, _) | (_, ServiceChange::Remove) => {
                return names.iter().try_for_each(|name| self.change(name, change, span));
            }
            (many, _) => format!("docker takes only one service here, and this lists {many}"),
        };
        self.notes.push(skipped(span, &cause));
        Ok(())
    }

    /// By its name or the start of its ID. A stack whose name is not known may have any.
    fn find(&self, name: &str) -> Option<&Versions> {
        self.services.get(name).or_else(|| {
            let fits = |known: &&Versions| {
                let service = &known.current.service;
                let is_nameless = service.origin == ServiceForm::Stack && service.stack.is_none();
                (name.len() > 3 && service.id.as_ref().is_some_and(|id| id.starts_with(name)))
                    || (is_nameless && is_scoped(name, &service.name))
            };
            self.services.values().filter(fits).exactly_one().ok()
        })
    }

    fn no_such_service(&self, name: &str, span: Span) -> Diagnostic {
        let names = || self.services.keys().map(Text::as_str).sorted_unstable();
        let remedy = match names().find(|known| is_scoped(known, name)).or_else(|| nearest(name, names())) {
            Some(near) => format!("Did you mean {near}?"),
            None => format!("If it exists, add the output of `docker service inspect {}`.", base::shell::operand(name)),
        };
        skipped(span, &format!("the input has no service named {name} at this point")).with_remedy(remedy)
    }

    fn remove(&mut self, name: Text, span: Span) {
        self.services.remove(&name);
        self.push(Command::Remove(name), span);
    }

    /// The services of a stack, in order of name, but for those that are printed below this command.
    fn members(&self, stack: &str, span: Span) -> Vec<Text> {
        let services = self.services.values().map(|known| &known.current.service);
        let names = services.filter(|service| service.belongs_to(stack)).map(|service| service.name.clone());
        let is_past = |name: &Text| self.is_inspected_after(name, span) || is_shown_by(self.listed.get(name), span);
        names.filter(|name| !is_past(name)).sorted_unstable().collect()
    }

    fn remove_stack(&mut self, stack: &str, span: Span) {
        for name in self.members(stack, span) {
            self.remove(name, span);
        }
    }

    fn deploy_waiting(&mut self, is_due: &dyn Fn(&Writer<'_>, &Stack) -> bool) -> Result<(), Diagnostic> {
        while let Some(due) = self.waiting.iter().position(|stack| is_due(self, stack)) {
            let stack = self.waiting.remove(due);
            self.deploy(stack)?;
        }
        Ok(())
    }

    fn deploy(&mut self, Stack { deployment, services }: Stack) -> Result<(), Diagnostic> {
        let (span, name) = (deployment.span, deployment.command.stack.as_deref().unwrap_or(""));
        let Some(mut specs) = services else {
            // What has come of it may be given in place of its file.
            let is_known = self.services.values().any(|known| known.current.service.belongs_to(name));
            if !is_known || !self.members(name, span).is_empty() {
                self.notes.push(skipped(span, "its stack file is not given").with_remedy("Give that file too."));
            }
            return Ok(());
        };
        if deployment.lacks_files() {
            let note = Diagnostic::unread("swarm-command-skipped", span, "only some of its stack files are given");
            self.notes.push(note.with_remedy("Give the others too."));
        }
        for member in self.members(name, span).into_iter().filter(|_| deployment.command.prunes) {
            if !specs.iter().any(|spec| spec.service.name == member) {
                self.remove(member, span);
            }
        }
        for spec in &specs {
            self.complete(&spec.service);
            self.notes.extend(spec.template.classic_hints());
        }
        specs.retain(|spec| deployment.instruction.is_none() || !self.is_inspected_after(&spec.service.name, span));
        let mut services = Vec::new();
        for mut spec in specs {
            let running = self.services.get(&spec.service.name).map(|known| &known.current);
            if let Some(running) = running.filter(|running| running.service.is_defined()) {
                if deployment.command.keeps_images && running.stack_image == spec.stack_image {
                    spec.service.image.clone_from(&running.service.image);
                }
                let possible = spec.redeploy(running);
                self.notes.extend((!possible.is_empty()).then(|| perhaps_changed(&spec.service, &list(possible))));
            }
            services.push(spec.service.clone());
            self.adopt(spec)?;
        }
        self.push(Command::Deploy(services), span);
        SWARM_SERVICES.check(self.services.len(), span)
    }

    fn edit_node(&mut self, name: &str, edits: Vec<NodeEdit>, span: Span) {
        let node = match self.cluster.find_node(name) {
            Ok(node) => node,
            Err(unknown) => return self.notes.push(skipped(span, &unknown.message)),
        };
        let is_past = is_shown_by(Some(&self.cluster.nodes[node].span), span);
        if is_past && !edits.iter().all(|edit| shows(&self.cluster.nodes[node], edit)) {
            return self.notes.push(skipped(span, &format!("{name} is listed after this, and shows otherwise")));
        }
        let mut labels = FxHashMap::default();
        for edit in &edits {
            let NodeEdit::Label { name: label, value } = edit else { continue };
            let key = (node, label.clone());
            let given = || self.cluster.nodes[node].labels.as_ref().is_none_or(|own| own.get(label).is_some());
            if value.is_none() && !is_past && !labels.get(&key).or(self.labels.get(&key)).copied().unwrap_or_else(given)
            {
                let cause = format!("docker would refuse to remove the label {label}, which {name} does not have");
                return self.notes.push(skipped(span, &cause));
            }
            labels.insert(key, value.is_some());
        }
        self.labels.extend(labels);
        self.push(Command::Node { node, edits }, span);
    }

    fn edit_volume(&mut self, name: Text, availability: Availability, span: Span) {
        match self.cluster.volumes.iter().find(|volume| volume.name == name) {
            Some(volume) if is_shown_by(Some(&volume.span), span) => {}
            Some(_) => self.push(Command::Volume { name, availability }, span),
            None => {
                let note = skipped(span, &format!("the input has no cluster volume named {name}"));
                self.notes.push(note.with_remedy("Add the output of `docker volume inspect` for it."));
            }
        }
    }
}

/// Whether `name` is what some stack makes of `key`.
fn is_scoped(name: &str, key: &str) -> bool {
    name.strip_suffix(key).is_some_and(|stack| stack.ends_with('_'))
}

fn scaled(current: &Spec, count: u64, span: Span) -> Result<Spec, Diagnostic> {
    let mut spec = current.clone();
    match &mut spec.service.mode {
        Mode::Replicated { replicas: scale } | Mode::ReplicatedJob { total_completions: scale, .. } => {
            *scale = Some(count);
        }
        global => {
            let cause = format!("{} has the mode {}, which cannot be scaled", current.service.name, global.name());
            return Err(refused(span, &cause));
        }
    }
    Ok(spec)
}

fn perhaps_changed(service: &Service, settings: &str) -> Diagnostic {
    let name = &service.name;
    let message =
        format!("a part of the {settings} of {name} comes from outside the input, and is taken to be unchanged");
    Diagnostic::notice("swarm-change-unseen", service.span, message)
        .with_remedy("If it has changed, Swarm replaces every task: try that with `docker service update --force`.")
}

/// The client asks the registry what a tag stands for, each time that it is given one.
fn names_tag(flag: &Flag) -> bool {
    flag.name == "image" && !flag.value.text.contains('@')
}

fn perhaps_retagged(name: &str, span: Span) -> Diagnostic {
    let message = format!("{name} runs this tag already, and the image behind it is taken to be unchanged");
    Diagnostic::notice("swarm-change-unseen", span, message)
        .with_remedy("If a new one was pushed, Swarm replaces every task: try that with `--force`.")
}

/// Whether a node is as an edit would leave it, as far as is known.
fn shows(node: &Node, edit: &NodeEdit) -> bool {
    match edit {
        NodeEdit::Label { name, value } => node.labels.as_ref().is_none_or(|own| own.get(name) == value.as_deref()),
        NodeEdit::Availability(availability) => node.availability == *availability,
        NodeEdit::Role(role) => (node.role == Role::Manager) == (*role == Role::Manager),
        NodeEdit::Remove { .. } => false,
    }
}

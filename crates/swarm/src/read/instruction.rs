//! What a pasted docker command asks for, before it is known what it applies to.

use std::collections::BTreeMap;

use base::Text;
use base::conceal::HIDDEN;
use base::diagnostic::Diagnostic;
use base::privacy::is_public_field;
use base::span::Span;
use base::words::is_among;
use input::docker::Verb;
use input::line::is_assignment;

use crate::model::node::{Availability, Role};
use crate::model::script::NodeEdit;
use crate::model::service::Written;
use crate::read::command;
use crate::read::flags::{self, Flag, Occasion, is_true, refused};
use crate::read::selection::Selection;
use crate::read::spec::Spec;
use crate::read::variables::{VariableUse, unknown_at};

pub(super) struct Instruction {
    pub action: Action,
    /// The command up to its verb.
    pub span: Span,
}

pub(super) enum Action {
    Create(Box<Spec>),
    Change(Text, ServiceChange),
    ChangeSelected(Selection, ServiceChange),
    Deploy(DeployCommand),
    RemoveStack(Text),
    Node(Text, Vec<NodeEdit>),
    Volume(Text, Availability),
}

pub(super) enum ServiceChange {
    Update(Vec<Flag>),
    Scale(u64),
    RollBack,
    Remove,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DeployCommand {
    /// `None` if it comes from a variable that has no value.
    pub stack: Option<Text>,
    pub files: Vec<Text>,
    pub prunes: bool,
    /// A service whose image is as it was in the last deployment keeps the one that it runs.
    pub keeps_images: bool,
    /// What the script gives the stack files.
    pub environment: BTreeMap<String, String>,
}

/// One command, as the shell hands it over.
pub(super) struct Invocation<'a> {
    pub verb: Verb,
    /// The words before its arguments.
    pub opening: &'a [Written],
    pub arguments: &'a [Written],
    pub uses: &'a [VariableUse],
    pub span: Span,
}

/// The flags of a command that has only a few, each with its value, and its other words.
type Arguments<'a> = (Vec<(&'a str, &'a str)>, Vec<&'a Written>);

impl Invocation<'_> {
    /// One for each thing that the command names. What cannot be used gets a note instead.
    pub(super) fn actions(&self, notes: &mut Vec<Diagnostic>) -> Result<Vec<Action>, Diagnostic> {
        let is_open = self.uses.iter().any(|used| used.lack.is_some());
        let actions = match self.verb {
            Verb::CreateService => {
                Ok(vec![Action::Create(Box::new(command::create(self.arguments, self.span, self.uses, notes)?))])
            }
            Verb::UpdateService => self.update()?,
            Verb::DeployStack => self.deploy().map(|command| vec![Action::Deploy(command)]),
            Verb::RollBackService if is_open => self.change_selected(ServiceChange::RollBack),
            Verb::RemoveServices if is_open => self.change_selected(ServiceChange::Remove),
            _ if is_open => Err(NOT_KNOWN.to_owned()),
            Verb::ScaleServices => self.scale(),
            Verb::RollBackService => self.each(&[], |name, _| Action::Change(name, ServiceChange::RollBack)),
            Verb::RemoveServices => self.each(&[], |name, _| Action::Change(name, ServiceChange::Remove)),
            Verb::RemoveStacks => self.each(&[], |name, _| Action::RemoveStack(name)),
            Verb::PromoteNodes => self.each(&[], |name, _| Action::Node(name, vec![NodeEdit::Role(Role::Manager)])),
            Verb::DemoteNodes => self.each(&[], |name, _| Action::Node(name, vec![NodeEdit::Role(Role::Worker)])),
            Verb::RemoveNodes => {
                self.each(&["f", "force"], |name, force| Action::Node(name, vec![NodeEdit::Remove { force }]))
            }
            Verb::UpdateNode => self.update_node(),
            Verb::UpdateVolume => self.update_volume(),
        };
        Ok(actions.unwrap_or_else(|cause| {
            notes.push(skipped(self.span, &cause));
            Vec::new()
        }))
    }

    /// The outer fault is one for which docker refuses the command.
    fn update(&self) -> Result<Result<Vec<Action>, String>, Diagnostic> {
        let (flags, operands) = flags::split(self.arguments, Occasion::Update, self.uses)?;
        let [name] = operands[..] else { return Ok(Err("this does not name one service".to_owned())) };
        let change = match flags.iter().find(|flag| flag.name == "rollback" && is_true(&flag.value.text)) {
            Some(rollback) if flags.len() > 1 => {
                return Err(refused(rollback.value.span, "--rollback goes with no other change"));
            }
            Some(_) => ServiceChange::RollBack,
            None => ServiceChange::Update(flags),
        };
        if unknown_at(self.uses, name.span).is_some() {
            return Ok(selected(name, change));
        }
        Ok(Ok(vec![Action::Change(name.text.clone(), change)]))
    }

    fn change_selected(&self, change: ServiceChange) -> Result<Vec<Action>, String> {
        let names = self.split(&[], &[]).map(|(_, names)| names).unwrap_or_default();
        let [name] = names[..] else { return Err(NOT_KNOWN.to_owned()) };
        selected(name, change)
    }

    fn scale(&self) -> Result<Vec<Action>, String> {
        let scale = |word: &Written| {
            let (name, replicas) = word.text.split_once('=')?;
            Some(Action::Change(name.into(), ServiceChange::Scale(replicas.parse().ok()?)))
        };
        let actions = self.split(&[], &[])?.1.into_iter().map(scale).collect::<Option<Vec<_>>>();
        actions.filter(|all| !all.is_empty()).ok_or_else(|| "docker scales only with SERVICE=NUMBER".to_owned())
    }

    /// `action` gets each name, and whether one of the `switches` is on.
    fn each(&self, switches: &[&str], action: fn(Text, bool) -> Action) -> Result<Vec<Action>, String> {
        let (flags, names) = self.split(switches, &[])?;
        if names.is_empty() {
            return Err("this names nothing".to_owned());
        }
        let is_on = flags.iter().any(|(_, value)| is_true(value));
        Ok(names.into_iter().map(|name| action(name.text.clone(), is_on)).collect())
    }

    fn deploy(&self) -> Result<DeployCommand, String> {
        let (flags, names) = self.split(&["prune", "with-registry-auth"], &["c", "compose-file", "resolve-image"])?;
        let [name] = names[..] else { return Err("this does not name one stack".to_owned()) };
        let assignments = self.opening.iter().filter(|word| is_assignment(&word.text));
        let assignments = assignments.filter(|word| unknown_at(self.uses, word.span).is_none());
        let pairs = assignments.filter_map(|word| word.text.split_once('='));
        let mut command = DeployCommand {
            stack: unknown_at(self.uses, name.span).is_none().then(|| name.text.clone()),
            environment: pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            ..DeployCommand::default()
        };
        for (flag, value) in flags {
            match flag {
                "c" | "compose-file" => command.files.extend(value.split(',').map(Text::from)),
                "prune" => command.prunes = is_true(value),
                "resolve-image" => command.keeps_images = value != "always",
                _ => {}
            }
        }
        Ok(command)
    }

    fn update_node(&self) -> Result<Vec<Action>, String> {
        let (mut flags, names) = self.split(&[], &["availability", "label-add", "label-rm", "role"])?;
        let [name] = names[..] else { return Err("this does not name one node".to_owned()) };
        flags.sort_by_key(|&(flag, _)| flag == "label-rm");
        let edit = |(flag, value): (&str, &str)| match (flag, value) {
            ("label-add", _) => {
                let (name, value) = value.split_once('=').unwrap_or((value, ""));
                Ok(NodeEdit::Label { name: name.into(), value: Some(value.into()) })
            }
            ("label-rm", _) => Ok(NodeEdit::Label { name: value.into(), value: None }),
            ("role", "manager") => Ok(NodeEdit::Role(Role::Manager)),
            ("role", "worker") => Ok(NodeEdit::Role(Role::Worker)),
            ("role", _) => Err(bad_value(flag, value)),
            _ => Availability::parse(value).map(NodeEdit::Availability).ok_or_else(|| bad_value(flag, value)),
        };
        Ok(vec![Action::Node(name.text.clone(), flags.into_iter().map(edit).collect::<Result<_, _>>()?)])
    }

    fn update_volume(&self) -> Result<Vec<Action>, String> {
        let (flags, names) = self.split(&[], &["availability"])?;
        let [name] = names[..] else { return Err("this does not name one volume".to_owned()) };
        let Some(&(flag, value)) = flags.last() else { return Ok(Vec::new()) };
        let availability = Availability::parse(value).ok_or_else(|| bad_value(flag, value))?;
        Ok(vec![Action::Volume(name.text.clone(), availability)])
    }

    fn split(&self, switches: &[&str], valued: &[&str]) -> Result<Arguments<'_>, String> {
        let (mut flags, mut operands, mut words) = (Vec::new(), Vec::new(), self.arguments.iter());
        while let Some(word) = words.next() {
            let Some(written) = word.text.strip_prefix('-').filter(|rest| !rest.is_empty()) else {
                operands.push(word);
                continue;
            };
            let (flag, attached) = match (written.strip_prefix('-'), written.split_at_checked(1)) {
                (Some(""), _) => break,
                (Some(long), _) => long.split_once('=').map_or((long, None), |(flag, value)| (flag, Some(value))),
                (None, Some((short, rest))) if !rest.is_empty() => (short, Some(rest.trim_start_matches('='))),
                (None, _) => (written, None),
            };
            if is_among(flag, switches) {
                flags.push((flag, attached.unwrap_or("true")));
            } else if is_among(flag, valued) {
                let value = attached.or_else(|| words.next().map(|value| value.text.as_str()));
                flags.push((flag, value.ok_or_else(|| format!("--{flag} has no value"))?));
            } else if !is_among(flag, &["d", "detach", "q", "quiet"]) {
                return Err(format!("docker has no flag {}{flag} here", if flag.len() > 1 { "--" } else { "-" }));
            }
        }
        operands.extend(words);
        Ok((flags, operands))
    }
}

pub(super) const NOT_KNOWN: &str = "this depends on a value that is not known";

fn selected(operand: &Written, change: ServiceChange) -> Result<Vec<Action>, String> {
    let selection = Selection::parse(&operand.text).ok_or(NOT_KNOWN)?;
    Ok(vec![Action::ChangeSelected(selection, change)])
}

fn bad_value(flag: &str, value: &str) -> String {
    format!("docker would refuse --{flag} {}", if is_public_field(flag) { value } else { HIDDEN })
}

pub(super) fn skipped(span: Span, cause: &str) -> Diagnostic {
    Diagnostic::unread("swarm-command-skipped", span, format!("{cause}, so the command is not used"))
        .with_remedy("If it changes a service or a node, make that change as a what-if.")
}

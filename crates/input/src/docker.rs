//! How docker's commands look, and what it prints in answer to them.

use crate::line::is_docker_id;

/// A command that changes what a swarm runs, or where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    CreateService,
    UpdateService,
    ScaleServices,
    RollBackService,
    RemoveServices,
    DeployStack,
    RemoveStacks,
    UpdateNode,
    PromoteNodes,
    DemoteNodes,
    RemoveNodes,
    UpdateVolume,
}

impl Verb {
    /// The verb among a command's words, which the client's own flags may precede, and the position of its arguments.
    pub fn find<'a>(words: impl Iterator<Item = &'a str>) -> Option<(Verb, usize)> {
        let words: Vec<&str> = words.take(8).collect();
        words.windows(2).zip(2..).find_map(|(pair, arguments)| Some((Verb::named(pair[0], pair[1])?, arguments)))
    }

    fn named(noun: &str, verb: &str) -> Option<Verb> {
        Some(match (noun, verb) {
            ("service", "create") => Verb::CreateService,
            ("service", "update") => Verb::UpdateService,
            ("service", "scale") => Verb::ScaleServices,
            ("service", "rollback") => Verb::RollBackService,
            ("service", "rm" | "remove") => Verb::RemoveServices,
            ("stack", "deploy" | "up") => Verb::DeployStack,
            ("stack", "rm" | "remove" | "down") => Verb::RemoveStacks,
            ("node", "update") => Verb::UpdateNode,
            ("node", "promote") => Verb::PromoteNodes,
            ("node", "demote") => Verb::DemoteNodes,
            ("node", "rm" | "remove") => Verb::RemoveNodes,
            ("volume", "update") => Verb::UpdateVolume,
            _ => return None,
        })
    }

    fn of(command: &str) -> Option<Verb> {
        Some(Verb::find(command.strip_prefix("docker ")?.split_whitespace().take_while(|&word| word != "|"))?.0)
    }
}

/// Many a stack file says in a comment how it is deployed, so that command is no change that could be missed there.
pub(crate) fn is_change(command: &str) -> bool {
    Verb::of(command).is_some_and(|verb| verb != Verb::DeployStack)
}

pub(crate) fn is_deployment(command: &str) -> bool {
    Verb::of(command) == Some(Verb::DeployStack)
}

/// The nodes that the `docker node` commands on a line change.
pub fn changed_nodes(line: &str) -> Vec<&str> {
    let mut nodes = Vec::new();
    for command in line.split([';', '&', '|']).filter(|command| command.contains("docker ")) {
        let mut words = command.split_whitespace().skip_while(|word| !word.ends_with("docker"));
        let Some((Verb::UpdateNode | Verb::PromoteNodes | Verb::DemoteNodes | Verb::RemoveNodes, arguments)) =
            Verb::find(words.clone())
        else {
            continue;
        };
        words.nth(arguments - 1);
        while let Some(word) = words.next().filter(|word| !word.starts_with(['#', '>'])) {
            if matches!(word, "--availability" | "--label-add" | "--label-rm" | "--role") {
                words.next();
            } else if !word.starts_with('-') {
                nodes.push(word.trim_matches(['"', '\'']));
            }
        }
    }
    nodes
}

/// Whether docker prints this as it carries out a change.
pub(crate) fn is_progress(line: &str) -> bool {
    let words: Vec<&str> = line.split(' ').take(9).collect();
    matches!(
        words[..],
        ["Creating" | "Updating" | "Removing", "service" | "network" | "secret" | "config", _]
            | ["Creating" | "Updating", "service", _, "(id:", _]
            | [_, "scaled", "to", _]
            | ["Node", _, "promoted", "to", "a", "manager", ..]
            | ["Manager", _, "demoted", "in", "the", "swarm."]
            | ["rollback:", ..]
            | ["Operation" | "^COperation", "continuing", "in", "background."]
            | ["Use", "`docker", "service", "ps", _, "to", "check", "progress."]
    )
}

/// A line such as `PublishMode = host`, which belongs to a service from `--pretty` even if it has lost its indentation.
pub(crate) fn is_pretty_setting(line: &str) -> bool {
    let is_name = |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphabetic);
    line.split_once(" =").is_some_and(|(name, _)| is_name(name)) || line.starts_with("PublishedPort ")
}

/// Whether this command prints nodes' labels through a template. Only it tells a node's own from its engine's.
pub fn is_label_query(command: &str) -> bool {
    let template = command.split_once("{{").filter(|(before, _)| before.contains("node inspect"));
    command.contains("docker ") && template.is_some_and(|(_, template)| template.contains(".Labels"))
}

/// Before the labels of a node, a template may print its names, its role and its state.
pub const MOST_LABEL_WORDS: usize = 8;

/// A line such as `alder map[zone:east]`, or `ID [alder]: zone=east`.
pub(crate) fn is_label_map(line: &str) -> bool {
    let is_bracketed = |(id, rest): (&str, &str)| is_docker_id(id) && rest.starts_with('[') && rest.contains("]:");
    let is_map = |(names, map): (&str, &str)| {
        names.split_whitespace().count() <= MOST_LABEL_WORDS
            && !names.ends_with(char::is_alphanumeric)
            && !names.starts_with('#')
            && map.trim_end_matches('\'').ends_with(']')
    };
    line.split_once(' ').is_some_and(is_bracketed) || line.split_once("map[").is_some_and(is_map)
}

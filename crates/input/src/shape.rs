//! How the first and the later lines of each line-by-line form look. The readers judge what the lines say.

use base::words::{is_among, prefix};

use crate::docker::{self, is_label_query};
use crate::line::{
    is_caption, is_docker_id, is_foreign_syntax, is_lowercase_key, is_script_setting, is_sentence, yaml_key,
};
use crate::script_line::{is_chores, is_tool, tool_commands};
use crate::{environment, status, tools};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Crmsh,
    PcsConfig,
    /// A script that runs pcs, crm or Pacemaker's own tools.
    PacemakerCommands,
    /// What `crm_mon`, `pcs status` and `crm status` print.
    Status,
    /// What `crm_simulate -s` prints.
    Scores,
    /// corosync.conf, a report on quorum, or SBD's settings.
    Environment,
    /// The variables of Ansible's `ha_cluster` role.
    Role,
    Log,
    Json,
    Yaml,
    /// What `docker node ls` and `docker service ps` print.
    DockerTable,
    /// What `docker node inspect --pretty` and `docker service inspect --pretty` print.
    DockerPretty,
    /// What `docker node inspect --format` prints of labels, and that command.
    DockerLabels,
    DockerCommands,
    Constraints,
}

const CRMSH: &[&str] = &[
    "node", "primitive", "group", "clone", "ms", "master", "bundle", "location", "colocation", "collocation", "order",
    "property", "rsc_defaults", "op_defaults", "rsc_template", "rsc_ticket", "fencing_topology", "tag", "alert",
    "role", "acl_target", "user", "xml", "monitor", "modgroup",
];

const PCS_CONFIG: &[&str] = &[
    "Cluster Name:", "Corosync Nodes:", "Pacemaker Nodes:", "Resources:", "Stonith Devices:", "Fencing Levels:",
    "Location Constraints:", "Ordering Constraints:", "Order Constraints:", "Order Set Constraints:",
    "Colocation Constraints:", "Colocation Set Constraints:", "Location Set Constraints:", "Ticket Constraints:",
    "Ticket Set Constraints:", "Node Utilization:", "Cluster Properties:", "Resources Defaults:",
    "Operations Defaults:", "Resource: ", "Group: ", "Clone: ", "Master: ", "Bundle: ",
];

const DAEMONS: &[&str] = &[
    "pacemaker-schedulerd", "pacemaker-controld", "pacemaker-execd", "pacemaker-fenced", "pacemaker-attrd",
    "pacemaker-based", "pacemakerd", "pengine", "crmd", "lrmd", "stonith-ng", "corosync",
];

const STACK_KEYS: &[&str] = &[
    "version", "services", "networks", "volumes", "configs", "secrets", "name", "include", "deploy", "placement",
    "constraints",
];

/// How much of a line is looked at. A whole file may be one line.
const TELLING_BYTES: usize = 4096;

impl Shape {
    /// The form that could begin with this line, which has no margin.
    pub fn begun_by(line: &str) -> Option<Shape> {
        let words = prefix(line, TELLING_BYTES);
        let command = invoked(words);
        Some(match () {
            () if is_score(line) => Shape::Scores,
            () if tool_commands(words).any(tools::is_change) => Shape::PacemakerCommands,
            () if tool_commands(words).any(|it| docker::is_change(it) || docker::is_deployment(it)) => {
                Shape::DockerCommands
            }
            () if is_label_query(command) || docker::is_label_map(words) => Shape::DockerLabels,
            () if environment::begins(words) => Shape::Environment,
            () if status::opens(words) => Shape::Status,
            () if is_crmsh(command) => Shape::Crmsh,
            () if PCS_CONFIG.iter().any(|heading| words.starts_with(heading)) => Shape::PcsConfig,
            () if begins_json(words) => Shape::Json,
            () if yaml_key(words).is_some_and(|key| key.starts_with("x-") || is_among(key, STACK_KEYS)) => Shape::Yaml,
            () if is_table_heading(words) => Shape::DockerTable,
            () if words
                .strip_prefix("ID:")
                .is_some_and(|id| id.split_whitespace().count() == 1 || id.contains("Hostname:")) =>
            {
                Shape::DockerPretty
            }
            () if is_constraint(words) => Shape::Constraints,
            () if is_log(words) => Shape::Log,
            () => return None,
        })
    }

    /// Whether a line with these `words`, perhaps `indented` beyond the first line, plainly carries on this form.
    /// `begins` tells which form the line could begin.
    pub fn is_continued_by(self, words: &str, indented: bool, begins: &dyn Fn() -> Option<Shape>) -> bool {
        let comment = words.starts_with('#');
        match self {
            Shape::DockerCommands if is_script_setting(words) => true,
            Shape::Crmsh | Shape::PacemakerCommands | Shape::PcsConfig if begins() == Some(Shape::Status) => false,
            Shape::Crmsh | Shape::PacemakerCommands | Shape::DockerCommands => {
                indented || comment || begins() == Some(self)
            }
            Shape::PcsConfig => indented || begins().map_or_else(|| is_caption(words), |shape| shape == self),
            Shape::Status => begins().map_or_else(
                || indented || status::continues(words) || is_caption(words),
                |shape| shape == self || (indented && (!shape.is_pacemaker() || words == "Resources:")),
            ),
            Shape::Scores | Shape::Log => begins() == Some(self),
            Shape::Environment => continues_environment(words, indented, begins),
            Shape::Json => false,
            Shape::Role => indented || comment || words == "---" || words.starts_with("- ") || is_lowercase_key(words),
            Shape::Yaml => {
                indented
                    || comment
                    || is_lowercase_key(words)
                    || (words.ends_with(':') && begins().is_none() && !words.contains(' '))
                    || (words.starts_with("- ") && begins().is_none())
            }
            Shape::DockerTable => begins().is_none() && is_row(words),
            Shape::DockerLabels => begins() == Some(self) || could_be_labels(words, begins()),
            Shape::DockerPretty if words == "Resources:" || docker::is_pretty_setting(words) => true,
            Shape::DockerPretty => indented || begins().map_or_else(|| is_caption(words), |shape| shape == self),
            Shape::Constraints => comment || begins() == Some(self),
        }
    }

    /// Whether a line ends in a mark that continues it. Docker is also run from PowerShell and cmd.
    pub fn is_left_open(self, line: &str) -> bool {
        line.ends_with('\\') || (self == Shape::DockerCommands && (line.ends_with(" `") || line.ends_with(" ^")))
    }

    pub fn is_pacemaker(self) -> bool {
        matches!(self, Shape::Crmsh | Shape::PcsConfig | Shape::PacemakerCommands | Shape::Status | Shape::Scores)
            || matches!(self, Shape::Environment | Shape::Role)
    }

    pub fn is_swarm(self) -> bool {
        !self.is_pacemaker() && self != Shape::Log
    }

    /// Whether a stray line beside this form could be a mistyped part of it, and so must be named.
    pub fn is_statements(self) -> bool {
        matches!(
            self,
            Shape::Crmsh | Shape::PcsConfig | Shape::PacemakerCommands | Shape::DockerCommands | Shape::Constraints
        )
    }
}

/// A command from its program's name on, without `sudo`, the flags of that, or a directory.
pub fn invoked(line: &str) -> &str {
    let mut command = line.strip_prefix("sudo ").unwrap_or(line);
    while let Some((_, rest)) = command.split_once(' ').filter(|_| command != line && command.starts_with('-')) {
        command = rest;
    }
    let path = command.split(' ').next().filter(|path| path.starts_with('/'));
    path.and_then(|path| path.rfind("bin/")).map_or(command, |at| &command[at + "bin/".len()..])
}

/// Whether this runs a program that changes or shows a cluster.
pub fn runs_tool(line: &str) -> bool {
    let program = invoked(prefix(line, 60)).split(' ').next().unwrap_or_default();
    is_among(program, &["pcs", "crm", "cibadmin", "docker", "cat"])
        || (program.starts_with("crm_") && !program.contains([':', '=']))
}

/// Whether this runs one of the cluster's tools, as opposed to a sentence or a caption that begins with its name.
pub fn is_cluster_command(line: &str) -> bool {
    runs_tool(line) && !invoked(line).starts_with("cat") && !is_sentence(prefix(line, TELLING_BYTES))
}

/// Whether this is a command that changes a cluster, as opposed to a statement in a listing.
pub fn is_change(line: &str) -> bool {
    tool_commands(prefix(line, TELLING_BYTES)).any(|command| tools::is_change(command) || docker::is_change(command))
}

/// Whether such a command stands after something else, as in `ssh alder pcs ...`.
pub fn holds_change(line: &str) -> bool {
    let line = prefix(line, 200);
    line.match_indices([' ', '"', '\''])
        .map(|(at, _)| &line[at + 1..])
        .any(|rest| is_change(rest) && !tools::is_mention(rest))
}

/// Whether this is a command that changes nothing, or what a tool prints as it works.
pub fn is_chatter(line: &str) -> bool {
    const MOVES: &[&str] =
        &["crm", "configure", "commit", "verify", "show", "status", "cd", "..", "up", "end", "exit", "quit", "bye"];
    let command = invoked(prefix(line, TELLING_BYTES));
    let (label, said) = command.split_once(": ").unwrap_or((command, ""));
    let is_slot = label.contains('/') && label.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/');
    let is_pacemaker_tool = command.split_once(' ').is_some_and(|(program, _)| is_tool(program) && program != "docker");
    is_slot
        || (is_docker_id(label)
            && label.contains(|c: char| c.is_ascii_digit())
            && (said.is_empty() || said.ends_with(']')))
        || matches!(label, "overall progress" | "verify")
        || tools::is_progress(command)
        || command.split(' ').all(|word| is_among(word, MOVES))
        || ((is_pacemaker_tool || (is_chores(command) && !quotes_primitive(command)))
            && !is_change(command)
            && !holds_change(command))
        || (is_docker_chore(command) && !is_change(command))
        || docker::is_progress(command)
}

/// Whether a command writes the definition of a resource somewhere.
pub(crate) fn quotes_primitive(command: &str) -> bool {
    (command.contains("\"primitive ") || command.contains("'primitive ")) && !command.contains("grep ")
}

/// Whether all that this line has docker do bears on no placement.
fn is_docker_chore(line: &str) -> bool {
    const CHORES: &[&str] = &[
        "network", "volume", "config", "secret", "image", "images", "build", "buildx", "pull", "push", "tag", "login",
        "logout", "info", "version", "ps", "logs", "inspect",
    ];
    let is_chore = |command: &str| {
        let mut words = command.split_whitespace();
        let [program, topic, verb] = [(); 3].map(|()| words.next().unwrap_or_default());
        program == "docker"
            && (is_among(topic, CHORES)
                || is_among(verb, &["ls", "ps", "logs", "inspect", "services", "config", "init", "join-token"]))
            && !docker::is_change(command)
    };
    chain(line).any(is_chore)
        && !is_label_query(line)
        && chain(line).all(|command| is_chore(command) || !(command.contains("docker") || is_script_setting(command)))
}

fn is_score(words: &str) -> bool {
    words.contains(" score ")
        && [" allocation score on ", " promotion score on ", " promotion score (inactive)"]
            .iter()
            .any(|it| words.contains(it))
}

/// Whether this is `echo` with a statement or a command of crmsh, as in a script that builds a file for it.
pub fn echoes_statement(command: &str) -> bool {
    let mut words = command.split_whitespace().filter(|word| !word.starts_with('-'));
    words.next() == Some("echo") && words.next().is_some_and(|first| begins_crmsh_line(first.trim_matches(['"', '\''])))
}

/// Whether a statement or a command of crmsh can begin with this word.
pub fn begins_crmsh_line(word: &str) -> bool {
    is_among(word, CRMSH)
        || is_among(
            word,
            &["crm", "sudo", "configure", "commit", "verify", "show", "edit", "cd", "up", "end", "exit", "quit", "bye"],
        )
}

fn is_crmsh(command: &str) -> bool {
    let mut words = command.split_whitespace().filter(|word| !word.starts_with('-'));
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
    // So HAProxy and its like name their accounts.
    if is_among(first, &["user", "group"]) && third.is_empty() {
        return false;
    }
    is_among(first, CRMSH)
        && command.starts_with(first)
        && !second.is_empty()
        && !is_sentence(command)
        && !is_foreign_syntax(command)
}

/// The commands on a line, which `;`, `&&`, `||` or a pipe join.
fn chain(line: &str) -> impl Iterator<Item = &str> {
    line.split([';', '&', '|']).map(|command| invoked(command.trim_start()))
}

/// A line that, in a pcs listing, would have been indented.
pub fn is_listed_item(words: &str) -> bool {
    let has_marks = words.contains(['=', '(', '\'']) || words.contains(": ");
    has_marks && !is_sentence(words) && matches!(Shape::begun_by(words), None | Some(Shape::Crmsh | Shape::Yaml))
        || words.contains(" resource '")
}

fn begins_json(words: &str) -> bool {
    let after = |bracket: char| words.strip_prefix(bracket).map(str::trim_start);
    after('[').is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '"', ']']))
        || after('{').is_some_and(|rest| rest.is_empty() || rest.starts_with('"'))
}

fn is_table_heading(words: &str) -> bool {
    let words = words.split(char::is_lowercase).next().unwrap_or_default();
    let has = |column: &str| words.split_whitespace().any(|word| word == column);
    words.split_whitespace().nth(1).is_some()
        && !words.contains([':', '='])
        && (has("HOSTNAME") || (has("NAME") && (has("NODE") || has("REPLICAS"))))
}

/// A web page may have squeezed the spaces between a row's columns, but it still begins with an ID.
fn is_row(words: &str) -> bool {
    words.split(' ').next().is_some_and(is_docker_id) || words.contains("   ") || words.contains('\t')
}

fn is_constraint(words: &str) -> bool {
    let expression = words.strip_prefix("--constraint").unwrap_or(words).trim_start_matches(['-', '=', ' ', '"', '\'']);
    let Some((key, rest)) = expression.split_once(['=', '!']) else { return false };
    let key = key.trim();
    let is_known = ["node.", "engine."].iter().any(|prefix| key.starts_with(prefix));
    !key.is_empty() && !key.contains([' ', '\t', '<', '#']) && (is_known || (rest.starts_with('=') && rest.len() > 1))
}

fn is_log(words: &str) -> bool {
    words.starts_with(|c: char| c.is_ascii_alphanumeric())
        && words.contains(['[', ':', '('])
        && words.split_whitespace().take(8).skip(1).any(|word| {
            let name = word.split(['[', ':']).next().unwrap_or_default();
            is_among(name, DAEMONS) && (name != word || words.contains(['[', '(']))
        })
}

/// Whether a line that follows such a command or map could hold labels as JSON or as pairs. It `begins` some form.
fn could_be_labels(line: &str, begins: Option<Shape>) -> bool {
    if line.ends_with('}') {
        return !line.contains(":{") && !line.contains("\"ID\"");
    }
    let is_plain = begins.is_none() && !line.starts_with('#') && !line.contains("docker ") && !is_sentence(line);
    is_plain && line.split_whitespace().skip(2).all(|word| word.contains('='))
}

fn continues_environment(words: &str, indented: bool, begins: &dyn Fn() -> Option<Shape>) -> bool {
    // The quorum device's report pads this line, and a cluster's status does not.
    let names_cluster =
        words.strip_prefix("Cluster name:").is_some_and(|rest| rest.starts_with('\t') || rest.starts_with("  "));
    let is_own = words.starts_with(['#', '}']) || words.ends_with('{') || is_lowercase_key(words) || names_cluster;
    let is_reported = || {
        is_caption(words) || words.starts_with("Nodeid ") || words.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    };
    indented
        || is_own
        || environment::is_sbd_setting(words)
        || begins().map_or_else(is_reported, |shape| shape == Shape::Environment)
}

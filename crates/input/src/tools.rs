//! Which commands of pcs, crmsh and Pacemaker's own tools change a cluster, and what the tools print in answer.

use base::words::is_among;

use crate::line::is_sentence;

/// The subcommands that only report, in either shell.
pub const REPORTS: &[&str] = &[
    "agents", "config", "constraints", "describe", "get_property", "get-property", "graph", "help", "history", "info",
    "list", "locate", "ls", "operations", "providers", "ptest", "ref", "relations", "save", "scores", "show",
    "simulate", "standards", "status", "verify",
];

/// The levels of crmsh at which a command can change the cluster.
const CRM_LEVELS: &[&str] = &["configure", "resource", "node", "cib", "cluster", "maintenance", "site", "script"];

/// crm's own flags that take a value.
pub const CRM_FLAGS_WITH_VALUE: &[&str] = &["-f", "--file", "-c", "--cib", "-D", "--display", "-o", "--opt"];

/// The level that a word names. crmsh takes any beginning of a name that no other shares.
pub fn crm_level(word: &str) -> Option<&'static str> {
    CRM_LEVELS.iter().copied().find(|level| word.len() > 2 && level.starts_with(word))
}

/// Whether this command, from its program's name on, may change the cluster. If it is continued, only its reader can tell.
pub(crate) fn is_change(command: &str) -> bool {
    let (program, arguments) = command.split_once(' ').unwrap_or((command, ""));
    let has = |flags: &[&str]| {
        let is_flag = |word: &str| flags.iter().any(|flag| word.starts_with(flag));
        arguments.split_whitespace().any(is_flag)
    };
    let changes = match program {
        "pcs" => pcs_changes(arguments),
        "crm" => crm_changes(arguments),
        "crm_attribute" | "crm_standby" | "crm_master" => has(&["-v", "-D", "--update", "--attr-value", "--delete"]),
        "attrd_updater" => has(&["-U", "-B", "-D", "-v", "--update", "--delete"]),
        "crm_resource" => {
            has(&["-p", "-d", "-M", "-B", "-U", "-D", "-C", "-F", "--set-p", "--delete", "--move", "--migrate"])
                || has(&["--ban", "--cle", "--un-m", "--fail"])
                || has(&["--force-start", "--force-stop", "--force-promote", "--force-demote"])
        }
        "cibadmin" => {
            has(&["-C", "-c", "-M", "-R", "-D", "-d", "-E", "-P", "--create", "--modify", "--replace"])
                || has(&["--delete", "--erase", "--patch"])
        }
        "crm_ticket" => has(&["-g", "-r", "-s", "-a", "--grant", "--revoke", "--standby", "--activate"]),
        "crm_node" => has(&["-R", "--remove"]),
        "crm_shadow" => has(&["-c", "-C", "-e", "--create", "--commit"]),
        _ => return false,
    };
    changes || command.ends_with('\\')
}

/// Whether this only begins with the name of pcs or crm, as in a list of packages or a sentence.
pub(crate) fn is_mention(words: &str) -> bool {
    const PCS_TOPICS: &[&str] =
        &["resource", "stonith", "constraint", "property", "node", "tag", "cluster", "quorum", "config"];
    let Some((program, arguments)) = words.split_once(' ') else { return false };
    let topic = |flags| subcommands(arguments, flags).first().copied();
    match program {
        "pcs" => topic(&["-f"]).is_none_or(|topic| !is_among(topic, PCS_TOPICS)) && !arguments.starts_with("-f"),
        "crm" => topic(CRM_FLAGS_WITH_VALUE).is_some_and(|topic| crm_level(topic).is_none()),
        _ => false,
    }
}

/// The first words that are not flags or their values.
fn subcommands<'a>(arguments: &'a str, flags_with_value: &[&str]) -> Vec<&'a str> {
    let mut is_value = false;
    let words = arguments.split(['>', '<', '#']).next().unwrap_or_default().split_whitespace();
    let is_plain =
        |word: &&str| !std::mem::replace(&mut is_value, is_among(word, flags_with_value)) && !word.starts_with('-');
    words.filter(is_plain).take(4).collect()
}

fn pcs_changes(arguments: &str) -> bool {
    let words = subcommands(arguments, &["-f"]);
    let shows =
        |at: usize| words.get(at).is_none_or(|word| is_among(word, REPORTS) || is_among(word, &["cib", "full", "all"]));
    match words.get(..2) {
        Some(["constraint", "location" | "colocation" | "order" | "ticket"] | ["resource", "defaults"]) => !shows(2),
        Some(["resource", "op"]) => !shows(3),
        _ => !shows(0) && !shows(1),
    }
}

fn crm_changes(arguments: &str) -> bool {
    let reads_input = arguments.contains('<') || arguments.split_whitespace().any(|word| word == "-f");
    match subcommands(arguments, CRM_FLAGS_WITH_VALUE)[..] {
        [] => reads_input,
        [level] => crm_level(level).is_some() && reads_input,
        [level, verb, ..] => {
            let is_idle = is_among(level, REPORTS) || is_among(level, &["ra", "report", "options"]);
            let is_prose = is_among(verb, &["is", "was", "has", "and", "to"])
                || (crm_level(level).is_none() && is_sentence(arguments));
            !is_idle && !is_prose && !is_among(verb, REPORTS) && (verb != "commit" || level == "cib")
        }
    }
}

/// Whether this command changes nothing, and yet decides what later lines mean: it saves the CIB in a file, or starts a
/// session of crmsh.
pub(crate) fn is_preparation(command: &str) -> bool {
    match command.split_once(' ').unwrap_or((command, "")) {
        ("pcs", arguments) => match subcommands(arguments, &["-f"])[..] {
            ["cluster", "cib"] => arguments.contains('>'),
            ["cluster", "cib", file, ..] => !file.contains('='),
            _ => false,
        },
        ("crm", arguments) => {
            matches!(subcommands(arguments, CRM_FLAGS_WITH_VALUE)[..], [level] if crm_level(level) == Some("configure"))
        }
        _ => false,
    }
}

/// Whether a tool prints this as it carries out a command.
pub(crate) fn is_progress(line: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "INFO: ",
        "Assumed agent name ",
        "Deprecation Warning: ",
        "Warning: Defaults do not apply ",
        "Warning: Creating location constraint ",
        "Warning: changing a monitor operation interval ",
        "CIB updated",
        "Username: hacluster",
    ];
    const FROM_A_NODE: &[&str] =
        &["Success", "success", "Succeeded", "Authorized", "Already authorized", "Starting Cluster", "Cluster Enabled"];
    let (node, said) = line.split_once(": ").unwrap_or_default();
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || line == "Password:"
        || (line.starts_with("Adding ") && (line.contains(" (kind: ") || line.contains(" (score: ")))
        || (!node.contains(' ') && FROM_A_NODE.iter().any(|opening| said.starts_with(opening)))
}

/// The level that a prompt such as `crm(live/alder)configure#` shows, which is empty at the top.
pub fn level_of_prompt(prompt: &str) -> Option<&str> {
    let level = prompt.split_once("crm(")?.1.split_once(')')?.1;
    Some(level.trim_end().trim_end_matches('#').trim_end())
}

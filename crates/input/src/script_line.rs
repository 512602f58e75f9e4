//! How the lines of a script look, which is all that splitting a file goes by.

use base::shell::name_length;
use base::words::is_among;
use rustc_hash::FxHashSet;

use crate::line::{is_assignment, is_script_setting, is_sentence};

/// The programs that guides run between the cluster's own, and that change nothing in it.
const CHORES: &[&str] = &[
    ":", "[", "[[", "apt", "apt-get", "awk", "aws", "az", "cat", "cd", "chkconfig", "chmod", "chown", "chpasswd",
    "clear", "corosync-keygen", "cp", "curl", "cut", "dd", "df", "diff", "dmesg", "dnf", "drbdadm", "echo", "egrep",
    "exit", "exportfs", "false", "fdisk", "firewall-cmd", "gcloud", "getenforce", "grep", "groupadd", "head",
    "hostname", "hostnamectl", "ifconfig", "ip", "iptables", "iscsiadm", "journalctl", "less", "ln", "logger",
    "logout", "ls", "lsblk", "lvchange", "lvcreate", "lvmdevices", "lvs", "mkdir", "mkfs", "modprobe", "more", "mount",
    "mv", "nano", "nmcli", "parted", "passwd", "printf", "pvcreate", "pwd", "restorecon", "return", "rm", "rpm",
    "rsync", "scp", "sed", "semanage", "setenforce", "setsebool", "sleep", "sort", "ssh-copy-id", "ssh-keygen",
    "subscription-manager", "SUSEConnect", "sysctl", "tail", "tee", "test", "touch", "true", "ufw", "umount", "uname",
    "unset", "useradd", "usermod", "vgchange", "vgcreate", "vgs", "vi", "vim", "wait", "watch", "wc", "wget", "whoami",
    "yum", "zypper", "a2enmod", "apt-cache", "blkid", "chgrp", "chronyc", "corosync-cmapctl", "dpkg", "drbd-overview",
    "drbdsetup", "git", "gzip", "lsmod", "lvdisplay", "lvscan", "man", "mkswap", "multipath", "mysql", "netstat",
    "ntpdate", "openssl", "partprobe", "ps", "psql", "pvdisplay", "pvs", "pvscan", "shift", "showmount", "ss", "tar",
    "targetcli", "timedatectl", "unzip", "update-rc.d", "vgdisplay", "vgscan", "yum-config-manager",
];

/// The programs that run the rest of their words, with their flags that take a value.
pub(crate) const PREFIXES: &[(&str, &[&str])] = &[
    ("sudo", &["-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "--user", "--group"]),
    ("env", &["-u", "-C"]),
    ("timeout", &["-k", "-s"]),
    ("time", &[]),
    ("nohup", &[]),
    ("exec", &[]),
    ("!", &[]),
];

fn is_wrapper(name: &str) -> bool {
    is_among(name, &["ssh", "su", "bash", "sh", "eval"]) || PREFIXES.iter().any(|(prefix, _)| *prefix == name)
}

/// A program's name without its directory.
pub fn program(word: &str) -> &str {
    word.rsplit_once("bin/").filter(|_| word.starts_with('/')).map_or(word, |(_, name)| name)
}

/// Whether this word names a program that changes or shows a cluster.
pub fn is_tool(word: &str) -> bool {
    let name = program(word.trim_matches(['"', '\'']));
    is_among(name, &["pcs", "crm", "cibadmin", "attrd_updater", "docker"])
        || (name.starts_with("crm_") && name.bytes().all(|byte| byte == b'_' || byte.is_ascii_lowercase()))
}

/// Whether a command with these words is known to bear on no placement.
pub fn is_chore<'a>(mut words: impl Iterator<Item = &'a str> + Clone) -> bool {
    let name = program(words.next().unwrap_or_default());
    let has = |list: &[&str]| words.clone().any(|word| is_among(word.trim_end_matches(".service"), list));
    if is_among(name, &["systemctl", "service"]) {
        let stops_cluster = has(&["stop", "kill"]) && has(&["pacemaker", "pacemaker_remote", "corosync", "docker"]);
        return has(&["start", "stop", "restart", "reload", "enable", "disable", "mask", "status", "daemon-reload"])
            && !stops_cluster;
    }
    if is_among(name, &["corosync-cfgtool", "corosync-quorumtool", "stonith_admin"]) {
        return words.next().is_none_or(|flag| is_among(flag, &["-s", "-l", "-L", "--list-registered", "--history"]));
    }
    if is_among(name, &["sbd", "virsh"]) || name.starts_with("fence_") {
        return has(&["list", "status", "monitor", "dump", "dumpxml", "query-watchdog"])
            || (name == "sbd" && has(&["create"]));
    }
    // It is a usual name for a resource too.
    if name == "ping" {
        return has(&["-c", "-c1", "-c2", "-c3", "-c4"]);
    }
    // With other words after them, these are the broken-off end of a constraint.
    if is_among(name, &["set", "date"]) {
        return words.next().is_none_or(|word| word.starts_with(['-', '+']));
    }
    // Taking a link down, or blocking one, is how guides cause a failure.
    let breaks_network = is_among(name, &["ip", "ifconfig", "iptables", "nmcli"]) && has(&["down", "DROP", "REJECT"]);
    let edits_quorum = name == "sed" && has(&["/etc/corosync/corosync.conf"]);
    let crashes = words.any(|word| word.contains("sysrq-trigger"));
    (is_among(name, CHORES) || name.starts_with("mkfs.")) && !breaks_network && !edits_quorum && !crashes
}

/// Whether all the commands on a line are chores, or only open another shell.
pub(crate) fn is_chores(line: &str) -> bool {
    let is_plain = |command: &str| {
        let mut words = command.split_whitespace().peekable();
        let mut is_wrapped = false;
        while let Some(word) = words.next_if(|word| is_wrapper(word) || (is_wrapped && word.starts_with('-'))) {
            is_wrapped = true;
            if is_among(word, &["ssh", "su"]) {
                while words.next_if(|word| word.starts_with('-')).is_some() {}
                words.next();
            }
        }
        // What is left of `2>&1` and of `&&` is no command.
        words.peek().is_none_or(|word| matches!(*word, "1" | "2" | "\\" | ">" | ">/dev/null")) || is_chore(words)
    };
    // A constraint or a line of a status may begin with any name.
    let is_other_form = line.split_whitespace().nth(1).is_some_and(|word| word.starts_with(['=', '!', ':', '(']));
    line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && !is_other_form
        && line.split([';', '&', '|']).all(is_plain)
}

/// The commands on a line that run one of the cluster's tools, each from the tool's name on. They may stand behind
/// `sudo`, `ssh`, a loop's heading or a chore, but not in a sentence.
pub(crate) fn tool_commands(line: &str) -> impl Iterator<Item = &str> {
    let first = line.split(' ').next().unwrap_or_default();
    let is_script =
        is_tool(first) || is_prefix(first) || is_among(first, CHORES) || first == "systemctl" || is_syntax(line);
    let commands = if is_script { line } else { "" };
    commands.split([';', '&', '|']).filter_map(|command| {
        let command = command.trim_start().trim_end_matches(['"', '\'']);
        let first = command.split(' ').next()?;
        let mut starts = [0].into_iter().chain(command.match_indices(' ').map(|(at, _)| at + 1));
        let is_found = |at: &usize| command[*at..].split(' ').next().is_some_and(is_tool);
        let start = if is_prefix(first) { starts.take(16).find(is_found) } else { starts.next().filter(is_found) }?;
        let invocation = command[start..].trim_start_matches(['"', '\'']);
        let path = invocation.split(' ').next()?;
        Some(&invocation[path.len() - program(path).len()..])
    })
}

/// Whether a command can follow this word.
fn is_prefix(word: &str) -> bool {
    is_wrapper(program(word)) || is_among(word, &["do", "then", "else", "{"]) || is_assignment(word)
}

/// Whether this line means something to the shell itself: it sets a variable, or is a part of a loop or a function.
pub fn is_syntax(line: &str) -> bool {
    let mut words = line.split([' ', ';']).filter(|word| !word.is_empty());
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
    let is_variable = |word: &str| {
        word.trim_matches('"').strip_prefix('$').is_some_and(|it| name_length(it.trim_start_matches('{')) > 0)
    };
    match first {
        "for" => {
            line.contains("; do")
                || line.contains(";do")
                || second.starts_with("((")
                || (third == "in" && !is_sentence(line))
        }
        "while" | "until" | "if" | "elif" => {
            line.contains("; then") || line.contains("; do") || second.starts_with(['[', '!']) || is_tool(second)
        }
        "case" => third == "in" && second.contains('$'),
        "do" | "then" | "else" => second.is_empty() || is_tool(second) || is_prefix(second) || is_among(second, CHORES),
        "done" | "fi" | "esac" | "}" | "{" => second.is_empty() || second.starts_with(['<', '>', '|', '&', '#']),
        _ => is_script_setting(line) || function_defined_by(line).is_some() || is_variable(first),
    }
}

/// Whether a part of a file that begins with this line is a script, though the line changes nothing.
pub fn opens_script(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    is_syntax(line) || document_opened_by(line).is_some() || (name_length(first) > 0 && !line.contains(':'))
}

/// The names that follow a `$` anywhere.
pub fn used_variables(text: &str) -> FxHashSet<&str> {
    let afters = text.split('$').skip(1).map(|after| after.trim_start_matches(['{', '(']));
    afters.map(|after| &after[..name_length(after)]).collect()
}

/// The name in `name() {` or `function name {`.
pub(crate) fn function_defined_by(line: &str) -> Option<&str> {
    let heading = line.strip_prefix("function ").unwrap_or(line);
    let (name, rest) = heading.split_at(heading.find([' ', '(']).unwrap_or(heading.len()));
    let rest = rest.trim_start();
    let is_heading = match rest.strip_prefix("()") {
        Some(body) => body.is_empty() || body.trim_start().starts_with('{'),
        None => heading.len() < line.len() && rest.starts_with('{'),
    };
    (is_heading && name_length(name) > 0).then_some(name)
}

/// The word that ends the here-document which this line opens.
pub(crate) fn document_opened_by(line: &str) -> Option<&str> {
    let after = line.split_once("<<")?.1;
    let word = after.strip_prefix('-').unwrap_or(after).trim_start().trim_start_matches(['"', '\'', '\\']);
    let word = &word[..word.find([' ', '"', '\'', ';', '|', '>', '&']).unwrap_or(word.len())];
    (word == "!" || name_length(word) > 0).then_some(word)
}

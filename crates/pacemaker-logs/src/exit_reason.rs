//! What may be shown of an agent's exit reason.
//!
//! Agents put paths, addresses and whole command lines there. Only the common words of such messages are kept.

use std::fmt;

use base::privacy::suggests_secret;

const OMISSION: &str = "...";
const MOST_WORDS: usize = 24;

/// Such as `couldn't mount device ... as ...`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExitReason(Vec<&'static str>);

impl ExitReason {
    pub fn of(text: &str) -> ExitReason {
        let mut kept = Vec::new();
        for word in text.split_whitespace() {
            let word = word.trim_end_matches([',', '.', ':', ';', '!']).to_ascii_lowercase();
            // A weak password is a common word too.
            let is_last = suggests_secret(&word) || word.starts_with('-') || kept.len() + 1 == MOST_WORDS;
            match COMMON_WORDS.binary_search(&word.as_str()) {
                Ok(at) if !is_last => kept.push(COMMON_WORDS[at]),
                _ if kept.last() == Some(&OMISSION) => {}
                _ => kept.push(OMISSION),
            }
            if is_last {
                break;
            }
        }
        ExitReason(kept)
    }

    pub fn says_anything(&self) -> bool {
        self.0.iter().any(|word| *word != OMISSION)
    }
}

impl fmt::Display for ExitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

/// In order.
#[rustfmt::skip]
const COMMON_WORDS: &[&str] = &[
    "[findif]",
    "a", "able", "abort", "aborted", "access", "accessible", "activate", "activated", "activation", "active", "add",
    "address", "after", "again", "agent", "alive", "all", "allowed", "already", "an", "and", "answer", "any", "appears",
    "are", "array", "as", "assign", "assigned", "at", "attach", "attempt", "available", "back", "backing", "bad", "be",
    "because", "been", "before", "binary", "bind", "block", "bridge", "broken", "busy", "but", "by", "call", "can",
    "can't", "cannot", "check", "checking", "cleanly", "client", "clone", "close", "cluster", "command", "complete",
    "config", "configuration", "configured", "connect", "connected", "connection", "container", "control", "correctly",
    "could", "couldn't", "crashed", "create", "created", "daemon", "data", "database", "deactivate", "dead", "defined",
    "delete", "demote", "demoted", "denied", "detect", "detected", "determine", "device", "devices", "did", "didn't",
    "died", "directory", "disconnected", "disk", "do", "does", "doesn't", "domain", "down", "due", "during", "empty",
    "error", "errors", "executable", "execute", "executing", "exist", "exists", "exit", "exited", "expected", "export",
    "fail", "failed", "failure", "fenced", "file", "files", "filesystem", "find", "for", "force", "found", "from",
    "full", "get", "giving", "group", "has", "have", "health", "host", "id", "image", "in", "inactive", "inconsistent",
    "incorrect", "initialize", "installed", "instance", "insufficient", "interface", "invalid", "ip", "is", "isn't",
    "it", "its", "kernel", "kill", "killed", "launch", "left", "link", "list", "listen", "listener", "listening",
    "load", "local", "lock", "log", "logical", "longer", "lost", "mandatory", "master", "match", "may", "member",
    "memory", "migrate", "migration", "missing", "mode", "module", "monitor", "monitoring", "more", "mount", "mounted",
    "mounting", "mountpoint", "must", "name", "needs", "network", "nfs", "no", "node", "nodes", "not", "now", "of",
    "off", "offline", "on", "online", "only", "open", "operation", "option", "or", "out", "outdated", "output",
    "parameter", "parameters", "path", "peer", "permission", "permissions", "pid", "port", "possible", "present",
    "primary", "problem", "process", "processes", "program", "promote", "promoted", "promotion", "properly", "pull",
    "query", "reach", "reachable", "read", "readable", "ready", "recovery", "refused", "remote", "remove", "replica",
    "replication", "required", "resource", "respond", "responding", "response", "restart", "result", "retries",
    "returned", "role", "route", "run", "running", "secondary", "send", "server", "service", "set", "setup", "should",
    "shut", "shutdown", "signal", "slave", "socket", "source", "space", "specified", "standby", "start", "started",
    "starting", "state", "status", "still", "stop", "stopped", "stopping", "support", "supported", "sync", "synced",
    "system", "target", "test", "than", "that", "the", "there", "this", "time", "timed", "timeout", "to", "too",
    "transition", "try", "trying", "unable", "unavailable", "unexpected", "unexpectedly", "unknown", "unmount",
    "unreachable", "unsupported", "up", "use", "used", "valid", "validation", "value", "version", "virtual", "volume",
    "wait", "waiting", "was", "we", "were", "when", "while", "will", "with", "within", "without", "working", "writable",
    "write", "wrong", "yet",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_common_words_are_kept() {
        assert!(COMMON_WORDS.is_sorted());
        for (said, shown) in [
            ("Couldn't mount device [/dev/sdb1] as /srv", "couldn't mount device ... as ..."),
            ("No process state file found.", "no process state file found"),
            ("Failed: mysql -p master", "failed ..."),
            ("wrong password open for bob", "wrong ..."),
        ] {
            assert_eq!(ExitReason::of(said).to_string(), shown);
            assert_eq!(ExitReason::of(shown), ExitReason::of(said));
        }
    }
}

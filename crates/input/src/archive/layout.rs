//! What the name of a member tells: where crm_report, crm report, hb_report, sos and supportconfig put things.
//!
//! Only the end of a path counts, since people unpack, move and pack these folders again.

use base::words::{is_among, split_digits};

use super::{CompanionKind, StateKind, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A CIB. The content of one that is no scheduler input tells whether it is live.
    State(StateKind),
    /// It counts only if it holds a CIB, and no member is named as one.
    PerhapsState,
    Companion(CompanionKind),
    Log,
    /// supportconfig's ha.txt.
    Sections,
    /// A list of packages or versions.
    Release,
    /// A file that names the time zone.
    Zone,
    /// Perhaps another archive.
    Container,
}

/// How a redacted archive names the files that were given beside the original.
pub(super) const GIVEN: &str = "whynode-given-";
const PACKED: &[&str] = &["bz2", "gz", "xz", "zst", "zstd"];
const CONTAINERS: &[&str] = &["tar", "zip", "tgz", "tbz", "tbz2", "tb2", "txz", "tzst"];
/// How the names of logs begin. A number or a date may follow.
const LOGS: &[&str] = &[
    "ha-log", "ha-debug", "cluster-log", "cluster.log", "messages", "localmessages", "syslog", "daemon.log", "journal",
];
/// What other files have in their names that begin alike.
const NOT_LOGS: &[&str] = &["conf", "json", "verbose", "disk-usage", "list-boots", "journald", "@", ".journal"];

impl Role {
    pub(super) fn of(member: &str) -> Option<Role> {
        let whole_name = file_name(member);
        // macOS packs a `._` file beside each.
        if whole_name.starts_with("._") {
            return None;
        }
        let (name, is_packed) = without_packing(whole_name);
        let folder = file_name(member[..member.len() - whole_name.len()].trim_end_matches('/'));
        let is_container = name.rsplit_once('.').is_some_and(|(_, suffix)| is_among(suffix, CONTAINERS));
        Some(match name {
            _ if is_container => Role::Container,
            "cib.xml" | "cib.xml.live" | "cibadmin_--query" | "cibadmin_-Q" | "pcs_cluster_cib" => {
                Role::State(StateKind::Live)
            }
            "corosync.conf" => Role::Companion(CompanionKind::Corosync),
            "sbd" if !is_among(folder, &["sbin", "bin", "init.d"]) => Role::Companion(CompanionKind::Sbd),
            "cib.txt" | "configure_show.txt" | "crm_configure_show" | "pcs_config" | "pcs_config_show" => {
                Role::Companion(CompanionKind::Listing)
            }
            "crm_mon.txt" | "crm_status" | "pcs_status" | "pcs_status_--full" => Role::Companion(CompanionKind::Status),
            _ if name.starts_with(GIVEN) => Role::Companion(CompanionKind::Given),
            "ha.txt" => Role::Sections,
            "sysinfo.txt" | "installed-rpms" | "installed-debs" | "package-data" | "dpkg_-l" => Role::Release,
            "timezone" | "timedatectl" | "ntp.txt" => Role::Zone,
            "clock" if folder == "sysconfig" => Role::Zone,
            _ if is_log(name) && !is_among(folder, &["logrotate.d", "sysconfig", "default", "init.d"]) => Role::Log,
            _ => match scheduler_input(name) {
                Some((kind, _)) => Role::State(kind),
                None if is_named_like_a_cib(name) => Role::PerhapsState,
                None if is_packed => Role::Container,
                None => return None,
            },
        })
    }
}

pub(super) fn without_packing(mut name: &str) -> (&str, bool) {
    let whole = name.len();
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, suffix)| is_among(suffix, PACKED)) {
        name = stem;
    }
    (name, name.len() < whole)
}

fn is_named_like_a_cib(name: &str) -> bool {
    name.starts_with("cib") || name.rsplit_once('.').is_some_and(|(_, suffix)| is_among(suffix, &["xml", "cib"]))
}

fn is_log(name: &str) -> bool {
    // sos keeps the end of a long log as `var.log.messages.tailed`.
    let name = name.strip_prefix("var.log.").unwrap_or(name);
    let is_daemons =
        ["pacemaker", "corosync", "sbd"].iter().any(|daemon| name.contains(daemon)) && name.contains(".log");
    let is_systems = LOGS.iter().any(|start| name.starts_with(start)) && !NOT_LOGS.iter().any(|it| name.contains(it));
    is_daemons || is_systems || name.ends_with(".extract.txt")
}

/// The series and the number in a name such as `pe-warn-12.bz2`. People put the node's name before that.
pub(super) fn scheduler_input(name: &str) -> Option<(StateKind, u32)> {
    let (_, name) = name.rsplit_once("pe-").filter(|(before, _)| !before.ends_with(char::is_alphanumeric))?;
    let (series, rest) = name.split_once('-')?;
    let kind = match series {
        "input" => StateKind::Input,
        "warn" => StateKind::Warn,
        "error" => StateKind::Error,
        _ => return None,
    };
    // crm report puts graphs beside the inputs, as `.dot` and `.png`.
    let (number, suffix) = split_digits(without_packing(rest).0);
    is_among(suffix, &["", ".xml", ".raw"]).then_some((kind, number.parse().ok()?))
}

/// Whether a path ends in a name such as `pe-input-12.bz2`.
pub fn is_scheduler_input(path: &str) -> bool {
    scheduler_input(file_name(path)).is_some()
}

/// Whether a file in a folder is worth opening.
pub fn bears_on_the_cluster(path: &str) -> bool {
    Role::of(path).is_some()
}

/// Which of the `nodes` a member was collected from.
pub(super) fn node_of<'a>(member: &str, nodes: &'a [String]) -> Option<&'a String> {
    let short = |name: &str| name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let mut folders = member.rsplit('/').skip(1).skip_while(|folder| *folder == "pengine").peekable();
    let own = folders.peek().map(|folder| short(folder));
    nodes.iter().find(|node| Some(short(node)) == own).or_else(|| {
        let mut hosts =
            folders.filter_map(|it| ["sosreport-", "scc_", "nts_"].iter().find_map(|tool| it.strip_prefix(tool)));
        let host = hosts.next()?.to_ascii_lowercase();
        let begins = |node: &&String| {
            host.strip_prefix(&short(node)).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        nodes.iter().filter(begins).max_by_key(|node| node.len())
    })
}

/// The version in a line such as `Pacemaker 2.1.5`, `pacemaker-2.1.5-8.el9.x86_64` or `ii  pacemaker  2.1.5-1`.
pub(super) fn release_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches("ii ").trim_start();
    let rest = line.strip_prefix("pacemaker").or_else(|| line.strip_prefix("Pacemaker"))?;
    let version = rest.strip_prefix(['-', ' '])?.split_whitespace().next()?;
    version.parse::<base::release::Release>().is_ok().then_some(version)
}

/// The zone in a line of timedatectl's, of /etc/timezone or of /etc/sysconfig/clock.
pub(super) fn zone_in<'a>(line: &'a str, member: &str) -> Option<&'a str> {
    let rest = match file_name(member) {
        "timezone" => line,
        "clock" => line.trim_start_matches("TIME").strip_prefix("ZONE=")?.trim().trim_matches('"'),
        _ => line.trim_start().strip_prefix("Time zone:")?,
    };
    rest.split_whitespace().next().filter(|zone| is_zone(zone))
}

/// The zone that the link /etc/localtime names.
pub(super) fn zone_of_link<'a>(member: &str, target: &'a str) -> Option<&'a str> {
    let zone = target.rsplit_once("zoneinfo/")?.1.trim_start_matches("posix/");
    (file_name(member) == "localtime" && is_zone(zone)).then_some(zone)
}

fn is_zone(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_uppercase() || it == '<')
        && word.chars().all(|it| it.is_ascii_alphanumeric() || "/_+-,.:<>".contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_told_from_their_namesakes() {
        let logs = [
            "r/alder/pacemaker.log.extract.txt",
            "r/ha-log.txt",
            "r/alder/journal_pacemaker.log",
            "s/var/log/cluster/corosync.log-20250301.gz",
            "s/var/log/messages-20250301.xz",
            "s/sos_commands/logs/journalctl_--no-pager_--boot",
            "s/sos_strings/logs/var.log.messages.tailed",
            "scc_alder_250301_1200/messages.txt",
        ];
        for name in logs {
            assert_eq!(Role::of(name), Some(Role::Log), "{name}");
        }
        let others = [
            "s/etc/syslog.conf",
            "s/etc/logrotate.d/syslog",
            "s/var/log/journal/0a/system@0b.journal",
            "scc_alder_250301_1200/messages_config.txt",
            "r/alder/pengine/pe-input-3.dot",
            "r/alder/pengine/pe-input.last",
            "__MACOSX/r/alder/._pacemaker.log",
        ];
        for name in others {
            assert_eq!(Role::of(name), None, "{name}");
        }
    }

    #[test]
    fn a_folder_names_a_node_only_if_the_cluster_has_it() {
        let nodes = ["db-1".to_owned(), "db-1-b.example.com".to_owned()];
        let node = |member| node_of(member, &nodes).map(String::as_str);
        assert_eq!(node("report/DB-1.example.com/pengine/pe-input-1.bz2"), Some("db-1"));
        assert_eq!(node("sosreport-db-1-b-2025-03-01-abc/var/log/messages"), Some("db-1-b.example.com"));
        assert_eq!(node("scc_db-1_250301_1200/ha.txt"), Some("db-1"));
        assert_eq!(node("sosreport-db-12-2025-03-01/var/log/messages"), None);
        assert_eq!(node("incident/pengine/pe-input-1.bz2"), None);
    }

    #[test]
    fn releases_are_found_in_each_list() {
        assert_eq!(release_in("Pacemaker 1.1.19"), Some("1.1.19"));
        assert_eq!(release_in("pacemaker-2.1.5-8.el9.x86_64    Mon Mar  3"), Some("2.1.5-8.el9.x86_64"));
        assert_eq!(release_in("ii  pacemaker   2.0.5-2  amd64"), Some("2.0.5-2"));
        assert_eq!(release_in("pacemaker-cli-2.1.5-8.el9.x86_64"), None);
    }
}

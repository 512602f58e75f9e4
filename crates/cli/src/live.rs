//! `-L`: this node's own cluster. Every call here only reads.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

use whynode_engine::recognise;
use whynode_engine::report::Content;

use crate::source::Source;
use crate::{CommandFailure, Result, console};

/// What a question needs of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Present,
    /// Also the scheduler's inputs and the logs.
    Past,
}

const COROSYNC: &str = "etc/corosync/corosync.conf";
const SBD: [&str; 2] = ["etc/sysconfig/sbd", "etc/default/sbd"];
const SCHEDULER_INPUTS: &str = "var/lib/pacemaker/pengine";
const LOGS: [&str; 4] = ["var/log/pacemaker", "var/log/pacemaker.log", "var/log/corosync", "var/log/cluster"];

/// The cluster, and then the files that were `given` beside it. They tell which scheduler is meant, if a node has both.
pub(crate) fn sources(reach: Reach, given: Vec<Source>) -> Result<Vec<Source>> {
    let is_swarms = |source: &Source| {
        let content = recognise(&String::from_utf8_lossy(&source.opening()));
        matches!(content, Content::Nodes | Content::Services | Content::Tasks)
    };
    let found = if reach == Reach::Past {
        past()
    } else if given.iter().any(is_swarms) {
        swarm()
    } else {
        present().or_else(|pacemaker| swarm().map_err(|swarm| pacemaker.or(swarm)))
    };
    let mut sources = found.map_err(|failure| CommandFailure::Other(failure.told()))?;
    sources.extend(given);
    Ok(sources)
}

/// The zone by which this node's Pacemaker judges date rules.
pub(crate) fn time_zone() -> Option<String> {
    let path = local("etc/localtime");
    let link = fs::read_link(&path).ok();
    let name = link.and_then(|target| Some(target.to_str()?.rsplit_once("zoneinfo/")?.1.replace("posix/", "")));
    // A zone's file closes with its present rule.
    name.or_else(|| Some(String::from_utf8_lossy(&fs::read(path).ok()?).lines().next_back()?.to_owned()))
}

enum Failure {
    /// None of these programs is installed.
    Missing(Vec<&'static str>),
    /// What went wrong, and what to do.
    Failed(String),
}

impl Failure {
    /// A program that is there and fails says more than one that is not.
    fn or(self, other: Failure) -> Failure {
        match (self, other) {
            (Failure::Missing(some), Failure::Missing(others)) => Failure::Missing([some, others].concat()),
            (Failure::Failed(one), Failure::Failed(other)) => Failure::Failed(format!("{one}; and {other}")),
            (failed @ Failure::Failed(_), _) | (_, failed) => failed,
        }
    }

    fn told(self) -> String {
        match self {
            Failure::Missing(programs) => {
                format!("-L found no {} in PATH: run it on a node of the cluster, as root", programs.join(" and no "))
            }
            Failure::Failed(why) => format!("-L cannot read the cluster: {why}"),
        }
    }
}

type Reading = std::result::Result<Vec<Source>, Failure>;

fn present() -> Reading {
    Ok([cib()?].into_iter().chain(settings()?).collect())
}

/// The past can be told while the cluster is down, as it often is after an incident.
fn past() -> Reading {
    let cib = cib();
    let inputs = local(SCHEDULER_INPUTS);
    let mut sources = match (fs::read_dir(&inputs), cib) {
        (Ok(_), cib) => [Source::Folder(inputs)].into_iter().chain(cib).collect(),
        (Err(error), Err(failure)) if error.kind() == io::ErrorKind::NotFound => return Err(failure),
        (Err(error), Ok(cib)) if error.kind() == io::ErrorKind::NotFound => vec![cib],
        (Err(error), _) => return Err(Failure::Failed(format!("{}: {error} ({PACEMAKER_ADVICE})", inputs.display()))),
    };
    sources.extend(settings()?);
    // As a report would name it, so that the logs can tell otherwise.
    sources.extend(time_zone().map(|zone| Source::output("timezone", zone.into_bytes())));
    let logs = LOGS.into_iter().map(local).filter(|path| path.exists());
    sources.extend(logs.map(|path| if path.is_dir() { Source::Folder(path) } else { Source::File(path) }));
    Ok(sources)
}

const PACEMAKER_ADVICE: &str = "it needs a running Pacemaker, and root or the group haclient";

fn cib() -> std::result::Result<Source, Failure> {
    Ok(Source::output("<cibadmin>", call("cibadmin", &["--query"], PACEMAKER_ADVICE)?))
}

/// An answer without them would count the votes wrongly, so one that may not be read is a failure.
fn settings() -> Reading {
    let mut sources = Vec::new();
    for path in [COROSYNC].into_iter().chain(SBD).map(local) {
        match fs::read_to_string(&path) {
            Ok(text) if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) => {}
            Ok(_) => sources.push(Source::File(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(Failure::Failed(format!("{}: {error} (run it as root)", path.display()))),
        }
    }
    Ok(sources)
}

fn swarm() -> Reading {
    let docker = |words: &[&str], ids: &str| {
        let arguments: Vec<&str> = words.iter().copied().chain(ids.split_whitespace()).collect();
        call("docker", &arguments, "it needs a manager of a swarm, and root or the group docker")
    };
    let ids = |kind| docker(&[kind, "ls", "--quiet"], "").map(|ids| String::from_utf8_lossy(&ids).into_owned());
    let mut sources = vec![Source::output("<nodes>", docker(&["node", "inspect"], &ids("node")?)?)];
    let services = ids("service")?;
    if !services.trim().is_empty() {
        sources.push(Source::output("<services>", docker(&["service", "inspect"], &services)?));
        sources.push(Source::output("<tasks>", docker(&["service", "ps", "--no-trunc"], &services)?));
    }
    Ok(sources)
}

fn call(program: &'static str, arguments: &[&str], advice: &str) -> std::result::Result<Vec<u8>, Failure> {
    let command = [&[program], &arguments[..arguments.len().min(2)]].concat().join(" ");
    match Command::new(program).args(arguments).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => {
            let complaint = String::from_utf8_lossy(&output.stderr);
            let complaint = complaint.lines().find(|line| !line.starts_with("WARNING"));
            let complaint = complaint.map_or_else(|| output.status.to_string(), str::to_owned);
            Err(Failure::Failed(format!("`{command}` says \"{complaint}\" ({advice})")))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Failure::Missing(vec![program])),
        Err(error) => Err(Failure::Failed(format!("{program}: {error} ({advice})"))),
    }
}

/// In a container, the node's own files may be mounted elsewhere.
fn local(path: &str) -> PathBuf {
    console::setting("WHYNODE_ROOT").map_or_else(|| "/".into(), PathBuf::from).join(path)
}

//! The rows of `docker node ls`, `docker service ps` and `docker stack ps`, as tables or as JSON.
//!
//! Cells can be blank, and pasting often changes the spacing, so the usual tables are read by their status words.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{Limit, SWARM_NODES, SWARM_TASKS};
use base::span::Span;
use input::value::Value;
use input::{Source, cut_short};
use itertools::Itertools;

use crate::model::node::{Availability, Node, Raft, Role, State};
use crate::model::service::Service;
use crate::model::task::Ending;
use crate::read::inspect::version_of_task;
use crate::read::lines;

#[derive(Clone, Debug)]
pub(super) struct ListedTask {
    pub id: Text,
    /// A name or an ID.
    pub service: Text,
    /// Such as `web.1`. A task shares it with those that it replaces.
    pub slot: Text,
    /// `None` if it goes by its node.
    pub number: Option<u32>,
    /// A hostname or an ID.
    pub node: Text,
    pub phase: Phase,
    /// Whether Swarm means it to run, now or soon.
    pub is_wanted: bool,
    /// For about how many seconds it has been in its phase.
    pub age: Option<u64>,
    /// A time that sorts as text. Empty in a table, which has the newest task of a slot first.
    pub created: Text,
    /// Empty if it is not shown.
    pub image: Text,
    /// Why it waits or failed, likewise.
    pub error: Text,
    /// What it was made from, if it is inspected.
    pub version: Option<Box<Service>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Waiting,
    /// It holds its place on a node, and does not run yet.
    Starting,
    Running,
    Ended(Ending),
    /// Its slot is given up, or the row does not say enough.
    Gone,
}

/// A task's phase, and whether it is wanted.
type Standing = (Phase, bool);

/// From the desired state, and the first word of the current state.
fn standing(desired: &str, current: &str) -> Option<Standing> {
    let desired = desired.to_ascii_lowercase();
    let is_wanted = match desired.as_str() {
        "running" | "ready" | "accepted" | "complete" => true,
        "shutdown" | "remove" => false,
        _ => return None,
    };
    let phase = match current.to_ascii_lowercase().as_str() {
        "new" | "allocated" | "pending" => Phase::Waiting,
        "assigned" | "accepted" | "preparing" | "ready" | "starting" => Phase::Starting,
        "running" => Phase::Running,
        "failed" | "rejected" => Phase::Ended(Ending::Failed),
        "complete" => Phase::Ended(Ending::Completed),
        "shutdown" | "orphaned" => Phase::Ended(Ending::Stopped),
        "remove" => Phase::Gone,
        _ => return None,
    };
    let phase = match phase {
        _ if desired == "remove" => Phase::Gone,
        Phase::Waiting | Phase::Starting | Phase::Running if !is_wanted => Phase::Ended(Ending::Stopped),
        _ => phase,
    };
    Some((phase, is_wanted))
}

/// The seconds in words such as `5 minutes ago` or `about an hour ago`.
fn age(row: &str) -> Option<u64> {
    let mut words = row.split_once(" ago")?.0.rsplit(' ');
    let unit: u64 = match words.next()?.trim_end_matches('s') {
        "second" => 1,
        "minute" => 60,
        "hour" => 3600,
        "day" => 86_400,
        "week" => 7 * 86_400,
        "month" => 30 * 86_400,
        _ => 365 * 86_400,
    };
    Some(unit.saturating_mul(words.next().and_then(|number| number.parse().ok()).unwrap_or(1)))
}

/// Whether this could be an ID that docker made, and not what somebody wrote over one.
pub(super) fn is_real_id(id: &str) -> bool {
    id.len() >= 12 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) && id.bytes().unique().nth(2).is_some()
}

pub(super) enum Listing {
    Nodes(Vec<Node>),
    Tasks(Vec<ListedTask>),
    /// `docker service ls`, with the place of its heading.
    Services(Span),
}

pub(super) fn table(source: &Source) -> Result<Listing, Diagnostic> {
    let (heading, heading_span) = lines(source).next().unwrap_or_default();
    let columns = Columns::new(heading);
    let has = |names: &[&str]| names.iter().all(|name| columns.start(name).is_some());
    match words(heading)[..] {
        ["ID", "HOSTNAME", "STATUS", "AVAILABILITY", "MANAGER", ..] => {
            rows(source, SWARM_NODES, WRAPPED, &|row, span| node_row(&words(row), span)).map(Listing::Nodes)
        }
        ["ID", "NAME", "IMAGE", "NODE", "DESIRED", "STATE", "CURRENT", ..] => {
            rows(source, SWARM_TASKS, WRAPPED, &|row, span| task_row(row, span)).map(Listing::Tasks)
        }
        _ if has(&["REPLICAS"]) => Ok(Listing::Services(heading_span)),
        _ if has(&["HOSTNAME", "STATUS", "AVAILABILITY"]) => {
            rows(source, SWARM_NODES, PLAIN_TABLE, &|row, span| columns.node(row, span)).map(Listing::Nodes)
        }
        _ if has(&["NAME", "NODE", columns.state()]) => {
            rows(source, SWARM_TASKS, PLAIN_TABLE, &|row, span| columns.task(row, span)).map(Listing::Tasks)
        }
        _ => Err(Diagnostic::error(
            "swarm-form-unsupported",
            heading_span,
            "this table lacks the columns that show states",
        )
        .with_remedy(PLAIN_TABLE)),
    }
}

const PLAIN_TABLE: &str = "If its lines are wrapped, send the output to a file. With `--format`, use `--format json`.";
/// For the usual columns, which show that `--format` was not used.
const WRAPPED: &str = "Its lines seem wrapped or cut. Send the output to a file, or widen the terminal.";

/// Reads the rows below a heading, which is repeated where several outputs follow one another.
fn rows<T>(
    source: &Source,
    limit: Limit,
    remedy: &str,
    read: &dyn Fn(&str, Span) -> Option<T>,
) -> Result<Vec<T>, Diagnostic> {
    let mut lines = lines(source);
    let (heading, heading_span) = lines.next().unwrap_or_default();
    let bad_row = |span, message| Diagnostic::error("swarm-bad-row", span, message).with_remedy(remedy);
    if heading.contains(char::is_lowercase) {
        return Err(bad_row(heading_span, "this table has lost its line breaks"));
    }
    let (heading, mut items) = (words(heading), Vec::new());
    for (row, span) in lines.filter(|(row, _)| words(row) != heading) {
        limit.check(items.len() + 1, span)?;
        items.push(read(row, span).ok_or_else(|| match source.text[span.bytes().end..].trim() {
            "" => cut_short(span, "its last row is not whole"),
            _ => bad_row(span, "this row of the table cannot be read"),
        })?);
    }
    Ok(items)
}

fn words(row: &str) -> Vec<&str> {
    // What somebody has written over an ID, such as `<node id>`, is one word.
    let blanked = row.strip_prefix('<').and_then(|rest| rest.find("> ")).map_or(0, |end| end + 2);
    let (id, rest) = row.split_at(blanked);
    Some(id).filter(|id| !id.is_empty()).into_iter().chain(rest.split_whitespace()).take(8).collect()
}

/// A table with columns of the user's choosing, which can only be cut by position.
struct Columns<'a>(Vec<(&'a str, usize)>);

impl<'a> Columns<'a> {
    fn new(heading: &'a str) -> Columns<'a> {
        let mut end = 0;
        let columns = heading.split("  ").filter_map(|part| {
            end += part.len() + 2;
            (!part.trim().is_empty()).then(|| (part.trim(), end - 2 - part.trim_start().len()))
        });
        Columns(columns.take(16).collect())
    }

    fn start(&self, name: &str) -> Option<usize> {
        self.0.iter().find(|(heading, _)| *heading == name).map(|&(_, start)| start)
    }

    /// The heading of a task's current state, which had another name in Docker 1.12.
    fn state(&self) -> &'static str {
        if self.start("LAST STATE").is_some() { "LAST STATE" } else { "CURRENT STATE" }
    }

    /// The first word under a heading, if there is such a column.
    fn cell<'r>(&self, row: &'r str, name: &str) -> Option<&'r str> {
        Some(row.get(self.start(name)?..).and_then(|cell| cell.split(' ').next()).unwrap_or(""))
    }

    fn node(&self, row: &str, span: Span) -> Option<Node> {
        listed_node(NODE_COLUMNS.map(|(name, _)| self.cell(row, name).unwrap_or("")), span)
    }

    fn task(&self, row: &str, span: Span) -> Option<ListedTask> {
        // An earlier task of the same slot is indented, and is over.
        let name = self.cell(row, "NAME").filter(|name| !row.contains("\\_") && !name.is_empty());
        let desired = self.cell(row, "DESIRED STATE").unwrap_or("running");
        let phase = name.map_or(Some((Phase::Gone, false)), |_| standing(desired, self.cell(row, self.state())?))?;
        let [id, image] = ["ID", "IMAGE"].map(|column| self.cell(row, column).unwrap_or(""));
        listed_task([id, name.unwrap_or("."), image, self.cell(row, "NODE")?, row], phase, span)
    }
}

/// Each column's heading in a table, and its key in JSON.
const NODE_COLUMNS: [(&str, &str); 5] = [
    ("ID", "ID"),
    ("HOSTNAME", "Hostname"),
    ("STATUS", "Status"),
    ("AVAILABILITY", "Availability"),
    ("MANAGER STATUS", "ManagerStatus"),
];

/// `ID [*] [HOSTNAME] STATUS AVAILABILITY [MANAGER STATUS] [ENGINE VERSION]`
fn node_row(words: &[&str], span: Span) -> Option<Node> {
    let (id, rest) = words.split_first()?;
    let rest = rest.strip_prefix(&["*"]).unwrap_or(rest);
    let (hostname, rest) = if rest.get(2).is_some_and(|word| Availability::parse(word).is_some()) {
        (rest[0], &rest[1..])
    } else {
        ("", rest)
    };
    let [state, availability, rest @ ..] = rest else { return None };
    listed_node([id.trim_end_matches('*'), hostname, state, availability, rest.first().unwrap_or(&"")], span)
}

pub(super) fn node_object(value: &Value) -> Result<Node, Diagnostic> {
    listed_node(NODE_COLUMNS.map(|(_, key)| value.get(key).as_text().unwrap_or("")), value.span)
        .ok_or_else(|| value.unexpected("a node with a status and an availability"))
}

fn listed_node([id, hostname, state, availability, manager]: [&str; 5], span: Span) -> Option<Node> {
    let raft = Raft::parse(manager);
    Some(Node {
        id: id.into(),
        hostname: hostname.into(),
        state: State::parse(state)?,
        availability: Availability::parse(availability)?,
        role: if raft.is_some() { Role::Manager } else { Role::PresumedWorker },
        raft,
        span,
        ..Node::default()
    })
}

/// `ID [\_] NAME IMAGE [NODE] DESIRED CURRENT ...`
fn task_row(row: &str, span: Span) -> Option<ListedTask> {
    let words = words(row);
    let (id, rest) = words.split_first()?;
    let (name, rest) = rest.strip_prefix(&["\\_"]).unwrap_or(rest).split_first()?;
    let is_capitalised = |word: &str| word.starts_with(|c: char| c.is_ascii_uppercase());
    let states = rest.windows(2).take(3).enumerate().filter(|(_, pair)| is_capitalised(pair[0]));
    let (at, phase) = states.filter_map(|(at, pair)| Some((at, standing(pair[0], pair[1])?))).next_back()?;
    let node = if at == 2 { rest[1] } else { "" };
    if at == 0 { None } else { listed_task([id, name, rest[0], node, row], phase, span) }
}

pub(super) fn task_object(value: &Value) -> Result<ListedTask, Diagnostic> {
    let [id, name, image, node, desired, current, error] =
        ["ID", "Name", "Image", "Node", "DesiredState", "CurrentState", "Error"]
            .map(|key| value.get(key).as_text().unwrap_or(""));
    standing(desired, current.split(' ').next().unwrap_or(""))
        .and_then(|phase| listed_task([id, name, image, node, &[current, error].concat()], phase, value.span))
        .ok_or_else(|| value.unexpected("a task with a name and its states"))
}

/// A task as `docker inspect` and the API give it.
pub(super) fn inspected_task(value: &Value) -> Result<ListedTask, Diagnostic> {
    let (phase, is_wanted) = standing(value.get("DesiredState").text()?, value.get("Status").get("State").text()?)
        .ok_or_else(|| value.unexpected("a task with its states"))?;
    let (service, node, slot) = (value.get("ServiceID").text()?, value.get("NodeID").text()?, value.get("Slot"));
    // In a task that was cut down by hand, what is left out is unknown.
    let is_whole = value.get("Version").is_set() && value.get("Spec").get("ContainerSpec").is_set();
    Ok(ListedTask {
        id: value.get("ID").text()?.into(),
        service: service.into(),
        slot: format!("{service}.{}{}", slot.integer()?, if slot.is_set() { "" } else { node }).into(),
        number: slot.count()?.map(|number| number as u32),
        node: node.into(),
        phase,
        is_wanted,
        age: None,
        created: value.get("CreatedAt").text()?.into(),
        image: value.get("Spec").get("ContainerSpec").get("Image").text()?.into(),
        error: value.get("Status").get("Err").text()?.into(),
        version: if is_whole && is_wanted { Some(Box::new(version_of_task(value)?)) } else { None },
        span: value.get("ID").span,
    })
}

/// A task is named `service.slot`, or in the global modes `service.node`. `remark` has its age, and its error in quotes.
fn listed_task([id, name, image, node, remark]: [&str; 5], standing: Standing, span: Span) -> Option<ListedTask> {
    let (mut parts, (phase, is_wanted)) = (name.split('.'), standing);
    let (service, place) = (parts.next()?, parts.next()?);
    let has_error = matches!(phase, Phase::Waiting | Phase::Ended(Ending::Failed));
    let quoted = remark.split_once('"').filter(|_| has_error);
    let error = quoted.map_or("", |(_, rest)| rest.rsplit_once('"').map_or(rest, |(error, _)| error));
    Some(ListedTask {
        id: id.into(),
        service: service.into(),
        slot: name[..service.len() + 1 + place.len()].into(),
        number: place.parse().ok(),
        node: node.into(),
        phase,
        is_wanted,
        age: age(remark),
        created: Text::default(),
        image: image.into(),
        error: error.into(),
        version: None,
        span,
    })
}

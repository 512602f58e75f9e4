//! The JSON of a dry run. Nearly all of it is entries for nodes, and a node's entry is the same for most services, so
//! each is laid out once and then copied. serde_json alone would more than double the work of a large `place --json`.

use std::cell::RefCell;

use serde::Serialize;
use serde::ser::{Error, SerializeSeq, Serializer};
use serde_json::value::RawValue;
use whynode_engine::report::{DryRun, Finding, GroupRun, NodeRun, RangeBasis, ServiceRun, Settings, UpdateRun};

use crate::json;

/// Of a node's entry: within the answer, its services, one of them, and its nodes.
const DEPTH: usize = 4;
/// How many of one node's entries are kept.
const MOST_KEPT: usize = 8;

/// By node, its latest distinct entries.
#[derive(Default)]
pub(crate) struct Entries<'a>(RefCell<Vec<Vec<Entry<'a>>>>);

type Entry<'a> = (&'a NodeRun, Box<RawValue>);

#[derive(Serialize)]
pub(crate) struct Answer<'a, 'e> {
    stack: &'a Option<String>,
    services: Vec<ServiceJson<'a, 'e>>,
    findings: &'a [Finding],
}

#[derive(Serialize)]
struct ServiceJson<'a, 'e> {
    name: &'a str,
    mode: &'a str,
    error: &'a Option<String>,
    settings: &'a Settings,
    running: u32,
    pending: u32,
    running_range: [u32; 2],
    pending_range: [u32; 2],
    update: &'a Option<UpdateRun>,
    ranges: RangeBasis,
    message: &'a Option<String>,
    nodes: Nodes<'a, 'e>,
    spread_groups: &'a [GroupRun],
}

struct Nodes<'a, 'e>(&'a [NodeRun], &'e Entries<'a>);

pub(crate) fn answer<'a, 'e>(dry_run: &'a DryRun, entries: &'e Entries<'a>) -> Answer<'a, 'e> {
    let service = |run: &'a ServiceRun| ServiceJson {
        name: &run.name,
        mode: run.mode,
        error: &run.error,
        settings: &run.settings,
        running: run.running,
        pending: run.pending,
        running_range: run.running_range,
        pending_range: run.pending_range,
        update: &run.update,
        ranges: run.ranges,
        message: &run.message,
        nodes: Nodes(&run.nodes, entries),
        spread_groups: &run.spread_groups,
    };
    Answer {
        stack: &dry_run.stack,
        services: dry_run.services.iter().map(service).collect(),
        findings: &dry_run.findings,
    }
}

impl Serialize for Nodes<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Nodes(nodes, Entries(entries)) = self;
        let mut entries = entries.borrow_mut();
        let known = entries.len();
        entries.resize_with(known.max(nodes.len()), Vec::new);
        let mut list = serializer.serialize_seq(Some(nodes.len()))?;
        for (node, kept) in nodes.iter().zip(entries.iter_mut()) {
            let at = if let Some(at) = kept.iter().position(|(earlier, _)| *earlier == node) {
                at
            } else {
                kept.truncate(MOST_KEPT - 1);
                kept.insert(0, (node, json::laid_out(node, DEPTH).map_err(S::Error::custom)?));
                0
            };
            list.serialize_element(&kept[at].1)?;
        }
        list.end()
    }
}

#[cfg(test)]
mod tests {
    use whynode_engine::Session;
    use whynode_engine::report::{File, Options};

    use super::*;

    #[test]
    fn it_is_the_engines_own_json() {
        let nodes = include_str!("../../../examples/swarm/crowded-out/nodes.json");
        let flags = |index: usize| match index {
            3 => "--constraint refused".to_owned(),
            5 => "--mode global --reserve-memory 1T".to_owned(),
            _ => format!("--replicas {} --placement-pref spread=node.labels.zone", index % 20 * 3),
        };
        let services = (0..40).map(|index| format!("docker service create --name s{index} {} image\n", flags(index)));
        let files = [File::new("nodes", nodes), File::new("services", services.collect::<String>())];
        let options = Options { no_ranges: true, ..Options::default() };
        let dry_run = Session::open(files, &options).unwrap().placement().unwrap();

        let mut written = Vec::new();
        json::write(&mut written, &answer(&dry_run, &Entries::default())).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), serde_json::to_string_pretty(&dry_run).unwrap() + "\n");
    }
}

//! Tests from text to answer.

mod answers;
mod changes;
mod chores;
mod commanding;
mod forms;
mod limits;
mod listed;
mod over_time;
mod printed;
mod properties;
mod redeploying;
mod required;
mod rollouts;
mod scheduling;
mod scripts;
mod stacks;

use report::*;
use serde_json::{Value, json};
use whynode_engine::Session;

use crate::testing::{check, swept};

const GIB: i64 = 1 << 30;

/// `docker node inspect` output for nodes such as `"alder manager zone=east 8G drain, birch"`.
fn nodes(descriptions: &str) -> String {
    let nodes =
        descriptions.split(',').filter(|text| !text.is_empty()).enumerate().map(|(index, text)| node(index, text));
    format!("{:#}", nodes.collect::<Value>())
}

fn node(index: usize, description: &str) -> Value {
    let mut words = description.split_whitespace();
    let mut node = json!({
        "ID": format!("id{index:023}"),
        "Version": {"Index": 1},
        "Spec": {"Role": "worker", "Availability": "active", "Labels": {}},
        "Description": {
            "Hostname": words.next().unwrap(),
            "Platform": {"Architecture": "x86_64", "OS": "linux"},
            "Resources": {"NanoCPUs": 4_000_000_000_i64, "MemoryBytes": 8 * GIB},
            "Engine": {"Plugins": [{"Type": "Log", "Name": "json-file"}, {"Type": "Volume", "Name": "local"}]},
        },
        "Status": {"State": "ready", "Addr": format!("10.0.0.{}", index % 250)},
    });
    for word in words {
        match (word, word.split_once('=')) {
            (_, Some(("gpus", count))) => {
                let offer = json!([{"DiscreteResourceSpec": {"Kind": "gpu", "Value": count.parse::<u32>().unwrap()}}]);
                node["Description"]["Resources"]["GenericResources"] = offer;
            }
            (_, Some(("csi", zone))) => {
                let plugin = json!({"PluginName": "disks", "AccessibleTopology": {"Segments": {"zone": zone}}});
                node["Description"]["CSIInfo"] = json!([plugin]);
            }
            (_, Some((name, value))) => node["Spec"]["Labels"][name] = value.into(),
            ("manager", _) => {
                node["Spec"]["Role"] = word.into();
                node["ManagerStatus"] = json!({"Reachability": "reachable"});
            }
            ("drain" | "pause", _) => node["Spec"]["Availability"] = word.into(),
            ("down" | "unknown", _) => node["Status"]["State"] = word.into(),
            ("aarch64", _) => node["Description"]["Platform"]["Architecture"] = word.into(),
            _ => {
                node["Description"]["Resources"]["MemoryBytes"] =
                    swarm::model::quantity::parse_memory(word).unwrap().into();
            }
        }
    }
    node
}

/// `docker volume inspect` output for volumes such as `"data single none group=g zone=east pause"`, if there are any.
fn volumes(descriptions: &[&str]) -> Option<String> {
    let volume = |description: &&str| {
        let mut words = description.split_whitespace();
        let mut volume =
            json!({"Name": words.next().unwrap(), "Driver": "disks", "Mountpoint": "", "ClusterVolume": {}});
        let cluster = &mut volume["ClusterVolume"];
        for word in words {
            match (word, word.split_once('=')) {
                (_, Some(("group", group))) => cluster["Spec"]["Group"] = group.into(),
                (_, Some((_, zone))) => cluster["Info"]["AccessibleTopology"] = json!([{"Segments": {"zone": zone}}]),
                ("single" | "multi", _) => cluster["Spec"]["AccessMode"]["Scope"] = word.into(),
                ("pause" | "drain", _) => cluster["Spec"]["Availability"] = word.into(),
                _ => cluster["Spec"]["AccessMode"]["Sharing"] = word.into(),
            }
        }
        volume
    };
    (!descriptions.is_empty()).then(|| format!("{:#}", descriptions.iter().map(volume).collect::<Value>()))
}

/// One `docker service create` line for each `"NAME FLAGS"`.
fn commands(services: &[impl AsRef<str>]) -> String {
    services.iter().map(|service| format!("docker service create --name {} image\n", service.as_ref())).collect()
}

fn open_with(texts: &[&str], options: &Options) -> Result<Session, Refusal> {
    Session::open(texts.iter().map(|&text| File::new("file", text)).collect::<Vec<_>>(), options)
}

fn open(texts: &[&str]) -> Session {
    open_with(texts, &Options::default()).unwrap()
}

fn cluster(node_descriptions: &str, services: &[&str]) -> Session {
    open(&[&nodes(node_descriptions), &commands(services)])
}

fn refusal(texts: &[&str]) -> Finding {
    open_with(texts, &Options::default()).err().unwrap().findings.remove(0)
}

macro_rules! example {
    ($name:literal) => {
        open(&[
            include_str!(concat!("../../../../../examples/swarm/", $name, "/nodes.json")),
            include_str!(concat!("../../../../../examples/swarm/", $name, "/stack.yml")),
        ])
    };
}
use example;

fn run(session: &Session, service: &str) -> ServiceRun {
    session.placement().unwrap().services.into_iter().find(|run| run.name == service).unwrap()
}

/// Such as `ready constraint`, as the JSON names them.
fn named(filters: Filters) -> String {
    filters.iter().map(|filter| json!(filter).as_str().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
}

/// Such as `2 1-2 0`.
fn ranges(session: &Session, service: &str) -> String {
    let range = |node: &NodeRun| match node.range {
        [low, high] if low == high => low.to_string(),
        [low, high] => format!("{low}-{high}"),
    };
    run(session, service).nodes.iter().map(range).collect::<Vec<_>>().join(" ")
}

fn codes(session: &Session) -> Vec<&'static str> {
    session.check().unwrap().iter().map(|finding| finding.code).collect()
}

fn after(mut session: Session, changes: &[Change]) -> Session {
    session.what_if(changes).unwrap();
    session
}

fn task_table(rows: &[(&str, &str)]) -> String {
    let row = |(index, (name, node)): (usize, &(&str, &str))| {
        format!("task{index:08}   {name}   image   {node}   Running   Running 2 days ago\n")
    };
    let heading = "ID   NAME   IMAGE   NODE   DESIRED STATE   CURRENT STATE   ERROR   PORTS\n";
    heading.to_owned() + &rows.iter().enumerate().map(row).collect::<String>()
}

fn told(session: &Session, code: &str) -> Vec<String> {
    let findings = session.notices().unwrap().into_iter();
    findings.filter(|finding| finding.code == code).map(|finding| finding.message).collect()
}

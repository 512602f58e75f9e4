//! What a new text does to those that an editor holds.

use report::{Content, File, Options, Reception};
use whynode_engine::{Session, recognise};

use super::{CIB, CONSTRAINTS, CRMSH, NODE_LS, NODES, PCS_CONFIG, SCORES, SERVICE_CREATE, STACK, STATUS};

const NOTHING: [usize; 0] = [];
const LOCATION: &str = r#"<rsc_location id="extra" rsc="web" node="quince" score="5"/>"#;
const ATTRIBUTES: &str = "Node Attributes:\n quince: site=east\n";
const OTHER_CLUSTER: &str = "node 1: north\nnode 2: south\nprimitive far Dummy\n";
const SHOP: &str = "services:\n  web:\n    image: acme/web:${TAG}\n";
const SHOP_OVERLAY: &str = "services:\n  web:\n    deploy:\n      replicas: 3\n";
const BLOG: &str = "services:\n  posts:\n    image: acme/blog\n";

fn inspected(name: &str) -> String {
    format!(r#"[{{"ID": "{name}1", "Spec": {{"Name": "{name}", "TaskTemplate": {{}}, "Mode": {{"Global": {{}}}}}}}}]"#)
}

fn node(name: &str, role: &str) -> String {
    let spec = format!(r#""Spec": {{"Role": "{role}", "Availability": "active", "Labels": {{}}}}"#);
    format!(r#"{{"ID": "{name}", {spec}, "Description": {{"Hostname": "{name}"}}, "Status": {{"State": "ready"}}}}"#)
}

fn tasks(service: &str) -> String {
    format!(
        "ID             NAME     IMAGE   NODE   DESIRED STATE   CURRENT STATE\n\
         abcdefghij12   {service}.1    nginx   one    Running         Running 2 hours ago\n"
    )
}

fn receive(held: &[&str], new: &[&str]) -> Reception {
    let files = |texts: &[&str]| texts.iter().map(|&text| File::new("", text)).collect::<Vec<_>>();
    whynode_engine::receive(files(held), files(new))
}

#[track_caller]
fn taken(held: &[&str], new: &str) -> Reception {
    let reception = receive(held, &[new]);
    assert_eq!(reception.arrivals[0].refusal, None, "{new}");
    reception
}

/// The positions of what is replaced, in the same cluster.
#[track_caller]
fn replaced(held: &[&str], new: &str) -> Vec<usize> {
    let reception = taken(held, new);
    assert!(!reception.other_cluster, "{new}");
    reception.superseded
}

#[test]
fn what_cannot_be_read_is_refused_with_its_reason() {
    for (held, text, code) in [
        (CIB, "hello", "unrecognised-input"),
        (CIB, &CIB[..500], "cut-short"),
        (CRMSH, "<pacemaker-result><status code=\"0\"/></pacemaker-result>", "no-configuration"),
        (NODES, &NODES[..500], "cut-short"),
        (CIB, "a==b", "nothing-to-supplement"),
        (NODES, STATUS, "nothing-to-supplement"),
        (CIB, "TAG=1", "nothing-to-supplement"),
        (SHOP, "OTHER=1", "nothing-to-supplement"),
    ] {
        let refusal = receive(&[held], &[text]).arrivals.remove(0).refusal;
        assert_eq!(refusal.map(|finding| finding.code.to_string()).as_deref(), Some(code), "{text}");
    }
    assert!(receive(&[CIB], &[" \n"]).arrivals[0].refusal.is_some());
}

#[test]
fn every_form_is_taken_for_what_it_is_recognised_as() {
    for text in [CIB, CRMSH, PCS_CONFIG, STATUS, SCORES, NODES, NODE_LS, STACK, SERVICE_CREATE, CONSTRAINTS, "A=1"] {
        assert_eq!(receive(&[], &[text]).arrivals[0].content, recognise(text), "{text}");
    }
}

#[test]
fn a_supplement_replaces_nothing() {
    let worker = node("late", "worker");
    for (held, new) in [
        (PCS_CONFIG, ATTRIBUTES),
        (CIB, LOCATION),
        (CRMSH, "pcs constraint location web prefers quince=5"),
        (STACK, &inspected("web")),
        (STACK, "docker node update --label-add a=b one"),
        (SHOP, SHOP_OVERLAY),
        (NODES, &worker),
        (&inspected("web"), &inspected("db")),
        (&tasks("web"), &tasks("job")),
    ] {
        assert_eq!(replaced(&[held], new), NOTHING, "{new}");
        assert!(taken(&[held], new).arrivals[0].supplement, "{new}");
    }
}

#[test]
fn a_new_version_replaces_its_like_and_leaves_the_rest() {
    let held = [CRMSH, STATUS, LOCATION, SCORES];
    for (position, text) in held.iter().enumerate() {
        assert_eq!(replaced(&held, text), [position], "{text}");
    }
    let (service, tasks) = (inspected("web"), tasks("web"));
    let held = [NODES, SHOP, SHOP_OVERLAY, &service, &tasks, SERVICE_CREATE, CONSTRAINTS];
    for (position, text) in held.iter().enumerate() {
        assert_eq!(replaced(&held, text), [position], "{text}");
    }
    assert_eq!(replaced(&held, BLOG), [1, 2]);
    assert_eq!(replaced(&[&CIB[..500], STATUS], CIB), [0]);
}

#[test]
fn a_list_of_nodes_does_not_cost_them_their_labels() {
    let inspected = format!("[{}, {}]", node("one", "manager"), node("two", "worker"));
    let list = |first: &str, second: &str| {
        format!(
            "ID   HOSTNAME   STATUS   AVAILABILITY   MANAGER STATUS\n\
             x1   {first}        Ready    Active         Leader\n\
             x2   {second}        Ready    Active\n"
        )
    };
    assert_eq!(replaced(&[&inspected], &list("one", "two")), NOTHING);
    assert_eq!(replaced(&[&inspected], &list("six", "ten")), [0]);
    assert_eq!(replaced(&[&list("one", "two")], &inspected), [0]);
}

#[test]
fn another_cluster_is_told_by_its_names_or_its_scheduler() {
    for (held, new) in [
        (CIB, OTHER_CLUSTER),
        ("primitive near Dummy", OTHER_CLUSTER),
        (STATUS, OTHER_CLUSTER),
        (CIB, STACK),
        (NODES, CIB),
    ] {
        assert!(taken(&[held], new).other_cluster, "{new}");
    }
    assert_eq!(replaced(&[STATUS], CRMSH), NOTHING);
}

#[test]
fn env_lines_set_the_variables_that_are_used() {
    for lines in ["TAG=v 2", "$ cat .env\n# release\n\nexport TAG='v 2' # now\nUNUSED=1\n", "TAG=1\nTAG=v 2 # now"] {
        let reception = taken(&[NODES, SHOP], lines);
        assert_eq!(reception.arrivals[0].content, Content::Variables);
        assert_eq!(reception.variables, [("TAG".to_owned(), "v 2".to_owned())].into(), "{lines}");
        assert_eq!(reception.superseded, NOTHING);
    }
    assert_eq!(receive(&[], &["TAG=1", SHOP]).variables.len(), 1);
}

#[test]
fn attributes_that_are_added_to_a_node_leave_it_its_others() {
    let base = "node 7: quince attributes rack=1 site=west utilization cpu=4\nprimitive web Dummy\n";
    let files = [File::new("base", base), File::new("more", ATTRIBUTES)];
    let inventory = Session::open(files, &Options::default()).unwrap().inventory().unwrap();
    assert!(["rack", "site"].iter().all(|name| inventory.attributes.iter().any(|known| known == name)));

    let cibs = pacemaker_forms::cibs_in(&[base, ATTRIBUTES], None);
    let node = cibs[0].root.descendants().find(|element| element.name == "node").unwrap();
    let pairs: Vec<_> = node.descendants().filter_map(|pair| pair.get("name").zip(pair.get("value"))).collect();
    assert_eq!((node.id(), &pairs[..]), ("7", &[("rack", "1"), ("site", "east"), ("cpu", "4")][..]));
}

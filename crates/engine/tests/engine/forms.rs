use input::element::Element;
use pacemaker_forms::*;
use report::{Release, Severity};

use crate::pastes::{CIB, CRMSH, STATUS, configuration, flattened, load, section};

fn document(texts: &[&str]) -> Document {
    cibs_in(texts, None).remove(0)
}

fn codes(document: &Document) -> Vec<&str> {
    document.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn ids<'a>(document: &'a Document, name: &str) -> Vec<&'a str> {
    document.root.descendants().filter(|element| element.name == name).map(Element::id).collect()
}

#[test]
fn a_whole_cib_needs_no_remark() {
    assert_eq!(codes(&document(&[CIB])), [""; 0]);
}

#[test]
fn what_a_fragment_mentions_exists() {
    let fragment =
        document(&[section(CIB, "constraints"), "<rsc_location id='l' rsc='shop' node='quince' score='1'/>"]);
    assert_eq!(ids(&fragment, "node"), ["damson", "quince"]);
    assert_eq!(ids(&fragment, "clone"), ["db-clone"]);
    assert_eq!(ids(&fragment, "primitive"), ["db-clone-instance", "shop"]);
    assert_eq!(codes(&fragment), ["assumed-to-exist", "assumed-to-exist", "assumed-no-fencing", "assumed-status"]);
}

#[test]
fn what_a_whole_cib_only_mentions_does_not_exist() {
    let cib = document(&[CIB, "<rsc_location id='l' rsc='shopp' node='quinse' score='1'/>"]);
    assert_eq!((ids(&cib, "rsc_location"), ids(&cib, "node").len()), (vec!["db-on-damson", "l"], 3));
}

#[test]
fn only_a_missing_status_is_assumed() {
    assert_eq!(ids(&document(&[configuration()]), "node_state"), ["1", "2", "3"]);
    let empty = document(&[&format!("<cib>{}<status/></cib>", configuration())]);
    assert_eq!((ids(&empty, "node_state").len(), codes(&empty)), (0, vec!["status-empty"]));
}

#[test]
fn status_output_lends_its_groups_to_a_fragment() {
    let fragment = document(&[section(CIB, "constraints"), STATUS]);
    assert_eq!(ids(&fragment, "primitive"), ["fence", "address", "web", "db"]);
    assert_eq!((ids(&fragment, "group"), codes(&fragment)), (vec!["shop"], vec!["status-alone", "status-from-text"]));
}

#[test]
fn the_status_of_another_cluster_is_refused() {
    assert_eq!(load(&[configuration(), &STATUS.replace("medlar", "sloe")]).unwrap_err().code, "two-clusters");
}

#[test]
fn parts_that_nothing_reads_are_named() {
    let cib = CIB.replace("3.19.7", "3.99.0").replace("<constraints>", "<constraints><rsc_affinity id='a'/>");
    let cib = cib.replace("with-rsc-role", "with-role");
    let newer = document(&[&cib]);
    let places: Vec<_> = newer.diagnostics.iter().map(|warning| (warning.code, &cib[warning.span.bytes()])).collect();
    assert_eq!(
        places,
        [("newer-pacemaker", "3.99.0"), ("unread-part", "<rsc_affinity id='a'/>"), ("unread-part", "Promoted")]
    );
}

#[test]
fn the_release_follows_the_dc() {
    let with_dc = |version: &str| {
        CIB.replace(r#"name="cluster-name" value="orchard""#, &format!("name='dc-version' value='{version}'"))
    };
    assert_eq!(document(&[&with_dc("2.1.9-1.el9-49aab9983")]).behaviours.release(), Release::V2_1_9);
    assert_eq!(document(&[&with_dc("3.0.1")]).behaviours.release(), Release::V3_0_1);
    assert_eq!(
        document(&[configuration(), &STATUS.replace("version unknown", "version 1.1.23")])
            .behaviours
            .release()
            .to_string(),
        "1.1.23"
    );
}

fn scores(texts: &[&str]) -> Vec<String> {
    let files: Vec<_> = texts.iter().map(|text| report::File::new("input", *text)).collect();
    let scores = whynode_engine::Session::open(files, &Default::default()).unwrap().scores().unwrap();
    let mut lines: Vec<String> = scores.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

/// The same state as `STATUS`, in the layout of Pacemaker 1.1.
const OLD_STATUS: &str = "Stack: corosync
Current DC: quince (version 3.0.0) - partition with quorum

Node medlar: standby
Online: [ damson quince ]

Full list of resources:

 fence\t(stonith:fence_ipmilan):\tStarted damson
 Resource Group: shop
     address\t(ocf::heartbeat:IPaddr2):\tStarted damson
     web\t(systemd:nginx):\tStarted damson
 Master/Slave Set: db-clone [db]
     Masters: [ damson ]
     Slaves: [ quince ]

Node Attributes:
* Node damson:
    + master-db                       \t: 10
* Node quince:
    + master-db                       \t: 5

Failed Actions:
* web_monitor_30000 on damson 'not running' (7): call=12, status=complete, exitreason='',
    last-rc-change='Wed Mar 12 11:46:40 2025', queued=0ms, exec=0ms

Daemon Status:
  corosync: active/enabled
";

#[test]
fn status_output_gives_the_scores_of_the_whole_cib() {
    for status in [STATUS, OLD_STATUS, section(CIB, "status")] {
        assert_eq!(scores(&[configuration(), status]), scores(&[CIB]), "{status}");
        assert_eq!(scores(&[CRMSH, status]), scores(&[CIB]), "{status}");
    }
    assert_eq!(codes(&document(&[configuration(), OLD_STATUS])), ["status-from-text", "status-incomplete"]);
    assert_ne!(scores(&[configuration()]), scores(&[CIB]));
}

#[test]
fn status_output_needs_neither_its_lines_nor_its_indentation() {
    let shape = |element: &Element| {
        let values: Vec<_> = element.attributes.iter().map(|attribute| attribute.value.clone()).collect();
        (element.name.clone(), values)
    };
    let read = |status: &str| {
        let document = document(&[configuration(), status]);
        (document.root.descendants().map(shape).collect::<Vec<_>>(), codes(&document).join(" "))
    };
    for status in [STATUS, OLD_STATUS] {
        for text in &flattened(status) {
            assert_eq!(read(text), read(status), "{text}");
        }
    }
}

#[test]
fn status_output_without_indentation_lends_a_group_with_a_warning() {
    let [one_line, squeezed, _] = flattened(STATUS);
    assert_eq!(
        ids(&document(&[section(CIB, "constraints"), &one_line]), "primitive"),
        ["fence", "address", "web", "db"]
    );
    assert!(codes(&document(&[section(CIB, "constraints"), &squeezed])).contains(&"layout-lost"));
}

#[test]
fn older_status_output_numbers_an_instance_only_in_its_attributes_and_failures() {
    let numbered = OLD_STATUS.replacen("master-db ", "master-db:1", 1).replace("master-db ", "master-db:0");
    assert_eq!(scores(&[configuration(), &numbered]), scores(&[CIB]));
    let failure = "Failed actions:\n    db:0_monitor_10000 (node=quince, call=9, rc=7, status=complete): not running\n";
    let failed = document(&[configuration(), &format!("{numbered}{failure}")]);
    assert_eq!(ids(&failed, "lrm_rsc_op").iter().filter(|id| id.starts_with("db:0_last")).count(), 2);
    assert_eq!(ids(&failed, "lrm_resource").iter().filter(|id| id.starts_with("db")).count(), 3);
}

#[test]
fn instances_on_lines_of_their_own_keep_their_numbers() {
    let summary = &STATUS[STATUS.find("    * Promoted").unwrap()..STATUS.find("    * Stopped").unwrap()];
    let line = |state: &str| format!("    * db\t(ocf:pacemaker:Stateful):\t {state}\n");
    let full = STATUS.replace(summary, &(line("Promoted damson") + &line("Unpromoted quince")));
    assert_eq!(ids(&document(&[configuration(), &full]), "node_state"), ["2", "1", "3"]);
    let groups = "Clone Set: shops [shop]:\n Resource Group: shop:0:\n  web (systemd:nginx): Started damson\n \
        Resource Group: shop:1:\n  web (systemd:nginx): Started quince\n";
    for text in flattened(groups) {
        assert_eq!(ids(&document(&[configuration(), &text]), "node_state"), ["2", "1", "3"]);
    }
    assert_eq!(ids(&document(&[configuration(), STATUS]), "node_state"), ["1", "2", "3"]);
}

#[test]
fn the_parts_of_a_replica_may_have_lines_of_their_own() {
    let bundle = "node quince\nprimitive db Stateful\nbundle box podman image=i promoted-max=1 network control-port=1 primitive db\n";
    let operations = |state: &str| {
        let status = format!(
            "Full List of Resources:\n * Container bundle: box [i]:\n  * Replica[0]\n   * db (ocf:pacemaker:Stateful): {state}\n   \
             * box-podman-0 (ocf:heartbeat:podman): Started quince\n   * box-0 (ocf:pacemaker:remote): Started quince\n"
        );
        let cib = document(&[bundle, &status]).root;
        cib.descendants().filter_map(|element| element.get("operation_key")).collect::<Vec<&str>>().join(" ")
    };
    assert_eq!(operations("Promoted box-0"), "box-podman-0_start_0 box-0_start_0 db_promote_0");
    assert_eq!(operations("Stopped"), "box-podman-0_start_0 box-0_start_0");
}

#[test]
fn tickets_that_status_output_does_not_show_are_missed_aloud() {
    let ticket = "<rsc_ticket id='t' ticket='site' rsc='shop'/>";
    assert_eq!(codes(&document(&[configuration(), ticket, STATUS])), ["status-from-text", "status-incomplete"]);
    let shown = format!("{STATUS}\nTickets:\n  * site\tgranted\n");
    assert_eq!(codes(&document(&[configuration(), ticket, &shown])), ["status-from-text"]);
}

#[test]
fn a_resource_whose_node_is_missing_is_not_put_on_another() {
    let cut = document(&[configuration(), &STATUS.replacen("Started damson", "Started", 1)]);
    assert_eq!(codes(&cut), ["status-from-text", "unread-line"]);
}

#[test]
fn a_list_of_resources_alone_lends_its_nodes_to_a_fragment() {
    let resources = &STATUS[STATUS.find("  * fence").unwrap()..STATUS.find("Node Attributes").unwrap()];
    assert_eq!(ids(&document(&["colocation c inf: fence shop", resources]), "node"), ["damson", "quince", "medlar"]);
}

#[test]
fn sections_by_themselves_give_the_scores_of_their_configuration() {
    let sections = ["nodes", "resources", "constraints", "rsc_defaults"].map(|name| section(CIB, name));
    assert_eq!(scores(&sections), scores(&[configuration()]));
    assert_eq!(scores(&[&sections.join("\nand\n")]), scores(&[configuration()]));
}

#[test]
fn a_fail_count_or_red_health_in_status_output_bans_the_node() {
    let banned = "pcmk__primitive_assign: fence allocation score on damson: -INFINITY".to_owned();
    let failed = STATUS.replace(
        "web: migration-threshold=1000000 fail-count=1",
        "fence: migration-threshold=1000000 fail-count=1000000",
    );
    let red =
        STATUS.replace("Online: [ damson quince ]", "Node damson: online (health is RED)\n  * Online: [ quince ]");
    let configuration = configuration()
        .replace(r#"name="cluster-name" value="orchard""#, "name='node-health-strategy' value='migrate-on-red'");
    assert!(!scores(&[&configuration, STATUS]).contains(&banned));
    assert!(scores(&[&configuration, &failed]).contains(&banned));
    assert!(scores(&[&configuration, &red]).contains(&banned));
}

#[test]
fn the_records_of_status_output_are_limited() {
    let limit = base::limits::STATUS_RECORDS;
    let status = |records: usize| format!("Clone Set: db-clone [db]\n  Started: [ {}]\n", "quince ".repeat(records));
    assert!(load(&[configuration(), &status(limit.most)]).is_ok());
    assert!(load(&[configuration(), &status(limit.most + 1)]).unwrap_err().message.ends_with(limit.what));
}

fn says(document: &Document, words: &str) -> bool {
    document.diagnostics.iter().any(|diagnostic| diagnostic.message.contains(words))
}

/// The transient attributes of that name, by node.
fn attributes<'a>(document: &'a Document, name: &str) -> Vec<(&'a str, &'a str)> {
    let states = document.root.descendants().filter(|element| element.name == "node_state");
    let value = |state: &'a Element| state.descendants().find(|pair| pair.get("name") == Some(name))?.get("value");
    states.filter_map(|state| state.get("uname").zip(value(state))).collect()
}

/// Each operation but the probes, as `KEY@NODE`.
fn history(status: &str) -> Vec<String> {
    let cib = document(&[configuration(), status]).root;
    let done = cib.descendants().filter_map(|it| Some(format!("{}@{}", it.get("operation_key")?, it.get("on_node")?)));
    done.filter(|operation| !operation.contains("_monitor_0")).collect()
}

fn status_without_attributes() -> &'static str {
    &STATUS[..STATUS.find("Node Attributes").unwrap()]
}

#[test]
fn promotion_scores_are_made_up_only_for_what_is_promoted() {
    let promoted = document(&[configuration(), status_without_attributes()]);
    assert_eq!(attributes(&promoted, "master-db"), [("quince", "5"), ("damson", "10")]);
    assert!(says(&promoted, "made up") && !says(&promoted, "probably set none"));
    let stuck = document(&[configuration(), &status_without_attributes().replace("* Promoted", "* Unpromoted")]);
    assert_eq!(attributes(&stuck, "master-db"), []);
    assert!(says(&stuck, "probably set none") && !says(&stuck, "made up"));
    assert_eq!(attributes(&document(&[configuration(), &STATUS.replace("master-db", "other")]), "master-db"), []);
}

#[test]
fn a_running_ping_has_set_its_attribute_unless_attributes_are_shown() {
    let cluster = "node quince\nnode damson\nprimitive p ping params name=net multiplier=50 host_list=\"a b\"\n\
        clone pings p\nprimitive web Dummy\nlocation l web rule -inf: not_defined net\n";
    let status = "Online: [ damson quince ]\nClone Set: pings [p]\n  Started: [ damson ]\n";
    let assumed = document(&[cluster, status]);
    assert_eq!(attributes(&assumed, "net"), [("damson", "100")]);
    assert!(says(&assumed, "as if all its hosts answer"));
    assert_eq!(attributes(&document(&[cluster, &format!("{status}Node Attributes:\n* Node damson:\n")]), "net"), []);
    assert_eq!(attributes(&document(&[cluster]), "net"), []);
}

#[test]
fn of_two_status_outputs_the_last_counts() {
    let moved = STATUS.replace("Started damson", "Started quince");
    let summary = &STATUS[..STATUS.find("Full List").unwrap()];
    let list = |status: &str| status[status.find("Full List").unwrap()..status.find("Node Attr").unwrap()].to_owned();
    for (first, second, used) in
        [(&*moved, STATUS, STATUS), (STATUS, summary, STATUS), (&list(&moved), &list(STATUS), &list(STATUS))]
    {
        assert_eq!(history(&format!("{first}\n{second}")), history(used));
        assert!(codes(&document(&[configuration(), first, second])).contains(&"status-repeated"));
    }
    assert_eq!(history(&format!("{STATUS}{summary}Active Resources:\n  * No active resources\n")), [""; 0]);
}

#[test]
fn a_remark_on_a_state_does_not_hide_its_nodes() {
    assert_eq!(history(&STATUS.replace("Unpromoted:", "Unpromoted (target-role):")), history(STATUS));
    assert_eq!(
        history("Online: [ damson quince ]\n address (ocf:heartbeat:IPaddr2): FAILED (blocked) [ damson quince ]\n"),
        ["address_start_0@quince", "address_stop_0@quince", "address_start_0@damson", "address_stop_0@damson"]
    );
}

#[test]
fn status_output_may_be_grouped_by_node() {
    let status = "Node List:\n  * Node quince: online:\n    * Resources:\n      * db\t(ocf:pacemaker:Stateful):\t Promoted\n  \
        * Node damson: online:\n    * Resources:\n      * db\t(ocf:pacemaker:Stateful):\t Unpromoted\n      \
        * web\t(systemd:nginx):\t FAILED\n";
    assert_eq!(
        history(status),
        ["db_promote_0@quince", "db_start_0@damson", "web_start_0@damson", "web_monitor_30000@damson"]
    );
}

#[test]
fn a_fragment_that_names_one_node_is_no_cluster_of_one() {
    let ban = "pcs constraint location a avoids quince\n";
    let alone = document(&[ban]);
    assert_eq!(ids(&alone, "node"), ["quince", "other-node"]);
    assert!(says(&alone, "the others are not known"));
    assert!(says(&document(&["pcs node standby quince"]), "other nodes are not known"));
    assert!(says(&document(&[ban, " a (lsb:a): Started quince"]), "other nodes are not known"));
    let remote = "pcs cluster node add-remote sloe\npcs node standby sloe\n";
    assert_eq!(ids(&document(&[remote]), "node"), ["sloe", "node1", "node2"]);
    for hosts in ["pcmk_host_list=quince.lan,damson", "pcmk_host_map='quince:vm1,vm2;damson:vm3'"] {
        let fenced = format!("{ban}pcs stonith create f fence_virsh {hosts}\n");
        assert_eq!(ids(&document(&[&fenced]), "node"), ["quince", "damson"]);
        let two = format!("{fenced}pcs constraint location a avoids sloe\n");
        assert_eq!(ids(&document(&[&two]), "node"), ["quince", "sloe"]);
        assert_eq!(
            ids(&document(&[&format!("pcs cluster setup c quince sloe\n{fenced}")]), "node"),
            ["quince", "sloe"]
        );
    }
}

#[test]
fn two_resources_with_one_id_are_named() {
    let cib = CIB.replace("<resources>", "<resources><primitive id='web' class='lsb' type='web'/>");
    let warning = document(&[&cib]).diagnostics.remove(0);
    assert_eq!((warning.code, warning.severity), ("defined-twice", Severity::Warning));
    assert!(cib[warning.other.bytes()].contains("lsb") && cib[warning.span.bytes()].contains("nginx"));
}

#[test]
fn a_later_summary_gives_the_nodes_and_the_quorum() {
    let status = |quorum: &str, nodes: &str| format!("Current DC: quince - partition {quorum} quorum\n{nodes}");
    let resources = " address (ocf:heartbeat:IPaddr2): Started damson\n";
    let earlier = status("with", "Online: [ damson quince ]\n") + resources;
    let later = status("WITHOUT", "Node damson: standby\nOnline: [ quince ]\n");
    let both = document(&[configuration(), &earlier, &later]);
    assert_eq!((attributes(&both, "standby").len(), both.root.get("have-quorum")), (1, Some("0")));
    assert_eq!(history(&format!("{earlier}{later}")), history(&earlier));
}

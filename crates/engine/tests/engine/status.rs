//! Status output alone, or beside a part of a configuration.

use report::{File, Options, Severity};
use whynode_engine::Session;

use crate::pastes::{CRMSH, STATUS, configuration, flattened, load};

const SUMMARY: &str = "Stack: corosync\nCurrent DC: ash (version 1.1.23-1) - partition with quorum\n\n";
const FENCE: &str = " fence\t(stonith:fence_xvm):\tStarted ash\n";

fn open(texts: &[&str]) -> Session {
    let files: Vec<File> = texts.iter().map(|text| File::new("input", *text)).collect();
    Session::open(files, &Options { now: Some(0), ..Options::default() }).unwrap()
}

/// A whole output about two nodes.
fn status(resources: &str, rest: &str) -> String {
    format!("{SUMMARY}Online: [ ash fir ]\n\nFull list of resources:\n\n{resources}\n{rest}")
}

#[track_caller]
fn says(text: &str, resource: &str, node: Option<&str>, words: &str) {
    let headline = open(&[text]).explain(resource, node).unwrap().headline;
    assert!(headline.contains(words), "{headline}");
}

fn actions(texts: &[&str]) -> Vec<String> {
    let plan = open(texts).plan().unwrap();
    plan.actions.iter().map(|it| format!("{} {} {}", it.verb.label(), it.name, it.nodes)).collect()
}

fn codes(texts: &[&str]) -> Vec<String> {
    open(texts).notices().unwrap().into_iter().map(|finding| finding.code.to_string()).collect()
}

fn scores(texts: &[&str]) -> String {
    open(texts).scores().unwrap()
}

#[test]
fn a_cluster_at_rest_stays_as_it_is_shown() {
    let resources = " a\t(lsb:a):\tStarted fir\n b\t(lsb:b):\tStarted fir\n c\t(lsb:c):\tStopped\n \
        Resource Group: g\n     d\t(lsb:d):\tStarted fir\n     e\t(lsb:e):\tStopped\n \
        Clone Set: pings [ping]\n     Started: [ fir ]\n     Stopped: [ ash ]\n \
        Master/Slave Set: disks [disk]\n     Masters: [ ash fir ]\n \
        Clone Set: ips [ip] (unique)\n     ip:0\t(ocf::heartbeat:IPaddr2):\tStarted fir\n     ip:1\t(ocf::heartbeat:IPaddr2):\tStarted ash\n \
        podman container set: db-bundle [db:latest]\n   db-bundle-0\t(ocf::heartbeat:galera):\tMaster ash\n   \
        db-bundle-1\t(ocf::heartbeat:galera):\tMaster fir\n";
    let text = status(resources, "")
        .replace("ash fir ]\n\n", "ash fir ]\nGuestOnline: [ db-bundle-0@ash db-bundle-1@fir ]\n\n");
    assert_eq!(actions(&[&text]), [""; 0]);
    says(&text, "c", None, "c is stopped because something that the input does not show");
    says(&text, "c", None, "in doubt");
    assert!(open(&[&text]).doubt().is_some_and(|doubt| doubt.lacks_configuration && doubt.unread == 0));
}

#[test]
fn what_the_status_itself_explains_is_not_in_doubt() {
    let stopped = format!("{FENCE} web\t(lsb:web):\tStopped");
    let failures = [
        (
            "\nFailed Actions:\n* web_monitor_0 on fir 'not installed' (5): call=9, status=Not installed",
            "not installed",
        ),
        (
            "\nFailed actions:\n    web_start_0 (node=fir, call=9, rc=1, status=complete): unknown error",
            "migration-threshold",
        ),
        ("\n  * web start on fir could not be executed (Timed Out) at Mon Jun  3 08:50:12 2024", "migration-threshold"),
        ("\nMigration Summary:\n* Node fir:\n   web: migration-threshold=2 fail-count=2", "migration-threshold"),
        (
            "\nNegative Location Constraints:\n cli-ban-web-on-fir\tprevents web from running on fir",
            "cli-ban-web-on-fir",
        ),
        (" (Not installed)", "not installed"),
        (" (disabled)", "target-role"),
    ];
    for (rest, cause) in failures {
        let text = status(&format!("{stopped}{rest}"), "");
        let headline = open(&[&text]).explain("web", Some("fir")).unwrap().headline;
        assert!(headline.contains(cause) && !headline.contains("doubt"), "{headline}\n{text}");
    }
}

#[test]
fn a_failed_start_that_has_been_made_good_moves_nothing() {
    let failure = "Failed Actions:\n* web_start_0 on fir 'unknown error' (1): call=9, status=complete\n";
    assert_eq!(actions(&[&status(" web\t(lsb:web):\tStarted fir\n", failure)]), [""; 0]);
}

#[test]
fn fencing_without_a_device_is_likely_until_pcs_says_so() {
    let idle = status(" web\t(lsb:web):\tStopped\n", "");
    says(&idle, "web", None, "most likely fencing is on");
    let warned = format!("Cluster name: c\nWARNING: no stonith devices and stonith-enabled is not false\n{idle}");
    let headline = open(&[&warned]).explain("web", None).unwrap().headline;
    assert!(headline.contains("no fence device") && !headline.contains("likely"), "{headline}");
    let likely = "fencing-likely".to_owned();
    assert!(codes(&[&idle]).contains(&likely));
    for other in [
        status(&format!("{FENCE} web\t(lsb:web):\tStopped\n"), ""),
        format!("{idle}Daemon Status:\n  sbd: active/enabled\n"),
    ] {
        assert!(!codes(&[&other]).contains(&likely), "{other}");
    }
    assert_eq!(actions(&[&format!("{idle}\n$ pcs property set stonith-enabled=false\n")]), ["Start web ash"]);
}

#[test]
fn a_status_that_names_no_resource_is_refused() {
    let refusal =
        load(&[&format!("{SUMMARY}1 resource configured\nOnline: [ ash ]\nNo active resources\n")]).unwrap_err();
    assert!(refusal.code == "no-configuration" && refusal.remedy.unwrap().contains("stonith-enabled"));
}

#[test]
fn a_status_of_nodes_alone_tells_of_them() {
    let text = format!("{SUMMARY}Node fir: standby\nOnline: [ ash ]\n");
    says(&text, "fir", None, "standby");
    assert!(open(&[&text]).summary().unwrap().headline.starts_with("The input names no resource."));
}

#[test]
fn a_whole_configuration_that_would_start_what_is_shown_stopped_is_in_doubt_without_fail_counts() {
    let cluster = "node ash\nnode fir\nprimitive web lsb:web\nproperty stonith-enabled=false\n";
    let headline = |rest| open(&[cluster, &status(" web\t(lsb:web):\tStopped\n", rest)]).summary().unwrap().headline;
    assert_eq!(headline(""), "1 resource starts. The status shows otherwise, so the answer is in doubt.");
    assert_eq!(headline("Migration Summary:\n"), "1 resource starts.");
}

#[test]
fn a_full_list_without_its_end_is_in_doubt() {
    assert!(open(&[configuration(), &STATUS[..STATUS.find("  * Clone Set").unwrap()]]).doubt().is_some());
}

#[test]
fn a_fencing_that_has_failed_holds_the_recovery_up() {
    let lost = status(&format!("{FENCE} web\t(lsb:web):\tStarted fir (UNCLEAN)\n"), "")
        .replace("Online: [ ash fir ]", "Node fir: UNCLEAN (offline)\nOnline: [ ash ]");
    assert!(open(&[&lost]).summary().unwrap().headline.contains("fir is fenced"));
    let failed = format!("{lost}Failed Fencing Actions:\n* reboot of fir failed: delegate=ash\n");
    assert!(open(&[&failed]).summary().unwrap().headline.contains("has failed so far"));
}

#[test]
fn what_ran_on_a_lost_node_is_recovered_though_no_fence_device_is_listed() {
    let text =
        format!("{SUMMARY}Node fir: UNCLEAN (offline)\nOnline: [ ash ]\n web\t(lsb:web):\tStarted fir (UNCLEAN)\n");
    assert_eq!(actions(&[&text]), ["Start web ash"]);
}

#[test]
fn resources_that_run_without_quorum_are_not_said_to_stop() {
    let text = status(" web\t(lsb:web):\tStarted ash\n", "").replace("with quorum", "WITHOUT quorum");
    assert_eq!(actions(&[&text]), [""; 0]);
}

#[test]
fn roles_under_nodes_make_a_promotable_clone() {
    let text = "location off db-ms rule -inf: #uname eq oak\n\nNode ash: online\n\tdb\t(ocf::pacemaker:Stateful):\tMaster\n\
        Node fir: online\n\tdb\t(ocf::pacemaker:Stateful):\tSlave\nNode oak: online\n";
    assert_eq!(actions(&[text]), [""; 0]);
    says(text, "db-ms", Some("oak"), "off bans it");
}

#[test]
fn names_are_taken_from_any_line_and_in_any_spelling() {
    let text = " web\t(lsb:web):\tStarted @ONE@\nFailed Actions:\n* web_start_0 on <two> 'unknown error' (1): call=3\n";
    let nodes: Vec<String> = open(&[text]).inventory().unwrap().nodes.into_iter().map(|node| node.name).collect();
    assert_eq!(nodes, ["<two>", "@ONE@"]);
    let numbered = STATUS.replace("[ damson quince ]", "[ damson (2) quince (1) ]");
    assert_eq!(scores(&[configuration(), &numbered]), scores(&[configuration(), STATUS]));
}

#[test]
fn a_later_listing_replaces_the_earlier() {
    let text = "$ pcs resource\n ip\t(lsb:ip):\tStarted ash\n$ pcs resource\n Clone Set: ips [ip]\n     Started: [ ash fir ]\n";
    assert_eq!(open(&[text]).inventory().unwrap().resources, ["ips", "ip"]);
    let elected = STATUS.replace("DC: quince", "DC: damson");
    assert_eq!(scores(&[configuration(), &format!("{elected}\n{STATUS}")]), scores(&[configuration(), STATUS]));
    assert_eq!(load(&[&format!("{STATUS}\n{}", status(FENCE, ""))]).unwrap_err().code, "two-clusters");
    let twice = format!("$ crm configure show\n{}$ crm configure show\n{CRMSH}", CRMSH.replace("nginx", "httpd"));
    assert_eq!(scores(&[&twice]), scores(&[CRMSH]));
    let listing = |node: &str| {
        format!(
            "$ pcs resource config\n Resource: a (class=lsb type={node})\n$ pcs constraint\nLocation Constraints:\n  Resource: a\n    Enabled on: {node} (score:5)\n"
        )
    };
    assert_eq!(scores(&[&(listing("ash") + &listing("fir"))]), scores(&[&listing("fir")]));
}

#[test]
fn a_configuration_may_follow_a_status_at_once() {
    let listing = " Resource: web (class=lsb type=web)\n  Meta Attrs: target-role=Stopped\n";
    says(&status(&format!("{FENCE} web\t(lsb:web):\tStopped\n"), listing), "web", None, "target-role");
}

#[test]
fn remarks_among_the_lines_raise_no_doubt_and_damaged_lines_do() {
    let with = |line: &str| STATUS.replace("Node Attributes:", &format!("{line}\nNode Attributes:"));
    for remark in ["and here is the rest", "OS: CentOS 7", "Why is it Stopped on the other node?"] {
        assert_eq!(open(&[configuration(), &with(remark)]).doubt(), None, "{remark}");
    }
    for damaged in ["  * ...", "  * cache (ocf heartbeat redis): Started damson", "    * Startd: [ damson ]"] {
        assert!(open(&[configuration(), &with(damaged)]).doubt().is_some(), "{damaged}");
    }
}

#[test]
fn without_indentation_a_group_is_guessed_aloud() {
    let [_, _, flat] = flattened(STATUS);
    assert_eq!(scores(&[&flat]), scores(&[STATUS]));
    assert!(codes(&[&flat]).contains(&"layout-lost".to_owned()));
}

#[test]
fn the_brief_layout_is_matched_with_the_configuration() {
    let cluster = "node ash\nnode fir\nprimitive a Dummy\nprimitive b Dummy\nproperty stonith-enabled=false\nrsc_defaults resource-stickiness=1\n";
    let together = status(" 2/2\t(ocf::heartbeat:Dummy):\tActive fir\n", "");
    assert_eq!((actions(&[cluster, &together]).len(), open(&[cluster, &together]).doubt()), (0, None));
    let apart = status(" 1/2\t(ocf::heartbeat:Dummy):\tActive ash\n 1/2\t(ocf::heartbeat:Dummy):\tActive fir\n", "");
    assert!(codes(&[cluster, &apart]).contains(&"status-brief".to_owned()));
    assert_eq!(open(&[&apart]).inventory().unwrap().resources, ["Dummy-1", "Dummy-2"]);
}

#[test]
fn the_xml_of_crm_mon_says_what_its_text_does() {
    let xml = include_str!("../../fixtures/status.xml");
    assert_eq!(scores(&[configuration(), xml]), scores(&[configuration(), STATUS]));
    assert_eq!(actions(&[xml]), actions(&[STATUS]));
    assert_eq!(scores(&[&format!("$ pcs status xml\n{}", xml.replace("pacemaker-result", "crm_mon"))]), scores(&[xml]));
}

#[test]
fn status_output_beside_a_whole_cib_is_remarked_on_only_if_it_differs() {
    assert_eq!(codes(&[crate::pastes::CIB, STATUS]), codes(&[crate::pastes::CIB]));
    let moved = STATUS.replace("Started damson", "Started quince");
    assert!(codes(&[crate::pastes::CIB, &moved]).contains(&"status-unused".to_owned()));
}

#[test]
fn a_bad_score_is_an_error_at_its_place_in_every_form() {
    let forms = [
        "location l web 5OO: ash",
        "location l web rule 5OO: #uname eq ash",
        "colocation c 5OO: web db",
        "pcs constraint colocation add web with db score=5OO",
        "Location Constraints:\n  Resource: web\n    Enabled on: ash (score:5OO)",
        "<rsc_location id='l' rsc='web' node='ash' score='5OO'/>",
    ];
    for text in forms {
        let session = open(&[text]);
        let findings = session.check().unwrap();
        let error = findings.iter().find(|it| it.code == "bad-score").unwrap_or_else(|| panic!("{text}: {findings:?}"));
        assert!(error.severity == Severity::Error && error.message.contains("5OO") && error.place.is_some());
        assert!(session.summary().unwrap().headline.contains("in doubt"));
    }
}

#[test]
fn a_member_never_starts_while_its_group_is_not_managed() {
    let text = "node ash\nprimitive a Dummy meta is-managed=true\ngroup g a meta is-managed=false\nproperty stonith-enabled=false\n";
    says(text, "a", None, "g, which is not managed");
}

#[test]
fn a_prefix_on_every_line_changes_nothing() {
    use crate::pastes::{CIB, NODE_LS, NODES, PCS_CONFIG, STACK};
    let prefixes = [
        ">", "alder: ", "[alder] ", "alder-1  | ", "[2025-03-12 10:00:01.123] ", "2025-03-12T10:00:01.1Z ",
        "Mar 12 10:00:01 alder setup[12]: ",
    ];
    let table = |texts: &[&str]| {
        serde_json::to_string(&open(texts).summary().map(|it| (it.headline, it.highlights)).unwrap()).unwrap()
    };
    for (text, beside) in [
        (CIB, CIB),
        (CRMSH, CRMSH),
        (PCS_CONFIG, PCS_CONFIG),
        (STATUS, CRMSH),
        (STACK, NODES),
        (NODES, STACK),
        (NODE_LS, STACK),
    ] {
        let count = if text == beside { 1 } else { 2 };
        for prefix in prefixes {
            let prefixed = text.lines().fold(String::new(), |all, line| all + prefix + line + "\n");
            assert_eq!(table(&[&prefixed, beside][..count]), table(&[text, beside][..count]), "{prefixed}");
        }
    }
    let two_hosts =
        ["a: ", "b: "].map(|host| CRMSH.lines().fold(String::new(), |all, line| all + host + line + "\n")).concat();
    assert_eq!(scores(&[&two_hosts]), scores(&[CRMSH]));
}

#[test]
fn a_failure_without_its_node_invents_none() {
    let pings = " Clone Set: pings [ping]\n     Started: [ ash fir ]\n";
    let text = status(pings, "Failed actions:\n    ping_monitor_0 on (null) 'not installed' (5): call=4\n");
    assert_eq!(scores(&[&text]), scores(&[&status(pings, "")]));
    assert!(codes(&[&text]).contains(&"unread-line".to_owned()));
}

#[test]
fn lines_glued_where_a_blank_one_was_are_parted() {
    let text = |gap: &str| {
        format!(
            "{SUMMARY}3 resources configured{gap}Online: [ ash fir oak ]{gap}Full list of resources:{gap} \
             Clone Set: pings [ping]\n     Started: [ ash fir ]\n     Stopped: [ oak ]\n"
        )
    };
    assert!(scores(&[&text("")]).contains("pings"));
    assert_eq!(scores(&[&text("")]), scores(&[&text("\n\n")]));
}

#[test]
fn a_replica_listed_without_its_connection_is_not_fenced() {
    let bundle = "  * Container bundle set: mq-bundle [mq:latest]:\n    * Replica[0]\n      \
        * mq-bundle-podman-0\t(ocf::heartbeat:podman):\t Started ash\n      \
        * mq\t(ocf::heartbeat:rabbitmq-cluster):\t Started mq-bundle-0\n";
    assert_eq!(actions(&[&status(bundle, "")]), [""; 0]);
}

#[test]
fn a_member_that_a_full_list_lacks_is_not_shown_stopped() {
    let group = "primitive a lsb:a\nprimitive b lsb:b\ngroup g a b\nproperty stonith-enabled=false\n";
    let text = status(" Resource Group: g\n     a\t(lsb:a):\tStarted ash\n", "");
    assert_eq!(actions(&[group, &text]), ["Start b ash"]);
    assert!(codes(&[group, &text]).contains(&"status-mismatch".to_owned()));
    assert!(open(&[group, &text]).doubt().is_some());
}

#[test]
fn what_is_only_mentioned_by_the_name_of_a_clone_runs_everywhere() {
    let script = "pcs resource create web lsb:web\npcs constraint order locks-clone then web\n";
    assert_eq!(actions(&[script]).iter().filter(|action| action.starts_with("Start locks-clone")).count(), 2);
}

#[test]
fn commands_change_what_only_a_status_before_them_lists() {
    let listed = status(&format!("{FENCE} a\t(lsb:a):\tStarted fir\n b\t(lsb:b):\tStopped (disabled)\n"), "");
    let after = |command: &str| format!("{listed}\n[root@ash ~]# pcs resource {command}\n");
    let unread = |text: &str| open(&[text]).doubt().unwrap().unread;
    assert_eq!(actions(&[&after("disable a")]), ["Stop a fir"]);
    assert!(actions(&[&after("enable b")]).iter().any(|action| action.starts_with("Start b")));
    assert_eq!(["disable a", "enable b", "disable c", "delete a"].map(|it| unread(&after(it))), [0, 0, 1, 1]);
}

#[test]
fn the_errors_that_pcs_passes_on_are_not_wrapped_lines() {
    for severity in ["error", "Error", "warning"] {
        let text = format!(
            "WARNINGS:\nNo stonith devices and stonith-enabled is not false\n\
             {severity}: the first complaint is long enough to reach the margin of a mail\n\
             {severity}: a second one\n\nNode List:\n  * OFFLINE: [ ash fir ]\n"
        );
        assert!(!codes(&[&text]).contains(&"wrapped-line".to_owned()), "{severity}");
    }
}

fn findings(text: &str) -> Vec<(String, String)> {
    open(&[text]).check().unwrap().into_iter().map(|finding| (finding.code.to_string(), finding.message)).collect()
}

/// The headline and all the evidence.
fn told(text: &str, resource: &str) -> String {
    format!("{:?}", open(&[text]).explain(resource, None).unwrap())
}

#[test]
fn a_listed_failure_is_the_likely_reason_that_an_instance_is_stopped() {
    let resources = format!("{FENCE} Clone Set: webs [web]\n     Started: [ ash ]\n     Stopped: [ fir ]\n");
    let text =
        status(&resources, "Failed Actions:\n* web_monitor_9000 on fir 'not running' (7): call=9, status=complete\n");
    says(&text, "webs", Some("fir"), "the monitor of web on fir failed with \"not running\", which most likely");
    let codes = codes(&[&text]);
    assert!(codes.contains(&"stopped-after-failure".into()) && !codes.contains(&"stopped-unexplained".into()));
}

#[test]
fn the_common_words_of_an_exit_reason_are_shown() {
    for failure in [
        "* web_start_0 on fir 'unknown error' (1): call=9, status=complete, exitreason='Could not mount s3cret',",
        "  * web start on fir returned 'error' (Could not mount s3cret) at Mon Jun  3 08:50:12 2024 after 40ms",
    ] {
        let text = status(&format!("{FENCE} web\t(lsb:web):\tStopped\n"), &format!("Failed Actions:\n{failure}\n"));
        for answer in [told(&text, "web"), format!("{:?}", findings(&text))] {
            assert!(answer.contains("could not mount ...") && !answer.contains("s3cret"), "{answer}");
        }
    }
}

#[test]
fn what_a_status_cannot_show_is_not_asserted() {
    let has_race = |text: &str| findings(text).iter().any(|(code, _)| code == "fence-race");
    assert!(!has_race(&status(FENCE, "")));
    assert!(has_race(&status(FENCE, "$ pcs stonith create fence fence_xvm\n")));

    let unpromoted = status(&format!("{FENCE} Master/Slave Set: dbs [db]\n     Slaves: [ ash fir ]\n"), "");
    says(&unpromoted, "dbs", None, "is taken to have a negative promotion score on ash, as its agent has probably not");

    let failed = status(&format!("{FENCE} web\t(lsb:web):\tStopped\n"), "* web_start_0 on fir 'error' (1): call=9\n");
    let evidence = told(&failed, "web");
    assert!(evidence.contains("is taken to be INFINITY") && evidence.contains("Unless it has a failure-timeout"));

    let blocked = told(&status(&format!("{FENCE} web\t(lsb:web):\tFAILED fir (blocked)\n"), ""), "web");
    assert!(blocked.contains("web has failed on fir") && !blocked.contains("on-fail=block"), "{blocked}");
}

#[test]
fn an_unclean_node_has_left_only_if_the_cluster_has_run() {
    let headline = |state: &str| {
        let text = status(&format!(" fence\t(stonith:fence_xvm):\t{state}\n"), "")
            .replace("Online: [ ash fir ]", "Node fir: UNCLEAN (offline)\nOnline: [ ash ]");
        open(&[&text]).explain("fir", None).unwrap().headline
    };
    assert!(headline("Started ash").contains("left the cluster unexpectedly"), "{}", headline("Started ash"));
    assert!(headline("Stopped").contains("probably not been seen"), "{}", headline("Stopped"));
}

#[test]
fn the_brief_layout_is_read_inside_a_cloned_group() {
    let cluster = "node ash\nnode fir\nprimitive a Dummy\nprimitive b Dummy\ngroup g a b\nclone gs g\nproperty stonith-enabled=false\n";
    let text = status(
        " Clone Set: gs [g]\n     Resource Group: g:0\n         2/2\t(ocf::heartbeat:Dummy):\tActive ash\n     \
         Resource Group: g:1\n         2/2\t(ocf::heartbeat:Dummy):\tActive fir\n",
        "",
    );
    assert_eq!((actions(&[cluster, &text]).len(), open(&[cluster, &text]).doubt()), (0, None));
    assert_eq!(actions(&[cluster, &text.replacen("2/2", "1/2", 1)]), ["Start b:0 ash"]);
    assert_eq!(open(&[&text]).inventory().unwrap().resources, ["gs", "g", "Dummy-1", "Dummy-2"]);
}

#[test]
fn commands_before_a_status_apply_to_what_only_it_names() {
    let commands = "$ pcs resource update web fstype=gfs2\n$ pcs resource clone web\n\
        $ pcs resource meta ip resource-stickiness=77\n$ pcs status\n";
    let resources =
        format!("{FENCE} ip\t(lsb:ip):\tStarted fir\n Clone Set: web-clone [web]\n     Started: [ ash fir ]\n");
    let text = format!("{commands}{}", status(&resources, ""));
    assert!(!codes(&[&text]).contains(&"unread-line".to_owned()));
    assert!(scores(&[&text]).contains("ip allocation score on fir: 77"));
    assert_eq!(actions(&[&text]), [""; 0]);
}

#[test]
fn a_partition_without_quorum_is_named_and_says_nothing_of_the_other_side() {
    let text = "Stack: corosync\nCurrent DC: ash (version 1.1.23-1) - partition WITHOUT quorum\n2 nodes configured\n\
        1 resource configured\n\nOnline: [ ash ]\nOFFLINE: [ fir ]\n";
    assert!(codes(&[text]).contains(&"quorum-lost".to_owned()));
    says(text, "ash", None, "has no quorum");
    says(text, "fir", None, "is not in the partition");
}

#[test]
fn failures_alone_do_not_tell_where_a_resource_runs() {
    let text = "Failed Actions:\n* web_monitor_9000 on fir 'not running' (7): call=9, status=complete\n";
    says(text, "web", None, "does not show where it runs");
    assert!(open(&[text]).summary().unwrap().headline.starts_with("The status lists failures"));
}

#[test]
fn an_active_orphan_and_a_forced_stop_put_the_answer_in_doubt() {
    let running = "  * web\t(ocf:heartbeat:Dummy):\t Started quince\n";
    let shown = |more: &str| format!("Node List:\n  * Online: [ quince ]\n\nFull List of Resources:\n{running}{more}");
    let unread = |text: String| open(&[&text]).doubt().map_or(0, |doubt| doubt.unread);
    assert_eq!(unread(shown("")), 0);
    assert_eq!(unread(shown("  * old\t(lsb:old):\t ORPHANED FAILED quince (blocked)\n")), 1);
    let forced = shown("\n[root@quince ~]# crm_resource --resource web --force-stop\n");
    assert_eq!(unread(forced.clone()), 1);
    assert_eq!(open(&[&forced]).inventory().unwrap().resources, ["web"]);
}

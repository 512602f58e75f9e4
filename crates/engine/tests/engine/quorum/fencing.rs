use report::{File, RedactOptions};

use super::{after, cluster, codes, open, web};

const KDUMP: &str = "primitive kdump stonith:fence_kdump\nlocation next web 50: b\n";

#[test]
fn kdump_confirms_no_lost_node_and_the_next_level_does() {
    let alone = cluster(3, KDUMP);
    assert_eq!(web(&[&alone], "crash a"), "");
    assert!(codes(&open(&[&alone]).check().unwrap()).contains(&"node-unfenceable"));
    let backed = alone + "primitive power stonith:fence_x\nfencing_topology a: kdump power\n";
    assert_eq!(web(&[&backed], "crash a"), "b");
    assert_eq!(web(&[&backed], "break power; crash a"), "");
}

#[test]
fn a_watchdog_counts_among_levels_only_where_one_names_it() {
    let with = |more: &str| {
        let text = cluster(3, &format!("{KDUMP}property have-watchdog=true stonith-watchdog-timeout=10\n{more}"));
        web(&[&text], "crash a")
    };
    assert_eq!(
        [with(""), with("fencing_topology a: kdump"), with("fencing_topology a: kdump watchdog")],
        ["b", "", "b"]
    );
    assert_eq!(with("primitive watchdog stonith:fence_watchdog params pcmk_host_list=\"b c\""), "");
}

#[test]
fn the_levels_of_two_patterns_are_not_pooled() {
    let levels = "primitive power stonith:fence_x\nfencing_topology pattern:a.* kdump pattern:.* kdump power\n";
    assert_eq!(web(&[&cluster(3, &format!("{KDUMP}{levels}"))], "crash a"), "");
}

#[test]
fn a_host_check_decides_whether_the_list_counts() {
    let with = |check: &str| {
        let device = format!("primitive power stonith:fence_x params pcmk_host_list=b pcmk_host_check={check}\n");
        web(&[&cluster(3, &(device + "location next web 50: b"))], "crash a")
    };
    assert_eq!(["static-list", "none", "status", "mistyped"].map(with), ["", "b", "b", ""]);
}

#[test]
fn nothing_starts_on_a_node_that_cannot_be_unfenced() {
    let text = cluster(3, "primitive disk stonith:fence_scsi meta provides=unfencing\nlocation next web 50: b");
    assert_eq!(web(&[&text], "crash a; then; online a"), "a");
    assert_ne!(web(&[&text], "crash a; then; break disk; online a"), "a");
    let plan = after(&[&text], "crash a; then; break disk; online a").plan().unwrap();
    let waits =
        |action: &report::Action| action.reason.as_ref().is_some_and(|it| it.contains("unfencing of a, which fails"));
    assert!(plan.actions.iter().any(waits), "{plan:?}");
}

#[test]
fn only_a_fence_device_can_fail_to_fence() {
    let refusal = open(&[&cluster(3, KDUMP)]).what_if(&super::changes("break web")).unwrap_err();
    assert_eq!(refusal.findings[0].message, "there is no fence device named web");
}

fn with_device(agent_and_parameters: &str) -> String {
    cluster(3, &format!("primitive power stonith:{agent_and_parameters}\nlocation next web 50: b"))
}

#[test]
fn a_device_covers_only_the_nodes_that_its_agent_is_told_of_and_does_so_after_redaction() {
    let cases = [
        ("external/ipmi params hostname=b", ""),
        ("external/ipmi params hostname=A", "b"),
        ("external/ssh params hostlist=\"b c\"", ""),
        ("external/ssh params hostlist=c,a", "b"),
        ("fence_x params plug=b", ""),
        ("fence_x params port=c pcmk_host_check=none", ""),
        ("fence_x params port=hunter2", "b"),
        ("external/ssh params hostlist=\"b hunter2\"", "b"),
    ];
    for (device, expected) in cases {
        let text = with_device(device);
        let redacted = whynode_engine::redact([File::new("config", text.as_str())], &RedactOptions::default()).unwrap();
        let redacted = redacted.files[0].text.as_str();
        assert_eq!([web(&[&text], "crash a"), web(&[redacted], "crash a")], [expected; 2], "{device}");
        assert!(!redacted.contains("hunter2"), "{redacted}");
    }
}

#[test]
fn a_fixed_plug_needs_a_host_list_unless_nobody_can_aim_it_elsewhere() {
    let warns = |text: &str| codes(&open(&[text]).check().unwrap()).contains(&"fences-wrong-node");
    assert!(warns(&with_device("fence_x params plug=a")));
    assert!(!warns(&with_device("fence_x params plug=a pcmk_host_list=a")));
    assert!(!warns(&with_device("external/ipmi params hostname=a")));
    assert!(!warns(&cluster(2, "primitive power stonith:fence_x params port=a\nlocation off power -inf: a")));
}

use base::release::Release;

use super::*;

const REMOTE: &str = r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote"/>"#;

fn with_remote() -> TestCib {
    let cib = pair().with_fencing().running("fence", "b").location("fence", "b", "9");
    cib.primitives(&["db"]).resource(REMOTE).location("db", "far", "9")
}

fn with_guest() -> TestCib {
    let cib = single().primitives(&["db"]).resource(primitive("vm", &meta("remote-node=guest")));
    cib.location("db", "guest", "9")
}

#[test]
fn a_resource_on_a_remote_node_starts_after_the_connection() {
    assert_eq!(lines(&with_remote()), ["Start far (a)", "Start db (far)"]);
}

#[test]
fn a_connection_moves_without_disturbing_its_node() {
    let cib = with_remote().running("far", "a").running("db", "far");
    assert_eq!(lines(&cib.clone().attributes("a", "standby=on")), ["Migrate far (a -> b)"]);
    assert_eq!(lines(&cib.lost("a")), ["Fence a (reboot)", "Move far (a -> b)"]);
}

#[test]
fn a_remote_node_is_fenced_if_its_connection_fails() {
    let cib = with_remote().failing("far", "a").running("db", "far");
    assert_eq!(lines(&cib), ["Fence far (reboot)", "Move db (far -> a)", "Recover far (a)"]);
}

#[test]
fn a_remote_node_is_fenced_if_its_lost_connection_has_nowhere_to_go() {
    let cib = with_remote().running("far", "a").running("db", "far").location("far", "b", BAN).lost("a");
    assert_eq!(lines(&cib), ["Fence a (reboot)", "Fence far (reboot)", "Stop far (a)", "Move db (far -> b)"]);
}

#[test]
fn a_remote_node_that_was_never_seen_is_fenced_if_connecting_fails() {
    assert!(lines(&with_remote().operation("far", "a", "start", 1, "")).contains(&"Fence far (reboot)".to_owned()));
}

#[test]
fn a_guest_comes_up_from_its_machine_to_its_resources() {
    assert_eq!(lines(&with_guest()), ["Start vm (a)", "Start guest (a)", "Start db (guest)"]);
}

#[test]
fn a_guest_is_fenced_by_restarting_its_machine() {
    assert_eq!(
        lines(&with_guest().failing("vm", "a").running("guest", "a").running("db", "guest")),
        ["Fence guest (reboot)", "Recover vm (a)", "Restart guest (a)", "Recover db (guest)"]
    );
}

#[test]
fn a_partition_without_quorum_leaves_a_remote_node_that_others_may_hold() {
    let cib = with_remote().running("far", "a").running("db", "far").operation("db", "far", "stop", 1, "");
    let cib = cib.offline("b").without_quorum();
    let fences = |cib: &TestCib| lines(cib).contains(&"Fence far (reboot)".to_owned());
    assert!(!fences(&cib) && codes(&cib).contains(&"remote-not-fenced".to_owned()));
    assert!(lines(&cib).iter().any(|line| line.starts_with("Stop db (far)") && line.contains("blocked")));
    for (release, by_default, if_allowed, if_forbidden) in [
        (Release::V2_1_9, true, true, true),
        (Release::V2_1_10, true, true, false),
        (Release::V3_0_0, true, true, true),
        (Release::V3_0_1, false, true, false),
    ] {
        let cib = cib.clone().release(release);
        let with = |value: &str| fences(&cib.clone().option("fence-remote-without-quorum", value));
        assert_eq!([fences(&cib), with("true"), with("false")], [by_default, if_allowed, if_forbidden], "{release}");
    }
}

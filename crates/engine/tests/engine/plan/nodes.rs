use super::*;

const JOINING: &str = r#"in_ccm="true" crmd="online" join="pending" expected="down""#;

fn fenced_pair() -> TestCib {
    pair().with_fencing().running("fence", "b").location("fence", "b", "9").primitives(&["db"])
}

fn shared_disk() -> TestCib {
    let device = format!(
        r#"<primitive id="fence" class="stonith" type="fence_scsi">{}</primitive>"#,
        meta("provides=unfencing")
    );
    single().option("stonith-enabled", "true").resource(device).primitives(&["db"])
}

#[test]
fn a_lost_node_is_fenced_before_anything_is_recovered_from_it() {
    let cib = fenced_pair().running("db", "a").lost("a");
    assert_eq!(lines(&cib), ["Fence a (reboot)", "Move db (a -> b)"]);
    assert_eq!(actions(&cib).iter().map(|action| action.wave).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(lines(&cib.option("stonith-action", "off"))[0], "Fence a (off)");
}

#[test]
fn maintenance_spares_a_node_that_is_down_unless_a_resource_failed_there() {
    let away = |cib: TestCib| cib.attributes("a", "maintenance=true").offline("a");
    assert_eq!(lines(&away(fenced_pair().running("db", "a"))), [""; 0]);
    assert_eq!(lines(&away(fenced_pair().operation("db", "a", "start", 1, ""))), ["Fence a (reboot)"]);
}

#[test]
fn a_failed_stop_gets_its_node_fenced() {
    let cib = fenced_pair().running("db", "a").operation("db", "a", "stop", 1, "");
    assert_eq!(lines(&cib), ["Fence a (reboot)", "Recover db (a -> b)"]);
}

#[test]
fn without_quorum_a_lost_node_is_not_fenced_and_keeps_its_resources() {
    let cib = fenced_pair().running("db", "a").lost("a").without_quorum();
    assert_eq!(lines(&cib), ["Stop fence (b)", "Stop db (a) blocked"]);
}

#[test]
fn each_quorum_policy_has_its_way() {
    let with = |policy: &str| {
        let cib = single().option("no-quorum-policy", policy).without_quorum().primitives(&["old", "new"]);
        let cib = cib.resource(clone("db", "promotable=true")).attributes("a", "master-db=1");
        lines(&cib.running("old", "a").promoted("db", "a"))
    };
    assert_eq!(with("ignore"), ["Start new (a)"]);
    assert_eq!(with("freeze"), ["Start new (a) blocked"]);
    assert_eq!(with("stop"), ["Stop old (a)", "Stop db:0 (Promoted a)", "Start new (a) blocked"]);
    assert_eq!(with("demote"), ["Stop old (a)", "Demote db:0 (Promoted -> Unpromoted a)", "Start new (a) blocked"]);
}

#[test]
fn what_requires_nothing_starts_without_quorum() {
    assert_eq!(
        lines(&single().without_quorum().resource(primitive("db", &meta("requires=nothing")))),
        ["Start db (a)"]
    );
}

#[test]
fn a_joining_node_stops_nothing_though_a_failure_puts_it_in_standby() {
    let monitor = r#"<operations><op id="?" name="monitor" interval="10s" on-fail="standby"/></operations>"#;
    let cib = pair().with_fencing().running("fence", "b").resource(primitive("db", monitor)).running("db", "a");
    let cib = cib.operation("db", "a", "monitor", 1, "").membership("a", JOINING);
    assert_eq!(lines(&cib), ["Stop db (a) blocked"]);
}

#[test]
fn nothing_new_starts_until_a_joining_node_has_been_probed() {
    let cib = fenced_pair().membership("a", JOINING);
    assert_eq!(lines(&cib), ["Start db (b) blocked"]);
    assert_eq!(lines(&cib.clone().operation("db", "a", "probe", 7, "")), ["Start db (b)"]);
    assert_eq!(lines(&cib.option("enable-startup-probes", "false")), ["Start db (b)"]);
}

#[test]
fn missing_probes_are_mentioned() {
    let cib = pair().primitives(&["db"]).running("db", "a");
    assert_eq!(codes(&cib), ["probes-pending"]);
    assert_eq!(codes(&cib.operation("db", "b", "probe", 7, "")), NOTHING);
}

#[test]
fn a_node_shuts_down_after_its_resources_unless_one_is_stuck() {
    let cib = single().primitives(&["db"]).running("db", "a").attributes("a", "shutdown=1772452000");
    assert_eq!(lines(&cib), ["Stop db (a)", "Shutdown a"]);
    assert_eq!(lines(&cib.operation("db", "a", "stop", 1, "")), ["Shutdown a blocked"]);
}

#[test]
fn a_node_is_unfenced_once_before_anything_starts_there() {
    assert_eq!(lines(&shared_disk()), ["Fence a (on)", "Start fence (a)", "Start db (a)"]);
    assert_eq!(lines(&shared_disk().attributes("a", "#node-unfenced=1772452000")), ["Start fence (a)", "Start db (a)"]);
}

#[test]
fn a_changed_device_unfences_again_and_restarts_what_needs_that() {
    let with = |digest: &str| {
        let attributes = format!("#node-unfenced=1772452000 #digests-all=fence:fence_scsi:{digest},");
        let cib = shared_disk().attributes("a", &attributes).running("fence", "a").running("db", "a");
        [lines(&cib), codes(&cib)].concat()
    };
    assert_eq!(with(&pacemaker_cib::digest::operation_digest(&[])), NOTHING);
    assert_eq!(with("0123"), ["Fence a (on)", "Restart fence (a)", "Restart db (a)"]);
}

#[test]
fn recovery_that_waits_for_a_fencing_which_no_device_can_do_says_so() {
    let with_device_for = |host: &str| {
        let hosts = crate::testing::block("instance_attributes", &format!("pcmk_host_list={host}"));
        let device = format!(r#"<primitive id="pdu" class="stonith" type="fence_x">{hosts}</primitive>"#);
        let cib = TestCib::new(&["a", "b"]).option("stonith-enabled", "true").resource(device);
        cib.primitives(&["db", "web"])
            .running("db", "a")
            .running("web", "b")
            .location("web", "b", "9")
            .lost("a")
            .session()
    };
    let (stuck, sound) = (with_device_for("b"), with_device_for("a"));
    let waits = "waits for the fencing of a, which no device can do.";
    assert!(stuck.summary().unwrap().headline.starts_with(&format!("The cluster {waits}")));
    assert_eq!(
        stuck.explain("db", None).unwrap().headline,
        format!("db cannot move from a to b because the cluster {waits}")
    );
    assert!(stuck.explain("web", None).unwrap().headline.starts_with("web stays on b"));
    assert!(sound.summary().unwrap().headline.starts_with("a is fenced."));
    assert!(sound.explain("db", None).unwrap().headline.starts_with("db moves from a to b"));
    for (session, is_told) in [(stuck, true), (sound, false)] {
        for findings in [session.plan().unwrap().findings, session.check().unwrap()] {
            assert_eq!(findings.iter().any(|it| it.code == "fencing-impossible"), is_told);
        }
    }
}

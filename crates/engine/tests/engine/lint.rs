use report::Finding;

use crate::testing::{TestCib, block, check, clone, group, meta, primitive};

fn base() -> TestCib {
    TestCib::new(&["alder", "birch"]).primitives(&["web", "db", "log"])
}

/// Less the notices on reading, and the one that fencing is off, as it is in every `TestCib` that does not turn it on.
/// What a split does to these pairs is tested with the splits.
fn findings(cib: &TestCib) -> Vec<Finding> {
    let session = cib.session();
    let (mut found, notices) = (session.check().unwrap(), session.notices().unwrap());
    found.retain(|finding| {
        !matches!(finding.code, "fencing-off" | "runs-twice" | "fence-race") && !notices.contains(finding)
    });
    found
}

#[track_caller]
fn only(code: &str, cib: TestCib) -> Vec<Finding> {
    let found = findings(&cib);
    assert_eq!(found.iter().map(|finding| finding.code).collect::<Vec<_>>(), [code]);
    found
}

#[track_caller]
fn is_quiet(cib: TestCib) {
    assert_eq!(findings(&cib), []);
}

fn ruled(id: &str, score: &str, expressions: &str) -> TestCib {
    base().constraint(format!(
        r#"<rsc_location id="{id}" rsc="web"><rule id="r" score="{score}">{expressions}</rule></rsc_location>"#
    ))
}

fn device(parameters: &str) -> TestCib {
    let parameters = block("instance_attributes", parameters);
    let device = format!(r#"<primitive id="power" class="stonith" type="fence_ipmilan">{parameters}</primitive>"#);
    TestCib::new(&["alder", "birch"]).option("stonith-enabled", "true").resource(device)
}

#[test]
fn a_sound_cluster_has_no_findings() {
    is_quiet(base().location("web", "alder", "50").colocation("web", "db", "INFINITY", "").order("db", "web", ""));
    is_quiet(device("pcmk_host_map=alder:1,2;BIRCH:3 pcmk_reboot_timeout=90"));
    is_quiet(device("ip=192.0.2.1"));
}

#[test]
fn fencing_that_is_off_gets_a_notice_where_there_is_a_second_node() {
    let codes = |cib: TestCib| {
        pacemaker_answers::lint::check(&cib.analyse()).unwrap().iter().map(|found| found.code).collect::<Vec<_>>()
    };
    assert_eq!(codes(base()), ["fencing-off"]);
    assert_eq!(codes(TestCib::new(&["alder"]).primitives(&["web"])), [""; 0]);
    assert_eq!(codes(device("ip=192.0.2.1")), [""; 0]);
}

#[test]
fn leftovers_are_found_until_they_expire() {
    let on_alder = r##"<expression id="e" attribute="#uname" operation="eq" value="alder"/>"##;
    let until = |end: &str| format!(r#"{on_alder}<date_expression id="d" operation="lt" end="{end}"/>"#);
    check(&[
        &only("leftover-ban", ruled("cli-ban-web-on-alder", "-INFINITY", &until("2999-01-01"))),
        &only("expired-rule", ruled("cli-ban-web-on-alder", "-INFINITY", &until("2001-01-01"))),
        &only("leftover-move", ruled("cli-prefer-web", "INFINITY", on_alder)),
        &only("drbd-fence", ruled("drbd-fence-by-handler-r0-web", "-INFINITY", &on_alder.replace("eq", "ne"))),
    ]);
}

#[test]
fn a_range_does_not_wrap() {
    let night = r#"<date_expression id="d" operation="date_spec"><date_spec id="s" hours="22-6"/></date_expression>"#;
    check(&[&only("impossible-time", ruled("night", "5", night))]);
}

#[test]
fn names_that_match_nothing_get_a_suggestion() {
    let test =
        |name: &str, value: &str| format!(r#"<expression id="e" attribute="{name}" operation="eq" value="{value}"/>"#);
    is_quiet(
        ruled("l", "5", &test("pingd", "0"))
            .resource(r#"<primitive id="p" class="ocf" provider="pacemaker" type="ping"/>"#),
    );
    let pattern = r#"<rsc_location id="l" rsc-pattern="^ip" node="alder" score="1"/>"#;
    check(&[
        &only("no-such-node", ruled("l", "5", &test("#uname", "alder.example.com"))),
        &only("no-such-attribute", ruled("l", "5", &test("Site", "east")).attributes("alder", "site=east")),
        &only("no-such-device", with_levels(&["powr", "power"])),
        &only("pattern-matches-nothing", base().resource(group("shop", &["ip"], "")).constraint(pattern)),
    ]);
}

#[test]
fn only_the_first_resource_of_a_chain_has_nowhere_to_run() {
    let banned = base().location("db", "alder", "-INFINITY").location("db", "birch", "-INFINITY");
    is_quiet(base().resource(clone("none", "clone-max=0")));
    is_quiet(base().resource(primitive("off", &meta("target-role=Stopped"))));
    check(&[&only("nowhere-to-run", banned.colocation("web", "db", "INFINITY", ""))]);
}

#[test]
fn colocations_contradict_through_a_chain_but_not_through_a_clone() {
    let both_with = |primary: &str| {
        let cib = base()
            .resource(clone("cache", ""))
            .colocation("web", primary, "INFINITY", "")
            .colocation("log", primary, "INFINITY", "");
        cib.colocation("log", "web", "-INFINITY", "")
    };
    is_quiet(both_with("cache"));
    check(&[&only("colocations-contradict", both_with("db"))]);
}

#[test]
fn an_ordering_loop_may_pass_through_a_group() {
    let shop = || base().resource(group("shop", &["ip", "app"], ""));
    is_quiet(shop().order("ip", "db", "").order("db", "app", ""));
    check(&[&only("ordering-loop", shop().order("app", "db", "").order("db", "shop", ""))]);
}

#[test]
fn a_groups_stickiness_is_its_members_sum() {
    let shop = || base().resource(group("shop", &["ip", "app"], &meta("resource-stickiness=60")));
    is_quiet(shop().location("shop", "alder", "121"));
    is_quiet(shop().colocation("shop", "db", "-121", ""));
    check(&[
        &only("stickiness-beats-preference", shop().location("shop", "alder", "100")),
        &only("stickiness-beats-colocation", shop().colocation("shop", "db", "-100", "")),
    ]);
}

#[test]
fn a_members_own_colocation_hides_some_of_its_groups() {
    let shop = || {
        base()
            .resource(group("shop", &["ip", "app"], ""))
            .colocation("shop", "db", "10", "")
            .colocation("shop", "log", "10", "")
    };
    is_quiet(shop());
    check(&[&only("colocation-lost", shop().colocation("ip", "web", "10", ""))]);
}

#[test]
fn options_must_be_spelt_placed_and_valued_rightly() {
    is_quiet(base().option("hana_site_srHook", "SOK"));
    let promoted = r#"<rsc_location id="l" rsc="web" role="Promoted" node="alder" score="1"/>"#;
    check(&[
        &only("option-misspelt", base().option("no-quorum-polcy", "stop")),
        &only("option-misplaced", base().option("resource-stickiness", "5")),
        &only("option-invalid", base().defaults("resource-stickiness=infinity")),
        &only(
            "option-misplaced",
            base().resource(primitive("x", &block("instance_attributes", "migration-threshold=3"))),
        ),
        &only("option-misplaced", base().resource(primitive("x", &meta("clone-max=2")))),
        &only("option-unused", base().attributes("alder", "#health-disk=red")),
        &only("not-promotable", base().constraint(promoted)),
    ]);
}

#[test]
fn utilization_needs_a_strategy_and_a_node_that_is_large_enough() {
    let needing =
        |need: &str| base().capacity("alder", "memory=8").resource(primitive("vm", &block("utilization", need)));
    let balanced = |need: &str| needing(need).option("placement-strategy", "balanced");
    is_quiet(balanced("memory=8"));
    check(&[
        &only("option-unused", needing("memory=9")),
        &only("utilization-unmet", balanced("memory=9")),
        &only("utilization-unmet", balanced("memroy=1")),
    ]);
}

/// The levels of alder, each by its devices.
fn with_levels(devices: &[&str]) -> TestCib {
    let level =
        |(at, devices)| format!(r#"<fencing-level id="f{at}" target="alder" index="{at}" devices="{devices}"/>"#);
    let levels: String = (1..).zip(devices).map(level).collect();
    device("ip=192.0.2.1").section(&format!("<fencing-topology>{levels}</fencing-topology>"))
}

#[test]
fn every_node_needs_a_fence_device() {
    check(&[
        &findings(&with_levels(&["power,gone"])),
        &only("node-unfenceable", device("pcmk_host_list=alder")),
        &only("option-misspelt", device("pcmk_hostlist=alder")),
        &only("no-fence-device", TestCib::new(&["alder"]).option("stonith-enabled", "true")),
    ]);
}

#[test]
fn a_flood_of_findings_is_counted() {
    let flood = (0..60).fold(base(), |cib, n| cib.resource(primitive(&format!("r{n}"), &meta("is-managed=maybe"))));
    let mut found = findings(&flood);
    assert_eq!(found.len(), pacemaker_answers::lint::MOST_WARNINGS);
    check(&[&found.pop()]);
}

#[test]
fn a_disabled_fence_device_is_named_once() {
    let device =
        format!(r#"<primitive id="sbd" class="stonith" type="fence_sbd">{}</primitive>"#, meta("target-role=Stopped"));
    check(&[&only("node-unfenceable", base().option("stonith-enabled", "true").resource(device))]);
}

#[test]
fn a_clone_with_nothing_promoted_or_nothing_to_take_over_is_reported() {
    let with = |meta: &str| base().resource(clone("pg", &format!("promotable=true {meta}")));
    let standby =
        |meta: &str, score: &str| with(meta).running("pg", "birch").attributes("birch", &format!("master-pg={score}"));
    let pair = |score: &str| standby("", score).promoted("pg", "alder").attributes("alder", "master-pg=100");
    is_quiet(pair("10"));
    is_quiet(with(""));
    is_quiet(with("").promoted("pg", "alder").attributes("alder", "master-pg=100"));
    is_quiet(standby("target-role=Unpromoted", "10"));
    is_quiet(standby("", "10").constraint(r#"<rsc_ticket id="t" rsc="pg-clone" rsc-role="Promoted" ticket="site"/>"#));
    check(&[
        &only("nothing-promoted", standby("", "-INFINITY").offline("alder")),
        &only("no-takeover", pair("-INFINITY")),
    ]);
}

#[test]
fn a_drbd_fence_names_every_node_that_it_spares() {
    let spare = |node| format!(r##"<expression id="?" attribute="#uname" operation="ne" value="{node}"/>"##);
    check(&[&only(
        "drbd-fence",
        ruled("drbd-fence-by-handler-r0", "-INFINITY", &["alder", "birch"].map(spare).concat()),
    )]);
}

#[test]
fn a_node_that_only_stands_in_needs_no_fence_device() {
    let fragment = "pcs stonith create power fence_ipmilan pcmk_host_list=alder\n";
    let analysis = crate::testing::situation_of(fragment, None).analyse().unwrap();
    assert_eq!(analysis.schedule.cluster.nodes.len(), 2);
    assert_eq!(pacemaker_answers::lint::check(&analysis).unwrap(), []);
}

#[test]
fn a_second_promoted_instance_needs_none_to_take_over() {
    let with = |second: &str| {
        let cib = TestCib::new(&["a", "b", "c"]).resource(clone("pg", "promotable=true promoted-max=2"));
        let cib = cib.promoted("pg", "a").running("pg", "b").running("pg", "c");
        cib.attributes("a", "master-pg=9").attributes("b", second).attributes("c", "master-pg=-1")
    };
    is_quiet(with("master-pg=9"));
    check(&[&only("no-takeover", with("master-pg=-1"))]);
}

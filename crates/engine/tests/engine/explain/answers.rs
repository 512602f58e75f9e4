use report::Change;

use super::{explain, shown};
use crate::testing::{ByName, TestCib, block, check, clone, group, meta, primitive};

const PROMOTED: &str = r#"with-rsc-role="Promoted""#;

fn pair() -> TestCib {
    TestCib::new(&["alder", "birch"])
}

fn ruled(id: &str, resource: &str, rule: &str, expressions: &str) -> String {
    format!(r#"<rsc_location id="{id}" rsc="{resource}"><rule id="?" {rule}>{expressions}</rule></rsc_location>"#)
}

fn ban_until(id: &str, node: &str, end: &str) -> String {
    let node = format!(r##"<expression id="?" attribute="#uname" operation="eq" value="{node}"/>"##);
    ruled(id, "web", r#"score="-INFINITY""#, &format!(r#"{node}<date_expression id="?" operation="lt" end="{end}"/>"#))
}

#[test]
fn a_chain_ends_in_the_constraint_that_can_be_changed() {
    let no_promotion = r#"<rsc_location id="hold" rsc="db-clone" role="Promoted" node="alder" score="-INFINITY"/>"#;
    let cib = pair().offline("birch").resource(clone("db", "promotable=true")).primitives(&["ip"]);
    let cib = cib
        .attributes("alder", "master-db=10")
        .colocation("ip", "db-clone", "INFINITY", PROMOTED)
        .constraint(no_promotion);
    let answer = explain(&cib, "ip", Some("alder"));
    let root = &answer.evidence[0].because[0];
    assert!(cib.xml().lines().nth(root.place.unwrap().line - 1).unwrap().contains(r#"id="hold""#));
    check(&[&answer]);
}

#[test]
fn every_ban_is_named_and_a_preference_is_not_blamed() {
    let cib = pair()
        .primitives(&["web"])
        .location("web", "alder", "INFINITY")
        .option("node-health-strategy", "migrate-on-red");
    let cib = cib.attributes("alder", "#health-disk=red fail-count-web#start_0=INFINITY standby=on");
    check(&[&explain(&cib, "web", Some("alder"))]);
}

#[test]
fn a_lapse_is_dated_and_what_has_expired_is_not_blamed() {
    let cib = pair().primitives(&["web"]).attributes("birch", "standby=on");
    let cib = cib
        .constraint(ban_until("brief", "alder", "2026-03-02 15:00:00Z"))
        .constraint(ban_until("old", "birch", "2026-03-01"));
    check(&[&explain(&cib, "web", None)]);
}

#[test]
fn failures_lapse_by_their_timeout() {
    let cib = pair().resource(primitive("web", &meta("migration-threshold=2 failure-timeout=10min")));
    let cib = cib.attributes("alder", "fail-count-web#monitor_10000=2 last-failure-web#monitor_10000=1772452740");
    check(&[&explain(&cib, "web", Some("alder"))]);
}

#[test]
fn a_close_contest_shows_its_terms_and_margin() {
    let cib =
        pair().resource(group("app", &["ip", "web"], &meta("resource-stickiness=60"))).location("app", "alder", "100");
    check(&[&explain(&cib.running("ip", "birch").running("web", "birch"), "app", Some("alder"))]);
}

#[test]
fn a_tie_names_the_hurdle_at_which_that_node_fell() {
    let cib = TestCib::new(&["alder", "birch", "cedar"]).primitives(&["first", "web"]).location("first", "cedar", "1");
    check(&[&explain(&cib, "web", Some("birch")), &explain(&cib, "web", Some("cedar"))]);
}

#[test]
fn a_rule_shows_the_value_that_it_met() {
    let test = r#"<expression id="?" attribute="pingd" operation="lt" value="100"/>"#;
    let cib = pair().primitives(&["web"]).attributes("alder", "pingd=0").running("web", "alder");
    check(&[&explain(&cib.constraint(ruled("needs-net", "web", r#"score="-INFINITY""#, test)), "web", None)]);
}

#[test]
fn a_preference_that_waits_for_its_hour_is_mentioned() {
    let evening = r##"<expression id="?" attribute="#uname" operation="eq" value="birch"/>
        <date_expression id="?" operation="date_spec"><date_spec id="?" hours="18-23"/></date_expression>"##;
    let cib = pair()
        .primitives(&["web"])
        .location("web", "alder", "5")
        .constraint(ruled("evening", "web", r#"score="50""#, evening));
    check(&[&explain(&cib, "web", Some("birch"))]);
}

#[test]
fn a_dependent_keeps_its_primary_away() {
    let cib =
        pair().primitives(&["db", "ip"]).colocation("ip", "db", "INFINITY", "").location("ip", "alder", "-INFINITY");
    check(&[&explain(&cib, "db", Some("alder"))]);
}

#[test]
fn anti_colocation_names_the_rival() {
    let cib = pair().offline("birch").primitives(&["db", "batch"]).colocation("batch", "db", "-INFINITY", "");
    check(&[&explain(&cib, "batch", None)]);
}

#[test]
fn a_later_member_is_told_why_its_group_makes_way() {
    let cib = pair().resource(group("app", &["ip", "web"], "")).primitives(&["batch"]);
    let cib = cib.colocation("batch", "app", "-INFINITY", "").location("batch", "alder", "INFINITY");
    check(&[&explain(&cib, "web", None)]);
}

#[test]
fn a_group_that_runs_in_part_names_the_member() {
    let members = [primitive("ip", ""), primitive("web", &meta("target-role=Stopped")), primitive("log", "")].concat();
    let cib = pair().resource(format!(r#"<group id="app">{members}</group>"#));
    check(&[&explain(&cib, "app", None), &explain(&cib, "log", None)]);
}

#[test]
fn opt_in_tickets_and_capacity_are_told_in_their_own_terms() {
    let opt_in = pair().option("symmetric-cluster", "false").primitives(&["web"]);
    let ticketed = pair().primitives(&["web"]).constraint(r#"<rsc_ticket id="site" rsc="web" ticket="east"/>"#);
    let needs = |id| primitive(id, &block("utilization", "cpu=3"));
    let full = TestCib::new(&["alder"]).option("placement-strategy", "utilization").capacity("alder", "cpu=4");
    let full = full.resource(needs("db")).resource(needs("web"));
    check(&[&explain(&opt_in, "web", None), &explain(&ticketed, "web", None), &explain(&full, "web", None)]);
}

#[test]
fn a_replica_is_asked_about_by_its_host_or_its_guest_node() {
    let parts = r#"<podman image="db" replicas="2" promoted-max="1"/><network control-port="3121"/>"#;
    let bundle =
        format!(r#"<bundle id="pod">{parts}{}</bundle>"#, primitive("db", &meta("container-attribute-target=host")));
    let cib = pair().resource(bundle).attributes("alder", "master-db=5").attributes("birch", "master-db=9");
    let by_host = explain(&cib, "db", Some("alder"));
    assert_eq!(by_host, explain(&cib, "pod", Some("pod-0")));
    check(&[&by_host]);
}

#[test]
fn a_remote_node_is_followed_to_its_connection() {
    let connection = format!(
        r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote">{}</primitive>"#,
        meta("target-role=Stopped")
    );
    let cib = pair().resource(connection).primitives(&["web"]);
    check(&[&explain(&cib, "web", Some("far"))]);
}

#[test]
fn what_the_plan_blocks_is_followed_into_the_scores() {
    let cib =
        pair().resource(primitive("db", &meta("target-role=Stopped"))).primitives(&["web"]).order("db", "web", "");
    let stranded = pair().without_quorum().primitives(&["web"]).running("web", "alder");
    check(&[&explain(&cib, "web", None), &explain(&stranded, "web", None)]);
}

#[test]
fn a_restart_is_traced_to_the_failure() {
    let cib = pair()
        .defaults("resource-stickiness=1")
        .primitives(&["db", "web"])
        .order("db", "web", "")
        .running("web", "birch");
    let cib = cib.running("db", "alder").operation("db", "alder", "monitor", 7, "");
    check(&[&explain(&cib, "web", None)]);
}

#[test]
fn a_long_chain_or_a_loop_fits_a_screen() {
    let names: Vec<String> = (0..120).map(|number| format!("r{number}")).collect();
    let cib =
        pair().primitives(&names.iter().map(String::as_str).collect::<Vec<_>>()).location("r0", "alder", "-INFINITY");
    let chain = names.windows(2).fold(cib, |cib, pair| cib.colocation(&pair[1], &pair[0], "INFINITY", ""));
    check(&[&explain(&chain, "r30", Some("alder"))]);
    for cib in [chain.clone(), chain.colocation("r0", "r119", "INFINITY", "")] {
        let answer = explain(&cib, "r119", Some("alder"));
        assert!(shown(&answer.evidence).len() <= 30, "{answer:#?}");
    }
}

#[test]
fn a_mistyped_name_gets_the_nearest() {
    let session = pair().resource(clone("postgres", "")).session();
    check(&[&session.explain("postgers", None), &session.explain("postgres", Some("brich"))]);
}

#[test]
fn steps_hold_the_lines_that_pacemaker_prints() {
    let cib =
        pair().resource(group("app", &["ip", "web"], &meta("resource-stickiness=60"))).location("app", "alder", "100");
    check(&[&cib.running("ip", "alder").running("web", "alder").session().steps("app", "alder")]);
}

#[test]
fn a_forecast_starts_from_where_the_present_plan_puts_things() {
    let cib = pair().primitives(&["web"]).location("web", "alder", "50");
    let cib = cib.constraint(ban_until("brief", "alder", "2026-03-02 15:00:00Z"));
    check(&[&explain(&cib, "web", None), &("sticky", &explain(&cib.defaults("resource-stickiness=100"), "web", None))]);
}

#[test]
fn each_of_several_promoted_instances_is_accounted_for() {
    let cib = pair().resource(clone("db", "promotable=true promoted-max=2"));
    let cib = cib.attributes("alder", "master-db=5").attributes("birch", "master-db=7");
    check(&[&explain(&cib, "db-clone", None)]);
}

#[test]
fn instances_that_move_are_named() {
    let cib = pair().resource(clone("ip", "globally-unique=true clone-node-max=2 resource-stickiness=0"));
    let cib = cib.running("ip:0", "alder").running("ip:1", "alder");
    check(&[&explain(&cib, "ip-clone", None)]);
}

fn replicated(meta_pairs: &str) -> TestCib {
    let cib = pair().resource(clone("db", &format!("promotable=true {meta_pairs}")));
    cib.promoted("db", "alder")
        .running("db", "birch")
        .attributes("alder", "master-db=5")
        .attributes("birch", "master-db=10")
}

#[test]
fn what_is_not_managed_still_goes_down_with_its_node() {
    let cib = replicated("maintenance=true");
    check(&[&explain(&cib.clone().with_fencing().lost("alder"), "db-clone", None), &explain(&cib, "db-clone", None)]);
}

#[test]
fn the_score_of_a_clone_as_a_whole_is_followed_to_its_source() {
    let cib = replicated("").primitives(&["ip"]).running("ip", "alder");
    let moved = cib.clone().colocation("ip", "db-clone", "4000", PROMOTED).location("ip", "alder", "INFINITY");
    let sticky = cib.colocation("ip", "db-clone", "INFINITY", PROMOTED).defaults("resource-stickiness=100");
    check(&[&explain(&moved, "db-clone", None), &explain(&sticky, "db-clone", None)]);
}

#[test]
fn a_failed_stop_without_fencing_leads_the_answer_and_is_told_once() {
    let cib =
        replicated("").resource(group("share", &["fs", "nfs"], "")).running("fs", "alder").running("nfs", "alder");
    let cib = cib.colocation("share", "db-clone", "INFINITY", PROMOTED);
    let mut session = cib.order("db-clone", "share", r#"first-action="promote" then-action="start""#).session();
    let operation = report::Operation::Stop;
    session.what_if(&[Change::ResourceFail { resource: "fs".into(), node: None, operation }]).unwrap();
    check(&[&session.explain("share", None), &session.explain("db-clone", None)]);
}

#[test]
fn a_node_that_is_only_avoided_for_another_resource_is_not_called_closed() {
    let cib = pair().primitives(&["lock", "copy"]).running("lock", "alder").running("copy", "birch");
    let cib = cib.defaults("resource-stickiness=1000").colocation("copy", "lock", "-5000", "");
    assert_eq!(cib.clone().offline("alder").analyse().node_of("lock"), Some("birch"));
    check(&[&explain(&cib, "lock", None), &explain(&cib.location("lock", "birch", "-1"), "lock", None)]);
}

#[test]
fn a_group_that_runs_in_part_tells_of_the_failures_on_other_nodes() {
    let cib = pair().resource(group("share", &["fs", "nfs"], "")).running("fs", "alder");
    let failed = "fail-count-nfs#start_0=INFINITY";
    let answer = explain(&cib.attributes("alder", failed).attributes("birch", failed), "share", None);
    check(&[&answer]);
}

#[test]
fn a_name_keeps_its_case_at_the_start_of_a_sentence() {
    for name in ["a", "all", "fence", "group"] {
        let cib = pair().primitives(&[name]).running(name, "alder").running(name, "birch");
        assert_eq!(explain(&cib, name, None).evidence[0].text, format!("{name} is active on more than one node."));
    }
}

#[test]
fn a_name_keeps_its_case_even_if_it_is_one_of_our_words() {
    let cib = TestCib::new(&["each", "birch"]).offline("each").primitives(&["web"]);
    assert!(explain(&cib, "web", Some("each")).evidence[0].text.starts_with("each is offline."));
}

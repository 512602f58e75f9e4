use super::*;

fn database(inside: &str) -> TestCib {
    pair().resource(primitive("db", inside))
}

fn failed_monitor(inside: &str) -> TestCib {
    database(inside).running("db", "a").operation("db", "a", "monitor", 1, "")
}

fn counted(cib: TestCib, count: &str) -> TestCib {
    cib.attributes("a", &format!("fail-count-db#monitor_10000={count} last-failure-db#monitor_10000={}", NOW - 60))
}

#[test]
fn failures_of_all_operations_count_towards_the_threshold() {
    let cib = counted(database(&meta("migration-threshold=3")), "2");
    assert_eq!(cib.analyse().row("db"), "0 0");
    assert_eq!(cib.attributes("a", "fail-count-db#stop_0=1").analyse().row("db"), "-INFINITY 0");
}

#[test]
fn a_threshold_of_zero_never_bans() {
    assert_eq!(counted(database(&meta("migration-threshold=0")), "INFINITY").analyse().row("db"), "0 0");
}

#[test]
fn failures_expire_the_second_after_their_timeout() {
    let after =
        |timeout: u32| counted(database(&meta(&format!("migration-threshold=1 failure-timeout={timeout}"))), "1");
    assert_eq!([after(60).analyse().row("db"), after(59).analyse().row("db")], ["-INFINITY 0", "0 0"]);
}

#[test]
fn a_failure_that_blocks_never_expires() {
    let settings = meta("migration-threshold=1 failure-timeout=10") + &on_fail("monitor", "block");
    let cib = database(&settings).operation("db", "a", "monitor", 1, "");
    assert_eq!(counted(cib, "1").analyse().row("db"), "-INFINITY 0");
}

#[test]
fn changed_parameters_clear_a_failure() {
    let failed = |digest: &str| {
        let cib = database("").operation("db", "a", "start", 1, &format!(r#"op-digest="{digest}""#));
        cib.attributes("a", "fail-count-db#start_0=INFINITY").analyse().row("db")
    };
    assert_eq!(failed(&pacemaker_cib::digest::operation_digest(&[])), "-INFINITY 0");
    assert_eq!(failed("0123456789abcdef0123456789abcdef"), "0 0");
}

#[test]
fn a_hard_error_bans_the_node_and_a_fatal_one_all_nodes() {
    let ended = |code: u8| database("").operation("db", "a", "start", code, "").analyse().row("db");
    assert_eq!([ended(5), ended(6)], ["-INFINITY 0", "-INFINITY -INFINITY"]);
}

#[test]
fn a_probe_that_finds_no_agent_bans_the_node_without_failing() {
    let analysis = database("").operation("db", "a", "probe", 5, "").analyse();
    assert_eq!(analysis.row("db"), "-INFINITY 0");
    assert!(!analysis.schedule.state.resources[analysis.id("db")].is_active());
}

#[test]
fn on_fail_stop_keeps_the_resource_down() {
    assert_eq!(failed_monitor(&on_fail("monitor", "stop")).analyse().row("db"), "-INFINITY -INFINITY");
}

#[test]
fn on_fail_standby_empties_the_node() {
    let cib = failed_monitor(&on_fail("monitor", "standby")).primitives(&["ip"]).location("ip", "a", "INFINITY");
    assert_eq!(cib.analyse().node_of("ip"), Some("b"));
}

#[test]
fn on_fail_ignore_also_ignores_the_fail_count() {
    let settings = meta("migration-threshold=1") + &on_fail("monitor", "ignore");
    assert_eq!(counted(failed_monitor(&settings), "5").analyse().row("db"), "0 0");
}

#[test]
fn a_failed_stop_blocks_the_resource_unless_its_node_can_be_fenced() {
    let stuck = |cib: TestCib| cib.running("db", "a").operation("db", "a", "stop", 1, "").analyse();
    assert_eq!(stuck(database("")).node_of("db"), Some("a"));
    assert_eq!(stuck(database("").with_fencing()).node_of("db"), Some("b"));
}

#[test]
fn multiple_active_decides_what_is_done_with_a_resource_in_two_places() {
    let twice = |policy: &str| {
        database(&meta(&format!("multiple-active={policy}"))).running("db", "a").running("db", "b").analyse()
    };
    assert_eq!(twice("stop_start").row("db"), "0 0");
    assert_eq!(twice("stop_only").row("db"), "-INFINITY -INFINITY");
    assert!(twice("block").schedule.state.resources[twice("block").id("db")].blocked.is_some());
}

#[test]
fn a_half_finished_migration_is_active_on_both_ends() {
    let ends = r#"migrate_source="a" migrate_target="b""#;
    let cib = database("")
        .operation("db", "b", "probe", 7, "")
        .running("db", "a")
        .operation("db", "a", "migrate_to", 0, ends);
    let analysis = cib.analyse();
    let state = &analysis.schedule.state.resources[analysis.id("db")];
    assert_eq!((state.active_on.len(), state.migration.is_some()), (2, true));
}

#[test]
fn a_resource_that_only_the_history_knows_is_stopped_unless_orphans_are_spared() {
    let cib = pair().running("gone", "b");
    assert_eq!(cib.analyse().node_of("gone"), None);
    assert_eq!(cib.option("stop-orphan-resources", "false").analyse().node_of("gone"), Some("b"));
}

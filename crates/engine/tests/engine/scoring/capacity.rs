use super::*;

fn sized(strategy: &str) -> TestCib {
    pair().option("placement-strategy", strategy).capacity("a", "cpu=2").capacity("b", "cpu=4")
}

fn needing(id: &str, cpu: u32) -> String {
    primitive(id, &block("utilization", &format!("cpu={cpu}")))
}

#[test]
fn the_default_strategy_ignores_capacity() {
    assert_eq!(sized("default").resource(needing("db", 3)).analyse().node_of("db"), Some("a"));
}

#[test]
fn a_node_without_room_is_banned() {
    assert_eq!(sized("utilization").resource(needing("db", 3)).analyse().row("db"), "-INFINITY 0");
}

#[test]
fn balanced_prefers_the_roomier_node_and_minimal_packs_the_first() {
    let second = |strategy: &str| sized(strategy).resource(needing("x", 1)).resource(needing("y", 1)).analyse();
    assert_eq!([second("balanced").node_of("x"), second("minimal").node_of("y")], [Some("b"), Some("a")]);
}

#[test]
fn a_primary_needs_room_for_its_dependents_too() {
    let cib = sized("utilization").resource(needing("db", 2)).resource(needing("ip", 1));
    assert_eq!(cib.colocation("ip", "db", "INFINITY", "").analyse().node_of("db"), Some("b"));
}

#[test]
fn if_no_node_has_room_for_all_the_roomiest_takes_what_fits() {
    let cib = sized("utilization").resource(needing("db", 2)).resource(needing("ip", 3));
    let analysis = cib.colocation("ip", "db", "INFINITY", "").analyse();
    assert_eq!([analysis.node_of("db"), analysis.node_of("ip")], [Some("b"), None]);
}

#[test]
fn what_runs_already_has_first_claim_on_capacity() {
    let analysis = sized("utilization").resource(needing("x", 4)).resource(needing("y", 4)).running("y", "b").analyse();
    assert_eq!([analysis.node_of("x"), analysis.node_of("y")], [None, Some("b")]);
}

#[test]
fn among_equally_roomy_nodes_the_hash_of_the_id_decides() {
    let cib = pair().option("placement-strategy", "utilization").capacity("a", "cpu=3").capacity("b", "cpu=3");
    let cib = cib.resource(needing("db", 2)).resource(needing("ip", 2)).colocation("ip", "db", "INFINITY", "");
    assert_eq!(cib.analyse().node_of("db"), Some("b"));
}

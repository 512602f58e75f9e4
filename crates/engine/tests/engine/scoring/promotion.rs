use super::*;

fn database(settings: &str) -> TestCib {
    let cib = pair().resource(clone("db", &format!("promotable=true {settings}")));
    cib.running("db", "a").running("db", "b")
}

fn scored(settings: &str) -> TestCib {
    database(settings).attributes("a", "master-db=10").attributes("b", "master-db=5")
}

#[test]
fn without_a_promotion_attribute_nothing_is_promoted() {
    assert_eq!(promotions(&database("").analyse()), "a:-1 b:-1");
}

#[test]
fn the_highest_promotion_scores_win_up_to_promoted_max() {
    assert_eq!(promotions(&scored("").analyse()), "a:10* b:5");
    assert_eq!(promotions(&scored("master-max=2").analyse()), "a:10* b:5*");
}

#[test]
fn a_tie_leaves_the_promoted_instance_promoted() {
    let cib = database("").promoted("db", "b").attributes("a", "master-db=5").attributes("b", "master-db=5");
    assert_eq!(promotions(&cib.analyse()), "b:5* a:5");
}

#[test]
fn a_location_for_the_promoted_role_counts_only_for_promotion() {
    let ban = r#"<rsc_location id="?" rsc="db-clone" role="Master" node="a" score="-INFINITY"/>"#;
    assert_eq!(promotions(&scored("").constraint(ban).analyse()), "b:5* a:-INFINITY");
}

#[test]
fn target_role_unpromoted_bars_promotion() {
    assert_eq!(promotions(&scored("target-role=Unpromoted").analyse()), "a:-INFINITY b:-INFINITY");
}

#[test]
fn a_dependent_of_the_promoted_role_sways_the_promotion() {
    let cib = scored("").primitives(&["ip"]).location("ip", "a", BAN);
    let analysis = cib.colocation("ip", "db-clone", "INFINITY", r#"with-rsc-role="Promoted""#).analyse();
    assert_eq!(promotions(&analysis), "b:5* a:1");
}

#[test]
fn a_dependent_of_the_promoted_role_takes_over_the_score_of_that_instance() {
    let cib = scored("").primitives(&["ip"]).colocation("ip", "db-clone", "INFINITY", r#"with-rsc-role="Promoted""#);
    assert_eq!(cib.analyse().row("ip"), "11 -INFINITY");
}

#[test]
fn the_promoted_role_follows_its_primary() {
    let cib = scored("").primitives(&["ip"]).location("ip", "b", "INFINITY");
    let analysis = cib.colocation("db-clone", "ip", "INFINITY", r#"rsc-role="Promoted""#).analyse();
    assert_eq!(promotions(&analysis), "b:INFINITY* a:-INFINITY");
}

#[test]
fn a_frozen_cluster_promotes_nothing_new() {
    assert_eq!(promotions(&scored("").option("no-quorum-policy", "freeze").without_quorum().analyse()), "a:10 b:5");
}

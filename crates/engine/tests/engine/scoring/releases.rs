use report::Release;

use super::*;

fn by_attribute() -> TestCib {
    let by_load = rule(r#"rsc="db""#, r#"score-attribute="load""#, &expression("#uname", "defined", ""));
    pair().primitives(&["db"]).attributes("a", "load=4").constraint(by_load)
}

#[test]
fn a_missing_score_attribute_bans_the_node_only_in_2_1() {
    assert_eq!(by_attribute().release(Release::V2_1).analyse().row("db"), "4 -INFINITY");
    assert_eq!(by_attribute().release(Release::V3_0).analyse().row("db"), "4 0");
    assert_eq!(codes(&by_attribute()), ["releases-differ"]);
}

#[test]
fn the_release_follows_the_dc_version() {
    assert_eq!(by_attribute().option("dc-version", "2.1.9-1").analyse().row("db"), "4 -INFINITY");
    assert_eq!(by_attribute().option("dc-version", "3.0.1-1").analyse().row("db"), "4 0");
}

#[test]
fn an_invalid_role_means_any_in_2_1_and_voids_the_constraint_in_3_0() {
    let cib =
        pair().primitives(&["db"]).constraint(r#"<rsc_location id="?" rsc="db" role="Boss" node="b" score="5"/>"#);
    assert_eq!(cib.clone().release(Release::V2_1).analyse().row("db"), "0 5");
    assert_eq!(cib.analyse().row("db"), "0 0");
    assert_eq!(codes(&cib), ["constraint-ignored", "releases-differ"]);
}

#[test]
fn several_instances_to_a_node_imply_uniqueness_only_in_3_0() {
    let cib = pair().resource(clone("c1", "clone-max=3 clone-node-max=2"));
    assert_eq!(cib.clone().release(Release::V2_1).analyse().node_of("c1:2"), None);
    assert_eq!(cib.analyse().node_of("c1:2"), Some("a"));
    assert_eq!(codes(&cib), ["releases-differ"]);
}

#[test]
fn the_heading_names_the_release_and_says_when_the_nearest_stands_in() {
    let title = |version: &str| pair().option("dc-version", version).session().summary().unwrap().title;
    assert_eq!(title("2.1.2-4.el8_6.2-ada5c3b36e2"), "Pacemaker 2.1.2: 2 nodes, 0 resources");
    assert_eq!(title("1.1.23-1.el7"), "Pacemaker 1.1.23 (answered as 2.0.5, the nearest known): 2 nodes, 0 resources");
}

#[test]
fn the_new_spelling_of_an_option_outranks_the_old() {
    assert!(pair().option("fencing-enabled", "true").analyse().schedule.cluster.options.fencing);
}

#[test]
fn a_failed_start_is_fatal_in_an_old_cluster_though_not_in_its_simulator() {
    let is_banned = |cib: TestCib| {
        let mut session = cib.primitives(&["db"]).session();
        session.what_if(&[report::Change::Inject { spec: "db_start_0@a=1".into() }]).unwrap();
        session.explain("db", Some("a")).unwrap().headline.contains("migration-threshold")
    };
    let old = || pair().release(Release::V2_1_5);
    assert!(is_banned(old()));
    assert!(!is_banned(old().simulated()));
    assert!(is_banned(pair().release(Release::V2_1_10).simulated()));
}

#[test]
fn a_node_that_a_colocation_lists_in_an_opt_in_cluster_has_one_cause() {
    let cib = pair()
        .release(Release::V2_1_5)
        .option("symmetric-cluster", "false")
        .resource(clone("c1", ""))
        .primitives(&["ip"])
        .location("c1-clone", "a", "0")
        .location("c1-clone", "b", "0")
        .location("ip", "a", "0")
        .colocation("ip", "c1-clone", "INFINITY", "");
    assert_eq!(
        cib.session().explain("ip", Some("b")).unwrap().headline,
        "ip cannot run on b because the cluster is opt-in and no location constraint allows it there."
    );
}

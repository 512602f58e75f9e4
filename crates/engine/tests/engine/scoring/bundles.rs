use super::*;

fn bundle(container: &str, network: &str, inside: &str) -> String {
    format!(r#"<bundle id="app"><podman image="app" {container}/><network {network}/>{inside}</bundle>"#)
}

fn with_primitive(container: &str, inside: &str) -> TestCib {
    pair().resource(bundle(container, r#"control-port="3121""#, &primitive("db", inside)))
}

#[test]
fn each_instance_runs_inside_its_own_replica() {
    let analysis = with_primitive(r#"replicas="2""#, "").analyse();
    assert_eq!(
        ["app-podman-0", "app-podman-1", "db:1"].map(|name| analysis.node_of(name).unwrap()),
        ["a", "b", "app-1"]
    );
    assert_eq!(analysis.row("db:1"), ". . . INFINITY");
}

#[test]
fn a_connection_prefers_the_host_of_its_container() {
    assert_eq!(with_primitive("", "").location("app", "b", "5").analyse().row("app-0"), "0 10000 .");
}

#[test]
fn addresses_count_up_and_follow_their_containers() {
    let analysis = pair().resource(bundle(r#"replicas="2""#, r#"ip-range-start="192.0.2.254""#, "")).analyse();
    assert_eq!(analysis.row("app-ip-192.0.3.1"), "-INFINITY 0");
}

#[test]
fn promotion_attributes_may_be_those_of_the_host() {
    let cib = with_primitive(r#"replicas="2" promoted-max="1""#, &meta("container-attribute-target=host"));
    let analysis = cib.attributes("a", "master-db=1").attributes("b", "master-db=8").analyse();
    assert_eq!(promotions(&analysis), "app-1:8* app-0:1");
}

#[test]
fn the_container_asks_for_the_capacity_that_the_primitive_needs() {
    let cib = with_primitive("", &block("utilization", "cpu=2")).option("placement-strategy", "utilization");
    assert_eq!(cib.capacity("a", "cpu=1").capacity("b", "cpu=2").analyse().node_of("app-podman-0"), Some("b"));
}

#[test]
fn a_clone_read_after_a_bundle_counts_its_replicas_as_nodes() {
    let analysis = with_primitive(r#"replicas="2""#, "").resource(clone("c1", "")).analyse();
    assert_eq!(analysis.schedule.cluster.resources[analysis.id("c1-clone")].children.len(), 4);
    assert_eq!(analysis.row("c1-clone"), "0 0 . .");
}

#[test]
fn a_primitive_with_no_way_to_reach_it_voids_the_bundle() {
    assert_eq!(codes(&pair().resource(bundle("", "", &primitive("db", "")))), ["resource-ignored"]);
}

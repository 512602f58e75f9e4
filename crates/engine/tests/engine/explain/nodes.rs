//! Why a node is fenced, offline or empty.

use super::{explain, explain_after};
use crate::testing::{TestCib, check};

fn trio() -> TestCib {
    let cib = TestCib::new(&["alder", "birch", "cedar"]).with_fencing().primitives(&["db", "web"]);
    cib.running("db", "alder").running("web", "alder").running("fence", "cedar").defaults("resource-stickiness=100")
}

#[test]
fn a_fencing_is_traced_to_the_failed_stop() {
    let answer = explain(&trio().operation("db", "alder", "stop", 1, ""), "alder", None);
    assert_eq!(answer.headline, "alder is fenced because the stop of db on alder failed with \"error\".");
    check(&[&answer]);
}

#[test]
fn a_fencing_that_cannot_happen_says_what_hinders_it() {
    let answer = explain(&trio().lost("alder").without_quorum(), "alder", None);
    let expected = "it left the cluster unexpectedly, but it is not: the cluster has no quorum.";
    assert_eq!(answer.headline, format!("alder must be fenced because {expected}"));
}

#[test]
fn an_offline_node_says_how_it_went_down() {
    let headline = |what_ifs: &str| explain_after(&trio(), what_ifs, "alder").headline;
    assert_eq!(
        headline("crash alder, then"),
        "alder is offline because it was fenced, as it left the cluster unexpectedly."
    );
    assert_eq!(
        headline("crash alder, then, online alder, then, shutdown alder, then"),
        "alder is offline because it was shut down."
    );
    let unfenced = TestCib::new(&["alder", "birch"]).lost("alder");
    assert_eq!(
        explain(&unfenced, "alder", None).headline,
        "alder is offline because it left the cluster unexpectedly."
    );
    check(&[&explain(&trio().offline("birch"), "birch", None)]);
}

#[test]
fn an_empty_node_names_what_keeps_each_resource_away() {
    let cib = trio().location("db", "birch", "-INFINITY");
    let in_standby = explain(&trio().attributes("alder", "standby=on"), "alder", None);
    assert_eq!(in_standby.headline, "alder runs nothing because it is in standby.");
    check(&[&explain(&cib, "birch", None), &in_standby, &explain(&cib, "cedar", None), &explain(&cib, "alder", None)]);
}

#[test]
fn the_name_of_a_remote_node_means_the_node_while_it_is_down() {
    let remote = |meta: &str| {
        let meta = crate::testing::meta(meta);
        trio().resource(format!(
            r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote">{meta}</primitive>"#
        ))
    };
    let down = explain(&remote("target-role=Stopped").attributes("far", ""), "far", None).headline;
    assert!(down.starts_with("far is offline because its connection far runs nowhere"), "{down}");
    let up = remote("").running("far", "alder").attributes("far", "");
    assert!(explain(&up, "far", None).headline.starts_with("far stays on alder"));
    assert!(explain(&up, "far", Some("far")).headline.starts_with("far runs nothing"));
}

use super::*;

fn needs_ticket(resource: &str, more: &str) -> String {
    format!(r#"<rsc_ticket id="?" ticket="site" rsc="{resource}" {more}/>"#)
}

fn running(more: &str) -> TestCib {
    pair().primitives(&["db"]).running("db", "a").constraint(needs_ticket("db", more))
}

#[test]
fn a_resource_runs_only_while_its_ticket_is_granted_and_active() {
    let with = |state: &str| running("").ticket("site", state).analyse().node_of("db").is_some();
    assert_eq!(
        [r#"granted="true""#, r#"granted="false""#, r#"granted="true" standby="true""#].map(with),
        [true, false, false]
    );
}

#[test]
fn loss_policy_freeze_leaves_the_resource_running() {
    assert_eq!(running(r#"loss-policy="freeze""#).analyse().node_of("db"), Some("a"));
}

#[test]
fn loss_policy_fence_makes_the_node_unclean() {
    assert!(running(r#"loss-policy="fence""#).with_fencing().analyse().schedule.state.nodes[0].unclean);
}

#[test]
fn a_ticket_for_the_promoted_role_bars_only_promotion() {
    let cib =
        pair().resource(clone("db", "promotable=true clone-max=1")).promoted("db", "a").attributes("a", "master-db=10");
    assert_eq!(
        promotions(&cib.constraint(needs_ticket("db-clone", r#"rsc-role="Promoted""#)).analyse()),
        "a:-INFINITY"
    );
}

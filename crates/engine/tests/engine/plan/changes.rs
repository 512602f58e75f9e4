use pacemaker_cib::digest::operation_digest;

use super::*;

/// `db` was started with `port=1 level=1 password=old`, and is now configured with `pairs`.
fn changed(pairs: &str, recorded: &str) -> TestCib {
    let all = operation_digest(&[("port", "1"), ("level", "1"), ("password", "old")]);
    let cib = single().resource(primitive("db", &block("instance_attributes", pairs)));
    cib.operation("db", "a", "start", 0, &format!(r#"op-digest="{all}" {recorded}"#))
}

fn port_needs_restart() -> String {
    format!(r#"op-force-restart=" port " op-restart-digest="{}""#, operation_digest(&[("port", "1")]))
}

#[test]
fn a_changed_parameter_restarts_the_resource() {
    assert_eq!(lines(&changed("port=1 level=1 password=old", "")), NOTHING);
    assert_eq!(lines(&changed("port=1 level=2 password=old", "")), ["Restart db (a)"]);
}

#[test]
fn a_reloadable_parameter_only_reloads_it() {
    assert_eq!(lines(&changed("port=1 level=2 password=old", &port_needs_restart())), ["Reload db (a)"]);
    assert_eq!(lines(&changed("port=2 level=1 password=old", &port_needs_restart())), ["Restart db (a)"]);
}

#[test]
fn a_reload_is_dropped_if_the_resource_restarts_anyway() {
    let cib = changed("port=1 level=2 password=old", &port_needs_restart()).primitives(&["disk"]);
    assert_eq!(lines(&cib.order("disk", "db", "")), ["Start disk (a)", "Restart db (a)"]);
}

#[test]
fn a_private_parameter_that_differs_is_acted_on_unless_it_is_masked() {
    let public = operation_digest(&[("port", "1"), ("level", "1")]);
    let recorded = format!(r#"op-secure-params=" password " op-secure-digest="{public}""#);
    let masked = changed("port=1 level=1 password=****", &recorded);
    assert_eq!((lines(&masked), codes(&masked)), (vec![], vec!["private-parameter-differs".to_owned()]));
    assert_eq!(codes(&changed("port=1 level=1 password=old", &recorded)), NOTHING);
    assert_eq!(lines(&changed("port=2 level=1 password=****", &recorded)), ["Restart db (a)"]);
    for mask in ["******", "redacted", "redacted-12"] {
        assert_eq!(lines(&changed(&format!("port=1 level=1 password={mask}"), &recorded)), NOTHING, "{mask}");
    }

    let new = "port=1 level=1 password=new";
    assert_eq!(lines(&changed(new, &recorded)), ["Restart db (a)"]);
    assert_eq!(lines(&changed(new, &format!("{recorded} {}", port_needs_restart()))), ["Reload db (a)"]);
    assert_eq!(lines(&changed(new, &recorded).simulated()), NOTHING);
}

#[test]
fn a_mask_is_no_change_even_where_the_agent_calls_nothing_private() {
    let masked = changed("port=1 level=1 password=****", "");
    assert_eq!((lines(&masked), codes(&masked)), (vec![], vec!["private-parameter-differs".to_owned()]));
    assert_eq!(lines(&masked.simulated()), ["Restart db (a)"]);
    assert_eq!(lines(&changed("port=2 level=1 password=****", &port_needs_restart())), ["Restart db (a)"]);
}

#[test]
fn a_change_that_redaction_has_marked_still_counts() {
    let (stale, public) = (pacemaker_cib::digest::STALE_DIGEST, operation_digest(&[]));
    let recorded = format!(r#"op-digest="{stale}" op-secure-params=" password " op-secure-digest="{public}""#);
    let cib = single().resource(primitive("db", &block("instance_attributes", "password=redacted-1")));
    assert_eq!(lines(&cib.operation("db", "a", "start", 0, &recorded)), ["Restart db (a)"]);
}

#[test]
fn a_mask_does_not_clear_a_failed_start_as_a_new_value_does() {
    let failed_with = |password: &str| {
        let recorded = format!(r#"op-digest="{}""#, operation_digest(&[("password", "old")]));
        let db = primitive("db", &block("instance_attributes", &format!("password={password}")));
        let cib = single().resource(db).operation("db", "a", "start", 1, &recorded);
        let analysis = cib.attributes("a", "fail-count-db#start_0=INFINITY").analyse();
        analysis.plan().unwrap().cleared.len()
    };
    assert_eq!(["old", "****", "new"].map(failed_with), [0, 0, 1]);
}

#[test]
fn a_changed_agent_restarts_the_resource() {
    let xml = single().primitives(&["db"]).running("db", "a").xml().replacen(r#"type="Agent""#, r#"type="Other""#, 1);
    let session = whynode_engine::Session::open([report::File::new("cib.xml", xml)], &Default::default()).unwrap();
    let [action] = &session.plan().unwrap().actions[..] else { panic!("not one action") };
    assert_eq!((action.verb, action.reason.as_deref()), (Verb::Restart, Some("agent changed")));
}

/// Before feature set 3.16, the public digest of a fence device left out the fencer's own parameters.
#[test]
fn an_injected_result_has_the_digests_of_its_entry_read_by_the_current_rules() {
    let parameters = block("instance_attributes", "port=1 password=**** pcmk_host_list=a");
    let device = format!(r#"<primitive id="pdu" class="stonith" type="Agent">{parameters}</primitive>"#);
    let public = operation_digest(&[("port", "1")]);
    let recorded = format!(r#"op-digest="old" op-secure-params=" password " op-secure-digest="{public}""#);
    let mut situation = single().resource(device).operation("pdu", "a", "start", 0, &recorded).situation();
    let cib = situation.cib_mut();
    let agent = cib.resources[0].agent().unwrap().clone();
    let history = &mut std::sync::Arc::make_mut(&mut cib.node_status("a").history)[0];
    history.agent = agent;
    (history.operations[0].id, history.operations[0].recorded.feature_set) =
        ("pdu_last_0".into(), Some("3.6.1".into()));

    let verbs = |changes: &[report::Change]| -> Vec<Verb> {
        let analysis = situation.after(changes).unwrap().analyse().unwrap();
        analysis.plan().unwrap().entries.iter().map(|entry| entry.verb).collect()
    };
    assert_eq!(verbs(&[]), []);
    assert_eq!(verbs(&[report::Change::Inject { spec: "pdu_start_0@a=0".into() }]), [Verb::Restart]);
}

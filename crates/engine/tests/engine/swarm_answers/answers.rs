use super::*;

#[test]
fn each_example_makes_its_point() {
    let lone = "swarm-quorum-at-risk";
    assert_eq!(codes(&example!("forgotten-prefix")), ["swarm-tasks-pending", "swarm-unknown-key", lone]);
    assert_eq!(codes(&example!("crowded-out")), ["swarm-order-matters", "swarm-fits-by-luck", lone]);
    assert_eq!(codes(&example!("skewed-spread")), ["swarm-spread-skewed", lone]);
    assert_eq!(codes(&example!("silent-global")), ["swarm-global-no-task", "swarm-architecture-name", lone]);
    assert_eq!(codes(&example!("stalled-update")), ["swarm-update-stalls", lone]);
    assert_eq!(codes(&example!("lost-zone")), [""; 0]);
}

#[test]
fn a_slip_in_a_constraint_gets_its_correction() {
    let nodes = "a manager zone=east gpu=1, b zone=west, c Rack=1";
    let mut found = Vec::new();
    for (constraint, code) in [
        ("zone==east", "swarm-unknown-key"),
        ("node.gpu==1", "swarm-unknown-key"),
        ("node.label.tier!=x", "swarm-unknown-key"),
        ("node.name==a", "swarm-unknown-key"),
        ("node.arch==x86_64", "swarm-unknown-key"),
        ("node.labels.zoen==east", "swarm-label-missing"),
        ("engine.labels.zone==east", "swarm-label-missing"),
        ("node.labels.rack==1", "swarm-label-case"),
        ("node.labels.zone==eats", "swarm-value-unmatched"),
        ("node.labels.zone==east|west", "swarm-value-unmatched"),
        ("node.role==master", "swarm-value-unmatched"),
        ("node.platform.arch!=amd64", "swarm-architecture-name"),
        ("node.ip==10.0.0.*", "swarm-bad-address"),
        ("node.labels.zone!=east", "swarm-not-equal-unlabelled"),
        ("node.labels.zone==\"east\"", "swarm-service-refused"),
    ] {
        let findings = cluster(nodes, &[&format!("s --constraint '{constraint}'")]).check().unwrap();
        let finding = findings.into_iter().find(|finding| finding.code != "swarm-tasks-pending").unwrap();
        assert_eq!(finding.code, code, "{constraint}");
        found.push(finding);
    }
    check(&[&found]);
}

#[test]
fn sound_constraints_are_left_in_peace() {
    for constraint in
        ["node.labels.gpu!=true", "node.labels.retired!=yes", "node.hostname!=gone", "node.ip==10.0.0.0/8"]
    {
        let session = cluster("a gpu=true, b, c gpu=false", &[&format!("s --constraint {constraint}")]);
        assert_eq!(codes(&session), [""; 0], "{constraint}");
    }
}

#[test]
fn contradictions_are_found_and_overlaps_are_not() {
    let contradicts = |first: &str, second: &str| {
        let session = cluster("a, b", &[&format!("s --constraint {first} --constraint {second}")]);
        codes(&session).contains(&"swarm-constraints-contradict")
    };
    assert!(contradicts("node.hostname==a", "node.hostname==b"));
    assert!(contradicts("node.hostname!=a", "node.hostname==A"));
    assert!(contradicts("node.role!=worker", "node.role!=manager"));
    assert!(!contradicts("node.hostname==a", "node.hostname!=b"));
    assert!(!contradicts("node.ip==10.0.0.0/8", "node.ip==10.0.0.1"));
}

#[test]
fn a_spread_that_misleads_is_reported() {
    for (nodes, flags, code) in [
        ("a, b", "spread=node.hostname", "swarm-spread-ignored"),
        ("a z=1, b z=2", "spread=node.labels.z --mode global", "swarm-spread-ignored"),
        ("a z=1, b", "spread=node.labels.z", "swarm-spread-unlabelled"),
        ("a z=x, b z=X", "spread=node.labels.z", "swarm-label-case"),
        ("a z=1 1G, b z=2", "spread=node.labels.z --replicas 6 --reserve-memory 1G", "swarm-spread-skewed"),
    ] {
        assert_eq!(codes(&cluster(nodes, &[&format!("s --placement-pref {flags}")])), [code], "{flags}");
    }
}

#[test]
fn a_start_first_update_needs_room_for_one_more() {
    let stalls = |flags: &str| {
        codes(&cluster("a, b", &[&format!("s --update-order start-first {flags}")])) == ["swarm-update-stalls"]
    };
    assert!(stalls("--replicas 2 --replicas-max-per-node 1"));
    assert!(stalls("--replicas 2 --reserve-memory 5G"));
    assert!(stalls("--mode global -p mode=host,target=1,published=80"));
    assert!(!stalls("--replicas 1 --reserve-memory 5G"));
}

#[test]
fn a_service_that_fits_only_by_luck_says_so() {
    let session = cluster("a, b", &["any --reserve-cpu 3", "tied --reserve-cpu 3 --constraint node.hostname==a"]);
    assert_eq!(run(&session, "tied").running_range, [0, 1]);
    assert!(codes(&session).contains(&"swarm-fits-by-luck"));
}

#[test]
fn the_tables_show_what_each_node_has() {
    let session =
        cluster("a z=east 2G, b z=west, c drain", &["s --reserve-memory 3G --constraint node.labels.z!=north"]);
    let table = |session: &Session, kind| session.table(&TableQuery { kind, ..TableQuery::default() });
    check(&[
        &table(&session, TableKind::Placement),
        &table(&session, TableKind::Filters),
        &table(&session, TableKind::Reservations),
        &table(&example!("lost-zone"), TableKind::Spread),
    ]);
}

#[test]
fn a_step_says_what_was_asked_and_leads_to_its_line() {
    check(&[&example!("crowded-out").steps("db", "birch")]);
}

#[test]
fn every_cause_that_is_enough_alone_is_named() {
    let session = cluster("a drain, b", &["s --constraint node.hostname==b"]);
    check(&[&session.explain("s", Some("a"))]);
}

#[test]
fn a_loser_stands_beside_the_winner() {
    let session = cluster("a, b", &["db --constraint node.hostname==a", "web"]);
    check(&[&session.explain("web", Some("a")), &session.explain("wbe", None)]);
}

#[test]
fn a_bare_table_lacks_only_the_notes() {
    let session = example!("crowded-out");
    let mut full = session.table(&TableQuery::default()).unwrap();
    let notes = full.rows.iter_mut().flat_map(|row| &mut row.cells).filter_map(|cell| cell.note.take());
    assert!(notes.count() > 0);
    assert_eq!(session.table(&TableQuery { detail: Detail::Bare, ..TableQuery::default() }).unwrap(), full);
}

#[test]
fn nodes_without_a_manager_are_called_incomplete_when_none_will_do() {
    let warns = |nodes: &str, service: &str| !told(&cluster(nodes, &[service]), "swarm-no-manager").is_empty();
    let short = "s --reserve-memory 64G";
    assert_eq!([warns("a", short), warns("a manager", short), warns("a", "s")], [true, false, false]);
}

#[test]
fn an_explanation_names_the_slip_and_names_it_once() {
    let explained = |nodes: &str, flags: &str| cluster(nodes, &[&format!("s {flags}")]).explain("s", None).unwrap();
    check(&[
        &open(&[&commands(&["s --constraint rack==a"])]).explain("s", None),
        &explained("a", "--mount src=p,dst=/p,volume-driver=x --mount src=q,dst=/q,volume-driver=x"),
        &explained("a, b", "--constraint node.hostname==a --constraint node.hostname==b"),
        &explained("a gpus=1", "--generic-resource GPU=1"),
    ]);
}

#[test]
fn the_filters_of_a_service_that_has_filled_its_nodes_tell_why_the_rest_is_pending() {
    let row = |flags: &str| {
        let session = cluster("a 4G, b, c, d", &[&format!("big {flags}")]);
        let table = session.table(&TableQuery { kind: TableKind::Filters, ..TableQuery::default() }).unwrap();
        (table.rows[1].status.clone(), table.rows[1].cells[1].verdict)
    };
    assert_eq!(row("--replicas 9 --reserve-memory 4G"), ("0 of 4 pass".to_owned(), Verdict::NoCapacity));
    assert_eq!(row("--replicas 7 --reserve-memory 4G"), ("4 of 4 pass".to_owned(), Verdict::Eligible));
    assert_eq!(row("--replicas 9 --replicas-max-per-node 2").0, "0 of 4 pass");
}

#[test]
fn only_what_can_apply_is_offered() {
    let session = cluster("a zone=1, b drain, c down rack=1", &["web", "agent --mode global"]);
    let labels = |node| session.offers(None, Some(node)).unwrap().into_iter().map(|it| it.label).collect::<Vec<_>>();
    assert_eq!(labels("a"), ["Drain it", "Add a node like it", "Let it fail"]);
    assert_eq!(labels("b"), ["Bring it back", "Add a node like it", "Let it fail"]);
    assert_eq!(labels("c"), ["Bring it back", "Add a node like it"]);
    let inventory = session.inventory().unwrap();
    assert_eq!((inventory.scalable, inventory.groupings), (vec!["web".into()], vec!["node.labels.zone".into()]));
    assert_eq!(after(session, &[Change::Standby { node: "a".into() }]).summary().unwrap().changes, ["a is drained"]);
}

use super::*;

fn remedy(nodes: &str, constraint: &str) -> (&'static str, String) {
    let findings = cluster(nodes, &[&format!("s --constraint '{constraint}'")]).check().unwrap();
    let finding = findings.into_iter().find(|finding| finding.code != "swarm-tasks-pending").unwrap();
    (finding.code, finding.remedy.unwrap())
}

fn cells(session: &Session, kind: TableKind, row: &str) -> Vec<String> {
    let table = session.table(&TableQuery { kind, ..TableQuery::default() }).unwrap();
    let row = table.rows.into_iter().find(|each| each.name == row).unwrap();
    row.cells.iter().map(|cell| format!("{}: {}", cell.verdict.label(), cell.text)).collect()
}

#[test]
fn each_example_makes_its_point() {
    assert_eq!(codes(&example!("forgotten-prefix")), ["swarm-tasks-pending", "swarm-unknown-key"]);
    assert_eq!(codes(&example!("crowded-out")), ["swarm-tasks-pending", "swarm-order-matters"]);
    assert_eq!(codes(&example!("skewed-spread")), ["swarm-spread-skewed"]);
    assert_eq!(codes(&example!("silent-global")), ["swarm-global-no-task", "swarm-architecture-name"]);
    assert_eq!(codes(&example!("stalled-update")), ["swarm-update-stalls"]);
    assert_eq!(codes(&example!("lost-zone")), [""; 0]);
}

#[test]
fn a_slip_in_a_constraint_gets_its_correction() {
    let nodes = "a manager zone=east gpu=1, b zone=west, c Rack=1";
    for (constraint, code, words) in [
        ("zone==east", "swarm-unknown-key", "node.labels.zone?"),
        ("node.gpu==1", "swarm-unknown-key", "node.labels.gpu?"),
        ("node.label.tier!=x", "swarm-unknown-key", "node.labels.tier?"),
        ("node.name==a", "swarm-unknown-key", "node.hostname?"),
        ("node.arch==x86_64", "swarm-unknown-key", "node.platform.arch?"),
        ("node.labels.zoen==east", "swarm-label-missing", "node.labels.zone?"),
        ("engine.labels.zone==east", "swarm-label-missing", "node.labels.zone?"),
        ("node.labels.rack==1", "swarm-label-case", "the same way"),
        ("node.labels.zone==eats", "swarm-value-unmatched", "east?"),
        ("node.labels.zone==east|west", "swarm-value-unmatched", "no OR"),
        ("node.role==master", "swarm-value-unmatched", "manager or worker"),
        ("node.platform.arch!=amd64", "swarm-architecture-name", "!= x86_64"),
        ("node.ip==10.0.0.*", "swarm-bad-address", "/24"),
        ("node.labels.zone!=east", "swarm-not-equal-unlabelled", "Label those nodes"),
        ("node.labels.zone==\"east\"", "swarm-service-refused", "Remove the quotes"),
    ] {
        let (found, remedy) = remedy(nodes, constraint);
        assert!(found == code && remedy.contains(words), "{constraint}: {found}: {remedy}");
    }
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
    assert_eq!(
        cells(&session, TableKind::Placement, "s"),
        ["no capacity: no memory", "chosen: 1", "unavailable: drained"]
    );
    assert_eq!(
        cells(&session, TableKind::Filters, "node.labels.z!=north"),
        ["eligible: east", "eligible: west", "eligible: no label"]
    );
    assert_eq!(
        cells(&session, TableKind::Reservations, "memory")[..2],
        ["eligible: 0 of 2 GiB", "eligible: 3 of 8 GiB"]
    );
    let spread = cells(&example!("lost-zone"), TableKind::Spread, "zone=east");
    assert_eq!(spread, ["chosen: 2", ": 50%", ": 2 of 2"]);
}

#[test]
fn a_step_says_what_was_asked_and_leads_to_its_line() {
    let steps = example!("crowded-out").steps("db", "birch").unwrap().steps;
    let failed: Vec<&Step> = steps.iter().filter(|step| step.kind == StepKind::Fail).collect();
    assert_eq!(failed.len(), 1);
    assert_eq!(failed[0].text, "needs 6 GiB of memory; birch has 4.75 GiB free of 7.75 GiB");
    assert_eq!(failed[0].place.map(|place| (place.file, place.line)), Some((1, 24)));
}

#[test]
fn an_explanation_follows_the_chain_to_what_can_be_changed() {
    let crowded = example!("crowded-out").explain("db", None).unwrap();
    assert_eq!(
        crowded.headline,
        "db cannot run: birch does not have 6 GiB of memory free; its constraints rule out the rest."
    );
    assert!(crowded.evidence[0].because[0].text.ends_with("worker reserves 3 GiB"));
    let misspelt = example!("forgotten-prefix").explain("db", None).unwrap();
    assert!(misspelt.evidence[0].because[0].text.ends_with("Did you mean node.labels.disk?"));
}

#[test]
fn every_cause_that_is_enough_alone_is_named() {
    let session = cluster("a drain, b", &["s --constraint node.hostname==b"]);
    assert_eq!(
        session.explain("s", Some("a")).unwrap().headline,
        "s cannot run on a: that node is drained and does not meet node.hostname==b. Each of these is enough alone."
    );
}

#[test]
fn a_loser_stands_beside_the_winner() {
    let session = cluster("a, b", &["db --constraint node.hostname==a", "web"]);
    assert_eq!(session.explain("web", Some("a")).unwrap().contest.unwrap().margin, "b wins with 1 task fewer");
    assert_eq!(session.explain("wbe", None).unwrap_err().findings[0].remedy.as_deref(), Some("Did you mean web?"));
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
    let nodeless = open(&[&commands(&["s --constraint rack==a"])]).explain("s", None).unwrap();
    assert!(nodeless.evidence[0].text.starts_with("Swarm has no key rack"));
    let twice = explained("a", "--mount src=p,dst=/p,volume-driver=x --mount src=q,dst=/q,volume-driver=x");
    assert_eq!(twice.headline, "s cannot run: no node has the volume driver x.");
    let both = explained("a, b", "--constraint node.hostname==a --constraint node.hostname==b").evidence;
    assert!(both[0].because.is_empty() && both[2].text.ends_with("give them a common label."));
    assert_eq!(
        explained("a gpus=1", "--generic-resource GPU=1").evidence[0].because[0].text,
        "a offers no GPU, only gpu"
    );
}

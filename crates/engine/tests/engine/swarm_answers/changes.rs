use super::*;

fn drain(node: &str) -> Change {
    Change::Standby { node: node.into() }
}

fn scale(replicas: u64) -> Change {
    Change::Scale { service: "s".into(), replicas }
}

fn fates(session: &Session, options: &SweepOptions) -> Vec<String> {
    let sweep = session.sweep(options).unwrap();
    let aftermaths = sweep.scenarios.iter().map(|scenario| session.aftermath(scenario, options).unwrap());
    let told = |aftermath: Aftermath| {
        let impacts = aftermath.impacts.iter().map(|impact| format!(" {} {}", impact.name, impact.fate.label()));
        format!("{}:{}", aftermath.scenario.name, impacts.collect::<String>())
    };
    aftermaths.map(told).collect()
}

#[test]
fn tasks_do_not_move_back_or_over_to_a_new_node() {
    let session = || cluster("a, b", &["s --replicas 2", "g --mode global"]);
    let returned = after(session(), &[drain("a"), Change::Online { node: "a".into() }]);
    assert_eq!([ranges(&returned, "s"), ranges(&returned, "g")], ["0 2", "1 1"]);
    assert_eq!(returned.summary().unwrap().highlights[0].text, "moves from a to b");
    let grown = after(session(), &[Change::AddNode { node: "c".into(), like: Some("a".into()) }]);
    assert_eq!([ranges(&grown, "s"), ranges(&grown, "g")], ["1 1 0", "1 1 1"]);
}

#[test]
fn the_luck_of_an_earlier_step_stays_in_the_ranges() {
    let session = after(cluster("a, b, c", &["s --replicas 3"]), &[drain("a"), Change::Online { node: "a".into() }]);
    assert_eq!(ranges(&session, "s"), "0 1-2 1-2");
}

#[test]
fn a_label_starts_and_stops_tasks() {
    let label = |node: &str, value: Option<&str>| Change::Attribute {
        node: node.into(),
        name: "z".into(),
        value: value.map(String::from),
    };
    let session = || cluster("a z=1, b", &["s --constraint node.labels.z==1"]);
    assert_eq!(ranges(&after(session(), &[label("b", Some("1"))]), "s"), "1 0");
    assert_eq!(ranges(&after(session(), &[label("b", Some("1")), label("a", None)]), "s"), "0 1");
}

#[test]
fn scaling_down_takes_from_the_fullest_nodes() {
    let session = || {
        open(&[
            &nodes("a, b, c"),
            &commands(&["s --replicas 4"]),
            &task_table(&[("s.1", "a"), ("s.2", "a"), ("s.3", "a"), ("s.4", "b")]),
        ])
    };
    assert_eq!(ranges(&after(session(), &[scale(2)]), "s"), "1 1 0");
    assert_eq!(ranges(&after(session(), &[scale(1)]), "s"), "1 0 0");
    assert_eq!(ranges(&after(session(), &[scale(5)]), "s"), "3 1 1");
}

#[test]
fn nothing_moves_without_a_majority_of_managers_or_a_restart_policy() {
    let fail = [Change::NodeFail { node: "a".into() }];
    assert_eq!(ranges(&after(cluster("a manager, b manager, c", &["s --replicas 3"]), &fail), "s"), "0 1 1");
    assert_eq!(ranges(&after(cluster("a, b", &["s --replicas 2 --restart-condition none"]), &fail), "s"), "0 1");
    assert_eq!(ranges(&after(cluster("a, b", &["s --replicas 2"]), &fail), "s"), "0 2");
}

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    let mut session = cluster("a", &["s --mode global"]);
    for change in
        [scale(2), drain("b"), Change::Quorum { present: false }, Change::AddNode { node: "a".into(), like: None }]
    {
        assert!(session.what_if(std::slice::from_ref(&change)).is_err(), "{change}");
    }
}

#[test]
fn a_sweep_tells_each_services_fate() {
    let services =
        ["db --constraint node.hostname==a", "web --replicas 2", "edge --replicas 2 --replicas-max-per-node 1"];
    let expected = ["a: db lost web moves edge degraded", "b: web moves edge degraded"];
    assert_eq!(fates(&cluster("a, b", &services), &SweepOptions::default()), expected);
}

#[test]
fn a_sweep_finds_a_loss_whichever_node_luck_chose() {
    let by_zone = SweepOptions { by: Some("zone".into()), ..SweepOptions::default() };
    let expected = ["zone=east: web degraded queue lost", "zone=west: web moves queue moves"];
    assert_eq!(fates(&example!("lost-zone"), &by_zone), expected);
    let with_quorum = SweepOptions { quorum: QuorumRule::Always, ..by_zone };
    assert_eq!(fates(&example!("lost-zone"), &with_quorum)[0], "zone=east: web moves queue moves");
}

#[test]
fn the_first_fix_for_a_misspelt_key_corrects_it_in_one_command() {
    let fixes = example!("forgotten-prefix").fixes("db", "birch").unwrap().fixes;
    assert_eq!(
        fixes[0].commands[0].lines,
        [
            "docker service update --detach --constraint-rm 'node.disk == ssd' --constraint-add 'node.labels.disk == ssd' STACK_db"
        ]
    );
}

#[test]
fn a_fix_tells_what_else_it_moves() {
    check(&[&example!("crowded-out").fixes("db", "birch")]);
}

#[test]
fn names_stay_text_in_commands() {
    let label = Change::Attribute { node: "-x;reboot".into(), name: "a".into(), value: Some("$(b)'".into()) };
    let takeaway = after(cluster("-x;reboot", &["s"]), &[label]).takeaway().unwrap();
    assert_eq!(takeaway.commands[0].lines, [r"docker node update --label-add 'a=$(b)'\''' -- '-x;reboot'"]);
}

#[test]
fn edited_files_keep_the_rest_and_read_as_the_changed_cluster() {
    let stack = "# shop\nservices:\n  s:\n    image: x # pinned\n    deploy:\n      placement:\n        constraints:\n        \
        - node.id != $$x\n        - node.role == manager\n  t:\n    image: y\n";
    let changes = [drain("a"), scale(2), Change::Disable { constraint: "node.role==manager".into(), service: None }];
    let files = after(open(&[&nodes("a z=1, b"), stack]), &changes).takeaway().unwrap().files;
    assert_eq!(
        files[1].text,
        "# shop\nservices:\n  s:\n    image: x # pinned\n    deploy:\n      placement:\n        constraints:\n          \
         - node.id != $$x\n      replicas: 2\n  t:\n    image: y\n"
    );
    assert_eq!(
        open(&[&files[0].text, &files[1].text]).placement(),
        open(&[&nodes("a z=1 drain, b"), &files[1].text]).placement()
    );
}

#[test]
fn an_edit_that_an_anchor_would_spread_is_not_offered() {
    let stack = "services:\n  s: &both\n    image: x\n  t: *both\n";
    let takeaway = after(open(&[&nodes("a"), stack]), &[scale(2)]).takeaway().unwrap();
    assert_eq!((takeaway.files.len(), takeaway.notes.len()), (0, 2));
    assert_eq!(
        takeaway.commands[0].lines,
        ["# Caution: It must be safe for s to run more tasks at once.", "docker service scale STACK_s=2"]
    );
}

#[test]
fn commands_name_a_service_as_swarm_does() {
    let scaled = |service: &str, stack: Option<&str>| {
        let options = Options { stack: stack.map(String::from), ..Options::default() };
        let takeaway = after(open_with(&[&nodes("a"), service], &options).unwrap(), &[scale(2)]).takeaway().unwrap();
        (takeaway.commands[0].lines[takeaway.cautions.len()..].concat(), takeaway.commands[0].lacks_stack)
    };
    let stack = "services:\n  s:\n    image: x\n";
    assert_eq!(scaled(stack, None), ("docker service scale STACK_s=2".into(), true));
    assert_eq!(scaled(stack, Some("shop")), ("docker service scale shop_s=2".into(), false));
    assert_eq!(scaled(&commands(&["s"]), None), ("docker service scale s=2".into(), false));
    assert!(example!("crowded-out").fixes("db", "birch").unwrap().fixes.iter().any(|fix| fix.commands[0].lacks_stack));
}

#[test]
fn scaling_down_levels_the_fullest_nodes_first() {
    let hosts = ["a"; 9].into_iter().chain(["b"; 4]).chain(["c"]);
    let names: Vec<String> = (1..=14).map(|slot| format!("s.{slot}")).collect();
    let tasks = task_table(&names.iter().map(String::as_str).zip(hosts).collect::<Vec<_>>());
    for (replicas, expected) in [(11, "6 4 1"), (9, "4 4 1"), (6, "2-3 2-3 1"), (2, "0-1 0-1 0-1"), (0, "0 0 0")] {
        let session = open(&[&nodes("a, b, c"), &tasks, &commands(&[format!("s --replicas {replicas}")])]);
        assert_eq!(ranges(&session, "s"), expected, "{replicas}");
    }
}

#[test]
fn a_plugin_that_no_service_uses_is_refused() {
    let mut session = cluster("a", &["s --log-driver loki"]);
    let install = |driver: &str| [Change::InstallDriver { node: "a".into(), driver: driver.into() }];
    assert_eq!(session.what_if(&install("lokki")).unwrap_err().findings[0].code, "swarm-change-refused");
    assert_eq!(ranges(&after(session, &install("loki")), "s"), "1");
}

#[test]
fn a_sweep_names_what_is_down_already_and_does_not_vouch_for_unknown_nodes() {
    let options = SweepOptions::default();
    let session = cluster("a, b", &["s", "idle --replicas 0", "big --reserve-memory 64G"]);
    assert_eq!(session.sweep(&options).unwrap().stopped, ["big"]);

    let listing = "ID   HOSTNAME   STATUS   AVAILABILITY   MANAGER STATUS\n\
                   x1   a          Ready    Active\n\
                   x2   b          Ready    Active\n";
    let session = open(&[listing, &commands(&["s --constraint node.labels.disk==ssd"])]);
    assert_eq!(fates(&session, &options), ["a: s unknown", "b: s unknown"]);
}

fn fixes(nodes: &str, flags: &str) -> Vec<Fix> {
    open(&[nodes, &commands(&[format!("s {flags}")])]).fixes("s", "b").unwrap().fixes
}

#[test]
fn a_fix_labels_first_and_scales_last_or_never() {
    let listing = "HOSTNAME   STATUS   AVAILABILITY\na          Ready    Active\nb          Ready    Active\n";
    let scales = |fix: &Fix| fix.text.contains("scaled");
    assert!(matches!(fixes(listing, "--constraint node.labels.z==1")[0].changes[0], Change::Attribute { .. }));
    let stateless = fixes(&nodes("a z=1, b"), "--constraint node.labels.z==1");
    assert!(matches!(stateless[0].changes[0], Change::Attribute { .. }), "{}", stateless[0].text);
    assert_eq!(stateless.iter().map(scales).collect::<Vec<_>>(), [false, false, true, true]);
    let stateful = fixes(&nodes("a z=1, b"), "--constraint node.labels.z==1 --mount src=data,dst=/data");
    assert_eq!(stateful.iter().map(scales).collect::<Vec<_>>(), [false, false]);
    assert_eq!(fixes(&nodes("b 10G"), "--reserve-memory 11G")[0].text, "s reserves 9G of memory");
}

#[test]
fn a_fix_warns_of_what_no_trial_shows() {
    let last = |nodes: &str, flags: &str| fixes(&super::nodes(nodes), flags).pop().unwrap();
    let cautions = |nodes: &str, flags: &str| last(nodes, flags).cautions.concat();
    assert_eq!(fixes(&nodes("b"), "--constraint node.platform.arch==amd64")[0].cautions, [""; 0]);
    assert_eq!(cautions("a manager drain, c manager drain, b", "--constraint node.role==manager"), "");
    assert_eq!(cautions("b", "--log-driver maker/loki"), "");
    check(&[
        &last("b", "--constraint node.platform.os==windows"),
        &last("a manager drain, b", "--constraint node.role==manager"),
        &last("a, b", "--constraint node.hostname==a --mount src=d,dst=/d"),
        &last("b", "--log-driver loki"),
    ]);
}

#[test]
fn a_sweep_says_what_data_stays_behind() {
    let sweep = |mount: &str| swept(&cluster("a, b", &[&format!("s --mount {mount}")]), &SweepOptions::default());
    check(&[
        &sweep("src=d,dst=/d"),
        &sweep("type=bind,src=/srv/d,dst=/d"),
        &("a socket", &sweep("type=bind,src=/var/run/docker.sock,dst=/d")),
        &("on NFS", &sweep("src=d,dst=/d,volume-opt=type=nfs,volume-opt=device=:/d")),
    ]);
}

#[test]
fn a_loss_by_luck_names_the_node_that_it_takes() {
    check(&[&swept(&cluster("a manager, b manager, c, d", &["s"]), &SweepOptions::default())]);
}

#[test]
fn listed_workers_cost_one_line_of_doubt() {
    let listing = "HOSTNAME   STATUS   AVAILABILITY\na          Ready    Active\nb          Ready    Active\n";
    let (session, options) =
        (open(&[listing, &commands(&["s --constraint node.role==worker"])]), SweepOptions::default());
    assert_eq!(session.notices().unwrap(), []);
    check(&[
        &swept(&session, &options),
        &session.explain("s", None),
        &open(&[listing, "node.role==manager"]).explain("new-service", Some("a")),
    ]);
}

#[test]
fn a_what_if_does_not_turn_a_guess_into_a_fact() {
    let listing = "HOSTNAME   STATUS   AVAILABILITY\na          Ready    Active\nb          Ready    Active\n";
    let label = [Change::Attribute { node: "a".into(), name: "z".into(), value: Some("1".into()) }];
    let explained = |tasks: &[(&str, &str)]| {
        let session =
            open(&[listing, &commands(&["s --replicas 2 --constraint node.labels.z==1"]), &task_table(tasks)]);
        after(session, &label).explain("s", None)
    };
    check(&[&explained(&[]), &explained(&[("s.1", "a"), ("s.2", "b")])]);
}

use fastrand::Rng;
use report::{Change, File, Operation, Options, TicketAction};
use whynode_engine::Session;

use crate::testing::{NOW, TestCib, Throws, clone, group, meta, primitive, random_cluster};

/// Changes as on the command line, parted by commas: `crash a, then, move db b`.
pub fn changes(text: &str) -> Vec<Change> {
    let parse = |line: &str| {
        let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
        let [a, b, c] = [1, 2, 3].map(|at| words.get(at).cloned());
        let (first, second) = (a.unwrap_or_default(), b.clone().unwrap_or_default());
        match words[0].as_str() {
            "then" => Change::Then,
            "split" => Change::Split { nodes: words[1..].to_vec() },
            "heal" => Change::Heal,
            "standby" => Change::Standby { node: first },
            "online" => Change::Online { node: first },
            "shutdown" => Change::Shutdown { node: first },
            "crash" => Change::Crash { node: first },
            "-f" => Change::NodeFail { node: first },
            "-d" => Change::NodeDown { node: first },
            "-u" => Change::NodeUp { node: first },
            "attribute" => Change::Attribute { node: first, name: second, value: c },
            "meta" => Change::Meta { resource: first, name: second, value: c },
            "property" => Change::Property { name: first, value: b },
            "fail" => Change::ResourceFail { resource: first, node: b, operation: Operation::Monitor },
            "fail-start" => Change::ResourceFail { resource: first, node: b, operation: Operation::Start },
            "fail-stop" => Change::ResourceFail { resource: first, node: b, operation: Operation::Stop },
            "cleanup" => Change::Cleanup { resource: first, node: b },
            "stop" => Change::Stop { resource: first },
            "start" => Change::Start { resource: first },
            "move" => Change::Move { resource: first, node: second },
            "ban" => Change::Ban { resource: first, node: second },
            "without" => Change::Disable { constraint: first, service: None },
            "score" => Change::Rescore { constraint: first, score: second },
            "grant" => Change::Ticket { ticket: first, action: TicketAction::Grant },
            "no-quorum" => Change::Quorum { present: false },
            "time" => Change::Time { time: first },
            other => panic!("no what-if {other}"),
        }
    };
    text.split(", ").filter(|line| !line.is_empty()).map(parse).collect()
}

fn session(cib: &TestCib, what_ifs: &str) -> Session {
    let mut session = cib.session();
    session.what_if(&changes(what_ifs)).unwrap();
    session
}

fn actions(session: &Session) -> Vec<String> {
    let actions = session.plan().unwrap().actions.into_iter();
    let mut lines: Vec<String> = actions
        .map(|it| format!("{} {} {}{}", it.verb.label(), it.name, it.nodes, if it.blocked { " blocked" } else { "" }))
        .collect();
    lines.sort();
    lines
}

#[track_caller]
fn assert_plan(cib: &TestCib, what_ifs: &str, expected: &[&str]) {
    assert_eq!(actions(&session(cib, what_ifs)), expected, "{what_ifs}");
}

fn notices(cib: &TestCib, what_ifs: &str) -> Vec<&'static str> {
    session(cib, what_ifs).notices().unwrap().iter().map(|notice| notice.code).collect()
}

/// `db` runs on `a` and prefers it by 100, and `b` by 50. The fence device runs on `c`.
fn three_nodes(db_meta: &str) -> TestCib {
    let monitored = format!(r#"{}<operations><op id="?" name="monitor" interval="10s"/></operations>"#, meta(db_meta));
    let cib = TestCib::new(&["a", "b", "c"]).with_fencing().resource(primitive("db", &monitored));
    cib.location("db", "a", "100")
        .location("db", "b", "50")
        .location("fence", "c", "100")
        .running("db", "a")
        .running("fence", "c")
}

#[test]
fn a_resource_moves_back_unless_it_sticks() {
    let story = "crash a, then, online a";
    assert_plan(&three_nodes(""), "crash a", &["Fence a reboot", "Move db a -> b"]);
    assert_plan(&three_nodes(""), "crash a, then", &[]);
    assert_plan(&three_nodes(""), story, &["Move db b -> a"]);
    assert_plan(&three_nodes("resource-stickiness=51"), story, &[]);
}

#[test]
fn a_shutdown_moves_resources_without_fencing_or_locks_them() {
    assert_plan(&three_nodes(""), "shutdown a", &["Move db a -> b", "Shutdown a "]);
    let locking = three_nodes("").option("shutdown-lock", "true");
    assert_plan(&locking, "shutdown a, then", &[]);
    assert_plan(&locking, "shutdown a, then, online a", &["Start db a"]);
    assert_plan(&locking, "shutdown a, then, online a, then, standby a", &["Move db a -> b"]);
}

#[test]
fn a_node_that_is_back_has_forgotten_its_failures_but_not_its_standby() {
    let story = "fail-start db a, then, shutdown a, then";
    assert_plan(&three_nodes(""), "fail-start db a, then", &[]);
    assert_plan(&three_nodes(""), &format!("{story}, online a"), &["Move db b -> a"]);
    assert_plan(&three_nodes(""), "standby a, crash a, then, -u a", &[]);
}

#[test]
fn a_measured_attribute_returns_only_once_the_node_has_settled() {
    let rule =
        r#"<rule id="?" score="-INFINITY"><expression id="?" attribute="pingd" operation="not_defined"/></rule>"#;
    let cib = three_nodes("").constraint(format!(r#"<rsc_location id="needs-ping" rsc="db">{rule}</rsc_location>"#));
    let cib = cib.attributes("a", "pingd=1").attributes("b", "pingd=1");
    assert_plan(&cib, "crash a, then, online a", &[]);
    assert!(notices(&cib, "crash a, then, online a").contains(&"attributes-unknown"));
    assert_plan(&cib, "crash a, then, online a, then, stop db", &["Stop db a"]);
}

#[test]
fn nodes_that_leave_cost_quorum() {
    let cib = three_nodes("");
    assert_plan(&cib, "crash a, then, crash c", &["Stop db b", "Stop fence c blocked"]);
    assert_plan(&cib, "crash a, then, -f c", &["Stop db b", "Stop fence c blocked"]);
    assert!(notices(&cib, "-f a, -f c").contains(&"quorum-assumed"));
    assert_plan(&cib, "shutdown a, then, shutdown c, then, online a", &["Start db a", "Start fence a"]);
}

#[test]
fn each_kind_of_failure_has_its_own_recovery() {
    let cib = three_nodes("migration-threshold=2");
    assert_plan(&cib, "fail db", &["Recover db a"]);
    assert_plan(&cib, "fail db, then, fail db", &["Recover db a -> b"]);
    assert_plan(&cib, "fail-start db", &["Recover db a -> b"]);
    assert_plan(&cib, "fail-stop db", &["Fence a reboot", "Recover db a -> b"]);
    assert_plan(&cib, "fail-start db b, standby a", &["Move db a -> c"]);
    assert_plan(&cib, "standby a, fail db b", &["Recover db b"]);
}

#[test]
fn a_cleanup_lifts_the_ban_and_does_not_disturb_what_runs() {
    assert_plan(&three_nodes(""), "fail-start db, then, cleanup db", &["Move db b -> a"]);
    assert_plan(&three_nodes(""), "fail-start db, then, cleanup db b", &[]);
    assert_plan(&three_nodes(""), "fail db, then, cleanup db", &[]);
    assert_plan(&three_nodes(""), "fail db, cleanup db", &["Start db a"]);
}

#[test]
fn constraints_can_be_added_dropped_and_rescored() {
    let cib = three_nodes("");
    assert_plan(&cib, "move db c", &["Move db a -> c"]);
    assert_plan(&cib, "move db c, move db b", &["Move db a -> b"]);
    assert_plan(&cib, "ban db a", &["Move db a -> b"]);
    assert_plan(&cib, "ban db a, move db a", &[]);
    assert_plan(&cib, "without db-on-a", &["Move db a -> b"]);
    assert_plan(&cib, "score db-on-b 101", &["Move db a -> b"]);
    assert_plan(&cib, "score db-on-b 99", &[]);
}

#[test]
fn stopping_and_starting_reach_the_members_own_target_roles() {
    let members =
        format!(r#"<group id="g">{}{}</group>"#, primitive("x", &meta("target-role=Started")), primitive("y", ""));
    let cib = TestCib::new(&["a"]).resource(members).running("x", "a").running("y", "a");
    assert_plan(&cib, "stop g", &["Stop x a", "Stop y a"]);
    assert_plan(&cib, "stop y, then, start g", &["Start y a"]);
}

#[test]
fn moving_a_promotable_clone_moves_the_promoted_role() {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true")).promoted("db", "a").running("db", "b");
    let cib = cib.attributes("a", "master-db=10").attributes("b", "master-db=5");
    assert_plan(&cib, "move db b", &["Demote db:0 Promoted -> Unpromoted a", "Promote db:1 Unpromoted -> Promoted b"]);
}

#[test]
fn a_crashed_remote_node_stays_down_until_it_is_brought_back() {
    let cib = three_nodes("").resource(r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote"/>"#);
    let cib = cib.location("db", "far", "500").location("far", "c", "10");
    assert_plan(&cib, "then, crash far", &["Fence far reboot", "Move db far -> a", "Stop far c"]);
    assert_plan(&cib, "then, crash far, then", &[]);
    assert_plan(&cib, "then, crash far, then, online far, then, stop db", &["Stop db far"]);
    assert_plan(&cib, "then, -f far", &["Fence far reboot", "Move db far -> a", "Stop far c"]);
    assert_plan(&cib, "then, -d far, then, stop db", &["Stop db a"]);
    assert_plan(&cib, "then, -f far, then, -u far, then, stop db", &["Stop db far"]);
}

#[test]
fn a_failed_migration_is_over_once_the_resource_has_been_recovered() {
    let ends = r#"migrate_source="a" migrate_target="b""#;
    let cib =
        TestCib::new(&["a", "b"]).resource(primitive("vm", &meta("allow-migrate=true"))).location("vm", "b", "10");
    let cib = cib.operation("vm", "a", "migrate_to", 0, ends).operation("vm", "a", "stop", 0, "");
    assert_plan(&cib.operation("vm", "b", "migrate_from", 0, ends), "fail vm, then", &[]);
}

#[test]
fn what_cannot_be_is_refused_with_its_cause() {
    let refusal = |what_ifs: &str| three_nodes("").session().what_if(&changes(what_ifs)).unwrap_err().to_string();
    assert_eq!(refusal("stop dbs"), "there is no resource named dbs");
    assert_eq!(refusal("fail db c"), "db does not run on c, so it cannot fail there");
    assert_eq!(refusal("score db-on-a 5x"), "`5x` is not a score");
    assert_eq!(refusal("attribute a #uname b"), "#uname is set by Pacemaker itself");
    assert_eq!(refusal("attribute a site"), "a has no attribute site to remove");
    assert_eq!(refusal("crash a, shutdown a"), "a is not up, so it cannot shut down");
    assert_eq!(refusal("meta db --force x"), "`--force` cannot be the name of an attribute");
}

#[test]
fn commands_are_quoted_and_wait_where_the_cluster_settles() {
    let takeaway =
        session(&three_nodes(""), "then, standby a, then, attribute b note it's;$(x), stop fence, crash c, then")
            .takeaway()
            .unwrap();
    let [pcs, crm] = &takeaway.commands[..] else { panic!("{takeaway:?}") };
    assert_eq!(
        pcs.lines,
        [
            "pcs node standby a",
            "crm_resource --wait",
            r"pcs node attribute b 'note=it'\''s;$(x)'",
            "pcs stonith disable fence"
        ]
    );
    assert_eq!(
        crm.lines[2..],
        [r"crm_attribute --node b --name note '--update=it'\''s;$(x)'", "crm resource stop fence"]
    );
    assert_eq!(takeaway.notes[0], "There is no command for an event: c crashes.");
}

fn edited(text: &str, what_ifs: &str) -> String {
    let mut session = Session::open([File::new("given", text)], &Options::default()).unwrap();
    session.what_if(&changes(what_ifs)).unwrap();
    session.takeaway().unwrap().files.remove(0).text
}

#[test]
fn an_edited_file_keeps_its_comments_quotes_and_line_ends() {
    let text = "<!-- top -->\r\n<cib validate-with='pacemaker-2.0'>\r\n\t<configuration>\r\n\t\t<nodes><node id='1' uname='a'/></nodes>\r\n\
        \t\t<resources><master id='m'><primitive id='p' class='ocf' provider='x' type='y'/></master></resources>\r\n\t\t<constraints>\r\n\
        \t\t\t<!-- why -->\r\n\t\t\t<rsc_location id='old' rsc='m' node='a' score='1'/>\r\n\t\t</constraints>\r\n\t</configuration>\r\n</cib>\r\n";
    let ban = r#"<rsc_location id="cli-ban-m-on-a" rsc="m" role="Started" node="a" score="-INFINITY"/>"#;
    let expected = text.replace(
        "<!-- why -->\r\n\t\t\t<rsc_location id='old' rsc='m' node='a' score='1'/>",
        &format!("{ban}\r\n\t\t\t<!-- why -->"),
    );
    assert_eq!(edited(text, "without old, ban p a"), expected);
}

#[test]
fn a_rule_that_others_borrow_outlives_its_constraint() {
    let rule = r#"<rule id="shared" score="5"><expression id="e" attribute="site" operation="not_defined"/></rule>"#;
    let cib = TestCib::new(&["a"])
        .primitives(&["x", "y"])
        .constraint(format!(r#"<rsc_location id="first" rsc="x">{rule}</rsc_location>"#));
    let cib = cib.constraint(r#"<rsc_location id="second" rsc="y"><rule id-ref="shared"/></rsc_location>"#);
    let again = Session::open([File::new("edited", edited(&cib.xml(), "without first"))], &Options::default()).unwrap();
    assert!(again.scores().unwrap().contains("y allocation score on a: 5"));
}

#[test]
fn text_that_is_not_xml_is_taken_away_as_xml() {
    let text = edited(
        "node a\nnode b\nprimitive web Dummy\nlocation home web 10: a\nproperty stonith-enabled=false\n",
        "attribute b note <&\">, standby a",
    );
    let again = Session::open([File::new("edited", text)], &Options::default()).unwrap();
    assert_eq!(actions(&again), ["Start web b"]);
}

fn random_what_if(dice: &mut Rng, session: &Session) -> String {
    let inventory = session.inventory().unwrap();
    let (node, resource) = (dice.pick(&inventory.nodes).name, dice.pick(&inventory.resources));
    let constraint = if inventory.constraints.is_empty() { String::new() } else { dice.pick(&inventory.constraints) };
    let of_node = ["standby", "online", "shutdown", "crash", "-f", "-u"].map(|verb| format!("{verb} {node}"));
    let of_resource =
        ["fail", "fail-start", "fail-stop", "cleanup", "stop", "start"].map(|verb| format!("{verb} {resource}"));
    let others = [
        format!("move {resource} {node}"),
        format!("ban {resource} {node}"),
        format!("attribute {node} site east"),
        format!("attribute {node} rack 7"),
        format!("meta {resource} priority 3"),
        format!("without {constraint}"),
        format!("score {constraint} -75"),
    ];
    let fixed =
        ["then", "then", "then", "then", "no-quorum", "grant t", "time 2040-01-01", "property shutdown-lock true"];
    dice.pick(&[&of_node[..], &of_resource, &others, &fixed.map(str::to_owned)].concat())
}

#[test]
fn an_edited_file_gives_the_answer_of_its_what_ifs() {
    let mut compared = 0;
    for seed in 0..30 {
        let cib = if seed % 2 == 0 { random_cluster(seed).with_fencing() } else { random_cluster(seed) };
        let (dice, mut session, mut story) = (&mut Rng::with_seed(seed), cib.session(), Vec::new());
        for _ in 0..5 {
            story.extend(changes(&random_what_if(dice, &session)));
            if session.what_if(&story).is_err() {
                story.pop();
            }
        }
        let Some(file) = session.takeaway().unwrap().files.pop() else { continue };
        assert_eq!(file.name, "cib.xml", "seed {seed}: {story:?}");
        let again = Session::open([File::new("edited", file.text)], &Options::default()).unwrap();
        assert_eq!(actions(&again), actions(&session), "seed {seed}: {story:?}");
        // Scores are crm_simulate's, for which `then` would have got past a fencing that fails.
        if session.plan().unwrap().findings.iter().all(|finding| finding.code != "fencing-impossible") {
            assert_eq!(again.scores(), session.scores(), "seed {seed}: {story:?}");
        }
        compared += 1;
    }
    assert!(compared > 25);
}

#[test]
fn settling_ends_where_nothing_is_left_to_do() {
    let cib = TestCib::new(&["a", "b"]).resource(group("g", &["x", "y"], "")).resource(clone("c", ""));
    let (cluster, state) = cib.situation().after(&[Change::Then]).unwrap().state().unwrap();
    let known = |name: &str| state.resources[cluster.resource_named(name).unwrap()].probed_on.iter().count();
    assert_eq!([known("x"), known("y"), known("c-clone")], [2; 3]);
    assert_eq!(cluster.cib.status.history("a", "c").unwrap().operations[0].changed_at.unwrap().0, NOW);
    for seed in 0..25 {
        let settled = random_cluster(seed).situation().settled().unwrap();
        let is_done = settled.analysis.plan().unwrap().entries.iter().all(|entry| entry.is_stuck());
        assert!(is_done || settled.is_restless, "seed {seed}");
    }
}

/// crm_simulate, run again and again on its own result, restarts `app` each time too.
#[test]
fn what_follows_an_instance_that_lacks_its_partner_restarts_for_ever() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["app"]).resource(clone("disk", "interleave=true"));
    let cib = cib.resource(clone("db", "interleave=true")).location("disk-clone", "a", "-INFINITY");
    let cib = cib.order("disk-clone", "db-clone", "").order("db-clone", "app", "").location("app", "a", "10");
    let notices = cib.situation().after(&[Change::Then]).unwrap().notices;
    let notice = notices.iter().find(|notice| notice.code == "never-settles").unwrap();
    assert!(notice.message.contains("goes on acting on app;"), "{}", notice.message);
}

#[test]
fn ids_that_are_made_up_for_text_are_xml_names() {
    let xml = edited("node 1: a attributes #health-disk=red\nnode 2: b\nprimitive p Dummy\n", "standby b");
    let ids = xml.split(" id=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let odd: Vec<&str> = ids.filter(|id| id.starts_with(char::is_numeric) || id.contains('#')).collect();
    assert_eq!(odd, ["1", "2", "1", "2"], "only the nodes and their states are numbered");
}

#[test]
fn a_misspelt_what_if_is_told_with_every_answer() {
    let mut session = TestCib::new(&["a"]).option("stop-all-resorces", "true").session();
    session.what_if(&[Change::Property { name: "maintenence-mode".into(), value: Some("true".into()) }]).unwrap();
    let remedies: Vec<_> = session.notices().unwrap().into_iter().filter_map(|finding| finding.remedy).collect();
    assert_eq!(remedies, ["Did you mean maintenance-mode?"]);
}

#[test]
fn an_action_tells_its_nodes_apart() {
    let mut session = TestCib::new(&["a", "b"]).primitives(&["db"]).running("db", "a").session();
    session.what_if(&changes("standby a")).unwrap();
    let action = session.plan().unwrap().actions.remove(0);
    assert_eq!((action.from.as_deref(), action.to.as_deref(), action.stalls), (Some("a"), Some("b"), false));
}

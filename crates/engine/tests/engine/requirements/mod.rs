//! Requirements of a Pacemaker cluster, tried over sequences of events.

mod exhaustive;
mod properties;

use std::ops::ControlFlow;

use report::{Change, EventKind, File, Judgement, Options, Ruling, TestOptions, TestReport};
use whynode_engine::Session;

const THREE_NODES: &str = r#"
node 1: alder attributes site=east
node 2: birch attributes site=east
node 3: cedar attributes site=west
primitive fence stonith:fence_ipmilan params pcmk_host_list="alder birch cedar"
primitive web Dummy op monitor interval=10
rsc_defaults resource-stickiness=100
"#;

const PAIR: &str = "
node 1: alder
node 2: birch
primitive web Dummy op monitor interval=10
";

fn open(texts: &[&str]) -> Session {
    Session::open([File::new("cluster.crm", texts.concat())], &Options::default()).unwrap()
}

fn asking(requirements: &[&str], depth: usize, events: &[EventKind]) -> TestOptions {
    let requirements = requirements.iter().map(|&line| line.to_owned()).collect();
    TestOptions { requirements, depth: Some(depth), events: events.to_vec(), by: None }
}

fn run(session: &Session, options: &TestOptions) -> TestReport {
    session.test(options, &mut |_| ControlFlow::Continue(())).unwrap()
}

fn judge(session: &Session, requirement: &str, depth: usize, events: &[EventKind]) -> Judgement {
    run(session, &asking(&[requirement], depth, events)).requirements.remove(0)
}

fn headlines(judgement: &Judgement) -> Vec<&str> {
    judgement.counterexamples.iter().map(|it| it.headline.as_str()).collect()
}

#[test]
fn the_second_failure_is_found_and_told_once_for_all_nodes() {
    let session = open(&[THREE_NODES]);
    let report = run(&session, &asking(&["web runs", "quorum"], 1, &[]));
    assert_eq!(
        (report.ruling, report.headline.as_str()),
        (Ruling::Holds, "All 2 requirements hold through any one event.")
    );
    assert_eq!(report.coverage.completed_depth, 1);

    let quorum = judge(&session, "quorum", 2, &[EventKind::Crash]);
    assert_eq!(headlines(&quorum), ["If alder crashes and then birch crashes, there is no quorum."]);
    let only = &quorum.counterexamples[0];
    assert_eq!(only.flags, "--then --crash alder --then --crash birch --then");
    assert_eq!(only.cause.headline, "The cluster has 1 of 3 nodes, and needs 2.");
    assert_eq!((only.alike.len(), only.alike[0].as_str()), (5, "alder, then cedar"));
}

#[test]
fn only_runs_demands_that_something_run() {
    let session = open(&[THREE_NODES, "primitive idle Dummy op monitor interval=10 meta target-role=Stopped\n"]);
    let lines = ["idle with web", "idle apart from web", "idle on site=west", "idle runs", "web with idle"];
    let report = run(&session, &asking(&lines, 1, &[]));
    let rulings: Vec<Ruling> = report.requirements.iter().map(|it| it.ruling).collect();
    assert_eq!(rulings, [Ruling::Holds, Ruling::Holds, Ruling::Holds, Ruling::Broken, Ruling::Broken]);
    assert_eq!(headlines(&report.requirements[3]), ["With no event at all, idle does not run."]);
    assert_eq!(judge(&session, "idle runs", 1, &[]).fix.unwrap().changes, [Change::Start { resource: "idle".into() }]);
}

#[test]
fn a_preference_for_a_site_is_no_guarantee() {
    let session = open(&[THREE_NODES, "location web-east web rule 500: site eq east\n"]);
    assert_eq!(judge(&session, "web on site=east", 1, &[]).ruling, Ruling::Holds);
    let judgement = judge(&session, "web on site=east", 2, &[EventKind::Standby]);
    let expected = "If alder goes into standby and then birch goes into standby, web is on cedar, which has site=west.";
    assert_eq!(headlines(&judgement), [expected]);
}

#[test]
fn a_site_and_a_fence_device_fail_only_on_request() {
    let session = open(&[THREE_NODES]);
    let options = TestOptions { by: Some("site".into()), ..asking(&["web runs"], 1, &[]) };
    let report = run(&session, &options);
    assert_eq!(headlines(&report.requirements[0]), ["If site=east is lost (alder and birch), web does not run."]);
    let judgement = judge(&session, "web runs", 2, &[EventKind::Crash, EventKind::FenceDevice]);
    let events = judgement.counterexamples.iter().map(|it| it.events[0].as_str());
    assert!(events.clone().any(|event| event == "the fence device fence stops working"), "{judgement:#?}");
}

#[test]
fn a_blocked_resource_does_not_run_and_an_unfenced_one_runs_twice() {
    let report = run(&open(&[PAIR, "property stonith-enabled=false\n"]), &TestOptions::default());
    assert!(report.is_built_in);
    let told: Vec<_> = report.requirements.iter().map(|it| (it.text.as_str(), headlines(it))).collect();
    assert_eq!(
        told,
        [
            ("web runs", vec!["If web fails to stop on alder, web does not run."]),
            ("nothing runs twice", vec!["If alder is cut off, web runs twice, on alder and birch."]),
        ]
    );
}

#[test]
fn a_requirement_must_hold_in_every_outcome_of_a_race() {
    let device =
        |delay| format!("primitive fence stonith:fence_ipmilan params pcmk_host_list=\"alder birch\" {delay}\n");
    let racing = judge(&open(&[PAIR, &device("")]), "web runs", 1, &[]);
    assert_eq!(headlines(&racing), ["If alder is cut off, it can happen that web does not run."]);
    assert_eq!(racing.counterexamples[0].flags, "--then --split alder --outcome 3");
    let delayed = open(&[PAIR, &device("pcmk_delay_base=\"alder:10s\"")]);
    assert_eq!(judge(&delayed, "web runs", 1, &[]).ruling, Ruling::Holds);
}

#[test]
fn failures_count_towards_a_threshold_though_they_move_nothing() {
    let text = THREE_NODES.replace("stickiness=100", "stickiness=100 migration-threshold=3");
    let session = open(&[&text, "location web-home web 50: alder\n"]);
    assert_eq!(judge(&session, "web on alder", 2, &[EventKind::Fail]).ruling, Ruling::Holds);
    assert_eq!(judge(&session, "web on alder", 3, &[EventKind::Fail]).counterexamples[0].events.len(), 3);
    let report = run(&open(&[THREE_NODES]), &asking(&["web runs"], 5, &[EventKind::Fail]));
    assert_eq!(report.headline, "The requirement holds through any number of events.");
}

#[test]
fn a_fix_is_offered_only_if_the_whole_search_passes_with_it() {
    let session = open(&[THREE_NODES, "location cli-ban-web-on-birch web -inf: birch\nlocation far web -inf: cedar\n"]);
    let fix = judge(&session, "web runs", 1, &[]).fix.unwrap();
    assert_eq!(fix.changes, [Change::Disable { constraint: "cli-ban-web-on-birch".into(), service: None }]);
    assert!(fix.commands[0].lines[0].starts_with("pcs "), "{fix:?}");

    let report = run(&session, &asking(&["web runs", "web on alder"], 1, &[]));
    assert_eq!((report.requirements[0].fix.as_ref(), report.requirements[1].ruling), (None, Ruling::Holds));
}

#[test]
fn what_is_not_known_never_passes() {
    let unknown = "primitive db ocf:acme:base op monitor interval=5\nclone db-clone db meta promotable=true\n";
    let session = open(&[THREE_NODES, unknown]);
    let report = run(&session, &asking(&["db-clone:Promoted runs", "db-clone runs >= 2", "web runs"], 1, &[]));
    let rulings: Vec<Ruling> = report.requirements.iter().map(|it| it.ruling).collect();
    assert_eq!(rulings, [Ruling::Undecided, Ruling::Holds, Ruling::Holds]);
    assert!(report.requirements[0].doubts[0].contains("master-db"), "{report:#?}");

    let unread = run(&open(&[THREE_NODES, "locaton web-home web -inf: alder\n"]), &asking(&["web runs"], 1, &[]));
    assert_eq!(unread.ruling, Ruling::Undecided);

    let mut at_depth_two = |progress: report::TestProgress| {
        if progress.depth == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let cancelled = session.test(&asking(&["nothing runs twice"], 2, &[]), &mut at_depth_two).unwrap();
    assert_eq!(cancelled.requirements[0].doubts, ["The search was cut short. It holds through every single event."]);
    assert_eq!((cancelled.ruling, cancelled.coverage.completed_depth), (Ruling::Undecided, 1));
}

#[test]
fn a_line_that_names_nothing_is_refused() {
    let lines = [
        "wbe runs", "# a comment", "web on site=eats", "web on stie=east", "web on adler", "web:Promoted runs",
        "web rusn", "web runs on alder", "web runs >= 0", "WEB runs", "web RUNS>=2  # both", "web on #uname=alder",
    ];
    let session = open(&[THREE_NODES]);
    let vetted = session.vet(&lines.map(String::from)).unwrap();
    let told = vetted
        .iter()
        .map(|it| it.as_ref().map_or("", |it| it.remedy.as_ref().unwrap().split(" Write").next().unwrap()));
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            "Did you mean web?",
            "",
            "Did you mean east?",
            "Did you mean site?",
            "Did you mean alder?",
            "Leave the role out.",
            "Did you mean `runs`?",
            "Write two: `NAME runs`, and the same line without `runs`.",
            "Write, for example, `web runs >= 2`.",
            "Did you mean web?",
            "",
            "",
        ]
    );
    let refusal = session.test(&asking(&lines[..1], 1, &[]), &mut |_| ControlFlow::Continue(())).unwrap_err();
    assert_eq!(refusal.findings[0].code, "unknown-name");
}

#[test]
fn suggestions_pass_their_own_test() {
    let more = "primitive ip Dummy op monitor interval=10\nprimitive log Dummy op monitor interval=10
clone log-clone log\nprimitive batch Dummy
colocation ip-web inf: ip web\ncolocation batch-away -100: batch web
location web-east web rule -inf: site ne east\nlocation batch-west batch rule -inf: site ne west\n";
    let session = open(&[THREE_NODES, more]);
    let text = session.suggest(&TestOptions::default(), &mut |_| ControlFlow::Continue(())).unwrap();
    insta::assert_snapshot!(text, @"
    # These hold today, to a depth of 1.
    web runs
    web on site=east
    ip runs
    ip with web
    ip on site=east
    batch apart from web
    batch on site=west
    log-clone runs >= 2
    quorum
    nothing runs twice

    # Broken. If cedar crashes, batch does not run.
    # batch runs
    ");
    assert_eq!(run(&session, &asking(&[&text], 1, &[])).ruling, Ruling::Holds);
}

#[test]
fn the_search_starts_from_the_what_ifs_in_effect() {
    let mut session = open(&[THREE_NODES]);
    session.what_if(&[Change::Then, Change::Shutdown { node: "cedar".into() }]).unwrap();
    let judgement = judge(&session, "web runs", 1, &[EventKind::Crash]);
    assert_eq!(judgement.counterexamples[0].flags, "--then --shutdown cedar --then --crash alder --then");
}

#[test]
fn the_cause_begins_with_what_the_colocations_lack() {
    let cause = |colocation: &str, requirement| {
        let session = open(&[
            THREE_NODES,
            "primitive ip Dummy\nlocation ip-home ip inf: cedar\nlocation web-home web inf: alder\n",
            colocation,
        ]);
        let cause = judge(&session, requirement, 2, &[]).counterexamples.remove(0).cause;
        (cause.headline.split_inclusive('.').next().unwrap().to_owned(), cause.evidence[0].place.map(|it| it.line))
    };
    assert_eq!(cause("", "ip with web").0, "No colocation ties ip to web.");
    let optional = cause("colocation near 200: ip web\n", "ip with web");
    assert_eq!(optional, ("Colocation near has a score of 200, which is only a preference.".into(), Some(11)));
    let reversed =
        cause("colocation near inf: web ip\nlocation nowhere web rule -inf: defined site\n", "ip with web").0;
    assert_eq!(reversed, "Colocation near makes web follow ip, and not the other way round.");
}

#[test]
fn a_failure_that_no_monitor_acts_on_is_no_pass() {
    for operations in ["", "op monitor interval=10 on-fail=ignore"] {
        let session = open(&[THREE_NODES, &format!("primitive ip Dummy {operations}\n")]);
        let judgement = judge(&session, "ip runs", 1, &[]);
        assert_eq!(judgement.ruling, Ruling::Undecided);
        assert!(judgement.doubts[0].starts_with("No monitor acts on a failure of ip"), "{judgement:?}");
        assert_eq!(judge(&session, "ip runs", 1, &[EventKind::Crash]).ruling, Ruling::Holds);
    }
}

#[test]
fn an_election_among_standbys_is_not_foretold() {
    let postgres = "primitive db ocf:heartbeat:pgsqlms\nclone db-clone db meta promotable=true notify=true\n";
    // The model promotes cedar first, and alder next.
    let nodes = THREE_NODES.replace("birch attributes site=east", "birch attributes site=west");
    let nodes = nodes.replace("cedar attributes site=west", "cedar attributes site=east");
    let judgement = judge(&open(&[&nodes, postgres]), "db:Promoted on site=east", 1, &[EventKind::Crash]);
    assert_eq!(judgement.ruling, Ruling::Undecided, "{judgement:#?}");
    let confined = open(&[&nodes, postgres, "location east db-clone rule $role=Promoted -inf: site ne east\n"]);
    assert_eq!(judge(&confined, "db:Promoted on site=east", 1, &[EventKind::Crash]).ruling, Ruling::Holds);
}

#[test]
fn a_guest_node_outlives_any_one_event() {
    let guest =
        "primitive vm VirtualDomain meta remote-node=guest op monitor interval=30\nlocation in web inf: guest\n";
    assert_eq!(run(&open(&[THREE_NODES, guest]), &TestOptions::default()).ruling, Ruling::Holds);
}

#[test]
fn a_cause_agrees_with_its_violation() {
    let cause = |texts: &[&str], requirement, depth, kind| {
        judge(&open(texts), requirement, depth, &[kind]).counterexamples.remove(0).cause.headline
    };
    let unfenced = "primitive ip Dummy\ngroup site ip web\nproperty stonith-enabled=false\n";
    let blocked = cause(&[PAIR, unfenced], "web runs", 1, EventKind::FailStop);
    assert!(blocked.starts_with("web cannot start"), "{blocked}");
    assert_eq!(cause(&[PAIR, unfenced], "web runs", 2, EventKind::Crash), "No cluster node is left.");
    let fenced = "primitive fence stonith:fence_ipmilan params pcmk_host_list=\"alder birch\"\n";
    assert!(cause(&[PAIR, fenced], "web runs", 1, EventKind::Split).contains("Give one side a lead"));
}

#[test]
fn a_requirement_that_nothing_could_break_is_refused() {
    let session = open(&[THREE_NODES, "primitive log Dummy\nclone log-clone log\n"]);
    let vetted = session.vet(&["web apart from web", "log with log", "log apart from log"].map(String::from)).unwrap();
    assert_eq!(vetted.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, false]);
}

use report::{Change, Conclusion, Fate, Outcome, Prospect, ScenarioKind, Severity, SweepOptions, TableQuery, Verdict};

use super::{POWER, after, changes, cluster, codes, open, web};
use crate::testing::check;

const UNFENCED: &str = "property stonith-enabled=false";

/// For each outcome, the nodes that live.
fn survivors(text: &str, what_ifs: &str) -> Vec<String> {
    let outcomes = after(&[text], what_ifs).summary().unwrap().split.unwrap().outcomes;
    outcomes.iter().map(|it| it.sides.iter().map(|side| side.nodes.concat()).collect::<Vec<_>>().join("|")).collect()
}

fn race(parameters: &str) -> Vec<String> {
    survivors(&cluster(2, &format!("primitive power stonith:fence_x params {parameters}")), "split a")
}

#[test]
fn a_race_is_won_only_with_a_lead() {
    let open_race = ["a", "b", ""];
    assert_eq!(race("pcmk_delay_base=10"), open_race);
    assert_eq!(race("pcmk_delay_max=30"), open_race);
    assert_eq!(race("pcmk_delay_base=a:2"), open_race);
    assert_eq!(race("pcmk_delay_base=a:3"), ["a"]);
    assert_eq!(race("pcmk_delay_base=\"a:1s;b:1m\""), ["b"]);
    assert_eq!(race("pcmk_delay_base=a:10 pcmk_delay_max=30"), open_race);
    assert_eq!(race("pcmk_delay_base=a:10 pcmk_delay_max=1"), ["a", "b", ""]);
}

#[test]
fn the_agents_own_delay_and_a_level_that_fails_count_too() {
    let devices = |a: &str| {
        format!(
            "primitive fa stonith:fence_x params pcmk_host_list=a {a}\nprimitive fb stonith:fence_x params pcmk_host_list=b\n"
        )
    };
    assert_eq!(survivors(&cluster(2, &devices("delay=15")), "split a"), ["a"]);
    let slow =
        devices("") + "primitive kdump stonith:fence_kdump params pcmk_host_list=b\nfencing_topology b: kdump fb";
    assert_eq!(survivors(&cluster(2, &slow), "split a"), ["b"]);
}

#[test]
fn storage_lets_only_one_side_win() {
    assert_eq!(
        survivors(&cluster(2, "primitive disk stonith:fence_scsi meta provides=unfencing"), "split a"),
        ["a", "b"]
    );
}

#[test]
fn where_chance_decides_nothing_is_picked_until_an_outcome_is() {
    let text = cluster(2, POWER);
    let session = after(&[&text], "split a; then");
    let table = session.table(&TableQuery::whole()).unwrap();
    let row = table.rows.iter().find(|row| row.name == "web").unwrap();
    assert!(row.cells.iter().all(|cell| cell.verdict == Verdict::Unknown && !cell.current));
    assert_eq!(session.sweep(&SweepOptions::default()).unwrap_err().findings[0].code, "chance-decides");
    assert_eq!([1, 2, 3].map(|number| web(&[&text], &format!("split a; outcome {number}"))), ["a", "b", ""]);
    assert!(open(&[&text]).what_if(&changes("split a; outcome 4")).is_err());
    check(&[&session.summary().unwrap(), &table, &session.explain("web", None).unwrap()]);
}

#[test]
fn what_runs_twice_is_told_by_every_answer() {
    let text = cluster(2, UNFENCED);
    let session = after(&[&text], "split a");
    assert_eq!(session.summary().unwrap().highlights[0].outcome, Outcome::RunsTwice);
    assert!(codes(&session.check().unwrap()).contains(&"runs-twice"));
    assert_eq!(session.scores().unwrap_err().findings[0].code, "needs-side");
    assert!(after(&[&text], "split a; side b").scores().is_ok());
    assert_eq!([web(&[&text], "split a"), web(&[&text], "split a; then; heal")], ["ab", "a"]);
    let table = session.table(&TableQuery::whole()).unwrap();
    check(&[&session.summary().unwrap(), &table, &session.plan().unwrap(), &session.explain("web", None).unwrap()]);
}

#[test]
fn a_clone_runs_twice_only_beyond_its_instances() {
    let doubled = |meta: &str| {
        let text = cluster(2, &format!("{UNFENCED}\nprimitive p ocf:pacemaker:Dummy\nclone c p meta {meta}"));
        after(&[&text], "split a").summary().unwrap().split.unwrap().outcomes[0].runs_twice.contains(&"p".to_owned())
    };
    assert_eq!([doubled("clone-max=2"), doubled("clone-max=1")], [false, true]);
}

#[test]
fn three_sides_each_count_for_themselves() {
    assert_eq!(survivors(&cluster(5, POWER), "split a; split b"), ["cde"]);
    assert_eq!(survivors(&cluster(4, POWER), "split a; split b"), ["a|b|cd"]);
}

#[test]
fn a_split_needs_a_cluster_node_on_each_side() {
    let mut session = open(&[&cluster(2, &format!("{POWER}primitive far ocf:pacemaker:remote"))]);
    for what_ifs in ["split a b far", "split far", "split a b", "split nobody", "heal"] {
        assert!(session.what_if(&changes(what_ifs)).is_err(), "{what_ifs}");
    }
    session.what_if(&changes("split a far")).unwrap();
}

#[test]
fn a_sweep_tries_each_split_once_and_gives_the_worst_fate() {
    let swept = |text: &str, pairs| {
        let (session, options) = (open(&[text]), SweepOptions { splits: true, pairs, ..SweepOptions::default() });
        let scenarios = session.sweep(&options).unwrap().scenarios.into_iter();
        let splits = scenarios.filter(|scenario| scenario.kind == ScenarioKind::Split);
        splits.map(|scenario| session.aftermath(&scenario, &options).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(swept(&cluster(4, POWER), true).len(), 4 + 3);
    let doubled = swept(&cluster(2, UNFENCED), false);
    assert_eq!((doubled.len(), doubled[0].impacts[0].fate), (1, Fate::RunsTwice));
    assert_eq!(Conclusion::of(1, &doubled).prospect, Prospect::RunsTwice);
    let raced = &swept(&cluster(2, POWER), false)[0];
    assert_eq!((raced.outcomes.len(), raced.impacts[0].fate), (3, Fate::Lost));
    assert_eq!(swept(&cluster(3, POWER), false)[0].impacts[0].fate, Fate::Moves);
}

#[test]
fn check_finds_a_pair_that_can_shoot_each_other_or_run_twice() {
    let found = |nodes, more: &str| {
        let findings = open(&[&cluster(nodes, more)]).check().unwrap().into_iter();
        findings.filter(|it| it.code == "fence-race" || it.code == "runs-twice").map(|it| (it.code, it.severity)).next()
    };
    let device = |parameters: &str| format!("primitive power stonith:fence_x params {parameters}");
    assert_eq!(found(2, POWER), Some(("fence-race", Severity::Warning)));
    assert_eq!(found(2, &device("pcmk_delay_max=30")), Some(("fence-race", Severity::Notice)));
    assert_eq!(found(2, UNFENCED), Some(("runs-twice", Severity::Warning)));
    assert_eq!(found(3, &format!("{UNFENCED} no-quorum-policy=freeze")), Some(("runs-twice", Severity::Warning)));
    assert_eq!([found(2, &device("pcmk_delay_base=a:10")), found(3, POWER), found(3, UNFENCED)], [None, None, None]);
}

#[test]
fn with_no_status_a_split_meets_a_running_cluster() {
    let mut session = open(&[&cluster(
        2,
        &format!("{POWER}rsc_defaults priority=1\nproperty priority-fencing-delay=15\nlocation with power 100: a"),
    )]);
    session.what_if(&changes("split a")).unwrap();
    let outcomes = session.summary().unwrap().split.unwrap().outcomes;
    assert_eq!(outcomes.iter().map(|it| it.headline.as_str()).collect::<Vec<_>>(), ["b is fenced by a; a lives on."]);
}

#[test]
fn the_loser_of_a_race_is_told_the_delays() {
    let session = after(&[&cluster(2, "primitive power stonith:fence_x params pcmk_delay_base=a:10")], "split a");
    let explanation = session.explain("b", None).unwrap();
    let race = &explanation.evidence.last().unwrap().because;
    assert_eq!(
        race.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(),
        ["The side of a would fence b at once.", "The side of b would fence a after a delay of 10 s."]
    );
}

#[test]
fn the_sides_of_a_network_are_limited() {
    let limit = base::limits::SIDES;
    let nodes: String = (0..=limit.most).map(|id| format!("node {}: n{id}\n", id + 1)).collect();
    let mut session = open(&[&format!("{nodes}primitive web Dummy\nproperty stonith-enabled=false\n")]);
    let splits: Vec<Change> = (0..limit.most).map(|id| Change::Split { nodes: vec![format!("n{id}")] }).collect();
    session.what_if(&splits[1..]).unwrap();
    assert!(session.what_if(&splits).unwrap_err().findings[0].message.ends_with(limit.what));
}

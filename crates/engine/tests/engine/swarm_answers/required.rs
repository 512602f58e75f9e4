//! Requirements of a swarm.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;
use swarm::answers::placement::{Placement, Scope};
use swarm::schedule::guarantee::Guarantees;
use swarm::schedule::survey::{every_outcome, sampled};
use swarm::schedule::world::World;

use super::properties::placement;
use super::*;
use crate::testing::Throws;

fn tested_with(session: &Session, options: &TestOptions) -> TestReport {
    session.test(options, &mut |_| ControlFlow::Continue(())).unwrap()
}

fn options(requirements: &[impl AsRef<str>], depth: usize) -> TestOptions {
    let requirements = requirements.iter().map(|text| text.as_ref().to_owned()).collect();
    TestOptions { requirements, depth: Some(depth), ..TestOptions::default() }
}

fn judged(session: &Session, requirement: &str, depth: usize) -> Judgement {
    tested_with(session, &options(&[requirement], depth)).requirements.remove(0)
}

/// The first counterexample, or else the ruling.
fn verdict(session: &Session, requirement: &str, depth: usize) -> String {
    let judgement = judged(session, requirement, depth);
    judgement.counterexamples.first().map_or_else(|| judgement.ruling.label().to_owned(), |it| it.headline.clone())
}

const THREE: &str = "a manager zone=east, b manager zone=east, c manager zone=west";

#[test]
fn a_task_with_nowhere_to_go_is_a_counterexample_with_its_cause_and_a_fix() {
    let session = cluster(THREE, &["web --replicas 3 --replicas-max-per-node 1"]);
    assert_eq!(verdict(&session, "web runs >= 2", 1), "holds");
    let judgement = judged(&session, "web runs >= 3", 1);
    let first = &judgement.counterexamples[0];
    assert_eq!(
        (&*first.flags, &first.alike, first.is_by_chance),
        ("--node-fail a", &vec!["b".into(), "c".into()], false)
    );
    assert!(first.cause.headline.contains("limit of 1 per node"), "{}", first.cause.headline);
    assert_eq!(judgement.fix.unwrap().changes, [Change::MaxPerNode { service: "web".into(), tasks: 2 }]);
}

#[test]
fn without_a_majority_of_managers_nothing_is_replaced() {
    let session = cluster("a manager, b, c, d", &["db", "web --replicas 2"]);
    assert_eq!(verdict(&session, "web runs", 1), "holds");
    assert_eq!(verdict(&session, "quorum", 1), "If a crashes, there is no quorum.");
    let judgement = judged(&session, "db runs", 1);
    assert_eq!(judgement.counterexamples[0].headline, "If a crashes, it can happen that db does not run.");
    assert_eq!(judgement.fix.unwrap().text, "b becomes a manager and c becomes a manager");
    let replayed = after(session, &judgement.counterexamples[0].changes);
    assert_eq!(run(&replayed, "db").running, 0);
}

#[test]
fn a_site_is_lost_as_a_whole() {
    let session = cluster(THREE, &["web --replicas 3"]);
    let by_zone = TestOptions { by: Some("zone".into()), ..options(&["quorum", "web runs"], 1) };
    let [quorum, web] = &tested_with(&session, &by_zone).requirements[..] else { panic!() };
    assert_eq!(quorum.counterexamples[0].headline, "If zone=east is lost, there is no quorum.");
    assert_eq!((&*quorum.counterexamples[0].flags, web.ruling), ("--node-fail a --node-fail b", Ruling::Holds));
}

#[test]
fn a_failed_task_is_replaced_as_its_restart_policy_says() {
    let session = cluster(THREE, &["once --restart-max-attempts 1", "always"]);
    let failures = TestOptions { events: vec![EventKind::Fail], ..options(&["once runs", "always runs"], 3) };
    let [once, always] = &tested_with(&session, &failures).requirements[..] else { panic!() };
    assert_eq!((&*once.counterexamples[0].flags, always.ruling), ("--fail once --then --fail once", Ruling::Holds));
    assert!(once.counterexamples[0].cause.headline.contains("max_attempts"));
}

#[test]
fn where_a_service_runs_is_asked_by_label_node_or_constraint_key() {
    let session =
        cluster("a manager zone=east, b manager zone=east, c manager, d", &["web --constraint node.labels.zone==east"]);
    for requirement in ["web on zone=east", "web on node.labels.zone=EAST", "web on node.role=manager"] {
        assert_eq!(verdict(&session, requirement, 2), "holds");
    }
    assert_eq!(verdict(&session, "web on a", 0), "With no event at all, it can happen that web is on b.");
}

#[test]
fn a_host_port_keeps_services_apart_and_a_global_service_is_everywhere() {
    let port = "-p mode=host,target=80,published=80";
    let session = cluster(THREE, &[&format!("x {port}"), &format!("y {port}"), "log --mode global"]);
    assert_eq!([verdict(&session, "x apart from y", 2), verdict(&session, "x with log", 1)], ["holds"; 2]);
    assert_eq!(judged(&session, "log with x", 0).ruling, Ruling::Broken);
}

#[test]
fn what_rests_on_a_missing_fact_is_undecided() {
    let services = commands(&["big --reserve-memory 1G", "small --replicas 2"]);
    let session = open(&[crate::pastes::NODE_LS, &services]);
    let judgement = judged(&session, "big runs", 0);
    assert!(judgement.ruling == Ruling::Undecided && judgement.doubts[0].contains("how much room"), "{judgement:?}");
    assert_eq!(verdict(&session, "small runs >= 2", 0), "holds");
    assert_eq!(judged(&open(&[&services]), "small runs", 1).ruling, Ruling::Undecided);
}

#[test]
fn the_built_in_requirements_cover_what_runs_in_any_outcome_and_name_the_rest() {
    let report = tested_with(&example!("crowded-out"), &TestOptions::default());
    assert!(report.requirements.iter().any(|it| (&*it.text, it.ruling) == ("db runs", Ruling::Broken)), "{report:?}");
    let report = tested_with(&cluster(THREE, &["web", "db --constraint node.labels.a==b"]), &TestOptions::default());
    assert!(report.assumptions.iter().any(|it| it.text.ends_with("must keep running: db.")), "{report:?}");
    assert_eq!(tested_with(&open(&[&nodes(THREE)]), &TestOptions::default()).ruling, Ruling::Undecided);
}

#[test]
fn a_task_that_an_update_spares_on_a_paused_node_is_judged_there() {
    let tasks = task_table(&[("web.1", "b"), ("web.2", "c")]);
    let services = commands(&["web --replicas 2 --constraint node.labels.zone==east"]);
    let session = open(&[&nodes("a manager zone=east, b zone=west pause, c zone=west"), &services, &tasks]);
    assert_eq!(verdict(&session, "web on zone=east", 0), "With no event at all, web is on b, which has zone=west.");
}

/// Twelve nodes in three zones, and twenty services that reserve a third of them.
fn medium(managers: usize) -> Session {
    let node =
        |number: usize| format!("n{number} zone=z{} {}", number % 3, if number < managers { "manager" } else { "16G" });
    let flags =
        ["", "--placement-pref spread=node.labels.zone", "--replicas-max-per-node 1", "--constraint node.role==worker"];
    let service = |number: usize| {
        let (replicas, memory) = (2 + number % 4, 256 << (number % 3));
        format!("s{number} --replicas {replicas} --reserve-cpu 0.25 --reserve-memory {memory}M {}", flags[number / 5])
    };
    let services: Vec<String> = (0..20).map(service).chain(["log --mode global".to_owned()]).collect();
    open(&[&nodes(&(0..12).map(node).join(",")), &commands(&services)])
}

#[test]
fn a_swarm_with_too_many_outcomes_to_try_is_still_decided() {
    let whole: Vec<String> = (0..20).map(|number| format!("s{number} runs >= {}", 2 + number % 4)).collect();
    assert_eq!(tested_with(&medium(3), &options(&whole, 1)).ruling, Ruling::Holds);
    assert_eq!(tested_with(&medium(1), &options(&[""], 1)).ruling, Ruling::Holds);
    assert_eq!(judged(&medium(1), "s0 runs >= 2", 1).ruling, Ruling::Broken);
}

#[test]
fn drawn_outcomes_are_never_a_pass() {
    // The second of these prefers the emptier node, which no bound shows.
    let mut services: Vec<String> = (0..16).map(|number| format!("s{number} --constraint node.hostname!=b")).collect();
    services.push("last --constraint node.labels.zone==east".into());
    let stack = (0..16).map(|number| format!("  t{number}: {{image: i}}\n")).collect::<String>();
    let session = open(&[&nodes(THREE), &commands(&services), &format!("services:\n{stack}")]);
    let judgement = judged(&session, "last on b", 0);
    assert!(judgement.ruling == Ruling::Undecided && judgement.doubts[0].contains("too many ways"), "{judgement:?}");
}

/// The nodes, the services, and perhaps the tasks of the first.
fn generate(dice: &mut Rng, most_nodes: usize, most_services: usize) -> Vec<String> {
    let traits: [&[&str]; 4] = [
        &["", "z=a", "z=a", "z=b", "z=c"],
        &["r=1", "r=2"],
        &["", "", "", "", "", "", "", "drain", "pause", "down"],
        &["2G", "4G", "8G"],
    ];
    let names: Vec<String> = (0..dice.usize(3..=most_nodes)).map(|number| format!("n{number}")).collect();
    let managers = [1, 3, 3][dice.usize(..3)];
    let mut describe = |(number, name): (usize, &String)| {
        let role = if number < managers { "manager" } else { "" };
        format!("{name} {role} {}", traits.map(|options| dice.pick(options)).join(" "))
    };
    let described = names.iter().enumerate().map(&mut describe).join(",");
    let flags: [&[&str]; 8] = [
        &[
            "",
            "--replicas 2",
            "--replicas 3",
            "--replicas 5",
            "--replicas 3 --replicas-max-per-node 1",
            "--mode global",
        ],
        &[
            "", "", "", "--constraint node.labels.z!=a", "--constraint node.role==worker",
            "--constraint node.labels.r==1",
        ],
        &["", "--placement-pref spread=node.labels.z"],
        &["", "", "--placement-pref spread=node.labels.r"],
        &["", "--reserve-memory 1G", "--reserve-memory 3G", "--reserve-cpu 1.5 --reserve-memory 512M"],
        &["", "", "", "", "", "-p mode=host,target=1,published=80"],
        &["", "", "", "--restart-condition none", "--restart-max-attempts 1"],
        &["", "", "--update-order start-first", "--update-parallelism 2"],
    ];
    let services: Vec<String> = (0..dice.usize(2..=most_services))
        .map(|index| format!("s{index} {}", flags.map(|options| dice.pick(options)).join(" ")))
        .collect();
    let slots =
        &["s0.1", "s0.2", "s0.3"][..if services[0].contains("global") { 0 } else { dice.usize(..8).saturating_sub(4) }];
    let running: Vec<(&str, &str)> = slots.iter().map(|&slot| (slot, &*names[dice.usize(..names.len())])).collect();
    vec![nodes(&described), commands(&services), task_table(&running)]
}

fn random_change(dice: &mut Rng, placement: &Placement) -> Change {
    let (node, service) = (format!("n{}", dice.usize(placement.nodes())), format!("s{}", dice.usize(..2)));
    match dice.usize(..14) {
        0..4 => Change::NodeFail { node },
        4 => Change::Standby { node },
        5 | 6 => Change::Online { node },
        7 => Change::ResourceFail { resource: service, node: None, operation: Operation::Monitor },
        8 => Change::Scale { service, replicas: dice.u64(..9) },
        9 => Change::ForceUpdate { service },
        10 => Change::ReserveMemory { service, memory: dice.pick(&["512M", "2G"]).into() },
        11 => Change::Constrain { service, constraint: "node.labels.r==2".into() },
        12 => {
            Change::Attribute { node, name: dice.pick(&["z", "r"]).into(), value: Some(dice.pick(&["a", "1"]).into()) }
        }
        _ => Change::AddNode { node: format!("n{}", placement.nodes().len()), like: Some(node) },
    }
}

#[test]
fn every_outcome_is_within_the_bounds() {
    let (mut judged, mut tight) = (0, 0);
    for seed in 0..std::env::var("WHYNODE_SEEDS").map_or(150, |seeds| seeds.parse().unwrap()) {
        let dice = &mut Rng::with_seed(seed);
        let texts = generate(dice, 9, 4);
        let (mut placement, mut changes) = (placement(&texts), Vec::new());
        for _ in 0..4 {
            let worlds = (0..12).map(|luck| sampled(&placement.timeline, luck).finish().unwrap()).collect_vec();
            for (service, bounds) in Guarantees::new(&placement.timeline).services.iter().enumerate() {
                for roster in worlds.iter().map(|world| &world.rosters[service]) {
                    let mut counts = bounds.nodes.iter().zip(&roster.own);
                    let is_within = counts.all(|(range, tasks)| (range.low..=range.high).contains(tasks))
                        && (bounds.running..=bounds.most()).contains(&roster.running);
                    assert!(
                        is_within,
                        "seed {seed}, s{service} after {changes:?}: {:?}, {bounds:?}\n{}",
                        roster.own, texts[1]
                    );
                }
                judged += 1;
                tight += usize::from(worlds.iter().any(|world| world.rosters[service].running == bounds.running));
            }
            let together = (0..dice.usize(1..3)).map(|_| random_change(dice, &placement)).collect_vec();
            if let Ok(next) = placement.after(&together, Scope::OneOutcome) {
                placement = next;
                changes.push(together);
            }
        }
    }
    assert!(tight * 10 > judged * 6, "the fewest tasks were reached for only {tight} of {judged}");
}

/// A requirement, with a plain test of it.
type Plain = (String, Box<dyn Fn(&World) -> bool>);

fn plain_requirements(dice: &mut Rng, nodes: usize) -> Vec<Plain> {
    let tasks = move |world: &World, service: usize, node: usize| world.rosters[service].own[node];
    let (at_least, home) = (dice.u32(1..4), dice.usize(..nodes));
    let everywhere = move |holds: &dyn Fn(usize) -> bool| (0..nodes).all(holds);
    vec![
        ("s0 runs".into(), Box::new(|world| world.rosters[0].running > 0)),
        (format!("s1 runs >= {at_least}"), Box::new(move |world| world.rosters[1].running >= at_least)),
        (
            "s0 with s1".into(),
            Box::new(move |it| everywhere(&|node| tasks(it, 0, node) == 0 || tasks(it, 1, node) > 0)),
        ),
        (
            "s0 apart from s1".into(),
            Box::new(move |it| everywhere(&|node| tasks(it, 0, node) * tasks(it, 1, node) == 0)),
        ),
        ("s1 apart from s1".into(), Box::new(move |it| everywhere(&|node| tasks(it, 1, node) < 2))),
        (format!("s0 on n{home}"), Box::new(move |it| everywhere(&|node| node == home || tasks(it, 0, node) == 0))),
    ]
}

/// With no bounds and no symmetry: for each requirement, the fewest events that break it.
fn plain_search(start: Placement, requirements: &[Plain], depth: usize) -> Option<Vec<Option<usize>>> {
    let mut events = Vec::new();
    for node in &start.cluster.nodes {
        let name = || node.name.to_string();
        events.extend([Change::NodeFail { node: name() }, Change::Standby { node: name() }]);
        if node.availability == swarm::model::node::Availability::Active {
            events.push(Change::Online { node: name() });
        }
    }
    let failure =
        |name: &str| Change::ResourceFail { resource: name.into(), node: None, operation: Operation::Monitor };
    events.extend(start.services().map(|placed| failure(placed.name())));
    let marks = start.nodes().map(|node| node as u64).collect_vec();
    let (mut level, mut shortest) = (vec![start], vec![None; requirements.len()]);
    for length in 0..=depth {
        for placement in &level {
            let worlds = every_outcome(&placement.timeline, &marks)?;
            for ((_, holds), shortest) in requirements.iter().zip(&mut shortest) {
                *shortest = shortest.or((!worlds.iter().all(holds)).then_some(length));
            }
        }
        let steps = level.iter().filter(|_| length < depth).cartesian_product(&events);
        level =
            steps.filter_map(|(from, event)| from.after(std::slice::from_ref(event), Scope::OneOutcome).ok()).collect();
    }
    Some(shortest)
}

#[test]
fn the_search_agrees_with_a_plain_one_and_each_counterexample_replays() {
    let (mut lengths, mut replayed) = (Vec::new(), 0);
    for seed in 0..std::env::var("WHYNODE_SEEDS").map_or(18, |seeds| seeds.parse::<u64>().unwrap() / 20) {
        let dice = &mut Rng::with_seed(seed);
        let (texts, depth) = (generate(dice, 4, 2), if seed % 6 == 0 { 2 } else { 1 });
        let start = placement(&texts);
        let requirements = plain_requirements(dice, start.nodes().len());
        let Some(shortest) = plain_search(placement(&texts), &requirements, depth) else { continue };
        let session = open(&texts.iter().map(String::as_str).collect_vec());
        let report = tested_with(&session, &options(&requirements.iter().map(|it| &it.0).collect_vec(), depth));
        for ((judgement, (text, holds)), shortest) in report.requirements.iter().zip(&requirements).zip(shortest) {
            let ruling = if shortest.is_some() { Ruling::Broken } else { Ruling::Holds };
            assert_eq!(judgement.ruling, ruling, "seed {seed}: {judgement:?}\n{}", texts[1]);
            for each in &judgement.counterexamples {
                assert_eq!(Some(each.events.len()), shortest, "seed {seed}: {text}");
                assert!(!holds(&start.after(&each.changes, Scope::OneOutcome).unwrap().world), "seed {seed}: {each:?}");
                replayed += 1;
            }
            if let Some(fix) = &judgement.fix {
                let fixed = plain_search(start.after(&fix.changes, Scope::OneOutcome).unwrap(), &requirements, depth);
                let position = requirements.iter().position(|it| it.0 == *text).unwrap();
                assert!(fixed.is_none_or(|shortest| shortest[position].is_none()), "seed {seed}: {fix:?}");
            }
            lengths.push(shortest);
        }
    }
    let seen = lengths.into_iter().counts();
    assert!(seen.len() >= 3 && seen[&None] > 8 && seen[&Some(1)] > 8 && replayed > 40, "{seen:?}, {replayed}");
}

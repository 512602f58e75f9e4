//! What must be true of the search on any cluster.

use ::requirements::{Model, Scene, Scope};
use fastrand::Rng;
use input::requirement::{Demand, Promotion, Subject, Whereabouts};
use pacemaker_answers::requirements::PacemakerModel;
use pacemaker_simulate::world::World;
use report::{EventKind, TableQuery};
use rustc_hash::FxHashMap;

use super::exhaustive::{holds, shortest};
use super::{asking, run};
use crate::testing::{TestCib, Throws, clone, group, meta, primitive};

const NODES: [&str; 3] = ["alder", "birch", "cedar"];

/// With the names of its top-level resources.
fn small_cluster(dice: &mut Rng, resources: usize) -> (TestCib, Vec<String>) {
    let nodes = &NODES[..if dice.one_in(3) { 2 } else { 3 }];
    let defaults =
        ["", "resource-stickiness=100", "resource-stickiness=100", "resource-stickiness=1 migration-threshold=2"];
    let mut cib = TestCib::new(nodes).defaults(dice.pick(&defaults));
    cib = cib.option("no-quorum-policy", dice.pick(&["stop", "stop", "ignore", "freeze"]));
    if !dice.one_in(3) {
        cib = cib.with_fencing();
    }
    let mut names: Vec<String> = Vec::new();
    for id in (0..resources).map(|number| format!("r{number}")) {
        let on_fail = dice.pick(&["restart", "restart", "restart", "standby", "fence", "block", "stop", "ignore"]);
        let monitor =
            format!(r#"<operations><op id="?" name="monitor" interval="10s" on-fail="{on_fail}"/></operations>"#);
        let stateful =
            clone(&id, "promotable=true").replace(r#""test" type="Agent""#, r#""pacemaker" type="Stateful""#);
        let (xml, name) = match dice.usize(..7) {
            0 => (group(&id, &[&format!("{id}a"), &format!("{id}b")], ""), id),
            1 => (clone(&id, "interleave=true"), format!("{id}-clone")),
            2 => (stateful, format!("{id}-promotable-clone")),
            _ => (primitive(&id, &(monitor + &meta(dice.pick(&["", "", "priority=5", "critical=false"])))), id),
        };
        cib = cib.resource(xml.replace(&format!("\"{}\"", name.replace("-promotable", "")), &format!("\"{name}\"")));
        for node in nodes {
            if dice.one_in(3) {
                cib = cib.location(&name, node, dice.pick(&["-INFINITY", "500", "50"]));
            }
        }
        if !names.is_empty() && dice.one_in(3) && !name.ends_with("-clone") {
            cib = cib.colocation(&name, &dice.pick(&names), dice.pick(&["INFINITY", "-INFINITY", "200", "-200"]), "");
        }
        if !names.is_empty() && dice.one_in(3) {
            cib = cib.order(&dice.pick(&names), &name, "");
        }
        names.push(name);
    }
    (cib, names)
}

fn demands(dice: &mut Rng, names: &[String]) -> Vec<Demand> {
    let mut demands = vec![Demand::Quorum, Demand::NothingRunsTwice];
    for name in names {
        let role = Some(Promotion::Promoted).filter(|_| name.contains("promotable"));
        let (subject, other) = (Subject::new(name.as_str(), role), Subject::new(dice.pick(names), None));
        demands.push(Demand::Runs { subject: subject.clone(), at_least: 1 });
        demands.push(Demand::On(subject.clone(), Whereabouts::Node(dice.pick(&NODES[..2]).into())));
        if subject.name != other.name {
            demands.extend([Demand::With(subject.clone(), other.clone()), Demand::Apart(subject, other)]);
        }
    }
    demands
}

/// Each demand is also searched alone, since the fewer are watched, the more steps are spared.
fn agrees_with_the_plain_search(seeds: std::ops::Range<u64>, resources: usize, depth: usize) -> [usize; 4] {
    let mut lengths = [0; 4];
    for seed in seeds {
        let dice = &mut Rng::with_seed(seed);
        let (cib, names) = small_cluster(dice, resources);
        let (demands, session) = (demands(dice, &names), cib.session());
        let expected = shortest(World::from(cib.situation()), &demands, depth);
        let lines: Vec<String> = demands.iter().map(Demand::to_string).collect();
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let (together, one) = (run(&session, &asking(&lines, depth, &[])), dice.usize(..lines.len()));
        let alone = run(&session, &asking(&lines[one..=one], depth, &[]));
        for (at, judgement) in together.requirements.iter().enumerate().chain([(one, &alone.requirements[0])]) {
            let found = judgement.counterexamples.first().map(|it| it.events.len());
            assert_eq!(found, expected[at], "seed {seed}: {judgement:#?}");
            lengths[found.unwrap_or(3)] += 1;
            for counterexample in &judgement.counterexamples {
                assert_eq!(Some(counterexample.events.len()), found, "seed {seed}");
                let endings = World::from(cib.situation()).endings(&counterexample.changes).unwrap();
                assert!(
                    matches!(&endings[..], [only] if !holds(&demands[at], only)),
                    "seed {seed}: {counterexample:#?}"
                );
                assert!(!counterexample.cause.headline.is_empty(), "seed {seed}: {counterexample:#?}");
            }
        }
    }
    lengths
}

#[test]
fn counterexamples_of_one_event_replay_and_none_is_missed() {
    let [at_start, after_one, _, never] = agrees_with_the_plain_search(0..25, 4, 1);
    assert!(at_start > 20 && after_one > 20 && never > 20);
}

#[test]
fn counterexamples_of_two_events_replay_and_none_is_shorter() {
    let [_, _, after_two, never] = agrees_with_the_plain_search(100..106, 2, 2);
    assert!(after_two > 3 && never > 3);
}

#[test]
fn the_table_shows_what_a_counterexample_says() {
    let mut shown = 0;
    for seed in 0..15 {
        let (cib, _) = small_cluster(&mut Rng::with_seed(seed), 3);
        let mut session = cib.session();
        let report = run(&session, &asking(&[], 1, &[EventKind::Crash, EventKind::Split, EventKind::Standby]));
        for counterexample in report.requirements.iter().flat_map(|it| &it.counterexamples) {
            let Some(name) = counterexample.violation.strip_suffix(" does not run") else { continue };
            session.what_if(&counterexample.changes).unwrap();
            let table = session.table(&TableQuery::whole()).unwrap();
            let rows = table.rows.iter().filter(|row| row.name.starts_with(name) && row.fold == report::Fold::Leaf);
            let runs = |row: &report::Row| {
                row.cells.iter().zip(&table.columns).any(|(cell, column)| cell.current && column.unavailable.is_none())
            };
            assert!(rows.clone().count() == 0 || !rows.clone().all(runs), "seed {seed}: {counterexample:#?}");
            shown += rows.count();
        }
    }
    assert!(shown > 5);
}

fn successors(scene: &dyn Scene, scope: &Scope) -> Vec<(String, Box<dyn Scene>)> {
    let of_event = |event: ::requirements::Event| {
        scene.after(&event).unwrap().arrivals.into_iter().map(move |it| (event.text.clone(), it.scene))
    };
    scene.events(scope).into_iter().flat_map(of_event).collect()
}

fn usual_scope() -> Scope {
    Scope { depth: 2, kinds: EventKind::USUAL.to_vec(), site_attribute: "site".into() }
}

#[test]
fn states_that_are_merged_have_the_same_successors() {
    let (scope, mut merged) = (usual_scope(), 0);
    for seed in 200..212 {
        let situation = small_cluster(&mut Rng::with_seed(seed), 3).0.situation();
        let start = PacemakerModel::new(&situation, &[]).unwrap().start(&[]).unwrap().arrivals.remove(0).scene;
        let future = |scene: &dyn Scene| {
            successors(scene, &scope).into_iter().map(|(event, it)| (event, it.fingerprint())).collect::<Vec<_>>()
        };
        let mut first = FxHashMap::default();
        for (event, scene) in successors(&*start, &scope).into_iter().chain([("nothing".into(), start)]) {
            if let Some(twin) = first.get(&scene.fingerprint()).map(Box::as_ref) {
                assert_eq!(future(twin), future(&*scene), "seed {seed}, after {event}");
                merged += 1;
            } else {
                first.insert(scene.fingerprint(), scene);
            }
        }
    }
    assert!(merged > 20);
}

#[test]
fn a_step_that_is_spared_changes_nothing_that_is_watched() {
    let (scope, mut spared) = (usual_scope(), 0);
    for seed in 300..340 {
        let dice = &mut Rng::with_seed(seed);
        let (cib, names) = small_cluster(dice, 5);
        let situation = cib.situation();
        let mut scene = PacemakerModel::new(&situation, &[]).unwrap().start(&[]).unwrap().arrivals.remove(0).scene;
        if dice.bool() {
            scene = scene.after(&dice.pick(&scene.events(&scope))).unwrap().arrivals.remove(0).scene;
        }
        let (watched, events) = (dice.pick(&names), scene.events(&scope));
        let view = |scene: &dyn Scene| (scene.instances(&watched), scene.lack_of_quorum(), scene.doubled());
        for (event, _) in events.iter().zip(scene.harmless(&events, &[&watched])).filter(|(_, is_spared)| *is_spared) {
            for arrival in scene.after(event).unwrap().arrivals {
                assert_eq!(view(&*arrival.scene), view(&*scene), "seed {seed}: {} bears on {watched}", event.text);
                spared += 1;
            }
        }
    }
    assert!(spared > 50);
}

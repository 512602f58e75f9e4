//! Seeded tests on generated clusters.

use fastrand::Rng;
use input::Input;
use swarm::answers::placement::{Placement, Scope};
use swarm::schedule::range::Basis;
use swarm::schedule::survey::sampled;

use super::*;
use crate::testing::Throws;

/// A cluster's nodes, services and running tasks.
fn generate(seed: u64) -> [String; 3] {
    let dice = &mut Rng::with_seed(seed);
    let traits: [&[&str]; 5] = [
        &["", "z=a", "z=a", "z=b", "z=c"],
        &["", "r=1", "r=2"],
        &["", "", "", "", "", "drain", "pause"],
        &["2G", "4G", "8G"],
        &["", "", "manager"],
    ];
    let names = &["n0", "n1", "n2", "n3", "n4", "n5"][..2 + dice.usize(..5)];
    let described: Vec<String> =
        names.iter().map(|name| format!("{name} {}", traits.map(|options| dice.pick(options)).join(" "))).collect();
    let flags: [&[&str]; 6] = [
        &[
            "",
            "--replicas 2",
            "--replicas 3",
            "--replicas 5",
            "--replicas 7 --replicas-max-per-node 2",
            "--mode global",
        ],
        &["", "", "--constraint node.labels.z!=a", "--constraint node.role==worker", "--constraint node.labels.r==1"],
        &["", "--placement-pref spread=node.labels.z"],
        &["", "", "--placement-pref spread=node.labels.r"],
        &["", "--reserve-memory 1G", "--reserve-memory 3G"],
        &["", "", "", "", "-p mode=host,target=1,published=80"],
    ];
    let services: Vec<String> = (0..=dice.usize(..3))
        .map(|index| format!("s{index} {}", flags.map(|options| dice.pick(options)).join(" ")))
        .collect();
    let slots = &["s0.1", "s0.2", "s0.3"][..dice.usize(..6).saturating_sub(2)];
    let running: Vec<(&str, &str)> = slots.iter().map(|&slot| (slot, dice.pick(names))).collect();
    [nodes(&described.join(",")), commands(&services), task_table(&running)]
}

fn session(texts: &[String]) -> Session {
    open(&texts.iter().map(String::as_str).collect::<Vec<_>>())
}

pub(super) fn placement(texts: &[String]) -> Placement {
    let Ok(Input::Swarm(sources, _)) = input::load(&texts.iter().map(String::as_str).collect::<Vec<_>>()) else {
        panic!()
    };
    let reading = swarm::read::read(&sources, &[], &Options::default()).unwrap();
    Placement::new(reading.cluster, reading.script, Scope::AllOutcomes).unwrap()
}

/// The exhaustive search takes short cuts that a plain run with dice does not, so each checks the other.
#[test]
fn exact_ranges_are_those_that_random_runs_reach() {
    let mut varying = 0;
    for seed in 0..120 {
        let placement = placement(&generate(seed));
        if placement.services().any(|placed| placed.ranges().basis != Basis::Exact) {
            continue;
        }
        let expected: Vec<Vec<[u32; 2]>> = placement
            .services()
            .map(|placed| placed.ranges().nodes.iter().map(|range| range.ends()).collect())
            .collect();
        let mut seen = vec![vec![[u32::MAX, 0]; placement.nodes().len()]; expected.len()];
        for run in 0..20_000 {
            let world = sampled(&placement.timeline, run).finish().unwrap();
            for (seen, &tasks) in seen.iter_mut().flatten().zip(world.rosters.iter().flat_map(|roster| &roster.own)) {
                *seen = [seen[0].min(tasks), seen[1].max(tasks)];
            }
            if run >= 100 && seen == expected {
                break;
            }
        }
        assert_eq!(seen, expected, "seed {seed}");
        varying += usize::from(expected.iter().flatten().any(|[low, high]| low != high));
    }
    assert!(varying > 30, "only {varying} clusters left anything to luck");
}

#[test]
fn a_node_list_never_contradicts_the_inspection() {
    for seed in 0..80 {
        let [inspected, services, tasks] = generate(seed);
        let row = |node: &Value| {
            let manager = if node["ManagerStatus"].is_null() { "" } else { "Reachable" };
            let (hostname, availability) = (&node["Description"]["Hostname"], &node["Spec"]["Availability"]);
            json!({"ID": node["ID"], "Hostname": hostname, "Status": "Ready", "Availability": availability, "ManagerStatus": manager}).to_string() + "\n"
        };
        let listed: String = serde_json::from_str::<Vec<Value>>(&inspected).unwrap().iter().map(row).collect();
        // Whether a running task still meets its constraints, and fits its node, is taken on trust.
        let misfits = codes(&open(&[&inspected, &services, &tasks])).contains(&"swarm-tasks-replaced");
        let is_constrained = services.lines().next().unwrap().contains("--constraint");
        let tasks = if misfits || is_constrained { task_table(&[]) } else { tasks };
        let [full, partial] =
            [inspected, listed].map(|nodes| open(&[&nodes, &services, &tasks]).placement().unwrap().services);
        for (full, partial) in full.iter().zip(&partial) {
            let covers = |wide: [u32; 2], narrow: [u32; 2]| wide[0] <= narrow[0] && narrow[1] <= wide[1];
            assert!(covers(partial.running_range, full.running_range), "seed {seed}: {}", full.name);
            for (known, guessed) in full.nodes.iter().zip(&partial.nodes) {
                assert!(covers(guessed.range, known.range), "seed {seed}: {known:?} {guessed:?}");
                assert!(
                    guessed.fails.iter().all(|filter| known.fails.contains(filter)),
                    "seed {seed}: {known:?} {guessed:?}"
                );
                let is_told = |filter| guessed.fails.contains(filter) || guessed.unknown.contains(filter);
                assert!(known.fails.iter().all(is_told), "seed {seed}: {known:?} {guessed:?}");
            }
        }
    }
}

#[test]
fn every_offered_fix_works() {
    let mut offered = 0;
    for seed in 0..25 {
        let texts = generate(seed);
        let (mut session, placement) = (session(&texts), placement(&texts));
        let (service, node) = (placement.cluster.services.len() - 1, seed as usize % placement.nodes().len());
        let (name, host) = (format!("s{service}"), format!("n{node}"));
        for fix in session.fixes(&name, &host).unwrap().fixes {
            session.what_if(&fix.changes).unwrap();
            assert!(run(&session, &name).nodes[node].tasks > 0, "seed {seed}: {}", fix.text);
            // Again with dice that the search never threw.
            let fixed = placement.after(&fix.changes, Scope::OneOutcome).unwrap();
            for luck in 5000..5010 {
                let world = sampled(&fixed.timeline, luck).finish().unwrap();
                assert!(world.rosters[service].own[node] > 0, "seed {seed}: {}", fix.text);
            }
            offered += 1;
        }
    }
    assert!(offered > 15, "only {offered} fixes were offered");
}

#[test]
fn without_the_named_causes_a_ban_is_gone() {
    let mut lifted = 0;
    for seed in 0..60 {
        let [nodes, services, _] = generate(seed);
        let mut session = open(&[&nodes, services.lines().next().unwrap()]);
        let Some(node) = run(&session, "s0").nodes.iter().position(|node| !node.fails.is_empty()) else { continue };
        let evidence = session.explain("s0", Some(&format!("n{node}"))).unwrap().evidence;
        let undone: Vec<Change> = evidence.into_iter().filter_map(|cause| cause.undo).collect();
        for kept in 0..=undone.len() {
            let changes: Vec<Change> = undone
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != kept)
                .map(|(_, change)| change.clone())
                .collect();
            session.what_if(&changes).unwrap();
            assert_eq!(
                run(&session, "s0").nodes[node].fails.is_empty(),
                kept == undone.len(),
                "seed {seed}: {changes:?}"
            );
        }
        lifted += 1;
    }
    assert!(lifted > 20, "only {lifted} bans were tried");
}

#[test]
fn a_cell_of_the_sweep_is_what_its_replay_shows_unless_it_is_marked_as_chance() {
    let (mut certain, mut by_chance) = (0, 0);
    for seed in 0..40 {
        let mut session = session(&generate(seed));
        let (options, before) = (SweepOptions { pairs: true, ..SweepOptions::default() }, session.placement().unwrap());
        let scenario = Rng::with_seed(seed).pick(&session.sweep(&options).unwrap().scenarios);
        let aftermath = session.aftermath(&scenario, &options).unwrap();
        session.what_if(&aftermath.replay).unwrap();
        let services = before.services.iter().zip(session.placement().unwrap().services);
        for (old, new) in services.filter(|(old, _)| old.running > 0) {
            let is_hit =
                old.nodes.iter().any(|node| node.tasks > 0 && scenario.nodes.iter().any(|it| *it == *node.name));
            let shown = match new.running {
                _ if !is_hit => Fate::Stays,
                0 => Fate::Lost,
                running if running < old.running => Fate::Degraded,
                _ => Fate::Moves,
            };
            let cell = aftermath.impacts.iter().find(|it| it.name == old.name).map_or(Fate::Stays, |it| it.fate);
            if aftermath.by_chance.contains(&old.name) {
                let rank =
                    |fate| [Fate::Stays, Fate::Moves, Fate::Degraded, Fate::Lost].iter().position(|it| *it == fate);
                assert!(rank(cell) > rank(shown), "seed {seed}: {}", old.name);
                assert!(cell != Fate::Lost || new.running_range[0] == 0, "seed {seed}: {}", old.name);
                by_chance += 1;
            } else {
                assert_eq!(cell, shown, "seed {seed}: {}", old.name);
                certain += 1;
            }
        }
    }
    assert!(certain > 30 && by_chance > 2, "{certain} cells were certain, and {by_chance} by chance");
}

#[test]
fn every_offer_can_be_applied() {
    let in_effect = [vec![], vec![Change::NodeFail { node: "n0".into() }]];
    let tried =
        (0..8).map(|seed| crate::offers::try_every_offer(session(&generate(seed)), &in_effect[seed as usize % 2]));
    assert!(tried.sum::<usize>() > 150);
}

#[test]
fn damaged_input_is_answered_or_refused_with_a_message() {
    let stack = include_str!("../../../../../examples/swarm/crowded-out/stack.yml");
    let scraps = [
        "-1", "9223372036854775807", "1e99", "0", "é", "\"", "'", "[", "}", "$", "${", "\\", "&a ", "*a", "<<: ", "\n",
        "\t", ":", "  ", "==",
    ];
    let (mut answered, mut refused) = (0, 0);
    for seed in 0..250 {
        let dice = &mut Rng::with_seed(seed);
        let mut texts = generate(seed % 20).to_vec();
        texts.push(stack.to_owned());
        let text = &mut texts[dice.usize(..4)];
        let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        let at = if dice.usize(..2) == 0 && !digits.is_empty() {
            digits[dice.usize(..digits.len())]
        } else {
            dice.usize(..text.len())
        };
        text.replace_range(at..(at + dice.usize(..3)).min(text.len()), dice.pick(&scraps));
        let options = Options { no_ranges: seed % 8 > 0, ..Options::default() };
        match open_with(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &options) {
            Ok(session) => {
                ask_everything(&session);
                answered += 1;
            }
            Err(refusal) => {
                assert!(refusal.findings[0].place.is_some(), "seed {seed}: {refusal}");
                refused += 1;
            }
        }
    }
    assert!(answered > 40 && refused > 40, "{answered} answered, {refused} refused");
}

fn ask_everything(session: &Session) {
    let inventory = session.inventory().unwrap();
    assert_eq!(session.placement().unwrap().services.len(), inventory.resources.len());
    assert!(!session.summary().unwrap().headline.is_empty() && session.check().is_ok());
    for kind in [TableKind::Placement, TableKind::Filters, TableKind::Reservations, TableKind::Spread] {
        let table = session.table(&TableQuery { kind, ..TableQuery::default() }).unwrap();
        assert!(table.rows.iter().all(|row| row.cells.len() == table.columns.len()));
    }
    for name in &inventory.resources {
        assert!(session.rollout(Some(name)).unwrap().headline.ends_with('.'));
        for node in [None, inventory.nodes.first().map(|node| node.name.as_str())] {
            assert!(session.explain(name, node).unwrap().headline.ends_with('.'));
        }
    }
}

//! Seeded tests on generated swarms with a history of commands.

use fastrand::Rng;
use swarm::answers::placement::Placement;
use swarm::model::volume::{Sharing, VolumeScope};
use swarm::schedule::range::Basis;
use swarm::schedule::survey::sampled;
use swarm::schedule::world::World;

use super::properties::placement;
use super::*;
use crate::testing::Throws;

/// The nodes, the volumes, and a script that creates services and then changes them and the nodes.
fn generate(seed: u64) -> Vec<String> {
    let dice = &mut Rng::with_seed(seed);
    let names = &["n0", "n1", "n2", "n3"][..2 + dice.usize(..3)];
    let traits: [&[&str]; 3] = [&["z=a", "z=a", "z=b"], &["2G", "4G", "8G"], &["", "csi=east", "csi=west"]];
    let described: Vec<String> =
        names.iter().map(|name| format!("{name} {}", traits.map(|options| dice.pick(options)).join(" "))).collect();
    let modes: [&[&str]; 3] = [&["single", "multi"], &["none", "onewriter", "all", "readonly"], &["", "zone=east"]];
    let described_volumes =
        ["v0", "v1"].map(|name| format!("{name} group=g {}", modes.map(|it| dice.pick(it)).join(" ")));
    let flags: [&[&str]; 7] = [
        &["", "--replicas 2", "--replicas 3", "--replicas 3 --replicas-max-per-node 2", "--mode global"],
        &["", "--reserve-memory 1G", "--reserve-memory 3G"],
        &["", "", "", "-p mode=host,target=1,published=80"],
        &["", "--update-order start-first"],
        &["", "", "--update-parallelism 2", "--update-parallelism 0"],
        &["", "", "", "--restart-condition none", "--restart-max-attempts 1"],
        &[
            "",
            "",
            "",
            "--mount type=cluster,source=v0,target=/d",
            "--mount type=cluster,source=v0,target=/d,readonly",
            "--mount type=cluster,source=group:g,target=/d",
        ],
    ];
    let services: Vec<String> = (0..=dice.usize(..2))
        .map(|index| format!("s{index} {}", flags.map(|options| dice.pick(options)).join(" ")))
        .collect();
    let mut script = commands(&services);
    for turn in 0..=dice.usize(..4) {
        let (service, node) = (dice.usize(..services.len()), dice.pick(names));
        let line = match dice.usize(..9) {
            0 | 1 => format!("service update --image image:{turn} s{service}"),
            2 => format!("service update --reserve-memory {} s{service}", dice.pick(&["1G", "2G", "5G"])),
            3 => format!("service update --constraint-add node.labels.z=={} s{service}", dice.pick(&["a", "b"])),
            4 | 5 if !services[service].contains("global") => format!("service scale s{service}={}", dice.usize(..5)),
            6 => format!("node update --label-add z={} {node}", dice.pick(&["a", "b"])),
            7 => format!("volume update --availability {} v0", dice.pick(&["pause", "drain", "active"])),
            _ => format!("node update --availability {} {node}", dice.pick(&["drain", "drain", "pause", "active"])),
        };
        script += &format!("docker {line}\n");
    }
    vec![nodes(&described.join(",")), volumes(&[&described_volumes[0], &described_volumes[1]]).unwrap(), script]
}

/// Counts anew from the tasks, and gives how many limits are reached.
fn assert_within_limits(placement: &Placement, world: &World, seed: u64) -> usize {
    let (timeline, mut reached) = (&placement.timeline, 0);
    let running = || {
        let tasks =
            world.rosters.iter().enumerate().flat_map(|(service, it)| it.tasks().map(move |task| (service, task)));
        tasks.filter_map(|(service, task)| Some((service, task, task.host()?, timeline.version(service, task.version))))
    };
    for (index, resource) in timeline.stock.resources.iter().enumerate() {
        for node in placement.nodes() {
            let needs = running().filter(|it| it.2 == node).flat_map(|it| &it.3.needs);
            let taken: i64 = needs.filter(|need| need.resource == index).map(|need| need.takes).sum();
            let (held, amount) =
                (world.ledger.used(index, node), resource.amount_on(&placement.cluster.nodes[node]).unwrap().value);
            assert!(
                taken <= held && held <= amount,
                "seed {seed}: {taken}, {held} of {amount} {resource:?} on n{node}"
            );
            reached += usize::from(held == amount);
        }
    }
    for (service, task, node, version) in running() {
        let users = world.volumes.iter().flat_map(|volume| &volume.users);
        let attached = users.filter(|user| user.task == Some((service, task.serial)) && user.node == node).count();
        assert_eq!(attached, version.claims.len(), "seed {seed}");
        let own = running().filter(|it| (it.0, it.2) == (service, node)).count();
        assert!(own as u32 <= version.cap, "seed {seed}");
    }
    for (volume, used) in placement.cluster.volumes.iter().zip(&world.volumes) {
        let writers = used.users.iter().filter(|user| !user.read_only).count();
        let is_shared_well = match volume.sharing {
            Sharing::None => used.users.len() <= 1,
            Sharing::OneWriter => writers <= 1,
            Sharing::ReadOnly => writers == 0,
            Sharing::All => true,
        };
        let is_in_scope =
            volume.scope == VolumeScope::MultiNode || used.users.iter().all(|it| it.node == used.users[0].node);
        let is_reached = used.users.iter().all(|it| volume.is_reached_from(&placement.cluster.nodes[it.node]).admits());
        assert!(is_shared_well && is_in_scope && is_reached, "seed {seed}: {volume:?} {used:?}");
        reached += usize::from(volume.sharing == Sharing::None && !used.users.is_empty());
    }
    reached
}

#[test]
fn no_move_exceeds_a_nodes_resources_a_port_or_a_volumes_limit() {
    let (mut reached, mut stalls) = (0, 0);
    for seed in 0..300 {
        let losses = [Change::NodeFail { node: "n0".into() }, Change::Then, Change::Online { node: "n0".into() }];
        let given = placement(&generate(seed));
        let placement = given.after(&losses, given.scope).unwrap();
        for luck in 0..4 {
            let mut play = sampled(&placement.timeline, luck);
            while play.world.phase < placement.timeline.phases.len() || !play.world.is_at_rest() {
                play.advance();
                reached += assert_within_limits(&placement, &play.world, seed);
            }
            stalls += play.world.rosters.iter().filter(|roster| roster.is_stalled()).count();
        }
    }
    assert!(reached > 1000 && stalls > 50, "limits were reached {reached} times, with {stalls} stalls");
}

/// By the published steps alone, and the sizes that the test itself chose.
#[test]
fn no_step_of_a_rollout_exceeds_a_nodes_memory_or_port() {
    let mut steps = 0;
    for seed in 0..150 {
        let dice = &mut Rng::with_seed(seed);
        let sizes = [(); 3].map(|()| dice.u32(2..9));
        let (old, new, has_port) = (dice.u32(1..4), dice.u32(1..5), dice.usize(..4) == 0);
        let port = if has_port { "-p mode=host,target=1,published=80" } else { "" };
        let (replicas, parallelism, order) = (dice.u32(1..7), dice.u32(..4), dice.pick(&["stop-first", "start-first"]));
        let script = commands(&[format!("s --replicas {replicas} --reserve-memory {old}G {port}")])
            + &format!(
                "docker service update --image image:2 --reserve-memory {new}G --update-parallelism {parallelism} --update-order {order} s\n"
            );
        let described = sizes.iter().enumerate().map(|(index, size)| format!("{index} {size}G")).collect::<Vec<_>>();
        let rollout = open(&[&nodes(&described.join(",")), &script]).rollout(None).unwrap();
        for step in &rollout.steps {
            assert!(step.running >= rollout.update.as_ref().unwrap().fewest_running, "seed {seed}: {step:?}");
            assert_eq!(step.running, step.nodes.iter().map(|tasks| tasks.old + tasks.new).sum::<u32>(), "seed {seed}");
            for (name, tasks) in rollout.nodes.iter().zip(&step.nodes) {
                assert!(
                    tasks.old * old + tasks.new * new <= sizes[name.parse::<usize>().unwrap()],
                    "seed {seed}: {step:?}"
                );
                assert!(!has_port || tasks.old + tasks.new <= 1, "seed {seed}: {step:?}");
            }
            steps += 1;
        }
    }
    assert!(steps > 800, "only {steps} steps were tried");
}

/// The exhaustive search merges outcomes that it takes to be alike, and plain runs with dice check that.
#[test]
fn exact_ranges_cover_every_random_run_and_are_reached() {
    let (mut varying, mut unreached) = (0, Vec::new());
    for seed in 0..150 {
        let placement = placement(&generate(seed));
        if placement.services().any(|placed| placed.ranges().basis != Basis::Exact) {
            continue;
        }
        let expected: Vec<[u32; 2]> = placement
            .services()
            .map(|placed| placed.ranges())
            .flat_map(|ranges| ranges.nodes.iter().chain([&ranges.pending, &ranges.old]).map(|range| range.ends()))
            .collect();
        let mut seen = vec![[u32::MAX, 0]; expected.len()];
        for run in 0..5000 {
            let world = sampled(&placement.timeline, run).finish().unwrap();
            let counts = placement.services().flat_map(|placed| {
                let (roster, update) = (&world.rosters[placed.index], placed.ranges().update);
                assert!(if roster.is_stalled() { update.may_stall } else { update.may_pass }, "seed {seed}");
                let census = roster.census(placed.lineage());
                roster.own.iter().copied().chain([census.pending, census.old])
            });
            seen.iter_mut().zip(counts).for_each(|(seen, count)| *seen = [seen[0].min(count), seen[1].max(count)]);
            if run >= 60 && seen == expected {
                break;
            }
        }
        assert!(
            seen.iter().zip(&expected).all(|(a, b)| b[0] <= a[0] && a[1] <= b[1]),
            "seed {seed}: {seen:?} {expected:?}"
        );
        unreached.extend((seen != expected).then_some(seed));
        varying += usize::from(expected.iter().any(|[low, high]| low != high));
    }
    assert_eq!(unreached, [0; 0]);
    assert!(varying > 40, "only {varying} swarms left anything to luck");
}

#[test]
fn no_fix_costs_another_service_a_task_or_leaves_a_stall() {
    let mut offered = 0;
    for seed in 0..60 {
        let texts = generate(seed);
        let (session, before) = (open(&texts.iter().map(String::as_str).collect::<Vec<_>>()), placement(&texts));
        for fix in session.fixes("s0", if seed % 2 == 0 { "" } else { "n1" }).unwrap().fixes {
            let after = before.after(&fix.changes, before.scope).unwrap();
            // With dice that the search never threw.
            for world in (5000..5010).map(|luck| sampled(&after.timeline, luck).finish().unwrap()) {
                for (placed, roster) in before.services().zip(&world.rosters) {
                    let is_other = placed.index > 0;
                    assert!(!roster.is_stalled() || (is_other && placed.may_stall()), "seed {seed}: {}", fix.text);
                    assert!(!is_other || roster.running >= placed.running_range().low, "seed {seed}: {}", fix.text);
                }
            }
            offered += 1;
        }
    }
    assert!(offered > 15, "only {offered} fixes were offered");
}

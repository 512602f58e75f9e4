//! A short, seeded run of every fuzz target.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::fuzzing::TARGETS;

/// The fixtures that a target starts from, beside the seeds that only it uses.
fn fixtures_for(target: &str) -> &'static [&'static str] {
    const SWARM: &[&str] =
        &["nodes.json", "node-ls.txt", "node-pretty.txt", "stack.yml", "service-create.txt", "constraints.txt"];
    match target {
        "input" => &["cluster.xml", "cluster.crm", "pcs-config.txt", "pcs-commands.txt", "nodes.json", "stack.yml"],
        "pacemaker" => &["cluster.xml", "cluster.crm", "pcs-config.txt", "pcs-commands.txt"],
        "crmsh" => &["cluster.crm"],
        "pcs_config" => &["pcs-config.txt"],
        "pcs_commands" => &["pcs-commands.txt"],
        "redact" => &["cluster.crm", "stack.yml", "service-create.txt"],
        "role" => &["role.yml"],
        "status" => &["status.txt", "scores.txt"],
        "swarm" => SWARM,
        _ => &[],
    }
}

fn seeds(target: &str) -> Vec<PathBuf> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let own = fs::read_dir(fixtures.join("seeds").join(target)).into_iter().flatten().map(|it| it.unwrap().path());
    let mut seeds: Vec<PathBuf> = own.chain(fixtures_for(target).iter().map(|name| fixtures.join(name))).collect();
    seeds.sort();
    seeds
}

fn mutated(seed: &[u8], dice: &mut Rng) -> Vec<u8> {
    const SHARDS: [&str; 16] = [
        "<", ">", "\"", "'", "&", "\n", "\\\n", ":", "[", "}", "é", "\u{a0}", "> ", "-INFINITY",
        "99999999999999999999", "\u{1b}[",
    ];
    let mut bytes = seed.to_vec();
    for _ in 0..=dice.usize(..4) {
        let start = dice.usize(..=bytes.len());
        let end = (start + dice.usize(..40)).min(bytes.len());
        let (replaced, with) = match dice.usize(..4) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].to_vec()),
            2 => (start..end, SHARDS[dice.usize(..SHARDS.len())].into()),
            _ => (start..start, SHARDS[dice.usize(..SHARDS.len())].into()),
        };
        bytes.splice(replaced, with);
    }
    bytes
}

#[test]
fn no_damage_makes_a_reader_panic() {
    for (name, target) in TARGETS {
        let (seeds, mut dice) = (seeds(name), Rng::with_seed(11));
        assert!(!seeds.is_empty(), "{name} has no seed");
        for path in seeds {
            let seed = fs::read(path).unwrap();
            target(&seed);
            (0..25).for_each(|_| target(&mutated(&seed, &mut dice)));
        }
    }
}

//! Seeded random clusters, for property tests.

use fastrand::Rng;

use super::{TestCib, block, clone, group, meta, primitive};

pub trait Throws {
    fn one_in(&mut self, bound: usize) -> bool;
    fn pick<T: Clone>(&mut self, items: &[T]) -> T;
}

impl Throws for Rng {
    fn one_in(&mut self, bound: usize) -> bool {
        self.usize(..bound) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.choice(items).unwrap().clone()
    }
}

const NODES: [&str; 4] = ["alder", "birch", "cedar", "dogwood"];
const SCORES: [&str; 8] = ["INFINITY", "-INFINITY", "-INFINITY", "500", "100", "50", "-100", "1"];

/// Two to four nodes, and top-level resources `r0`, `r1`, ... of every kind, with constraints, state and failures.
pub fn random_cluster(seed: u64) -> TestCib {
    let dice = &mut Rng::with_seed(seed);
    let nodes = &NODES[..2 + dice.usize(..3)];
    let mut cib = TestCib::new(nodes).defaults(dice.pick(&["", "resource-stickiness=100", "migration-threshold=2"]));
    if dice.one_in(8) {
        cib = cib.option("symmetric-cluster", "false");
    }
    if dice.one_in(5) {
        cib = cib.option("placement-strategy", dice.pick(&["utilization", "balanced", "minimal"]));
    }
    cib = nodes.iter().fold(cib, |cib, node| add_node_state(dice, cib, node));

    let mut names: Vec<String> = Vec::new();
    for number in 0..2 + dice.usize(..5) {
        let name;
        (cib, name) = add_resource(dice, cib, &format!("r{number}"), nodes);
        cib = add_constraints(dice, cib, &name, &names, nodes);
        names.push(name);
    }
    cib
}

fn add_node_state(dice: &mut Rng, cib: TestCib, node: &str) -> TestCib {
    let cib =
        cib.capacity(node, dice.pick(&["cpu=2", "cpu=4"])).attributes(node, dice.pick(&["site=east", "site=west"]));
    match dice.usize(..12) {
        0 => cib.attributes(node, "standby=on"),
        1 => cib.offline(node),
        _ => cib,
    }
}

/// Also gives the name of the top-level resource.
fn add_resource(dice: &mut Rng, cib: TestCib, id: &str, nodes: &[&str]) -> (TestCib, String) {
    let home = dice.pick(nodes);
    let (first, second) = (format!("{id}a"), format!("{id}b"));
    match dice.usize(..10) {
        0 | 1 => {
            let cib = cib.resource(group(id, &[&first, &second], ""));
            (if dice.one_in(3) { cib } else { cib.running(&first, home).running(&second, home) }, id.into())
        }
        2 => (
            cib.resource(clone(id, dice.pick(&["", "interleave=true", "clone-max=2"]))).running(id, home),
            format!("{id}-clone"),
        ),
        3 => {
            let with_score =
                |cib: TestCib, node: &&str| cib.attributes(node, &format!("master-{id}={}", dice.pick(&[5, 10, 1000])));
            let cib = nodes.iter().fold(cib.resource(clone(id, "promotable=true")), with_score);
            (cib.promoted(id, home), format!("{id}-clone"))
        }
        4 => {
            let parts = r#"<podman image="app" replicas="2"/><network control-port="3121"/>"#;
            (cib.resource(format!(r#"<bundle id="{id}">{parts}{}</bundle>"#, primitive(&first, ""))), id.into())
        }
        _ => {
            let settings =
                meta(dice.pick(&["", "", "", "", "", "priority=5", "target-role=Stopped", "critical=false"]));
            let cib =
                cib.resource(primitive(id, &(settings + &block("utilization", dice.pick(&["", "cpu=1", "cpu=2"])))));
            let cib = match dice.usize(..6) {
                0 => cib
                    .operation(id, home, "start", 1, "")
                    .attributes(home, &format!("fail-count-{id}#start_0=INFINITY")),
                1 => cib,
                _ => cib.running(id, home),
            };
            (cib, id.into())
        }
    }
}

fn add_constraints(dice: &mut Rng, mut cib: TestCib, name: &str, earlier: &[String], nodes: &[&str]) -> TestCib {
    for node in nodes {
        if dice.one_in(3) {
            cib = cib.location(name, node, dice.pick(&SCORES));
        }
    }
    if dice.one_in(5) {
        let rule = format!(
            r#"score="{}"><expression id="?" attribute="site" operation="eq" value="east"/>"#,
            dice.pick(&SCORES)
        );
        cib = cib.constraint(format!(
            r#"<rsc_location id="{name}-by-site" rsc="{name}"><rule id="?" {rule}</rule></rsc_location>"#
        ));
    }
    if !earlier.is_empty() && dice.one_in(2) {
        let primary = dice.pick(earlier);
        let more = dice.pick(&["", "", "", r#"node-attribute="site""#, r#"influence="false""#]);
        cib = cib.colocation(name, &primary, dice.pick(&["INFINITY", "INFINITY", "-INFINITY", "200", "-200"]), more);
        if dice.one_in(2) {
            cib = cib.order(&primary, name, "");
        }
    }
    cib
}

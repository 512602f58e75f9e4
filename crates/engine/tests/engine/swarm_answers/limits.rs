//! Each limit, at it and past it.

use base::limits::*;

use super::*;

#[track_caller]
fn holds(limit: Limit, input: impl Fn(usize) -> Vec<String>) {
    let refused = |size: usize| {
        let (texts, options) = (input(size), Options { no_ranges: true, ..Options::default() });
        let refusal = open_with(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &options).err();
        refusal.map(|refusal| refusal.findings[0].message.clone())
    };
    assert_eq!(refused(limit.most), None);
    assert!(refused(limit.most + 1).is_some_and(|message| message.ends_with(limit.what)));
}

fn node_list(count: usize) -> String {
    let rows: String = (0..count).map(|index| format!("id{index}   n{index}   Ready   Drain\n")).collect();
    "ID   HOSTNAME   STATUS   AVAILABILITY   MANAGER STATUS\n".to_owned() + &rows
}

fn services(count: usize, flags: &str) -> String {
    commands(&(0..count).map(|index| format!("s{index} {flags}")).collect::<Vec<_>>())
}

/// Services that share `total` of something, with at most `each` in one.
fn shared(total: usize, each: usize, flags: impl Fn(usize) -> String) -> String {
    let shares = (0..total).step_by(each).map(|start| format!("s{start} {}", flags(each.min(total - start))));
    commands(&shares.collect::<Vec<_>>())
}

#[test]
fn nesting() {
    let lists = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    holds(NESTING, |depth| vec![format!("services: {{}}\nx-a: {}", lists(depth - 1))]);
    holds(NESTING, |depth| vec![format!("services: {{}}\nx-a: &a {}\nx-b: [*a]", lists(depth - 2))]);
    holds(NESTING, |depth| vec![format!("{{\"services\": {{}}, \"x-a\": {}}}", lists(depth - 1))]);
}

#[test]
fn alias_expansion() {
    holds(YAML_VALUES, |values| {
        // The anchor's thousand values count twice, and six more hold the document together.
        let (aliases, singles) = ((values - 2006) / 1000, (values - 2006) % 1000);
        vec![format!(
            "services: {{}}\nx-a: &a [{}]\nx-b: [{}{}]",
            "0,".repeat(999),
            "*a,".repeat(aliases),
            "0,".repeat(singles)
        )]
    });
}

#[test]
fn values_add_up_over_stack_files() {
    // Five values hold each file together.
    let file = |aliases: usize, singles: usize| {
        format!("services: {{}}\nx-a: [&a [{}], {}{}]", "0,".repeat(999), "*a,".repeat(aliases), "0,".repeat(singles))
    };
    holds(YAML_VALUES, |values| vec![file(499, 0), file(498, values - 999_010)]);
}

#[test]
fn words_and_dollar_signs() {
    holds(DOCKER_WORDS, |words| vec![format!("docker service create image{}", " x".repeat(words - 4))]);
    holds(DOLLAR_SIGNS, |signs| vec![format!("services: {{}}\nx-a: {}", "$A".repeat(signs))]);
    holds(DOLLAR_SIGNS, |signs| vec![format!("docker service create image {}", "$A".repeat(signs))]);
}

#[test]
fn a_bomb_of_aliases_is_refused() {
    let level = |level: usize| format!("x-{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9));
    let bomb = |seed: &str| format!("services: {{}}\nx-0: &a0 {seed}\n{}", (1..30).map(level).collect::<String>());
    assert!(refusal(&[&bomb("x")]).message.ends_with(YAML_VALUES.what));
    assert!(refusal(&[&bomb(&"x".repeat(100_000))]).message.ends_with(INPUT_BYTES.what));
}

#[test]
fn replicas() {
    holds(REPLICAS, |replicas| vec![nodes("a, b"), services(1, &format!("--replicas {replicas}"))]);
    holds(SWARM_TASKS, |tasks| vec![shared(tasks, REPLICAS.most, |replicas| format!("--replicas {replicas}"))]);
    let past = [Change::Scale { service: "s".into(), replicas: u64::MAX }];
    assert_eq!(cluster("a", &["s"]).what_if(&past).unwrap_err().findings[0].code, CODE);
}

#[test]
fn nodes_and_services() {
    holds(SWARM_NODES, |count| vec![node_list(count)]);
    holds(SWARM_SERVICES, |count| {
        let services = (0..count).map(|index| format!("  s{index}: {{image: x}}\n"));
        vec!["services:\n".to_owned() + &services.collect::<String>()]
    });
    holds(SWARM_LABELS, |count| {
        let labels: String = (0..count).map(|index| format!(",\"{index}\":\"\"")).collect();
        vec![format!(r#"{{"Spec": {{"Availability": "active", "Labels": {{{}}}}}}}"#, &labels[1..])]
    });
    holds(STACK_FILES, |count| vec!["services: {}".to_owned(); count]);
}

#[test]
fn cells() {
    holds(SWARM_CELLS, |cells| vec![node_list(1000), services(cells.div_ceil(1000), "--replicas 0")]);
    let constraints = |count: usize| "--constraint node.id==x ".repeat(count);
    holds(SWARM_CELLS, |cells| vec![node_list(1000), services(1, &constraints(cells.div_ceil(1000)))]);
    holds(SWARM_CHECKS, |checks| vec![node_list(1000), shared(checks.div_ceil(1000), 1000, constraints)]);
}

#[test]
fn settings() {
    holds(SWARM_PORTS, |ports| vec![shared(ports, 50_000, |last| format!("--endpoint-mode dnsrr -p 1-{last}:1"))]);
    holds(SPREAD_LEVELS, |levels| {
        vec![nodes("a"), services(1, &"--placement-pref spread=node.labels.z ".repeat(levels))]
    });
    let spread = "--replicas 0 --placement-pref spread=node.labels.z";
    holds(SWARM_SETTING, |bytes| vec![nodes(&format!("a z={}", "x".repeat(bytes))), services(1, spread)]);
    holds(SPREAD_GROUPS, |groups| {
        // Spread by a label that no node has, a service has one group.
        let apart = (0..500).map(|index| format!("n{index} z={index}")).collect::<Vec<_>>().join(",");
        let rest = vec!["rest --placement-pref spread=node.labels.none"; groups % 500];
        vec![nodes(&apart), services(groups / 500, spread) + &commands(&rest)]
    });
    holds(SWARM_NAME, |bytes| vec![nodes(&"n".repeat(bytes))]);
    holds(SWARM_SETTING, |bytes| vec![services(1, &format!("--constraint node.id=={}", "x".repeat(bytes - 9)))]);
}

#[test]
fn commands_and_volumes() {
    holds(DOCKER_COMMANDS, |count| {
        vec![format!("docker service create --name s x\ndocker service scale{}", " s=0".repeat(count - 1))]
    });
    holds(CLUSTER_VOLUMES, |count| {
        let volume = |index| format!("{{\"Name\": \"v{index}\", \"ClusterVolume\": {{\"Spec\": {{}}}}}}\n");
        vec![(0..count).map(volume).collect()]
    });
    let variables: String = (0..2000).map(|index| format!(" -e V{index}=")).collect();
    let script = format!("docker service create --name s{variables} x\ndocker service scale{}", " s=0".repeat(1000));
    assert!(refusal(&[&script]).message.ends_with(SERVICE_SETTINGS.what));
}

#[test]
fn node_update_words() {
    let labels = |words: usize| (4..words).map(|index| format!(" --label-add={index}")).collect::<String>();
    holds(NODE_UPDATE_WORDS, |words| vec![nodes("a"), format!("docker node update a{}", labels(words))]);
}

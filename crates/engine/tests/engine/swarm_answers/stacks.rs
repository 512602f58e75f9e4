//! Several stacks on one swarm, files laid over one another, and `--only`.

use super::*;

const DB: &str = "services:\n  db: {image: image, deploy: {resources: {reservations: {memory: 5G}}}}\n";

fn named_stacks(files: &[(&str, usize)]) -> Options {
    let stacks = files.iter().map(|&(name, file)| StackFile { name: name.into(), file }).collect();
    Options { stacks, ..Options::default() }
}

fn counts(session: &Session) -> Vec<(String, u32)> {
    session.placement().unwrap().services.into_iter().map(|run| (run.name, run.running)).collect()
}

#[test]
fn stacks_share_the_nodes_and_only_the_files_of_one_are_merged() {
    let more = "services: {db: {deploy: {replicas: 2}}}";
    let options = named_stacks(&[("shop", 1), ("blog", 2), ("shop", 3)]);
    let session = open_with(&[&nodes("a, b"), DB, DB, more], &options).unwrap();
    assert_eq!(counts(&session), [("shop_db".into(), 2), ("blog_db".into(), 0)]);
    let refusal = open_with(&[&nodes("a"), DB], &named_stacks(&[("shop", 0)])).err().unwrap();
    assert!(refusal.findings[0].message.ends_with("which is no stack file"));
}

#[test]
fn each_stack_takes_its_own_edit_away() {
    let file = "services:\n  db:\n    image: x\n";
    let session = open_with(&[&nodes("a"), file, file], &named_stacks(&[("shop", 1), ("blog", 2)])).unwrap();
    let scale = |service: &str, replicas| Change::Scale { service: service.into(), replicas };
    let files = after(session, &[scale("blog_db", 3), scale("shop_db", 2)]).takeaway().unwrap().files;
    let texts: Vec<String> = files.into_iter().map(|file| file.text).collect();
    assert_eq!(texts, [2, 3].map(|replicas| format!("{file}    deploy:\n      replicas: {replicas}\n")));
}

#[test]
fn a_script_finds_its_files_by_their_names() {
    let script = "docker stack deploy -c ./blog/stack.yml blog\ndocker stack deploy -c shop/stack.yml shop\n";
    let small = DB.replace("5G", "1G").replace("db:", "web:");
    let files = [("nodes", &*nodes("a")), ("all/shop/stack.yml", DB), ("all/blog/stack.yml", &small), ("run", script)];
    let session = Session::open(files.map(|(name, text)| File::new(name, text)), &Options::default()).unwrap();
    assert_eq!(counts(&session), [("blog_web".into(), 1), ("shop_db".into(), 1)]);
}

#[test]
fn only_keeps_the_reservations_of_what_else_runs() {
    let file = format!("{DB}  new: {{image: x, deploy: {{resources: {{reservations: {{memory: 4G}}}}}}}}\n");
    let options = Options { stack: Some("shop".into()), only: Some("new".into()), ..Options::default() };
    let alone = open_with(&[&nodes("a"), &file], &options).unwrap();
    assert_eq!(counts(&alone), [("shop_new".into(), 1)]);
    let beside = open_with(&[&nodes("a"), &file, &task_table(&[("shop_db.1", "a")])], &options).unwrap();
    assert_eq!(counts(&beside), [("shop_db".into(), 1), ("shop_new".into(), 0)]);
}

/// Two files, and what `docker stack config` 28.2 makes of them, in short.
const OVERLAYS: &[[&str; 3]] = &[
    [
        "deploy: {replicas: 2, placement: {max_replicas_per_node: 1}, resources: {reservations: {memory: 1G, cpus: '1'}}}",
        "deploy: {replicas: 0, placement: {max_replicas_per_node: 0}, resources: {reservations: {memory: '0', cpus: '0'}}}",
        "deploy: {replicas: 0, placement: {max_replicas_per_node: 1}, resources: {reservations: {memory: 1G, cpus: '0'}}}",
    ],
    ["ports: ['53:53', '80:80']", "ports: ['53:53/udp']", "ports: ['53:53/udp', '80:80']"],
    ["volumes: ['/b:/y', '/a:/x']", "volumes: ['/c:/y:ro']", "volumes: ['/a:/x', '/c:/y:ro']"],
    [
        "environment: [A=1, B=2], command: [a]",
        "environment: {B: 3}, command: [b]",
        "environment: [A=1, B=3], command: [b]",
    ],
    ["logging: {driver: syslog, options: {a: b}}", "logging: {driver: json-file}", "logging: {driver: json-file}"],
];

#[test]
fn files_merge_as_the_client_merges_them() {
    for parts in OVERLAYS {
        let [first, second, merged] = parts.map(|part| format!("services: {{s: {{image: x, {part}}}}}"));
        let script = "docker stack deploy -c merged shop\ndocker stack deploy -c first -c second shop";
        let settings = |texts: &[&str]| run(&open(texts), "s").settings;
        assert_eq!(settings(&[&first, &second]), settings(&[&merged]), "{second}");
        let files =
            [("nodes", &*nodes("a")), ("first", &first), ("second", &second), ("merged", &merged), ("run", script)];
        let session = Session::open(files.map(|(name, text)| File::new(name, text)), &Options::default()).unwrap();
        assert_eq!(run(&session, "shop_s").update, None, "{second}");
    }
}

#[test]
fn a_top_level_volume_is_replaced_whole() {
    let first = "services: {s: {image: x, volumes: ['rows:/v']}}\nvolumes: {rows: {driver: rex}}";
    assert_eq!(run(&open(&[&nodes("a"), first]), "s").running, 0);
    for volume in ["{external: true}", "null"] {
        let second = format!("services: {{}}\nvolumes: {{rows: {volume}}}");
        assert_eq!(run(&open(&[&nodes("a"), first, &second]), "s").running, 1, "{volume}");
    }
}

#[test]
fn a_cluster_volume_is_as_inspected_or_else_as_the_file_declares_it() {
    let file = "services: {s: {image: x, volumes: [{type: cluster, source: v, target: /v}], deploy: {replicas: 2}}}\n\
        volumes: {v: {name: rows, driver: csi, x-cluster-spec: {access_mode: {scope: multi, sharing: all}}}}";
    let spec = json!({"AccessMode": {"Scope": "single", "Sharing": "none"}, "Availability": "active"});
    let inspected =
        json!([{"Name": "rows", "Driver": "csi", "Mountpoint": "", "ClusterVolume": {"ID": "v1", "Spec": spec}}]);
    assert_eq!(run(&open(&[&nodes("a, b"), file]), "s").running, 2);
    assert_eq!(run(&open(&[&nodes("a, b"), file, &inspected.to_string()]), "s").running, 1);
}

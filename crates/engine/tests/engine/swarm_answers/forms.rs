use super::*;

const NODE_LIST: &str = "\
ID                            HOSTNAME   STATUS    AVAILABILITY   MANAGER STATUS   ENGINE VERSION
id00000000000000000000000 *   alder      Ready     Active         Leader           28.3.2
id00000000000000000000001     ready      Ready     Drain                           28.3.2
id00000000000000000000002                Unknown   Active
id00000000000000000000003     elm        Ready     Active                          28.3.2
";

const PRETTY: &str = "ID:\t\t\tid00000000000000000000000\nLabels:\n - gpu\n - zone=a=b\nHostname:  \talder\nStatus:\n \
    State:\t\tReady\n Availability: \tActive\n Address:\t10.0.0.1\nManager Status:\n Address:\t10.9.9.9:2377\n \
    Raft Status:\tReachable\n Leader:\tYes\nPlatform:\n Operating System:\tlinux\n Architecture:\tx86_64\nResources:\n \
    CPUs:\t\t4\n Memory:\t3.707GiB\nPlugins:\n Log:\tjson-file, syslog\n Volume:\tlocal\nEngine Version:\t28.3.2\n";

fn verdicts(nodes: &str, flags: &str) -> Vec<String> {
    let run = run(&open(&[nodes, &commands(&[format!("s {flags}")])]), "s");
    let marked = |node: &NodeRun| {
        named(node.fails)
            + &named(node.unknown).split_terminator(' ').map(|name| format!("{name}?")).collect::<String>()
    };
    run.nodes.iter().map(marked).collect()
}

fn stack(service: &str) -> String {
    format!(
        "services:\n  s:\n    image: image\n{}",
        service.lines().map(|line| format!("    {line}\n")).collect::<String>()
    )
}

fn settings(texts: &[&str]) -> Value {
    let session = open(&[&[nodes("a").as_str()], texts].concat());
    serde_json::to_value(&session.placement().unwrap().services.last().unwrap().settings).unwrap()
}

#[test]
fn every_json_layout_gives_the_same_nodes() {
    let [a, b] = [node(0, "a"), node(1, "b drain")];
    let expected = open(&[&nodes("a, b drain"), "node.role==worker"]).placement();
    for text in [format!("{a}\n{b}\n"), format!("[{a}]\n[{b}]"), format!("[{a},{b}]\n[{a}]")] {
        assert_eq!(open(&[&text, "node.role==worker"]).placement(), expected);
    }
}

#[test]
fn a_node_list_leaves_what_it_lacks_unknown() {
    assert_eq!(verdicts(NODE_LIST, ""), ["", "ready", "ready", ""]);
    assert_eq!(verdicts(NODE_LIST, "--constraint node.labels.zone!=a --reserve-cpu 1")[0], "resources?constraint?");
    assert_eq!(verdicts(NODE_LIST, "--constraint node.role==worker")[0], "constraint");
    let session = open(&[NODE_LIST, "node.labels.zone==a"]);
    assert_eq!(session.inventory().unwrap().nodes[2].name, "id00000000000000000000002");
    assert!(session.notices().unwrap()[0].remedy.as_ref().unwrap().contains("docker node inspect"));
}

#[test]
fn a_listed_worker_is_taken_for_one_with_a_word_of_doubt() {
    let session = open(&[NODE_LIST, "node.role == worker"]);
    let row = session.table(&TableQuery::default()).unwrap().rows.remove(0);
    assert_eq!((row.status.as_str(), row.cells[3].verdict), ("1 of 1 running", Verdict::Chosen));
    assert!(row.doubt.unwrap().contains("being promoted"));
    assert_eq!(named(run(&session, "new-service").nodes[3].unknown), "constraint");
}

#[test]
fn a_node_list_may_be_json_or_have_chosen_columns() {
    let json = r#"{"Availability":"Drain","Hostname":"a","ID":"x","ManagerStatus":"","Status":"Ready"}"#;
    assert_eq!(verdicts(json, ""), ["ready"]);
    assert_eq!(verdicts("HOSTNAME   AVAILABILITY   STATUS\na          Active         Down\n", ""), ["ready"]);
}

#[test]
fn pretty_nodes_know_their_labels_but_only_roughly_their_memory() {
    let flags =
        "--constraint node.ip==10.0.0.1 --constraint node.role==manager --log-driver syslog --reserve-memory 3.7G";
    assert_eq!(verdicts(PRETTY, flags), [""]);
    assert_eq!(verdicts(PRETTY, "--reserve-memory 3.7071G"), ["resources?"]);
    assert_eq!(verdicts(PRETTY, "--reserve-memory 3.71G"), ["resources"]);
    assert_eq!(verdicts(PRETTY, "--generic-resource gpu=1"), ["resources?"]);
    assert_eq!(refusal(&[&PRETTY[..PRETTY.find("Plugins").unwrap()]]).code, "cut-short");
}

#[test]
fn a_node_written_by_hand_has_only_what_is_written() {
    let node = r#"[{"Spec": {"Availability": "active", "Labels": {"zone": "a"}}, "Description": {"Hostname": "h"}}]"#;
    assert_eq!(verdicts(node, "--constraint node.labels.zone==a --reserve-cpu 1"), ["resources?"]);
}

#[test]
fn two_leaders_are_two_clusters() {
    assert_eq!(refusal(&[NODE_LIST, &NODE_LIST.replace("id0", "xx0")]).code, "two-clusters");
}

#[test]
fn one_paste_may_hold_nodes_tasks_and_a_stack() {
    let (nodes, tasks, stack) = (nodes("a, b"), task_table(&[("shop_s.1", "b")]), stack(""));
    let pasted = format!("$ docker node inspect a b\n{nodes}\n$ docker stack ps shop\n{tasks}$ cat stack.yml\n{stack}");
    assert_eq!(ranges(&open(&[&pasted]), "shop_s"), "0 1");
}

#[test]
fn only_live_tasks_count() {
    let table = task_table(&[("s.1", "a")])
        + "old000000001    \\_ s.1   image   b   Shutdown   Failed 3 days ago   \"task: non-zero exit (1)\"\n\
           new000000002   s.2   image       Running   Pending 1 second ago   \"no suitable node\"\n";
    let json = r#"{"CurrentState":"Running 2 days ago","DesiredState":"Running","ID":"t","Name":"s.1","Node":"a"}"#;
    let columns =
        "NAME      NODE   CURRENT STATE\ns.1       a      Running 2 days ago\n \\_ s.1   b      Failed 3 days ago\n";
    for tasks in [&table, json, columns] {
        assert_eq!(ranges(&open(&[&nodes("a, b"), tasks]), "s"), "1 0", "{tasks}");
    }
}

#[test]
fn a_merge_is_shallow_and_yields_to_own_keys() {
    let text = "x-base: &base\n  replicas: 2\n  placement: {constraints: [a1==b]}\n\
        services:\n  s:\n    image: x\n    deploy:\n      placement: {max_replicas_per_node: 1}\n      <<: *base\n";
    assert_eq!(settings(&[text]), json!({"replicas": 2, "max_replicas_per_node": 1}));
}

#[test]
fn layouts_that_only_docker_accepts_are_read() {
    let text = stack(
        "command: \"it's\nlong\"\nlabels:\n  a:\t'b'\nentrypoint: |\n  [ not a list\n\
        deploy:\n  placement:\n    constraints: [ # don't\n    node.role == worker,\n    \"node.id != [x\"\n    ]",
    );
    assert_eq!(settings(&[&text]), json!({"constraints": ["node.role == worker", "node.id != [x"]}));
    let commented = stack("user: 'a' # why\ncommand: [\n  b\n] # why\ndeploy: {replicas: 3}");
    assert_eq!(settings(&[&commented]), json!({"replicas": 3}));
}

#[test]
fn a_fragment_is_one_service() {
    for text in [
        "deploy:\n  placement:\n    constraints: [a1==b]",
        "placement:\n  constraints:\n  - a1==b",
        "- a1==b",
        "--constraint 'a1==b'",
    ] {
        assert_eq!(settings(&[text]), json!({"constraints": ["a1==b"]}), "{text}");
    }
}

#[test]
fn a_second_stack_file_is_laid_over_the_first() {
    let first = stack("ports: ['80:80']\ndeploy: {replicas: 1, placement: {constraints: [a1==b]}}");
    let second = "services:\n  s:\n    ports: [{published: 80, target: 8, mode: host}]\n    deploy: {replicas: 3, placement: {constraints: [c1==d]}}";
    let ports = json!([{"published": 80, "protocol": "tcp", "mode": "host"}]);
    assert_eq!(settings(&[&first, second]), json!({"replicas": 3, "constraints": ["a1==b", "c1==d"], "ports": ports}));
}

#[test]
fn what_the_client_refuses_is_refused_at_its_line() {
    for (service, line, words) in [
        ("deploy:\n  replicas: '2'", 5, "must be a whole number"),
        ("deploy:\n  resources:\n    limits: {cpus: 0.5}", 6, "must be a string"),
        ("deploy:\n  resources:\n    reservations: {memory: 1Gi}", 6, "not a unit"),
        ("deploy: {mode: global,\n  replicas: 1}", 5, "cannot have `replicas`"),
        ("deploy:\n  update_config: {delay: 10x}", 5, "must be a duration"),
        ("mem_limit: 1g", 4, "is not allowed"),
        ("labels: {é: 😀}\nimage: y", 5, "given twice"),
        ("volumes: ['data:/d']", 4, "volume 'data' is not declared"),
        ("networks: [back]", 4, "network 'back' is not declared"),
        ("ports: ['80:x']", 4, "not a port"),
        ("cap_add: [A, A]", 4, "same item twice"),
        ("command: echo 5$", 4, "starts no variable"),
        ("labels: &a [*a]", 4, "its own anchor"),
    ] {
        let finding = refusal(&[&stack(service)]);
        assert!(finding.message.contains(words), "{service}: {}", finding.message);
        assert_eq!(finding.place.unwrap().line, line, "{service}");
    }
}

#[test]
fn the_schema_follows_the_version() {
    let capped =
        |version: &str| format!("version: '{version}'\n{}", stack("deploy: {placement: {max_replicas_per_node: 1}}"));
    assert!(refusal(&[&capped("3.7")]).remedy.unwrap().contains("3.8"));
    assert!(refusal(&[&capped("2.4")]).message.contains("version 2.4"));
    assert_eq!(settings(&[&capped("3")]), settings(&[&capped("3.10")]));
}

#[test]
fn variables_are_asked_for_and_only_those_that_matter_are_missed() {
    let text =
        stack("environment: [P=$PASSWORD]\ndeploy:\n  replicas: ${N:?}\n  placement: {constraints: [node.id==$ID]}");
    assert_eq!(open_with(&[&text], &Options::default()).err().unwrap().variables, ["PASSWORD", "N", "ID"]);
    let options =
        Options { variables: [("N".into(), "3".into())].into(), stack: Some("shop".into()), ..Options::default() };
    let session = open_with(&[&nodes("a"), &text], &options).unwrap();
    assert_eq!(run(&session, "shop_s").settings.replicas, Some(3));
    assert_eq!(codes(&session), ["swarm-service-refused", "swarm-variable-unset"]);
}

#[test]
fn a_command_is_split_as_a_shell_would() {
    let command = "sudo docker service create -dt -e 'A=--replicas 9' --replicas=2 \\\r\n  -p53:53/udp \
        --constraint \"node.role == \"'worker' x --constraint late==1 # comment";
    let ports = json!([{"published": 53, "protocol": "udp", "mode": "ingress"}]);
    assert_eq!(settings(&[command]), json!({"replicas": 2, "constraints": ["node.role == worker"], "ports": ports}));
    assert_eq!(codes(&open(&[&nodes("a"), command])), ["swarm-flag-after-image"]);
}

#[test]
fn a_command_that_the_client_refuses_is_refused() {
    assert_eq!(refusal(&[&commands(&["s --constraints a"])]).remedy.unwrap(), "Did you mean --constraint?");
    for flags in [
        "--mode global --replicas 1", "--max-concurrent 2", "--placement-pref zone", "--replicas -1",
        "-p 10.0.0.1:80:80",
    ] {
        assert_eq!(refusal(&[&commands(&[format!("s {flags}")])]).code, "swarm-command-refused", "{flags}");
    }
}

#[test]
fn an_inspected_service_is_its_spec_and_a_stack_file_updates_it() {
    let spec = |replicas| json!({"Name": "shop_s", "TaskTemplate": {}, "Mode": {"Replicated": {"Replicas": replicas}}});
    let inspected = json!([{"ID": "x", "Spec": spec(2), "PreviousSpec": spec(7)}]).to_string();
    assert_eq!(settings(&[&inspected]), json!({"replicas": 2}));
    let both = open(&[&nodes("a"), &stack("deploy: {replicas: 5}"), &inspected]).placement().unwrap();
    assert_eq!(both.services.iter().map(|run| (run.name.as_str(), run.running)).collect::<Vec<_>>(), [("shop_s", 5)]);
}

#[test]
fn a_word_that_the_daemon_does_not_know_refuses_the_service() {
    let error = |text: &str| run(&open(&[&nodes("a"), text]), "s").error;
    for (deploy, flag, words) in [
        (
            "restart_policy: {condition: always}",
            "restart-condition always",
            Some("invalid RestartCondition: \"always\""),
        ),
        ("update_config: {failure_action: x}", "update-failure-action x", Some("unrecognized update failure action x")),
        (
            "rollback_config: {failure_action: y}",
            "rollback-failure-action y",
            Some("unrecognized update failure action y"),
        ),
        ("restart_policy: {condition: on-failure}", "update-failure-action rollback", None),
    ] {
        assert_eq!(error(&stack(&format!("deploy: {{{deploy}}}"))).as_deref(), words);
        assert_eq!(error(&commands(&[format!("s --{flag}")])).as_deref(), words);
    }
    assert_eq!(error(&commands(&["s --update-order first"])).unwrap(), "unrecognized update order first");
}

#[test]
fn a_service_out_of_its_place_is_told_where_it_belongs() {
    for (text, advice) in [
        ("  web:\n    image: x\n    deploy: {replicas: 2}\n".to_owned(), "below a `services:` line"),
        (stack("") + "db:\n  image: x\n", "below a `services:` line"),
        (stack("db:\n  image: x"), "as far as the other services"),
    ] {
        assert!(refusal(&[&text]).remedy.unwrap().contains(advice), "{text}");
    }
}

#[test]
fn rounded_memory_is_a_doubt_only_where_it_could_decide() {
    let placed = |flags: &str| run(&open(&[PRETTY, &commands(&[format!("s {flags}")])]), "s");
    for (flags, basis, range) in [
        ("--reserve-memory 3G", RangeBasis::Exact, [1, 1]),
        ("--reserve-memory 3G --replicas 2", RangeBasis::Exact, [1, 1]),
        ("--reserve-memory 1.8535G", RangeBasis::Exact, [1, 1]),
        ("--reserve-memory 1.8535G --replicas 2", RangeBasis::Bounded, [1, 2]),
    ] {
        assert_eq!((placed(flags).ranges, placed(flags).running_range), (basis, range), "{flags}");
    }
}

#[test]
fn ranges_are_called_exact_only_if_all_are() {
    let is_called_exact = |services: &[&str]| {
        let assumptions = open(&[NODE_LIST, &commands(services)]).summary().unwrap().assumptions;
        assumptions.iter().any(|assumption| assumption.text.contains("exact range"))
    };
    assert!(is_called_exact(&["s"]));
    assert!(!is_called_exact(&["s", "t --constraint node.labels.zone==a"]));
}

#[test]
fn a_label_can_be_known_where_the_others_are_not() {
    let script = "docker node update --label-add z=1 alder\ndocker node update --label-rm z elm\n";
    let session = open(&[NODE_LIST, script, &commands(&["s --constraint node.labels.z==1"])]);
    assert_eq!(ranges(&session, "s"), "1 0 0 0");
    let label = Change::Attribute { node: "elm".into(), name: "z".into(), value: Some("1".into()) };
    let run = run(&after(open(&[NODE_LIST, "node.labels.z==1"]), &[label]), "new-service");
    assert_eq!([0, 3].map(|node| named(run.nodes[node].unknown)), ["constraint", ""]);
}

#[test]
fn spaces_around_a_pretty_label_are_layout_only_in_old_versions() {
    let (spaced, flag) = (PRETTY.replace("zone=a=b", "zone = a"), "--constraint node.labels.zone==a");
    assert_eq!(verdicts(&spaced.replace("28.3.2", "17.03.0-ce"), flag), [""]);
    assert_eq!(verdicts(&spaced, flag), ["constraint"]);
}

#[test]
fn a_pretty_job_is_refused_only_if_there_is_no_other_service() {
    let service = "ID:\t\tsv00000000000000000000000\nName:\t\tweb\nService Mode:\n";
    assert_eq!(refusal(&[PRETTY, service]).code, "swarm-form-unsupported");
    let session = open(&[&format!("{PRETTY}{service}"), &stack("")]);
    assert_eq!((ranges(&session, "s"), told(&session, "swarm-form-unsupported").len()), ("1".into(), 1));
}

#[test]
fn a_repeated_hostname_stands_for_the_live_node() {
    let explained = |twins: &str| cluster(twins, &["s"]).explain("s", Some("a"));
    assert!(explained("a down, a").unwrap().headline.starts_with("s runs 1 task on id00000000000000000000001"));
    assert_eq!(explained("a, a").unwrap_err().findings[0].message, "there is no single node named a");
}

#[test]
fn a_wrapped_table_is_called_so_and_the_oldest_task_table_is_read() {
    let wrapped = NODE_LIST.replace("   ENGINE", "\n ENGINE").replace("   28.3.2", "\n 28.3.2");
    assert!(refusal(&[&wrapped]).remedy.unwrap().contains("seem wrapped"));
    let old = "ID   NAME   SERVICE   LAST STATE          DESIRED STATE   NODE\n\
               t1   s.1    s         Running 2 minutes   Running         b\n";
    assert_eq!(ranges(&open(&[&nodes("a, b"), old]), "s"), "0 1");
}

#[test]
fn listed_nodes_are_written_as_inspected_ones_without_what_is_unknown() {
    let written = open(&[NODE_LIST]).inspected_nodes().unwrap();
    assert!(written.contains("\"Availability\": \"drain\"") && !written.contains("Labels"), "{written}");
    assert_eq!(open(&[&written]).inventory().unwrap().nodes, open(&[NODE_LIST]).inventory().unwrap().nodes);
}

use super::*;

#[test]
fn replicas_go_round_and_the_remainder_is_luck() {
    assert_eq!(ranges(&cluster("a, b, c 64G", &["web --replicas 6"]), "web"), "2 2 2");
    assert_eq!(ranges(&cluster("a, b, c", &["web --replicas 4"]), "web"), "1-2 1-2 1-2");
}

#[test]
fn a_tie_goes_to_the_node_with_fewer_tasks_in_all() {
    let session = cluster("a, b", &["db --constraint node.hostname==a", "web --replicas 3"]);
    assert_eq!(ranges(&session, "web"), "1 2");
}

#[test]
fn every_failed_filter_is_listed_and_the_first_is_blamed() {
    let session = cluster("a drain 1G, b 1G zone=x, c", &["db --reserve-memory 2G --constraint node.labels.zone==x"]);
    let db = run(&session, "db");
    let fails: Vec<String> = db.nodes.iter().map(|node| named(node.fails)).collect();
    assert_eq!(fails, ["ready resources constraint", "resources", "constraint"]);
    assert_eq!(
        db.message.unwrap(),
        "no suitable node (1 node not available for new tasks; insufficient resources on 1 node; \
         scheduling constraints not satisfied on 1 node)"
    );
}

#[test]
fn a_later_service_rewrites_an_earlier_ones_message() {
    let session = cluster("a", &["early --reserve-cpu 1 --constraint node.role==manager", "late --reserve-cpu 4"]);
    assert_eq!(run(&session, "early").message.unwrap(), "no suitable node (insufficient resources on 1 node)");
}

#[test]
fn ports_caps_and_generic_resources_limit_each_node() {
    let nodes = "a gpus=3, b gpus=1";
    assert_eq!(ranges(&cluster(nodes, &["s --replicas 9 -p mode=host,target=1,published=80"]), "s"), "1 1");
    assert_eq!(ranges(&cluster(nodes, &["s --replicas 9 -p mode=host,target=1"]), "s"), "4-5 4-5");
    assert_eq!(ranges(&cluster(nodes, &["s --replicas 9 --replicas-max-per-node 2"]), "s"), "2 2");
    assert_eq!(ranges(&cluster(nodes, &["s --replicas 9 --generic-resource gpu=1"]), "s"), "3 1");
    assert_eq!(ranges(&cluster(nodes, &["s --generic-resource GPU=1"]), "s"), "0 0");
}

#[test]
fn a_global_task_waits_on_a_silent_node_but_a_job_gets_none() {
    let session = cluster("a, b unknown, c pause, d down", &["agent --mode global", "job --mode global-job"]);
    let (agent, job) = (run(&session, "agent"), run(&session, "job"));
    assert_eq!([agent.running, agent.pending, job.running, job.pending], [1, 1, 1, 0]);
    assert_eq!(agent.nodes[1].message.as_deref(), Some("1 node not available for new tasks"));
}

#[test]
fn a_job_runs_no_more_at_once_than_it_has_to_complete() {
    let session = cluster("a", &["j --mode replicated-job --replicas 2 --max-concurrent 5"]);
    assert_eq!(run(&session, "j").running, 2);
}

#[test]
fn groups_get_equal_shares_at_every_level() {
    let spread = "s --replicas 8 --placement-pref spread=node.labels.z --placement-pref spread=node.labels.r";
    assert_eq!(ranges(&cluster("a z=1 r=1, b z=2 r=1, c z=2 r=2, d z=2 r=2", &[spread]), "s"), "4 2 1 1");
}

#[test]
fn an_unusable_group_skews_the_others() {
    let groups = run(&example!("skewed-spread"), "api").spread_groups;
    let ranges: Vec<_> = groups.iter().map(|group| (group.values.concat(), group.range)).collect();
    assert_eq!(ranges, [(String::new(), [0, 0]), ("east".into(), [1, 3]), ("west".into(), [1, 3])]);
}

#[test]
fn like_nodes_keep_a_large_cluster_exact_and_unlike_ones_are_sampled() {
    let alike: Vec<String> = (0..40).map(|index| format!("n{index}")).collect();
    let session = cluster(&alike.join(","), &["a --replicas 25", "b --replicas 30", "c --replicas 45"]);
    assert_eq!(run(&session, "c").ranges, RangeBasis::Exact);
    assert_eq!(run(&session, "c").nodes[7].range, [1, 2]);

    let unlike: Vec<String> = (0..40).map(|index| format!("n{index} {}M", 2000 + index)).collect();
    let session = cluster(&unlike.join(","), &["a --replicas 20 --reserve-memory 1500M", "b --reserve-memory 1G"]);
    assert_eq!(run(&session, "b").ranges, RangeBasis::Sampled);
    assert!(session.summary().unwrap().assumptions.iter().any(|assumption| assumption.text.contains("sampled")));
}

#[test]
fn the_manager_reports_only_its_first_objection() {
    let session = cluster(
        "a",
        &[
            "small --reserve-memory 512 --constraint oops",
            "one -p 80:80",
            "two -p mode=host,target=1,published=80",
            "udp -p 80:80/udp",
            "rr --endpoint-mode dnsrr -p 81",
            "one",
            "bad.name",
        ],
    );
    let errors: Vec<String> =
        session.placement().unwrap().services.into_iter().map(|run| run.error.unwrap_or_default()).collect();
    assert_eq!(
        errors,
        [
            "invalid memory value 512: Must be at least 4MiB",
            "",
            "port '80' is already in use by service 'one' as an ingress port",
            "",
            "EndpointSpec: port published with ingress mode can't be used with dnsrr mode",
            "name conflicts with an existing object: service one already exists",
            "name must be valid as a DNS name component",
        ]
    );
}

#[test]
fn platforms_and_plugins_come_from_inspection() {
    let service = json!([{"Spec": {"Name": "s", "Mode": {"Global": {}}, "TaskTemplate": {
        "Placement": {"Platforms": [{"OS": "linux", "Architecture": "arm64"}]},
        "LogDriver": {"Name": "loki"},
    }}}]);
    let session = open(&[&nodes("a, b aarch64"), &service.to_string()]);
    let fails: Vec<String> = run(&session, "s").nodes.iter().map(|node| named(node.fails)).collect();
    assert_eq!(fails, ["plugin platform", "plugin"]);
}

#[test]
fn a_cluster_volume_that_is_not_given_is_not_judged() {
    let session = cluster("a, b", &["db --mount type=cluster,src=data,dst=/d"]);
    assert_eq!(named(run(&session, "db").nodes[0].unknown), "cluster_volume");
    assert_eq!(run(&session, "db").running_range, [0, 1]);
    assert_eq!(codes(&session), ["swarm-cluster-volume"]);
}

#[test]
fn running_tasks_stay_and_only_the_missing_ones_are_placed() {
    let tasks = task_table(&[("web.1", "a"), ("web.2", "a"), ("web.3", "c")]);
    let session = open(&[&nodes("a, b, c drain"), &commands(&["web --replicas 4"]), &tasks]);
    assert_eq!(ranges(&session, "web"), "2 2 0");
}

#[test]
fn tasks_of_a_service_that_is_not_given_count_in_the_ranking_and_hide_their_reservations() {
    let (nodes, tasks) = (nodes("a, b"), task_table(&[("old.1", "a")]));
    assert_eq!(ranges(&open(&[&nodes, &commands(&["new"]), &tasks]), "new"), "0 1");
    let hungry = run(&open(&[&nodes, &commands(&["new --reserve-cpu 1"]), &tasks]), "new");
    assert_eq!([named(hungry.nodes[0].unknown), named(hungry.nodes[1].unknown)], ["resources", ""]);
}

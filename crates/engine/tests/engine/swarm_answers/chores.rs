//! An administrator's everyday work on a swarm that runs.

use super::*;

fn running(services: &[&str], tasks: &[(&str, &str)], script: &str) -> Session {
    open(&[&nodes("a, b, c"), &commands(services), &task_table(tasks), script])
}

#[test]
fn a_task_that_is_started_anew_may_miss_its_data() {
    let warns = |flags: &str, script: &str| {
        let script = format!("docker service create --name db --mount src=data,dst=/d {flags} image\n{script}");
        let session = open(&[&nodes("a, b, c"), &task_table(&[("db.1", "a")]), &script]);
        codes(&session).contains(&"swarm-data-left-behind")
    };
    let bounce = "docker service scale db=0\ndocker service scale db=1\n";
    assert!(warns("", bounce));
    assert!(!warns("--constraint node.hostname==a", bounce));
    assert!(!warns("", "docker service scale db=2\n"));
    assert!(!warns("", "docker service scale db=0\n"));
}

#[test]
fn a_rollout_tells_of_the_data_at_risk() {
    let session = running(&["db --mount src=data,dst=/d"], &[("db.1", "a")], "docker service update --force db");
    assert!(session.rollout(None).unwrap().headline.ends_with("without the data of its local volume data."));
}

#[test]
fn what_every_node_has_is_no_data_however_it_is_written() {
    let warns = |source: &str, target: &str| {
        let service = format!("s --mount type=bind,src={source},dst={target}");
        let session = running(&[&service], &[("s.1", "a")], "docker node update --availability drain a");
        codes(&session).contains(&"swarm-data-left-behind")
    };
    for source in ["//var/run/docker.sock", "/etc/ssl/certs/", "/usr/share/zoneinfo/UTC", "/"] {
        assert!(!warns(source, "/d"), "{source}");
    }
    assert!(!warns("/redacted-1", "/var/run/docker.sock"));
    for source in ["/srv/run", "/variants/dev", "/run/media/disk", "/var/lib/mysql"] {
        assert!(warns(source, "/d"), "{source}");
    }
}

#[test]
fn a_listing_as_an_operand_stands_for_its_services() {
    let outcome = |script: &str| {
        let session = running(&["web", "db"], &[("web.1", "a"), ("db.1", "b")], script);
        (run(&session, "web").running, run(&session, "db").running, told(&session, "swarm-command-skipped").concat())
    };
    assert_eq!(outcome("docker service rm $(docker service ls -q)"), (0, 0, String::new()));
    assert_eq!(outcome("docker service update --replicas 2 $(docker service ls -qf name=w)"), (2, 1, String::new()));
    for (script, cause) in [
        ("docker service update --replicas 2 $(docker service ls -q)", "only one service"),
        ("docker service rm $(docker stack services -q shop)", "none of the services"),
        ("docker service rm $(docker service ls -q -f label=old)", "not known"),
        ("docker service rm $(docker service ls -q | head -1)", "not known"),
    ] {
        let (web, db, said) = outcome(script);
        assert!((web, db) == (1, 1) && said.contains(cause), "{script}: {said}");
    }
}

#[test]
fn the_names_that_docker_echoes_are_not_unread_lines() {
    let unread = |script: &str| {
        let session = running(&["web", "order"], &[("web.1", "a"), ("order.1", "b")], script);
        told(&session, "unread-line").len() + told(&session, "unread-prose").len()
    };
    assert_eq!(
        unread("$ docker node update --availability drain c\nc\n$ docker service rm web order\nweb\norder\n"),
        0
    );
    assert_eq!(unread("$ docker service rm web\norder\n"), 1);
}

#[test]
fn an_update_to_the_same_tag_says_what_it_assumes() {
    let notices = |image: &str| {
        let session = running(&["web"], &[("web.1", "a")], &format!("docker service update --image {image} web"));
        told(&session, "swarm-change-unseen").len()
    };
    assert_eq!((notices("image"), notices("image:2")), (1, 0));
}

#[test]
fn the_ways_out_of_a_stall_are_distinct_and_speak_of_no_other() {
    let service =
        "{image: 'image:2', deploy: {placement: {max_replicas_per_node: 1}, update_config: {order: start-first}}}";
    let stack = format!("version: '3.8'\nservices:\n  api: {service}\n  web: {service}\n");
    let tasks = task_table(&[("shop_api.1", "a"), ("shop_web.1", "a")]);
    let fixes = open(&[&nodes("a"), &tasks, &stack]).fixes("shop_api", "").unwrap().fixes;
    assert_eq!(fixes.len(), 2);
    for fix in fixes {
        assert!(fix.effects.iter().all(|effect| effect.name == "shop_api"), "{}", fix.text);
        assert!(fix.notes.concat().contains("in the stack file too"), "{}", fix.text);
    }
    let crowded = cluster("a, b", &["s --replicas 3 --replicas-max-per-node 1"]).fixes("s", "").unwrap().fixes;
    assert_eq!(crowded.iter().map(|fix| fix.text.as_str()).collect::<Vec<_>>(), ["s runs at most 2 per node"]);
}

//! A stack file beside what runs already.

use super::*;

fn stack(db: &str) -> String {
    format!("services:\n  db: {{image: image, {db}}}\n")
}

fn reserving(memory: &str) -> String {
    stack(&format!("deploy: {{resources: {{reservations: {{memory: {memory}}}}}}}"))
}

fn inspected(name: &str, image: &str, memory: i64) -> String {
    let task = json!({"ContainerSpec": {"Image": image}, "Resources": {"Reservations": {"MemoryBytes": memory}}});
    json!([{"ID": name, "Spec": {"Name": name, "TaskTemplate": task}}]).to_string()
}

#[test]
fn a_changed_task_is_placed_anew_and_a_changed_placement_is_not() {
    let (old, tasks) = (inspected("shop_db", "image:latest@sha256:ab", 0), task_table(&[("shop_db.1", "b")]));
    let redeployed = |stack: &str| open(&[&nodes("a, b"), &old, stack, &tasks]);
    for kept in ["", "deploy: {placement: {constraints: [node.role==worker], max_replicas_per_node: 1}}"] {
        assert_eq!(ranges(&redeployed(&stack(kept)), "shop_db"), "0 1", "{kept}");
    }
    for (new, setting) in [
        (reserving("1G"), "reservations"),
        (stack("").replace("image,", "'image:2',"), "image"),
        (stack("ports: ['80:80']"), "ports"),
        (stack("volumes: ['/a:/b']"), "mounts"),
    ] {
        let session = redeployed(&new);
        assert_eq!(ranges(&session, "shop_db"), "0-1 0-1", "{setting}");
        let expected = format!("the tasks of shop_db are replaced, as the stack file changes its {setting}");
        assert_eq!(told(&session, "swarm-tasks-replaced"), [expected]);
    }
    assert_eq!(redeployed(&reserving("64G")).summary().unwrap().headline, "1 update stalls.");
    let global = run(&redeployed(&stack("deploy: {mode: global}")), "shop_db");
    assert_eq!(global.error.unwrap(), "service mode change is not allowed");
}

#[test]
fn a_task_list_alone_shows_a_new_image_or_a_task_that_cannot_fit() {
    let tasks = task_table(&[("shop_db.1", "b")]);
    let placed = |stack: &str| ranges(&open(&[&nodes("a 16G, b"), stack, &tasks]), "shop_db");
    assert_eq!(["8G", "9G", "64G"].map(|memory| placed(&reserving(memory))), ["0 1", "1 0", "0 0"]);
    assert_eq!(placed(&stack("").replace("image,", "'image:2',")), "0-1 0-1");
    assert_eq!(placed(&stack("logging: {driver: loki}")), "0 0");
}

#[test]
fn an_inspected_neighbour_keeps_its_room() {
    let tasks = task_table(&[("shop_db.1", "a"), ("other.1", "a")]);
    let session = open(&[&nodes("a"), &reserving("5G"), &inspected("other", "image", 4 * GIB), &tasks]);
    assert_eq!([ranges(&session, "shop_db"), ranges(&session, "other")], ["0", "1"]);
    assert!(told(&session, "swarm-tasks-replaced")[0].ends_with("those on a would not fit there with these settings"));
}

#[test]
fn the_stack_is_named_only_on_good_evidence() {
    let file = "services:\n  db: {image: 'postgres:17'}\n  web: {image: nginx}\n";
    for (running, stack) in [
        (&[("shop_db", "postgres:16")][..], Some("shop")),
        (&[("mon_db", "influxdb"), ("shop_db", "postgres")], Some("shop")),
        (&[("mon_db", "influxdb")], None),
        (&[("mon_db", "postgres"), ("mon_grafana", "grafana")], None),
        (&[("prod_db", "postgres"), ("test_db", "postgres")], None),
    ] {
        let services: String = running.iter().map(|(name, image)| inspected(name, image, 0)).collect();
        let session = open(&[&nodes("a"), &services, file]);
        let web = stack.map_or("web".to_owned(), |stack| format!("{stack}_web"));
        assert_eq!(session.inventory().unwrap().resources.last(), Some(&web), "{running:?}");
        assert_eq!(told(&session, "swarm-stack-unnamed").len(), usize::from(stack.is_none()), "{running:?}");
    }
    let unrelated = open(&[&nodes("a"), &inspected("mon_grafana", "grafana", 0), file]);
    assert!(told(&unrelated, "swarm-stack-unnamed").is_empty());
}

const ERROR: &str = "no suitable node (insufficient resources on 1 node)";

fn pending_table() -> String {
    task_table(&[]) + &format!("task00000000   shop_db.1   image      Running   Pending 2 days ago   \"{ERROR}\"\n")
}

#[test]
fn a_pending_task_that_has_room_is_not_called_running() {
    let listed = json!({"ID": "t", "Name": "shop_db.1", "DesiredState": "Running",
        "CurrentState": "Pending 2 days ago", "Error": format!("\"{ERROR}\"")});
    let task = json!({"ID": "t", "ServiceID": "shop_db", "Slot": 1, "DesiredState": "running",
        "Status": {"State": "pending", "Err": ERROR}});
    for tasks in [pending_table(), listed.to_string(), task.to_string()] {
        let session = open(&[&nodes("a"), &stack(""), &tasks]);
        let warning = format!("whynode finds room on a, but Swarm has 1 task of shop_db pending, and says \"{ERROR}\"");
        assert_eq!(told(&session, "swarm-pending-despite-room"), [warning]);
        assert_eq!(session.summary().unwrap().headline, "1 service has room but is pending in Swarm.");
        for node in [None, Some("a")] {
            let headline = session.explain("db", node).unwrap().headline;
            assert_eq!(headline, "shop_db is pending in Swarm, though by this input it would run on a.");
        }
    }
}

#[test]
fn a_pending_task_is_no_surprise_if_it_has_no_room_or_the_file_changes_it() {
    let (nodes, tasks, old) = (nodes("a"), pending_table(), inspected("shop_db", "image", 64 * GIB));
    for (memory, running) in [("64G", 0), ("1G", 1)] {
        let session = open(&[&nodes, &old, &reserving(memory), &tasks]);
        assert_eq!(run(&session, "shop_db").running, running);
        assert!(told(&session, "swarm-pending-despite-room").is_empty());
    }
}

#[test]
fn a_pending_task_without_settings_stays_pending_in_swarms_words() {
    let session = open(&[&nodes("a"), &pending_table()]);
    assert!(told(&session, "swarm-service-not-given")[0].contains(ERROR));
    let run = run(&session, "shop_db");
    assert_eq!((run.running, run.pending, run.message.as_deref()), (0, 1, Some(ERROR)));
    assert_eq!(session.summary().unwrap().headline, "1 task stays pending.");
}

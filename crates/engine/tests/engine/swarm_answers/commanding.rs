//! Pasted commands that change a swarm, and stack files deployed over the stack that runs.

use super::*;

const CREATE: &str = "docker service create --name s --replicas 2 -e A=1 --constraint node.id!=x image\n";

fn played(script: &str) -> Session {
    open(&[&nodes("a manager, b"), &format!("{CREATE}{script}")])
}

fn running_names(session: &Session) -> Vec<String> {
    session.placement().unwrap().services.into_iter().filter(|run| run.running > 0).map(|run| run.name).collect()
}

fn is_updated(session: &Session, service: &str) -> bool {
    run(session, service).update.is_some()
}

#[test]
fn each_command_starts_from_what_the_one_before_has_left() {
    let session = played(
        "docker service update --constraint-rm node.id!=x --constraint-add node.role==worker --reserve-memory 1G s\n\
         docker service update s --replicas-max-per-node=9\ndocker service scale -d s=3\n",
    );
    let expected = json!({"replicas": 3, "constraints": ["node.role==worker"], "max_replicas_per_node": 9,
        "reserve_memory_bytes": GIB});
    assert_eq!((json!(run(&session, "s").settings), ranges(&session, "s")), (expected, "0 3".into()));
}

#[test]
fn an_update_that_the_manager_refuses_is_no_base_for_the_next() {
    let session = played("docker service update --reserve-memory 1 s\ndocker service scale s=4\n");
    assert_eq!((run(&session, "s").running, run(&session, "s").settings.reserve_memory_bytes), (4, None));
}

#[test]
fn only_a_change_to_the_task_replaces_it() {
    for (flags, replaces) in [
        ("--env-add A=2", true),
        ("--env-add A=1", false),
        ("--env-rm B", false),
        ("--label-add x=y --replicas 3 --update-parallelism 2", false),
        ("--container-label-add x=y", true),
        ("--image image:latest", false),
        ("--image image:2", true),
        ("--force", true),
    ] {
        assert_eq!(is_updated(&played(&format!("docker service update {flags} s")), "s"), replaces, "{flags}");
    }
}

#[test]
fn a_rollback_brings_back_the_version_before() {
    let update = "docker service update --constraint-add node.role==worker --image image:2 s\n";
    for command in ["docker service rollback s", "docker service update --rollback s"] {
        let settings = run(&played(&format!("{update}{command}")), "s").settings;
        assert_eq!(settings.constraints.unwrap(), ["node.id!=x"]);
    }
    assert!(told(&played("docker service rollback s"), "swarm-command-skipped")[0].contains("no earlier version"));
}

#[test]
fn what_is_removed_frees_its_room_and_its_name() {
    let big = |name: &str| commands(&[format!("{name} --reserve-memory 6G")]);
    let session = open(&[&nodes("a"), &format!("{}docker service rm x\n{}{}", big("x"), big("y"), commands(&["x"]))]);
    assert_eq!([ranges(&session, "x"), ranges(&session, "y")], ["1", "1"]);
}

#[test]
fn node_commands_apply_in_their_turn() {
    assert_eq!(ranges(&played("docker node update --availability drain b"), "s"), "2 0");
    let back = played("docker node update --availability drain b\ndocker node update --availability active b");
    assert_eq!(ranges(&back, "s"), "2 0");
    let script =
        "docker node promote b\ndocker node demote a\n".to_owned() + &commands(&["m --constraint node.role==manager"]);
    assert_eq!(ranges(&played(&script), "m"), "0 1");
}

#[test]
fn a_command_that_cannot_be_used_puts_the_answer_in_doubt() {
    for (command, words) in [
        ("docker service update --force t", "no service named t"),
        ("docker service scale s=$N", "a value that is not known"),
        ("docker service scale s", "SERVICE=NUMBER"),
        ("docker node update --label-rm zone a", "the label zone, which a does not have"),
        ("docker node promote --all a", "no flag --all"),
        ("docker stack deploy -c other.yml blog", "its stack file is not given"),
        ("docker volume update --availability drain v", "no cluster volume named v"),
    ] {
        let session = played(command);
        assert!(told(&session, "swarm-command-skipped")[0].contains(words), "{command}");
        assert!(session.doubt().is_some(), "{command}");
    }
    let refused = refusal(&[&format!("{CREATE}docker service update --constraint node.id==x s")]);
    assert_eq!(refused.remedy.unwrap(), "Did you mean --constraint-add?");
}

#[test]
fn a_command_above_a_listing_has_had_its_effect() {
    let tasks = task_table(&[("s.1", "b"), ("s.2", "b")]);
    let session = played(&format!("docker service update --reserve-memory 1G s\ndocker service ps s\n{tasks}"));
    assert_eq!((ranges(&session, "s"), is_updated(&session, "s")), ("0 2".into(), false));
    assert_eq!(run(&session, "s").settings.reserve_memory_bytes, Some(GIB));
}

#[test]
fn a_service_that_is_made_anew_is_as_the_last_listing_shows_it() {
    let (before, after) =
        (task_table(&[("s.1", "a"), ("s.2", "a")]), task_table(&[("s.1", "b")]).replace("task0", "next0"));
    let session = played(&format!("{before}docker service rm s\n{}{after}", commands(&["s"])));
    assert_eq!((ranges(&session, "s"), run(&session, "s").error), ("0 1".into(), None));
}

const FILE: &str = "services:
  s:
    image: nginx
    command: nginx -g 'daemon off;'
    environment: {PORT: 80, MODE: live}
    secrets: [key]
    volumes: ['./conf:/conf:ro', 'rows:/rows']
    healthcheck: {test: 'curl -f localhost', interval: 1m}
    deploy: {replicas: 2, labels: [team=a]}
volumes: {rows: }
secrets: {key: {file: ./key}}
";

/// What docker makes of [`FILE`], with the defaults that it fills in.
fn inspected() -> String {
    let stack = json!({"com.docker.stack.namespace": "shop"});
    let container = json!({
        "Image": "nginx:latest@sha256:ab", "Labels": stack, "Args": ["nginx", "-g", "daemon off;"],
        "Env": ["MODE=live", "PORT=80"], "StopGracePeriod": 10_000_000_000_i64, "DNSConfig": {}, "Isolation": "default",
        "Mounts": [
            {"Type": "bind", "Source": "/srv/shop/conf", "Target": "/conf", "ReadOnly": true},
            {"Type": "volume", "Source": "shop_rows", "Target": "/rows", "VolumeOptions": {"Labels": stack}},
        ],
        "Healthcheck": {"Test": ["CMD-SHELL", "curl -f localhost"], "Interval": 60_000_000_000_i64},
        "Secrets": [{"File": {"Name": "key", "UID": "0", "GID": "0", "Mode": 292}, "SecretName": "shop_key"}],
    });
    let task = json!({"ContainerSpec": container, "Networks": [{"Target": "x1", "Aliases": ["s"]}], "ForceUpdate": 3,
        "RestartPolicy": {"Condition": "any", "Delay": 5_000_000_000_i64, "MaxAttempts": 0}});
    let spec =
        json!({"Name": "shop_s", "Labels": stack, "TaskTemplate": task, "Mode": {"Replicated": {"Replicas": 2}}});
    json!([{"ID": "k3x", "Spec": spec}]).to_string()
}

fn redeployed(more: &[&str]) -> Session {
    let running =
        [nodes("a, b"), inspected(), task_table(&[("shop_s.1", "a"), ("shop_s.2", "a")]).replace("image", "nginx")];
    open(&running.iter().map(String::as_str).chain(more.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn a_stack_file_replaces_the_tasks_only_if_it_changes_them() {
    for (old, new, replaces) in [
        ("", "", false),
        ("{PORT: 80, MODE: live}", "[MODE=live, PORT=80]", false),
        ("team=a", "team=b", false),
        ("replicas: 2", "replicas: 3", false),
        ("live", "test", true),
        ("daemon off", "daemon on", true),
        ("interval: 1m", "interval: 2m", true),
        ("./conf", "./other", true),
        ("{file: ./key}", "{file: ./key, name: key2}", true),
    ] {
        assert_eq!(is_updated(&redeployed(&[&FILE.replace(old, new)]), "shop_s"), replaces, "{new}");
    }
}

#[test]
fn a_value_from_outside_the_input_is_said_to_be_taken_as_unchanged() {
    let session = redeployed(&[&FILE.replace("live", "'${MODE}'")]);
    assert!(!is_updated(&session, "shop_s"));
    assert!(told(&session, "swarm-change-unseen")[0].contains("the environment of shop_s"));
}

#[test]
fn a_deployment_takes_its_name_and_variables_from_the_script_and_may_prune() {
    let file = "services:\n  t: {image: x, deploy: {replicas: '${N:-1}'}}";
    for (script, expected, replicas) in [
        ("N=5\ndocker stack deploy -c x.yml shop", &["shop_s", "shop_t"][..], 1),
        ("export N=3\ndocker stack deploy --prune -c x.yml shop", &["shop_t"], 3),
        ("docker stack rm shop\nN=2 docker stack deploy --compose-file=x.yml shop", &["shop_t"], 2),
    ] {
        let session = redeployed(&[file, script]);
        assert_eq!(
            (running_names(&session), run(&session, "shop_t").running),
            (expected.iter().map(|&it| it.into()).collect(), replicas)
        );
    }
}

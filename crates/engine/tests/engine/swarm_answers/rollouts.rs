//! Slots and tasks over time: updates, scaling, restarts, managers, data, and the fixes for them.

use super::*;

/// The services, and then these `docker` commands.
fn played(node_descriptions: &str, services: &[&str], lines: &[&str]) -> Session {
    with_volumes(node_descriptions, &[], services, lines)
}

fn with_volumes(node_descriptions: &str, volumes: &[&str], services: &[&str], lines: &[&str]) -> Session {
    let script = commands(services) + &lines.iter().map(|line| format!("docker {line}\n")).collect::<String>();
    let (nodes, volumes) = (nodes(node_descriptions), self::volumes(volumes));
    open(&[nodes.as_str(), &script].into_iter().chain(volumes.as_deref()).collect::<Vec<_>>())
}

/// Such as `stalled running 2 pending 1 old 0-2 fewest 2`.
fn outcome(session: &Session, service: &str) -> String {
    let range = |[low, high]: [u32; 2]| if low == high { low.to_string() } else { format!("{low}-{high}") };
    let run = run(session, service);
    let tasks = format!("running {} pending {}", range(run.running_range), range(run.pending_range));
    run.update.map_or(tasks.clone(), |update| {
        let (state, hedge) = (json!(update.state), if update.certain { "" } else { "perhaps " });
        format!(
            "{hedge}{} {tasks} old {} fewest {}",
            state.as_str().unwrap(),
            range(update.old_range),
            update.fewest_running
        )
    })
}

fn message(session: &Session, code: &str) -> String {
    session.check().unwrap().into_iter().find(|finding| finding.code == code).expect(code).message
}

const NEW_IMAGE: &str = "service update --image image:2 s";
const PORT: &str = "-p mode=host,target=80,published=80";

#[test]
fn order_and_parallelism_decide_the_fewest_tasks_that_run() {
    for (flags, fewest) in [
        ("", 3),
        ("--update-parallelism 3", 1),
        ("--update-parallelism 0", 0),
        ("--update-order start-first", 4),
        ("--update-order start-first --update-parallelism 0", 4),
    ] {
        let session = played("a, b", &[&format!("s --replicas 4 {flags}")], &[NEW_IMAGE]);
        assert_eq!(outcome(&session, "s"), format!("completed running 4 pending 0 old 0 fewest {fewest}"), "{flags}");
        assert_eq!(codes(&session).contains(&"swarm-update-gap"), fewest == 0, "{flags}");
    }
}

#[test]
fn start_first_stalls_on_whatever_the_old_task_holds() {
    for (flags, cause) in [
        (PORT, "no node has host port 80/tcp free"),
        ("--reserve-memory 5G", "no node has 5 GiB of memory free"),
        ("--replicas-max-per-node 1", "every node has reached its limit of 1 per node"),
    ] {
        let service = format!("s --replicas 2 --update-order start-first {flags}");
        let session = played("a, b", &[&service], &[NEW_IMAGE]);
        assert_eq!(outcome(&session, "s"), "stalled running 2 pending 1 old 2 fewest 2", "{flags}");
        assert!(message(&session, "swarm-update-stalls").ends_with(cause), "{flags}");
        let spare = played("a, b, c", &[&service], &[NEW_IMAGE]);
        assert_eq!(outcome(&spare, "s"), "completed running 2 pending 0 old 0 fewest 2", "{flags}");
    }
}

#[test]
fn each_worker_takes_down_one_task_before_it_waits() {
    let typo = "service update --constraint-add node.labels.z==none s";
    let session = played("a, b", &["s --replicas 5 --update-parallelism 2"], &[typo]);
    assert_eq!(outcome(&session, "s"), "stalled running 3 pending 2 old 3 fewest 3");
    let touched = played("a, b", &["s --replicas 4"], &[typo, "node update --label-add y=1 a"]);
    assert_eq!(ranges(&touched, "s"), "0 1-2");
    let mended = played("a, b", &["s --replicas 4"], &[typo, "service update --constraint-rm node.labels.z==none s"]);
    assert_eq!(outcome(&mended, "s"), "completed running 4 pending 0 old 0 fewest 3");
}

#[test]
fn only_a_change_to_the_task_or_force_replaces_tasks_that_may_stay() {
    let updated =
        |flags: &str| outcome(&played("a z=1, b", &["s --replicas 4"], &[&format!("service update {flags} s")]), "s");
    assert_eq!(updated("--replicas-max-per-node 1"), "running 4 pending 0");
    assert_eq!(updated("--update-parallelism 2"), "running 4 pending 0");
    assert_eq!(updated("--constraint-add node.labels.z==1"), "completed running 4 pending 0 old 2 fewest 3");
    assert_eq!(updated("--env-add A=1"), "completed running 4 pending 0 old 0 fewest 3");
    assert_eq!(updated("--force"), "completed running 4 pending 0 old 0 fewest 3");
}

#[test]
fn a_global_update_stays_on_each_node_and_skips_a_paused_one() {
    let global = |nodes: &str, lines: &[&str]| outcome(&played(nodes, &["s --mode global"], lines), "s");
    let bigger = "service update --reserve-memory 4G s";
    assert_eq!(global("a, b, c, d 2G", &[bigger]), "stalled running 3 pending 1 old 0-3 fewest 3");
    assert_eq!(
        global("a, b", &["node update --availability pause a", NEW_IMAGE]),
        "completed running 2 pending 0 old 1 fewest 1"
    );
    assert_eq!(global("a, b", &["service update --constraint-add node.labels.z==1 s"]), "running 0 pending 0");
}

#[test]
fn a_stall_that_takes_bad_luck_is_found_and_shown() {
    let tasks = task_table(&[("s.1", "a"), ("s.2", "b")]);
    // A smaller task fits twice on a, but only once the old one there has gone.
    let services = commands(&["s --replicas 2 --reserve-memory 4G"]);
    let script = services + "docker service update --reserve-memory 2G --constraint-add node.hostname==a s\n";
    let session = open(&[&nodes("a 4G, b 4G"), &tasks, &script]);
    assert_eq!(outcome(&session, "s"), "perhaps stalled running 1-2 pending 0-1 old 0-1 fewest 1");
    assert_eq!(run(&session, "s").running, 2);
    assert_eq!(session.rollout(None).unwrap().steps.last().unwrap().kind, RolloutStepKind::Stall);
    assert!(message(&session, "swarm-update-stalls").starts_with("the update of s can stall, as chance falls: "));
}

#[test]
fn a_rollout_has_a_step_for_each_task_that_stops_starts_or_waits() {
    let tasks = task_table(&[("s.1", "a"), ("s.2", "b")]);
    let script = commands(&["s --replicas 2 --reserve-memory 3G"]) + "docker service update --reserve-memory 6G s\n";
    let rollout = open(&[&nodes("a, b 4G"), &tasks, &script]).rollout(None).unwrap();
    assert_eq!(
        rollout.headline,
        "The update of s stalls: 0 to 1 old tasks still serve, and at least 1 task runs at any moment."
    );
    let step = |step: &RolloutStep| {
        let nodes: String = step.nodes.iter().map(|tasks| format!(" {}+{}", tasks.old, tasks.new)).collect();
        format!("{} of {}{nodes} {}", step.running, step.running + step.pending, step.text)
    };
    assert_eq!(
        rollout.steps.iter().map(step).collect::<Vec<_>>(),
        [
            "2 of 2 1+0 1+0 With 2 tasks running, the update begins: stop-first, 1 at a time.",
            "1 of 1 0+0 1+0 The old s.1 stops on a.",
            "2 of 2 0+1 1+0 The new s.1 starts on a.",
            "1 of 1 0+1 0+0 The old s.2 stops on b.",
            "1 of 2 0+1 0+0 The new s.2 finds no node, and waits.",
            "1 of 2 0+1 0+0 The update stalls. Swarm sets no limit to the wait, and does not roll back.",
        ]
    );
    assert_eq!(rollout.stall.unwrap().cause, "The new task finds no node: no node has 6 GiB of memory free.");
}

#[test]
fn a_task_that_is_pending_when_its_service_is_scaled_is_dropped() {
    let lines = ["service scale s=3", "node update --availability active b"];
    let session = played("a 2G, b drain", &["s --replicas 2 --reserve-memory 2G"], &lines);
    assert_eq!(outcome(&session, "s"), "running 2 pending 1");
    assert!(fix_texts(&session, "").contains(&"s is updated by force".to_owned()));
}

#[test]
fn drains_spend_attempts_and_an_update_fills_the_slot_again() {
    let drains = ["node update --availability active b", "node update --availability drain a"];
    let twice = [&drains[..], &["node update --availability active a", "node update --availability drain b"]].concat();
    let after = |flags: &str, lines: &[&str]| run(&played("a, b pause", &[&format!("s {flags}")], lines), "s").running;
    assert_eq!([after("--restart-max-attempts 1", &drains), after("--restart-max-attempts 1", &twice)], [1, 0]);
    assert_eq!(after("--restart-max-attempts 2", &twice), 1);
    assert_eq!(after("--restart-max-attempts 1 --restart-window 30s", &twice), 1);
    assert_eq!([after("--restart-condition on-failure", &drains), after("--restart-condition none", &drains)], [1, 0]);
    assert_eq!(after("--restart-condition none", &[&drains[..], &["service scale s=2"]].concat()), 1);
    assert_eq!(after("--restart-condition none", &[&drains[..], &["service update --force s"]].concat()), 1);
}

#[test]
fn tasks_that_have_finished_count_by_their_policy_and_mode() {
    let done = task_table(&[]) + "task00000000   s.1   image   a   Shutdown   Complete 2 hours ago\n";
    let session = |flags: &str| open(&[&nodes("a"), &done, &commands(&[format!("s {flags}")])]);
    let on_failure = session("--restart-condition on-failure");
    assert_eq!(outcome(&on_failure, "s"), "running 0 pending 0");
    assert!(message(&on_failure, "swarm-tasks-not-restarted").contains("status 0"));
    assert_eq!(outcome(&session(""), "s"), "running 1 pending 0");
    assert_eq!(outcome(&session("--mode replicated-job --replicas 3 --max-concurrent 5"), "s"), "running 2 pending 0");
    let job = session("--mode replicated-job --replicas 1");
    assert_eq!(job.table(&TableQuery::default()).unwrap().rows[0].status, "1 completed");
    assert_eq!(run(&after(job, &[Change::ForceUpdate { service: "s".into() }]), "s").running, 1);
}

#[test]
fn a_stack_is_created_in_no_fixed_order() {
    let service = "{image: x, deploy: {resources: {reservations: {memory: 5G}}}}";
    let session = open(&[&nodes("a"), &format!("services:\n  s: {service}\n  t: {service}\n")]);
    assert_eq!([outcome(&session, "s"), outcome(&session, "t")], ["running 0-1 pending 0-1"; 2]);
}

fn fail(node: &str) -> Change {
    Change::NodeFail { node: node.into() }
}

#[test]
fn without_a_majority_no_change_is_accepted_until_it_is_back() {
    let mut session = cluster("a manager, b manager, c manager, d", &["s --replicas 4"]);
    session.what_if(&[fail("a")]).unwrap();
    assert!(message(&session, "swarm-quorum-at-risk").ends_with("2 of 3 can be reached"));
    session.what_if(&[fail("a"), fail("b")]).unwrap();
    assert_eq!((ranges(&session, "s").as_str(), codes(&session)), ("0 0 1 1", vec!["swarm-quorum-lost"]));
    for change in [Change::Promote { node: "d".into() }, Change::Scale { service: "s".into(), replicas: 1 }] {
        let refusal = session.what_if(&[fail("a"), fail("b"), change]).unwrap_err();
        assert!(refusal.findings[0].message.starts_with("without a majority"));
    }
    session.what_if(&[fail("a"), fail("b"), Change::Then, Change::Online { node: "b".into() }]).unwrap();
    assert_eq!(outcome(&session, "s"), "running 4 pending 0");
}

#[test]
fn votes_go_by_reachability() {
    let listing = |others: &[&str]| {
        let heading = "ID   HOSTNAME   STATUS   AVAILABILITY   MANAGER STATUS\nx   a   Ready   Active   Leader\n";
        let rows: String = others.iter().enumerate().map(|(at, row)| format!("x{at}   m{at}   {row}\n")).collect();
        open(&[&format!("{heading}{rows}"), &commands(&["s"])])
    };
    let gone = "Down   Active   Unreachable";
    assert_eq!(run(&listing(&["Down   Active   Reachable", gone]), "s").running, 1);
    let lost = listing(&["Ready   Active   Unreachable", gone]);
    assert_eq!(run(&lost, "s").error.unwrap(), "the swarm does not have a leader");
    let halved = listing(&[gone]);
    assert_eq!((run(&halved, "s").running, told(&halved, "swarm-manager-unlisted").len()), (1, 1));
}

#[test]
fn quorum_can_be_assumed() {
    let options = Options { quorum: QuorumRule::Always, ..Options::default() };
    let session = open_with(&[&nodes("a manager, b"), &commands(&["s --replicas 2"])], &options).unwrap();
    assert_eq!(ranges(&after(session, &[fail("a")]), "s"), "0 2");
}

const DATA: &str = "--mount type=cluster,source=data,target=/d";

#[test]
fn scope_sharing_and_availability_limit_a_volumes_tasks() {
    let scaled = |volume: &str, flags: &str| {
        let session = with_volumes("a, b", &[volume], &[&format!("s --replicas 4 {DATA}{flags}")], &[]);
        (run(&session, "s").running, ranges(&session, "s"))
    };
    assert_eq!(scaled("data multi all", ""), (4, "2 2".into()));
    assert_eq!(scaled("data single all", ""), (4, "0-4 0-4".into()));
    assert_eq!([scaled("data multi none", "").0, scaled("data multi onewriter", "").0], [1, 1]);
    assert_eq!([scaled("data multi readonly", "").0, scaled("data multi readonly", ",readonly").0], [0, 4]);
    assert_eq!([scaled("data multi onewriter", ",readonly").0, scaled("data multi all pause", "").0], [4, 0]);
    let grouped = ["one single none group=g", "two single none group=g", "three single none group=g drain"];
    let session =
        with_volumes("a, b", &grouped, &["s --replicas 3 --mount type=cluster,source=group:g,target=/d"], &[]);
    assert_eq!(outcome(&session, "s"), "running 2 pending 1");
}

#[test]
fn a_volume_follows_a_drain_within_its_zone_and_stays_with_a_lost_node() {
    let session = |lines: &[&str]| {
        let lines = [&["node update --availability active b"][..], lines].concat();
        with_volumes(
            "a csi=east, b csi=east pause, c csi=west",
            &["data single none zone=east"],
            &[&format!("s {DATA}")],
            &lines,
        )
    };
    assert_eq!(named(run(&session(&[]), "s").nodes[2].fails), "cluster_volume");
    assert_eq!(ranges(&session(&["node update --availability drain a"]), "s"), "0 1 0");
    assert_eq!(ranges(&session(&["volume update --availability drain data"]), "s"), "0 0 0");
    assert_eq!(ranges(&session(&["node rm --force a"]), "s"), "0 1 0");
    let lost = after(session(&[]), &[fail("a")]);
    assert_eq!(outcome(&lost, "s"), "running 0 pending 1");
    assert!(json!(lost.explain("s", None).unwrap()).to_string().contains("in use by s on a, which is down"));
}

#[test]
fn a_task_that_leaves_its_local_volume_is_not_saved() {
    let session = || open(&[&nodes("a, b"), &task_table(&[("s.1", "a")]), &commands(&["s --mount src=d,dst=/d"])]);
    let drained = after(session(), &[Change::Standby { node: "a".into() }]);
    assert_eq!(drained.table(&TableQuery::default()).unwrap().rows[0].outcome, Outcome::LeavesData);
    assert_eq!(
        message(&drained, "swarm-data-left-behind"),
        "s starts on another node, without the data of its local volume d"
    );
    assert!(
        codes(&after(session(), &[Change::ForceUpdate { service: "s".into() }])).contains(&"swarm-data-left-behind")
    );
}

fn fix_texts(session: &Session, node: &str) -> Vec<String> {
    session.fixes("s", node).unwrap().fixes.into_iter().map(|fix| fix.text).collect()
}

#[test]
fn the_ways_out_of_a_stall_are_offered() {
    let session =
        played("a, b", &["s --replicas 2 --update-order start-first --replicas-max-per-node 1"], &[NEW_IMAGE]);
    for node in ["", "a"] {
        let texts = fix_texts(&session, node);
        assert!(texts.contains(&"s runs at most 2 per node".to_owned()), "{texts:?}");
        assert!(texts[0] == "s updates stop-first", "{texts:?}");
    }
}

#[test]
fn a_constraint_is_corrected_before_it_is_dropped() {
    for typo in ["node.labels.dsik==ssd", "node.labels.disk==sssd", "node.disk==ssd"] {
        let session =
            played("a disk=ssd, b", &["s --replicas 2"], &[&format!("service update --constraint-add {typo} s")]);
        let fixes = session.fixes("s", "").unwrap().fixes;
        let is_corrected = matches!(&fixes[0].changes[..], [_, Change::Constrain { constraint, .. }] if constraint == "node.labels.disk == ssd");
        assert!(is_corrected, "{typo}: {:?}", fixes[0].changes);
    }
}

#[test]
fn no_fix_stops_another_service_or_takes_it_from_its_data() {
    for other in ["--constraint node.hostname==a", "--mount src=d,dst=/d"] {
        let services = commands(&[format!("db --reserve-memory 6G {other}"), "s --reserve-memory 3G".into()]);
        let session = open(&[&nodes("a, b"), &task_table(&[("db.1", "a")]), &services]);
        let texts = fix_texts(&session, "a");
        assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains("db")), "{texts:?}");
    }
}

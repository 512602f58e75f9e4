//! What a task list says of tasks that do not run.

use super::*;

/// Each row from its NAME on.
fn table(rows: &[&str]) -> String {
    task_table(&[]) + &rows.iter().enumerate().map(|(id, row)| format!("task{id:08}   {row}\n")).collect::<String>()
}

fn pending(error: &str) -> String {
    table(&[&format!("s.1   image   Running   Pending 2 minutes ago   \"no suitable node ({error}\"")])
}

fn evidence(session: &Session) -> Vec<String> {
    session.explain("s", None).unwrap().evidence.into_iter().map(|evidence| evidence.text).collect()
}

const REJECTED: &str = "s.1   image   a   Ready   Rejected 2 seconds ago   \"No such image\"";
const FAILED: &str = "\\_ s.1   image   a   Shutdown   Failed 9 seconds ago   \"task: non-zero exit (1)\"";
const LONG_AGO: &str = "\\_ s.1   image   a   Shutdown   Failed 3 weeks ago   \"task: non-zero exit (1)\"";

#[test]
fn a_task_that_keeps_failing_is_not_called_running() {
    for (rows, error) in [
        (&[REJECTED, FAILED][..], "No such image"),
        (&["s.1   image   a   Ready   Ready 2 seconds ago", FAILED], "task: non-zero exit (1)"),
        (&["s.1   image   a   Running   Running 2 seconds ago", FAILED, FAILED], "task: non-zero exit (1)"),
    ] {
        let clause = format!(
            "s has 1 task failing after a node was found, so placement is not the problem. Swarm says \"{error}\""
        );
        for given in [&[nodes("a, b"), commands(&["s"])][..], &[nodes("a, b")], &[]] {
            let tasks = table(rows);
            let session = open(&given.iter().chain([&tasks]).map(String::as_str).collect::<Vec<_>>());
            assert_eq!(told(&session, "swarm-tasks-failing"), [clause.as_str()]);
            let doubt = if given.is_empty() { " Without the whole configuration, the answer is in doubt." } else { "" };
            assert_eq!(session.explain("s", None).unwrap().headline, format!("{clause}.{doubt}"));
        }
        let session = open(&[&nodes("a, b"), &commands(&["s"]), &table(rows)]);
        assert_eq!(session.table(&TableQuery::default()).unwrap().rows[0].status, "0 of 1 running");
        assert_eq!(session.summary().unwrap().headline, "1 service has failing tasks.");
        assert_eq!(session.sweep(&SweepOptions::default()).unwrap().stopped, ["s"]);
    }
}

#[test]
fn an_error_that_could_hold_a_password_is_pointed_to() {
    let rejected = REJECTED.replace("No such image", "failed to mount local volume: data: password=hunter2");
    let session = open(&[&nodes("a, b"), &commands(&["s"]), &table(&[&rejected])]);
    let clause = "s has 1 task failing after a node was found, so placement is not the problem. \
                  Swarm gives the error in its list of tasks";
    assert_eq!(told(&session, "swarm-tasks-failing"), [clause]);
}

#[test]
fn failures_that_are_past_are_no_problem() {
    let steady = "s.1   image   a   Running   Running 2 days ago";
    for (flags, rows) in [
        ("s", &[steady, FAILED, FAILED][..]),
        ("s", &["s.1   image   a   Running   Running 5 seconds ago", FAILED]),
        ("s", &["s.1   image   a   Running   Running 5 seconds ago", LONG_AGO, LONG_AGO]),
        ("s", &["s.1   image   a   Running   Preparing 1 second ago", "s.1   image   a   Shutdown   Shutdown", FAILED]),
        ("s", &[steady, "s.2   image   a   Shutdown   Failed 1 year ago"]),
        ("s --mode global", &["s.x   image   gone   Shutdown   Failed 1 year ago"]),
    ] {
        assert_eq!(codes(&open(&[&nodes("a manager"), &commands(&[flags]), &table(rows)])), [""; 0], "{rows:?}");
    }
    let unlisted = open(&[&nodes("a manager"), &table(&[steady, "s.2   image   a   Shutdown   Failed 1 year ago"])]);
    assert_eq!(codes(&unlisted), ["swarm-settings-unknown"]);
    let mended = open(&[&nodes("a"), "services: {s: {image: 'image:2'}}", &table(&[&format!("shop_{REJECTED}")])]);
    assert_eq!(mended.summary().unwrap().headline, "1 service is updated.");
}

#[test]
fn a_stalled_update_is_told_with_its_cause() {
    let stack = "services:\n  s:\n    image: image:2\n    deploy:\n      placement: {max_replicas_per_node: 1}\n      \
        update_config: {order: start-first}\n";
    let tasks = table(&[
        "shop_s.1   image:2   Running   Pending 4 minutes ago   \"no suitable node\"",
        "\\_ shop_s.1   image:1   a   Running   Running 2 days ago",
    ]);
    let session = open(&[&nodes("a"), stack, &tasks]);
    assert_eq!(session.summary().unwrap().headline, "1 update is stalled.");
    assert!(session.explain("s", None).unwrap().headline.starts_with("shop_s is stalled in an update"));
    assert!(evidence(&session)[0].contains("a has reached its limit of 1 per node"));
    let newer = open(&[&nodes("a"), &stack.replace(":2", ":3"), &tasks]);
    assert!(told(&newer, "swarm-update-stalled").is_empty());
}

#[test]
fn a_prediction_is_not_passed_off_as_swarms_words() {
    let (nodes, service) = (nodes("a"), commands(&["s --constraint node.hostname==b"]));
    let predicted = "Swarm would say: no suitable node (scheduling constraints not satisfied on 1 node)";
    assert_eq!(evidence(&open(&[&nodes, &service]))[1..], [predicted]);
    let agreeing = open(&[&nodes, &service, &pending("scheduling …")]);
    assert_eq!(evidence(&agreeing)[1..], ["Swarm says: no suitable node (scheduling …"]);
    assert!(told(&agreeing, "swarm-reason-differs").is_empty());
    let differing = open(&[&nodes, &service, &pending("insufficien…")]);
    assert_eq!(evidence(&differing)[1..], ["Swarm says: no suitable node (insufficien…", predicted]);
    assert_eq!(told(&differing, "swarm-reason-differs").len(), 1);
    assert_eq!(evidence(&open(&[&service, &pending("x)")])), ["Swarm says: no suitable node (x)"]);
}

#[test]
fn swarms_error_settles_what_the_input_cannot() {
    let headline = |nodes: &str, flags: &str, error: &str| {
        open(&[nodes, &commands(&[flags]), &pending(error)]).explain("s", None).unwrap().headline
    };
    let (listing, labelled) =
        ("HOSTNAME   STATUS   AVAILABILITY\na          Ready    Active\n", "s --constraint node.labels.z==1");
    assert_eq!(
        headline(listing, labelled, "scheduling constraints not satisfied on 1 node)"),
        "s is pending: Swarm's error shows that a does not meet node.labels.z==1."
    );
    assert!(headline(listing, labelled, "scheduling …").contains("suggests that a does not meet"));
    assert_eq!(
        headline(&nodes("a aarch64"), "s", "unsupported platform on 1 node)"),
        "s is pending: Swarm's error shows that its image is not built for the platform of a (linux/aarch64)."
    );
}

#[test]
fn a_task_fails_on_its_own_node_only() {
    let mut session = open(&[&nodes("a, b"), &commands(&["s"]), &table(&[REJECTED])]);
    assert!(session.explain("s", Some("a")).unwrap().headline.starts_with("s has 1 task failing"));
    assert!(session.fixes("s", "a").unwrap().headline.contains("s has 1 task failing"));
    session.what_if(&[Change::Standby { node: "a".into() }]).unwrap();
    assert_eq!(session.table(&TableQuery::default()).unwrap().rows[0].status, "1 of 1 running");
}

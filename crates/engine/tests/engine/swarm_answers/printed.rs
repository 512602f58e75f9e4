//! What people paste in place of `docker node inspect` and `docker service inspect`.

use super::*;

const LIST: &str = "ID   HOSTNAME   STATUS   AVAILABILITY   MANAGER STATUS\n\
    k2j4h5g6f7d8s9a0q1w2e3r4t *   ash   Ready   Active   Leader\nz9x8c7v6b5n4m3l2k1j0h9g8f   oak   Ready   Active\n";

const PRETTY: &str = "
ID:\t\tm4n5b6v7c8x9z0l1k2j3h4g5f
Name:\t\tedge
Labels:
 Name=other
Service Mode:\tReplicated
 Replicas:\t2
Placement:
 Constraints:\t[node.role == worker node.hostname!=c]
 Preferences:   [spread=node.labels.zone]
 Max Replicas Per Node:   1
UpdateConfig:
 Parallelism:\t1
 Update order:      start-first
ContainerSpec:
 Image:\t\timage:latest@sha256:ab
 Env:\t\tA=1 B=2
Resources:
 Reservations:
  CPU:\t\t0.5
  Memory:\t1.5GiB
Endpoint Mode:\tvip
Ports:
 PublishedPort = 443
  Protocol = tcp
  TargetPort = 8443
  PublishMode = host
";

#[test]
fn a_pretty_service_is_placed_and_can_be_updated() {
    let expected = json!({
        "replicas": 2, "constraints": ["node.role == worker", "node.hostname!=c"], "spread": ["node.labels.zone"],
        "max_replicas_per_node": 1, "reserve_nano_cpus": 500_000_000, "reserve_memory_bytes": GIB / 2 * 3,
        "ports": [{"published": 443, "protocol": "tcp", "mode": "host"}],
    });
    let flat: String = PRETTY.lines().map(|line| format!("{}\n", line.trim().replace('\t', " "))).collect();
    for text in [PRETTY, &flat, &PRETTY.replace('\n', "\r\n")] {
        assert_eq!(json!(run(&open(&[&nodes("a, b"), text]), "edge").settings), expected, "{text}");
    }
    let tasks = task_table(&[("edge.1", "a"), ("edge.2", "b")]);
    let session = open(&[&nodes("a, b"), PRETTY, &tasks, "docker service update --image image:2 edge"]);
    assert_eq!(run(&session, "edge").update.unwrap().state, UpdateState::Stalled);
}

#[test]
fn labels_are_read_in_each_way_that_format_prints_them() {
    let service = commands(&["s --mode global --constraint node.labels.tier==edge"]);
    let query = |template: &str| format!("$ docker node ls -q | xargs docker node inspect -f '{template}'\n");
    for labels in [
        "ash map[]\noak map[tier:edge zone:east]\n".to_owned(),
        query("{{.ID}} [{{.Description.Hostname}}]: {{range $k, $v := .Spec.Labels}}{{$k}}={{$v}} {{end}}")
            + "k2j4h5g6f7d8s9a0q1w2e3r4t [ash]: \nz9x8c7v6b5n4m3l2k1j0h9g8f [oak]: tier=edge zone=east \n",
        query("{{.Description.Hostname}} {{json .Spec.Labels}}") + "ash {}\noak {\"tier\":\"edge\"}\n",
        "$ docker node inspect --format '{{ .Spec.Labels }}' ash oak\nmap[]\nmap[tier:edge]\n".to_owned(),
    ] {
        for session in [open(&[LIST, &labels, &service]), open(&[&format!("{LIST}{labels}{service}")])] {
            assert_eq!((ranges(&session, "s"), session.doubt().is_some()), ("0 1".into(), false), "{labels}");
        }
    }
    assert_eq!(told(&open(&[LIST, "elm map[a:b]\n"]), "swarm-labels-unread").len(), 1);
}

#[test]
fn tasks_alone_name_their_nodes_and_leave_the_answer_in_doubt() {
    let session = open(&[&task_table(&[("s.1", "ash"), ("s.2", "oak"), ("s.3", "ash")])]);
    assert_eq!(ranges(&session, "s"), "2 1");
    assert!(session.doubt().is_some());
}

#[test]
fn tasks_that_have_finished_are_told_without_their_settings() {
    for desired in ["Shutdown", "Complete"] {
        let tasks = task_table(&[("s.1", "a")]).replace("Running   Running", &format!("{desired}   Complete"));
        let headline = open(&[&nodes("a"), &tasks]).explain("s", None).unwrap().headline;
        assert!(headline.contains("exited with status 0"), "{headline}");
    }
}

#[test]
fn labels_alone_give_the_nodes_with_the_states_that_are_printed() {
    let labels = "$ docker node inspect -f '{{.Description.Hostname}} {{.Spec.Availability}} {{.Spec.Labels}}' $(ls)\n\
        ash drain map[tier:edge]\noak active map[tier:edge]\nelm active map[]\n";
    assert_eq!(ranges(&open(&[labels, &commands(&["s --constraint node.labels.tier==edge"])]), "s"), "0 1 0");
}

#[test]
fn the_nodes_that_commands_change_are_renamed() {
    let script = "docker node update --label-add a=b \\\n  quince && docker node rm -f damson medlar\n";
    let options = RedactOptions { rename: true, ..RedactOptions::default() };
    let renamed = whynode_engine::redact([File::new("run", script)], &options).unwrap().renamed;
    assert_eq!(renamed.iter().map(|[old, _]| old.as_str()).collect::<Vec<_>>(), ["damson", "medlar", "quince"]);
}

#[test]
fn nodes_whose_ids_are_blanked_go_by_their_hostnames() {
    for blank in ["...", "<redacted>", "xxxxxxxxxxxxxxxxxxxxxxxxx", "REDACTED"] {
        let blanked = |text: String| (0..2).fold(text, |text, index| text.replace(&format!("id{index:023}"), blank));
        let both = blanked(nodes("ash, oak tier=edge"));
        let [ash, oak] = ["ash", "oak tier=edge"].map(|node| blanked(nodes(node)));
        let service = commands(&["s --mode global --constraint node.labels.tier==edge"]);
        for texts in [&[&*both, &service][..], &[&ash, &oak, &service], &[LIST, &both, &service]] {
            assert_eq!(ranges(&open(texts), "s"), "0 1", "{blank}");
        }
    }
    let list = LIST.replace("k2j4h5g6f7d8s9a0q1w2e3r4t", "<node id>").replace("z9x8c7v6b5n4m3l2k1j0h9g8f", "<node id>");
    assert_eq!(ranges(&open(&[&list, &commands(&["s --mode global"])]), "s"), "1 1");
}

#[test]
fn a_constraint_in_the_environment_is_told_its_flag() {
    for text in [
        "docker service create -e constraint:node==oak x",
        "docker service create --name s x\ndocker service update --env-add constraint:node==oak s",
        "services: {s: {image: x, environment: ['constraint:node==oak']}}",
    ] {
        let findings = open(&[LIST, text]).check().unwrap();
        let finding = findings.iter().find(|finding| finding.code == "swarm-classic-constraint").unwrap();
        assert!(finding.remedy.as_ref().unwrap().starts_with("Use `--constraint node.hostname==oak`"), "{text}");
    }
}

#[test]
fn a_folded_text_is_the_same_whatever_ends_or_begins_its_lines() {
    let file = "services:\n  s:\n    image: x\n    deploy:\n      placement:\n        constraints:\n          - >-\n            \
        node.role ==\n            worker\n";
    let quoted: String = file.lines().map(|line| format!("> {line}\r\n")).collect();
    for text in [file, &file.replace('\n', "\r\n"), &quoted] {
        assert_eq!(run(&open(&[text]), "s").settings.constraints.unwrap(), ["node.role == worker"]);
    }
}

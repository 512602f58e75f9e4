//! `docker service create` as it stands in shell scripts.

use super::*;

fn read(script: &str) -> (Value, Vec<&'static str>) {
    let session = open(&[&nodes("a"), script]);
    let placement = session.placement().unwrap();
    assert_eq!(placement.services[0].error, None, "{script}");
    (json!(placement.services[0].settings), placement.findings.iter().map(|finding| finding.code).collect())
}

#[test]
fn a_scripts_variables_are_set_and_split_as_in_a_shell() {
    let expected = (json!({"replicas": 3, "constraints": ["node.id != a"]}), vec![]);
    for script in [
        "#!/bin/sh\nset -e\nN=3\nexport ID=a\n\ndocker service create --replicas $N --constraint \"node.id != ${ID:-b}\" x",
        "N=${N:-3} NONE=; C='node.id != a'\nF=\"--replicas $N\"\nG=$F\ndocker service create $G $NONE --constraint \"$C\" x",
        "N=3\nN=4 docker service create --replicas $N --constraint 'node.id != a' x\nN=5",
        "docker service create 2>/dev/null --replicas 3 --constraint 'node.id != a' x > log 2>&1",
        "docker service create --name a-$(id -u) --replicas 3 --constraint 'node.id != a' -e A=$(b $(c) | d) x:$TAG &>log",
        "PS C:\\> docker service create `\n>> --replicas 3 `\n>> --constraint 'node.id != a' `\n>> x\n",
        "docker service create `\n--replicas 3 --constraint 'node.id != a' `\nx\n",
    ] {
        assert_eq!(read(script), expected, "{script}");
    }
}

#[test]
fn loops_other_shells_and_markdown_are_read() {
    for script in [
        "for n in a b; do\n  docker service create --name s-$n --constraint node.hostname==$n x\n  sleep 1\ndone\n",
        "make() {\n  docker service create --name s-$1 --constraint node.hostname==$1 x\n}\nmake a\nmake b\n",
        "ssh a sudo docker service create --name s-a --constraint node.hostname==a x\n\
         ssh a <<EOF\ndocker service create --name s-b --constraint node.hostname==b x\nEOF\n",
        "- Run `docker service create --name s-a --constraint node.hostname==a x`.\n\
         - docker service create --name s-b --constraint node.hostname==b x\n",
    ] {
        let session = open(&[&nodes("a, b"), script]);
        assert_eq!([ranges(&session, "s-a"), ranges(&session, "s-b")], ["1 0", "0 1"], "{script}");
        assert!(session.doubt().is_none(), "{script}");
    }
}

#[test]
fn a_stack_file_does_not_see_a_scripts_variables() {
    let stack = "services:\n  s: {image: x, deploy: {replicas: '${N:-2}'}}";
    assert_eq!(run(&open(&[&nodes("a"), "N=3\ndocker service create x", stack]), "s").running, 2);
}

#[test]
fn what_cannot_be_known_is_named_and_not_laid_to_docker() {
    for (text, words) in [
        ("docker service create --replicas $N x", "the variable N has no value"),
        ("N=$M\ndocker service create --replicas=$N x", "the variable N has no value"),
        ("docker service create $FLAGS x", "the variable FLAGS has no value"),
        ("docker service create --replicas $(a | b) x", "this depends on what `$(...)` prints"),
        ("H=$(hostname)\ndocker service create --constraint node.hostname==$H x", "the variable H depends on"),
        ("services:\n  s: {image: x, deploy: {resources: {limits: {memory: $MEM}}}}", "the variable MEM has no value"),
        ("services:\n  s: {image: x, deploy: {replicas: $N}}", "the variable N has no value"),
    ] {
        let finding = refusal(&[text]);
        assert_eq!(finding.code, "swarm-variable-required", "{text}");
        assert!(finding.message.starts_with(words), "{text}: {}", finding.message);
    }
}

#[test]
fn every_unset_variable_is_named_at_once_and_hides_no_other_fault() {
    let stack = "services:\n  s: {image: 'x:$TAG', environment: ['A=${KEY:?}', 'B=${OPT:-1}', 'C=${PASS:?}']}";
    assert!(refusal(&[stack]).remedy.unwrap().ends_with("These have no value: TAG KEY PASS"));
    let hiding = refusal(&["services:\n  s: {image: x, volumes: ['${PREFIX}data:/data']}"]).message;
    assert!(
        hiding.contains("PREFIX has no value") && hiding.ends_with("the volume 'data' is not declared"),
        "{hiding}"
    );
}

#[test]
fn a_constraint_that_an_unset_variable_spoils_is_shown_as_it_reads() {
    let stack =
        "services:\n  s: {image: x, deploy: {placement: {constraints: ['node.id != $$', 'node.hostname == $HOST']}}}";
    let evidence = open(&[&nodes("a"), stack]).explain("s", None).unwrap().evidence;
    assert_eq!(evidence[0].text, "HOST is unset, so the constraint reads `node.hostname == `. Give it a value.");
}

#[test]
fn node_updates_are_applied() {
    for (update, constraint, expected) in [
        ("--label-add z=1 --label-add y a", "node.labels.z==1", "1 1"),
        ("b --label-rm=z", "node.labels.z==1", "0 0"),
        ("--availability pause b", "node.id!=x", "1 0"),
        ("--role manager b", "node.role==manager", "1 1"),
        ("--role manager b; docker node update --role worker a", "node.role==worker", "1 0"),
    ] {
        let script = format!("docker node update {update}\n")
            + &commands(&[format!("s --mode global --constraint {constraint}")]);
        let session = open(&[&nodes("a manager, b z=1"), &script]);
        assert_eq!(ranges(&session, "s"), expected, "{update}");
        assert!(told(&session, "swarm-command-skipped").is_empty());
    }
}

#[test]
fn changes_that_cannot_be_made_are_skipped_aloud() {
    let script = "docker node update --label-add a=b gone\ndocker node update --label-add a=$B a\n\
        docker node update --availability drain --rol x a\ndocker service create x\n\
        docker service update --replicas 2 s\ndocker service scale s=5\n";
    assert_eq!(read(script), (json!({}), vec!["swarm-command-skipped"; 5]));
    assert_eq!(open(&[&nodes("a"), script]).inventory().unwrap().nodes[0].state, "active");
}

#[test]
fn an_update_gives_way_to_a_later_listing_and_spares_the_last_manager() {
    let listing = |availability: &str| {
        format!("$ docker node ls\nHOSTNAME   STATUS   AVAILABILITY\na          Ready    {availability}\n")
    };
    let drained = |availability: &str| {
        open(&[&format!("$ docker node update --availability drain a\n{}", listing(availability))])
    };
    assert_eq!(drained("Active").inventory().unwrap().nodes[0].state, "active");
    assert!(told(&drained("Active"), "swarm-command-skipped")[0].starts_with("a is listed after this"));
    assert!(told(&drained("Drain"), "swarm-command-skipped").is_empty());
    let demoted = open(&[&nodes("a manager, b"), "docker node update --role worker a"]);
    assert!(told(&demoted, "swarm-command-skipped")[0].contains("its last manager"));
}

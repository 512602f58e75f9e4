//! Telling commands from prompts, comments and output.

use super::*;

/// The texts at which the findings with this code point.
fn named<'a>(text: &'a str, code: &str) -> Vec<&'a str> {
    let findings = match load(&[text]).unwrap() {
        Input::Pacemaker(mut input) => input.cibs.remove(0).diagnostics,
        Input::Swarm(_, findings) => findings,
    };
    findings.iter().filter(|finding| finding.code == code).map(|finding| &text[finding.span.bytes()]).collect()
}

#[test]
fn whatever_ends_in_a_prompts_sign_before_a_tool_is_a_prompt() {
    let prompts = "quince# |quince$ |[node A]# |[ALL] # |(lab)# |[root@quince ~]#|root # |/ # |node1 # |    node1$ |  [node A]# |quince ~ # |[quince] ~> |\
        mac:shop pat$ |~/shop $ |➜  shop |➜  shop git:(main) ✗ |[09:14:02 root@quince ~]# |quince% sudo ";
    for prompt in prompts.split('|') {
        for (before, command) in [("", "pcs resource create a Dummy\n"), (NODE_LS, "docker service create nginx\n")] {
            let (typed, clean) = (format!("{before}{prompt}{command}"), format!("{before}$ {command}"));
            assert_eq!(
                meaning(&[typed.as_bytes()]).concat().replace("sudo ", ""),
                meaning(&[clean.as_bytes()]).concat()
            );
        }
    }
    let other_table = format!("{NODE_LS}mac:shop pat$ docker stack ls\nNAME      SERVICES\nshop      2\n");
    assert_eq!(meaning(&[other_table.as_bytes()]), meaning(&[NODE_LS.as_bytes()]));
    let Ok(Input::Swarm(sources, _)) = load(&["sudo -i docker service create nginx"]) else { panic!() };
    assert_eq!(sources[0].text.lines().count(), 1);
    for start in ["sudo -i ", "/usr/sbin/", "# sudo -E /sbin/"] {
        let command = format!("{start}pcs resource create a Dummy");
        assert_eq!(meaning(&[command.as_bytes()]), meaning(&[b"pcs resource create a Dummy"]));
    }
}

#[test]
fn a_comment_that_names_a_tool_makes_no_prompt() {
    for line in [
        "volumes: # docker service create needs none",
        "- /srv/ # docker keeps it",
        "ports: [80] # docker picks one",
        "nginx # docker pulls it",
        "sleep 5 # pcs is slow",
        "echo $docker is here",
        "cd /srv/ # docker mounts it here",
        "cd ~ # pcs resource disable a",
        "] # docker needs the foreground",
        "[serve, now] # docker needs the foreground",
        "[ -f cib.xml ] # pcs resource disable a",
        "fi # pcs resource disable a",
        "    [serve] # docker needs the foreground",
        "    echo ready > docker",
        "    quince$ docker ps",
    ] {
        assert_eq!(input::margin::Lines::new(line).at(0).unwrap().content, line);
    }
}

#[test]
fn a_listing_does_not_turn_roots_prompt_into_a_comment() {
    for session in [
        "# pcs resource config\n Resource: a (class=lsb type=a)\n# pcs constraint location a prefers quince=7\n",
        "# crm configure show\nprimitive a lsb:a\n# crm configure location l a 7: quince\n",
        "    # pcs resource create a lsb:a\n    #  pcs constraint location a prefers quince=7\n",
    ] {
        assert!(meaning(&[session.as_bytes()])[0].contains("score=7"), "{session}");
    }
}

#[test]
fn a_command_that_is_not_read_is_named() {
    let (b, c) = ("#pcs resource create b Dummy", "# pcs resource create c Dummy");
    let script = format!("pcs resource create a Dummy\n{b}\n{c}\n# Then the rest.\n");
    assert_eq!(named(&script, "commented-command"), [b, c]);
    assert_eq!(meaning(&[script.as_bytes()]), meaning(&[b"pcs resource create a Dummy"]));
    let remote = "xargs docker service create --replicas=2 nginx";
    assert_eq!(named(&format!("{NODE_LS}$ {remote}\n"), "unread-line"), [remote]);
}

#[test]
fn what_changes_nothing_is_skipped() {
    let progress = "overall progress: 1 out of 1 tasks\n1/1: running   [====>]\nverify: Service converged\n";
    let id = "k3".repeat(12);
    for session in [
        "crm configure\nprimitive a Dummy\nverify\ncommit\nprimitive b Dummy\nbye\n".to_owned(),
        "pcs cluster setup c quince damson\nquince: Succeeded\ndamson: Succeeded\npcs resource config ${A}\n"
            .to_owned(),
        format!(
            "docker service create --name web nginx\n{id}k\n{progress}docker service scale web=1\nweb scaled to 1\n{progress}"
        ),
    ] {
        assert_eq!([named(&session, "unread-line"), named(&session, "unread-prose")].concat(), [""; 0]);
    }
}

#[test]
fn text_is_never_called_empty() {
    assert_eq!(refusal("quince: up\ndamson: up\n$ again\nquince: up\ndamson: up\n").0, "unrecognised-input");
}

#[test]
fn indented_status_output_is_no_part_of_the_statements_before_it() {
    for between in ["\n", "#  crm status\n"] {
        let paste = format!("{CRMSH}{between}{}", prefixed(STATUS, "\t"));
        assert_eq!(meaning(&[paste.as_bytes()]), meaning(&[CRMSH.as_bytes(), STATUS.as_bytes()]));
    }
}

#[test]
fn a_pcs_line_is_read_with_its_chain_and_its_continuation() {
    let script = |middle: &str| format!("pcs resource create a Dummy\n{middle}\npcs resource create b Dummy\n");
    for start in ["pcs cluster verify && pcs -f t.xml", "pcs status | less; sudo pcs", "pcs -f t.xml \\\n ", "pcs \\\n"]
    {
        let text = script(&format!("{start} resource disable a"));
        assert_eq!(meaning(&[text.as_bytes()]), meaning(&[script("pcs resource disable a").as_bytes()]), "{start}");
    }
    let remote = "xargs pcs resource disable a";
    assert_eq!(named(&script(&format!("pcs status && {remote}")), "unread-line"), [remote]);
}

#[test]
fn a_hash_in_a_script_or_a_saved_listing_begins_a_comment() {
    let (ban, drain) =
        ("# crm configure location l a -inf: quince", "# docker node update --availability drain quince");
    for (text, command) in [
        (format!("# saved from crm configure show\nprimitive a Dummy\n{ban}\n"), ban),
        (format!("$ crm configure show\nprimitive a Dummy\n{ban}\n"), ban),
        (format!("{ban}\ncrm configure\nprimitive a Dummy\ncommit\ncrm configure show\n"), ban),
        (format!("{NODE_LS}\n$ cat it\n#!/bin/sh\n{drain}\n"), drain),
        (format!("{NODE_LS}\n{drain}\ndocker stack deploy -c stack.yml shop\n"), drain),
    ] {
        assert_eq!(named(&text, "commented-command"), [command], "{text}");
        assert_eq!(meaning(&[text.as_bytes()]), meaning(&[text.replace(command, "").as_bytes()]));
    }
    for after in ["# cat agent\n#!/bin/sh\n", "crm is slow to answer.\n", "crm_resource: Error\n"] {
        let session = format!("# pcs resource create a Dummy\n\n{after}");
        assert_eq!(meaning(&[session.as_bytes()]), meaning(&[b"pcs resource create a Dummy"]));
    }
}

#[test]
fn docker_commands_that_bear_on_no_placement_are_skipped() {
    let create = "docker service create nginx\n";
    for chore in [
        "docker network create -d overlay shop\n",
        "sudo docker volume create \\\n  --driver local \\\n  data\n",
        "echo it | docker secret create word -\n",
        "docker config create site - < site.conf\n",
        "docker stack ps shop && docker service ls\n",
        "docker pull nginx && \\\n",
    ] {
        let script = format!("{chore}{create}{chore}{create}");
        assert_eq!(meaning(&[script.as_bytes()]), meaning(&[create.repeat(2).as_bytes()]));
        assert_eq!([named(&script, "unread-line"), named(&script, "unread-prose")].concat(), [""; 0]);
    }
    for change in ["docker swarm leave", "docker service ls -q | xargs docker service rm"] {
        assert_eq!(named(&format!("{change}\n{create}"), "unread-line"), [change]);
    }
}

#[test]
fn a_script_that_changes_nothing_is_refused_only_by_itself() {
    let script = "#!/bin/sh\ndocker network create shop\n# docker node update --availability drain quince\n";
    let Ok(Input::Swarm(sources, findings)) = load(&[NODE_LS, script]) else { panic!() };
    assert_eq!((sources.len(), findings.len(), findings[0].code), (1, 1, "commented-command"));
    assert_eq!(refusal(script).0, "unrecognised-input");
}

use report::{File, Options, RedactOptions, Redaction, Scheduler};
use whynode_engine::Session;

use crate::pastes::*;

/// The scores and the plan, or Swarm's placement. Nothing if the input is not enough for an answer.
fn answer(texts: &[&str]) -> Option<Vec<String>> {
    let files: Vec<File> = texts.iter().map(|text| File::new("", *text)).collect();
    let session = Session::open(files, &Options { now: Some(0), ..Options::default() }).ok()?;
    if session.scheduler() == Scheduler::Swarm {
        return Some(vec![serde_json::to_string(&session.placement().ok()?.services).ok()?]);
    }
    let actions = session.plan().map(|plan| plan.actions).unwrap_or_default().into_iter();
    let actions =
        actions.map(|action| format!("{} {} {} {}", action.verb.label(), action.name, action.nodes, action.blocked));
    Some(session.scores().ok()?.lines().map(str::to_owned).chain(actions).collect())
}

fn redacted(texts: &[&str], rename: bool) -> Redaction {
    let files: Vec<File> = texts.iter().map(|text| File::new("input", *text)).collect();
    let redaction = whynode_engine::redact(files, &RedactOptions { rename, ..RedactOptions::default() }).unwrap();
    assert_eq!(redaction.caveats, [""; 0], "{:#?}", redaction.files);
    redaction
}

fn assert_gone(redaction: &Redaction, words: &[&str]) {
    for (file, word) in redaction.files.iter().flat_map(|file| words.iter().map(move |word| (file, word))) {
        assert!(!file.text.to_lowercase().contains(word), "{word} is still in:\n{}", file.text);
    }
}

const INPUTS: [&[&str]; 9] = [
    &[CIB],
    &[CIB, SCORES],
    &[CRMSH, STATUS],
    &[PCS_CONFIG],
    &[PCS_COMMANDS],
    &[NODES, STACK],
    &[NODES, SERVICE_CREATE],
    &[NODE_LS, STACK],
    &[NODE_PRETTY, CONSTRAINTS],
];

#[test]
fn every_form_loses_its_secrets_and_keeps_its_answer() {
    for texts in INPUTS {
        let redaction = redacted(texts, false);
        assert_gone(&redaction, &["hunter2", "&co", ";co", "tr0ub4dor", "horse", "tufersbvua"]);
        let after: Vec<&str> = redaction.files.iter().map(|file| file.text.as_str()).collect();
        assert_eq!(answer(&after).unwrap(), answer(texts).unwrap());
        assert_eq!(redacted(&after, false).files, redaction.files);
    }
}

#[test]
fn every_form_loses_its_hosts_on_request() {
    for texts in INPUTS {
        let redaction = redacted(texts, true);
        assert_gone(&redaction, &["quince", "damson", "medlar", "10.20.30", "orchard.lan"]);
        assert!(answer(&redaction.files.iter().map(|file| file.text.as_str()).collect::<Vec<&str>>()).is_some());
    }
}

#[test]
fn new_names_sort_as_the_old_ones_do() {
    let renamed =
        redacted(&[&CIB.replace("quince", "n10").replace("damson", "N9").replace("medlar", "n1")], true).renamed;
    let new = |old: &str| renamed.iter().find(|[name, _]| name == old).unwrap()[1].as_str();
    assert_eq!([new("n1"), new("n9"), new("n10")], ["host1", "host2", "host3"]);
}

#[test]
fn a_digest_follows_its_parameters_unless_it_was_stale() {
    let digest_of = |password: &str| {
        let hosts = ("pcmk_host_list", "quince damson medlar");
        pacemaker_cib::digest::operation_digest(&[("ip", "10.20.30.40"), ("password", password), hosts])
    };
    let (old, new) = (digest_of("hunter2&co"), digest_of("redacted"));
    assert_eq!(redacted(&[CIB], false).files[0].text.matches(&new).count(), CIB.matches(&old).count());
    let stale = &redacted(&[&CIB.replace("hunter2", "hunter3")], false).files[0].text;
    assert!(CIB.contains(&old) && !stale.contains(&old) && !stale.contains(&new));
}

#[test]
fn secrets_inside_values_and_remarks_go() {
    for (value, clean) in [
        ("mysql://admin:s3cr@t@db/shop", "mysql://admin:redacted@db/shop"),
        (
            "--net=host -e TZ=Europe/Paris --env=A=b -e 'C=d e' -v /x",
            "--net=host -e TZ=redacted --env=A=redacted -e &apos;C=redacted&apos; -v /x",
        ),
        ("run --api-token abc --verbose", "run --api-token redacted --verbose"),
        ("user=u passwd=&quot;a b&quot; keyfile=/etc/key", "user=u passwd=&quot;redacted&quot; keyfile=/etc/key"),
    ] {
        let with = |value: &str| format!("<primitive id='p' class='lsb' type='t' description=\"{value}\"/>");
        assert_eq!(redacted(&[&with(value)], false).files[0].text, with(clean));
    }
    let remarks = format!(
        "We log in with tr0ub4dor.\n<!-- <nvpair name=\"passwd\" value=\"swordfish\"/> -->\n{}",
        CIB.replace("Café front", "ipmitool -P tr0ub4dor").replace("<nodes>", "<!-- password: swordfish --><nodes>")
    );
    assert_gone(&redacted(&[&remarks], false), &["tr0ub4dor", "swordfish"]);
}

#[test]
fn passwords_in_the_commands_around_a_configuration_go() {
    for (line, clean) in [
        ("$ pcs host auth quince -u hacluster -p swordfish", "$ pcs host auth quince -u hacluster -p redacted"),
        ("$ echo 'sword fish' | passwd --stdin hacluster", "$ echo 'redacted' | passwd --stdin hacluster"),
        ("$ echo -n swordfish | docker secret create db -", "$ echo -n redacted | docker secret create db -"),
        ("$ ipmitool -p 623 -P swordfish power status", "$ ipmitool -p 623 -P redacted power status"),
        ("$ mysql -uroot -pswordfish", "$ mysql -uroot -predacted"),
        ("$ echo quince | ssh -p 2222 damson cat", "$ echo quince | ssh -p 2222 damson cat"),
    ] {
        let text = &redacted(&[&format!("{line}\n$ crm configure show\n{CRMSH}")], false).files[0].text;
        assert_eq!(text.lines().next(), Some(clean));
    }
}

#[test]
fn a_secret_with_a_space_goes_whole() {
    let listing = "Resources:\n Resource: a (class=lsb type=a)\n  Attributes: passwd=sword fish user=b \n";
    assert_eq!(redacted(&[listing], false).files[0].text, listing.replace("sword fish", "redacted"));
    let statement = "primitive a lsb:a params port=5432 host=localhost user=replica passwd=\"sword fish\" x=y\n";
    assert_eq!(redacted(&[&wrapped(statement, 78)], false).files[0].text, statement.replace("sword fish", "redacted"));
}

#[test]
fn text_that_has_lost_its_layout_loses_its_secrets_too() {
    for text in [CRMSH, PCS_CONFIG].into_iter().flat_map(flattened) {
        assert_gone(&redacted(&[&text], true), &["hunter2", "tr0ub4dor", "quince"]);
    }
}

#[test]
fn an_environment_goes_in_any_notation() {
    let stack = "x-shared: &shared\n  A: swordfish\nservices:\n  web:\n    image: nginx # was hunter2\n    environment:\n      <<: *shared\n      \
        PASSWORD: hunter2\n      B: |\n        line one\n        line two\n      C: 86400\n      D: 'it''s'\n    secrets: [db_password]\n\
        secrets:\n  db_password:\n    external: true\n";
    let redaction = redacted(&[stack, NODES], false);
    assert_gone(&redaction, &["swordfish", "hunter2", "line one", "line two", "86400", "it'"]);
    assert_eq!(redaction.files[0].text.matches("db_password").count(), 2);
    assert!(answer(&[&redaction.files[0].text, NODES]).is_some());
    let service = r#"[{"ID":"s","Spec":{"Name":"web","TaskTemplate":{"ContainerSpec":{"Image":"nginx","Env":["A=sword\"fish"]}}}}]"#;
    assert_eq!(redacted(&[service], false).files[0].text, service.replace(r#"sword\"fish"#, "redacted"));
}

#[test]
fn a_label_that_placement_reads_stays_and_is_named() {
    let files = [File::new("nodes", NODES.replace("zone", "key")), File::new("stack", STACK.replace("zone", "key"))];
    let redaction = whynode_engine::redact(files, &RedactOptions::default()).unwrap();
    assert_eq!(redaction.caveats, ["`key` may be a secret, but placement depends on it, so it stays."]);
}

#[test]
fn addresses_stay_in_their_subnets() {
    let redaction =
        redacted(&[NODES, "node.ip == 10.20.30.2/31\nnode.ip != 10.99.0.0/16\nnode.ip != fd00:12::/32\n"], true);
    assert_gone(&redaction, &["10.20.", "10.99.", "fd00"]);
}

#[test]
fn a_bundle_counts_up_from_its_new_address() {
    let bundle = "<bundle id='b'><podman image='i' replicas='2'/><network ip-range-start='10.20.30.8'/></bundle>";
    assert_eq!(redacted(&[bundle], true).renamed, [["10.20.30.8", "198.18.100.8"]]);
}

#[test]
fn broken_input_is_refused() {
    let refusal = whynode_engine::redact([File::new("cut", &CIB[..2000])], &RedactOptions::default()).unwrap_err();
    assert_eq!(refusal.findings[0].code, "cut-short");
}

fn clean(text: &str) -> String {
    redacted(&[text], false).files.remove(0).text
}

/// `§` stands for a secret, which must give way to the placeholder while all else stays.
fn assert_masked(template: &str) {
    let (given, expected) = (template.replace('§', "Sw0rdfish"), template.replace('§', "redacted"));
    assert_eq!(clean(&given), expected);
    assert_eq!(clean(&expected), expected);
}

#[test]
fn a_container_command_keeps_only_its_long_flags() {
    let stack = |command: &str| {
        format!(
            "services:\n  test:\n    image: redis\n    labels: {{command: kept}}\n    {command}\n  env:\n    image: nginx\n"
        )
    };
    for (command, expected) in [
        ("command: serve -x ${PASS:-swordfish}", r#"command: "redacted""#),
        ("entrypoint: [-pswordfish, --dsn=a, --verbose]", r#"entrypoint: ["redacted", "--dsn=redacted", --verbose]"#),
        (
            "healthcheck: {test: [CMD, cli, -a, 1234]}",
            r#"healthcheck: {test: [CMD, "redacted", "redacted", "redacted"]}"#,
        ),
    ] {
        assert_eq!(clean(&stack(command)), stack(expected));
    }
    assert_masked(
        r#"[{"ID":"s","Spec":{"Name":"web","TaskTemplate":{"ContainerSpec":{"Image":"nginx","Command":["§"],"Args":["§"],"Healthcheck":{"Test":["CMD-SHELL","§"]}}}}}]"#,
    );
    assert_masked("docker service create -d -p 80:80 --health-cmd '§' --init --name=a \\\n  nginx § --key=§ \\\n  §\n");
}

#[test]
fn an_anchor_goes_whole_if_an_alias_makes_it_an_environment() {
    let stack = |value: &str| format!("x-all: &all\n  DB: \"{value}\"\nservices:\n  a:\n    environment: *all\n");
    assert_eq!(clean(&stack("Server=db Pwd=a Seed=b")), stack("redacted"));
}

#[test]
fn a_removed_secret_goes_wherever_it_turns_up_again() {
    assert_masked(
        "x-note: \"§\"\nservices:\n  a:\n    image: redis\n    environment: {PASSWORD: \"§\"}\n    \
         labels: {hint: \"§\", both: \"use token=redacted or §\"}\n    logging: {options: {tag: \"§\"}}\n",
    );
    assert_masked("docker service create -e PASSWORD=§ --label hint=§ --log-opt=tag=§ redis\n");
    let service = |secret: &str| {
        format!(
            r#"[{{"Spec":{{"Labels":{{"hint":"{secret}"}},"TaskTemplate":{{"ContainerSpec":{{"Env":["PASS={secret}"]}}}}}}}}]"#
        )
    };
    assert_eq!(clean(&service(r"sword\u0026fish")), service("redacted"));
    let stack = |command: &str, hint: &str| {
        format!("services:\n  a:\n    command: \"{command}\"\n    labels: [\"hint={hint}\"]\n")
    };
    assert_eq!(clean(&stack("serve --requirepass swordfish", "swordfish")), stack("redacted", "redacted"));
    let described = CIB.replace("Café front", "token=abc or hunter2&amp;co");
    assert!(clean(&described).contains("token=redacted or redacted"));
}

#[test]
fn a_setting_that_equals_a_secret_stays_and_the_user_is_told() {
    let stack = "x-size: &size 512M\nservices:\n  postgres:\n    image: postgres\n    environment: {PASSWORD: \"postgres\", KEY_CACHE: \"512M\"}\n    \
        deploy: {resources: {reservations: {memory: *size}}}\n";
    let redaction =
        whynode_engine::redact([File::new("stack", stack), File::new("nodes", NODES)], &RedactOptions::default())
            .unwrap();
    assert_eq!(
        redaction.files[0].text,
        stack.replace("\"postgres\"", "\"redacted\"").replace("\"512M\"", "\"redacted\"")
    );
    assert_eq!(
        redaction.caveats,
        ["A removed secret is also a name or a setting, such as an image or a user, and stays there."]
    );
}

#[test]
fn a_variable_goes_however_docker_is_given_it() {
    assert_masked("docker service create -eA=§ -de B=§ -e 'C'=§ -e=D=§ --env \\\n  E=§ -e \"F=§\" -e G='§' nginx\n");
    assert_masked("docker service create nginx\ndocker service update --env-add A=§ --args \"§\" web\n");
    assert_masked(
        "services:\n  a:\n    image: nginx\n    # NOTE: stays\n    # SMTP_LOGIN: §\n    #- DSN=§\n    init: true\n",
    );
    assert_eq!(clean("docker service create -e A=$(cat a b) nginx\n"), "docker service create -e A=redacted nginx\n");
    let service = |args: &str, env: &str| {
        format!(
            "ID:\t\tabc\nName:\t\tdb\nService Mode:\tReplicated\nContainerSpec:\n Args:\t\t{args} \n Env:\t\t{env} \n Dir:\t\t/srv\n"
        )
    };
    assert_eq!(
        clean(&service("-a swordfish", "a=one two B=x=y -Dz=1 C= D=line\n  more E=last")),
        service("redacted", "a=redacted B=redacted C= D=redacted E=redacted")
    );
}

#[test]
fn well_known_notations_lose_their_secrets() {
    for line in [
        "docker secret create db - <<< \"§\"",
        "docker secret create db - <<'EOF'\n§\nEOF",
        "curl -H 'Authorization: Basic §' x",
        "curl -H \"Authorization: Bearer §\" x",
        "curl -u admin:§ https://example.org",
        "curl https://§@example.org/1",
        "curl https://hooks.slack.com/§",
        "mysqladmin ping -uroot -p§",
        "mongosh -u root -p § --quiet",
        "redis-cli -a § ping",
        "redis-server --masterauth § --master-password §",
        "consul agent -token § -server",
        "mysqld_exporter -password §",
        "exporter --dsn user:§@tcp(db:3306)/shop",
        "run ${DB_PASSWORD:-§} ${TOKEN-§} ${AUTH_REPLICAS:-2} ${TAG:-stable}",
        "podman run --name mysql -p 3306:3306 mysql",
        "mount '\"o=user=a,password=§\"' /mnt",
    ] {
        assert_masked(&format!("$ {line}\n$ cat stack.yml\nservices:\n  a:\n    image: nginx\n"));
    }
}

#[test]
fn a_promotion_score_is_no_secret() {
    assert_masked("node 1: a attributes master-keydb=100 master-token=-INFINITY master-password=§\n");
}

fn renamed(texts: &[&str]) -> Redaction {
    let files: Vec<File> = texts.iter().map(|text| File::new("input", *text)).collect();
    whynode_engine::redact(files, &RedactOptions { rename: true, ..RedactOptions::default() }).unwrap()
}

#[test]
fn a_host_that_shares_its_name_is_renamed_only_as_a_host() {
    let nodes = |[a, b, c]: [&str; 3]| {
        let node = |id: &str, host: &str, role: &str| {
            format!(
                r#"{{"ID":"{id}","Spec":{{"Role":"{role}","Availability":"active"}},"Description":{{"Hostname":"{host}"}},"Status":{{"State":"ready"}}}}"#
            )
        };
        format!("[{},{},{}]", node("a", a, "worker"), node("b", b, "manager"), node("c", c, "worker"))
    };
    let stack = |[a, b, c]: [&str; 3]| {
        format!(
            "root@{b}:~# cat stack.yml\nservices:\n  db:\n    image: db:1\n    deploy:\n      placement:\n        constraints:\n          \
             - node.role == worker\n          - node.hostname != {c}\n          - node.hostname == ${{HOST:-{a}}}\n"
        )
    };
    let (old, new) = (["db", "manager", "worker"], ["host1", "host2", "host3"]);
    let redaction = renamed(&[&nodes(old), &stack(old)]);
    assert_eq!([&redaction.files[0].text, &redaction.files[1].text], [&nodes(new), &stack(new)]);
    let caveat =
        |name| format!("`{name}` also means something else here, so it is renamed only where it is plainly a host.");
    assert_eq!(redaction.caveats, old.map(caveat));
}

#[test]
fn a_table_keeps_its_heading_and_loses_its_hosts() {
    let nodes = NODE_LS.replace("quince ", "manager");
    let redaction = renamed(&[&nodes, "node.role == manager\n"]);
    let expected = NODE_LS.replace("damson", "host1 ").replace("quince", "host2 ").replace("medlar", "host3 ");
    assert_eq!([&redaction.files[0].text, &redaction.files[1].text], [&expected, "node.role == manager\n"]);

    let tasks = |a: &str, b: &str| {
        format!(
            "ID             NAME            IMAGE   NODE     DESIRED STATE   CURRENT STATE\n\
             aaaaaaaaaaa1   shop_db.1       db:1    {a:6}   Running         Running 2 days ago\n\
             aaaaaaaaaaa2    \\_ shop_db.1   db:1    {b:6}   Shutdown        Failed 2 days ago\n\
             aaaaaaaaaaa3   shop_db.2       db:1             Running         Pending 2 days ago\n"
        )
    };
    assert_eq!(renamed(&[&tasks("db", "quince")]).files[0].text, tasks("host1", "host2"));
    let custom = |host: &str| format!("CURRENT STATE        NODE     NAME\nRunning 2 days ago   {host:6}   web.1\n");
    assert_eq!(renamed(&[&custom("quince")]).files[0].text, custom("host1"));
    let task = r#"{"CurrentState":"Running","DesiredState":"Running","ID":"a","Name":"web.1","Node":"quince"}"#;
    assert_eq!(renamed(&[task]).files[0].text, task.replace("quince", "host1"));
}

#[test]
fn a_renaming_that_finds_nothing_says_so() {
    assert_eq!(renamed(&[CONSTRAINTS]).caveats, ["No host or address was recognised, so nothing is renamed."]);
}

#[test]
fn quoted_mail_keeps_its_lines() {
    assert_masked(
        "> services:\n>   a:\n>     environment:\n>       A: \"§\"\n>       B:\n>         \"§\"\n>     image: nginx\n",
    );
    assert_masked("> docker service create --env \\\n>   A=§ nginx \\\n>   §\n");
}

#[test]
fn a_parameter_that_a_command_sets_goes() {
    for line in [
        "crm resource param fence set passwd SECRET",
        "crm resource secret fence set passwd 'SECRET'",
        "cibsecret set password-store passwd SECRET",
        "crm_resource --resource fence --set-parameter passwd --parameter-value SECRET",
        "crm_resource -r fence_a -p passwd \\\n  -v SECRET",
        "crm_resource -r fence --parameter-value=SECRET --set-parameter=passwd",
        "crm configure primitive f stonith:fence_a params passwd = \"SECRET\" password= \"SECRET\"",
        "crm_resource -r fence -p ip -v 10.0.0.1; crm resource param fence set login admin",
    ] {
        let with = |value: &str| format!("primitive a Dummy\n$ {}\n", line.replace("SECRET", value));
        assert_eq!(redacted(&[&with("swordfish")], false).files[0].text, with("redacted"));
    }
}

#[test]
fn the_logins_of_proxies_and_commands_that_are_commented_out_go() {
    for lines in [
        "# command: serve -x swordfish",
        "# entrypoint:\n    #   - serve\n    #   - swordfish",
        "# - caddy.tls.dns=provider swordfish",
        "labels: [traefik.http.middlewares.m.digestauth.users=pat:realm:swordfish]",
        "labels: {caddy.tls.dns: provider swordfish}",
        "labels: [com.df.users.1=pat:swordfish]",
    ] {
        let redaction =
            redacted(&[&format!("services:\n  web:\n    {lines}\n    # Stays.\n    image: nginx\n")], false);
        assert_gone(&redaction, &["swordfish"]);
        assert!(redaction.files[0].text.ends_with("# Stays.\n    image: nginx\n"));
    }
}

#[test]
fn the_domains_of_routes_and_extra_hosts_are_renamed() {
    let stack = "services:\n  shop:\n    image: shop\n    extra_hosts:\n    - ledger.pear.test:10.1.2.3\n    - vault:10.1.2.4\n    \
        labels: [\"rule=Host(`shop.plum.test`) || Host(`fig.co.uk`, `${D-sloe.test}`)\", owner=pat@plum.test]\n";
    let redaction = redacted(&[stack], true);
    assert_gone(&redaction, &["ledger", "pear", "vault", "plum", "fig", "sloe"]);
    assert!(redaction.files[0].text.contains("${D-domain"));
    assert!(redaction.files[0].text.starts_with("services:\n  shop:\n    image: shop\n"));
}

#[test]
fn what_follows_a_site_on_its_line_is_no_site() {
    let inspected = |container: &str| {
        format!(
            r#"[{{"ID":"a","Spec":{{"Name":"db","TaskTemplate":{{"ContainerSpec":{{{container},"Image":"kept.io/db"}},"#
        ) + r#""Placement":{"Constraints":["node.labels.disk==ssd"]}}}}]"#
    };
    let stack = |lines: &str| format!("services:\n  db:\n    {lines}\n");
    for text in [
        inspected(r#""Hosts":["10.1.2.3 nas.pear.test"]"#),
        inspected(r#""Hosts":null,"Labels":{"rule":"Host:a.test, nas.pear.test"}"#),
        stack("domainname: pear.test # kept.io needs node.labels.disk"),
        stack("extra_hosts:\n      - nas.pear.test:10.1.2.3 # kept.io\n      # See node.labels.disk"),
        stack("extra_hosts: ['a:[::1]', 'node.pear.test:10.1.2.3'] # kept.io needs node.labels.disk"),
        "docker service create -l com.df.serviceDomain.1=pear.test --constraint node.labels.disk==ssd kept.io/db"
            .into(),
    ] {
        let redaction = redacted(&[&text], true);
        assert_gone(&redaction, &["pear"]);
        let after = &redaction.files[0].text;
        assert!(after.contains("kept.io") && after.contains("node.labels.disk"), "{after}");
    }
}

#[test]
fn a_node_attribute_in_text_is_no_label_and_stays_if_a_rule_reads_it() {
    for text in [
        "pcs constraint location a rule score=5 app.token eq gold\npcs node attribute quince app.token=gold app.users=5\n",
        "node quince attributes app.token=gold app.users=5\nlocation l a rule 5: app.token eq gold\n",
    ] {
        let redaction = whynode_engine::redact(
            vec![File::new("input", text)],
            &RedactOptions { rename: false, ..RedactOptions::default() },
        )
        .unwrap();
        assert_eq!(redaction.files[0].text, text);
        assert_eq!(redaction.caveats, ["`app.token` may be a secret, but placement depends on it, so it stays."]);
        let unread = text.replace("app.token eq", "site eq");
        assert_eq!(redacted(&[&unread], false).files[0].text, unread.replace("token=gold", "token=redacted"));
    }
}

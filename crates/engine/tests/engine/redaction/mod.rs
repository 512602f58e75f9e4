mod leaks;
mod samples;

use report::{Change, File, Options, RedactOptions, Redaction, Scheduler, Setup, Treatment, Values};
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
    redacted_with(texts, &RedactOptions { rename, ..RedactOptions::default() })
}

fn redacted_with(texts: &[&str], options: &RedactOptions) -> Redaction {
    let files: Vec<File> = texts.iter().map(|text| File::new("input", *text)).collect();
    let redaction = whynode_engine::redact(files, options).unwrap();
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
    let digest_of = |ip: &str, password: &str| {
        let hosts = ("pcmk_host_list", "quince damson medlar");
        pacemaker_cib::digest::operation_digest(&[("ip", ip), ("password", password), hosts])
    };
    let (old, new) = (digest_of("10.20.30.40", "hunter2&co"), digest_of("redacted-1", "redacted-2"));
    assert_eq!(redacted(&[CIB], false).files[0].text.matches(&new).count(), CIB.matches(&old).count());
    let stale = &redacted(&[&CIB.replace("hunter2", "hunter3")], false).files[0].text;
    assert!(CIB.contains(&old) && !stale.contains(&old) && !stale.contains(&new));
}

#[test]
fn text_that_has_lost_its_layout_loses_its_secrets_too() {
    for text in [CRMSH, PCS_CONFIG].into_iter().flat_map(flattened) {
        assert_gone(&redacted(&[&text], true), &["hunter2", "tr0ub4dor", "quince"]);
    }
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
    let stack = |[a, _, c]: [&str; 3]| {
        format!(
            "services:\n  db:\n    image: db:1\n    deploy:\n      placement:\n        constraints:\n          \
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

fn names(values: &[Values], treatment: Treatment) -> Vec<&str> {
    values.iter().filter(|it| it.treatment == treatment).map(|it| it.name.as_str()).collect()
}

#[test]
fn equal_values_stay_equal_and_different_ones_different() {
    assert_eq!(
        clean("primitive a Dummy params x=one y=\"two words\" z='one' pcmk_delay_max=5 w=**** meta priority=3\n"),
        "primitive a Dummy params x=redacted-1 y=redacted-2 z=redacted-1 pcmk_delay_max=5 w=**** meta priority=3\n"
    );
}

#[test]
fn stand_ins_keep_order_and_case() {
    let cluster = |[a, b, c]: [&str; 3]| {
        format!(
            "node a attributes token={a} site=east\nnode b attributes token={b} site=west\nnode c attributes token={c} keys=7\n\
             primitive r Dummy\nlocation l r rule 5: token gt {b} rule 7: token eq {a} rule 9: site eq west rule 3: keys gt 2\n"
        )
    };
    let redaction = redacted(&[&cluster(["plum", "fig", "PLUM"])], false);
    assert_eq!(redaction.files[0].text, cluster(["Redacted-2", "redacted-1", "redacted-2"]));
    assert_eq!(names(&redaction.removed, Treatment::StandIn), ["token"]);
    assert_eq!(names(&redaction.kept, Treatment::Read), ["keys", "site"]);
}

#[test]
fn only_the_label_that_looks_secret_gets_a_stand_in() {
    let script = |key: &str| {
        format!(
            "docker node update --label-add zone={key} quince\ndocker node update --label-add zone=west damson\n\
             docker service create --constraint node.labels.zone=={key} nginx 2>&1\n"
        )
    };
    assert_eq!(redacted(&[&script("k9Xa7Qb2"), NODES], false).files[0].text, script("redacted-1"));
}

#[test]
fn a_parameter_that_a_rule_compares_goes_with_its_attribute() {
    let cluster = |value: &str| {
        format!(
            "node a attributes key={value}\nnode b\nprimitive r Dummy params mine={value}\nlocation l r rule 5: key eq param{{mine}}\n"
        )
    };
    assert_eq!(clean(&cluster("hunter2")), cluster("redacted-1"));
}

#[test]
fn what_names_an_agents_attribute_stays() {
    let ping =
        |hosts: &str| format!("primitive p ocf:pacemaker:ping params name=link multiplier=10 host_list=\"{hosts}\"\n");
    assert_eq!(clean(&ping("gate wall")), ping("redacted-1 redacted-2"));
}

#[test]
fn keep_names_what_stays() {
    let text = "# Call Pat.\nprimitive a Dummy params ip=10.0.0.1 passwd=hunter2\n";
    let options = RedactOptions { keep: vec!["ip".into(), "comments".into()], ..RedactOptions::default() };
    let redaction = redacted_with(&[text], &options);
    assert_eq!(redaction.files[0].text, text.replace("hunter2", "redacted-1"));
    assert_eq!(names(&redaction.kept, Treatment::Requested), ["ip", "comments"]);
    assert_eq!(names(&redaction.removed, Treatment::Removed), ["passwd"]);
}

#[test]
fn hosts_that_are_no_node_are_renamed_where_they_stay() {
    let text = "node a1\nprimitive fence-bmc7 stonith:fence_ipmilan params ip=bmc7.pear.test\n\
        primitive fs Filesystem params device=filer:/export options=addr=10.9.8.7 url=https://u@vault.plum.test/x\n";
    let keep = ["device", "options", "url"].map(String::from).into();
    let redaction = redacted_with(&[text], &RedactOptions { rename: true, keep, ..RedactOptions::default() });
    assert_gone(&redaction, &["bmc7", "pear", "filer", "10.9.8", "vault", "plum"]);
    assert!(redaction.files[0].text.contains(":/export"));
    assert_gone(&redacted(&["services:\n  a:\n    image: hub.pear.test:5000/a\n"], true), &["pear"]);
}

#[test]
fn the_rest_of_a_line_that_a_terminal_broke_goes() {
    let line = "primitive fence-a stonith:fence_ipmilan params ip=10.0.0.5 passwd=";
    for rest in ["aaaaaaaaaaaaaa\nswordfish x=y", "aaaaaaaaaaaaaa\nswordfish== x=y", "\"two words aaa\nswordfish\" x=y"]
    {
        assert_gone(&redacted(&[&format!("node a\n{line}{rest}\nprimitive b Dummy\n")], false), &["swordfish", "aaa"]);
    }
}

#[test]
fn a_mount_keeps_only_what_placement_reads() {
    let command = |[a, b, c]: [&str; 3]| {
        format!("docker service create --mount type=volume,dst=/a,ro,volume-opt=o={a},password={b},{c} nginx\n")
    };
    assert_eq!(clean(&command(["user=pat", "sword", "fish"])), command(["redacted-1", "redacted-2", "redacted-3"]));
}

#[test]
fn an_unread_line_is_still_warned_of() {
    let text = clean("node a\nprimitive r Dummy\nlocation l r hunter2\nprimitive s Dummy\n");
    assert_eq!(text, "node a\nprimitive r Dummy\nredacted\nprimitive s Dummy\n");
    let notices = Session::open([File::new("", text)], &Options::default()).unwrap().notices().unwrap();
    assert!(notices.iter().any(|finding| finding.code == "unread-line"));
}

#[test]
fn anchors_and_aliases_stay() {
    let stack = |password: &str| {
        format!(
            "x-envoy: &envoy\n  image: envoy:1\n  deploy: {{replicas: 2}}\nservices:\n  a:\n    <<: *envoy\n    \
             environment:\n      A: &pw {password}\n      B: *pw\n"
        )
    };
    assert_eq!(clean(&stack("hunter2")), stack("redacted-1"));
}

#[test]
fn a_link_has_the_same_answer() {
    let stack = "services:\n  web:\n    image: acme/web:${TAG}\n    environment: [\"RELEASE=${TAG}\", L=$LIC]\n    \
        deploy: {placement: {constraints: [\"node.hostname != ${HOST}\"]}}\n";
    let setup = |[licence, host, auth]: [&str; 3]| Setup {
        variables: [("TAG", "1.4"), ("LIC", licence), ("HOST", host)].map(|(name, it)| (name.into(), it.into())).into(),
        stack: Some("shop".into()),
        changes: vec![
            Change::Attribute { node: host.into(), name: "auth".into(), value: Some(auth.into()) },
            Change::Constrain { service: "shop_web".into(), constraint: format!("node.labels.auth=={auth}") },
        ],
        ..Setup::default()
    };
    let options =
        RedactOptions { rename: true, setup: setup(["hunter2", "quince", "sso"]), ..RedactOptions::default() };
    let redaction = redacted_with(&[stack, NODES], &options);
    assert_eq!(redaction.files[0].text, stack);
    let licence = &redaction.setup.variables["LIC"];
    assert!(licence.starts_with("redacted-"));
    assert_eq!(redaction.setup, setup([licence, "host3", "redacted-1"]));
}

#[test]
fn a_series_shares_its_stand_ins() {
    let later = CIB.replace("hunter2", "hunter3");
    let redaction = redacted(&[CIB, &later, CIB], true);
    assert_eq!(redaction.files[0].text, redaction.files[2].text);
    assert_ne!(redaction.files[0].text, redaction.files[1].text);
}

#[test]
fn comments_around_the_root_leave_well_formed_xml() {
    let cib = format!(
        "<!-- The BMC's password\n     is hunter2.\n     Ask first. -->\n{}<!-- hunter3 -->\n",
        &CIB[CIB.find("<cib").unwrap()..]
    );
    let redaction = redacted(&[&cib], false);
    assert_gone(&redaction, &["hunter"]);
    assert_eq!(input::xml::parse(&redaction.files[0].text, base::span::FileId(0)).unwrap().name, "cib");
}

#[test]
fn the_ports_of_a_cib_stay_the_integers_that_its_schema_wants() {
    let ports = r#"remote-tls-port="9898" remote-clear-port="9999""#;
    assert!(redacted(&[&CIB.replacen("<cib ", &format!("<cib {ports} "), 1)], false).files[0].text.contains(ports));
}

#[test]
fn a_password_that_looks_like_structure_goes_too() {
    let stack = |setting: &str| format!("services:\n  web:\n    {setting}\n");
    for text in [
        "TAG=1\nTLS_KEY=\"MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nhunter2LastLineQk9w0BAQ==\"\n".to_owned(),
        stack("image: nginx\n    environment:\n      A: !hunter2\n      B: &hunter3\n"),
        stack("image: nginx\n    environment: {A: x,hunter2}"),
        stack("image: deploy:hunter2@registry.test/app:1"),
    ] {
        let redaction = whynode_engine::redact([File::new("input", text)], &RedactOptions::default()).unwrap();
        assert_gone(&redaction, &["hunter"]);
    }
    let files = [File::new("nodes", NODES), File::new("stack", stack("image: deploy:hunter2@registry.test/app:1"))];
    let refusal = Session::open(files, &Options::default()).unwrap_err().to_string();
    assert!(refusal.contains("'(hidden)@registry.test/app:1' is not the name of an image"), "{refusal}");
}

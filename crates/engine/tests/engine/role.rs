//! The variables of Ansible's role, and comparisons between forms.

use base::limits::{JINJA_WORK, NESTING};
use report::{File, Options, RedactOptions, Refusal};
use whynode_engine::Session;

use crate::pastes::{CIB, CRMSH, STATUS};

const ROLE: &str = include_str!("../../fixtures/role.yml");
/// What pcs 0.11 made of the commands that the role runs for it, once crm_simulate had started it, with the cluster's name.
const LIVE: &str = include_str!("../../fixtures/role-live.xml");

fn files(texts: &[&str]) -> Vec<File> {
    texts.iter().map(|text| File::new("input", *text)).collect()
}

fn open_with(texts: &[&str], variables: &[(&str, &str)]) -> Result<Session, Refusal> {
    let variables = variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    Session::open(files(texts), &Options { now: Some(0), variables, ..Options::default() })
}

fn scores(texts: &[&str], variables: &[(&str, &str)]) -> Vec<String> {
    let mut lines: Vec<String> =
        open_with(texts, variables).unwrap().scores().unwrap().lines().map(String::from).collect();
    lines.sort();
    lines
}

/// The differences, and then the shifts.
fn diff(old: &str, new: &str) -> Vec<String> {
    let options = Options { now: Some(0), focus: Some(1), compare: true, ..Options::default() };
    let transition = Session::open(files(&[old, new]), &options).unwrap().history(None).unwrap().transitions.remove(0);
    let shifts = transition.shifts.into_iter().map(|shift| shift.name);
    transition.differences.into_iter().map(|difference| difference.text).chain(shifts).collect()
}

#[test]
fn the_role_gives_the_scores_of_what_pcs_makes() {
    assert_eq!(scores(&[ROLE], &[]), scores(&[crate::pastes::section(LIVE, "configuration")], &[]));
    assert_eq!(open_with(&[ROLE], &[]).unwrap().doubt(), None);
}

#[test]
fn a_cause_points_into_the_yaml() {
    let explanation = open_with(&[ROLE], &[]).unwrap().explain("db-clone", Some("medlar")).unwrap();
    let line = explanation.evidence[0].place.as_ref().unwrap().line;
    assert!(ROLE.lines().nth(line - 1).unwrap().contains("resource: {id: db-clone}"));
}

#[test]
fn an_unknown_value_is_asked_for() {
    for (expression, name) in
        [("home", "home"), ("groups['shop'][0]", "groups_shop_0"), ("lookup('env', 'HOME')", "expression_1")]
    {
        let text = ROLE.replace("sites.home", expression);
        let session = open_with(&[&text], &[]).unwrap();
        assert_eq!(session.inventory().unwrap().variables, ["stickiness", name]);
        assert!(session.summary().unwrap().headline.contains("in doubt"));
        assert_eq!(scores(&[&text], &[(name, "damson")]), scores(&[ROLE], &[]));
    }
    let address = ROLE.replace("shop_address: 192.0.2.10", "other: 1");
    assert_eq!(open_with(&[&address], &[]).unwrap().doubt(), None);
}

#[test]
fn variables_and_hosts_may_be_in_files_of_their_own() {
    let play =
        ROLE.replace("quince damson medlar\n  vars", "orchard\n  vars").replace("    sites:\n      home: damson\n", "");
    let inventory =
        "all:\n  hosts:\n    quince:\n    host2:\n      ha_cluster:\n        node_name: damson\n    medlar:\n";
    let variables = "stem: DAM\nsites: {home: \"{{ stem | lower ~ 'son' }}\"}\n";
    assert_eq!(scores(&[variables, &play, inventory], &[]), scores(&[ROLE], &[]));
    assert_eq!(scores(&[variables, &play], &[("ansible_play_hosts", "quince,damson,medlar")]), scores(&[ROLE], &[]));
}

#[test]
fn the_role_leaves_fencing_on() {
    let text = "ha_cluster_resource_primitives:\n  - id: a\n    agent: lsb:a\n";
    assert!(open_with(&[text], &[]).unwrap().explain("a", None).unwrap().headline.contains("no fence device"));
}

#[test]
fn quorum_and_sbd_are_as_the_commands_of_pcs_set_them() {
    let survival = |texts: &[&str]| {
        let sweep = open_with(texts, &[]).unwrap().sweep(&report::SweepOptions::default()).unwrap();
        sweep.assumptions.into_iter().map(|assumption| assumption.text).collect::<Vec<String>>()
    };
    let pair = "- hosts: ash fir\n  vars:\n    ha_cluster_resource_primitives: [{id: a, agent: 'lsb:a'}]\n";
    let device = "    ha_cluster_quorum: {device: {model: net, model_options: [{name: algorithm, value: lms}]}}\n";
    let commands = ["pcs quorum device add model net algorithm=lms\n", "pcs stonith sbd enable\n"];
    for (variables, command) in [device, "    ha_cluster_sbd_enabled: true\n"].into_iter().zip(commands) {
        let set = survival(&[&format!("{pair}{variables}")]);
        assert_eq!(set, survival(&[pair, command]));
        assert_ne!(set, survival(&[pair]));
    }
}

#[test]
fn what_the_role_would_ignore_is_named() {
    for (right, wrong) in
        [("resource_groups", "resource_group"), ("meta_attrs:\n          -", "meta_attr:\n          -")]
    {
        let notices = open_with(&[&ROLE.replace(right, wrong)], &[]).unwrap().notices().unwrap();
        assert!(notices.iter().any(|notice| notice.code == "role-ignores"), "{wrong}");
    }
    let others = "ha_cluster_sbd_options: []\nha_cluster_cluster_name: a\nha_cluster_cluster_present: true\n";
    assert!(open_with(&[others], &[]).unwrap().notices().unwrap().iter().all(|notice| notice.code != "role-ignores"));
}

#[test]
fn templates_are_limited() {
    let refusal = |text: &str| open_with(&[text], &[]).unwrap_err().findings.remove(0).message;
    assert!(refusal("ha_cluster_cluster_name: '{{ a }}'\na: '{{ a }}'\n").ends_with(NESTING.what));
    let doubling =
        (0..7).fold(String::new(), |all, n| all + &format!("v{n}: '{}'\n", format!("{{{{ v{} }}}}", n + 1).repeat(9)));
    assert!(refusal(&format!("ha_cluster_cluster_name: '{{{{ v0 }}}}'\n{doubling}v7: x\n")).ends_with(JINJA_WORK.what));
    let (long, uses) = ("x".repeat(100_000), "'{{ a }}', ".repeat(200));
    assert!(refusal(&format!("ha_cluster_cluster_name: [{uses}]\na:\n  ? {long}\n  : 1\n")).ends_with(JINJA_WORK.what));
    let filters = " | upper".repeat(200);
    assert!(
        refusal(&format!("ha_cluster_cluster_name: '{{{{ a{filters} }}}}'\na: {long}\n")).ends_with(JINJA_WORK.what)
    );
}

#[test]
fn redaction_keeps_the_answer() {
    let redaction = whynode_engine::redact(files(&[ROLE]), &RedactOptions::default()).unwrap();
    let text = &redaction.files[0].text;
    assert!(!text.contains("192.0.2.10"), "{text}");
    assert_eq!(scores(&[text], &[]), scores(&[ROLE], &[]), "{text}");
}

#[test]
fn a_repository_differs_from_the_live_cib_only_where_it_was_changed() {
    assert_eq!(diff(ROLE, LIVE), [""; 0]);
    assert_eq!(diff(LIVE, &ROLE.replace("quince damson medlar\n  vars", "orchard\n  vars")), [""; 0]);
    let moved = diff(LIVE, &ROLE.replace("home: damson", "home: quince"));
    assert!(moved.len() == 3 && moved.contains(&"shop".to_owned()), "{moved:?}");
    assert_eq!(diff(ROLE, &ROLE.replace("freeze", "stop")).len(), 1);
}

#[test]
fn any_two_forms_are_compared() {
    assert_eq!(diff(CRMSH, CIB), ["primitive address in shop: description is set"]);
    let script = "pcs resource create a lsb:a\npcs constraint location a prefers ash=5 fir=3\n";
    assert!(diff(script, &script.replace("ash=5", "ash=1")).contains(&"a".to_owned()));
    assert!(diff(STATUS, &STATUS.replace("Started damson", "Started quince")).contains(&"shop".to_owned()));
}

#[test]
fn commands_of_crmsh_take_the_advised_operations_and_its_listing_does_not() {
    let live = r#"<cib><configuration><nodes><node id="1" uname="ash"/></nodes><resources>
        <primitive id="a" class="ocf" provider="pacemaker" type="Dummy"><operations>
        <op id="a-start-0s" name="start" interval="0s" timeout="20s"/></operations></primitive>
        </resources><constraints/></configuration><status/></cib>"#;
    let differs = |before: &str| diff(&format!("{before}primitive a ocf:pacemaker:Dummy\n"), live).len();
    assert_eq!(differs("crm(live)configure# "), differs("crm configure "));
    assert!(differs("") > differs("crm configure "));

    let old = live.replace(
        "<nodes>",
        r#"<crm_config><cluster_property_set id="o">
        <nvpair id="v" name="dc-version" value="2.0.5"/></cluster_property_set></crm_config><nodes>"#,
    );
    let by_pcs = diff("pcs resource create a ocf:pacemaker:Dummy\n", &old);
    let by_crm = diff("crm configure primitive a ocf:pacemaker:Dummy\n", &old);
    let tells_of_start = |differences: &[String]| differences.iter().any(|it| it.contains("start"));
    assert!(tells_of_start(&by_crm) && !tells_of_start(&by_pcs), "{by_crm:?} {by_pcs:?}");
}

/// Each was tried with pcs 0.11.5.
#[test]
fn what_pcs_refuses_makes_the_role_fail() {
    let play = |more: &str, primitive: &str| {
        format!(
            "ha_cluster_resource_primitives:\n- {{id: a, agent: 'lsb:a'}}\n- {{id: b, agent: 'lsb:b'}}\n\
             - {{id: c, agent: 'lsb:c'}}\n- {{id: f, agent: 'stonith:fence_xvm'}}\n{primitive}\n\
             ha_cluster_resource_groups: [{{id: g, resource_ids: [a, b]}}]\n{more}\n"
        )
    };
    let refusals = |text: &str| -> Vec<String> {
        let notices = open_with(&[text], &[]).unwrap().notices().unwrap();
        notices.into_iter().filter(|it| it.code == "role-refused").map(|it| it.message).collect()
    };
    let order = |first: &str, then: &str, rest: &str| {
        format!(
            "ha_cluster_constraints_order:\n- {{resource_first: {{id: {first}}}, resource_then: {{id: {then}}}{rest}}}"
        )
    };
    let clone = |id: &str, rest: &str| format!("ha_cluster_resource_clones: [{{resource_id: {id}{rest}}}]\n");
    assert_eq!(refusals(&play(&(clone("c", "") + &order("g", "c-clone", "")), "")), [""; 0]);
    assert_eq!(refusals(&play(&order("g", "c", ", options: [{name: kind, value: '{{ kind }}'}]"), "")), [""; 0]);
    for (more, primitive, reason) in [
        (order("a", "b", ""), "", "`g` orders its own members"),
        ("ha_cluster_constraints_order: [{resource_sets: [{resource_ids: [c, a, b]}]}]".into(), "", "own members"),
        (clone("c", "") + &order("g", "c", ""), "", "`c` is inside `c-clone`"),
        (order("g", "d", ""), "", "no resource `d`"),
        (order("g", "c", ", id: a"), "", "`a` exists already"),
        (order("g", "c", ", options: [{name: kind, value: strict}]"), "", "`kind` has no such value"),
        (order("g", "c", "") + "\n- {resource_first: {id: g}, resource_then: {id: c}}", "", "it repeats"),
        ("ha_cluster_cluster_properties: [{attrs: [{name: colour, value: red}]}]".into(), "", "no such cluster option"),
        (clone("d", ""), "", "no resource `d`"),
        (clone("f", ""), "", "clones a fence device"),
        (clone("c", ", promotable: true"), "", "cannot be promoted"),
        (String::new(), "- {id: 1d, agent: 'lsb:d'}", "an id must begin"),
        (String::new(), "- {id: d, agent: 'ocf::heartbeat:Dummy'}", "ocf:PROVIDER:TYPE"),
        (
            String::new(),
            "- {id: d, agent: 'lsb:d', operations: [{action: monitor}, {action: monitor}]}",
            "same interval",
        ),
    ] {
        let text = play(&more, primitive);
        assert!(matches!(&refusals(&text)[..], [only] if only.contains(reason)), "{:?}\n{text}", refusals(&text));
        assert!(open_with(&[&text], &[]).unwrap().doubt().is_some());
    }
}

#[test]
fn a_later_location_for_the_same_node_replaces_the_earlier() {
    let location =
        |score: u8| format!("- {{resource: {{id: a}}, node: ash, options: [{{name: score, value: {score}}}]}}\n");
    let [first, second] = [location(5), location(7)];
    let play = "ha_cluster_resource_primitives: [{id: a, agent: 'lsb:a'}, {id: f, agent: 'stonith:fence_xvm'}]\n\
        ha_cluster_constraints_location:\n";
    assert_eq!(scores(&[&format!("{play}{first}{second}")], &[]), scores(&[&format!("{play}{second}")], &[]));
}

#[test]
fn a_file_that_is_not_given_is_in_doubt_unless_it_is_a_vault_beside_the_resources() {
    let is_in_doubt = |file: &str, variable: &str| {
        let play = format!("- hosts: ash fir\n  vars_files: [{file}]\n  vars:\n    {variable}\n");
        open_with(&[&play], &[]).unwrap().doubt().is_some()
    };
    let resources = "ha_cluster_resource_primitives: [{id: a, agent: 'lsb:a'}]";
    assert!(!is_in_doubt("vault.yml", resources));
    assert!(is_in_doubt("vault.yml, more.yml", resources) && is_in_doubt("vault.yml", "ha_cluster_cluster_name: a"));
}

#[test]
fn an_unknown_list_of_hosts_names_no_node() {
    let text = "ha_cluster_resource_primitives:\n- id: f\n  agent: stonith:fence_mpath\n  \
        instance_attrs: [{attrs: [{name: pcmk_host_map, value: '{{ keys }}'}]}]\n";
    let session = open_with(&[text], &[]).unwrap();
    assert!(session.doubt().is_some() && session.inventory().unwrap().nodes.iter().all(|node| node.name != "keys"));
}

#[test]
fn a_sentence_that_names_the_role_makes_no_text_a_playbook() {
    let text = format!("We ran `fedora.linux_system_roles.ha_cluster` here.\nnote: it\n  works: so\n\n{CRMSH}");
    assert_eq!(scores(&[&text], &[]), scores(&[CRMSH], &[]));
}

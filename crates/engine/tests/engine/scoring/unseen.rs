//! Configurations that come without a status.

use report::{Change, Evidence, Fate, File, Options, SweepOptions, TableQuery};
use whynode_engine::Session;

use crate::testing::check;

const REPLICATED: &str = "primitive disk ocf:mine:mirror\nms disks disk\nprimitive fs Filesystem\nprimitive app Dummy
primitive other Dummy\ncolocation c inf: fs disks:Master\norder o inf: fs app\n";
const PINGED: &str = "primitive p ocf:pacemaker:ping\nclone pings p\nprimitive ip IPaddr2
location net ip rule -inf: not_defined pingd or pingd lte 0\n";

fn open(text: &str) -> Session {
    let text = format!("node a\nnode b\nproperty stonith-enabled=false\n{text}");
    Session::open([File::new("config.crm", text)], &Options::default()).unwrap()
}

fn in_doubt(session: &Session) -> Vec<String> {
    let rows = session.table(&TableQuery::whole()).unwrap().rows.into_iter();
    rows.filter(|row| row.depth == 0 && row.doubt.is_some()).map(|row| row.name).collect()
}

fn warns(session: &Session, code: &str) -> bool {
    session.check().unwrap().iter().any(|finding| finding.code == code)
}

fn root(evidence: &Evidence) -> &Evidence {
    evidence.because.first().map_or(evidence, root)
}

fn set(node: &str, name: &str, value: &str) -> Change {
    Change::Attribute { node: node.into(), name: name.into(), value: Some(value.into()) }
}

#[test]
fn what_hangs_on_a_promotion_score_is_in_doubt_until_what_ifs_give_it() {
    let mut session = open(REPLICATED);
    assert_eq!(in_doubt(&session), ["disks", "fs", "app"]);
    assert!(warns(&session, "attributes-unseen"));
    let answer = session.explain("fs", None).unwrap();
    assert_eq!(root(&answer.evidence[0]).undo, Some(set("a", "master-disk", "100")));
    let fixes = session.fixes("fs", "a").unwrap();
    check(&[&answer, &fixes]);

    let sweep = session.sweep(&SweepOptions::default()).unwrap();
    let impacts = session.aftermath(&sweep.scenarios[0], &SweepOptions::default()).unwrap().impacts;
    assert!(sweep.stopped.is_empty() && impacts.iter().any(|it| it.name == "fs" && it.fate == Fate::Unknown));

    session.what_if(&["a", "b"].map(|node| set(node, "master-disk", "100"))).unwrap();
    assert!(in_doubt(&session).is_empty() && !warns(&session, "attributes-unseen"));
}

#[test]
fn the_attribute_of_a_ping_resource_is_not_taken_to_be_missing() {
    let session = open(PINGED);
    assert_eq!(in_doubt(&session), ["ip"]);
    assert!(!warns(&session, "nowhere-to-run"));
    assert_eq!(root(&session.explain("ip", None).unwrap().evidence[0]).undo, Some(set("a", "pingd", "1")));

    let banned = format!("{PINGED}location off ip rule -inf: defined #uname\n");
    assert!(warns(&open(&banned), "nowhere-to-run"));
    assert!(warns(&open(&PINGED.replace("pings p", "pings p meta target-role=Stopped")), "nowhere-to-run"));
}

#[test]
fn a_slip_in_an_attribute_is_no_doubt_and_is_pointed_out() {
    let session = open(&PINGED.replace("pingd", "ping"));
    assert!(in_doubt(&session).is_empty());
    let answer = session.explain("ip", None).unwrap();
    assert_eq!(root(&answer.evidence[0]).text, "The node attribute ping is not set on any node. Did you mean pingd?");
}

#[test]
fn a_promotion_score_that_status_output_lacks_is_called_assumed() {
    let status = "root@a:~# crm status\nCurrent DC: a (version 2.1.5) - partition with quorum\nOnline: [ a b ]
 Master/Slave Set: disks [disk]\n     Masters: [ a ]\n     Slaves: [ b ]\n";
    let scores = "Node Attributes:\n* Node a:\n    + master-disk : 10\n* Node b:\n    + master-disk : 5\n";
    let explained = |more: &str| open(&[REPLICATED, status, more].concat()).explain("disks", None);
    let mut session = open(&[REPLICATED, status].concat());
    session.what_if(&[set("a", "master-disk", "50")]).unwrap();
    check(&[
        &("without scores", &explained("")),
        &("with scores", &explained(scores)),
        &("with a what-if", &session.explain("disks", None)),
    ]);
}

#[test]
fn a_stand_in_for_the_status_is_not_to_be_taken_to_the_cluster() {
    for (text, name, is_agents) in [(REPLICATED, "master-disk", true), (PINGED, "pingd", true), (PINGED, "rack", false)]
    {
        let mut session = open(text);
        session.what_if(&[set("a", name, "1")]).unwrap();
        let notes = session.takeaway().unwrap().notes;
        assert_eq!(notes.iter().any(|note| note.ends_with("Do not set it on the cluster.")), is_agents, "{name}");
    }
}

#[test]
fn doubt_spreads_only_through_mandatory_colocations() {
    for (score, spreads) in [("inf", true), ("-inf", true), ("100", false), ("-100", false)] {
        let session =
            open(&format!("{REPLICATED}colocation tie {score}: other disks:Master\nlocation l other -inf: a\n"));
        assert_eq!(in_doubt(&session).contains(&"other".into()), spreads, "{score}");
        assert_eq!(session.fixes("other", "a").unwrap().fixes.is_empty(), spreads, "{score}");
    }
}

#[test]
fn only_a_promotable_primitive_has_a_promotion_score() {
    for (name, is_agents) in [("master-disk", true), ("master-site", false), ("master-app", false)] {
        let mut session = open(&format!("{REPLICATED}location l other rule -inf: not_defined {name}\n"));
        assert_eq!(in_doubt(&session).contains(&"other".into()), is_agents, "{name}");
        let fixes = session.fixes("other", "a").unwrap().fixes;
        assert_eq!(fixes.is_empty(), is_agents, "{name}");
        session.what_if(&[set("a", name, "1")]).unwrap();
        let notes = session.takeaway().unwrap().notes;
        assert_eq!(notes.iter().any(|note| note.ends_with("Do not set it on the cluster.")), is_agents, "{name}");
    }
}

#[test]
fn the_value_advised_is_that_of_a_healthy_node() {
    for (agent, name, value) in [
        (r#"ping params host_list="x y" multiplier=1000"#, "pingd", "2000"),
        ("ethmonitor params interface=eth0 multiplier=5", "ethmonitor-eth0", "5"),
        ("ocf:pacemaker:attribute params active_value=up", "opa-p", "up"),
    ] {
        let rule = format!("location l web rule -inf: {name} ne {value}");
        let mut session = open(&format!("primitive p {agent}\nclone ps p\nprimitive web Dummy\n{rule}\n"));
        assert!(session.fixes("web", "a").unwrap().headline.contains(&format!("`--attribute a:{name}={value}`")));
        let undo = root(&session.explain("web", None).unwrap().evidence[0]).undo.clone();
        session.what_if(&[undo.unwrap()]).unwrap();
        assert_eq!(session.fixes("web", "a").unwrap().headline, "web runs on a with no change.");
    }
}

const STATUS: &str = "root@a:~# crm status\nCurrent DC: a (version 2.1.5) - partition with quorum\nOnline: [ a b ]\n";

#[test]
fn status_output_without_attributes_hides_what_an_agent_measures() {
    let text = format!(
        "primitive eth ethmonitor params interface=eth0\nclone eths eth\nprimitive web Dummy
location l web rule -inf: ethmonitor-eth0 ne 1\n{STATUS} Clone Set: eths [eth]\n     Started: [ a b ]\n"
    );
    let mut session = open(&text);
    assert_eq!(in_doubt(&session), ["web"]);
    assert!(!warns(&session, "nowhere-to-run"));
    let fixes = session.fixes("web", "a").unwrap();
    session.what_if(&[set("a", "ethmonitor-eth0", "1")]).unwrap();
    let takeaway = session.takeaway().unwrap();
    check(&[&fixes, &takeaway]);
    assert!(takeaway.files[0].text.contains("<status>"));

    let shown = open(&format!("{text}Node Attributes:\n* Node a:\n    + ethmonitor-eth0 : 0\n"));
    assert!(in_doubt(&shown).is_empty() && warns(&shown, "nowhere-to-run"));
}

#[test]
fn what_status_output_tells_by_roles_and_places_is_not_in_doubt() {
    let unpromoted = open(&format!("{REPLICATED}{STATUS} Master/Slave Set: disks [disk]\n     Slaves: [ a b ]\n"));
    assert!(in_doubt(&unpromoted).is_empty() && warns(&unpromoted, "nothing-promoted"));
    assert!(in_doubt(&open(&format!("{PINGED}{STATUS} Clone Set: pings [p]\n     Started: [ a ]\n"))).is_empty());
}

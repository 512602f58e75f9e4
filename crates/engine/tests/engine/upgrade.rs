use report::{ConcernKind, File, Options, Release, Upgrade};
use whynode_engine::Session;

use crate::testing::{TestCib, check, clone, meta, primitive};

const EXAMPLE: &str = include_str!("../../../../examples/pacemaker/before-upgrade.xml");
const PAST: &str =
    r#"<lifetime><rule id="?" score="0"><date_expression id="?" operation="lt" end="2020-01-01"/></rule></lifetime>"#;

fn old() -> TestCib {
    TestCib::new(&["a", "b", "c"]).option("dc-version", "2.1.5")
}

fn of_text(text: &str, to: Release) -> Upgrade {
    Session::open([File::new("cluster", text)], &Options::default()).unwrap().upgrade(to).unwrap()
}

fn to_3(cib: &TestCib) -> Upgrade {
    cib.session().upgrade(Release::V3_0).unwrap()
}

fn kinds(upgrade: &Upgrade) -> Vec<ConcernKind> {
    upgrade.concerns.iter().map(|concern| concern.kind).collect()
}

#[test]
fn a_sound_cluster_changes_between_no_two_releases() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["db"]).location("db", "b", "5").running("db", "b");
    let xml = cib.xml().replace("pacemaker-3.9", "pacemaker-3.2").replace("3.19.0", "3.1.0");
    for &from in Release::KNOWN {
        let options = Options { release: Some(from), ..Options::default() };
        let session = Session::open([File::new("cib", xml.as_str())], &options).unwrap();
        for &to in Release::KNOWN {
            assert_eq!(session.upgrade(to).unwrap().concerns, [], "{from} to {to}");
        }
    }
}

#[test]
fn the_rewrites_of_the_example_leave_nothing_to_change() {
    let ban = r#"<rsc_location id="ban" rsc="ledger"><rule id="r" score="-INFINITY">
        <expression id="e" attribute="licence" operation="not_defined"/></rule></rsc_location></constraints>"#;
    let node = r##"<expression id="n" attribute="#uname" operation="eq" value="app3"/><date_expression"##;
    let rewritten = EXAMPLE
        .replace("upstart", "systemd")
        .replace("</constraints>", ban)
        .replace(r#" node="app3" score="200""#, "")
        .replace("<lifetime>", "")
        .replace("</lifetime>", "")
        .replace(r#"id="this-year" score="0""#, r#"id="this-year" score="200""#)
        .replace("<date_expression", node);
    let effects = |text: &str| of_text(text, Release::V3_0).concerns.iter().map(|it| it.effects.len()).sum::<usize>();
    assert!(effects(EXAMPLE) >= 3);
    assert_eq!(effects(&rewritten), 0);
    assert!(!of_text(&rewritten, Release::V3_0).changes_anything);
}

#[test]
fn each_effect_goes_to_the_part_that_causes_it() {
    let cib = old()
        .resource(r#"<primitive id="check" class="nagios" type="check_http"/>"#)
        .resource(r#"<primitive id="job" class="upstart" type="job"/>"#)
        .primitives(&["web", "db"])
        .location("job", "b", "100")
        .location("check", "c", "100")
        .location("web", "a", "10")
        .location("db", "c", "10")
        .colocation("web", "job", "INFINITY", "")
        .constraint(format!(
            r#"<rsc_colocation id="once" rsc="db" with-rsc="web" score="INFINITY">{PAST}</rsc_colocation>"#
        ));
    let upgrade = to_3(&cib.running("job", "b").running("web", "b").running("check", "c").running("db", "c"));
    assert!(upgrade.concerns.iter().all(|concern| concern.rewrite.is_some()));
    check(&[&upgrade]);
}

#[test]
fn what_is_read_otherwise_gets_a_rewrite_that_says_the_same() {
    let rule = |more: &str, test: &str| format!(r#"<rule id="?" score="50" {more}>{test}</rule>"#);
    let on_b = r##"<expression id="?" attribute="#uname" operation="eq" value="b"/>"##;
    let date = r#"<date_expression id="?" operation="date_spec"><date_spec id="?" hours="noon"/></date_expression>"#;
    let cib = old()
        .resource(clone("worker", "clone-max=4 clone-node-max=2"))
        .resource(primitive("db", &meta("migration-threshold=-1")))
        .primitives(&["web"])
        .constraint(format!(r#"<rsc_location id="typo" rsc="db">{}</rsc_location>"#, rule(r#"role="Mastr""#, on_b)))
        .constraint(format!(
            r#"<rsc_location id="noon" rsc="web">{}</rsc_location>"#,
            rule("", &format!("{on_b}{date}"))
        ));
    check(&[&to_3(&cib)]);
}

#[test]
fn a_change_of_the_scheduler_is_named_and_outweighed() {
    let cib = old()
        .primitives(&["db", "web", "cache"])
        .colocation("web", "db", "500000", "")
        .colocation("cache", "web", "500000", "")
        .location("cache", "b", "100")
        .location("db", "a", "40");
    let upgrade = to_3(&cib);
    assert_eq!(kinds(&upgrade), [ConcernKind::ScheduledOtherwise]);
    check(&[&upgrade]);
}

#[test]
fn a_cib_that_would_not_load_is_refused() {
    let xml = old().primitives(&["db"]).xml();
    for (schema, is_refused) in
        [("pacemaker-next", true), ("None", true), ("pacemaker-1.1", true), ("none", false), ("pacemaker-1.2", false)]
    {
        let upgrade = of_text(&xml.replace("pacemaker-3.9", schema), Release::V3_0);
        assert_eq!(kinds(&upgrade) == [ConcernKind::Refused], is_refused, "{schema}");
        assert_eq!(upgrade.changes_anything, is_refused);
    }
    let template = old().resource(r#"<template id="t" class="upstart" type="job"/><primitive id="job" template="t"/>"#);
    let dangling = to_3(&template.primitives(&["db"]).order("t", "db", ""));
    assert_eq!(kinds(&dangling)[0], ConcernKind::Refused);
    assert_eq!(kinds(&of_text(&xml, Release::V2_0_5)), [ConcernKind::Refused; 2]);
}

#[test]
fn text_forms_are_judged_as_xml_is() {
    let crmsh = "node 1: a\nnode 2: b\nprimitive job upstart:job params password=hunter2secret\n\
                 property stonith-enabled=false dc-version=2.1.2\n";
    let pcs = "pcs cluster setup demo a b\npcs resource create job upstart:job password=hunter2secret\n\
               pcs property set stonith-enabled=false dc-version=2.1.2\n";
    for (text, line) in [(crmsh, 3), (pcs, 2)] {
        let upgrade = of_text(text, Release::V3_0);
        assert_eq!(kinds(&upgrade), [ConcernKind::Dropped]);
        assert_eq!(upgrade.concerns[0].place.unwrap().line, line);
        assert!(upgrade.concerns[0].rewrite.is_some() && !upgrade.concerns[0].effects.is_empty());
        assert!(!format!("{upgrade:?}").contains("hunter2"));
    }
}

#[test]
fn the_release_of_today_must_be_known() {
    let refusal = TestCib::new(&["a"]).session().upgrade(Release::V3_0).unwrap_err();
    assert_eq!(refusal.findings[0].code, "needs-release");
}

//! Questions about one state, and the steps between states.

use report::{Change, Transition};
use whynode_engine::Session;

use super::*;

/// web runs on alder until a ban at 13:01 in Berlin. The report is made at 13:10.
fn incident() -> Archive {
    let calm = cluster().running("web", "alder");
    let banned = calm.clone().location("web", "alder", "-INFINITY");
    let moved = cluster().running("web", "birch").location("web", "alder", "-INFINITY");
    archive(&[
        member("r/alder/pengine/pe-input-1.bz2", input_of(&calm, "alder", 0, (1, 0))),
        member("r/alder/pengine/pe-input-2.bz2", input_of(&banned, "alder", 60, (2, 0))),
        member("r/alder/cib.xml", live_of(&moved, (2, 4))),
        member("r/timezone", "Europe/Berlin\n"),
    ])
}

fn transitions(archive: &Archive, at: Option<&str>, resource: Option<&str>) -> Result<Vec<Transition>, Refusal> {
    let mut found = Vec::new();
    archive.diff(at, resource, &Options::default(), &mut |_| (), &mut |transition| found.push(transition))?;
    Ok(found)
}

#[test]
fn a_moment_is_a_local_time_or_the_name_of_a_state() {
    let archive = incident();
    let at = |at| archive.snapshot(Some(at), &Options::default());
    for (moment, position) in [
        ("2026-03-02 13:00:59", 0),
        ("2026-03-02 13:01:00", 1),
        ("2026-03-02 12:01:00Z", 1),
        ("13:05", 1),
        ("pe-input-1", 0),
        ("2027-01-01", 2),
    ] {
        assert_eq!(at(moment).unwrap().member, states(&archive)[position], "{moment}");
    }
    assert_eq!(latest(&archive).member, "r/alder/cib.xml");
    for moment in ["2026-03-02 12:59:59", "pe-input-7"] {
        assert_eq!(at(moment).unwrap_err().findings[0].code, "not-recorded");
    }
    assert!(at("noonish").is_err());
}

#[test]
fn a_what_if_applies_to_the_state_then_in_force() {
    let snapshot = incident().snapshot(Some("13:02"), &Options::default()).unwrap();
    let mut session = Session::of_snapshot(&snapshot, &Options::default()).unwrap();
    assert_eq!(session.notices().unwrap()[0].code, "archive-state");
    assert_eq!(session.plan().unwrap().actions.len(), 1);
    let lifted = Change::Disable { constraint: "web-on-alder".into(), service: None };
    session.what_if(&[lifted]).unwrap();
    assert_eq!(session.plan().unwrap().actions, []);
}

#[test]
fn date_rules_go_by_the_archives_zone_and_the_time_asked_for() {
    let rule = r#"<rsc_location id="lunch" rsc="web"><rule id="r" score="100">
        <expression id="e" attribute="&#35;uname" operation="eq" value="birch"/>
        <date_expression id="d" operation="date_spec"><date_spec id="s" hours="21"/></date_expression></rule></rsc_location>"#;
    let chosen = |zone: &str, at| {
        let state = member("r/pe-input-1", input_of(&cluster().constraint(rule), "alder", 0, (1, 0)));
        let snapshot = archive(&[state, member("r/timezone", zone)]).snapshot(at, &Options::default()).unwrap();
        Session::of_snapshot(&snapshot, &Options::default()).unwrap().plan().unwrap().actions.remove(0).nodes
    };
    assert_eq!([chosen("Asia/Tokyo", None), chosen("UTC", None)], ["birch", "alder"]);
    assert_eq!([chosen("Asia/Tokyo", Some("22:00")), chosen("UTC", Some("21:30"))], ["alder", "birch"]);
}

#[test]
fn a_state_comes_with_the_settings_of_its_own_node_unless_others_are_given() {
    let report = tar(&[
        member("r/alder/corosync.conf", corosync_conf("alders")),
        member("r/birch/corosync.conf", corosync_conf("birches")),
        member("r/birch/sbd", "SBD_WATCHDOG_TIMEOUT=5\n"),
        member("r/birch/pengine/pe-input-1.bz2", input("birch", 0, (1, 0))),
    ]);
    let beside = |files: &[Member]| -> Vec<String> {
        latest(&read_all(files).unwrap()).files.into_iter().skip(1).map(|file| file.text).collect()
    };
    let (report, sbd) = (member("r.tar", report), "SBD_WATCHDOG_TIMEOUT=5\n".to_owned());
    assert_eq!(beside(std::slice::from_ref(&report)), [corosync_conf("birches"), sbd.clone()]);
    assert_eq!(beside(&[report, member("new.conf", corosync_conf("new"))]), [sbd, corosync_conf("new")]);
}

#[test]
fn a_long_series_is_compared_step_by_step_around_a_bad_state() {
    let state = |number: u32| {
        let cluster = cluster().location("web", ["alder", "birch"][number as usize % 2], "10");
        let text = input_of(&cluster, "alder", number.into(), (number, 0));
        member(&format!("pe-input-{number}"), bzip2(if number == 8 { text.replace("</nodes>", "") } else { text }))
    };
    let archive = archive(&(0..20).map(state).collect::<Vec<_>>());
    let names: Vec<String> = (0..20).filter(|&number| number != 8).map(|number| format!("pe-input-{number}")).collect();
    let steps: Vec<[String; 2]> =
        transitions(&archive, None, None).unwrap().into_iter().map(|it| [it.from, it.to]).collect();
    assert_eq!(steps, names.windows(2).collect::<Vec<_>>());
    assert_eq!(transitions(&archive, None, Some("web")).unwrap().len(), steps.len() - 1);
    assert_eq!(transitions(&archive, Some("pe-input-3"), None).unwrap()[0].from, "pe-input-2");
    assert_eq!(transitions(&archive, None, Some("wbe")).unwrap_err().findings[0].code, "unknown-name");
}

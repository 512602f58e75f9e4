//! Which nodes the fencer can reach.

use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::fencer::*;

use crate::testing::{TestCib, block, meta};

/// `any` reaches all nodes, `pdu` only `a`, and `off` is disabled. Only `a` has the attribute `rack=1`.
fn gaps_with(levels: &[&str]) -> Vec<(String, Gap)> {
    let device = |id, inside| format!(r#"<primitive id="{id}" class="stonith" type="fence_x">{inside}</primitive>"#);
    let level = |(at, level)| format!(r#"<fencing-level id="level{at}" {level}/>"#);
    let levels: String = levels.iter().enumerate().map(level).collect();
    let cib = TestCib::new(&["a", "b"])
        .option("stonith-enabled", "true")
        .resource(device("any", String::new()))
        .resource(device("pdu", block("instance_attributes", "pcmk_host_list=a")))
        .resource(device("off", meta("target-role=Stopped")))
        .section(&format!("<fencing-topology>{levels}</fencing-topology>"));
    let mut situation = cib.situation();
    let rack = report::Change::Attribute { node: "a".into(), name: "rack".into(), value: Some("1".into()) };
    situation = situation.after(&[rack]).unwrap();
    named_gaps(&situation.schedule().unwrap())
}

fn named_gaps(schedule: &Schedule) -> Vec<(String, Gap)> {
    gaps(schedule).into_iter().map(|(node, gap)| (schedule.cluster.nodes[node].name.to_string(), gap)).collect()
}

#[test]
fn a_watchdog_fences_only_with_a_timeout() {
    for (timeout, unfenceable) in [("0", 2), ("0s", 2), ("10s", 0), ("-1", 0)] {
        let cib = TestCib::new(&["a", "b"]).option("have-watchdog", "true");
        let schedule = cib.option("stonith-watchdog-timeout", timeout).situation().schedule().unwrap();
        assert_eq!(gaps(&schedule).len(), unfenceable, "{timeout}");
    }
}

#[test]
fn a_device_must_be_allowed_on_another_node_than_its_target() {
    let cib = || TestCib::new(&["a", "b"]).resource(r#"<primitive id="pdu" class="stonith" type="fence_x"/>"#);
    let of = |cib: TestCib| named_gaps(&cib.situation().schedule().unwrap());
    let a = [("a".to_owned(), Gap::Banned)];
    assert_eq!(of(cib().location("pdu", "a", "INFINITY")), []);
    assert_eq!(of(cib().location("pdu", "b", "-1")), a);
    assert_eq!(of(cib().option("symmetric-cluster", "false").location("pdu", "a", "0")), a);
}

#[test]
fn a_node_with_levels_needs_one_whose_devices_all_reach_it() {
    let b = [("b".to_owned(), Gap::Levels)];
    assert_eq!(gaps_with(&[]), []);
    assert_eq!(gaps_with(&[r#"target="b" index="1" devices="pdu""#]), b);
    assert_eq!(gaps_with(&[r#"target="b" index="1" devices="any,off""#]), b);
    assert_eq!(gaps_with(&[r#"target="b" index="1" devices="gone""#, r#"target="b" index="1" devices="any""#]), b);
    assert_eq!(gaps_with(&[r#"target="b" index="1" devices="gone""#, r#"target="b" index="2" devices="any""#]), []);
}

#[test]
fn levels_take_nodes_in_by_pattern_or_attribute_unless_others_name_them() {
    let by_pattern = r#"target-pattern="[ab]" index="1" devices="pdu""#;
    assert_eq!(gaps_with(&[by_pattern]), [("b".to_owned(), Gap::Levels)]);
    assert_eq!(gaps_with(&[by_pattern, r#"target="b" index="1" devices="any""#]), []);
    let by_attribute = r#"target-attribute="rack" target-value="1" index="1" devices="off""#;
    assert_eq!(gaps_with(&[by_attribute]), [("a".to_owned(), Gap::Levels)]);
}

//! What the page offers with one click, and the choices that it lists.

use report::{Change, SweepOptions};
use whynode_engine::Session;

use crate::testing::{TestCib, clone, meta, primitive, random_cluster};
use crate::what_if::changes;

fn labels(session: &Session, name: Option<&str>, node: Option<&str>) -> Vec<String> {
    session.offers(name, node).unwrap().into_iter().map(|offer| offer.label).collect()
}

/// Applies each offer on top of `in_effect`, and tells how many there were.
pub fn try_every_offer(mut session: Session, in_effect: &[Change]) -> usize {
    session.what_if(in_effect).unwrap();
    let inventory = session.inventory().unwrap();
    let names = inventory.resources.iter().map(|name| Some(name.as_str())).chain([None]);
    let nodes = || inventory.nodes.iter().map(|node| Some(node.name.as_str())).chain([None]);
    let pairs = names.flat_map(|name| nodes().map(move |node| (name, node)));
    let offers: Vec<_> = pairs.flat_map(|(name, node)| session.offers(name, node).unwrap()).collect();
    for offer in &offers {
        let all = [in_effect, &offer.changes].concat();
        session.what_if(&all).unwrap_or_else(|refusal| panic!("{all:?}: {refusal}"));
        assert!(session.notices().unwrap().iter().all(|notice| notice.code != "already-so"), "{all:?}");
    }
    offers.len()
}

#[test]
fn every_offer_can_be_applied() {
    let in_effect = ["", "then", "then, standby alder", "then, crash birch"];
    let tried: usize = (0..12)
        .map(|seed| try_every_offer(random_cluster(seed).session(), &changes(in_effect[seed as usize % 4])))
        .sum();
    assert!(tried > 500, "only {tried} offers were tried");
}

#[test]
fn a_node_is_offered_only_what_its_state_allows() {
    let session = TestCib::new(&["a", "b", "c"]).attributes("b", "standby=on").offline("c").session();
    assert_eq!(labels(&session, None, Some("a")), ["Put it in standby", "Shut it down", "Let it fail", "Cut it off"]);
    assert_eq!(labels(&session, None, Some("b")), ["Bring it back", "Shut it down", "Let it fail", "Cut it off"]);
    assert_eq!(labels(&session, None, Some("c")), ["Bring it back"]);
    assert!(!labels(&TestCib::new(&["a"]).session(), None, Some("a")).contains(&"Cut it off".to_owned()));
    assert_eq!(labels(&session, None, None), ["Lose quorum"]);
}

#[test]
fn a_resource_is_offered_only_what_its_state_allows() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["web"]).resource(primitive("off", &meta("target-role=Stopped")));
    let session = cib.running("web", "a").attributes("b", "fail-count-web#monitor_10000=1").session();
    let fails = ["Let it fail", "Let its start fail", "Let its stop fail"];
    assert_eq!(labels(&session, Some("off"), None), ["Start it"]);
    assert_eq!(labels(&session, Some("web"), None), [&["Stop it"], &fails[..], &["Clean it up"]].concat());
    assert_eq!(labels(&session, Some("web"), Some("a")), [&["Ban it from a"], &fails[..]].concat());
    assert_eq!(labels(&session, Some("web"), Some("b")), ["Move it to b", "Ban it from b", fails[1], "Clean it up"]);
}

#[test]
fn after_a_split_each_node_is_as_its_own_side_sees_it() {
    let mut session = TestCib::new(&["a", "b"]).primitives(&["web"]).session();
    session.what_if(&changes("split b")).unwrap();
    assert!(session.inventory().unwrap().nodes.iter().all(|node| node.state == "online"));
    assert_eq!(labels(&session, None, Some("b")), ["Put it in standby", "Shut it down", "Let it fail"]);
}

#[test]
fn nodes_are_grouped_only_by_what_tells_where_they_stand() {
    let cib = TestCib::new(&["a", "b", "c"]).resource(clone("db", "promotable=true"));
    let session =
        cib.attributes("a", "site=east master-db=5 standby=off").attributes("c", "rack=1").offline("c").session();
    let inventory = session.inventory().unwrap();
    assert!(inventory.attributes.contains(&"#id".to_owned()));
    assert_eq!(inventory.groupings, ["site"]);
    assert!(session.sweep(&SweepOptions { by: Some("site".into()), ..SweepOptions::default() }).is_ok());
}

#[test]
fn a_standby_is_called_so() {
    let mut session = TestCib::new(&["a", "b"]).session();
    session.what_if(&changes("standby a")).unwrap();
    assert_eq!(session.summary().unwrap().changes, ["a is in standby"]);
}

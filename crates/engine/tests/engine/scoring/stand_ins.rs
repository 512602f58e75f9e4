//! The nodes that are made up for a fragment.

use report::{Change, File, Options, SweepOptions};
use whynode_engine::Session;

fn fragment() -> Session {
    let text = "pcs stonith create power fence_ipmilan pcmk_host_list=alder
pcs resource create web ocf:heartbeat:apache\npcs constraint location web prefers alder=50\n";
    Session::open([File::new("setup.sh", text)], &Options::default()).unwrap()
}

#[test]
fn a_stand_in_can_be_fenced() {
    let (mut session, options) = (fragment(), SweepOptions::default());
    let scenarios = session.sweep(&options).unwrap().scenarios;
    let notes: Vec<_> = scenarios.iter().map(|it| session.aftermath(it, &options).unwrap().note).collect();
    assert_eq!(notes, [None, None]);
    session.what_if(&[Change::Then, Change::NodeFail { node: "other-node".into() }]).unwrap();
    assert!(session.summary().unwrap().headline.starts_with("other-node is fenced."));
    assert!(session.check().unwrap().iter().all(|it| it.code != "fencing-impossible"));
}

#[test]
fn a_node_that_a_what_if_adds_is_no_stand_in() {
    let mut session = fragment();
    session.what_if(&[Change::NodeUp { node: "birch".into() }]).unwrap();
    assert!(session.check().unwrap().iter().any(|it| it.code == "node-unfenceable" && it.message.contains("birch")));
}

#[test]
fn a_command_that_names_a_stand_in_has_a_note() {
    let tells = |notes: &[String]| notes.iter().any(|note| note.contains("real node's name for other-node"));
    assert!(tells(&fragment().fixes("web", "other-node").unwrap().fixes.last().unwrap().notes));
    for (node, stands_in) in [("other-node", true), ("alder", false)] {
        for change in [Change::Standby { node: node.into() }, Change::Ban { resource: "web".into(), node: node.into() }]
        {
            let mut session = fragment();
            session.what_if(&[change]).unwrap();
            assert_eq!(tells(&session.takeaway().unwrap().notes), stands_in, "{node}");
        }
    }
}

//! Printed commands use the words of the tools that come with the cluster's release.

use report::{Change, File, Options};
use whynode_engine::Session;

fn cluster(version: &str) -> String {
    format!(
        "pcs cluster setup demo a b\npcs property set stonith-enabled=false dc-version={version}\n\
         pcs stonith create fence fence_test\npcs resource create web ocf:test:Agent\n\
         pcs resource create db ocf:test:Agent promotable\npcs node attribute a master-db=5\n\
         pcs node attribute b master-db=1\n"
    )
}

fn open(text: &str) -> Session {
    Session::open([File::new("cluster", text)], &Options::default()).unwrap()
}

fn changed(version: &str) -> Session {
    let meta = |resource: &str, name: &str, value: &str| Change::Meta {
        resource: resource.into(),
        name: name.into(),
        value: Some(value.into()),
    };
    let moved = |resource: &str| Change::Move { resource: resource.into(), node: "b".into() };
    let mut session = open(&cluster(version));
    let changes =
        [moved("web"), moved("db-clone"), meta("db-clone", "target-role", "Promoted"), meta("fence", "priority", "3")];
    session.what_if(&changes).unwrap();
    session
}

const VERSIONS: [&str; 4] = ["2.0.5", "2.1.7-5.el8_10", "2.1.7-5.el9_4", "3.0.1"];

#[test]
fn each_release_has_its_words() {
    let takeaways = VERSIONS.map(|version| (version.to_owned(), changed(version).takeaway().unwrap()));
    let parts: Vec<&dyn crate::testing::Wording> =
        takeaways.iter().flat_map(|(version, takeaway)| [version as &dyn crate::testing::Wording, takeaway]).collect();
    crate::testing::check(&parts);
    let edited = &takeaways[0].1.files[0].text;
    assert!(edited.contains(r#"role="Master""#) && !edited.contains("Promoted"), "{edited}");
}

#[test]
fn printed_pcs_commands_are_read_back() {
    for version in VERSIONS {
        let session = changed(version);
        let read = open(&(cluster(version) + &session.takeaway().unwrap().commands[0].lines.join("\n")));
        assert_eq!(read.scores().unwrap(), session.scores().unwrap(), "{version}");
        assert_ne!(read.scores().unwrap(), open(&cluster(version)).scores().unwrap());
    }
}

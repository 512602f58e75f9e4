//! The cautions of a fix follow from its what-ifs, and stand above their commands.

use report::{File, Options};
use whynode_engine::Session;

use crate::testing::{TestCib, clone};
use crate::what_if::changes;

/// Tries each fix as what-ifs, and gives all the cautions that were met.
fn cautions_that_travel(mut session: Session, name: &str, node: &str) -> Vec<String> {
    let mut met = Vec::new();
    for fix in session.fixes(name, node).unwrap().fixes {
        session.what_if(&fix.changes).unwrap();
        assert_eq!(session.summary().unwrap().cautions, fix.cautions, "{}", fix.text);
        let takeaway = session.takeaway().unwrap();
        assert_eq!(takeaway.commands.len(), fix.commands.len());
        for (taken, offered) in takeaway.commands.iter().zip(&fix.commands) {
            let (comments, commands) = taken.lines.split_at(fix.cautions.len());
            assert!(comments.iter().all(|line| line.starts_with("# Caution: ")), "{comments:?}");
            assert_eq!(commands, offered.lines);
        }
        met.extend(fix.cautions);
    }
    met
}

fn database() -> TestCib {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true"));
    cib.promoted("db", "a").running("db", "b").attributes("a", "master-db=10")
}

#[test]
fn overruling_a_promotion_score_says_that_it_can_lose_data_and_is_permanent() {
    let met = cautions_that_travel(database().session(), "db", "b");
    assert!(met.iter().any(|it| it.contains("can lose data") && it.contains("permanent")), "{met:?}");

    let mut session = database().session();
    session.what_if(&changes("attribute a master-db 1")).unwrap();
    let [transient] = &session.summary().unwrap().cautions[..] else { panic!("not one caution") };
    assert!(transient.contains("can lose data") && !transient.contains("permanent"));
}

#[test]
fn a_resource_left_apart_from_the_promoted_instance_is_told() {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true")).primitives(&["ip"]);
    let cib = cib.attributes("a", "master-db=5").attributes("b", "master-db=150").location("ip", "a", "INFINITY");
    let cib = cib.colocation("ip", "db-clone", "4000", r#"with-rsc-role="Promoted""#);
    let met = cautions_that_travel(cib.session(), "db-clone", "b");
    assert!(met.iter().any(|it| it.starts_with("ip then runs apart")), "{met:?}");
}

#[test]
fn dropping_a_platform_constraint_says_that_the_image_may_not_run() {
    let node = |name: &str, architecture: &str| {
        format!(
            r#"{{"ID":"{name}1","Spec":{{"Role":"worker","Availability":"active"}},"Status":{{"State":"ready"}},
            "Description":{{"Hostname":"{name}","Platform":{{"OS":"linux","Architecture":"{architecture}"}}}}}}"#
        )
    };
    let nodes = format!("[{},{}]", node("big", "x86_64"), node("pi", "aarch64"));
    let stack = "services:\n  web:\n    image: web\n    deploy:\n      placement:\n        constraints: [node.platform.arch==x86_64]\n";
    let session = Session::open([File::new("nodes.json", nodes), File::new("stack.yml", stack)], &Options::default());
    let met = cautions_that_travel(session.unwrap(), "web", "pi");
    assert!(met.iter().any(|it| it == "The image of web may not be built for the platform of pi."), "{met:?}");
}

#[test]
fn a_caution_cannot_break_out_of_its_comment() {
    let commands = vec![report::Commands { tool: "pcs".into(), lines: vec!["true".into()], lacks_stack: false }];
    let takeaway = report::Takeaway { commands, ..Default::default() }.with_cautions(vec!["a\nreboot `id`".into()]);
    assert_eq!(takeaway.commands[0].lines, [r#"# Caution: a reboot "id""#, "true"]);
}

#[test]
fn the_edited_file_says_which_settings_it_cannot_hold() {
    let notes = |text: &str, options: Options| {
        let mut session = Session::open([File::new("cib.xml", text)], &options).unwrap();
        session.what_if(&changes("property maintenance-mode false")).unwrap();
        let takeaway = session.takeaway().unwrap();
        assert!(takeaway.file_notes.iter().all(|note| takeaway.notes.contains(note)));
        takeaway.file_notes.join(" ")
    };
    let timed = include_str!("../../../../examples/pacemaker/office-hours.xml");
    let in_tokyo = || Options { time_zone: Some("Asia/Tokyo".into()), ..Options::default() };
    assert!(notes(timed, in_tokyo()).contains("judged in Asia/Tokyo"));
    assert_eq!(notes(timed, Options::default()), "");
    assert_eq!(notes(&TestCib::new(&["a"]).xml(), in_tokyo()), "");
    assert!(notes(timed, Options { release: "2.1.5".parse().ok(), ..Options::default() }).contains("Pacemaker 2.1.5"));
}

#[test]
fn a_misspelt_architecture_is_first_mended_and_dropped_only_with_a_caution() {
    let files = [
        File::new("nodes.json", include_str!("../../../../examples/swarm/silent-global/nodes.json")),
        File::new("stack.yml", include_str!("../../../../examples/swarm/silent-global/stack.yml")),
    ];
    let fixes = Session::open(files, &Options::default()).unwrap().fixes("exporter", "").unwrap().fixes;
    let [mending, dropping] = &fixes[..] else { panic!("{fixes:?}") };
    assert!(mending.text.ends_with("requires node.platform.arch == x86_64") && mending.cautions.is_empty());
    assert_eq!(dropping.cautions, ["The image of exporter may not be built for the platform of pi-1 and pi-2."]);
    assert!(mending.commands[0].lacks_stack && mending.notes.iter().all(|note| !note.contains("--stack")));
}

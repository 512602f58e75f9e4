use report::{File, Options, Table, TableQuery};
use whynode_engine::Session;

use crate::testing::{TestCib, clone, group};

fn cib() -> TestCib {
    TestCib::new(&["a", "b"])
        .resource(group("g", &["x", "y"], ""))
        .resource(clone("db", "promotable=true clone-max=3"))
        .location("y", "a", "250")
}

fn beside(scores: &str) -> Session {
    Session::open([File::new("cib", cib().xml()), File::new("scores", scores)], &Options::default()).unwrap()
}

fn counts(scores: &str) -> (usize, usize) {
    let verification = beside(scores).verify().unwrap();
    (verification.mismatches.len(), verification.unknown)
}

fn row(table: &Table, key: &str, show: fn(&report::Cell) -> Option<String>) -> Vec<Option<String>> {
    table.rows.iter().find(|row| row.key == key).unwrap().cells.iter().map(show).collect()
}

#[test]
fn labels_repeats_and_line_numbers_do_not_matter() {
    let scores = cib().session().scores().unwrap();
    let older = scores
        .replace("pcmk__primitive_assign", "native_color")
        .replace("-INFINITY", "-1000000")
        .replace("(inactive)", "on none");
    let numbered: String = (1..).zip(scores.lines()).map(|(number, line)| format!("{}:{line}\n", number * 2)).collect();
    let one_label: String = scores.split_inclusive('\n').filter(|line| line.contains("primitive")).collect();
    for text in [&older.repeat(2), &numbered, &one_label, &scores.replace('\n', " ")] {
        assert_eq!(counts(text), (0, 0), "{text}");
    }
    assert!(beside(&scores).verify().unwrap().headline.contains("pairs of resource and node. It shows no actions"));
}

#[test]
fn a_value_that_was_cut_off_is_unknown() {
    for end in ["on a: 25", "on b: -INFIN", "on a:", "on a"] {
        assert_eq!(counts(&format!("native_color: x allocation score {end}")), (0, 1), "{end}");
    }
    assert_eq!(counts("native_color: x allocation score on a: 25\nnative_color: x allocation score on b: 0"), (1, 0));
}

#[test]
fn a_cell_that_differs_is_marked_and_so_is_its_group() {
    let session = beside("native_color: x allocation score on b: 7\nnative_color: gone allocation score on b: 0\n");
    assert_eq!(session.verify().unwrap().mismatches.len(), 2);
    let table = session.table(&TableQuery::whole()).unwrap();
    assert_eq!(row(&table, "x", |cell| cell.reported.clone()), [None, Some("7".into())]);
    assert_eq!(row(&table, "g", |cell| cell.reported.clone()), [None, Some("7 for x".into())]);
}

#[test]
fn scores_alone_make_a_table() {
    let text = "native_color: x allocation score on a: 5\ngroup_color: x allocation score on a: 1\nnative_color: x allocation score on b: -IN";
    let session = Session::open([File::new("scores", text)], &Options::default()).unwrap();
    let table = session.table(&TableQuery::default()).unwrap();
    assert_eq!(row(&table, "x", |cell| Some(cell.text.to_string())), [Some("5".into()), Some("cut off".into())]);
    assert_eq!(session.summary().unwrap().title, "Pacemaker scores: 2 nodes, 1 resource");
}

#[test]
fn the_table_of_printed_scores_is_limited() {
    let side = base::limits::TABLE_CELLS.most.isqrt();
    let summary = |lines: usize| {
        let line = |at: usize| format!("native_color: r{at} allocation score on n{}: 0\n", at % side);
        let scores: String = (0..lines).map(line).collect();
        Session::open([File::new("scores", scores)], &Options::default()).and_then(|session| session.summary())
    };
    assert!(summary(side).unwrap().title.contains(&format!("{side} resources")));
    assert!(summary(side + 1).unwrap_err().findings[0].message.contains(base::limits::TABLE_CELLS.what));
}

fn with_summary(summary: &str) -> report::Verification {
    let cib = TestCib::new(&["a", "b"]).with_fencing().resource(clone("db", "promotable=true clone-max=1"));
    let cib = cib.attributes("a", "master-db=5").lost("b");
    let output = format!("{}\n{summary}", cib.session().scores().unwrap());
    Session::open([File::new("cib", cib.xml()), File::new("output", output)], &Options::default())
        .unwrap()
        .verify()
        .unwrap()
}

#[test]
fn the_transition_summary_is_read_as_each_release_prints_it() {
    let bare =
        "Fence (reboot) b 'peer is gone'\nStart      fence   (     a )\nPromote    db:0    ( Stopped -> Promoted a )\n";
    let listed =
        |bullet: &str| bare.lines().fold("Transition Summary:\n".to_owned(), |all, it| all + bullet + it + "\n");
    for text in [bare.to_owned(), listed("  * "), listed(" * ").replace("Promoted", "Master")] {
        let verification = with_summary(&text);
        assert_eq!((verification.agreed_actions, verification.differences()), (Some(3), 0), "{text}");
    }
    assert_eq!(with_summary("").agreed_actions, None);
    assert_eq!(with_summary("Transition Summary:\n").action_mismatches.len(), 3);

    let blocked = with_summary(&bare.replace("(     a )", "( a ) due to no quorum (blocked)"));
    let sides: Vec<_> = blocked.action_mismatches.iter().map(|it| (it.action.as_str(), it.is_ours)).collect();
    assert_eq!(sides, [("Start fence ( a ) (blocked)", false), ("Start fence ( a )", true)]);
    assert_eq!(blocked.explanation.unwrap(), "No other release of Pacemaker explains this.");
}

#[test]
fn a_backport_is_named() {
    let cib = TestCib::new(&["a", "b"]).option("dc-version", "2.1.5").primitives(&["db", "web", "cache"]);
    let cib = cib
        .colocation("web", "db", "500000", "")
        .colocation("cache", "web", "500000", "")
        .location("cache", "b", "100");
    let newer = cib.clone().release(report::Release::V2_1_7).session().scores().unwrap();
    let session = Session::open([File::new("cib", cib.xml()), File::new("scores", newer)], &Options::default());
    let verification = session.unwrap().verify().unwrap();
    assert_eq!(verification.fitting_release, Some(report::Release::V2_1_6));
    crate::testing::check(&[&verification.headline, &verification.explanation]);
}

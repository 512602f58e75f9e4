//! No answer quotes a private value, and each still says what it is about.

use report::{Change, File, Format, Options, SweepOptions, TableKind, TableQuery};
use whynode_engine::Session;

use crate::pastes::NODES;
use crate::testing::{TestCib, block, primitive};

const SECRET: &str = "S3cretZq";

fn open(texts: &[&str]) -> Result<Session, report::Refusal> {
    let files: Vec<File> = texts.iter().map(|text| File::new("", *text)).collect();
    Session::open(files, &Options { now: Some(0), focus: Some(0), ..Options::default() })
}

/// All that the program can print about a cluster, but for `takeaway`.
fn answers(session: &Session) -> String {
    let mut said = format!("{:?}", (session.check(), session.placement(), session.timeline(), session.graph(None)));
    let inventory = session.inventory().unwrap();
    for kind in [TableKind::Placement, TableKind::Filters, TableKind::Spread] {
        let mut query = TableQuery::whole();
        (query.kind, query.service) = (kind, inventory.resources.first().cloned());
        for format in [Format::Json, Format::Html] {
            said += &session.export(format, &query).unwrap_or_default();
        }
    }
    for name in &inventory.resources {
        for node in inventory.nodes.iter().map(|node| Some(&*node.name)).chain([None]) {
            let mut explanation = session.explain(name, node).unwrap();
            explanation.evidence.iter_mut().for_each(report::Evidence::conceal);
            let mut fixes = node.and_then(|node| session.fixes(name, node).ok()).unwrap_or_default();
            fixes.fixes.iter_mut().for_each(report::Fix::conceal);
            let steps = node.and_then(|node| session.steps(name, node).ok()).unwrap_or_default().steps;
            said += &format!("{:?}", (explanation, fixes, steps.iter().map(|step| &step.text).collect::<Vec<_>>()));
        }
    }
    for by in inventory.attributes {
        said += &format!("{:?}", session.sweep(&SweepOptions { by: Some(by), ..SweepOptions::default() }));
    }
    said
}

#[track_caller]
fn assert_discreet(said: &str, wanted: &[&str]) {
    if let Some(at) = said.find("cretZq") {
        panic!("a secret follows {:?}", said.get(at.saturating_sub(200)..at));
    }
    for words in wanted {
        assert!(said.contains(words), "no `{words}` in {said}");
    }
}

fn ruled(expression: &str) -> TestCib {
    TestCib::new(&["a", "b"]).constraint(format!(
        r#"<rsc_location id="l" rsc="db"><rule id="r" score="-INFINITY"><expression id="e" {expression}/></rule></rsc_location>"#
    ))
}

#[test]
fn a_comparison_names_what_changed_and_shows_only_public_values() {
    let cib = |site: &str, round: u8| {
        let pairs = format!("options=user,{SECRET}{round} new{round}={SECRET}");
        let operations =
            format!(r#"<operations><op id="o{round}" name="stop" interval="0" description="{SECRET}"/></operations>"#);
        let inside = block("instance_attributes", &pairs)
            + &block("meta_attributes", &format!("priority={round} note={SECRET}{round}"));
        ruled(&format!(r#"attribute="site" operation="ne" value="{SECRET}{round}""#))
            .resource(primitive("db", &(inside + &operations)))
            .attributes("a", &format!("site={site} bmc=word{round}"))
            .xml()
    };
    let said = format!("{:?}", open(&[&cib("east", 1), &cib("west", 2)]).unwrap().history(None).unwrap());
    let wanted = [
        "db's parameter options changes\"", "new1 is removed", "new2 is set\"", "bmc changes\"", "value changes\"",
        "priority changes from 1 to 2", "site changes from east to west",
    ];
    assert_discreet(&said, &wanted);
}

#[test]
fn a_what_if_is_described_without_a_private_value_and_taken_away_with_it() {
    let mut session = ruled(r#"attribute="site" operation="eq" value="east""#).primitives(&["db"]).session();
    let value = || Some(SECRET.to_owned());
    let set =
        |name: &str, value: &str| Change::Attribute { node: "a".into(), name: name.into(), value: Some(value.into()) };
    let changes = [
        Change::Meta { resource: "db".into(), name: "db_password".into(), value: value() },
        Change::Property { name: "licence".into(), value: value() },
        set("bmc", "word"),
        set("site", "west"),
    ];
    session.what_if(&changes).unwrap();
    assert_discreet(&answers(&session), &["db has db_password=(hidden)", "a has bmc=(hidden)", "a has site=west"]);
    let takeaway = session.takeaway().unwrap();
    assert!(takeaway.commands[0].lines.concat().contains(SECRET));
    assert!(takeaway.notes.iter().any(|note| note.contains("values in full")));
}

#[test]
fn a_rule_is_explained_without_the_private_values_that_it_compares() {
    let literal = format!(r#"attribute="pool" operation="ne" value="{SECRET}""#);
    for expression in [&*literal, r#"attribute="pool" operation="ne" value="pool" value-source="param""#] {
        let cib = ruled(expression).resource(primitive("db", &block("instance_attributes", &format!("pool={SECRET}"))));
        let cib = cib.attributes("a", &format!("pool={SECRET}2")).attributes("b", &format!("pool={SECRET}3"));
        assert_discreet(&answers(&cib.session()), &["pool is (hidden)", "would show a private value"]);
    }
}

#[test]
fn an_exit_reason_is_pointed_to() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["db"]);
    let cib = cib.operation("db", "a", "start", 5, &format!(r#"exit-reason="mysql -p{SECRET} failed""#));
    assert_discreet(&answers(&cib.session()), &["exit reason"]);
}

#[test]
fn a_swarm_is_explained_without_private_values() {
    let labels = format!(
        "docker node update --label-add pool={SECRET}1 quince\ndocker node update --label-add pool=s3cretZq1 damson\n\
         docker node update --label {SECRET} damson\n"
    );
    let create = |flags: &str| format!("docker service create --name s {flags} image --replicas-token={SECRET}\n");
    let cases = [
        (create(&format!("--constraint node.labels.pool=={SECRET}2")), "node.labels.pool==(hidden)"),
        (
            create(&format!("--constraint node.labels.pool=={SECRET}1 --constraint node.labels.pool=={SECRET}2")),
            "contradict",
        ),
        (create(&format!("--constraint node.labels.token=={SECRET}@")), "value '(hidden)' is invalid"),
        (create(&format!("--constraint node.labels.pool={SECRET}")), "one operator"),
        (create("--placement-pref spread=node.labels.pool"), "pool=(hidden "),
    ];
    for (text, wanted) in cases {
        assert_discreet(&answers(&open(&[NODES, &labels, &text]).unwrap()), &[wanted]);
    }
}

#[test]
fn what_cannot_be_read_is_pointed_to_and_not_quoted() {
    let stack = |setting: &str| format!("services:\n  s:\n    image: x\n    {setting}\n");
    let cases = [
        (format!("pcs resource create r Dummy\npsc resource update r key={SECRET}\n"), "unread-line"),
        (format!("primitive r Dummy\nThe password of the BMC is {SECRET}, if you need it.\n"), "unread-prose"),
        (format!("primitive r Dummy\nprimitive s Dummy\norder o r:{SECRET} s\n"), "unread-line"),
        (format!(r#"<primitive id="r" description="a"{SECRET}"b"/>"#), "malformed-xml"),
        (format!(r#"<primitive id="r" description="a"{SECRET}="b"/>"#), "malformed-xml"),
        (stack(&format!("volumes: ['//me:{SECRET}@nas:/a:/b']")), "too many colons"),
        (stack(&format!("user: ${{NAME?{SECRET}}}")), "swarm-variable-required"),
        (format!("docker service create --mount dst=/a,volume-opt=o=password=a,{SECRET} x\n"), "no option of a mount"),
    ];
    for (text, wanted) in cases {
        let said = format!("{:?}", open(&[&text]).and_then(|session| session.check()));
        assert_discreet(&said, &[wanted]);
        assert!(!said.contains(&SECRET.to_lowercase()), "{said}");
    }
}

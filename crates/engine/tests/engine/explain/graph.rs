use crate::testing::{TestCib, clone, group};

fn edges(cib: &TestCib, centre: Option<&str>) -> Vec<String> {
    let graph = cib.session().graph(centre).unwrap();
    graph.edges.iter().map(|edge| format!("{} {} {}: {}", edge.from, edge.kind.label(), edge.to, edge.label)).collect()
}

fn stack() -> TestCib {
    TestCib::new(&["alder", "birch"])
        .resource(clone("db", "promotable=true"))
        .resource(group("web", &["ip", "httpd"], ""))
        .primitives(&["batch", "report"])
        .colocation("web", "db-clone", "INFINITY", r#"with-rsc-role="Promoted""#)
        .order("db-clone", "web", r#"first-action="promote" then-action="start""#)
        .colocation("batch", "report", "-200", "")
}

#[test]
fn only_what_is_tied_to_the_centre_is_drawn() {
    assert_eq!(
        edges(&stack(), Some("db")),
        ["web with db-clone: INFINITY, where promoted", "web after db-clone: promote, then start"]
    );
    assert_eq!(edges(&stack(), None).len(), 3);
}

#[test]
fn a_group_is_opened_for_a_member() {
    let edges = edges(&stack(), Some("httpd"));
    assert_eq!(edges[..2], ["httpd with and after ip: group", "ip with db-clone: INFINITY, where promoted"]);
}

#[test]
fn a_long_chain_is_cut_off_and_counted() {
    let names: Vec<String> = (0..40).map(|number| format!("r{number}")).collect();
    let cib = TestCib::new(&["alder"]).primitives(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let graph =
        names.windows(2).fold(cib, |cib, pair| cib.order(&pair[0], &pair[1], "")).session().graph(Some("r0")).unwrap();
    assert_eq!((graph.vertices.len(), graph.edges.len(), graph.omitted), (30, 29, 10));
}

mod answers;
mod graph;
mod moves;
mod nodes;
mod properties;

use report::{Evidence, Explanation};

use crate::testing::TestCib;
use crate::what_if::changes;

fn explain(cib: &TestCib, name: &str, node: Option<&str>) -> Explanation {
    cib.session().explain(name, node).unwrap()
}

fn explain_after(cib: &TestCib, what_ifs: &str, name: &str) -> Explanation {
    let mut session = cib.session();
    session.what_if(&changes(what_ifs)).unwrap();
    session.explain(name, None).unwrap()
}

/// The facts that show before any detail is unfolded, each before its causes.
fn shown(evidence: &[Evidence]) -> Vec<&Evidence> {
    evidence.iter().flat_map(|fact| [vec![fact], shown(&fact.because)].concat()).collect()
}

mod answers;
mod graph;
mod properties;

use report::{Evidence, Explanation};

use crate::testing::TestCib;

fn explain(cib: &TestCib, name: &str, node: Option<&str>) -> Explanation {
    cib.session().explain(name, node).unwrap()
}

/// The facts that show before any detail is unfolded, each before its causes.
fn shown(evidence: &[Evidence]) -> Vec<&Evidence> {
    evidence.iter().flat_map(|fact| [vec![fact], shown(&fact.because)].concat()).collect()
}

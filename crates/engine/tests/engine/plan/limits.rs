use base::limits::{self, Limit};

use super::*;

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

fn refs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn assert_passes(cib: &TestCib, limit: Limit) {
    let refusal = cib.analyse().plan().err().map(|error| error.message).unwrap_or_default();
    assert!(refusal.contains(limit.what), "{refusal}");
}

#[test]
fn a_long_chain_is_followed_to_its_end_on_a_small_stack() {
    let chain = names("r", 3000);
    let cib = single().resource(disabled("db")).primitives(&refs(&chain)).order("db", "r0", "");
    let cib = cib.constraint(sets("", &[("", &refs(&chain))]));
    let actions =
        std::thread::Builder::new().stack_size(512 << 10).spawn(move || actions(&cib)).unwrap().join().unwrap();
    assert_eq!(actions.iter().filter(|action| action.blocked).count(), chain.len());
}

#[test]
fn ordered_pairs_are_limited() {
    let (first, then) = (names("f", 1000), names("t", limits::ORDERED_PAIRS.most / 1000));
    let apart = r#"sequential="false""#;
    let cib = single().primitives(&refs(&first)).primitives(&refs(&then));
    let cib = cib.constraint(sets(r#"symmetrical="false""#, &[(apart, &refs(&first)), (apart, &refs(&then))]));
    let orderings = pacemaker_scheduler::plan::orderings::resolve(&cib.analyse().schedule, &mut Vec::new());
    assert_eq!(orderings.unwrap().len(), limits::ORDERED_PAIRS.most);
    assert_passes(&cib.order("f0", "f1", r#"symmetrical="false""#), limits::ORDERED_PAIRS);
}

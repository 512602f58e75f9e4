//! Rules of scoring, on clusters just large enough to show them. Most are in crates/recorded, with real answers.

mod bundles;
mod failures;
mod limits;
mod location;
mod nodes;
mod properties;
mod releases;
mod stand_ins;
mod table;
mod unseen;

use pacemaker_simulate::analysis::Analysis;

use crate::testing::*;

const BAN: &str = "-INFINITY";

fn pair() -> TestCib {
    TestCib::new(&["a", "b"])
}

fn trio() -> TestCib {
    TestCib::new(&["a", "b", "c"])
}

/// A location with one rule. `head` is the attributes of the constraint and `terms` those of the rule.
fn rule(head: &str, terms: &str, expressions: &str) -> String {
    format!(r#"<rsc_location id="?" {head}><rule id="?" {terms}>{expressions}</rule></rsc_location>"#)
}

fn expression(attribute: &str, operation: &str, value: &str) -> String {
    let value = if value.is_empty() { String::new() } else { format!(r#"value="{value}""#) };
    format!(r#"<expression id="?" attribute="{attribute}" operation="{operation}" {value}/>"#)
}

fn set(attributes: &str, members: &[&str]) -> String {
    let members: String = members.iter().map(|member| format!(r#"<resource_ref id="{member}"/>"#)).collect();
    format!(r#"<resource_set id="?" {attributes}>{members}</resource_set>"#)
}

fn on_fail(task: &str, policy: &str) -> String {
    let interval = if task == "monitor" { "10s" } else { "0" };
    format!(r#"<operations><op id="?" name="{task}" interval="{interval}" on-fail="{policy}"/></operations>"#)
}

/// `a:10* b:5`, in the order of rank, with a star on each that is promoted.
fn promotions(analysis: &Analysis) -> String {
    let describe = |promotion: &pacemaker_scheduler::assign::Promotion| {
        let star = if promotion.verdict == pacemaker_scheduler::assign::PromotionVerdict::Promoted { "*" } else { "" };
        Some(format!("{}:{}{star}", analysis.schedule.cluster.nodes[promotion.node?].name, promotion.score.score()))
    };
    analysis.schedule.assignment.promotions.iter().filter_map(describe).collect::<Vec<_>>().join(" ")
}

fn codes(cib: &TestCib) -> Vec<String> {
    cib.session().notices().unwrap().into_iter().map(|finding| finding.code.to_string()).collect()
}

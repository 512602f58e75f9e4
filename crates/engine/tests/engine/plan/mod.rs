//! One test for each rule of planning, on clusters just large enough to show it.

mod changes;
mod collectives;
mod limits;
mod nodes;
mod orderings;
mod primitives;
mod properties;
mod reasons;
mod remote;

use report::{Action, Verb};

use crate::testing::*;

const BAN: &str = "-INFINITY";
const NOTHING: [&str; 0] = [];

fn pair() -> TestCib {
    TestCib::new(&["a", "b"])
}

fn single() -> TestCib {
    TestCib::new(&["a"])
}

fn actions(cib: &TestCib) -> Vec<Action> {
    cib.session().plan().unwrap().actions
}

/// The lines of the plan in their order, such as `Move db (a -> b)` or `Start web (a) blocked`.
fn lines(cib: &TestCib) -> Vec<String> {
    let line = |action: Action| match action.verb {
        Verb::Shutdown => format!("Shutdown {}", action.name),
        verb => format!("{} {} ({})", verb.label(), action.name, action.nodes),
    } + if action.blocked { " blocked" } else { "" };
    actions(cib).into_iter().map(line).collect()
}

fn codes(cib: &TestCib) -> Vec<String> {
    cib.session().plan().unwrap().findings.into_iter().map(|finding| finding.code.to_string()).collect()
}

fn disabled(id: &str) -> String {
    primitive(id, &meta("target-role=Stopped"))
}

fn migratable(id: &str) -> String {
    primitive(id, &meta("allow-migrate=true"))
}

/// An ordering of sets, each with its attributes and members.
fn sets(attributes: &str, sets: &[(&str, &[&str])]) -> String {
    let set = |(attributes, members): &(&str, &[&str])| {
        let members: String = members.iter().map(|member| format!(r#"<resource_ref id="{member}"/>"#)).collect();
        format!(r#"<resource_set id="?" {attributes}>{members}</resource_set>"#)
    };
    format!(r#"<rsc_order id="sets" {attributes}>{}</rsc_order>"#, sets.iter().map(set).collect::<String>())
}

impl TestCib {
    /// Running, with a monitor that has just failed.
    fn failing(self, resource: &str, node: &str) -> TestCib {
        self.running(resource, node).operation(resource, node, "monitor", 1, "")
    }
}

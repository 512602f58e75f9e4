//! Makes up the operations that would leave a resource in the state shown.

use base::span::Span;
use input::element::Element;
use pacemaker_cib::cib::{Execution, exit_code};
use pacemaker_cib::digest::DIGEST_AS_CONFIGURED;
use pacemaker_cib::values::parse_interval_ms;

use super::definitions::RUNTIMES;
use super::records::StatusRecord;
use super::report::Instance;

impl StatusRecord<'_> {
    /// The operations that end in this state. A failure comes last if the resource is still failed, and else first.
    pub(super) fn history(&self, node: &str) -> Option<Element> {
        let id = self.id.as_str();
        let inactive = || self.primitive.map(|_| self.failure.map_or(Span::NOWHERE, |failure| failure.span));
        let span = self.activity.map(|activity| activity.span).or_else(inactive)?;
        let mut resource = Element::new("lrm_resource", span).with("id", id);
        for key in ["class", "provider", "type"] {
            resource.attributes.extend(self.primitive.and_then(|primitive| primitive.attribute(key)).cloned());
        }
        if self.primitive.is_none() {
            let (provider, kind) = implied_agent(id);
            resource = resource.with("class", "ocf").with("provider", provider).with("type", kind);
        }
        let last = match (self.activity, self.is_promoted) {
            (None, _) if self.failure.is_none() => ("monitor", 0, exit_code::NOT_RUNNING),
            (None, _) => ("stop", 0, exit_code::OK),
            (Some(_), true) => ("promote", 0, exit_code::OK),
            (Some(_), false) => ("start", 0, exit_code::OK),
        };
        let operation = |name: &str, call: u8, (action, interval, code): (&str, u32, u8), span: Span| {
            let expected = match (action, interval) {
                ("monitor", 0) => exit_code::NOT_RUNNING,
                ("monitor", _) if self.is_promoted => exit_code::PROMOTED,
                _ => exit_code::OK,
            };
            let key = format!("{call}:0:{expected}:00000000-0000-0000-0000-000000000000");
            Element::new("lrm_rsc_op", span)
                .with("id", &format!("{id}_{name}_0"))
                .with("operation_key", &format!("{id}_{action}_{interval}"))
                .with("operation", action)
                .with("interval", &interval.to_string())
                .with("call-id", &call.to_string())
                .with("rc-code", &code.to_string())
                .with("op-status", "0")
                .with("transition-magic", &format!("0:{code};{key}"))
                .with("transition-key", &key)
                .with("on_node", node)
                .with("op-digest", DIGEST_AS_CONFIGURED)
        };
        resource.children.push(operation("last", 2, last, span));
        let failure =
            self.failure.map(|failure| ((&*failure.action, failure.interval_ms, failure.exit_code), failure.span));
        if failure.is_some() || self.is_failed {
            let (result, span) = failure.unwrap_or_else(|| (self.unlisted_failure(), span));
            let mut failure = operation("last_failure", if self.is_failed { 3 } else { 1 }, result, span);
            self.failure.and_then(|it| it.exit_reason.as_ref()).inspect(|reason| failure.set("exit-reason", reason));
            resource.children.push(failure.with("op-status", op_status(self.failure.map(|it| it.execution))));
        }
        Some(resource)
    }

    /// The likeliest failure of a resource that is shown as failed, where the failures are not listed.
    fn unlisted_failure(&self) -> (&'static str, u32, u8) {
        if self.activity.is_some_and(Instance::is_blocked) {
            ("stop", 0, exit_code::ERROR)
        } else {
            ("monitor", self.monitor_interval(), exit_code::ERROR)
        }
    }

    fn monitor_interval(&self) -> u32 {
        let ops = self.primitive.into_iter().flat_map(Element::descendants).filter(|op| op.name == "op");
        let mut monitors = ops
            .filter(|op| op.get("name") == Some("monitor") && (op.get("role") == Some("Promoted")) == self.is_promoted);
        monitors
            .find_map(|op| parse_interval_ms(op.get("interval")?).filter(|&interval| interval > 0))
            .unwrap_or(10_000)
    }
}

/// The provider and the type of a resource that Pacemaker makes for a bundle or a guest node.
fn implied_agent(id: &str) -> (&'static str, &'static str) {
    let before_number = id.rsplit('-').nth(1);
    match RUNTIMES.into_iter().find(|&runtime| before_number == Some(runtime)) {
        Some(runtime) => ("heartbeat", runtime),
        None if id.contains("-ip-") => ("heartbeat", "IPaddr2"),
        None => ("pacemaker", "remote"),
    }
}

/// Pacemaker's number for whether an agent could be run.
fn op_status(execution: Option<Execution>) -> &'static str {
    match execution {
        Some(Execution::TimedOut) => "2",
        Some(Execution::Error) => "4",
        Some(Execution::HardError) => "5",
        Some(Execution::FatalError) => "6",
        Some(Execution::NotInstalled) => "7",
        _ => "0",
    }
}

//! The what-ifs for a service that take one click.

use report::{Change, Offer};

use crate::answers::placement::Placed;
use crate::model::constraint::{Constraint, Operator, identifying};
use crate::model::service::Mode;
use crate::model::verdict::FilterResult;

pub fn offers(placed: Placed<'_>, node: Option<usize>) -> Vec<Offer> {
    let service = || placed.name().to_owned();
    let mut offers = Vec::new();
    let mut offer = |label: String, change: Change| offers.push(Offer { label, changes: vec![change] });
    if let (None, Mode::Replicated { replicas }) = (node, placed.service.mode) {
        let now = replicas.unwrap_or(1);
        let mut sizes = vec![now.saturating_sub(1), now + 1, now * 2];
        sizes.dedup();
        for replicas in sizes.into_iter().filter(|&size| size != now) {
            offer(format!("Scale it to {replicas}"), Change::Scale { service: service(), replicas });
        }
    }
    let host = node.map(|node| &placed.placement.cluster.nodes[node]);
    if let Some(host) = host
        && placed.service.is_defined()
    {
        for (verb, operator) in [("Tie it to", Operator::Equal), ("Keep it off", Operator::NotEqual)] {
            if let Some(constraint) = identifying(host, operator) {
                offer(format!("{verb} {}", host.name), Change::Constrain { service: service(), constraint });
            }
        }
    }
    for written in &placed.service.constraints {
        let holds_there = host
            .zip(Constraint::parse(&written.text).ok())
            .is_some_and(|(host, parsed)| parsed.judge(host) == FilterResult::Pass);
        if !holds_there {
            let change = Change::Disable { constraint: written.text.to_string(), service: Some(service()) };
            offer(format!("Drop {}", base::conceal::constraint(written.text.trim())), change);
        }
    }
    offers
}

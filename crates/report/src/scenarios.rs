//! The failures that a sweep tries, for either scheduler.

use std::collections::BTreeMap;

use base::diagnostic::Diagnostic;
use base::limits::SCENARIOS;
use base::privacy::{Setting, is_public};
use base::span::Span;

use crate::{Scenario, ScenarioKind, SweepOptions};

/// The failures to try. Each node comes with its value of the attribute or label in `options.by`, if it has one.
/// Nodes without a value have no site in common, and fail one by one.
pub fn failures(nodes: &[(&str, Option<&str>)], options: &SweepOptions) -> Result<Vec<Scenario>, Diagnostic> {
    let kind = ScenarioKind::Crash;
    let (mut sites, mut alone) = (BTreeMap::<&str, Vec<String>>::new(), Vec::new());
    for &(node, site) in nodes {
        match site.filter(|site| options.by.is_some() && !site.is_empty()) {
            Some(site) => sites.entry(site).or_default().push(node.to_owned()),
            None => alone.push(Scenario { name: node.to_owned(), nodes: vec![node.to_owned()], kind }),
        }
    }
    let by = options.by.as_deref().unwrap_or_default();
    if options.by.is_some() && sites.is_empty() {
        return Err(Diagnostic::error("no-such-site", Span::NOWHERE, format!("the input shows no node with {by}"))
            .with_remedy("Name a node attribute or label that the nodes have."));
    }
    let sites = sites.into_iter().map(|(site, nodes)| {
        let name = if is_public(Setting::Compared, by, site) {
            format!("{by}={site}")
        } else {
            format!("the {by} of {}", nodes[0])
        };
        Scenario { name, nodes, kind }
    });
    let singles: Vec<Scenario> = sites.chain(alone).collect();
    let mut scenarios = singles.clone();
    if options.pairs {
        SCENARIOS.check(singles.len().saturating_mul(singles.len() + 1) / 2, Span::NOWHERE)?;
        for (index, a) in singles.iter().enumerate() {
            let pair = |b: &Scenario| Scenario {
                name: format!("{} + {}", a.name, b.name),
                nodes: [&a.nodes[..], &b.nodes].concat(),
                kind,
            };
            scenarios.extend(singles[index + 1..].iter().map(pair));
        }
    }
    Ok(scenarios)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_fail_together_and_the_rest_alone() {
        let nodes = [("a", Some("east")), ("b", None), ("c", Some("east"))];
        let options = SweepOptions { by: Some("site".into()), pairs: true, ..SweepOptions::default() };
        let named: Vec<_> =
            failures(&nodes, &options).unwrap().into_iter().map(|each| (each.name, each.nodes.concat())).collect();
        assert_eq!(
            named,
            [("site=east", "ac"), ("b", "b"), ("site=east + b", "acb")].map(|(a, b)| (a.to_owned(), b.to_owned()))
        );
    }

    #[test]
    fn pairs_are_limited() {
        let options = SweepOptions { pairs: true, ..SweepOptions::default() };
        assert_eq!(failures(&[("n", None); 200], &options).unwrap().len(), SCENARIOS.most);
        assert_eq!(failures(&[("n", None); 201], &options).unwrap_err().code, base::limits::CODE);
    }
}

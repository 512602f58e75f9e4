//! What still stands in the last state, and will bear on the next incident.

use base::Text;
use base::shell::option;
use base::span::Span;
use itertools::Itertools;
use pacemaker_cib::cib::{ConstraintKind, Subject};
use pacemaker_cib::ids::{ResourceId, base_name};
use pacemaker_cib::score::Score;
use pacemaker_scheduler::cluster::Management;
use pacemaker_simulate::analysis::Analysis;
use report::{Outcome, Remnant};

use super::occurrence::Cast;
use super::record::Record;
use super::sight::{Presence, Sight, Standing, Unit};
use super::step::Step;
use super::wording::with_services;
use crate::explain::Explainer;
use crate::{fencing_words, lint};

const MOST_EXPLAINED: usize = 50;

struct Collector<'a> {
    record: &'a Record<'a>,
    step: &'a Step,
    sight: Sight,
    cast: &'a Cast,
    found: Vec<Remnant>,
}

pub(super) fn of(record: &Record, step: &Step, analysis: &Analysis, cast: &Cast) -> Vec<Remnant> {
    let Ok(sight) = record.open(step.position).and_then(Sight::of) else { return Vec::new() };
    let mut collector = Collector { record, step, sight, cast, found: Vec::new() };
    collector.constraints(analysis);
    collector.fail_counts(analysis);
    collector.nodes();
    collector.resources(analysis);
    collector.found
}

impl Collector<'_> {
    fn add(&mut self, text: String, remedy: Option<String>, span: Span, resources: &[Text], nodes: &[Text]) {
        let citation = self.record.cite(self.step.source(self.sight.open.line_of(span)));
        let (resources, nodes) = (with_services(self.cast, resources), nodes.iter().map(Text::to_string).collect());
        self.found.push(Remnant { text, remedy, resources, nodes, citation });
    }

    fn constraints(&mut self, analysis: &Analysis) {
        let constraints = &analysis.schedule.cluster.cib.constraints;
        for finding in lint::left_by_tools(analysis) {
            let Some(constraint) = constraints.iter().find(|it| it.span == finding.span) else { continue };
            let ConstraintKind::Location(location) = &constraint.kind else { continue };
            let Subject::Named(resource) = &location.subject else { continue };
            let parts = self.sight.open.document.root.descendants().filter(|it| it.span == constraint.span);
            let named = parts.flat_map(|it| it.descendants()).filter_map(|it| it.get("node").or(it.get("value")));
            let nodes: Vec<Text> = named.filter(|name| self.sight.node(name).is_some()).map(Text::from).collect();
            self.add(finding.message, finding.remedy, finding.span, std::slice::from_ref(resource), &nodes);
        }
    }

    fn fail_counts(&mut self, analysis: &Analysis) {
        let (cluster, state) = (&analysis.schedule.cluster, &analysis.schedule.state);
        for (node, own) in cluster.nodes.iter().zip(&state.nodes) {
            let counts = own.fail_records.iter().filter(|record| !record.value.is_zero());
            for name in counts.clone().map(|record| base_name(&record.resource)).unique() {
                let own = || counts.clone().filter(|record| base_name(&record.resource) == name);
                let total = own().fold(Score::ZERO, |sum, record| sum + record.value.count);
                let resource = cluster.resource_ids().find(|&id| cluster.resources[id].base_name() == name);
                let is_barred = resource
                    .zip(cluster.node_named(&node.name))
                    .is_some_and(|(resource, node)| state.reached_threshold(cluster, resource, node));
                let effect = if is_barred { ", which keeps it off that node" } else { "" };
                let text = format!("{name} has a fail count of {total} on {}{effect}", node.name);
                let command =
                    format!("crm_resource --cleanup {} {}", option("--resource", name), option("--node", &node.name));
                let span = own().next().map_or(Span::NOWHERE, |record| record.span);
                self.add(
                    text,
                    Some(format!("Once the fault is mended: `{command}`.")),
                    span,
                    &[name.into()],
                    std::slice::from_ref(&node.name),
                );
            }
        }
    }

    fn nodes(&mut self) {
        for node in self.sight.nodes.clone() {
            let (predicate, remedy) = match node.presence {
                _ if node.is_unclean => ("has yet to be fenced", Some(fencing_words::UNBLOCKING.to_owned())),
                Presence::Online | Presence::ShuttingDown => continue,
                Presence::Standby => ("is in standby", None),
                Presence::Maintenance => ("is in maintenance", None),
                Presence::Lost | Presence::Unseen | Presence::Offline => ("is offline", None),
            };
            self.add(format!("{} {predicate}", node.name), remedy, node.span, &[], std::slice::from_ref(&node.name));
        }
    }

    fn resources(&mut self, analysis: &Analysis) {
        let (cluster, state) = (&analysis.schedule.cluster, &analysis.schedule.state);
        if cluster.options.get("maintenance-mode").and_then(pacemaker_cib::values::parse_bool) == Some(true) {
            let span = cluster.cib.properties.first().map_or(Span::NOWHERE, |set| set.span);
            return self.add("the cluster is in maintenance mode".to_owned(), None, span, &[], &[]);
        }
        for &id in cluster.top_level.iter().filter(|&&id| !cluster.resources[id].is_orphan()) {
            let (resource, parts) = (&cluster.resources[id], || cluster.primitives_in(id));
            let is_disabled =
                |unit: &Unit| unit.service.as_ref() == Some(&resource.name) && unit.wish == Standing::Stopped;
            let is_unmanaged = |part: ResourceId| cluster.resources[part].settings.management != Management::Managed;
            let predicate = if parts().any(|part| state.resources[part].blocked.is_some()) {
                "is blocked, and the cluster does not manage it".to_owned()
            } else if parts().any(is_unmanaged) {
                "is not managed".to_owned()
            } else if self.sight.units.iter().any(is_disabled) {
                "is disabled, in whole or in part".to_owned()
            } else if analysis.fate(id).outcome == Outcome::Stopped {
                let reason =
                    if self.found.len() < MOST_EXPLAINED { Explainer::new(analysis).reason(id, None) } else { None };
                format!("is stopped{}", reason.map(|reason| format!(", because {reason}")).unwrap_or_default())
            } else {
                continue;
            };
            self.add(
                format!("{} {predicate}", resource.name),
                None,
                resource.definition.span,
                std::slice::from_ref(&resource.name),
                &[],
            );
        }
    }
}

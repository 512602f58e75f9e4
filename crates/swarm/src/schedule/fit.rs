//! How each node suits a service, whatever its load.

use std::ops::Range;
use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use crate::model::cluster::Cluster;
use crate::model::constraint::{Constraint, Label};
use crate::model::filter::{Filter, FilterResults, has_driver, runs_image};
use crate::model::node::Node;
use crate::model::service::Service;
use crate::model::verdict::FilterResult;
use crate::schedule::spread::Spread;

/// The work of judging one node, which stands for the memory that it takes too.
const NODE_WORK: usize = 40;

#[derive(Debug)]
pub struct Fit {
    /// One for each of the service's, unless it is refused.
    pub constraints: Vec<Constraint>,
    /// By constraint, then by node.
    pub matches: Vec<Arc<[FilterResult]>>,
    /// By node, under the filters that do not depend on load.
    pub fixed: Vec<FilterResults>,
    pub spread: Arc<Spread>,
    /// By node, whether it passes those filters while it is ready and active.
    suitable: Vec<bool>,
    /// The nodes that do, in the spread's order.
    pub(super) candidates: Vec<u32>,
    /// For each spread group, its stretch of those.
    pub(super) stretches: Vec<Range<usize>>,
    /// Some node is only taken to suit the service.
    pub(super) rests_on_a_guess: bool,
}

impl Fit {
    pub fn suits(&self, node: usize) -> bool {
        self.suitable.get(node) == Some(&true)
    }

    /// Whether it does whatever the facts that the input lacks, as long as no listed worker is being promoted.
    pub fn surely_suits(&self, node: usize) -> bool {
        let is_met = |&filter: &Filter| filter == Filter::Ready || self.fixed[node].get(filter) >= FilterResult::Likely;
        self.suits(node) && Filter::ALL.iter().all(is_met)
    }

    /// As far as the outcome that is shown takes it.
    pub fn meets_constraints(&self, node: usize) -> bool {
        self.fixed.get(node).is_some_and(|fixed| fixed.get(Filter::Constraint).admits())
    }

    /// Whether a node is known to fail a constraint.
    pub fn is_barred(&self, node: usize) -> bool {
        self.fixed.get(node).is_some_and(|fixed| fixed.get(Filter::Constraint) == FilterResult::Fail)
    }
}

/// Services and their versions tend to share constraints and spreads, so each is worked out once.
#[derive(Default)]
pub(super) struct Fitter {
    pub fits: Vec<Arc<Fit>>,
    pub work: usize,
    known: FxHashMap<Vec<Vec<Text>>, usize>,
    matches: FxHashMap<Text, Arc<[FilterResult]>>,
    spreads: FxHashMap<Vec<Label>, Arc<Spread>>,
}

impl Fitter {
    /// A node has changed.
    pub(super) fn forget(&mut self) {
        self.known.clear();
        self.matches.clear();
        self.spreads.clear();
    }

    /// Gives a position among the fits. The constraints of a service that is refused are not judged.
    pub(super) fn fit(&mut self, cluster: &Cluster, service: &Service, is_accepted: bool) -> Result<usize, Diagnostic> {
        let key = key(service, is_accepted);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let nodes = &cluster.nodes;
        self.work += nodes.len() * (NODE_WORK + 4 * key.iter().map(Vec::len).sum::<usize>());
        let written = if is_accepted { &service.constraints[..] } else { &[] };
        let constraints: Vec<Constraint> = written.iter().filter_map(|it| Constraint::parse(&it.text).ok()).collect();
        let judged = constraints.iter().zip(written).map(|(constraint, written)| {
            let judge = || nodes.iter().map(|node| constraint.judge(node)).collect();
            self.matches.entry(written.text.clone()).or_insert_with(judge).clone()
        });
        let matches: Vec<Arc<[FilterResult]>> = judged.collect();
        let mut fixed = verdicts(cluster, service, &matches);
        let suitable: Vec<bool> = fixed.iter().map(|verdicts| verdicts.overall().admits()).collect();
        for (verdicts, node) in fixed.iter_mut().zip(nodes) {
            verdicts.record(Filter::Ready, FilterResult::of(node.takes_tasks()));
        }
        let spread = self.spread(nodes, service)?;
        let candidates: Vec<u32> = spread.order.iter().filter(|&&node| suitable[node]).map(|&it| it as u32).collect();
        let before = |position: usize| candidates.partition_point(|&node| spread.positions[node as usize] < position);
        let stretches = spread.groups.iter().map(|it| before(it.members.start)..before(it.members.end)).collect();
        let rests_on_a_guess = !spread.is_known || fixed.iter().any(|it| it.overall() == FilterResult::Unknown);
        let fit = Fit { constraints, matches, fixed, spread, suitable, candidates, stretches, rests_on_a_guess };
        self.fits.push(Arc::new(fit));
        self.known.insert(key, self.fits.len() - 1);
        Ok(self.fits.len() - 1)
    }

    fn spread(&mut self, nodes: &[Node], service: &Service) -> Result<Arc<Spread>, Diagnostic> {
        let descriptors = if service.mode.is_global() { &[] } else { &service.spread[..] };
        let labels: Vec<Label> = descriptors.iter().filter_map(|descriptor| Label::parse(&descriptor.text)).collect();
        let spread = match self.spreads.get(&labels) {
            Some(known) => known.clone(),
            None => Arc::new(Spread::new(labels.clone(), nodes)?),
        };
        self.spreads.insert(labels, spread.clone());
        Ok(spread)
    }
}

/// All that a fit is made from.
fn key(service: &Service, is_accepted: bool) -> Vec<Vec<Text>> {
    let flags = [is_accepted, service.is_defined(), service.mode.is_global()];
    vec![
        vec![flags.map(|flag| if flag { "y" } else { "n" }).concat().into()],
        service.constraints.iter().map(|written| written.text.clone()).collect(),
        service.spread.iter().map(|written| written.text.clone()).collect(),
        service.drivers().map(|(kind, driver, _)| format!("{} {driver}", kind.name()).into()).collect(),
        service.platforms.iter().flat_map(|platform| [platform.os.clone(), platform.architecture.clone()]).collect(),
        service.cluster_volumes().map(|mount| mount.source.clone()).collect(),
    ]
}

/// Under all filters but the first.
fn verdicts(cluster: &Cluster, service: &Service, matches: &[Arc<[FilterResult]>]) -> Vec<FilterResults> {
    let mut fixed = vec![FilterResults::PASS; cluster.nodes.len()];
    let mut record = |filter: Filter, judge: &dyn Fn(&Node) -> FilterResult| {
        fixed.iter_mut().zip(&cluster.nodes).for_each(|(verdicts, node)| verdicts.record(filter, judge(node)));
    };
    if !service.is_defined() {
        record(Filter::Constraint, &|_| FilterResult::Unknown);
    }
    for (kind, driver, _) in service.drivers() {
        record(Filter::Plugin, &|node| has_driver(node, kind, driver));
    }
    if !service.platforms.is_empty() {
        record(Filter::Platform, &|node| runs_image(node, service));
    }
    for mount in service.cluster_volumes() {
        let volumes: Vec<usize> = cluster.volumes_for(mount).collect();
        record(Filter::ClusterVolume, &|node| {
            let reached = volumes.iter().map(|&volume| cluster.volumes[volume].is_reached_from(node));
            reached.max().unwrap_or(FilterResult::Unknown)
        });
    }
    for matched in matches {
        fixed.iter_mut().zip(&**matched).for_each(|(verdicts, &verdict)| verdicts.record(Filter::Constraint, verdict));
    }
    fixed
}

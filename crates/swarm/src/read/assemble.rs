//! Puts the pieces of all files together into one cluster.

use base::Text;
use base::diagnostic::{Diagnostic, Severity};
use base::limits::SWARM_NAME;
use base::span::Span;
use input::two_clusters;
use input::value::Value;
use report::Options;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::image::Image;
use crate::model::node::{Node, Raft};
use crate::model::service::{Service, ServiceForm, Written};
use crate::read::pieces::Pieces;
use crate::read::variables::{Lack, VariableUse, Variables, blame, value_remedy};
use crate::read::{SwarmReading, pretty, redeploy, running, stack, stack_name, validate};

pub(super) fn assemble(pieces: Pieces, options: &Options) -> Result<SwarmReading, Diagnostic> {
    let Pieces { nodes, node_updates, mut services, stacks, tasks, mut constraints, mut variables, mut notes, .. } =
        pieces;
    let mut cluster = Cluster { nodes: merge_nodes(nodes)?, ..Cluster::default() };
    for node in &cluster.nodes {
        SWARM_NAME.check(node.hostname.len().max(node.id.len()), node.span)?;
    }
    cluster.name_nodes();
    notes.extend(node_updates.iter().filter_map(|update| update.apply(&mut cluster).err()));

    variables.assigned.clear();
    let mut stacked = read_stacks(stacks, &mut variables, &mut notes)?;
    let given = options.stack.as_deref().filter(|name| !name.is_empty() && !stacked.is_empty());
    cluster.stack = given.map(Text::from).or_else(|| stack_name::guess(&stacked, &services, &tasks, &mut notes));
    if let Some(stack) = &cluster.stack {
        SWARM_NAME.check(stack.len(), Span::NOWHERE)?;
        for service in &mut stacked {
            service.name = format!("{stack}_{}", service.name).into();
        }
    }
    services.append(&mut stacked);
    cluster.services = merge_services(services);
    if let Some(name) = &options.only {
        let only = cluster.find_service(name)?;
        cluster.services = vec![cluster.services.swap_remove(only)];
    }

    let extra = options.constraints.iter().map(|text| Written::new(text, Span::NOWHERE));
    if constraints.is_empty() && !cluster.services.is_empty() {
        cluster.services.iter_mut().for_each(|service| service.constraints.extend(extra.clone()));
    } else {
        constraints.extend(extra);
    }
    if let Some(span) = constraints.first().map(|first| first.span) {
        let name = "new-service".into();
        cluster.services.push(Service {
            name,
            origin: ServiceForm::Constraints,
            constraints,
            span,
            ..Service::default()
        });
    }
    running::attach(&mut cluster, &tasks, &mut notes)?;
    if let Some(unread) = notes.iter().find(|note| note.code == pretty::UNREAD && cluster.services.is_empty()) {
        return Err(Diagnostic { severity: Severity::Error, ..unread.clone() });
    }
    redeploy::replace_outdated(&mut cluster, &mut notes)?;
    attach_unset(&mut cluster.services, &variables.uses);
    notes.extend(unset_variables(&cluster, &variables));
    Ok(SwarmReading { cluster, variables: variables.names(), notes })
}

/// A node that is given twice keeps its first position, and its latest form among those that say most.
fn merge_nodes(listed: Vec<(usize, Node)>) -> Result<Vec<Node>, Diagnostic> {
    let detail = |node: &Node| (node.generic.is_some(), node.labels.is_some());
    let mut nodes: Vec<(usize, Node)> = Vec::new();
    let mut positions: FxHashMap<Text, usize> = FxHashMap::default();
    for (listing, mut node) in listed {
        if node.id.is_empty() {
            node.id.clone_from(&node.hostname);
        }
        let position = *positions.entry(node.id.clone()).or_insert(nodes.len());
        match nodes.get_mut(position) {
            Some(known) if detail(&node) >= detail(&known.1) => *known = (listing, node),
            Some(_) => {}
            None => nodes.push((listing, node)),
        }
    }
    let mut leaders = nodes.iter().filter(|(_, node)| node.raft == Some(Raft::Leader));
    if let Some((listing, first)) = leaders.next()
        && let Some((_, second)) = leaders.find(|(other, _)| other != listing)
    {
        let evidence = format!("both {} and {} are leaders", first.hostname, second.hostname);
        return Err(two_clusters(second.span, &evidence).with_remedy("Give the nodes of one cluster."));
    }
    Ok(nodes.into_iter().map(|(_, node)| node).collect())
}

fn read_stacks(
    documents: Vec<Value>,
    variables: &mut Variables,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Service>, Diagnostic> {
    let mut merged: Option<Value> = None;
    for document in documents {
        let mut document = stack::complete_fragment(&document).unwrap_or(document);
        variables.expand_all(&mut document)?;
        validate::validate(&mut document).map_err(|refusal| blame(&variables.uses, refusal))?;
        let Some(base) = &mut merged else {
            merged = Some(document);
            continue;
        };
        let message = "this stack file is laid over the one before, as by `docker stack deploy -c first -c second`";
        notes.push(Diagnostic::notice("swarm-stacks-merged", document.span, message));
        stack::overlay(base, document);
    }
    merged.map_or(Ok(Vec::new()), |document| {
        stack::services(&document).map_err(|refusal| blame(&variables.uses, refusal))
    })
}

/// What exists comes first. A stack file's service, or a later inspection, is a new version of one of the same name.
fn merge_services(mut given: Vec<Service>) -> Vec<Service> {
    given.sort_by_key(|it| it.origin != ServiceForm::Inspect);
    let mut services: Vec<Service> = Vec::new();
    let mut inspected: FxHashMap<Text, usize> = FxHashMap::default();
    for mut service in given {
        if service.name.is_empty() {
            service.name = format!("unnamed-{}", services.len() + 1).into();
        }
        if service.origin != ServiceForm::Command
            && let Some(&index) = inspected.get(&service.name)
        {
            let old = std::mem::take(&mut services[index]);
            if service.origin == ServiceForm::Stack {
                service.revision = redeploy::revision(&old, &service);
                let images = old.image.as_deref().zip(service.image.as_deref());
                if images.is_some_and(|(old, new)| Image::parse(old).is_same(Image::parse(new))) {
                    service.platforms = old.platforms;
                }
                service.id = old.id;
            }
            services[index] = service;
        } else {
            if service.origin == ServiceForm::Inspect {
                inspected.insert(service.name.clone(), services.len());
            }
            services.push(service);
        }
    }
    services
}

fn attach_unset(services: &mut [Service], uses: &[VariableUse]) {
    let mut unset: Vec<usize> = (0..uses.len()).filter(|&at| uses[at].lack == Some(Lack::Value)).collect();
    unset.sort_by_key(|&it| uses[it].span);
    for service in services {
        for Written { span, .. } in &service.constraints {
            let next = unset.get(unset.partition_point(|&at| uses[at].span < *span)).map(|&at| &uses[at]);
            service.unset.extend(next.filter(|used| used.span == *span).map(|used| Written::new(&used.name, *span)));
        }
    }
}

/// Names only the unset variables that bear on placement, so that nobody is asked for a password.
fn unset_variables(cluster: &Cluster, variables: &Variables) -> Vec<Diagnostic> {
    let mut bearing: Vec<Span> = Vec::new();
    for service in &cluster.services {
        bearing
            .extend(service.constraints.iter().chain(&service.spread).chain(&service.log_driver).map(|text| text.span));
        bearing.extend(service.ports.iter().map(|port| port.span).chain([service.reserved.nano_cpus.span]));
    }
    bearing.sort_unstable();
    let bears = |used: Span| {
        let last = bearing[..bearing.partition_point(|span| (span.file, span.start) <= (used.file, used.start))].last();
        last.is_some_and(|span| span.file == used.file && used.end <= span.end)
    };
    let mut seen = FxHashSet::default();
    let unset = variables
        .uses
        .iter()
        .filter(|used| used.lack == Some(Lack::Value) && bears(used.span) && seen.insert(&used.name));
    let warn = |name: &Text, span: Span| {
        Diagnostic::warning(
            "swarm-variable-unset",
            span,
            format!("the variable {name} has no value, so it reads as empty"),
        )
        .with_remedy(value_remedy(name))
    };
    unset.map(|used| warn(&used.name, used.span)).collect()
}

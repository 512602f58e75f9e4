//! The colocations and orderings around a resource.

use base::diagnostic::Diagnostic;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{ConstraintId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::constraints::{Colocation, ColocationSource, NODE_NAME};
use pacemaker_scheduler::plan::orderings::{self, OrderKind, Ordering};
use report::{Edge, EdgeKind, Graph, Locator, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Explainer;
use crate::fate_words;

/// More than this cannot be read as a drawing.
const MOST_VERTICES: usize = 30;
const MOST_EDGES: usize = 120;

#[derive(Clone, Copy)]
enum EdgeSource<'a> {
    Colocation(&'a Colocation, ConstraintId),
    Ordering(&'a Ordering),
    Group(ResourceId),
}

/// `from` follows, avoids or waits for `to`.
#[derive(Clone, Copy)]
struct Relation<'a> {
    from: ResourceId,
    to: ResourceId,
    source: EdgeSource<'a>,
}

impl Explainer<'_> {
    /// The nearest resources first. Without a centre, as much of the cluster as fits.
    pub fn graph(self, centre: Option<ResourceId>, locator: &Locator) -> Result<Graph, Diagnostic> {
        let orderings = orderings::resolve(&self.analysis.schedule, &mut Vec::new())?;
        let centre = centre.map(|resource| self.vertex_of(resource));
        let mut relations = self.relations(&orderings);
        let opened = self.open_groups(&mut relations, centre);

        let starts: Vec<ResourceId> = match centre {
            Some(group) if opened.contains(&group) => self.cluster.resources[group].children.clone(),
            Some(centre) => vec![centre],
            None => relations.iter().flat_map(|relation| [relation.to, relation.from]).collect(),
        };
        let mut shown = by_distance(&relations, &starts);
        let omitted = shown.len().saturating_sub(MOST_VERTICES);
        shown.truncate(MOST_VERTICES);

        // Where there are too many edges, those that leave from or lead to the nearest resources are kept.
        let mut edges: Vec<Edge> = Vec::new();
        relations.retain(|relation| shown.contains(&relation.from) && shown.contains(&relation.to));
        for (position, vertex) in shown.iter().enumerate() {
            let is_new = |relation: &&Relation| {
                [relation.from, relation.to].contains(vertex)
                    && shown[..position].iter().all(|it| ![relation.from, relation.to].contains(it))
            };
            for edge in relations.iter().filter(is_new).map(|relation| self.edge(relation, locator)) {
                if edges.len() < MOST_EDGES && !edges.contains(&edge) {
                    edges.push(edge);
                }
            }
        }
        Ok(Graph { vertices: shown.into_iter().map(|id| self.vertex(id, locator)).collect(), edges, omitted })
    }

    /// A clone or a bundle is drawn as one.
    fn vertex_of(self, resource: ResourceId) -> ResourceId {
        let whole = self.cluster.root(resource);
        if self.cluster.resources[whole].is_collective() { whole } else { resource }
    }

    fn relations<'t>(&'t self, orderings: &'t [Ordering]) -> Vec<Relation<'t>> {
        let relation = |from, to, source| Relation { from: self.vertex_of(from), to: self.vertex_of(to), source };
        let colocations = self.assignment.constraints.colocations.all.iter().filter_map(|it| match it.source {
            ColocationSource::Constraint(id) => {
                Some(relation(it.dependent, it.primary, EdgeSource::Colocation(it, id)))
            }
            _ => None,
        });
        let written = orderings.iter().filter(|ordering| !ordering.is_inverse);
        let orderings = written.map(|it| relation(it.then.0, it.first.0, EdgeSource::Ordering(it)));
        colocations.chain(orderings).filter(|relation| relation.from != relation.to).collect()
    }

    /// Draws a group by its members if it is the centre, or if one of them is named. Tells which those are.
    fn open_groups(self, relations: &mut Vec<Relation>, centre: Option<ResourceId>) -> FxHashSet<ResourceId> {
        let resources = &self.cluster.resources;
        let named = relations.iter().flat_map(|relation| [relation.from, relation.to]).chain(centre);
        let is_lone_group = |&id: &ResourceId| {
            resources[id].as_group().is_some()
                && !resources[id].children.is_empty()
                && relations.iter().all(|relation| ![relation.from, relation.to].contains(&id))
        };
        let opened: FxHashSet<ResourceId> =
            named.filter_map(|id| resources[id].parent).chain(centre.filter(is_lone_group)).collect();

        // An edge from a group leaves its first member, and an edge to a group reaches its last.
        let members = |id: ResourceId| if opened.contains(&id) { &resources[id].children[..] } else { &[] };
        for relation in relations.iter_mut() {
            relation.from = members(relation.from).first().copied().unwrap_or(relation.from);
            relation.to = members(relation.to).last().copied().unwrap_or(relation.to);
        }
        for &group in self.cluster.top_level.iter().filter(|group| opened.contains(group)) {
            let source = EdgeSource::Group(group);
            relations.extend(members(group).windows(2).map(|pair| Relation { from: pair[1], to: pair[0], source }));
        }
        opened
    }

    fn vertex(self, resource: ResourceId, locator: &Locator) -> Vertex {
        let fate = self.analysis.fate(resource);
        Vertex {
            name: self.name(resource).to_owned(),
            outcome: fate.outcome,
            status: fate_words::status(fate, self.cluster),
            place: locator.place(self.span(resource)),
        }
    }

    fn edge(self, relation: &Relation, locator: &Locator) -> Edge {
        let cite =
            |id: ConstraintId| (self.cluster.cib.constraints[id].id.as_str(), self.cluster.cib.constraints[id].span);
        let (kind, (id, span), label, mandatory) = match relation.source {
            EdgeSource::Colocation(colocation, id) => {
                let kind = if colocation.score.is_negative() { EdgeKind::Apart } else { EdgeKind::With };
                (kind, cite(id), colocation_label(colocation), colocation.is_mandatory())
            }
            EdgeSource::Ordering(it) => {
                (EdgeKind::After, cite(it.constraint), ordering_label(it), it.kind == OrderKind::Mandatory)
            }
            EdgeSource::Group(group) => {
                (EdgeKind::Group, (self.name(group), self.span(group)), "group".to_owned(), true)
            }
        };
        let [from, to] = [relation.from, relation.to].map(|resource| self.name(resource).to_owned());
        Edge { kind, from, to, id: id.to_owned(), label, mandatory, place: locator.place(span) }
    }
}

/// All that is tied to `starts`, directly or not. Each start is followed by all that it leads to, nearest first.
fn by_distance(relations: &[Relation], starts: &[ResourceId]) -> Vec<ResourceId> {
    let mut neighbours: FxHashMap<ResourceId, Vec<ResourceId>> = FxHashMap::default();
    for relation in relations {
        neighbours.entry(relation.from).or_default().push(relation.to);
        neighbours.entry(relation.to).or_default().push(relation.from);
    }
    let (mut found, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
    for &start in starts {
        if seen.insert(start) {
            found.push(start);
        }
        while let Some(resource) = found.get(next).copied() {
            found.extend(neighbours.get(&resource).into_iter().flatten().copied().filter(|&other| seen.insert(other)));
            next += 1;
        }
    }
    found
}

fn colocation_label(colocation: &Colocation) -> String {
    let role = |role: Role| match role {
        Role::Promoted => "promoted",
        Role::Unpromoted => "unpromoted",
        _ => "started",
    };
    let mut label = colocation.score.to_string();
    match (colocation.dependent_role, colocation.primary_role) {
        (Role::Unknown, Role::Unknown) => {}
        (Role::Unknown, primary) => label += &format!(", where {}", role(primary)),
        (dependent, primary) => label += &format!(", {} where {}", role(dependent), role(primary)),
    }
    if colocation.attribute != NODE_NAME {
        label += &format!(", by {}", colocation.attribute);
    }
    label
}

fn ordering_label(ordering: &Ordering) -> String {
    let actions = match (&ordering.first.1, &ordering.then.1) {
        (Task::Start, Task::Start) => "start".to_owned(),
        (first, then) => format!("{}, then {}", first.name(), then.name()),
    };
    match ordering.kind {
        OrderKind::Mandatory => actions,
        OrderKind::Optional => format!("{actions}, optional"),
        OrderKind::Restarting => format!("{actions}, optional, with restarts"),
        OrderKind::Serialize => "one at a time".to_owned(),
    }
}

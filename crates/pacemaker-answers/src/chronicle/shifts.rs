//! From an incident's single operations to what people call them: a move, a restart, a promotion.

use base::Text;
use pacemaker_logs::LoggedTask;
use report::Basis;
use rustc_hash::{FxHashMap, FxHashSet};

use super::occurrence::{Cast, Effect, Note, Occurrence, Shift, ShiftKind, Turn, What};
use super::record::Source;
use super::sight::{Site, Standing};

/// Follows where everything is, from one incident to the next.
pub(super) struct Follower<'a> {
    cast: &'a Cast,
    standings: FxHashMap<Site, Standing>,
    /// Where each unit last started.
    homes: FxHashMap<Text, Text>,
}

/// What has ended in an incident, and has yet to begin again.
#[derive(Default)]
struct Open {
    /// By unit, and for a clone by node too.
    departures: FxHashMap<(Text, Option<Text>), Departure>,
    demotions: FxHashMap<Text, Departure>,
    /// Where a stop only tidies up, after a start that failed or a migration.
    leftovers: FxHashSet<Site>,
    /// The last step in which each unit shifted.
    shifted: FxHashMap<Text, usize>,
    /// The nodes on the far side of a split.
    apart: Vec<Text>,
    /// The nodes that have gone, on which nothing needed stopping.
    gone: Vec<Text>,
}

struct Departure {
    node: Text,
    /// The position of the shift that tells it, which a later arrival takes in.
    told_at: Option<usize>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(cast: &'a Cast) -> Follower<'a> {
        Follower { cast, standings: FxHashMap::default(), homes: FxHashMap::default() }
    }

    /// For what comes between incidents.
    pub(super) fn pass(&mut self, occurrences: &[Occurrence]) {
        for occurrence in occurrences {
            self.note(occurrence, &mut Open::default());
        }
    }

    /// Turns the acts into shifts, and tells as one what fares alike.
    pub(super) fn fold(&mut self, incident: &mut [Occurrence]) {
        let mut open = Open::default();
        let root = incident.first().map_or(0, |it| it.step.saturating_sub(usize::from(it.what.is_consequence())));
        for position in 0..incident.len() {
            let act = match &incident[position].what {
                What::Act(site, task) => Some((site.clone(), *task)),
                What::Failure { site, task: LoggedTask::Start, .. } => {
                    open.leftovers.insert(site.clone());
                    None
                }
                What::Split { nodes, .. } => {
                    open.apart.extend_from_slice(nodes);
                    None
                }
                What::Nodes(Turn::Joins, nodes) => {
                    open.apart.retain(|node| !nodes.contains(node));
                    open.gone.retain(|node| !nodes.contains(node));
                    None
                }
                What::Nodes(Turn::IsLost | Turn::DropsOut, nodes) => {
                    open.gone.extend_from_slice(nodes);
                    None
                }
                _ => None,
            };
            if let Some((site, task)) = act {
                let (step, since) = (incident[position].step, open.shifted.get(&site.unit).copied().unwrap_or(root));
                let earlier = self.act(incident, position, &site, task, &mut open);
                // The scheduler often decides a thing long before it can be done, and then has the better reason.
                let suspects = [since, root, earlier.unwrap_or(step).saturating_sub(1), step.saturating_sub(1)];
                incident[position].suspects = suspects.into_iter().filter(|&it| it < step).collect();
                if open.apart.contains(&site.node) {
                    incident[position].suspects.clear();
                    incident[position].notes.push(Note::OtherSide);
                }
                if !matches!(task, LoggedTask::Stop | LoggedTask::Demote) {
                    open.shifted.insert(site.unit, step);
                }
            }
            self.note(&incident[position], &mut open);
        }
        self.join_members(incident);
        self.join_nodes(incident);
    }

    fn key(&self, site: &Site) -> (Text, Option<Text>) {
        let is_cloned = self.cast.unit(&site.unit).is_some_and(|unit| unit.is_cloned);
        (site.unit.clone(), is_cloned.then(|| site.node.clone()))
    }

    /// The other node on which a unit that is not cloned is still taken to run.
    fn serving_home(&self, site: &Site) -> Option<Text> {
        let home = Site { unit: site.unit.clone(), node: self.homes.get(&site.unit)?.clone() };
        let is_single = self.cast.unit(&site.unit).is_some_and(|unit| !unit.is_cloned);
        (is_single && home.node != site.node && self.standings.get(&home)?.serves()).then_some(home.node)
    }

    fn note(&mut self, occurrence: &Occurrence, open: &mut Open) {
        for effect in &occurrence.effects {
            let Effect::Post(site, standing) = effect else { continue };
            let was = self.standings.insert(site.clone(), *standing).unwrap_or_default();
            let departure = || Departure { node: site.node.clone(), told_at: None };
            if standing.serves() {
                self.homes.insert(site.unit.clone(), site.node.clone());
            } else if was.serves()
                && self.key(site).1.or(self.homes.get(&site.unit).cloned()) == Some(site.node.clone())
            {
                open.departures.entry(self.key(site)).or_insert_with(departure);
            }
            if was == Standing::Promoted && *standing < was && !matches!(occurrence.what, What::Shift(_)) {
                open.demotions.entry(site.unit.clone()).or_insert_with(departure);
            }
        }
    }

    /// Gives the step of the earlier half, if it takes one in.
    fn act(
        &self,
        incident: &mut [Occurrence],
        position: usize,
        site: &Site,
        task: LoggedTask,
        open: &mut Open,
    ) -> Option<usize> {
        let told = || Departure { node: site.node.clone(), told_at: Some(position) };
        let (kind, earlier) = match task {
            LoggedTask::Stop | LoggedTask::Demote
                if incident[position].basis == Basis::Inferred && open.gone.contains(&site.node) =>
            {
                incident[position].what = What::Nothing;
                return None;
            }
            LoggedTask::Stop | LoggedTask::MigrateTo if open.leftovers.remove(site) => {
                incident[position].what = What::Nothing;
                return None;
            }
            LoggedTask::Stop | LoggedTask::MigrateTo => {
                open.departures.insert(self.key(site), told());
                let demotion = open.demotions.get_mut(&site.unit).filter(|it| it.node == site.node);
                (ShiftKind::Stop, demotion.map(|it| Departure { node: site.node.clone(), told_at: it.told_at.take() }))
            }
            LoggedTask::Demote => {
                open.demotions.insert(site.unit.clone(), told());
                (ShiftKind::Demotion, None)
            }
            LoggedTask::Promote => (ShiftKind::Promotion, open.demotions.remove(&site.unit)),
            LoggedTask::MigrateFrom => {
                let home = self.homes.get(&site.unit).map(|node| Departure { node: node.clone(), told_at: None });
                let source = open.departures.remove(&self.key(site)).or(home);
                open.leftovers.extend(source.iter().map(|it| Site { unit: site.unit.clone(), node: it.node.clone() }));
                (ShiftKind::Migration, source)
            }
            LoggedTask::Start | LoggedTask::Monitor => match open.departures.remove(&self.key(site)) {
                Some(departure) if departure.node == site.node => (ShiftKind::Restart, Some(departure)),
                Some(departure) => (ShiftKind::Move, Some(departure)),
                None => match self.serving_home(site).map(|node| Departure { node, told_at: None }) {
                    Some(home) if !open.apart.is_empty() => (ShiftKind::Start, Some(home)),
                    // A fence device starts elsewhere before the fencing that ends it.
                    Some(home) if self.cast.unit(&site.unit).is_some_and(|it| it.is_fence_device) => {
                        (ShiftKind::Move, Some(home))
                    }
                    _ => (ShiftKind::Start, None),
                },
            },
        };
        let from = earlier
            .as_ref()
            .filter(|_| !matches!(kind, ShiftKind::Stop | ShiftKind::Restart))
            .map(|it| it.node.clone());
        let (units, nodes) = (vec![site.unit.clone()], vec![site.node.clone()]);
        incident[position].what = What::Shift(Shift { kind, units, nodes, from });
        let earlier = earlier?.told_at?;
        incident[earlier].what = What::Nothing;
        Some(incident[earlier].step)
    }

    fn join_members(&self, incident: &mut [Occurrence]) {
        let mut latest = FxHashMap::default();
        for position in 0..incident.len() {
            let What::Shift(shift) = incident[position].what.clone() else { continue };
            let key =
                (self.cast.service_of(&shift.units[0]).clone(), shift.kind, shift.nodes.clone(), shift.from.clone());
            if let Some(earlier) = latest.insert(key, position)
                && let What::Shift(known) = &incident[earlier].what
                && !known.units.contains(&shift.units[0])
            {
                let mut units = [&known.units[..], &shift.units].concat();
                units.sort_by_key(|unit| self.cast.position(unit));
                take_in(incident, position, earlier, What::Shift(Shift { units, ..shift }));
            }
        }
    }

    /// The instances of a clone, and nodes that do the same at once.
    fn join_nodes(&self, incident: &mut [Occurrence]) {
        let (mut shifts, mut turn_before) = (FxHashMap::default(), None);
        for position in 0..incident.len() {
            match incident[position].what.clone() {
                What::Nothing => {}
                What::Nodes(turn, nodes) => {
                    if let Some(earlier) = turn_before.replace(position)
                        && let What::Nodes(known_turn, known) = &incident[earlier].what
                        && *known_turn == turn
                        && !known.contains(&nodes[0])
                    {
                        let what = What::Nodes(turn, [&known[..], &nodes].concat());
                        take_in(incident, earlier, position, what);
                        turn_before = Some(earlier);
                    }
                }
                What::Shift(shift)
                    if shift.from.is_none() && self.cast.unit(&shift.units[0]).is_some_and(|it| it.is_cloned) =>
                {
                    turn_before = None;
                    if let Some(earlier) = shifts.insert(shift.units.clone(), position)
                        && let What::Shift(known) = &incident[earlier].what
                        && known.kind == shift.kind
                        && !known.nodes.contains(&shift.nodes[0])
                    {
                        let mut nodes = [&known.nodes[..], &shift.nodes].concat();
                        nodes.sort();
                        take_in(incident, position, earlier, What::Shift(Shift { nodes, ..shift }));
                    }
                }
                _ => turn_before = None,
            }
        }
    }
}

/// Tells two occurrences as the one that is `kept`.
fn take_in(incident: &mut [Occurrence], kept: usize, dropped: usize, what: What) {
    let other = &mut incident[dropped];
    other.what = What::Nothing;
    let (basis, suspects) = (other.basis, std::mem::take(&mut other.suspects));
    let line = other.sources.iter().copied().find(|source| matches!(source, Source::Line(_)));
    let kept = &mut incident[kept];
    (kept.what, kept.basis) = (what, kept.basis.max(basis));
    kept.suspects = [suspects, std::mem::take(&mut kept.suspects)].concat();
    if !kept.is_logged() {
        kept.sources.extend(line);
    }
}

//! Cutting the network, and mending it.

use base::Text;
use base::diagnostic::Diagnostic;
use base::words::list;
use pacemaker_scheduler::cluster::{Cluster, Node};

use super::{World, leader};
use crate::environment::{Rival, Tally};
use crate::lookup::node_named;
use crate::situation::Situation;
use crate::what_if::refusal;

impl World {
    /// These nodes still reach each other, if they did, and no others.
    pub(super) fn split(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        let cluster = self.sides[0].cluster()?;
        let named: Vec<&Text> = names.iter().map(|name| machine_named(&cluster, name)).collect::<Result<_, _>>()?;
        let mut sides = Vec::new();
        for side in &self.sides {
            let held = cluster.nodes.iter().filter(|node| !node.is_guest() && side.environment.holds(&node.name));
            let (inside, outside): (Vec<&Node>, Vec<&Node>) = held.partition(|node| named.contains(&&node.name));
            if inside.is_empty() || outside.is_empty() {
                sides.push(side.clone());
                continue;
            }
            if let Some(remotes) = [&inside, &outside].into_iter().find(|part| !part.iter().any(|it| it.is_cluster())) {
                let message = format!("no cluster node would be with {}", list(remotes.iter().map(|it| &it.name)));
                let remedy = "A remote node schedules nothing. To the cluster, cutting it off looks like a crash.";
                return Err(refusal(message).with_remedy(remedy));
            }
            sides.extend([side.without(&outside)?, side.without(&inside)?]);
        }
        if sides.len() == self.sides.len() {
            return Err(refusal(format!("no other node is left to cut {} off from", list(names))));
        }
        base::limits::SIDES.check(sides.len(), base::span::Span::NOWHERE)?;
        sides.sort_by_key(|side| {
            cluster.nodes.iter().position(|it| it.is_cluster() && side.environment.holds(&it.name))
        });
        self.sides = sides;
        self.tell_sides_of_each_other();
        Ok(())
    }

    /// The leading side's CIB prevails, and each living node brings its own history to it.
    pub(super) fn heal(&mut self) -> Result<(), Diagnostic> {
        if self.sides.len() == 1 {
            return Err(refusal("the network is not split, so it cannot heal".into()));
        }
        let mut whole = self.sides.remove(leader(self.sides.iter().map(|side| &side.environment)));
        for side in self.sides.drain(..) {
            for node in side.environment.members() {
                if let Some(status) = side.cib.status.node(node) {
                    whole.cib_mut().node_status(node).clone_from(status);
                }
                whole.journal.lapsed.retain(|(of, _)| of != node);
                whole.journal.lapsed.extend(side.journal.lapsed.iter().filter(|(of, _)| of == node).cloned());
            }
            whole.environment.tally.meet(&side.environment.tally);
            whole.environment.casualties.extend(side.environment.casualties);
        }
        (whole.environment.beyond, whole.environment.rivals) = (Vec::new(), Vec::new());
        whole.recount();
        self.sides.push(whole);
        Ok(())
    }

    /// Counts each side's votes again, as a quorum device weighs them against the others'. Tells whether that has
    /// changed anything.
    pub(super) fn tell_sides_of_each_other(&mut self) -> bool {
        let mut has_changed = false;
        // A side that resets itself on losing the vote leaves it to the next.
        for _ in 1..self.sides.len() * 2 - 1 {
            let before = self.as_rivals();
            for (own, side) in self.sides.iter_mut().enumerate() {
                let others = before.iter().enumerate().filter(|(other, it)| *other != own && !it.members.is_empty());
                side.environment.rivals = others.map(|(_, rival)| rival.clone()).collect();
                side.recount();
            }
            if self.as_rivals() == before {
                break;
            }
            has_changed = true;
        }
        has_changed
    }

    fn as_rivals(&self) -> Vec<Rival> {
        let rival = |side: &Situation| Rival {
            members: Tally::members_of(&side.cib),
            has_quorum: side.environment.tally.suffices,
        };
        self.sides.iter().map(rival).collect()
    }
}

impl Situation {
    /// The side that has lost sight of these nodes. Its votes have yet to be counted.
    fn without(&self, others: &[&Node]) -> Result<Situation, Diagnostic> {
        let mut side = self.clone();
        side.introduce_agents()?;
        for remote in others.iter().filter(|node| !node.is_cluster()) {
            side.lose(&remote.name)?;
        }
        others.iter().filter(|node| node.is_cluster()).for_each(|node| side.lose_member(&node.name));
        side.environment.beyond.extend(others.iter().map(|node| node.name.clone()));
        side.environment.casualties.retain(|casualty| others.iter().all(|node| node.name != casualty.node));
        Ok(side)
    }
}

fn machine_named<'a>(cluster: &'a Cluster, name: &str) -> Result<&'a Text, Diagnostic> {
    let node = &cluster.nodes[node_named(cluster, name)?];
    if node.is_guest() {
        let refused = refusal(format!("{} is a guest node, which is on the side of its host", node.name));
        return Err(refused.with_remedy("Name the host instead."));
    }
    Ok(&node.name)
}

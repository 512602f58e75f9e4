//! Splits. While a cluster is split, each side has a DC that writes inputs. The story follows the side that prevails.

use std::ops::Range;

use base::Text;
use input::archive::State;

use super::record::Record;
use super::sight::{Presence, Sight};

/// A side that did not prevail.
pub(super) struct OtherSide {
    /// Its first state.
    pub position: usize,
    pub dc: Text,
    pub nodes: Vec<Text>,
    pub has_quorum: bool,
}

/// Who a state's DC sees.
struct View {
    dc: Text,
    up: Vec<Text>,
    /// Those that it has known, and sees no longer.
    gone: Vec<Text>,
    has_quorum: bool,
}

/// The positions of the states that the story follows, and the sides that it does not.
pub(super) fn main_line(record: &Record) -> (Vec<usize>, Vec<OtherSide>) {
    let states = &record.index.states;
    let (mut is_followed, mut sides) = (vec![true; states.len()], Vec::<OtherSide>::new());
    let terms = terms(states);
    let mut next = 1;
    while next < terms.len() {
        // The terms of one split, each with what its DC sees at the change.
        let mut rivals: Vec<(&Range<usize>, View)> = Vec::new();
        while let Some(term) = terms.get(next) {
            next += 1;
            let Some((old, new)) = view(record, term.start - 1).zip(view(record, term.start)) else { break };
            if !(old.gone.contains(&new.dc) && new.gone.contains(&old.dc)) {
                break;
            }
            if rivals.is_empty() {
                rivals.push((&terms[next - 2], old));
            }
            rivals.push((term, new));
        }
        // Quorum prevails, and else whoever is left to write.
        let Some((_, winner)) = rivals.iter().max_by_key(|(_, view)| view.has_quorum) else { continue };
        let known = sides.len();
        for (rank, (term, loser)) in rivals.iter().enumerate().filter(|(_, (_, view))| view.dc != winner.dc) {
            let is_apart = |&position: &usize| view(record, position).is_some_and(|it| it.gone.contains(&winner.dc));
            let term = (*term).clone();
            let apart: Vec<usize> =
                if rank == 0 { term.rev().take_while(is_apart).collect() } else { term.take_while(is_apart).collect() };
            for &position in &apart {
                is_followed[position] = false;
            }
            if let Some(&position) = apart.iter().min()
                && sides[known..].iter().all(|side| side.dc != loser.dc)
            {
                let View { dc, up, has_quorum, .. } = loser;
                sides.push(OtherSide { position, dc: dc.clone(), nodes: up.clone(), has_quorum: *has_quorum });
            }
        }
    }
    ((0..states.len()).filter(|&position| is_followed[position]).collect(), sides)
}

/// The runs of inputs that one DC wrote.
fn terms(states: &[State]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = states.chunk_by(|a, b| a.dc_uuid == b.dc_uuid || !b.is_scheduler_input());
    let range = |run: &[State]| {
        end += run.len();
        end - run.len()..end
    };
    runs.map(range).collect()
}

fn view(record: &Record, position: usize) -> Option<View> {
    let sight = record.open(position).and_then(Sight::of).ok()?;
    let named = |is_meant: fn(Presence) -> bool| -> Vec<Text> {
        sight.nodes.iter().filter(|node| is_meant(node.presence)).map(|node| node.name.clone()).collect()
    };
    let (up, gone) = (named(Presence::is_up), named(|it| matches!(it, Presence::Lost | Presence::Offline)));
    Some(View { up, gone, has_quorum: sight.cluster.cib.have_quorum, dc: sight.dc? })
}

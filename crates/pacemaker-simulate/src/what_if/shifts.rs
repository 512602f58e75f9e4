//! How one layout differs from another, in words.

use base::Text;
use base::words::list;
use base::words::list_of_any;
use report::{Highlight, Outcome};

use super::layout::{Layout, Unit, promoted, surplus};

/// How a service, or one member of it, is placed otherwise.
#[derive(Clone, Debug)]
pub struct Shift {
    pub name: Text,
    pub units: Vec<Text>,
    pub outcome: Outcome,
    /// What follows the name.
    pub text: String,
}

impl Layout {
    /// What `later` places otherwise. Members that all fare alike are told as their group.
    pub fn shifts_to(&self, later: &Layout) -> Vec<Shift> {
        let removed =
            self.services().map(|units| units.iter().filter(|unit| later.unit(&unit.name).is_none()).collect());
        let services = later.services().map(|units| units.iter().collect::<Vec<&Unit>>()).chain(removed);
        let mut shifts = Vec::new();
        for units in services {
            let of_unit = |unit: &&Unit| {
                let (outcome, text) = describe(self.unit(&unit.name), later.unit(&unit.name))?;
                Some(Shift { name: unit.name.clone(), units: vec![unit.name.clone()], outcome, text })
            };
            let each: Vec<Shift> = units.iter().filter_map(of_unit).collect();
            match each.first() {
                Some(first) if each.len() == units.len() && each.iter().all(|shift| shift.text == first.text) => {
                    let names = units.iter().map(|unit| unit.name.clone()).collect();
                    shifts.push(Shift { name: units[0].service.clone(), units: names, ..first.clone() });
                }
                _ => shifts.extend(each),
            }
        }
        shifts
    }
}

impl From<Shift> for Highlight {
    fn from(shift: Shift) -> Highlight {
        Highlight { name: shift.name.into(), outcome: shift.outcome, text: shift.text }
    }
}

fn describe(before: Option<&Unit>, after: Option<&Unit>) -> Option<(Outcome, String)> {
    let absent = Unit::default();
    let (before, after) = (before.unwrap_or(&absent), after.unwrap_or(&absent));
    let (leaves, joins) = (surplus(&before.spots, &after.spots), surplus(&after.spots, &before.spots));
    let place = match (leaves.is_empty(), joins.is_empty()) {
        (true, true) => None,
        (true, false) => Some((Outcome::Starts, format!("starts on {}", list(joins)))),
        (false, false) => Some((Outcome::Moves, format!("moves from {} to {}", list(leaves), list(joins)))),
        (false, true) if after.spots.is_empty() => return Some((Outcome::Stops, format!("stops on {}", list(leaves)))),
        (false, true) => Some((Outcome::Degraded, format!("stops on {}", list(leaves)))),
    };
    let (was, is) = (promoted(&before.spots), promoted(&after.spots));
    let role = match (was.is_empty(), is.is_empty()) {
        _ if was == is => None,
        (_, true) => Some((Outcome::Demoted, "is no longer promoted anywhere".to_owned())),
        (true, _) => Some((Outcome::Promoted, format!("is promoted on {}", list(is)))),
        _ => Some((Outcome::Promoted, format!("is promoted on {} instead of {}", list(is), list(was)))),
    };
    let restarts = list_of_any(after.restarts.iter().filter(|node| !before.restarts.contains(node)));
    let restart = restarts.map(|nodes| (Outcome::Restarts, format!("restarts on {nodes}")));
    match (place, role.or(restart)) {
        (Some((outcome, place)), Some((other, more))) => {
            Some((if other == Outcome::Restarts { outcome } else { other }, format!("{place}, and {more}")))
        }
        (place, other) => place.or(other),
    }
}

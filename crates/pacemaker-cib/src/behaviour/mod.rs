//! How the releases of Pacemaker differ. One table turns a version into named behaviours, and nothing else compares
//! versions.

mod formats;
mod table;
mod tools;

use base::release::Release;

pub use formats::Format;
pub use table::Behaviour;
pub use tools::{Crmsh, Pcs};

impl Behaviour {
    /// Whether that release behaves so. Each of [`Behaviour::changes`] turns it on or off in turn.
    fn is_in(self, release: Release) -> bool {
        self.changes().iter().filter(|change| **change <= release.nearest()).count() % 2 == 1
    }

    /// The last release up to `release` that brought it in or took it out.
    pub fn last_change(self, release: Release) -> Option<Release> {
        self.changes().iter().copied().rfind(|change| *change <= release.nearest())
    }
}

/// The behaviours that a CIB is read and scheduled with: those of a release, unless some were switched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Behaviours {
    release: Release,
    bits: [u8; Behaviour::ALL.len().div_ceil(8)],
}

impl Behaviours {
    pub fn of(release: Release) -> Behaviours {
        let none = Behaviours { release, bits: [0; Behaviour::ALL.len().div_ceil(8)] };
        Behaviour::ALL.iter().fold(none, |set, &behaviour| set.with(behaviour, behaviour.is_in(release)))
    }

    /// The release that was asked for or found, even if it is unknown. It is for showing, not for comparing.
    pub fn release(self) -> Release {
        self.release
    }

    #[inline]
    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.bits[behaviour as usize / 8] & (1 << (behaviour as usize % 8)) != 0
    }

    /// The same, with one behaviour turned on or off.
    pub fn with(mut self, behaviour: Behaviour, on: bool) -> Behaviours {
        if self.has(behaviour) != on {
            self.bits[behaviour as usize / 8] ^= 1 << (behaviour as usize % 8);
        }
        self
    }

    /// Those that only one of the two has.
    pub fn differences(self, other: Behaviours) -> impl Iterator<Item = Behaviour> {
        Behaviour::ALL.iter().copied().filter(move |&behaviour| self.has(behaviour) != other.has(behaviour))
    }
}

impl Default for Behaviours {
    fn default() -> Behaviours {
        Behaviours::of(Release::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_has_a_sentence_and_changes_in_order() {
        for behaviour in Behaviour::ALL {
            assert!(behaviour.sentence().ends_with('.'), "{behaviour:?}");
            assert!(behaviour.changes().is_sorted_by(|earlier, later| earlier < later), "{behaviour:?}");
        }
    }

    #[test]
    fn one_behaviour_is_switched_alone() {
        let old = Behaviours::of(Release::V2_1_5);
        for &behaviour in Behaviour::ALL {
            let switched = old.with(behaviour, !old.has(behaviour));
            assert_eq!(old.differences(switched).collect::<Vec<_>>(), [behaviour]);
        }
    }

    #[test]
    fn a_behaviour_begins_with_its_release() {
        let is_strict = |release: &str| Behaviours::of(release.parse().unwrap()).has(Behaviour::StrictRules);
        assert_eq!(["1.1.23", "2.1", "3.0.0", "4.2"].map(is_strict), [false, false, true, true]);
    }
}

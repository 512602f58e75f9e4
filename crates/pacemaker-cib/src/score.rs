//! Scores, and their arithmetic.

use std::fmt;
use std::ops::{Add, AddAssign, Neg};

/// A preference. Sums stop at ±INFINITY, and -INFINITY beats INFINITY.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const ZERO: Score = Score(0);
    pub const INFINITY: Score = Score(1_000_000);
    pub const BAN: Score = Score(-1_000_000);

    pub fn new(value: i64) -> Score {
        Score(value.clamp(Score::BAN.0.into(), Score::INFINITY.0.into()) as i32)
    }

    pub fn value(self) -> i32 {
        self.0
    }

    pub fn is_ban(self) -> bool {
        self == Score::BAN
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
}

/// A score as Pacemaker writes it, such as `-INFINITY` for -1000000.
pub fn score_text(score: i32) -> String {
    Score::new(score.into()).to_string()
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        if self.is_ban() || other.is_ban() {
            Score::BAN
        } else if self == Score::INFINITY || other == Score::INFINITY {
            Score::INFINITY
        } else {
            Score::new((self.0 + other.0).into())
        }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        *self = *self + other;
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::INFINITY => f.pad("INFINITY"),
            Score::BAN => f.pad("-INFINITY"),
            Score(value) => value.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ban_beats_infinity() {
        assert_eq!(Score::INFINITY + Score::BAN, Score::BAN);
    }

    #[test]
    fn infinity_absorbs_finite_scores() {
        assert_eq!(Score::INFINITY + Score::new(-999_999), Score::INFINITY);
    }

    #[test]
    fn sums_stop_at_infinity() {
        assert_eq!(Score::new(600_000) + Score::new(600_000), Score::INFINITY);
        assert_eq!(Score::new(-600_000) + Score::new(-600_000), Score::BAN);
    }
}

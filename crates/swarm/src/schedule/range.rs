//! The fewest and the most tasks that chance can give.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: u32,
    pub high: u32,
}

impl Range {
    pub(super) const NOTHING: Range = Range { low: u32::MAX, high: 0 };

    pub fn exactly(count: u32) -> Range {
        Range { low: count, high: count }
    }

    pub fn ends(self) -> [u32; 2] {
        [self.low, self.high]
    }

    pub fn is_certain(self) -> bool {
        self.low == self.high
    }

    pub(super) fn cover(&mut self, other: Range) {
        *self = Range { low: self.low.min(other.low), high: self.high.max(other.high) };
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_certain() { write!(f, "{}", self.low) } else { write!(f, "{} to {}", self.low, self.high) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Every outcome was tried.
    Exact,
    /// So many outcomes were drawn. Rare ones may lie outside the ranges.
    Sampled(usize),
    /// The input lacks facts, so the ranges hold whatever those turn out to be, and may be wider than need be.
    Bounded,
}

/// One service's ranges.
#[derive(Clone, Debug)]
pub struct Ranges {
    pub basis: Basis,
    pub nodes: Vec<Range>,
    /// By spread group. The first is the whole cluster.
    pub groups: Vec<Range>,
}

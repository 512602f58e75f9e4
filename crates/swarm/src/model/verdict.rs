//! How a node fares in one test, where the input may lack the facts.

/// From worst to best, so that the verdict of several tests is the least of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterResult {
    Fail,
    /// The input does not settle it, and the outcome shown takes it as failed.
    Unlikely,
    /// The input does not settle it, and the outcome shown takes it as passed.
    Unknown,
    /// Only a promotion that is under way would make it fail.
    Likely,
    Pass,
}

impl FilterResult {
    pub fn of(passes: bool) -> FilterResult {
        if passes { FilterResult::Pass } else { FilterResult::Fail }
    }

    /// Whether the outcome shown takes it as passed.
    pub fn admits(self) -> bool {
        self >= FilterResult::Unknown
    }

    pub fn is_open(self) -> bool {
        matches!(self, FilterResult::Unlikely | FilterResult::Unknown | FilterResult::Likely)
    }
}

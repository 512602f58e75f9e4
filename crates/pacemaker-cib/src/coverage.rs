//! How much of a cluster's status the input shows. What it does not show is made up.

use input::element::Element;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    NoStatus,
    /// Status output without its section of node attributes.
    NoAttributes,
    #[default]
    Full,
}

/// Our own attribute of a `<status>` that we have written.
const MARK: &str = "whynode-input-lacks";

impl Coverage {
    pub fn of(status: &Element) -> Coverage {
        let mut partial = [Coverage::NoStatus, Coverage::NoAttributes].into_iter();
        partial.find(|it| status.get(MARK) == Some(it.lack())).unwrap_or_default()
    }

    pub fn mark(self, status: &mut Element) {
        match self {
            Coverage::Full => drop(status.remove(MARK)),
            _ => status.set(MARK, self.lack()),
        }
    }

    /// What the input does not have.
    pub fn lack(self) -> &'static str {
        if self == Coverage::NoStatus { "status" } else { "list of node attributes" }
    }
}

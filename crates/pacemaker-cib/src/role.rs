//! The roles that a resource can hold.

use std::fmt;

use crate::behaviour::{Behaviour, Behaviours};

/// Ordered from least to most active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// Not known yet. In a constraint: any role.
    #[default]
    Unknown,
    Stopped,
    Started,
    Unpromoted,
    Promoted,
}

impl Role {
    /// Reads old and new spellings.
    pub fn parse(text: &str) -> Option<Role> {
        const SPELLINGS: [(&str, Role); 6] = [
            ("Stopped", Role::Stopped),
            ("Started", Role::Started),
            ("Unpromoted", Role::Unpromoted),
            ("Slave", Role::Unpromoted),
            ("Promoted", Role::Promoted),
            ("Master", Role::Promoted),
        ];
        SPELLINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, role)| role)
    }

    /// As Pacemaker's tools print it.
    pub fn name(self, behaviours: Behaviours) -> &'static str {
        match (self, behaviours.has(Behaviour::PromotedRoleNames)) {
            (Role::Unknown, _) => "Unknown",
            (Role::Stopped, _) => "Stopped",
            (Role::Started, _) => "Started",
            (Role::Unpromoted, true) => "Unpromoted",
            (Role::Unpromoted, false) => "Slave",
            (Role::Promoted, true) => "Promoted",
            (Role::Promoted, false) => "Master",
        }
    }

    pub fn is_active(self) -> bool {
        self > Role::Stopped
    }

    /// Whether a constraint limited to this role covers a resource in `role`.
    pub fn covers(self, role: Role) -> bool {
        self == Role::Unknown || self == role
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

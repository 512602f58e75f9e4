//! The names that Pacemaker and its tools make from a resource's id.

use compact_str::format_compact;

use crate::Text;

const PROMOTION_SCORE: &str = "master-";
const MOVE: &str = "cli-prefer-";
const BAN: &str = "cli-ban-";
/// What a ban was called in early releases of Pacemaker 1.1. Old clusters still carry such constraints.
const OLD_BAN: &str = "cli-standby-";

/// The node attribute that holds a resource's promotion score.
pub fn promotion_score_name(resource: &str) -> Text {
    format_compact!("{PROMOTION_SCORE}{resource}")
}

/// The resource whose promotion score a node attribute holds, if it holds one.
pub fn scored_resource(attribute: &str) -> Option<&str> {
    attribute.strip_prefix(PROMOTION_SCORE)
}

/// The id of the constraint that a move leaves behind.
pub fn move_id(resource: &str) -> Text {
    format_compact!("{MOVE}{resource}")
}

/// The id of the constraint that a ban leaves behind.
pub fn ban_id(resource: &str, node: &str) -> Text {
    format_compact!("{BAN}{resource}-on-{node}")
}

/// The command that left a constraint behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftBy {
    Move,
    Ban,
}

impl LeftBy {
    pub fn of(constraint_id: &str) -> Option<LeftBy> {
        let prefixes = [(MOVE, LeftBy::Move), (BAN, LeftBy::Ban), (OLD_BAN, LeftBy::Ban)];
        prefixes.into_iter().find(|(prefix, _)| constraint_id.starts_with(prefix)).map(|(_, command)| command)
    }
}

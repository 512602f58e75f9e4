//! The answers about a Pacemaker cluster: its tables, plan, explanations and checks, and the searches over what-ifs.
//!
//! Typed facts from the scheduler become words here. It never decides a score or an action: for another outcome it
//! asks the scheduler again.

pub mod bearing;
pub mod cautions;
pub mod chronicle;
pub mod compare;
pub mod differences;
pub mod explain;
mod fate_words;
mod fencing_words;
pub mod fixes;
pub mod lint;
pub mod offers;
pub mod phrase;
pub mod plan;
pub mod quorum_words;
mod replay;
pub mod requirements;
pub mod split;
pub mod summary;
pub mod sweep;
pub mod table;
pub mod timeline;
pub mod upgrade;
pub mod verify;

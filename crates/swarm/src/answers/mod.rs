//! A [`placement`], and the reports that are made of it.

mod cause;
pub mod cautions;
mod data;
pub mod dry_run;
pub mod explain;
pub mod fix;
pub mod lint;
pub mod listed;
pub mod offers;
pub mod placement;
mod requirement;
pub mod rollout;
mod status;
pub mod summary;
pub mod sweep;
pub mod tables;
pub mod takeaway;
pub mod test;

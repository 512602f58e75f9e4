//! A Pacemaker cluster over time: a [`situation`], the [`what_if`]s that change it, and the [`fencer`] beside the scheduler.
//!
//! A what-if is the same scheduler on an edited CIB. This crate never places a resource itself.

mod absences;
pub mod agents;
pub mod analysis;
mod edit;
pub mod fencer;
pub mod lookup;
pub mod score_lines;
pub mod situation;
pub mod unseen;
pub mod what_if;

//! A Pacemaker cluster over time: a [`situation`], the [`what_if`]s that change it, the [`environment`] and the
//! [`fencer`] beside the scheduler, and the [`world`] that a split makes of several situations.
//!
//! A what-if is the same scheduler on an edited CIB. This crate never places a resource itself.

pub mod absences;
pub mod agents;
pub mod analysis;
mod edit;
pub mod environment;
pub mod fencer;
pub mod lookup;
pub mod score_lines;
pub mod situation;
pub mod unseen;
pub mod what_if;
pub mod world;

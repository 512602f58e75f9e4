//! Docker Swarm's placement.
//!
//! [`read`] makes the [`model`] of a swarm from the input, [`schedule`] places its tasks, and [`answers`] reports on
//! that. A what-if or a fix is the same again, on an edited swarm. It never invents a score, and never picks one
//! outcome where Swarm draws at random without saying so.

pub mod answers;
pub mod model;
pub mod read;
pub mod schedule;

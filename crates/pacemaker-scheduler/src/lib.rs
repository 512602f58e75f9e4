//! One transition of a Pacemaker cluster: from a CIB and a moment to scores and a plan.
//!
//! [`schedule::Schedule::new`] has the stages in order: the [`cluster`] as configured, its [`state`], the
//! [`constraints`], and the [`assign`]ment, whose every score stands on the [`board`] with its cause. The [`plan`]
//! follows from that, and each resource's [`fate`] from the plan.
//!
//! It never sees the form that the input had, and never words an answer. Its only sentences are diagnostics on what
//! it refuses or leaves out.

pub mod assign;
pub mod board;
pub mod cluster;
pub mod constraints;
pub mod fate;
pub mod plan;
pub mod schedule;
pub mod state;

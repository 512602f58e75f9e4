//! A swarm over time: slots, their tasks, and the versions of the services that the tasks were made from.
//!
//! The [`manager`] accepts or refuses each command and what-if, which takes no luck, and writes a [`timeline`]. A
//! [`play`] of that brings a [`world`] to one outcome, and the [`survey`] finds the range of all of them. Where they are
//! too many to try, a [`guarantee`] still bounds them.

mod assign;
mod batch;
pub mod bounds;
pub mod chance;
pub mod demand;
pub mod fit;
pub mod guarantee;
pub mod ledger;
pub mod manager;
mod opening;
mod orchestrate;
pub mod play;
pub mod range;
mod size;
pub mod spread;
pub mod survey;
mod symmetry;
pub mod timeline;
mod update;
pub mod volumes;
pub mod world;

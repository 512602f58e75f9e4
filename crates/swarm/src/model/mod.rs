//! Nodes and services, as a manager holds them.

pub mod admission;
pub mod cluster;
pub mod constraint;
pub mod filter;
pub mod image;
pub mod node;
pub mod policy;
pub mod quantity;
pub mod revision;
pub mod script;
pub mod service;
pub mod settings;
pub mod subnet;
pub mod task;
pub mod verdict;
pub mod volume;
pub mod what_if;

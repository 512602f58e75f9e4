//! Nodes and services, as a manager holds them.

pub mod admission;
pub mod cluster;
pub mod constraint;
pub mod filter;
pub mod image;
pub mod node;
pub mod quantity;
pub mod service;
pub mod settings;
pub mod subnet;
pub mod verdict;

//! Typed positions in the model's vectors. An id of one kind cannot index an [`IndexVec`] of another.

pub use index_vec::{IndexSlice, IndexVec, index_vec};

macro_rules! typed_index {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            // The input limits keep every count far below `u32::MAX`.
            DISABLE_MAX_INDEX_CHECK = true;
        }
    )*};
}

typed_index! {
    /// A node of the cluster.
    NodeId,
    /// A resource, down to each instance of a clone and each part of a bundle.
    ResourceId,
    /// A constraint as the CIB has it.
    ConstraintId,
    /// What a location constraint, or node health, comes to for one resource.
    LocationId,
    /// What a colocation comes to for one pair of resources.
    ColocationId,
    /// What a ticket constraint comes to for one resource.
    TicketRuleId,
    /// A failed operation in the history.
    FailureId,
    /// An action in the plan's graph.
    ActionId,
}

/// `db` for `db:1`.
pub fn base_name(name: &str) -> &str {
    match name.rsplit_once(':') {
        Some((base, number)) if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) => base,
        _ => name,
    }
}

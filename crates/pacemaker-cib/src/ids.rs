//! Typed positions in the model's vectors.

macro_rules! typed_index {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            /// The input limits keep every count far below `u32::MAX`.
            pub fn new(index: usize) -> $name {
                $name(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }

        impl<T> std::ops::Index<$name> for [T] {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for [T] {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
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

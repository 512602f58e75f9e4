//! Requirements, tried over every sequence of a few events.
//!
//! Each scheduler shows its cluster as a [`Model`], whose settled states are [`Scene`]s. This crate searches among
//! those, judges each, and words what it finds. It knows no scheduler, and places nothing.

mod counterexamples;
mod coverage;
mod judge;
mod mend;
mod model;
mod names;
mod scope;
mod search;
mod suggest;
mod test;

pub use input::requirement::{Demand, Promotion, Requirement, Subject, Whereabouts};

pub use self::model::{
    Arrival, Catalogue, Doubled, Event, Instance, Model, Outcomes, Remark, Reservation, Scene, Service, Witness,
};
pub use self::names::vet;
pub use self::scope::Scope;
pub use self::search::Observer;
pub use self::suggest::suggest;
pub use self::test::{Setting, test};

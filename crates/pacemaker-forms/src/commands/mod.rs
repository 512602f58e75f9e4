//! The edits of a configuration that commands make, whichever tool they are given to.

mod agents;
mod editor;
mod listed;
pub(crate) mod native;
mod outages;
pub(crate) mod pins;
mod references;
mod shadows;
mod tree;

use base::Text;
use base::span::Span;
use input::outline::Extent;
use pacemaker_cib::behaviour::{Crmsh, Pcs};

pub(crate) use self::agents::Promotion;
pub(crate) use self::editor::{Applied, Editor, Fault, META, PARAMETERS, missing, refuse};
pub(crate) use self::outages::OUTAGE;
pub(crate) use self::references::{PARTIES, named_by};
pub(crate) use self::tree::{is_clone, members, pair_of, set_pairs, take_pairs};
use crate::TextReading;

/// A move that left no constraint behind, and so shows only in where the resource runs.
#[derive(Clone, Debug)]
pub struct PassingMove {
    pub resource: Text,
    pub node: Text,
    pub span: Span,
}

/// All that the effect of a script depends on, but for the configuration.
#[derive(Clone, Copy)]
pub(crate) struct Premises {
    pub pcs: Pcs,
    pub crmsh: Crmsh,
    /// In a whole configuration, the tools refuse a name that nothing defines.
    pub extent: Extent,
    /// Other files are given, which may be those that the script loads.
    pub has_company: bool,
}

impl Default for Premises {
    fn default() -> Premises {
        Premises { pcs: Pcs::V0_11, crmsh: Crmsh::V4_5, extent: Extent::Partial, has_company: true }
    }
}

pub(crate) struct Outcome {
    pub reading: TextReading,
    /// The script says which nodes the cluster has.
    pub defines_nodes: bool,
    pub moves: Vec<PassingMove>,
}

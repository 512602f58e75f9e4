//! Files of the checkout that travel inside the program.

macro_rules! carry {
    ($path:literal) => {
        include_bytes!(concat!(env!("WHYNODE_ROOT"), "/", $path))
    };
}

pub(crate) const PAGE: &[u8] = carry!("pkg/whynode.html");
pub(crate) const LICENCES: [&[u8]; 3] = [carry!("NOTICE"), carry!("LICENSE"), carry!("THIRD-PARTY-LICENSES")];

//! One program for all targets, so that one build serves them all. `WHYNODE_FUZZ_TARGET` chooses.

#![no_main]

use std::sync::LazyLock;

use whynode_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("WHYNODE_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("WHYNODE_FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

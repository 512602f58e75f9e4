#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| whynode_fuzz::swarm(bytes));

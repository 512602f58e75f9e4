//! Says where the files that the program carries are. `cargo xtask package` puts copies in the packaged crate.

fn main() {
    let is_packaged = std::path::Path::new("pkg").is_dir();
    println!("cargo::rustc-env=WHYNODE_ROOT={}", if is_packaged { ".." } else { "../../.." });
    println!("cargo::rerun-if-changed=build.rs");
}

//! Builds the page: the engine to wasm, then web/ around it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use md5::{Digest, Md5};
use walkdir::WalkDir;

use crate::shell::{Run, root};
use crate::tools::Tools;
use crate::{LIBRARIES, Result, licences};

/// A whole site, built apart from the committed one.
pub(crate) const PREVIEW: &str = "target/page";
/// The engine as wasm, with its JavaScript module.
pub(crate) const BINDINGS: &str = "target/bindings";
const FINGERPRINT: &str = "pkg/fingerprint";

/// What decides the contents of pkg/, beside the crates.
const SOURCES: [&str; 7] = ["Cargo.lock", "Cargo.toml", "NOTICE", "examples", "index.html", "package-lock.json", "web"];

/// For speed, as far as the ceiling in web/bundle.ts leaves room.
const OPTIMISATION: &str = "s";
/// These are large, and a keystroke spends little of its time in them, so they are built for size alone.
const SMALLEST: [&str; 5] = ["engine", "pacemaker-answers", "pacemaker-forms", "pacemaker-logs", "requirements"];

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Release,
    /// Unoptimised, and far above the size ceiling.
    Quick,
}

pub(crate) fn publish() -> Result {
    licences::write()?;
    build(Profile::Release, "pkg")?;
    Ok(fs::write(FINGERPRINT, fingerprint()?)?)
}

pub(crate) fn preview(profile: Profile) -> Result {
    build(profile, &format!("{PREVIEW}/pkg"))?;
    fs::copy("index.html", format!("{PREVIEW}/index.html"))?;
    eprintln!("Built {PREVIEW}/index.html");
    Ok(())
}

/// Compares sources, not output, since two compilers never give the same bytes.
pub(crate) fn check() -> Result {
    if fs::read_to_string(FINGERPRINT).ok() != Some(fingerprint()?) {
        return Err("pkg/ is stale: run `cargo xtask build`".into());
    }
    eprintln!("pkg/ is up to date");
    Ok(())
}

fn build(profile: Profile, folder: &str) -> Result {
    let tools = Tools::new()?;
    tools.require_npm_packages()?;
    tools.require_xz()?;
    build_bindings(&tools, profile)?;
    let mut bundle = tools.command("node", ["--import", "tsx", "web/bundle.ts", BINDINGS, folder]);
    bundle.args(matches!(profile, Profile::Quick).then_some("--quick")).run_within(5)
}

pub(crate) fn build_bindings(tools: &Tools, profile: Profile) -> Result {
    tools.require_wasm()?;
    let mut wasm_pack = tools.wasm_command("wasm-pack", ["build", "crates/wasm", "--target", "web"]);
    wasm_pack
        .args(["--mode", "no-install", "--no-pack", "--out-name", "whynode", "--out-dir"])
        .arg(root().join(BINDINGS));
    match profile {
        Profile::Release => {
            let flags = format!("{}\x1f-Ctarget-feature=+simd128", remapped_paths(tools)?);
            wasm_pack.arg("--release").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", OPTIMISATION);
            let smallest =
                SMALLEST.map(|name| format!("--config=profile.release.package.whynode-{name}.opt-level='z'"));
            wasm_pack.arg("--").args(smallest);
            wasm_pack.env("CARGO_ENCODED_RUSTFLAGS", flags).run_within(40)?;
            refuse_machine_paths(&Path::new(BINDINGS).join("whynode_bg.wasm"))
        }
        Profile::Quick => wasm_pack.arg("--dev").run_within(30),
    }
}

/// Panic messages hold the paths of sources, and pkg/ is committed.
fn remapped_paths(tools: &Tools) -> Result<String> {
    tools.wasm_command("cargo", ["fetch", "--target", "wasm32-unknown-unknown"]).run_within(10)?;
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo_home.and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    let mut folders = vec![(root(), ".")];
    folders.extend(registries.into_iter().flatten().flatten().map(|registry| (registry.path(), "deps")));
    folders.extend(tools.wasm_command("rustc", ["--print", "sysroot"]).read().map(|sysroot| (sysroot.into(), "rust")));
    let flags = folders.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()));
    Ok(flags.collect::<Vec<_>>().join("\x1f"))
}

fn refuse_machine_paths(wasm: &Path) -> Result {
    let bytes = fs::read(wasm)?;
    let text = String::from_utf8_lossy(&bytes);
    let home = env::home_dir().map(|home| format!("{}/.", home.display())).filter(|home| home.len() > "//.".len());
    let ours = root().join("crates").display().to_string();
    match home.into_iter().chain([ours, "registry/src".to_owned()]).find(|path| text.contains(path.as_str())) {
        Some(path) => Err(format!("{} holds a path of this machine: {path}", wasm.display()).into()),
        None => Ok(()),
    }
}

/// A digest of the names and contents of the sources, whatever their line ends.
fn fingerprint() -> Result<String> {
    let crates = LIBRARIES.iter().chain(&["wasm"]);
    let crates = crates.flat_map(|name| ["Cargo.toml", "src"].map(|part| format!("crates/{name}/{part}")));
    let mut digest = Md5::new();
    for source in SOURCES.map(String::from).into_iter().chain(crates) {
        for entry in WalkDir::new(source).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                digest.update(entry.file_name().as_encoded_bytes());
                fs::read(entry.path())?.split(|&byte| byte == b'\r').for_each(|part| digest.update(part));
            }
        }
    }
    Ok(format!("{:x}\n", digest.finalize()))
}

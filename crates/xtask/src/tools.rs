//! Finds the programs that building and testing need, and installs those that are missing.
//!
//! What is installed comes first, then conda-forge if micromamba is there, then rustup and cargo.
//! Ours go in the user's cache, under `whynode/env` (conda-forge) and `whynode/tools` (cargo).

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::shell::{Run, command, with_retries};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

pub(crate) struct Tools {
    cache: PathBuf,
}

pub(crate) struct Browsers {
    pub chromium: PathBuf,
    pub firefox: PathBuf,
}

impl Tools {
    pub(crate) fn new() -> Result<Tools> {
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
        Ok(Tools { cache: cache.ok_or("there is no home folder to keep tools in")?.join("whynode") })
    }

    /// A command that sees our tools after the user's own.
    pub(crate) fn command<S: AsRef<OsStr>>(&self, program: &str, arguments: impl IntoIterator<Item = S>) -> Command {
        command_on(&self.path(), program, arguments)
    }

    /// A command that sees a Rust toolchain with the wasm target, and our wasm-bindgen, before any other.
    pub(crate) fn wasm_command<S: AsRef<OsStr>>(
        &self,
        program: &str,
        arguments: impl IntoIterator<Item = S>,
    ) -> Command {
        let mut path = vec![self.cargo_root().join("bin")];
        if !has_wasm_target(Path::new("rustc")) {
            path.push(self.conda_prefix().join("bin"));
        }
        path.extend(self.path());
        let mut command = command_on(&path, program, arguments);
        // Cargo points these at its own toolchain, and two toolchains in one folder would rebuild each other's work.
        command
            .env_remove("CARGO")
            .env_remove("RUSTC")
            .env("CARGO_TARGET_DIR", crate::shell::root().join("target/wasm"));
        command
    }

    pub(crate) fn require_wasm(&self) -> Result {
        self.require_wasm_target()?;
        self.require("wasm-pack", "wasm-pack")?;
        self.require("wasm-opt", "binaryen")?;
        self.require_wasm_bindgen()
    }

    pub(crate) fn require_xz(&self) -> Result {
        if self.find("xz").is_none() && self.conda_install(&["xz"]).is_err() {
            self.apt_install(&["xz-utils"])?;
        }
        Ok(())
    }

    pub(crate) fn require_npm_packages(&self) -> Result {
        if self.find("npm").is_none() && self.conda_install(&["nodejs"]).is_err() {
            self.apt_install(&["nodejs", "npm"])?;
        }
        let lock = fs::read("package-lock.json")?;
        let installed = Path::new("node_modules/.installed-lock.json");
        if fs::read(installed).is_ok_and(|known| known == lock) {
            return Ok(());
        }
        with_retries(|| self.command("npm", ["ci", "--ignore-scripts"]).run_within(10))?;
        Ok(fs::write(installed, lock)?)
    }

    pub(crate) fn require_browsers(&self) -> Result<Browsers> {
        let chromium = self.browser("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"], "chromium")?;
        let firefox = self.browser("FIREFOX", &["firefox", "firefox-esr"], "firefox-esr")?;
        Ok(Browsers { chromium, firefox })
    }

    pub(crate) fn require_drivers(&self) -> Result {
        if self.find("chromedriver").is_none() {
            self.apt_install(&["chromium-driver"])?;
        }
        self.require("geckodriver", "geckodriver")
    }

    fn browser(&self, variable: &str, names: &[&str], debian_package: &str) -> Result<PathBuf> {
        let find =
            || env::var_os(variable).map(PathBuf::from).or_else(|| names.iter().find_map(|name| self.find(name)));
        if find().is_none() {
            self.apt_install(&[debian_package]).map_err(|error| format!("{error}, or name it in ${variable}"))?;
        }
        find().ok_or_else(|| format!("cannot find {debian_package}: name it in ${variable}").into())
    }

    fn require_wasm_target(&self) -> Result {
        if has_wasm_target(Path::new("rustc")) || has_wasm_target(&self.conda_prefix().join("bin/rustc")) {
            return Ok(());
        }
        self.conda_install(&CONDA_RUST)
            .or_else(|_| self.command("rustup", ["target", "add", WASM_TARGET]).run_within(5))
            .map_err(|error| format!("{error}: install Rust's {WASM_TARGET} target").into())
    }

    /// The program must be the very release of the crate.
    fn require_wasm_bindgen(&self) -> Result {
        let id = self.command("cargo", ["pkgid", "wasm-bindgen"]).read().unwrap_or_default();
        let (_, version) = id.rsplit_once('@').ok_or("Cargo.lock has no wasm-bindgen")?;
        let installed = self.wasm_command("wasm-bindgen", ["--version"]).read();
        if installed.is_some_and(|line| line.split(' ').nth(1) == Some(version)) {
            return Ok(());
        }
        self.cargo_install(&["wasm-bindgen-cli", "--version", version, "--no-default-features", "--debug", "--force"])
    }

    /// A program whose crate has its own name.
    fn require(&self, program: &str, conda_package: &str) -> Result {
        if self.find(program).is_some() {
            return Ok(());
        }
        self.conda_install(&[conda_package]).or_else(|_| self.cargo_install(&[program]))
    }

    fn conda_install(&self, packages: &[&str]) -> Result {
        self.find("micromamba").ok_or("micromamba is not installed")?;
        with_retries(|| {
            let prefix = self.conda_prefix();
            let verb = if prefix.join("conda-meta").is_dir() { "install" } else { "create" };
            let options = [verb, "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
            self.command("micromamba", options).arg(prefix).args(packages).run_within(15)
        })
    }

    fn cargo_install(&self, arguments: &[&str]) -> Result {
        with_retries(|| {
            let mut install = self.command("cargo", ["install", "--root"]);
            install.arg(self.cargo_root()).args(arguments).env("CARGO_PROFILE_DEV_DEBUG", "0").run_within(25)
        })
    }

    fn apt_install(&self, packages: &[&str]) -> Result {
        let is_root = command("id", ["-u"]).read().as_deref() == Some("0");
        let may_sudo = || command("sudo", ["-n", "true"]).read().is_some();
        if self.find("apt-get").is_none() || !(is_root || may_sudo()) {
            return Err(format!("please install {}", packages.join(" and ")).into());
        }
        let apt = |arguments: &[&str]| {
            let mut apt = if is_root { command("env", ["--"]) } else { command("sudo", ["-n", "env"]) };
            apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]);
            apt.args(arguments);
            apt
        };
        with_retries(|| {
            // One unreachable source fails the update, though the others may hold what we need.
            if let Err(error) = apt(&["update"]).run_within(5) {
                eprintln!("{error}");
            }
            apt(&["install", "--yes", "--no-install-recommends"]).args(packages).run_within(15)
        })
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        find_on(&self.path(), program)
    }

    fn path(&self) -> Vec<PathBuf> {
        let mut path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        path.extend([self.cargo_root().join("bin"), self.conda_prefix().join("bin")]);
        path
    }

    fn conda_prefix(&self) -> PathBuf {
        self.cache.join("env")
    }

    fn cargo_root(&self) -> PathBuf {
        self.cache.join("tools")
    }
}

fn find_on(path: &[PathBuf], program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    path.iter().map(|folder| folder.join(&file)).find(|candidate| candidate.is_file())
}

fn command_on<S: AsRef<OsStr>>(path: &[PathBuf], program: &str, arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = command(find_on(path, program).unwrap_or_else(|| program.into()), arguments);
    if let Ok(joined) = env::join_paths(path) {
        command.env("PATH", joined);
    }
    command
}

fn has_wasm_target(rustc: &Path) -> bool {
    let sysroot = command(rustc, ["--print", "sysroot"]).read();
    sysroot.is_some_and(|sysroot| Path::new(&sysroot).join("lib/rustlib").join(WASM_TARGET).is_dir())
}

//! `cargo xtask package`: makes every form that whynode is installed in, and tries each from outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::{Run, command, root};
use crate::tools::Tools;
use crate::{LIBRARIES, Result, licences, page};

/// The npm package, unpacked.
pub(crate) const NPM: &str = "target/npm";
const DIST: &str = "target/dist";
const NPM_SOURCE: &str = "crates/wasm/npm";
/// Cargo's configuration for installing from the packaged crates.
const PATCHES: &str = "config.toml";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const EXAMPLE: &str = "examples/pacemaker/leftover-ban.xml";
/// What every package takes from the root of the checkout.
const NOTICES: [&str; 2] = ["LICENSE", "NOTICE"];
/// What the program's crate takes besides.
const CARRIED: [&str; 2] = [licences::FILE, "pkg/whynode.html"];

#[derive(Clone, clap::ValueEnum)]
pub(crate) enum Form {
    Npm,
    Crates,
    Git,
    Static,
}

pub(crate) fn run(forms: &[Form]) -> Result {
    let tools = Tools::new()?;
    fs::create_dir_all(DIST)?;
    for form in forms {
        let outside = tempfile::tempdir()?;
        match form {
            Form::Npm => npm(&tools, outside.path())?,
            Form::Crates => crates(&tools, outside.path())?,
            Form::Git => git(&tools, outside.path())?,
            Form::Static => static_program(&tools, outside.path())?,
        }
    }
    eprintln!("Each form was installed and run. What can be handed on is in {DIST}");
    Ok(())
}

/// From the bindings that were last built.
pub(crate) fn assemble_npm() -> Result {
    fs::create_dir_all(NPM)?;
    copy(page::BINDINGS, &["whynode.js", "whynode.d.ts", "whynode_bg.wasm"], NPM)?;
    copy(NPM_SOURCE, &["node.js", "README.md"], NPM)?;
    copy(".", &NOTICES, NPM)?;
    copy(".", &[licences::FILE], NPM)?;
    let manifest = fs::read_to_string(Path::new(NPM_SOURCE).join("package.json"))?;
    Ok(fs::write(Path::new(NPM).join("package.json"), manifest.replace("0.0.0", VERSION))?)
}

fn copy(from: impl AsRef<Path>, names: &[&str], to: impl AsRef<Path>) -> Result {
    for name in names {
        fs::copy(from.as_ref().join(name), to.as_ref().join(name))?;
    }
    Ok(())
}

fn dist(name: &str) -> PathBuf {
    root().join(DIST).join(name)
}

/// A user's program must pass the type checker, and give the right answer both in Node and bundled for a browser.
fn npm(tools: &Tools, outside: &Path) -> Result {
    tools.require_npm_packages()?;
    page::build_bindings(tools, page::Profile::Release)?;
    assemble_npm()?;
    tools.command("npm", ["pack", "--silent", "--pack-destination"]).arg(dist("")).current_dir(NPM).run_within(2)?;

    copy(Path::new(NPM_SOURCE).join("trial"), &["package.json", "ask.ts", "node.ts", "bundled.ts"], outside)?;
    fs::copy(EXAMPLE, outside.join("cib.xml"))?;
    let run = |program: &str, arguments: &str| {
        let ours = root().join("node_modules/.bin").join(program);
        let program = if ours.exists() { ours.to_string_lossy() } else { program.into() };
        let mut command = tools.command(&program, arguments.split(' '));
        command.current_dir(outside);
        command
    };
    run("npm", "install --offline --no-audit --no-fund").arg(dist(&format!("whynode-{VERSION}.tgz"))).run_within(2)?;
    run("tsc", "--strict --noEmit --module nodenext --target esnext ask.ts").run_within(2)?;
    run("tsx", "node.ts").run_within(2)?;
    let loaders = ["--loader:.wasm=binary", "--loader:.xml=text"];
    run("esbuild", "bundled.ts --bundle --format=esm --target=es2022 --outfile=bundle.js")
        .args(loaders)
        .run_within(2)?;
    run("node", "bundle.js").run_within(2)
}

fn crates(tools: &Tools, outside: &Path) -> Result {
    let libraries = LIBRARIES.map(|folder| format!("whynode-{folder}"));
    let packages: Vec<&str> = libraries.iter().map(String::as_str).chain(["whynode"]).collect();
    let chosen = packages.iter().flat_map(|name| ["--package", name]);
    with_root_files(|| tools.command("cargo", ["package", "--no-verify", "--allow-dirty"]).args(chosen).run_within(5))?;
    for name in packages {
        let file = format!("{name}-{VERSION}.crate");
        copy("target/package", &[&file], DIST)?;
        command("tar", ["-xzf"]).arg(dist(&file)).current_dir(outside).run_within(1)?;
    }
    // No registry has these crates yet, so the ones that were just packaged stand in.
    let patches = libraries.map(|name| format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n"));
    fs::write(dist(PATCHES), format!("[patch.crates-io]\n{}", patches.concat()))?;
    fs::create_dir(outside.join(".cargo"))?;
    fs::copy(dist(PATCHES), outside.join(".cargo/config.toml"))?;
    install(tools, outside, &["--path", &format!("whynode-{VERSION}")])
}

/// Cargo packages only what is in a crate's folder, and a link there would not survive a clone on Windows.
fn with_root_files(package: impl FnOnce() -> Result) -> Result {
    let program = Path::new("crates/cli");
    let folders = LIBRARIES.iter().chain(&["cli"]).map(|name| Path::new("crates").join(name));
    let notices = folders.flat_map(|folder| NOTICES.map(|name| (name, folder.join(name))));
    let copies: Vec<_> = notices.chain(CARRIED.map(|name| (name, program.join(name)))).collect();
    fs::create_dir_all(program.join("pkg"))?;
    for (original, copy) in &copies {
        fs::copy(original, copy)?;
    }
    let outcome = package();
    for (_, copy) in &copies {
        fs::remove_file(copy)?;
    }
    fs::remove_dir(program.join("pkg"))?;
    outcome
}

fn git(tools: &Tools, outside: &Path) -> Result {
    install(tools, outside, &["--locked", "--git", &format!("file://{}", root().display()), "whynode"])
}

/// One file that needs no library, to copy to a node.
fn static_program(tools: &Tools, outside: &Path) -> Result {
    if !cfg!(target_os = "linux") {
        eprintln!("The static program is made on Linux only");
        return Ok(());
    }
    let build = "rustc --locked --release --package whynode --bin whynode --target-dir target/static --";
    let linking = ["-Ctarget-feature=+crt-static", "-Cstrip=symbols"];
    tools.command("cargo", build.split(' ')).args(linking).run_within(30)?;
    let program = dist(&format!("whynode-{VERSION}-linux-{}", std::env::consts::ARCH));
    fs::copy("target/static/release/whynode", &program)?;

    let headers = command("readelf", ["--program-headers"]).arg(&program).read().ok_or("readelf cannot read it")?;
    if headers.contains("INTERP") {
        return Err(format!("{} needs a dynamic loader", program.display()).into());
    }
    fs::create_dir(outside.join("bin"))?;
    fs::copy(program, outside.join("bin/whynode"))?;
    try_program(outside)
}

fn install(tools: &Tools, outside: &Path, source: &[&str]) -> Result {
    let mut install = tools.command("cargo", ["install", "--debug", "--root", ".", "--target-dir"]);
    install.arg(root().join("target/install")).args(source).current_dir(outside).run_within(30)?;
    try_program(outside)
}

/// Asks the installed program for an answer, and for all that it carries.
fn try_program(outside: &Path) -> Result {
    fs::copy(EXAMPLE, outside.join("cib.xml"))?;

    let expect = |arguments: &str, wanted: &str| -> Result<String> {
        let printed = command(outside.join("bin/whynode"), arguments.split(' ')).current_dir(outside).read();
        let printed = printed.filter(|printed| printed.contains(wanted));
        Ok(printed.ok_or_else(|| format!("`whynode {arguments}` did not print {wanted}"))? + "\n")
    };
    expect("explain cib.xml shop --node web1", "cli-ban")?;
    expect("test cib.xml --require quorum --depth 0", " holds")?;
    expect("--help", "Guard a repository")?;
    expect("licences", "quick-xml")?;
    for (file, arguments, wanted) in [
        ("whynode.html", "page -", "</html>"),
        ("whynode.1", "man", ".TH whynode"),
        ("whynode.bash", "completions bash", "--node-fail"),
        ("_whynode", "completions zsh", "--node-fail"),
        ("whynode.fish", "completions fish", "node-fail"),
    ] {
        fs::write(dist(file), expect(arguments, wanted)?)?;
    }
    Ok(())
}

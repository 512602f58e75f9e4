//! The test suites and the linters.

use std::fs;

use crate::page::{self, PREVIEW, Profile};
use crate::shell::{Run, root};
use crate::tools::Tools;
use crate::{Result, licences, package};

#[derive(Clone, clap::ValueEnum)]
pub(crate) enum Suite {
    Native,
    Wasm,
    Page,
}

pub(crate) fn run(suites: &[Suite]) -> Result {
    let tools = Tools::new()?;
    for suite in suites {
        match suite {
            Suite::Native => tools.command("cargo", ["test", "--workspace"]).run_within(30)?,
            Suite::Wasm => wasm(&tools)?,
            Suite::Page => page(&tools)?,
        }
    }
    eprintln!("All tests passed");
    Ok(())
}

pub(crate) fn lint() -> Result {
    let tools = Tools::new()?;
    tools.command("cargo", ["fmt", "--all", "--check"]).run_within(5)?;
    tools.command("cargo", ["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]).run_within(20)?;
    licences::check()?;
    tools.require_npm_packages()?;
    tools.command("npm", ["run", "--silent", "lint"]).run_within(10)
}

/// The tests that hold the manual to the program rewrite it when `UPDATE` is set.
pub(crate) fn update_manual() -> Result {
    let mut test = Tools::new()?.command("cargo", ["test", "--workspace", "--test", "cli", "manual::"]);
    test.env("UPDATE", "1").run_within(30)
}

fn wasm(tools: &Tools) -> Result {
    tools.require_wasm()?;
    tools.require_browsers()?;
    tools.require_drivers()?;
    for browser in ["--chrome", "--firefox"] {
        let mut test = tools.wasm_command("wasm-pack", ["test", "--headless", browser, "--mode", "no-install"]);
        test.arg("crates/wasm").env("WASM_BINDGEN_TEST_TIMEOUT", "300").env("WASM_BINDGEN_TEST_DRIVER_TIMEOUT", "120");
        test.run_within(20)?;
    }
    Ok(())
}

/// Journeys through a freshly built page, its engine against the native one, and the npm package.
fn page(tools: &Tools) -> Result {
    page::preview(Profile::Release)?;
    package::assemble_npm()?;
    tools.command("cargo", ["build", "--package", "whynode"]).run_within(20)?;
    let browsers = tools.require_browsers()?;

    let mut files: Vec<_> = fs::read_dir("tests")?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.to_string_lossy().ends_with(".test.ts"));
    files.sort();
    let mut node = tools.command("node", ["--import", "tsx", "--test", "--test-concurrency=1", "--test-reporter=spec"]);
    node.args(files).env("CHROMIUM", browsers.chromium).env("FIREFOX", browsers.firefox);
    node.env("WHYNODE_SITE", root().join(PREVIEW)).run_within(50)
}

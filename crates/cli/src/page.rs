//! `whynode page`: the playground travels inside the program, so that an installed copy is the whole product.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::carried::PAGE;
use crate::console::setting;
use crate::line::Style;
use crate::{CommandFailure, ExitStatus, Result, console, save, source};

pub(crate) fn run(output: Option<&Path>) -> Result {
    match output {
        Some(path) if source::is_standard_stream(path) => console::write(PAGE)?,
        Some(path) => save::create_or_renew(path, PAGE, is_page)?,
        None => {
            let path = cache()?.join("whynode.html");
            save::create_or_renew(&path, PAGE, is_page)?;
            let advice = if open(&path) { "Opening" } else { "No browser could be started. The playground is" };
            console::remark(|screen| screen.say(Style::Plain, format!("{advice} {}", path.display())));
        }
    }
    Ok(ExitStatus::Answered)
}

/// Whether a file that opens so is the playground, of this release or another.
fn is_page(opening: &str) -> bool {
    opening.starts_with("<!doctype html>") && opening.contains("<title>whynode</title>")
}

/// The user's own folder, not a shared temporary one, where someone else could swap the page that gets the passwords.
fn cache() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|cache| cache.is_absolute());
    let folder = named.or_else(|| Some(env::home_dir()?.join(".cache"))).map(|cache| cache.join("whynode"));
    let made = folder.filter(|folder| fs::create_dir_all(folder).is_ok());
    made.ok_or_else(|| CommandFailure::Other("there is no cache folder to write the page in: name a file".to_owned()))
}

fn open(path: &Path) -> bool {
    let opener = match (setting("BROWSER"), env::consts::OS) {
        (Some(browser), _) => browser,
        (None, "macos") => "open".into(),
        (None, "windows") => "explorer".into(),
        _ if setting("DISPLAY").or(setting("WAYLAND_DISPLAY")).is_some() => "xdg-open".into(),
        _ => return false,
    };
    Command::new(opener).arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
}

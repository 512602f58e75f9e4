//! `whynode redact`: the files go to standard output or a folder, and what was done to standard error.

use std::fs;
use std::path::Path;

use whynode_engine::report::{Document, RedactOptions, Redaction};

use crate::args::RedactArgs;
use crate::line::Style;
use crate::screen::Screen;
use crate::{Failure, Result, Status, console, input, save};

pub(crate) fn run(args: &RedactArgs) -> Result {
    let options = RedactOptions { rename: args.rename, ..RedactOptions::default() };
    let redaction = whynode_engine::redact(input::read(&args.files)?, &options)?;
    if args.json {
        console::json(&redaction)?;
        return Ok(Status::Answered);
    }
    match (&args.output, redaction.files.as_slice()) {
        (Some(folder), files) => save_all(files, folder)?,
        (None, [file]) => console::document(&file.text)?,
        (None, _) => return Err(Failure::Other("several files need a folder to go to: give --output".to_owned())),
    }
    console::remark(|screen| account(screen, &redaction));
    Ok(Status::Answered)
}

/// Never replaces a file, which might be the original.
fn save_all(files: &[Document], folder: &Path) -> Result<()> {
    let path = |file: &Document| {
        let name = Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy();
        folder.join(name.trim_end_matches(".gz").trim_end_matches(".bz2").trim_matches(['<', '>']))
    };
    let paths: Vec<_> = files.iter().map(path).collect();
    save::ensure_free(&paths)?;
    fs::create_dir_all(folder).map_err(|error| Failure::Other(format!("cannot make {}: {error}", folder.display())))?;
    files.iter().zip(&paths).try_for_each(|(file, path)| save::create(path, file.text.as_bytes()))
}

fn account(screen: &mut Screen, redaction: &Redaction) {
    redaction.removed.iter().for_each(|what| screen.say(Style::Plain, format!("removed: {}", what.name)));
    redaction.renamed.iter().for_each(|[old, new]| screen.say(Style::Plain, format!("renamed: {old} → {new}")));
    redaction.caveats.iter().for_each(|caveat| screen.say(Style::Strong, caveat.clone()));
    let found = if redaction.removed.is_empty() { "No secret was recognised. " } else { "" };
    screen.say(Style::Strong, format!("{found}Read the result before you share it."));
}

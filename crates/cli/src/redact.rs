//! `whynode redact`: the files go to standard output or a folder, and what was done to standard error.

use std::fs;
use std::io::Write;
use std::path::Path;

use whynode_engine::report::{Document, RedactOptions, Redaction};

use crate::args::RedactArgs;
use crate::line::Style;
use crate::screen::Screen;
use crate::{Failure, Result, Status, console, input};

pub(crate) fn run(args: &RedactArgs) -> Result {
    let options = RedactOptions { rename: args.rename, ..RedactOptions::default() };
    let redaction = whynode_engine::redact(input::read(&args.files)?, &options)?;
    if args.json {
        console::json(&redaction)?;
        return Ok(Status::Answered);
    }
    match (&args.output, redaction.files.as_slice()) {
        (Some(folder), files) => files.iter().try_for_each(|file| save(file, folder))?,
        (None, [file]) => console::document(&file.text)?,
        (None, _) => return Err(Failure::Other("several files need a folder to go to: give --output".to_owned())),
    }
    console::remark(|screen| account(screen, &redaction));
    Ok(Status::Answered)
}

/// Never replaces a file, which might be the original.
fn save(file: &Document, folder: &Path) -> Result<()> {
    let name = Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy();
    let path = folder.join(name.trim_end_matches(".gz").trim_end_matches(".bz2").trim_matches(['<', '>']));
    fs::create_dir_all(folder)
        .and_then(|()| fs::File::create_new(&path)?.write_all(file.text.as_bytes()))
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}

fn account(screen: &mut Screen, redaction: &Redaction) {
    redaction.removed.iter().for_each(|what| screen.say(Style::Plain, format!("removed: {}", what.name)));
    redaction.renamed.iter().for_each(|[old, new]| screen.say(Style::Plain, format!("renamed: {old} → {new}")));
    redaction.caveats.iter().for_each(|caveat| screen.say(Style::Strong, caveat.clone()));
    let found = if redaction.removed.is_empty() { "No secret was recognised. " } else { "" };
    screen.say(Style::Strong, format!("{found}Read the result before you share it."));
}

//! `whynode redact`: the files go to standard output or a folder, and what was done to standard error.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use whynode_engine::report::{Document, RedactOptions, Redaction, Treatment, Values};

use crate::args::RedactArgs;
use crate::line::Style;
use crate::live::Reach;
use crate::screen::Screen;
use crate::show::{Files, count};
use crate::source::{self, Source};
use crate::{CommandFailure, ExitStatus, Result, archive, console, input, progress, save};

pub(crate) fn run(args: &RedactArgs, files: &mut Files) -> Result {
    let sources = input::sources(&args.files, args.live, Reach::Present)?;
    *files = Files::named(sources.iter().map(Source::name));
    let options = RedactOptions { rename: args.rename, keep: args.keep.clone(), ..RedactOptions::default() };
    if source::is_record(&sources, usize::MAX) {
        return redact_archive(sources, args, &options);
    }
    let given = source::files(sources)?;
    progress::begin("Taking the secrets out");
    let redaction = whynode_engine::redact(given, &options)?;
    if args.json {
        console::json(&redaction)?;
        return Ok(ExitStatus::Answered);
    }
    match (&args.output, redaction.files.as_slice()) {
        (Some(folder), files) => save_all(files, folder)?,
        (None, [file]) => console::document(&file.text)?,
        (None, _) => {
            return Err(CommandFailure::Other("several files need a folder to go to: give --output".to_owned()));
        }
    }
    console::remark(|screen| {
        screen.say(Style::Strong, headline(redaction.files.len(), args.output.as_deref(), &redaction));
        account(screen, &redaction, &args.keep);
    });
    Ok(ExitStatus::Answered)
}

fn redact_archive(sources: Vec<Source>, args: &RedactArgs, options: &RedactOptions) -> Result {
    let path = args.output.as_deref().map(archive_path).transpose()?;
    if path.is_none() && !args.json && io::stdout().is_terminal() {
        return Err(CommandFailure::Other("an archive needs a file to go to: give --output small.tar.gz".to_owned()));
    }
    save::ensure_free(path.as_slice())?;
    let redaction = archive::read(sources)?.redact(options, &mut progress::of_archive)?;
    if args.json {
        return console::json(&redaction).map(|()| ExitStatus::Answered);
    }
    match &path {
        Some(path) => {
            make_folder(path.parent().unwrap_or(path))?;
            save::create(path, &redaction.bytes)?;
        }
        None => console::write(&redaction.bytes)?,
    }
    console::remark(|screen| {
        screen.say(Style::Strong, headline(redaction.members.len(), path.as_deref(), &redaction.account));
        screen.say(Style::Plain, "Of the logs, only what was understood is kept. All other members are left out.");
        account(screen, &redaction.account, &args.keep);
    });
    Ok(ExitStatus::Answered)
}

/// `output` is the file itself, or its folder.
fn archive_path(output: &Path) -> Result<PathBuf> {
    match output.extension().and_then(|suffix| suffix.to_str()) {
        Some("gz" | "tgz") => Ok(output.to_owned()),
        Some("tar" | "bz2" | "xz" | "zst" | "zip" | "txz" | "tbz") => {
            Err(CommandFailure::Other("the archive is packed with gzip: give a name that ends in .tar.gz".to_owned()))
        }
        _ => Ok(output.join("report.tar.gz")),
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|error| CommandFailure::Other(format!("cannot make {}: {error}", folder.display())))
}

/// Never replaces a file, which might be the original.
fn save_all(files: &[Document], folder: &Path) -> Result<()> {
    let path = |file: &Document| {
        let name = Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy();
        folder.join(name.trim_end_matches(".gz").trim_end_matches(".bz2").trim_matches(['<', '>']))
    };
    let paths: Vec<_> = files.iter().map(path).collect();
    save::ensure_free(&paths)?;
    make_folder(folder)?;
    files.iter().zip(&paths).try_for_each(|(file, path)| save::create(path, file.text.as_bytes()))
}

fn headline(files: usize, path: Option<&Path>, redaction: &Redaction) -> String {
    let place = path.map_or("standard output".into(), |path| path.display().to_string());
    let values = count(redaction.removed.iter().map(|values| values.count).sum(), "value");
    format!("Wrote {} to {place}, with {values} taken out.", count(files, "file"))
}

fn account(screen: &mut Screen, redaction: &Redaction, keep: &[String]) {
    let all = || redaction.removed.iter().chain(&redaction.kept);
    for (treatment, heading) in [
        (Treatment::Removed, "removed"),
        (Treatment::StandIn, "replaced by stand-ins that compare alike"),
        (Treatment::Read, "kept, as placement reads them"),
        (Treatment::Requested, "kept, as you asked"),
    ] {
        let names: Vec<String> = all().filter(|values| values.treatment == treatment).map(counted).collect();
        if !names.is_empty() {
            screen.say(Style::Plain, format!("{heading}: {}", names.join(", ")));
        }
    }
    redaction.renamed.iter().for_each(|[old, new]| screen.say(Style::Plain, format!("renamed: {old} → {new}")));
    for name in keep.iter().filter(|name| !all().any(|values| values.name.eq_ignore_ascii_case(name))) {
        screen.say(Style::Strong, format!("--keep {name} keeps nothing, as no value has that name."));
    }
    redaction.caveats.iter().for_each(|caveat| screen.say(Style::Strong, caveat.clone()));
    screen.say(Style::Strong, "Ids, names, agents, scores and times stay. `--keep NAME` keeps the values of a name.");
}

fn counted(Values { name, count, .. }: &Values) -> String {
    if *count == 1 { name.clone() } else { format!("{name} ({count})") }
}

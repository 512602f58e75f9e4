//! Where the input comes from: files, folders, pipes, and this node's own cluster.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use whynode_engine::report::{Content, File};
use whynode_engine::{Archive, decode, is_scheduler_input, recognise};

use crate::args::Cli;
use crate::{CommandFailure, Result};

pub(crate) enum Source {
    File(PathBuf),
    Folder(PathBuf),
    /// What can be read only once, with as much of it as tells what it is.
    Stream {
        name: String,
        opening: Vec<u8>,
        rest: Box<dyn Read>,
    },
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// With no paths, whatever is piped in.
pub(crate) fn named_or_piped(paths: &[PathBuf]) -> Result<Vec<Source>> {
    if !paths.is_empty() {
        return named(paths);
    }
    let piped = if io::stdin().is_terminal() { Vec::new() } else { named(&["-".into()])? };
    if matches!(&piped[..], [Source::Stream { opening, .. }] if !opening.is_empty()) {
        return Ok(piped);
    }
    let advice =
        "there is no input: name a file, pipe one in, or read this node's cluster with -L; `whynode --help` says more";
    Err(CommandFailure::Other(advice.to_owned()))
}

pub(crate) fn named(paths: &[PathBuf]) -> Result<Vec<Source>> {
    if paths.iter().filter(|path| is_standard_stream(path)).count() > 1 {
        return Err(CommandFailure::Other("standard input can be read only once".to_owned()));
    }
    paths.iter().map(|path| Source::at(path).map_err(|error| unreadable(&name(path), &error))).collect()
}

/// Whether these are a record of many states: an archive, a folder, or at least `series` scheduler inputs.
pub(crate) fn is_record(sources: &[Source], series: usize) -> bool {
    let (inputs, others): (Vec<&Source>, Vec<&Source>) = sources.iter().partition(|it| is_scheduler_input(&it.path()));
    inputs.len() >= series || others.iter().any(|source| source.is_archive())
}

/// The sources of a record, and the files of requirements that were given beside it.
pub(crate) fn without_requirements(sources: Vec<Source>) -> (Vec<Source>, Vec<Source>) {
    sources.into_iter().partition(|source| {
        is_scheduler_input(&source.path())
            || source.is_archive()
            || !decode(source.opening()).is_ok_and(|text| recognise(&text) == Content::Requirements)
    })
}

pub(crate) fn files(sources: Vec<Source>) -> Result<Vec<File>> {
    let file = |source: Source| {
        let name = source.name();
        let bytes = source.bytes().map_err(|error| unreadable(&name, &error))?;
        Ok(File::new(name, bytes))
    };
    sources.into_iter().map(file).collect()
}

impl Source {
    fn at(path: &Path) -> io::Result<Source> {
        if is_standard_stream(path) {
            return Source::stream(name(path), Box::new(io::stdin()));
        }
        match fs::metadata(path)? {
            found if found.is_dir() => Ok(Source::Folder(path.to_owned())),
            found if found.is_file() => Ok(Source::File(path.to_owned())),
            _ => Source::stream(name(path), Box::new(fs::File::open(path)?)),
        }
    }

    fn stream(name: String, mut rest: Box<dyn Read>) -> io::Result<Source> {
        Ok(Source::Stream { name, opening: opening(&mut rest)?, rest })
    }

    /// The output of a command.
    pub(crate) fn output(name: &str, bytes: Vec<u8>) -> Source {
        Source::Stream { name: name.to_owned(), opening: bytes, rest: Box::new(io::empty()) }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Source::File(path) | Source::Folder(path) => name(path),
            Source::Stream { name, .. } => name.clone(),
        }
    }

    /// The name, as the engine takes a path.
    pub(crate) fn path(&self) -> String {
        self.name().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// As much as tells what it is; nothing if it cannot be read, which is told when it is read in earnest.
    pub(crate) fn opening(&self) -> Vec<u8> {
        match self {
            Source::File(path) => fs::File::open(path).and_then(|mut file| opening(&mut file)).unwrap_or_default(),
            Source::Folder(_) => Vec::new(),
            Source::Stream { opening, .. } => opening.clone(),
        }
    }

    fn is_archive(&self) -> bool {
        matches!(self, Source::Folder(_)) || Archive::opens(&self.opening())
    }

    /// Stops one byte past the engine's limit, so that an endless stream gets its refusal too.
    fn bytes(self) -> io::Result<Vec<u8>> {
        let most = File::MOST_BYTES as u64 + 1;
        let (mut bytes, rest): (Vec<u8>, Box<dyn Read>) = match self {
            Source::Stream { opening, rest, .. } => (opening, rest),
            Source::File(path) | Source::Folder(path) => {
                let file = fs::File::open(path)?;
                (Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1), Box::new(file))
            }
        };
        rest.take(most.saturating_sub(bytes.len() as u64)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn opening(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(Archive::OPENING_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> CommandFailure {
    let is_bare_word = name.chars().all(|letter| letter.is_ascii_lowercase());
    CommandFailure::Other(match error.kind() {
        io::ErrorKind::NotFound if Cli::command().find_subcommand(name).is_some() => {
            format!("the command must come first: whynode {name} FILE...")
        }
        io::ErrorKind::NotFound if is_bare_word => {
            format!("there is no file or command named {name}; `whynode --help` lists the commands")
        }
        _ => format!("cannot read {name}: {error}"),
    })
}

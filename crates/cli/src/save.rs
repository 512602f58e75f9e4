//! Writing files. Each appears whole or not at all, and none takes the place of a file that whynode did not make.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::{CommandFailure, Result};

/// How much of an existing file is read to tell whether whynode made it.
const OPENING_BYTES: u64 = 4096;

/// Writes a file where there is none yet.
pub(crate) fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let written = draft(path, contents).and_then(|draft| Ok(draft.persist_noclobber(path)?));
    written.map(drop).map_err(|error| unwritable(path, &error))
}

/// Refuses paths that [`create`] would, so that a command with several files to write can stop before the first.
pub(crate) fn ensure_free(paths: &[PathBuf]) -> Result<()> {
    let mut seen = HashSet::new();
    for path in paths {
        if !seen.insert(path) {
            return Err(CommandFailure::Other(format!("two files would be written to {}: rename one", path.display())));
        }
        if path.symlink_metadata().is_ok() {
            return Err(unwritable(path, &io::ErrorKind::AlreadyExists.into()));
        }
    }
    Ok(())
}

/// As [`create`], but replaces an empty file, or one whose opening text `is_ours` recognises.
pub(crate) fn create_or_renew(path: &Path, contents: &[u8], is_ours: fn(&str) -> bool) -> Result<()> {
    // A link stays a link, to the renewed file.
    match fs::canonicalize(path) {
        Ok(target) => renew(&target, contents, is_ours).map_err(|error| unwritable(path, &error)),
        Err(_) => create(path, contents),
    }
}

fn renew(path: &Path, contents: &[u8], is_ours: fn(&str) -> bool) -> io::Result<()> {
    let old = fs::metadata(path)?;
    if !old.is_file() || (old.len() > 0 && !is_ours(&opening(path)?)) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    let draft = draft(path, contents)?;
    draft.as_file().set_permissions(old.permissions())?;
    draft.persist(path)?;
    Ok(())
}

fn opening(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The contents in a temporary file. It lies beside `path`, as a rename cannot leave its file system.
fn draft(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // Opened as any new file is, so that the umask decides who may read it.
    let mut draft = Builder::new().prefix(".whynode-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn unwritable(path: &Path, error: &io::Error) -> CommandFailure {
    let path = path.display();
    CommandFailure::Other(match error.kind() {
        io::ErrorKind::AlreadyExists => format!("{path} exists, and is left as it is: give another name, or remove it"),
        _ => format!("cannot write {path}: {error}"),
    })
}

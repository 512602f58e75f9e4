//! Archives, folders and series: they are read as streams, with a line of progress on a terminal.

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use whynode_engine::{Archive, ArchiveReader};

use crate::source::{Source, unreadable};
use crate::{Result, progress};

pub(crate) fn read(sources: Vec<Source>) -> Result<Archive> {
    let size = |source: &Source| match source {
        Source::File(path) => fs::metadata(path).ok().map(|file| file.len()),
        Source::Folder(_) | Source::Stream { .. } => None,
    };
    let total = sources.iter().filter_map(size).sum();
    let mut progress = progress::of_archive;
    let mut reader = ArchiveReader::new(total, &mut progress);
    for source in sources {
        let name = source.path();
        match source {
            Source::File(path) => {
                let file = fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
                reader.add(&name, file.metadata().ok().as_ref().and_then(modified), file)?;
            }
            Source::Folder(path) => {
                fs::read_dir(&path).map_err(|error| unreadable(&name, &error))?;
                for path in list(&mut reader, path)? {
                    match open(&path) {
                        Ok((file, modified)) => reader.add_member(&member(&path), modified, file)?,
                        Err(error) => reader.add_unreadable(&member(&path), error),
                    }
                }
            }
            Source::Stream { opening, rest, .. } => {
                reader.add_stream(&name, seconds(SystemTime::now()), opening.as_slice().chain(rest))?;
            }
        }
    }
    Ok(reader.finish()?)
}

/// The files of a folder that are worth reading. It follows no link, and gives nothing but plain files.
fn list(reader: &mut ArchiveReader, root: PathBuf) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![root], Vec::new());
    while let Some(folder) = folders.pop() {
        let mut entries: Vec<fs::DirEntry> =
            fs::read_dir(&folder).and_then(Iterator::collect).unwrap_or_else(|error| {
                reader.add_unreadable(&member(&folder), error);
                Vec::new()
            });
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let (path, kind) = (entry.path(), entry.file_type());
            let name = member(&path);
            if kind.as_ref().is_ok_and(fs::FileType::is_file) && ArchiveReader::wants(&name) {
                reader.expect(entry.metadata().map_or(0, |file| file.len()));
                files.push(path);
                continue;
            }
            let target =
                if kind.as_ref().is_ok_and(fs::FileType::is_symlink) { fs::read_link(&path).ok() } else { None };
            reader.pass_over(&name, target.as_deref().and_then(Path::to_str))?;
            if kind.is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            }
        }
    }
    Ok(files)
}

fn open(path: &Path) -> io::Result<(fs::File, Option<i64>)> {
    let file = fs::File::open(path)?;
    let modified = modified(&file.metadata()?);
    Ok((file, modified))
}

fn member(path: &Path) -> String {
    path.display().to_string().replace(MAIN_SEPARATOR, "/")
}

fn modified(file: &Metadata) -> Option<i64> {
    seconds(file.modified().ok()?)
}

pub(crate) fn seconds(time: SystemTime) -> Option<i64> {
    time.duration_since(UNIX_EPOCH).ok()?.as_secs().try_into().ok()
}

//! The files in `cases/`, read and written back.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Answer, Result, cluster, md5};

/// One file of cases.
pub struct Book {
    path: PathBuf,
    preface: Vec<String>,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    cluster: Vec<String>,
    pub recordings: Vec<Recording>,
}

pub struct Recording {
    /// As `crm_simulate --version` gives it.
    pub release: String,
    /// Of the CIB that the simulator was given. Empty until it has been asked.
    fingerprint: String,
    pub answer: Answer,
}

impl Book {
    /// Every file in a folder, by name.
    pub fn all_in(folder: &Path) -> Result<Vec<Book>> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
        paths.sort();
        paths.into_iter().map(Book::read).collect()
    }

    fn read(path: PathBuf) -> Result<Book> {
        let text = fs::read_to_string(&path)?;
        let mut book = Book { path, preface: Vec::new(), cases: Vec::new() };
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if let Some(name) = line.strip_prefix("== ") {
                book.cases.push(Case { name: name.into(), cluster: Vec::new(), recordings: Vec::new() });
            } else if let Some(case) = book.cases.last_mut() {
                case.read(line);
            } else {
                book.preface.push(line.into());
            }
        }
        Ok(book)
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn save(&self) -> Result {
        let preface: String = self.preface.iter().map(|line| format!("{line}\n")).collect();
        let cases: String = self.cases.iter().map(|case| format!("\n{case}")).collect();
        Ok(fs::write(&self.path, (preface + &cases).trim_start())?)
    }
}

impl Case {
    fn read(&mut self, line: &str) {
        if let Some(heading) = line.strip_prefix("-- ") {
            let (release, fingerprint) = heading.split_once(" #").unwrap_or((heading, ""));
            let (release, fingerprint) = (release.trim().into(), fingerprint.into());
            self.recordings.push(Recording { release, fingerprint, answer: Answer::default() });
        } else if let Some(recording) = self.recordings.last_mut() {
            recording.answer.lines.push(line.into());
        } else {
            self.cluster.push(line.into());
        }
    }

    /// The cluster as a CIB, in a schema that the release knows.
    pub fn cib(&self, release: &str) -> Result<String> {
        cluster::cib(&self.cluster, release)
    }

    /// Replaces the recording of the same release, or else comes last.
    pub fn keep(&mut self, recording: Recording) {
        match self.recordings.iter_mut().find(|old| old.release == recording.release) {
            Some(old) => *old = recording,
            None => self.recordings.push(recording),
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "== {}", self.name)?;
        self.cluster.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        for recording in &self.recordings {
            writeln!(f, "-- {} #{}", recording.release, recording.fingerprint)?;
            recording.answer.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

impl Recording {
    pub fn new(release: &str, cib: &str, answer: Answer) -> Recording {
        Recording { release: release.into(), fingerprint: fingerprint(cib), answer }
    }

    /// False if the cluster was edited after it was recorded.
    pub fn is_of(&self, cib: &str) -> bool {
        self.fingerprint == fingerprint(cib)
    }
}

fn fingerprint(cib: &str) -> String {
    md5(cib)[..6].into()
}

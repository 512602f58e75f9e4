//! Writes an archive in the layout of a crm_report.
//!
//! A path can name a customer or a case, so none is copied: each is made of a node's name and of the tools' own words.

use std::collections::HashMap;
use std::io::{self, Write};

use base::words::is_among;
use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;

use super::layout::{self, GIVEN, Role};
use super::{Companion, CompanionKind, LogFile, State, StateKind, file_name};

/// What the name of a log may be made of, beside a number or a date.
const LOG_WORDS: &[&str] = &[
    "cluster", "corosync", "daemon", "debug", "extract", "ha", "journal", "log", "messages", "pacemaker", "sbd",
    "syslog", "txt",
];

/// A `.tar.gz` file in the making.
pub struct Export {
    tar: tar::Builder<GzEncoder<Vec<u8>>>,
    members: Vec<String>,
    /// How often each path has been asked for.
    uses: HashMap<String, usize>,
}

impl Default for Export {
    fn default() -> Export {
        let tar = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::default()));
        Export { tar, members: Vec::new(), uses: HashMap::new() }
    }
}

impl Export {
    /// A scheduler input is packed as Pacemaker packs it, so that crm_simulate reads it.
    pub fn add_state(&mut self, state: &State, node: Option<&str>, text: &str) -> io::Result<()> {
        let series = match state.kind {
            StateKind::Input => "input",
            StateKind::Warn => "warn",
            StateKind::Error => "error",
            StateKind::Live | StateKind::Stored => {
                let name = if state.file_name() == "cib.xml.live" { "cib.xml.live" } else { "cib.xml" };
                return self.add(node, name, state.time, text.as_bytes());
            }
        };
        let mut packer = BzEncoder::new(Vec::new(), bzip2::Compression::new(5));
        packer.write_all(text.as_bytes())?;
        let number = state.number.unwrap_or(self.members.len() as u32);
        self.add(node, &format!("pengine/pe-{series}-{number}.bz2"), state.time, &packer.finish()?)
    }

    pub fn add_log(&mut self, log: &LogFile, node: Option<&str>, text: &str) -> io::Result<()> {
        let name = layout::without_packing(file_name(&log.member)).0;
        let is_plain = |word: &str| is_among(word, LOG_WORDS) || (word.len() <= 8 && word.parse::<u32>().is_ok());
        let is_kept = name.split(['.', '-', '_']).all(is_plain) && Role::of(name) == Some(Role::Log);
        self.add(node, if is_kept { name } else { "cluster-log.txt" }, log.modified, text.as_bytes())
    }

    pub fn add_companion(&mut self, companion: &Companion, node: Option<&str>, text: &str) -> io::Result<()> {
        let given = format!("{GIVEN}{}.txt", self.members.len());
        let name = match companion.kind {
            CompanionKind::Corosync => "corosync.conf",
            CompanionKind::Sbd => "sbd",
            CompanionKind::Listing => "cib.txt",
            CompanionKind::Status => "crm_mon.txt",
            CompanionKind::Given => &given,
        };
        self.add(node, name, companion.modified, text.as_bytes())
    }

    pub fn add_release(&mut self, release: base::release::Release) -> io::Result<()> {
        self.add(None, "sysinfo.txt", None, format!("Pacemaker {release}\n").as_bytes())
    }

    pub fn add_zone(&mut self, zone: &str) -> io::Result<()> {
        self.add(None, "timezone", None, format!("{zone}\n").as_bytes())
    }

    /// The file, and the paths in it.
    pub fn finish(self) -> io::Result<(Vec<u8>, Vec<String>)> {
        Ok((self.tar.into_inner()?.finish()?, self.members))
    }

    fn add(&mut self, node: Option<&str>, name: &str, modified: Option<i64>, bytes: &[u8]) -> io::Result<()> {
        let is_folder_name = |node: &&str| {
            node.starts_with(char::is_alphanumeric) && node.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
        };
        let path = node.filter(is_folder_name).map_or_else(|| name.to_owned(), |node| format!("{node}/{name}"));
        let uses = self.uses.entry(path.clone()).or_default();
        *uses += 1;
        let path = if *uses == 1 { format!("report/{path}") } else { format!("report/more-{uses}/{path}") };
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(modified.and_then(|seconds| seconds.try_into().ok()).unwrap_or_default());
        self.tar.append_data(&mut header, &path, bytes)?;
        self.members.push(path);
        Ok(())
    }
}

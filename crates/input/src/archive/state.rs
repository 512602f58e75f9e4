//! One recorded state of the cluster. It stays packed, and only its opening tag is read to place it in the series.

use std::fmt;
use std::io::{Read, Write};

use base::diagnostic::Diagnostic;
use base::limits::INPUT_BYTES;
use base::span::FileId;
use base::words::split_digits;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Fault, Member, file_name, layout};
use crate::codec::Codec;
use crate::element::Element;
use crate::{decode, xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StateKind {
    Input,
    Warn,
    Error,
    /// The CIB with its status, as it was when the archive was made.
    Live,
    /// A CIB without a status, as Pacemaker keeps it on disk. It counts only where there is nothing else.
    Stored,
}

/// The version of a CIB. `num_updates` starts again with each `epoch`, and when the whole cluster does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Epoch {
    pub admin_epoch: u64,
    pub epoch: u64,
    pub num_updates: u64,
}

#[derive(Clone)]
pub struct State {
    /// Its path in the archive.
    pub member: String,
    /// The node that it was collected from.
    pub node: Option<String>,
    pub kind: StateKind,
    /// The number in the name of a scheduler input.
    pub number: Option<u32>,
    /// In seconds since 1970: its `execution-date`, or else when the file was written.
    pub time: Option<i64>,
    /// The file's time is lost, so `time` is that of the latest operation in it, which may be much earlier.
    pub is_time_estimated: bool,
    pub epoch: Epoch,
    pub dc_uuid: Option<String>,
    pub(super) modified: Option<i64>,
    pub(super) standing: Standing,
    pub(super) has_quorum: bool,
    pub(super) dating: Dating,
    pub(super) packed: Vec<u8>,
}

/// Why a file is taken for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// The user named it.
    Given,
    /// It has the name that a tool gives one.
    Named,
    /// It lay in a folder or an archive, and holds a CIB.
    Guessed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dating {
    ExecutionDate,
    /// By the file's time, which copying may have lost.
    File {
        latest_operation: Option<i64>,
    },
}

/// Shows no content, which may hold passwords.
impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("member", &self.member).field("time", &self.time).finish_non_exhaustive()
    }
}

/// More than the opening tag of any CIB that Pacemaker writes.
const HEAD_BYTES: u64 = 2048;

impl State {
    /// It is unpacked anew each time. The error points at the start of file 0.
    pub fn text(&self) -> Result<String, Diagnostic> {
        decode(self.packed.clone(), FileId::default())
    }

    /// The text, if its XML can be read too.
    pub fn sound_text(&self) -> Result<String, Diagnostic> {
        let text = self.text()?;
        crate::load(&[&text])?;
        Ok(text)
    }

    pub fn file_name(&self) -> &str {
        file_name(&self.member)
    }

    pub fn is_scheduler_input(&self) -> bool {
        self.kind < StateKind::Live
    }

    /// Sets `unpacked_bytes` if it has to unpack more than the opening tag, even if it then fails.
    pub(super) fn read(
        member: &Member,
        standing: Standing,
        bytes: &[u8],
        unpacked_bytes: &mut usize,
    ) -> Result<State, Fault> {
        if bytes.len() > INPUT_BYTES.most {
            return Err(Fault::Past(INPUT_BYTES));
        }
        let codec = Codec::of(bytes);
        let head = codec.map(|codec| head(codec, bytes)).transpose()?;
        let dated = head.and_then(|head| opening_tag(&head)).filter(|tag| execution_date(tag).is_some());
        let (tag, text) = if let Some(tag) = dated {
            (tag, String::new())
        } else {
            let text = decode(bytes, FileId::default());
            if codec.is_some() {
                *unpacked_bytes = text.as_ref().map_or(INPUT_BYTES.most, String::len);
            }
            let text = text.map_err(|refusal| Fault::Refused(refusal.message))?;
            let tag = opening_tag(&text).ok_or(Fault::NoCib)?;
            text.rfind("</cib").ok_or(Fault::CutShort)?;
            (tag, text)
        };
        let date = execution_date(&tag);
        let series = layout::scheduler_input(file_name(&member.name));
        let kind = match series {
            Some((kind, _)) => kind,
            None if date.is_some() => StateKind::Input,
            None if text.contains("<node_state") => StateKind::Live,
            None => StateKind::Stored,
        };
        let count = |name| tag.get(name).and_then(|value| value.parse().ok()).unwrap_or_default();
        let dating = match date {
            Some(_) => Dating::ExecutionDate,
            None => Dating::File { latest_operation: values_of(&text, " last-rc-change=\"").filter_map(seconds).max() },
        };
        Ok(State {
            member: member.name.clone(),
            node: None,
            kind,
            number: series.map(|(_, number)| number),
            time: date.or(member.modified),
            is_time_estimated: false,
            epoch: Epoch {
                admin_epoch: count("admin_epoch"),
                epoch: count("epoch"),
                num_updates: count("num_updates"),
            },
            dc_uuid: tag.get("dc-uuid").map(str::to_owned),
            modified: member.modified,
            standing,
            has_quorum: matches!(tag.get("have-quorum"), Some("1" | "true")),
            dating,
            packed: if codec.is_some() { bytes.to_vec() } else { pack(bytes)? },
        })
    }

    pub fn folder(&self) -> &str {
        self.member.rsplit_once('/').unwrap_or_default().0
    }

    pub(super) fn latest_operation(&self) -> Option<i64> {
        match self.dating {
            Dating::File { latest_operation } => latest_operation,
            Dating::ExecutionDate => None,
        }
    }

    /// Whether the node with this id is a member of the cluster.
    pub(super) fn has_member(&self, id: &str) -> bool {
        let root = self.text().and_then(|text| xml::parse(&text, FileId::default()));
        let is_member = |node: &Element| node.id() == id && !matches!(node.get("in_ccm"), None | Some("false" | "0"));
        root.is_ok_and(|root| root.child("status").is_some_and(|it| it.children_named("node_state").any(is_member)))
    }

    /// The nodes that it names, each perhaps several times.
    pub(super) fn nodes(&self) -> Vec<String> {
        self.text().map(|text| values_of(&text, " uname=\"").map(str::to_owned).collect()).unwrap_or_default()
    }
}

fn head(codec: Codec, mut packed: &[u8]) -> Result<String, Fault> {
    let mut head = Vec::new();
    codec.decoder(&mut packed).take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(String::from_utf8_lossy(&head).into_owned())
}

fn pack(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes)?;
    let mut packed = encoder.finish()?;
    packed.shrink_to_fit();
    Ok(packed)
}

fn opening_tag(text: &str) -> Option<Element> {
    let is_root =
        |&(at, name): &(usize, &str)| text[at + name.len()..].starts_with(|it: char| it == '>' || it.is_whitespace());
    let tag = &text[text.match_indices("<cib").find(is_root)?.0..];
    xml::parse(&format!("{}/>", tag[..tag.find('>')?].trim_end_matches('/')), FileId::default()).ok()
}

fn execution_date(tag: &Element) -> Option<i64> {
    seconds(tag.get("execution-date")?)
}

fn seconds(text: &str) -> Option<i64> {
    split_digits(text).0.parse().ok().filter(|&seconds| seconds > 0)
}

/// What follows each `opening`, up to the closing quote.
fn values_of<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).filter_map(|rest| Some(rest.split_once('"')?.0))
}

//! Packed files: bzip2, as Pacemaker keeps its inputs, and gzip.

use std::io::{ErrorKind, Read};

use base::diagnostic::Diagnostic;
use base::limits::{BZIP2_BYTES, INPUT_BYTES, Limit, STREAMS};
use base::span::Span;
use crc::{CRC_32_ISO_HDLC, Crc};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

enum Fault {
    EndsEarly,
    Damaged,
    Past(Limit),
}

/// The bytes inside, or the bytes themselves if they are not packed.
pub(crate) fn unpack(mut bytes: Vec<u8>, start: Span) -> Result<Vec<u8>, Diagnostic> {
    // A pe-input file is bzip2 already, and is sometimes packed once more for sending.
    for _ in 0..2 {
        bytes = match *bytes {
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => bunzip2(&bytes).map_err(|fault| fault.refusal("bzip2", start))?,
            [0x1f, 0x8b, ..] => gunzip(&bytes).map_err(|fault| fault.refusal("gzip", start))?,
            _ => break,
        };
    }
    Ok(bytes)
}

impl Fault {
    fn unless_within(limit: Limit, count: usize) -> Result<(), Fault> {
        if count > limit.most { Err(Fault::Past(limit)) } else { Ok(()) }
    }

    fn refusal(self, format: &str, start: Span) -> Diagnostic {
        match self {
            Fault::EndsEarly => crate::cut_short(start, &format!("the {format} data ends early")),
            Fault::Past(limit) => limit.refusal(start),
            Fault::Damaged => Diagnostic::error("damaged-archive", start, format!("the {format} data is damaged"))
                .with_remedy(
                    "Copy the file again, as binary data. Pasting it, or opening it in an editor, damages it.",
                ),
        }
    }
}

fn bunzip2(mut packed: &[u8]) -> Result<Vec<u8>, Fault> {
    // Data that hardly packs is also the slowest to unpack.
    Fault::unless_within(BZIP2_BYTES, packed.len())?;
    let (mut unpacked, mut streams) = (Vec::new(), 0);
    while !packed.is_empty() {
        streams += 1;
        Fault::unless_within(STREAMS, streams)?;
        let room = INPUT_BYTES.most + 1 - unpacked.len();
        let outcome = bzip2::bufread::BzDecoder::new(&mut packed).take(room as u64).read_to_end(&mut unpacked);
        outcome.map_err(
            |error| if error.kind() == ErrorKind::UnexpectedEof { Fault::EndsEarly } else { Fault::Damaged },
        )?;
        Fault::unless_within(INPUT_BYTES, unpacked.len())?;
    }
    Ok(unpacked)
}

/// The frame of RFC 1952 is read here, because flate2's checksum tables alone would take 2% of the page's size budget.
fn gunzip(packed: &[u8]) -> Result<Vec<u8>, Fault> {
    const CHECKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
    let (mut rest, mut unpacked) = (Unread(packed), Vec::new());
    let mut state = InflateState::new_boxed(DataFormat::Raw);
    let mut streams = 0;
    // Members may follow one another, and a tape or a tar file pads the last with zeros.
    while rest.0.iter().any(|&byte| byte != 0) {
        streams += 1;
        Fault::unless_within(STREAMS, streams)?;
        let start = unpacked.len();
        rest.skip_header()?;
        state.reset(DataFormat::Raw);
        rest.inflate_into(&mut unpacked, &mut state)?;
        let [checksum, length] = [rest.array()?, rest.array()?].map(u32::from_le_bytes);
        if checksum != CHECKSUM.checksum(&unpacked[start..]) || length as usize != unpacked.len() - start {
            return Err(Fault::Damaged);
        }
    }
    Ok(unpacked)
}

struct Unread<'a>(&'a [u8]);

impl Unread<'_> {
    fn skip_header(&mut self) -> Result<(), Fault> {
        let [magic @ .., flags] = self.array::<4>()?;
        if magic != GZIP_MAGIC {
            return Err(Fault::Damaged);
        }
        let [has_checksum, has_extra, has_name, has_comment] = [2, 4, 8, 16].map(|bit| flags & bit != 0);
        let _time_and_origin: [u8; 6] = self.array()?;
        if has_extra {
            let length = u16::from_le_bytes(self.array()?);
            self.skip(length.into())?;
        }
        for _ in 0..u8::from(has_name) + u8::from(has_comment) {
            self.skip(memchr::memchr(0, self.0).ok_or(Fault::EndsEarly)? + 1)?;
        }
        self.skip(if has_checksum { 2 } else { 0 })
    }

    fn inflate_into(&mut self, unpacked: &mut Vec<u8>, state: &mut InflateState) -> Result<(), Fault> {
        let mut buffer = [0; 4096];
        loop {
            let step = inflate(state, self.0, &mut buffer, MZFlush::None);
            self.skip(step.bytes_consumed)?;
            Fault::unless_within(INPUT_BYTES, unpacked.len() + step.bytes_written)?;
            unpacked.extend_from_slice(&buffer[..step.bytes_written]);
            match step.status {
                Ok(MZStatus::StreamEnd) => return Ok(()),
                Ok(_) if step.bytes_consumed + step.bytes_written > 0 => {}
                Ok(_) | Err(MZError::Buf) => return Err(Fault::EndsEarly),
                Err(_) => return Err(Fault::Damaged),
            }
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Fault::EndsEarly)?;
        self.0 = rest;
        Ok(*first)
    }

    fn skip(&mut self, count: usize) -> Result<(), Fault> {
        self.0 = self.0.get(count..).ok_or(Fault::EndsEarly)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, GzBuilder};

    use super::*;

    fn gzip(text: &str) -> Vec<u8> {
        let header = GzBuilder::new().filename("cib.xml").comment("from alder").extra([0, 1, 2]);
        let mut encoder = header.write(Vec::new(), Compression::best());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn code(packed: &[u8]) -> &'static str {
        unpack(packed.to_vec(), Span::NOWHERE).unwrap_err().code
    }

    #[test]
    fn gzip_members_are_joined_whatever_their_headers_and_padding() {
        let long = "<nvpair/>".repeat(9000);
        let packed = [gzip("<cib>"), gzip(""), gzip(&long), vec![0; 300]].concat();
        assert_eq!(*unpack(packed, Span::NOWHERE).unwrap(), *format!("<cib>{long}").as_bytes());
    }

    #[test]
    fn every_prefix_of_gzip_is_cut_short() {
        let packed = gzip("<cib><configuration/><status/></cib>");
        for end in 2..packed.len() {
            assert_eq!(code(&packed[..end]), "cut-short", "{end}");
        }
    }

    #[test]
    fn a_wrong_checksum_or_length_or_a_tail_is_damage() {
        let packed = gzip("<cib/>");
        for from_end in [1, 8] {
            let mut damaged = packed.clone();
            damaged[packed.len() - from_end] ^= 1;
            assert_eq!(code(&damaged), "damaged-archive");
        }
        assert_eq!(code(&[&packed, &b"and more"[..]].concat()), "damaged-archive");
    }
}

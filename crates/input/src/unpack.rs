//! Packed files: bzip2, as Pacemaker keeps its inputs, and whatever they were sent in.

use std::io::{ErrorKind, Read};

use base::diagnostic::Diagnostic;
use base::limits::{BZIP2_BYTES, INPUT_BYTES, Limit, STREAMS, WINDOW_BYTES};
use base::span::Span;

use crate::codec::Codec;

enum UnpackFault {
    EndsEarly,
    Damaged,
    Past(Limit),
}

/// The bytes inside, or the bytes themselves if they are not packed.
pub(crate) fn unpack(mut bytes: Vec<u8>, start: Span) -> Result<Vec<u8>, Diagnostic> {
    // A pe-input file is bzip2 already, and is sometimes packed once more for sending.
    for _ in 0..2 {
        let Some(codec) = Codec::of(&bytes) else { break };
        let unpacked = match codec {
            Codec::Bzip2 => bunzip2(&bytes),
            Codec::Gzip => gunzip(&bytes),
            Codec::Xz | Codec::Zstd => {
                let (mut packed, mut unpacked) = (&bytes[..], Vec::new());
                read_stream(codec.decoder(&mut packed), &mut unpacked).map(|()| unpacked)
            }
        };
        bytes = unpacked.map_err(|fault| fault.refusal(codec.name(), start))?;
    }
    Ok(bytes)
}

impl UnpackFault {
    fn unless_within(limit: Limit, count: usize) -> Result<(), UnpackFault> {
        if count > limit.most { Err(UnpackFault::Past(limit)) } else { Ok(()) }
    }

    fn refusal(self, format: &str, start: Span) -> Diagnostic {
        match self {
            UnpackFault::EndsEarly => crate::cut_short(start, &format!("the {format} data ends early")),
            UnpackFault::Past(limit) => limit.refusal(start),
            UnpackFault::Damaged => {
                Diagnostic::error("damaged-archive", start, format!("the {format} data is damaged")).with_remedy(
                    "Copy the file again, as binary data. Pasting it, or opening it in an editor, damages it.",
                )
            }
        }
    }
}

fn bunzip2(mut packed: &[u8]) -> Result<Vec<u8>, UnpackFault> {
    // Data that hardly packs is also the slowest to unpack.
    UnpackFault::unless_within(BZIP2_BYTES, packed.len())?;
    let (mut unpacked, mut streams) = (Vec::new(), 0);
    while !packed.is_empty() {
        streams += 1;
        UnpackFault::unless_within(STREAMS, streams)?;
        read_stream(bzip2::bufread::BzDecoder::new(&mut packed), &mut unpacked)?;
    }
    Ok(unpacked)
}

fn gunzip(mut packed: &[u8]) -> Result<Vec<u8>, UnpackFault> {
    let (mut unpacked, mut streams) = (Vec::new(), 0);
    // Members may follow one another, and a tape or a tar file pads the last with zeros.
    while packed.iter().any(|&byte| byte != 0) {
        streams += 1;
        UnpackFault::unless_within(STREAMS, streams)?;
        if Codec::of(packed) != Some(Codec::Gzip) {
            return Err(UnpackFault::Damaged);
        }
        read_stream(flate2::bufread::GzDecoder::new(&mut packed), &mut unpacked)?;
    }
    Ok(unpacked)
}

fn read_stream(stream: impl Read, unpacked: &mut Vec<u8>) -> Result<(), UnpackFault> {
    let room = INPUT_BYTES.most + 1 - unpacked.len();
    match stream.take(room as u64).read_to_end(unpacked) {
        Ok(_) => UnpackFault::unless_within(INPUT_BYTES, unpacked.len()),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(UnpackFault::EndsEarly),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(UnpackFault::Past(WINDOW_BYTES)),
        Err(_) => Err(UnpackFault::Damaged),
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

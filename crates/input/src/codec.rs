//! The four codecs, each as a stream. One that ends early gives all that it can, and then `UnexpectedEof`.

use std::io::{self, BufRead, ErrorKind, Read};

use base::limits::WINDOW_BYTES;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use xz4rust::{DICT_SIZE_MIN, XzDecoder, XzError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    Bzip2,
    Gzip,
    Xz,
    Zstd,
}

impl Codec {
    /// By the opening bytes.
    pub(crate) fn of(bytes: &[u8]) -> Option<Codec> {
        match bytes {
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Codec::Bzip2),
            [0x1f, 0x8b, ..] => Some(Codec::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Codec::Xz),
            // pzstd opens with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Codec::Zstd),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Codec::Bzip2 => "bzip2",
            Codec::Gzip => "gzip",
            Codec::Xz => "xz",
            Codec::Zstd => "zstd",
        }
    }

    /// Streams that follow one another are joined, as parallel packers write them so.
    pub(crate) fn decoder<'a>(self, packed: &'a mut dyn BufRead) -> Box<dyn Read + 'a> {
        match self {
            Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
            Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Codec::Xz => {
                let decoder = XzDecoder::in_heap_with_alloc_dict_size(DICT_SIZE_MIN, WINDOW_BYTES.most);
                Box::new(Xz { packed, decoder, is_between_streams: true })
            }
            Codec::Zstd => {
                let mut decoder = FrameDecoder::new();
                decoder.set_max_window_size(WINDOW_BYTES.most as u64);
                Box::new(Zstd { packed, decoder, fault: None })
            }
        }
    }
}

/// The library's own reader cannot borrow its source, and stops after the first stream.
struct Xz<'a> {
    packed: &'a mut dyn BufRead,
    decoder: Box<XzDecoder<'static>>,
    is_between_streams: bool,
}

impl Read for Xz<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let packed = self.packed.fill_buf()?;
            if buffer.is_empty() || (self.is_between_streams && packed.is_empty()) {
                return Ok(0);
            }
            if self.is_between_streams && packed[0] == 0 {
                self.packed.consume(1);
                continue;
            }
            let step = match self.decoder.decode(packed, buffer) {
                Ok(step) if step.made_progress() || step.is_end_of_stream() => step,
                Ok(_) | Err(XzError::NeedsLargerInputBuffer) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(XzError::DictionaryTooLarge(_)) => return Err(ErrorKind::OutOfMemory.into()),
                Err(_) => return Err(ErrorKind::InvalidData.into()),
            };
            self.packed.consume(step.input_consumed());
            self.is_between_streams = step.is_end_of_stream();
            if self.is_between_streams {
                self.decoder.reset();
            }
            if step.output_produced() > 0 {
                return Ok(step.output_produced());
            }
        }
    }
}

/// The library's own reader stops after the first frame, and leaves the checksum to its caller.
struct Zstd<'a> {
    packed: &'a mut dyn BufRead,
    decoder: FrameDecoder,
    /// To be told once all that came before it has been read.
    fault: Option<ErrorKind>,
}

/// An empty last block, and room for a checksum. The decoder holds back a window of some megabytes until it meets one.
const ZSTD_ENDING: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

impl Zstd<'_> {
    /// Whether there is more to come.
    fn advance(&mut self) -> io::Result<bool> {
        let result = if self.decoder.is_finished() {
            if self
                .decoder
                .get_checksum_from_data()
                .is_some_and(|it| Some(it) != self.decoder.get_calculated_checksum())
            {
                return Err(ErrorKind::InvalidData.into());
            }
            if self.packed.fill_buf()?.is_empty() {
                return Ok(false);
            }
            self.decoder.reset(&mut *self.packed)
        } else {
            self.decoder.decode_blocks(&mut *self.packed, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
        };
        match result {
            Ok(()) => {}
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut (&mut *self.packed).take(length.into()), &mut io::sink())?;
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Err(ErrorKind::OutOfMemory.into()),
            Err(_) => {
                let is_at_end = self.packed.fill_buf().map_or(true, <[u8]>::is_empty);
                self.fault = Some(if is_at_end { ErrorKind::UnexpectedEof } else { ErrorKind::InvalidData });
                _ = self.decoder.decode_blocks(&ZSTD_ENDING[..], BlockDecodingStrategy::All);
            }
        }
        Ok(true)
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if let Some(fault) = self.fault {
                return Err(fault.into());
            }
            if !self.advance()? {
                return Ok(0);
            }
        }
        self.decoder.read(buffer)
    }
}

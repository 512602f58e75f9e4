//! The engine's archive, for JavaScript. Its files are read a slice at a time, so none is ever held whole.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Array, Function, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use whynode_engine::report::History;
use whynode_engine::{ArchiveReader, Progress};

use crate::{Answer, Session, answer, optional, published, thrown};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A file that is read in slices. In a worker, `read` can be `FileReaderSync` on a slice of a `File`. */
export type ArchiveFile = {
  /** For a file in a folder, its path. */
  name: string,
  size: number,
  /** In milliseconds since 1970. */
  lastModified?: number,
  /** It lay in a folder, and is skipped unless its name is of interest. */
  inFolder?: boolean,
  read: (from: number, to: number) => Uint8Array,
};
/** While reading it counts bytes, and then states. */
export type OnProgress = (phase: "reading" | "states", done: number, total: number) => void;
"#;

/// A report archive, a folder or a series of scheduler inputs. Call `free` when done with it.
#[wasm_bindgen]
pub struct Archive(pub(crate) whynode_engine::Archive);

#[wasm_bindgen]
impl Archive {
    /// Reads the files as one record.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "ArchiveFile[]")] files: &Array,
        #[wasm_bindgen(unchecked_optional_param_type = "OnProgress")] progress: JsValue,
    ) -> Answer<Archive> {
        let mut files: Vec<SlicedFile> = files.iter().map(SlicedFile::new).collect::<Answer<_>>()?;
        files.retain(|file| !file.is_in_folder || ArchiveReader::wants(&file.name));
        let mut progress = listener(progress);
        let mut reader = ArchiveReader::new(files.iter().map(|file| file.size).sum(), &mut progress);
        for file in files {
            let (name, modified) = (file.name.clone(), file.modified);
            if file.is_in_folder {
                reader.add_member(&name, modified, file)
            } else {
                reader.add(&name, modified, file)
            }
            .map_err(thrown)?;
        }
        reader.finish().map(Archive).map_err(thrown)
    }

    /// Whether these files are for an `Archive`, and not for a `Session`.
    pub fn opens(#[wasm_bindgen(unchecked_param_type = "ArchiveFile[]")] files: &Array) -> Answer<bool> {
        let files: Vec<SlicedFile> = files.iter().map(SlicedFile::new).collect::<Answer<_>>()?;
        let (inputs, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|it| whynode_engine::is_scheduler_input(&it.name));
        let is_archive = |file: SlicedFile| {
            let mut opening = Vec::new();
            file.is_in_folder
                || (file.take(whynode_engine::Archive::OPENING_BYTES as u64).read_to_end(&mut opening).is_ok()
                    && whynode_engine::Archive::opens(&opening))
        };
        Ok(inputs.len() > 1 || others.into_iter().any(is_archive))
    }

    /// The paths of the states, in order of time.
    pub fn states(&self) -> Vec<String> {
        self.0.states().map(str::to_owned).collect()
    }

    /// A warning for each member that could not be read.
    #[wasm_bindgen(unchecked_return_type = "Finding[]")]
    pub fn findings(&self) -> Answer {
        published(&self.0.findings())
    }

    /// The state in force at a local time, or the one with that path, or else the latest, as files for a `Session`.
    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn snapshot(
        &self,
        at: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
    ) -> Answer {
        answer(self.0.snapshot(at.as_deref(), &optional(options)?))
    }

    /// What happened, folded into incidents, with a lane for each node and service.
    #[wasm_bindgen(unchecked_return_type = "Chronicle")]
    pub fn chronicle(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "ChronicleQuery")] query: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "OnProgress")] progress: JsValue,
    ) -> Answer {
        answer(self.0.chronicle(&optional(query)?, &optional(options)?, &mut listener(progress)))
    }

    /// The chronicle, as a file for a post-mortem.
    #[wasm_bindgen(js_name = exportChronicle)]
    pub fn export_chronicle(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Format")] format: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ChronicleQuery")] query: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "OnProgress")] progress: JsValue,
    ) -> Answer<String> {
        let (format, query, options) = (crate::request(format)?, optional(query)?, optional(options)?);
        self.0.export_chronicle(format, &query, &options, &mut listener(progress)).map_err(thrown)
    }

    /// What was understood of the logs between two times, in seconds since 1970 and both included.
    #[wasm_bindgen(js_name = logLines, unchecked_return_type = "LogEntry[]")]
    pub fn log_lines(
        &self,
        from: f64,
        to: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
    ) -> Answer {
        answer(self.0.log_lines(from as i64, to as i64, &optional(options)?))
    }

    /// The same state, opened. Its notices begin with those of the snapshot.
    pub fn session(
        &self,
        at: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
    ) -> Answer<Session> {
        let options = optional(options)?;
        let snapshot = self.0.snapshot(at.as_deref(), &options).map_err(thrown)?;
        whynode_engine::Session::of_snapshot(&snapshot, &options).map(Session).map_err(thrown)
    }

    /// A small archive that tells the same story. Its `bytes` are a `.tar.gz` file.
    #[wasm_bindgen(unchecked_return_type = "ArchiveRedaction & { bytes: Uint8Array<ArrayBuffer> }")]
    pub fn redact(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<RedactOptions>")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "OnProgress")] progress: JsValue,
    ) -> Answer {
        let redaction = self.0.redact(&optional(options)?, &mut listener(progress)).map_err(thrown)?;
        let result = published(&redaction)?;
        Reflect::set(&result, &"bytes".into(), &Uint8Array::from(redaction.bytes.as_slice()))?;
        Ok(result)
    }

    /// What changed from each state to the next, or only on the way to one. A place's file is a position in `states`.
    #[wasm_bindgen(unchecked_return_type = "History")]
    pub fn diff(
        &self,
        at: Option<String>,
        resource: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "OnProgress")] progress: JsValue,
    ) -> Answer {
        let (options, mut transitions) = (optional(options)?, Vec::new());
        let mut take = |transition| transitions.push(transition);
        self.0
            .diff(at.as_deref(), resource.as_deref(), &options, &mut listener(progress), &mut take)
            .map_err(thrown)?;
        published(&History { transitions })
    }
}

/// Calls an `OnProgress`, if there is one, at most ten times a second.
pub(crate) fn listener(callback: JsValue) -> impl FnMut(Progress) {
    let (callback, mut due) = (callback.dyn_into::<Function>().ok(), 0.0);
    move |progress| {
        let now = js_sys::Date::now();
        let Some(callback) = callback.as_ref().filter(|_| now >= due) else { return };
        due = now + 100.0;
        let (phase, done, total) = match progress {
            Progress::Reading { done, total } => ("reading", done, total),
            Progress::States { done, total } => ("states", done, total),
        };
        _ = callback.call3(&JsValue::NULL, &phase.into(), &(done as f64).into(), &(total as f64).into());
    }
}

/// An `ArchiveFile`. It keeps its last slice across seeks, of which a zip file makes one for each member.
struct SlicedFile {
    file: JsValue,
    read: Function,
    name: String,
    size: u64,
    modified: Option<i64>,
    is_in_folder: bool,
    position: u64,
    slice_start: u64,
    slice: Vec<u8>,
}

impl SlicedFile {
    const SLICE_BYTES: u64 = 1 << 20;

    fn new(file: JsValue) -> Answer<SlicedFile> {
        let field = |name: &str| Reflect::get(&file, &name.into());
        let misuse = || js_sys::TypeError::new("an archive's file needs a size and a read function");
        Ok(SlicedFile {
            read: field("read")?.dyn_into().map_err(|_| misuse())?,
            name: field("name")?.as_string().unwrap_or_default(),
            size: field("size")?.as_f64().ok_or_else(misuse)? as u64,
            modified: field("lastModified")?.as_f64().map(|milliseconds| (milliseconds / 1000.0) as i64),
            is_in_folder: field("inFolder")?.is_truthy(),
            position: 0,
            slice_start: 0,
            slice: Vec::new(),
            file,
        })
    }
}

impl Read for SlicedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !(self.slice_start..self.slice_start + self.slice.len() as u64).contains(&self.position) {
            let end = self.size.min(self.position + SlicedFile::SLICE_BYTES);
            let slice = self.read.call2(&self.file, &(self.position as f64).into(), &(end as f64).into());
            let slice: Uint8Array = slice.and_then(JsCast::dyn_into).map_err(|_| io::ErrorKind::UnexpectedEof)?;
            (self.slice_start, self.slice) = (self.position, slice.to_vec());
        }
        let count = (&self.slice[(self.position - self.slice_start) as usize..]).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SlicedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

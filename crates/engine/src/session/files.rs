//! From files to a cluster, and what can be asked of files without one.

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::Input;
use input::requirement_file::{self, Entry};
use report::{File, Locator, Options, Refusal};

use super::pacemaker::Pacemaker;
use super::swarm::Swarm;
use super::{AnyCluster, refusal};

pub(super) fn read(files: Vec<File>, options: &Options, locator: &mut Locator) -> Result<AnyCluster, Diagnostic> {
    decode_all(files, locator)?;
    let texts: Vec<&str> = locator.texts().collect();
    Ok(match input::load(&texts)? {
        Input::Pacemaker(input) => AnyCluster::Pacemaker(Box::new(Pacemaker::open(input, options)?)),
        Input::Swarm(sources, notices) => {
            let names: Vec<&str> = (0..texts.len()).map(|file| locator.name(file)).collect();
            AnyCluster::Swarm(Box::new(Swarm::open(&sources, &names, notices, options)?))
        }
    })
}

/// A file without any is refused, or the built-in ones would pass in their place.
pub(super) fn requirements(locator: &Locator) -> Vec<Entry> {
    let mut all = Vec::new();
    for (file, text) in (0..).map(FileId).zip(locator.texts()) {
        let Some(entries) = requirement_file::read(text, file) else { continue };
        if entries.is_empty() {
            let message = "every requirement in this file is commented out";
            let error = Diagnostic::error("bad-requirement", Span::new(file, 0..0), message);
            all.push(Err(error.with_remedy("Take a `#` away, or leave the file out to test the built-in ones.")));
        }
        all.extend(entries);
    }
    all
}

/// The refusal of the files themselves.
pub(super) fn unreadable(locator: &Locator, diagnostic: &Diagnostic) -> Refusal {
    let texts: Vec<&str> = locator.texts().collect();
    let variables = match diagnostic.code.starts_with("swarm-").then(|| input::load(&texts)) {
        Some(Ok(Input::Swarm(sources, _))) => swarm::read::variables(&sources),
        _ => Vec::new(),
    };
    Refusal { variables: variables.into_iter().map(String::from).collect(), ..refusal(locator, diagnostic) }
}

fn decode_all(files: Vec<File>, locator: &mut Locator) -> Result<(), Diagnostic> {
    for (id, file) in (0..).map(FileId).zip(files) {
        let text = input::decode(file.bytes, id).inspect_err(|_| locator.add(&file.name, String::new()))?;
        locator.add(&file.name, text);
    }
    Ok(())
}

/// A file's text, unpacked and decoded. It is the text that places point into.
pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<String, Refusal> {
    input::decode(bytes, FileId::default()).map_err(|error| refusal(&Locator::default(), &error))
}

//! `--stack NAME`, and `--stack NAME=FILE`.

use whynode_engine::report::{Options, StackFile};

use crate::args::StackArg;
use crate::source::{self, Source};
use crate::{CommandFailure, Result};

pub(crate) fn name_files(stacks: &[StackArg]) -> bool {
    stacks.iter().any(|stack| stack.file.is_some())
}

/// The sources with the stacks' files after them, and the options with the stacks' names.
pub(crate) fn add(stacks: &[StackArg], mut sources: Vec<Source>, options: &Options) -> Result<(Vec<Source>, Options)> {
    let (given, mut options) = (sources.len(), options.clone());
    for StackArg { name, file } in stacks {
        let Some(path) = file else {
            if options.stack.replace(name.clone()).is_some_and(|earlier| earlier != *name) {
                return Err(CommandFailure::Other("several stacks each need their file: --stack NAME=FILE".to_owned()));
            }
            continue;
        };
        let known = sources[..given].iter().position(|known| matches!(known, Source::File(own) if own == path));
        if known.is_none() {
            sources.extend(source::named(std::slice::from_ref(path))?);
        }
        let file = known.unwrap_or(sources.len() - 1);
        options.stacks.push(StackFile { name: name.clone(), file });
    }
    Ok((sources, options))
}

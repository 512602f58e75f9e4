//! `--stack NAME`, and `--stack NAME=FILE`.

use std::path::PathBuf;
use std::str::FromStr;

use whynode_engine::report::{Options, StackFile};

use crate::source::{self, Source};
use crate::{CommandFailure, Result};

#[derive(Clone, Debug)]
pub(crate) struct StackArg {
    name: String,
    file: Option<PathBuf>,
}

impl FromStr for StackArg {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<StackArg, &'static str> {
        match text.split_once('=') {
            Some(("", _) | (_, "")) => Err("write the stack's name and its file, as in shop=shop.yml"),
            Some((name, file)) => Ok(StackArg { name: name.to_owned(), file: Some(file.into()) }),
            None => Ok(StackArg { name: text.to_owned(), file: None }),
        }
    }
}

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

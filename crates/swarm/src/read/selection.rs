//! The services that an operand such as `$(docker service ls -q)` stands for.

use base::Text;

use crate::model::service::Service;

#[derive(Default)]
pub(super) struct Selection {
    stack: Option<Text>,
    /// A name has to begin with one of these, if there are any.
    prefixes: Vec<Text>,
}

impl Selection {
    /// `None` if the word is no such listing, or has a filter that cannot be judged here.
    pub(super) fn parse(word: &str) -> Option<Selection> {
        let command = word.strip_prefix("$(")?.strip_suffix(')')?;
        if command.contains(['$', '|', ';', '&', '`', '<', '>']) {
            return None;
        }
        let mut words = command.split_whitespace().skip_while(|&word| word == "sudo");
        let is_of_stack = match (words.next()?, words.next()?, words.next()?) {
            ("docker", "service", "ls" | "list") => false,
            ("docker", "stack", "services") => true,
            _ => return None,
        };
        let (mut selection, mut is_quiet) = (Selection::default(), false);
        while let Some(word) = words.next() {
            is_quiet |= matches!(word, "-q" | "--quiet" | "-qf");
            let filter = match word {
                "-q" | "--quiet" => continue,
                "-f" | "-qf" | "--filter" => words.next()?,
                _ if is_of_stack && selection.stack.is_none() && !word.starts_with('-') => {
                    selection.stack = Some(unquoted(word).into());
                    continue;
                }
                _ => word.strip_prefix("--filter=")?,
            };
            selection.prefixes.push(unquoted(filter).strip_prefix("name=")?.into());
        }
        (is_quiet && is_of_stack == selection.stack.is_some()).then_some(selection)
    }

    /// `None` if that turns on the name of its stack, which is not known.
    pub(super) fn holds(&self, service: &Service) -> Option<bool> {
        if service.lacks_stack_name() && (self.stack.is_some() || !self.prefixes.is_empty()) {
            return None;
        }
        let is_named =
            self.prefixes.is_empty() || self.prefixes.iter().any(|prefix| service.name.starts_with(prefix.as_str()));
        Some(is_named && self.stack.as_deref().is_none_or(|stack| service.belongs_to(stack)))
    }
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

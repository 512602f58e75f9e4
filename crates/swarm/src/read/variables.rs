//! `$NAME` and its kin in a stack file.

use std::collections::{BTreeMap, BTreeSet};

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{DOLLAR_SIGNS, INPUT_BYTES};
use base::shell::name_length;
use base::span::Span;
use input::value::{DataKind, Value};
use rustc_hash::FxHashSet;

/// The values that the user gave, and the uses that the input makes of them.
#[derive(Debug, Default)]
pub(super) struct Variables {
    values: BTreeMap<String, String>,
    /// What a script has set so far.
    pub assigned: BTreeMap<String, String>,
    /// The names among those that a stack file sees when the script deploys it.
    pub exported: BTreeSet<String>,
    /// Its functions, and the values that it tells in full.
    pub script: input::script::Shell,
    pub uses: Vec<VariableUse>,
    dollar_signs: usize,
    bytes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct VariableUse {
    pub name: Text,
    pub lack: Option<Lack>,
    /// The whole text or shell word that it stands in.
    pub span: Span,
}

/// Why it is not known what a `$` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lack {
    /// The variable has neither a value nor a default, and so reads as empty.
    Value,
    /// It is what a command prints, and stays as it is written.
    Output,
}

pub(super) const REQUIRED: &str = "swarm-variable-required";

/// The refusal of a text that cannot be known, if the one at `span` is such.
pub(super) fn unknown_at(uses: &[VariableUse], span: Span) -> Option<Diagnostic> {
    let VariableUse { name, lack, .. } = uses.iter().find(|used| used.span == span && used.lack.is_some())?;
    let (message, remedy) = if *lack == Some(Lack::Value) {
        (format!("the variable {name} has no value, and one is needed here"), value_remedy(name))
    } else {
        let subject = if name.is_empty() { "this".to_owned() } else { format!("the variable {name}") };
        let message = format!("{subject} depends on what `$(...)` prints, and whynode runs no commands");
        (message, "Write the value in its place.".to_owned())
    };
    Some(Diagnostic::error(REQUIRED, span, message).with_remedy(remedy))
}

/// If the refused text holds a variable without a value, the refusal blames that variable.
pub(super) fn blame(uses: &[VariableUse], refusal: Diagnostic) -> Diagnostic {
    match uses.iter().find(|used| used.span == refusal.span && used.lack.is_some()) {
        // Docker would refuse this too, and a value may not be all that it takes.
        Some(VariableUse { name, lack: Some(Lack::Value), span }) => {
            let message = format!("the variable {name} has no value and reads as empty; {}", refusal.message);
            let remedy = refusal.remedy.map(|remedy| format!(" Or else: {remedy}")).unwrap_or_default();
            Diagnostic::error(REQUIRED, *span, message).with_remedy(value_remedy(name) + &remedy)
        }
        _ => unknown_at(uses, refusal.span).unwrap_or(refusal),
    }
}

pub(super) fn value_remedy(name: &str) -> String {
    format!("Give {name} a value. `docker stack deploy` does not read .env files.")
}

impl Variables {
    pub(super) fn new(values: &BTreeMap<String, String>) -> Variables {
        Variables { values: values.clone(), ..Variables::default() }
    }

    /// What a program that the script runs now gets from it.
    pub(super) fn environment(&self) -> BTreeMap<String, String> {
        self.exported.iter().filter_map(|name| Some((name.clone(), self.assigned.get(name)?.clone()))).collect()
    }

    /// Those that the input uses, in order of first use.
    pub(super) fn names(&self) -> Vec<Text> {
        let mut seen = FxHashSet::default();
        let names = self.uses.iter().map(|used| &used.name);
        names.filter(|name| !name.is_empty() && seen.insert(name.as_str())).cloned().collect()
    }

    /// Expands every text in a document. It goes on after a fault, so that all uses are known.
    pub(super) fn expand_all(&mut self, value: &mut Value) -> Result<(), Diagnostic> {
        let mut outcome = Ok(());
        match &mut value.kind {
            DataKind::Text(text) if text.contains('$') => {
                value.kind = DataKind::Expanded(self.expand(text, value.span)?);
            }
            DataKind::List(items) => {
                for item in items {
                    outcome = outcome.and(self.expand_all(item));
                }
            }
            DataKind::Map(entries) => {
                for entry in entries {
                    outcome = outcome.and(self.expand_all(&mut entry.value));
                }
            }
            _ => {}
        }
        outcome
    }

    pub(super) fn count_signs(&mut self, more: usize, span: Span) -> Result<(), Diagnostic> {
        self.dollar_signs += more;
        DOLLAR_SIGNS.check(self.dollar_signs, span)
    }

    fn expand(&mut self, text: &str, span: Span) -> Result<Text, Diagnostic> {
        self.count_signs(text.matches('$').count(), span)?;
        let mut expanded = Text::default();
        // The client forgets a fault if a later variable in the same text is sound.
        let mut fault = None;
        let (mut rest, unclosed) = (text, text.rsplit('}').next().unwrap_or(text).len());
        while let Some((before, after)) = rest.split_once('$') {
            expanded += before;
            rest = after;
            if let Some(after) = after.strip_prefix('$') {
                expanded.push('$');
                rest = after;
            } else if let Some((reference, after)) = reference(after) {
                fault = self.look_up(reference, span).map(|value| expanded += &value).err();
                rest = after;
            } else if after.starts_with('{') && after.len() <= unclosed {
                return Err(stray_dollar(span));
            } else {
                fault = Some(stray_dollar(span));
            }
        }
        fault.map_or(Ok(expanded + rest), Err)
    }

    /// The value of `NAME`, `NAME:-default`, `NAME-default`, `NAME:?error` or `NAME?error`.
    pub(super) fn look_up(&mut self, reference: &str, span: Span) -> Result<Text, Diagnostic> {
        let split = |operator| reference.split_once(operator).map(|(name, rest)| (name, operator, rest));
        let (name, operator, rest) = [":-", "-", ":?", "?"].into_iter().find_map(split).unwrap_or((reference, "", ""));
        let assigned = self.assigned.get(name);
        let value = assigned.or(self.values.get(name)).filter(|value| !(value.is_empty() && operator.starts_with(':')));
        let unset = value.is_none() && !operator.ends_with('-');
        let is_output = assigned.is_some_and(|value| value.contains("$("));
        let lack = if is_output { Some(Lack::Output) } else { unset.then_some(Lack::Value) };
        if assigned.is_none() || lack.is_some() {
            self.uses.push(VariableUse { name: name[..name_length(name)].into(), lack, span });
        }
        if unset && operator.ends_with('?') {
            let message = format!("the variable {name} is required and has no value");
            return Err(Diagnostic::error(REQUIRED, span, message).with_remedy(value_remedy(name)));
        }
        let value = value.map_or(rest, String::as_str);
        self.bytes += value.len();
        INPUT_BYTES.check(self.bytes, span)?;
        Ok(value.into())
    }
}

fn stray_dollar(span: Span) -> Diagnostic {
    Diagnostic::error("swarm-stack-refused", span, "a $ here starts no variable that Docker can read")
        .with_remedy("Write $$ for a dollar sign. Docker knows $V, ${V}, ${V:-x}, ${V-x}, ${V:?x} and ${V?x}.")
}

/// Splits what follows a `$` into a reference and the rest. Even without braces, `$A-b` gives A a default.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{').unwrap_or(text);
    let (name, after) = inner.split_at(name_length(inner));
    let has_operator = after.strip_prefix(':').unwrap_or(after).starts_with(['-', '?']);
    let length = if has_operator && !name.is_empty() { inner.find('}').unwrap_or(inner.len()) } else { name.len() };
    let (reference, rest) = inner.split_at(length);
    let rest = if text.starts_with('{') { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((reference, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Result<Text, &'static str> {
        let values = [("SET".to_owned(), "v".to_owned()), ("EMPTY".to_owned(), String::new())].into();
        Variables::new(&values).expand(text, Span::NOWHERE).map_err(|error| error.code)
    }

    #[test]
    fn a_colon_makes_empty_count_as_unset() {
        assert_eq!(
            expand("$SET ${SET:-d} ${EMPTY:-d} [${EMPTY-d}] ${NONE-d} [$NONE] $$SET").unwrap(),
            "v v d [] d [] $SET"
        );
        assert_eq!(expand("${EMPTY?needed}").unwrap(), "");
        assert_eq!(expand("${EMPTY:?needed}"), Err("swarm-variable-required"));
    }

    #[test]
    fn a_dash_after_a_bare_name_starts_a_default() {
        assert_eq!(expand("$SET-east").unwrap(), "v");
    }

    #[test]
    fn a_lone_dollar_is_refused() {
        for text in ["5$", "$1", "${}", "${SET", "${SET:+x}"] {
            assert_eq!(expand(text), Err("swarm-stack-refused"), "{text}");
        }
    }
}

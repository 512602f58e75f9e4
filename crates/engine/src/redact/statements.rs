//! The values in crmsh and pcs text. Its reader says what each word is, and what it did not read.

use std::collections::BTreeMap;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::privacy::{Setting, is_public, is_public_attribute};
use base::shell::Dialect;
use input::element::Element;
use input::line::is_script_setting;
use input::script_line::program;
use input::shape::{Shape, begins_crmsh_line};
use pacemaker_forms::TextReading;

use super::cib::{judge_tree, redact_between_tags};
use super::edits::Edits;
use super::judge::{Judge, MASK, PARAMETER, UNREAD_LINES, ValuePlace};
use super::remainder::redact_assignment;
use super::words::{Word, commands, extent, written};

/// What the reader took from some bytes: by their start, their end and what replaces them.
type Taken = BTreeMap<usize, (usize, Option<String>)>;

/// One form's text.
pub(super) struct Form<'a> {
    pub shape: Shape,
    pub text: &'a str,
    /// The same before wrapped lines were joined.
    pub line_starts: String,
}

/// `reading` is of all the `forms` together.
pub(super) fn redact(
    reading: TextReading,
    forms: &[Form<'_>],
    judge: &mut Judge,
    edits: &mut Edits,
) -> Result<(), Diagnostic> {
    let mut taken = Taken::new();
    for root in reading.left_out.iter().chain([&reading.root]) {
        take_tree(root, judge, &mut taken);
    }
    let unread = reading.diagnostics.iter().filter(|it| it.code == "unread-line").map(|it| (UNREAD_LINES, it.span));
    let unfounded = reading.presupposed.iter().filter(|(name, _)| !judge.is_defined(name));
    let unread = unread.chain(unfounded.map(|(_, span)| (UNREAD_LINES, *span)));
    let mut passed: Vec<(Range<usize>, &str)> =
        unread.chain(reading.ignored).map(|(name, span)| (span.bytes(), name)).collect();
    passed.sort_by_key(|(bytes, _)| bytes.start);
    let mut statements = Statements { text: "", line_starts: "", taken, passed, judge, edits };
    for Form { shape, text, line_starts } in forms.iter().filter(|form| form.shape != Shape::PcsConfig) {
        (statements.text, statements.line_starts) = (text, line_starts);
        let dialect = if *shape == Shape::Crmsh { Dialect::Crmsh } else { Dialect::Pcs };
        let mut commands = commands(text, dialect, statements.judge, statements.edits)?.into_iter().peekable();
        while let Some(mut words) = commands.next() {
            let Some(keyword) = words
                .iter()
                .take(3)
                .position(|word| word.text == "xml")
                .filter(|&at| (at == 0 || words[at - 1].text == "configure") && words.len() > at + 2)
            else {
                statements.command(&words);
                continue;
            };
            while let Some(rest) = commands.next_if(|next| *shape == Shape::Crmsh && !begins_crmsh_line(&next[0].text))
            {
                words.extend(rest);
            }
            redact_between_tags(text, extent(&words[keyword + 1..]), statements.judge, statements.edits);
        }
    }
    statements.finish();
    Ok(())
}

fn take_tree(root: &Element, judge: &mut Judge, taken: &mut Taken) {
    let mut take = |bytes: Range<usize>, new: Option<String>| {
        if new.is_some() || !taken.contains_key(&bytes.start) {
            taken.insert(bytes.start, (bytes.end, new));
        }
    };
    judge_tree(root, judge, &mut |element, attribute, new| {
        // What the form only implies has the place of its whole element.
        if !attribute.span.is_nowhere() && (new.is_some() || attribute.span != element.span) {
            take(attribute.span.bytes(), new);
        }
    });
    // To crmsh, a word by itself among the parameters is a name. More often it is the rest of the value before it.
    for pair in root.descendants().filter(|it| it.name == "nvpair" && it.get("value").or(it.get("id-ref")).is_none()) {
        let is_written = pair.attribute("name").is_some_and(|name| name.span == pair.span);
        if is_written {
            take(pair.span.bytes(), judge.value(ValuePlace::Field, "words", pair.get("name").unwrap_or_default()));
        }
    }
}

struct Statements<'a> {
    text: &'a str,
    /// The same before wrapped lines were joined.
    line_starts: &'a str,
    taken: Taken,
    /// What the reader passed over, in order, with its name.
    passed: Vec<(Range<usize>, &'a str)>,
    judge: &'a mut Judge,
    edits: &'a mut Edits,
}

impl Statements<'_> {
    /// Finds what the reader does not tell of: the values that a later command replaces, and the shell's part.
    fn command(&mut self, words: &[Word]) {
        let whole = extent(words);
        if is_script_setting(&self.text[whole.clone()])
            && redact_assignment(self.text, whole.clone(), self.judge, self.edits)
        {
            return self.passed.retain(|(bytes, _)| !whole.contains(&bytes.start));
        }
        let is_pcs = words.iter().any(|word| program(&word.text) == "pcs");
        let is_constraint = words.iter().take(5).any(|word| CONSTRAINT_VERBS.contains(&word.text.as_str()));
        let (mut previous, mut follows_mask) = ("", false);
        for word in words {
            let new = self.word(word, previous, is_constraint, follows_mask);
            follows_mask = new.is_some();
            self.edits.offer(word.bytes.clone(), new);
            // Only to pcs are `-u` and `-p` a user and a password.
            previous = if is_pcs || !word.text.starts_with('-') { &word.text } else { "" };
        }
    }

    /// What takes the place of a whole word.
    fn word(&mut self, word: &Word, previous: &str, is_constraint: bool, follows_mask: bool) -> Option<String> {
        let around = self.passed.partition_point(|(bytes, _)| bytes.start < word.bytes.end).checked_sub(1);
        if let Some((bytes, _)) =
            around.map(|at| &mut self.passed[at]).filter(|(bytes, _)| word.bytes.start < bytes.end)
        {
            // The reader's places leave out the outer quotes.
            *bytes = bytes.start.min(word.bytes.start)..bytes.end.max(word.bytes.end);
            return None;
        }
        let mut taken = self.taken.range(word.bytes.clone()).map(|(_, (_, new))| new).peekable();
        let is_read = taken.peek().is_some();
        let new = taken.find_map(Clone::clone);
        let pair = word.text.split_once('=').filter(|(name, _)| !name.contains(char::is_whitespace));
        match pair {
            _ if matches!(previous, "-p" | "-u") => self.judge.value(ValuePlace::Field, "arguments", &word.text),
            Some((flag, _)) if PLACING_FLAGS.contains(&flag) => None,
            _ if !is_read && word.text.len() > 2 && (word.text.starts_with("-p") || word.text.starts_with("-u")) => {
                self.judge
                    .value(ValuePlace::Field, "arguments", &word.text[2..])
                    .map(|new| format!("{}{new}", &word.text[..2]))
            }
            Some((name, value)) => {
                let is_named = is_public_pair(name, value) || (is_constraint && is_constraint_option(name, value));
                let new = if is_read || is_named { new } else { self.judge.value(PARAMETER, name, value) }?;
                // A terminal may have broken the value before, in which case this is no name.
                let before = &self.line_starts[..word.bytes.start];
                let is_tail = follows_mask && before.ends_with('\n') && !before.trim_end().ends_with('\\');
                let name = if is_tail { self.judge.mask_name(name) } else { name.to_owned() };
                Some(format!("{name}={}", written(&new)))
            }
            None if is_read => None,
            None => {
                let is_value = COMPARISONS.contains(&previous) && !VALUE_TYPES.contains(&word.text.as_str());
                let is_private = is_value || word.text.trim().contains(' ');
                is_private.then(|| self.judge.value(ValuePlace::Field, "arguments", &word.text))?
            }
        }
    }

    fn finish(self) {
        for (start, (end, new)) in self.taken {
            self.edits.offer(start..end, new);
        }
        for (bytes, name) in self.passed {
            if self.judge.removes(name) {
                self.edits.replace(bytes, MASK);
            }
        }
    }
}

const CONSTRAINT_VERBS: [&str; 5] = ["constraint", "ban", "move", "move-with-constraint", "clear"];
const PLACING_FLAGS: [&str; 5] = ["--group", "--before", "--after", "--name", "--node"];
const COMPARISONS: [&str; 7] = ["eq", "ne", "lt", "lte", "gt", "gte", "string"];
const VALUE_TYPES: [&str; 4] = ["string", "integer", "number", "version"];

fn is_public_pair(name: &str, value: &str) -> bool {
    let settings = [Setting::Parameter, Setting::Meta, Setting::ClusterOption, Setting::NodeAttribute];
    matches!(name, "id" | "$id" | "score")
        || pacemaker_forms::is_plain_setting(name, value)
        || settings.into_iter().any(|setting| is_public(setting, name, value))
}

/// Such as `kind=Optional`, `hours=9-16` or `alder=100`.
fn is_constraint_option(name: &str, value: &str) -> bool {
    name == "lifetime"
        || base::privacy::is_number(value)
        || ["rule", "date_spec"].iter().any(|tag| is_public_attribute(tag, name))
}

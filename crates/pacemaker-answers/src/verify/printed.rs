//! Reading the score lines of any release.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use input::Source;
use itertools::Itertools;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_score;
use pacemaker_scheduler::board::Stage;
use rustc_hash::FxHashMap;

/// Where older releases put an instance that runs nowhere.
pub(super) const NO_NODE: &str = "none";
const SCORE: &str = " score ";

#[derive(Default)]
pub struct Printed<'a> {
    /// In the order of their first lines.
    pub(super) pairs: Vec<Pair<'a>>,
    /// How many lines were cut off before the end of their node's name.
    pub(super) nameless: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key<'a> {
    pub name: &'a str,
    pub node: &'a str,
    pub is_promotion: bool,
}

pub(super) struct Pair<'a> {
    pub key: Key<'a>,
    pub values: Vec<Value>,
    /// Its last line.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub stage: Option<Stage>,
    /// Absent if it was cut off.
    pub score: Option<Score>,
    /// Nothing follows it, so it may have lost digits.
    pub ends_text: bool,
}

impl Pair<'_> {
    pub(super) fn distinct(&self) -> Vec<Score> {
        self.values.iter().filter_map(|value| value.score).sorted_unstable().dedup().collect_vec()
    }
}

impl<'a> Printed<'a> {
    pub fn read(sources: &'a [Source]) -> Result<Printed<'a>, Diagnostic> {
        let mut printed = Printed::default();
        let mut positions: FxHashMap<Key<'a>, usize> = FxHashMap::default();
        for source in sources {
            let text = source.text.trim_end();
            for (at, middle) in text.match_indices(SCORE).filter_map(|(at, _)| middle_at(&text[..at + SCORE.len()])) {
                let Some((key, value, bytes)) = read_line(text, at, middle) else {
                    printed.nameless += 1;
                    continue;
                };
                let span = Span::new(source.file, bytes);
                let position = *positions.entry(key).or_insert(printed.pairs.len());
                if position == printed.pairs.len() {
                    limits::TABLE_CELLS.check(position + 1, span)?;
                    printed.pairs.push(Pair { key, values: Vec::new(), span });
                }
                printed.pairs[position].values.push(value);
                printed.pairs[position].span = span;
            }
        }
        Ok(printed)
    }
}

/// The middle of a score line that ends the text, and where it begins.
fn middle_at(text: &str) -> Option<(usize, &'static str)> {
    let middles = [" allocation score ", " promotion score "];
    middles.into_iter().find_map(|middle| Some((text.strip_suffix(middle)?.len(), middle)))
}

/// Reads `LABEL: NAME allocation score on NODE: VALUE` outward from its `middle`, so that what is around it is ignored.
fn read_line<'a>(text: &'a str, at: usize, middle: &str) -> Option<(Key<'a>, Value, std::ops::Range<usize>)> {
    let is_promotion = middle.contains("promotion");
    let mut before = text[..at].rsplit(char::is_whitespace);
    let (word, label) = (before.next()?, before.next().unwrap_or_default());
    // `grep -n` joins its number to the name.
    let name = word.split_once(':').filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(word, |(_, name)| name);
    let after = &text[at + middle.len()..];
    let (node, rest) = if let Some(rest) = after.strip_prefix("(inactive):") {
        (NO_NODE, rest)
    } else {
        let (word, rest) = first_word(after.strip_prefix("on ")?);
        (word.strip_suffix(':')?, rest)
    };
    let (figure, rest) = first_word(rest.trim_start_matches(' '));
    let is_whole = figure.ends_with("INFINITY") || figure.parse::<i64>().is_ok();
    let value = Value {
        stage: stage(label).filter(|_| !is_promotion),
        score: parse_score(figure).filter(|_| is_whole),
        ends_text: rest.is_empty(),
    };
    Some((Key { name, node, is_promotion }, value, at - name.len()..text.len() - rest.len()))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// From `native_color`, `pcmk__native_allocate`, `pcmk__primitive_assign` and their kin.
fn stage(label: &str) -> Option<Stage> {
    const WORDS: [(&str, Stage); 6] = [
        ("native", Stage::Primitive),
        ("primitive", Stage::Primitive),
        ("group", Stage::Group),
        ("clone", Stage::Clone),
        ("bundle", Stage::Bundle),
        ("container", Stage::Bundle),
    ];
    WORDS.into_iter().find(|(word, _)| label.contains(word)).map(|(_, stage)| stage)
}

//! From POSIX syntax to regex-lite's.

use base::limits::PATTERN_BYTES;

use super::PatternError::{self, Invalid, TooLarge, Unsupported};

const CLASSES: [&str; 12] =
    ["alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit"];
/// glibc's `RE_DUP_MAX`.
const MAX_COUNT: u16 = 32767;
/// Only `%1` to `%9` can be asked for, and every further group would slow the search.
const CAPTURED_GROUPS: usize = 9;
const UNCLOSED_BRACKET: PatternError = Invalid("a `[` is never closed");

#[derive(Default)]
pub(super) struct Translation {
    pub regex: String,
    /// The bytes of the source, with counted repeats written out.
    pub size: usize,
    /// Whether the first match can be shorter than the longest.
    pub has_choice: bool,
    pub has_word_boundary: bool,
    pub surprises: Vec<String>,
}

/// `end_anchor` is what `$` becomes.
pub(super) fn translate(source: &str, end_anchor: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator { rest: source, end_anchor, out: Translation::default() };
    translator.run()?;
    Ok(translator.out)
}

struct Translator<'a> {
    rest: &'a str,
    end_anchor: &'a str,
    out: Translation,
}

/// Where something that can be repeated begins.
#[derive(Clone, Copy)]
struct Atom {
    in_regex: usize,
    size_before: usize,
}

impl Translator<'_> {
    fn run(&mut self) -> Result<(), PatternError> {
        let mut open_groups = Vec::new();
        // The last thing that can be repeated, and whether it has been.
        let (mut atom, mut repeated) = (None, false);
        let (mut repetitions, mut groups) = (0, 0);
        while let Some(c) = self.next() {
            let start = Atom { in_regex: self.out.regex.len(), size_before: self.out.size - c.len_utf8() };
            if matches!(c, '*' | '+' | '?' | '{') {
                let atom = atom.ok_or(Invalid("`*`, `+`, `?` or `{` has nothing before it to repeat"))?;
                self.repeat(c, atom, repeated)?;
                repeated = true;
                repetitions += 1;
                continue;
            }
            (atom, repeated) = (Some(start), false);
            match c {
                '(' => {
                    open_groups.push(start);
                    groups += 1;
                    self.out.regex.push_str(if groups > CAPTURED_GROUPS { "(?:" } else { "(" });
                    atom = None;
                }
                '|' | '^' => {
                    self.out.has_choice |= c == '|';
                    self.out.regex.push(c);
                    atom = None;
                }
                '$' => {
                    self.out.regex.push_str(self.end_anchor);
                    atom = None;
                }
                ')' if !open_groups.is_empty() => {
                    self.out.regex.push(c);
                    atom = open_groups.pop();
                }
                '.' => self.out.regex.push(c),
                '[' => self.bracket()?,
                '\\' => atom = if self.escape()? { Some(start) } else { None },
                _ => self.literal(c),
            }
        }
        self.out.has_choice |= repetitions > 1;
        self.check_size()?;
        if open_groups.is_empty() { Ok(()) } else { Err(Invalid("a `(` is never closed")) }
    }

    /// POSIX has no lazy repetition: `a*?` is `(a*)?`.
    fn repeat(&mut self, operator: char, atom: Atom, repeated: bool) -> Result<(), PatternError> {
        if repeated {
            self.out.regex.insert_str(atom.in_regex, "(?:");
            self.out.regex.push(')');
            if operator == '?' {
                self.surprise("`?` after a repetition does not make it lazy in POSIX".into());
            }
        }
        if operator != '{' {
            self.out.regex.push(operator);
            return Ok(());
        }
        let repeatable = self.out.regex[atom.in_regex..].replace("(?:", "(");
        if repeatable.ends_with(')') && repeatable.contains(['*', '?']) {
            self.surprise("it counts a group that may match nothing, so %1 to %9 may differ from Pacemaker's".into());
        }
        let invalid = || Invalid("a count in `{}` is not valid");
        let (counts, rest) = self.rest.split_once('}').filter(|(counts, _)| !counts.is_empty()).ok_or_else(invalid)?;
        self.rest = rest;
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let count = |digits: &str, default: u16| match digits {
            "" => Ok(default),
            _ => {
                digits.parse().ok().filter(|count| *count <= MAX_COUNT && !digits.starts_with('+')).ok_or_else(invalid)
            }
        };
        let least = count(least, 0)?;
        if least > count(most, MAX_COUNT)? {
            return Err(invalid());
        }
        self.out.regex.push_str(&format!("{{{least},{most}}}"));
        let once = self.out.size - '{'.len_utf8() - atom.size_before;
        self.out.size = atom.size_before + once * usize::from(count(most, least)?.max(1));
        self.check_size()
    }

    fn check_size(&self) -> Result<(), PatternError> {
        if self.out.size > PATTERN_BYTES.most { Err(TooLarge) } else { Ok(()) }
    }

    /// Returns whether the result can be repeated.
    fn escape(&mut self) -> Result<bool, PatternError> {
        let c = self.next().ok_or(Invalid("it ends in a backslash"))?;
        match c {
            '1'..='9' => return Err(Unsupported("it has a back-reference")),
            'w' | 'W' | 's' | 'S' => self.out.regex.extend(['\\', c]),
            'b' | 'B' | '<' | '>' => {
                self.out.has_word_boundary = true;
                self.out.regex.extend(['\\', c]);
            }
            '`' => self.out.regex.push('^'),
            '\'' => self.out.regex.push_str(self.end_anchor),
            _ => {
                if c.is_ascii_alphabetic() {
                    self.surprise(format!("`\\{c}` means just the letter {c} in POSIX"));
                }
                self.literal(c);
            }
        }
        Ok(!"bB<>`'".contains(c))
    }

    fn bracket(&mut self) -> Result<(), PatternError> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out.regex.push_str(opening);
        loop {
            self.bracket_item()?;
            if self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                return Err(Invalid("a range in `[]` has no start"));
            }
            if self.eat("]") {
                self.out.regex.push(']');
                return Ok(());
            }
        }
    }

    fn bracket_item(&mut self) -> Result<(), PatternError> {
        if self.eat("[:") {
            let (class, rest) = self.rest.split_once(":]").ok_or(UNCLOSED_BRACKET)?;
            self.rest = rest;
            self.out.regex.extend(["[:", class, ":]"]);
            return if CLASSES.contains(&class) { Ok(()) } else { Err(Invalid("it names an unknown character class")) };
        }
        let low = self.bracket_char()?;
        self.literal(low);
        if !self.rest.starts_with("-]") && self.eat("-") {
            let ends_in_class = self.rest.starts_with("[:");
            let high = self.bracket_char()?;
            if high < low || ends_in_class {
                return Err(Invalid("a range in `[]` runs backwards"));
            }
            self.out.regex.push('-');
            self.literal(high);
        }
        Ok(())
    }

    fn bracket_char(&mut self) -> Result<char, PatternError> {
        let closing = [("[.", ".]"), ("[=", "=]")].into_iter().find(|(opening, _)| self.eat(opening));
        let c = self.next().ok_or(UNCLOSED_BRACKET)?;
        if closing.is_some_and(|(_, closing)| !self.eat(closing)) {
            return Err(Invalid("it names an unknown collating element"));
        }
        if c == '\\' && self.rest.starts_with(|next: char| next.is_ascii_alphabetic()) {
            self.surprise("a backslash inside `[]` is an ordinary character in POSIX".into());
        }
        Ok(c)
    }

    fn literal(&mut self, c: char) {
        if !c.is_ascii() {
            self.surprise("it has characters beyond ASCII, which Pacemaker matches byte by byte".into());
        }
        if r"\.+*?()|[]{}^$#&-~".contains(c) {
            self.out.regex.push('\\');
        }
        self.out.regex.push(c);
    }

    fn surprise(&mut self, clause: String) {
        if !self.out.surprises.contains(&clause) {
            self.out.surprises.push(clause);
        }
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        self.out.size += c.len_utf8();
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }
}

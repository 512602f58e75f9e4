//! Lines on a stream, coloured and broken as far as it can show that.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::AnsiColor;

use crate::line::{Style, StyledLine};

/// Prose is hard to read on longer lines, however wide the terminal.
pub(crate) const PROSE_WIDTH: usize = 110;

/// What a stream can show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Display {
    pub colour: bool,
    /// In a file or a pipe there is none, and no line is broken.
    pub width: Option<usize>,
}

pub(crate) struct Screen<'a> {
    display: Display,
    stream: &'a mut dyn Write,
    /// The line that has not ended yet.
    open: Vec<u8>,
    follows_text: bool,
    /// An empty line comes before the next, if there is a next.
    owes_gap: bool,
    /// After an error, nothing more is written.
    written: io::Result<()>,
}

impl Screen<'_> {
    pub(crate) fn draw(stream: &mut dyn Write, display: Display, draw: impl FnOnce(&mut Screen)) -> io::Result<()> {
        let mut screen =
            Screen { display, stream, open: Vec::new(), follows_text: false, owes_gap: false, written: Ok(()) };
        draw(&mut screen);
        screen.written
    }

    pub(crate) fn width(&self) -> usize {
        self.display.width.unwrap_or(usize::MAX)
    }

    /// Adds some bytes of a line to the open one, and then `padding` spaces.
    pub(crate) fn put(&mut self, line: &StyledLine, bytes: Range<usize>, padding: usize) {
        if self.display.colour {
            for (style, text) in line.runs(bytes) {
                let look = look(style);
                _ = write!(self.open, "{look}{text}{look:#}");
            }
        } else {
            self.open.extend_from_slice(&line.text().as_bytes()[bytes]);
        }
        self.open.resize(self.open.len() + padding, b' ');
    }

    pub(crate) fn end_line(&mut self) {
        self.open.truncate(self.open.trim_ascii_end().len());
        self.follows_text = !self.open.is_empty();
        if std::mem::take(&mut self.owes_gap) {
            self.open.insert(0, b'\n');
        }
        self.open.push(b'\n');
        if self.written.is_ok() {
            self.written = self.stream.write_all(&self.open);
        }
        self.open.clear();
    }

    pub(crate) fn line(&mut self, line: &StyledLine) {
        self.put(line, line.all(), 0);
        self.end_line();
    }

    /// One empty line between two parts, however often it is asked for.
    pub(crate) fn gap(&mut self) {
        self.owes_gap |= self.follows_text;
    }

    /// Something else has written above, so an empty line comes first.
    pub(crate) fn go_on_after_text(&mut self) {
        self.owes_gap = true;
    }

    pub(crate) fn say(&mut self, style: Style, text: impl AsRef<str>) {
        self.item("", &StyledLine::new(style, text));
    }

    /// Prose after a `lead`, broken at spaces, with its further lines indented as far.
    pub(crate) fn item(&mut self, lead: &str, body: &StyledLine) {
        self.entry(&StyledLine::new(Style::Faint, lead), body);
    }

    /// The same, after a lead in styles of its own.
    pub(crate) fn entry(&mut self, lead: &StyledLine, body: &StyledLine) {
        self.put(lead, lead.all(), 0);
        let Some(width) = self.display.width else { return self.line(body) };
        let room = textwrap::Options::new(width.min(PROSE_WIDTH).saturating_sub(lead.width())).break_words(false);
        let mut end = 0;
        for part in textwrap::wrap(body.text(), room.word_splitter(textwrap::WordSplitter::NoHyphenation)) {
            let start = end + body.text()[end..].find(&*part).unwrap_or(0);
            end = start + part.len();
            // The first part follows the lead.
            self.open.resize(self.open.len().max(lead.width()), b' ');
            self.put(body, start..end, 0);
            self.end_line();
        }
    }
}

/// What is drawn, as it would go to a file.
pub(crate) fn plain(draw: impl FnOnce(&mut Screen)) -> String {
    let mut bytes = Vec::new();
    // Memory takes all that is written to it.
    _ = Screen::draw(&mut bytes, Display::default(), draw);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn look(style: Style) -> anstyle::Style {
    match style {
        Style::Plain => anstyle::Style::new(),
        Style::Strong => anstyle::Style::new().bold(),
        Style::Faint => anstyle::Style::new().dimmed(),
        Style::Good => AnsiColor::Green.on_default(),
        Style::Changed => AnsiColor::Yellow.on_default(),
        Style::Bad => AnsiColor::Red.on_default(),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn drawn(display: Display, draw: impl FnOnce(&mut Screen)) -> String {
        let mut bytes = Vec::new();
        Screen::draw(&mut bytes, display, draw).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn prose_is_broken_under_its_own_start() {
        let narrow = Display { colour: false, width: Some(12) };
        let text = drawn(narrow, |screen| screen.item("  - ", &StyledLine::plain("one two three four")));
        assert_eq!(text, "  - one two\n    three\n    four\n");
    }

    #[test]
    fn each_colour_ends_with_its_text() {
        let line = StyledLine::new(Style::Bad, "né").add(Style::Plain, " or ").add(Style::Good, "yes");
        let in_colour = |colour| drawn(Display { colour, width: None }, |screen| screen.line(&line));
        assert_eq!(in_colour(true), "\x1b[31mné\x1b[0m or \x1b[32myes\x1b[0m\n");
        assert_eq!(in_colour(false), "né or yes\n");
    }
}

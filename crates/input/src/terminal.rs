//! Replays a recorded terminal session, to get the text that its user saw.

use std::collections::VecDeque;

use base::limits;
use vte::Params;

use crate::prompt::has_prompt;
use crate::shape::Shape;

/// How far back the cursor can go.
const ROWS: usize = 200;
/// No terminal is wider, so a longer row is not being edited.
const COLUMNS: usize = 1000;
/// No shell wraps a command before this column.
const NARROWEST: usize = 40;

/// Whether the text has anything that moves a cursor or is not printed.
pub(crate) fn has_controls(text: &str) -> bool {
    let is_inside_line = |at: usize| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n' | b'\r'));
    memchr::memchr2(0x1b, 0x08, text.as_bytes()).is_some()
        || memchr::memchr_iter(b'\r', text.as_bytes()).any(is_inside_line)
}

/// Every line keeps its number, unless a program draws the whole screen. The result may be cut once past the limit.
pub(crate) fn replay(recording: &str) -> String {
    let mut screen = Screen { rows: VecDeque::from([Vec::new()]), ..Screen::default() };
    for line in recording.split_inclusive('\n') {
        // Each line is parsed by itself, so that a sequence without an end cannot swallow later ones.
        vte::Parser::new().advance(&mut screen, line.trim_end_matches(['\r', '\n']).as_bytes());
        if line.ends_with('\n') {
            screen.feed_line();
        }
    }
    let rows = screen.rows.iter().map(String::from_iter).collect::<Vec<String>>();
    let text = screen.scrolled + &rows.join("\n");
    if recording.contains("--More--") { without_folds(&text, stated_columns(recording)) } else { text }
}

/// The width of the terminal, which `script` notes in its first line.
fn stated_columns(recording: &str) -> Option<usize> {
    recording.lines().next()?.split_once("COLUMNS=\"")?.1.split('"').next()?.parse().ok()
}

/// `more` breaks a line at the right edge, wherever in a word that is. Blank lines after it keep the later numbers.
fn without_folds(text: &str, columns: Option<usize>) -> String {
    const USUAL: usize = 80;
    let width = |line: &str| line.chars().fold(0, |at, c| if c == '\t' { at + 8 - at % 8 } else { at + 1 });
    let widths = || text.lines().filter(|line| !has_prompt(line) && !line.starts_with("Script ")).map(width);
    let widest = widths().max().unwrap_or(0);
    let is_edge = widest == USUAL || (widest > USUAL && widths().filter(|&it| it == widest).count() > 1);
    let edge = columns.or(is_edge.then_some(widest));
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        joined.push_str(line);
        let Some(next) = lines.peek() else { break };
        let is_continued = line.ends_with('\\');
        if Some(width(line)) == edge && !is_continued && !has_prompt(next) && Shape::begun_by(next).is_none() {
            owed += 1;
        } else {
            joined.extend(std::iter::repeat_n('\n', 1 + if is_continued { 0 } else { std::mem::take(&mut owed) }));
        }
    }
    joined
}

#[derive(Default)]
struct Screen {
    /// The rows that the cursor can no longer reach.
    scrolled: String,
    rows: VecDeque<Vec<char>>,
    /// How many rows the cursor is above the last.
    height: usize,
    column: usize,
    /// The line ends that only moved the cursor over rows that were there. Blank rows make up for them.
    owed: usize,
    /// While a shell edits a command, how many rows that has taken beyond its first.
    edited_rows: Option<usize>,
    /// Where the shell began to show pasted text in reverse video, which it draws again once that is entered.
    paste_column: Option<usize>,
    /// The cursor has gone up inside a row that the terminal wrapped, so its column is not known.
    is_lost: bool,
    /// The row began in reverse video, as a pager's prompt does.
    is_pager_prompt: bool,
    /// Where the cursor was before a carriage return, which may only have been the wrapping of a command.
    returned_from: Option<usize>,
    /// How many blanks have been made up, for a cursor that moved past the end of its row.
    padding: usize,
}

impl Screen {
    fn row(&mut self) -> &mut Vec<char> {
        let position = self.rows.len() - 1 - self.height;
        &mut self.rows[position]
    }

    fn feed_line(&mut self) {
        (self.column, self.is_pager_prompt, self.returned_from) = (0, false, None);
        if self.height > 0 {
            (self.height, self.owed) = (self.height - 1, self.owed + 1);
            return;
        }
        // A shell may redraw its command yet again, and counts rows to find it.
        let added = 1 + if self.edited_rows.is_none() { std::mem::take(&mut self.owed) } else { 0 };
        self.rows.extend(std::iter::repeat_n(Vec::new(), added));
        self.edited_rows = self.edited_rows.map(|rows| rows + 1);
        for row in self.rows.drain(..self.rows.len().saturating_sub(ROWS)) {
            self.scrolled.extend(row.into_iter().chain(['\n']));
        }
    }

    fn carriage_return(&mut self) {
        if std::mem::take(&mut self.is_pager_prompt) {
            self.row().clear();
        }
        let column = std::mem::take(&mut self.column);
        self.returned_from = Some(column).filter(|&column| column >= NARROWEST && column == self.row().len());
    }

    /// At the right edge, a shell prints a space or the next character, and returns to make sure of the new row.
    fn resume_wrapped_command(&mut self, next: char) {
        let Some(column) = self.returned_from.take() else { return };
        let row = self.row();
        let is_wrapped = row.last().is_some_and(|&last| last == ' ' || last == next);
        if is_wrapped && has_prompt(&row.iter().take(NARROWEST * 4).collect::<String>()) {
            self.column = column - 1;
        }
    }

    fn erase(&mut self, mode: usize) {
        let column = self.column;
        let row = self.row();
        match mode {
            0 => row.truncate(column),
            1 => row.iter_mut().take(COLUMNS.min(column + 1)).for_each(|cell| *cell = ' '),
            _ => row.clear(),
        }
    }

    /// Inserts, deletes or blanks characters at the cursor.
    fn edit(&mut self, action: char, count: usize) {
        let column = self.column;
        let row = self.row();
        if column < row.len() && row.len() < COLUMNS {
            let end = if action == '@' { column } else { row.len().min(column + count) };
            let blanks = if action == 'P' { 0 } else { count.min(row.len() - column) };
            row.splice(column..end, std::iter::repeat_n(' ', blanks));
        }
    }

    /// A command that the terminal has wrapped has more rows there than here.
    fn go_up(&mut self, rows: usize) {
        let highest = self.edited_rows.unwrap_or(ROWS).min(self.rows.len() - 1);
        self.is_lost |= self.edited_rows.is_some() && self.height + rows > highest;
        self.height = highest.min(self.height + rows);
    }

    /// A program that draws the whole screen goes to each row by its number.
    fn jump(&mut self, column: usize) {
        if self.is_pager_prompt {
            self.carriage_return();
        }
        if !self.row().is_empty() {
            self.feed_line();
        }
        self.column = column;
    }
}

impl vte::Perform for Screen {
    fn print(&mut self, character: char) {
        self.resume_wrapped_command(character);
        if std::mem::take(&mut self.is_lost) && self.column > 0 {
            self.column = self.paste_column.unwrap_or(self.column);
        }
        let missing = self.column.saturating_sub(self.row().len());
        self.padding += missing;
        if self.padding > limits::INPUT_BYTES.most {
            self.column -= missing;
        }
        let column = self.column;
        let row = self.row();
        if column >= row.len() {
            row.resize(column + 1, ' ');
        }
        row[column] = character;
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\t' => self.print('\t'),
            b'\r' => self.carriage_return(),
            0x08 => (self.column, self.returned_from) = (self.column.saturating_sub(1), None),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _intermediates: &[u8], _is_ignored: bool, action: char) {
        const REVERSE_VIDEO: usize = 7;
        const BRACKETED_PASTE: usize = 2004;
        let number = |at: usize| params.iter().nth(at).and_then(|parts| parts.first().copied()).map_or(0, usize::from);
        let count = |at: usize| number(at).clamp(1, COLUMNS);
        if action != 'm' {
            self.returned_from = None;
        }
        match action {
            'm' if number(0) == REVERSE_VIDEO && self.edited_rows.is_some() => {
                self.paste_column.get_or_insert(self.column);
            }
            'm' if number(0) == REVERSE_VIDEO && self.column == 0 => self.is_pager_prompt = true,
            'h' if number(0) == BRACKETED_PASTE => (self.edited_rows, self.paste_column) = (Some(0), None),
            'l' if number(0) == BRACKETED_PASTE => self.edited_rows = None,
            'A' => self.go_up(count(0)),
            'B' => self.height = self.height.saturating_sub(count(0)),
            'C' => self.column = (self.column + count(0)).min(self.column.max(COLUMNS)),
            'D' => self.column = self.column.saturating_sub(count(0)),
            'G' => self.column = count(0) - 1,
            'H' | 'f' => self.jump(count(1) - 1),
            'd' => self.jump(self.column),
            'K' => self.erase(number(0)),
            'J' if number(0) == 0 => self.erase(0),
            '@' | 'P' | 'X' => self.edit(action, count(0)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_every_line_stays() {
        let recorded = "\x1b]0;root@alder\x07$ crm\r\n\x1b[1;33mnode\x1b(B\x1b[m\té\n\x1b]0;no end\nlast\x1b[";
        assert_eq!(replay(recorded), "$ crm\nnode\té\n\nlast");
    }

    #[test]
    fn a_pagers_prompt_is_drawn_over() {
        assert_eq!(replay("a\n\x1b[7m--More--\x1b[27m\r\tb\n:\x1b[K\r\x1b[Kc\n"), "a\n\tb\nc\n");
        assert_eq!(replay("long li \x08ne, b\x08bo\x08ol\x08ld\x08d"), "long line, bold");
    }

    #[test]
    fn a_command_is_as_it_was_entered() {
        assert_eq!(replay("$ pcs resuo\x08\x1b[K\x08\x1b[Kource"), "$ pcs resource");
        assert_eq!(replay("$ pcs nde x\x08\x08\x08\x08\x1b[1@o"), "$ pcs node x");
        let long = "[root@alder ~]# pcs resource create web ocf:pace";
        for wrap in [" \rmaker", "m\rmaker"] {
            assert_eq!(replay(&format!("{long}{wrap}")), format!("{long}maker"));
        }
    }

    #[test]
    fn a_paste_that_the_shell_draws_twice_is_there_once() {
        let recorded =
            "\x1b[?2004h$ \x1b[7mone\x1b[27m\r\n\r\x1b[7mtwo\x1b[27m\x1b[A\r$ one\r\n\rtwo\r\n\x1b[?2004l\rout\r\nend";
        assert_eq!(replay(recorded), "$ one\ntwo\nout\n\nend");
    }

    #[test]
    fn a_paste_that_the_terminal_wrapped_is_there_once() {
        let command = "pcs resource create ".repeat(5);
        assert_eq!(
            replay(&format!("\x1b[?2004h$ \x1b[7m{command}\x1b[27m\x1b[A\x1b[C{command}")),
            format!("$ {command}")
        );
    }

    #[test]
    fn a_line_that_more_folded_is_whole_again() {
        let full = "x".repeat(80);
        assert_eq!(
            replay(&format!("{full}\r\nyz \\\r\n\x1b[7m--More--\x1b[27m\r op\r\nend")),
            format!("{full}yz \\\n op\n\nend")
        );
    }

    #[test]
    fn a_full_screen_has_a_line_for_each_row() {
        assert_eq!(replay("\x1b[H\x1b[2JNode List:\x1b[2;3H* Online\r\x1b[4dEnd"), "Node List:\n  * Online\nEnd");
    }
}

//! The shell's words: splitting the commands that we read, and quoting those that we print.

mod lexer;
mod word;

pub use self::lexer::{
    Dialect, Ending, Lexer, StandardInput, Statement, Substitution, name_length, substitution_in_line,
};
pub use self::word::Word;

/// One word for a POSIX shell, whatever the text holds.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,:/=@%+".contains(c);
    if text.is_empty() || !text.chars().all(is_plain) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        text.into()
    }
}

/// Whether a program could take this word for an option.
pub fn looks_like_option(word: &str) -> bool {
    word.starts_with('-')
}

/// The last word of a command, after `--` if it needs that.
pub fn operand(name: &str) -> String {
    format!("{}{}", if looks_like_option(name) { "-- " } else { "" }, shell_word(name))
}

/// A long option with its value. Pacemaker's tools break a word such as `-ab` into options wherever it stands, so such
/// a value is joined to its option.
pub fn option(flag: &str, value: &str) -> String {
    format!("{flag}{}{}", if looks_like_option(value) { '=' } else { ' ' }, shell_word(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shell_words_keep_their_meaning() {
        assert_eq!(["zone=a", "", "a b", "it's $(x)"].map(shell_word), ["zone=a", "''", "'a b'", r"'it'\''s $(x)'"]);
    }

    #[test]
    fn a_name_never_becomes_an_option() {
        assert_eq!(["a-b", "-a b"].map(operand), ["a-b", "-- '-a b'"]);
        assert_eq!(["a-b", "-a b"].map(|name| option("--node", name)), ["--node a-b", "--node='-a b'"]);
    }
}

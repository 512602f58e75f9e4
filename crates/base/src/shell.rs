//! Quoting, so that names from the input stay text in the commands that we print.

/// One word for a POSIX shell, whatever the text holds.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,:/=@%+".contains(c);
    if text.is_empty() || !text.chars().all(is_plain) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shell_words_keep_their_meaning() {
        assert_eq!(["zone=a", "", "a b", "it's $(x)"].map(shell_word), ["zone=a", "''", "'a b'", r"'it'\''s $(x)'"]);
    }
}

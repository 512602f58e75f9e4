//! Docker's YAML library takes some layouts that the standard forbids, and real stack files use them: a list in
//! brackets or a quoted text that goes on with too little indentation, and a tab after a colon.

/// The same YAML, byte for byte as long, with each value in brackets or quotes put on one line.
pub(super) fn standardise(yaml: &str) -> String {
    let mut text = yaml.as_bytes().to_vec();
    let mut at = 0;
    // The indentation of the key whose `|` or `>` text is being passed over.
    let mut literal = None;
    while at < text.len() {
        let line = yaml[at..].split_inclusive('\n').next().unwrap_or("");
        let (indent, mut end) = (line.len() - line.trim_start_matches(' ').len(), at + line.len());
        literal = literal.filter(|&key| indent > key || line.trim().is_empty());
        if literal.is_none() {
            let value = at + value_offset(line);
            text[at + indent..value].iter_mut().filter(|byte| **byte == b'\t').for_each(|tab| *tab = b' ');
            match text.get(value) {
                Some(b'|' | b'>') => literal = Some(indent),
                Some(b'[' | b'{' | b'"' | b'\'') => {
                    let closed = value + join(&mut text[value..]);
                    end = yaml[closed..].find('\n').map_or(yaml.len(), |rest| closed + rest + 1);
                }
                _ => {}
            }
        }
        at = end;
    }
    String::from_utf8(text).unwrap_or_default()
}

/// Where a line's value begins, past its dashes, key, anchor and tag.
fn value_offset(line: &str) -> usize {
    let blank = [' ', '\t'];
    let mut rest = line.trim_start_matches(' ');
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start_matches(blank);
    }
    let colon = rest.match_indices(':').map(|(at, _)| at + 1).find(|&after| rest[after..].starts_with(blank));
    if let Some(after) = colon
        && !rest.starts_with(['[', '{', '"', '\'', '#'])
    {
        rest = rest[after..].trim_start_matches(blank);
    }
    while rest.starts_with(['&', '!'])
        && let Some((_, value)) = rest.split_once(blank)
    {
        rest = value.trim_start_matches(blank);
    }
    line.len() - rest.len()
}

/// Blanks the line breaks and comments within the value that begins `text`, and gives its length.
fn join(text: &mut [u8]) -> usize {
    let (mut depth, mut quote, mut in_comment, mut escaped) = (0_usize, None, false, false);
    let mut previous = b' ';
    for (at, slot) in text.iter_mut().enumerate() {
        let byte = *slot;
        match (quote, byte) {
            _ if in_comment => in_comment = byte != b'\n',
            _ if escaped => escaped = false,
            (Some(b'"'), b'\\') => escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') if b" \t\n[{,:'".contains(&previous) => quote = Some(byte),
            (None, b'#') if depth == 0 => return at,
            (None, b'#') if previous.is_ascii_whitespace() => in_comment = true,
            (None, b'[' | b'{') => depth += 1,
            (None, b']' | b'}') => depth = depth.saturating_sub(1),
            (None, b'\r' | b'\n') if depth == 0 => return at,
            _ => {}
        }
        if in_comment || byte == b'\n' || byte == b'\r' {
            *slot = b' ';
        }
        previous = byte;
    }
    text.len()
}

//! XML text to an [`Element`] tree. quick-xml finds the tags; the checks that it leaves out are made here.

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use base::{Text, limits};
use quick_xml::Reader;
use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::Event;

use crate::element::{Attribute, Element};

/// Reads a document: one element, with nothing but declarations and comments around it.
pub fn parse(text: &str, file: FileId) -> Result<Element, Diagnostic> {
    let mut parser = Parser::new(text, file);
    let root = parser.element_from(0)?;
    let root = root.ok_or_else(|| parser.malformed(0..0, "there is no XML element here".into()))?;
    if let Some(second) = parser.element_from(root.span.bytes().end)? {
        return Err(parser.malformed(second.span.bytes(), format!("<{}> follows the root element", second.name)));
    }
    match parser.stray_text() {
        Some(span) => Err(parser.malformed(span.bytes(), "this text is not part of any tag".into())),
        None => Ok(root),
    }
}

/// Reads the elements of one file, one top-level element at a time.
pub struct Parser<'a> {
    text: &'a str,
    file: FileId,
    /// The elements that have begun and not ended, outermost first.
    open: Vec<Element>,
    /// The attributes of the tag in hand, so that each element gets a vector of just the right size.
    scratch: Vec<Attribute>,
    stray: Option<Span>,
    elements: usize,
    attributes: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, file: FileId) -> Parser<'a> {
        Parser { text, file, open: Vec::new(), scratch: Vec::new(), stray: None, elements: 0, attributes: 0 }
    }

    /// The first text met between tags. A CIB has none.
    pub fn stray_text(&self) -> Option<Span> {
        self.stray
    }

    /// Reads the first element at or after the offset `from`, and nothing beyond its end.
    pub fn element_from(&mut self, from: usize) -> Result<Option<Element>, Diagnostic> {
        self.open.clear();
        // quick-xml skips a byte-order mark without counting it.
        let rest = self.text[from..].trim_start_matches('\u{feff}');
        let base = self.text.len() - rest.len();
        let mut reader = Reader::from_str(rest);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut start = base;
        loop {
            let event = reader.read_event().map_err(|error| self.unreadable(&error, start))?;
            let end = base + reader.buffer_position() as usize;
            let finished = match event {
                Event::Start(_) => {
                    let element = self.opening_tag(start..end, ">")?;
                    self.open.push(element);
                    None
                }
                Event::Empty(_) => Some(self.opening_tag(start..end, "/>")?),
                Event::End(tag) => Some(self.closing_tag(tag.name().0, start..end)?),
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) => {
                    self.note_text(start..end);
                    None
                }
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => None,
                Event::Eof if self.open.is_empty() => return Ok(None),
                Event::Eof => return Err(self.cut_short()),
            };
            if let Some(element) = finished {
                match self.open.last_mut() {
                    Some(parent) => parent.children.push(element),
                    None => return Ok(Some(element)),
                }
            }
            start = end;
        }
    }

    fn note_text(&mut self, bytes: Bytes) {
        let text = &self.text[bytes.clone()];
        if self.stray.is_none() && !text.bytes().all(is_space) {
            let start = bytes.end - text.trim_ascii_start().len();
            self.stray = Some(Span::new(self.file, start..start + text.trim_ascii().len()));
        }
    }

    fn opening_tag(&mut self, tag: Bytes, closer: &str) -> Result<Element, Diagnostic> {
        let span = Span::new(self.file, tag.clone());
        let end = tag.end - closer.len();
        let name = self.name_at(tag.start + 1, end)?;
        let mut at = tag.start + 1 + name.len();
        self.scratch.clear();
        let mut name_bits = 0;
        loop {
            let next = self.skip_space(at, end);
            if next == end {
                break;
            }
            let (attribute, after) = self.attribute_at(next, end)?;
            if next == at {
                return Err(self.malformed(next..after, "a space is missing before this attribute".into()));
            }
            let bit = name_bit(attribute.name.as_bytes());
            if name_bits & bit != 0 && self.scratch.iter().any(|earlier| earlier.name == attribute.name) {
                return Err(self.malformed(next..after, format!("<{name}> has `{}` twice", attribute.name)));
            }
            name_bits |= bit;
            self.scratch.push(attribute);
            limits::ELEMENT_ATTRIBUTES.check(self.scratch.len(), span)?;
            at = after;
        }
        self.elements += 1;
        self.attributes += self.scratch.len();
        limits::NESTING.check(self.open.len() + 1, span)?;
        limits::XML_ELEMENTS.check(self.elements, span)?;
        limits::XML_ATTRIBUTES.check(self.attributes, span)?;
        let mut attributes = Vec::with_capacity(self.scratch.len());
        attributes.append(&mut self.scratch);
        let element = Element { name: name.into(), attributes, children: Vec::new(), span };
        if tag.len() > limits::NAME.most {
            crate::names::check_element(&element)?;
        }
        Ok(element)
    }

    fn closing_tag(&mut self, name: &str, tag: Bytes) -> Result<Element, Diagnostic> {
        match self.open.pop() {
            Some(mut element) if element.name == name => {
                element.span.end = Span::new(self.file, tag).end;
                element.children.shrink_to_fit();
                Ok(element)
            }
            Some(element) if self.open.iter().any(|outer| outer.name == name) => {
                Err(self.malformed(element.span.bytes(), format!("<{}> is not closed before </{name}>", element.name)))
            }
            Some(element) => Err(self.malformed(tag, format!("found </{name}> where </{}> is due", element.name))),
            None => Err(self.malformed(tag, format!("</{name}> closes an element that was never opened"))),
        }
    }

    /// The attribute that begins at `start`, and the offset after its closing quote.
    fn attribute_at(&self, start: usize, end: usize) -> Result<(Attribute, usize), Diagnostic> {
        let bytes = &self.text.as_bytes()[..end];
        let name = self.name_at(start, end)?;
        // After a stray quote, what looks like a name is the rest of a value. So it is not repeated.
        let mistake = |what: &str| self.malformed(start..start + name.len(), format!("this attribute {what}"));
        let equals = self.skip_space(start + name.len(), end);
        if bytes.get(equals) != Some(&b'=') {
            return Err(mistake("needs `=` and a value in quotes"));
        }
        let opening = self.skip_space(equals + 1, end);
        let Some(&quote @ (b'"' | b'\'')) = bytes.get(opening) else {
            return Err(mistake("needs straight quotes around its value"));
        };
        let mut plain = true;
        let mut closing = opening + 1;
        loop {
            let ordinary = bytes[closing..].iter().position(|&byte| ENDS_A_RUN[usize::from(byte)]);
            closing += ordinary.ok_or_else(|| mistake("has no closing quote"))?;
            match bytes[closing] {
                byte if byte == quote => break,
                b'<' => return Err(mistake("has no closing quote, or a `<` that should be written `&lt;`")),
                _ => plain = false,
            }
            closing += 1;
        }
        let raw = opening + 1..closing;
        let value = if plain { self.text[raw.clone()].into() } else { self.unescape(raw.clone())? };
        Ok((Attribute { name: name.into(), value, span: Span::new(self.file, raw) }, closing + 1))
    }

    /// Resolves references and turns line ends into spaces, as XML asks. Declared entities are never expanded.
    fn unescape(&self, bytes: Bytes) -> Result<Text, Diagnostic> {
        let raw = &self.text[bytes.clone()];
        if raw.bytes().any(|byte| byte < b' ' && !is_space(byte)) {
            return Err(self.malformed(bytes, "this value holds a control character".into()));
        }
        let spaced = raw.replace("\r\n", " ").replace(['\t', '\r', '\n'], " ");
        match quick_xml::escape::unescape(&spaced) {
            Ok(value) if value.bytes().all(|byte| byte >= b' ' || is_space(byte)) => Ok(value.into()),
            Ok(_) => Err(self.malformed(bytes, "this value refers to a control character".into())),
            Err(_) => Err(self
                .malformed(bytes, "this value has an `&` that does not begin one of XML's own references".into())
                .with_remedy("Write a plain ampersand as `&amp;`. Entities that a DOCTYPE declares are not expanded.")),
        }
    }

    fn name_at(&self, start: usize, end: usize) -> Result<&'a str, Diagnostic> {
        let rest = &self.text[start..end];
        let length = rest.bytes().position(|byte| !IN_A_NAME[usize::from(byte)]).unwrap_or(rest.len());
        match rest.chars().next() {
            Some(first) if first.is_ascii_alphabetic() || first == '_' => Ok(&rest[..length]),
            Some('<') => Err(self.malformed(start..start + 1, "the tag before this one lacks its `>`".into())),
            Some(other) => Err(self.malformed(start..start + other.len_utf8(), "a name is due here".into())),
            None => Err(self.malformed(start..start, "this tag has no name".into())),
        }
    }

    fn skip_space(&self, start: usize, end: usize) -> usize {
        start + self.text.as_bytes()[start..end].iter().take_while(|&&byte| is_space(byte)).count()
    }

    /// Explains why quick-xml gave up on the markup at `start`.
    fn unreadable(&mut self, error: &Error, start: usize) -> Diagnostic {
        let rest = &self.text[start..];
        match error {
            Error::Syntax(SyntaxError::InvalidBangMarkup) if rest.contains('>') => {
                self.malformed(start..start + 1, "`<!` begins neither a comment nor a declaration".into())
            }
            Error::Syntax(SyntaxError::UnclosedComment) if rest.trim_end().ends_with('>') => {
                self.malformed(start..start + "<!--".len(), "this comment has no `-->`".into())
            }
            // A lost quote turns all that follows into one endless tag. That is a slip, and not a short input.
            Error::Syntax(_) if rest.bytes().skip(1).any(|byte| byte == b'<') && !rest.starts_with("<!") => self
                .opening_tag(start..self.text.len(), "")
                .err()
                .unwrap_or_else(|| self.malformed(start..start + 1, "this tag lacks its `>`".into())),
            Error::Syntax(_) => self.cut_short(),
            other => self.malformed(start..start, other.to_string()),
        }
    }

    fn cut_short(&self) -> Diagnostic {
        let end = self.text.trim_end().len();
        let inside = match self.open.last() {
            Some(element) if element.id().is_empty() => format!("<{}>", element.name),
            Some(element) => format!("<{} id=\"{}\">", element.name, element.id()),
            None => "a tag".into(),
        };
        let last = self.text[..end].char_indices().next_back().map_or(0, |(at, _)| at);
        crate::cut_short(Span::new(self.file, last..end), &format!("it ends inside {inside}"))
    }

    #[cold]
    fn malformed(&self, bytes: Bytes, message: String) -> Diagnostic {
        Diagnostic::error("malformed-xml", Span::new(self.file, bytes), message)
    }
}

type Bytes = std::ops::Range<usize>;

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Equal names have the same bit, and few others in one tag do. That spares most searches for a repeated name.
fn name_bit(name: &[u8]) -> u64 {
    1 << ((name.len() * 13 + usize::from(name[name.len() / 2])) % 64)
}

/// A table of the bytes that match a pattern, which is quicker in the inner loops than the comparisons.
macro_rules! byte_set {
    ($pattern:pat) => {{
        let mut set = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            set[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        set
    }};
}

const IN_A_NAME: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b':');
/// The bytes that end a run of ordinary characters in a value.
const ENDS_A_RUN: [bool; 256] = byte_set!(b'"' | b'\'' | b'<' | b'&' | 0..b' ');

/// Whether a text looks as if it held a whole CIB. It need not be sound.
pub fn holds_cib(text: &str) -> bool {
    text.contains("<cib") && text.contains("<configuration")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> (&'static str, &str) {
        let error = parse(text, FileId(0)).unwrap_err();
        (error.code, &text[error.span.bytes()])
    }

    #[test]
    fn spans_count_bytes_of_the_text_as_given() {
        let text = "\u{feff}<?xml version='1.0'?><!-- 🦀 --><a x='1'>\n <b y = \"é&amp;&#10;\r\nz\"/></a >\n";
        let root = parse(text, FileId(0)).unwrap();
        assert!(text[root.span.bytes()].starts_with("<a x") && text[root.span.bytes()].ends_with("</a >"));
        let y = root.children[0].attribute("y").unwrap();
        assert_eq!((y.value.as_str(), &text[y.span.bytes()]), ("é&\n z", "é&amp;&#10;\r\nz"));
    }

    #[test]
    fn refuses_what_a_tokeniser_lets_through() {
        for (text, place) in [
            ("<a/><b/>", "<b/>"),
            ("so <a/>", "so"),
            ("<a><1/></a>", "1"),
            ("<a x='1' x='2'/>", "x='2'"),
            ("<a x='1'y='2'/>", "y='2'"),
            ("<a x=1/>", "x"),
            ("<a x='&nbsp;'/>", "&nbsp;"),
            ("<a x='&#27;'/>", "&#27;"),
            ("<a><b></a>", "<b>"),
            ("<a></b>", "</b>"),
            ("<a><b x=\"1/><c/></a>", "x"),
            ("<!DOCTYPE a [<!ENTITY e 'v'>]><a x='&e;'/>", "&e;"),
        ] {
            assert_eq!(refusal(text), ("malformed-xml", place), "{text}");
        }
    }

    #[test]
    fn nesting_and_attributes_are_limited() {
        let nested = |depth: usize| "<a>".repeat(depth) + &"</a>".repeat(depth);
        let wide = |count: usize| format!("<a{}/>", (0..count).map(|n| format!(" a{n}=''")).collect::<String>());
        for (make, limit) in
            [(&nested as &dyn Fn(usize) -> String, limits::NESTING), (&wide, limits::ELEMENT_ATTRIBUTES)]
        {
            assert!(parse(&make(limit.most), FileId(0)).is_ok());
            assert!(parse(&make(limit.most + 1), FileId(0)).unwrap_err().message.ends_with(limit.what));
        }
    }

    #[test]
    fn the_totals_of_a_file_are_limited() {
        let read_after = |elements: usize, attributes: usize| {
            Parser { elements, attributes, ..Parser::new("<a x='1'><b y='2'/></a>", FileId(0)) }.element_from(0)
        };
        let (elements, attributes) = (limits::XML_ELEMENTS, limits::XML_ATTRIBUTES);
        assert!(read_after(elements.most - 2, attributes.most - 2).is_ok());
        assert!(read_after(elements.most - 1, 0).unwrap_err().message.ends_with(elements.what));
        assert!(read_after(0, attributes.most - 1).unwrap_err().message.ends_with(attributes.what));
    }

    #[test]
    fn every_prefix_is_cut_short() {
        let text = "<a x='1'><!-- c --><b y=\"2\"/></a>";
        for end in 1..text.len() {
            assert_eq!(refusal(&text[..end]).0, "cut-short", "{}", &text[..end]);
        }
    }
}

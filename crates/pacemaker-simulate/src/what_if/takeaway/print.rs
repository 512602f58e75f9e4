//! An edited tree as text. Whatever did not change is copied from the original, comments and layout included.

use input::element::Element;

const STEP: &str = "  ";

/// `text`, with the part that was read as `old` turned into `new`.
pub(super) fn patched(text: &str, old: &Element, new: &Element) -> String {
    let mut printer = Printer { text, out: String::with_capacity(text.len()) };
    printer.copy(0, old.span.bytes().start);
    printer.element(Some(old), new, "");
    printer.copy(old.span.bytes().end, text.len());
    if text.contains("\r\n") { printer.out.replace("\r\n", "\n").replace('\n', "\r\n") } else { printer.out }
}

pub(super) fn afresh(element: &Element) -> String {
    let mut printer = Printer { text: "", out: String::new() };
    printer.element(None, element, "");
    printer.out + "\n"
}

/// Without its closing bracket.
pub(super) fn opening_tag(element: &Element) -> String {
    let mut tag = format!("<{}", element.name);
    for attribute in &element.attributes {
        let value = quick_xml::escape::escape(attribute.value.as_str());
        let value = value.replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;");
        tag += &format!(" {}=\"{value}\"", attribute.name);
    }
    tag
}

struct Printer<'a> {
    text: &'a str,
    out: String,
}

impl<'a> Printer<'a> {
    fn element(&mut self, old: Option<&Element>, new: &Element, indent: &str) {
        if let Some(old) = old.filter(|&old| old == new) {
            return self.copy(old.span.bytes().start, old.span.bytes().end);
        }
        match old.filter(|old| old.attributes == new.attributes) {
            Some(old) => {
                self.out += self.slice(old.span.bytes().start, self.content_start(old)).trim_end_matches(['/', '>']);
            }
            None => self.out += &opening_tag(new),
        }
        if old.is_none() && new.children.is_empty() {
            self.out += "/>";
            return;
        }
        self.out.push('>');
        let opened = self.out.len();
        self.content(old, new, indent);
        if self.out.len() == opened {
            self.out.insert(opened - 1, '/');
        } else {
            self.out += &format!("\n{indent}</{}>", new.name);
        }
    }

    fn content(&mut self, old: Option<&Element>, new: &Element, indent: &str) {
        let olds = old.map_or(&[][..], |old| &old.children);
        let mut at = old.map_or(0, |old| self.content_start(old));
        let first_gap = olds.first().map(|first| self.slice(at, first.span.bytes().start));
        let inner = first_gap.and_then(|gap| gap.rsplit_once('\n')).map(|(_, line)| line);
        let inner =
            inner.filter(|line| line.trim().is_empty()).map_or_else(|| format!("{indent}{STEP}"), str::to_owned);

        let mut next = 0;
        for child in &new.children {
            let found = olds.binary_search_by_key(&child.span, |old| old.span).ok();
            if let Some(index) = found.filter(|&index| index >= next && olds[index].name == child.name) {
                at = self.pass_over(&olds[next..index], at);
                self.copy(at, child.span.bytes().start);
                self.element(Some(&olds[index]), child, &inner);
                (at, next) = (child.span.bytes().end, index + 1);
            } else {
                self.out += &format!("\n{inner}");
                self.element(None, child, &inner);
            }
        }
        at = self.pass_over(&olds[next..], at);
        let rest = old.and_then(|old| self.slice(at, old.span.bytes().end).rsplit_once("</"));
        self.out += rest.map_or("", |(comments, _)| comments.trim_end());
    }

    /// Leaves out elements, but not the comments between them. Tells where the last one ends.
    fn pass_over(&mut self, removed: &[Element], from: usize) -> usize {
        removed.iter().fold(from, |at, element| {
            self.out += self.slice(at, element.span.bytes().start).trim_end();
            element.span.bytes().end
        })
    }

    /// Just after the opening tag.
    fn content_start(&self, element: &Element) -> usize {
        let values = element.attributes.iter().map(|attribute| attribute.span.bytes().end);
        let from = values.max().unwrap_or(element.span.bytes().start);
        self.slice(from, self.text.len()).find('>').map_or(from, |bracket| from + bracket + 1)
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.out += self.slice(from, to);
    }

    fn slice(&self, from: usize, to: usize) -> &'a str {
        self.text.get(from..to).unwrap_or_default()
    }
}

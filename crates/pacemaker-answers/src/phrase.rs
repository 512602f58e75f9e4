//! Words that know how they open, so that nothing has to read them to find out.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    /// Opens with a word of ours, which takes a capital at the start of a sentence.
    Ours(String),
    /// Opens with a user's name or a setting, which keeps its case, or is a sentence already.
    Verbatim(String),
    /// Opens with the name of a resource or a node, for which `which` may stand.
    About { subject: String, predicate: String },
}

pub(crate) fn ours(words: impl Into<String>) -> Phrase {
    Phrase::Ours(words.into())
}

pub(crate) fn about(subject: &str, predicate: impl Into<String>) -> Phrase {
    Phrase::About { subject: subject.to_owned(), predicate: predicate.into() }
}

impl Phrase {
    pub(crate) fn push_str(&mut self, ending: &str) {
        let (Phrase::Ours(words) | Phrase::Verbatim(words) | Phrase::About { predicate: words, .. }) = self;
        words.push_str(ending);
    }

    pub(crate) fn sentence(&self) -> String {
        let mut sentence = format!("{self}.");
        if let (Phrase::Ours(_), Some(initial)) = (self, sentence.get_mut(..1)) {
            initial.make_ascii_uppercase();
        }
        sentence
    }
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(words: T) -> Phrase {
        Phrase::Verbatim(words.into())
    }
}

impl Default for Phrase {
    fn default() -> Phrase {
        Phrase::Verbatim(String::new())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Phrase::Ours(words) | Phrase::Verbatim(words) => formatter.write_str(words),
            Phrase::About { subject, predicate } => write!(formatter, "{subject} {predicate}"),
        }
    }
}

//! What counts as a secret, and which have been found.

use base::Text;
use base::secret_names::{is_secret_label, is_secret_name};
use input::element::Element;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Texts;
use super::edits::Edits;

/// Stands for every secret. It is valid base64, and needs no quotes in any of the forms.
pub(super) const PLACEHOLDER: &str = "redacted";
pub(super) const ENVIRONMENT: &str = "container environment variable";
pub(super) const ARGUMENT: &str = "argument of a container's command";

/// A shorter secret is too likely to turn up by chance.
const SHORTEST_ECHO: usize = 4;
/// Each length of secret costs a look-up at each word of the text.
const MOST_LENGTHS: usize = 64;

#[derive(Default)]
pub(super) struct Secrets {
    /// Whether the input may be Swarm's, in which the names of some labels mark a secret.
    has_labels: bool,
    /// The node attributes and labels that placement reads.
    needed: FxHashSet<String>,
    /// The parameters that an agent has declared private.
    private: FxHashSet<String>,
    values: FxHashSet<String>,
    lengths: Vec<usize>,
    removed: FxHashMap<Text, usize>,
    kept: FxHashSet<String>,
    /// Whether a removed secret is also a name or a quantity, which has to stay.
    has_echo_in_setting: bool,
}

impl Secrets {
    pub(super) fn new(given: &Texts<'_>) -> Secrets {
        let (mut needed, mut private) = (FxHashSet::default(), FxHashSet::default());
        let stretches = || given.parts.iter().flat_map(|parts| &parts.stretches);
        // The rules in crmsh and pcs text are elements only once it is read.
        let has_text = stretches().any(|stretch| stretch.shape.is_pacemaker() && stretch.shape.is_statements());
        let cibs = if has_text { pacemaker_forms::cibs_in(&given.texts, None) } else { Vec::new() };
        let roots = cibs.iter().map(|cib| &cib.root).chain(given.parts.iter().flat_map(|parts| &parts.elements));
        for element in roots.flat_map(Element::descendants) {
            let reads =
                ["attribute", "score-attribute", "node-attribute"].into_iter().filter_map(|key| element.get(key));
            let compares =
                element.get("value").filter(|_| element.get("value-source").is_some_and(|source| source != "literal"));
            needed.extend(reads.chain(compares).map(str::to_lowercase));
            private.extend(element.get("op-secure-params").unwrap_or_default().split_whitespace().map(str::to_owned));
        }
        for after in given.texts.iter().flat_map(|text| text.split(".labels.").skip(1)) {
            needed.extend(after.split(|c: char| !is_in_name(c)).next().map(str::to_lowercase));
        }
        // Agents call the user's name private too, but many resources have a `user` that tells nothing.
        private.remove("user");
        let has_labels = cibs.is_empty() && stretches().any(|stretch| stretch.shape.is_swarm());
        Secrets { has_labels, needed, private, ..Secrets::default() }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        is_secret_name(name.strip_prefix("master-").unwrap_or(name))
            || self.private.contains(name)
            || (self.has_labels && is_secret_label(name))
    }

    pub(super) fn is_needed(&self, name: &str) -> bool {
        self.needed.contains(&name.to_lowercase())
    }

    /// Whether a setting's value is to go. If so, it is counted and remembered.
    pub(super) fn claim(&mut self, name: &str, value: &str) -> bool {
        let is_place = ["file", "path", "dir"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
            && value.starts_with('/');
        let is_promotion_score = name.starts_with("master-")
            && matches!(value.trim_start_matches(|c: char| c.is_ascii_digit() || "+-".contains(c)), "" | "INFINITY");
        let is_harmless =
            matches!(value, "" | PLACEHOLDER | "lrm://" | "true" | "false") || is_place || is_promotion_score;
        if is_harmless || !self.is_named(name) {
            return false;
        }
        if self.is_needed(name) {
            self.kept.insert(name.to_owned());
            return false;
        }
        self.count(&format!("`{name}`"));
        self.remember(value);
        true
    }

    pub(super) fn remember(&mut self, value: &str) {
        if value.len() >= SHORTEST_ECHO && self.lengths.len() < MOST_LENGTHS && !self.lengths.contains(&value.len()) {
            self.lengths.push(value.len());
        }
        self.values.insert(value.to_owned());
    }

    /// Remembers the secrets inside a value that goes whole, and is counted as such.
    pub(super) fn learn_from(&mut self, value: &str) {
        let counted = std::mem::take(&mut self.removed);
        self.without_inline(value);
        self.removed = counted;
    }

    pub(super) fn count(&mut self, what: &str) {
        *self.removed.entry(what.into()).or_default() += 1;
    }

    /// Whether a variable of a container's environment has a value to remove. If so, it is counted.
    pub(super) fn claim_variable(&mut self, name: &str, value: &str) -> bool {
        let has_value = !matches!(value, "" | PLACEHOLDER);
        if has_value && !self.claim(name, value) {
            self.count(ENVIRONMENT);
        }
        has_value
    }

    pub(super) fn removed(&self) -> Vec<report::Values> {
        let values = |what: &str| report::Values {
            name: what.trim_matches('`').to_owned(),
            kind: report::ValueKind::Parameter,
            treatment: report::Treatment::Removed,
            count: self.removed[what],
        };
        self.removed.keys().map(Text::as_str).sorted_unstable().dedup().map(values).collect()
    }

    pub(super) fn kept(&self) -> Vec<String> {
        let names = self.kept.iter().map(String::as_str).sorted_unstable().dedup();
        let kept = names.map(|name| format!("`{name}` may be a secret, but placement depends on it, so it stays."));
        let echo = "A removed secret is also a name or a setting, such as an image or a user, and stays there.";
        kept.chain(self.has_echo_in_setting.then(|| echo.to_owned())).collect()
    }

    pub(super) fn can_echo(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// A value without the known secrets, if it has any.
    pub(super) fn without_echoes(&self, value: &str) -> Option<String> {
        let mut edits = Edits::default();
        self.remove_echoes(value, 0, &mut edits);
        (!edits.is_empty()).then(|| edits.apply(value))
    }

    pub(super) fn note_echo_in_setting(&mut self, setting: &str) {
        self.has_echo_in_setting |= self.without_echoes(setting).is_some();
    }

    /// Removes the known secrets that turn up again in a text, which begins at the offset `base`.
    pub(super) fn remove_echoes(&self, text: &str, base: usize, edits: &mut Edits) {
        let is_edge =
            |at: usize| !text[..at].ends_with(char::is_alphanumeric) || !text[at..].starts_with(char::is_alphanumeric);
        for (start, _) in text.char_indices().filter(|&(start, _)| is_edge(start)) {
            let is_secret =
                |&end: &usize| text.get(start..end).is_some_and(|word| self.values.contains(word)) && is_edge(end);
            if let Some(end) = self.lengths.iter().map(|length| start + length).filter(is_secret).max() {
                edits.replace(base + start..base + end, PLACEHOLDER);
            }
        }
    }
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Whether a name is written as those of environment variables are.
pub(super) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

//! Renames hosts, domains and addresses. Pacemaker breaks ties by name, so the new names sort as the old ones do.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use base::words::is_among;
use input::element::Element;
use input::shape::Shape;
use input::split::Parts;
use itertools::Itertools;
use pacemaker_cib::values::compare_node_names;

use super::addresses::{self, Disguises};
use super::edits::Edits;
use super::homonyms::{is_host_at, is_in};
use super::hosts::{Hosts, STEMS, host_cells};

/// The attributes that hold only Pacemaker's own words, or numbers that may look like addresses.
const KEYWORD_ATTRIBUTES: &[&str] = &[
    "class", "provider", "type", "operation", "role", "rsc-role", "with-rsc-role", "kind", "action", "first-action",
    "then-action", "in_ccm", "crmd", "join", "expected", "validate-with", "crm_feature_set", "score", "boolean-op",
    "on-fail", "resource-discovery", "loss-policy",
];

#[derive(Clone, Default)]
pub(super) struct Renaming {
    /// By the old name in lower case.
    names: BTreeMap<String, String>,
    /// Those of the old names, the longest first.
    lengths: Vec<usize>,
    addresses: Disguises,
    /// The old names that mean something else too, in order.
    homonyms: Vec<String>,
    reach: RenameScope,
}

/// Where a host's name is replaced.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum RenameScope {
    /// Also inside ids such as `fence-alder`.
    #[default]
    Everywhere,
    /// Only where it stands by itself, for a host whose name is a part of other words.
    Alone,
}

/// What a new name keeps of the old one.
#[derive(Clone, Copy)]
enum Likeness {
    Rank,
    /// The number at its end, and so many of its first letters.
    Initials(usize),
}

/// The one that hides most comes first. A name sorts among resource ids as well as among nodes, and where that
/// decides something, the new names must be more like the old ones.
const SCHEMES: [(Likeness, RenameScope); 8] = [
    (Likeness::Rank, RenameScope::Everywhere),
    (Likeness::Initials(0), RenameScope::Everywhere),
    (Likeness::Initials(1), RenameScope::Everywhere),
    (Likeness::Initials(2), RenameScope::Everywhere),
    (Likeness::Initials(4), RenameScope::Everywhere),
    (Likeness::Rank, RenameScope::Alone),
    (Likeness::Initials(1), RenameScope::Alone),
    (Likeness::Initials(4), RenameScope::Alone),
];

impl Likeness {
    fn new_names(self, sorted: &[&str], stem: &str) -> Vec<String> {
        let width = sorted.len().to_string().len();
        let Likeness::Initials(letters) = self else {
            return (1..=sorted.len()).map(|rank| format!("{stem}{rank:0width$}")).collect();
        };
        let (mut rank, mut previous) = (0, None);
        let new_name = |name: &&str| {
            let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
            rank += usize::from(previous.replace(family.to_owned()).as_deref() != Some(family));
            let (initials, number) = (&family[..letters.min(family.len())], &name[family.len()..]);
            format!("{initials}{stem}{rank:0width$}{}{number}", if number.is_empty() { "" } else { "-" })
        };
        sorted.iter().map(new_name).collect()
    }
}

impl Renaming {
    /// The renamings to try, in order.
    pub(super) fn candidates(hosts: Hosts) -> Vec<Renaming> {
        let stem = STEMS.into_iter().find(|stem| !hosts.taken_stems.contains(stem)).unwrap_or("renamed");
        let mut names = hosts.names.iter().map(String::as_str).sorted_unstable().collect_vec();
        names.sort_by(|a, b| compare_node_names(a, b));
        let domains = hosts.domains.iter().map(String::as_str).filter(|it| it.contains('.')).sorted().collect_vec();
        let mut lengths: Vec<usize> = names.iter().chain(&domains).map(|name| name.len()).collect();
        lengths.sort_by_key(|&length| Reverse(length));
        lengths.dedup();
        let addresses = Disguises::new(hosts.addresses.into_iter().collect());
        let renaming = |(likeness, reach): (Likeness, RenameScope)| {
            let (lengths, addresses, homonyms) = (lengths.clone(), addresses.clone(), hosts.homonyms.clone());
            let new_domains = (1..).map(|rank| format!("domain{rank}.example"));
            let new = likeness.new_names(&names, stem).into_iter().chain(new_domains);
            let names = names.iter().chain(&domains).map(|&old| old.to_owned()).zip(new).collect();
            Renaming { names, lengths, addresses, homonyms, reach }
        };
        SCHEMES.into_iter().map(renaming).collect()
    }

    /// Each old name with its new one.
    pub(super) fn pairs(&self) -> Vec<[String; 2]> {
        self.names.iter().map(|(old, new)| [old.clone(), new.clone()]).chain(self.addresses.pairs()).collect()
    }

    /// What the user might take to be renamed, and is not.
    pub(super) fn caveats(&self) -> Vec<String> {
        let partly = |name| {
            format!("`{name}` also means something else here, so it is renamed only where it is plainly a host.")
        };
        self.homonyms.iter().map(partly).collect()
    }

    /// Renames all over a text, whatever a name means there.
    pub(super) fn rename<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut edits = Edits::default();
        self.find(text, &mut |bytes, new| edits.replace(bytes, new));
        if edits.is_empty() { text.into() } else { edits.apply(text).into() }
    }

    /// Renames what [`Self::apply`] has left, so that two answers can be compared.
    pub(super) fn rename_homonyms(&self, text: &str) -> String {
        let mut edits = Edits::default();
        self.find(text, &mut |bytes, new| {
            if self.is_homonym(&text[bytes.clone()]) {
                edits.replace(bytes, new);
            }
        });
        edits.apply(text)
    }

    fn is_homonym(&self, name: &str) -> bool {
        self.homonyms.binary_search(&name.to_ascii_lowercase()).is_ok()
    }

    /// Renames in the values of XML, and all over the other forms.
    pub(super) fn apply(&self, text: &str, parts: &Parts) -> String {
        let values = parts.elements.iter().flat_map(Element::descendants).flat_map(naming_values);
        let starts = parts.elements.iter().map(|root| root.span.bytes().end);
        let ends = parts.elements.iter().map(|root| root.span.bytes().start).chain([text.len()]);
        let outside_xml = [0].into_iter().chain(starts).zip(ends).map(|(start, end)| start..end);
        let comments = text.match_indices("<!--").filter_map(|(at, _)| Some(at..at + text[at..].find("-->")?));
        let mut cells = Vec::new();
        for table in parts.stretches.iter().filter(|it| it.shape == Shape::DockerTable).map(|it| &it.bytes) {
            cells
                .extend(host_cells(&text[table.clone()]).iter().map(|it| table.start + it.start..table.start + it.end));
        }
        let mut edits = Edits::default();
        for bytes in values.chain(outside_xml).chain(comments) {
            self.find(&text[bytes.clone()], &mut |found, new| {
                let (start, end) = (bytes.start + found.start, bytes.start + found.end);
                if self.is_homonym(&text[start..end])
                    && !(is_in(&cells, start) || is_host_at(text, &(start..end)) || self.is_before_domain(text, end))
                {
                    return;
                }
                let padding = column_padding(text, parts, end);
                let width = if padding > 0 { found.len() + padding } else { 0 };
                edits.replace(start..end + padding, format!("{new:width$}"));
            });
        }
        edits.apply(text)
    }

    fn is_before_domain(&self, text: &str, end: usize) -> bool {
        let is_domain = |name: &str| name.contains('.') && self.names.contains_key(&name.to_ascii_lowercase());
        let rest = text[end..].strip_prefix('.').unwrap_or_default();
        self.lengths.iter().any(|&length| rest.get(..length).is_some_and(is_domain))
    }

    fn find(&self, text: &str, replace: &mut dyn FnMut(Range<usize>, &str)) {
        if self.names.is_empty() && self.addresses.is_empty() {
            return;
        }
        for (bytes, address) in addresses::find(text) {
            self.addresses.of(address).inspect(|new| replace(bytes, &new.to_string()));
        }
        let lower = text.to_ascii_lowercase();
        let joins = |c: char| c.is_alphanumeric() || (self.reach == RenameScope::Alone && matches!(c, '-' | '_'));
        let words = addresses::runs(text, char::is_alphanumeric);
        for word in words.filter(|word| !text[..word.start].ends_with(|c| joins(c) || c == '&')) {
            let known = self.lengths.iter().find_map(|length| {
                let bytes = word.start..word.start + length;
                let new = self.names.get(lower.get(bytes.clone())?)?;
                (!text[bytes.end..].starts_with(joins)).then_some((bytes, new))
            });
            if let Some((bytes, new)) = known {
                replace(bytes, new);
            }
        }
    }
}

/// The places of the values that can name a host.
fn naming_values(element: &Element) -> impl Iterator<Item = Range<usize>> {
    let is_version = element.get("name") == Some("dc-version");
    let naming = element.attributes.iter().filter(move |it| !is_version && !is_among(&it.name, KEYWORD_ATTRIBUTES));
    naming.map(|attribute| attribute.span.bytes())
}

/// How many spaces at this offset a table can spare, so that its next column stays where it is.
fn column_padding(text: &str, parts: &Parts, at: usize) -> usize {
    let spare = text[at..].bytes().take_while(|&byte| byte == b' ').count().saturating_sub(2);
    let is_in_table = || parts.stretches.iter().any(|it| it.shape == Shape::DockerTable && it.bytes.contains(&at));
    if spare > 0 && is_in_table() { spare } else { 0 }
}

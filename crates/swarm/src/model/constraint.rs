//! Placement constraints: their grammar, and what they match.

use base::{Text, conceal};

use crate::model::node::{Labels, Node, Role};
use crate::model::subnet::Subnet;
use crate::model::verdict::FilterResult;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub key: Key,
    pub operator: Operator,
    pub value: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Id,
    Hostname,
    Ip,
    Role,
    Os,
    Architecture,
    Label(Label),
    /// Accepted by the manager, and matched by no node under either operator.
    Unknown(Text),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub owner: LabelOwner,
    pub name: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LabelOwner {
    Node,
    Engine,
}

pub const BUILT_IN_KEYS: [(&str, Key); 6] = {
    let [id, hostname, ip, role, os, architecture] = base::privacy::BUILT_IN_KEYS;
    [
        (id, Key::Id),
        (hostname, Key::Hostname),
        (ip, Key::Ip),
        (role, Key::Role),
        (os, Key::Os),
        (architecture, Key::Architecture),
    ]
};

/// Why a text is no constraint. It displays in the manager's own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed<'a> {
    NoOperator,
    Key(&'a str),
    Value(&'a str),
}

impl std::fmt::Display for Malformed<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Malformed::NoOperator => f.write_str("constraint expected one operator from ==, !="),
            Malformed::Key(key) => write!(f, "key '{key}' is invalid"),
            Malformed::Value(value) => write!(f, "value '{value}' is invalid"),
        }
    }
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Constraint, Malformed<'_>> {
        let split = |operator: Operator| text.split_once(operator.symbol()).map(|sides| (operator, sides));
        let (operator, (key, value)) =
            split(Operator::Equal).or_else(|| split(Operator::NotEqual)).ok_or(Malformed::NoOperator)?;
        let (key, value) = (key.trim(), value.trim());
        if !is_key(key) {
            return Err(Malformed::Key(key));
        }
        if !is_value(value) {
            return Err(Malformed::Value(value));
        }
        Ok(Constraint { key: Key::parse(key), operator, value: value.into() })
    }

    pub fn judge(&self, node: &Node) -> FilterResult {
        if self.is_void() {
            return FilterResult::Fail;
        }
        let Some(actual) = self.key.value_on(node) else { return FilterResult::Unknown };
        let holds = self.names(actual) == (self.operator == Operator::Equal);
        let presumed = self.key == Key::Role && node.role == Role::PresumedWorker;
        match (presumed && (self.names("worker") || self.names("manager")), holds) {
            (false, true) => FilterResult::Pass,
            (false, false) => FilterResult::Fail,
            (true, true) => FilterResult::Likely,
            (true, false) => FilterResult::Unlikely,
        }
    }

    /// Whether no node can ever match it, because its key or its address means nothing.
    pub fn is_void(&self) -> bool {
        match self.key {
            Key::Unknown(_) => true,
            Key::Ip => Subnet::parse(&self.value).is_none(),
            _ => false,
        }
    }

    /// Whether the right-hand side stands for `actual`.
    pub fn names(&self, actual: &str) -> bool {
        match self.key {
            Key::Ip => Subnet::parse(&self.value).is_some_and(|subnet| subnet.contains(actual)),
            _ => same_text(&self.value, actual),
        }
    }
}

impl std::fmt::Display for Constraint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.key, self.operator.symbol(), self.key.shown(&self.value))
    }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Equal => "==",
            Operator::NotEqual => "!=",
        }
    }
}

impl Key {
    pub fn parse(text: &str) -> Key {
        let built_in = BUILT_IN_KEYS.into_iter().find(|(name, _)| same_text(name, text)).map(|(_, key)| key);
        built_in.or_else(|| Label::parse(text).map(Key::Label)).unwrap_or_else(|| Key::Unknown(text.into()))
    }

    /// The key that a user names: as in a constraint, or a node label without `node.labels.`.
    pub fn named(name: &str) -> Key {
        match Key::parse(name) {
            Key::Unknown(_) => Key::Label(Label::named(name)),
            key => key,
        }
    }

    /// A value of this key, as far as it may be shown.
    pub fn shown<'a>(&self, value: &'a str) -> &'a str {
        match self {
            Key::Label(Label { name, .. }) | Key::Unknown(name) => conceal::compared(name, value),
            Key::Id | Key::Hostname | Key::Ip | Key::Role | Key::Os | Key::Architecture => value,
        }
    }

    /// What the node has, which is empty for a missing label. `None` if the input does not say.
    pub fn value_on<'a>(&self, node: &'a Node) -> Option<&'a str> {
        match self {
            Key::Id => Some(&node.id),
            Key::Hostname => Some(&node.hostname),
            Key::Ip => node.address.as_deref(),
            Key::Role => Some(if node.role == Role::Manager { "manager" } else { "worker" }),
            Key::Os => node.platform.as_ref().map(|platform| platform.os.as_str()),
            Key::Architecture => node.platform.as_ref().map(|platform| platform.architecture.as_str()),
            Key::Label(label) => label.value_on(node),
            Key::Unknown(_) => Some(""),
        }
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Key::Label(label) => label.fmt(f),
            Key::Unknown(text) => f.write_str(text),
            built_in => f.write_str(BUILT_IN_KEYS.iter().find(|(_, key)| key == built_in).map_or("", |(name, _)| name)),
        }
    }
}

impl Label {
    /// Reads `node.labels.X` or `engine.labels.X`. The prefix may be in any case, but X keeps its own.
    pub fn parse(text: &str) -> Option<Label> {
        [LabelOwner::Node, LabelOwner::Engine].into_iter().find_map(|owner| {
            let (prefix, name) = text.split_at_checked(owner.prefix().len())?;
            (prefix.eq_ignore_ascii_case(owner.prefix()) && !name.is_empty())
                .then(|| Label { owner, name: name.into() })
        })
    }

    /// The label that a user names, with or without `node.labels.`.
    pub fn named(name: &str) -> Label {
        Label::parse(name).unwrap_or_else(|| Label { owner: LabelOwner::Node, name: name.into() })
    }

    pub fn value_on<'a>(&self, node: &'a Node) -> Option<&'a str> {
        match self.owner.labels(node) {
            Some(labels) => labels.get(&self.name).or(Some("")),
            None if self.owner == LabelOwner::Node => node.assigned_labels.get(&self.name),
            None => None,
        }
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.owner.prefix(), self.name)
    }
}

impl LabelOwner {
    pub fn prefix(self) -> &'static str {
        match self {
            LabelOwner::Node => "node.labels.",
            LabelOwner::Engine => "engine.labels.",
        }
    }

    pub fn labels(self, node: &Node) -> Option<&Labels> {
        match self {
            LabelOwner::Node => node.labels.as_ref(),
            LabelOwner::Engine => node.engine_labels.as_ref(),
        }
    }
}

/// Unicode's simple case folding, for the only letters that a constraint can hold.
fn fold(c: char) -> char {
    match c {
        '\u{212A}' => 'k',
        '\u{17F}' => 's',
        _ => c.to_ascii_lowercase(),
    }
}

pub fn same_text(a: &str, b: &str) -> bool {
    // Most of the work can be done on bytes, up to the first that differ.
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a.is_ascii() && a.eq_ignore_ascii_case(b)).count();
    a[same..].chars().map(fold).eq(b[same..].chars().map(fold))
}

pub fn same_constraint(a: &str, b: &str) -> bool {
    a.trim() == b.trim() || Constraint::parse(a).is_ok_and(|a| Constraint::parse(b) == Ok(a))
}

/// A constraint that picks out one node.
pub fn identifying(node: &Node, operator: Operator) -> Option<String> {
    let (key, value) = if node.name == node.hostname && is_value(&node.hostname) {
        (Key::Hostname, &node.hostname)
    } else {
        (Key::Id, &node.id)
    };
    if is_value(value) { Some(format!("{key}{}{value}", operator.symbol())) } else { None }
}

pub fn is_key(text: &str) -> bool {
    let mut chars = text.chars().map(fold);
    matches!(chars.next(), Some('a'..='z' | '_'))
        && text.chars().nth(1).is_some()
        && chars.all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.'))
}

pub fn is_value(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || ":-_.*()?+[]\\^$|/".contains(c);
    !text.is_empty() && text.chars().map(fold).all(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node() -> Node {
        let labels = [("zone", "Oslo"), ("disk", "\u{17F}sd"), ("town", "İx")];
        Node {
            hostname: "alder".into(),
            address: Some("10.1.2.3".into()),
            labels: Some(Labels::new(labels.map(|(name, value)| (name.into(), value.into())).to_vec())),
            ..Node::default()
        }
    }

    fn holds(text: &str) -> bool {
        Constraint::parse(text).unwrap().judge(&node()) == FilterResult::Pass
    }

    #[test]
    fn refusals_are_in_the_managers_words() {
        for (text, error) in [
            ("node.role=worker", "constraint expected one operator from ==, !="),
            ("", "constraint expected one operator from ==, !="),
            ("a == 'b'", "key 'a' is invalid"),
            ("x1 != y == z", "key 'x1 != y' is invalid"),
            ("node.labels.a/b==c", "key 'node.labels.a/b' is invalid"),
            ("node.role == \"worker\"", "value '\"worker\"' is invalid"),
            ("node.role ==\u{a0}", "value '' is invalid"),
        ] {
            assert_eq!(Constraint::parse(text).unwrap_err().to_string(), error);
        }
    }

    #[test]
    fn only_the_name_of_a_label_keeps_its_case() {
        assert!(holds("NODE.Labels.zone == OSLO"));
        assert!(!holds("node.labels.Zone == Oslo"));
    }

    #[test]
    fn case_is_folded_and_not_lowered() {
        assert!(holds("node.labels.disk == SSD"));
        assert!(holds("node.ho\u{17F}tname == alder"));
        assert!(!holds("node.labels.town == ix"));
        assert!(!holds("node.label\u{17F}.zone == oslo"));
    }

    #[test]
    fn a_missing_label_differs_from_everything_but_an_unknown_key_never_matches() {
        assert!(holds("node.labels.rack != a"));
        assert!(!holds("rack != a"));
    }

    #[test]
    fn addresses_match_blocks_of_their_own_family() {
        for text in ["node.ip==10.1.2.3", "node.ip==10.1.9.9/016", "node.ip==::ffff:10.0.0.0/104", "node.ip!=::/0"] {
            assert!(holds(text), "{text}");
        }
        for text in ["node.ip==10.1.2.4", "node.ip!=10.1.2.*", "node.ip!=010.1.2.4", "node.ip==::ffff:0:0/90"] {
            assert!(!holds(text), "{text}");
        }
    }

    #[test]
    fn what_the_input_lacks_is_unknown() {
        let judge = |text, node: &Node| Constraint::parse(text).unwrap().judge(node);
        assert_eq!(judge("node.platform.os != linux", &node()), FilterResult::Unknown);
        let listed = Node { role: Role::PresumedWorker, ..node() };
        assert_eq!(judge("node.role == manager", &listed), FilterResult::Unlikely);
        assert_eq!(judge("node.role == master", &listed), FilterResult::Fail);
    }
}

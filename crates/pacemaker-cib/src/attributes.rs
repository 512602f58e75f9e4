//! Names and values, as blocks of a CIB add up to them.

use base::Text;
use base::span::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: Text,
    pub value: Text,
    /// The `nvpair`.
    pub span: Span,
}

/// Settings in order of name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes(Vec<Setting>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.entry(name).map(|setting| setting.value.as_str())
    }

    pub fn entry(&self, name: &str) -> Option<&Setting> {
        self.0.get(self.position(name).ok()?)
    }

    pub fn set(&mut self, name: impl Into<Text>, value: impl Into<Text>, span: Span) {
        self.insert(Setting { name: name.into(), value: value.into(), span });
    }

    /// Takes all that `other` sets.
    pub fn overrule(&mut self, other: &Attributes) {
        other.iter().for_each(|setting| self.insert(setting.clone()));
    }

    /// Takes what `other` sets and this does not.
    pub fn inherit(&mut self, other: &Attributes) {
        other.iter().for_each(|setting| self.insert_default(setting.clone()));
    }

    /// Sets it unless it has a value.
    pub fn set_default(&mut self, name: impl Into<Text>, value: impl Into<Text>, span: Span) {
        self.insert_default(Setting { name: name.into(), value: value.into(), span });
    }

    pub fn remove(&mut self, name: &str) -> Option<Setting> {
        self.position(name).ok().map(|at| self.0.remove(at))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Setting> + Clone {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn insert(&mut self, setting: Setting) {
        match self.position(&setting.name) {
            Ok(at) => self.0[at] = setting,
            Err(at) => self.0.insert(at, setting),
        }
    }

    pub(crate) fn insert_default(&mut self, setting: Setting) {
        if let Err(at) = self.position(&setting.name) {
            self.0.insert(at, setting);
        }
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|setting| setting.name.as_str().cmp(name))
    }
}

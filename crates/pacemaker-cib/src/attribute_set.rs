//! The blocks in which a CIB lists names and values, each with the rule under which it counts.

use std::cmp::Reverse;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;

use crate::attributes::{Attributes, Setting};
use crate::behaviour::{Behaviour, Behaviours};
use crate::references::References;
use crate::rules::{Context, Rule};
use crate::score::Score;
use crate::time::NextChange;
use crate::values::parse_score;

/// More than this many are sorted before they are added, so that each goes in at the end and a huge set stays quick.
const FEW_PAIRS: usize = 100;

/// One `instance_attributes`, `meta_attributes`, `utilization` or `cluster_property_set` block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AttributeSet {
    pub id: Text,
    pub score: Score,
    pub rule: Option<Rule>,
    pub pairs: Vec<Setting>,
    pub span: Span,
}

impl AttributeSet {
    /// All that the sets hold, as written, whatever their rules say.
    pub fn pairs(sets: &[AttributeSet]) -> impl DoubleEndedIterator<Item = &Setting> {
        sets.iter().flat_map(|set| &set.pairs)
    }

    /// The parent's blocks with this tag, in the order written.
    pub fn read_all<'a>(
        parent: &'a Element,
        tag: &str,
        references: &References<'a>,
        behaviours: Behaviours,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<AttributeSet> {
        let blocks = parent.children.iter().filter(|child| child.name == tag);
        blocks.filter_map(|block| AttributeSet::read(block, references, behaviours, diagnostics)).collect()
    }

    /// Its pairs and the expressions of its rule. An empty set takes some work too.
    pub fn size(&self) -> usize {
        (self.pairs.iter().map(|pair| base::limits::weight(&pair.value)).sum::<usize>()
            + self.rule.as_ref().map_or(0, |rule| rule.walk().count()))
        .max(1)
    }

    /// The set with `first_id`, then higher scores. Among equals the one written last wins, whatever the manual says.
    pub fn by_precedence<'a>(sets: &'a [AttributeSet], first_id: Option<&str>) -> Vec<&'a AttributeSet> {
        let mut ordered: Vec<&AttributeSet> = sets.iter().rev().collect();
        ordered.sort_by_key(|set| Reverse((Some(set.id.as_str()) == first_id, set.score)));
        ordered
    }

    fn read<'a>(
        block: &'a Element,
        references: &References<'a>,
        behaviours: Behaviours,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<AttributeSet> {
        let block = references.follow(block, diagnostics)?;
        let rule = block.child("rule").map(|rule| Rule::read(rule, references, behaviours, diagnostics));
        let nvpairs = block.child("attributes").unwrap_or(block).children_named("nvpair");
        let pairs = nvpairs.filter_map(|nvpair| read_pair(nvpair, references, behaviours, diagnostics)).collect();
        Some(AttributeSet {
            id: block.id().into(),
            score: read_score(block, diagnostics),
            rule,
            pairs,
            span: block.span,
        })
    }
}

impl Attributes {
    /// Adds what is not yet set, from the sets whose rules hold. The value `#default` unsets a name instead.
    pub fn fill(
        &mut self,
        sets: &[AttributeSet],
        first_id: Option<&str>,
        context: &Context<'_>,
        next: &mut NextChange,
    ) {
        let mut applying = AttributeSet::by_precedence(sets, first_id);
        applying.retain(|set| set.rule.as_ref().is_none_or(|rule| rule.holds(context, next)));
        let mut pairs: Vec<&Setting> = applying.iter().flat_map(|set| &set.pairs).collect();
        if pairs.len() > FEW_PAIRS {
            pairs.sort_by(|a, b| a.name.cmp(&b.name));
        }
        for pair in pairs {
            if pair.value.eq_ignore_ascii_case("#default") {
                self.remove(&pair.name);
            } else {
                self.insert_default(pair.clone());
            }
        }
    }
}

fn read_score(block: &Element, diagnostics: &mut Vec<Diagnostic>) -> Score {
    let Some(score) = block.attribute("score") else { return Score::ZERO };
    parse_score(&score.value).unwrap_or_else(|| {
        let message = format!("the score `{}` of {} is not valid, so it counts as 0", score.value, block.id());
        let remedy = "Use an integer, INFINITY or -INFINITY.";
        diagnostics.push(Diagnostic::warning("invalid-set-score", score.span, message).with_remedy(remedy));
        Score::ZERO
    })
}

fn read_pair<'a>(
    nvpair: &'a Element,
    references: &References<'a>,
    behaviours: Behaviours,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Setting> {
    let target = references.follow(nvpair, diagnostics)?;
    let own_name = if behaviours.has(Behaviour::ReferenceTakesName) { None } else { nvpair.get("name") };
    Some(Setting {
        name: own_name.or(target.get("name"))?.into(),
        value: target.get("value")?.into(),
        span: nvpair.span,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Clock;
    use base::span::FileId;
    use input::xml;

    fn value(sets: &[(&str, &str)], first_id: Option<&str>) -> Option<String> {
        let set = |(head, value): &(&str, &str)| format!("<set {head}<nvpair name='n' value='{value}'/></set>");
        let root = xml::parse(&format!("<r>{}</r>", sets.iter().map(set).collect::<String>()), FileId(0)).unwrap();
        let sets =
            AttributeSet::read_all(&root, "set", &References::new(&root), Behaviours::default(), &mut Vec::new());
        let mut attributes = Attributes::default();
        attributes.fill(&sets, first_id, &Context::new(&Clock::default()), &mut NextChange::default());
        attributes.get("n").map(String::from)
    }

    #[test]
    fn the_named_set_wins_then_the_highest_score_then_the_last() {
        let sets = [("id='a' score='1'>", "a"), ("id='b' score='1'>", "b"), ("id='c'>", "c")];
        assert_eq!(value(&sets, Some("c")).unwrap(), "c");
        assert_eq!(value(&sets, None).unwrap(), "b");
    }

    #[test]
    fn a_set_whose_rule_fails_is_skipped() {
        let sets = [(">", "plain"), ("><rule><date_expression operation='gt' start='2000-01-01'/></rule>", "ruled")];
        assert_eq!(value(&sets, None).unwrap(), "plain");
    }

    #[test]
    fn default_undoes_a_stronger_set() {
        assert_eq!(value(&[("score='2'>", "x"), ("score='1'>", "#Default")], None), None);
    }
}

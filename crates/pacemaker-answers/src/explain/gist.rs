//! Making the reason in a headline from the gists of its facts.

use base::words;

use super::Fact;

/// The length that a headline keeps to, unless its names leave no room even for one short cause.
pub(super) const LONGEST_HEADLINE: usize = 240;
/// The room that is kept for saying that the evidence has more.
const REFERRAL: usize = "; the evidence has 2 more causes".len();

/// What a fact adds to a headline.
#[derive(Clone, Debug)]
pub enum Gist {
    /// A clause that can stand alone.
    Claim(String),
    /// A claim that leads to another resource. Of several in a row, the last is told only by its `onward` words.
    Link { claim: String, onward: String },
    /// An ending for the clause before, with its own punctuation.
    Ground(String),
}

/// What follows `lead` and "because": as many causes of `facts` as fit, and the first down to its root.
pub(super) fn reason(lead: &str, facts: &[Fact]) -> Option<String> {
    let causes: Vec<&Fact> = facts.iter().filter(|fact| fact.gist.is_some()).collect();
    let mut left = LONGEST_HEADLINE.saturating_sub(lead.len() + " because .".len());
    let mut clauses: Vec<String> = Vec::new();
    for (index, cause) in causes.iter().enumerate() {
        let chain = chain(cause);
        let is_told_in_full = index == 0 || (causes.len() == 2 && matches!(chain[0], Gist::Link { .. }));
        let room = left.saturating_sub(if index + 1 < causes.len() { REFERRAL } else { 0 });
        let clause = story_within(room, if is_told_in_full { &chain } else { &chain[..1] });
        if index > 0 && clause.len() > room {
            let untold = words::count(causes.len() - index, "more cause");
            return Some(format!("{}; the evidence has {untold}", clauses.join("; ")));
        }
        left = left.saturating_sub(clause.len() + "; and ".len());
        clauses.push(clause);
    }
    let last = clauses.pop()?;
    // Typography only: a series whose items have commas takes semicolons.
    let has_commas = clauses.iter().chain([&last]).any(|clause| clause.contains(", "));
    let separator = if has_commas { "; " } else { ", " };
    Some(if clauses.is_empty() { last } else { format!("{}{separator}and {last}", clauses.join(separator)) })
}

/// A reason that begins with `opening`.
pub(super) fn reason_after(lead: &str, opening: &str, facts: &[Fact]) -> Option<String> {
    reason(&[lead, opening].concat(), facts).map(|reason| [opening, &reason].concat())
}

/// The gists from `fact` down to its first root cause.
fn chain(fact: &Fact) -> Vec<&Gist> {
    let facts = std::iter::successors(Some(fact), |fact| fact.because.iter().find(|cause| cause.gist.is_some()));
    facts.filter_map(|fact| fact.gist.as_ref()).collect()
}

/// A chain that is too long loses its middle first, then the grounds of its root, and then the root.
fn story_within(room: usize, chain: &[&Gist]) -> String {
    let is_claim = |gist: &&Gist| !matches!(gist, Gist::Ground(_));
    let first = chain.iter().position(is_claim).unwrap_or(0);
    let root = chain.iter().rposition(is_claim).unwrap_or(0);
    let mut tellings = vec![story(chain), story(&chain[..=root])];
    let opening = story(&chain[..=first]);
    if root > first + 1 {
        let leap = |ending: &[&Gist]| format!("{opening}, and in the end because {}", story(ending));
        tellings.insert(1, leap(&chain[root..]));
        tellings.push(leap(&chain[root..=root]));
    }
    tellings.into_iter().find(|telling| telling.len() <= room).unwrap_or(opening)
}

fn story(chain: &[&Gist]) -> String {
    let is_link = |index: usize| matches!(chain.get(index), Some(Gist::Link { .. }));
    let root = chain.iter().rposition(|gist| !matches!(gist, Gist::Ground(_)));
    let mut story = String::new();
    for (index, gist) in chain.iter().enumerate() {
        match gist {
            Gist::Link { onward, .. } if index > 0 && is_link(index - 1) && Some(index) != root => {
                story += if is_link(index + 1) { "" } else { onward };
            }
            Gist::Claim(claim) | Gist::Link { claim, .. } => {
                story.extend([if story.is_empty() { "" } else { ", and " }, claim]);
            }
            Gist::Ground(ground) => story += ground,
        }
    }
    story
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain() -> Fact {
        let root = Fact::new("").gist("c failed").because([Fact::new("").ground(" (no disk)".into())]);
        let middle = Fact::new("").gist("b scores less there than on the node that it is on").because([root]);
        Fact::new("").gist("it follows b").because([middle])
    }

    fn within(room: usize, facts: &[Fact]) -> String {
        reason(&"x".repeat(LONGEST_HEADLINE - " because .".len() - room), facts).unwrap()
    }

    #[test]
    fn a_long_chain_keeps_its_ends_while_it_can() {
        let whole = "it follows b, and b scores less there than on the node that it is on, and c failed (no disk)";
        assert_eq!(within(100, &[chain()]), whole);
        assert_eq!(within(60, &[chain()]), "it follows b, and in the end because c failed (no disk)");
        assert_eq!(within(50, &[chain()]), "it follows b, and in the end because c failed");
        assert_eq!(within(5, &[chain()]), "it follows b");
    }

    #[test]
    fn causes_that_do_not_fit_are_counted() {
        let bans = ["one", "two", "three"].map(|id| Fact::new("").gist(format!("location {id} bans it from the node")));
        assert!(within(150, &bans).ends_with(", and location three bans it from the node"));
        assert_eq!(within(80, &bans), "location one bans it from the node; the evidence has 2 more causes");
    }
}

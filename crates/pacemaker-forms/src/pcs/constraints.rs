//! The phrases that pcs uses for constraints both in commands and in listings.

use input::element::Element;

use crate::text::{Read, Word, Words, action, looks_like_score, named, order_kind, put, put_options, role};

/// `[action] A then [action] B`
pub(super) fn order(order: &mut Element, words: &mut Words<'_>) -> Read<()> {
    party(order, "first", "first-action", action, words)?;
    words.expect("then")?;
    party(order, "then", "then-action", action, words)
}

/// `[role] A with [role] B [score]`
pub(super) fn colocation(colocation: &mut Element, words: &mut Words<'_>) -> Read<()> {
    colocation.set("score", "INFINITY");
    party(colocation, "rsc", "rsc-role", role, words)?;
    words.eat("with");
    party(colocation, "with-rsc", "with-rsc-role", role, words)?;
    words.take_if(&looks_like_score).inspect(|score| put(colocation, "score", score));
    Ok(())
}

/// `[role] A`
pub(super) fn ticket_holder(constraint: &mut Element, words: &mut Words<'_>) -> Read<()> {
    party(constraint, "rsc", "rsc-role", role, words)
}

/// `set A B [options] [set ...] [setoptions options]`
pub(super) fn sets(constraint: &mut Element, words: &mut Words<'_>) -> Read<()> {
    while words.eat("set") {
        let mut set = Element::new("resource_set", words.last_span());
        put_options(&mut set, words)?;
        while let Some(member) = words.name_except(&["set", "setoptions"]) {
            set.children.push(named("resource_ref", member, member.span));
            put_options(&mut set, words)?;
        }
        if set.children.is_empty() {
            return Err(words.expected("a resource"));
        }
        set.span = words.since(set.span);
        constraint.children.push(set);
    }
    words.eat("setoptions");
    Ok(())
}

/// Gives the options that pcs takes in any spelling the one that the CIB needs.
pub(super) fn respell(constraint: &mut Element) {
    constraint.walk_mut(&mut |element| {
        for attribute in &mut element.attributes {
            let spelt = match (attribute.name.as_str(), attribute.value.as_str()) {
                ("role" | "rsc-role" | "with-rsc-role", value) => role(value),
                ("kind", value) => order_kind(value),
                ("symmetrical" | "sequential" | "require-all", "0") => Some("false"),
                ("symmetrical" | "sequential" | "require-all", "1") => Some("true"),
                _ => None,
            };
            if let Some(spelt) = spelt {
                attribute.value = spelt.into();
            }
        }
    });
}

/// The score with its sign turned, for `avoids`.
pub(super) fn negated(score: &Word) -> Word {
    let positive = score.text.trim_start_matches('+');
    let text = positive.strip_prefix('-').map_or_else(|| format!("-{positive}"), String::from);
    Word { text: text.into(), ..score.clone() }
}

/// `[qualifier] [resource] NAME`. A resource may itself be called `master` or `start`.
fn party(
    constraint: &mut Element,
    attribute: &str,
    qualifier_attribute: &str,
    spelling: fn(&str) -> Option<&'static str>,
    words: &mut Words<'_>,
) -> Read<()> {
    let is_followed_by_name = |words: &Words<'_>| {
        let mut ahead = *words;
        ahead.take();
        !looks_like_score(ahead.peek()) && ahead.name_except(&["then", "with", "depends"]).is_some()
    };
    if is_followed_by_name(words) {
        words.keyword(spelling).inspect(|qualifier| put(constraint, qualifier_attribute, qualifier));
    }
    if is_followed_by_name(words) {
        words.eat("resource");
    }
    put(constraint, attribute, words.name("a resource")?);
    Ok(())
}

//! Constraints, in the older layout (`a with b (score:5)`) and the newer (`resource 'a' with resource 'b'`).

use base::diagnostic::Diagnostic;
use input::element::Element;
use pacemaker_cib::values::parse_bool;

use super::sets::rule;
use super::{ListingLine, each, unexpected};
use crate::pcs::constraints as phrase;
use crate::text::{Draft, Read, Unread, Word, Words, named, put, put_options, role};

pub(super) fn read(draft: &mut Draft, tag: &str, heading: &ListingLine<'_>) {
    each(draft, heading, &mut |draft, line| match line.label {
        "Resource Sets" => {
            read(draft, tag, line);
            Ok(())
        }
        "Resource" if tag == "rsc_location" => locations(draft, "rsc", line),
        "Resource pattern" if tag == "rsc_location" => locations(draft, "rsc-pattern", line),
        "Set Constraint" | "" => constraint(draft, tag, line),
        _ => unexpected(),
    });
}

fn constraint(draft: &mut Draft, tag: &str, line: &ListingLine<'_>) -> Read<()> {
    let mut constraint = Element::new(tag, line.extent());
    let mut words = line.words();
    match tag {
        _ if !line.label.is_empty() => _ = words.name_except(&[]).inspect(|id| put(&mut constraint, "id", id)),
        _ if words.peek() == "set" => phrase::sets(&mut constraint, &mut words)?,
        "rsc_order" => phrase::order(&mut constraint, &mut words)?,
        "rsc_colocation" => phrase::colocation(&mut constraint, &mut words)?,
        "rsc_ticket" => ticket(&mut constraint, &mut words)?,
        _ => location(&mut constraint, &mut words)?,
    }
    complete(draft, constraint, words, line)
}

/// `[role] resource 'A' depends on ticket 'T'`, or `[role] A ticket=T`.
fn ticket(constraint: &mut Element, words: &mut Words<'_>) -> Read<()> {
    phrase::ticket_holder(constraint, words)?;
    if words.eat("depends") {
        words.expect("on")?;
        words.expect("ticket")?;
        put(constraint, "ticket", words.name("a ticket")?);
    }
    Ok(())
}

/// `[role] resource [pattern] 'A' [prefers|avoids node 'N' with score S]`
fn location(location: &mut Element, words: &mut Words<'_>) -> Read<()> {
    words.keyword(role).inspect(|role| put(location, "role", role));
    words.expect("resource")?;
    let is_pattern =
        words.rest().get(1).is_some_and(|next| !next.is("prefers") && !next.is("avoids")) && words.eat("pattern");
    put(location, if is_pattern { "rsc-pattern" } else { "rsc" }, words.any("a resource")?);
    let avoids = words.eat("avoids");
    if avoids || words.eat("prefers") {
        words.expect("node")?;
        put(location, "node", words.name("a node")?);
        words.expect("with")?;
        words.expect("score")?;
        let score = words.name("a score")?;
        put(location, "score", &if avoids { phrase::negated(score) } else { score.clone() });
    }
    Ok(())
}

/// The older layout gathers a resource's locations under its name.
fn locations(draft: &mut Draft, attribute: &str, heading: &ListingLine<'_>) -> Read<()> {
    let [subject] = &heading.words[..] else { return Unread::because("pcs does not say which resources it is for") };
    base::limits::PATTERN_BYTES.check(subject.text.len(), subject.span).map_err(|refusal| Unread(refusal.message))?;
    let add = |draft: &mut Draft, line: &ListingLine<'_>, named: &str| {
        let mut location = Element::new("rsc_location", line.extent());
        let mut words = line.words();
        put(&mut location, attribute, subject);
        put(&mut location, named, words.name("a name")?);
        complete(draft, location, words, line)
    };
    each(draft, heading, &mut |draft, line| match line.label {
        "Constraint" => add(draft, line, "id"),
        "Enabled on" | "Disabled on" if line.words.is_empty() => {
            each(draft, line, &mut |draft, node| {
                if node.label == "Node" { add(draft, node, "node") } else { unexpected() }
            });
            Ok(())
        }
        "Enabled on" | "Disabled on" => add(draft, line, "node"),
        _ => unexpected(),
    });
    Ok(())
}

/// Takes the options that close the line and all that stands under it.
fn complete(draft: &mut Draft, mut constraint: Element, mut words: Words<'_>, line: &ListingLine<'_>) -> Read<()> {
    put_options(&mut constraint, &mut words)?;
    words.finish()?;
    for part in &line.children {
        add_part(draft, &mut constraint, part)?;
    }
    if constraint.name == "rsc_location" && constraint.get("node").is_none() && constraint.child("rule").is_none() {
        return Unread::because("pcs prints neither its node nor its rule");
    }
    phrase::respell(&mut constraint);
    if line.label == "Set Constraint" && depends_on_member_order(&constraint) {
        let message = "pcs lists the members of a set alphabetically, not in their real order, which matters in this \
                       constraint; they are taken as listed, so the answer may be wrong";
        draft.note_loss(Diagnostic::warning("pcs-set-order-lost", line.span, message));
    }
    draft.add("constraints", constraint);
    Ok(())
}

fn add_part(draft: &mut Draft, constraint: &mut Element, line: &ListingLine<'_>) -> Read<()> {
    match line.label {
        "" if line.children.is_empty() => {
            let mut words = line.words();
            put_options(constraint, &mut words)?;
            words.finish()?;
        }
        "Rule" => constraint.children.push(rule(draft, line)?),
        "Rules" => line.children.iter().try_for_each(|inner| add_part(draft, constraint, inner))?,
        "Lifetime" => {
            line.children.iter().try_for_each(|inner| add_part(draft, constraint.section("lifetime"), inner))?;
        }
        "Resource Set" => {
            let mut set = Element::new("resource_set", line.extent());
            line.words().name_except(&[]).inspect(|id| put(&mut set, "id", id));
            line.children.iter().try_for_each(|inner| add_part(draft, &mut set, inner))?;
            constraint.children.push(set);
        }
        "Resources" => {
            let member = |word: &Word| named("resource_ref", &word.split(',').0, word.span);
            constraint.children.extend(line.words.iter().map(member));
        }
        _ => return unexpected(),
    }
    Ok(())
}

/// A list that is not in alphabetical order was not sorted by pcs, and so shows the real order.
fn depends_on_member_order(constraint: &Element) -> bool {
    let is_sequential = |set: &Element| set.get("sequential").and_then(parse_bool) != Some(false);
    let is_doubtful =
        |set: &Element| set.children.len() > 1 && is_sequential(set) && set.children.is_sorted_by_key(Element::id);
    matches!(constraint.name.as_str(), "rsc_order" | "rsc_colocation")
        && constraint.children_named("resource_set").any(is_doubtful)
}

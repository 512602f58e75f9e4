//! Which of the stacks that run already a stack file is, if its name is not given.

use base::Text;
use base::diagnostic::Diagnostic;
use base::words::list;
use input::value::Value;
use itertools::Itertools;

use crate::model::image::Image;
use crate::model::service::Service;
use crate::read::inspect::Inspected;
use crate::read::listing::ListedTask;

/// With more stacks that share a service's name with the file, none is chosen.
const MOST_CANDIDATES: usize = 50;

/// A service's name and image, which is empty if it is not shown.
type Sighting<'a> = (&'a str, &'a str);

/// The one stack that plainly is the file. If there are only some that may be, a warning asks for the name.
/// The names that other files have are `taken`.
pub(super) fn guess(
    document: &Value,
    taken: &[Text],
    inspected: &[Inspected],
    tasks: &[ListedTask],
    notes: &mut Vec<Diagnostic>,
) -> Option<Text> {
    let stacked = document.get("services").entries();
    let span = stacked.first()?.key.span;
    let own = stacked.iter().map(|it| (it.key.text.as_str(), it.value.get("image").as_text().unwrap_or("")));
    let own = by_name(own.collect());
    let listed = tasks.iter().map(|task| (task.service.as_str(), task.image.as_str()));
    let known = by_name(inspected.iter().map(|it| sighting(&it.spec.service)).chain(listed).collect());
    let stack_of = |name: &'_ str| {
        name.match_indices('_').take(8).map(|(at, _)| at).find(|&at| image_of(&own, &name[at + 1..]).is_some())
    };
    let namesakes = || {
        let namesakes = known.iter().filter_map(|&(name, _)| Some((name, &name[..stack_of(name)?])));
        namesakes.filter(|(_, stack)| !taken.iter().any(|name| name == stack))
    };
    let candidates = namesakes().map(|(_, stack)| stack).sorted_unstable().dedup().collect_vec();
    let mut plain =
        candidates.iter().filter(|stack| candidates.len() <= MOST_CANDIDATES && is_file(stack, &own, &known));
    match (plain.next(), plain.next()) {
        (Some(&stack), None) => return Some(stack.into()),
        _ if candidates.is_empty() => return None,
        _ => {}
    }
    let names = list(namesakes().map(|(name, _)| name));
    let message =
        format!("the stack's name is not clear, so its services are taken to be new, and counted beside {names}");
    let remedy = "Give the stack's name.";
    notes.push(Diagnostic::warning("swarm-stack-unnamed", span, message).with_remedy(remedy));
    None
}

/// Whether most of a stack's services are in the file with no other image, and make up at least half of it.
fn is_file(stack: &str, own: &[Sighting<'_>], known: &[Sighting<'_>]) -> bool {
    let members = known.iter().filter_map(|&(name, image)| Some((name.strip_prefix(stack)?.strip_prefix('_')?, image)));
    let agrees = |&(name, image): &Sighting<'_>| {
        image_of(own, name)
            .is_some_and(|own| image.is_empty() || Image::parse(own).repository == Image::parse(image).repository)
    };
    let agreeing = members.clone().filter(agrees).count();
    agreeing * 2 > members.count() && agreeing * 2 >= own.len()
}

fn sighting(service: &Service) -> Sighting<'_> {
    (&service.name, service.image.as_deref().unwrap_or(""))
}

/// In order of name, and the first of each.
fn by_name(mut sightings: Vec<Sighting<'_>>) -> Vec<Sighting<'_>> {
    sightings.sort_by(|a, b| a.0.cmp(b.0));
    sightings.dedup_by_key(|sighting| sighting.0);
    sightings
}

fn image_of<'a>(sightings: &[Sighting<'a>], name: &str) -> Option<&'a str> {
    sightings.binary_search_by_key(&name, |sighting| sighting.0).ok().map(|at| sightings[at].1)
}

//! What a text holds, for an editor that must decide where a paste belongs.

use base::span::FileId;
use input::element::Element;
use input::shape::Shape;
use input::split::split;
use input::{Source, env_file, retype, unfold};
use report::Content;

/// What a text holds, judged by itself. It need not be sound, as it may be half typed.
pub fn recognise(text: &str) -> Content {
    if env_file::assignments(text).is_some() {
        return Content::Variables;
    }
    let text = retype(text.to_owned());
    if input::requirement_file::is_requirements(&text) {
        return Content::Requirements;
    }
    let (text, file) = (&*unfold::session(&text), FileId::default());
    let Ok(parts) = split(text, file) else { return recognise_broken(text) };
    let plain = || parts.stretches.iter().filter(|stretch| stretch.is_plain(text));
    let has = |shapes: &[Shape]| plain().any(|stretch| shapes.contains(&stretch.shape));
    let is_status =
        |element: &Element| input::is_status_document(element) || matches!(&*element.name, "status" | "node_state");
    let has_configuration = !parts.elements.iter().all(is_status);
    if has_configuration || has(&[Shape::Crmsh, Shape::PcsConfig, Shape::PacemakerCommands, Shape::Role]) {
        return Content::Configuration;
    }
    if has(&[Shape::Scores]) {
        return Content::Scores;
    }
    if has(&[Shape::Status]) || !parts.elements.is_empty() {
        return Content::Status;
    }
    if has(&[Shape::Environment]) {
        return Content::Environment;
    }
    match plain().chain(&parts.stretches).find(|stretch| stretch.shape != Shape::Log) {
        Some(stretch) if stretch.shape.is_swarm() => Source::of(text, file, &mut std::iter::once(stretch))
            .map_or(Content::Unknown, |source| swarm::read::content(&source)),
        Some(_) => Content::Configuration,
        None => Content::Unknown,
    }
}

fn recognise_broken(text: &str) -> Content {
    if ["<cib", "</", "/>"].iter().any(|mark| text.contains(mark)) {
        Content::Configuration
    } else if text.contains("\":") {
        let json = text.trim_start_matches(|c| c != '[' && c != '{');
        swarm::read::content(&Source { file: FileId::default(), text: json.into() })
    } else if text.contains("docker ") || text.contains("services:") {
        Content::Services
    } else {
        Content::Configuration
    }
}

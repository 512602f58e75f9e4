//! The forms in which people have a cluster, each turned into one whole CIB of the current schema.
//!
//! It never runs a command that it reads, and never places anything.

mod align;
mod ansible;
mod commands;
mod crmsh;
mod environment;
mod fragment;
mod mentioned;
mod outline;
mod pcs;
mod presupposed;
mod scores;
mod script;
mod status;
mod text;
mod unread;
mod upgrade;
mod versions;

use std::sync::Arc;

pub use self::ansible::{RoleReading, TemplateInput, read_roles, role_variables};
pub use self::commands::PassingMove;
use self::commands::Premises;
pub use self::environment::{EnvironmentReading, is_plain_setting, read_environment};
pub use self::mentioned::node_defined_by;
pub use self::outline::outline;
use self::script::Script;
pub use self::status::{StatusLine, status_lines};
pub use self::upgrade::legacy::{Legacy, LegacyKind, names_in};
pub use self::upgrade::upgrade;
pub use self::versions::{TwoFiles, read_versions};
use base::Text;
use base::diagnostic::{Diagnostic, Severity};
use base::release::Release;
use base::span::{FileId, Span};
use input::element::Element;
use input::outline::Extent;
use input::shape::Shape;
use input::{Configuration, Input, PacemakerInput, Source, Typed};
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::environment::Settings;

/// Stands for a parameter that rests on a variable without a value.
pub const UNKNOWN_VALUE: &str = "{{ unknown }}";

/// A `<cib>` in the spellings of schema 4.0, with a configuration and a status.
#[derive(Clone, Debug)]
pub struct Document {
    pub root: Element,
    pub behaviours: Behaviours,
    /// The release that the input names, whichever it was read as.
    pub own_release: Option<Release>,
    /// What was written that schema 4.0 has no place for.
    pub legacy: Vec<Legacy>,
    /// What the input says of Corosync and SBD.
    pub environment: Arc<Settings>,
    /// The moves that commands made after the status, if any, was taken.
    pub moves: Vec<PassingMove>,
    /// What was assumed, changed or left unread on the way.
    pub diagnostics: Vec<Diagnostic>,
}

/// Never without both CIBs and scores.
#[derive(Debug)]
pub struct Reading {
    /// One for each whole configuration, in the order of the files. Fragments and status are joined to each.
    pub cibs: Vec<Document>,
    /// The output of `crm_simulate -s`.
    pub scores: Vec<Source>,
}

/// What crmsh or pcs text says.
#[derive(Debug)]
pub struct TextReading {
    /// A `<cib>` with a configuration and no status.
    pub root: Element,
    /// Findings for all that could not be read.
    pub diagnostics: Vec<Diagnostic>,
    /// What is read but is not in `root`, mostly because the text says it twice.
    pub left_out: Vec<Element>,
    /// The text that has no bearing on placement, with what it is about.
    pub ignored: Vec<(&'static str, Span)>,
    pub environment: Settings,
    /// The commands that are read only if something else defines this name.
    pub presupposed: Vec<(Text, Span)>,
}

/// What one form in one file says about a cluster, as a `<cib>` that may lack any section.
#[derive(Clone, Debug)]
pub struct Piece {
    root: Element,
    /// In a whole configuration a name that nothing defines is a mistake. In a part, it is taken to exist.
    extent: Extent,
    environment: Settings,
    diagnostics: Vec<Diagnostic>,
    /// Its commands, which are applied to what comes before it. `root` is then what they make of nothing.
    script: Option<Arc<Script>>,
}

impl From<RoleReading> for Piece {
    fn from(RoleReading { root, extent, environment, diagnostics, .. }: RoleReading) -> Piece {
        Piece { root, extent, environment, diagnostics, script: None }
    }
}

impl Piece {
    fn of(root: Element, extent: Extent) -> Piece {
        Piece { root, extent, environment: Settings::default(), diagnostics: Vec::new(), script: None }
    }

    fn is_whole(&self) -> bool {
        self.extent == Extent::Whole
    }

    /// Whether other pieces add to it, and not it to another.
    fn stands_alone(&self) -> bool {
        self.is_whole() || self.root.child("configuration").is_some_and(mentioned::has_all_options)
    }

    fn configures_anything(&self) -> bool {
        let mut parts = self.root.children_named("configuration").flat_map(Element::descendants);
        self.is_whole()
            || parts.any(|part| !part.id().is_empty())
            || self.script.as_ref().is_some_and(|it| it.has_findings)
    }

    fn has_status(&self) -> bool {
        self.root.child("status").is_some()
    }

    /// Where the piece begins.
    fn opening(&self) -> Span {
        let first = self.root.descendants().map(|element| element.span).min().unwrap_or_default();
        Span { end: first.start, ..first }
    }
}

/// With no `behaviours`, each CIB is read as the release of its `dc-version` reads it.
pub fn read(input: PacemakerInput, behaviours: Option<Behaviours>) -> Result<Reading, Diagnostic> {
    let report = status::Report::read(&input.status, &input.status_documents)?;
    let report = report.map(|report| report.before_change_at(input.last_change));
    let roles = read_roles(&input.roles, &input.variables)?;
    let pastes = files_about_resources(&input);
    let PacemakerInput { configurations, scores, environment, opening, mut diagnostics, .. } = input;
    let mut settings = Settings::default();
    for source in &environment {
        let reading = read_environment(source)?;
        if let Some(span) = reading.cut.filter(|_| !pastes.contains(&source.file)) {
            return Err(input::cut_short(span, "this section is never closed"));
        }
        settings.extend(&reading.settings);
        diagnostics.extend(reading.diagnostics);
    }
    let mut pieces = Vec::new();
    for mut configuration in configurations {
        if report.is_some()
            || !configuration.texts.is_empty()
            || configuration.elements.iter().any(|it| it.name == "cib")
        {
            diagnostics.extend(fragment::take_quotations(&mut configuration.elements));
        }
        pieces.append(&mut pieces_of_file(configuration)?);
    }
    pieces.extend(roles.into_iter().map(Piece::from));
    pieces.sort_by_key(|piece| piece.opening().file);
    let is_configured = pieces.iter().any(Piece::configures_anything);
    if scores.is_empty() && !is_configured && pieces.iter().any(Piece::has_status) {
        let message = "this is a CIB's status, which shows where things run but not why";
        return Err(input::no_configuration(opening, message));
    }
    // Beside scores, status output is only what crm_simulate prints before them.
    if scores.is_empty() && pieces.is_empty() && report.is_some() {
        let root = Element::new("cib", opening).holding(Element::new("configuration", Span::NOWHERE));
        pieces.push(Piece::of(root, Extent::Partial));
    }
    let mut cibs = complete_each(pieces, report.as_ref(), &settings, behaviours)?;
    if cibs.is_empty() && scores.is_empty() {
        let message = if environment.is_empty() {
            "this holds no configuration"
        } else {
            "this tells of Corosync or SBD, and not of what the cluster runs"
        };
        return Err(input::no_configuration(opening, message));
    }
    for cib in &mut cibs {
        cib.diagnostics.extend_from_slice(&diagnostics);
    }
    Ok(Reading { cibs, scores })
}

/// In these a part of corosync.conf is a quotation. By itself, it is a file that has lost its end.
fn files_about_resources(input: &PacemakerInput) -> Vec<FileId> {
    let texts = input.configurations.iter().flat_map(|it| &it.texts).map(|(_, source)| source);
    let sources = texts.chain(&input.status).chain(&input.roles).chain(&input.scores).map(|source| source.file);
    let elements = input.configurations.iter().filter_map(|it| it.elements.first()).chain(&input.status_documents);
    sources.chain(elements.map(|element| element.span.file)).collect()
}

/// The CIBs in some decoded texts: none if these are refused, or Swarm's.
pub fn cibs_in(texts: &[&str], behaviours: Option<Behaviours>) -> Vec<Document> {
    let Ok(Input::Pacemaker(input)) = input::load(texts) else { return Vec::new() };
    read(input, behaviours).map_or(Vec::new(), |reading| reading.cibs)
}

fn pieces_of_file(configuration: Configuration) -> Result<Vec<Piece>, Diagnostic> {
    let is_script = Script::is_in(&configuration);
    let Configuration { elements, stray, texts, typed, .. } = configuration;
    let (mut pieces, odd_xml) = match pieces_of_xml(elements, stray) {
        // What a guide shows of the CIB is often abridged, or shown twice. Its commands still tell the cluster.
        Err(refusal) if is_script && refusal.code != base::limits::CODE => (Vec::new(), Some(refusal)),
        pieces => (pieces?, None),
    };
    if is_script {
        let whole = pieces.iter().rfind(|piece| piece.is_whole()).map(Piece::opening);
        let mut piece = piece_of_script(&texts, &typed, whole)?;
        piece.diagnostics.extend(odd_xml.map(|refusal| {
            let message = format!("the XML in this file is not read, because {}", refusal.message);
            Diagnostic::unread("unread-part", refusal.span, message).with_remedy(fragment::WHOLE_XML_REMEDY)
        }));
        pieces.push(piece);
    } else {
        for (shape, source) in &texts {
            pieces.push(piece_of_text(*shape, source)?);
        }
    }
    match pieces.iter().filter(|piece| piece.is_whole()).nth(1) {
        Some(second) => Err(input::two_clusters(second.opening(), "a second configuration begins here")),
        None => Ok(pieces),
    }
}

fn pieces_of_xml(elements: Vec<Element>, stray: Option<(Span, String)>) -> Result<Vec<Piece>, Diagnostic> {
    let mut pieces = fragment::gather(elements)?;
    if let Some((span, text)) = stray {
        let is_omission = ["...", "…", "snip", "truncated", "clipped"].iter().any(|mark| text.contains(mark));
        if is_omission && pieces.iter().any(Piece::is_whole) {
            return Err(input::cut_short(span, "this marks a part that was left out"));
        }
        let warning = Diagnostic::unread("unread-part", span, "this text stands between tags, and is not read");
        pieces.iter_mut().take(1).for_each(|piece| piece.diagnostics.push(warning.clone()));
    }
    Ok(pieces)
}

/// Reads crmsh or pcs text.
pub fn piece_of_text(shape: Shape, source: &Source) -> Result<Piece, Diagnostic> {
    if shape == Shape::PacemakerCommands {
        return piece_of_script(&[(shape, source.clone())], &[], None);
    }
    let TextReading { root, diagnostics, environment, .. } = read_listing(shape, source)?;
    fragment::refuse_repeats(&root)?;
    let extent = Extent::whole_if(holds(&root, "nodes") && holds(&root, "resources"));
    Ok(Piece { root, extent, environment, diagnostics, script: None })
}

/// A file's commands, with the listings among them. A `whole` CIB in the file tells how those before it turned out.
fn piece_of_script(texts: &[(Shape, Source)], typed: &[Typed], whole: Option<Span>) -> Result<Piece, Diagnostic> {
    let listing = texts.iter().find(|(shape, _)| *shape == Shape::PcsConfig);
    let listing = listing.map(|(shape, source)| read_listing(*shape, source)).transpose()?;
    let (listed, rest) = listing.map(|it| (it.root, (it.environment, it.diagnostics))).unzip();
    let (mut environment, diagnostics) = rest.unwrap_or_default();
    let mut script = Script::read(texts, typed, listed)?;
    whole.inspect(|opening| script.skip_to(*opening));
    let outcome = script.apply(Element::new("cib", Span::NOWHERE), Premises::default())?;
    script.has_findings = !outcome.reading.diagnostics.is_empty();
    environment.extend(&outcome.reading.environment);
    let root = outcome.reading.root;
    let extent = Extent::whole_if(whole.is_none() && outcome.defines_nodes && holds(&root, "resources"));
    Ok(Piece { root, extent, environment, diagnostics, script: Some(Arc::new(script)) })
}

fn holds(cib: &Element, section: &str) -> bool {
    let section = cib.child("configuration").and_then(|configuration| configuration.child(section));
    section.is_some_and(|section| !section.children.is_empty())
}

/// Reads what crmsh or pcs has listed as it stands, with nothing assumed.
pub fn read_listing(shape: Shape, source: &Source) -> Result<TextReading, Diagnostic> {
    if shape == Shape::PcsConfig { pcs::listing::read(&source.text, source.file) } else { crmsh::read(source) }
}

/// All that a file's commands and statements of crmsh say, as `left_out`. Nothing if it has no commands.
pub fn survey_commands(file: &Configuration) -> Result<Option<TextReading>, Diagnostic> {
    Script::is_in(file).then(|| Script::read(&file.texts, &file.typed, None)?.survey()).transpose()
}

/// Makes a CIB of a piece by itself.
pub fn assemble(piece: Piece) -> Result<Document, Diagnostic> {
    complete(piece, &[], None, &Settings::default(), None)
}

/// Makes a CIB of each whole piece, or one of them all if none is whole. Fragments and status join each.
fn complete_each(
    pieces: Vec<Piece>,
    report: Option<&status::Report>,
    environment: &Settings,
    behaviours: Option<Behaviours>,
) -> Result<Vec<Document>, Diagnostic> {
    let (mut bases, mut fragments): (Vec<Piece>, Vec<Piece>) = pieces.into_iter().partition(Piece::stands_alone);
    if bases.is_empty() && fragments.iter().any(|piece| piece.root.child("configuration").is_some()) {
        bases.push(fragments.remove(0));
    }
    bases.into_iter().map(|base| complete(base, &fragments, report, environment, behaviours)).collect()
}

fn complete(
    base: Piece,
    fragments: &[Piece],
    report: Option<&status::Report>,
    given: &Settings,
    behaviours: Option<Behaviours>,
) -> Result<Document, Diagnostic> {
    // A guide may set up `node1` and `node2`, and show the status of its author's own cluster.
    let is_guide = |it: &&status::Report| {
        base.is_whole() && base.script.as_ref().is_some_and(|script| script.is_in_file(it.file()))
    };
    let mismatch = report.filter(is_guide).and_then(|report| report.mismatch_with(&base.root));
    let report = report.filter(|_| mismatch.is_none());
    let mut environment = base.environment.clone();
    environment.extend(given);
    for fragment in fragments {
        environment.extend(&fragment.environment);
    }
    let version = fragments.iter().rev().chain([&base]).find_map(|piece| version_of(&piece.root));
    let version = version.or_else(|| report?.version()).map(str::to_owned);
    let version = version.as_deref();
    let own_release = version.and_then(|version| version.parse().ok());
    let behaviours = behaviours.unwrap_or_else(|| Behaviours::of(own_release.unwrap_or_default()));
    let (extent, has_company) = (base.extent, !fragments.is_empty());
    let premises = Premises { pcs: behaviours.pcs(version), crmsh: behaviours.crmsh(version), extent, has_company };
    let (mut root, mut diagnostics, mut moves) = match report.filter(|_| extent == Extent::Partial) {
        Some(report) => presupposed::join_after(report, base, fragments, premises)?,
        None => join(base, fragments, premises, Vec::new())?,
    };
    // A later status shows what came of taking a node down.
    diagnostics.retain(|it| it.code != commands::OUTAGE || report.is_none_or(|report| !report.follows(it.span)));
    diagnostics.extend(mismatch);
    environment::tell_of_watchdog(&environment, root.section("configuration"));
    let legacy = upgrade::legacy::find(&root);
    diagnostics.extend(upgrade(&mut root, behaviours));
    if let Some(refusal) = diagnostics.iter().find(|diagnostic| diagnostic.code == base::limits::CODE) {
        return Err(Diagnostic { severity: Severity::Error, ..refusal.clone() });
    }
    diagnostics.extend(unread::unread_parts(&root));
    diagnostics.extend(root.child("configuration").and_then(fragment::repeated_resource));
    diagnostics.extend(root.children_named("configuration").flat_map(scores::bad_scores));
    let joined = report.map(|report| report.join(root.section("configuration"), extent)).transpose()?;
    if extent == Extent::Partial {
        environment::lend_nodes(&environment, root.section("configuration"));
        diagnostics
            .extend(mentioned::define(root.section("configuration"), report.is_some_and(status::Report::lists_nodes)));
    }
    diagnostics.extend(status::supply(&mut root, joined)?);
    // A status that was taken after a move shows where the resource went.
    let status = || root.children_named("status").flat_map(Element::descendants);
    moves.retain(|it| !status().any(|record| record.span.file == it.span.file && record.span > it.span));
    Ok(Document { root, behaviours, own_release, legacy, environment: Arc::new(environment), moves, diagnostics })
}

type Joint = (Element, Vec<Diagnostic>, Vec<PassingMove>);

/// Each piece is added to those before it, or applied to them if it is a script. Scripts find the `lent` resources too.
fn join(base: Piece, fragments: &[Piece], premises: Premises, mut lent: Vec<Element>) -> Result<Joint, Diagnostic> {
    let (mut cib, mut diagnostics, mut moves) = (None, Vec::new(), Vec::new());
    for piece in std::iter::once(base).chain(fragments.iter().cloned()) {
        diagnostics.extend(piece.diagnostics);
        match (piece.script, &mut cib) {
            (Some(script), _) => {
                let mut before = cib.unwrap_or_else(|| Element::new("cib", Span::NOWHERE));
                if !lent.is_empty() {
                    before.section("configuration").section("resources").children.append(&mut lent);
                }
                let outcome = script.apply(before, premises)?;
                diagnostics.extend(outcome.reading.diagnostics);
                moves.extend(outcome.moves);
                cib = Some(outcome.reading.root);
            }
            (None, Some(cib)) => fragment::merge(cib, piece.root),
            (None, None) => cib = Some(piece.root),
        }
    }
    Ok((cib.unwrap_or_default(), diagnostics, moves))
}

/// The version of the cluster's DC as its vendor spells it, if the input tells it.
fn version_of(cib: &Element) -> Option<&str> {
    let options = cib.child("configuration").and_then(|configuration| configuration.child("crm_config"));
    let option = options.into_iter().flat_map(Element::descendants).find(|pair| pair.get("name") == Some("dc-version"));
    let is_version = |text: &&str| text.parse::<Release>().is_ok();
    option.and_then(|option| option.get("value")).filter(is_version)
}

/// The meta-attribute of that name in the resource's own sets, whatever their rules.
fn meta<'a>(resource: &'a Element, name: &str) -> Option<&'a str> {
    setting(resource, "meta_attributes", name)
}

fn setting<'a>(resource: &'a Element, kind: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = resource.children_named(kind).flat_map(|set| &set.children);
    pairs.find(|pair| pair.get("name") == Some(name))?.get("value")
}

fn pair(set: &str, name: &str, value: &str, span: Span) -> Element {
    Element::new("nvpair", span).with("id", &format!("{set}-{name}")).with("name", name).with("value", value)
}

/// A set of one `<nvpair>`, for the element whose id is `owner`.
fn set_of(kind: &str, owner: &str, (name, value): (&str, &str), span: Span) -> Element {
    let id = format!("{owner}-{name}-set");
    Element::new(kind, span).with("id", &id).holding(pair(owner, name, value, span))
}

//! From the texts of all files to what one scheduler reads.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};

use crate::element::Element;
use crate::margin::{LineKind, Lines, Stencil};
use crate::prose::Surroundings;
use crate::requirement_file::{self, Entry};
use crate::shape::{self, Shape};
use crate::split::{Parts, Stretch, YamlOwner, split_with};
use crate::{examples, no_configuration, prose, unfold, wrap};

/// One form's text, with all else in its file blanked. Its offsets are those of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub file: FileId,
    pub text: String,
}

impl Source {
    /// Nothing if there are no stretches.
    pub fn of(text: &str, file: FileId, stretches: &mut dyn Iterator<Item = &Stretch>) -> Option<Source> {
        let mut stencil = Stencil::default();
        stretches.for_each(|stretch| stretch.trace(text, &mut stencil));
        Some(Source { file, text: stencil.finish() }).filter(|source| !source.text.is_empty())
    }
}

#[derive(Debug)]
pub enum Input {
    Pacemaker(PacemakerInput),
    /// Each source holds one form. The diagnostics name what lay around them and was not read.
    Swarm(Vec<Source>, Vec<Diagnostic>),
}

#[derive(Debug, Default)]
pub struct PacemakerInput {
    /// One for each file.
    pub configurations: Vec<Configuration>,
    /// The YAML for Ansible's `ha_cluster` role.
    pub roles: Vec<Source>,
    /// The values that the user gives to the role's unknown variables, which are in no file.
    pub variables: BTreeMap<String, String>,
    /// The output of `crm_mon` and its kin.
    pub status: Vec<Source>,
    /// The same in XML.
    pub status_documents: Vec<Element>,
    /// Where the last command stands that changes the cluster.
    pub last_change: Option<Span>,
    /// The output of `crm_simulate -s`.
    pub scores: Vec<Source>,
    /// corosync.conf, reports on quorum, and SBD's settings.
    pub environment: Vec<Source>,
    /// Where the first of it all begins.
    pub opening: Span,
    /// What lay around it and was not read.
    pub diagnostics: Vec<Diagnostic>,
}

/// What one file holds of a Pacemaker configuration, which may be nothing.
#[derive(Debug, Default)]
pub struct Configuration {
    pub elements: Vec<Element>,
    /// The first text between their tags.
    pub stray: Option<(Span, String)>,
    /// Its crmsh and pcs text, one source for each form.
    pub texts: Vec<(Shape, Source)>,
    /// The statements of crmsh that were typed at a prompt, in order. That tells them from a listing.
    pub typed: Vec<Typed>,
    /// Its crmsh text defines something again after a break, as a guide does that builds a cluster step by step.
    pub restates: bool,
}

#[derive(Debug)]
pub struct Typed {
    start: usize,
    /// The level of crmsh that the prompt shows, which is empty at the top.
    pub level: Text,
}

impl Typed {
    /// The one that begins where this place does.
    pub fn at(all: &[Typed], span: Span) -> Option<&Typed> {
        all.binary_search_by_key(&span.bytes().start, |typed| typed.start).ok().map(|position| &all[position])
    }
}

/// Sorts the decoded texts of all files into forms; a text's position is its [`FileId`].
pub fn load(texts: &[&str]) -> Result<Input, Diagnostic> {
    let (mut found, yaml) = (Found::default(), YamlOwner::among(texts));
    for (file, text) in (0..).map(FileId).zip(texts) {
        match requirement_file::read(text, file) {
            Some(entries) => found.pass_over(text, file, &entries),
            None => found.add(&unfold::session(text), file, yaml)?,
        }
    }
    found.finish()
}

#[derive(Default)]
struct Found {
    pacemaker: PacemakerInput,
    swarm: Vec<Source>,
    diagnostics: Vec<Diagnostic>,
    /// Where each kind of content was first seen, for messages.
    first_pacemaker: Option<Span>,
    first_swarm: Option<Span>,
    first_log: Option<Span>,
    first_requirements: Option<Span>,
    /// The refusal of a script that has all its changes commented out, should nothing else be given.
    idle_script: Option<Diagnostic>,
}

impl Found {
    /// Requirements say nothing of what a cluster is.
    fn pass_over(&mut self, text: &str, file: FileId, entries: &[Entry]) {
        self.first_requirements.get_or_insert(Span::new(file, 0..0));
        let unread = |line| {
            Diagnostic::unread("unread-line", line, "this line stands among requirements, and is not read")
                .with_remedy("Keep requirements in a file of their own.")
        };
        self.diagnostics.extend(requirement_file::foreign_lines(text, entries).into_iter().map(unread));
        self.pacemaker.configurations.push(Configuration::default());
    }

    fn add(&mut self, text: &str, file: FileId, yaml: YamlOwner) -> Result<(), Diagnostic> {
        refuse_empty(text, file)?;
        let Parts { elements, stretches, mut prose, unread, commented, stray } = split_with(yaml, text, file)?;
        if let Some(report) = elements.iter().find(|element| is_other_report(element)) {
            return Err(no_configuration(report.span, TOOLS_REPORT));
        }
        // What only begins like a form is prose if it stands beside something that plainly is another.
        let mut plain = stretches.iter().filter(|stretch| stretch.is_plain(text)).map(|stretch| stretch.shape);
        let (has_swarm, has_crmsh) =
            (plain.clone().any(Shape::is_swarm), plain.clone().any(|shape| shape == Shape::Crmsh));
        let runs_crm = |it: &Stretch| it.shape == Shape::PacemakerCommands && text[it.bytes.clone()].contains("crm ");
        let has_crmsh = has_crmsh || stretches.iter().any(runs_crm);
        let has_pacemaker = !elements.is_empty() || plain.any(Shape::is_pacemaker);
        let has_more = stretches.len() + elements.len() > 1;
        let is_about_resources = stretches.iter().any(|stretch| stretch.tells_of_resources(text));
        let (stretches, doubtful): (Vec<Stretch>, Vec<Stretch>) = stretches.into_iter().partition(|stretch| {
            if is_about_resources && stretch.shape.is_swarm() {
                return stretch.is_surely_swarms(text);
            }
            stretch.is_plain(text)
                || match stretch.shape {
                    Shape::Crmsh => has_crmsh || !(has_swarm || has_pacemaker),
                    Shape::Yaml => !has_more,
                    _ => !has_pacemaker,
                }
        });
        let stretches = self.without_earlier_listings(text, file, stretches);
        let is_idle = elements.is_empty() && stretches.is_empty();
        if is_idle && commented.is_empty() {
            return Err(unrecognised(text, file));
        } else if is_idle {
            let message = "all that would change the cluster is taken for comments";
            let refusal = Diagnostic::error("unrecognised-input", commented[0], message);
            self.idle_script = Some(refusal.with_remedy(prose::COMMENT_REMEDY));
        }
        let lines = Lines::new(text);
        for stretch in &doubtful {
            if is_about_resources {
                for line in stretch.lines(lines).filter(|line| !line.words().starts_with('#')) {
                    prose.add(line.words(), Span::new(file, line.bytes()), Surroundings::Apart);
                }
            } else if elements.is_empty() {
                prose.add(&text[stretch.bytes.clone()], stretch.span(file), Surroundings::AmongStatements);
            }
        }
        let has_statements = stretches.iter().any(|stretch| stretch.shape.is_statements());
        if !is_idle && !has_statements {
            prose.keep_commands(text);
        }
        self.diagnostics.extend(unread);
        let is_pacemaker = (is_idle && !text.contains("docker"))
            || !elements.is_empty()
            || stretches.iter().any(|stretch| stretch.shape.is_pacemaker());
        let remedy = if is_pacemaker { prose::PACEMAKER_REMEDY } else { prose::SWARM_REMEDY };
        self.diagnostics.extend(commented.into_iter().map(prose::commented_command));
        self.diagnostics.extend(prose::findings(text, prose, remedy));
        let first = |is: fn(Shape) -> bool| {
            stretches.iter().find(|stretch| is(stretch.shape)).map(|stretch| stretch.span(file))
        };
        self.first_log = self.first_log.or(first(|shape| shape == Shape::Log));
        self.first_swarm = self.first_swarm.or(first(Shape::is_swarm));
        self.first_pacemaker =
            self.first_pacemaker.or(elements.first().map(|root| root.span)).or(first(Shape::is_pacemaker));
        self.add_swarm(text, file, &stretches)?;
        let texts = self.add_pacemaker(text, file, &stretches)?;
        let stray = stray.map(|span| (span, text[span.bytes()].to_owned()));
        let typed = stretches.iter().filter(|it| it.role == LineKind::Typed && it.shape == Shape::Crmsh);
        let typed = typed
            .map(|it| Typed { start: it.bytes.start, level: it.level(text).unwrap_or("configure").into() })
            .collect();
        let mut changes = stretches.iter().filter(|stretch| shape::is_change(&text[stretch.bytes.clone()]));
        self.pacemaker.last_change =
            changes.next_back().map(|stretch| stretch.span(file)).or(self.pacemaker.last_change);
        let (mut documents, elements): (Vec<Element>, _) = elements.into_iter().partition(is_status_document);
        self.pacemaker.status_documents.append(&mut documents);
        let restates = examples::restates(text, &stretches);
        self.pacemaker.configurations.push(Configuration { elements, stray, texts, typed, restates });
        Ok(())
    }

    /// A whole listing replaces an earlier one that begins alike, and so is of the same cluster.
    fn without_earlier_listings(&mut self, text: &str, file: FileId, mut stretches: Vec<Stretch>) -> Vec<Stretch> {
        let opening = |stretch: &Stretch| {
            let line = text[stretch.bytes.clone()].lines().next()?.trim_end_matches([' ', '\\', '\r']);
            let is_whole = match stretch.shape {
                Shape::Crmsh => line.starts_with("node ") && text[stretch.bytes.clone()].contains("primitive "),
                shape => shape == Shape::PcsConfig && line.starts_with("Cluster Name:"),
            };
            (is_whole && stretch.role == LineKind::Text).then_some(line)
        };
        let Some(last) = stretches.iter().rfind(|stretch| opening(stretch).is_some()).cloned() else {
            return stretches;
        };
        let is_earlier = |it: &Stretch| it.bytes.start < last.bytes.start && it.shape == last.shape;
        if stretches.iter().any(|stretch| is_earlier(stretch) && opening(stretch) == opening(&last)) {
            stretches.retain(|stretch| !is_earlier(stretch));
            let message = "the configuration is listed more than once, and this last listing is used";
            self.diagnostics.push(Diagnostic::notice("listing-repeated", last.span(file), message));
        }
        stretches
    }

    /// Adds a file's status and scores, and gives its crmsh and pcs text.
    fn add_pacemaker(
        &mut self,
        text: &str,
        file: FileId,
        stretches: &[Stretch],
    ) -> Result<Vec<(Shape, Source)>, Diagnostic> {
        let mut bytes = 0;
        for stretch in stretches.iter().filter(|it| it.shape.is_pacemaker() && it.shape != Shape::Scores) {
            bytes += stretch.bytes.len();
            limits::TEXT_BYTES.check(bytes, stretch.span(file))?;
        }
        let mut source = |shape: Shape| {
            let source = Source::of(text, file, &mut stretches.iter().filter(|stretch| stretch.shape == shape))?;
            Some(unwrapped(source, shape, &mut self.diagnostics))
        };
        let forms = [Shape::Crmsh, Shape::PcsConfig, Shape::PacemakerCommands];
        let texts = forms.into_iter().filter_map(|shape| Some((shape, source(shape)?))).collect();
        let (status, scores) = (source(Shape::Status), source(Shape::Scores));
        self.pacemaker.environment.extend(source(Shape::Environment));
        let (roles, left_out) = examples::role_sources(text, file, stretches);
        self.pacemaker.roles.extend(roles);
        self.diagnostics.extend(left_out);
        status.iter().chain(&scores).try_for_each(crate::names::check_words)?;
        self.pacemaker.status.extend(status);
        self.pacemaker.scores.extend(scores);
        Ok(texts)
    }

    fn add_swarm(&mut self, text: &str, file: FileId, stretches: &[Stretch]) -> Result<(), Diagnostic> {
        let is_list = |shape: Shape| matches!(shape, Shape::DockerCommands | Shape::Constraints);
        let swarm: Vec<&Stretch> = stretches.iter().filter(|stretch| stretch.shape.is_swarm()).collect();
        // Each source repeats, as blanks, all that lies before it.
        let mut blanks = 0;
        for run in swarm.chunk_by(|a, b| a.shape == b.shape && is_list(a.shape)) {
            blanks += run[0].bytes.start;
            limits::INPUT_BYTES.check(blanks / 2, run[0].span(file))?;
            let source = Source::of(text, file, &mut run.iter().copied());
            self.swarm.extend(source.map(|source| unwrapped(source, run[0].shape, &mut self.diagnostics)));
        }
        Ok(())
    }

    fn finish(self) -> Result<Input, Diagnostic> {
        match (self.first_pacemaker, self.first_swarm) {
            (Some(pacemaker), Some(swarm)) => {
                Err(crate::two_clusters(pacemaker.max(swarm), "one part is Pacemaker's and another Docker Swarm's")
                    .with_remedy("Give the input of one scheduler at a time."))
            }
            (None, Some(_)) => Ok(Input::Swarm(self.swarm, self.diagnostics)),
            (Some(opening), None) => {
                Ok(Input::Pacemaker(PacemakerInput { opening, diagnostics: self.diagnostics, ..self.pacemaker }))
            }
            (None, None) => Err(match (self.first_log, self.first_requirements) {
                (None, Some(requirements)) => {
                    let message = "these are requirements, and the cluster that they are about is missing";
                    Diagnostic::error("no-configuration", requirements, message).with_remedy(WHAT_TO_GIVE)
                }
                (Some(log), _) => {
                    no_configuration(log, "this is a cluster's log, which shows what happened but not why")
                }
                (None, None) => self.idle_script.unwrap_or_else(|| {
                    Diagnostic::error("empty-input", Span::NOWHERE, "the input is empty").with_remedy(WHAT_TO_GIVE)
                }),
            }),
        }
    }
}

/// An answer from the other files would pass off a failed `cibadmin` or `docker` as a cluster with nothing to lose.
fn refuse_empty(text: &str, file: FileId) -> Result<(), Diagnostic> {
    if !text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').is_empty() {
        return Ok(());
    }
    let remedy = format!("If a command was to fill it, see why that failed. {WHAT_TO_GIVE}");
    Err(Diagnostic::error("empty-input", Span::new(file, 0..0), "this file is empty").with_remedy(remedy))
}

/// The source with the lines that mail has broken joined again.
fn unwrapped(mut source: Source, shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> Source {
    if let Some(at) = wrap::rejoin(&mut source.text, shape) {
        let message =
            "long lines seem to have been wrapped, so this line and others like it are joined to the one before";
        let warning = Diagnostic::warning("wrapped-line", Span::new(source.file, at..at), message);
        diagnostics.push(warning.with_remedy("If that is wrong, copy the text again from its source."));
    }
    source
}

const WHAT_TO_GIVE: &str = "For Pacemaker, give the output of `cibadmin -Q`. For Docker Swarm, give that of \
    `docker node inspect $(docker node ls -q)`, and a stack file or constraints.";

const TOOLS_REPORT: &str = "this is a Pacemaker tool's report, and not the CIB";

/// Whether this is the root of crm_mon's XML.
pub fn is_status_document(element: &Element) -> bool {
    matches!(&*element.name, "crm_mon" | "pacemaker-result")
}

/// Another tool's XML, or a part of crm_mon's, whose `<nodes>` and `<resources>` share their names with the CIB's.
fn is_other_report(element: &Element) -> bool {
    let is_reported = |item: &Element| item.name == "resource" || (item.name == "node" && item.get("online").is_some());
    if is_status_document(element) {
        return element.child("nodes").is_none() && element.child("resources").is_none();
    }
    is_reported(element) || element.children.iter().any(is_reported)
}

fn unrecognised(text: &str, file: FileId) -> Diagnostic {
    let start = text.len() - text.trim_start().len();
    let line = text[start..].lines().next().unwrap_or_default();
    let span = Span::new(file, start..start + line.len());
    let is_short_sentence =
        line.starts_with(char::is_alphanumeric) && (2..=6).contains(&line.split_whitespace().count());
    let remedy = if is_short_sentence {
        format!("{WHAT_TO_GIVE}\nIs it meant as a requirement? {}", crate::requirement::FORMS)
    } else {
        WHAT_TO_GIVE.to_owned()
    };
    Diagnostic::error("unrecognised-input", span, "this is in no form that whynode reads").with_remedy(remedy)
}

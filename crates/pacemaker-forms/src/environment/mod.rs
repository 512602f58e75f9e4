//! corosync.conf, the reports and listings about quorum, and SBD's settings.

mod abridged;
pub(crate) mod commands;
mod conf;
mod keys;
mod report;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use input::Source;
use input::element::Element;
use input::environment::is_sbd_setting;
use pacemaker_cib::environment::{Origin, SBD, Settings};

pub use self::keys::is_plain_setting;
pub(crate) use self::keys::is_read;
use crate::{mentioned, set_of};

const MOST_FINDINGS: usize = 100;

#[derive(Debug, Default)]
pub struct EnvironmentReading {
    pub settings: Settings,
    /// Findings for all that could not be read.
    pub diagnostics: Vec<Diagnostic>,
    /// The values on which no answer depends, with what they are about.
    pub ignored: Vec<(&'static str, Span)>,
    pub comments: Vec<Span>,
    /// The first section that is never closed, with no mark of an omission to account for that.
    pub cut: Option<Span>,
}

/// Some words of the text, and where they stand.
#[derive(Clone, Copy)]
struct Excerpt<'a> {
    text: &'a str,
    span: Span,
}

impl<'a> Excerpt<'a> {
    /// `text` must be a slice of this excerpt's.
    fn part(self, text: &'a str) -> Excerpt<'a> {
        let start = self.span.bytes().start + (text.as_ptr().addr() - self.text.as_ptr().addr());
        Excerpt { text, span: Span::new(self.span.file, start..start + text.len()) }
    }

    fn split_once(self, separator: char) -> Option<(Excerpt<'a>, Excerpt<'a>)> {
        self.text.split_once(separator).map(|(left, right)| (self.part(left.trim()), self.part(right.trim())))
    }

    fn words(self) -> impl Iterator<Item = Excerpt<'a>> {
        self.text.split_whitespace().map(move |word| self.part(word))
    }
}

#[derive(Default)]
struct Reader {
    reading: EnvironmentReading,
    conf: conf::Conf,
    section: Option<abridged::Section>,
    report: report::Report,
}

pub fn read_environment(source: &Source) -> Result<EnvironmentReading, Diagnostic> {
    read_part(&source.text, Span::new(source.file, 0..source.text.len()))
}

/// Reads the lines within `span`.
pub(crate) fn read_part(text: &str, span: Span) -> Result<EnvironmentReading, Diagnostic> {
    let whole = Excerpt { text: text.get(span.bytes()).unwrap_or_default(), span };
    let mut reader = Reader::default();
    for line in whole.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        reader.line(whole.part(line))?;
        limits::NODES.check(reader.reading.settings.nodes.len(), whole.part(line).span)?;
    }
    reader.end_section();
    Ok(reader.reading)
}

impl Reader {
    fn line(&mut self, line: Excerpt<'_>) -> Result<(), Diagnostic> {
        if abridged::begins_another(line.text) {
            self.end_section();
        }
        if line.text.starts_with('#') {
            self.reading.comments.push(line.span);
        } else if self.conf.is_open() || conf::opens_section(line.text) || line.text == "}" {
            self.section.get_or_insert_with(|| abridged::Section::after(&self.reading)).add(line);
            self.conf.line(line, &mut self.reading)?;
            if !self.conf.is_open() {
                self.end_section();
            }
        } else if let Some((name, value)) = line.split_once('=').filter(|_| is_sbd_setting(line.text)) {
            self.sbd_setting(name.text.trim_start_matches("export "), value, line.span);
        } else {
            self.report.line(line, &mut self.reading);
        }
        Ok(())
    }

    fn end_section(&mut self) {
        if let Some(section) = self.section.take() {
            section.end(self.conf.abandon(), &mut self.reading);
        }
    }

    fn sbd_setting(&mut self, name: &str, written: Excerpt<'_>, span: Span) {
        let value = match written.text.split_once(" #") {
            Some((value, _)) => {
                self.reading.comments.push(written.part(written.text[value.len()..].trim_start()).span);
                value.trim_end()
            }
            None => written.text,
        };
        let value = written.part(value.trim_matches(['"', '\'']).trim());
        self.reading.settings.set(Origin::File, SBD, "1", span);
        if name == "SBD_DEVICE" && !value.text.is_empty() {
            // All that matters is that there is one.
            self.reading.settings.set(Origin::File, name, "some", span);
            self.reading.ignored.push(("sbd", value.span));
        } else {
            self.reading.take(Origin::File, name, value, span);
        }
    }
}

impl EnvironmentReading {
    /// Keeps a setting that bears on quorum, and passes over any other.
    fn take(&mut self, origin: Origin, key: &str, value: Excerpt<'_>, line: Span) {
        match keys::judge(key, value.text) {
            keys::Verdict::Read => self.settings.set(origin, key, value.text, line),
            keys::Verdict::Invalid => self.unread(line, "this setting cannot have such a value"),
            keys::Verdict::Harmless => {}
            keys::Verdict::Other => self.ignore(if key.starts_with("SBD_") { "sbd" } else { "corosync" }, value),
        }
    }

    fn ignore(&mut self, subject: &'static str, value: Excerpt<'_>) {
        if !value.text.is_empty() {
            self.ignored.push((subject, value.span));
        }
    }

    fn unread(&mut self, span: Span, reason: &str) {
        let is_full = self.diagnostics.len() >= MOST_FINDINGS;
        if let Some(last) = self.diagnostics.last_mut().filter(|_| is_full) {
            last.message = "many lines here are left out, because they cannot be read".into();
            last.span.end = span.end;
            return;
        }
        let warning =
            Diagnostic::unread("unread-line", span, format!("this is left out, because it cannot be read: {reason}"));
        self.diagnostics
            .push(warning.with_remedy("Copy it again, from /etc/corosync/corosync.conf or the tool's output."));
    }
}

/// Gives a configuration that names no node those of corosync.conf, as a running cluster would.
pub(crate) fn lend_nodes(settings: &Settings, configuration: &mut Element) {
    let nodes = &mut configuration.section("nodes").children;
    let is_name = |name: &str| !name.is_empty() && name.parse::<std::net::IpAddr>().is_err();
    let listed = settings.node_list();
    let is_listed = |node: &Element| listed.iter().any(|it| node.get("uname") == Some(&it.name));
    if listed.iter().all(|node| is_name(&node.name))
        && nodes.iter().all(|it| is_listed(it) || it.get("type") == Some("remote"))
    {
        for node in listed {
            if nodes.iter().all(|known| known.get("uname") != Some(&node.name)) {
                nodes.push(mentioned::node(&node.name, node.span));
            }
        }
    }
}

/// Pacemaker sets `have-watchdog` when it finds SBD running, so a configuration that has never run lacks it. SBD's file
/// alone proves nothing, since its package brings one.
pub(crate) fn tell_of_watchdog(settings: &Settings, configuration: &mut Element) {
    let Some(sbd) = settings.entry(SBD) else { return };
    let options = configuration.section("crm_config");
    let has = |wanted: &dyn Fn(&str) -> bool| options.descendants().filter_map(|pair| pair.get("name")).any(wanted);
    let is_used = sbd.origin == Origin::Commands
        || settings.get("SBD_DEVICE").is_some()
        || has(&|name| name.ends_with("-watchdog-timeout"));
    if is_used && !has(&|name| name == "have-watchdog") {
        options.children.push(set_of("cluster_property_set", "sbd", ("have-watchdog", "true"), sbd.span));
    }
}

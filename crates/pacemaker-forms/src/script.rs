//! The commands in a file, with the listings between them, applied in order to a configuration.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};
use base::words::is_among;
use input::element::Element;
use input::line::DECLARATIONS;
use input::script::{Certainty, Command, Shell};
use input::script_line::{is_chore, is_tool, used_variables};
use input::shape::Shape;
use input::tools::crm_level;
use input::{Configuration, Source, Typed, cut_short};
use rustc_hash::FxHashSet;

use crate::commands::{Editor, Fault, Outcome, Premises, native};
use crate::text::{Dialect, Statement, Word};
use crate::{TextReading, crmsh, pcs};

#[derive(Debug)]
pub(crate) struct Script {
    steps: Vec<Step>,
    /// The texts of its commands and of its bare statements, in which XML may stand.
    commands_text: String,
    statements_text: String,
    /// How much there is to read, which is also about how much it can add.
    words: usize,
    /// By itself it leaves something to say, as it does if it changes what another file defines.
    pub has_findings: bool,
}

#[derive(Debug)]
enum Step {
    Run(Command),
    /// What was typed at a prompt, at this level of crmsh.
    Typed(Text, Statement),
    /// Statements of crmsh that stand by themselves: a listing, a file to load, or a session without its prompts.
    Bare(Vec<Statement>),
    /// An item of a pcs listing, with its section.
    Listed(Text, Element),
}

impl Step {
    fn span(&self) -> Span {
        match self {
            Step::Run(command) => command.span,
            Step::Typed(_, statement) => statement.span,
            Step::Bare(statements) => statements.first().map_or(Span::NOWHERE, |first| first.span),
            Step::Listed(_, item) => item.descendants().map(|element| element.span).min().unwrap_or_default(),
        }
    }
}

impl Script {
    /// Whether a file's texts hold commands or revisions, and so must be taken in order.
    pub(crate) fn is_in(Configuration { texts, typed, restates, .. }: &Configuration) -> bool {
        *restates || !typed.is_empty() || texts.iter().any(|(shape, _)| *shape == Shape::PacemakerCommands)
    }

    /// `listing` is the `<cib>` that the file's pcs listings make.
    pub(crate) fn read(
        texts: &[(Shape, Source)],
        typed: &[Typed],
        listing: Option<Element>,
    ) -> Result<Script, Diagnostic> {
        let source = |wanted: Shape| texts.iter().find(|(shape, _)| *shape == wanted).map(|(_, source)| source);
        let mut steps: Vec<(u32, Step)> = Vec::new();
        let mut words = 0;
        if let Some(source) = source(Shape::PacemakerCommands) {
            for passage in Shell::default().read(source, Dialect::Pcs)? {
                for command in passage.commands {
                    if command.is_unfinished && source.text[command.span.bytes().end..].trim().is_empty() {
                        return Err(cut_short(command.span, "its last command is not finished"));
                    }
                    words +=
                        command.words.len() + command.input.iter().flatten().map(|it| it.words.len()).sum::<usize>();
                    steps.push((passage.span.start, Step::Run(command)));
                }
            }
        }
        let statements = source(Shape::Crmsh).map(|it| crmsh::statements(it, typed)).transpose()?.unwrap_or_default();
        if let Some(last) = statements.last().filter(|last| last.is_unfinished) {
            return Err(cut_short(last.span, "its last statement is not finished"));
        }
        for statement in statements {
            words += statement.words.len();
            let (start, found) = (statement.span.start, Typed::at(typed, statement.span));
            let step = match found {
                Some(typed) => Step::Typed(typed.level.clone(), statement),
                None => Step::Bare(vec![statement]),
            };
            steps.push((start, step));
        }
        for section in listing.into_iter().flat_map(|cib| cib.children).flat_map(|all| all.children) {
            for item in section.children {
                words += item.descendants().count();
                let step = Step::Listed(section.name.clone(), item);
                steps.push((step.span().start, step));
            }
        }
        steps.sort_by_key(|(start, _)| *start);
        let mut joined: Vec<Step> = Vec::new();
        for (_, step) in steps {
            match (joined.last_mut(), step) {
                (Some(Step::Bare(earlier)), Step::Bare(later)) => earlier.extend(later),
                (_, step) => joined.push(step),
            }
        }
        let text = |shape| source(shape).map(|source| source.text.clone()).unwrap_or_default();
        Ok(Script {
            steps: joined,
            commands_text: text(Shape::PacemakerCommands),
            statements_text: text(Shape::Crmsh),
            words,
            has_findings: false,
        })
    }

    pub(crate) fn is_in_file(&self, file: FileId) -> bool {
        self.steps.first().is_some_and(|step| step.span().file == file)
    }

    /// Leaves out what stands before a place.
    pub(crate) fn skip_to(&mut self, place: Span) {
        self.steps.retain(|step| step.span() > place);
    }

    pub(crate) fn apply(&self, cib: Element, premises: Premises) -> Result<Outcome, Diagnostic> {
        self.run(Editor::new(cib, premises))
    }

    /// For redaction: all that the commands say, also where later ones undo it, is in `left_out`.
    pub(crate) fn survey(&self) -> Result<TextReading, Diagnostic> {
        let mut editor = Editor::new(Element::new("cib", Span::NOWHERE), Premises::default());
        editor.is_survey = true;
        let reading = self.run(editor)?.reading;
        Ok(TextReading { root: Element::default(), ..reading })
    }

    fn run<'a>(&'a self, mut editor: Editor<'a>) -> Result<Outcome, Diagnostic> {
        let count = |step: &Step| match step {
            Step::Bare(statements) => statements.len(),
            Step::Run(command) => 1 + command.input.as_ref().map_or(0, Vec::len),
            _ => 1,
        };
        let size = editor.configuration.descendants().count() + self.words;
        let work = self.steps.iter().map(count).sum::<usize>().saturating_mul(size);
        limits::COMMAND_WORK.check(work, self.steps.last().map_or(Span::NOWHERE, Step::span))?;
        editor.premises.has_company |= self.steps.iter().any(|step| matches!(step, Step::Bare(_)));
        let used = used_variables(&self.commands_text);
        let mut is_in_session = false;
        for step in &self.steps {
            match step {
                Step::Run(command) => {
                    editor.text = &self.commands_text;
                    is_in_session = crmsh::commands::opens_session(command);
                    run_command(&mut editor, command, &used);
                }
                Step::Typed(level, statement) => {
                    (editor.text, is_in_session) = (&self.statements_text, false);
                    crmsh::commands::run_typed(&mut editor, level, statement);
                }
                Step::Bare(statements) => {
                    editor.text = &self.statements_text;
                    crmsh::commands::run_bare(&mut editor, statements, is_in_session);
                }
                Step::Listed(section, item) => editor.take_listed(section, item.clone(), step.span()),
            }
            if let Some(refusal) = editor.refusal.take() {
                return Err(refusal);
            }
        }
        editor.finish()
    }
}

fn run_command(editor: &mut Editor<'_>, command: &Command, used: &FxHashSet<&str>) {
    let words: Vec<Word> = command.invocation().iter().map(|word| word.word()).collect();
    let program = command.program();
    if words.is_empty() || is_among(&program, DECLARATIONS) {
        // It may as well be the end of a command that has lost its backslash.
        let is_variable = |name: &str| used.contains(name) || !name.contains(char::is_lowercase);
        let is_meant = command.words.iter().all(|word| is_variable(word.text().split('=').next().unwrap_or_default()));
        if words.is_empty() && !is_meant {
            editor.record(command.span, Err(Fault::unread("it sets a variable that nothing uses")));
        }
        return;
    }
    let may_build_file = command.certainty != Certainty::Sure
        && command.output.is_some()
        && words.get(1).is_some_and(|text| input::shape::echoes_statement(&format!("{program} {}", text.text)));
    if is_chore(words.iter().map(|word| word.text.as_str())) && !command.is_unfinished && !may_build_file {
        let arguments = command.invocation().get(1).map(|first| Span { end: command.span.end, ..first.written });
        return editor.draft.ignore("arguments", arguments.unwrap_or_default());
    }
    if let Certainty::Skipped(reason) = command.certainty {
        return editor.record(command.span, Err(Fault::unread(reason)));
    } else if command.is_unfinished {
        return editor.record(command.span, Err(Fault::unread("a quotation in it is never closed")));
    }
    editor.host = command.host.clone();
    let file = command.words.iter().find_map(|word| word.text().strip_prefix("CIB_file=").map(Text::from));
    // A second `pcs` or `crm` begins another command: the line break before it was lost.
    let is_start = |word: &Word, next: &Word| match input::script_line::program(&word.text) {
        "crm" => crm_level(&next.text).is_some() || next.text == "-F",
        program => program == "pcs",
    };
    let mut rest = words.as_slice();
    while !rest.is_empty() {
        let length = rest.windows(3).position(|three| is_tool(&program) && is_start(&three[1], &three[2]));
        let (own, later) = rest.split_at(length.map_or(rest.len(), |at| at + 1));
        let own = own.split_last().filter(|(last, _)| last.is("sudo") && !later.is_empty()).map_or(own, |it| it.1);
        editor.span = if own.len() == words.len() { command.span } else { crate::text::Words::new(own).span() };
        editor.in_file(file.as_deref(), &mut |editor| run_tool(editor, own, command));
        rest = later;
    }
    editor.note_uncertainties(command);
}

fn run_tool(editor: &mut Editor<'_>, words: &[Word], command: &Command) {
    let (span, Some((program, arguments))) = (editor.span, words.split_first()) else { return };
    let outcome = match input::script_line::program(&program.text) {
        "pcs" => pcs::commands::run(editor, arguments, command.output.as_deref()),
        "crm" => crmsh::commands::run(editor, arguments, command.input.as_deref()),
        program => native::run(editor, program, arguments),
    };
    editor.record(span, outcome);
}

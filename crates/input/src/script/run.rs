//! Goes through a script as a shell would, and notes each command in place of running it.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{COMMAND_WORDS, DOCKER_WORDS, Limit, NAME, NESTING};
use base::shell::{Dialect, Ending, Lexer};
use base::span::Span;
use base::words::is_among;

use super::expand::{Unknowns, Variables};
use super::patchwork::Patchwork;
use super::syntax::{Feed, Node, NodeKind, Simple, UNKNOWN_ROUNDS, parse};
use super::wrappers::{Unwrapped, unwrap};
use super::{Certainty, Command, Passage, Piece, PieceKind, ScriptWord, Writing};
use crate::Source;
use crate::line::DECLARATIONS;
use crate::script_line::is_tool;
use crate::shape::Shape;
use crate::tools::crm_level;

/// What a script has defined so far, which its later parts see.
#[derive(Default)]
pub struct Shell {
    variables: Variables,
    functions: BTreeMap<Text, Function>,
    files: BTreeMap<Text, WrittenFile>,
    words: usize,
}

impl fmt::Debug for Shell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shell")
    }
}

struct Function {
    body: Rc<[Node]>,
    span: Span,
    is_called: bool,
}

struct WrittenFile {
    content: Vec<Piece>,
    span: Span,
    is_read: bool,
}

/// What a command takes over from all that it stands in.
#[derive(Clone, Default)]
struct Context {
    certainty: Certainty,
    host: Option<Text>,
    input: Option<Rc<[Piece]>>,
    /// A pipe or a file stands for the standard input, whether or not its content is known.
    is_fed: bool,
    output: Option<Text>,
    depth: usize,
}

impl Context {
    fn under(&self, certainty: Certainty) -> Context {
        Context { certainty: self.certainty.max(certainty), ..self.clone() }
    }
}

struct Run<'a> {
    shell: &'a mut Shell,
    dialect: Dialect,
    limit: Limit,
    commands: Vec<Command>,
    writing: Writing,
}

impl Shell {
    /// Reads a script, or its next part, in [`Dialect::Pcs`] or [`Dialect::Docker`].
    pub fn read(&mut self, source: &Source, dialect: Dialect) -> Result<Vec<Passage>, Diagnostic> {
        let (limit, unknowns) = match dialect {
            Dialect::Docker => (DOCKER_WORDS, Unknowns::AreAskedFor),
            _ => (COMMAND_WORDS, Unknowns::Stay),
        };
        self.variables.unknowns = unknowns;
        let statements = Lexer::new(&source.text, 0..source.text.len(), source.file, dialect).statements(limit)?;
        let nodes = parse(&source.text, statements, &|bytes| Span::new(source.file, bytes))?;
        let mut passages = Vec::new();
        let mut rest = nodes.as_slice();
        while let Some(first) = rest.first() {
            let line;
            (line, rest) =
                rest.split_at(rest.iter().position(|it| it.ending == Ending::Line).map_or(rest.len(), |at| at + 1));
            let replaced = self.variables.replaced;
            let mut run = Run { shell: self, dialect, limit, commands: Vec::new(), writing: Writing::Plain };
            run.nodes(line, &Context::default())?;
            let Run { mut commands, mut writing, .. } = run;
            if self.variables.replaced > replaced {
                writing = writing.max(Writing::WithVariables);
            }
            for command in &mut commands {
                settle_places(command, &source.text);
            }
            let end = line.iter().map(|node| node.span.end).fold(first.span.end, u32::max);
            passages.push(Passage { span: Span { end, ..first.span }, commands, writing });
        }
        self.name_unused(&source.text, &mut passages);
        Ok(passages)
    }

    /// What a script defines and never uses may be used by a part that was not pasted.
    fn name_unused(&mut self, text: &str, passages: &mut [Passage]) {
        let mut unused = Vec::new();
        for (name, function) in self.functions.iter_mut().filter(|(_, function)| !function.is_called) {
            function.is_called = true;
            if text.get(function.span.bytes()).is_some_and(|body| body.split_whitespace().any(is_tool)) {
                unused.push((name.clone(), function.span, "nothing here calls this function"));
            }
        }
        for file in self.files.values_mut().filter(|file| !file.is_read) {
            file.is_read = true;
            let is_change = |line: &str| Shape::begun_by(line.trim()).is_some_and(Shape::is_statements);
            if Patchwork::of(&file.content).text.lines().any(is_change) {
                unused.push(("file".into(), file.span, "nothing here uses the file that it writes"));
            }
        }
        for (text, span, reason) in unused {
            let pieces = vec![Piece { text, span, kind: PieceKind::Value }];
            let words = vec![ScriptWord { pieces, written: span, ..ScriptWord::default() }];
            let command = Command { words, span, certainty: Certainty::Skipped(reason), ..Command::default() };
            let at = passages.partition_point(|passage| passage.span.start <= span.start).saturating_sub(1);
            passages.get_mut(at).into_iter().for_each(|passage| passage.commands.push(command.clone()));
        }
    }
}

/// A word as long as its place is taken to stand there byte by byte. Where that would cut a character, it gets a point.
fn settle_places(command: &mut Command, text: &str) {
    let settle = |value: &str, span: &mut Span| {
        let written = text.get(span.bytes()).unwrap_or_default();
        if written.len() == value.len() && written != value && !written.is_ascii() {
            span.end = span.start;
        }
    };
    let settle_word = |word: &str, span: &mut Span, value_span: &mut Span| {
        settle(word, span);
        settle(word.split_once('=').map_or("", |(_, value)| value), value_span);
    };
    for word in &mut command.words {
        settle_word(&word.text(), &mut word.span, &mut word.value_span);
    }
    for word in command.input.iter_mut().flatten().flat_map(|statement| &mut statement.words) {
        settle_word(&word.text, &mut word.span, &mut word.value_span);
    }
}

impl Run<'_> {
    fn nodes(&mut self, nodes: &[Node], outer: &Context) -> Result<(), Diagnostic> {
        let mut certainty = Certainty::Sure;
        for node in nodes {
            let context = Context { depth: outer.depth + 1, ..outer.under(certainty) };
            NESTING.check(context.depth, node.span)?;
            self.shell.variables.spend(&[], node.span)?;
            self.node(node, &context)?;
            let is_test = |command: &Command| is_among(&command.program(), &["[", "[[", "test", "grep"]);
            certainty = match node.ending {
                Ending::Or => Certainty::Conditional,
                Ending::And if self.commands.last().is_some_and(is_test) => Certainty::Conditional,
                Ending::And => certainty,
                _ => Certainty::Sure,
            };
        }
        Ok(())
    }

    fn node(&mut self, node: &Node, context: &Context) -> Result<(), Diagnostic> {
        match &node.kind {
            NodeKind::Pipeline(pipeline) => {
                let mut input = context.input.clone();
                for (position, simple) in pipeline.iter().enumerate() {
                    let is_fed = position > 0 || simple.input.is_some();
                    input = self.simple(simple, Context { input, is_fed, ..context.clone() })?;
                }
                return Ok(());
            }
            NodeKind::Branches(branches) => {
                branches.iter().try_for_each(|(certainty, body)| self.nodes(body, &context.under(*certainty)))?;
            }
            NodeKind::Function { name, body } => {
                let function = Function { body: Rc::clone(body), span: node.span, is_called: false };
                self.shell.functions.insert(name.clone(), function);
            }
            NodeKind::Loop { name, items, body } => {
                let items = self.expand(items)?;
                if items.iter().any(|item| item.unknown().is_some() || item.text().contains('*')) {
                    self.shell.variables.values.remove(name);
                    self.nodes(body, &context.under(UNKNOWN_ROUNDS))?;
                } else {
                    for item in items {
                        self.shell.variables.set(name, vec![item.pieces]);
                        self.nodes(body, context)?;
                    }
                }
            }
        }
        self.writing = Writing::Indirect;
        Ok(())
    }

    fn expand(&mut self, written: &[ScriptWord]) -> Result<Vec<ScriptWord>, Diagnostic> {
        let (variables, mut words) = (&mut self.shell.variables, Vec::new());
        let mut declares = true;
        for word in written {
            declares &= word.is_assignment || word.text().starts_with('-') || is_among(&word.text(), DECLARATIONS);
            if declares && word.is_assignment {
                words.push(ScriptWord { pieces: variables.joined(&word.pieces)?, ..*word });
            } else if word.pieces.iter().any(|piece| piece.text.contains('{')) {
                variables.unbraced(word)?.iter().try_for_each(|word| variables.expand(word, &mut words))?;
            } else {
                variables.expand(word, &mut words)?;
            }
        }
        Ok(words)
    }

    fn file_name(&mut self, pieces: &[Piece], span: Span) -> Result<Text, Diagnostic> {
        let name: Text = self.shell.variables.joined(pieces)?.iter().map(|piece| piece.text.as_str()).collect();
        NAME.check(name.len(), span).map(|()| name)
    }

    /// The content of a file that the script has written.
    fn file(&mut self, name: &str) -> Result<Option<Rc<[Piece]>>, Diagnostic> {
        let Some(file) = self.shell.files.get_mut(name.trim_start_matches("./")) else { return Ok(None) };
        file.is_read = true;
        self.writing = Writing::Indirect;
        self.shell.variables.spend(&file.content, file.span)?;
        Ok(Some(file.content.as_slice().into()))
    }

    fn write_file(&mut self, name: &str, content: &[Piece], span: Span) -> Result<(), Diagnostic> {
        self.shell.variables.spend(content, span)?;
        let new = WrittenFile { content: Vec::new(), span, is_read: false };
        let file = self.shell.files.entry(name.trim_start_matches("./").into()).or_insert(new);
        // What has been used is written anew, and what has not is added to.
        if std::mem::take(&mut file.is_read) {
            (file.content, file.span) = (Vec::new(), span);
        }
        file.content.extend_from_slice(content);
        self.writing = Writing::Indirect;
        Ok(())
    }

    /// Gives what the command prints, if that can be told.
    fn simple(&mut self, simple: &Simple, mut context: Context) -> Result<Option<Rc<[Piece]>>, Diagnostic> {
        let words = self.expand(&simple.words)?;
        if let Some(file) = &simple.output {
            context.output = Some(self.file_name(file, simple.span)?);
        }
        match &simple.input {
            Some(Feed::Text(pieces)) => {
                context.input = Some(self.shell.variables.joined(pieces)?.into());
                self.writing = Writing::Indirect;
            }
            Some(Feed::File(name)) => {
                context.input = self.file_name(name, simple.span).and_then(|name| self.file(&name))?;
            }
            None => {}
        }
        let count = words.len();
        let has_plain_sudo = words.first().is_some_and(|word| word.text() == "sudo");
        let words = match if simple.is_unfinished { Unwrapped::Program(words) } else { unwrap(words) } {
            Unwrapped::Program(words) => words,
            Unwrapped::Shell { host, script } => {
                NAME.check(host.as_ref().map_or(0, Text::len), simple.span)?;
                return self.inner_shell(host, &script, context).map(|()| None);
            }
        };
        if words.len() + usize::from(has_plain_sudo) < count {
            self.writing = Writing::Indirect;
        }
        let Context { certainty, host, output, .. } = context.clone();
        let is_unfinished = simple.is_unfinished;
        self.program(Command { words, span: simple.span, input: None, output, host, certainty, is_unfinished }, context)
    }

    fn program(&mut self, mut command: Command, context: Context) -> Result<Option<Rc<[Piece]>>, Diagnostic> {
        let program = command.program();
        let arguments = command.invocation().get(1..).unwrap_or_default();
        if let Some(function) = self.shell.functions.get_mut(&program) {
            function.is_called = true;
            let (body, arguments) = (Rc::clone(&function.body), arguments.iter().map(|it| it.pieces.clone()).collect());
            let outer = self.shell.variables.arguments.replace(arguments);
            self.nodes(&body, &context)?;
            (self.shell.variables.arguments, self.writing) = (outer, Writing::Indirect);
            return Ok(None);
        }
        let mut printed = None;
        let operand = arguments.iter().map(ScriptWord::text).rfind(|text| !text.starts_with('-'));
        match (program.as_str(), operand) {
            ("cat", Some(name)) => printed = self.file(&name)?,
            ("cat", None) => printed = context.input,
            ("tee", Some(name)) => {
                self.write_file(&name, context.input.as_deref().unwrap_or_default(), command.span)?;
            }
            ("echo", _) => printed = Some(spaced(arguments, "\n").into()),
            ("unset", _) => arguments.iter().for_each(|name| _ = self.shell.variables.values.remove(&name.text())),
            ("crm", operand) => {
                let reads_input = operand.is_none_or(|last| crm_level(&last).is_some());
                self.feed_crm(&mut command, context.input)?;
                if context.is_fed && reads_input && command.input.is_none() {
                    command.certainty = Certainty::Skipped("the statements that it takes in are not given");
                }
            }
            (name, _) if name.is_empty() || is_among(name, DECLARATIONS) || is_array(&command.words) => {
                self.shell.variables.assign(&command.words, command.certainty == Certainty::Sure);
                command.words.truncate(if is_array(&command.words) { 1 } else { usize::MAX });
            }
            _ => {}
        }
        if let Some((name, content)) = command.output.as_ref().zip(printed.as_ref())
            && !matches!(command.certainty, Certainty::Skipped(_))
        {
            self.write_file(name, content, command.span)?;
        }
        self.shell.words +=
            command.words.len() + command.input.iter().flatten().map(|it| it.words.len()).sum::<usize>();
        self.limit.check(self.shell.words, command.span)?;
        self.commands.extend(Some(command).filter(|command| !command.words.is_empty()));
        Ok(printed)
    }

    /// A file that the script has written is given as the standard input, which crm calls `-`.
    fn feed_crm(&mut self, command: &mut Command, mut input: Option<Rc<[Piece]>>) -> Result<(), Diagnostic> {
        if let Some(last) = command.words.last_mut()
            && let Some(content) = self.file(&last.text())?
        {
            last.pieces = vec![Piece { text: "-".into(), span: last.written, kind: PieceKind::Value }];
            input = Some(content);
        }
        if let Some(input) = input {
            self.shell.variables.spend(&input, command.span)?;
            command.input = Some(Patchwork::of(&input).for_crm(self.limit)?);
            self.writing = Writing::Indirect;
        }
        Ok(())
    }

    /// A shell on another host has no variables but its own.
    fn inner_shell(
        &mut self,
        host: Option<Text>,
        script: &[ScriptWord],
        mut context: Context,
    ) -> Result<(), Diagnostic> {
        self.writing = Writing::Indirect;
        let pieces = if script.is_empty() { context.input.take() } else { Some(spaced(script, "").into()) };
        let Some(pieces) = pieces else { return Ok(()) };
        let patchwork = Patchwork::of(&pieces);
        self.shell.variables.spend(&pieces, patchwork.place(0..0))?;
        let statements = patchwork.statements(self.dialect, self.limit)?;
        let nodes = parse(&patchwork.text, statements, &|bytes| patchwork.place(bytes))?;
        let outer = host.is_some().then(|| std::mem::take(&mut self.shell.variables.values));
        self.nodes(&nodes, &Context { host: host.or(context.host), ..context })?;
        if let Some(values) = outer {
            self.shell.variables.values = values;
        }
        Ok(())
    }
}

fn is_array(words: &[ScriptWord]) -> bool {
    words.first().is_some_and(|first| first.is_assignment && first.text().contains("=("))
        && words.last().is_some_and(|last| last.text().ends_with(')'))
}

/// The words with spaces between them, as ssh and echo pass them on.
fn spaced(words: &[ScriptWord], end: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (position, word) in words.iter().enumerate() {
        let text = if position + 1 == words.len() { end } else { " " };
        pieces.extend_from_slice(&word.pieces);
        let span = Span { start: word.written.end, ..word.written };
        pieces.push(Piece { text: text.into(), span, kind: PieceKind::Value });
    }
    pieces
}

//! Finds secrets in text that has no structure, by what stands around them.

use std::borrow::Cow;
use std::ops::Range;

use base::words::{is_among, prefix};
use input::shape;

use super::commands::{after_switches, gap};
use super::edits::Edits;
use super::secrets::{ARGUMENT, PLACEHOLDER, Secrets, is_in_name, is_variable_name};

/// Commands with a short flag that takes a password. For most others `-p` takes a port.
const PASSWORD_COMMANDS: [(&str, &str); 11] = [
    (" auth ", "-p"),
    (" login ", "-p"),
    ("fence_", "-p"),
    ("sshpass ", "-p"),
    ("ipmitool ", "-P"),
    ("sqlcmd ", "-P"),
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("redis-cli ", "-a"),
    ("valkey-cli ", "-a"),
];
/// The words that stand between `Authorization:` and the secret.
const SCHEMES: &str = "Basic Bearer Token Digest Negotiate ApiKey basic bearer token";
/// The addresses of webhooks, in which the rest of the path is the secret.
const WEBHOOKS: [&str; 3] = ["hooks.slack.com/", "/api/webhooks/", ".webhook.office.com/"];
/// Commands that read a secret from a pipe.
const PIPED_COMMANDS: [&str; 3] = ["passwd", "docker secret create", "--password-stdin"];
/// Keeps searches around each word from adding up.
const NEAR: usize = 500;

impl Secrets {
    /// A value without the secrets inside it, as in a connection string or a command line.
    pub(super) fn without_inline<'a>(&mut self, value: &'a str) -> Cow<'a, str> {
        let mut edits = Edits::default();
        self.remove_inline(value, 0, &mut edits);
        if edits.is_empty() { value.into() } else { edits.apply(value).into() }
    }

    /// Removes the secrets that their surroundings give away. `text` begins at the offset `base`.
    pub(super) fn remove_inline(&mut self, text: &str, base: usize, edits: &mut Edits) {
        self.remove_here_documents(text, base, edits);
        let mut at = 0;
        while let Some(start) = text[at..].find(is_in_name).map(|found| at + found) {
            let end = text[start..].find(|c| !is_in_name(c)).map_or(text.len(), |length| start + length);
            if &text[start..end] == "Env" && text[end..].starts_with(':') {
                at = self.remove_listed_variables(text, end + 1, base, edits);
                continue;
            }
            let secret = self.secret_at(text, start..end);
            at = secret.as_ref().map_or(end, |secret| secret.end.max(end));
            secret.inspect(|secret| edits.replace(base + secret.start..base + secret.end, PLACEHOLDER));
        }
    }

    /// Removes what `<<<` or `<<EOF` feeds to a command that reads a secret.
    fn remove_here_documents(&mut self, text: &str, base: usize, edits: &mut Edits) {
        let mut at = 0;
        while let Some(start) = text[at..].find("<<").map(|found| at + found + "<<".len()) {
            at = start;
            let line = [line_before(text, start), near(text, start).lines().next().unwrap_or_default()];
            if PIPED_COMMANDS.iter().any(|command| line.iter().any(|part| part.contains(command)))
                && let Some(secret) = here_document(text, start)
            {
                at = secret.end;
                if let Some(secret) = self.claimed(text, "password", secret) {
                    edits.replace(base + secret.start..base + secret.end, PLACEHOLDER);
                }
            }
        }
    }

    /// Removes the values after the `Env:` of `docker service inspect --pretty`, and tells where they end.
    /// They have no quotes, so each runs to the next name in capitals, or to the next caption.
    fn remove_listed_variables(&mut self, text: &str, start: usize, base: usize, edits: &mut Edits) -> usize {
        let mut at = start + gap(&text[start..]);
        if !text[at..].trim_start_matches(is_in_name).starts_with('=') {
            return start;
        }
        let end = at + listed_length(&text[at..]);
        while let Some((name, rest)) = text[at..end].split_once('=') {
            let is_next = |word: &str| word.split_once('=').is_some_and(|(name, _)| is_variable_name(name));
            let mut words = rest.split(' ');
            let first = words.next().map_or(0, str::len);
            let length = first + words.take_while(|word| !is_next(word)).map(|word| word.len() + 1).sum::<usize>();
            let (from, value) = (end - rest.len(), rest[..length].trim_end());
            if self.claim_variable(name.trim_start(), value) {
                edits.replace(base + from..base + from + value.len(), PLACEHOLDER);
            }
            at = from + length;
        }
        end
    }

    /// The secret that a word is, or introduces.
    fn secret_at(&mut self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let (name, rest) = (&text[word.clone()], &text[word.end..]);
        let enclosing = text[..word.start].chars().next_back().filter(|c| matches!(c, '"' | '\''));
        let after = |separator: &str| {
            rest.strip_prefix(separator).map(|value| text.len() - value.trim_start_matches([' ', '\t']).len())
        };
        let next_word = || Some(word.end + gap(rest)).filter(|&start| start > word.end);
        let flag_value = || after("=").or_else(next_word);
        let rest_of_line =
            |start: usize| start..start + text[start..].lines().next().unwrap_or_default().trim_end().len();
        let mut counted = |what: &str, bytes: Range<usize>| {
            (!matches!(&text[bytes.clone()], "" | PLACEHOLDER)).then(|| self.count(what)).map(|()| bytes)
        };
        match name {
            "-----BEGIN" => {
                let end = rest.find("-----END").map_or(text.len(), |end| word.end + end + "-----END".len());
                counted(
                    "key or certificate",
                    word.start..text[end..].find("-----").map_or(end, |dashes| end + dashes + 5),
                )
            }
            _ if name.starts_with("SWMTKN-") || name.starts_with("SWMKEY-") => counted("Swarm token", word),
            _ if name == "Bearer" || is_scheme(text, &word) => {
                self.noted(text, "HTTP credentials", value_at(text, after(" ")?, None))
            }
            _ if rest.starts_with("://") => {
                let (what, secret) = url_secret(text, word.end + "://".len())?;
                self.noted(text, what, secret)
            }
            _ if text[..word.start].ends_with("${") => self.default_at(text, word.start),
            _ if dsn_password(text, word.end).is_some() => {
                self.noted(text, "password in a URL", dsn_password(text, word.end)?)
            }
            "--env" | "--env-add" | "--build-arg" => self.variable_at(text, flag_value()?),
            _ if after_env_flag(name, rest).is_some() => {
                let attached = after_env_flag(name, rest)?;
                self.variable_at(text, if attached.is_empty() { flag_value()? } else { word.end - attached.len() })
            }
            "--health-cmd" | "--entrypoint" | "--args" => counted(ARGUMENT, value_at(text, flag_value()?, None)),
            "Args" if is_caption(text, word.start) => counted(ARGUMENT, rest_of_line(after(":")?)),
            "Test" if is_caption(text, word.start) => counted(ARGUMENT, rest_of_line(after(" =")?)),
            "-u" | "-U" | "--user" | "--proxy-user" if line_before(text, word.start).contains("curl ") => {
                let start = flag_value()?;
                let login = value_at(prefix(text, start + NEAR), start, None);
                self.claimed(text, "password", login.start + text[login.clone()].find(':')? + 1..login.end)
            }
            "name" if rest.starts_with("=\"") => self.nvpair_at(text, word.end + 1),
            "echo" | "printf" => self.claimed(text, "password", piped_secret(text, after(" ")?)?),
            "-v" | "--parameter-value" | "--update" | "--attr-value" => {
                self.claimed(text, &parameter_named(text, word.start)?, value_at(text, flag_value()?, None))
            }
            _ if takes_password(text, word.start) && !is_among(name, "-pass -passwd -password -auth") => {
                let start = if name.len() > 2 { word.start + 2 } else { after(" ")? };
                self.claimed(text, "password", value_at(text, start, None))
            }
            // These two flags of Docker's take the name of a secret, or nothing.
            "--secret" | "--with-registry-auth" => None,
            _ => {
                let start = match name.starts_with('-') {
                    _ if rest.starts_with("==") => None,
                    _ if rest.starts_with("= \"") || rest.starts_with("= '") => after("="),
                    _ if rest.starts_with('=') => Some(word.end + 1),
                    _ if rest.starts_with(" =") && !rest.starts_with(" ==") => after(" ="),
                    false if self.is_named(name) && is_being_set(text, word.start) => next_word(),
                    true => next_word().filter(|&start| !text[start..].starts_with(['-', '\\', '<', '|'])),
                    false => after(": ")
                        .or_else(|| after("\": "))
                        .filter(|_| is_caption(text, word.start) || enclosing.is_some()),
                }?;
                let name = Some(name.trim_start_matches('-')).filter(|name| self.is_named(name))?;
                let value = value_at(text, start, enclosing.filter(|_| rest.starts_with('=')));
                let value = Some(value).filter(|value| !is_scheme(text, value))?;
                self.claimed(text, name, with_unquoted_words(text, value))
            }
        }
    }

    fn claimed(&mut self, text: &str, name: &str, value: Range<usize>) -> Option<Range<usize>> {
        self.claim(name, &text[value.clone()]).then_some(value)
    }

    /// A secret that its notation gives away, whatever its name.
    fn noted(&mut self, text: &str, what: &str, bytes: Range<usize>) -> Option<Range<usize>> {
        let secret = Some(&text[bytes.clone()]).filter(|secret| !matches!(*secret, "" | PLACEHOLDER))?;
        self.count(what);
        self.remember(secret);
        Some(bytes)
    }

    /// The value in the `NAME=VALUE` that begins at `start`. Quotes may stand around either part, or around both.
    fn variable_at(&mut self, text: &str, start: usize) -> Option<Range<usize>> {
        let quote = text[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
        let setting = &text[start + usize::from(quote.is_some())..];
        let (name, rest) = setting.split_at(setting.find(|c| !is_in_name(c))?);
        let closed = quote.and_then(|quote| rest.strip_prefix(quote));
        let from = text.len() - closed.unwrap_or(rest).strip_prefix('=')?.len();
        let is_enclosed = quote.is_some() && closed.is_none();
        let value = if is_enclosed { from..value_at(text, start, None).end } else { value_at(text, from, None) };
        self.claim_variable(name, text.get(value.clone())?).then_some(value)
    }

    /// The default in `${NAME:-default}` or `${NAME-default}`, whose name begins at `start`.
    fn default_at(&mut self, text: &str, start: usize) -> Option<Range<usize>> {
        let (reference, _) = near(text, start).split_once('}')?;
        let (name, default) = reference.split_once('-').filter(|(name, _)| !name.contains('?'))?;
        // A service that is called `auth` has its `${AUTH_REPLICAS:-2}` and `${AUTH_NODE:-alder}`.
        let is_quantity = default.len() <= 5 && default.starts_with(|c: char| c.is_ascii_digit());
        let before = text[..start].trim_end_matches(['$', '{', ' ']);
        if is_quantity || before.ends_with("==") || before.ends_with("!=") {
            return None;
        }
        self.claimed(text, name.trim_end_matches(':'), start + name.len() + 1..start + reference.len())
    }

    /// The value of an `<nvpair>` in a comment or in crmsh's `xml` statement, whose name begins at `start`.
    fn nvpair_at(&mut self, text: &str, start: usize) -> Option<Range<usize>> {
        let name = value_at(text, start, None);
        let tag = near(text, name.end).split('>').next()?;
        let value = value_at(text, name.end + tag.find(" value=")? + " value=".len(), None);
        self.claimed(text, &text[name], value)
    }
}

/// What stands before this offset on its line, or the end of that.
pub(super) fn line_before(text: &str, at: usize) -> &str {
    text[prefix(text, at.saturating_sub(NEAR)).len()..at].rsplit('\n').next().unwrap_or_default()
}

/// What is attached to a `-e`, which may follow other short flags, as in `-eNAME=...` and `-de NAME=...`.
fn after_env_flag<'a>(word: &'a str, rest: &str) -> Option<&'a str> {
    let attached = after_switches(word.strip_prefix('-')?).strip_prefix('e')?;
    let is_name = rest.starts_with('=') && (word.starts_with("-e") || is_variable_name(attached));
    (attached.is_empty() || is_name).then_some(attached)
}

/// Whether this word is the scheme in a header such as `Authorization: Basic ...`.
fn is_scheme(text: &str, word: &Range<usize>) -> bool {
    is_among(&text[word.clone()], SCHEMES)
        && text[word.end..].starts_with(' ')
        && text[..word.start].trim_end_matches([' ', ':', '=', '"', '\'']).ends_with("uthorization")
}

/// What follows the `<<` that ends at this offset: a word after a third `<`, or the lines up to a delimiter.
fn here_document(text: &str, start: usize) -> Option<Range<usize>> {
    if let Some(rest) = text[start..].strip_prefix('<') {
        return Some(value_at(text, start + 1 + gap(rest), None));
    }
    let (line, _) = near(text, start).split_once('\n')?;
    let delimiter = line.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())?;
    let from = start + line.len() + 1;
    let lines = text[from..].split_inclusive('\n').take_while(|line| !line.trim_end().ends_with(delimiter));
    Some(from..from + text[from..from + lines.map(str::len).sum::<usize>()].trim_end().len())
}

/// The length of a value in `--pretty` output, which may go on over several lines.
fn listed_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    let is_more = |line: &&str| !line.trim().is_empty() && !shape::is_caption(line.trim_start_matches([' ', '>']));
    first + lines.take_while(is_more).map(str::len).sum::<usize>()
}

/// Whether the word at this offset is the name in `param RESOURCE set NAME VALUE` or `cibsecret set RESOURCE NAME VALUE`.
fn is_being_set(text: &str, start: usize) -> bool {
    let mut before = line_before(text, start).split_whitespace().rev();
    match [(); 3].map(|()| before.next().unwrap_or_default()) {
        ["set", _, verb] => is_among(verb, "param secret meta attribute status-attr"),
        [_, "set", tool] => tool.ends_with("cibsecret"),
        _ => false,
    }
}

/// The name that a flag gives in the command around this offset, as in `crm_resource -p NAME -v VALUE`.
fn parameter_named(text: &str, at: usize) -> Option<String> {
    let joined = |part: &str| part.replace('\r', "").replace("\\\n", " ");
    let (before, after) = (joined(&text[prefix(text, at.saturating_sub(NEAR)).len()..at]), joined(near(text, at)));
    let (_, arguments) = before.rsplit('\n').next()?.rsplit_once("crm_")?;
    let words = [arguments, after.lines().next()?].into_iter().flat_map(|part| part.split([' ', '\t', '=', '"', '\'']));
    let mut from_flag = words.skip_while(|word| !is_among(word, "-p --set-parameter -n --name --attr-name"));
    from_flag.next();
    from_flag.find(|word| !word.is_empty()).map(str::to_owned)
}

/// Whether the word at this offset is a flag that takes a password.
fn takes_password(text: &str, start: usize) -> bool {
    let is_for = |&(command, flag): &(&str, &str)| {
        text[start..].starts_with(flag) && {
            // Among a container's options, `-p` publishes a port.
            let before = line_before(text, start);
            before.contains(command)
                && !before.contains("service create")
                && !before.contains("crm_resource")
                && !is_port_mapping(&text[start + 2..])
        }
    };
    PASSWORD_COMMANDS.iter().any(is_for)
}

fn is_port_mapping(text: &str) -> bool {
    let word = prefix(text, NEAR).split_whitespace().next().unwrap_or_default();
    let ports = word.trim_end_matches("/tcp").trim_end_matches("/udp");
    ports.contains(':') && ports.chars().all(|c| c.is_ascii_digit() || ":.-".contains(c))
}

/// The argument at `start`, if it is piped into a command that reads a secret.
fn piped_secret(text: &str, start: usize) -> Option<Range<usize>> {
    let line = near(text, start).lines().next()?;
    let (argument, _) = line.rsplit_once('|').filter(|(_, to)| PIPED_COMMANDS.iter().any(|it| to.contains(it)))?;
    let secret = argument.trim_start_matches("-n ").trim_start_matches("-e ").trim_start_matches(['"', '\'']);
    let start = start + argument.len() - secret.len();
    Some(start..start + secret.trim_end().trim_end_matches(['"', '\'']).len())
}

/// Older pcs lists a value with spaces without quotes, so there it runs to the next setting, note or label.
fn with_unquoted_words(text: &str, mut value: Range<usize>) -> Range<usize> {
    let Some((_, earlier)) = line_before(text, value.start).rsplit_once("Attributes: ") else { return value };
    let is_old_layout = earlier.split(' ').next().is_some_and(|first| first.contains('='));
    let mut words = near(text, value.end).lines().next().unwrap_or_default().split(' ');
    if is_old_layout && words.next() == Some("") {
        let is_more = |word: &&str| !word.is_empty() && !word.contains('=') && !word.ends_with(':') && *word != "Meta";
        value.end += words.take_while(is_more).map(|word| word.len() + 1).sum::<usize>();
    }
    value
}

/// Whether only a margin stands before this offset on its line, unlike before the id in `location key: ...`.
fn is_caption(text: &str, start: usize) -> bool {
    !line_before(text, start).contains(char::is_alphanumeric)
}

/// The value that begins at `start`, without its quotes. `enclosing` is a quote that opened before its name.
fn value_at(text: &str, start: usize, enclosing: Option<char>) -> Range<usize> {
    let own = text[start..].chars().next().filter(|&c| matches!(c, '"' | '\'') && Some(c) != enclosing);
    let start = start + usize::from(own.is_some());
    let quote = own.or(enclosing);
    let mut characters = text[start..].char_indices().map(|(at, c)| (start + at, c));
    while let Some((at, c)) = characters.next() {
        let ends_word = || {
            let rest = text[at + 1..].strip_prefix(if c == '"' { '\'' } else { '"' }).unwrap_or(&text[at + 1..]);
            rest.chars().next().is_none_or(|next| next.is_whitespace() || ",;/>])}".contains(next))
        };
        match c {
            '\\' if !text[at + 1..].starts_with(['\r', '\n']) => _ = characters.next(),
            '\n' | '\r' if !own.is_some_and(|quote| closes_on_next_line(text, at, quote)) => return start..at,
            '"' | '\'' if quote.is_none_or(|quote| quote == c) && ends_word() => return start..at,
            '(' if quote.is_none() && text[..at].ends_with('$') => {
                _ = characters.find(|&(at, c)| c == ')' || text[at + c.len_utf8()..].starts_with(['\r', '\n']));
            }
            _ if c.is_whitespace() && quote.is_none() => return start..at,
            _ => {}
        }
    }
    start..text.len()
}

/// Whether mail has wrapped a value in quotes at the line end at this offset.
fn closes_on_next_line(text: &str, at: usize, quote: char) -> bool {
    let next = near(text, at).trim_start().lines().next().unwrap_or_default();
    next.split_once(quote)
        .is_some_and(|(before, after)| !before.ends_with('=') && !after.starts_with(char::is_alphanumeric))
}

fn near(text: &str, start: usize) -> &str {
    prefix(&text[start..], NEAR)
}

/// The secret in the URL whose `://` ends at the offset `start`, with what to call it.
fn url_secret(text: &str, start: usize) -> Option<(&'static str, Range<usize>)> {
    let url = near(text, start).split(|c: char| c.is_whitespace() || c == '"').next()?;
    if let Some(path) = WEBHOOKS.iter().find_map(|mark| Some(url.find(mark)? + mark.len())) {
        return Some(("webhook", start + path..start + url.trim_end_matches(['\'', ',', ')']).len().max(path)));
    }
    let (credentials, _) = url.rsplit_once('@')?;
    let from = match credentials.split_once(':') {
        Some((user, _)) if !user.contains('/') => user.len() + 1,
        // Over HTTP, a user without a password is a token.
        None if !credentials.contains('/') && text[..start].trim_end_matches(['s', ':', '/']).ends_with("http") => 0,
        _ => return None,
    };
    Some(("password in a URL", start + from..start + credentials.len()))
}

/// The password in Go's `user:password@tcp(host)/`, whose colon is at this offset.
fn dsn_password(text: &str, colon: usize) -> Option<Range<usize>> {
    let rest = prefix(text[colon..].strip_prefix(':')?, NEAR).split(char::is_whitespace).next()?;
    let (password, address) = rest.rsplit_once('@')?;
    let (network, _) = address.split_once('(')?;
    matches!(network, "" | "tcp" | "unix").then_some(colon + 1..colon + 1 + password.len())
}

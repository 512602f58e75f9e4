//! Fills in the patterns at random. It remembers names but no rule of the tools', so they refuse some of its commands.

use fastrand::Rng;

use super::Tool;
use super::patterns::{CRMSH, PACEMAKER, PCS, Patterns};

/// How many sequences begin with the same three primitives, which the real tool then makes only once.
const SHARING_AN_OPENING: u32 = 10;

/// The same commands for the same seed and number: three primitives, some structure, and then anything.
pub fn commands(tool: Tool, seed: u32, number: u32) -> Vec<String> {
    let Patterns { primitives, structure, changes } = if tool == Tool::Pcs { PCS } else { CRMSH };
    let random = |number: u32| Rng::with_seed(u64::from(seed) << 32 | u64::from(number));
    let mut names = Names { random: random(!(number / SHARING_AN_OPENING)), known: Vec::new() };
    let mut commands: Vec<String> = (0..3).map(|_| names.any_of(primitives)).collect();
    names.random = random(number);
    for position in 0..names.random.usize(5..=7) {
        let patterns = match (position, names.random.u8(..12)) {
            (0..2, _) | (_, 0..2) => structure,
            (_, 2) => primitives,
            (_, 3) => PACEMAKER,
            _ => changes,
        };
        commands.push(names.any_of(patterns));
    }
    commands
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Primitive,
    Group,
    Clone,
    Tag,
    Constraint,
}

struct Names {
    random: Rng,
    known: Vec<(Kind, String)>,
}

impl Names {
    /// A pattern that needs a kind of name which does not exist yet gives way to another.
    fn any_of(&mut self, patterns: &[&str]) -> String {
        loop {
            let (known, pattern) = (self.known.clone(), patterns[self.random.usize(..patterns.len())]);
            match self.fill(pattern) {
                Some(command) => return command,
                None => self.known = known,
            }
        }
    }

    fn fill(&mut self, pattern: &str) -> Option<String> {
        let mut chosen = String::new();
        for (position, piece) in pattern.split(['{', '}']).enumerate() {
            let choices: Vec<&str> = if position % 2 == 1 { piece.split('|').collect() } else { vec![piece] };
            chosen += self.random.choice(choices)?;
        }
        let (mut command, mut used) = (String::new(), Vec::new());
        for (position, piece) in chosen.split(['<', '>']).enumerate() {
            if position % 2 == 1 {
                used.push(self.name(piece, &used)?);
            }
            command += used.last().filter(|_| position % 2 == 1).map_or(piece, String::as_str);
        }
        Some(command.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// `used` are the names that the command has so far.
    fn name(&mut self, placeholder: &str, used: &[String]) -> Option<String> {
        use Kind::{Clone, Constraint, Group, Primitive, Tag};
        match placeholder {
            "node" => Some(format!("n{}", self.random.u8(1..=3))),
            "score" => self.random.choice(["INFINITY", "-INFINITY", "100", "-50", "20", "7"]).map(String::from),
            "new plain" => self.introduce(Primitive, &["a", "b", "c", "d", "e"]),
            "new stateful" => self.introduce(Primitive, &["s", "t"]),
            "new group" => self.introduce(Group, &["g", "h"]),
            "new clone" => self.introduce(Clone, &["x", "y", "z"]),
            "new tag" => self.introduce(Tag, &["night", "day"]),
            "new constraint" => self.introduce(Constraint, &["k1", "k2", "k3", "k4", "k5"]),
            "cloned" => {
                self.known.push((Clone, format!("{}-clone", used.first()?)));
                Some(String::new())
            }
            "primitive" => self.pick(&[Primitive], used),
            "group" => self.pick(&[Group], used),
            "clone" => self.pick(&[Clone], used),
            "tag" => self.pick(&[Tag], used),
            "constraint" => self.pick(&[Constraint], used),
            "member" => self.pick(&[Primitive, Group], used),
            "resource" => self.pick(&[Primitive, Group, Clone], used),
            "gone" => {
                self.known.retain(|(_, name)| Some(name) != used.first());
                Some(String::new())
            }
            _ => unreachable!("no placeholder is called {placeholder}"),
        }
    }

    fn introduce(&mut self, kind: Kind, names: &[&str]) -> Option<String> {
        let name = (*names.iter().find(|&&name| self.known.iter().all(|(_, known)| known != name))?).to_owned();
        self.known.push((kind, name.clone()));
        Some(name)
    }

    /// A primitive that a clone is named after is passed over half the time, since most commands refuse it.
    fn pick(&mut self, kinds: &[Kind], used: &[String]) -> Option<String> {
        let avoids_cloned = self.random.bool();
        let is_cloned = |name: &str| self.known.iter().any(|(_, other)| other.strip_suffix("-clone") == Some(name));
        let fitting = self.known.iter().filter(|(kind, name)| kinds.contains(kind) && !used.contains(name));
        let names: Vec<&String> =
            fitting.map(|(_, name)| name).filter(|it| !(avoids_cloned && is_cloned(it))).collect();
        self.random.choice(names).cloned()
    }
}

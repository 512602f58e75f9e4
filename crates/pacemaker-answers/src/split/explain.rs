//! Why a resource is where it is, when that differs from side to side, or is up to chance.

use base::diagnostic::Diagnostic;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::world::Ending;
use report::{Evidence, Explanation};

use super::words::{side_name, timing};
use super::{Branch, Divided, doubling, ending_headline};
use crate::quorum_words;

/// The question, put to one side.
type Ask<'a> = &'a dyn Fn(&Analysis) -> Result<Explanation, Diagnostic>;

impl Divided {
    /// `name` is a resource's, or a node's.
    pub fn explain(&self, name: &str, node: Option<&str>, ask: Ask) -> Result<Explanation, Diagnostic> {
        let endings: Vec<&Ending> = self.endings().collect();
        if let [ending] = endings[..] {
            return self.branches[0].explain(ending, name, node, ask);
        }
        let mut evidence = Vec::new();
        for (number, ending) in (1..).zip(&endings) {
            let answers = ending.living().map(|side| ask(&side.analysis)).collect::<Result<Vec<_>, _>>()?;
            let because = answers.into_iter().map(|answer| folded(answer.headline, answer.evidence)).collect();
            let text = format!("In outcome {number}: {}", ending_headline(ending));
            evidence.push(Evidence { text, because, ..Evidence::default() });
        }
        if let [branch] = &self.branches[..] {
            evidence.extend(branch.race());
        }
        let headline =
            format!("Chance decides what becomes of {name}, between {} outcomes of a race to fence.", endings.len());
        Ok(Explanation { headline, evidence, contest: None })
    }
}

impl Branch {
    fn explain(&self, ending: &Ending, name: &str, node: Option<&str>, ask: Ask) -> Result<Explanation, Diagnostic> {
        let (lasting, cluster) = (self.lasting(), &self.sides[0].schedule.cluster);
        let about_node = cluster.resource_named(name).is_none() && cluster.node_named(name).is_some();
        let sides = match node.or(about_node.then_some(name)) {
            Some(node) => vec![lasting[Branch::position_of(&lasting, node)]],
            None => self.concerned_with(name),
        };
        let text = format!("The network is split. {}", ending_headline(ending));
        let split = Evidence { text, because: self.race(), ..Evidence::default() };
        if let [side] = sides[..] {
            let mut answer = ask(side)?;
            if ending.living().next().is_none() && !about_node {
                answer = Explanation {
                    headline: format!("{name} runs nowhere, as no node is left."),
                    ..Explanation::default()
                };
            }
            if let Some(casualty) = ending.casualties().find(|it| about_node && it.node.eq_ignore_ascii_case(name)) {
                let headline =
                    format!("{} {}, after it is cut off.", casualty.node, quorum_words::death(&casualty.death, 1));
                answer = Explanation { headline, evidence: self.standings(), contest: None };
            }
            answer.evidence.push(split);
            return Ok(answer);
        }
        let mut evidence = Vec::new();
        for side in sides {
            let (answer, text) = (ask(side)?, standing(side));
            evidence.push(Evidence {
                text,
                because: vec![folded(answer.headline, answer.evidence)],
                ..Evidence::default()
            });
        }
        let headline = match ending.doubled().iter().find(|it| it.name == name || it.service == name) {
            Some(doubled) => format!("{name} {}, because neither side of the split ends the other.", doubling(doubled)),
            None => format!("{name} is on several sides of the split, and each decides for itself."),
        };
        if !cluster.options.fencing {
            evidence.push(Evidence { text: "Fencing is off.".to_owned(), ..Evidence::default() });
        }
        Ok(Explanation { headline, evidence, contest: None })
    }

    /// The delays, if several sides try to fence.
    fn race(&self) -> Vec<Evidence> {
        let rivals = self.volleys.iter().filter(|_| self.volleys.len() > 1);
        rivals.map(|volley| Evidence { text: timing(volley), ..Evidence::default() }).collect()
    }

    fn standings(&self) -> Vec<Evidence> {
        self.living().map(|side| Evidence { text: standing(side), ..Evidence::default() }).collect()
    }
}

fn standing(side: &Analysis) -> String {
    let standing = quorum_words::standing(&side.environment.votequorum, side.environment.count());
    format!("The side of {}, has {standing}.", side_name(side))
}

fn folded(text: String, detail: Vec<Evidence>) -> Evidence {
    Evidence { text, detail, ..Evidence::default() }
}

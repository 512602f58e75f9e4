//! That a part of the input is unread or missing, and so any answer may be wrong.

use base::diagnostic::Gap;
use serde::{Deserialize, Serialize};

use crate::{Conclusion, Finding, Prospect};

/// Something that could bear on placement is unread or missing. Warnings say what and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Doubt {
    /// How many parts of the input are not read.
    pub unread: usize,
    /// Status output shows that the cluster has more configuration than the input.
    pub lacks_configuration: bool,
    /// The sentence with which every headline ends.
    pub text: String,
}

impl Doubt {
    pub fn of(findings: &[Finding]) -> Option<Doubt> {
        let count = |gap: Gap| findings.iter().filter(|finding| finding.gap == Some(gap)).count();
        let (unread, lacks_configuration) = (count(Gap::Unread), count(Gap::Configuration) > 0);
        let text = match unread {
            0 if !lacks_configuration && count(Gap::State) == 0 => return None,
            0 if !lacks_configuration => "The status shows otherwise, so the answer is in doubt.".to_owned(),
            0 => "Without the whole configuration, the answer is in doubt.".to_owned(),
            1 => "The answer is in doubt, as a part of the input is not read.".to_owned(),
            _ => format!("The answer is in doubt, as {unread} parts of the input are not read."),
        };
        Some(Doubt { unread, lacks_configuration, text })
    }

    pub fn qualify(&self, headline: &mut String) {
        headline.extend([" ", &self.text]);
    }
}

impl Conclusion {
    /// No sweep is reassuring while its input is in doubt.
    pub fn under(mut self, doubt: Option<&Doubt>) -> Conclusion {
        if let Some(doubt) = doubt {
            doubt.qualify(&mut self.headline);
            if self.prospect == Prospect::NoLoss {
                self.prospect = Prospect::Doubt;
            }
        }
        self
    }
}

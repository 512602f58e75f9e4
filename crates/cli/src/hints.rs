//! The flags that act on a finding. The engine's sentences name none, since the page shows them too.

use whynode_engine::report::Finding;

pub(crate) const OUTCOME: &str = "`--outcome NUMBER` takes one outcome.";
pub(crate) const STACK: &str = "`--stack NAME` gives the stack's name.";

pub(crate) fn flag_for(finding: &Finding) -> Option<&'static str> {
    match finding.code {
        "chance-decides" => Some(OUTCOME),
        "needs-side" => Some("`--side NODE` chooses a side."),
        "needs-release" => Some("`--pacemaker RELEASE` names it."),
        "swarm-stack-unnamed" => Some(STACK),
        "swarm-stacks-merged" => Some("`--stack NAME=FILE` names each stack."),
        _ => None,
    }
}

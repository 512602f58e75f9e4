//! A fate in words.

use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::fate::{Fate, Post, Shortfall};
use report::Outcome;

/// For a table: `alder → birch`, `2 of 3`.
pub(crate) fn status(fate: &Fate, cluster: &Cluster) -> String {
    let (now, next) = (brief(cluster, &fate.now), brief(cluster, &fate.next));
    match (fate.outcome, fate.shortfall) {
        (Outcome::Stays, _) if fate.next.is_empty() => "spare".to_owned(),
        (Outcome::Stopped, _) => "stopped".to_owned(),
        (Outcome::Disabled, _) => "disabled".to_owned(),
        (Outcome::Blocked, _) if fate.next.is_empty() => "blocked".to_owned(),
        (Outcome::Blocked, _) => format!("{next}, blocked"),
        (Outcome::Unmanaged, _) => format!("{next}, unmanaged"),
        (Outcome::Restarts, _) => format!("{next}, restarts"),
        (Outcome::Degraded, Some(Shortfall::Parts { running, wanted })) => format!("{running} of {wanted}"),
        (Outcome::Degraded, Some(Shortfall::Promotion)) => "none promoted".to_owned(),
        (Outcome::Promoted, _) if fate.next.len() == 1 => format!("promote on {next}"),
        (Outcome::Demoted, _) if fate.next.len() == 1 => format!("demote on {next}"),
        (Outcome::Promoted, _) => format!("promote on {}", nodes(cluster, &newly(fate, Role::Promoted))),
        (Outcome::Moves, _) if now == next => format!("{next}, moves"),
        _ if now == next => next,
        _ => format!("{now} → {next}"),
    }
}

/// The one place that [`status`] starts from, if it names one.
pub(crate) fn origin(fate: &Fate, cluster: &Cluster) -> Option<String> {
    let posts = match fate.outcome {
        Outcome::Stopped | Outcome::Disabled => return None,
        Outcome::Degraded if fate.shortfall.is_some() => return None,
        Outcome::Blocked if fate.next.is_empty() => return None,
        Outcome::Blocked | Outcome::Unmanaged | Outcome::Restarts | Outcome::Promoted | Outcome::Demoted => &fate.next,
        _ => &fate.now,
    };
    (posts.len() <= 1).then(|| brief(cluster, posts))
}

/// What follows the resource's name in a sentence: `moves from alder to birch`.
pub(crate) fn predicate(fate: &Fate, cluster: &Cluster) -> String {
    let on = |posts: &[Post]| nodes(cluster, posts);
    let (leaves, joins) = (without(&fate.now, &fate.next), without(&fate.next, &fate.now));
    match (fate.outcome, fate.shortfall) {
        (Outcome::Stopped, _) => "is stopped".to_owned(),
        (Outcome::Disabled, _) => "is disabled".to_owned(),
        (Outcome::Stops, _) => format!("stops on {}", on(&fate.now)),
        (Outcome::Blocked, _) if fate.next.is_empty() => "is blocked, and will not run".to_owned(),
        (Outcome::Blocked, _) if joins.is_empty() => format!("is blocked, and stays on {}", on(&fate.next)),
        (Outcome::Blocked, _) => format!("is blocked in part, and starts on {}", on(&joins)),
        (Outcome::Unmanaged, _) if fate.next.is_empty() => "is stopped and not managed".to_owned(),
        (Outcome::Unmanaged, _) => format!("is not managed, and stays on {}", on(&fate.next)),
        (Outcome::Degraded, Some(Shortfall::Parts { running, wanted })) => {
            format!("will have {running} of {wanted} running{}", promotion_clause(fate, cluster))
        }
        (Outcome::Degraded, Some(Shortfall::Promotion)) => "will have no promoted instance".to_owned(),
        (Outcome::Degraded, _) if !leaves.is_empty() => format!("stops on {}", on(&leaves)),
        (Outcome::Starts, _) if !joins.is_empty() => format!("starts on {}", on(&joins)),
        (Outcome::Starts, _) => format!("starts in part on {}", on(&fate.next)),
        (Outcome::Moves, _) if !leaves.is_empty() && !joins.is_empty() => {
            format!("moves from {} to {}", on(&leaves), on(&joins))
        }
        (Outcome::Moves, _) => "moves in part".to_owned(),
        (Outcome::Restarts, _) if fate.next.len() == 1 => format!("restarts on {}", on(&fate.next)),
        (Outcome::Restarts, _) => "restarts".to_owned(),
        (Outcome::Promoted, _) => format!("is promoted on {}", on(&newly(fate, Role::Promoted))),
        (Outcome::Demoted, _) => format!("is demoted on {}", on(&newly(fate, Role::Unpromoted))),
        _ if fate.next.is_empty() => "is not needed".to_owned(),
        _ => format!("stays on {}", on(&fate.next)),
    }
}

fn promotion_clause(fate: &Fate, cluster: &Cluster) -> String {
    let promoted = newly(fate, Role::Promoted);
    if promoted.is_empty() { String::new() } else { format!(", and is promoted on {}", nodes(cluster, &promoted)) }
}

fn newly(fate: &Fate, role: Role) -> Vec<Post> {
    fate.next.iter().filter(|post| post.role == role && !fate.now.contains(post)).copied().collect()
}

/// The posts on nodes that `others` does not have.
fn without(posts: &[Post], others: &[Post]) -> Vec<Post> {
    posts.iter().filter(|post| others.iter().all(|other| other.node != post.node)).copied().collect()
}

fn nodes(cluster: &Cluster, posts: &[Post]) -> String {
    list(posts.iter().map(|post| post.node).sorted_unstable().dedup().map(|node| &cluster.nodes[node].name))
}

fn brief(cluster: &Cluster, posts: &[Post]) -> String {
    match posts {
        [] => "stopped".to_owned(),
        [post] => cluster.nodes[post.node].name.to_string(),
        _ if posts.iter().all(|post| post.node == posts[0].node) => {
            format!("{} on {}", posts.len(), cluster.nodes[posts[0].node].name)
        }
        _ => count(posts.len(), "instance"),
    }
}

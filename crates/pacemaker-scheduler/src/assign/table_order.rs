//! The order in which Pacemaker meets a resource's nodes, where it does not sort them and a tie goes to the first.
//!
//! It is that of a GLib hash table, keyed by node id. The order is exact unless two ids compete for a slot: then it
//! also depends on how the table has grown and been copied, which is not followed.

use pacemaker_cib::ids::NodeId;

use crate::cluster::Cluster;

/// `nodes` are all that the table holds, in the order in which they were put in.
pub(super) fn in_table_order(cluster: &Cluster, nodes: &[NodeId]) -> Vec<NodeId> {
    let size = (nodes.len() + nodes.len() / 16 + 1).next_power_of_two().max(8);
    let is_prime = |&number: &usize| (2..number).take_while(|it| it * it <= number).all(|it| number % it != 0);
    let modulus = (2..size).rfind(is_prime).unwrap_or(size);
    let mut slots = vec![None; size];
    for &node in nodes {
        let home = hash(&cluster.nodes[node].id).wrapping_mul(11) as usize % modulus;
        // Triangular steps reach every slot of such a table.
        let mut probes = (0..size).map(|step| (home + step * (step + 1) / 2) % size);
        if let Some(free) = probes.find(|&slot| slots[slot].is_none()) {
            slots[free] = Some(node);
        }
    }
    slots.into_iter().flatten().collect()
}

fn hash(id: &str) -> u32 {
    id.bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add_signed(byte.cast_signed().into()))
}

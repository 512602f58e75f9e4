//! A set of nodes, as bits. Every resource has one that may hold every node.

use pacemaker_cib::ids::NodeId;

const BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    pub fn insert(&mut self, node: NodeId) {
        let word = node.index() / BITS;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (node.index() % BITS);
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.0.get(node.index() / BITS).is_some_and(|word| word & (1 << (node.index() % BITS)) != 0)
    }

    pub fn includes(&self, others: &NodeSet) -> bool {
        self.0.len() >= others.0.len() && self.0.iter().zip(&others.0).all(|(own, other)| other & !own == 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(at, _)| at * BITS..(at + 1) * BITS).map(NodeId::new).filter(|&node| self.contains(node))
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> NodeSet {
        let mut set = NodeSet::default();
        for node in nodes {
            set.insert(node);
        }
        set
    }
}

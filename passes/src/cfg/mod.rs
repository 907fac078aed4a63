//! Control-flow graphs of `cf` and `llvm` branches: their analysis, and the edits that passes share.

mod canonical;
mod closure;
mod edge;
mod edit;

use lathe_dialects::hints::Hint;
use lathe_ir::{Block, Region};
use rustc_hash::FxHashMap;

use crate::analysis::graph::{Graph, LoopId, Node};
pub use canonical::{CanonicalLoop, CanonicalLoops, canonical_loops};
pub use edge::{Edge, edges_between, edges_into, split_edges};
pub use edit::{copy_blocks, forward_arguments, merge_into_predecessor, remove_unreachable_blocks, split_after};

/// The blocks of a region as a [`Graph`], as they were when it was made.
pub struct Cfg<'ir> {
    /// Dominators and loops. A node is a block's position in the region.
    pub graph: Graph,
    blocks: Vec<Block<'ir>>,
    nodes: FxHashMap<Block<'ir>, Node>,
}

impl<'ir> Cfg<'ir> {
    /// Analyses a region that has a block.
    pub fn new(region: Region<'ir>) -> Self {
        let blocks = region.blocks();
        let nodes: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let successors = blocks.iter().map(|block| block.successors().iter().map(|next| nodes[next]).collect());
        Self { graph: Graph::new(successors.collect()), blocks, nodes }
    }

    /// The block of a node.
    pub fn block(&self, node: Node) -> Block<'ir> {
        self.blocks[node]
    }

    /// The node of a block, unless the block is newer than the analysis or in another region.
    pub fn node(&self, block: Block<'ir>) -> Option<Node> {
        self.nodes.get(&block).copied()
    }

    /// The number of nodes, reachable or not.
    pub fn node_count(&self) -> usize {
        self.blocks.len()
    }

    /// The edges to `node` from reachable blocks.
    pub fn edges_into(&self, node: Node) -> impl Iterator<Item = Edge<'ir>> {
        let sources = self.graph.predecessors(node).chunk_by(|a, b| a == b);
        sources.flat_map(move |same| edges_between(self.blocks[same[0]], self.blocks[node]))
    }

    /// For each node, those that it dominates directly, in reverse postorder.
    pub fn dominator_children(&self) -> Vec<Vec<Node>> {
        let mut children = vec![Vec::new(); self.blocks.len()];
        for &node in self.graph.order() {
            self.graph.idom(node).into_iter().for_each(|idom| children[idom].push(node));
        }
        children
    }

    /// The header of a loop.
    pub fn header(&self, id: LoopId) -> Block<'ir> {
        self.blocks[self.graph.loops()[id].header]
    }

    /// Whether `block` was in the loop, or in one inside it.
    pub fn contains(&self, id: LoopId, block: Block<'ir>) -> bool {
        self.node(block).is_some_and(|node| self.graph.contains(id, node))
    }

    /// The blocks of a loop, each after those that dominate it.
    pub fn loop_blocks(&self, id: LoopId) -> Vec<Block<'ir>> {
        self.graph.loops()[id].nodes.iter().map(|&node| self.blocks[node]).collect()
    }
}

/// The attributes by which a back edge speaks for its loop.
pub(crate) fn loop_marks() -> impl Iterator<Item = &'static str> {
    Hint::OF_LOOPS.map(Hint::name).into_iter().chain(["loop_annotation"])
}

//! One way from a branch to a block.

use lathe_dialects::func;
use lathe_dialects::interfaces::is_jump;
use lathe_dialects::loops::types_of;
use lathe_ir::{Block, Builder, Op, Value};
use rustc_hash::FxHashSet;

/// A successor of a terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<'ir> {
    /// The terminator.
    pub branch: Op<'ir>,
    /// Which of its successors.
    pub successor: usize,
}

impl<'ir> Edge<'ir> {
    /// Where it goes.
    pub fn target(self) -> Block<'ir> {
        self.branch.successor(self.successor)
    }

    /// The values that it passes, if those are simply operands of the branch.
    pub fn operands(self) -> Option<Vec<Value<'ir>>> {
        if is_jump(self.branch) { Some(self.branch.operands()) } else { self.branch.successor_operands(self.successor) }
    }

    /// Makes it go to `block`, passing `values`.
    pub fn redirect(self, block: Block<'ir>, values: &[Value<'ir>]) {
        self.branch.redirect(self.successor, block, values)
    }

    /// Puts a block without arguments on it, whose jump passes the values. Use [`split_edges`] for the exit of a loop.
    pub fn split(self) -> Block<'ir> {
        let (target, passed) = (self.target(), self.operands().expect("the branch passes its operands on"));
        let block = self.branch.block().insert_after(&[]);
        func::jump(Builder::at_end(block).located(self.branch.location()), target, &passed);
        self.redirect(block, &[]);
        block
    }

    /// Whether a block can be put on it. Unwinding must land on its pad, and a computed jump on the block that it names.
    pub fn can_be_split(self) -> bool {
        match self.branch.name() {
            "llvm.invoke" => self.successor == 0,
            "llvm.indirectbr" => false,
            _ => self.operands().is_some(),
        }
    }
}

/// The edges from one block to another.
pub fn edges_between<'ir>(from: Block<'ir>, to: Block<'ir>) -> impl Iterator<Item = Edge<'ir>> {
    let branch = from.terminator();
    (0..branch.successor_count())
        .map(move |successor| Edge { branch, successor })
        .filter(move |edge| edge.target() == to)
}

/// All edges into `block`.
pub fn edges_into(block: Block<'_>) -> Vec<Edge<'_>> {
    let mut seen = FxHashSet::default();
    block
        .predecessors()
        .into_iter()
        .filter(|&from| seen.insert(from))
        .flat_map(|from| edges_between(from, block))
        .collect()
}

/// Leads `edges`, which have one target, through a new block with the same arguments. That block stands before the target.
pub fn split_edges<'ir>(edges: &[Edge<'ir>]) -> Block<'ir> {
    let target = edges[0].target();
    let block = target.insert_after(&types_of(&target.arguments()));
    block.move_before(target);
    func::jump(Builder::at_end(block).located(edges[0].branch.location()), target, &block.arguments());
    edges.iter().for_each(|edge| edge.branch.set_successor(edge.successor, block));
    block
}

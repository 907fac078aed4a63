//! Branches of `cf` and `llvm`. Their operands are reached through `Op::successor_operands`.

use lathe_ir::{Block, Op, Value};

use crate::loops::Unreachable;

/// The condition of a two-way branch, which takes successor 0 if it holds and successor 1 if not.
pub fn branch_condition(op: Op<'_>) -> Option<Value<'_>> {
    matches!(op.name(), "cf.cond_br" | "llvm.cond_br").then(|| op.operand(0))
}

/// Whether `op` always goes to its one successor, and does nothing else.
pub fn is_jump(op: Op) -> bool {
    matches!(op.name(), "cf.br" | "llvm.br")
}

/// Whether control that enters `block` goes on only to a panic, a trap or an exit.
pub fn never_returns(block: Block) -> bool {
    /// Bounds the search, which may meet a cycle of jumps.
    const MOST_JUMPS: usize = 4;
    let next = |block: &Block<'_>| block.last().filter(|&last| is_jump(last) || last.name() == "llvm.invoke").is_some();
    let path = std::iter::successors(Some(block), |block| next(block).then(|| block.terminator().successor(0)));
    path.take(MOST_JUMPS)
        .filter_map(Block::last)
        .any(|last| last.is::<Unreachable>() || last.name() == "llvm.unreachable")
}

//! The rewrites of a loop that is a cycle of blocks.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{Condition, branch_condition, guard};
use lathe_dialects::{Arith, Predicate, func};
use lathe_ir::{Block, Builder, Mapping, Op, Value};

use crate::analysis::flow::{Claim, Flow, claims};
use crate::analysis::prover::Counted;
use crate::cfg::copy_blocks;

/// A loop in canonical form.
pub struct Shape<'ir> {
    /// The jump from the preheader.
    pub entry: Op<'ir>,
    /// Its blocks, each after those that dominate it.
    pub blocks: Vec<Block<'ir>>,
    /// The blocks that end in a branch back to its header, or to that of an inner loop.
    pub latches: Vec<Block<'ir>>,
}

/// Makes the loop run only if `passes`, and a copy of it otherwise.
pub fn version<'ir>(shape: &Shape<'ir>, passes: Value<'ir>, is_cold: bool) {
    let (header, preheader, mut mapping) = (shape.blocks[0], shape.entry.block(), Mapping::default());
    let copies = copy_blocks(&shape.blocks, shape.blocks[shape.blocks.len() - 1], &mut mapping);
    let guards = copies.iter().flat_map(|block| block.ops()).filter(|&op| guard(op).is_some());
    guards.for_each(|op| Hint::Fallback.put_on(op));
    for back_edge in shape.latches.iter().map(|&latch| mapping.block(latch).terminator()) {
        Hint::Fallback.put_on(back_edge);
        if is_cold {
            Hint::Tuned.put_on(back_edge);
        }
    }
    let (b, inits) = (Builder::before(shape.entry), shape.entry.operands());
    let [slow, fast] = [copies[0], header].map(|header| {
        let preheader = preheader.insert_after(&[]);
        func::jump(Builder::at_end(preheader).located(b.location()), header, &inits);
        preheader
    });
    Hint::Likely.put_on(func::branch(b, passes, (fast, &[]), (slow, &[])));
    shape.entry.erase();
}

/// A branch on `!=` that can branch on `<`.
pub struct Ordering<'ir> {
    branch: Op<'ir>,
    compare: Op<'ir>,
    predicate: Predicate,
}

impl<'ir> Ordering<'ir> {
    /// The ordered form of a counting test, if it is a branch on nothing but a `!=`.
    pub fn find(flow: &Flow<'ir>, counted: &Counted<'ir>) -> Option<Self> {
        let Claim::Compare(Predicate::Ne, first, _) = counted.claim else { return None };
        let branch = *flow.ops(flow.link(counted.passed).node).last()?;
        let condition = branch_condition(branch)?;
        let compare = condition.op().filter(|op| op.operand_count() == 2 && op.operand(0) == first)?;
        let stays_if =
            [true, false].into_iter().find(|&it| claims(&Condition::Is(condition, it)) == [counted.claim])?;
        let stays = if first == counted.low.value { counted.test } else { counted.test.swapped() };
        Some(Self { branch, compare, predicate: if stays_if { stays } else { stays.negated() } })
    }

    /// Rewrites the branch.
    pub fn apply(&self) {
        let (a, b) = (self.compare.operand(0), self.compare.operand(1));
        self.branch.set_operand(0, Builder::before(self.branch).compare(self.predicate, a, b));
    }
}

//! Rewrites of `loop` ops that check elimination and the nest transforms share.

mod cancel;
mod count;
mod split;

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::guard;
use lathe_dialects::loops::{self, Destination, If, Once, Yield};
use lathe_dialects::{Arith, arith};
use lathe_ir::{Builder, Mapping, Op, Value};

use crate::rewrite::replace_all;
use crate::simplify::edit::{exits_in, redirect};
use crate::simplify::is_speculatable;
pub use cancel::{Difference, cancel_terms};
pub use count::Counting;
pub use split::{Cuts, Limits};

/// Makes `op` run only if `condition`, and a copy of it otherwise. Returns the copy.
pub fn fork<'ir>(op: Op<'ir>, condition: Value<'ir>) -> Op<'ir> {
    let choice = If::create(Builder::before(op), condition, &op.result_types());
    replace_all(&op.results(), &choice.op().results());
    let copy = Builder::at_end(choice.else_block()).copy(op, &mut Mapping::default());
    op.move_to_end(choice.then_block());
    for op in [op, copy] {
        Yield::build(Builder::after(op), &op.results());
    }
    copy
}

/// Like [`fork`], for a test that nearly always passes. The copy is marked as a fallback.
pub fn version<'ir>(op: Op<'ir>, passes: Value<'ir>) -> Op<'ir> {
    let fallback = fork(op, passes);
    Hint::Likely.put_on(op.block().parent());
    mark_fallback(fallback);
    fallback
}

/// Whether `choice` may be one that [`version`] made. Its test may still grow, so the other side may not rely on it.
pub fn has_fallback(choice: If) -> bool {
    Hint::Likely.is_on(choice.op())
}

/// Makes `op` run only if `passes`. A fast copy that `op` is the start of shares its test and its fallback with it.
pub fn guard_or_version<'ir>(op: Op<'ir>, passes: Value<'ir>) {
    let earlier: Vec<_> = std::iter::successors(op.previous(), |op| op.previous()).collect();
    let has_loop = |choice: &If<'ir>| choice.else_block().ops().into_iter().any(|op| Hint::Fallback.is_on(op));
    let choice =
        op.parent().and_then(|it| it.cast::<If>()).filter(|it| it.then_block() == op.block() && has_fallback(*it));
    match choice
        .filter(|it| has_loop(it) && earlier.iter().all(|&op| is_speculatable(op) && !arith::promises_no_wrap(op)))
    {
        Some(choice) => {
            earlier.into_iter().rev().for_each(|it| it.move_before(choice.op()));
            let b = Builder::before(choice.op());
            choice.op().set_operand(0, b.select(choice.condition(), passes, b.bool(false)));
            // The fallback now serves valid programs too.
            choice.else_block().ops().into_iter().flat_map(Op::walk).for_each(|op| op.remove_attr(Hint::Tuned.name()));
        }
        None => _ = version(op, passes),
    }
}

/// Marks the loops and guards in `op` as those of a fallback.
pub fn mark_fallback(op: Op) {
    let marked = op.walk().into_iter().filter(|&op| loops::is_loop(op) || guard(op).is_some());
    marked.for_each(|op| Hint::Fallback.put_on(op))
}

/// Keeps LLVM from vectorising and unrolling the loops in `op`.
pub fn mark_tuned(op: Op) {
    op.walk().into_iter().filter(|&op| loops::is_loop(op)).for_each(|op| Hint::Tuned.put_on(op))
}

/// Puts a loop into a `loop.block` with its results, and makes the exits that left the loop leave the block.
/// The block is left without a terminator.
pub fn enclose(op: Op<'_>) -> Once<'_> {
    let (block, exits) = (Once::create(Builder::before(op), &op.result_types()), exits_in(op));
    replace_all(&op.results(), &block.op().results());
    op.move_to_end(block.body());
    for (exit, to) in exits {
        redirect(exit, if to == Destination::After(op) { Destination::After(block.op()) } else { to });
    }
    block
}

/// Whether some exit inside a loop leaves it.
pub fn has_early_exit(op: Op) -> bool {
    op.walk().into_iter().filter(|it| it.is_terminator()).any(|exit| match loops::destination(exit) {
        Some(Destination::NextTrip(target)) => !op.contains(target),
        Some(Destination::After(target)) => target == op || !op.contains(target),
        Some(Destination::Caller(_)) | None => true,
    })
}

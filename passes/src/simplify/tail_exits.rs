//! Turns exits that only skip the rest of a body into `else` sides.
//!
//! ```text
//! if c { a; continue x }                 r = if c { a; yield x } else { b; yield y }
//! b; yield y                    ==>      yield r
//! ```
//!
//! The same goes for a break out of a `loop.block`, which is what an early return of an inlined function is.

use lathe_dialects::loops::{self, Destination, If, Yield, types_of};
use lathe_ir::{Block, Builder, Op};

use super::edit::{ops_after, redirect, with_results};

/// Each exit makes the rest of its block one level deeper, so a long run of them stays flat.
const MOST_EXITS: usize = 12;

/// Removes the exits to `to` from the `loop.if`s of `block` where that copies nothing. Returns whether it found any.
/// The block must not end by yielding to anything else.
pub fn turn_into_else<'ir>(block: Block<'ir>, to: Destination<'ir>) -> bool {
    candidates(block, to).into_iter().rev().fold(false, |changed, op| absorb_rest(op, to) | changed)
}

fn candidates<'ir>(block: Block<'ir>, to: Destination<'ir>) -> Vec<If<'ir>> {
    let found: Vec<_> = block.ops().into_iter().filter_map(Op::cast).filter(|&op| exits_to(op, to)).collect();
    if found.len() <= MOST_EXITS { found } else { Vec::new() }
}

fn goes_to<'ir>(op: Op<'ir>, to: Destination<'ir>) -> bool {
    loops::destination(op) == Some(to)
}

/// Whether an exit to `to` is in `op`, with only `loop.if`s between.
fn exits_to<'ir>(op: If<'ir>, to: Destination<'ir>) -> bool {
    let mut ops = [op.then_block(), op.else_block()].into_iter().flat_map(Block::ops);
    ops.any(|inner| inner.cast().map_or_else(|| goes_to(inner, to), |inner| exits_to(inner, to)))
}

/// Moves the rest of the block into the sides of `op` that reach it, so that `op` gives the values for `to`.
fn absorb_rest<'ir>(op: If<'ir>, to: Destination<'ir>) -> bool {
    let (sides, rest, block) = ([op.then_block(), op.else_block()], ops_after(op.op()), op.block());
    let (staying, leaving): (Vec<_>, Vec<_>) = sides.into_iter().partition(|side| side.terminator().is::<Yield>());
    match (&staying[..], &leaving[..]) {
        (&[stays], &[leaves]) if goes_to(leaves.terminator(), to) && op.result_count() == 0 => {
            turn_into_else(leaves, to);
            stays.terminator().erase();
            let is_natural = goes_to(rest[rest.len() - 1], to);
            rest.into_iter().for_each(|moved| moved.move_to_end(stays));
            if is_natural {
                redirect(stays.terminator(), to);
            }
        }
        ([_, _], _) if goes_to(rest[0], to) && sides.iter().any(|&side| has_direct_exit(side, to)) => {
            for side in sides {
                let end = side.terminator();
                let yielded =
                    |value| op.results().iter().position(|&it| it == value).map_or(value, |at| end.operand(at));
                loops::exit_to(
                    Builder::before(end),
                    to,
                    &rest[0].operands().into_iter().map(yielded).collect::<Vec<_>>(),
                );
                end.erase();
                turn_into_else(side, to);
            }
            rest[0].erase();
        }
        _ => return false,
    }
    let mut types = Vec::new();
    for end in sides.map(Block::terminator).into_iter().filter(|&end| goes_to(end, to)) {
        types = types_of(&end.operands());
        redirect(end, Destination::After(op.op()));
    }
    let merged = with_results(op.op(), &types, []);
    loops::exit_to(Builder::at_end(block).located(merged.location()), to, &merged.results());
    true
}

/// Whether [`turn_into_else`] removes an exit from `block`, once that ends by going to `to`.
fn has_direct_exit<'ir>(block: Block<'ir>, to: Destination<'ir>) -> bool {
    candidates(block, to).into_iter().any(|op| {
        let sides = [op.then_block(), op.else_block()];
        match sides.iter().filter(|side| side.terminator().is::<Yield>()).count() {
            1 => op.result_count() == 0 && sides.iter().any(|side| goes_to(side.terminator(), to)),
            2 => op.next() == block.last() && sides.iter().any(|&side| has_direct_exit(side, to)),
            _ => false,
        }
    })
}

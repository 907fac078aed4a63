//! Brings structured and branching code into the normal form that the analyses rely on.
//!
//! - Each constant stands once, at the start, and is the right operand where the order is free.
//! - Equal pure ops are one op, which is outside every loop that it does not depend on. An op that may trap, or that
//!   promises not to wrap, stays where it is.
//! - No load or `mem.row` repeats one whose value is still known, and small stack slots are SSA values.
//! - Nothing is computed, carried or passed on that has no use, or that never changes.
//! - A `loop.if` with a side that leaves has no results, and its other side is empty.
//! - An exit that only skips the rest of a body is an `else`, and a cheap `loop.if` is a selection.
//!
//! Guards are left to `eliminate-range-checks`, which accounts for each.
//!
//! A round is one walk forwards and one sweep, which take linear time for a given depth of nesting.

mod branches;
mod dead;
pub(crate) mod edit;
mod fold;
mod memory;
mod slots;
mod structure;
mod tail_exits;
mod walk;

use lathe_ir::{Op, Region};

pub(crate) use branches::take_edge;
pub(crate) use fold::{fold, is_cheap, is_speculatable};

use crate::{PassContext, cfg};

/// Another round follows only a folded branch or a promoted slot, and these seldom uncover more of their kind.
const MOST_ROUNDS: usize = 4;

/// The pass.
pub(crate) fn run(function: Op, _: &mut PassContext) {
    simplify(function)
}

/// Simplifies all inside `root`, which is a function or a `loop` op. That op stays, and nothing moves out of it.
pub fn simplify(root: Op) {
    root.regions().into_iter().filter(|region| region.first().is_some()).for_each(simplify_region)
}

fn simplify_region(region: Region) {
    for _ in 0..MOST_ROUNDS {
        cfg::remove_unreachable_blocks(region);
        let found = walk::walk(region);
        let changed = slots::promote(region, &found.slots) | branches::fold_decided(region, &found.decided);
        if !changed {
            break;
        }
    }
    cfg::remove_unreachable_blocks(region);
    dead::remove_dead_code(region);
    region.blocks().into_iter().for_each(|block| _ = cfg::merge_into_predecessor(block));
}

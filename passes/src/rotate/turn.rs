//! One turn of a loop: the header is copied into the preheader, and becomes the latch.

use lathe_dialects::arith::promises_no_wrap;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::constant_int;
use lathe_ir::{Block, Builder, Mapping, Op, Value};

use super::move_loop_marks;
use super::plan::ExitTest;
use crate::cfg::{CanonicalLoop, Edge, edges_between, merge_into_predecessor};
use crate::rewrite::{is_dead, replace_all};
use crate::simplify::{fold, is_speculatable, take_edge};

/// Moves `test`, which ends the header, to the bottom. The loop stays canonical, but for the exit that it now shares
/// with the copy of the test.
pub fn turn<'ir>(shape: CanonicalLoop<'ir>, test: ExitTest<'ir>) -> CanonicalLoop<'ir> {
    let CanonicalLoop { id, preheader, header, latch } = shape;
    let body = test.stay.target();
    hoist_invariants(header, preheader.terminator());
    pass_values_on(header, body);
    let preheader = copy_into_preheader(header, preheader.terminator(), test);

    move_loop_marks(latch.terminator(), test.stay.branch);
    if header.ops().into_iter().any(|op| !op.is_terminator() && !op.effects().is_pure()) {
        // These accesses now share a trip with others than before.
        test.stay.branch.remove_attr(Hint::Independent.name());
    }
    header.move_after(latch);
    if !merge_into_predecessor(header) {
        let passed = edges_between(latch, header).find_map(Edge::operands).expect("the latch passes its operands on");
        replace_all(&header.arguments(), &passed);
        header.retain_arguments(&vec![false; passed.len()]);
    }
    CanonicalLoop { id, preheader, header: body, latch: test.stay.branch.block() }
}

/// What is the same in each trip needs no copy.
fn hoist_invariants<'ir>(header: Block<'ir>, entry: Op<'ir>) {
    for op in header.ops() {
        if op.operands().iter().all(|it| it.block() != header) && is_speculatable(op) && !promises_no_wrap(op) {
            op.move_before(entry);
        }
    }
}

/// The rest of the loop gets the header's values as arguments, since it will be entered from the copy too.
fn pass_values_on<'ir>(header: Block<'ir>, body: Block<'ir>) {
    let is_elsewhere = |user: Op<'ir>| {
        let mut holders = std::iter::once(user).chain(user.ancestors()).take_while(|&op| op != header.parent());
        holders.all(|op| op.block() != header)
    };
    let defined = header.arguments().into_iter().chain(header.ops().into_iter().flat_map(Op::results));
    let needed: Vec<Value> = defined.filter(|value| value.users().into_iter().any(is_elsewhere)).collect();
    needed.into_iter().for_each(|value| value.replace_uses_where(body.add_passed_argument(value), is_elsewhere));
}

/// Replaces the jump `entry` by a folded copy of the header. Returns the new preheader.
fn copy_into_preheader<'ir>(header: Block<'ir>, entry: Op<'ir>, test: ExitTest<'ir>) -> Block<'ir> {
    let (block, location, mut mapping) = (entry.block(), entry.location(), Mapping::default());
    mapping.map_all(&header.arguments(), &entry.operands());
    let last_own = entry.previous();
    entry.erase();
    let copies: Vec<_> = header.ops().into_iter().map(|op| Builder::at_end(block).copy(op, &mut mapping)).collect();
    copies.iter().for_each(|&copy| _ = fold(copy));

    let stay = Edge { branch: block.terminator(), successor: test.stay.successor };
    let always_enters = constant_int(stay.branch.operand(0)).is_some_and(|truth| (truth != 0) == (stay.successor == 0));
    let preheader = if always_enters { take_edge(stay.branch, stay.successor).block() } else { stay.split() };
    preheader.terminator().set_location(location);

    let added = std::iter::successors(block.last(), |op| op.previous()).take_while(|&op| Some(op) != last_own);
    added.collect::<Vec<_>>().into_iter().filter(|&op| is_dead(op)).for_each(Op::erase);
    preheader
}

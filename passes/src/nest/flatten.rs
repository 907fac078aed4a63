//! Takes the branch out of a loop that compares its data, as a merge or a partition does. No processor can foresee it.
//!
//! Both sides run, and their results are selected. A side that is not taken loads from and stores to a spare slot, and
//! a guard of it is looked at only once it is seen to fail.

use lathe_dialects::Arith;
use lathe_dialects::arith::allow_wrap;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{IntOp, constant_int, guard, int_op};
use lathe_dialects::loops::{self, If, Yield};
use lathe_dialects::mem::{Load, Offset, Stack, Store, element_stride};
use lathe_ir::{Builder, Op, Value};

use super::body::{address, element, is_same_element};
use crate::PassContext;
use crate::lower::emit_condition;
use crate::simplify::edit::body_ops;
use crate::simplify::is_cheap;

/// More ops than this take longer than the wrong guesses do.
const MOST_OPS: usize = 12;

pub fn flatten_branches(function: Op, context: &mut PassContext) {
    super::rewrite_ops(function, ["flatten", "a comparison of its data selects, and does not branch"], context, |op| {
        let is_open = |&it: &Op| loops::is_loop(it) && !Hint::Fallback.is_on(it) && !Hint::Tuned.is_on(it);
        let (branch, around) = (op.cast::<If>()?, op.parent().filter(is_open)?);
        (can_flatten(branch) && is_toss(branch, around)).then(|| flatten(branch, function))?;
        Some(around)
    })
}

fn can_flatten(branch: If) -> bool {
    let sides = [branch.then_block(), branch.else_block()];
    let is_fit = |&op: &Op| match address(op) {
        Some(_) => element(op).ty().bits().is_some_and(|bits| bits <= 64),
        None => op.region_count() == 0 && (is_cheap(op) || guard(op).is_some()),
    };
    let ops = sides.map(body_ops).concat();
    sides.iter().all(|it| it.terminator().is::<Yield>())
        && branch.op().results().iter().all(|it| it.ty().bits().is_some())
        && ops.len() <= MOST_OPS
        && ops.iter().all(is_fit)
}

/// Whether the branch asks which of two elements is greater, or an element and a pivot, and then moves a position on.
/// What is compared with a constant, or with a record that the loop keeps, mostly goes one way.
fn is_toss<'ir>(branch: If<'ir>, around: Op<'ir>) -> bool {
    let Some(compare) = branch.condition().op() else { return false };
    let is_ordered = match int_op(branch.condition()) {
        Some(IntOp::Compare(predicate, ..)) => predicate.sign().is_some(),
        _ => compare.name() == "arith.cmpf",
    };
    let is_element =
        |it: Value<'ir>| it.op().and_then(Op::cast::<Load>).is_some_and(|load| load.index().is_inside(around));
    let is_pivot = |it: Value<'ir>| {
        !it.is_inside(around) && constant_int(it).is_none() && it.op().is_none_or(|op| op.name() != "arith.constant")
    };
    let steps = |result: Value<'ir>| {
        let mut given = branch.yielded(result.position()).into_iter().flatten();
        result.is_used()
            && given.any(|it| matches!(int_op(it), Some(IntOp::Binary(_, _, by)) if constant_int(by).is_some()))
    };
    is_ordered
        && compare.operands().into_iter().any(is_element)
        && compare.operands().into_iter().all(|it| is_element(it) || is_pivot(it))
        && branch.op().results().into_iter().any(steps)
}

fn flatten<'ir>(branch: If<'ir>, function: Op<'ir>) {
    let (b, condition) = (Builder::before(branch.op()), branch.condition());
    let sides = [branch.then_block(), branch.else_block()];
    let spare = Stack::build(Builder::at_start(function.region(0).entry()), 8, 8).start();
    // If all that each side does to memory is one store to the same element, they share it.
    let [then, otherwise] =
        sides.map(|side| Vec::from_iter(side.ops().into_iter().filter(|&op| address(op).is_some())));
    let twins = match (&then[..], &otherwise[..]) {
        (&[x], &[y]) if x.is::<Store>() && y.is::<Store>() && is_same_element(x, y) => vec![x, y],
        _ => Vec::new(),
    };
    for (side, is_taken) in sides.into_iter().zip([condition, b.not(condition)]) {
        for op in body_ops(side).into_iter().filter(|op| !twins.contains(op)) {
            if let Some([base, index]) = address(op) {
                let own = Offset::build(b, base, index, element_stride(element(op).ty())).address();
                let place = [b.select(is_taken, own, spare), b.size(0)];
                op.set_operands(&[&op.operands()[..usize::from(op.is::<Store>())], &place].concat());
                b.take(op);
            } else if let Some(guard) = guard(op) {
                let fails = If::create(b, b.not(b.freeze(emit_condition(b, &guard.condition()))), &[]);
                let counts = If::create(Builder::at_end(fails.then_block()), is_taken, &[]);
                op.move_to_end(counts.then_block());
                for block in [fails, counts].into_iter().flat_map(|it| [it.then_block(), it.else_block()]) {
                    Yield::build(Builder::at_end(block), &[]);
                }
            } else {
                allow_wrap(op);
                b.take(op);
            }
        }
    }
    if let [first, second] = twins[..] {
        first.set_operand(0, b.select(condition, element(first), element(second)));
        b.take(first);
    }
    let [then, otherwise] = sides.map(|side| side.terminator().operands());
    branch.op().replace(&Vec::from_iter(then.into_iter().zip(otherwise).map(|(x, y)| b.select(condition, x, y))));
}

//! Copies a nest for the small values of an inner trip count that is also the stride of the outer loop.
//!
//! Such a count is the number of channels of interleaved data, or the width of a small matrix. With a constant in its
//! place, the inner loop is written out and the outer one can be vectorised. Other counts run the nest as it was.
//! The first stages of a Fourier transform are alike: they take blocks of 2, 4 and 8 and run through half of each.

use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::access::Nest;
use super::body::{Variance, children, constant_step, copy_all, is_innermost, is_plain_nest};
use super::rebase::count_from_zero;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal, replace_all};

/// Stereo and complex numbers, colours with and without alpha, and surround sound.
const COUNTS: [i64; 5] = [2, 3, 4, 6, 8];
const HALVES: [i64; 3] = [1, 2, 4];
const MOST_OPS: usize = 60;

pub fn rewrite(outer: For, context: &mut PassContext) -> Result<String, Refusal> {
    let inner = children(outer);
    let &[inner] = &inner[..] else { return Err(Refusal::NoMatch) };
    (context.settings.vector_bits > 0 && constant_step(inner) == Some(1) && inner.test().is_strict()).matched()?;
    (outer.op().walk().len() <= MOST_OPS && is_innermost(inner) && is_plain_nest(outer)).matched()?;
    if constant_int(outer.step()).is_some() { for_channels(outer, inner) } else { for_halves(outer, inner) }
}

fn for_halves<'ir>(outer: For<'ir>, inner: For<'ir>) -> Result<String, Refusal> {
    let is_from_zero = constant_int(inner.from()) == Some(0);
    let half = match int_op(inner.to()) {
        _ if is_from_zero => inner.to(),
        Some(IntOp::Binary(BinaryOp::Add, a, b)) if a == outer.counter() && a == inner.from() => b,
        _ => return Err(Refusal::NoMatch),
    };
    (outer.test() == Predicate::Ult && inner.test() == Predicate::Ult).matched()?;
    let is_made_of = |value: Value<'ir>, other| value.op().is_some_and(|op| op.operands().contains(&other));
    (!half.is_inside(outer.op()) && (is_made_of(half, outer.step()) || is_made_of(outer.step(), half))).matched()?;
    for trips in HALVES {
        // No block then ends beyond the type.
        let fits = Builder::before(outer.op()).compare_with(Predicate::Ule, outer.to(), -trips);
        let copy = copy_for(outer.op(), &[(half, trips), (outer.step(), 2 * trips)], Some(fits));
        copy.cast()
            .into_iter()
            .flat_map(children)
            .for_each(|inner| count_from_zero(inner, Builder::before(copy).int(half.ty(), trips)));
    }
    Ok("it has a copy for each of 1, 2 and 4 trips of its inner loop".to_owned())
}

fn for_channels<'ir>(outer: For<'ir>, inner: For<'ir>) -> Result<String, Refusal> {
    let (op, count) = (outer.op(), inner.to());
    let is_open = constant_int(count).is_none() && !count.is_inside(op) && count != outer.to();
    (constant_int(inner.from()) == Some(0) && is_open).matched()?;
    // Only a sum over the channels keeps LLVM from vectorising the inner loop to good effect.
    let only_sums = inner.op().result_count() > 0 && !inner.op().effects().writes();
    only_sums.matched()?;
    let is_in_deeper_nest = op.parent().and_then(|it| it.cast::<For>()).is_some_and(is_plain_nest);
    (!is_in_deeper_nest && outer.inits().is_empty()).matched()?;
    let flow = Flow::of_nest(op);
    let (mut nest, variance) = (Nest::new(&flow).matched()?, Variance::new(outer));
    let channels = nest.prover.defined(count, inner.test().sign().unwrap_or(Sign::Unsigned)).poly;
    let accesses = nest.accesses(inner);
    accesses.iter().any(|it| nest.growth(&it.offset.poly, outer, &variance) == Some(&channels * it.size)).matched()?;

    COUNTS.into_iter().for_each(|trips| _ = copy_for(op, &[(count, trips)], None));
    Ok("it has a copy for each of 2, 3, 4, 6 and 8 trips of its inner loop".to_owned())
}

/// Runs a copy of `op` in its place if some values are these constants, and `also` holds. Returns the copy.
fn copy_for<'ir>(op: Op<'ir>, constants: &[(Value<'ir>, i64)], also: Option<Value<'ir>>) -> Op<'ir> {
    let b = Builder::before(op);
    let are_equal = constants.iter().map(|&(value, constant)| b.compare_with(Predicate::Eq, b.freeze(value), constant));
    let choice = If::create(
        b,
        are_equal.chain(also).reduce(|x, y| b.and(x, y)).expect("there is a constant"),
        &op.result_types(),
    );
    replace_all(&op.results(), &choice.op().results());
    let (special, mut mapping) = (Builder::at_end(choice.then_block()), Mapping::default());
    for &(value, constant) in constants {
        mapping.map(value, special.int(value.ty(), constant));
        // What was computed from the value in front of the nest becomes a constant too.
        let derived = value.users().into_iter().filter(|it| {
            it.result_count() == 1 && it.operand_count() == 1 && it.effects().is_speculatable() && !op.contains(*it)
        });
        copy_all(special, &derived.collect::<Vec<_>>(), &mut mapping);
    }
    let copy = special.copy(op, &mut mapping);
    Yield::build(special, &copy.results());
    op.move_to_end(choice.else_block());
    Yield::build(Builder::after(op), &op.results());
    copy
}

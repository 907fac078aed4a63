//! Copies a nest for the small values of an inner trip count that is also the stride of the outer loop.
//!
//! Such a count is the number of channels of interleaved data, or the width of a small matrix. With a constant in its
//! place, the inner loop is written out and the outer one can be vectorised. Other counts run the nest as it was.

use lathe_dialects::interfaces::constant_int;
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::{Arith, Predicate, Sign};
use lathe_ir::{Builder, Mapping};

use super::access::Nest;
use super::body::{Variance, children, constant_step, copy_all, is_innermost, is_plain_nest};
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal, replace_all};

/// Stereo and complex numbers, colours with and without alpha, and surround sound.
const COUNTS: [i64; 5] = [2, 3, 4, 6, 8];
const MOST_OPS: usize = 60;

pub fn rewrite(outer: For, context: &mut PassContext) -> Result<String, Refusal> {
    let inner = children(outer);
    let &[inner] = &inner[..] else { return Err(Refusal::NoMatch) };
    let (op, count) = (outer.op(), inner.to());
    let is_count = constant_int(inner.from()) == Some(0) && constant_step(inner) == Some(1) && inner.test().is_strict();
    let is_open = constant_int(count).is_none() && !count.is_inside(op) && count != outer.to();
    (is_count && is_open && context.settings.vector_bits > 0 && op.walk().len() <= MOST_OPS).matched()?;
    // Only a sum over the channels keeps LLVM from vectorising the inner loop to good effect.
    let only_sums = inner.op().result_count() > 0 && !inner.op().effects().writes();
    (only_sums && is_innermost(inner) && is_plain_nest(outer)).matched()?;
    let is_in_deeper_nest = op.parent().and_then(|it| it.cast::<For>()).is_some_and(is_plain_nest);
    (!is_in_deeper_nest && outer.inits().is_empty()).matched()?;
    let flow = Flow::of_nest(op);
    let (mut nest, variance) = (Nest::new(&flow).matched()?, Variance::new(outer));
    let channels = nest.prover.defined(count, inner.test().sign().unwrap_or(Sign::Unsigned)).poly;
    let accesses = nest.accesses(inner);
    accesses.iter().any(|it| nest.growth(&it.offset.poly, outer, &variance) == Some(&channels * it.size)).matched()?;

    for constant in COUNTS {
        let b = Builder::before(op);
        let choice = If::create(b, b.compare_with(Predicate::Eq, b.freeze(count), constant), &op.result_types());
        replace_all(&op.results(), &choice.op().results());
        let (special, mut mapping) = (Builder::at_end(choice.then_block()), Mapping::default());
        mapping.map(count, special.int(count.ty(), constant));
        // What was computed from the count in front of the nest becomes a constant too.
        let derived = count.users().into_iter().filter(|it| {
            it.result_count() == 1 && it.operand_count() == 1 && it.effects().is_speculatable() && !op.contains(*it)
        });
        copy_all(special, &derived.collect::<Vec<_>>(), &mut mapping);
        Yield::build(special, &special.copy(op, &mut mapping).results());
        op.move_to_end(choice.else_block());
        Yield::build(Builder::after(op), &op.results());
    }
    Ok("it has a copy for each of 2, 3, 4, 6 and 8 trips of its inner loop".to_owned())
}

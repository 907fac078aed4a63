//! Counts an inner loop from 0 if it walks through one row of a flat buffer after the other.
//!
//! ```text
//! for p in i * w + 1..(i + 1) * w - 1 { f(p) }     ==>     for t in 0..w - 2 { f(i * w + 1 + t) }
//! ```
//!
//! The rows then have their counter in common, as the other transforms need.

use lathe_dialects::arith::promise_no_wrap;
use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Value};

use super::access::Nest;
use super::body::{Variance, children, constant_step, is_plain_nest, is_tangled};
use crate::PassContext;
use crate::analysis::emit::Emitter;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
use crate::structured::guard_or_version;

pub fn rewrite(outer: For, _: &mut PassContext) -> Result<String, Refusal> {
    let &[inner] = &children(outer)[..] else { return Err(Refusal::NoMatch) };
    let (from, sign) = (inner.from(), inner.test().sign().matched()?);
    let is_even = constant_step(inner) == Some(1) && from.ty().int_bits().is_some_and(|bits| (32..=64).contains(&bits));
    // Lanes take the other loops as they are.
    (is_even && from.is_inside(outer.op()) && is_tangled(inner) && is_plain_nest(outer)).matched()?;
    let flow = Flow::of_nest(outer.op());
    let mut nest = Nest::new(&flow).matched()?;
    let (start, room) = (nest.prover.defined(from, sign), nest.prover.room(inner));
    let pitch = nest.growth(&start.poly, outer, &Variance::new(outer)).matched()?;
    (pitch.as_constant().is_none_or(|it| it.abs() >= 16)
        && !room.poly.is_lost()
        && !nest.prover.any_varies(&room.poly))
    .matched()?;

    let b = Builder::before(outer.op());
    let mut emitter = Emitter::new(&nest.prover, b);
    emitter.require_test(&room.needs);
    let trips = b.binary_with(BinaryOp::Max(Sign::Signed), emitter.poly(&(room.poly + 1)), 0);
    emitter.require(b.compare_with(Predicate::Ult, trips, i32::MAX.into()));
    let trips = b.resize(Sign::Unsigned, trips, from.ty());
    guard_or_version(outer.op(), emitter.finish());
    count_from_zero(inner, trips);
    Ok("its inner loop counts from 0 in every trip".to_owned())
}

/// `trips` is the number of trips of a loop with a step of 1, and is not negative as a signed number.
pub fn count_from_zero<'ir>(counted: For<'ir>, trips: Value<'ir>) {
    let (b, from, test) = (Builder::before(counted.op()), counted.from(), counted.test());
    let sign = test.sign().expect("a `loop.for` has an ordered test");
    counted.op().set_operand(0, b.int(from.ty(), 0));
    counted.op().set_operand(1, trips);
    counted.op().set_attr("test", b.ir().string_attr(Predicate::ordered(sign, true, true).keyword()));
    let step = if test.is_less() { BinaryOp::Add } else { BinaryOp::Sub };
    let moved = Builder::at_start(counted.body()).binary(step, from, counted.counter());
    moved.op().into_iter().for_each(|op| promise_no_wrap(op, sign));
    counted.counter().replace_uses_where(moved, |user| Some(user) != moved.op());
}

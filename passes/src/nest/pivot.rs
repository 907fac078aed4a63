//! Takes the load of one element out of a loop that writes that element once, as it walks past it.
//!
//! In `d[j] = min(d[j], d[k] + e[j])`, the element `d[k]` has one value up to the trip `j = k` and another after it.
//! The loop runs in those two phases, and loads it before each.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Row, Store};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Op};

use super::access::Nest;
use super::body::{Variance, address, are_alike, constant_step, copy_all, is_innermost, is_plain_nest, slice};
use super::strips::{bounds, trip_count};
use crate::PassContext;
use crate::analysis::emit::Emitter;
use crate::analysis::extent::has_whole_extent;
use crate::analysis::flow::Flow;
use crate::analysis::poly::Poly;
use crate::rewrite::{Matched, Refusal};
use crate::structured::guard_or_version;

pub fn rewrite(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    let (op, ops) = (counted.op(), counted.op().walk());
    let stores: Vec<_> = ops.iter().filter_map(|op| op.cast::<Store>()).collect();
    let &[store] = &stores[..] else { return Err(Refusal::NoMatch) };
    let is_even = constant_step(counted) == Some(1) && counted.test().is_less() && counted.test().is_strict();
    (is_even && counted.inits().is_empty() && is_innermost(counted)).matched()?;
    let earlier = ops.iter().take_while(|&&op| op != store.op());
    let loads: Vec<_> = earlier
        .filter_map(|op| op.cast::<Load>())
        .filter(|it| are_alike(it.base(), store.base()) && it.index() != store.index())
        .collect();
    (!loads.is_empty() && is_plain_nest(counted)).matched()?;
    let variance = Variance::new(counted);
    let load = *loads.iter().find(|it| address(it.op()).is_some_and(|it| !variance.has_any(&it))).matched()?;
    let is_computed = |ops: &Vec<Op>| ops.iter().filter(|op| op.effects().reads() && !op.is::<Row>()).count() == 1;
    let load_ops = slice(&[load.value()], op).filter(is_computed).matched()?;

    // A load under a condition must be one that could run without it.
    let is_conditional = load.op().block() != counted.body();
    let is_ready = || !load.op().operands().iter().any(|it| it.is_inside(op)) && has_whole_extent(load.op());
    (!is_conditional || is_ready()).matched()?;

    let flow = Flow::of_nest(op);
    let mut nest = Nest::new(&flow).matched()?;
    let find = |op| nest.accesses(counted).into_iter().find(|it| it.op == op);
    let (read, written) = find(load.op()).zip(find(store.op())).filter(|(a, b)| a.size == b.size).matched()?;
    (nest.stride(&written, counted, &variance) == Some(1)).matched()?;
    let gap = read.offset.clone().minus(&written.offset);
    let (meeting, rest) = gap.poly.split(nest.trip(counted).matched()?).1.divide(&read.size.into());
    (rest.is_zero() && !nest.prover.any_varies(&meeting)).matched()?;
    let point = nest.prover.point_of(counted.counter());
    let trip = nest.trip(counted).matched()?;
    let is_outside = [&meeting - Poly::from(trip), -&meeting - 1].iter().any(|it| nest.prover.holds(it, point));
    (!is_outside).matched()?;

    let b = Builder::before(op);
    let mut emitter = Emitter::new(&nest.prover, b);
    emitter.require_test(&gap.needs);
    if is_conditional {
        emitter.require(b.compare(Predicate::Ult, b.freeze(load.index()), load.extent()[0]));
    }
    let (first_phase, [from, to, step]) = (emitter.poly(&(meeting + 1)), bounds(counted));
    let count = b.resize(Sign::Unsigned, trip_count(b, counted, bounds(counted)), first_phase.ty());
    let first_phase =
        b.binary(BinaryOp::Min(Sign::Unsigned), b.binary_with(BinaryOp::Max(Sign::Signed), first_phase, 0), count);
    let cut = b.add(from, b.resize(Sign::Unsigned, first_phase, from.ty()));
    guard_or_version(op, emitter.finish());

    let b = Builder::before(op);
    let phases = For::create(b, b.size(0), Predicate::Ult, b.size(2), b.size(1), &[]);
    Hint::Tuned.put_on(phases.op());
    let b = Builder::at_end(phases.body());
    let is_first = b.compare_with(Predicate::Eq, phases.counter(), 0);
    let (from, to) = (b.select(is_first, from, cut), b.select(is_first, cut, to));
    let runs = If::create(b, b.compare(counted.test(), from, to), &[]);
    let (inside, mut mapping) = (Builder::at_end(runs.then_block()), Mapping::default());
    copy_all(inside, &load_ops, &mut mapping);
    load.op().replace(&[mapping.get(load.value())]);
    op.set_operands(&[from, to, step]);
    inside.take(op);
    [runs.then_block(), runs.else_block(), phases.body()]
        .into_iter()
        .for_each(|block| _ = Yield::build(Builder::at_end(block), &[]));
    Ok("it runs up to an element that it both reads and writes, and then on from there".to_owned())
}

//! Turns a loop that moves elements within one buffer into a `mem.copy`, where it reads none that it has written.

use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{CopyElements, Load, Offset, Store, element_stride};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Op};

use super::access::Nest;
use super::body::{Variance, address, constant_step, constant_trips, copy_all, is_innermost, is_plain_nest, slice};
use super::strips::Strips;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::analysis::memory::anchor;
use crate::rewrite::{Matched, Refusal};

pub fn rewrite(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    let accesses: Vec<_> = counted.body().ops().into_iter().filter(|&op| address(op).is_some()).collect();
    let &[load, store] = &accesses[..] else { return Err(Refusal::NoMatch) };
    let (from, to) = load.cast::<Load>().zip(store.cast::<Store>()).matched()?;
    let is_move =
        to.value() == from.value() && anchor(from.base()) == anchor(to.base()) && Strips::positions(counted).is_empty();
    let is_simple =
        || is_innermost(counted) && is_plain_nest(counted) && !counted.body().ops().iter().any(|op: &Op| op.is::<If>());
    (is_move && constant_step(counted).is_some() && constant_trips(counted).is_none() && is_simple()).matched()?;
    let flow = Flow::of_nest(counted.op());
    let (mut nest, variance) = (Nest::new(&flow).matched()?, Variance::new(counted));
    let accesses = nest.accesses(counted);
    let stride = nest.stride(&accesses[0], counted, &variance).filter(|it| it.abs() == 1).matched()?;
    (nest.stride(&accesses[1], counted, &variance) == Some(stride)).matched()?;
    let places = [from.base(), from.index(), to.base(), to.index()];
    let ops = slice(&places, counted.op()).filter(|ops| !ops.contains(&load)).matched()?;

    let passes = nest.emit(&accesses[0].offset.needs.clone().and(&accesses[1].offset.needs));
    let mut strips = Strips::new(counted, passes);
    let (b, count, size) = (Builder::before(counted.op()), strips.count, element_stride(from.value().ty()));
    let runs = If::create(b, b.compare_with(Predicate::Ne, count, 0), &[count.ty()]);
    Yield::build(Builder::at_end(runs.else_block()), &[count]);
    let b = Builder::at_end(runs.then_block());
    let lowest = if stride > 0 { strips.done } else { b.binary_with(BinaryOp::Sub, count, 1) };
    let mut mapping = Strips::enter(counted, b, lowest, &[]);
    copy_all(b, &ops, &mut mapping);
    let [source, target] =
        [0, 2].map(|at| Offset::build(b, mapping.get(places[at]), mapping.get(places[at + 1]), size).address());
    let [read, written] = [source, target].map(|it| b.value("llvm.ptrtoint", &[it], b.ir().size_type()));
    // The writes must not be ahead of the reads by less than the length. Behind them, the difference wraps.
    let (lead, elements) = (
        if stride > 0 { b.sub(written, read) } else { b.sub(read, written) },
        b.resize(Sign::Unsigned, count, read.ty()),
    );
    let is_clear = If::create(
        b,
        b.compare(Predicate::Uge, lead, b.binary_with(BinaryOp::Mul, elements, size as i64)),
        &[count.ty()],
    );
    CopyElements::build(Builder::at_end(is_clear.then_block()), target, source, elements, size);
    Yield::build(Builder::at_end(is_clear.then_block()), &[count]);
    Yield::build(Builder::at_end(is_clear.else_block()), &[strips.done]);
    Yield::build(b, &is_clear.op().results());
    strips.done = runs.op().result(0);
    strips.finish();
    Ok("it is one block copy, unless it reads what it has written".to_owned())
}

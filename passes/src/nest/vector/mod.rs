//! Runs consecutive trips of a loop in the lanes of vectors, inner loops and all.
//!
//! Each lane does the operations of its own trip in their own order, so a float sum in an inner loop keeps its bits.
//! The loop may have exits and checks, and dependences whose distance is only known at run time. Innermost loops that
//! sum integers or work on narrow interleaved elements are left to LLVM.

mod conditions;
mod cost;
mod decision;
mod emit;
mod memory;
mod plan;
mod records;
mod shape;
pub mod skip;
mod values;
pub mod wave;
mod wave_emit;

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::guard;
use lathe_dialects::loops::{For, is_loop};
use lathe_dialects::mem::Load;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Op, Value};

use super::access::Nest;
use super::body::{Induction, Variance, address, children, constant_trips, is_innermost, is_plain_nest, is_tangled};
use super::jam::Jam;
use super::promote;
use super::reduction::{Reduction, reduction};
use super::strips::{Strips, advance, bounds, trip_count};
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
use crate::structured::{Cuts, mark_tuned};
use crate::{PassContext, Settings};
pub use cost::{longest_wait, slots, working_ops};
use decision::decide;
use emit::Stage;
use plan::Reaches;
use shape::Shape;

/// The rows of a tile.
const TILE_ROWS: usize = 4;

pub fn outer(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    (!is_innermost(counted)).matched()?;
    vectorize(counted, context)
}

pub fn innermost(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    is_innermost(counted).matched()?;
    vectorize(counted, context)
}

fn vectorize(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    let shape = candidate(counted, context.settings)?;
    let flow = Flow::of_nest(counted.op());
    let mut nest = Nest::new(&flow).matched()?;
    let decision = decide(&mut nest, &shape, 1, context.settings)?;
    decision.held.iter().copied().for_each(promote::mark);
    if shape.exits.iter().any(|&op| guard(op).is_none()) && counted.op().ancestors().any(is_loop) {
        start_alone(counted);
    }
    apply(&shape, &decision.reaches, &decision.stages, nest.emit(&decision.test));
    let how = match shape.uneven {
        Some(_) => ", for the trips of the inner loop that they all have",
        None if !shape.exits.is_empty() => ", testing all their exits before any of their work",
        None => "",
    };
    Ok(format!("{} trips at a time run in vector lanes{how}", decision.stages[0].width))
}

/// Many searches end at once. Their first trips run in a copy of the loop, before anything is set up for lanes.
fn start_alone(counted: For) {
    const TRIPS: i64 = 2;
    let b = Builder::before(counted.op());
    let trips = b.binary_with(BinaryOp::Min(Sign::Unsigned), trip_count(b, counted, bounds(counted)), TRIPS);
    let start = advance(b, Induction::of(counted, 0).expect("a counter is an induction"), trips);
    Cuts::starting_at(start).apply(counted).into_iter().for_each(mark_tuned);
}

/// Jams a loop whose inner loop is vectorised, if the rows then share a vector that they load.
pub fn tile(outer: For, context: &mut PassContext) -> Result<String, Refusal> {
    let (settings, inner) = (context.settings, children(outer));
    let counted = *inner
        .iter()
        .rfind(|&&it| !is_innermost(it) && !Hint::Fallback.is_on(it.op()))
        .filter(|_| is_plain_nest(outer))
        .matched()?;
    (counted.op().walk().len() * (TILE_ROWS + 1) <= super::BUDGET && counted.inits().is_empty()).matched()?;
    let shape = candidate(counted, settings).ok().filter(|it| it.uneven.is_none()).matched()?;
    shared_operand(outer, counted).matched()?;
    let flow = Flow::of_nest(outer.op());
    let mut nest = Nest::new(&flow).matched()?;
    let decision = decide(&mut nest, &shape, TILE_ROWS, settings).ok().matched()?;
    let jam = Jam::deep(outer, TILE_ROWS).filter(|it| it.fuses_all_of(counted)).matched()?;
    let test = jam.legalize(&mut nest, 0)?.and(&decision.test);

    decision.held.iter().copied().for_each(promote::mark);
    let copies = jam.apply(nest.emit(&test));
    let reaches = copies.iter().filter_map(|(old, new)| Some((*new, *decision.reaches.get(old)?))).collect();
    let fused =
        copies.iter().find(|it| it.0 == counted.op()).and_then(|it| it.1.cast::<For>()).expect("the loop is fused");
    let shape = Shape::new(fused).expect("rows have the shape of the loop that they are copies of");
    apply(&shape, &reaches, &decision.stages, Builder::before(fused.op()).bool(true));
    mark_tuned(fused.op());
    Ok(format!("a tile of {TILE_ROWS} by {} results stays in vector registers", decision.stages[0].width))
}

/// A load in a loop inside `columns` that differs from column to column, and that all rows repeat.
pub fn shared_operand<'ir>(rows: For<'ir>, columns: For<'ir>) -> Option<Op<'ir>> {
    let mut loads = children(columns).into_iter().flat_map(|it| it.op().walk()).filter(|op| op.is::<Load>()).peekable();
    loads.peek()?;
    let (own, across) = (Variance::of_rows(rows), Variance::new(columns));
    loads.find(|&op| address(op).is_some_and(|it| !own.has_any(&it) && across.has_any(&it)))
}

/// The checks that need no analysis.
fn candidate<'ir>(counted: For<'ir>, settings: &Settings) -> Result<Shape<'ir>, Refusal> {
    const DEEPEST: usize = 4;
    let ops = counted.op().walk();
    let depth = |op: &Op<'ir>| op.ancestors().take_while(|&it| it != counted.op()).filter(|it| it.is::<For>()).count();
    (settings.vector_bits > 0 && ops[1..].iter().filter(|op| op.is::<For>()).all(|op| depth(op) < DEEPEST))
        .matched()?;
    ops.iter().any(|&op| address(op).is_some()).matched()?;
    if is_innermost(counted) && is_plain_nest(counted) && !is_tangled(counted) {
        // LLVM has better ways with sums of integers, short loops, and loops that only fill or copy.
        let computes = working_ops(counted).into_iter().any(|op| op.result_count() > 0 && !op.is::<Load>());
        let is_long = constant_trips(counted).is_none_or(|trips| trips >= 32);
        let is_magnitude = |at| reduction(counted, at).is_some_and(|it| !matches!(it, Reduction::Integer(_)));
        (computes && is_long && Strips::positions(counted).into_iter().all(is_magnitude)).matched()?;
    }
    let shape = Shape::new(counted)?;
    require_exact_floats(&shape, settings)?;
    Ok(shape)
}

fn require_exact_floats<'ir>(shape: &Shape<'ir>, settings: &Settings) -> Result<(), Refusal> {
    let is_in_lanes = |it: Value<'ir>| it.ty().float_bits().is_some() && shape.varying.has(it);
    if !settings.exact_float_vectors && shape.counted.op().walk().into_iter().flat_map(Op::operands).any(is_in_lanes) {
        return Err(Refusal::because("this target's vectors flush subnormal floats"));
    }
    Ok(())
}

fn apply<'ir>(shape: &Shape<'ir>, reaches: &Reaches<'ir>, stages: &[Stage], passes: Value<'ir>) {
    let mut strips = Strips::new(shape.counted, passes);
    stages.iter().for_each(|&stage| emit::emit(&mut strips, shape, reaches, stage));
    strips.finish();
}

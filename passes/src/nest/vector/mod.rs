//! Runs consecutive trips of a loop in the lanes of vectors, inner loops and all.
//!
//! Each lane does the operations of its own trip in their own order, so a float sum in an inner loop keeps its bits.
//! The loop may have exits and checks, and dependences whose distance is only known at run time. Innermost loops that
//! sum integers or work on narrow interleaved elements are left to LLVM.

mod conditions;
mod cost;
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
use lathe_dialects::mem::{Load, Row, Store};
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Op, Value};

use super::access::Nest;
use super::block::{BLOCK_BYTES, is_block};
use super::body::{
    Induction, Variance, address, children, constant_trips, is_innermost, is_plain_nest, is_same_element,
};
use super::jam::Jam;
use super::promote;
use super::reduction::{Reduction, reduction};
use super::strips::{Strips, advance, bounds, trip_count};
use crate::analysis::flow::Flow;
use crate::analysis::memory::anchor;
use crate::analysis::test::Test;
use crate::rewrite::{Matched, Refusal};
use crate::structured::{Cuts, mark_tuned};
use crate::{PassContext, Settings};
pub use cost::{longest_wait, slots, working_ops};
use emit::Stage;
use plan::{Reach, Reaches};
use records::FAR_FIELDS;
use shape::Shape;

/// The most lanes of a strip.
const WIDEST: usize = 64;
/// The rows of a tile.
const TILE_ROWS: usize = 4;
/// The estimate must promise this share of the cost or less.
const WORTHWHILE: f64 = 0.7;

/// All that is decided for one loop.
struct Decision<'ir> {
    reaches: Reaches<'ir>,
    stages: Vec<Stage>,
    test: Test,
    /// The accesses of inner loops to elements that can stay in registers.
    held: Vec<Op<'ir>>,
}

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

/// Whether a loop stores to one element of a buffer and touches another.
pub fn is_tangled<'ir>(counted: For<'ir>) -> bool {
    let accesses: Vec<_> =
        counted.op().walk().into_iter().filter_map(|op| Some((op, anchor(address(op)?[0])))).collect();
    let are_rows_of_one = |a: Value<'ir>, b: Value<'ir>| {
        let [a, b] = [a, b].map(|it| it.op().and_then(|op| op.cast::<Row>()).map(|row| row.base()));
        a.is_some() && a == b
    };
    let meets = |&(store, own)| {
        accesses
            .iter()
            .any(|&(other, theirs)| (own == theirs || are_rows_of_one(own, theirs)) && !is_same_element(store, other))
    };
    accesses.iter().filter(|it| it.0.is::<Store>()).any(meets)
}

fn decide<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    rows: usize,
    settings: &Settings,
) -> Result<Decision<'ir>, Refusal> {
    let counted = shape.counted;
    let mut reaches = plan::reaches(nest, shape);
    if rows == 1 {
        records::group(nest, shape, &mut reaches, settings);
    } else {
        // Each row may enter the tile at another trip.
        reaches.values_mut().filter(|it| matches!(it, Reach::Paired { .. })).for_each(|it| *it = Reach::Scattered);
    }
    let is_hot = |op: Op<'ir>| is_innermost(counted) || shape.top(op).walk().iter().any(|it| it.is::<For>());
    let scatters = reaches.iter().any(|(&op, &it)| it == Reach::Scattered && is_hot(op));
    let is_contiguous = reaches
        .iter()
        .any(|(&op, it)| matches!(it, Reach::Strided(_) | Reach::Field(_) | Reach::Paired { .. }) && is_hot(op));
    // LLVM does better with interleaved bytes and halfwords.
    let accesses = nest.accesses(counted).into_iter();
    let narrowest = accesses
        .filter(|it| {
            nest.stride(it, counted, &shape.varying)
                .is_some_and(|stride| (2..FAR_FIELDS as i128).contains(&stride.abs()))
        })
        .map(|it| it.size)
        .min();
    let has_pairs = reaches.values().any(|it| matches!(it, Reach::Paired { .. }));
    (!is_innermost(counted) || !shape.exits.is_empty() || has_pairs || narrowest.is_none_or(|size| size >= 4))
        .matched()?;
    // Rows that only gather are better jammed, unless their lengths differ.
    let only_gathers = scatters && !is_contiguous && shape.uneven.is_none();
    if only_gathers || cost::in_lanes(shape, &reaches, settings) > WORTHWHILE * cost::as_it_is(nest, counted, settings)
    {
        return Err(Refusal::because(if scatters {
            "its trips touch elements that are far apart"
        } else {
            "it would not be faster"
        }));
    }
    let inner: Vec<_> = shape.ops.iter().flat_map(|op| op.walk()).filter_map(|op| op.cast::<For>()).collect();
    let mut held: Vec<_> = inner.iter().flat_map(|&it| promote::find(nest, it)).collect();
    if held.iter().any(|&op| shape.is_masked(op) || !matches!(reaches.get(&op), Some(Reach::Strided(1 | -1)))) {
        held.clear();
    }

    // Sums in inner loops wait for each other unless several registers are at work.
    let sums =
        inner.iter().map(|it| it.carried().into_iter().filter(|&it| shape.data.has(it)).count()).max().unwrap_or(0);
    let sums = rows * (sums + held.iter().filter(|op| op.is::<Store>()).count()).max(1);
    let registers = match () {
        _ if scatters && inner.is_empty() => 2,
        _ if scatters
            || shape.uneven.is_some()
            || shape.handed_on().iter().any(|&at| counted.carried()[at].is_used()) =>
        {
            1
        }
        _ if inner.is_empty() => if shape.exits.is_empty() { 2 } else { 512 / settings.vector_bits as usize }.min(2),
        _ => (settings.vector_registers as usize / 2 / sums).clamp(1, 8),
    };
    let lanes = cost::register_lanes(shape, settings);
    let most = constant_trips(counted).unwrap_or(i128::MAX).min(if scatters { 16 } else { WIDEST as i128 }) as usize;
    let in_block = counted.op().ancestors().find_map(|it| it.cast::<For>()).is_some_and(is_block);
    let registers =
        if in_block { registers.min(BLOCK_BYTES as usize * 8 / settings.vector_bits as usize) } else { registers };
    let width = 1 << (lanes * registers).min(most).max(1).ilog2();
    let has_far_records = reaches.values().any(|it| matches!(it, Reach::Field(field) if field.is_far));
    let width = if has_far_records { lanes.clamp(FAR_FIELDS, 2 * FAR_FIELDS) } else { width };
    (width > 1).matched()?;
    let test = plan::legalize(nest, shape, &mut reaches, width, settings)?;

    let direction: i64 =
        reaches.values().map(|it| if let Reach::Strided(stride) = it { stride.signum() } else { 0 }).sum();
    let is_simple = shape.exits.is_empty() && shape.uneven.is_none();
    let repeats = is_simple
        && !has_pairs
        && shape.handed_on().is_empty()
        && nest.accesses(counted).iter().all(|it| it.writes || nest.is_never_written(it, counted));
    // Narrower strips take what the wide ones leave, and the whole of a short loop.
    let is_covered = constant_trips(counted).is_some_and(|trips| trips % width as i128 == 0);
    let mut widths = vec![width];
    if is_simple && !scatters && !has_far_records && !is_covered && (width > 8 || !inner.is_empty()) {
        widths.push(if lanes.min(width) > 8 && width < 4 * lanes {
            lanes.min(width) / 4
        } else {
            lanes.min(width / 2)
        });
        widths.extend((widths[1] >= 8 && !inner.is_empty() && rows == 1).then_some(4));
        widths.retain(|&width| width > 1);
    }
    let stage = |(at, &width)| {
        let overlaps = repeats && !is_covered && (at > 0 || widths.len() == 1);
        Stage { width, is_reversed: direction < 0, overlaps, divides_as_floats: settings.exact_float_vectors }
    };
    let stages = widths.iter().enumerate().map(stage).collect();
    Ok(Decision { reaches, stages, test, held })
}

fn apply<'ir>(shape: &Shape<'ir>, reaches: &Reaches<'ir>, stages: &[Stage], passes: Value<'ir>) {
    let mut strips = Strips::new(shape.counted, passes);
    stages.iter().for_each(|&stage| emit::emit(&mut strips, shape, reaches, stage));
    strips.finish();
}

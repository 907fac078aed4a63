//! Unroll-and-jam: runs several trips of an outer loop, its *rows*, through one copy of the inner loops.
//!
//! Rows that wait on their own results then fill each other's gaps, and what they all load is loaded once. Between two
//! inner loops, each row's ops stay together and the rows stay in order. In a fused loop, each row may be *delayed*
//! by some steps against the one before, so that it finds the neighbours that it depends on finished.
//!
//! ```text
//!   row 0   a a a a # # # #            # is the fused loop. Rows that start earlier or end later, by their delay or
//!   row 1       a a # # # # z z        by their bounds, do those trips alone: first all a, row by row, and last all z.
//!   row 2           # # # # z z z z
//! ```

mod fuse;
mod ranges;
mod trial;

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, If};
use lathe_ir::Op;

use super::access::{Access, Nest};
use super::body::{Variance, children, constant_step, constant_trips, is_innermost};
use super::dependence::{Distance, Inner};
use super::vector::{longest_wait, slots, working_ops};
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
pub use fuse::Jam;
use trial::Trial;

/// The most steps by which a row is delayed.
const LONGEST_DELAY: i64 = 3;

pub fn rewrite(outer: For, _: &mut PassContext) -> Result<String, Refusal> {
    const MOST_LOOPS: usize = 3;
    let mut inner = children(outer);
    (!inner.is_empty() && inner.iter().all(|&it| is_innermost(it))).matched()?;
    let trial = Trial::new(outer).matched()?;
    inner.retain(|it| trial.runs(it.op()));
    let is_open = |it: &For| !Hint::Tuned.is_on(it.op()) && !Hint::Fallback.is_on(it.op());
    ((1..=MOST_LOOPS).contains(&inner.len()) && inner.iter().all(is_open)).matched()?;
    let is_remainder = outer.op().parent().is_some_and(|it| Hint::Tuned.is_on(it));
    let is_long = |it, least| constant_trips(it).is_none_or(|trips| trips >= least);
    (!is_remainder && is_long(outer, 4) && inner.iter().all(|&it| is_long(it, 16))).matched()?;
    let flow = Flow::of_nest(outer.op());
    let mut nest = Nest::new(&flow).matched()?;
    let gains: Vec<_> = inner.iter().filter_map(|&it| Some((it, gain(&mut nest, outer, it)?))).collect();
    let rows =
        gains.iter().map(|it| it.1.rows).max().matched()?.min(constant_trips(outer).unwrap_or(8).min(8) as usize);
    let mut jam = Jam::new(outer, 1 << rows.ilog2(), false, trial).matched()?;
    gains.iter().all(|it| jam.fused.contains(&it.0.op())).matched()?;
    // No row may get past its first loop before all have passed their checks.
    (jam.trial.is_empty() || jam.fused.contains(&inner[0].op())).matched()?;
    (!jam.trial.reaches_inside || jam.start_together(inner[0])).matched()?;
    let is_ragged = inner.iter().any(|&it| jam.is_ragged(it));
    if is_ragged {
        jam.rows = jam.rows.min(4);
    }
    let may_delay =
        matches!(inner[..], [only] if constant_step(only) == Some(1)) && !is_ragged && !jam.trial.reaches_inside;
    let mut legal = jam.legalize(&mut nest, 0);
    while legal.is_err() && may_delay && jam.delay < LONGEST_DELAY {
        jam.delay += 1;
        legal = jam.legalize(&mut nest, 0).or(legal);
    }
    let test = legal?;
    // A row that takes a result of the row before from the same step would wait for it.
    if may_delay && gains[0].1.waits && jam.legalize(&mut nest, 1).is_err() {
        jam.delay += 1;
    }
    jam.apply(nest.emit(&test));
    Ok(match jam.delay {
        0 => format!("{} of its trips go through its inner loops together", jam.rows),
        delay => format!("{} of its trips go through its inner loop together, skewed by {delay}", jam.rows),
    })
}

struct Gain {
    rows: usize,
    /// Whether a trip of the inner loop waits for the one before.
    waits: bool,
}

/// Jamming pays if a row waits for itself, or if the rows update the same elements or use the same lines of the cache.
fn gain<'ir>(nest: &mut Nest<'_, 'ir>, outer: For<'ir>, inner: For<'ir>) -> Option<Gain> {
    const MOST_SLOTS: f64 = 60.0;
    let (accesses, rows, columns) = (nest.accesses(inner), Variance::new(outer), Variance::new(inner));
    let work: f64 = working_ops(inner).into_iter().map(|op| slots(op).0).sum();
    let has_floats = |op: Op| op.results().iter().any(|it| it.ty().float_bits().is_some());
    let mut is_recurrence = |first: &Access<'ir>, second: &Access<'ir>| {
        (first.writes && !second.writes && (&first.offset.poly - &second.offset.poly).as_constant().is_some())
            && nest.never_meet(inner, first, second, Distance::Below(3), Inner::Any).is_none()
    };
    let recurs = accesses.iter().any(|first| accesses.iter().any(|second| is_recurrence(first, second)));
    let mut is_shared = |it: &Access<'ir>| {
        matches!(
            (nest.stride(it, outer, &rows), nest.stride(it, inner, &columns)),
            (Some(0), Some(1)) | (Some(1), Some(1))
        )
    };
    let updates_same = accesses.iter().any(|it| it.writes && is_shared(it));
    let mut is_across = |it: &Access<'ir>| {
        let is_far = nest.stride(it, inner, &columns).is_none_or(|stride| stride.abs() >= 8);
        let is_even = columns.has(it.anchor) || nest.growth(&it.offset.poly, inner, &columns).is_some();
        is_far && is_even && matches!(nest.stride(it, outer, &rows), Some(1 | -1))
    };
    let transposes = inner.inits().is_empty() && accesses.iter().any(|it| is_across(it));
    // The processor does three ops in a cycle, and overlaps the ends of rows by itself.
    let is_chain = longest_wait(inner) >= work.max(9.0) / 3.0 + 1.0;
    let (rows, waits) = match () {
        _ if work > MOST_SLOTS || inner.op().walk().iter().any(|op| op.is::<If>()) => return None,
        _ if recurs || (is_chain && !has_floats(inner.op())) => {
            (if inner.op().walk().into_iter().any(has_floats) { 8 } else { 4 }, true)
        }
        _ if has_floats(inner.op()) => (if work * inner.op().result_count() as f64 <= 8.0 { 8 } else { 4 }, true),
        _ if transposes => (8, false),
        _ => (updates_same.then_some(4)?, false),
    };
    Some(Gain { rows, waits })
}

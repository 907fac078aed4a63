//! Exchanges a loop with the one loop that it holds.
//!
//! That pays if the outer loop is the one that walks along memory. It also pays if the outer loop sums into the elements
//! that the inner one walks, and a third loop reuses an operand: the nest is then a product, which tiles want with the
//! sum innermost.

use lathe_dialects::loops::{For, If};
use lathe_ir::{Builder, Op};

use super::access::Nest;
use super::body::{Variance, address, constant_trips, is_innermost, is_plain_nest, slice};
use super::pair::Pair;
use super::strips::bounds;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;
use crate::structured::guard_or_version;

pub fn rewrite<'ir>(outer: For<'ir>, context: &mut PassContext) -> Result<String, Refusal> {
    let pair = Pair::new(outer).filter(|it| is_innermost(it.inner)).matched()?;
    let inner = pair.inner;
    let is_long = |it| constant_trips(it).is_none_or(|trips| trips >= 8);
    let (rows, columns) = (Variance::new(outer), Variance::new(inner));
    let bound_ops = slice(&bounds(inner), outer.op()).matched()?;
    let is_rectangular = !rows.has_any(&bounds(inner)) && bound_ops.iter().all(|op| op.effects().is_speculatable());
    (is_rectangular && is_long(outer) && is_long(inner)).matched()?;

    let flow = Flow::of_nest(outer.op());
    let mut nest = Nest::new(&flow).matched()?;
    let accesses = nest.accesses(inner);
    let strides: Vec<_> =
        accesses.iter().map(|it| [nest.stride(it, outer, &rows), nest.stride(it, inner, &columns)]).collect();
    let jumps = |side: usize| strides.iter().filter(|it| it[side].is_none_or(|stride| stride.abs() > 4)).count();
    let sums_over = |side: usize| {
        accesses
            .iter()
            .zip(&strides)
            .any(|(access, it)| access.writes && it[side] == Some(0) && it[1 - side] == Some(1))
    };
    let is_reused = outer.op().ancestors().find_map(|it| it.cast::<For>()).is_some_and(|around| {
        let own = Variance::of_rows(around);
        let is_operand =
            |op| address(op).is_some_and(|it| !own.has_any(&it) && rows.has_any(&it) && columns.has_any(&it));
        accesses.iter().any(|it| !it.writes && is_operand(it.op))
            && accesses.iter().all(|it| !it.writes || address(it.op).is_some_and(|it| own.has_any(&it)))
    });
    let transposes = match (&accesses[..], &strides[..]) {
        ([load, store], [[Some(1), None], [None, Some(1 | -1)]]) => !load.writes && store.writes,
        _ => false,
    };
    let why = match () {
        _ if is_reused
            && sums_over(0)
            && outer.op().parent().and_then(|it| it.cast()).is_some_and(is_plain_nest)
            && context.settings.vector_bits > 0 =>
        {
            "so that each result is summed in one go"
        }
        _ if jumps(0) == 0 && jumps(1) > 0 && !(is_reused && sums_over(1)) => {
            "so that the inner loop walks along memory"
        }
        _ if transposes => "so that it reads along memory, and writes whole blocks across it",
        _ => return Err(Refusal::NoMatch),
    };
    let test = pair.require_exchangeable(&mut nest)?;
    if !test.is_empty() {
        guard_or_version(outer.op(), nest.emit(&test));
    }
    // That test goes as far out as it can, so that the nest stays perfect.
    if constant_trips(outer).is_none() {
        let is_fixed =
            |it: &For<'ir>| is_plain_nest(*it) && !bounds(outer).iter().any(|bound| bound.is_inside(it.op()));
        let nests = outer.op().ancestors().filter(|it| !it.is::<If>()).map_while(|it| it.cast::<For>());
        let whole = nests.take_while(is_fixed).last().unwrap_or(outer).op();
        guard_or_version(whole, pair.outer_runs(Builder::before(whole)));
    }
    exchange(outer, inner, &bound_ops);
    Ok(format!("it is exchanged with the loop inside it, {why}"))
}

fn exchange<'ir>(outer: For<'ir>, inner: For<'ir>, bound_ops: &[Op<'ir>]) {
    for &op in bound_ops {
        lathe_dialects::arith::allow_wrap(op);
        op.move_before(outer.op());
    }
    let end = outer.body().terminator();
    body_ops(inner.body()).into_iter().for_each(|op| op.move_before(end));
    inner.op().move_before(outer.op());
    outer.op().move_before(inner.body().terminator());
}

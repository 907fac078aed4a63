//! Computes what an inner loop needs and the outer loop does not change once, into a table.
//!
//! That takes costly arithmetic on the inner counter out of the nest, and packs a strided operand so that it can be read
//! in vectors. The table has a column for each trip of the inner loop, and a row for each trip of a loop inside that.
//! It is filled only with what the nest itself computes in its first or last trip, so no new element is read.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, Yield};
use lathe_dialects::mem::{Alloc, Free, Load, Store, element_stride};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::access::Nest;
use super::block::is_block;
use super::body::{Induction, Variance, children, constant_step, constant_trips, copy_all, is_innermost, slice};
use super::strips::{advance, bounds, trip_count};
use super::vector::slots;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
use crate::structured::{guard_or_version, version};
use lathe_dialects::arith::allow_wrap;

/// What a value must cost to be worth a load in its place.
const LEAST_SLOTS: f64 = 8.0;
const MOST_VALUES: usize = 8;
/// A table is made only for this many uses, and for this much work in all.
const LEAST_REUSE: i64 = 4;
const LEAST_WORK: i64 = 512;
/// The most elements of a table, which keeps its memory beneath notice.
const MOST_ELEMENTS: i64 = 1 << 22;

/// The loops whose trips index a table.
#[derive(Clone, Copy)]
struct Axes<'ir> {
    columns: For<'ir>,
    rows: Option<For<'ir>>,
}

impl<'ir> Axes<'ir> {
    fn loops(self) -> impl Iterator<Item = For<'ir>> {
        std::iter::once(self.columns).chain(self.rows)
    }
}

pub fn rewrite(outer: For, context: &mut PassContext) -> Result<String, Refusal> {
    let columns = children(outer).into_iter().rfind(|it| !Hint::Fallback.is_on(it.op())).matched()?;
    let inner = children(columns);
    let rows = match inner[..] {
        [] => None,
        [rows] if rows.op().block() == columns.body() && is_innermost(rows) && context.settings.vector_bits > 0 => {
            Some(rows)
        }
        _ => return Err(Refusal::NoMatch),
    };
    let (axes, ops) = (Axes { columns, rows }, outer.op().walk());
    // A guard may stay in the nest, but nothing that it protects is computed early.
    let is_allowed = |&op: &Op| {
        super::body::is_plain(op) || op.name() == "llvm.freeze" || lathe_dialects::interfaces::guard(op).is_some()
    };
    let may_not_run = columns.op().block() != outer.body() || !ops.iter().all(|&op| super::body::is_plain(op));
    let is_even = |it: For| constant_step(it) == Some(1) && constant_trips(it).is_none_or(|trips| trips >= 16);
    (ops.len() <= super::BUDGET && ops.iter().all(is_allowed) && axes.loops().all(is_even)).matched()?;
    let own = Variance::of_rows(outer);
    let moving = Variance::new(columns);
    (!own.has(columns.from()) && rows.is_none_or(|it| !own.has_any(&bounds(it)) && !moving.has_any(&bounds(it))))
        .matched()?;
    let all_bounds: Vec<_> = axes.loops().flat_map(bounds).collect();
    let bound_ops =
        slice(&all_bounds, outer.op()).filter(|ops| ops.iter().all(|op| op.effects().is_speculatable())).matched()?;

    let deepest = rows.unwrap_or(columns);
    let carried = axes.loops().flat_map(For::carried).chain(outer.carried());
    let unfit = Variance::from_seeds(outer, carried);
    let is_candidate = |value: Value<'_>| value.ty().bits().is_some_and(|bits| bits >= 8) && !value.ty().is_pointer();
    let is_shared = |value| moving.has(value) && !own.has(value) && !unfit.has(value);
    let mut values: Vec<_> = deepest
        .body()
        .ops()
        .into_iter()
        .filter(|op| op.result_count() == 1 && op.region_count() == 0)
        .map(|op| op.result(0))
        .collect();
    values.retain(|&it| is_candidate(it) && is_shared(it));
    values.retain(|it| {
        it.uses().iter().any(|it| {
            (it.op.result_count() != 1 || !is_shared(it.op.result(0))) && !(it.op.is::<Load>() && it.operand > 1)
        })
    });
    let is_costly = |value| {
        slice(&[value], columns.op()).is_some_and(|ops| {
            ops.iter().any(|op| op.is::<Load>()) || ops.iter().map(|&op| slots(op).0).sum::<f64>() >= LEAST_SLOTS
        })
    };
    values.retain(|&it| is_costly(it));
    (!values.is_empty()).matched()?;

    let flow = Flow::of_nest(outer.op());
    let mut nest = Nest::new(&flow).matched()?;
    let accesses = nest.accesses(outer);
    let needs = match own.has(columns.to()) {
        false => Default::default(),
        true => {
            let to = nest.prover.defined(columns.to(), columns.test().sign().matched()?);
            nest.growth(&to.poly, outer, &Variance::new(outer)).matched()?;
            (outer.inits().is_empty() && constant_step(outer).is_some()).matched()?;
            to.needs
        }
    };

    let may_vectorize = (columns.inits().is_empty()
        || rows.is_some_and(|it| !Variance::from_seeds(columns, columns.carried()).has_any(&it.inits())))
        && accesses
            .iter()
            .filter(|it| it.writes && it.is_in(columns))
            .all(|it| super::body::address(it.op).is_some_and(|it| moving.has_any(&it)));
    values.retain(|&value| {
        let Some(ops) = slice(&[value], outer.op()) else { return false };
        let loads: Vec<_> = accesses.iter().filter(|it| ops.contains(&it.op)).collect();
        let is_safe = ops.iter().all(|&op| crate::simplify::is_speculatable(op) || !may_not_run)
            && loads.iter().all(|it| nest.is_never_written(it, outer));
        let is_strided = loads.iter().any(|it| {
            it.is_in(deepest)
                && nest.stride(it, columns, &moving).is_none_or(|stride| stride.abs() > 4)
                && nest.growth(&it.offset.poly, columns, &moving).is_some()
        });
        let work: f64 = ops.iter().filter(|op| deepest.op().contains(**op)).map(|&op| slots(op).0).sum();
        // A block of columns is read row by row, which packing turns into one short stream.
        let is_panel = rows.is_some() && is_block(outer) && value.op().is_some_and(|op| op.is::<Load>());
        is_safe && (((is_strided || is_panel) && may_vectorize) || work >= LEAST_SLOTS + 2.0 * loads.len() as f64)
    });
    (!values.is_empty() && values.len() <= MOST_VALUES).matched()?;
    let passes = nest.emit(&needs);
    tabulate(outer, axes, &values, &bound_ops, passes);
    Ok(match rows {
        Some(_) => "an operand that all its trips share is packed into a table first".to_owned(),
        None => format!("{} values that depend on the inner counter alone come from tables", values.len()),
    })
}

fn tabulate<'ir>(outer: For<'ir>, axes: Axes<'ir>, values: &[Value<'ir>], bound_ops: &[Op<'ir>], passes: Value<'ir>) {
    let (b, wide) = (Builder::before(outer.op()), outer.op().ir().int_type(64));
    let count = |of: For<'ir>, mapping: &Mapping<'ir>| {
        let count = b.resize(Sign::Unsigned, trip_count(b, of, bounds(of).map(|it| mapping.get(it))), wide);
        b.binary_with(BinaryOp::Min(Sign::Unsigned), count, MOST_ELEMENTS + 1)
    };
    let uses = trip_count(b, outer, bounds(outer));
    let counter = Induction::of(outer, 0).expect("a counter is an induction");
    let [first, last] = [outer.from(), advance(b, counter, b.binary_with(BinaryOp::Sub, uses, 1))].map(|value| {
        let mut mapping = Mapping::default();
        mapping.map(outer.counter(), value);
        bound_ops.iter().for_each(|&op| allow_wrap(b.copy(op, &mut mapping)));
        mapping
    });
    let [at_first, at_last] = [&first, &last].map(|it| count(axes.columns, it));
    let width = b.binary(BinaryOp::Max(Sign::Unsigned), at_first, at_last);
    let height = axes.rows.map_or_else(|| b.int(wide, 1), |rows| count(rows, &first));
    // An odd number of cache lines, so that the rows do not all fall into the same sets.
    let pitch =
        b.binary_with(BinaryOp::Or, b.binary_with(BinaryOp::And, b.binary_with(BinaryOp::Add, width, 15), -16), 16);
    let (size, uses) = (b.mul(pitch, height), b.resize(Sign::Unsigned, uses, wide));
    let work = b.mul(b.mul(width, height), b.binary_with(BinaryOp::Min(Sign::Unsigned), uses, LEAST_WORK));
    let limits = [
        (Predicate::Uge, uses, LEAST_REUSE),
        (Predicate::Uge, work, LEAST_WORK),
        (Predicate::Uge, width, 8),
        (Predicate::Ule, size, MOST_ELEMENTS),
    ];
    // A count is 0 where the loop's end is too near that of its type, which matters only if it is not the least.
    let is_counted = [(&first, at_first), (&last, at_last)].map(|(mapping, count)| {
        let runs = b.compare(axes.columns.test(), mapping.get(axes.columns.from()), mapping.get(axes.columns.to()));
        b.compare(Predicate::Eq, runs, b.compare_with(Predicate::Ne, count, 0))
    });
    let conditions =
        limits.into_iter().map(|(predicate, value, limit)| b.compare_with(predicate, value, limit)).chain(is_counted);
    let pays = conditions.fold(passes, |all, it| b.and(all, it));
    let [pitch, size, width, height] =
        [pitch, size, width, height].map(|it| b.resize(Sign::Unsigned, it, b.ir().size_type()));
    if axes.rows.is_some() {
        // With few rows, the inner loops still deserve all that they can get.
        let plain = version(outer.op(), pays);
        plain.walk().into_iter().for_each(|op| op.remove_attr(Hint::Fallback.name()));
        Hint::Tuned.put_on(plain);
    } else {
        guard_or_version(outer.op(), pays);
    }

    let b = Builder::before(outer.op());
    let site = outer.op().location().place().map_or("lathe:0:0".to_owned(), |place| place.to_string());
    let tables: Vec<_> =
        values.iter().map(|it| Alloc::build(b, size, element_stride(it.ty()), false, &site).start()).collect();
    let (mut mapping, mut inside, mut index) = (first.clone(), b, b.size(0));
    let mut fillers = Vec::new();
    for (of, count, stride) in
        axes.rows.map(|rows| (rows, height, pitch)).into_iter().chain([(axes.columns, width, b.size(1))])
    {
        let filler = For::create(inside, b.size(0), Predicate::Ult, count, b.size(1), &[]);
        Hint::Tuned.put_on(filler.op());
        inside = Builder::at_end(filler.body());
        let counter = Induction { first: first.get(of.from()), step: first.get(of.step()), rises: of.test().is_less() };
        mapping.map(of.counter(), advance(inside, counter, filler.counter()));
        index = inside.add(index, inside.mul(filler.counter(), stride));
        fillers.push(filler);
    }
    let ops = slice(values, outer.op()).expect("the values were chosen for having a slice");
    copy_all(inside, &ops, &mut mapping);
    ops.iter().flat_map(|op| op.results()).filter_map(|it| mapping.get(it).op()).for_each(allow_wrap);
    values.iter().zip(&tables).for_each(|(&value, &table)| _ = Store::build(inside, mapping.get(value), table, index));
    fillers.iter().for_each(|it| _ = Yield::build(Builder::at_end(it.body()), &[]));

    let trip = |b: Builder<'ir>, of: For<'ir>| {
        let moved = if of.test().is_less() { b.sub(of.counter(), of.from()) } else { b.sub(of.from(), of.counter()) };
        b.resize(Sign::Unsigned, moved, b.ir().size_type())
    };
    let reader = Builder::at_start(axes.rows.unwrap_or(axes.columns).body());
    let index = axes.rows.map_or(trip(reader, axes.columns), |rows| {
        reader.add(reader.mul(trip(reader, rows), pitch), trip(reader, axes.columns))
    });
    for (&value, &table) in values.iter().zip(&tables) {
        value.replace_uses(Load::build(reader.located(value.location()), table, index, &[size], value.ty()).value());
        Free::build(Builder::after(outer.op()), table);
    }
}

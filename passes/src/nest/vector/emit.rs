//! Emits the loop over the strips, and the control flow inside a strip.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{Condition, guard};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Store};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Block, Builder, Op, Value};

use super::plan::{Reach, Reaches};
use super::records::Field;
use super::shape::Shape;
use super::values::Strip;
use crate::nest::body::{Induction, stays_if};
use crate::nest::reduction::Reduction;
use crate::nest::strips::{Strips, advance, bounds, give_up_if, trip_count, trip_type};
use crate::simplify::edit::body_ops;

/// How one loop over strips runs.
#[derive(Clone, Copy)]
pub struct Stage {
    pub width: usize,
    pub is_reversed: bool,
    /// Whether a last strip that is not full moves back over trips that are done, and does them again.
    pub overlaps: bool,
    /// Whether the target has vectors of doubles.
    pub divides_as_floats: bool,
}

/// Adds a loop over strips in front of the loop.
pub fn emit<'ir>(strips: &mut Strips<'ir>, shape: &Shape<'ir>, reaches: &Reaches<'ir>, stage: Stage) {
    let (counted, Stage { width, overlaps, .. }) = (shape.counted, stage);
    let (outside, count) = (Builder::before(counted.op()), strips.count);
    let end = match overlaps {
        true => outside.select(outside.compare_with(Predicate::Uge, count, width as i64), count, strips.done),
        false => strips.whole_strips(width),
    };
    let last_start = outside.binary_with(BinaryOp::Sub, count, width as i64);
    let progress = Vec::from_iter((!shape.exits.is_empty()).then_some(end));
    let positions = Strips::positions(counted);
    let change_sums = |state: &mut [Value<'ir>], change: &dyn Fn(Reduction, Value<'ir>) -> Value<'ir>| {
        for (value, &at) in state.iter_mut().zip(&positions) {
            *value = shape.sum_at(at).map_or(*value, |sum| change(sum, *value));
        }
    };
    change_sums(&mut strips.state, &|sum, total| {
        outside.insert(outside.splat(sum.start(outside, total), width), 0, total)
    });
    let new = strips.add_loop(width, end, !progress.is_empty());
    change_sums(&mut strips.state, &|sum, shares| sum.across(outside, shares));

    let b = Builder::at_end(new.body());
    let trip =
        if overlaps { b.binary(BinaryOp::Min(Sign::Unsigned), new.counter(), last_start) } else { new.counter() };
    let mut emitter = Emitter::new(Strip::new(shape, stage, new, b, trip), reaches, new);
    emitter.ops(&shape.ops, None);
    let state = match shape.uneven {
        Some(inner) => emitter.finish_lanes(b, inner, trip),
        None => emitter.next_state(b, overlaps.then(|| b.sub(new.counter(), trip))),
    };
    Yield::build(b, &[state, progress].concat());
}

pub struct Emitter<'s, 'ir> {
    pub strip: Strip<'s, 'ir>,
    /// What the stores that do not reach memory have stored.
    pub stored: Option<Value<'ir>>,
    /// The lanes that would have made each store that is withheld.
    pub withheld: Vec<Value<'ir>>,
    /// The stores that wait for the rest of their records.
    fields: Vec<(Field, Op<'ir>)>,
    reaches: &'s Reaches<'ir>,
    /// The loop over the strips.
    new: For<'ir>,
}

impl<'s, 'ir> Emitter<'s, 'ir> {
    pub fn new(strip: Strip<'s, 'ir>, reaches: &'s Reaches<'ir>, new: For<'ir>) -> Self {
        Self { strip, stored: None, withheld: Vec::new(), fields: Vec::new(), reaches, new }
    }

    /// Emits the ops that cannot wait to be asked for. Only the lanes of `mask` may have an effect.
    pub fn ops(&mut self, ops: &[Op<'ir>], mask: Option<Value<'ir>>) {
        for &op in ops {
            let b = self.strip.builders[&self.strip.home(op.block())].located(op.location());
            if self.strip.shape.exits.contains(&op) {
                self.exit(b, op);
            } else if let Some(load) = op.cast::<Load>() {
                self.strip.load(b, load, self.reaches[&op], mask);
            } else if op.is::<Store>() && self.reaches[&op] == Reach::Given {
                let value = self.strip.vector(op.operand(0));
                self.stored = Some(mask.zip(self.stored).map_or(value, |(mask, others)| b.select(mask, value, others)));
            } else if self.reaches.get(&op) == Some(&Reach::Withheld) {
                self.withheld.push(mask.expect("a store is withheld only under a mask"));
            } else if let Some(&Reach::Field(field)) = self.reaches.get(&op) {
                self.fields.push((field, op));
                if field.is_last {
                    let record: Vec<_> = self.fields.extract_if(.., |it| it.0.record == field.record).collect();
                    self.strip.store_records(b, &record);
                }
            } else if let Some(store) = op.cast::<Store>() {
                self.strip.store(b, store, self.reaches[&op], mask);
            } else if let Some(branch) = op.cast::<If>() {
                self.branch(b, branch, mask);
            } else if let Some(inner) = op.cast::<For>() {
                self.inner_loop(b, inner, mask);
            }
        }
    }

    /// What the strip hands to the next. Its first `repeated` trips are in the sums already.
    fn next_state(&mut self, b: Builder<'ir>, repeated: Option<Value<'ir>>) -> Vec<Value<'ir>> {
        let (shape, width, strip) = (self.strip.shape, self.strip.width, &mut self.strip);
        let (counted, handed_on) = (shape.counted, shape.handed_on());
        let next = |at| counted.body().terminator().operand(at);
        if handed_on.iter().any(|&at| counted.carried()[at].is_used()) {
            // Lane by lane, so that asking for the last does not recurse through them all.
            (0..width).for_each(|trip| handed_on.iter().for_each(|&at| _ = strip.scalar(next(at), trip)));
        }
        let is_new = repeated.filter(|_| !shape.sums.is_empty()).map(|repeated| {
            let (byte, trips) = (b.ir().int_type(8), Vec::from_iter((0..width).map(|lane| strip.lane(lane) as i64)));
            let repeated = b.splat(b.resize(Sign::Unsigned, repeated, byte), width);
            b.compare(Predicate::Uge, b.constant(b.ir().int_vector_attr(byte, &trips)), repeated)
        });
        let value = |at| match (shape.sum_at(at), is_new) {
            (None, _) => strip.scalar(next(at), width - 1),
            (Some(_), None) => strip.vector(next(at)),
            (Some(_), Some(is_new)) => b.select(is_new, strip.vector(next(at)), strip.vector(counted.carried()[at])),
        };
        Strips::positions(counted).into_iter().map(value).collect()
    }

    /// Emits `block` into `target`, a block of the new op `holder`, and ends it with what `values` gives.
    fn region(
        &mut self,
        block: Block<'ir>,
        target: Block<'ir>,
        mask: Option<Value<'ir>>,
        values: impl FnOnce(&mut Strip<'_, 'ir>) -> Vec<Value<'ir>>,
    ) {
        let around = self.strip.home(block.parent().block());
        let resume = self.strip.builders.insert(around, Builder::before(target.parent()));
        self.strip.builders.insert(block, Builder::at_end(target));
        self.ops(&body_ops(block), mask);
        let values = values(&mut self.strip);
        Yield::build(Builder::at_end(target), &values);
        self.strip.builders.extend(resume.map(|b| (around, b)));
    }

    fn exit(&mut self, b: Builder<'ir>, op: Op<'ir>) {
        let condition =
            guard(op).map_or_else(|| Condition::Is(op.operand(0), stays_if(op) == Some(true)), |it| it.condition());
        give_up_if(b, self.strip.may_fail(b, &condition), self.new);
    }

    fn branch(&mut self, b: Builder<'ir>, branch: If<'ir>, mask: Option<Value<'ir>>) {
        let (results, sides) = (branch.op().results(), [branch.then_block(), branch.else_block()]);
        let given = |strip: &mut Strip<'_, 'ir>, side: Block<'ir>| -> Vec<_> {
            results.iter().zip(side.terminator().operands()).map(|(&result, value)| strip.like(result, value)).collect()
        };
        let new = if self.strip.shape.varying.has(branch.condition()) {
            let [taken, skipped] =
                [true, false].map(|truth| self.strip.fails(b, &Condition::Is(branch.condition(), !truth)));
            let [then, otherwise] = [(sides[0], taken), (sides[1], skipped)].map(|(side, own)| {
                // A selection keeps out the poison that lanes outside the mask may hold.
                self.ops(&body_ops(side), Some(mask.map_or(own, |mask| b.select(mask, own, mask))));
                given(&mut self.strip, side)
            });
            then.into_iter().zip(otherwise).map(|(x, y)| b.select(taken, x, y)).collect()
        } else {
            let widened = |&it: &Value<'ir>| {
                if self.strip.shape.varying.has(it) { it.ty().vector(self.strip.width) } else { it.ty() }
            };
            let types: Vec<_> = results.iter().map(widened).collect();
            let new = If::create(b, self.strip.scalar(branch.condition(), 0), &types);
            for (side, target) in sides.into_iter().zip([new.then_block(), new.else_block()]) {
                self.region(side, target, mask, |strip| given(strip, side));
            }
            new.op().results()
        };
        results.into_iter().zip(new).for_each(|(result, new)| self.strip.define(result, new));
    }

    /// The new loop also counts its trips, from which each lane can compute its inductions.
    fn inner_loop(&mut self, b: Builder<'ir>, inner: For<'ir>, mask: Option<Value<'ir>>) {
        let (strip, zero) = (&mut self.strip, b.int(trip_type(inner), 0));
        let one = b.int(zero.ty(), 1);
        let (positions, carried) = (Strips::positions(inner), inner.carried());
        let mut inits: Vec<_> = positions.iter().map(|&at| strip.like(carried[at], inner.inits()[at])).collect();
        inits.push(zero);
        let is_uneven = strip.shape.varying.has_any(&bounds(inner));
        let new = if is_uneven {
            let [first, last] =
                [0, strip.width - 1].map(|trip| trip_count(b, inner, bounds(inner).map(|it| strip.scalar(it, trip))));
            For::create(b, zero, Predicate::Ult, b.binary(BinaryOp::Min(Sign::Unsigned), first, last), one, &inits)
        } else {
            let [mut from, mut to, mut step] = bounds(inner).map(|it| strip.scalar(it, 0));
            // If no lane gets to the loop, its operands may be anything.
            if let Some(runs) = mask.map(|mask| b.any(b.freeze(mask))) {
                let rises = i64::from(inner.test().is_less());
                [from, to, step] = [(from, rises), (to, 1 - rises), (step, 1)]
                    .map(|(it, idle)| b.select(runs, it, b.int(it.ty(), idle)));
            }
            let new = For::create(b, from, inner.test(), to, step, &inits);
            strip.define(inner.counter(), new.counter());
            new
        };
        Hint::Tuned.put_on(new.op());
        let trips = new.carried()[positions.len()];
        strip.trips.insert(inner.body(), if is_uneven { new.counter() } else { trips });
        positions.iter().zip(new.carried()).for_each(|(&at, value)| strip.define(carried[at], value));
        self.region(inner.body(), new.body(), mask, |strip| {
            let mut values: Vec<_> =
                positions.iter().map(|&at| strip.like(carried[at], inner.body().terminator().operand(at))).collect();
            values.push(Builder::at_end(new.body()).add(trips, one));
            values
        });
        self.strip.totals.insert(inner.op(), if is_uneven { new.to() } else { new.op().result(positions.len()) });
        for (&at, value) in positions.iter().zip(new.op().results()) {
            let result = inner.op().result(at);
            let is_short = self.strip.shape.varying.has(result) && value.ty().lanes().is_none();
            self.strip.define(result, if is_short { b.splat(value, self.strip.width) } else { value });
        }
    }

    /// Runs the body for one lane after the other, from where they have got together in the loop `inner`.
    fn finish_lanes(&mut self, b: Builder<'ir>, inner: For<'ir>, trip: Value<'ir>) -> Vec<Value<'ir>> {
        let (counted, width, ty) = (self.strip.shape.counted, self.strip.width as i64, trip.ty());
        let partial: Vec<_> = inner.op().results().into_iter().map(|it| self.strip.vector(it)).collect();
        let lanes = For::create(b, b.int(ty, 0), Predicate::Ult, b.int(ty, width), b.int(ty, 1), &self.new.carried());
        Hint::Tuned.put_on(lanes.op());
        let b = Builder::at_end(lanes.body());
        let mut mapping = Strips::enter(counted, b, b.add(trip, lanes.counter()), &lanes.carried());
        let lane = if self.strip.is_reversed { b.sub(b.int(ty, width - 1), lanes.counter()) } else { lanes.counter() };
        for op in body_ops(counted.body()) {
            let copy = b.copy(op, &mut mapping);
            if op == inner.op() {
                let b = Builder::before(copy);
                let counter =
                    Induction { first: copy.operand(0), step: copy.operand(2), rises: inner.test().is_less() };
                let inits = partial.iter().map(|&it| b.value("llvm.extractelement", &[it, lane], it.ty().element()));
                let from = advance(b, counter, self.strip.totals[&op]);
                copy.set_operands(
                    &[from, copy.operand(1), copy.operand(2)].into_iter().chain(inits).collect::<Vec<_>>(),
                );
                Hint::Tuned.put_on(copy);
            } else if self.strip.shape.is_together(op) {
                copy.walk().into_iter().filter(|it| it.is::<Store>()).for_each(Op::erase);
            }
        }
        Yield::build(b, &Strips::leave(counted, &mapping));
        lanes.op().results()
    }
}

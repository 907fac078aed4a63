//! Emits the strips of a table. With `w` rows in a strip and `c` columns, the row in lane `l` does its first `w - l`
//! cells alone, goes on with the others until the first row has done all `c`, and does its last `l` alone again.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, Yield};
use lathe_dialects::mem::{Load, Store};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::emit::{Emitter, Stage};
use super::values::Strip;
use super::wave::{Neighbour, Wave, swapped_with};
use crate::Settings;
use crate::nest::body::{Induction, address, element};
use crate::nest::reduction::{Reduction, reduction};
use crate::nest::strips::{Strips, advance, bounds, trip_count};
use crate::simplify::edit::body_ops;

pub fn emit<'ir>(wave: &Wave<'ir>, passes: Value<'ir>, settings: &Settings) {
    let (rows, width, b) = (wave.shape.counted, wave.width, Builder::before(wave.shape.counted.op()));
    let count = trip_count(b, wave.columns, bounds(wave.columns));
    let mut strips = Strips::new(rows, b.and(passes, b.compare_with(Predicate::Uge, count, 2 * width as i64)));
    let new = strips.add_loop(width, strips.whole_strips(width), false);
    let stage = Stage { width, is_reversed: true, overlaps: false, divides_as_floats: settings.exact_float_vectors };
    let front = Front { wave, new, stage, count, b: Builder::at_end(new.body()) };
    let carried = front.together(&front.first_cells());
    Yield::build(front.b, &front.last_cells(&carried));
    strips.finish();
}

struct Front<'w, 'ir> {
    wave: &'w Wave<'ir>,
    /// The loop over the strips.
    new: For<'ir>,
    stage: Stage,
    /// The number of columns.
    count: Value<'ir>,
    b: Builder<'ir>,
}

impl<'w, 'ir> Front<'w, 'ir> {
    /// A loop over the rows of the strip, with the builder and mapping of its body, and the row's lane.
    fn row_by_row(&self, more: &[Value<'ir>]) -> (For<'ir>, Builder<'ir>, Mapping<'ir>, Value<'ir>) {
        let (b, ty, width) = (self.b, self.new.counter().ty(), self.wave.width as i64);
        let inits = [&self.new.carried(), more].concat();
        let each = For::create(b, b.int(ty, 0), Predicate::Ult, b.int(ty, width), b.int(ty, 1), &inits);
        Hint::Tuned.put_on(each.op());
        let b = Builder::at_end(each.body());
        let mapping =
            Strips::enter(self.wave.shape.counted, b, b.add(self.new.counter(), each.counter()), &each.carried());
        (each, b, mapping, b.sub(b.int(ty, width - 1), each.counter()))
    }

    /// The value of the inner loop's argument at `position` in a copy of that loop, after some trips.
    fn after(&self, copy: Op<'ir>, position: usize, trips: Value<'ir>) -> Option<Value<'ir>> {
        let induction = Induction::of(copy.cast()?, position)?;
        Some(advance(Builder::before(copy), induction, trips))
    }

    /// The sum of the outer loop that the inner one carries at `position`.
    fn sum_at(&self, position: usize) -> Option<Reduction> {
        let rows = self.wave.shape.counted;
        reduction(rows, rows.carried().iter().position(|&it| it == self.wave.columns.inits()[position])?)
    }

    /// Returns what the inner loop carries, apart from inductions, as vectors.
    fn first_cells(&self) -> Vec<Value<'ir>> {
        let (rows, columns, positions) =
            (self.wave.shape.counted, self.wave.columns, Strips::positions(self.wave.columns));
        let empty: Vec<_> =
            positions.iter().map(|&at| self.b.poison(columns.carried()[at].ty().vector(self.wave.width))).collect();
        let (each, b, mut mapping, lane) = self.row_by_row(&empty);
        let copy = self
            .wave
            .shape
            .ops
            .iter()
            .map(|&op| b.copy(op, &mut mapping))
            .last()
            .expect("the inner loop is among the ops");
        let before = Builder::before(copy);
        let end = self.after(copy, 0, before.binary_with(BinaryOp::Add, lane, 1)).expect("a counter is an induction");
        copy.set_operand(1, end);
        let strict = Predicate::ordered(
            columns.test().sign().expect("a `loop.for` has an ordered test"),
            columns.test().is_less(),
            true,
        );
        copy.set_attr("test", b.ir().string_attr(strict.keyword()));
        Hint::Tuned.put_on(copy);
        for (at, sum) in positions.iter().filter_map(|&at| Some((3 + at, self.sum_at(at)?))) {
            copy.set_operand(at, sum.start(before, copy.operand(at)));
        }
        let next = |at: usize| mapping.get(swapped_with(rows, rows.carried()[at]).unwrap_or(rows.carried()[at]));
        let state: Vec<_> = Strips::positions(rows).into_iter().map(next).collect();
        let so_far = positions.iter().zip(each.carried().split_off(state.len()));
        let vectors = so_far
            .map(|(&at, vector)| b.same_type("llvm.insertelement", &[vector, copy.result(at), lane]))
            .collect::<Vec<_>>();
        Yield::build(b, &[state.clone(), vectors].concat());
        each.op().results().split_off(state.len())
    }

    /// The values of the strip when the first row has done `trips` cells. Their ops go to `inside`, or in front of it.
    fn strip(&self, around: Builder<'ir>, inside: Builder<'ir>, trips: Value<'ir>) -> Strip<'w, 'ir> {
        let mut strip = Strip::new(&self.wave.shape, self.stage, self.new, around, self.new.counter());
        strip.builders.insert(self.wave.columns.body(), inside);
        strip.trips.insert(self.wave.columns.body(), trips);
        strip.skewed = Some(self.wave.columns.body());
        strip
    }

    /// What memory holds where each row's access `op` goes, in one step.
    fn gather(&self, op: Op<'ir>, step: usize) -> Value<'ir> {
        let mut strip = self.strip(self.b, self.b, self.b.int(self.count.ty(), step as i64));
        let lanes = (0..self.wave.width).rev().map(|row| self.load(&mut strip, self.b, op, row));
        self.b.pack(&lanes.collect::<Vec<_>>())
    }

    fn load(&self, strip: &mut Strip<'w, 'ir>, b: Builder<'ir>, op: Op<'ir>, row: usize) -> Value<'ir> {
        let [base, index] = address(op).expect("a cell has an address").map(|it| strip.scalar(it, row));
        Load::element(b, base, index, element(op).ty())
    }

    /// Stores the cells of the rows from `first` on.
    fn scatter(&self, strip: &mut Strip<'w, 'ir>, b: Builder<'ir>, cells: Value<'ir>, first: usize) {
        for row in first..self.wave.width {
            let [base, index] =
                address(self.wave.store).expect("a cell has an address").map(|it| strip.scalar(it, row));
            Store::build(b, b.extract(cells, strip.lane(row)), base, index);
        }
    }

    /// The steps that all rows take together. A row that a later one overwrites is stored only as far as the rows below
    /// it have yet to read it, which is its last two cells.
    fn together(&self, carried: &[Value<'ir>]) -> Vec<Value<'ir>> {
        let (wave, b, ty) = (self.wave, self.b, self.count.ty());
        let (columns, width, positions) = (wave.columns, wave.width, Strips::positions(wave.columns));
        let find = |neighbour| wave.neighbours.iter().find(|it| it.1 == neighbour).map(|it| it.0);
        let left = self.gather(wave.store, width - 1);
        let diagonal = find(Neighbour::Diagonal).map_or(left, |op| self.gather(op, width));
        let inits = [&[left, left, diagonal], carried].concat();
        let steps = For::create(b, b.int(ty, width as i64), Predicate::Ult, self.count, b.int(ty, 1), &inits);
        Hint::Tuned.put_on(steps.op());
        let (inside, state) = (Builder::at_end(steps.body()), steps.carried());
        let mut strip = self.strip(Builder::before(steps.op()), inside, steps.counter());
        let top = self.load(&mut strip, inside, find(Neighbour::Above).expect("a table reads the row above"), 0);
        let above = inside.shuffle(state[0], inside.splat(top, width), &(1..=width).collect::<Vec<_>>());
        for &(op, neighbour) in &wave.neighbours {
            strip.define(op.result(0), [state[0], above, state[2]][neighbour as usize]);
        }
        positions.iter().zip(&state[3..]).for_each(|(&at, &vector)| strip.define(columns.carried()[at], vector));
        let mut emitter = Emitter::new(strip, &wave.reaches, self.new);
        emitter.ops(&wave.shape.ops.iter().copied().filter(|op| op.is::<Load>()).collect::<Vec<_>>(), None);
        emitter.ops(&body_ops(columns.body()), None);
        let (cells, mut strip) = (emitter.stored.expect("each trip stores its cell"), emitter.strip);
        self.scatter(&mut strip, inside, cells, wave.kept_rows.map_or(0, |kept| width - kept));
        let handed = positions.iter().map(|&at| strip.vector(columns.body().terminator().operand(at)));
        Yield::build(inside, &[cells, state[0], above].into_iter().chain(handed).collect::<Vec<_>>());
        for back in [2, 1].into_iter().filter(|_| wave.kept_rows.is_some()) {
            let mut strip = self.strip(b, b, b.binary_with(BinaryOp::Sub, self.count, back));
            self.scatter(&mut strip, b, steps.op().result(back as usize - 1), 0);
        }
        steps.op().results().split_off(3)
    }

    /// Returns the state of the outer loop.
    fn last_cells(&self, carried: &[Value<'ir>]) -> Vec<Value<'ir>> {
        let (rows, columns) = (self.wave.shape.counted, self.wave.columns);
        let (each, b, mut mapping, lane) = self.row_by_row(&[]);
        for op in body_ops(rows.body()).into_iter().filter(|&op| !(op.is::<Store>() && self.wave.shape.is_together(op)))
        {
            let copy = b.copy(op, &mut mapping);
            if op != columns.op() {
                continue;
            }
            let (b, mut carried) = (Builder::before(copy), carried.iter());
            let done = b.sub(self.count, b.resize(lathe_dialects::Sign::Unsigned, each.counter(), self.count.ty()));
            let mut resumed = |at: usize| {
                self.after(copy, at, done).unwrap_or_else(|| {
                    let vector = *carried.next().expect("what is no induction is a vector");
                    let own = b.value("llvm.extractelement", &[vector, lane], vector.ty().element());
                    self.sum_at(at - 1).map_or(own, |sum| sum.combine(b, copy.operand(2 + at), own))
                })
            };
            let values: Vec<_> = (0..columns.body().argument_count()).map(&mut resumed).collect();
            copy.set_operands(&[&[values[0], copy.operand(1), copy.operand(2)], &values[1..]].concat());
            Hint::Tuned.put_on(copy);
        }
        Yield::build(b, &Strips::leave(rows, &mapping));
        each.op().results()
    }
}

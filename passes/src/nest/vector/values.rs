//! The values of a strip. A pure op is emitted only when it is asked for: for one lane, or as a vector.

use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::loops::{For, If};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Sign, arith};
use lathe_ir::{Block, Builder, Mapping, NewOp, Op, Value};
use rustc_hash::FxHashMap;

use super::emit::Stage;
use super::shape::Shape;
use crate::nest::body::Induction;
use crate::nest::strips::{Strips, advance};

pub struct Strip<'s, 'ir> {
    pub shape: &'s Shape<'ir>,
    pub width: usize,
    /// Whether the first trip is in the last lane, which suits a loop that walks down through memory.
    pub is_reversed: bool,
    /// Whether the target has vectors of doubles.
    pub divides_as_floats: bool,
    /// Where the ops of each block go now. What is outside the loop is under the block that holds the loop.
    pub builders: FxHashMap<Block<'ir>, Builder<'ir>>,
    /// The trips that each loop has done: the strip's own before its first lane, and the inner ones so far.
    pub trips: FxHashMap<Block<'ir>, Value<'ir>>,
    /// The body of an inner loop in which each lane is one trip behind the one before.
    pub skewed: Option<Block<'ir>>,
    /// The same as `trips` for the inner loops that have ended.
    pub totals: FxHashMap<Op<'ir>, Value<'ir>>,
    /// By value and trip of the strip. What all lanes share is under trip 0.
    pub scalars: FxHashMap<(Value<'ir>, usize), Value<'ir>>,
    pub vectors: FxHashMap<Value<'ir>, Value<'ir>>,
}

impl<'s, 'ir> Strip<'s, 'ir> {
    /// The strip that starts with `trip`, in the loop over strips `new`. The ops of the body go to `b`.
    pub fn new(shape: &'s Shape<'ir>, stage: Stage, new: For<'ir>, b: Builder<'ir>, trip: Value<'ir>) -> Self {
        let (counted, Stage { width, is_reversed, divides_as_floats, .. }) = (shape.counted, stage);
        let state = Strips::positions(counted).into_iter().map(|at| counted.carried()[at]);
        let mut strip = Self {
            shape,
            width,
            is_reversed,
            divides_as_floats,
            builders: [(counted.op().block(), Builder::before(new.op())), (counted.body(), b)].into_iter().collect(),
            trips: [(counted.body(), trip)].into_iter().collect(),
            skewed: None,
            totals: FxHashMap::default(),
            scalars: FxHashMap::default(),
            vectors: FxHashMap::default(),
        };
        state.zip(new.carried()).for_each(|(value, new)| strip.define(value, new));
        strip
    }

    /// How many trips each lane is ahead of the one before, in the loop whose argument `value` is.
    fn lead(&self, value: Value<'ir>) -> i64 {
        let is_in = |block| value.op().is_none() && Some(value.block()) == block;
        i64::from(is_in(Some(self.shape.counted.body()))) - i64::from(is_in(self.skewed))
    }

    /// The lane of a trip of the strip, or the trip in a lane.
    pub fn lane(&self, trip: usize) -> usize {
        if self.is_reversed { self.width - 1 - trip } else { trip }
    }

    /// The block whose builder serves `block`. The sides of a `loop.if` that lanes take differently are merged into it.
    pub fn home(&self, block: Block<'ir>) -> Block<'ir> {
        match block.parent().cast::<If>() {
            Some(branch) if self.shape.varying.has(branch.condition()) => self.home(branch.op().block()),
            _ => block,
        }
    }

    fn builder(&self, value: Value<'ir>) -> Builder<'ir> {
        let op = self.shape.counted.op();
        self.builders[&if value.is_inside(op) { self.home(value.block()) } else { op.block() }]
    }

    /// The induction that `value` is, or is the end of, with the trips of its loop.
    fn induction(&self, value: Value<'ir>) -> Option<(Induction<'ir>, Value<'ir>)> {
        match value.op() {
            None => Some((
                Induction::of(value.block().parent().cast()?, value.position())?,
                *self.trips.get(&value.block())?,
            )),
            Some(op) => Some((Induction::of(op.cast::<For>()?, value.position() + 1)?, *self.totals.get(&op)?)),
        }
    }

    /// `value` in one trip of the strip.
    pub fn scalar(&mut self, value: Value<'ir>, trip: usize) -> Value<'ir> {
        let (shape, counted) = (self.shape, self.shape.counted);
        if !value.is_inside(counted.op()) {
            return value;
        }
        let trip = if shape.varying.has(value) { trip } else { 0 };
        if let Some(&known) = self.scalars.get(&(value, trip)) {
            return known;
        }
        let is_own_argument = value.op().is_none() && value.block() == counted.body();
        let is_computed = !shape.data.has(value) || shape.serial.has(value) || value.ty().is_pointer();
        let result = if let Some((induction, trips)) = self.induction(value) {
            let (first, step) = (self.scalar(induction.first, trip), self.scalar(induction.step, trip));
            let b = self.builder(value);
            let ahead = self.lead(value) * trip as i64;
            let trips = if ahead == 0 { trips } else { b.binary_with(BinaryOp::Add, trips, ahead) };
            advance(b, Induction { first, step, ..induction }, trips)
        } else if is_own_argument {
            self.scalar(counted.body().terminator().operand(value.position() - 1), trip - 1)
        } else if let Some(op) = value.op().filter(|_| is_computed) {
            self.copy(op, trip).result(value.position())
        } else {
            let vector = self.vector(value);
            self.builder(value).extract(vector, self.lane(trip))
        };
        self.scalars.insert((value, trip), result);
        result
    }

    /// Copies an op without regions for one trip.
    pub fn copy(&mut self, op: Op<'ir>, trip: usize) -> Op<'ir> {
        let mut mapping = Mapping::default();
        op.operands().into_iter().for_each(|operand| mapping.map(operand, self.scalar(operand, trip)));
        let copy = self.builders[&self.home(op.block())].located(op.location()).copy(op, &mut mapping);
        self.keep_promises(op, copy);
        copy
    }

    fn keep_promises(&self, op: Op<'ir>, copy: Op<'ir>) {
        if arith::promises_no_wrap(op) && (self.shape.is_masked(op) || self.shape.runs_ahead(op)) {
            arith::allow_wrap(copy);
        }
    }

    /// `value` in all lanes.
    pub fn vector(&mut self, value: Value<'ir>) -> Value<'ir> {
        if let Some(&known) = self.vectors.get(&value) {
            return known;
        }
        let result = if !self.shape.varying.has(value) {
            let scalar = self.scalar(value, 0);
            self.builder(value).splat(scalar, self.width)
        } else if let Some((induction, trips)) = self.induction(value) {
            let (first, step) = (self.vector(induction.first), self.vector(induction.step));
            let b = self.builder(value);
            let mut trips = b.splat(trips, self.width);
            if self.lead(value) != 0 {
                let ahead: Vec<_> = (0..self.width).map(|lane| self.lead(value) * self.lane(lane) as i64).collect();
                trips = b.add(trips, b.constant(b.ir().int_vector_attr(trips.ty().element(), &ahead)));
            }
            advance(b, Induction { first, step, ..induction }, trips)
        } else {
            self.widen(value, value.op().expect("a strip has the arguments of its loops from the start"))
        };
        self.vectors.insert(value, result);
        result
    }

    fn widen(&mut self, value: Value<'ir>, op: Op<'ir>) -> Value<'ir> {
        let name = op.name();
        let is_elementwise =
            name.starts_with("arith.") || (name.starts_with("math.") && name != "math.fpowi") || name.ends_with(".sat");
        if !is_elementwise || op.result_count() != 1 || op.operands().iter().any(|it| it.ty().is_pointer()) {
            let lanes: Vec<_> =
                (0..self.width).map(|lane| self.copy(op, self.lane(lane)).result(value.position())).collect();
            return self.builder(value).pack(&lanes);
        }
        let operands: Vec<_> = op.operands().into_iter().map(|operand| self.vector(operand)).collect();
        if let Some(IntOp::Binary(division @ (BinaryOp::Div(_) | BinaryOp::Rem(_)), ..)) =
            int_op(value).filter(|_| self.divides_as_floats && is_narrow_division(op))
        {
            return divide(self.builder(value).located(op.location()), division, operands[0], operands[1]);
        }
        let (results, attrs) = (&[value.ty().vector(self.width)], &op.attrs());
        let wide = self.builder(value).located(op.location()).create(NewOp {
            operands: &operands,
            results,
            attrs,
            ..NewOp::named(name)
        });
        self.keep_promises(op, wide);
        wide.result(0)
    }

    /// `value` as a vector if it differs from lane to lane, and else as a scalar.
    pub fn like(&mut self, model: Value<'ir>, value: Value<'ir>) -> Value<'ir> {
        if self.shape.varying.has(model) { self.vector(value) } else { self.scalar(value, 0) }
    }

    /// Says what stands for `value`: a vector if it differs from lane to lane, and else a scalar.
    pub fn define(&mut self, value: Value<'ir>, new: Value<'ir>) {
        match new.ty().lanes() {
            Some(_) => self.vectors.insert(value, new),
            None => self.scalars.insert((value, 0), new),
        };
    }
}

/// Whether `op` divides integers of up to 32 bits by something that is no constant.
pub fn is_narrow_division(op: Op) -> bool {
    matches!(BinaryOp::named(op.name()), Some(BinaryOp::Div(_) | BinaryOp::Rem(_)))
        && op.result(0).ty().int_bits().is_some_and(|bits| bits <= 32)
        && constant_int(op.operand(1)).is_none()
}

/// No processor divides vectors of integers. A quotient that is not whole is at least `1 / y` from the next integer, which
/// is more than a double of its size is rounded by. So cutting off the fraction is exact.
fn divide<'ir>(b: Builder<'ir>, division: BinaryOp, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
    let is_signed = matches!(division, BinaryOp::Div(Sign::Signed) | BinaryOp::Rem(Sign::Signed));
    let (to_float, from_float) =
        if is_signed { ("arith.sitofp", "arith.fptosi") } else { ("arith.uitofp", "arith.fptoui") };
    let floats = [x, y].map(|it| b.value(to_float, &[it], it.ty().with_element(b.ir().f64_type())));
    let quotient = b.value(from_float, &[b.same_type("arith.divf", &floats)], x.ty());
    if let BinaryOp::Div(_) = division { quotient } else { b.sub(x, b.mul(quotient, y)) }
}

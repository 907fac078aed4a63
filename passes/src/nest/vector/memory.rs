//! The loads and stores of a strip.

use lathe_dialects::mem::{Load, Store, element_stride};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, NewOp, Op, Type, Value};

use super::plan::Reach;
use super::records::Field;
use super::values::Strip;
use crate::nest::body::{address, element};
use crate::nest::promote::copy_mark;

impl<'ir> Strip<'_, 'ir> {
    /// The base and index of the lowest element that the lanes touch, and whether the lanes walk down from the highest.
    fn span(&mut self, b: Builder<'ir>, op: Op<'ir>, stride: i64) -> ([Value<'ir>; 2], bool) {
        let [base, index] = address(op).expect("only accesses have a reach").map(|it| self.scalar(it, 0));
        let behind = stride.min(0) * (self.width as i64 - 1);
        if behind == 0 {
            return ([base, index], self.is_reversed);
        }
        // The base may be what moves, and an index is not negative.
        let moves = self.shape.varying.has(address(op).map_or(base, |it| it[0]));
        let lowest = match moves {
            true => address(op).expect("only accesses have a reach").map(|it| self.scalar(it, self.width - 1)),
            false => [base, b.binary_with(BinaryOp::Add, index, behind)],
        };
        (lowest, !self.is_reversed)
    }

    fn turned(&self, b: Builder<'ir>, vector: Value<'ir>, is_turned: bool) -> Value<'ir> {
        if is_turned { b.shuffle(vector, vector, &(0..self.width).rev().collect::<Vec<_>>()) } else { vector }
    }

    pub fn load(&mut self, b: Builder<'ir>, load: Load<'ir>, reach: Reach, mask: Option<Value<'ir>>) {
        let (op, ty) = (load.op(), load.value().ty());
        let wide = ty.vector(self.width);
        let value = match reach {
            Reach::Given | Reach::Withheld => return,
            Reach::Field(Field { stride, at, .. }) => {
                let start = pointer(b, self.span(b, op, 1).0, -(at as i64), ty);
                let records = Load::element(b, start, b.size(0), ty.vector(self.width * stride));
                b.shuffle(records, records, &Vec::from_iter((0..self.width).map(|lane| self.lane(lane) * stride + at)))
            }
            Reach::Paired { starts_second } => {
                let ([base, index], ahead) = (self.span(b, op, 1).0, usize::from(starts_second));
                let halves = Load::element(b, base, index, ty.vector(self.width / 2 + ahead));
                b.shuffle(halves, halves, &Vec::from_iter((0..self.width).map(|lane| (self.lane(lane) + ahead) / 2)))
            }
            Reach::Shared => self.copy(op, 0).result(0),
            Reach::Strided(stride) => {
                let (lowest, is_turned) = self.span(b, op, stride);
                let value = self.strided(b, lowest, wide, stride.unsigned_abs() as usize);
                value.op().into_iter().filter(|_| stride.abs() == 1).for_each(|new| copy_mark(op, new));
                self.turned(b, value, is_turned)
            }
            Reach::Masked(stride) => {
                let (lowest, is_turned) = self.span(b, op, stride);
                let mask = self.turned(b, mask.expect("a masked access is under a mask"), is_turned);
                let zeros =
                    b.splat(if ty.float_bits().is_some() { b.float(ty, 0.0) } else { b.int(ty, 0) }, self.width);
                let loaded = masked(b, "llvm.intr.masked.load", &[pointer(b, lowest, 0, ty), mask, zeros], &[wide], ty);
                self.turned(b, loaded.result(0), is_turned)
            }
            Reach::Scattered | Reach::Clamped => {
                let lane = |strip: &mut Self, trip| {
                    let [base, mut index] = [load.base(), load.index()].map(|it| strip.scalar(it, trip));
                    if reach == Reach::Clamped {
                        let last = b.binary_with(BinaryOp::Sub, strip.scalar(load.extent()[0], 0), 1);
                        index = b.binary(BinaryOp::Min(Sign::Unsigned), b.freeze(index), last);
                    }
                    let value = Load::element(b, base, index, ty);
                    value.op().into_iter().for_each(|new| copy_mark(op, new));
                    strip.scalars.insert((load.value(), trip), value);
                    value
                };
                if !self.shape.varying.has(load.value()) {
                    lane(self, 0);
                    return;
                }
                let mut lanes: Vec<_> = (0..self.width).map(|trip| lane(self, trip)).collect();
                if self.is_reversed {
                    lanes.reverse();
                }
                b.pack(&lanes)
            }
        };
        self.define(load.value(), value);
    }

    /// Reads whole vectors from the first element to the last, and no further, and picks the lanes from them.
    fn strided(&self, b: Builder<'ir>, [base, index]: [Value<'ir>; 2], wide: Type<'ir>, stride: usize) -> Value<'ir> {
        let (width, mut result) = (self.width, None);
        for part in 0..stride {
            let start = (part * width).min((width - 1) * stride + 1 - width);
            let loaded = Load::element(
                b,
                base,
                if start == 0 { index } else { b.binary_with(BinaryOp::Add, index, start as i64) },
                wide,
            );
            let pick = |lane: usize| if lane * stride / width == part { width + lane * stride - start } else { lane };
            let picks: Vec<_> = (0..width).map(pick).collect();
            result = Some(if stride == 1 { loaded } else { b.shuffle(result.unwrap_or(loaded), loaded, &picks) });
        }
        result.expect("a stride is not 0")
    }

    pub fn store(&mut self, b: Builder<'ir>, store: Store<'ir>, reach: Reach, mask: Option<Value<'ir>>) {
        let (Reach::Strided(stride) | Reach::Masked(stride)) = reach else {
            return (0..self.width).for_each(|trip| _ = self.copy(store.op(), trip));
        };
        let (value, ([base, index], is_turned)) = (self.vector(store.value()), self.span(b, store.op(), stride));
        let (value, mask) = (self.turned(b, value, is_turned), mask.map(|mask| self.turned(b, mask, is_turned)));
        match mask {
            Some(mask) if reach == Reach::Masked(stride) => {
                masked(
                    b,
                    "llvm.intr.masked.store",
                    &[value, pointer(b, [base, index], 0, value.ty()), mask],
                    &[],
                    value.ty(),
                );
            }
            Some(mask) => {
                _ = Store::build(b, b.select(mask, value, Load::element(b, base, index, value.ty())), base, index)
            }
            None => copy_mark(store.op(), Store::build(b, value, base, index).op()),
        }
    }

    /// One shuffle of the fields laid end to end and one store is the form that LLVM knows as an interleaved store.
    pub fn store_records(&mut self, b: Builder<'ir>, fields: &[(Field, Op<'ir>)]) {
        let (width, stride) = (self.width, fields[0].0.stride);
        let store_of = |at| fields.iter().find(|it| it.0.at == at).map(|it| it.1);
        let lowest = store_of(0).expect("fields count from the lowest");
        if fields[0].0.is_far {
            let fields = (0..stride).filter_map(store_of).map(|op| self.vector(element(op))).collect();
            return self.store_far_records(b, fields, lowest);
        }
        let ([base, index], is_turned) = self.span(b, lowest, 1);
        let ty = element(lowest).ty();
        let mut field = |at| store_of(at).map_or_else(|| b.poison(ty.vector(width)), |op| self.vector(element(op)));
        let [low, high] = match stride {
            2 => [field(0), field(1)],
            _ => [0, 2].map(|at| b.shuffle(field(at), field(at + 1), &Vec::from_iter(0..2 * width))),
        };
        let lane = |trip| if is_turned { width - 1 - trip } else { trip };
        // The gap goes in front. Behind, it would hold up the next strip's load of that element.
        let gap = stride - 1 - fields.iter().map(|it| it.0.at).max().unwrap_or(0);
        let field_at = |at: usize| (at + stride - gap) % stride;
        let picks: Vec<_> = (0..width * stride).map(|at| field_at(at) * width + lane(at / stride)).collect();
        let records = b.shuffle(low, high, &picks);
        if fields.len() == stride {
            Store::build(b, records, base, index);
        } else {
            let is_stored: Vec<_> = (0..width * stride).map(|at| store_of(field_at(at)).is_some().into()).collect();
            let mask = b.constant(b.ir().int_vector_attr(b.ir().bool_type(), &is_stored));
            let start = pointer(b, [base, index], -(gap as i64), ty);
            masked(b, "llvm.intr.masked.store", &[records, start, mask], &[], ty);
        }
    }

    /// Each round interleaves the first half of the fields with the second. In the end, the records stand in a row.
    fn store_far_records(&mut self, b: Builder<'ir>, mut fields: Vec<Value<'ir>>, lowest: Op<'ir>) {
        let (width, count) = (self.width, fields.len());
        for _ in 0..count.ilog2() {
            let zip = |at: usize| {
                let picks = (0..width).map(|lane| at % 2 * width / 2 + lane / 2 + lane % 2 * width);
                b.shuffle(fields[at / 2], fields[(at + count) / 2], &Vec::from_iter(picks))
            };
            fields = (0..count).map(zip).collect();
        }
        for trip in 0..width {
            let [base, index] = address(lowest).expect("a store has an address").map(|it| self.scalar(it, trip));
            let (vector, start) = (fields[self.lane(trip) * count / width], self.lane(trip) * count % width);
            Store::build(b, b.shuffle(vector, vector, &Vec::from_iter(start..start + count)), base, index);
        }
    }
}

/// The first lanes may be switched off and outside the allocation, so the address does not promise to be inside it.
fn pointer<'ir>(b: Builder<'ir>, [base, index]: [Value<'ir>; 2], shift: i64, ty: Type<'ir>) -> Value<'ir> {
    let ir = b.ir();
    let index = b.binary_with(BinaryOp::Add, index, shift);
    let attrs = &[("elem_type", ir.type_attr(ty.element())), ("rawConstantIndices", ir.i32_array_attr(&[i32::MIN]))];
    b.create(NewOp { operands: &[base, index], results: &[base.ty()], attrs, ..NewOp::named("llvm.getelementptr") })
        .result(0)
}

fn masked<'ir>(b: Builder<'ir>, name: &str, operands: &[Value<'ir>], results: &[Type<'ir>], ty: Type<'ir>) -> Op<'ir> {
    let attrs = &[("alignment", b.ir().int_attr(b.ir().int_type(32), element_stride(ty) as i64))];
    b.create(NewOp { operands, results, attrs, ..NewOp::named(name) })
}

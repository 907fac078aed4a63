//! Cuts a `loop.for` into a first, a main and a last part, so that limits on the trip hold in the main one.
//!
//! The cuts are values of the counter, or values that it would take if it went on. They are computed exactly and lie
//! within its type, between the first value and each upper limit. If they cannot be, the main part has no trips.

use lathe_dialects::loops::{For, Yield};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::{enclose, has_early_exit};
use crate::analysis::emit::Emitter;
use crate::analysis::graph::LoopId;
use crate::analysis::interval::Interval;
use crate::analysis::poly::Poly;
use crate::analysis::prover::{Meaning, Prover};
use crate::analysis::test::Test;
use crate::rewrite::replace_all;

/// Where the main part of a loop with a 64-bit counter ends at the latest.
const FAR: i128 = 1 << 55;
/// A limit with a larger constant comes from the range of a type.
const FAR_TRIP: i128 = 1 << 29;

/// What the trips of the main part must meet.
#[derive(Default)]
pub struct Limits {
    /// No trip is before any of these.
    pub starts: Vec<Poly>,
    /// Each trip is before all of these.
    pub ends: Vec<Poly>,
    /// If this fails, the main part has no trips.
    pub test: Test,
}

impl Limits {
    /// Sorts out a test from a prover whose scope is the trips of the loop.
    pub fn new(prover: &mut Prover, id: LoopId, test: &Test) -> Self {
        let trip = prover.atom(Meaning::Trip(id));
        let (bounds, test) = test.separate(&|poly| poly.has(trip));
        let mut limits = Self { test, ..Self::default() };
        for (factor, rest) in bounds.iter().map(|bound| bound.split(trip)) {
            match factor.likely_sign() {
                1 => limits.starts.push(-&prover.quotient(&rest, &factor)),
                _ => limits.ends.push(prover.quotient(&rest, &-&factor) + 1),
            }
        }
        // A limit that is about as far off as the end of a type is cheaper to test than to cut at.
        let far_starts = limits.starts.extract_if(.., |start| start.constant() < -FAR_TRIP);
        far_starts.for_each(|start| limits.test.add(&Test::not_negative(-&start)));
        let far_ends: Vec<_> = limits.ends.extract_if(.., |end| end.constant() > FAR_TRIP).collect();
        if !far_ends.is_empty() {
            let near = limits.ends.first().cloned().unwrap_or_else(|| {
                let nearest = far_ends.iter().map(Poly::constant).min().unwrap_or(FAR);
                (nearest / 2).min(FAR >> 8).into()
            });
            far_ends.iter().for_each(|end| limits.test.add(&Test::not_negative(end - &near)));
            if limits.ends.is_empty() {
                limits.ends.push(near);
            }
        }
        limits
    }

    /// Tests that the main part may begin with the first trip, where it would have begun later.
    pub fn require_start(&mut self) {
        self.starts.drain(..).for_each(|start| self.test.add(&Test::not_negative(-&start)));
    }
}

/// The counter's values at which the main part begins and ends, unless the whole loop does so there.
pub struct Cuts<'ir> {
    start: Option<Value<'ir>>,
    end: Option<Value<'ir>>,
}

impl<'ir> Cuts<'ir> {
    /// Computes the cuts in front of the loop.
    pub fn emit(prover: &mut Prover<'_, 'ir>, counted: For<'ir>, limits: &Limits) -> Self {
        let (b, ty, test) = (Builder::before(counted.op()), counted.from().ty(), counted.test());
        let (sign, rises) = (test.sign().expect("a `loop.for` has an ordered test"), test.is_less());
        let [from, to] = [counted.from(), counted.to()].map(|it| prover.opaque(it, sign).poly);
        let (pace, direction) = (prover.pace(counted), if rises { 1 } else { -1 });
        let needs_last_part = !limits.ends.is_empty() || limits.starts.is_empty() || !test.is_strict();
        // The emitter sees to it that all values are far from the ends of 64 bits.
        let range = Interval::of_type(counted.from(), sign);
        let type_end = if rises { range.most } else { range.least };
        let farthest = (needs_last_part && (type_end.abs() < FAR || limits.ends.is_empty()))
            .then(|| prover.quotient(&((Poly::from(type_end.clamp(-FAR, FAR)) - &from) * direction), &pace.poly));
        let mut emitter = Emitter::new(prover, b);
        emitter.require_test(&limits.test.clone().and(&pace.needs));
        let [earlier, later] = [rises, !rises].map(|is_min| {
            move |x, y| b.binary(if is_min { BinaryOp::Min(Sign::Signed) } else { BinaryOp::Max(Sign::Signed) }, x, y)
        });
        let first = emitter.poly(&from);
        let mut value_at = |trip: &Poly| emitter.poly(&(&from + trip * &pace.poly * direction));
        let start = limits.starts.iter().map(&mut value_at).reduce(later).map(|start| later(start, first));
        let end = limits.ends.iter().chain(&farthest).map(value_at).reduce(earlier).map(|end| later(end, first));
        let start = start.map(|start| earlier(start, end.unwrap_or_else(|| emitter.poly(&to))));
        let (is_exact, otherwise) = (emitter.finish(), if needs_last_part { counted.from() } else { counted.to() });
        let cut = |value| b.select(is_exact, b.resize(sign, value, ty), otherwise);
        Self { start: start.map(cut), end: end.map(cut) }
    }

    /// The cut at which a main part begins that runs to the end.
    pub fn starting_at(start: Value<'ir>) -> Self {
        Self { start: Some(start), end: None }
    }

    /// Makes the loop the main part, and returns the others.
    pub fn apply(&self, counted: For<'ir>) -> Vec<Op<'ir>> {
        let op = counted.op();
        let block = has_early_exit(op).then(|| enclose(op));
        let first = self.start.map(|_| Builder::before(op).copy(op, &mut Mapping::default()));
        let last = self.end.map(|_| Builder::after(op).copy(op, &mut Mapping::default()));
        last.into_iter().for_each(|last| replace_all(&op.results(), &last.results()));
        first.zip(self.start).into_iter().for_each(|(first, start)| hand_over(first, op, start));
        last.zip(self.end).into_iter().for_each(|(last, end)| hand_over(op, last, end));
        if let Some(block) = block {
            Yield::build(Builder::at_end(block.body()), &last.unwrap_or(op).results());
        }
        first.into_iter().chain(last).collect()
    }
}

/// Ends the part `earlier` at `cut`, or where the loop ends, and starts `later` there.
fn hand_over<'ir>(earlier: Op<'ir>, later: Op<'ir>, cut: Value<'ir>) {
    let (b, part) = (Builder::before(earlier), earlier.cast::<For>().expect("a part is a `loop.for`"));
    let (test, to) = (part.test(), part.to());
    let sign = test.sign().expect("a `loop.for` has an ordered test");
    let limit = match (test.is_strict(), test.is_less()) {
        (true, true) => b.binary(BinaryOp::Min(sign), cut, to),
        (true, false) => b.binary(BinaryOp::Max(sign), cut, to),
        // One step past a limit that is before the cut does not wrap.
        (false, rises) => {
            b.select(b.compare(test, cut, to), cut, b.binary_with(BinaryOp::Add, to, if rises { 1 } else { -1 }))
        }
    };
    earlier.set_operand(1, limit);
    earlier.set_attr("test", b.ir().string_attr(Predicate::ordered(sign, test.is_less(), true).keyword()));
    later.set_operands(&[&[cut, later.operand(1), later.operand(2)], &earlier.results()[..]].concat());
}

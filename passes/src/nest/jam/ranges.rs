//! The trips that rows with different bounds or delays have in common.

use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Value};

use crate::nest::strips::trip_type;

/// For each row, the counter's values at which it enters and leaves a fused loop with a step of 1.
pub struct Ranges<'ir> {
    pub starts: Vec<Value<'ir>>,
    pub ends: Vec<Value<'ir>>,
    pub strict: Predicate,
}

impl<'ir> Ranges<'ir> {
    /// Times are computed at twice the width, so nothing wraps. If the rows have no time in common, each does all its trips
    /// in its last part.
    pub fn new(b: Builder<'ir>, inner: For<'ir>, rows: &[Mapping<'ir>], delay: i64) -> Self {
        let (test, ty) = (inner.test(), inner.from().ty());
        let sign = test.sign().expect("a `loop.for` has an ordered test");
        let (wide, direction) =
            (b.ir().int_type(2 * trip_type(inner).bits().unwrap_or(64)), if test.is_less() { 1 } else { -1 });
        let time = |bound| {
            let at = |(row, at): (&Mapping<'ir>, i64)| {
                b.binary_with(BinaryOp::Add, b.resize(sign, row.get(bound), wide), at * delay * direction)
            };
            rows.iter().zip(0..).map(at).collect::<Vec<_>>().into_iter()
        };
        let [latest, earliest] = [test.is_less(), !test.is_less()]
            .map(|it| if it { BinaryOp::Max(Sign::Signed) } else { BinaryOp::Min(Sign::Signed) });
        let start = time(inner.from()).reduce(|x, y| b.binary(latest, x, y)).expect("there are rows");
        // An inclusive loop keeps its last trip for the last part, whose start then fits the type.
        let end = time(inner.to()).reduce(|x, y| b.binary(earliest, x, y)).expect("there are rows");
        let is_shared = b.compare(Predicate::ordered(Sign::Signed, test.is_less(), true), start, end);
        let counters = |time| {
            let own = |(row, at): (&Mapping<'ir>, i64)| {
                let counter = b.binary_with(BinaryOp::Sub, b.resize(sign, time, ty), at * delay * direction);
                b.select(is_shared, counter, row.get(inner.from()))
            };
            rows.iter().zip(0..).map(own).collect()
        };
        Self { starts: counters(start), ends: counters(end), strict: Predicate::ordered(sign, test.is_less(), true) }
    }
}

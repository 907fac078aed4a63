//! The trips that rows with different bounds or delays have in common.

use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Value};

use crate::nest::body::Induction;
use crate::nest::strips::{advance, trip_count, trip_type};

/// For each row, the counter's values at which it enters and leaves a fused loop with a step of 1.
pub struct Ranges<'ir> {
    pub starts: Vec<Value<'ir>>,
    pub ends: Vec<Value<'ir>>,
    /// What each row's counter is above the first row's in the fused loop.
    pub leads: Vec<Value<'ir>>,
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
        let leads = (0..rows.len() as i64).map(|at| b.int(ty, -at * delay * direction)).collect();
        Self {
            starts: counters(start),
            ends: counters(end),
            leads,
            strict: Predicate::ordered(sign, test.is_less(), true),
        }
    }

    /// All rows start together, and go on for as many trips as the shortest has.
    pub fn by_trips(b: Builder<'ir>, inner: For<'ir>, rows: &[Mapping<'ir>]) -> Self {
        let (test, step) = (inner.test(), b.int(inner.step().ty(), 1));
        let counts = rows.iter().map(|row| trip_count(b, inner, [row.get(inner.from()), row.get(inner.to()), step]));
        let shared = counts.reduce(|x, y| b.binary(BinaryOp::Min(Sign::Unsigned), x, y)).expect("there are rows");
        let starts: Vec<_> = rows.iter().map(|row| row.get(inner.from())).collect();
        let ends = starts.iter().map(|&first| advance(b, Induction { first, step, rises: test.is_less() }, shared));
        let (ends, leads) = (ends.collect(), starts.iter().map(|&it| b.sub(it, starts[0])).collect());
        let strict = Predicate::ordered(test.sign().expect("a `loop.for` has an ordered test"), test.is_less(), true);
        Self { starts, ends, leads, strict }
    }
}

//! The exit test of a `loop.for`, whose counter must not wrap.
//!
//! The loop's own test will do if the value after the last trip fits the type. Otherwise the loop tests, before it steps,
//! whether there is another trip. Let `span = |to - from|`, which fits the type as unsigned once the first test has
//! passed, and let `reach` be `step` for a strict test and `step - 1` for an inclusive one. Another trip follows iff the
//! counter is more than `reach` away from `to`: iff it is strictly before `limit = to ∓ min(span, reach)`. That limit is
//! between `from` and `to`, so nothing overflows.

use lathe_dialects::arith::promise_no_wrap;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Value};

use crate::Settings;

/// How the CFG of a `loop.for` finds its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitTest {
    /// The header compares the counter with `to`.
    Header,
    /// The latch compares the counter, before it steps, with [`Counter::limit`].
    Limit,
    /// The latch counts down from [`Counter::trips`].
    Countdown,
}

/// The counter of a `loop.for`.
pub struct Counter<'ir> {
    of: For<'ir>,
    sign: Sign,
    bits: u32,
    step: Option<i128>,
}

impl<'ir> Counter<'ir> {
    pub fn new(of: For<'ir>) -> Self {
        let sign = of.test().sign().expect("a `loop.for` has an ordered test");
        let bits = of.from().ty().int_bits().expect("a counter is an integer");
        Self { of, sign, bits, step: constant_int(of.step()).map(|step| Sign::Unsigned.wrap(step.into(), bits)) }
    }

    pub fn exit_test(&self, settings: &Settings) -> ExitTest {
        // LLVM forgets that a subtraction is `nuw`, and then cannot count the trips of a falling stride.
        let is_uncountable = self.sign == Sign::Unsigned && !self.rises() && self.step.is_some_and(|step| step > 1);
        if settings.hardware_loops && self.step.is_some() {
            ExitTest::Countdown
        } else if self.last_step_fits() {
            ExitTest::Header
        } else if is_uncountable {
            ExitTest::Countdown
        } else {
            ExitTest::Limit
        }
    }

    fn rises(&self) -> bool {
        self.of.test().is_less()
    }

    /// Whether the first value that fails the test is within the type.
    fn last_step_fits(&self) -> bool {
        let Some(past_to) = self.step.map(|step| step - i128::from(self.of.test().is_strict())) else { return false };
        past_to == 0
            || constant_int(self.of.to()).is_some_and(|to| {
                let (to, (least, greatest)) = (self.sign.wrap(to.into(), self.bits), self.sign.range(self.bits));
                if self.rises() { to + past_to <= greatest } else { to - past_to >= least }
            })
    }

    /// The value after `current`. It is poison where it would wrap, and no trip then uses it.
    pub fn next(&self, b: Builder<'ir>, current: Value<'ir>) -> Value<'ir> {
        let next = b.binary(if self.rises() { BinaryOp::Add } else { BinaryOp::Sub }, current, self.of.step());
        // `nsw` reads the step as signed, which a large one is not.
        let is_small = self.step.is_some_and(|step| step <= Sign::Signed.range(self.bits).1);
        if let Some(op) = next.op().filter(|_| self.sign == Sign::Unsigned || is_small) {
            promise_no_wrap(op, self.sign);
        }
        next
    }

    fn span(&self, b: Builder<'ir>) -> Value<'ir> {
        if self.rises() { b.sub(self.of.to(), self.of.from()) } else { b.sub(self.of.from(), self.of.to()) }
    }

    /// For a loop that runs: the value that the counter is strictly before in all trips but the last.
    pub fn limit(&self, b: Builder<'ir>) -> Value<'ir> {
        let (to, step) = (self.of.to(), self.of.step());
        let reach = match self.step {
            _ if self.of.test().is_strict() => step,
            Some(1) => return to,
            _ => b.binary_with(BinaryOp::Sub, step, 1),
        };
        let margin = b.binary(BinaryOp::Min(Sign::Unsigned), self.span(b), reach);
        if self.rises() { b.sub(to, margin) } else { b.add(to, margin) }
    }

    /// Whether `current` is strictly before `limit`.
    pub fn is_before(&self, b: Builder<'ir>, current: Value<'ir>, limit: Value<'ir>) -> Value<'ir> {
        b.compare(Predicate::ordered(self.sign, self.rises(), true), current, limit)
    }

    /// For a loop that runs: its number of trips. That wraps to 0 for a whole type, which a countdown takes in its stride.
    pub fn trips(&self, b: Builder<'ir>) -> Value<'ir> {
        let span = self.span(b);
        let covered = if self.of.test().is_strict() { b.binary_with(BinaryOp::Sub, span, 1) } else { span };
        b.binary_with(BinaryOp::Add, b.binary(BinaryOp::Div(Sign::Unsigned), covered, self.of.step()), 1)
    }
}

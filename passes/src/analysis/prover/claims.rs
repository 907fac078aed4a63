//! Proves the conditions of guards and branches.

use lathe_dialects::interfaces::{Condition, IntOp, constant_int, int_op};
use lathe_dialects::{BinaryOp, Predicate, Sign};
use lathe_ir::Value;

use super::{Known, Prover};
use crate::analysis::flow::{Claim, Point, Source, claims};
use crate::analysis::interval::Interval;
use crate::analysis::test::Test;

impl<'ir> Prover<'_, 'ir> {
    /// The test under which `condition` holds at a point.
    pub fn prove_condition(&mut self, condition: &Condition<'ir>, at: Point) -> Option<Test> {
        claims(condition).into_iter().try_fold(Test::default(), |test, it| Some(test.and(&self.prove_claim(it, at)?)))
    }

    /// The test under which `known` is right and not negative.
    pub fn prove_known(&mut self, known: &Known, at: Point) -> Option<Test> {
        Some(self.prove(&known.poly, at)?.and(&known.needs))
    }

    /// The test under which `claim` holds at a point.
    pub fn prove_claim(&mut self, claim: Claim<'ir>, at: Point) -> Option<Test> {
        let has_passed = |link| match &self.flow.link(link).source {
            Source::Branch(claims) | Source::Guard(claims) => claims.contains(&claim),
            _ => false,
        };
        if self.flow.window(at).any(has_passed) {
            return Some(Test::default());
        }
        match claim {
            Claim::Compare(_, a, _) | Claim::Fits(_, _, a, _) | Claim::Divides(_, a, _)
                if a.ty().int_bits().is_none_or(|bits| bits > 64) =>
            {
                None
            }
            Claim::Compare(predicate @ (Predicate::Eq | Predicate::Ne), a, b) => {
                let sign = self.natural_sign(if constant_int(a).is_some() { b } else { a });
                let gap = self.reading(a, sign, at).minus(&self.reading(b, sign, at));
                match predicate {
                    Predicate::Ne => self.prove_not_zero(gap, at),
                    _ => Some(self.prove_known(&gap, at)?.and(&self.prove(&-&gap.poly, at)?)),
                }
            }
            Claim::Compare(predicate, a, b) => {
                let (low, high) = if predicate.is_less() { (a, b) } else { (b, a) };
                let sign = predicate.sign()?;
                let gap = self.reading(high, sign, at).minus(&self.reading(low, sign, at));
                self.prove_known(&gap.map(|gap| gap - i128::from(predicate.is_strict())), at)
            }
            Claim::Fits(op, sign, a, b) => {
                let exact = self.arithmetic(op, a, b, |prover, it| prover.reading(it, sign, at))?;
                Some(self.within(&exact.poly, Interval::of_type(a, sign), at)?.and(&exact.needs))
            }
            Claim::Divides(sign, a, b) => {
                let divisor = self.reading(b, sign, at);
                if let Some(positive) = self.prove_known(&divisor.clone().map(|it| it - 1), at) {
                    return Some(positive);
                }
                let above_least = self.reading(a, sign, at).map(|it| it - Interval::of_type(a, sign).least - 1);
                let fits = self.prove_not_zero(divisor.clone().map(|it| it + 1), at);
                let fits = fits.or_else(|| self.prove_known(&above_least, at)).filter(|_| sign == Sign::Signed)?;
                Some(fits.and(&self.prove_not_zero(divisor, at)?))
            }
            Claim::Is(value, truth) => self.prove_either(value, truth, at),
        }
    }

    fn prove_not_zero(&mut self, known: Known, at: Point) -> Option<Test> {
        let sides = [known.clone().map(|it| it - 1), known.map(|it| -&it - 1)];
        Test::any(sides.iter().filter_map(|side| self.prove_known(side, at)).collect::<Vec<_>>())
    }

    /// An `or` that is true, or an `and` that is false.
    fn prove_either(&mut self, value: Value<'ir>, truth: bool, at: Point) -> Option<Test> {
        /// Both operands are searched, so this bounds the work.
        const DEEPEST: u32 = 4;
        let either = if truth { BinaryOp::Or } else { BinaryOp::And };
        let IntOp::Binary(op, a, b) = int_op(value).filter(|_| self.nesting < DEEPEST)? else { return None };
        let parts = [a, b].into_iter().filter(|_| op == either);
        let choices = parts.filter_map(|part| self.deeper(|it| it.prove_condition(&Condition::Is(part, truth), at)));
        Test::any(choices.collect::<Vec<_>>())
    }
}

//! Index-set splitting: gives the trips at the ends of a loop, where a clamp, a `%` or a test on the counter acts, to
//! copies of the loop. The trips between them then run without it.
//!
//! Which way a choice goes in the interior is a guess, from what would hold in the middle of a long loop. The limits
//! that make it true are computed exactly, so a wrong guess only costs time.

use lathe_dialects::interfaces::{IntOp, constant_int, guard, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Op, Value};

use super::BUDGET;
use super::body::{Variance, children, constant_step, constant_trips, is_innermost, is_plain, is_plain_nest};
use crate::PassContext;
use crate::analysis::flow::{Claim, Flow};
use crate::analysis::poly::{Atom, Poly};
use crate::analysis::prover::{Meaning, Prover, Scope};
use crate::analysis::test::Test;
use crate::rewrite::{Matched, Refusal};
use crate::structured::{Cuts, Limits, mark_fallback, mark_tuned};

/// The size of the loop in which guesses are made. Other values are taken to be 1.
const LONG: i128 = 1 << 16;

/// What an op gives in the interior.
enum Outcome {
    Truth(bool),
    Operand(usize),
    /// The dividend, less this many divisors.
    Reduced(i64),
}

pub fn rewrite<'ir>(counted: For<'ir>, _: &mut PassContext) -> Result<String, Refusal> {
    let op = counted.op();
    let ops = op.walk();
    let mut choices: Vec<_> = ops.iter().copied().filter(|&it| is_choice(it)).collect();
    (!choices.is_empty() && constant_step(counted).is_some() && constant_trips(counted).is_none_or(|it| it >= 16))
        .matched()?;
    let loads = ops.iter().filter(|it| it.effects().reads() && it.region_count() == 0).flat_map(|it| it.results());
    let (varying, data) = (Variance::new(counted), Variance::from_seeds(counted, loads));
    choices.retain(|it| varying.has(it.result(0)) && !data.has(it.result(0)));
    // Only a loop whose inner loops are sums is vectorised. Further out, a choice costs next to nothing.
    let are_sums = children(counted).into_iter().all(|it| it.op().result_count() > 0);
    // So does one that the inner loops take nothing from, and they would run slowly in the borders.
    let chosen = Variance::from_seeds(counted, choices.iter().map(|it| it.result(0)));
    let is_chosen = |it: &For<'ir>| {
        it.op().walk().into_iter().any(|op| chosen.has_any(&op.operands())) || it.op().parent() != Some(op)
    };
    let are_sums = are_sums && (is_innermost(counted) || children(counted).iter().any(is_chosen));
    // A sum must keep its bounds, for the loop around it to be vectorised.
    let is_inner_sum = op.result_count() > 0 && op.parent().and_then(|it| it.cast::<For>()).is_some_and(is_plain_nest);
    (!choices.is_empty()
        && are_sums
        && !is_inner_sum
        && ops.len() <= BUDGET
        && ops.iter().all(|&it| is_plain(it) || guard(it).is_some()))
    .matched()?;

    let flow = Flow::of_nest(op);
    let id = flow.loop_of_op(op).matched()?;
    let mut prover = Prover::new(&flow, Scope::Trips(id));
    let mut guess =
        Guess { trip: prover.atom(Meaning::Trip(id)), long: prover.trip_count(counted).poly, prover: &mut prover };
    let (mut test, mut outcomes) = (Test::default(), Vec::new());
    for choice in choices {
        if let Some((needs, outcome)) = guess.settle(choice) {
            test.add(&needs);
            outcomes.push((choice, outcome));
        }
    }
    let limits = Limits::new(&mut prover, id, &test);
    (!outcomes.is_empty() && limits.starts.len() + limits.ends.len() > 0).matched()?;
    // Unless the borders are known to be short, they may be where the time goes.
    let count = prover.trip_count(counted).poly;
    let mut lengths = limits.starts.iter().cloned().chain(limits.ends.iter().map(|end| &count - end));
    let are_short = lengths.all(|it| it.as_constant().is_some_and(|it| it <= 16));
    for border in Cuts::emit(&mut prover, counted, &limits).apply(counted) {
        mark_fallback(border);
        if are_short {
            mark_tuned(border);
        }
    }
    for (choice, outcome) in &outcomes {
        let b = Builder::before(*choice);
        let value = match *outcome {
            Outcome::Truth(truth) => b.bool(truth),
            Outcome::Operand(at) => choice.operand(at),
            Outcome::Reduced(times) => b.sub(choice.operand(0), b.binary_with(BinaryOp::Mul, choice.operand(1), times)),
        };
        choice.replace(&[value]);
    }
    Ok("its borders run apart, so that its interior has no clamps, remainders or tests of the counter".to_owned())
}

fn is_choice(op: Op) -> bool {
    op.operand_count() == 2
        && op.result_count() == 1
        && matches!(
            int_op(op.result(0)),
            Some(IntOp::Compare(..) | IntOp::Binary(BinaryOp::Min(_) | BinaryOp::Max(_) | BinaryOp::Rem(_), ..))
        )
}

struct Guess<'p, 'a, 'ir> {
    prover: &'p mut Prover<'a, 'ir>,
    trip: Atom,
    /// The atoms of this are as large as the loop is long.
    long: Poly,
}

impl<'ir> Guess<'_, '_, 'ir> {
    fn settle(&mut self, choice: Op<'ir>) -> Option<(Test, Outcome)> {
        let (a, b) = (choice.operand(0), choice.operand(1));
        let options = match int_op(choice.result(0))? {
            IntOp::Compare(predicate @ (Predicate::Eq | Predicate::Ne), ..) => {
                let sign = self.prover.natural_sign(a);
                [true, false].map(|is_less| {
                    (Predicate::ordered(sign, is_less, true), Outcome::Truth(predicate == Predicate::Ne))
                })
            }
            IntOp::Compare(predicate, ..) => {
                [(predicate, Outcome::Truth(true)), (predicate.negated(), Outcome::Truth(false))]
            }
            IntOp::Binary(op @ (BinaryOp::Min(sign) | BinaryOp::Max(sign)), ..) => [0, 1].map(|at| {
                (Predicate::ordered(sign, (op == BinaryOp::Min(sign)) == (at == 0), false), Outcome::Operand(at))
            }),
            IntOp::Binary(BinaryOp::Rem(sign), ..) => return self.remainder(choice, sign),
            _ => return None,
        };
        let at = self.prover.flow.spot(choice)?.point;
        let limit = [b, a].into_iter().find(|&it| {
            constant_int(it).is_none() && self.prover.scope().is_some_and(|id| self.prover.is_invariant(it, id))
        });
        let is_offset = |it: Value<'ir>| it.op().is_some();
        let limit = limit
            .filter(|&it| is_offset(if it == a { b } else { a }))
            .map(|it| self.prover.form(it).poly)
            .unwrap_or_default();
        options.into_iter().find_map(|(predicate, outcome)| {
            let test = self.prover.prove_claim(Claim::Compare(predicate, a, b), at)?;
            self.is_likely(&test, &limit).then_some((test, outcome))
        })
    }

    fn remainder(&mut self, choice: Op<'ir>, sign: Sign) -> Option<(Test, Outcome)> {
        let at = self.prover.flow.spot(choice)?.point;
        let [a, b] = [0, 1].map(|operand| self.prover.reading(choice.operand(operand), sign, at));
        (0..=1).filter(|_| !b.poly.terms().is_empty() || b.poly.constant() >= 16).find_map(|times| {
            let rest = a.clone().with(&b, |a, b| a - b * times);
            let below = b.clone().minus(&rest).map(|it| it - 1);
            let test = self.prover.prove_known(&rest, at)?.and(&self.prover.prove_known(&below, at)?);
            self.is_likely(&test, &Poly::default()).then_some((test, Outcome::Reduced(times as i64)))
        })
    }

    /// Whether `test` passes both early and late in a long loop. `limit` is long too, unless the test has the loop's own.
    fn is_likely(&self, test: &Test, limit: &Poly) -> bool {
        let is_own = |atom| self.grows_with(&self.long, atom);
        let limits_length = |poly: &Poly| poly.constant() <= 16 && poly.atoms().all(is_own);
        let (bounds, _) = test.separate(&|poly| poly.has(self.trip) || limits_length(poly));
        let length = self.value(&self.long, &|atom| if is_own(atom) { LONG } else { 1 });
        bounds.iter().all(|bound| {
            let is_long = |atom| is_own(atom) || (!bound.atoms().any(is_own) && self.grows_with(limit, atom));
            [length / 4, length * 3 / 4].into_iter().all(|trip| {
                self.value(bound, &|atom| {
                    if atom == self.trip {
                        trip
                    } else if is_long(atom) {
                        LONG
                    } else {
                        1
                    }
                }) >= 0
            })
        })
    }

    fn grows_with(&self, poly: &Poly, atom: Atom) -> bool {
        poly.atoms().filter(|&it| poly.split(it).0.likely_sign() > 0).any(|it| match self.prover.meaning(it) {
            Meaning::Quotient(dividend, _) => it == atom || self.grows_with(dividend, atom),
            _ => it == atom,
        })
    }

    fn value(&self, poly: &Poly, of: &impl Fn(Atom) -> i128) -> i128 {
        let value = |atom| match self.prover.meaning(atom) {
            Meaning::Quotient(dividend, divisor) => self.value(dividend, of).div_euclid(self.value(divisor, of).max(1)),
            _ => of(atom),
        };
        poly.substitute(|atom| Some(value(atom).into())).constant()
    }
}

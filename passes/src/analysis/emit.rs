//! Turns polynomials and tests into ops before a loop.
//!
//! Polynomials are exact, and ops wrap. So the ops compute in 64 bits, and each operand that could make one of them
//! overflow is *restricted*: the test fails unless it is small. Nothing here traps, whatever the values are.

use std::collections::BTreeMap;

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign, arith, mem};
use lathe_ir::{Builder, Mapping, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::interval::Interval;
use super::poly::{Atom, Monomial, Poly};
use super::prover::{Meaning, Prover};
use super::test::{Clause, Test};

/// A size of memory is below two to this power.
const SIZE_BITS: u32 = 56;
/// So is each factor of a product.
const FACTOR_BITS: u32 = 29;
/// So is every sum that is computed.
const SUM_BITS: u32 = 62;

/// An `i64` with its range, which holds if the restrictions do.
struct Number<'ir> {
    value: Value<'ir>,
    range: Interval,
    restricted_to: Option<u32>,
}

/// Emits code at one point before the scope of a prover.
pub struct Emitter<'p, 'a, 'ir> {
    prover: &'p Prover<'a, 'ir>,
    b: Builder<'ir>,
    wide: Type<'ir>,
    numbers: Vec<Number<'ir>>,
    monomials: FxHashMap<Monomial, usize>,
    copies: Mapping<'ir>,
    /// The `i1`s that must be true, beside the restrictions, for the results to mean anything.
    conditions: Vec<Value<'ir>>,
}

impl<'p, 'a, 'ir> Emitter<'p, 'a, 'ir> {
    /// `b` must be where all is defined that is defined before the prover's scope.
    pub fn new(prover: &'p Prover<'a, 'ir>, b: Builder<'ir>) -> Self {
        let (wide, monomials, copies) = (b.ir().int_type(64), FxHashMap::default(), Mapping::default());
        Self { prover, b, wide, numbers: Vec::new(), monomials, copies, conditions: Vec::new() }
    }

    /// Adds a condition to what [`Self::finish`] gives.
    pub fn require(&mut self, condition: Value<'ir>) {
        self.conditions.push(condition);
    }

    /// Adds a test to what [`Self::finish`] gives.
    pub fn require_test(&mut self, test: &Test) {
        let passes = self.test(test);
        self.conditions.extend(passes);
    }

    /// An `i1` that is true only if all that was required holds and all that was emitted is exact.
    pub fn finish(mut self) -> Value<'ir> {
        let b = self.b;
        let mut by_width: BTreeMap<u32, Value> = BTreeMap::new();
        for number in &self.numbers {
            let (bits, value) = match number.restricted_to {
                None => continue,
                Some(bits) if number.range.least >= 0 => (bits, number.value),
                Some(bits) => (bits + 1, b.binary_with(BinaryOp::Add, number.value, 1 << bits)),
            };
            by_width.entry(bits).and_modify(|others| *others = b.or(*others, value)).or_insert(value);
        }
        let are_small = by_width.into_iter().map(|(bits, value)| b.compare_with(Predicate::Ult, value, 1 << bits));
        self.conditions.splice(0..0, are_small);
        self.conditions.into_iter().reduce(|all, it| b.and(all, it)).unwrap_or_else(|| b.bool(true))
    }

    /// `None` stands for true.
    fn test(&mut self, test: &Test) -> Option<Value<'ir>> {
        let b = self.b;
        let (mut conditions, mut signs) = (Vec::new(), Vec::new());
        for clause in test.clauses() {
            match clause {
                Clause::NotNegative(poly) => match self.comparison(poly) {
                    Some(comparison) => conditions.push(comparison),
                    None => signs.extend(self.sign_of(poly)),
                },
                Clause::Any(choices) => {
                    let choices: Option<Vec<_>> = choices.iter().map(|choice| self.test(choice)).collect();
                    conditions.extend(choices.and_then(|all| all.into_iter().reduce(|any, it| b.or(any, it))));
                }
            }
        }
        let signs = signs.into_iter().reduce(|any, it| b.or(any, it));
        conditions.extend(signs.map(|signs| b.compare_with(Predicate::Sge, signs, 0)));
        conditions.into_iter().reduce(|all, it| b.and(all, it))
    }

    /// `a <= b` and `a < b` on values of one type need no arithmetic.
    fn comparison(&mut self, poly: &Poly) -> Option<Value<'ir>> {
        let (&[first, second], -1..=0) = (poly.terms(), poly.constant()) else { return None };
        let value = |coefficient| {
            let (monomial, _) = [first, second].into_iter().find(|it| it.1 == coefficient && it.0.degree() == 1)?;
            let &Meaning::Value(value, sign) = self.prover.meaning(monomial.atoms().next()?) else { return None };
            Some((value, sign))
        };
        let ((low, sign), (high, other)) = (value(-1)?, value(1)?);
        let predicate = Predicate::ordered(sign, true, poly.constant() < 0);
        (sign == other && low.ty() == high.ty()).then(|| self.b.compare(predicate, self.value(low), self.value(high)))
    }

    /// An `i64` that is negative if `poly` is, or `None` if the restrictions see to it that it is not.
    fn sign_of(&mut self, poly: &Poly) -> Option<Value<'ir>> {
        let capped = poly - (poly.constant() - (1 << SUM_BITS) + 1).max(0);
        if term_bits(&capped).is_none() {
            return Some(self.b.int(self.wide, -1));
        }
        let number = self.sum(&capped);
        (self.numbers[number].range.least < 0).then(|| self.numbers[number].value)
    }

    /// The value of `poly` as an `i64` whose magnitude is below 2^63.
    pub fn poly(&mut self, poly: &Poly) -> Value<'ir> {
        let number = self.sum(poly);
        self.numbers[number].value
    }

    fn number(&mut self, value: Value<'ir>, range: Interval) -> usize {
        self.numbers.push(Number { value, range, restricted_to: None });
        self.numbers.len() - 1
    }

    fn restrict(&mut self, number: usize, bits: u32) -> (Value<'ir>, Interval) {
        let (number, limit) = (&mut self.numbers[number], Interval::new(-(1 << bits), (1 << bits) - 1));
        if !limit.contains(number.range) {
            let least = if number.range.least >= 0 { 0 } else { limit.least };
            (number.range, number.restricted_to) = (Interval::new(least, limit.most), Some(bits));
        }
        (number.value, number.range)
    }

    fn sum(&mut self, poly: &Poly) -> usize {
        let b = self.b;
        let Some(bits_each) = term_bits(poly) else {
            self.require(b.bool(false));
            return self.number(b.int(self.wide, 0), Interval::point(0));
        };
        let (mut sum, mut range) = (None, Interval::point(poly.constant()));
        let (added, subtracted): (Vec<_>, Vec<_>) = poly.terms().iter().partition(|term| term.1 > 0);
        for &(monomial, coefficient) in added.into_iter().chain(subtracted) {
            let number = self.monomial(monomial);
            let (value, own) = self.restrict(number, bits_each - bits(coefficient));
            range = range.plus(own.times(Interval::point(coefficient)));
            let times =
                |factor: i128| if factor == 1 { value } else { b.binary_with(BinaryOp::Mul, value, factor as i64) };
            sum = Some(match sum {
                None => times(coefficient),
                Some(sum) if coefficient > 0 => b.add(sum, times(coefficient)),
                Some(sum) => b.sub(sum, times(-coefficient)),
            });
        }
        let value = match sum {
            None => b.int(self.wide, poly.constant() as i64),
            Some(sum) if poly.constant() == 0 => sum,
            Some(sum) => b.binary_with(BinaryOp::Add, sum, poly.constant() as i64),
        };
        self.number(value, range)
    }

    fn monomial(&mut self, monomial: Monomial) -> usize {
        if let Some(&number) = self.monomials.get(&monomial) {
            return number;
        }
        let atom = monomial.atoms().next().expect("constants are no terms");
        let number = match monomial.without(atom).filter(|rest| rest.degree() > 0) {
            None => self.atom(atom),
            Some(rest) => {
                let factors = [Poly::from(atom).terms()[0].0, rest].map(|factor| self.monomial(factor));
                let [(a, a_range), (c, c_range)] = factors.map(|factor| self.restrict(factor, FACTOR_BITS));
                self.number(self.b.mul(a, c), a_range.times(c_range))
            }
        };
        self.monomials.insert(monomial, number);
        number
    }

    fn atom(&mut self, atom: Atom) -> usize {
        let b = self.b;
        let (value, range) = match self.prover.meaning(atom) {
            &Meaning::Value(value, sign) => {
                (b.resize(sign, self.value(value), self.wide), self.prover.atom_range(atom))
            }
            &Meaning::Address(pointer) => {
                (b.value("llvm.ptrtoint", &[self.value(pointer)], self.wide), self.prover.atom_range(atom))
            }
            Meaning::Quotient(dividend, divisor) => self.quotient(dividend, divisor),
            Meaning::ShortestRow { base, count, first, last } => {
                (self.shortest_row(*base, *count, first, last), Interval::new(0, (1 << SIZE_BITS) - 1))
            }
            other => unreachable!("{other:?} has no value before the loop"),
        };
        let number = self.number(value, range);
        self.restrict(number, SIZE_BITS);
        number
    }

    fn quotient(&mut self, dividend: &Poly, divisor: &Poly) -> (Value<'ir>, Interval) {
        let (b, number) = (self.b, self.sum(dividend));
        let Number { value, range, .. } = self.numbers[number];
        let range = range.union(Interval::point(0));
        let divisor = match divisor.as_constant() {
            Some(constant) if constant.count_ones() == 1 && constant < 1 << SUM_BITS => {
                return (b.binary_with(BinaryOp::Shr(Sign::Signed), value, constant.trailing_zeros().into()), range);
            }
            _ => b.binary_with(BinaryOp::Max(Sign::Signed), self.poly(divisor), 1),
        };
        // For a negative `x`, `x / d` rounded down is `!(!x / d)`.
        let flip = b.binary_with(BinaryOp::Shr(Sign::Signed), value, 63);
        let magnitude = b.binary(BinaryOp::Div(Sign::Unsigned), b.binary(BinaryOp::Xor, value, flip), divisor);
        (b.binary(BinaryOp::Xor, magnitude, flip), range)
    }

    fn shortest_row(&mut self, base: Value<'ir>, count: Value<'ir>, first: &Poly, last: &Poly) -> Value<'ir> {
        let (b, base, count) = (self.b, self.value(base), self.value(count));
        let [from, to] = [self.poly(first), self.poly(&(last + 1))].map(|end| {
            let end = b.binary_with(BinaryOp::Max(Sign::Signed), end, 0);
            let end = b.binary(BinaryOp::Min(Sign::Unsigned), end, b.resize(Sign::Unsigned, count, self.wide));
            b.resize(Sign::Unsigned, end, count.ty())
        });
        let longest = Sign::Signed.range(b.ir().context().index_bits().min(SIZE_BITS)).1;
        let scan = For::create(b, from, Predicate::Ult, to, b.size(1), &[b.size(longest as i64)]);
        lathe_dialects::hints::Hint::Tuned.put_on(scan.op());
        let inside = Builder::at_end(scan.body());
        let len = mem::Row::build(inside, base, scan.counter(), count).len();
        Yield::build(inside, &[inside.binary(BinaryOp::Min(Sign::Unsigned), scan.carried()[0], len)]);
        b.resize(Sign::Unsigned, scan.op().result(0), self.wide)
    }

    /// A value that the scope does not change, computed here if the scope computes it.
    pub fn value(&mut self, value: Value<'ir>) -> Value<'ir> {
        if let Some(copy) = self.copies.find(value) {
            return copy;
        }
        let (b, flow) = (self.b, self.prover.flow);
        match value.op().filter(|_| self.prover.scope().is_some_and(|scope| !flow.precedes(value, scope))) {
            Some(op) => self.speculate(op),
            None if matches!(int_op(value), Some(IntOp::Constant(_))) => {}
            // What the loop never looks at may be poison, and a branch on the test would then be undefined.
            None => self.copies.map(value, b.freeze(value)),
        }
        self.copies.get(value)
    }

    /// Where the original op would have run, the copy gives the same. Elsewhere it gives anything.
    fn speculate(&mut self, op: Op<'ir>) {
        let b = self.b;
        let operands: Vec<_> = op.operands().into_iter().map(|operand| self.value(operand)).collect();
        if op.is::<mem::Row>() {
            let exists = If::create(b, b.compare(Predicate::Ult, operands[1], operands[2]), &op.result_types());
            let (inside, outside) = (Builder::at_end(exists.then_block()), Builder::at_end(exists.else_block()));
            let copy = mem::Row::build(inside, operands[0], operands[1], operands[2]);
            Yield::build(inside, &copy.op().results());
            Yield::build(outside, &[outside.null(), outside.size(0)]);
            return self.copies.map_all(&op.results(), &exists.op().results());
        }
        let result = match (op.result_count() == 1 && op.operand_count() == 2).then(|| int_op(op.result(0))).flatten() {
            Some(IntOp::Binary(division @ (BinaryOp::Div(sign) | BinaryOp::Rem(sign)), ..)) => {
                let divisor = b.binary_with(BinaryOp::Max(sign), operands[1], 1);
                if sign == Sign::Signed {
                    self.require(b.compare_with(Predicate::Sge, operands[1], 0));
                }
                b.binary(division, operands[0], divisor)
            }
            // A shift by too much gives poison.
            Some(IntOp::Binary(shift @ (BinaryOp::Shl | BinaryOp::Shr(_)), a, _)) => {
                let most = i64::from(a.ty().int_bits().unwrap_or(64)) - 1;
                b.binary(shift, operands[0], b.binary_with(BinaryOp::Min(Sign::Unsigned), operands[1], most))
            }
            Some(IntOp::Binary(binary, ..)) => b.binary(binary, operands[0], operands[1]),
            _ => {
                let copy = b.copy(op, &mut self.copies);
                arith::allow_wrap(copy);
                let frozen: Vec<_> = copy.results().into_iter().map(|it| b.freeze(it)).collect();
                return self.copies.map_all(&op.results(), &frozen);
            }
        };
        self.copies.map(op.result(0), result);
    }
}

/// The bits that the magnitude of a number other than 0 needs, as a factor.
fn bits(value: i128) -> u32 {
    128 - (value.unsigned_abs() - 1).leading_zeros()
}

/// The bits that each term of `poly` may have for the sum to fit, unless its constants are too large for that.
fn term_bits(poly: &Poly) -> Option<u32> {
    let each = SUM_BITS - bits(poly.terms().len().max(1) as i128);
    let fits = poly.constant().abs() < 1 << SUM_BITS && poly.terms().iter().all(|term| bits(term.1) < each);
    (fits && !poly.is_lost()).then_some(each)
}

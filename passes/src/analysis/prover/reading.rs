//! Reads integers as polynomials.
//!
//! The *form* of a value has the same low bits as the value, whatever wraps on the way. Its *reading* is the value
//! itself. The form is the reading wherever it is shown to lie in the range of the type.

use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::{BinaryOp, Sign, arith};
use lathe_ir::Value;

use super::atoms::counted_by;
use super::{Known, Meaning, Prover};
use crate::analysis::flow::Point;
use crate::analysis::interval::Interval;
use crate::analysis::poly::Poly;
use crate::analysis::test::Test;

/// Deeper expressions are not looked into.
const DEEPEST: u32 = 48;

impl<'ir> Prover<'_, 'ir> {
    /// The value itself, read as `sign`, at a point where it is defined.
    pub fn reading(&mut self, value: Value<'ir>, sign: Sign, at: Point) -> Known {
        let key = (value, sign, at, self.may_test);
        if let Some(known) = self.readings.get(&key) {
            return known.clone();
        }
        let opaque = self.opaque(value, sign);
        let defined_at = self.point_of(value);
        let earlier = (defined_at != at && !self.may_test).then(|| self.reading(value, sign, defined_at));
        let known = earlier.filter(|it| it.poly != opaque.poly).or_else(|| {
            self.readings.insert(key, opaque.clone());
            self.deeper(|prover| prover.look_into(value, sign, at))
        });
        let known = known.filter(|it| !it.poly.is_lost()).unwrap_or(opaque);
        self.readings.insert(key, known.clone());
        known
    }

    /// A polynomial with the same low bits as `value`.
    pub fn form(&mut self, value: Value<'ir>) -> Known {
        let key = (value, self.may_test);
        if let Some(known) = self.forms.get(&key) {
            return known.clone();
        }
        let known = self.deeper(|prover| prover.compound_form(value)).filter(|it| !it.poly.is_lost());
        let known = known.unwrap_or_else(|| {
            let sign = self.natural_sign(value);
            self.opaque(value, sign)
        });
        self.forms.insert(key, known.clone());
        known
    }

    /// The test under which `poly` lies in `range`, a range of a type.
    pub fn within(&mut self, poly: &Poly, range: Interval, at: Point) -> Option<Test> {
        let below = self.prove_limit(&(-poly + range.most), at)?;
        let above =
            if range.least == 0 { self.prove_quickly(poly, at) } else { self.prove_limit(&(poly - range.least), at) };
        Some(above?.and(&below))
    }

    /// What is known where `value` is defined.
    pub fn point_of(&self, value: Value<'ir>) -> Point {
        self.flow.definition(value).map_or(Point::ENTRY, |spot| spot.point)
    }

    /// The reading of `value` where it is defined.
    pub fn defined(&mut self, value: Value<'ir>, sign: Sign) -> Known {
        self.reading(value, sign, self.point_of(value))
    }

    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.nesting += 1;
        let result = (self.nesting < DEEPEST).then(|| work(self)).flatten();
        self.nesting -= 1;
        result
    }

    /// `value` as a constant or an atom, without a look at how it is computed.
    pub fn opaque(&mut self, value: Value<'ir>, sign: Sign) -> Known {
        match (constant_int(value), value.ty().int_bits()) {
            (Some(constant), Some(bits)) => sign.wrap(constant.into(), bits).into(),
            _ => self.atom(Meaning::Value(value, sign)).into(),
        }
    }

    fn look_into(&mut self, value: Value<'ir>, sign: Sign, at: Point) -> Option<Known> {
        if constant_int(value).is_some() {
            return None;
        }
        let is_exact = match int_op(value) {
            Some(IntOp::Binary(..)) if value.op().is_some_and(|op| arith::promises(op, sign)) => {
                return self.exact_result(value, sign);
            }
            Some(IntOp::Extend(read, _)) => read == sign,
            Some(IntOp::Binary(BinaryOp::Div(read) | BinaryOp::Shr(read), ..)) => read == sign,
            _ => counted_by(value).is_some_and(|counted| counted.test().sign() == Some(sign)),
        };
        let (form, range) = (self.form(value), Interval::of_type(value, sign));
        // A value that was too deep to look into has its own atom as its form, which may be that of the other sign.
        let other = if sign == Sign::Signed { Sign::Unsigned } else { Sign::Signed };
        if is_exact && form.poly != self.opaque(value, other).poly {
            return Some(form);
        }
        if let Some(needs) = self.within(&form.poly, range, at) {
            return Some(Known { needs: needs.and(&form.needs), poly: form.poly });
        }
        let stepwise = self.stepwise(value, sign).filter(|it| it.poly != form.poly)?;
        Some(Known { needs: self.within(&stepwise.poly, range, at)?.and(&stepwise.needs), poly: stepwise.poly })
    }

    /// The exact result of the arithmetic that computes `value`, from the readings of its operands.
    pub fn exact_result(&mut self, value: Value<'ir>, sign: Sign) -> Option<Known> {
        let IntOp::Binary(op, a, b) = int_op(value)? else { return None };
        self.arithmetic(op, a, b, |prover, it| prover.defined(it, sign))
    }

    /// A polynomial with the same low bits as `value`, from the readings of its operands.
    pub(super) fn stepwise(&mut self, value: Value<'ir>, sign: Sign) -> Option<Known> {
        match int_op(value)? {
            IntOp::Truncate(wide) => Some(self.defined(wide, sign)),
            // `x - 1` may be written as the sum of `x` and all ones.
            IntOp::Binary(BinaryOp::Add, a, b) => {
                let b = constant_int(b).map_or_else(|| self.defined(b, sign), |it| i128::from(it).into());
                Some(self.defined(a, sign).with(&b, |a, b| a + b))
            }
            _ => self.exact_result(value, sign),
        }
    }

    /// The exact sum, difference or product of what `read` makes of two values.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        a: Value<'ir>,
        b: Value<'ir>,
        mut read: impl FnMut(&mut Self, Value<'ir>) -> Known,
    ) -> Option<Known> {
        let combine: fn(Poly, &Poly) -> Poly = match op {
            BinaryOp::Add => |a, b| a + b,
            BinaryOp::Sub => |a, b| a - b,
            BinaryOp::Mul => |a, b| a * b,
            BinaryOp::Shl => return power_of_two(b).map(|factor| read(self, a).map(|a| a * factor)),
            _ => return None,
        };
        Some(read(self, a).with(&read(self, b), combine))
    }

    fn compound_form(&mut self, value: Value<'ir>) -> Option<Known> {
        let Some(computed) = int_op(value) else { return self.parameter_form(value) };
        match computed {
            IntOp::Constant(constant) => Some(i128::from(constant).into()),
            IntOp::Extend(sign, narrow) => Some(self.reading(narrow, sign, self.point_of(value))),
            IntOp::Truncate(wide) => Some(self.form(wide)),
            IntOp::Binary(BinaryOp::Shr(sign), a, b) => self.rounded_down(value, a, sign, power_of_two(b)?),
            IntOp::Binary(BinaryOp::Div(Sign::Unsigned), a, b) => {
                self.rounded_down(value, a, Sign::Unsigned, constant_int(b).filter(|&it| it > 0)?.into())
            }
            IntOp::Binary(BinaryOp::Div(Sign::Signed), a, b) => {
                let divisor = constant_int(b).filter(|&it| it > 0)?;
                let (at, dividend) = (self.point_of(value), self.defined(a, Sign::Signed));
                self.statically(|prover| prover.prove_quickly(&dividend.poly, at))?;
                self.rounded_down(value, a, Sign::Signed, divisor.into())
            }
            IntOp::Binary(BinaryOp::And, a, b) => {
                let unit = Some(-i128::from(constant_int(b)?)).filter(|&it| it > 0 && it.count_ones() == 1)?;
                let sign = self.natural_sign(a);
                Some(self.rounded_down(value, a, sign, unit)?.map(|multiples| multiples * unit))
            }
            IntOp::Binary(BinaryOp::Xor, a, b) if constant_int(b) == Some(-1) => Some(self.form(a).map(|a| -&a - 1)),
            IntOp::Binary(op, a, b) => self.arithmetic(op, a, b, Self::form),
            _ => None,
        }
    }

    fn rounded_down(&mut self, value: Value<'ir>, dividend: Value<'ir>, sign: Sign, divisor: i128) -> Option<Known> {
        let dividend = self.reading(dividend, sign, self.point_of(value));
        Some(dividend.map(|dividend| self.quotient(&dividend, &divisor.into())))
    }
}

/// Two to the power of a constant shift.
fn power_of_two(shift: Value) -> Option<i128> {
    let amount = u32::try_from(constant_int(shift)?).ok()?;
    (amount < shift.ty().int_bits()?).then(|| 1 << amount)
}

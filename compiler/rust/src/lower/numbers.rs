//! The methods of numbers.

use lathe_dialects::arith::FloatPredicate;
use lathe_dialects::{self as dialects, Arith, Predicate, Sign};
use lathe_ir::{NewOp, Value};
use smallvec::smallvec;

use super::memory::Elements;
use super::{Flow, Lowering, Values, known, sign_of};
use crate::body::{BinaryOp, Comparison, Count, ExprId, Format, Piece};
use crate::builtin::{Endian, Number};
use crate::eval::{self, scalar};
use crate::syntax::template::Style;
use crate::types::{Int, Ty};

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn number_method(
        &mut self,
        method: Number,
        ids: &[ExprId],
        result: &Ty,
        site: u32,
    ) -> Flow<Values<'ir>> {
        let (ty, arguments) = (&self.body[ids[0]].ty, self.values(ids)?);
        if method == Number::Clamp {
            self.check_limits(ty, &ids[1..], &arguments[1..], site)?;
        }
        let scalars: Vec<_> = arguments.iter().flatten().copied().collect();
        let b = self.b;
        Ok(smallvec![match (method, ty) {
            (Number::ToBits | Number::FromBits, _) => b.value("arith.bitcast", &scalars, self.types(result)[0]),
            (Number::ToBytes(endian), _) => self.bytes_of(scalars[0], result, endian),
            (Number::FromBytes(endian), _) => self.number_in(scalars[0], result, endian),
            (_, Ty::Float(_)) => self.float_method(method, &scalars),
            (_, &Ty::Int(int)) => self.integer_method(method, int, &scalars, site)?,
            _ => return Ok(self.choose(method, ty, &arguments)),
        }])
    }

    /// `min`, `max` and `clamp` of anything that is ordered.
    fn choose(&mut self, method: Number, ty: &Ty, arguments: &[Values<'ir>]) -> Values<'ir> {
        let mut pick = |op, a: &Values<'ir>, b: &Values<'ir>| -> Values<'ir> {
            let keeps_first = self.compare(op, (ty, a), (ty, b));
            a.iter().zip(b).map(|(&a, &b)| self.b.select(keeps_first, a, b)).collect()
        };
        let first =
            pick(if method == Number::Min { Comparison::Le } else { Comparison::Gt }, &arguments[0], &arguments[1]);
        arguments.get(2).map_or(first.clone(), |most| pick(Comparison::Le, &first, most))
    }

    /// `clamp` panics unless `min <= max`.
    fn check_limits(&mut self, ty: &Ty, ids: &[ExprId], limits: &[Values<'ir>], site: u32) -> Flow {
        let constant = |id| eval::evaluate_closed(self.body, id).filter(|_| ty.is_scalar()).map(|value| value.bits());
        if constant(ids[0])
            .zip(constant(ids[1]))
            .is_some_and(|(min, max)| scalar::compare(Comparison::Le, ty, min, max))
        {
            return Ok(());
        }
        let holds = self.compare(Comparison::Le, (ty, &limits[0]), (ty, &limits[1]));
        let mut message = Format::default();
        if ty.is_number() {
            message.push_text(if ty.is_float() { "min > max, or either was NaN. " } else { "min > max. " });
            for (argument, name) in ["min = ", ", max = "].into_iter().enumerate() {
                let (style, none) = (Style { debug: true, ..Style::default() }, None::<Count>);
                message.push_text(name);
                message.pieces.push(Piece::Value { argument, style, width: none, precision: none });
            }
        } else {
            message.push_text("assertion failed: min <= max");
        }
        self.assert_with(holds, &message.pieces, &[(ty, limits[0].clone()), (ty, limits[1].clone())], site)
    }

    fn float_method(&self, method: Number, operands: &[Value<'ir>]) -> Value<'ir> {
        let (b, x) = (self.b, operands[0]);
        let is_nan = || b.compare_floats(FloatPredicate::Uno, x, x);
        let name = match method {
            Number::Min => "arith.minnumf",
            Number::Max => "arith.maxnumf",
            Number::Abs => "math.absf",
            Number::Math(name) => name,
            Number::Powi => "math.fpowi",
            Number::Powf => "math.powf",
            Number::MulAdd => "math.fma",
            Number::IsNan => return is_nan(),
            Number::Signum => {
                let one = b.same_type("math.copysign", &[b.float(x.ty(), 1.0), x]);
                return b.select(is_nan(), b.float(x.ty(), f64::NAN), one);
            }
            Number::Clamp => {
                let limit = |predicate, x, limit| b.select(b.compare_floats(predicate, x, limit), limit, x);
                return limit(FloatPredicate::Ogt, limit(FloatPredicate::Olt, x, operands[1]), operands[2]);
            }
            Number::RemEuclid => {
                let rest = b.same_type("arith.remf", operands);
                let raised = b.same_type("arith.addf", &[rest, b.same_type("math.absf", &operands[1..])]);
                return b.select(b.compare_floats(FloatPredicate::Olt, rest, b.float(x.ty(), 0.0)), raised, rest);
            }
            _ => unreachable!("floats have no {method:?}"),
        };
        b.same_type(name, operands)
    }

    fn integer_method(&mut self, method: Number, int: Int, operands: &[Value<'ir>], site: u32) -> Flow<Value<'ir>> {
        use dialects::BinaryOp::{Max, Min, Shl, Shr};
        let (b, sign, x, y) = (self.b, sign_of(int), operands[0], operands[operands.len() - 1]);
        let count = |name| self.resize(Sign::Unsigned, b.same_type(name, &[x]), Int::U32);
        Ok(match method {
            Number::Min => b.binary(Min(sign), x, y),
            Number::Max => b.binary(Max(sign), x, y),
            Number::Clamp => b.binary(Min(sign), b.binary(Max(sign), x, operands[1]), y),
            Number::Signum => b.binary_with(Min(sign), b.binary_with(Max(sign), x, -1), 1),
            Number::AbsDiff => b.sub(b.binary(Max(sign), x, y), b.binary(Min(sign), x, y)),
            Number::Abs | Number::WrappingAbs => {
                if method == Number::Abs {
                    self.check_negation(int, x, site);
                }
                b.same_type("math.absi", &[x])
            }
            Number::RemEuclid => {
                let rest = self.binary(BinaryOp::Rem, &Ty::Int(int), x, y, site);
                let raised = || b.add(rest, b.same_type("math.absi", &[y]));
                if int.is_signed { b.select(b.compare_with(Predicate::Slt, rest, 0), raised(), rest) } else { rest }
            }
            Number::DivCeil => {
                self.check_division(BinaryOp::Div, int, x, y, site);
                self.divide_up(x, y)
            }
            Number::WrappingNeg => b.sub(self.integer(int, 0), x),
            Number::Wrapping(op) if op.is_division() => self.wrapping_division(op, int, x, y, site),
            Number::Wrapping(op) => self.unchecked(op, int, x, y),
            Number::Saturating(op) => self.saturating(op, int, x, y),
            Number::Pow | Number::WrappingPow => {
                self.power(int, x, y, (method == Number::Pow && self.options.overflow_checks).then_some(site))?
            }
            Number::RotateLeft | Number::RotateRight => {
                let opposite = known(y).map_or_else(|| b.sub(b.int(y.ty(), 0), y), |by| b.int(y.ty(), -(by as i64)));
                let (left, right) = if method == Number::RotateLeft { (y, opposite) } else { (opposite, y) };
                let shifted = |op, amount| b.binary(op, x, self.shift_amount(int, amount));
                b.or(shifted(Shl, left), shifted(Shr(Sign::Unsigned), right))
            }
            Number::CountOnes => count("math.ctpop"),
            Number::LeadingZeros => count("math.ctlz"),
            Number::TrailingZeros => count("math.cttz"),
            _ => unreachable!("integers have no {method:?}"),
        })
    }

    /// The quotient of unsigned integers, rounded up.
    pub(super) fn divide_up(&self, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
        use dialects::BinaryOp::{Div, Rem};
        let b = self.b;
        let has_rest = b.compare_with(Predicate::Ne, b.binary(Rem(Sign::Unsigned), x, y), 0);
        b.add(b.binary(Div(Sign::Unsigned), x, y), b.resize(Sign::Unsigned, has_rest, x.ty()))
    }

    /// `x - y` for unsigned integers, or 0 if that is negative.
    pub(super) fn surplus(&self, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
        if known(y) == Some(0) {
            x
        } else {
            self.b.sub(self.b.binary(dialects::BinaryOp::Max(Sign::Unsigned), x, y), y)
        }
    }

    fn wrapping_division(&self, op: BinaryOp, int: Int, x: Value<'ir>, y: Value<'ir>, site: u32) -> Value<'ir> {
        let b = self.b;
        self.check_division(op, int.unsigned(), x, y, site);
        if !int.is_signed {
            return self.unchecked(op, int, x, y);
        }
        // `MIN / -1` wraps to `MIN / 1`, and leaves the same remainder.
        let wraps =
            b.and(b.compare(Predicate::Eq, x, self.integer(int, int.min())), b.compare_with(Predicate::Eq, y, -1));
        self.unchecked(op, int, x, b.select(wraps, self.integer(int, 1), y))
    }

    fn saturating(&self, op: BinaryOp, int: Int, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
        use dialects::BinaryOp::{Max, Min, Shr, Xor};
        let (b, sign) = (self.b, sign_of(int));
        match (op, sign) {
            (BinaryOp::Add, Sign::Unsigned) => b.add(b.binary(Min(sign), x, b.not(y)), y),
            (BinaryOp::Sub, Sign::Unsigned) => self.surplus(x, y),
            _ if int.bits < 64 => {
                let wide = Int::fixed(int.is_signed, 2 * int.bits);
                let exact = self.unchecked(op, wide, self.resize(sign, x, wide), self.resize(sign, y, wide));
                let raised = b.binary(Max(sign), exact, self.integer(wide, int.min()));
                self.resize(sign, b.binary(Min(sign), raised, self.integer(wide, int.max())), int)
            }
            (BinaryOp::Add, _) => b.same_type("llvm.intr.sadd.sat", &[x, y]),
            (BinaryOp::Sub, _) => b.same_type("llvm.intr.ssub.sat", &[x, y]),
            _ => {
                let name = if int.is_signed { "arith.mulsi_extended" } else { "arith.mului_extended" };
                let product = b.create(NewOp { operands: &[x, y], results: &[x.ty(); 2], ..NewOp::named(name) });
                let (low, high) = (product.result(0), product.result(1));
                let sign_bits =
                    |value| if int.is_signed { b.binary_with(Shr(sign), value, 63) } else { self.integer(int, 0) };
                let limit = b.binary(Xor, sign_bits(high), self.integer(int, int.max()));
                b.select(b.compare(Predicate::Eq, high, sign_bits(low)), low, limit)
            }
        }
    }

    /// Squares and multiplies. It squares only while a higher bit is left, so a product overflows only if the power does.
    fn power(&mut self, int: Int, base: Value<'ir>, exponent: Value<'ir>, checked_at: Option<u32>) -> Flow<Value<'ir>> {
        let multiply = |this: &Self, x, y| {
            checked_at.into_iter().for_each(|site| this.check_overflow(BinaryOp::Mul, int, x, y, site));
            this.b.mul(x, y)
        };
        if let Some(exponent) = known(exponent) {
            let step = |power, bit| {
                let square = multiply(self, power, power);
                if exponent >> bit & 1 == 1 { multiply(self, square, base) } else { square }
            };
            return Ok(exponent
                .checked_ilog2()
                .map_or_else(|| self.integer(int, 1), |top| (0..top).rev().fold(base, step)));
        }
        self.scoped(|this| {
            let starts = [(int, this.integer(int, 1)), (int, base), (Int::U32, exponent)];
            let carried = starts.map(|(int, start)| this.variable(&Ty::Int(int), smallvec![start]));
            let result = this.forever(None, &[base.ty()], &carried, |this, level| {
                let b = this.b;
                let [power, base, exponent] = carried.map(|var| this.variables.registers(var)[0]);
                let is_odd = b.resize(Sign::Unsigned, exponent, this.ir().bool_type());
                let power = multiply(this, power, b.select(is_odd, base, this.integer(int, 1)));
                let rest = b.binary_with(dialects::BinaryOp::Shr(Sign::Unsigned), exponent, 1);
                this.unless(b.compare_with(Predicate::Ne, rest, 0), |this| this.leave(level, &[power]))?;
                let square = multiply(this, base, base);
                this.variables.scatter(&carried, &[power, square, rest]);
                Ok(())
            });
            Ok(result?[0])
        })
    }

    /// The bytes are copied from a whole word, which stays one store if they go on into a slice.
    fn bytes_of(&mut self, number: Value<'ir>, array: &Ty, endian: Endian) -> Value<'ir> {
        let int = Int::fixed(false, 8 * self.size_of(array) as u32);
        let bits = self.reinterpret(number, self.ir().int_type(int.bits));
        let is_swapped = endian == Endian::Big && int.bits > 8;
        let word =
            self.spill(&Ty::Int(int), &[if is_swapped { self.b.same_type("llvm.intr.bswap", &[bits]) } else { bits }]);
        self.spill(array, &[word])
    }

    fn number_in(&self, start: Value<'ir>, ty: &Ty, endian: Endian) -> Value<'ir> {
        let (b, count) = (self.b, self.size_of(ty) as i64);
        let (int, bytes) = (Int::fixed(false, 8 * count as u32), Elements { start, len: b.size(count) });
        let add = |bits, index| {
            let byte = self.resize(Sign::Unsigned, self.load(bytes.get(b.size(index)), &Ty::Int(Int::U8))[0], int);
            let below = if endian == Endian::Little { index } else { count - 1 - index };
            b.or(bits, b.binary_with(dialects::BinaryOp::Shl, byte, 8 * below))
        };
        self.reinterpret((0..count).fold(self.integer(int, 0), add), self.types(ty)[0])
    }

    pub(super) fn reinterpret(&self, value: Value<'ir>, ty: lathe_ir::Type<'ir>) -> Value<'ir> {
        if value.ty() == ty { value } else { self.b.value("arith.bitcast", &[value], ty) }
    }
}

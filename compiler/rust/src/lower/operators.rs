//! Arithmetic operators and casts.

use lathe_dialects::arith::FloatPredicate;
use lathe_dialects::check::{Arithmetic, Division, DivisionKind, Overflow};
use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{self as dialects, Arith, Predicate, Sign};
use lathe_ir::Value;

use super::{Lowering, known, sign_of};
use crate::body::{BinaryOp, UnaryOp};
use crate::eval::scalar::{NEGATION_OVERFLOW, overflow_message};
use crate::types::{Float, Int, Ty};

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn unary(&self, op: UnaryOp, ty: &Ty, value: Value<'ir>, site: u32) -> Value<'ir> {
        match (op, ty) {
            (UnaryOp::Not, _) => self.b.not(value),
            (UnaryOp::Negate, Ty::Int(int)) => {
                self.check_negation(*int, value, site);
                self.b.sub(self.integer(*int, 0), value)
            }
            (UnaryOp::Negate, _) => self.b.same_type("arith.negf", &[value]),
        }
    }

    pub(super) fn check_negation(&self, int: Int, value: Value<'ir>, site: u32) {
        if self.options.overflow_checks {
            let fits = self.b.compare(Predicate::Ne, value, self.integer(int, int.min()));
            self.guard(fits, CheckKind::Overflow, NEGATION_OVERFLOW, &[], site);
        }
    }

    /// `left op right`, with the checks that the options ask for.
    pub(super) fn binary(&self, op: BinaryOp, ty: &Ty, left: Value<'ir>, right: Value<'ir>, site: u32) -> Value<'ir> {
        let Some(int) = ty.as_int() else {
            let name = ["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "arith.remf"][op as usize];
            return self.b.same_type(name, &[left, right]);
        };
        if op.is_division() {
            self.check_division(op, int, left, right, site);
        } else if self.options.overflow_checks && !op.is_bitwise() {
            self.check_overflow(op, int, left, right, site);
        }
        self.unchecked(op, int, left, right)
    }

    pub(super) fn check_division(&self, op: BinaryOp, int: Int, left: Value<'ir>, right: Value<'ir>, site: u32) {
        if known(right).is_none_or(|divisor| matches!(int.wrap(divisor.into()), 0 | -1)) {
            let kind = if op == BinaryOp::Div { DivisionKind::Div } else { DivisionKind::Rem };
            Division::build(self.b, left, right, kind, sign_of(int), &self.site(site));
        }
    }

    pub(super) fn check_overflow(&self, op: BinaryOp, int: Int, left: Value<'ir>, right: Value<'ir>, site: u32) {
        let arithmetic = match op {
            BinaryOp::Add => Arithmetic::Add,
            BinaryOp::Sub => Arithmetic::Sub,
            BinaryOp::Mul => Arithmetic::Mul,
            _ if known(right).is_some_and(|amount| amount < int.bits.into()) => return,
            _ => {
                let fits = self.b.compare_with(Predicate::Ult, right, int.bits.into());
                return self.guard(fits, CheckKind::Overflow, overflow_message(op), &[], site);
            }
        };
        Overflow::build(self.b, left, right, arithmetic, sign_of(int), &self.site(site));
    }

    /// Wrapping arithmetic. A division must be known to be defined.
    pub(super) fn unchecked(&self, op: BinaryOp, int: Int, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        use dialects::BinaryOp::*;
        let sign = sign_of(int);
        let right = if op.is_shift() { self.shift_amount(int, right) } else { right };
        self.b.binary([Add, Sub, Mul, Div(sign), Rem(sign), And, Or, Xor, Shl, Shr(sign)][op as usize], left, right)
    }

    /// An amount of any integer type, modulo the width of `int`.
    pub(super) fn shift_amount(&self, int: Int, amount: Value<'ir>) -> Value<'ir> {
        let mask = u64::from(int.bits - 1);
        match known(amount) {
            Some(amount) => self.integer(int, (amount & mask).into()),
            None => self.b.and(self.resize(Sign::Unsigned, amount, int), self.integer(int, mask.into())),
        }
    }

    /// An integer at the width of `to`. A constant stays one.
    pub(super) fn resize(&self, sign: Sign, value: Value<'ir>, to: Int) -> Value<'ir> {
        match (known(value), value.ty().int_bits()) {
            (_, Some(bits)) if bits == to.bits => value,
            (Some(constant), Some(bits)) => self.integer(to, sign.wrap(constant.into(), bits)),
            _ => self.b.resize(sign, value, self.ir().int_type(to.bits)),
        }
    }

    pub(super) fn cast(&self, value: Value<'ir>, from: &Ty, to: &Ty) -> Value<'ir> {
        let result = self.types(to)[0];
        let name = match (from.as_int(), from, to) {
            _ if value.ty() == result => return value,
            (Some(from), ..) if let Some(to) = to.as_int() => return self.resize(sign_of(from), value, to),
            (_, Ty::Float(from), Ty::Int(to)) => return self.saturate(value, *from, *to),
            (Some(from), _, Ty::Float(_)) if from.is_signed => "arith.sitofp",
            (Some(_), _, Ty::Float(_)) => "arith.uitofp",
            (_, Ty::Float(Float::F32), _) => "arith.extf",
            (_, Ty::Float(Float::F64), _) => "arith.truncf",
            (Some(_), ..) => "llvm.inttoptr",
            _ => "llvm.ptrtoint",
        };
        self.b.value(name, &[value], result)
    }

    /// A float as an integer: the nearest towards zero, and 0 for NaN.
    fn saturate(&self, value: Value<'ir>, from: Float, to: Int) -> Value<'ir> {
        let b = self.b;
        let is = |predicate, value, bound: i128| b.compare_floats(predicate, value, b.float(value.ty(), bound as f64));
        let limited = |predicate, value, bound: i128| {
            b.select(is(predicate, value, bound), value, b.float(value.ty(), bound as f64))
        };
        let convert = |value, int: Int| {
            b.value(if int.is_signed { "arith.fptosi" } else { "arith.fptoui" }, &[value], self.ir().int_type(int.bits))
        };
        // NaN fails the comparison, and so becomes the least value.
        let raised = limited(FloatPredicate::Ogt, value, to.min());
        let has_exact_max = to.bits < from.bits();
        let result = if has_exact_max {
            // Hardware converts to signed integers of at least 32 bits.
            let wide = if to.bits < 32 || to.is_signed { Int::I32 } else { Int::fixed(true, 64) };
            self.resize(Sign::Signed, convert(limited(FloatPredicate::Olt, raised, to.max()), wide), to)
        } else {
            b.select(is(FloatPredicate::Oge, value, to.max() + 1), self.integer(to, to.max()), convert(raised, to))
        };
        match to.is_signed {
            true => b.select(b.compare_floats(FloatPredicate::Uno, value, value), self.integer(to, 0), result),
            false => result,
        }
    }
}

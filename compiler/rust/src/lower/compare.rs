//! Comparisons of values of any type.

use lathe_dialects::arith::FloatPredicate;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::memory::Elements;
use super::regions::Counter;
use super::{Lowering, known, sign_of};
use crate::body::Comparison;
use crate::types::{Int, Ty};

/// A view with its type.
pub type Operand<'t, 'ir> = (&'t Ty, &'t [Value<'ir>]);

/// Up to this many elements are compared without `memcmp`.
const SHORT: u64 = 16;

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn compare(&mut self, op: Comparison, left: Operand<'_, 'ir>, right: Operand<'_, 'ir>) -> Value<'ir> {
        let b = self.b;
        let ((left_ty, left), (right_ty, right)) = (self.peeled(left.0, left.1), self.peeled(right.0, right.1));
        match left_ty {
            _ if left_ty.is_scalar() => self.compare_scalars(op, left_ty, left[0], right[0]),
            _ if op == Comparison::Ne => b.not(self.compare(Comparison::Eq, (left_ty, &left), (right_ty, &right))),
            Ty::Tuple(fields) => {
                let pairs = self.fields(fields, &left).into_iter().zip(self.fields(right_ty.parts(), &right));
                // From the last field to the first, each overrules those behind it unless it is equal.
                let decide = |rest: Option<Value<'ir>>, (left, right)| {
                    let here = self.compare(op, left, right);
                    Some(match rest {
                        None => here,
                        Some(rest) if op == Comparison::Eq => b.and(here, rest),
                        Some(rest) => b.select(self.compare(Comparison::Eq, left, right), rest, here),
                    })
                };
                let when_equal = matches!(op, Comparison::Eq | Comparison::Le | Comparison::Ge);
                pairs.rev().fold(None, decide).unwrap_or_else(|| b.bool(when_equal))
            }
            _ => {
                let sides = [(left_ty, left), (right_ty, right)]
                    .map(|(ty, view)| (ty.stored_element(), self.elements(ty, &view)));
                if op == Comparison::Eq { self.are_equal(sides) } else { self.compare_elements(op, sides) }
            }
        }
    }

    pub(super) fn compare_scalars(&self, op: Comparison, ty: &Ty, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        use Comparison::*;
        let Some(int) = ty.as_int() else {
            use FloatPredicate::*;
            return self.b.compare_floats([Oeq, Une, Olt, Ole, Ogt, Oge][op as usize], left, right);
        };
        let predicate = match op {
            Eq => Predicate::Eq,
            Ne => Predicate::Ne,
            _ => Predicate::ordered(sign_of(int), matches!(op, Lt | Le), matches!(op, Lt | Gt)),
        };
        self.b.compare(predicate, left, right)
    }

    fn are_equal(&mut self, sides: [(&Ty, Elements<'ir>); 2]) -> Value<'ir> {
        let (b, [(element, left), (_, right)]) = (self.b, sides);
        let same_elements = |this: &mut Self| {
            if element.as_int().is_none() || known(left.len).is_some_and(|len| len <= SHORT) {
                return Ok(smallvec![this.compare_elements(Comparison::Eq, sides)]);
            }
            let bytes = this.b.binary_with(BinaryOp::Mul, left.len, this.size_of(element) as i64);
            let order = this.call_symbol("memcmp", &[left.start, right.start, bytes], &Ty::Int(Int::I32))[0];
            Ok(smallvec![this.b.compare_with(Predicate::Eq, order, 0)])
        };
        let same_len = b.compare(Predicate::Eq, left.len, right.len);
        let result =
            self.branch(same_len, &[same_len.ty()], &[], same_elements, |this| Ok(smallvec![this.b.bool(false)]));
        result.map_or(same_len, |result| result[0])
    }

    /// The first elements that differ decide, or else the lengths.
    fn compare_elements(
        &mut self,
        op: Comparison,
        [(left_ty, left), (right_ty, right)]: [(&Ty, Elements<'ir>); 2],
    ) -> Value<'ir> {
        let (b, depth) = (self.b, self.variables.depth());
        let by_length = self.compare_scalars(op, &Ty::Int(self.usize()), left.len, right.len);
        let result = self.variable(&Ty::Bool, smallvec![by_length]);
        let common = Counter::up_to(b, b.binary(BinaryOp::Min(Sign::Unsigned), left.len, right.len));
        self.counted(None, common, &[result], |this, level, index| {
            let (left, right) = (this.load(left.get(index), left_ty), this.load(right.get(index), right_ty));
            let (left, right) = ((left_ty, &left[..]), (right_ty, &right[..]));
            let is_equal = this.compare(Comparison::Eq, left, right);
            this.unless(is_equal, |this| {
                let decided = if op == Comparison::Eq { this.b.bool(false) } else { this.compare(op, left, right) };
                this.variables.set(result, smallvec![decided]);
                this.leave(level, &[])
            })
        });
        let result = self.variables.registers(result)[0];
        self.forget_down_to(depth);
        result
    }
}

//! Differences whose sides share terms, such as the length of `a[i * n..(i + 1) * n]`.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::{Arith, BinaryOp};
use lathe_ir::{Builder, Op, Value};

use crate::analysis::poly::{Atom, Poly};

/// `a - b`, up to wrapping, as a polynomial in the values that the two are computed from.
pub struct Difference<'ir> {
    poly: Poly,
    leaves: Vec<Value<'ir>>,
}

impl<'ir> Difference<'ir> {
    /// Looks through sums, differences and products.
    pub fn new(a: Value<'ir>, b: Value<'ir>) -> Self {
        const DEEPEST: u32 = 4;
        let mut this = Self { poly: Poly::default(), leaves: Vec::new() };
        this.poly = this.expand(a, DEEPEST) - this.expand(b, DEEPEST);
        this
    }

    /// By how much `value` grows with `variable`, up to wrapping, and the other values that it is computed from.
    pub fn slope(value: Value<'ir>, variable: Value<'ir>) -> Option<(i128, Vec<Value<'ir>>)> {
        let mut this = Self::new(value, variable);
        let own = Atom(this.leaves.iter().position(|&it| it == variable)? as u32 + 1);
        let (slope, rest) = this.poly.split(own);
        this.poly = rest;
        Some((slope.as_constant()? + 1, this.leaves()?))
    }

    fn expand(&mut self, value: Value<'ir>, depth: u32) -> Poly {
        match int_op(value) {
            Some(IntOp::Constant(constant)) => i128::from(constant).into(),
            Some(IntOp::Binary(BinaryOp::Add, a, b)) if depth > 0 => {
                self.expand(a, depth - 1) + self.expand(b, depth - 1)
            }
            Some(IntOp::Binary(BinaryOp::Sub, a, b)) if depth > 0 => {
                self.expand(a, depth - 1) - self.expand(b, depth - 1)
            }
            Some(IntOp::Binary(BinaryOp::Mul, a, b)) if depth > 0 => {
                self.expand(a, depth - 1) * self.expand(b, depth - 1)
            }
            _ => {
                if !self.leaves.contains(&value) {
                    self.leaves.push(value);
                }
                Atom(self.leaves.iter().take_while(|&&it| it != value).count() as u32 + 1).into()
            }
        }
    }

    /// The values that it still depends on, or `None` if that is not known.
    pub fn leaves(&self) -> Option<Vec<Value<'ir>>> {
        let remaining = self.leaves.iter().zip(1..).filter(|it| self.poly.has(Atom(it.1))).map(|it| *it.0);
        (!self.poly.is_lost()).then(|| remaining.collect())
    }
}

/// Computes a subtraction without the values that cancel in it, if there are any.
pub fn cancel_terms(op: Op) {
    let Some(IntOp::Binary(BinaryOp::Sub, x, y)) = (op.name() == "arith.subi").then(|| int_op(op.result(0))).flatten()
    else {
        return;
    };
    let difference = Difference::new(x, y);
    if difference.poly.terms().len() > 3 || difference.leaves().is_none_or(|left| left.len() == difference.leaves.len())
    {
        return;
    }
    let (b, ty) = (Builder::before(op), x.ty());
    let terms = difference.poly.terms().iter().map(|&(monomial, coefficient)| {
        let factors = monomial.atoms().map(|atom| difference.leaves[atom.0 as usize - 1]);
        factors.fold(b.int(ty, coefficient as i64), |product, factor| b.mul(factor, product))
    });
    op.replace(&[terms.fold(b.int(ty, difference.poly.constant() as i64), |sum, term| b.add(term, sum))]);
}

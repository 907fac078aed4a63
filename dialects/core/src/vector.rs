//! Builders for the ops that move data between the lanes of one-dimensional vectors.
//!
//! They are the LLVM dialect's, which take builtin vectors and need no lowering.

use lathe_ir::{Builder, NewOp, Value};

use crate::{Arith, BinaryOp, Sign};

/// Lane operations on a [`Builder`].
pub trait Lanes<'ir>: Arith<'ir> {
    /// One lane of a vector.
    fn extract(self, vector: Value<'ir>, lane: usize) -> Value<'ir> {
        let lane = self.int(vector.ir().int_type(32), lane as i64);
        self.builder().value("llvm.extractelement", &[vector, lane], vector.ty().element())
    }

    /// `vector` with one lane replaced.
    fn insert(self, vector: Value<'ir>, lane: usize, scalar: Value<'ir>) -> Value<'ir> {
        self.same_type("llvm.insertelement", &[vector, scalar, self.int(vector.ir().int_type(32), lane as i64)])
    }

    /// A vector of these scalars.
    fn pack(self, scalars: &[Value<'ir>]) -> Value<'ir> {
        let empty = self.poison(scalars[0].ty().vector(scalars.len()));
        scalars.iter().enumerate().fold(empty, |vector, (lane, &scalar)| self.insert(vector, lane, scalar))
    }

    /// A vector with `scalar` in every lane.
    fn splat(self, scalar: Value<'ir>, lanes: usize) -> Value<'ir> {
        let single = self.pack(&[scalar]);
        self.shuffle(single, single, &vec![0; lanes])
    }

    /// The lanes at `picks` of two vectors of one type laid end to end.
    fn shuffle(self, first: Value<'ir>, second: Value<'ir>, picks: &[usize]) -> Value<'ir> {
        let mask = first.ir().i32_array_attr(&picks.iter().map(|&pick| pick as i32).collect::<Vec<_>>());
        let results = [first.ty().element().vector(picks.len())];
        let op = NewOp {
            operands: &[first, second],
            results: &results,
            attrs: &[("mask", mask)],
            ..NewOp::named("llvm.shufflevector")
        };
        self.builder().create(op).result(0)
    }

    /// Whether any lane of a vector of `i1` is set.
    fn any(self, mask: Value<'ir>) -> Value<'ir> {
        self.reduce(BinaryOp::Or, mask)
    }

    /// All lanes of a vector of integers, combined by an operation whose order does not matter.
    fn reduce(self, op: BinaryOp, vector: Value<'ir>) -> Value<'ir> {
        let name = match op {
            BinaryOp::Add => "add",
            BinaryOp::Mul => "mul",
            BinaryOp::And => "and",
            BinaryOp::Or => "or",
            BinaryOp::Xor => "xor",
            BinaryOp::Min(Sign::Signed) => "smin",
            BinaryOp::Min(Sign::Unsigned) => "umin",
            BinaryOp::Max(Sign::Signed) => "smax",
            BinaryOp::Max(Sign::Unsigned) => "umax",
            _ => panic!("the order of `{}` matters", op.arith_name()),
        };
        self.builder().value(&format!("llvm.intr.vector.reduce.{name}"), &[vector], vector.ty().element())
    }
}

impl<'ir> Lanes<'ir> for Builder<'ir> {}

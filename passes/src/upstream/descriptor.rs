//! A memref as the scalars that describe it, in the order in which upstream passes them to a function.
//!
//! A ranked memref is `allocated, aligned, offset, sizes.., strides..`. An unranked one is its rank and the address of
//! those words.

use lathe_dialects::arith::promise_no_wrap;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::llvm;
use lathe_dialects::mem::{Load, Stack, Store, element_stride};
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Type, Value};

use super::integers;

/// The position of the first size among the parts of a ranked memref.
pub const FIRST_SIZE: usize = 3;

/// The types of the values that stand for one of type `ty`.
pub fn part_types(ty: Type<'_>) -> Vec<Type<'_>> {
    let (ir, pointer, size) = (ty.ir(), ty.ir().pointer_type(), ty.ir().size_type());
    if let Some((inputs, results)) = ty.signature() {
        return vec![ir.function_type(&all_part_types(&inputs), &all_part_types(&results))];
    }
    match ty.shape() {
        _ if !ty.is_memref() => vec![integers::raised(ty)],
        Some(shape) => [vec![pointer; 2], vec![size; 1 + 2 * shape.len()]].concat(),
        None => vec![size, pointer],
    }
}

pub fn all_part_types<'ir>(types: &[Type<'ir>]) -> Vec<Type<'ir>> {
    types.iter().flat_map(|&ty| part_types(ty)).collect()
}

/// Where each part of a memref of type `ty` is in the struct that upstream's lowering makes of it.
fn positions(ty: Type) -> Vec<Vec<i64>> {
    let Some(rank) = ty.shape().map(|shape| shape.len() as i64) else { return vec![vec![0], vec![1]] };
    let lists = [3, 4].into_iter().flat_map(|list| (0..rank).map(move |at| vec![list, at]));
    (0..3).map(|at| vec![at]).chain(lists).collect()
}

/// The text of that struct's type.
pub fn struct_type(ty: Type) -> String {
    let size = ty.ir().size_type();
    match ty.shape().map(|shape| shape.len()) {
        None => format!("!llvm.struct<({size}, ptr)>"),
        Some(0) => format!("!llvm.struct<(ptr, ptr, {size})>"),
        Some(rank) => format!("!llvm.struct<(ptr, ptr, {size}, array<{rank} x {size}>, array<{rank} x {size}>)>"),
    }
}

/// Puts the parts of a memref of type `memref` into a struct of type `ty`, unless that has another form.
pub fn pack<'ir>(b: Builder<'ir>, parts: &[Value<'ir>], memref: Type, ty: Type<'ir>) -> Option<Value<'ir>> {
    parts.iter().zip(positions(memref)).try_fold(b.poison(ty), |whole, (&part, position)| {
        Some(llvm::insert(b, whole, &position, convert(b, part, ty.member(&position)?)?))
    })
}

/// The inverse of [`pack`].
pub fn unpack<'ir>(b: Builder<'ir>, whole: Value<'ir>, memref: Type<'ir>) -> Option<Vec<Value<'ir>>> {
    let part = |(position, ty): (Vec<i64>, _)| {
        convert(b, llvm::extract(b, whole, &position, whole.ty().member(&position)?), ty)
    };
    positions(memref).into_iter().zip(part_types(memref)).map(part).collect()
}

/// Upstream's structs may have other widths and address spaces. The targets have one address space.
fn convert<'ir>(b: Builder<'ir>, value: Value<'ir>, ty: Type<'ir>) -> Option<Value<'ir>> {
    match value.ty() {
        from if from == ty => Some(value),
        from if from.is_pointer() && ty.is_pointer() => Some(b.value("llvm.addrspacecast", &[value], ty)),
        from => from.int_bits().and(ty.int_bits()).map(|_| b.resize(Sign::Signed, value, ty)),
    }
}

/// Arithmetic on sizes and positions within one buffer, which does not overflow. What is constant makes no op.
pub fn exact<'ir>(b: Builder<'ir>, op: BinaryOp, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
    let neutral = Some(i64::from(op == BinaryOp::Mul));
    match (constant_int(lhs), constant_int(rhs)) {
        (known, _) if known == neutral => rhs,
        (_, known) if known == neutral => lhs,
        (Some(x), Some(y)) => b.size(if op == BinaryOp::Mul { x.wrapping_mul(y) } else { x.wrapping_add(y) }),
        _ => {
            let result = b.binary(op, lhs, rhs);
            result.op().into_iter().for_each(|op| promise_no_wrap(op, Sign::Signed));
            result
        }
    }
}

/// A ranked memref.
#[derive(Clone)]
pub struct Strided<'ir> {
    /// What is freed.
    pub allocated: Value<'ir>,
    /// What the offset counts from.
    pub aligned: Value<'ir>,
    pub offset: Value<'ir>,
    pub sizes: Vec<Value<'ir>>,
    pub strides: Vec<Value<'ir>>,
}

impl<'ir> Strided<'ir> {
    pub fn from_parts(parts: &[Value<'ir>]) -> Self {
        let (sizes, strides) = parts[FIRST_SIZE..].split_at((parts.len() - FIRST_SIZE) / 2);
        Self {
            allocated: parts[0],
            aligned: parts[1],
            offset: parts[2],
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
        }
    }

    /// A memref in the default layout.
    pub fn row_major(b: Builder<'ir>, allocated: Value<'ir>, aligned: Value<'ir>, sizes: Vec<Value<'ir>>) -> Self {
        let mut strides: Vec<Value> = Vec::new();
        for outside in (1..=sizes.len()).rev() {
            strides.push(
                strides.last().map_or_else(|| b.size(1), |&inner| exact(b, BinaryOp::Mul, inner, sizes[outside])),
            );
        }
        strides.reverse();
        Self { allocated, aligned, offset: b.size(0), sizes, strides }
    }

    /// The same memref, with constants and products for all that its type tells. `None` if that has no strides.
    pub fn of_type(self, b: Builder<'ir>, ty: Type) -> Option<Self> {
        let (shape, layout) = (ty.shape()?, ty.layout()?);
        let known = |(given, told): (Value<'ir>, Option<i64>)| told.map_or(given, |constant| b.size(constant));
        let sizes = self.sizes.into_iter().zip(shape).map(known).collect();
        if layout.is_row_major {
            return Some(Self::row_major(b, self.allocated, self.aligned, sizes));
        }
        let strides = self.strides.into_iter().zip(layout.strides).map(known).collect();
        Some(Self { offset: known((self.offset, layout.offset)), sizes, strides, ..self })
    }

    pub fn parts(&self) -> Vec<Value<'ir>> {
        [&[self.allocated, self.aligned, self.offset], &self.sizes[..], &self.strides[..]].concat()
    }

    /// How many elements lie between `aligned` and the one at `indices`.
    pub fn position(&self, b: Builder<'ir>, indices: &[Value<'ir>]) -> Value<'ir> {
        let terms = indices.iter().zip(&self.strides).map(|(&index, &stride)| exact(b, BinaryOp::Mul, index, stride));
        terms.fold(self.offset, |sum, term| exact(b, BinaryOp::Add, sum, term))
    }

    /// The number of elements.
    pub fn count(&self, b: Builder<'ir>) -> Value<'ir> {
        self.sizes.iter().copied().reduce(|count, size| b.mul(count, size)).unwrap_or_else(|| b.size(1))
    }

    /// The parts of the memref as an unranked one.
    pub fn unranked(&self, b: Builder<'ir>) -> Vec<Value<'ir>> {
        let (parts, word) = (self.parts(), element_stride(b.ir().size_type()));
        let words = Stack::build(b, parts.len() as u64 * word, word).start();
        for (at, part) in parts.into_iter().enumerate() {
            Store::build(b, part, words, b.size(at as i64));
        }
        vec![b.size(self.sizes.len() as i64), words]
    }

    /// Reads the words of an unranked memref as one with parts of these types.
    pub fn load(b: Builder<'ir>, words: Value<'ir>, types: &[Type<'ir>]) -> Self {
        let load = |(at, &ty)| Load::element(b, words, b.size(at), ty);
        Self::from_parts(&(0..).zip(types).map(load).collect::<Vec<_>>())
    }
}

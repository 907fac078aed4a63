//! How values are represented: as scalars in registers, and as bytes in memory.
//!
//! A value is a flat list of scalars. A tuple is those of its fields, a vector or slice is a pointer and a length, and an
//! array is a pointer to its storage. **A shared reference is the scalars of what it points to**: that cannot change
//! while the reference lives, and the language cannot observe an address, so only `&mut` needs memory.

use smallvec::{SmallVec, smallvec};

use crate::types::{Float, Mutability, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A `bool` has one bit.
    Int(u32),
    Float(Float),
    Pointer,
}

/// The bytes that each scalar of a reference takes when the reference itself is in memory.
pub const REFERENCE_SLOT: u64 = 8;

pub fn scalars(ty: &Ty, pointer_bits: u32) -> SmallVec<[Scalar; 2]> {
    match ty {
        Ty::Bool => smallvec![Scalar::Int(1)],
        Ty::Char => smallvec![Scalar::Int(32)],
        Ty::Int(int) => smallvec![Scalar::Int(int.bits)],
        Ty::Float(float) => smallvec![Scalar::Float(*float)],
        Ty::Tuple(fields) => fields.iter().flat_map(|field| scalars(field, pointer_bits)).collect(),
        Ty::Slice(_) | Ty::Str | Ty::Vec(_) => smallvec![Scalar::Pointer, Scalar::Int(pointer_bits)],
        Ty::Ref(mutability, target) if *mutability == Mutability::Shared || target.is_unsized() => {
            scalars(target, pointer_bits)
        }
        Ty::Array(..) | Ty::Ref(..) | Ty::Address => smallvec![Scalar::Pointer],
        Ty::Never | Ty::Iterator(_) | Ty::Variable(_) | Ty::Error => smallvec![],
    }
}

/// The bytes of a value in memory, or `u64::MAX` if there are more.
pub fn size(ty: &Ty, pointer_bits: u32) -> u64 {
    match ty {
        Ty::Tuple(fields) => round_up(fields_end(fields, pointer_bits), alignment(ty, pointer_bits)),
        Ty::Array(element, count) => size(element, pointer_bits).saturating_mul(*count),
        Ty::Vec(_) => u64::from(pointer_bits / 4),
        Ty::Ref(..) => scalars(ty, pointer_bits).len() as u64 * REFERENCE_SLOT,
        _ if ty.is_scalar() => alignment(ty, pointer_bits),
        _ => 0,
    }
}

pub fn alignment(ty: &Ty, pointer_bits: u32) -> u64 {
    match ty {
        Ty::Char => 4,
        Ty::Int(int) => u64::from(int.bits / 8),
        Ty::Float(float) => u64::from(float.bits() / 8),
        Ty::Vec(_) | Ty::Address => u64::from(pointer_bits / 8),
        Ty::Ref(..) => REFERENCE_SLOT,
        _ => ty.parts().iter().map(|part| alignment(part, pointer_bits)).max().unwrap_or(1),
    }
}

/// Fields lie in the order in which they are written.
pub fn field_offset(fields: &[Ty], index: usize, pointer_bits: u32) -> u64 {
    round_up(fields_end(&fields[..index], pointer_bits), alignment(&fields[index], pointer_bits))
}

fn fields_end(fields: &[Ty], pointer_bits: u32) -> u64 {
    fields
        .iter()
        .fold(0, |end, field| round_up(end, alignment(field, pointer_bits)).saturating_add(size(field, pointer_bits)))
}

fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

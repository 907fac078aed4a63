//! Constants: scalars as `arith.constant`, and arrays as read-only data.

use lathe_dialects::Arith;
use lathe_dialects::mem::Constant;
use lathe_ir::{Builder, Type, Value};
use smallvec::smallvec;

use super::image::Image;
use super::{Lowering, Values};
use crate::body::{Body, ExprId, ExprKind};
use crate::eval;
use crate::types::{Int, Ty};

impl<'ir> Lowering<'_, 'ir> {
    /// A view of a constant.
    pub(super) fn constant(&self, ty: &Ty, value: &eval::Value) -> Values<'ir> {
        let (b, parts) = (self.b, value.parts());
        match ty {
            Ty::Ref(_, target) => self.constant(target, value),
            Ty::Tuple(fields) => fields.iter().zip(parts).flat_map(|(ty, part)| self.constant(ty, part)).collect(),
            Ty::Array(element, _) => smallvec![self.data(element, parts)],
            Ty::Slice(_) | Ty::Str => smallvec![self.data(ty.stored_element(), parts), b.size(parts.len() as i64)],
            // Going through an `f64` could change the bits of a NaN.
            Ty::Float(float) if float.decode(value.bits()).is_nan() => {
                let bits = b.int(self.ir().int_type(float.bits()), value.bits() as i64);
                smallvec![b.value("arith.bitcast", &[bits], self.types(ty)[0])]
            }
            Ty::Float(float) => smallvec![b.float(self.types(ty)[0], float.decode(value.bits()))],
            _ => self.types(ty).into_iter().map(|ty| b.int(ty, value.bits() as i64)).collect(),
        }
    }

    pub(super) fn integer(&self, int: Int, value: i128) -> Value<'ir> {
        self.b.int(self.ir().int_type(int.bits), value as i64)
    }

    pub(super) fn zero(&self, ty: Type<'ir>) -> Value<'ir> {
        match ty.float_bits() {
            _ if ty.is_pointer() => self.b.null(),
            Some(_) => self.b.float(ty, 0.0),
            None => self.b.int(ty, 0),
        }
    }

    /// A `&[u8]` of text.
    pub(super) fn text(&self, text: &str) -> [Value<'ir>; 2] {
        [Constant::build(self.b, text.as_bytes(), 1).start(), self.b.size(text.len() as i64)]
    }

    /// A table may be long and often used, so it is encoded once, at the start of the function.
    fn data(&self, element: &Ty, values: &[eval::Value]) -> Value<'ir> {
        *self.tables.borrow_mut().entry((values.as_ptr(), element.clone())).or_insert_with(|| {
            let image = Image::of(element, values, self.pointer_bits());
            image.address(self.module, Builder::at_start(self.function.region(0).entry()))
        })
    }
}

/// Whether an expression is a constant whose bytes are all zero.
pub fn is_zero(body: &Body, id: ExprId) -> bool {
    fn has_no_bits(value: &eval::Value) -> bool {
        value.bits() == 0 && value.parts().iter().all(has_no_bits)
    }
    match &body[id].kind {
        ExprKind::Constant(value) => !body[id].ty.has_reference() && has_no_bits(value),
        ExprKind::Tuple(fields) => fields.iter().all(|&field| is_zero(body, field)),
        ExprKind::Repeat { value, count: None } => is_zero(body, *value),
        _ => false,
    }
}

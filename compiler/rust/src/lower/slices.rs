//! The methods of slices.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use smallvec::smallvec;

use super::places::Place;
use super::{Flow, Lowering, Values, exact};
use crate::body::ExprId;
use crate::builtin::Slice;

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn slice_method(&mut self, method: Slice, ids: &[ExprId], site: u32) -> Flow<Values<'ir>> {
        let (arguments, ty) = (self.values(ids)?, self.body[ids[0]].ty.peeled());
        let (b, element, slice) = (self.b, ty.stored_element(), self.elements(ty, &arguments[0]));
        let swap =
            |this: &mut Self, i, j| this.swap(&Place::Memory(slice.get(i)), &Place::Memory(slice.get(j)), element);
        match method {
            Slice::Len => return Ok(smallvec![slice.len]),
            Slice::IsEmpty => return Ok(smallvec![b.compare_with(Predicate::Eq, slice.len, 0)]),
            Slice::SplitAt => {
                let middle = arguments[1][0];
                self.guard(b.compare(Predicate::Ule, middle, slice.len), CheckKind::Slice, "mid > len", &[], site);
                let back = self.between(slice, element, middle, slice.len);
                return Ok(smallvec![slice.start, middle, back.start, back.len]);
            }
            Slice::Swap => {
                arguments[1..].iter().for_each(|index| self.check_index(index[0], slice.len, site));
                swap(self, arguments[1][0], arguments[2][0]);
            }
            Slice::Fill => {
                self.drop_elements(slice, element);
                self.fill(slice, element, &arguments[1], site);
                self.drop_value(element, &arguments[1]);
            }
            Slice::CopyFrom => {
                let source = self.elements(ty, &arguments[1]);
                let message = "copy_from_slice: source slice length ({}) does not match destination slice length ({})";
                let is_as_long = b.compare(Predicate::Eq, source.len, slice.len);
                self.guard(is_as_long, CheckKind::Slice, message, &[source.len, slice.len], site);
                self.copy_elements(slice.start, source, element);
            }
            Slice::Reverse => {
                let (half, last) =
                    (b.binary_with(BinaryOp::Shr(Sign::Unsigned), slice.len, 1), b.sub(slice.len, b.size(1)));
                self.for_each_index(half, |this, index| {
                    Hint::Independent.put_on(this.b.block().parent());
                    swap(this, index, exact(Sign::Unsigned, this.b.sub(last, index)));
                });
            }
        }
        Ok(Values::new())
    }
}

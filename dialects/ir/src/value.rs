//! SSA values and their uses.

use mlir_sys::*;

use crate::handle::handle;
use crate::{Block, Location, Op, Type};

handle!(
    /// The result of an op, or the argument of a block.
    Value(MlirValue), "value", mlirValuePrint
);

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Use<'ir> {
    pub op: Op<'ir>,
    pub operand: usize,
}

impl<'ir> Value<'ir> {
    /// The value's type.
    pub fn ty(self) -> Type<'ir> {
        Type::wrap(unsafe { mlirValueGetType(self.raw()) }, self.ir())
    }

    /// Changes the type in place.
    pub fn set_type(self, ty: Type) {
        self.users().into_iter().chain(self.op()).for_each(Op::doubt);
        unsafe { mlirValueSetType(self.ir().own(self), self.ir().adopt(ty)) }
    }

    /// The op whose result this is.
    pub fn op(self) -> Option<Op<'ir>> {
        let raw = self.raw();
        unsafe { mlirValueIsAOpResult(raw).then(|| Op::wrap(mlirOpResultGetOwner(raw), self.ir())) }
    }

    /// The block in which the value is defined.
    pub fn block(self) -> Block<'ir> {
        match self.op() {
            Some(op) => op.block(),
            None => Block::wrap(unsafe { mlirBlockArgumentGetOwner(self.raw()) }, self.ir()),
        }
    }

    /// Its position among the results of its op or the arguments of its block.
    pub fn position(self) -> usize {
        let raw = self.raw();
        unsafe {
            if mlirValueIsAOpResult(raw) {
                mlirOpResultGetResultNumber(raw)
            } else {
                mlirBlockArgumentGetArgNumber(raw)
            }
        }
        .unsigned_abs()
    }

    /// Where the value came from.
    pub fn location(self) -> Location<'ir> {
        Location::wrap(unsafe { mlirValueGetLocation(self.raw()) }, self.ir())
    }

    /// Whether any op uses the value.
    pub fn is_used(self) -> bool {
        !unsafe { mlirValueGetFirstUse(self.raw()) }.ptr.is_null()
    }

    /// The uses as they are now.
    pub fn uses(self) -> Vec<Use<'ir>> {
        self.first_uses(usize::MAX)
    }

    /// Up to `most` of the uses, in time that does not depend on how many there are.
    pub fn first_uses(self, most: usize) -> Vec<Use<'ir>> {
        let mut uses = Vec::new();
        let mut next = unsafe { mlirValueGetFirstUse(self.raw()) };
        while !next.ptr.is_null() && uses.len() < most {
            let op = Op::wrap(unsafe { mlirOpOperandGetOwner(next) }, self.ir());
            uses.push(Use { op, operand: unsafe { mlirOpOperandGetOperandNumber(next) } as usize });
            next = unsafe { mlirOpOperandGetNextUse(next) };
        }
        uses
    }

    /// The op of each use.
    pub fn users(self) -> Vec<Op<'ir>> {
        self.uses().into_iter().map(|used| used.op).collect()
    }

    /// Makes every use of this value a use of `other`.
    pub fn replace_uses(self, other: Self) {
        if self.ty() != other.ty() {
            self.users().into_iter().for_each(Op::doubt);
        }
        if self != other {
            unsafe { mlirValueReplaceAllUsesOfWith(self.ir().own(self), self.ir().own(other)) }
        }
    }

    /// Makes the uses by ops that `selects` picks use `other`.
    pub fn replace_uses_where(self, other: Self, mut selects: impl FnMut(Op<'ir>) -> bool) {
        for used in self.uses().into_iter().filter(|used| selects(used.op)) {
            used.op.set_operand(used.operand, other);
        }
    }

    /// Whether the value is defined somewhere inside the regions of `op`.
    pub fn is_inside(self, op: Op<'ir>) -> bool {
        op.contains(self.block().parent())
    }

    /// Whether the value was erased.
    pub fn is_erased(self) -> bool {
        self.ir().was_erased(self.address())
    }
}

//! Types and attributes with a shape: memrefs, vectors, tensors and LLVM's aggregates.
//!
//! A size, stride or offset is `None` where it is known only at run time.

use mlir_sys::*;

use crate::{Attr, Type};

/// Where the elements of a memref are: at `offset + Σ index × stride` elements from its start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Layout {
    pub offset: Option<i64>,
    pub strides: Vec<Option<i64>>,
    /// Whether the type has the default layout, in which the strides follow from the sizes.
    pub is_row_major: bool,
}

fn known(number: i64) -> Option<i64> {
    (!unsafe { mlirShapedTypeIsDynamicSize(number) }).then_some(number)
}

impl Type<'_> {
    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self) -> bool {
        unsafe { mlirTypeIsAMemRef(self.raw()) || mlirTypeIsAUnrankedMemRef(self.raw()) }
    }

    /// Whether this is a tensor, ranked or not.
    pub fn is_tensor(self) -> bool {
        unsafe { mlirTypeIsATensor(self.raw()) }
    }

    /// Whether this is a vector of any rank.
    pub fn is_vector(self) -> bool {
        unsafe { mlirTypeIsAVector(self.raw()) }
    }

    /// Whether this is `uiN`.
    pub fn is_unsigned(self) -> bool {
        unsafe { mlirTypeIsAInteger(self.raw()) && mlirIntegerTypeIsUnsigned(self.raw()) }
    }

    /// The sizes of a vector, or of a memref or tensor that has a rank.
    pub fn shape(self) -> Option<Vec<Option<i64>>> {
        let raw = self.raw();
        unsafe {
            let size = |at| known(mlirShapedTypeGetDimSize(raw, at));
            (mlirTypeIsAShaped(raw) && mlirShapedTypeHasRank(raw))
                .then(|| (0..mlirShapedTypeGetRank(raw) as isize).map(size).collect())
        }
    }

    /// The layout of a ranked memref, unless it is a map that strides cannot express.
    pub fn layout(self) -> Option<Layout> {
        let raw = self.raw();
        let rank = self.shape().filter(|_| unsafe { mlirTypeIsAMemRef(raw) })?.len();
        let (mut strides, mut offset) = (vec![0; rank], 0);
        // SAFETY: there is a slot for each stride.
        let outcome = unsafe { mlirMemRefTypeGetStridesAndOffset(raw, strides.as_mut_ptr(), &mut offset) };
        (outcome.value != 0).then(|| Layout {
            offset: known(offset),
            strides: strides.into_iter().map(known).collect(),
            is_row_major: unsafe { mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(raw)) },
        })
    }

    /// The type of what `llvm.extractvalue` finds at `position` in a struct or array of this type.
    pub fn member(self, position: &[i64]) -> Option<Self> {
        position
            .iter()
            .try_fold(self, |ty, &at| Self::try_wrap(unsafe { crate::ffi::latheTypeMember(ty.raw(), at) }, self.ir()))
    }
}

impl Attr<'_> {
    /// The one value of dense elements that are all the same.
    pub fn as_splat(self) -> Option<Self> {
        let raw = self.raw();
        let is_splat = unsafe { mlirAttributeIsADenseElements(raw) && mlirDenseElementsAttrIsSplat(raw) };
        is_splat.then(|| Self::wrap(unsafe { mlirDenseElementsAttrGetSplatValue(raw) }, self.ir()))
    }
}

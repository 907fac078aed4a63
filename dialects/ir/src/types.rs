//! MLIR's types.

use mlir_sys::*;

use crate::handle::handle;
use crate::kit::TypeDefinition;
use crate::{Attr, Ir, Message, ffi};

handle!(
    /// An MLIR type. Equal types are the same object.
    Type(MlirType), "type", mlirTypePrint
);

impl Ir {
    /// `iN`.
    pub fn int_type(&self, bits: u32) -> Type<'_> {
        assert!(bits < 1 << 24, "an integer type cannot have {bits} bits");
        Type::wrap(unsafe { mlirIntegerTypeGet(self.context().raw(), bits) }, self)
    }

    /// `i1`.
    pub fn bool_type(&self) -> Type<'_> {
        self.int_type(1)
    }

    /// The integer as wide as the target's pointers.
    pub fn size_type(&self) -> Type<'_> {
        self.int_type(self.context().index_bits())
    }

    /// `index`.
    pub fn index_type(&self) -> Type<'_> {
        Type::wrap(unsafe { mlirIndexTypeGet(self.context().raw()) }, self)
    }

    /// `f32`.
    pub fn f32_type(&self) -> Type<'_> {
        Type::wrap(unsafe { mlirF32TypeGet(self.context().raw()) }, self)
    }

    /// `f64`.
    pub fn f64_type(&self) -> Type<'_> {
        Type::wrap(unsafe { mlirF64TypeGet(self.context().raw()) }, self)
    }

    /// `!llvm.ptr`.
    pub fn pointer_type(&self) -> Type<'_> {
        Type::wrap(unsafe { mlirLLVMPointerTypeGet(self.context().raw(), 0) }, self)
    }

    /// `(inputs) -> (results)`.
    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type<'_> {
        let (inputs, results) = (self.adopt_all(inputs), self.adopt_all(results));
        let (context, taken, given) = (self.context().raw(), inputs.len() as isize, results.len() as isize);
        Type::wrap(unsafe { mlirFunctionTypeGet(context, taken, inputs.as_ptr(), given, results.as_ptr()) }, self)
    }

    /// A type of a dialect that is defined in Rust. Panics if its verifier rejects the parameters.
    pub fn dialect_type(&self, definition: &TypeDefinition, parameters: &[Attr]) -> Type<'_> {
        if let Err(message) = (definition.verify)(parameters) {
            panic!("invalid `{}`: {message}", definition.name);
        }
        let (registered, parameters) = (self.context().type_definition(definition), self.adopt_all(parameters));
        Type::wrap(unsafe { ffi::latheTypeGet(registered, parameters.len() as isize, parameters.as_ptr()) }, self)
    }

    /// Reads a type from text.
    pub fn parse_type(&self, text: &str) -> Result<Type<'_>, Vec<Message>> {
        let buffer = ffi::terminated(text.as_bytes());
        let raw = unsafe { mlirTypeParseGet(self.context().raw(), ffi::lend(&buffer[..text.len()])) };
        self.context().finish(Type::try_wrap(raw, self))
    }
}

impl<'ir> Type<'ir> {
    /// The width of an integer type or of `index`.
    pub fn int_bits(self) -> Option<u32> {
        if unsafe { mlirTypeIsAInteger(self.raw()) } {
            Some(unsafe { mlirIntegerTypeGetWidth(self.raw()) })
        } else {
            self.is_index().then(|| self.ir().context().index_bits())
        }
    }

    /// The width of a float type.
    pub fn float_bits(self) -> Option<u32> {
        unsafe { mlirTypeIsAFloat(self.raw()).then(|| mlirFloatTypeGetWidth(self.raw())) }
    }

    /// The width of an integer, float or pointer.
    pub fn bits(self) -> Option<u32> {
        let pointer = || self.is_pointer().then(|| self.ir().context().index_bits());
        self.int_bits().or_else(|| self.float_bits()).or_else(pointer)
    }

    /// Whether this is `index`.
    pub fn is_index(self) -> bool {
        unsafe { mlirTypeIsAIndex(self.raw()) }
    }

    /// Whether this is an `!llvm.ptr`.
    pub fn is_pointer(self) -> bool {
        unsafe { mlirTypeIsALLVMPointerType(self.raw()) }
    }

    /// `vector<lanes x self>`.
    pub fn vector(self, lanes: usize) -> Self {
        assert!((1..1 << 32).contains(&lanes) && self.bits().is_some(), "there is no vector of {lanes} times {self}");
        Self::wrap(unsafe { mlirVectorTypeGet(1, &(lanes as i64), self.raw()) }, self.ir())
    }

    /// The length of a one-dimensional vector type that is not scalable.
    pub fn lanes(self) -> Option<usize> {
        let raw = self.raw();
        let is_flat =
            unsafe { mlirTypeIsAVector(raw) && mlirShapedTypeGetRank(raw) == 1 && !mlirVectorTypeIsScalable(raw) };
        is_flat.then(|| unsafe { mlirShapedTypeGetDimSize(raw, 0) } as usize)
    }

    /// The element type of a vector, memref or tensor. Any other type is its own element.
    pub fn element(self) -> Self {
        let raw = self.raw();
        if unsafe { mlirTypeIsAShaped(raw) } {
            Self::wrap(unsafe { mlirShapedTypeGetElementType(raw) }, self.ir())
        } else {
            self
        }
    }

    /// `element`, as a vector if `self` is one.
    pub fn with_element(self, element: Self) -> Self {
        let Some(shape) = self.shape().filter(|_| self.is_vector()) else { return element };
        assert!(element.bits().is_some(), "there is no vector of {element}");
        let (raw, rank) = (self.raw(), shape.len() as isize);
        let sizes: Vec<_> = shape.into_iter().flatten().collect();
        let scalable: Vec<_> = (0..rank).map(|at| unsafe { mlirVectorTypeIsDimScalable(raw, at) }).collect();
        // SAFETY: all sizes of a vector are known, so both lists have `rank` items.
        let vector =
            unsafe { mlirVectorTypeGetScalable(rank, sizes.as_ptr(), scalable.as_ptr(), self.ir().adopt(element)) };
        Self::wrap(vector, self.ir())
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(Vec<Self>, Vec<Self>)> {
        let (raw, wrap) = (self.raw(), |raw| Self::wrap(raw, self.ir()));
        unsafe {
            mlirTypeIsAFunction(raw).then(|| {
                let inputs = (0..mlirFunctionTypeGetNumInputs(raw)).map(|at| wrap(mlirFunctionTypeGetInput(raw, at)));
                let results =
                    (0..mlirFunctionTypeGetNumResults(raw)).map(|at| wrap(mlirFunctionTypeGetResult(raw, at)));
                (inputs.collect(), results.collect())
            })
        }
    }

    /// The parameters of the type, if `definition` defines it.
    pub fn parameters(self, definition: &TypeDefinition) -> Option<Vec<Attr<'ir>>> {
        let registered = self.ir().context().type_definition(definition);
        Attr::try_wrap(unsafe { ffi::latheTypeParameters(self.raw(), registered) }, self.ir())?.as_array()
    }

    /// The same type, as a handle into another module of the context.
    pub fn moved_to(self, ir: &Ir) -> Type<'_> {
        Type::wrap(ir.adopt(self), ir)
    }
}

//! MLIR's attributes: the constant data of ops.

use mlir_sys::*;

use crate::handle::handle;
use crate::{Ir, Message, Type, ffi};

handle!(
    /// An MLIR attribute. Equal attributes are the same object.
    Attr(MlirAttribute), "attribute", mlirAttributePrint
);

impl Ir {
    /// An integer of type `ty`, cut to its width. A vector type gives that number in every lane.
    pub fn int_attr(&self, ty: Type, value: i64) -> Attr<'_> {
        let bits = ty.element().int_bits().unwrap_or_else(|| panic!("{ty} is not an integer type"));
        let unused = 64u32.saturating_sub(bits).min(63);
        let element = self.adopt(ty.element());
        // The C API fills the upper bits of a wide integer with zeros.
        let wide = (bits > 64 && value < 0).then(|| self.parse_attr(&format!("{value} : {}", ty.element())).ok());
        let narrow = || unsafe { mlirIntegerAttrGet(element, value << unused >> unused) };
        let scalar = wide.flatten().map_or_else(narrow, Attr::raw);
        self.in_every_lane(ty, scalar)
    }

    /// A float of type `ty`. A vector type gives that number in every lane.
    pub fn float_attr(&self, ty: Type, value: f64) -> Attr<'_> {
        assert!(ty.element().float_bits().is_some(), "{ty} is not a float type");
        self.in_every_lane(ty, unsafe { mlirFloatAttrDoubleGet(self.context().raw(), self.adopt(ty.element()), value) })
    }

    fn in_every_lane(&self, ty: Type, scalar: MlirAttribute) -> Attr<'_> {
        let is_vector = unsafe { mlirTypeIsAVector(ty.raw()) };
        Attr::wrap(if is_vector { unsafe { mlirDenseElementsAttrSplatGet(ty.raw(), scalar) } } else { scalar }, self)
    }

    /// A vector of integers of type `element`.
    pub fn int_vector_attr(&self, element: Type, values: &[i64]) -> Attr<'_> {
        let ty = element.vector(values.len()).raw();
        let lanes: Vec<_> = values.iter().map(|&value| self.int_attr(element, value).raw()).collect();
        Attr::wrap(unsafe { mlirDenseElementsAttrGet(ty, lanes.len() as isize, lanes.as_ptr()) }, self)
    }

    /// A string, which may hold any bytes.
    pub fn string_attr(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Attr<'_> {
        Attr::wrap(unsafe { mlirStringAttrGet(self.context().raw(), ffi::lend(text)) }, self)
    }

    /// `@name`.
    pub fn symbol_attr(&self, name: &str) -> Attr<'_> {
        Attr::wrap(unsafe { mlirFlatSymbolRefAttrGet(self.context().raw(), ffi::lend(name)) }, self)
    }

    /// The attribute whose presence is all that it says.
    pub fn unit_attr(&self) -> Attr<'_> {
        Attr::wrap(unsafe { mlirUnitAttrGet(self.context().raw()) }, self)
    }

    /// A type as an attribute.
    pub fn type_attr(&self, ty: Type) -> Attr<'_> {
        Attr::wrap(unsafe { mlirTypeAttrGet(self.adopt(ty)) }, self)
    }

    /// `[a, b]`.
    pub fn array_attr(&self, items: &[Attr]) -> Attr<'_> {
        let items = self.adopt_all(items);
        Attr::wrap(unsafe { mlirArrayAttrGet(self.context().raw(), items.len() as isize, items.as_ptr()) }, self)
    }

    /// `array<i32: ...>`.
    pub fn i32_array_attr(&self, items: &[i32]) -> Attr<'_> {
        Attr::wrap(unsafe { mlirDenseI32ArrayGet(self.context().raw(), items.len() as isize, items.as_ptr()) }, self)
    }

    /// `array<i64: ...>`.
    pub fn i64_array_attr(&self, items: &[i64]) -> Attr<'_> {
        Attr::wrap(unsafe { mlirDenseI64ArrayGet(self.context().raw(), items.len() as isize, items.as_ptr()) }, self)
    }

    /// `{name = value}`.
    pub fn dictionary_attr(&self, entries: &[(&str, Attr)]) -> Attr<'_> {
        let entries = self.named(entries);
        Attr::wrap(
            unsafe { mlirDictionaryAttrGet(self.context().raw(), entries.len() as isize, entries.as_ptr()) },
            self,
        )
    }

    /// Reads an attribute from text.
    pub fn parse_attr(&self, text: &str) -> Result<Attr<'_>, Vec<Message>> {
        let buffer = ffi::terminated(text.as_bytes());
        let raw = unsafe { mlirAttributeParseGet(self.context().raw(), ffi::lend(&buffer[..text.len()])) };
        self.context().finish(Attr::try_wrap(raw, self))
    }

    /// An attribute that the compiler itself spells out. A context reads each text once. Panics if it is malformed.
    #[track_caller]
    pub fn fixed_attr(&self, text: &str) -> Attr<'_> {
        let read = || self.parse_attr(text).unwrap_or_else(|_| panic!("`{text}` is not an attribute")).raw();
        Attr::wrap(self.context().remembered(text, read), self)
    }

    /// Like [`Self::fixed_attr`], for a type.
    #[track_caller]
    pub fn fixed_type(&self, text: &str) -> Type<'_> {
        self.fixed_attr(text).as_type().unwrap_or_else(|| panic!("`{text}` is not a type"))
    }

    pub(crate) fn named(&self, entries: &[(&str, Attr)]) -> Vec<MlirNamedAttribute> {
        let name = |name| unsafe { mlirIdentifierGet(self.context().raw(), ffi::lend(name)) };
        entries
            .iter()
            .map(|&(key, value)| MlirNamedAttribute { name: name(key), attribute: self.adopt(value) })
            .collect()
    }

    /// Reads text that the context has interned.
    pub(crate) fn interned(&self, text: MlirStringRef) -> &str {
        std::str::from_utf8(unsafe { ffi::borrow(text) }).unwrap_or("\u{fffd}")
    }

    pub(crate) fn entry(&self, entry: MlirNamedAttribute) -> (&str, Attr<'_>) {
        (self.interned(unsafe { mlirIdentifierStr(entry.name) }), Attr::wrap(entry.attribute, self))
    }
}

impl<'ir> Attr<'ir> {
    /// The type of a number or of dense elements, and `none` for what has no type.
    pub fn ty(self) -> Type<'ir> {
        Type::wrap(unsafe { mlirAttributeGetType(self.raw()) }, self.ir())
    }

    /// An integer of up to 64 bits, sign-extended: `true` is -1.
    pub fn as_int(self) -> Option<i64> {
        let fits = unsafe { mlirAttributeIsAInteger(self.raw()) } && self.ty().int_bits()? <= 64;
        fits.then(|| unsafe { mlirIntegerAttrGetValueSInt(self.raw()) })
    }

    /// A float, as the nearest `f64`.
    pub fn as_float(self) -> Option<f64> {
        unsafe { mlirAttributeIsAFloat(self.raw()).then(|| mlirFloatAttrGetValueDouble(self.raw())) }
    }

    /// The bytes of a string.
    pub fn as_bytes(self) -> Option<&'ir [u8]> {
        unsafe { mlirAttributeIsAString(self.raw()).then(|| ffi::borrow(mlirStringAttrGetValue(self.raw()))) }
    }

    /// A string that is UTF-8.
    pub fn as_str(self) -> Option<&'ir str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    /// The name in `@name`.
    pub fn as_symbol(self) -> Option<&'ir str> {
        let raw = self.raw();
        unsafe { mlirAttributeIsAFlatSymbolRef(raw).then(|| self.ir().interned(mlirFlatSymbolRefAttrGetValue(raw))) }
    }

    /// The type that the attribute holds.
    pub fn as_type(self) -> Option<Type<'ir>> {
        unsafe { mlirAttributeIsAType(self.raw()).then(|| Type::wrap(mlirTypeAttrGetValue(self.raw()), self.ir())) }
    }

    /// The items of `[a, b]`.
    pub fn as_array(self) -> Option<Vec<Self>> {
        let raw = self.raw();
        let item = |at| Self::wrap(unsafe { mlirArrayAttrGetElement(raw, at) }, self.ir());
        unsafe { mlirAttributeIsAArray(raw).then(|| (0..mlirArrayAttrGetNumElements(raw)).map(item).collect()) }
    }

    /// The items of `array<i32: ...>` or `array<i64: ...>`.
    pub fn as_int_array(self) -> Option<Vec<i64>> {
        let raw = self.raw();
        unsafe {
            let positions = || 0..mlirDenseArrayGetNumElements(raw);
            if mlirAttributeIsADenseI32Array(raw) {
                Some(positions().map(|at| mlirDenseI32ArrayGetElement(raw, at).into()).collect())
            } else {
                mlirAttributeIsADenseI64Array(raw)
                    .then(|| positions().map(|at| mlirDenseI64ArrayGetElement(raw, at)).collect())
            }
        }
    }

    /// The entries of `{name = value}`.
    pub fn as_dictionary(self) -> Option<Vec<(&'ir str, Self)>> {
        let raw = self.raw();
        let entry = |at| self.ir().entry(unsafe { mlirDictionaryAttrGetElement(raw, at) });
        unsafe {
            mlirAttributeIsADictionary(raw).then(|| (0..mlirDictionaryAttrGetNumElements(raw)).map(entry).collect())
        }
    }

    /// The same attribute, as a handle into another module of the context.
    pub fn moved_to(self, ir: &Ir) -> Attr<'_> {
        Attr::wrap(ir.adopt(self), ir)
    }
}

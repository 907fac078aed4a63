//! The functions of the C++ bridge, and conversions of text between Rust and MLIR.

use std::ffi::c_void;

use mlir_sys::*;

/// A C++ object that Rust only hands back.
pub(crate) type Opaque = *mut c_void;

unsafe extern "C" {
    pub fn latheParseModule(
        context: MlirContext,
        source: MlirStringRef,
        name: MlirStringRef,
        verify: bool,
    ) -> MlirOperation;
    pub fn latheContextOps(context: MlirContext, write: MlirStringCallback, to: *mut c_void);
    pub fn latheOpPrevious(op: MlirOperation) -> MlirOperation;
    pub fn latheOpSetProperties(op: MlirOperation, dictionary: MlirAttribute) -> bool;
    pub fn latheOpEquivalenceHash(op: MlirOperation) -> u64;
    pub fn latheOpIsEquivalent(op: MlirOperation, other: MlirOperation) -> bool;
    pub fn latheBlockLast(block: MlirBlock) -> MlirOperation;
    pub fn latheBlockPredecessors(block: MlirBlock, predecessors: *mut MlirBlock);
    pub fn latheTypeMember(ty: MlirType, at: i64) -> MlirType;
    pub fn latheOpAttributes(op: MlirOperation) -> MlirAttribute;
    pub fn latheOpIsTerminator(op: MlirOperation) -> bool;
    pub fn latheOpDropReferences(op: MlirOperation);
    pub fn latheOpIsWellFormed(op: MlirOperation) -> bool;
    pub fn latheOpEffects(op: MlirOperation) -> u32;
    pub fn latheOpFold(op: MlirOperation, values: *mut MlirValue, attributes: *mut MlirAttribute) -> isize;
    pub fn latheOpSuccessorOperands(op: MlirOperation, successor: isize, start: *mut isize) -> isize;
    pub fn latheOpSetSuccessorOperands(op: MlirOperation, successor: isize, count: isize, values: *const MlirValue);

    pub fn latheImportFunction(context: MlirContext, function: Opaque) -> MlirOperation;
    pub fn latheSurvive(work: extern "C" fn(Opaque), data: Opaque) -> bool;

    pub fn latheCpuFeatures(
        triple: MlirStringRef,
        cpu: MlirStringRef,
        features: MlirStringRef,
        write: MlirStringCallback,
        to: Opaque,
    ) -> bool;

    pub fn latheDialectLoad(context: MlirContext, name: MlirStringRef) -> Opaque;
    pub fn latheDialectAddOp(dialect: Opaque, name: MlirStringRef, definition: *const c_void, traits: u32);
    pub fn latheDialectAddType(dialect: Opaque, name: MlirStringRef, definition: *const c_void) -> Opaque;
    pub fn latheEmitError(emit: Opaque, message: MlirStringRef);
    pub fn latheTypeGet(definition: Opaque, count: isize, parameters: *const MlirAttribute) -> MlirType;
    pub fn latheTypeParameters(ty: MlirType, definition: Opaque) -> MlirAttribute;

    pub fn lathePrintText(printer: Opaque, text: MlirStringRef);
    pub fn lathePrintValue(printer: Opaque, value: MlirValue);
    pub fn lathePrintType(printer: Opaque, ty: MlirType);
    pub fn lathePrintAttribute(printer: Opaque, value: MlirAttribute);
    pub fn lathePrintSuccessor(printer: Opaque, block: MlirBlock);
    pub fn lathePrintRegion(printer: Opaque, region: MlirRegion, arguments: bool, terminators: bool);
    pub fn lathePrintOtherAttributes(printer: Opaque, op: MlirOperation, count: isize, printed: *const MlirStringRef);

    pub fn latheParseOptionalLiteral(parser: Opaque, literal: MlirStringRef) -> bool;
    pub fn latheParseOptionalName(parser: Opaque) -> isize;
    pub fn latheParseType(parser: Opaque) -> MlirType;
    pub fn latheParseAttribute(parser: Opaque) -> MlirAttribute;
    pub fn latheParseNumber(parser: Opaque, number: *mut u64) -> bool;
    pub fn latheParseString(parser: Opaque) -> MlirAttribute;
    pub fn latheParseSuccessor(parser: Opaque) -> bool;
    pub fn latheParserRegion(parser: Opaque, index: isize) -> MlirRegion;
    pub fn latheParseRegion(
        parser: Opaque,
        region: MlirRegion,
        count: isize,
        names: *const isize,
        types: *const MlirType,
    ) -> bool;
    pub fn latheParseOtherAttributes(parser: Opaque) -> bool;
    pub fn latheParserAddOperand(parser: Opaque, name: isize, ty: MlirType) -> bool;
    pub fn latheParserAddResult(parser: Opaque, ty: MlirType);
    pub fn latheParserAddAttribute(parser: Opaque, name: MlirStringRef, value: MlirAttribute);
    pub fn latheParserLocation(parser: Opaque) -> MlirLocation;
    pub fn latheParserError(parser: Opaque, message: MlirStringRef);
}

/// Lends text to MLIR for one call.
pub(crate) fn lend(text: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = text.as_ref();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// Returns `text` with the NUL that MLIR's lexer reads past the end.
pub(crate) fn terminated(text: &[u8]) -> Vec<u8> {
    [text, &[0]].concat()
}

/// # Safety
/// The bytes must live for `'a`.
pub(crate) unsafe fn borrow<'a>(text: MlirStringRef) -> &'a [u8] {
    if text.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(text.data.cast(), text.length) } }
}

/// Gathers what an MLIR function writes through a string callback.
pub(crate) fn collect(write: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(text: MlirStringRef, bytes: *mut c_void) {
        // SAFETY: `bytes` is the vector below, which outlives the call.
        unsafe { (*bytes.cast::<Vec<u8>>()).extend_from_slice(borrow(text)) }
    }
    let mut bytes = Vec::new();
    write(Some(append), (&raw mut bytes).cast());
    crate::context::resume_panic();
    bytes
}

/// Like [`collect`], for text.
pub(crate) fn collect_text(write: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    String::from_utf8(collect(write)).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

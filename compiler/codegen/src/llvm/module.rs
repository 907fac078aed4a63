//! Contexts and modules.

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;
use std::rc::Rc;

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef, LLVMTypeRef};
use llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::emitter::Emitter;
use super::{Global, list, take_buffer, take_message};

/// Owns LLVM's types and constants. It only grows.
pub struct Context {
    raw: Cell<LLVMContextRef>,
    pub(super) emitters: RefCell<Vec<Emitter>>,
}

impl Context {
    /// This thread's context for single functions, which is replaced from time to time.
    pub fn shared() -> Rc<Self> {
        const USES: u32 = 200;
        thread_local! {
            static CURRENT: RefCell<(Rc<Context>, u32)> = RefCell::default();
        }
        CURRENT.with_borrow_mut(|(context, uses)| {
            if *uses == USES {
                (*context, *uses) = Default::default();
            }
            *uses += 1;
            Rc::clone(context)
        })
    }

    pub(super) fn raw(&self) -> LLVMContextRef {
        self.raw.get()
    }

    /// Starts afresh, and leaks all that the context holds, which a crash may have left half made.
    pub(super) fn abandon(&self) {
        // SAFETY: no preconditions.
        self.raw.set(unsafe { LLVMContextCreate() })
    }
}

impl Default for Context {
    fn default() -> Self {
        // SAFETY: no preconditions.
        Self { raw: Cell::new(unsafe { LLVMContextCreate() }), emitters: RefCell::default() }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.emitters.get_mut().clear();
        // SAFETY: modules borrow the context, so none is left.
        unsafe { LLVMContextDispose(self.raw()) }
    }
}

/// An owned module.
pub struct Module<'c> {
    raw: LLVMModuleRef,
    context: &'c Context,
}

impl<'c> Module<'c> {
    pub fn empty(context: &'c Context) -> Self {
        // SAFETY: the name is copied.
        Self { raw: unsafe { LLVMModuleCreateWithNameInContext(c"lathe".as_ptr(), context.raw()) }, context }
    }

    /// Translates a module in the LLVM dialect. MLIR's diagnostics say why if that fails.
    pub fn translate(context: &'c Context, source: &lathe_ir::Module) -> Option<Self> {
        // SAFETY: both are alive, the translation only reads `source`, and the new module is ours.
        let raw: LLVMModuleRef =
            unsafe { mlir_sys::mlirTranslateModuleToLLVMIR(source.to_raw(), context.raw().cast()) }.cast();
        (!raw.is_null()).then(|| Self { raw, context })
    }

    /// Reads what [`bitcode`](Self::bitcode) wrote.
    pub fn from_bitcode(context: &'c Context, bytes: &[u8]) -> Option<Self> {
        let mut raw = null_mut();
        // SAFETY: the buffer borrows `bytes` only until the module is fully read.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(bytes.as_ptr().cast(), bytes.len(), c"".as_ptr(), 0);
            let failed = LLVMParseBitcodeInContext2(context.raw(), buffer, &mut raw);
            LLVMDisposeMemoryBuffer(buffer);
            (failed == 0).then(|| Self { raw, context })
        }
    }

    /// # Safety
    /// The caller owns `raw`, which belongs to `context`.
    pub(super) unsafe fn own(context: &'c Context, raw: LLVMModuleRef) -> Self {
        Self { raw, context }
    }

    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.raw
    }

    pub(super) fn context(&self) -> &'c Context {
        self.context
    }

    pub(super) fn has_debug_info(&self) -> bool {
        // SAFETY: the module is alive, and the name is a C string.
        unsafe { LLVMGetNamedMetadataNumOperands(self.raw, c"llvm.dbg.cu".as_ptr()) > 0 }
    }

    pub fn bitcode(&self) -> Vec<u8> {
        // SAFETY: the buffer is ours.
        unsafe { take_buffer(LLVMWriteBitcodeToMemoryBuffer(self.raw)) }
    }

    pub fn text(&self) -> String {
        // SAFETY: the string is ours.
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }
    }

    pub fn verify(&self) -> Result<(), String> {
        let mut message = null_mut();
        // SAFETY: the message is ours, whether or not the module is valid.
        unsafe {
            let failed = LLVMVerifyModule(self.raw, LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message);
            let message = take_message(message);
            if failed == 0 { Ok(()) } else { Err(message) }
        }
    }

    /// Moves all of `other` into this module, and tells whether that worked.
    pub fn absorb(&mut self, other: Self) -> bool {
        assert_eq!(self.context.raw(), other.context.raw(), "only modules of one context can be linked");
        let other = std::mem::ManuallyDrop::new(other);
        // SAFETY: the call destroys `other`, which is therefore not dropped here.
        unsafe { LLVMLinkModules2(self.raw, other.raw) == 0 }
    }

    pub fn functions(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: nothing leaves the list while the module is borrowed.
        unsafe { list(LLVMGetFirstFunction(self.raw), LLVMGetNextFunction).map(|raw| Global::new(raw)) }
    }

    pub fn function_named(&self, name: &str) -> Option<Global<'_>> {
        // SAFETY: the name is only read, and the function is this module's.
        unsafe {
            let raw = LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len());
            (!raw.is_null()).then(|| Global::new(raw))
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: nothing leaves the list while the module is borrowed.
        unsafe { list(LLVMGetFirstGlobal(self.raw), LLVMGetNextGlobal).map(|raw| Global::new(raw)) }
    }

    /// Whether any instruction computes on a vector of floats, as opposed to moving one.
    pub fn has_float_vector_arithmetic(&self) -> bool {
        use LLVMOpcode::*;
        // SAFETY: the module is borrowed, and operand indices are below the operand count.
        self.functions().flat_map(Global::instructions).any(|instruction| unsafe {
            let mut operands = (0..LLVMGetNumOperands(instruction)).map(|at| LLVMGetOperand(instruction, at as u32));
            let computes = matches!(
                LLVMGetInstructionOpcode(instruction),
                LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMFCmp | LLVMFPTrunc | LLVMFPExt | LLVMCall
            );
            computes && operands.any(|operand| is_float_vector(LLVMTypeOf(operand)))
        })
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: the module is ours.
        unsafe { LLVMDisposeModule(self.raw) }
    }
}

/// # Safety
/// `ty` is alive.
unsafe fn is_float_vector(ty: LLVMTypeRef) -> bool {
    use LLVMTypeKind::*;
    // SAFETY: only a vector is asked for its element type.
    unsafe {
        LLVMGetTypeKind(ty) == LLVMVectorTypeKind
            && matches!(
                LLVMGetTypeKind(LLVMGetElementType(ty)),
                LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind
            )
    }
}

//! Contexts, modules, and the functions and variables in them.

use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::rc::Rc;

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::comdat::{LLVMGetOrInsertComdat, LLVMSetComdat};
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMContextRef, LLVMModuleRef, LLVMTypeRef, LLVMValueRef};
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMOpcode, LLVMTypeKind, LLVMVisibility};

use super::emitter::Emitter;
use super::{c_string, take_buffer, take_message};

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
        unsafe { list(LLVMGetFirstFunction(self.raw), LLVMGetNextFunction) }.map(|raw| Global(raw, PhantomData))
    }

    pub fn function_named(&self, name: &str) -> Option<Global<'_>> {
        // SAFETY: the name is only read.
        let raw = unsafe { LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len()) };
        (!raw.is_null()).then_some(Global(raw, PhantomData))
    }

    pub fn variables(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: nothing leaves the list while the module is borrowed.
        unsafe { list(LLVMGetFirstGlobal(self.raw), LLVMGetNextGlobal) }.map(|raw| Global(raw, PhantomData))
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

/// Walks one of LLVM's linked lists.
///
/// # Safety
/// The list must not lose an element while the iterator is in use, and `next` must fit its elements.
pub(super) unsafe fn list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |element: *mut T| (!element.is_null()).then_some(element);
    // SAFETY: the caller's promise.
    successors(present(first), move |&element| present(unsafe { next(element) }))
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

/// Who can refer to a function or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// This module alone.
    Local,
    /// The other objects of the same program or library.
    Hidden,
    /// As `Hidden`, but several objects may define it, and one definition is kept.
    Shared,
    /// Anyone.
    Exported,
    /// Anyone, and a definition in another object wins.
    Replaceable,
}

/// A function or variable of a borrowed module.
#[derive(Clone, Copy)]
pub struct Global<'m>(LLVMValueRef, PhantomData<&'m ()>);

impl Global<'_> {
    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: the name is `length` bytes, and is copied at once.
        unsafe {
            let start = LLVMGetValueName2(self.0, &mut length);
            String::from_utf8_lossy(std::slice::from_raw_parts(start.cast(), length)).into_owned()
        }
    }

    pub fn is_defined(self) -> bool {
        // SAFETY: the handle is a live global.
        unsafe { LLVMIsDeclaration(self.0) == 0 }
    }

    /// Whether this is a variable that nothing writes to.
    pub fn is_constant(self) -> bool {
        // SAFETY: only a variable is asked.
        unsafe { !LLVMIsAGlobalVariable(self.0).is_null() && LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn is_local(self) -> bool {
        // SAFETY: the handle is a live global.
        matches!(unsafe { LLVMGetLinkage(self.0) }, LLVMLinkage::LLVMPrivateLinkage | LLVMLinkage::LLVMInternalLinkage)
    }

    pub fn set_linkage(self, linkage: Linkage) {
        use {LLVMLinkage::*, LLVMVisibility::*};
        let (linkage, visibility) = match linkage {
            Linkage::Local => (LLVMInternalLinkage, LLVMDefaultVisibility),
            Linkage::Hidden => (LLVMExternalLinkage, LLVMHiddenVisibility),
            Linkage::Shared => (LLVMWeakODRLinkage, LLVMHiddenVisibility),
            Linkage::Replaceable => (LLVMWeakAnyLinkage, LLVMDefaultVisibility),
            Linkage::Exported => (LLVMExternalLinkage, LLVMDefaultVisibility),
        };
        // SAFETY: the handle is a live global.
        unsafe {
            LLVMSetLinkage(self.0, linkage);
            LLVMSetVisibility(self.0, visibility);
        }
    }

    /// The size of a variable.
    pub fn bytes(self) -> u64 {
        // SAFETY: the handle is a live global, so it has a module and a type.
        unsafe {
            LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.0)), LLVMGlobalGetValueType(self.0))
        }
    }

    /// Gives this a section of its own in an ELF object, in a group of its name.
    pub fn set_apart(self) {
        // SAFETY: the handle is a live global, and the name is copied.
        unsafe {
            LLVMSetComdat(self.0, LLVMGetOrInsertComdat(LLVMGetGlobalParent(self.0), c_string(&self.name()).as_ptr()))
        }
    }

    /// Gives a function an attribute that LLVM knows by name, such as `nounwind`.
    pub fn add_flag(self, name: &str) {
        // SAFETY: `function` checks the kind of value, and the attribute's kind is checked here.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            assert_ne!(kind, 0, "LLVM has no attribute `{name}`");
            LLVMAddAttributeAtIndex(
                self.function(),
                LLVMAttributeFunctionIndex,
                LLVMCreateEnumAttribute(self.context(), kind, 0),
            );
        }
    }

    /// Whether a function has the attribute that LLVM knows by this name.
    pub fn has_flag(self, name: &str) -> bool {
        // SAFETY: `function` checks the kind of value.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            !LLVMGetEnumAttributeAtIndex(self.function(), LLVMAttributeFunctionIndex, kind).is_null()
        }
    }

    /// Gives a function the attribute `"key"="value"`.
    pub fn add_setting(self, key: &str, value: &str) {
        // SAFETY: `function` checks the kind of value, and the strings are copied.
        unsafe { LLVMAddTargetDependentFunctionAttr(self.function(), c_string(key).as_ptr(), c_string(value).as_ptr()) }
    }

    /// The total size of a function's stack variables whose size is constant.
    pub fn stack_bytes(self) -> u64 {
        // SAFETY: each value's kind is checked before it is asked what only that kind knows.
        unsafe {
            let layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.0));
            let variables = self.instructions().filter(|&instruction| !LLVMIsAAllocaInst(instruction).is_null());
            variables.fold(0, |total: u64, variable| {
                let count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));
                let count = if count.is_null() { 0 } else { LLVMConstIntGetZExtValue(count) };
                total.saturating_add(count.saturating_mul(LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable))))
            })
        }
    }

    /// Has a function start with these bytes of machine code.
    pub fn set_prologue(self, code: &[u8]) {
        // SAFETY: `function` checks the kind of value, and the bytes are copied.
        unsafe {
            LLVMSetPrologueData(
                self.function(),
                LLVMConstStringInContext2(self.context(), code.as_ptr().cast(), code.len(), 1),
            )
        }
    }

    pub(super) fn instructions(self) -> impl Iterator<Item = LLVMValueRef> {
        // SAFETY: nothing leaves the lists while the module is borrowed.
        self.blocks().flat_map(|block| unsafe { list(LLVMGetFirstInstruction(block), LLVMGetNextInstruction) })
    }

    pub(super) fn blocks(self) -> impl Iterator<Item = LLVMBasicBlockRef> {
        // SAFETY: nothing leaves the list while the module is borrowed.
        unsafe { list(LLVMGetFirstBasicBlock(self.function()), LLVMGetNextBasicBlock) }
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0
    }

    pub(super) fn function(self) -> LLVMValueRef {
        // SAFETY: the handle is a live value.
        let function = unsafe { LLVMIsAFunction(self.0) };
        assert!(!function.is_null(), "`{}` is not a function", self.name());
        function
    }

    fn context(self) -> LLVMContextRef {
        // SAFETY: the handle is a live global, so it has a module.
        unsafe { LLVMGetModuleContext(LLVMGetGlobalParent(self.0)) }
    }
}

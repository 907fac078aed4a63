//! The functions and variables of a module.

use std::marker::PhantomData;

use llvm_sys::comdat::{LLVMGetOrInsertComdat, LLVMSetComdat};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMContextRef, LLVMValueRef};
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMVisibility};

use super::{c_string, list};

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
    /// # Safety
    /// `raw` is a function or variable of a module that stays borrowed.
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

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

//! Moves a function's early returns in front of its prologue.
//!
//! LLVM's shrink-wrapping wants one block that all paths from the saving of registers go through, and a panic leaves by
//! a path of its own. So the first tests become a function that saves nothing, and that jumps to the rest.

use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMGetSubprogram;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBuilderRef, LLVMValueRef};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMTailCallKind, LLVMVisibility};
use rustc_hash::FxHashMap;

use super::{Global, c_string, list};

/// The most instructions in a block that is copied. More would need registers that must be saved.
const MOST_INSTRUCTIONS: usize = 8;

/// The most tests that go in front.
const MOST_TESTS: usize = 3;

impl Global<'_> {
    /// If this function can panic and starts with an early return, makes it the local `NAME.rest`, and adds a function
    /// that takes its place. A function with line tables stays whole.
    pub fn split_off_early_returns(self) {
        let function = self.function();
        // SAFETY: the function is alive, and nothing is erased.
        unsafe {
            let can_panic = self.instructions().any(|it| LLVMGetInstructionOpcode(it) == LLVMUnreachable);
            if !can_panic || !LLVMGetSubprogram(function).is_null() {
                return;
            }
            let first = EarlyReturn::ending(LLVMGetEntryBasicBlock(function));
            let tests = std::iter::successors(first, |test| EarlyReturn::ending(test.goes_on()));
            let tests: Vec<_> = tests.take(MOST_TESTS).collect();
            if !tests.is_empty() {
                let front = take_place_of(function, &self.name());
                write_front(front, function, &tests);
            }
        }
    }
}

/// A branch that runs at most once, one side of which just returns.
struct EarlyReturn {
    branch: LLVMValueRef,
    /// Which successor returns.
    returning: u32,
}

// SAFETY, for all below: the arguments are live parts of one function, and kinds are checked before they are relied on.

impl EarlyReturn {
    unsafe fn ending(block: LLVMBasicBlockRef) -> Option<Self> {
        unsafe {
            let branch = LLVMGetBasicBlockTerminator(block);
            let is_test = LLVMGetInstructionOpcode(branch) == LLVMBr && LLVMIsConditional(branch) != 0;
            let ways_in = list(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)), LLVMGetNextUse).count();
            let returns = |&side: &u32| {
                let target = LLVMGetSuccessor(branch, side);
                LLVMGetInstructionOpcode(LLVMGetBasicBlockTerminator(target)) == LLVMRet && is_plain(target)
            };
            let returning = (is_test && ways_in <= 1 && is_plain(block)).then(|| (0..2).find(returns))??;
            Some(Self { branch, returning })
        }
    }

    unsafe fn goes_on(&self) -> LLVMBasicBlockRef {
        unsafe { LLVMGetSuccessor(self.branch, 1 - self.returning) }
    }
}

/// The instructions of `block` without its terminator and its stack slots.
unsafe fn work_of(block: LLVMBasicBlockRef) -> impl Iterator<Item = LLVMValueRef> {
    unsafe {
        list(LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
            .filter(|&it| LLVMIsATerminatorInst(it).is_null() && LLVMIsAAllocaInst(it).is_null())
    }
}

/// Whether `block` only computes a few integers and addresses, none of them from a stack slot.
unsafe fn is_plain(block: LLVMBasicBlockRef) -> bool {
    unsafe {
        let uses_slot =
            |it| (0..LLVMGetNumOperands(it)).any(|at| !LLVMIsAAllocaInst(LLVMGetOperand(it, at as u32)).is_null());
        let is_cheap = |it| {
            matches!(
                LLVMGetInstructionOpcode(it),
                LLVMPHI
                    | LLVMFreeze
                    | LLVMICmp
                    | LLVMSelect
                    | LLVMAdd
                    | LLVMSub
                    | LLVMAnd
                    | LLVMOr
                    | LLVMXor
                    | LLVMShl
                    | LLVMLShr
                    | LLVMAShr
                    | LLVMTrunc
                    | LLVMZExt
                    | LLVMSExt
                    | LLVMGetElementPtr
                    | LLVMInsertValue
            )
        };
        work_of(block).filter(|&it| LLVMGetInstructionOpcode(it) != LLVMFreeze).nth(MOST_INSTRUCTIONS).is_none()
            && work_of(block).all(|it| is_cheap(it) && !uses_slot(it))
            && !uses_slot(LLVMGetBasicBlockTerminator(block))
    }
}

/// Declares a function with the name, uses, linkage and attributes of `function`, which becomes local.
unsafe fn take_place_of(function: LLVMValueRef, name: &str) -> LLVMValueRef {
    unsafe {
        let rest = format!("{name}.rest");
        LLVMSetValueName2(function, rest.as_ptr().cast(), rest.len());
        let front =
            LLVMAddFunction(LLVMGetGlobalParent(function), c_string(name).as_ptr(), LLVMGlobalGetValueType(function));
        LLVMReplaceAllUsesWith(function, front);
        LLVMSetLinkage(front, LLVMGetLinkage(function));
        LLVMSetVisibility(front, LLVMGetVisibility(function));
        LLVMSetFunctionCallConv(front, LLVMGetFunctionCallConv(function));
        LLVMSetVisibility(function, LLVMVisibility::LLVMDefaultVisibility);
        LLVMSetLinkage(function, LLVMLinkage::LLVMInternalLinkage);
        for index in (0..=LLVMCountParams(function)).chain([LLVMAttributeFunctionIndex]) {
            let mut attributes = vec![std::ptr::null_mut(); LLVMGetAttributeCountAtIndex(function, index) as usize];
            LLVMGetAttributesAtIndex(function, index, attributes.as_mut_ptr());
            attributes.into_iter().for_each(|attribute| LLVMAddAttributeAtIndex(front, index, attribute));
        }
        front
    }
}

/// Gives `front` copies of `tests` and then a jump to `rest`, in which their outcomes are known.
unsafe fn write_front(front: LLVMValueRef, rest: LLVMValueRef, tests: &[EarlyReturn]) {
    unsafe {
        let context = LLVMGetTypeContext(LLVMTypeOf(front));
        let new_block = || LLVMAppendBasicBlockInContext(context, front, c"".as_ptr());
        let mut parameters: Vec<_> = list(LLVMGetFirstParam(front), LLVMGetNextParam).collect();
        let copies = list(LLVMGetFirstParam(rest), LLVMGetNextParam).zip(parameters.clone()).collect();
        let mut copier = Copier { builder: LLVMCreateBuilderInContext(context), copies };
        let (builder, mut before) = (copier.builder, std::ptr::null_mut());
        LLVMPositionBuilderAtEnd(builder, new_block());
        for &EarlyReturn { branch, returning } in tests {
            let (block, sides) = (LLVMGetInstructionParent(branch), [new_block(), new_block()]);
            copier.copy_work(block, std::mem::replace(&mut before, block));
            LLVMBuildCondBr(builder, copier.get(LLVMGetCondition(branch)), sides[0], sides[1]);
            LLVMSetCondition(branch, LLVMConstInt(LLVMInt1TypeInContext(context), returning.into(), 0));
            LLVMPositionBuilderAtEnd(builder, sides[returning as usize]);
            copier.copy_work(LLVMGetSuccessor(branch, returning), block);
            copier.copy(LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, returning)));
            LLVMPositionBuilderAtEnd(builder, sides[1 - returning as usize]);
        }
        let (ty, count) = (LLVMGlobalGetValueType(rest), parameters.len() as u32);
        let call = LLVMBuildCall2(builder, ty, rest, parameters.as_mut_ptr(), count, c"".as_ptr());
        LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(rest));
        LLVMSetTailCallKind(call, LLVMTailCallKind::LLVMTailCallKindTail);
        let returns_nothing = LLVMGetReturnType(ty) == LLVMVoidTypeInContext(context);
        if returns_nothing {
            LLVMBuildRetVoid(builder)
        } else {
            LLVMBuildRet(builder, call)
        };
        LLVMDisposeBuilder(builder);
    }
}

struct Copier {
    builder: LLVMBuilderRef,
    copies: FxHashMap<LLVMValueRef, LLVMValueRef>,
}

impl Copier {
    fn get(&self, value: LLVMValueRef) -> LLVMValueRef {
        self.copies.get(&value).copied().unwrap_or(value)
    }

    /// Copies what `block` computes when it is entered from `from`.
    unsafe fn copy_work(&mut self, block: LLVMBasicBlockRef, from: LLVMBasicBlockRef) {
        unsafe {
            for original in work_of(block) {
                let copy = if LLVMIsAPHINode(original).is_null() {
                    self.copy(original)
                } else {
                    let way = (0..LLVMCountIncoming(original)).find(|&at| LLVMGetIncomingBlock(original, at) == from);
                    self.get(LLVMGetIncomingValue(original, way.expect("a phi has a value for each way in")))
                };
                self.copies.insert(original, copy);
            }
        }
    }

    unsafe fn copy(&self, original: LLVMValueRef) -> LLVMValueRef {
        unsafe {
            let copy = LLVMInstructionClone(original);
            (0..LLVMGetNumOperands(copy) as u32)
                .for_each(|at| LLVMSetOperand(copy, at, self.get(LLVMGetOperand(copy, at))));
            LLVMInsertIntoBuilder(self.builder, copy);
            copy
        }
    }
}

//! Tells whether a function's addresses are as cheap as x86 can make them.
//!
//! An x86 access computes `base + scale * index + constant` by itself, for a scale of 1, 2, 4 or 8. Where all accesses
//! have that form, strength reduction has nothing to gain, and it is the dearest pass of code generation.

use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout};

use super::Global;

/// More steps than this between an index and its variable count as dear.
const DEPTH: u32 = 6;

impl Global<'_> {
    /// Whether some address of this function takes instructions of its own on x86.
    pub fn has_dear_address(self) -> bool {
        // SAFETY: the instructions are alive while the module is borrowed.
        self.instructions().any(|it| unsafe { !LLVMIsAGetElementPtrInst(it).is_null() && variables(it).is_none() })
    }
}

/// The number of variables that `address` adds to a base within its block, or `None` if one access cannot do that.
///
/// # Safety
/// `address` is a live `getelementptr`.
unsafe fn variables(mut address: LLVMValueRef) -> Option<u32> {
    // SAFETY: each value's kind is checked before it is asked what only that kind knows.
    unsafe {
        let block = LLVMGetInstructionParent(address);
        let layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(LLVMGetBasicBlockParent(block)));
        let mut count = 0;
        for _ in 0..DEPTH {
            let mut indices = (1..LLVMGetNumOperands(address)).map(|at| LLVMGetOperand(address, at as u32));
            if indices.any(|index| LLVMIsConstant(index) == 0) {
                let size = LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(address));
                let scale = size.checked_mul(factor(LLVMGetOperand(address, 1))?)?;
                count += 1;
                if count > 1 || LLVMGetNumOperands(address) > 2 || !matches!(scale, 1 | 2 | 4 | 8) {
                    return None;
                }
            }
            address = LLVMIsAGetElementPtrInst(LLVMGetOperand(address, 0));
            if address.is_null() || LLVMGetInstructionParent(address) != block {
                return Some(count);
            }
        }
        None
    }
}

/// The `factor` of an index that is `factor * variable + constant`.
///
/// # Safety
/// `index` is alive.
unsafe fn factor(mut index: LLVMValueRef) -> Option<u64> {
    let mut factor = 1u64;
    // SAFETY: each value's kind is checked before it is asked what only that kind knows.
    unsafe {
        for _ in 0..DEPTH {
            let opcode = (!LLVMIsAInstruction(index).is_null()).then(|| LLVMGetInstructionOpcode(index));
            if !matches!(opcode, Some(LLVMAdd | LLVMSub | LLVMOr | LLVMMul | LLVMShl)) {
                return Some(factor);
            }
            let constant = LLVMIsAConstantInt(LLVMGetOperand(index, 1));
            let is_small = !constant.is_null() && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) <= 64;
            let constant = is_small.then(|| LLVMConstIntGetZExtValue(constant))?;
            factor = factor.checked_mul(match opcode {
                Some(LLVMMul) => constant,
                Some(LLVMShl) => 1u64.checked_shl(constant.try_into().ok()?)?,
                _ => 1,
            })?;
            index = LLVMGetOperand(index, 0);
        }
    }
    None
}

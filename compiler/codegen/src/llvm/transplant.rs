//! Takes one function of a module to MLIR, and puts the body that comes back in the place of its own.
//!
//! MLIR drops metadata and attributes that it does not know. So each instruction that touches memory or calls comes
//! back only as a pattern for its operands, and is replaced by a copy of the instruction that it was imported from.
//! The function itself, with its attributes and linkage, never leaves.

use llvm_sys::LLVMOpcode::*;
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyFunction};
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Global, Module};

impl Global<'_> {
    /// Whether the function may have a check in a loop: a cycle of blocks, and a block that never returns.
    pub fn may_check_in_a_loop(self) -> bool {
        let (mut seen, mut has_cycle, mut has_dead_end) = (FxHashSet::default(), false, false);
        // SAFETY: the module is borrowed and valid, so each block has a terminator.
        unsafe {
            for block in self.blocks() {
                seen.insert(block);
                let end = LLVMGetBasicBlockTerminator(block);
                has_cycle |= (0..LLVMGetNumSuccessors(end)).any(|at| seen.contains(&LLVMGetSuccessor(end, at)));
                has_dead_end |= LLVMGetInstructionOpcode(end) == LLVMUnreachable;
            }
        }
        has_cycle && has_dead_end
    }

    /// The function in MLIR's LLVM dialect, if that can express it. It comes back only if the globals that it
    /// refers to have names.
    pub fn import(self, context: &lathe_ir::Context) -> Option<lathe_ir::Module> {
        // SAFETY: the module is borrowed and valid, and this is a function with a body.
        self.is_defined()
            .then(|| unsafe { lathe_ir::Module::import_llvm_function(context, self.function().cast()) }.ok())?
    }

    /// Where in the source each instruction is from, as far as debug information tells.
    pub fn places(self) -> Vec<Option<lathe_ir::Place>> {
        let place = |instruction| {
            let mut length = 0;
            // SAFETY: the instruction is alive, and the name is copied at once.
            unsafe {
                let name = LLVMGetDebugLocFilename(instruction, &mut length);
                (length > 0).then(|| lathe_ir::Place {
                    file: String::from_utf8_lossy(std::slice::from_raw_parts(name.cast(), length as usize))
                        .into_owned(),
                    line: LLVMGetDebugLocLine(instruction),
                    column: LLVMGetDebugLocColumn(instruction),
                })
            }
        };
        self.instructions().map(place).collect()
    }
}

impl Module<'_> {
    /// Gives the function `name` the body that it has in `source`, which came from its [import](Global::import).
    /// Returns false, and changes nothing but declarations of intrinsics, if that does not fit.
    pub fn transplant(&mut self, name: &str, source: &lathe_ir::Module) -> bool {
        let Some(donor) = Self::translate(self.context(), source) else { return false };
        let (Some(old), Some(new)) = (self.function_named(name), donor.function_named(name)) else { return false };
        // SAFETY: both modules are of one context, and `self` is borrowed exclusively. Whichever body the donor ends up
        // with refers to `self` and not the other way round, so the donor can be dropped first.
        unsafe {
            let (old_function, new_function) = (old.function(), new.function());
            let originals: Vec<_> = old.instructions().collect();
            if LLVMGlobalGetValueType(old_function) != LLVMGlobalGetValueType(new_function) {
                return false;
            }
            for global in donor.functions().chain(donor.variables()) {
                let Some(own) = counterpart(self.raw(), global.raw()) else { return false };
                LLVMReplaceAllUsesWith(global.raw(), own);
            }
            for at in 0..LLVMCountParams(old_function) {
                LLVMReplaceAllUsesWith(LLVMGetParam(new_function, at), LLVMGetParam(old_function, at));
            }
            if restore_all(new, &originals).is_none() {
                return false;
            }
            swap_bodies(old, new);
            let is_broken = LLVMVerifyFunction(old_function, LLVMVerifierFailureAction::LLVMReturnStatusAction) != 0;
            if is_broken {
                swap_bodies(old, new);
            }
            !is_broken
        }
    }
}

/// What `module` has under the name of `global`. An intrinsic that a pass has brought in is declared.
///
/// # Safety
/// Both are alive, and of one context.
unsafe fn counterpart(module: LLVMModuleRef, global: LLVMValueRef) -> Option<LLVMValueRef> {
    let mut length = 0;
    // SAFETY: a global's name ends in a NUL, and only a function is asked whether it is an intrinsic.
    unsafe {
        let name = LLVMGetValueName2(global, &mut length);
        let known = [
            LLVMGetNamedFunctionWithLength(module, name, length),
            LLVMGetNamedGlobalWithLength(module, name, length),
            LLVMGetNamedGlobalAlias(module, name, length),
            LLVMGetNamedGlobalIFunc(module, name, length),
        ];
        let is_intrinsic = || !LLVMIsAFunction(global).is_null() && LLVMGetIntrinsicID(global) != 0;
        let declare = || is_intrinsic().then(|| LLVMAddFunction(module, name, LLVMGlobalGetValueType(global)));
        known.into_iter().find(|it| !it.is_null()).or_else(declare).filter(|&own| LLVMTypeOf(own) == LLVMTypeOf(global))
    }
}

/// # Safety
/// No handle to a block of either function is in use.
unsafe fn swap_bodies(first: Global<'_>, second: Global<'_>) {
    let moves = [(first, second), (second, first)].map(|(from, to)| (from.blocks().collect::<Vec<_>>(), to));
    for (blocks, to) in moves {
        for block in blocks {
            // SAFETY: the block has an owner again at once.
            unsafe {
                LLVMRemoveBasicBlockFromParent(block);
                LLVMAppendExistingBasicBlock(to.function(), block);
            }
        }
    }
}

/// Gives each instruction of `function` what its original had. Fails if a call no longer fits its original.
///
/// # Safety
/// `originals` are alive, and no handle to an instruction of `function` is in use.
unsafe fn restore_all(function: Global<'_>, originals: &[LLVMValueRef]) -> Option<()> {
    let mut declarations = FxHashMap::<LLVMValueRef, u32>::default();
    // SAFETY: each value's kind is checked before it is asked what only that kind knows.
    unsafe {
        for instruction in function.instructions().collect::<Vec<_>>() {
            let original = (LLVMGetDebugLocLine(instruction) as usize).checked_sub(1).and_then(|at| originals.get(at));
            let location = original.map_or(std::ptr::null_mut(), |&original| LLVMInstructionGetDebugLoc(original));
            LLVMInstructionSetDebugLoc(instruction, location);
            match original {
                Some(&original) if is_copy_of(instruction, original) => {
                    replace_by_clone(instruction, original);
                    if declares_scope(original) {
                        *declarations.entry(LLVMGetOperand(original, 0)).or_default() += 1;
                    }
                }
                _ if is_call(instruction) && intrinsic(instruction) == 0 => return None,
                _ => {}
            }
        }
        let copied = declarations.into_iter().filter(|&(_, copies)| copies > 1);
        forget_scopes(function, &copied.flat_map(|(list, _)| node_operands(list)).collect());
    }
    Some(())
}

/// Whether `instruction` does what `original` does, to operands of the same types. Arithmetic is left out, since the
/// passes move it and may have taken its flags away.
unsafe fn is_copy_of(instruction: LLVMValueRef, original: LLVMValueRef) -> bool {
    // SAFETY: both are instructions, and only calls are asked for their callees.
    unsafe {
        let opcode = LLVMGetInstructionOpcode(instruction);
        let types = |it| (0..LLVMGetNumOperands(it)).map(move |at| LLVMTypeOf(LLVMGetOperand(it, at as u32)));
        let has_effects = match opcode {
            LLVMCall | LLVMInvoke => intrinsic(instruction) == 0 || LLVMTypeOf(instruction) == void_type(instruction),
            _ => matches!(opcode, LLVMLoad | LLVMStore | LLVMAlloca | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence),
        };
        has_effects
            && opcode == LLVMGetInstructionOpcode(original)
            && (!is_call(instruction) || intrinsic(instruction) == intrinsic(original))
            && LLVMTypeOf(instruction) == LLVMTypeOf(original)
            && types(instruction).eq(types(original))
    }
}

unsafe fn replace_by_clone(instruction: LLVMValueRef, original: LLVMValueRef) {
    // SAFETY: the two have operands of the same types, and the clone has a block before the builder is gone.
    unsafe {
        let clone = LLVMInstructionClone(original);
        for at in 0..LLVMGetNumOperands(instruction) as u32 {
            let operand = LLVMGetOperand(instruction, at);
            let is_metadata = LLVMGetValueKind(operand) == llvm_sys::LLVMValueKind::LLVMMetadataAsValueValueKind;
            if !is_metadata && LLVMIsAInlineAsm(operand).is_null() {
                LLVMSetOperand(clone, at, operand);
            }
        }
        let builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(clone)));
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMInsertIntoBuilder(builder, clone);
        LLVMDisposeBuilder(builder);
        LLVMReplaceAllUsesWith(instruction, clone);
        LLVMInstructionEraseFromParent(instruction);
    }
}

/// A scope holds for one execution of its declaration. Copies of a loop's body are different executions, so accesses
/// must no longer claim to stay out of a scope that now has several.
unsafe fn forget_scopes(function: Global<'_>, scopes: &FxHashSet<LLVMValueRef>) {
    // SAFETY: `!noalias` holds a list of nodes.
    unsafe {
        let context = LLVMGetTypeContext(LLVMTypeOf(function.raw()));
        let kind = LLVMGetMDKindIDInContext(context, c"noalias".as_ptr(), 7);
        for instruction in
            function.instructions().filter(|&it| !scopes.is_empty() && !LLVMGetMetadata(it, kind).is_null())
        {
            let claims = node_operands(LLVMGetMetadata(instruction, kind)).into_iter();
            let mut kept: Vec<_> = claims.filter(|it| !scopes.contains(it)).map(|it| LLVMValueAsMetadata(it)).collect();
            let list = LLVMMDNodeInContext2(context, kept.as_mut_ptr(), kept.len());
            LLVMSetMetadata(instruction, kind, LLVMMetadataAsValue(context, list));
        }
    }
}

unsafe fn node_operands(node: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: there is a slot for each operand.
    unsafe {
        let mut operands = vec![node; LLVMGetMDNodeNumOperands(node) as usize];
        LLVMGetMDNodeOperands(node, operands.as_mut_ptr());
        operands
    }
}

unsafe fn is_call(instruction: LLVMValueRef) -> bool {
    // SAFETY: it is an instruction.
    matches!(unsafe { LLVMGetInstructionOpcode(instruction) }, LLVMCall | LLVMInvoke)
}

/// The number of the intrinsic that a call calls, or 0.
unsafe fn intrinsic(call: LLVMValueRef) -> u32 {
    // SAFETY: any value may be asked for its intrinsic.
    unsafe { LLVMGetIntrinsicID(LLVMGetCalledValue(call)) }
}

unsafe fn declares_scope(instruction: LLVMValueRef) -> bool {
    const NAME: &str = "llvm.experimental.noalias.scope.decl";
    // SAFETY: only a call is asked for its callee.
    unsafe { is_call(instruction) && intrinsic(instruction) == LLVMLookupIntrinsicID(NAME.as_ptr().cast(), NAME.len()) }
}

unsafe fn void_type(value: LLVMValueRef) -> llvm_sys::prelude::LLVMTypeRef {
    // SAFETY: the value is alive.
    unsafe { LLVMVoidTypeInContext(LLVMGetTypeContext(LLVMTypeOf(value))) }
}

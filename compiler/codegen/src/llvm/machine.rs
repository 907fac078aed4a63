//! Target machines: what runs passes on a module and turns it into code.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use llvm_sys::core::LLVMSetTarget;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::target::{LLVMDisposeTargetData, LLVMPointerSize, LLVMSetModuleDataLayout, LLVMTargetDataRef};
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;

use super::{Global, Module, c_string, initialize, take_buffer, take_message};

/// What a [`Machine`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Assembly,
    Object,
}

/// How hard instruction selection and register allocation try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Quick,
    Thorough,
}

/// A code generator for one triple and CPU. It stays on its thread.
pub struct Machine {
    raw: LLVMTargetMachineRef,
    layout: LLVMTargetDataRef,
    triple: std::ffi::CString,
}

impl Machine {
    /// Fails if LLVM has no back end for `triple`.
    pub fn new(triple: &str, cpu: &str, features: &str, level: Level) -> Result<Self, String> {
        initialize();
        let (triple, cpu, features) = (c_string(triple), c_string(cpu), c_string(features));
        let level = match level {
            Level::Quick => LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
            Level::Thorough => LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault,
        };
        // Bare-metal programs have no loader to relocate them.
        let is_hosted = !triple.to_string_lossy().contains("-none-");
        let relocation = if is_hosted { LLVMRelocMode::LLVMRelocPIC } else { LLVMRelocMode::LLVMRelocStatic };
        let (mut target, mut error) = (null_mut(), null_mut());
        // SAFETY: the strings outlive the calls, and each result is checked before it is used.
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
                return Err(take_message(error));
            }
            let model = LLVMCodeModel::LLVMCodeModelDefault;
            let raw = LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                cpu.as_ptr(),
                features.as_ptr(),
                level,
                relocation,
                model,
            );
            if raw.is_null() {
                return Err("LLVM cannot generate code for it".to_owned());
            }
            Ok(Self { raw, layout: LLVMCreateTargetDataLayout(raw), triple })
        }
    }

    pub(super) fn raw(&self) -> LLVMTargetMachineRef {
        self.raw
    }

    pub fn pointer_bits(&self) -> u32 {
        // SAFETY: the layout lives as long as `self`.
        unsafe { LLVMPointerSize(self.layout) * 8 }
    }

    /// Gives `module` this machine's triple and data layout.
    pub fn adopt(&self, module: &mut Module<'_>) {
        // SAFETY: both calls copy their argument.
        unsafe {
            LLVMSetTarget(module.raw(), self.triple.as_ptr());
            LLVMSetModuleDataLayout(module.raw(), self.layout);
        }
    }

    /// Runs a pipeline in the syntax of `opt -passes`.
    pub fn run_passes(&self, module: &mut Module<'_>, passes: &str) -> Result<(), String> {
        // SAFETY: `module` is borrowed exclusively, so no handle into it survives.
        with_options(passes, |passes, options| unsafe { LLVMRunPasses(module.raw(), passes, self.raw, options) })
    }

    /// Runs a pipeline of function passes on the definitions that `is_picked`.
    pub fn run_function_passes(
        &self,
        module: &mut Module<'_>,
        passes: &str,
        is_picked: impl Fn(Global<'_>) -> bool,
    ) -> Result<(), String> {
        module.functions().filter(|&function| function.is_defined() && is_picked(function)).try_for_each(|function| {
            // SAFETY: function passes remove no function, and no other handle into `module` exists.
            with_options(passes, |passes, options| unsafe {
                LLVMRunPassesOnFunction(function.function(), passes, self.raw, options)
            })
        })
    }

    /// Generates code. That changes the module, so it is used up.
    pub fn emit(&self, module: Module<'_>, kind: FileKind) -> Result<Vec<u8>, String> {
        let file_type = match kind {
            FileKind::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            FileKind::Object => LLVMCodeGenFileType::LLVMObjectFile,
        };
        let (mut error, mut buffer) = (null_mut(), null_mut());
        // SAFETY: the module is ours. LLVM always hands back a buffer, and an error only if it fails.
        unsafe {
            let failed =
                LLVMTargetMachineEmitToMemoryBuffer(self.raw, module.raw(), file_type, &mut error, &mut buffer);
            let bytes = take_buffer(buffer);
            if failed == 0 { Ok(bytes) } else { Err(take_message(error)) }
        }
    }
}

/// Calls one of LLVM's ways to run `passes`.
fn with_options(
    passes: &str,
    run: impl FnOnce(*const c_char, LLVMPassBuilderOptionsRef) -> LLVMErrorRef,
) -> Result<(), String> {
    let passes = c_string(passes);
    // SAFETY: the options outlive their use, and the error is consumed once.
    unsafe {
        let options = LLVMCreatePassBuilderOptions();
        LLVMPassBuilderOptionsSetSLPVectorization(options, 1);
        let error = run(passes.as_ptr(), options);
        LLVMDisposePassBuilderOptions(options);
        if error.is_null() {
            return Ok(());
        }
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: both are owned by `self`.
        unsafe {
            LLVMDisposeTargetData(self.layout);
            LLVMDisposeTargetMachine(self.raw);
        }
    }
}

pub fn default_triple() -> String {
    // SAFETY: the caller owns the result.
    unsafe { take_message(LLVMGetDefaultTargetTriple()) }
}

pub fn normalize_triple(triple: &str) -> String {
    // SAFETY: the caller owns the result.
    unsafe { take_message(LLVMNormalizeTargetTriple(c_string(triple).as_ptr())) }
}

pub fn host_cpu() -> String {
    // SAFETY: the caller owns the result.
    unsafe { take_message(LLVMGetHostCPUName()) }
}

pub fn host_features() -> String {
    // SAFETY: the caller owns the result.
    unsafe { take_message(LLVMGetHostCPUFeatures()) }
}

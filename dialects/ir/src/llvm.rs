//! What reading LLVM IR needs beyond LLVM's C API.

use std::ffi::c_void;

use crate::{Context, Message, Module, ffi};

impl Module {
    /// Imports a copy of one function to the LLVM dialect, with declarations of all that it refers to. The line of each
    /// op is the number of the instruction that it stands for, from 1, and translating back keeps those lines.
    ///
    /// # Safety
    /// `function` is an `LLVMValueRef`: a function with a body, in a valid module.
    pub unsafe fn import_llvm_function(context: &Context, function: *mut c_void) -> Result<Self, Vec<Message>> {
        context.take_messages();
        // SAFETY: the caller's promise.
        let root = unsafe { ffi::latheImportFunction(context.raw(), function) };
        let module = Self::adopt(context, root)?;
        module.verify().map(|()| module)
    }
}

/// Runs `work`, and tells whether it came to its end and not to a fatal signal, as LLVM's reader of bitcode may.
///
/// # Safety
/// After a signal, the frames of `work` are left without unwinding. They must own nothing that has to be dropped, and
/// what they were changing must not be used again.
pub unsafe fn survives_crashes(mut work: &mut dyn FnMut()) -> bool {
    extern "C" fn call(work: ffi::Opaque) {
        // SAFETY: this is the reference below, which outlives the call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    unsafe { ffi::latheSurvive(call, (&raw mut work).cast()) }
}

//! Reads LLVM IR that someone else wrote, as text or as bitcode.

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr::null_mut;

use llvm_sys::core::{LLVMCreateMemoryBufferWithMemoryRangeCopy, LLVMDisposeMemoryBuffer, LLVMGetTarget};
use llvm_sys::ir_reader::LLVMParseIRInContext2;

use super::{Context, Module, initialize, take_message};

thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
}

/// Turns a fatal error of the reader into a signal, from which [`Module::read`] recovers.
pub(super) fn abort_if_reading() {
    if IS_READING.get() {
        std::process::abort();
    }
}

impl<'c> Module<'c> {
    /// Reads and verifies a module. The error is LLVM's, or empty if the input made LLVM crash.
    pub fn read(context: &'c Context, bytes: &[u8]) -> Result<Self, String> {
        initialize();
        let mut outcome = None;
        let mut read = || {
            let (mut raw, mut error) = (null_mut(), null_mut());
            // SAFETY: the buffer is ours, and so is the module or the message.
            unsafe {
                let buffer =
                    LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"input".as_ptr());
                let failed = LLVMParseIRInContext2(context.raw(), buffer, &mut raw, &mut error) != 0;
                LLVMDisposeMemoryBuffer(buffer);
                let module = if failed { Err(take_message(error)) } else { Ok(Self::own(context, raw)) };
                outcome = Some(module.and_then(|module| module.verify().map(|()| module)));
            }
        };
        IS_READING.set(true);
        // SAFETY: a crash leaks what the reader has made, and the context is never touched again.
        let survived = unsafe { lathe_ir::survives_crashes(&mut read) };
        IS_READING.set(false);
        outcome.filter(|_| survived).unwrap_or_else(|| {
            context.abandon();
            Err(String::new())
        })
    }

    /// The triple that the module was made for, which may be empty.
    pub fn triple(&self) -> String {
        // SAFETY: the string lives as long as the module, and is copied at once.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.raw())) }.to_string_lossy().into_owned()
    }
}

//! Owned, safe handles to the few parts of LLVM's C API that Lathe uses.

#![allow(unsafe_code, reason = "this module is the boundary to LLVM's C API")]

mod addresses;
mod early_return;
mod emitter;
mod fatal;
mod global;
mod machine;
mod module;
mod reader;
mod transplant;

pub use fatal::on_fatal_error;
pub use global::{Global, Linkage};
pub use machine::{FileKind, Level, Machine, default_triple, host_cpu, host_features, normalize_triple};
pub use module::{Context, Module};

use std::ffi::{CStr, CString, c_char};
use std::sync::Once;

use llvm_sys::core::{LLVMDisposeMemoryBuffer, LLVMDisposeMessage, LLVMGetBufferSize, LLVMGetBufferStart};
use llvm_sys::prelude::LLVMMemoryBufferRef;
use llvm_sys::{support, target};

/// Settings that LLVM offers only as command-line flags, for the whole process.
const FLAGS: &[&CStr] = &[
    c"lathe",
    // A hoisted overlap test covers the whole outer loop. Where rows of one buffer meet it always fails, and the
    // vector loop never runs.
    c"-hoist-runtime-checks=false",
    // `Unit::emit` runs strength reduction itself, on the functions that need it.
    c"-disable-lsr",
    // A short loop that straddles two blocks of 32 bytes takes two cycles to fetch.
    c"-x86-experimental-pref-innermost-loop-alignment=5",
    // It would bring back the branches that `flatten-branches` has found to be unforeseeable.
    c"-x86-cmov-converter=false",
];

pub fn initialize() {
    static ONCE: Once = Once::new();
    // SAFETY: these run once, before any target machine exists, and the flags are static strings.
    ONCE.call_once(|| unsafe {
        target::LLVM_InitializeAllTargetInfos();
        target::LLVM_InitializeAllTargets();
        target::LLVM_InitializeAllTargetMCs();
        target::LLVM_InitializeAllAsmPrinters();
        target::LLVM_InitializeAllAsmParsers();
        let flags = Vec::from_iter(FLAGS.iter().map(|flag| flag.as_ptr()));
        support::LLVMParseCommandLineOptions(flags.len() as i32, flags.as_ptr(), c"".as_ptr());
    });
}

/// `text` up to its first NUL, as LLVM would read it anyway.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).expect("the text has no NUL")
}

/// Copies and frees a string that LLVM allocated.
///
/// # Safety
/// `message` is null, or a string that the caller must free with `LLVMDisposeMessage`.
unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

/// Copies and frees a buffer that LLVM allocated.
///
/// # Safety
/// The caller owns `buffer`, and does not use it again.
unsafe fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    // SAFETY: the caller's promise.
    unsafe {
        let bytes = std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}

/// Walks one of LLVM's linked lists.
///
/// # Safety
/// The list must not lose an element while the iterator is in use, and `next` must fit its elements.
unsafe fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let present = |element: *mut T| (!element.is_null()).then_some(element);
    // SAFETY: the caller's promise.
    std::iter::successors(present(first), move |&element| present(unsafe { next(element) }))
}

//! Faults in LLVM and MLIR from which there is no way back.

use std::ffi::{CStr, c_char, c_int};
use std::sync::OnceLock;

use llvm_sys::error_handling::LLVMInstallFatalErrorHandler;

static REPORT: OnceLock<fn(&str) -> u8> = OnceLock::new();

/// Has `report` called with the reason when LLVM gives up or the process crashes. It returns the exit code.
pub fn on_fatal_error(report: fn(&str) -> u8) {
    if REPORT.set(report).is_err() {
        return;
    }
    // SAFETY: the handlers have the right types, and all zeros is a valid action. Rust gives each thread the second
    // stack on which a stack overflow is reported.
    unsafe {
        LLVMInstallFatalErrorHandler(Some(gave_up));
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = crashed as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn gave_up(reason: *const c_char) {
    super::reader::abort_if_reading();
    // SAFETY: LLVM passes a C string that outlives the call.
    end(&unsafe { CStr::from_ptr(reason) }.to_string_lossy())
}

extern "C" fn crashed(signal: c_int) {
    const SECONDS: u32 = 5;
    // SAFETY: no preconditions. The report may wait for a lock that the crash left held, and then the alarm ends it.
    unsafe { libc::alarm(SECONDS) };
    end(&format!("it crashed with signal {signal}"))
}

fn end(reason: &str) -> ! {
    let code = REPORT.get().map_or(1, |report| report(reason));
    // SAFETY: no preconditions. Unlike `exit`, this destroys nothing that other threads still use.
    unsafe { libc::_exit(code.into()) }
}

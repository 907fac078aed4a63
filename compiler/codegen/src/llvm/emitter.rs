//! Code generation passes that are set up once and run on many modules.
//!
//! Setting them up takes as long as a small function does. They may remember types of a module's context, so an emitter
//! belongs to one context.

use std::ffi::c_void;
use std::rc::Rc;

use llvm_sys::prelude::{LLVMMemoryBufferRef, LLVMModuleRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;

use super::{FileKind, Machine, Module, take_buffer};

// In `dialects/ir/bridge/target.cpp`.
unsafe extern "C" {
    fn latheEmitterCreate(machine: LLVMTargetMachineRef) -> *mut c_void;
    fn latheEmitterRun(emitter: *mut c_void, module: LLVMModuleRef) -> LLVMMemoryBufferRef;
    fn latheEmitterDestroy(emitter: *mut c_void);
}

pub struct Emitter {
    raw: *mut c_void,
    machine: Rc<Machine>,
}

impl Machine {
    /// The bytes that [`emit`](Self::emit) gives for an object, sooner if the module's context has had others.
    pub fn emit_another(self: &Rc<Self>, module: Module<'_>) -> Result<Vec<u8>, String> {
        // LLVM's printer does not forget that a module wanted `.debug_frame`.
        if module.has_debug_info() {
            return self.emit(module, FileKind::Object);
        }
        let mut emitters = module.context().emitters.borrow_mut();
        let known = emitters.iter().find(|emitter| Rc::ptr_eq(&emitter.machine, self)).map(|emitter| emitter.raw);
        // SAFETY: an emitter keeps its machine alive, and is dropped before its context. The buffer is ours.
        unsafe {
            let raw = known.unwrap_or_else(|| latheEmitterCreate(self.raw()));
            if raw.is_null() {
                return Err("LLVM cannot write objects for this target".to_owned());
            }
            emitters.extend(known.is_none().then(|| Emitter { raw, machine: Rc::clone(self) }));
            Ok(take_buffer(latheEmitterRun(raw, module.raw())))
        }
    }
}

impl Drop for Emitter {
    fn drop(&mut self) {
        // SAFETY: the emitter is ours.
        unsafe { latheEmitterDestroy(self.raw) }
    }
}

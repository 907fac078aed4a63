//! A module: the owner of IR, read from and written to text and bytecode.

use mlir_sys::*;

use crate::context::forbid_in_hook;
use crate::{Block, Context, Ir, Message, Op, ffi};

/// Owns a `builtin.module` and all that is in it.
pub struct Module {
    root: MlirOperation,
    ir: Ir,
}

/// How IR is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    /// Use MLIR's generic form, not each op's own syntax.
    pub generic: bool,
    /// Print every op's location.
    pub locations: bool,
}

impl Module {
    /// Makes an empty module.
    pub fn new(context: &Context) -> Self {
        let root = unsafe { mlirModuleGetOperation(mlirModuleCreateEmpty(mlirLocationUnknownGet(context.raw()))) };
        Self { root, ir: Ir::editable(context.clone()) }
    }

    /// Reads and verifies MLIR text. Locations name the file `name`.
    pub fn parse(context: &Context, text: &str, name: &str) -> Result<Self, Vec<Message>> {
        Self::read(context, text.as_bytes(), name, true)
    }

    /// Reads MLIR text or bytecode, and leaves [`Self::verify`] to the caller.
    pub fn parse_unverified(context: &Context, source: &[u8], name: &str) -> Result<Self, Vec<Message>> {
        Self::read(context, source, name, false)
    }

    fn read(context: &Context, source: &[u8], name: &str, verify: bool) -> Result<Self, Vec<Message>> {
        let buffer = ffi::terminated(source);
        context.take_messages();
        let root = unsafe {
            ffi::latheParseModule(context.raw(), ffi::lend(&buffer[..source.len()]), ffi::lend(name), verify)
        };
        let module = Self::adopt(context, root)?;
        if verify {
            module.ir.set_verified();
        }
        Ok(module)
    }

    /// Takes over what a reader has made, which is null if it failed.
    pub(crate) fn adopt(context: &Context, root: MlirOperation) -> Result<Self, Vec<Message>> {
        context.finish((!root.ptr.is_null()).then(|| Self { root, ir: Ir::editable(context.clone()) }))
    }

    /// Writes the module as MLIR bytecode, with its locations. Panics unless it verifies.
    #[track_caller]
    pub fn to_bytecode(&self) -> Vec<u8> {
        if let Err(messages) = self.verify() {
            panic!("invalid IR cannot be written: {}", messages.first().map_or(String::new(), Message::to_string));
        }
        ffi::collect(|write, to| unsafe { mlirOperationWriteBytecode(self.root, write, to) })
    }

    /// What types, attributes and locations are made from.
    pub fn ir(&self) -> &Ir {
        &self.ir
    }

    /// The `builtin.module` op.
    pub fn op(&self) -> Op<'_> {
        Op::wrap(self.root, &self.ir)
    }

    /// The block that holds the functions.
    pub fn body(&self) -> Block<'_> {
        self.op().region(0).entry()
    }

    /// The top-level op with this symbol name.
    pub fn lookup(&self, symbol: &str) -> Option<Op<'_>> {
        self.body().ops().into_iter().find(|op| op.symbol() == Some(symbol))
    }

    /// Runs every verifier, unless nothing has changed since they last passed.
    pub fn verify(&self) -> Result<(), Vec<Message>> {
        if !self.ir.is_verified() {
            self.op().verify()?;
            self.ir.set_verified();
        }
        Ok(())
    }

    /// Verifies the module and runs upstream passes, written as for `mlir-opt --pass-pipeline` inside `builtin.module`.
    pub fn run_upstream(&mut self, passes: &str) -> Result<(), Vec<Message>> {
        forbid_in_hook();
        let context = self.ir.context().clone();
        let manager = context.pipeline(passes)?;
        self.verify()?;
        self.ir = Ir::editable(context.clone());
        // SAFETY: the passes may free IR, and `&mut self` shows that there are no handles.
        let outcome = unsafe { mlirPassManagerRunOnOp(manager, self.root) };
        context.finish((outcome.value != 0).then_some(()))
    }

    /// Frees the memory of all that was erased.
    pub fn free_erased(&mut self) {
        let was_verified = self.ir.is_verified();
        self.ir = Ir::editable(self.ir.context().clone());
        if was_verified {
            self.ir.set_verified();
        }
    }

    /// The module's op, for MLIR's C API. It lives as long as the module.
    pub fn to_raw(&self) -> MlirOperation {
        self.root
    }
}

impl std::fmt::Display for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.op().print(PrintOptions::default()))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module owns its op, and `self.ir` still holds the context.
        unsafe { mlirOperationDestroy(self.root) }
    }
}

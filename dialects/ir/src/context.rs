//! An MLIR context with dialects defined in Rust, and the way that errors and panics get out of it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::{Rc, Weak};

use melior::{diagnostic::Diagnostic, dialect::DialectRegistry, utility};
use mlir_sys::*;
use rustc_hash::FxHashMap;

use crate::kit::{Dialect, OpDefinition, TypeDefinition};
use crate::{Ir, Location, Place, ffi};

/// Owns types, attributes and registered ops. It is cheap to clone, stays on its thread, and only grows.
#[derive(Clone)]
pub struct Context(Rc<Inner>);

struct Inner {
    mlir: melior::Context,
    dialects: Vec<&'static Dialect>,
    /// By the address of the op's name, which MLIR interns.
    ops: FxHashMap<usize, &'static OpDefinition>,
    types: FxHashMap<&'static str, ffi::Opaque>,
    messages: Rc<RefCell<Vec<Message>>>,
    pipelines: RefCell<FxHashMap<String, MlirPassManager>>,
    fixed_attrs: RefCell<FxHashMap<String, MlirAttribute>>,
    index_bits: Cell<u32>,
}

/// How bad a [`Message`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Severity {
    Error,
    Warning,
    Note,
    Remark,
}

/// A diagnostic from MLIR's parser, a verifier or an upstream pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    pub place: Option<Place>,
    pub notes: Vec<Message>,
}

impl Message {
    /// An error without a place.
    pub fn error(text: impl Into<String>) -> Self {
        Self { severity: Severity::Error, text: text.into(), place: None, notes: Vec::new() }
    }

    fn of(diagnostic: &Diagnostic, ir: &Ir) -> Self {
        use melior::diagnostic::DiagnosticSeverity as Mlir;
        let severity = match diagnostic.severity() {
            Mlir::Error => Severity::Error,
            Mlir::Warning => Severity::Warning,
            Mlir::Note => Severity::Note,
            Mlir::Remark => Severity::Remark,
        };
        let place = Location::wrap(diagnostic.location().to_raw(), ir).place();
        let notes = (0..diagnostic.note_count()).flat_map(|at| diagnostic.note(at)).map(|note| Self::of(&note, ir));
        Self { severity, text: diagnostic.to_string(), place, notes: notes.collect() }
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

thread_local! {
    static CONTEXTS: RefCell<Vec<Weak<Inner>>> = const { RefCell::new(Vec::new()) };
    static IS_IN_HOOK: Cell<bool> = const { Cell::new(false) };
    static PANIC: RefCell<Option<Box<dyn Any + Send>>> = const { RefCell::new(None) };
}

/// Runs Rust for MLIR, which is built without exceptions: a panic waits for [`resume_panic`].
pub(crate) fn in_hook<T: Default>(context: MlirContext, hook: impl FnOnce(&Ir) -> T) -> T {
    let run = || {
        let find =
            |all: &Vec<Weak<Inner>>| all.iter().flat_map(Weak::upgrade).find(|it| it.mlir.to_raw().ptr == context.ptr);
        hook(&Ir::read_only(Context(CONTEXTS.with_borrow(find).expect("a context is used on the thread that made it"))))
    };
    let outer = IS_IN_HOOK.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_IN_HOOK.set(outer);
    outcome.unwrap_or_else(|payload| {
        PANIC.with_borrow_mut(|waiting| _ = waiting.get_or_insert(payload));
        T::default()
    })
}

/// MLIR is walking some IR while a hook runs, and a hook can reach any module through a thread-local.
#[track_caller]
pub(crate) fn forbid_in_hook() {
    assert!(!IS_IN_HOOK.get(), "a verifier, folder or printer must not edit the IR");
}

pub(crate) fn resume_panic() {
    if let Some(payload) = PANIC.take() {
        panic::resume_unwind(payload)
    }
}

impl Context {
    /// Makes a context with `dialects`. Upstream's dialects load when first used.
    pub fn new(dialects: &[&'static Dialect]) -> Self {
        let registry = DialectRegistry::new();
        utility::register_all_dialects(&registry);
        let mlir = melior::Context::new_with_registry(&registry, false);
        utility::register_all_llvm_translations(&mlir);
        let raw = mlir.to_raw();
        for name in ["arith", "func", "llvm"] {
            mlir.get_or_load_dialect(name);
        }

        let (mut ops, mut types) = (FxHashMap::default(), FxHashMap::default());
        for dialect in dialects {
            let taken = !unsafe { mlirContextGetOrLoadDialect(raw, ffi::lend(dialect.name)) }.ptr.is_null();
            assert!(!taken, "there is a dialect `{}` already", dialect.name);
            // SAFETY: the name is static, as MLIR needs, and free.
            let loaded = unsafe { ffi::latheDialectLoad(raw, ffi::lend(dialect.name)) };
            for &op in dialect.ops {
                dialect.local_name(op.name);
                let key = unsafe { mlirIdentifierGet(raw, ffi::lend(op.name)) }.ptr as usize;
                assert!(ops.insert(key, op).is_none(), "`{}` is declared twice", op.name);
                unsafe { ffi::latheDialectAddOp(loaded, ffi::lend(op.name), (&raw const *op).cast(), op.trait_bits()) };
            }
            for &ty in dialect.types {
                assert!(!types.contains_key(ty.name), "`{}` is declared twice", ty.name);
                let name = ffi::lend(dialect.local_name(ty.name));
                types.insert(ty.name, unsafe { ffi::latheDialectAddType(loaded, name, (&raw const *ty).cast()) });
            }
        }

        let messages = Rc::new(RefCell::new(Vec::new()));
        let sink = Rc::clone(&messages);
        mlir.attach_diagnostic_handler(move |diagnostic| {
            in_hook(raw, |ir| sink.borrow_mut().push(Message::of(&diagnostic, ir)));
            true
        });
        let (dialects, pipelines, index_bits) = (dialects.to_vec(), RefCell::default(), Cell::new(64));
        let inner = Rc::new(Inner {
            mlir,
            dialects,
            ops,
            types,
            messages,
            pipelines,
            fixed_attrs: RefCell::default(),
            index_bits,
        });
        CONTEXTS.with_borrow_mut(|all| {
            all.retain(|context| context.strong_count() > 0);
            all.push(Rc::downgrade(&inner));
        });
        Self(inner)
    }

    /// The dialects that are defined in Rust.
    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.0.dialects
    }

    /// The width of pointers and of `index` on the target: 64 until it is set.
    pub fn index_bits(&self) -> u32 {
        self.0.index_bits.get()
    }

    /// Sets [`Self::index_bits`].
    pub fn set_index_bits(&self, bits: u32) {
        self.0.index_bits.set(bits)
    }

    /// Has the parser accept ops, types and attributes of dialects that it does not know.
    pub fn allow_unregistered_dialects(&self) {
        self.0.mlir.set_allow_unregistered_dialects(true)
    }

    /// Whether there is an op of this name. Loads its dialect.
    pub fn knows(&self, op: &str) -> bool {
        self.0.mlir.is_registered_operation(op) || {
            self.0.mlir.get_or_load_dialect(op.split('.').next().unwrap_or(op));
            self.0.mlir.is_registered_operation(op)
        }
    }

    /// The names of a dialect's ops, in order. Loads the dialect.
    pub fn ops_of(&self, dialect: &str) -> Vec<String> {
        self.0.mlir.get_or_load_dialect(dialect);
        let all = ffi::collect_text(|write, to| unsafe { ffi::latheContextOps(self.raw(), write, to) });
        all.split(',').filter(|op| op.split_once('.').is_some_and(|it| it.0 == dialect)).map(str::to_owned).collect()
    }

    /// Whether `passes` is a pipeline of upstream's that [`Module::run_upstream`](crate::Module::run_upstream) can run.
    pub fn can_run(&self, passes: &str) -> bool {
        forbid_in_hook();
        // Whether a pass is for modules shows only when it is scheduled. Some fail for what an empty module lacks.
        let complaints = || crate::Module::new(self).run_upstream(passes).err().unwrap_or_default();
        self.pipeline(passes).is_ok() && !complaints().iter().any(|message| message.text.contains("to schedule"))
    }

    /// Takes the diagnostics that no failed call has returned.
    pub fn take_messages(&self) -> Vec<Message> {
        self.0.messages.take()
    }

    pub(crate) fn raw(&self) -> MlirContext {
        self.0.mlir.to_raw()
    }

    pub(crate) fn op_definition(&self, name: MlirIdentifier) -> Option<&'static OpDefinition> {
        self.0.ops.get(&(name.ptr as usize)).copied()
    }

    pub(crate) fn type_definition(&self, definition: &TypeDefinition) -> ffi::Opaque {
        *self.0.types.get(definition.name).unwrap_or_else(|| panic!("the type `{}` is not registered", definition.name))
    }

    pub(crate) fn remembered(&self, text: &str, read: impl FnOnce() -> MlirAttribute) -> MlirAttribute {
        let known = self.0.fixed_attrs.borrow().get(text).copied();
        known.unwrap_or_else(|| {
            let attr = read();
            self.0.fixed_attrs.borrow_mut().insert(text.to_owned(), attr);
            attr
        })
    }

    /// Ends a call into MLIR that may have run hooks, and returns what it reported if it failed.
    pub(crate) fn finish<T>(&self, outcome: Option<T>) -> Result<T, Vec<Message>> {
        resume_panic();
        outcome.ok_or_else(|| self.take_messages())
    }

    /// Returns the pass manager for a pipeline of upstream passes, which lasts until the next call.
    pub(crate) fn pipeline(&self, passes: &str) -> Result<MlirPassManager, Vec<Message>> {
        // Every function needs these, and they are slow to set up. Other passes may remember ops of an earlier module.
        let is_kept = passes.starts_with("convert-to-llvm{") && passes.find('}') == Some(passes.len() - 1);
        let key = if is_kept { passes } else { "" };
        if let Some(&manager) = self.0.pipelines.borrow().get(key).filter(|_| is_kept) {
            return Ok(manager);
        }
        utility::register_all_passes();
        let manager = melior::pass::PassManager::new(&self.0.mlir);
        manager.enable_verifier(false);
        utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({passes})"))
            .map_err(|error| vec![Message::error(error.to_string())])?;
        let raw = manager.to_raw();
        std::mem::forget(manager);
        if let Some(previous) = self.0.pipelines.borrow_mut().insert(key.to_owned(), raw) {
            // SAFETY: the map owned it, and no pass is running, since hooks cannot start one.
            unsafe { mlirPassManagerDestroy(previous) }
        }
        Ok(raw)
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        for &manager in self.pipelines.get_mut().values() {
            // SAFETY: the map owns the managers, and their context is dropped after this.
            unsafe { mlirPassManagerDestroy(manager) }
        }
    }
}

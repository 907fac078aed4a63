//! The salsa database, and what is fixed for its life.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use lathe_base::{Db, Files, Fingerprint, FrontEnd, Function, Options, RUNTIME_PREFIX, SourceFile};
use lathe_ir::Context;
use lathe_passes::{Registry, Settings};
use lathe_rust::{Rust, runtime};

use crate::llvm_input::{self, LlvmIr};
use crate::mlir::{Mlir, library_function};
use crate::{Monitor, Store};

/// The dialects, passes and languages that a compiler knows. The default holds Lathe's own.
#[derive(Clone)]
pub struct Setup {
    /// The dialects and passes.
    pub registry: Registry,
    languages: Vec<(&'static str, Arc<dyn FrontEnd>)>,
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(Registry::default())
    }
}

impl Setup {
    /// Lathe's languages, with the dialects and passes of `registry`.
    pub fn new(registry: Registry) -> Self {
        let setup = Self { registry, languages: Vec::new() }.with_language("mlir", Mlir).with_language("rs", Rust);
        llvm_input::EXTENSIONS.into_iter().fold(setup, |setup, extension| setup.with_language(extension, LlvmIr))
    }

    /// Has files that end in `.extension` read by `front_end`.
    #[must_use]
    pub fn with_language(mut self, extension: &'static str, front_end: impl FrontEnd + 'static) -> Self {
        self.languages.push((extension, Arc::new(front_end)));
        self
    }

    /// The file extensions that have a language.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.languages.iter().map(|&(extension, _)| extension)
    }

    /// The language of `file`. A name without an extension, as a pipe has, means MLIR.
    pub fn language(&self, db: &dyn Db, file: SourceFile) -> Option<&dyn FrontEnd> {
        let extension = file.path(db).extension().unwrap_or("mlir".as_ref());
        self.languages.iter().rfind(|(known, _)| extension == *known).map(|(_, front_end)| &**front_end)
    }
}

/// What all clones of a database share.
pub(crate) struct Shared {
    pub setup: Setup,
    pub settings: Settings,
    pub store: Option<Arc<dyn Store>>,
    /// Stands for the options in cache keys.
    pub options_key: Fingerprint,
    pub monitor: Monitor,
    options: Options,
    files: Files,
}

/// The database as the queries of this crate see it.
#[salsa::db]
pub(crate) trait CompilerDb: Db {
    fn shared(&self) -> &Shared;
}

/// Source files and everything that was derived from them. A clone is a handle for another thread.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    shared: Arc<Shared>,
}

impl Database {
    /// An empty database. `store` keeps results beyond its life.
    pub fn new(setup: Setup, options: Options, store: Option<Arc<dyn Store>>) -> Self {
        Self::with_storage(salsa::Storage::new(None), setup, options, store)
    }

    /// A database that tells `observer` of each query that it is about to run.
    pub fn observed(
        setup: Setup,
        options: Options,
        observer: impl Fn(salsa::DatabaseKeyIndex) + Send + Sync + 'static,
    ) -> Self {
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                observer(database_key);
            }
        };
        Self::with_storage(salsa::Storage::new(Some(Box::new(on_event))), setup, options, None)
    }

    fn with_storage(
        storage: salsa::Storage<Self>,
        setup: Setup,
        options: Options,
        store: Option<Arc<dyn Store>>,
    ) -> Self {
        let facts = lathe_codegen::target_facts(&options.target);
        let settings = Settings {
            vector_bits: facts.vector_bits,
            vector_registers: facts.vector_registers,
            exact_float_vectors: facts.exact_float_vectors,
            hardware_loops: facts.hardware_loops,
            check_memrefs: options.check_memrefs,
        };
        let (options_key, monitor, files) = (Fingerprint::of(&options), Monitor::default(), Files::default());
        Self { storage, shared: Arc::new(Shared { setup, settings, store, options_key, monitor, options, files }) }
    }

    /// The counters of progress and time.
    pub fn monitor(&self) -> &Monitor {
        &self.shared.monitor
    }

    /// The dialects, passes and languages.
    pub fn setup(&self) -> &Setup {
        &self.shared.setup
    }

    /// What the passes know of the target and the options.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }
}

#[salsa::db]
impl salsa::Database for Database {}

/// An MLIR context only grows, so a thread replaces its own after this many uses.
const USES_PER_CONTEXT: u32 = 2000;

#[salsa::db]
impl Db for Database {
    fn options(&self) -> &Options {
        &self.shared.options
    }

    fn files(&self) -> &Files {
        &self.shared.files
    }

    fn context(&self) -> Context {
        thread_local! {
            static CURRENT: RefCell<Option<(Weak<Shared>, Context, u32)>> = const { RefCell::new(None) };
        }
        CURRENT.with_borrow_mut(|current| {
            current
                .take_if(|(owner, _, uses)| owner.as_ptr() != Arc::as_ptr(&self.shared) || *uses == USES_PER_CONTEXT);
            let (_, context, uses) = current.get_or_insert_with(|| {
                (Arc::downgrade(&self.shared), self.setup().registry.context(self.options().target.pointer_bits), 0)
            });
            *uses += 1;
            context.clone()
        })
    }
}

#[salsa::db]
impl CompilerDb for Database {
    fn shared(&self) -> &Shared {
        &self.shared
    }
}

/// The front end of the program that starts in `root`.
pub(crate) fn front_end(db: &dyn CompilerDb, root: SourceFile) -> &dyn FrontEnd {
    db.shared().setup.language(db, root).expect("a program is made only of a file that has a language")
}

/// The function that `symbol` means in the program `root`: one of its own, or one of those that are built in.
pub(crate) fn resolve<'db>(db: &'db dyn CompilerDb, root: SourceFile, symbol: &str) -> Option<Function<'db>> {
    let root = if symbol.starts_with(RUNTIME_PREFIX) { runtime(db) } else { root };
    front_end(db, root).resolve(db, root, symbol).or_else(|| library_function(db, symbol))
}

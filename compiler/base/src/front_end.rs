//! The seam between a source language and the rest of the compiler.

use lathe_ir::{Context, Module};

use crate::{Completion, Db, Diagnostic, Fingerprint, Meaning, SourceFile, Span, Symbol};

/// How the symbols of the runtime start. The runtime is a program of its own, which defines them all.
pub const RUNTIME_PREFIX: &str = "lathe.rt.";

/// A function of a program: the key of every per-function query.
#[salsa::interned(debug)]
pub struct Function<'db> {
    /// The program's first file.
    #[returns(copy)]
    pub root: SourceFile,
    /// The function's name in the IR and in objects. No edit to another item may change it.
    #[returns(deref)]
    pub symbol: String,
}

/// A source language.
///
/// The methods are thin entries to the front end's own queries. Those marked *cheap* run for every function in every
/// build, even when the disk cache has all the rest, so they should need no more than the lexer.
pub trait FrontEnd: Send + Sync {
    /// Every function that must be checked, reached or not, in source order. *Cheap.*
    fn functions<'db>(&self, db: &'db dyn Db, root: SourceFile) -> Vec<Function<'db>>;

    /// The function that defines `symbol`, or `None` if the program leaves it to the linker. An executable starts at
    /// the symbol `main`, which has the type of C's `main`. *Cheap.*
    ///
    /// The answer for one symbol must not depend on unrelated items, or each edit would recompile every caller.
    fn resolve<'db>(&self, db: &'db dyn Db, root: SourceFile, symbol: &str) -> Option<Function<'db>>;

    /// The errors that belong to no function: in files, imports and constants. *Cheap* as far as functions go.
    fn check_program(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic>;

    /// The errors in one function, its signature included.
    fn check(&self, db: &dyn Db, function: Function<'_>) -> Vec<Diagnostic>;

    /// A hash of all that [`check`](Self::check) and [`lower`](Self::lower) can depend on besides the options and the symbol: the
    /// function's tokens, and the signatures, constants and imports that it may name. It holds no position, comment or
    /// path. Neither method is called for a function whose fingerprint the disk cache knows. *Cheap.*
    fn fingerprint(&self, db: &dyn Db, function: Function<'_>) -> Fingerprint;

    /// The function's IR: a module with its body, and declarations of what it calls. This is asked only of a function
    /// without errors, but an error elsewhere may leave it without IR.
    fn lower(&self, db: &dyn Db, function: Function<'_>, context: &Context) -> Option<Module>;

    /// Whether the language can express IR that the passes do not support. Their refusal is then an error in the
    /// input, and not in the compiler.
    fn holds_any_ir(&self) -> bool {
        false
    }

    /// The source that an unresolved place (`@symbol:ordinal:0`) stands for. Ordinals need not be dense, so the index
    /// of a token within its function will do. Ordinal 0 is the function itself. *Cheap.*
    fn locate(&self, db: &dyn Db, function: Function<'_>, ordinal: u32) -> Span;

    /// The function's name as its author would write it.
    fn display_name(&self, db: &dyn Db, function: Function<'_>) -> String {
        function.symbol(db).to_owned()
    }

    /// The functions that an object or library offers. Each symbol must [`resolve`](Self::resolve) to a function
    /// with the C ABI. *Cheap.*
    fn exports(&self, db: &dyn Db, root: SourceFile) -> Vec<String>;

    /// Why public functions are missing from the [`exports`](Self::exports). These are errors only in a library.
    fn check_exports(&self, _db: &dyn Db, _root: SourceFile) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The type of an exported function, unless that has parts which a header cannot describe.
    fn c_signature(&self, _db: &dyn Db, _function: Function<'_>) -> Option<Signature> {
        None
    }

    /// The file that makes `file` a part of its program, if there is one. An editor opens any file, not only a root.
    fn including_file(&self, _db: &dyn Db, _file: SourceFile) -> Option<SourceFile> {
        None
    }

    /// The items of one of the program's files, in source order, each before those inside it. Like all that follows,
    /// this is asked of broken code too. *Cheap.*
    fn symbols<'db>(&self, _db: &'db dyn Db, _root: SourceFile, _file: SourceFile) -> Vec<Symbol<'db>> {
        Vec::new()
    }

    /// What is at the cursor `at`, an empty span in or just after a token.
    fn meaning(&self, _db: &dyn Db, _root: SourceFile, _at: Span) -> Option<Meaning> {
        None
    }

    /// Each mention of the name at the cursor, its definition included.
    fn references(&self, _db: &dyn Db, _root: SourceFile, _at: Span) -> Vec<Span> {
        Vec::new()
    }

    /// What could be typed at the cursor.
    fn completions(&self, _db: &dyn Db, _root: SourceFile, _at: Span) -> Vec<Completion> {
        Vec::new()
    }
}

/// A function that C can call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub symbol: String,
    /// Its [type](FrontEnd::c_signature).
    pub signature: Option<Signature>,
}

/// The type of an exported function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Option<Scalar>,
}

/// A parameter of an exported function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub ty: CType,
}

/// How a parameter is passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CType {
    Scalar(Scalar),
    /// A pointer to one element. `dimensions` makes that an array, outermost first: `&[[f32; 8]; 4]` has `[4, 8]`.
    Reference {
        element: Scalar,
        dimensions: Vec<u64>,
        mutable: bool,
    },
    /// A pointer and then a length.
    Slice {
        element: Scalar,
        dimensions: Vec<u64>,
        mutable: bool,
    },
}

/// A type that C and Rust both have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
    F32,
    F64,
    /// An address of anything.
    Pointer,
}

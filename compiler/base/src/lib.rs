//! What Lathe's front ends share: the database trait, source files, options, diagnostics, and the [`FrontEnd`] trait
//! through which the rest of the compiler sees a language.

mod c_names;
mod diagnostic;
mod editor;
mod fingerprint;
mod front_end;
mod options;
mod source;

pub use c_names::names_from_c;
pub use diagnostic::{Color, Diagnostic, Label, render};
pub use editor::{Completion, CompletionKind, Meaning, Symbol, SymbolKind};
pub use fingerprint::Fingerprint;
pub use front_end::{CType, Export, FrontEnd, Function, Parameter, RUNTIME_PREFIX, Scalar, Signature};
pub use options::{OptLevel, Options, Target};
pub use source::{Files, MAX_FILE_BYTES, Position, ReadError, SourceFile, Span};

/// The database that every query runs on.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The options of this compilation. They are fixed for the life of the database, so reading them is no dependency.
    fn options(&self) -> &Options;

    /// The files that were asked for so far.
    fn files(&self) -> &Files;

    /// This thread's MLIR context. It is replaced from time to time, so IR that must meet has to come from one call.
    fn context(&self) -> lathe_ir::Context;
}

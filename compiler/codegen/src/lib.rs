//! Lathe's back end: from the LLVM dialect to machine code, in process.
//!
//! Each function becomes a [`Unit`] and then a small object of its own, which is what gets cached. [`merge`] joins those
//! into one object, so that the linker sees a single input however many functions there are.

mod existing;
mod llvm;
mod merge;
mod optimize;
mod stack_probe;
mod target;
mod unit;

pub use existing::{Existing, Unreadable};
pub use llvm::{Context, FileKind, on_fatal_error};
pub use merge::{Table, can_merge, merge, undefined_symbols};
pub use optimize::Effort;
pub use target::{Architecture, TargetError, TargetFacts, resolve_target, target_facts};
pub use unit::Unit;

/// The export that gives way to a definition elsewhere, so that a program's object also serves as a library.
const REPLACEABLE: &str = "main";

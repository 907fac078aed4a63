//! Lathe's own dialects, builders for the upstream ops that go with them, and the interfaces through which passes see
//! ops of any dialect. All of it uses only the public API of `lathe-ir`.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod arith;
pub mod check;
pub mod func;
pub mod hints;
pub mod interfaces;
pub mod llvm;
pub mod loops;
pub mod mem;
pub mod vector;

pub use arith::Arith;
pub use interfaces::{BinaryOp, Predicate, Sign};
use lathe_ir::Dialect;

/// The dialects that every Lathe context has.
pub static DIALECTS: [&Dialect; 3] = [&loops::DIALECT, &check::DIALECT, &mem::DIALECT];

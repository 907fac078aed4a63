//! Lathe's incremental compiler.
//!
//! A [`Database`] holds source files and memoised queries, and a [`Program`] asks it for diagnostics, IR or code. Each
//! function has a query chain of its own:
//!
//! ```text
//! front end ─► lowered ─► inlining ─► optimized ─► object
//!              (disk)                              (disk)
//! ```
//!
//! Queries hold bytes, never MLIR handles, and no position in a file. Positions are filled in last: in printed IR, in
//! line tables, and in the table of panic sites that is written at link time.

mod code;
mod database;
mod editor;
mod explain;
mod fault;
mod inlining;
mod ir;
mod llvm_input;
mod mlir;
mod monitor;
mod places;
mod program;
mod schedule;
mod store;

pub use database::{Database, Setup};
pub use explain::{CheckReport, Explanation, LoopReport, Origin};
pub use fault::{Failure, Fault, activity, contain, record_panics};
pub use ir::run_pass;
pub use lathe_passes::Stage;
pub use mlir::{MAX_NESTING, mlir_diagnostic, too_deep};
pub use monitor::{Monitor, Phase};
pub use program::{Program, Roots};
pub use store::Store;

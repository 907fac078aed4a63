//! Safe handles to MLIR, and a kit that defines MLIR dialects in Rust.
//!
//! A [`Module`] owns IR. [`Op`], [`Value`], [`Block`] and [`Region`] are `Copy` handles that borrow from it, and a
//! [`Builder`] adds to it. [`op!`] declares an op, and a [`Dialect`] registers ops with a [`Context`].
//!
//! # Why the handles are safe
//!
//! Each `unsafe` block in this crate calls MLIR, and rests on these rules unless it gives its own reason:
//!
//! 1. Nothing that a handle points to is freed while its module is borrowed. Erasing only unlinks, and whatever lets
//!    MLIR free IR takes `&mut Module`.
//! 2. A handle gives its pointer through `raw`, which panics if it was erased.
//! 3. An edit takes pointers through `Ir::own` and `Ir::adopt`, which panic on IR of another module or context, and
//!    in a verifier, folder or printer.
//! 4. Indices are checked, and a type or attribute is tested for its kind, before MLIR sees them.
//! 5. Upstream's code for an op runs only after that op was verified, and with it the ops that the code looks at.
//!
//! So a handle cannot outlive its module, nor be kept while upstream's passes run:
//!
//! ```compile_fail,E0505
//! let module = lathe_ir::Module::new(&lathe_ir::Context::new(&[]));
//! let op = module.op();
//! drop(module);
//! op.name();
//! ```
//!
//! ```compile_fail,E0502
//! let mut module = lathe_ir::Module::new(&lathe_ir::Context::new(&[]));
//! let op = module.op();
//! module.run_upstream("canonicalize").unwrap();
//! op.name();
//! ```

#![deny(missing_docs)]

mod attr;
mod block;
mod builder;
mod context;
mod effects;
mod ffi;
mod handle;
pub mod kit;
mod llvm;
mod location;
mod module;
mod op;
mod shaped;
mod target;
mod trust;
mod types;
mod value;

pub use attr::Attr;
pub use block::{Block, Region};
pub use builder::{Builder, Mapping, NewOp};
pub use context::{Context, Message, Severity};
pub use effects::{Effects, Folded};
pub use handle::Ir;
pub use kit::Dialect;
pub use llvm::survives_crashes;
pub use location::{Location, Place};
pub use module::{Module, PrintOptions};
pub use op::Op;
pub use shaped::Layout;
pub use target::cpu_features;
pub use types::Type;
pub use value::{Use, Value};

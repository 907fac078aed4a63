//! A small array language. `docs/writing-a-dialect.md` walks through it.

#![forbid(unsafe_code)]

mod dialect;
mod fuse;
mod lower;

use lathe_passes::{Pass, Registry, Run};

/// Lathe's dialects and passes, and this language's.
pub fn registry() -> Registry {
    let fuse = Pass { name: "fuse-maps", summary: "Compute a map inside its only user", run: Run::Function(fuse::run) };
    let lower = Pass { name: "lower-arrays", summary: "Lower `arr` to checked loops", run: Run::Module(lower::run) };
    Registry::default().with_dialect(&dialect::DIALECT).with_optimization(fuse).with_lowering(lower)
}

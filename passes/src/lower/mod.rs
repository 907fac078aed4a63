//! The way down: from structured loops to a CFG, and from there to the LLVM dialect.

mod annotations;
mod counter;
mod guards;
mod loop_to_cfg;
mod memory;
mod symbols;
mod to_llvm;

pub use guards::emit_condition;
pub use loop_to_cfg::loop_to_cfg;
pub(crate) use symbols::Symbols;
pub use to_llvm::lower_to_llvm;
pub(crate) use to_llvm::refusal;

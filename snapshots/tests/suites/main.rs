//! The suites that run Lathe in process. They share one binary, because each would link all of LLVM.

mod broken_mlir;
mod cases;
mod explain;
mod framework;
mod incremental;
mod llvm_input;
mod misuse;
mod programs;
mod random_edits;
mod rust;
mod shapes;
mod soundness;

//! Safe handles to MLIR.

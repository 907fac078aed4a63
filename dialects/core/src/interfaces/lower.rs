//! Ops that lower themselves.

use lathe_ir::interface;

/// An op that `lower-to-llvm` does not know, and that gives way to ops that it does.
pub trait Lower<'ir> {
    /// Replaces the op by ops of `loop`, `check`, `mem`, `arith`, `math`, `func` or `llvm`, or by others that lower
    /// themselves. A guard usually becomes a `check.assert`.
    fn lower(&self);
}
interface!(Lower);

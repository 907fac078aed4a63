//! What passes need to know of an op, whichever dialect it is from.
//!
//! Each interface covers upstream's `arith`, `cf` and `llvm` ops by name. An op that is defined in Rust joins by
//! implementing the trait.

mod branch;
mod guard;
mod integer;
mod lower;

pub use branch::{branch_condition, is_jump, never_returns};
pub use guard::{CheckKind, Condition, Guard, guard};
pub use integer::{BinaryOp, IntOp, IntegerOp, Predicate, Sign, constant_int, int_op};
pub use lower::Lower;

//! Defines a dialect in Rust. One [`op!`](crate::op) declaration gives a registered MLIR op with a builder, typed
//! accessors, its own syntax, a verifier, traits and interfaces.

mod attributes;
mod constraints;
mod definition;
mod hooks;
mod interfaces;
mod macros;
mod parse;
mod print;
mod reference;
mod syntax;
mod verify;

pub use attributes::{AnyAttr, AttrKind, Bytes, Flag, Notation, Number, Text};
pub use constraints::{Any, Bool, Constraint, Float, Group, Index, Integer, Pointer, Size, Variadic};
pub use definition::{AttrSpec, Dialect, GroupSpec, OpDefinition, Trait, TypeDefinition, TypedOp};
pub use interfaces::{Fold, Implementation, Interface, Verify};
pub use reference::unindented;

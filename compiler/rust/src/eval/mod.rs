//! Constant evaluation: an interpreter for typed bodies.

mod interpreter;
mod promote;
pub mod scalar;

use std::sync::Arc;

pub use interpreter::{evaluate, evaluate_closed};
pub use promote::promote;

/// A value whose type is known from elsewhere. A shared reference is the value that it points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The bits of a number or `bool`, with zeros above them.
    Scalar(u64),
    /// The fields of a tuple, or the elements of an array or slice.
    List(Arc<Vec<Value>>),
    /// A mutable reference: a slot of the interpreter, then the indices that lead into its value.
    Mutable(Arc<Vec<usize>>),
}

impl Value {
    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Arc::new(values.into_iter().collect()))
    }

    pub fn bytes(bytes: &[u8]) -> Self {
        Self::list(bytes.iter().map(|&byte| Self::Scalar(byte.into())))
    }

    pub fn bits(&self) -> u64 {
        if let Self::Scalar(bits) = self { *bits } else { 0 }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::List(values) = self { values } else { &[] }
    }
}

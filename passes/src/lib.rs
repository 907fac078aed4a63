//! Lathe's analyses and passes, and the registry that runs them by name.
//!
//! Nothing here knows of salsa, source languages or files.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod cfg;
mod checks;
mod inclusive;
mod inline;
pub mod lower;
mod nest;
mod registry;
mod remarks;
pub mod rewrite;
mod rotate;
mod settings;
pub mod simplify;
mod structured;
pub mod upstream;

pub use registry::{Failure, Pass, PassContext, Registry, Run, Stage};
pub use remarks::{Fate, Remark};
pub use settings::Settings;

//! One module per subcommand.

pub mod build;
pub mod cache;
pub mod explain;
pub mod opt;
pub mod run;

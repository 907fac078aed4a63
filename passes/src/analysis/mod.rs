//! Analyses. Each constructor returns a finished result, which describes the IR as it was then.

pub mod graph;

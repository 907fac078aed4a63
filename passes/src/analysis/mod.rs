//! What passes know about a function, whether it is structured or a CFG.
//!
//! [`flow`] turns both forms into one graph with the conditions that hold at each point. A [`prover::Prover`] reads
//! integers as polynomials, and shows inequalities between them, or finds a [`test::Test`] under which they hold.
//! [`emit`] turns such a test into ops.

pub mod emit;
pub mod extent;
pub mod flow;
pub mod graph;
pub mod interval;
pub mod memory;
pub mod poly;
pub mod prover;
pub mod test;

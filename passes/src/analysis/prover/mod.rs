//! Shows inequalities between a function's integers, or finds a test before a loop under which they hold.
//!
//! An integer is read as a polynomial over *atoms*: values that are not looked into, and the number of the current
//! trip of each loop. Polynomials are exact, so an op is looked into only where it is shown not to wrap. To show
//! `goal >= 0`, the newest atom of the goal is replaced by a bound that is known for it, again and again, as in
//! Fourier-Motzkin elimination. A prover without a scope goes on until the goal is plainly true. One with a scope may
//! stop as soon as the goal is the same in all trips of that loop, and leaves it to a [`Test`].
//!
//! The prover is sound and incomplete: every search has bounded fuel. What it returns for a point holds whenever the
//! test has passed and that point is reached. It says nothing about other points.

mod atoms;
mod claims;
mod facts;
mod induction;
mod reading;
mod search;

use std::rc::Rc;

use lathe_dialects::Sign;
use lathe_ir::Value;
use rustc_hash::FxHashMap;

use super::flow::{Flow, Point};
use super::graph::LoopId;
use super::interval::Intervals;
use super::memory::Memory;
use super::poly::{Atom, Poly};
use super::test::Test;
pub use atoms::Meaning;
pub use induction::{Counted, Side};

/// What a prover may leave to a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Nothing.
    None,
    /// Conditions that can be evaluated before this loop.
    Before(LoopId),
    /// Those, and limits on the number of this loop's trip.
    Trips(LoopId),
}

/// A polynomial that is right if a test passes.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The polynomial.
    pub poly: Poly,
    /// The test.
    pub needs: Test,
}

impl<P: Into<Poly>> From<P> for Known {
    fn from(poly: P) -> Self {
        Self { poly: poly.into(), needs: Test::default() }
    }
}

impl Known {
    /// What `combine` makes of two polynomials.
    pub fn with(self, other: &Self, combine: impl FnOnce(Poly, &Poly) -> Poly) -> Self {
        Self { poly: combine(self.poly, &other.poly), needs: self.needs.and(&other.needs) }
    }

    /// What `change` makes of the polynomial.
    pub fn map(self, change: impl FnOnce(Poly) -> Poly) -> Self {
        Self { poly: change(self.poly), needs: self.needs }
    }

    /// `self - other`.
    pub fn minus(self, other: &Self) -> Self {
        self.with(other, |a, b| a - b)
    }
}

/// The prover for one scope, with all that it has found so far. Its atoms mean nothing to another.
pub struct Prover<'a, 'ir> {
    /// The function.
    pub flow: &'a Flow<'ir>,
    /// Its pointers.
    pub memory: Memory<'a, 'ir>,
    /// The constant ranges of its integers.
    pub intervals: Intervals<'ir>,
    scope: Scope,
    /// Whether what is being worked out may need a test. Every cache is keyed by this.
    may_test: bool,
    /// How many readings are being worked out inside each other.
    nesting: u32,
    atoms: atoms::Atoms<'ir>,
    forms: FxHashMap<(Value<'ir>, bool), Known>,
    readings: FxHashMap<(Value<'ir>, Sign, Point, bool), Known>,
    link_facts: FxHashMap<(Point, bool), Rc<[facts::Fact]>>,
    atom_facts: FxHashMap<(Atom, bool), Rc<[facts::Fact]>>,
    steps: FxHashMap<(Value<'ir>, bool), Option<induction::Step>>,
    counted: FxHashMap<(LoopId, bool), Rc<[Counted<'ir>]>>,
}

impl<'a, 'ir> Prover<'a, 'ir> {
    /// Nothing is computed before it is asked for.
    pub fn new(flow: &'a Flow<'ir>, scope: Scope) -> Self {
        Self {
            flow,
            memory: Memory::new(flow),
            intervals: Intervals::default(),
            scope,
            may_test: scope != Scope::None,
            nesting: 0,
            atoms: atoms::Atoms::default(),
            forms: FxHashMap::default(),
            readings: FxHashMap::default(),
            link_facts: FxHashMap::default(),
            atom_facts: FxHashMap::default(),
            steps: FxHashMap::default(),
            counted: FxHashMap::default(),
        }
    }

    /// The loop before which tests run.
    pub fn scope(&self) -> Option<LoopId> {
        match self.scope {
            Scope::None => None,
            Scope::Before(id) | Scope::Trips(id) => Some(id),
        }
    }

    /// Runs `work` without leave to test anything.
    pub fn statically<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.may_test, false);
        let result = work(self);
        self.may_test = before;
        result
    }

    /// Whether the counters of a loop are read as functions of its trip. Outside the scope they are plain values,
    /// since a test can compute with those and not with a trip number.
    fn follows(&self, id: LoopId) -> bool {
        self.scope().is_none_or(|scope| self.flow.graph.contains(scope, self.flow.header(id)))
    }
}

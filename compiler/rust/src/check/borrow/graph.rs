//! A body as the borrow checker sees it.

use std::ops::Range;

use smallvec::SmallVec;

use crate::body::{Body, LocalId};
use crate::syntax::Span;
use crate::types::Mutability;

/// A local of the body, or after those a *holder*: a nameless value with references in it.
pub type Var = usize;
pub type Region = usize;
pub type PointId = usize;

#[derive(Default)]
pub struct Graph {
    /// In source order. Code that cannot be reached has none.
    pub points: Vec<Point>,
    pub variables: Vec<Variable>,
    pub regions: Vec<RegionFacts>,
    /// The region to which all flows that must be `'static`.
    pub forever: Region,
}

#[derive(Clone)]
pub struct Variable {
    /// One for each `&` in its type, from the left.
    pub regions: Range<Region>,
    /// The nesting of its scope.
    pub depth: usize,
    /// The points that act on it or need its value.
    pub mentions: SmallVec<[PointId; 2]>,
}

pub struct RegionFacts {
    pub owner: Var,
    /// Whether it is a lifetime of the caller's, which outlasts the function.
    pub is_universal: bool,
    /// Whether it is even `'static`, so that its references may go anywhere.
    pub is_static: bool,
    /// The regions that references go to from here, with the assignment or call that takes them there.
    pub flows_to: SmallVec<[(Region, Option<Span>); 1]>,
}

#[derive(Default)]
pub struct Point {
    pub action: Option<Action>,
    /// The holders that it needs, and the one that it sets.
    pub uses: SmallVec<[Var; 2]>,
    pub defines: Option<Var>,
    /// Ends the variables from this depth on.
    pub ends: Option<usize>,
    pub span: Span,
    pub before: SmallVec<[PointId; 2]>,
    pub after: SmallVec<[PointId; 2]>,
    /// The earliest point that can follow: the start of the outermost loop around it.
    pub earliest: PointId,
}

#[derive(Clone)]
pub struct Action {
    pub path: Path,
    pub verb: Verb,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// `let x;`
    Declare,
    /// A variable gets its value where it is declared.
    Bind,
    Assign,
    Read,
    Move,
    Borrow(Loan),
    /// A two-phase borrow takes effect.
    Activate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Loan {
    pub mutability: Mutability,
    /// `None` for a borrow through a shared reference, which restricts nothing.
    pub region: Option<Region>,
    /// Until this point a two-phase borrow lets others read.
    pub activation: Option<PointId>,
    /// What a closure captures was checked against other loans where its body uses it.
    pub is_capture: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    pub var: Var,
    pub steps: SmallVec<[Step; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Deref,
    Field(u64),
    /// The elements `start..end`, which a pattern names.
    Elements(u64, u64),
    AnyElement,
}

impl Path {
    /// Whether one may be a part of the other, or lead to it.
    pub fn overlaps(&self, other: &Self) -> bool {
        let may_agree = |pair| match pair {
            (&Step::Elements(a, b), &Step::Elements(c, d)) => a < d && c < b,
            (&Step::AnyElement, _) | (_, &Step::AnyElement) => true,
            (a, b) => a == b,
        };
        self.var == other.var && self.steps.iter().zip(&other.steps).all(may_agree)
    }

    /// Whether `other` certainly is this or goes through it.
    pub fn leads_to(&self, other: &Self) -> bool {
        self.var == other.var && other.steps.starts_with(&self.steps) && !self.steps.contains(&Step::AnyElement)
    }

    /// Whether it goes through a reference after its first `count` steps.
    pub fn leaves_after(&self, count: usize) -> bool {
        self.steps.iter().skip(count).any(|&step| step == Step::Deref)
    }

    /// The path as a message names it.
    pub fn describe(&self, body: &Body) -> String {
        let name = body.locals.get(self.var).map_or("", |local| &local.name);
        if name.is_empty() {
            return "this value".to_owned();
        }
        let written = self.steps.iter().fold(name.to_owned(), |base, step| match step {
            Step::Deref => format!("*{base}"),
            Step::Field(index) => format!("{}.{index}", base.trim_start_matches('*')),
            Step::Elements(..) | Step::AnyElement => format!("{}[_]", base.trim_start_matches('*')),
        });
        format!("`{written}`")
    }

    pub fn local(&self, body: &Body) -> Option<LocalId> {
        (self.var < body.locals.len()).then_some(LocalId(self.var as u32))
    }
}

impl Point {
    /// Whether the value that `var` had before is gone afterwards.
    pub fn replaces(&self, var: Var) -> bool {
        let sets_all = |Action { path, verb }: &Action| {
            path.var == var && path.steps.is_empty() && matches!(verb, Verb::Declare | Verb::Bind | Verb::Assign)
        };
        self.defines == Some(var) || self.action.as_ref().is_some_and(sets_all)
    }

    pub fn action_on(&self, var: Var) -> Option<&Action> {
        self.action.as_ref().filter(|action| action.path.var == var)
    }
}

impl Graph {
    pub fn ends_at(&self, var: Var, point: &Point) -> bool {
        point.ends.is_some_and(|depth| self.variables[var].depth >= depth)
    }
}

/// A set of points or regions that is emptied in constant time.
pub struct Marks {
    stamps: Vec<u32>,
    current: u32,
}

impl Marks {
    pub fn new(len: usize) -> Self {
        Self { stamps: vec![0; len], current: 1 }
    }

    pub fn clear(&mut self) {
        self.current += 1;
    }

    pub fn contains(&self, index: usize) -> bool {
        self.stamps[index] == self.current
    }

    /// Whether it is new.
    pub fn insert(&mut self, index: usize) -> bool {
        std::mem::replace(&mut self.stamps[index], self.current) != self.current
    }

    /// Visits what follows `start`, as far as `visit` says to go on and `var` is still mentioned.
    pub fn explore(&mut self, graph: &Graph, start: PointId, var: Var, mut visit: impl FnMut(PointId, &Point) -> bool) {
        let last = graph.variables[var].mentions.last().copied().unwrap_or(0);
        self.explore_until(graph, start, |id, point| point.earliest <= last && visit(id, point));
    }

    /// Visits what follows `start`, as far as `visit` says to go on.
    pub fn explore_until(&mut self, graph: &Graph, start: PointId, mut visit: impl FnMut(PointId, &Point) -> bool) {
        self.clear();
        let mut work: SmallVec<[PointId; 8]> = graph.points[start].after.iter().copied().collect();
        while let Some(id) = work.pop() {
            if self.insert(id) && visit(id, &graph.points[id]) {
                work.extend_from_slice(&graph.points[id].after);
            }
        }
    }
}

//! Mutability, moves, initialisation and borrows, by the rules of RFC 2094 (non-lexical lifetimes) and RFC 2025
//! (two-phase borrows). The `noalias` of parameters rests on this.
//!
//! A body becomes a [`graph`] of points, each of which does at most one thing to one place. Each reference in a type has
//! a *region*, and values flow from region to region. A *loan* lasts while some region that it reaches belongs to a
//! variable that is still to be used.

mod build;
mod calls;
mod graph;
mod loans;
mod moves;
mod places;

use crate::body::Body;
use crate::syntax::Error;

pub fn check(body: &Body) -> Vec<Error> {
    let (graph, mut errors) = build::graph_of(body);
    errors.extend(moves::check(body, &graph));
    errors.extend(loans::check(body, &graph));
    // One place in the source gets one error, which is the most basic.
    errors.sort_by_key(|error| error.labels[0].span.first);
    errors.dedup_by_key(|error| error.labels[0].span.first);
    errors
}

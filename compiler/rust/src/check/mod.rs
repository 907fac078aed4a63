//! The checks on a well-typed body.

mod borrow;
mod constness;
mod exhaustive;
mod exits;
mod iterators;
mod known_panics;

use crate::body::Body;
use crate::syntax::Error;

pub fn function(body: &Body, is_const: bool) -> Vec<Error> {
    let mut errors = [iterators::check(body), exhaustive::check(body)].concat();
    errors.extend(exits::check(body));
    if is_const {
        errors.extend(constness::check(body));
    }
    if errors.is_empty() {
        errors = borrow::check(body);
    }
    if errors.is_empty() { known_panics::check(body) } else { errors }
}

/// A constant needs no search for certain panics, since it is evaluated.
pub fn constant(body: &Body) -> Vec<Error> {
    let errors = [exhaustive::check(body), constness::check(body)].concat();
    if errors.is_empty() { borrow::check(body) } else { errors }
}

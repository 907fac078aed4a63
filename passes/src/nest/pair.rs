//! A loop whose body ends in another, and when the trips of the inner one may be taken outside.

use lathe_dialects::Arith;
use lathe_dialects::loops::For;
use lathe_dialects::mem::Store;
use lathe_ir::{Builder, Value};

use super::access::Nest;
use super::body::is_plain_nest;
use super::dependence::{Distance, Inner};
use crate::analysis::test::Test;
use crate::rewrite::Refusal;
use crate::simplify::edit::body_ops;

/// Two plain loops that carry nothing. In front of the inner one, the outer one only computes and loads.
#[derive(Clone, Copy)]
pub struct Pair<'ir> {
    pub outer: For<'ir>,
    pub inner: For<'ir>,
}

impl<'ir> Pair<'ir> {
    pub fn new(outer: For<'ir>) -> Option<Self> {
        let mut before = body_ops(outer.body());
        let inner = before.pop()?.cast::<For>()?;
        let is_perfect = before.iter().all(|op| op.region_count() == 0 && !op.is::<Store>());
        let carries = !outer.inits().is_empty() || !inner.inits().is_empty();
        (is_perfect && !carries && is_plain_nest(outer)).then_some(Self { outer, inner })
    }

    /// The test under which a later trip of the outer loop may go ahead of later trips of the inner one.
    pub fn require_exchangeable(self, nest: &mut Nest<'_, 'ir>) -> Result<Test, Refusal> {
        let Self { outer, inner } = self;
        // What comes before the inner loop runs more often, and so must give the same each time.
        if !nest.accesses(outer).iter().all(|it| it.is_in(inner) || nest.is_never_written(it, outer)) {
            return Err(Refusal::because("it reads an element that its inner loop may write"));
        }
        nest.require_independent(outer, Distance::Positive, |first, second| {
            (first.is_in(inner) && second.is_in(inner)).then_some(Inner::Overtaking(inner, 0))
        })
    }

    /// Whether the outer loop has a trip. Without one, the inner loop's may be all but endless, and must not be taken.
    pub fn outer_runs(self, b: Builder<'ir>) -> Value<'ir> {
        b.compare(self.outer.test(), self.outer.from(), self.outer.to())
    }
}

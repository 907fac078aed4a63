//! Rewrite patterns, and the worklist that applies them.
//!
//! A pattern decides first and changes last: it returns a [`Refusal`] only while the IR is as it found it. It makes
//! its changes through a [`Rewriter`], which looks again at the ops that they touch.

use std::borrow::Cow;
use std::collections::VecDeque;

use lathe_ir::{Builder, Op, Value};
use rustc_hash::FxHashSet;

use crate::{PassContext, Remark, Settings};

/// Why a pattern left an op alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The op is not what the pattern is for.
    NoMatch,
    /// The pattern is for this op, but would be wrong or would not pay. `lathe explain` prints the reason.
    Because(Cow<'static, str>),
}

impl Refusal {
    /// A refusal with a reason in the user's terms.
    pub fn because(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::Because(reason.into())
    }
}

/// Turns a failed match into [`Refusal::NoMatch`]: `let add = op.cast::<Add>().matched()?`.
pub trait Matched<T> {
    /// What was matched, or the refusal.
    fn matched(self) -> Result<T, Refusal>;
}

impl<T> Matched<T> for Option<T> {
    fn matched(self) -> Result<T, Refusal> {
        self.ok_or(Refusal::NoMatch)
    }
}

impl Matched<()> for bool {
    fn matched(self) -> Result<(), Refusal> {
        self.then_some(()).matched()
    }
}

/// One rewrite.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// The transform's name in remarks.
    pub name: &'static str,
    /// Rewrites the op, or refuses and changes nothing.
    pub rewrite: for<'ir> fn(Op<'ir>, &mut Rewriter<'_, 'ir>) -> Result<(), Refusal>,
}

/// A pattern that needs more than the op, such as an analysis.
pub trait Rewrite<'ir> {
    /// The transform's name in remarks.
    fn name(&self) -> &'static str;
    /// Rewrites the op, or refuses and changes nothing.
    fn rewrite(&self, op: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal>;
}

impl<'ir> Rewrite<'ir> for Pattern {
    fn name(&self) -> &'static str {
        self.name
    }

    fn rewrite(&self, op: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
        (self.rewrite)(op, rewriter)
    }
}

/// Changes IR for a pattern, and keeps the list of ops that are still to be looked at.
pub struct Rewriter<'a, 'ir> {
    /// The target and options.
    pub settings: &'a Settings,
    remarks: &'a mut Vec<Remark>,
    worklist: VecDeque<Op<'ir>>,
    listed: FxHashSet<Op<'ir>>,
}

impl<'ir> Rewriter<'_, 'ir> {
    /// Records what was done, for `lathe explain`.
    pub fn remark(&mut self, remark: Remark) {
        self.remarks.push(remark);
    }

    /// Offers `op` to the patterns again.
    pub fn revisit(&mut self, op: Op<'ir>) {
        if self.listed.insert(op) {
            self.worklist.push_back(op);
        }
    }

    /// Replaces `op` by the values that `build` makes in front of it. The new ops are offered to the patterns too.
    pub fn replace_with(&mut self, op: Op<'ir>, build: impl FnOnce(Builder<'ir>) -> Vec<Value<'ir>>) {
        let before = op.previous();
        let values = build(Builder::before(op));
        let first = before.map_or_else(|| op.block().first(), Op::next);
        for new in std::iter::successors(first, |op| op.next()).take_while(|&new| new != op).flat_map(Op::walk) {
            self.revisit(new);
        }
        self.replace(op, &values);
    }

    /// Replaces the results of `op` by `values`, and erases it.
    pub fn replace(&mut self, op: Op<'ir>, values: &[Value<'ir>]) {
        op.results().into_iter().flat_map(Value::users).for_each(|user| self.revisit(user));
        op.operands().into_iter().filter_map(Value::op).for_each(|source| self.revisit(source));
        op.replace(values);
    }

    /// Erases an op whose results are unused.
    pub fn erase(&mut self, op: Op<'ir>) {
        op.operands().into_iter().filter_map(Value::op).for_each(|source| self.revisit(source));
        op.erase();
    }
}

/// Applies `patterns` to the ops inside `root` until none applies, and erases the ops that this leaves without a use.
/// The last reason for which a pattern refused an op that is still there becomes a remark.
///
/// # Panics
/// If a pattern refuses after it has changed the IR, or if the patterns undo each other for ever.
pub fn apply_patterns(root: Op, patterns: &[Pattern], context: &mut PassContext) {
    let patterns: Vec<_> = patterns.iter().map(|pattern| pattern as &dyn Rewrite).collect();
    apply_rewrites(root.walk().split_off(1), &patterns, context)
}

/// Like [`apply_patterns`], but starts from just `ops`. Each is finished before the next is looked at.
pub fn apply_rewrites<'ir>(ops: Vec<Op<'ir>>, patterns: &[&dyn Rewrite<'ir>], context: &mut PassContext) {
    /// Far above what a set of patterns that ends needs.
    const REWRITES_PER_OP: usize = 1000;
    let mut rewrites_left = REWRITES_PER_OP * (ops.len() + 1);
    let (worklist, listed) = (ops.iter().copied().collect(), ops.into_iter().collect());
    let mut rewriter = Rewriter { settings: context.settings, remarks: &mut context.remarks, worklist, listed };
    let mut refusals = Vec::new();
    while let Some(op) = rewriter.worklist.pop_front() {
        rewriter.listed.remove(&op);
        if op.is_erased() {
            continue;
        }
        if is_dead(op) {
            rewriter.erase(op);
            continue;
        }
        for pattern in patterns {
            let edits = op.ir().edits();
            let Err(refusal) = pattern.rewrite(op, &mut rewriter) else {
                rewrites_left -= 1;
                assert!(rewrites_left > 0, "the pattern `{}` never stops applying", pattern.name());
                rewriter.listed.insert(op);
                rewriter.worklist.push_front(op);
                break;
            };
            assert!(op.ir().edits() == edits, "the pattern `{}` changed the IR and then refused", pattern.name());
            if let Refusal::Because(reason) = refusal {
                refusals.push((op, pattern.name(), reason));
            }
        }
    }
    let mut reported = FxHashSet::default();
    refusals.reverse();
    refusals.retain(|&(op, name, _)| !op.is_erased() && reported.insert((op, name)));
    context.remarks.extend(refusals.into_iter().rev().map(|(op, name, reason)| Remark::refused(op, name, reason)));
}

/// Whether `op` is there only for results that nothing uses.
pub fn is_dead(op: Op) -> bool {
    op.result_count() > 0 && !op.is_used() && !op.is_terminator() && op.effects().is_removable()
}

/// Makes every use of each of `old` a use of the matching one of `new`.
pub fn replace_all<'ir>(old: &[Value<'ir>], new: &[Value<'ir>]) {
    old.iter().zip(new).for_each(|(old, &new)| old.replace_uses(new));
}

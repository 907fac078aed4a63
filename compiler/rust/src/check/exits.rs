//! Bounds the code that frees vectors: each early exit has its own, for all the vectors whose scope it leaves.

use rustc_hash::FxHashMap;

use crate::body::{Body, ExprId, ExprKind, Label, LocalId, Pattern, Statement};
use crate::limits;
use crate::syntax::{Error, over_limit};
use crate::types::Ty;

struct Count<'a> {
    body: &'a Body,
    /// How many vectors are in scope around each loop and labelled block.
    around: FxHashMap<Label, usize>,
    drops: usize,
    error: Option<Error>,
}

pub fn check(body: &Body) -> Option<Error> {
    let mut count = Count { body, around: FxHashMap::default(), drops: 0, error: None };
    count.visit(body.root, count.vectors(body.parameters.iter().flat_map(Pattern::variables)));
    count.error
}

impl Count<'_> {
    fn vectors(&self, locals: impl IntoIterator<Item = LocalId>) -> usize {
        locals.into_iter().map(|local| drops_in(&self.body[local].ty)).sum()
    }

    fn visit(&mut self, id: ExprId, mut vectors: usize) {
        let expr = &self.body[id];
        match expr.kind {
            ExprKind::Block(ref block) => {
                self.around.extend(block.label.map(|label| (label, vectors)));
                vectors += self.vectors(block.locals.iter().copied().filter(|&local| self.body[local].name.is_empty()));
                for statement in &block.statements {
                    match *statement {
                        Statement::Expr(id) => self.visit(id, vectors),
                        Statement::Let { ref pattern, initialiser, .. } => {
                            initialiser.inspect(|&value| self.visit(value, vectors));
                            vectors += self.vectors(pattern.variables());
                        }
                    }
                }
                return block.tail.into_iter().for_each(|tail| self.visit(tail, vectors));
            }
            ExprKind::Loop { label, .. } | ExprKind::For { label, .. } => _ = self.around.insert(label, vectors),
            ExprKind::Break(label, _) | ExprKind::Continue(label) => self.drops += vectors - self.around[&label],
            ExprKind::Return(_) => self.drops += vectors,
            _ => {}
        }
        if self.drops > limits::DROPS_AT_EXITS && self.error.is_none() {
            let what = "the number of vectors to free, summed over the exits of this function,";
            self.error = Some(over_limit(expr.span, what, limits::DROPS_AT_EXITS).hint("split the function"));
        }
        expr.kind.for_each_child(|child| self.visit(child, vectors));
    }
}

/// The vectors in a type, of which the elements of an array or vector count once, since a loop frees them.
fn drops_in(ty: &Ty) -> usize {
    if ty.needs_drop() {
        usize::from(matches!(ty, Ty::Vec(_))) + ty.parts().iter().map(drops_in).sum::<usize>()
    } else {
        0
    }
}

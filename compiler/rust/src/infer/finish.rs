//! The end of inference: default types, and what only whole types can tell.

use super::written_types::unsized_value;
use super::{Inference, Inferred};
use crate::body::{Expr, ExprId, ExprKind, Pattern, PatternKind, Statement};
use crate::limits;
use crate::syntax::{Span, over_limit};
use crate::types::{Class, Float, Int, Ty};

impl Inference<'_> {
    pub(super) fn finish(mut self, root: ExprId) -> Inferred {
        self.body.root = root;
        self.settle();
        self.apply_defaults();
        self.settle();
        self.resolve_all();
        self.check_obligations();
        if self.table.has_overflowed {
            self.errors = vec![over_limit(
                Span::token(self.span(root).first),
                "the number of parts in a type here",
                limits::TYPE_PARTS,
            )];
        }
        let is_sound = self.errors.is_empty() && !self.is_tainted && self.has_valid_types();
        if is_sound {
            self.evaluate_literals();
            self.fold_aggregates();
        }
        self.body.exprs.shrink_to_fit();
        Inferred { body: self.body, errors: self.errors, is_sound }
    }

    fn apply_defaults(&mut self) {
        for index in 0..self.literals.len() {
            if let Ty::Variable(variable) = self.table.shallow(&self.body[self.literals[index].0].ty) {
                let default = if variable.class == Class::Float { Ty::Float(Float::F64) } else { Ty::Int(Int::I32) };
                self.table.unify(&Ty::Variable(variable), &default);
            }
        }
        for ty in std::mem::take(&mut self.diverging) {
            if self.table.shallow(&ty).is_unknown() {
                self.table.unify(&ty, &Ty::unit());
            }
        }
    }

    fn resolve_all(&mut self) {
        let mut body = std::mem::take(&mut self.body);
        for local in &mut body.locals {
            self.resolve_type(&mut local.ty, local.span);
        }
        body.parameters.iter_mut().for_each(|pattern| self.resolve_pattern(pattern));
        for Expr { kind, ty, span } in &mut body.exprs {
            self.resolve_type(ty, *span);
            match kind {
                ExprKind::For { pattern, .. } => self.resolve_pattern(pattern),
                ExprKind::Closure { parameters, .. } => {
                    parameters.iter_mut().for_each(|pattern| self.resolve_pattern(pattern))
                }
                ExprKind::Match { arms, .. } => arms.iter_mut().for_each(|arm| self.resolve_pattern(&mut arm.pattern)),
                ExprKind::Block(block) => block.statements.iter_mut().for_each(|statement| {
                    if let Statement::Let { pattern, .. } = statement {
                        self.resolve_pattern(pattern);
                    }
                }),
                _ => {}
            }
        }
        self.body = body;
    }

    fn resolve_type(&mut self, ty: &mut Ty, span: Span) {
        if self.table.has_overflowed || ty.contains(&|ty| matches!(ty, Ty::Variable(_))) {
            *ty = self.table.deep(ty);
            if ty.contains(&|ty| matches!(ty, Ty::Variable(_))) {
                self.cannot_infer(span);
            }
        }
        self.is_tainted |= ty.has_error();
    }

    fn resolve_pattern(&mut self, pattern: &mut Pattern) {
        self.resolve_type(&mut pattern.ty, pattern.span);
        match &mut pattern.kind {
            PatternKind::Bind { inner: Some(inner), .. } | PatternKind::Deref(inner) => self.resolve_pattern(inner),
            PatternKind::Parts(parts) => parts.iter_mut().for_each(|(_, part)| self.resolve_pattern(part)),
            PatternKind::Or(alternatives) => {
                alternatives.iter_mut().for_each(|alternative| self.resolve_pattern(alternative))
            }
            _ => {}
        }
    }

    /// Refuses types that no value can have, and slices that are used as values.
    fn has_valid_types(&mut self) -> bool {
        let body = &self.body;
        let made = body.exprs.iter().filter(|expr| {
            matches!(
                expr.kind,
                ExprKind::List(_) | ExprKind::Repeat { .. } | ExprKind::Tuple(_) | ExprKind::Builtin { .. }
            )
        });
        let locals = body.locals.iter().map(|local| (&local.ty, local.span));
        let mut errors = Vec::from_iter(
            made.map(|expr| (&expr.ty, expr.span)).chain(locals).find_map(|(ty, span)| self.unrepresentable(ty, span)),
        );

        errors.extend(
            body.locals.iter().find(|local| local.ty.is_unsized()).map(|local| unsized_value(local.span, &local.ty)),
        );
        for expr in &body.exprs {
            let takes_places =
                expr.kind.is_place() || matches!(expr.kind, ExprKind::Borrow { .. } | ExprKind::Match { .. });
            let discards = |child| {
                matches!(&expr.kind, ExprKind::Block(block) if block.statements.iter().any(
                |statement| matches!(statement, Statement::Let { initialiser, .. } if *initialiser == Some(child))))
            };
            expr.kind.for_each_child(|child| {
                if body[child].ty.is_unsized() && !takes_places && errors.is_empty() && !discards(child) {
                    errors.push(unsized_value(body[child].span, &body[child].ty));
                }
            });
        }
        self.errors.extend(errors);
        self.errors.is_empty()
    }
}

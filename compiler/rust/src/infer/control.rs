//! Blocks, statements and branches.

use super::coerce::Merge;
use super::{Expect, Inference};
use crate::attributes;
use crate::body::{Arm, Block, ExprId, ExprKind, LocalId, PatternKind, Statement};
use crate::syntax::{Error, Kind, Node, Span, T, syntax_error, unsupported};
use crate::types::Ty;

impl Inference<'_> {
    /// The block of a function, where a missing value is blamed on the result type.
    pub(super) fn function_block(&mut self, node: Node<'_>, result: &Ty, written: Option<Node<'_>>) -> ExprId {
        let blame = written.and_then(|written| written.child(0)).unwrap_or(node).span();
        self.statements(node, Expect::Type(result), blame)
    }

    pub(super) fn block(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        if let Some(modifier) = node.operator() {
            let construct = format!("`{}` blocks", modifier.text());
            return self.fail(unsupported(
                modifier.span(),
                &construct,
                "use a plain block; Lathe removes the checks that it can",
            ));
        }
        if !node.has(Kind::LABEL) {
            return self.statements(node, expect, node.span());
        }
        let diverges = self.diverges;
        let ((body, label), mut values, is_left) =
            self.breakable(node, expect, |this, label| (this.statements(node, expect, node.span()), label));
        self.merge(&mut values, body);
        self.diverges &= diverges || !is_left;
        self.add(
            ExprKind::Block(Block { label: Some(label), tail: Some(body), ..Block::default() }),
            values.ty(),
            node.span(),
        )
    }

    fn statements(&mut self, node: Node<'_>, expect: Expect<'_>, blame: Span) -> ExprId {
        let Some(list) = node.find(Kind::STMT_LIST) else { return self.broken(node.span()) };
        let (outer_scope, item_blocks, declared) = (self.scope, self.item_blocks.len(), self.declared.len());
        if let Some(scope) = self.scope_of_block(list) {
            self.scope = scope;
            self.item_blocks.push((scope, LocalId(self.body.locals.len() as u32)));
        }
        let diverged_before = std::mem::take(&mut self.diverges);
        self.temporaries.push(Vec::new());
        let (mut block, mut value) = (Block::default(), self.merge_to(expect));
        for child in list.children() {
            match child.kind() {
                Kind::LET_STMT => block.statements.push(self.let_statement(child)),
                Kind::EXPR_STMT => block.statements.push(Statement::Expr(self.expression_statement(child))),
                Kind::MACRO_RULES
                | Kind::UNION
                | Kind::FN
                | Kind::CONST
                | Kind::STATIC
                | Kind::USE
                | Kind::TYPE_ALIAS => {
                    self.errors.push(attributes::foreign_item(child));
                }
                _ => {
                    block.tail = Some(self.scoped(|this| {
                        let tail = this.expr(Some(child), expect);
                        this.merge(&mut value, tail);
                        tail
                    }));
                }
            }
        }
        if block.tail.is_none()
            && !self.diverges
            && let Some(expected) = self.merge_unit(&mut value, node.span())
        {
            self.missing_value(&block, &expected, blame);
        }
        self.diverges |= diverged_before;
        block.locals = self.undeclare(declared);
        block.locals.extend(self.temporaries.pop().unwrap_or_default());
        self.scope = outer_scope;
        self.item_blocks.truncate(item_blocks);
        self.add(ExprKind::Block(block), value.ty(), node.span())
    }

    fn missing_value(&mut self, block: &Block, expected: &Ty, blame: Span) {
        let discarded = match block.statements.last() {
            Some(&Statement::Expr(last)) if self.table.unify(&self.body[last].ty, expected) => Some(self.span(last)),
            _ => None,
        };
        self.report_about([expected], |[expected]| {
            let error = Error::error("E0308", "mismatched types")
                .label(blame, format!("expected `{expected}`, but the block gives `()`"));
            match discarded {
                Some(last) => error.label(Span::token(last.last + 1), "this discards the value").hint("remove the `;`"),
                None => error.hint("end the block with a value, without a `;`"),
            }
        });
    }

    fn expression_statement(&mut self, node: Node<'_>) -> ExprId {
        self.scoped(|this| match node.has(T![;]) {
            true => this.expr(node.child(0), Expect::Nothing),
            false => this.coerced(node.child(0), &Ty::unit()),
        })
    }

    fn let_statement(&mut self, node: Node<'_>) -> Statement {
        if let Some(otherwise) = node.find(Kind::LET_ELSE).or(node.find(T![super])) {
            self.errors.push(unsupported(otherwise.span(), "`let .. else` statements", "use `match`"));
        }
        let written = node.after(T![:]).map(|ty| self.pattern_type(ty));
        let (pattern, value) = (node.child(0), node.after(T![=]));
        if let Some(value) = value {
            self.extend_temporaries(value, pattern.is_some_and(has_ref_binding));
        }
        self.temporaries.push(Vec::new());
        let (ty, lifetimes) = written.unwrap_or_else(|| (self.fresh(), Vec::new()));
        let value = value.map(|value| self.coerced(Some(value), &ty));
        if node.after(T![:]).is_some_and(|written| written.text().contains(";_]")) {
            self.settle();
        }
        let pattern = self.irrefutable(pattern, &ty, node.span());
        self.note_lifetimes(&pattern, &lifetimes);
        let initialiser = value.map(|value| if pattern.variable().is_some() { value } else { self.place(value) });
        if initialiser.is_none() && pattern.any(|part| matches!(part.kind, PatternKind::Deref(_))) {
            self.errors.push(syntax_error(pattern.span, "a pattern with a reference needs a value"));
        }
        Statement::Let { pattern, initialiser, temporaries: self.temporaries.pop().unwrap_or_default() }
    }

    /// Notes which temporaries of a `let`'s initialiser live as long as its block, as in `let row = &vec![0; n];`.
    pub(super) fn extend_temporaries(&mut self, node: Node<'_>, is_borrowed: bool) {
        if is_borrowed {
            let is_projection = |node: &Node<'_>| {
                matches!(node.kind(), Kind::FIELD_EXPR | Kind::INDEX_EXPR | Kind::PAREN_EXPR | Kind::REF_EXPR)
                    || node.has(T![*]) && node.kind() == Kind::PREFIX_EXPR
            };
            for base in std::iter::successors(Some(node), |node| node.child(0).filter(|_| is_projection(node))) {
                self.extended.insert(base.span(), self.temporaries.len() - 1);
            }
        }
        let inner: Vec<_> = match node.kind() {
            Kind::REF_EXPR | Kind::PAREN_EXPR | Kind::CAST_EXPR => node.child(0).into_iter().collect(),
            Kind::TUPLE_EXPR | Kind::BLOCK_EXPR | Kind::MATCH_ARM_LIST => node.children().collect(),
            Kind::ARRAY_EXPR if !node.has(T![;]) => node.children().collect(),
            Kind::STMT_LIST | Kind::MATCH_ARM => node.children().last().into_iter().collect(),
            Kind::IF_EXPR | Kind::MATCH_EXPR => node.children().skip(1).collect(),
            _ => return,
        };
        inner.into_iter().for_each(|inner| self.extend_temporaries(inner, node.kind() == Kind::REF_EXPR));
    }

    pub(super) fn condition(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.scoped(|this| this.coerced(node, &Ty::Bool))
    }

    /// Infers one of several branches, and tells whether it diverges.
    fn branch(&mut self, node: Option<Node<'_>>, expect: Expect<'_>, values: &mut Merge) -> (ExprId, bool) {
        let diverges = std::mem::take(&mut self.diverges);
        let expect = match expect {
            Expect::Type(_) if values.expected().is_some() => expect,
            Expect::Hint(Ty::Slice(_)) => expect,
            _ => Expect::Nothing,
        };
        let id = self.scoped(|this| this.expr(node, expect));
        self.merge(values, id);
        (id, std::mem::replace(&mut self.diverges, diverges))
    }

    pub(super) fn if_else(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        if let Some(binding) = node.find(Kind::LET_EXPR) {
            return self.expr(Some(binding), Expect::Nothing);
        }
        let condition = self.condition(node.child(0));
        let mut values = self.merge_to(expect);
        let (then, then_diverges) = self.branch(node.child(1), expect, &mut values);
        let otherwise = node.has(T![else]).then(|| self.branch(node.child(2), expect, &mut values));
        self.diverges |= then_diverges && otherwise.is_some_and(|(_, diverges)| diverges);
        if otherwise.is_none()
            && let Some(ty) = self.merge_unit(&mut values, node.span())
        {
            self.report_about([&ty], |[ty]| {
                let error = Error::error("E0317", "this `if` has no `else`");
                error
                    .label(node.span(), format!("expected `{ty}`, found `()`"))
                    .hint("add an `else` that gives a value")
            });
        }
        self.add(ExprKind::If { condition, then, otherwise: otherwise.map(|(id, _)| id) }, values.ty(), node.span())
    }

    pub(super) fn match_arms(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let scrutinee = self.expr(node.child(0), Expect::Nothing);
        let (scrutinee, ty) = (self.place(scrutinee), self.body[scrutinee].ty.clone());
        let (mut values, mut arms, mut all_diverge) = (self.merge_to(expect), Vec::new(), true);
        for arm in node.find(Kind::MATCH_ARM_LIST).into_iter().flat_map(Node::children) {
            let declared = self.declared.len();
            let patterns = self.refutable(arm.child(0), &ty, arm.span());
            let diverges = self.diverges;
            let guard = arm.find(Kind::MATCH_GUARD).map(|guard| self.condition(guard.child(0)));
            self.diverges = diverges;
            let (body, diverges) = self.branch(arm.after(T![=>]), expect, &mut values);
            all_diverge &= diverges;
            self.undeclare(declared);
            arms.extend(patterns.into_iter().map(|pattern| Arm { pattern, guard, body }));
        }
        self.diverges |= all_diverge;
        self.add(ExprKind::Match { scrutinee, arms }, values.ty(), node.span())
    }
}

fn has_ref_binding(pattern: Node<'_>) -> bool {
    pattern.has(T![ref]) || pattern.kind() != Kind::REF_PAT && pattern.children().any(has_ref_binding)
}

//! Prefix and infix operators, assignment included.

use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{BinaryOp, Block, Comparison, ExprId, ExprKind, LocalId, Pattern, PatternKind, Statement, UnaryOp};
use crate::syntax::{Error, Kind, Node, Span, T, syntax_error};
use crate::types::{Mutability, Ty};

fn binary_op(kind: Kind) -> Option<(BinaryOp, bool)> {
    let all = [
        (T![+], T![+=], BinaryOp::Add),
        (T![-], T![-=], BinaryOp::Sub),
        (T![*], T![*=], BinaryOp::Mul),
        (T![/], T![/=], BinaryOp::Div),
        (T![%], T![%=], BinaryOp::Rem),
        (T![&], T![&=], BinaryOp::And),
        (T![|], T![|=], BinaryOp::Or),
        (T![^], T![^=], BinaryOp::Xor),
        (T![<<], T![<<=], BinaryOp::Shl),
        (T![>>], T![>>=], BinaryOp::Shr),
    ];
    all.into_iter()
        .find(|&(plain, assigning, _)| kind == plain || kind == assigning)
        .map(|(plain, _, op)| (op, kind != plain))
}

fn comparison(node: Node<'_>) -> Option<Comparison> {
    Some(match node.operator().filter(|_| node.kind() == Kind::BIN_EXPR)?.kind() {
        T![==] => Comparison::Eq,
        T![!=] => Comparison::Ne,
        T![<] => Comparison::Lt,
        T![<=] => Comparison::Le,
        T![>] => Comparison::Gt,
        T![>=] => Comparison::Ge,
        _ => return None,
    })
}

impl Inference<'_> {
    pub(super) fn prefix(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let span = node.span();
        let op = if node.has(T![-]) { Some(UnaryOp::Negate) } else { node.has(T![!]).then_some(UnaryOp::Not) };
        let operand = self.expr(node.child(0), if op.is_some() { expect } else { Expect::Nothing });
        let ty = self.body[operand].ty.clone();
        let ty = self.known(&ty, span);
        match (op, &ty) {
            (Some(op), _) => self.unary(op, operand, span),
            (None, Ty::Ref(_, target)) => self.add(ExprKind::Deref(operand), Ty::clone(target), span),
            (None, Ty::Vec(_)) => {
                let contents = self.contents(operand);
                self.body.exprs[contents.0 as usize].span = span;
                contents
            }
            (None, _) => {
                self.report_about([&ty], |[ty]| {
                    let hint = if node.preceding() == T![*] {
                        "for a power, use `pow`, `powi` or `powf`"
                    } else {
                        "remove the `*`"
                    };
                    Error::error("E0614", format!("`{ty}` cannot be dereferenced")).label(span, "").hint(hint)
                });
                self.broken(span)
            }
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        let ty = self.body[operand].ty.clone();
        let ty = self.operand_type(&ty);
        self.last.push((span, Obligation::Unary(op, ty.clone())));
        self.add(ExprKind::Unary(op, operand), ty, span)
    }

    /// The type that an operator works on: one shared reference makes no difference.
    fn operand_type(&mut self, ty: &Ty) -> Ty {
        match self.table.shallow(ty) {
            Ty::Ref(Mutability::Shared, target) => self.table.shallow(&target),
            ty => ty,
        }
    }

    pub(super) fn infix(&mut self, node: Node<'_>) -> ExprId {
        let (span, operator) = (node.span(), node.operator().unwrap_or(node));
        let (left, right) = (node.child(0), node.child(1));
        if let Some(op) = comparison(node) {
            if let Some(inner) = left.filter(|&left| comparison(left).is_some()).and_then(Node::operator) {
                let error = syntax_error(inner.span(), "comparison operators cannot be chained");
                return self.fail(error.hint("join two comparisons with `&&`"));
            }
            let [left, right] = [left, right].map(|operand| self.expr(operand, Expect::Nothing));
            return self.compare(op, left, right, operator.span(), span);
        }
        let Some((op, assigns)) = binary_op(operator.kind()) else {
            return if operator.kind() == T![=] { self.assignment(node) } else { self.logical(node) };
        };
        let [left, right] = [left, right].map(|operand| self.expr(operand, Expect::Nothing));
        let result = self.fresh();
        let (left_ty, right_ty) = (self.ty(left), self.ty(right));
        if assigns && matches!(left_ty, Ty::Ref(..)) {
            self.report_about([&left_ty], |[ty]| {
                let error = Error::error("E0368", format!("`{}` cannot be applied to `{ty}`", operator.text()));
                error.label(span, "").hint("dereference the left side with `*`")
            });
            return self.broken(span);
        }
        let right_span = self.span(right);
        self.require(
            operator.span(),
            Obligation::Binary { op, left: left_ty, right: right_ty, right_span, result: result.clone() },
        );
        if assigns {
            return self.assign(Some(op), left, right, span);
        }
        let result = self.table.shallow(&result);
        self.add(ExprKind::Binary(op, left, right), result, span)
    }

    /// Checks `left op right`. Gives `None` while too little is known.
    pub(super) fn binary_result(&mut self, op: BinaryOp, left: &Ty, right: &Ty, spans: [Span; 2]) -> Option<Ty> {
        let (a, b) = (self.operand_type(left), self.operand_type(right));
        if a == Ty::Error || b == Ty::Error {
            self.table.unify(&Ty::Tuple([a, b].into()), &Ty::Error);
            return Some(Ty::Error);
        }
        if a.is_unknown() || b.is_unknown() {
            return None;
        }
        let are_integers = a.is_integer() && b.is_integer();
        let others_fit = if op.is_bitwise() { a == Ty::Bool && b == Ty::Bool } else { a.is_float() && b.is_float() };
        if op.is_shift() && are_integers {
            return Some(a);
        }
        if !op.is_shift() && (are_integers || others_fit) {
            self.demand(spans[1], &a, &b);
            return Some(a);
        }
        self.report_about([left, right], |[left, right]| {
            let message = format!("there is no `{left} {} {right}`", op.symbol());
            let error = Error::error(if a.is_scalar() { "E0277" } else { "E0369" }, message).label(spans[0], "");
            match (a.is_scalar() && b.is_scalar(), left.peeled().is_scalar() && right.peeled().is_scalar()) {
                (true, _) if a.is_float() != b.is_float() => {
                    error.hint("convert one side with `as`, or write a float as `1.0`")
                }
                (false, true) => error.hint("dereference the reference with `*`"),
                _ => error,
            }
        });
        Some(Ty::Error)
    }

    pub(super) fn compare(
        &mut self,
        op: Comparison,
        left: ExprId,
        right: ExprId,
        operator: Span,
        span: Span,
    ) -> ExprId {
        // References are ordered only with their own kind, so the right one is coerced.
        if let (false, Ty::Ref(Mutability::Shared, _), Ty::Ref(Mutability::Mutable, target)) =
            (op.is_equality(), self.ty(left), self.ty(right))
        {
            self.coerce(right, &Ty::Ref(Mutability::Shared, target));
        }
        let (left_ty, right_ty) = (self.ty(left), self.ty(right));
        let [left, right] = match left_ty.is_scalar() && right_ty.is_scalar() {
            true => [left, right],
            false => [left, right].map(|operand| self.borrow_implicitly(Mutability::Shared, operand)),
        };
        let at = if left_ty.is_scalar() && right_ty.is_scalar() { self.span(right) } else { operator };
        self.require(at, Obligation::Compare { is_equality: op.is_equality(), left: left_ty, right: right_ty });
        self.add(ExprKind::Compare(op, left, right), Ty::Bool, span)
    }

    /// Whether the standard library compares these types, or `None` while too little is known.
    pub(super) fn are_comparable(&mut self, is_equality: bool, left: &Ty, right: &Ty) -> Option<bool> {
        let (left, right) = (self.table.shallow(left), self.table.shallow(right));
        let behind = |this: &mut Self, ty: &Ty| match ty {
            Ty::Ref(_, target) => this.table.shallow(target),
            _ => Ty::Never,
        };
        let (a, b) = (behind(self, &left), behind(self, &right));
        let elements = match (&left, &right, &a, &b) {
            (Ty::Error, ..) | (_, Ty::Error, ..) => return Some(self.table.unify(&left, &right)),
            _ if left.is_unknown() => return None,
            (Ty::Ref(first, _), Ty::Ref(second, _), ..) if is_equality || first == second => {
                return self.are_comparable(is_equality, &a, &b);
            }
            (Ty::Tuple(fields), ..) if fields.len() > 12 => return Some(false),
            _ if !is_equality || left.is_scalar() || matches!(left, Ty::Tuple(_) | Ty::Str) => {
                return Some(self.table.unify(&left, &right));
            }
            _ if right.is_unknown() => return None,
            (Ty::Array(_, first), Ty::Array(_, second), ..) if first != second => None,
            (Ty::Array(..), Ty::Vec(_), ..) => None,
            (Ty::Vec(_) | Ty::Array(..), _, _, Ty::Slice(_)) => left.element().zip(b.element()),
            (Ty::Vec(_), Ty::Ref(Mutability::Shared, _), _, Ty::Array(..)) => left.element().zip(b.element()),
            (_, Ty::Vec(_) | Ty::Array(..), Ty::Slice(_), _) => a.element().zip(right.element()),
            _ => left.element().zip(right.element()),
        };
        elements.map_or(Some(false), |(left, right)| self.are_comparable(true, left, right))
    }

    /// `a && b` is `if a { b } else { false }`.
    fn logical(&mut self, node: Node<'_>) -> ExprId {
        let condition = self.condition(node.child(0));
        let diverges = self.diverges;
        let right = self.condition(node.child(1));
        self.diverges = diverges;
        let is_or = node.has(T![||]);
        let decided = self.scalar(Ty::Bool, is_or.into(), node.span());
        let (then, otherwise) = if is_or { (decided, right) } else { (right, decided) };
        self.add(ExprKind::If { condition, then, otherwise: Some(otherwise) }, Ty::Bool, node.span())
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(target) = node.child(0) else { return self.broken(node.span()) };
        if is_destructuring(target.unwrapped()) {
            return self.destructure(target, node);
        }
        let place = self.expr(Some(target), Expect::Nothing);
        let ty = self.body[place].ty.clone();
        let value = self.coerced(node.child(1), &ty);
        self.assign(None, place, value, node.span())
    }

    fn assign(&mut self, op: Option<BinaryOp>, place: ExprId, value: ExprId, span: Span) -> ExprId {
        if !self.body[place].kind.is_place() && self.body[place].kind != ExprKind::Error {
            let error = Error::error("E0070", "this cannot be assigned to");
            self.errors.push(error.label(self.span(place), "not a variable, element or field"));
        }
        self.add(ExprKind::Assign { op, place, value }, Ty::unit(), span)
    }

    /// `(a, b) = value` is `{ let (x, y) = value; a = x; b = y; }`.
    fn destructure(&mut self, target: Node<'_>, node: Node<'_>) -> ExprId {
        let value = self.expr(node.child(1), Expect::Nothing);
        let (ty, mut leaves) = (self.body[value].ty.clone(), Vec::new());
        let pattern = self.assignee(target, &ty, &mut leaves);
        let initialiser = Some(self.place(value));
        let mut block = Block::default();
        block.statements.push(Statement::Let { pattern, initialiser, temporaries: Vec::new() });
        for (leaf, local) in leaves {
            let (place, value) = (self.expr(Some(leaf), Expect::Nothing), self.add_local_use(local, leaf.span()));
            self.coerce(value, &self.body[place].ty.clone());
            block.statements.push(Statement::Expr(self.assign(None, place, value, leaf.span())));
            block.locals.push(local);
        }
        self.add(ExprKind::Block(block), Ty::unit(), node.span())
    }

    fn assignee<'a>(&mut self, node: Node<'a>, ty: &Ty, leaves: &mut Vec<(Node<'a>, LocalId)>) -> Pattern {
        let node = node.unwrapped();
        let kind = match node.kind() {
            Kind::UNDERSCORE_EXPR => PatternKind::Any,
            _ if is_destructuring(node) => {
                let parts = self.parts(node, node.kind() == Kind::TUPLE_EXPR, ty);
                PatternKind::Parts(
                    parts.into_iter().map(|(index, part, ty)| (index, self.assignee(part, &ty, leaves))).collect(),
                )
            }
            _ => {
                let local = self.add_local("", ty.clone(), false, node.span());
                leaves.push((node, local));
                PatternKind::Bind { local, by_reference: None, inner: None }
            }
        };
        Pattern { kind, ty: ty.clone(), span: node.span() }
    }
}

fn is_destructuring(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::TUPLE_EXPR | Kind::ARRAY_EXPR | Kind::UNDERSCORE_EXPR) && !node.has(T![;])
}

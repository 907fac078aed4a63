//! Expressions that are neither literals, operators, calls nor control flow.

use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{ExprId, ExprKind};
use crate::syntax::{Error, Kind, Node, Span, T, syntax_error, unsupported};
use crate::types::{Mutability, Ty};

/// The parts of `start..end`.
pub struct Range<'a> {
    pub start: Option<Node<'a>>,
    pub end: Option<Node<'a>>,
    pub is_inclusive: bool,
}

impl<'a> Range<'a> {
    pub fn of(node: Node<'a>) -> Result<Self, Error> {
        let operator = node.operator().unwrap_or(node);
        let start = node.child(0).filter(|start| start.span() < operator.span());
        let range = Self { start, end: node.after(operator.kind()), is_inclusive: operator.kind() != T![..] };
        if operator.kind() == T![...] || range.is_inclusive && range.end.is_none() {
            return Err(syntax_error(operator.span(), "an inclusive range is written `start..=end`"));
        }
        Ok(range)
    }
}

impl Inference<'_> {
    /// Infers an expression that is a value or a place. A missing one has had its syntax error.
    pub(super) fn expr(&mut self, node: Option<Node<'_>>, expect: Expect<'_>) -> ExprId {
        let id = self.expr_or_iterator(node, expect);
        if !matches!(self.body[id].ty, Ty::Iterator(_)) {
            return id;
        }
        let instead =
            "write it where it is used: after `for .. in`, or before `sum`, `product`, `count`, `fold`, `any` or `all`";
        self.fail(unsupported(self.span(id), "iterators and ranges as values", instead))
    }

    pub(super) fn expr_or_iterator(&mut self, node: Option<Node<'_>>, expect: Expect<'_>) -> ExprId {
        let Some(node) = node else { return self.broken(Span::default()) };
        let span = node.span();
        let id = match node.kind() {
            Kind::PAREN_EXPR => {
                // As in rustc, a panic is placed at the parenthesis.
                let inner = self.expr_or_iterator(node.child(0), expect);
                let expr = &mut self.body.exprs[inner.0 as usize];
                if let ExprKind::Index { site, .. } = &mut expr.kind
                    && *site == expr.span.first
                {
                    *site = span.first;
                }
                expr.span = span;
                inner
            }
            Kind::LITERAL => self.literal(node, expect),
            Kind::PATH_EXPR => {
                let named = self.path_expr(node.child(0).unwrap_or(node));
                self.value_of(named, span)
            }
            Kind::TUPLE_EXPR => self.tuple(node, expect),
            Kind::ARRAY_EXPR => self.array(node, expect),
            Kind::REF_EXPR if !node.has(T![raw]) => self.reference(node, expect),
            Kind::FIELD_EXPR => self.field(node),
            Kind::INDEX_EXPR => self.index(node),
            Kind::CAST_EXPR => self.cast(node),
            Kind::PREFIX_EXPR => self.prefix(node, expect),
            Kind::BIN_EXPR => self.infix(node),
            Kind::RANGE_EXPR => self.range(node),
            Kind::CALL_EXPR => self.call(node, expect),
            Kind::METHOD_CALL_EXPR => self.method_call(node, expect),
            Kind::BLOCK_EXPR => self.block(node, expect),
            Kind::IF_EXPR => self.if_else(node, expect),
            Kind::MATCH_EXPR => self.match_arms(node, expect),
            Kind::LOOP_EXPR | Kind::WHILE_EXPR => self.loop_or_while(node, expect),
            Kind::FOR_EXPR => self.for_loop(node),
            Kind::BREAK_EXPR | Kind::CONTINUE_EXPR => self.break_or_continue(node),
            Kind::RETURN_EXPR => self.return_value(node),
            _ => self.fail(foreign_expression(node)),
        };
        self.diverges |= self.body[id].ty == Ty::Never;
        id
    }

    fn tuple(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let expected = match expect {
            Expect::Type(ty) => Some(self.table.shallow(ty)).filter(|ty| matches!(ty, Ty::Tuple(_))),
            _ => None,
        };
        let field = |(index, node)| {
            let ty = expected.as_ref().and_then(|ty| ty.parts().get(index)).cloned().unwrap_or_else(|| self.fresh());
            (self.coerced(Some(node), &ty), ty)
        };
        let (fields, types): (Vec<_>, Vec<_>) = node.children().enumerate().map(field).unzip();
        let ty = self.table.deep(&Ty::Tuple(types.into()));
        self.add(ExprKind::Tuple(fields), ty, node.span())
    }

    /// The type of the elements in what is expected of an array or vector.
    pub(super) fn expected_element(&mut self, expect: Expect<'_>) -> Option<Ty> {
        let expected = self.table.shallow(expect.ty()?);
        let of_open_array = || {
            self.pending.iter().rev().find_map(|(_, obligation)| match obligation {
                Obligation::Array { array, element } if *array == expected => Some(element),
                _ => None,
            })
        };
        expected.element().or_else(of_open_array).cloned()
    }

    fn array(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let expected = self.expected_element(expect);
        if !node.has(T![;]) {
            let (elements, ty) = self.elements(node, expected);
            let ty = Ty::Array(ty.into(), elements.len() as u64);
            return self.add(ExprKind::List(elements), ty, node.span());
        }
        let element = expected.unwrap_or_else(|| self.fresh());
        let value = self.coerced(node.child(0), &element);
        let Some(count) = self.repeat_count(node.child(1), expect) else { return self.broken(node.span()) };
        if count > 1 {
            self.last.push((self.span(value), Obligation::Copy(element.clone())));
        }
        self.add(ExprKind::Repeat { value, count: None }, Ty::Array(element.into(), count), node.span())
    }

    fn repeat_count(&mut self, node: Option<Node<'_>>, expect: Expect<'_>) -> Option<u64> {
        if node?.text() != "_" {
            return self.array_length(node);
        }
        if let Some(Ty::Array(_, count)) = expect.ty().map(|ty| self.table.shallow(ty)) {
            return Some(count);
        }
        self.errors.push(unsupported(node?.span(), "lengths that only later code decides", "write the length"));
        None
    }

    pub(super) fn elements(&mut self, list: Node<'_>, expected: Option<Ty>) -> (Vec<ExprId>, Ty) {
        let expect = expected.as_ref().map_or(Expect::Nothing, Expect::Type);
        let mut merge = self.merge_to(expect);
        let element = |node| {
            let id = self.expr(Some(node), expect);
            self.merge(&mut merge, id);
            id
        };
        let elements = list.children().map(element).collect();
        (elements, if merge.ty() == Ty::Never { expected.unwrap_or_else(|| self.fresh()) } else { merge.ty() })
    }

    fn reference(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let target = match expect.ty().map(|ty| self.table.shallow(ty)) {
            Some(Ty::Ref(_, target)) => Some(self.table.shallow(&target)),
            _ => None,
        };
        let expect = match &target {
            Some(slice @ Ty::Slice(_)) => Expect::Hint(slice),
            Some(other) => Expect::Type(other),
            None => Expect::Nothing,
        };
        let operand = self.expr(node.child(0), expect);
        self.borrow(Mutability::when(node.has(T![mut])), operand, node.span())
    }

    /// An operand behind all its references, with its type, which must be known.
    pub(super) fn peeled(&mut self, id: ExprId) -> (ExprId, Ty) {
        let id = self.peel(id);
        let ty = self.body[id].ty.clone();
        (id, self.known(&ty, self.span(id)))
    }

    fn field(&mut self, node: Node<'_>) -> ExprId {
        let base = self.expr(node.child(0), Expect::Nothing);
        let (base, ty) = self.peeled(base);
        let Some(name) = node.find(Kind::NAME_REF) else { return self.broken(node.span()) };
        let index = name.text().parse::<usize>().ok().filter(|index| index.to_string() == name.text());
        if let (Ty::Tuple(fields), Some(index)) = (&ty, index)
            && index < fields.len()
        {
            let base = self.place(base);
            return self.add(ExprKind::Field(base, index), fields[index].clone(), node.span());
        }
        self.report_about([&ty], |[ty]| {
            let error = Error::error("E0609", format!("`{ty}` has no field `{}`", name.text())).label(name.span(), "");
            if index.is_none() { error.hint("a method needs `()` after its name") } else { error }
        });
        self.broken(node.span())
    }

    fn index(&mut self, node: Node<'_>) -> ExprId {
        let base = self.expr(node.child(0), Expect::Nothing);
        let (span, bracket) = (node.span(), node.find(T!['[']).unwrap_or(node).span());
        let (base, ty) = self.peeled(base);
        let element = ty.element().cloned().unwrap_or_else(|| {
            self.report_about([&ty], |[ty]| match ty {
                Ty::Str => unsupported(span, "parts of strings", "index `.as_bytes()`"),
                Ty::Tuple(_) => Error::error("E0608", "cannot index a tuple")
                    .label(bracket, "")
                    .hint("name the field, as in `pair.0`"),
                _ => Error::error("E0608", format!("cannot index a `{ty}`")).label(bracket, ""),
            });
            Ty::Error
        });
        // Indexing that the standard library implements is placed at the bracket.
        let (kind, ty) = match node.child(1).map(Node::unwrapped).filter(|index| index.kind() == Kind::RANGE_EXPR) {
            Some(range) => {
                let Range { start, end, is_inclusive } = match Range::of(range) {
                    Ok(range) => range,
                    Err(error) => return self.fail(error),
                };
                let base = self.contents(base);
                let [start, end] = [start, end].map(|bound| bound.map(|bound| self.index_operand(Some(bound))));
                (ExprKind::Subslice { base, start, end, is_inclusive, site: bracket.first }, Ty::Slice(element.into()))
            }
            None => {
                let (base, site) =
                    if let Ty::Vec(_) = ty { (self.contents(base), bracket) } else { (self.place(base), span) };
                (ExprKind::Index { base, index: self.index_operand(node.child(1)), site: site.first }, element)
            }
        };
        if ty.has_error() { self.broken(span) } else { self.add(kind, ty, span) }
    }

    fn index_operand(&mut self, node: Option<Node<'_>>) -> ExprId {
        let index = self.expr(node, Expect::Nothing);
        let (ty, span) = (self.ty(index), self.span(index));
        if ty.is_unknown() {
            self.pending.push((span, Obligation::Index(ty)));
        } else {
            self.require_index(&ty, span);
        }
        index
    }

    pub(super) fn require_index(&mut self, ty: &Ty, span: Span) {
        if *ty != Ty::Never && !self.table.unify(ty, &self.usize()) {
            self.report_about([ty], |[ty]| {
                let error = Error::error("E0277", format!("an index must be a `usize`, not `{ty}`")).label(span, "");
                error.hint(if matches!(ty, Ty::Ref(..)) {
                    "dereference it with `*`"
                } else {
                    "convert it with `as usize`"
                })
            });
        }
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let ty = self.expression_type(node.after(T![as]));
        let operand = self.expr(node.child(0), Expect::Hint(&ty));
        let from = self.ty(operand);
        let is_raw = from == Ty::Address || ty == Ty::Address;
        if !ty.is_scalar() && !ty.is_unknown() && !is_raw {
            // Any other cast is a coercion, as in `&array as &[u8]`.
            self.coerce(operand, &ty);
            return self.ending(Vec::new(), operand);
        }
        if !is_raw {
            self.last.push((node.span(), Obligation::Cast { from, to: ty.clone() }));
        }
        self.add(ExprKind::Cast(operand), ty, node.span())
    }
}

fn foreign_expression(node: Node<'_>) -> Error {
    let (construct, instead) = match node.kind() {
        Kind::CLOSURE_EXPR => {
            ("stored closures", "write a `fn`, or put the closure directly in `map`, `filter`, `fold`, `any` or `all`")
        }
        Kind::RECORD_EXPR => ("structs", "use a tuple, or one array for each field"),
        Kind::LET_EXPR => ("`if let` and `while let`", "use `match`"),
        Kind::TRY_EXPR => ("`?` operators", "return a `(bool, T)` tuple, and test it"),
        Kind::REF_EXPR => ("raw pointers", "use a slice and an index"),
        Kind::UNDERSCORE_EXPR => return syntax_error(node.span(), "`_` can only stand on the left of an assignment"),
        Kind::MACRO_EXPR => return super::macros::unknown_macro(node),
        _ => ("expressions of this kind", "see docs/language.md for those that are"),
    };
    unsupported(node.span(), construct, instead)
}

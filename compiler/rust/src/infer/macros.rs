//! The macros of the standard library: `vec!`, printing, assertions and panics.

use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{Block, Comparison, ExprId, ExprKind, Format, Pattern, PatternKind, Piece, Statement, Stream};
use crate::syntax::template::Style;
use crate::syntax::{Error, Kind, MACROS, Node, Span, T, literal, pretty, syntax_error};
use crate::types::{Mutability, Ty};
use crate::unresolved::closest;

impl Inference<'_> {
    pub(super) fn macro_call(&mut self, callee: Node<'_>, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let (name, span) = (callee.text().trim_start_matches("::").trim_start_matches("std::"), node.span());
        let arguments: Vec<_> = node.find(Kind::ARG_LIST).into_iter().flat_map(Node::children).collect();
        match (name, &arguments[..]) {
            ("vec", &[list]) if list.kind() == Kind::ARRAY_EXPR => self.vector(list, expect, span),
            ("print" | "eprint", []) => self.fail(syntax_error(span, "this needs a format string")),
            ("print" | "println" | "eprint" | "eprintln", _) => self.scoped(|this| {
                let mut format = this.format(Format::default(), "", &arguments);
                if name.ends_with("ln") {
                    format.push_text("\n");
                }
                this.add(
                    ExprKind::Print(if name.starts_with('e') { Stream::Errors } else { Stream::Output }, format),
                    Ty::unit(),
                    span,
                )
            }),
            ("panic" | "unreachable" | "todo" | "unimplemented", _) => self.scoped(|this| {
                let mut message = Format::default();
                message.push_text(match name {
                    "panic" if arguments.is_empty() => "explicit panic",
                    "panic" => "",
                    "unreachable" => "internal error: entered unreachable code",
                    "todo" => "not yet implemented",
                    _ => "not implemented",
                });
                let message = this.format(message, if name == "panic" { "" } else { ": " }, &arguments);
                this.add(ExprKind::Panic { unless: None, message }, Ty::Never, span)
            }),
            ("symbol", &[name]) if self.item.is_builtin(self.db) => {
                self.add(ExprKind::Symbol(literal::string(name).unwrap_or_default()), Ty::Address, span)
            }
            _ if name.contains("assert") && MACROS.contains(&name) => self.assertion(name, &arguments, span),
            _ => self.fail(Error::error("L0002", format!("cannot find macro `{name}!`")).label(callee.span(), "")),
        }
    }

    fn vector(&mut self, list: Node<'_>, expect: Expect<'_>, span: Span) -> ExprId {
        let expected = self.expected_element(expect);
        if !list.has(T![;]) {
            let (elements, ty) = self.elements(list, expected);
            return self.add(ExprKind::List(elements), Ty::Vec(ty.into()), span);
        }
        let element = expected.unwrap_or_else(|| self.fresh());
        let value = self.coerced(list.child(0), &element);
        let count = Some(self.coerced(list.child(1), &self.usize()));
        self.add(ExprKind::Repeat { value, count }, Ty::Vec(element.into()), span)
    }

    fn assertion(&mut self, name: &str, arguments: &[Node<'_>], span: Span) -> ExprId {
        let diverges = self.diverges;
        let assertion = self.scoped(|this| match (name.trim_start_matches("debug_"), arguments) {
            ("assert", [condition, message @ ..]) => {
                let (unless, mut format) = (Some(this.condition(Some(*condition))), Format::default());
                if message.is_empty() {
                    format.push_text(&format!("assertion failed: {}", pretty::expression(*condition)));
                }
                let message = this.format(format, "", message);
                this.add(ExprKind::Panic { unless, message }, Ty::unit(), span)
            }
            ("assert_eq", [left, right, message @ ..]) => {
                this.assert_comparison(Comparison::Eq, [*left, *right], message, span)
            }
            ("assert_ne", [left, right, message @ ..]) => {
                this.assert_comparison(Comparison::Ne, [*left, *right], message, span)
            }
            _ => this.fail(syntax_error(span, format!("`{name}!` needs more arguments"))),
        });
        self.diverges = diverges;
        if !name.starts_with("debug_") {
            return assertion;
        }
        let condition = self.scalar(Ty::Bool, 0, span);
        self.add(ExprKind::If { condition, then: assertion, otherwise: None }, Ty::unit(), span)
    }

    /// `{ let (left, right) = (&a, &b); assert!(*left == *right, ..) }`
    fn assert_comparison(
        &mut self,
        op: Comparison,
        operands: [Node<'_>; 2],
        message: &[Node<'_>],
        span: Span,
    ) -> ExprId {
        let (mut block, mut format) = (Block::default(), Format::default());
        let debug = Style { debug: true, ..Style::default() };
        let [left, right] = operands.map(|node| {
            let value = self.expr(Some(node), Expect::Nothing);
            self.last.push((span, Obligation::Printable(self.body[value].ty.clone(), debug)));
            let reference = self.borrow_implicitly(Mutability::Shared, value);
            let ty = self.body[reference].ty.clone();
            let local = self.add_local("", ty.clone(), false, node.span());
            let pattern = Pattern { kind: PatternKind::Bind { local, by_reference: None, inner: None }, ty, span };
            block.statements.push(Statement::Let { pattern, initialiser: Some(reference), temporaries: Vec::new() });
            block.locals.push(local);
            format.arguments.push(self.add_local_use(local, node.span()));
            let reference = self.add_local_use(local, node.span());
            self.deref(reference).unwrap_or(reference)
        });
        let unless = Some(self.compare(op, left, right, span, span));
        format.push_text(if op == Comparison::Eq {
            "assertion `left == right` failed"
        } else {
            "assertion `left != right` failed"
        });
        let mut message = self.format(format, ": ", message);
        for (argument, side) in ["\n  left: ", "\n right: "].into_iter().enumerate() {
            message.push_text(side);
            message.pieces.push(Piece::Value { argument, style: debug, width: None, precision: None });
        }
        block.tail = Some(self.add(ExprKind::Panic { unless, message }, Ty::unit(), span));
        self.add(ExprKind::Block(block), Ty::unit(), span)
    }
}

pub fn unknown_macro(node: Node<'_>) -> Error {
    let path = node.child(0).and_then(|call| call.find(Kind::PATH)).unwrap_or(node);
    let name = path.text();
    let error =
        Error::error("L0002", format!("the macro `{name}!` is not in Lathe's subset of Rust")).label(path.span(), "");
    match (name, closest(name, MACROS.iter().copied())) {
        ("format" | "write" | "writeln", _) => error.hint("strings cannot be built; print the pieces with `print!`"),
        ("matches", _) => error.hint("use `match`"),
        (_, Some(similar)) => error.hint(format!("did you mean `{similar}!`?")),
        _ => error.hint("there are `vec!`, the printing macros, the assertions, `panic!` and `unreachable!`"),
    }
}

//! The macros of the standard library: `vec!`, printing, assertions and panics.

use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{Block, Comparison, Count, ExprId, ExprKind, Format, Pattern, PatternKind, Piece, Statement, Stream};
use crate::names::{self, Segment};
use crate::syntax::template::{self, Argument, Part, Style};
use crate::syntax::{Error, Kind, MACROS, Node, Span, T, literal, pretty, syntax_error};
use crate::types::{Mutability, Ty};

/// An argument after a format string.
struct Supplied<'a> {
    name: Option<&'a str>,
    span: Span,
    value: Operand,
    is_used: bool,
}

#[derive(Clone)]
enum Operand {
    /// By its index among the format's arguments.
    Argument(usize),
    /// A string literal, which a plain `{}` makes a part of the format's text.
    Text(String),
}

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

    /// Adds to `format` the separator and a format string with its arguments, if there is one.
    fn format(&mut self, mut format: Format, separator: &str, arguments: &[Node<'_>]) -> Format {
        let Some((&string, arguments)) = arguments.split_first() else { return format };
        format.push_text(separator);
        let span = string.span();
        let Some(text) = literal::string(string) else {
            self.errors.push(
                syntax_error(span, "the first argument must be a string literal").hint("write `\"{}\", ` before it"),
            );
            return format;
        };
        let mut operands = Vec::new();
        arguments.iter().for_each(|&argument| self.operand(argument, &mut operands, &mut format));
        let placed =
            template::parse(&text).map_err(|message| syntax_error(span, format!("invalid format string: {message}")));
        let placed = placed
            .and_then(|parts| parts.into_iter().try_for_each(|part| self.part(part, span, &mut operands, &mut format)));
        let unused = operands.iter().find(|operand| !operand.is_used);
        let unused =
            unused.map(|operand| syntax_error(operand.span, "this argument is never used").hint("add a `{}` for it"));
        self.errors.extend(placed.err().or(unused));
        format
    }

    fn operand<'a>(&mut self, node: Node<'a>, operands: &mut Vec<Supplied<'a>>, format: &mut Format) {
        let name =
            node.child(0).filter(|name| node.has(T![=]) && name.span().first == name.span().last).map(Node::text);
        let value = if name.is_some() { node.child(1) } else { Some(node) };
        if operands.iter().any(|earlier| earlier.name.is_some() && (name.is_none() || earlier.name == name)) {
            self.errors.push(syntax_error(node.span(), "named arguments come last, and each once"));
        }
        let value = value.and_then(literal::string).map(Operand::Text).unwrap_or_else(|| {
            let value = self.expr(value, Expect::Nothing);
            Operand::Argument(self.add_argument(value, format))
        });
        operands.push(Supplied { name, span: node.span(), value, is_used: false });
    }

    fn add_argument(&mut self, value: ExprId, format: &mut Format) -> usize {
        format.arguments.push(self.borrow_implicitly(Mutability::Shared, value));
        format.arguments.len() - 1
    }

    fn select(
        &mut self,
        argument: Argument<'_>,
        span: Span,
        operands: &mut [Supplied<'_>],
        format: &mut Format,
    ) -> Result<Operand, Error> {
        let operand = match argument {
            Argument::Position(position) => operands.get_mut(position),
            Argument::Name(name) => operands.iter_mut().find(|operand| operand.name == Some(name)),
        };
        match (operand, argument) {
            (Some(operand), _) => {
                operand.is_used = true;
                Ok(operand.value.clone())
            }
            (None, Argument::Name(name)) => {
                let is_this = |&argument: &ExprId| {
                    let ExprKind::Borrow { place, .. } = self.body[argument].kind else { return false };
                    self.span(place) == span
                        && matches!(self.body[place].kind, ExprKind::Local(local) if self.body[local].name == name)
                };
                if let Some(earlier) = format.arguments.iter().position(is_this) {
                    return Ok(Operand::Argument(earlier));
                }
                let named = self.named(&[Segment { name: name.into(), span }], span);
                let value = self.value_of(named, span);
                Ok(Operand::Argument(self.add_argument(value, format)))
            }
            (None, Argument::Position(_)) => {
                Err(syntax_error(span, "the format string has more placeholders than there are arguments"))
            }
        }
    }

    fn part(
        &mut self,
        part: Part<'_>,
        span: Span,
        operands: &mut [Supplied<'_>],
        format: &mut Format,
    ) -> Result<(), Error> {
        let (argument, style, width, precision) = match part {
            Part::Text(text) => {
                format.push_text(&text);
                return Ok(());
            }
            Part::Placeholder { argument, style, width, precision } => (argument, style, width, precision),
        };
        let mut count = |count: Option<template::Count<'_>>| match count {
            None => Ok(None),
            Some(template::Count::Fixed(count)) => Ok(Some(Count::Fixed(count))),
            Some(template::Count::Argument(argument)) => {
                let selected = self.select(argument, span, operands, format)?;
                let index = self.evaluated(selected, span, format);
                let (found, span) = (self.body[format.arguments[index]].ty.clone(), self.span(format.arguments[index]));
                let found = self.table.deep(&found);
                self.demand(span, &self.usize(), found.peeled());
                Ok::<_, Error>(Some(Count::Argument(index)))
            }
        };
        let (width, precision) = (count(width)?, count(precision)?);
        match self.select(argument, span, operands, format)? {
            Operand::Text(text) if style == Style::default() && width.or(precision).is_none() => {
                format.push_text(&text)
            }
            selected => {
                let argument = self.evaluated(selected, span, format);
                let reference = &self.body[format.arguments[argument]];
                self.last.push((reference.span, Obligation::Printable(reference.ty.parts()[0].clone(), style)));
                format.pieces.push(Piece::Value { argument, style, width, precision });
            }
        }
        Ok(())
    }

    /// The index of an operand among the format's arguments.
    fn evaluated(&mut self, operand: Operand, span: Span, format: &mut Format) -> usize {
        match operand {
            Operand::Argument(index) => index,
            Operand::Text(text) => {
                let value = self.string(&text, span);
                self.add_argument(value, format)
            }
        }
    }
}

pub fn unknown_macro(node: Node<'_>) -> Error {
    let path = node.child(0).and_then(|call| call.find(Kind::PATH)).unwrap_or(node);
    let name = path.text();
    let error =
        Error::error("L0002", format!("the macro `{name}!` is not in Lathe's subset of Rust")).label(path.span(), "");
    match (name, names::closest(name, MACROS.iter().copied())) {
        ("format" | "write" | "writeln", _) => error.hint("strings cannot be built; print the pieces with `print!`"),
        ("matches", _) => error.hint("use `match`"),
        (_, Some(similar)) => error.hint(format!("did you mean `{similar}!`?")),
        _ => error.hint("there are `vec!`, the printing macros, the assertions, `panic!` and `unreachable!`"),
    }
}

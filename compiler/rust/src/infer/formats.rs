//! A format string with the arguments that follow it.

use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{Count, ExprId, ExprKind, Format, Piece};
use crate::names::Segment;
use crate::syntax::template::{self, Argument, Part, Style};
use crate::syntax::{Error, Node, Span, T, literal, syntax_error};
use crate::types::Mutability;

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
    /// Adds to `format` the separator and a format string with its arguments, if there is one.
    pub(super) fn format(&mut self, mut format: Format, separator: &str, arguments: &[Node<'_>]) -> Format {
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

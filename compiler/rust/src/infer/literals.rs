//! Literals: their types, and their values once inference has decided those.

use rustc_hash::FxHashSet;

use super::{Expect, Inference};
use crate::body::{Expr, ExprId, ExprKind, UnaryOp};
use crate::eval::Value;
use crate::syntax::literal::{self, Literal};
use crate::syntax::{Error, Node, Span, unsupported};
use crate::types::{Class, Float, Int, Mutability, Ty};

impl Inference<'_> {
    pub(super) fn literal(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let span = node.span();
        let literal = match literal::value(node.operator().unwrap_or(node), self.pointer_bits()) {
            Ok(literal) => literal,
            Err(error) => return self.fail(error),
        };
        let ty = match (&literal, expect.ty().map(|ty| self.table.shallow(ty))) {
            (Literal::Bool(value), _) => return self.scalar(Ty::Bool, u64::from(*value), span),
            (&Literal::Char(character), _) => {
                return match needing_tables([character].into_iter(), span) {
                    Some(error) => self.fail(error),
                    None => self.scalar(Ty::Char, character.into(), span),
                };
            }
            (Literal::Text(text), _) => return self.string(text, span),
            (Literal::Bytes(bytes), _) => {
                let ty = Ty::reference(Mutability::Shared, Ty::Array(Ty::Int(Int::U8).into(), bytes.len() as u64));
                return self.add(ExprKind::Constant(Value::bytes(bytes)), ty, span);
            }
            (&Literal::Int(_, Some(int)), _) | (Literal::Int(..), Some(Ty::Int(int))) => Ty::Int(int),
            (&Literal::Float(_, Some(float)), _) | (Literal::Float(..), Some(Ty::Float(float))) => Ty::Float(float),
            (Literal::Int(..), Some(Ty::Char)) => Ty::Int(Int::U8),
            (Literal::Int(..), _) => self.table.fresh(Class::Int),
            (Literal::Float(..), _) => self.table.fresh(Class::Float),
        };
        let id = self.scalar(ty, 0, span);
        self.literals.push((id, literal));
        id
    }

    pub(super) fn string(&mut self, text: &str, span: Span) -> ExprId {
        if let Some(error) = needing_tables(text.chars(), span) {
            return self.fail(error);
        }
        self.add(ExprKind::Constant(Value::bytes(text.as_bytes())), Ty::reference(Mutability::Shared, Ty::Str), span)
    }

    pub(super) fn evaluate_literals(&mut self) {
        let negated = self.body.exprs.iter().filter_map(|expr| match expr.kind {
            ExprKind::Unary(UnaryOp::Negate, operand) => Some(operand),
            _ => None,
        });
        let negated: FxHashSet<_> = negated.collect();
        let mut negative = FxHashSet::default();
        for (id, literal) in std::mem::take(&mut self.literals) {
            let Expr { kind, ty, span } = &mut self.body.exprs[id.0 as usize];
            let sign = if negated.contains(&id) { -1 } else { 1 };
            let (bits, range) = match (literal, &*ty) {
                (Literal::Int(value, _), Ty::Int(int)) => {
                    let value = i128::try_from(value).unwrap_or(i128::MAX) * i128::from(sign);
                    (
                        int.encode(value),
                        (!int.holds(value)).then(|| format!("`{ty}` holds {}..={}", int.min(), int.max())),
                    )
                }
                (Literal::Float(digits, _), Ty::Float(float)) => {
                    let value =
                        if *float == Float::F32 { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
                    let value = value.unwrap_or(f64::INFINITY) * f64::from(sign);
                    (float.encode(value), value.is_infinite().then(|| format!("for infinity, write `{ty}::INFINITY`")))
                }
                _ => continue,
            };
            if let Some(range) = range {
                self.errors.push(
                    Error::error("L0007", format!("literal out of range for `{ty}`")).label(*span, "").hint(range),
                );
            }
            *kind = ExprKind::Constant(Value::Scalar(bits));
            negative.extend(negated.get(&id).copied());
        }
        for index in 0..self.body.exprs.len() {
            if let ExprKind::Unary(UnaryOp::Negate, operand) = self.body.exprs[index].kind
                && negative.contains(&operand)
            {
                self.body.exprs[index].kind = self.body[operand].kind.clone();
            }
        }
    }

    /// Makes an array of constants one constant, so that a table is data and not code.
    pub(super) fn fold_aggregates(&mut self) {
        for index in 0..self.body.exprs.len() {
            let Expr { kind: ExprKind::List(elements), ty: ty @ Ty::Array(..), .. } = &self.body.exprs[index] else {
                continue;
            };
            let values: Option<Vec<_>> = elements.iter().map(|&element| self.constant_value(element)).collect();
            if let Some(values) = values.filter(|_| !ty.needs_drop()) {
                self.body.exprs[index].kind = ExprKind::Constant(Value::list(values));
            }
        }
    }

    fn constant_value(&self, id: ExprId) -> Option<Value> {
        match &self.body[id].kind {
            ExprKind::Constant(value) => Some(value.clone()),
            ExprKind::Tuple(fields) => {
                fields.iter().map(|&field| self.constant_value(field)).collect::<Option<Vec<_>>>().map(Value::list)
            }
            _ => None,
        }
    }
}

/// The runtime has no Unicode tables, so it can print with `{:?}` only those characters past ASCII that stay as they are.
fn needing_tables(characters: impl Iterator<Item = char>, span: Span) -> Option<Error> {
    let escaped = characters.filter(|it| !it.is_ascii()).map(char::escape_debug).find(|escaped| escaped.len() > 1)?;
    Some(unsupported(
        span,
        &format!("values with invisible or combining characters such as `{escaped}`"),
        "put the text in a format string",
    ))
}

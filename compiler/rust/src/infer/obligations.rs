//! What must hold of types that may not be known yet. These stand in for the traits of the standard library.

use super::Inference;
use crate::body::{BinaryOp, UnaryOp};
use crate::syntax::template::{Notation, Style};
use crate::syntax::{Error, Span, unsupported};
use crate::types::{Float, Int, Mutability, Ty};

pub enum Obligation {
    // These tell something about a type, so they are tried again whenever one is needed.
    Binary {
        op: BinaryOp,
        left: Ty,
        right: Ty,
        right_span: Span,
        result: Ty,
    },
    Compare {
        is_equality: bool,
        left: Ty,
        right: Ty,
    },
    Index(Ty),
    /// Of the type `[element; _]`.
    Array {
        array: Ty,
        element: Ty,
    },
    /// Of `sum` and `product`.
    Total {
        item: Ty,
        result: Ty,
    },

    // These are only checked, at the end.
    Unary(UnaryOp, Ty),
    Cast {
        from: Ty,
        to: Ty,
    },
    From {
        from: Ty,
        to: Ty,
    },
    Copy(Ty),
    Clone(Ty),
    Ordered(Ty),
    Printable(Ty, Style),
}

impl Inference<'_> {
    pub(super) fn require(&mut self, span: Span, obligation: Obligation) {
        if !self.try_to_meet(span, &obligation) {
            self.pending.push((span, obligation));
        }
    }

    /// Meets the pending obligations for which enough is known by now.
    pub(super) fn settle(&mut self) {
        loop {
            let mut pending = std::mem::take(&mut self.pending);
            let count = pending.len();
            pending.retain(|(span, obligation)| !self.try_to_meet(*span, obligation));
            self.pending = pending;
            if self.pending.len() == count {
                return;
            }
        }
    }

    /// Whether the obligation is decided, for better or worse.
    fn try_to_meet(&mut self, span: Span, obligation: &Obligation) -> bool {
        match obligation {
            Obligation::Binary { op, left, right, right_span, result } => {
                let Some(found) = self.binary_result(*op, left, right, [span, *right_span]) else { return false };
                self.demand(span, result, &found);
            }
            Obligation::Compare { is_equality, left, right } => match self.are_comparable(*is_equality, left, right) {
                None => return false,
                Some(true) => {}
                Some(false) if left.is_scalar() && right.is_scalar() => self.mismatch(span, left, right),
                Some(false) => self.report_about([left, right], |[left, right]| {
                    let error =
                        Error::error("E0277", format!("cannot compare `{left}` with `{right}`")).label(span, "");
                    let is_reference = |ty: &Ty| matches!(ty, Ty::Ref(..));
                    let is_text = |ty: &Ty| *ty.peeled() == Ty::Str;
                    if is_reference(&left) != is_reference(&right) && is_text(&left) == is_text(&right) {
                        error.hint("dereference the reference with `*`")
                    } else {
                        error
                    }
                }),
            },
            Obligation::Index(ty) if !self.table.shallow(ty).is_unknown() => self.require_index(ty, span),
            Obligation::Array { array, element } => match self.table.shallow(array) {
                found if found.is_unknown() => return false,
                found @ Ty::Array(_, count) => self.demand(span, &Ty::Array(element.clone().into(), count), &found),
                found => self.report_about([element, &found], |[element, found]| {
                    Error::error("E0308", "mismatched types")
                        .label(span, format!("expected `[{element}; _]`, found `{found}`"))
                }),
            },
            Obligation::Total { item, result } => {
                let total = self.table.shallow(result);
                let term = match self.table.shallow(item) {
                    Ty::Ref(Mutability::Shared, target) => self.table.shallow(&target),
                    item => item,
                };
                if (term.is_unknown() || total.is_unknown()) && term != Ty::Error && total != Ty::Error {
                    return false;
                }
                if !self.table.unify(&term, &total) || !total.is_number() {
                    self.report_about([item, result], |[item, result]| {
                        let error = Error::error(
                            "E0277",
                            format!("items of type `{item}` cannot be added or multiplied to a `{result}`"),
                        );
                        error.label(span, "").hint("convert the items first, with `map` and `as`")
                    });
                }
            }
            _ => return false,
        }
        true
    }

    /// Checks what is left, once every type is known.
    pub(super) fn check_obligations(&mut self) {
        for (span, _) in std::mem::take(&mut self.pending) {
            self.cannot_infer(span);
        }
        for (span, obligation) in std::mem::take(&mut self.last) {
            let (ty, other) = match &obligation {
                Obligation::Cast { from, to } | Obligation::From { from, to } => (from, to),
                Obligation::Unary(_, ty) | Obligation::Printable(ty, _) => (ty, ty),
                Obligation::Copy(ty) | Obligation::Clone(ty) | Obligation::Ordered(ty) => (ty, ty),
                _ => continue,
            };
            let (ty, other) = (self.table.deep(ty), self.table.deep(other));
            if ![&ty, &other].iter().any(|ty| ty.has_error() || ty.contains(&Ty::is_unknown)) {
                self.errors.extend(violation(&obligation, &ty, &other, span));
            }
        }
    }
}

fn violation(obligation: &Obligation, ty: &Ty, to: &Ty, span: Span) -> Option<Error> {
    let is_long_tuple = |ty: &Ty| ty.parts().len() > 12;
    let (code, message, hint) = match obligation {
        Obligation::Unary(UnaryOp::Negate, _)
            if !ty.is_float() && !matches!(ty, Ty::Int(Int { is_signed: true, .. })) =>
        {
            (
                "E0600",
                format!("cannot apply `-` to `{ty}`"),
                "only floats and signed integers can be negated; there is also `wrapping_neg`",
            )
        }
        Obligation::Unary(UnaryOp::Not, _) if !ty.is_integer() && *ty != Ty::Bool => {
            ("E0600", format!("cannot apply `!` to `{ty}`"), "`!` works on `bool` and on integers")
        }
        Obligation::Cast { .. } if ty == to || *ty == Ty::Never || ty.is_number() && to.is_number() => return None,
        Obligation::Cast { .. }
            if matches!((ty, to), (Ty::Bool | Ty::Char, Ty::Int(_)) | (&Ty::Int(Int::U8), Ty::Char)) =>
        {
            return None;
        }
        Obligation::Cast { .. } => {
            let hint = match (ty, to) {
                (Ty::Ref(..), _) => "dereference it first, with `*`",
                (_, Ty::Bool) => "compare it instead: `!= 0`",
                (_, Ty::Char) => "only a `u8` can be cast to a `char`",
                (Ty::Bool | Ty::Char, _) => "cast it to an integer first",
                _ => "`as` converts between numbers",
            };
            ("E0606", format!("cannot cast `{ty}` to `{to}`"), hint)
        }
        Obligation::From { .. } if !converts_losslessly(ty, to) => (
            "E0277",
            format!("`{to}::from` does not take a `{ty}`"),
            "use `as` for a conversion that may lose something",
        ),
        Obligation::Copy(_) if !ty.is_copy() => {
            ("E0277", format!("`{ty}` cannot be copied"), "`vec![value; n]` and `.clone()` make clones")
        }
        Obligation::Clone(_) if !ty.is_clone() => ("E0277", format!("`{ty}` cannot be cloned"), "a `&mut` is unique"),
        Obligation::Ordered(_) if ty.contains(&|ty| ty.is_float() || is_long_tuple(ty)) => {
            ("E0277", format!("`{ty}` has no total order"), "for floats, use the methods: `a.min(b)`")
        }
        Obligation::Ordered(_) if !ty.is_copy() => {
            return Some(unsupported(
                span,
                "minima and maxima of vectors and of `&mut`",
                "dereference the operands, or use `if`",
            ));
        }
        Obligation::Printable(_, style) if style.debug && ty.contains(&is_long_tuple) => {
            ("E0277", "a tuple of more than 12 fields cannot be printed".to_owned(), "print its fields")
        }
        Obligation::Printable(_, style) if !style.debug => {
            let (fits, hint) = match style.notation {
                Notation::Decimal => {
                    (ty.peeled().is_scalar() || matches!(ty.peeled(), Ty::Str | Ty::Never), "use `{:?}`")
                }
                Notation::LowerExp | Notation::UpperExp => (ty.peeled().is_number(), "this format is for numbers"),
                _ => (ty.peeled().is_integer(), "this format is for integers"),
            };
            Some(("E0277", format!("`{ty}` cannot be printed in this format"), hint)).filter(|_| !fits)?
        }
        _ => return None,
    };
    Some(Error::error(code, message).label(span, "").hint(hint))
}

/// Whether the standard library has `impl From<from> for to`.
fn converts_losslessly(from: &Ty, to: &Ty) -> bool {
    match (from, to) {
        _ if from == to => true,
        (_, Ty::Char) => *from == Ty::Int(Int::U8),
        (Ty::Char, _) => matches!(*to, Ty::Int(Int::U32 | Int::U64)),
        (Ty::Bool, _) | (Ty::Float(Float::F32), Ty::Float(Float::F64)) => true,
        (Ty::Int(from), _) if from.is_size => false,
        (Ty::Int(from), Ty::Float(to)) => from.bits < to.bits(),
        (Ty::Int(from), Ty::Int(to)) => {
            // The library counts on no more than 16 bits in a `usize`.
            let to = if to.is_size { Int::fixed(to.is_signed, 16) } else { *to };
            to.holds(from.min()) && to.holds(from.max())
        }
        _ => false,
    }
}

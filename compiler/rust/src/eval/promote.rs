//! Static promotion: a shared borrow of a constant expression, such as `&[1, 2, 3]`, or `&mut []`, lives for ever.

use super::Value;
use super::interpreter::evaluate_closed;
use crate::body::{Body, Expr, ExprId, ExprKind};
use crate::types::{Mutability, Ty};

/// Replaces each such temporary by the place behind a constant reference.
pub fn promote(body: &mut Body) {
    for index in 0..body.exprs.len() {
        let ExprKind::Borrow { mutability, mut place, .. } = body.exprs[index].kind else { continue };
        if mutability == Mutability::Mutable {
            if let (ExprKind::Temporary(_, value), Ty::Array(_, 0)) = (&body[place].kind, &body[place].ty)
                && body[*value].kind.is_constant()
            {
                body.exprs[index].kind = ExprKind::Constant(Value::list([]));
            }
            continue;
        }
        while let ExprKind::Contents(base)
        | ExprKind::Field(base, _)
        | ExprKind::Index { base, .. }
        | ExprKind::Subslice { base, .. } = body[place].kind
        {
            place = base;
        }
        let ExprKind::Temporary(_, value) = body[place].kind else { continue };
        // Constant data holds no pointers.
        let is_data =
            !body[value].ty.contains(&|ty| matches!(ty, Ty::Vec(_)) || ty.element().is_some_and(Ty::has_reference));
        if let Some(constant) = (is_data && is_promotable(body, value)).then(|| evaluate_closed(body, value)).flatten()
        {
            let ty = Ty::reference(Mutability::Shared, body[value].ty.clone());
            body.exprs[value.0 as usize] = Expr { kind: ExprKind::Constant(constant), ty, span: body[value].span };
            body.exprs[place.0 as usize].kind = ExprKind::Deref(value);
        }
    }
}

fn is_promotable(body: &Body, id: ExprId) -> bool {
    use ExprKind::*;
    if let Borrow { mutability: Mutability::Shared, place, .. } = body[id].kind {
        return matches!(body[place].kind, Deref(reference) if body[reference].kind.is_constant());
    }
    let mut all = match body[id].kind {
        Constant(_) | Tuple(_) | List(_) | Repeat { .. } | Unary(..) | Binary(..) | Field(..) | Temporary(..) => true,
        Cast(operand) | Compare(_, operand, _) => body[operand].ty.is_scalar() && body[operand].ty != Ty::Address,
        _ => false,
    };
    all &= body[id].ty != Ty::Address;
    body[id].kind.for_each_child(|child| all = all && is_promotable(body, child));
    all
}

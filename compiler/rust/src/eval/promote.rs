//! Static promotion: a shared borrow of a constant expression, such as `&[1, 2, 3]`, or `&mut []`, lives for ever.

use super::Value;
use super::interpreter::evaluate_closed;
use crate::body::{Body, Expr, ExprId, ExprKind};
use crate::types::{Mutability, Ty};

/// Replaces each such temporary by the place behind a constant reference.
pub fn promote(body: &mut Body) {
    for index in 0..body.exprs.len() {
        let ExprKind::Borrow { mutability, place, .. } = body.exprs[index].kind else { continue };
        if mutability == Mutability::Mutable {
            if let (ExprKind::Temporary(_, value), Ty::Array(_, 0)) = (&body[place].kind, &body[place].ty)
                && body[*value].kind.is_constant()
            {
                body.exprs[index].kind = ExprKind::Constant(Value::list([]));
            }
            continue;
        }
        let place = whole_of(body, place);
        let ExprKind::Temporary(_, value) = body[place].kind else { continue };
        let is_data = !body[value].ty.contains(&|ty| matches!(ty, Ty::Vec(_)));
        if let Some(constant) = (is_data && is_promotable(body, value)).then(|| evaluate_closed(body, value)).flatten()
        {
            let ty = Ty::reference(Mutability::Shared, body[value].ty.clone());
            body.exprs[value.0 as usize] = Expr { kind: ExprKind::Constant(constant), ty, span: body[value].span };
            body.exprs[place.0 as usize].kind = ExprKind::Deref(value);
        }
    }
}

/// What a place is a part of.
fn whole_of(body: &Body, place: ExprId) -> ExprId {
    use ExprKind::*;
    match body[place].kind {
        Contents(base) | Field(base, _) | Index { base, .. } | Subslice { base, .. } => whole_of(body, base),
        _ => place,
    }
}

fn is_promotable(body: &Body, id: ExprId) -> bool {
    use ExprKind::*;
    if let Borrow { mutability: Mutability::Shared, place, .. } = body[id].kind {
        let whole = if let Contents(array) = body[place].kind { array } else { place };
        return matches!(body[whole].kind, Deref(reference) if is_promotable(body, reference));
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

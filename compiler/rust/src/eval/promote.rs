//! Static promotion: a shared borrow of a constant expression, such as `&[1, 2, 3]`, lives for ever.

use super::interpreter::evaluate_closed;
use crate::body::{Body, Expr, ExprId, ExprKind};
use crate::types::{Mutability, Ty};

/// Replaces each such temporary by the place behind a constant reference.
pub fn promote(body: &mut Body) {
    for index in 0..body.exprs.len() {
        let ExprKind::Borrow { mutability: Mutability::Shared, mut place, .. } = body.exprs[index].kind else {
            continue;
        };
        while let ExprKind::Contents(base) | ExprKind::Field(base, _) | ExprKind::Subslice { base, .. } =
            body[place].kind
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
    let mut all = match body[id].kind {
        Constant(_) | Tuple(_) | List(_) | Repeat { .. } | Unary(..) | Binary(..) | Field(..) | Temporary(..) => true,
        Cast(operand) | Compare(_, operand, _) => body[operand].ty.is_scalar() && body[operand].ty != Ty::Address,
        _ => false,
    };
    all &= body[id].ty != Ty::Address;
    body[id].kind.for_each_child(|child| all = all && is_promotable(body, child));
    all
}

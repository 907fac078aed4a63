//! What may stand in a constant or a `const fn`.

use crate::body::{Body, Expr, ExprId, ExprKind, PatternKind};
use crate::builtin::{Builtin, Slice};
use crate::eval::scalar;
use crate::syntax::Error;
use crate::types::Ty;

pub fn check(body: &Body) -> Vec<Error> {
    let mut errors = Vec::new();
    visit(body, body.root, &mut errors);
    errors
}

fn visit(body: &Body, id: ExprId, errors: &mut Vec<Error>) {
    match obstacle(body, &body[id]) {
        Some((what, instead)) => {
            let error = Error::error("E0015", format!("{what} cannot run in a constant or a `const fn`"));
            errors.push(error.label(body[id].span, "").hint(instead));
        }
        None => body[id].kind.for_each_child(|child| visit(body, child, errors)),
    }
}

fn obstacle(body: &Body, expr: &Expr) -> Option<(&'static str, &'static str)> {
    const LATER: &str = "compute the value when the program runs";
    let is_plain = |&operand: &ExprId| body[operand].ty.is_scalar() || body[operand].ty == Ty::Never;
    Some(match expr.kind {
        ExprKind::Call(ref signature, _) if !signature.is_const => {
            ("a function that is not `const`", "declare it `const fn`")
        }
        ExprKind::For { .. } => ("a `for` loop", "use `while`"),
        ExprKind::Subslice { .. } => ("indexing with a range", "pass the whole slice, and the indices"),
        ExprKind::Match { ref arms, .. }
            if arms.iter().any(|arm| arm.pattern.any(|part| matches!(part.kind, PatternKind::Text(_)))) =>
        {
            ("matching a string", "compare its `.as_bytes()` in a `while` loop")
        }
        ExprKind::Print(..) => ("printing", LATER),
        ExprKind::Panic { ref message, .. } if !message.arguments.is_empty() => {
            ("formatting", "use `assert!` with a plain message")
        }
        ExprKind::Unary(_, a) | ExprKind::Assign { op: Some(_), value: a, .. } if !is_plain(&a) => {
            ("an operator on a reference", "dereference it with `*`")
        }
        ExprKind::Binary(_, a, b) | ExprKind::Compare(_, a, b) if ![a, b].iter().all(is_plain) => {
            ("an operator on anything but numbers and `bool`s", "apply it to the parts")
        }
        ExprKind::Builtin { function, ref arguments, .. } => match function {
            Builtin::Number(method) if scalar::is_const(method, &body[arguments[0]].ty) => return None,
            Builtin::Slice(method) if method != Slice::Fill => return None,
            Builtin::Swap | Builtin::BlackBox => return None,
            Builtin::From => ("`from`", "convert with `as`"),
            Builtin::Consumer(_) => ("an iterator", "use `while`"),
            _ => ("this function", "write it out with `if` and `while`, or compute the value when the program runs"),
        },
        _ if expr.ty.needs_drop() => ("a vector", "use an array"),
        _ => return None,
    })
}

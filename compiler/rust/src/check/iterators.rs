//! Whether each link of an iterator chain has what the next needs: `rev` wants a chain that can run backwards.

use crate::body::{Body, ExprId, ExprKind};
use crate::builtin::{Adapter, Builtin, Source};
use crate::limits;
use crate::syntax::{Error, Span, over_limit, unsupported};
use crate::types::Ty;

/// The traits of a chain. Each is an `Err` with the reason if the chain lacks it.
#[derive(Clone, Copy)]
struct Abilities {
    double_ended: Result<(), &'static str>,
    exact_size: Result<(), &'static str>,
}

pub fn check(body: &Body) -> Vec<Error> {
    let mut errors = Vec::new();
    body.walk(body.root, &mut |expr| {
        let ExprKind::Builtin { function, ref arguments, site } = expr.kind else { return };
        match (function, expr.ty.parts()) {
            (Builtin::Source(Source::Range { .. }), [Ty::Char]) => errors.push(unsupported(
                expr.span,
                "ranges of characters",
                "use bytes, as in `b'a'..=b'z'`, and `as char`",
            )),
            (Builtin::Source(Source::Range { .. }), [item]) if !item.is_integer() => {
                let error = Error::error("E0277", format!("a range of `{item}` is not an iterator"));
                errors.push(error.label(expr.span, "").hint("count with integers, and convert them"));
            }
            (Builtin::Adapter(_), _) if errors.is_empty() && links(body, arguments) >= limits::CHAIN_LINKS => {
                errors.push(over_limit(Span::token(site), "the length of this iterator chain", limits::CHAIN_LINKS));
            }
            (Builtin::Adapter(Adapter::Rev), _) if let Err(reason) = abilities(body, arguments[0]).double_ended => {
                let error = Error::error("E0277", "this chain cannot be reversed").label(Span::token(site), reason);
                errors.push(error.hint("put `rev` earlier in the chain"));
            }
            _ => {}
        }
    });
    errors
}

/// The number of sources and adapters in the arguments of an adapter.
fn links(body: &Body, arguments: &[ExprId]) -> usize {
    let in_argument = |&id: &ExprId| match (&body[id].kind, &body[id].ty) {
        (ExprKind::Builtin { arguments, .. }, Ty::Iterator(_)) => 1 + links(body, arguments),
        _ => 0,
    };
    arguments.iter().map(in_argument).sum()
}

fn abilities(body: &Body, id: ExprId) -> Abilities {
    let all = Abilities { double_ended: Ok(()), exact_size: Ok(()) };
    let ExprKind::Builtin { function, ref arguments, .. } = body[id].kind else { return all };
    let inner = |index: usize| abilities(body, arguments[index]);
    // Counting from the back takes knowing the length.
    let counting = |inner: Abilities| Abilities { double_ended: inner.double_ended.and(inner.exact_size), ..inner };
    match (function, body[id].ty.parts()) {
        (Builtin::Source(Source::Range { .. }), _) if arguments.len() == 1 => {
            let reason = Err("a range without an end has no last item");
            Abilities { double_ended: reason, exact_size: reason }
        }
        (Builtin::Source(Source::Range { is_inclusive }), [Ty::Int(int)]) => {
            let has_length = if is_inclusive { int.bits <= 16 } else { int.bits <= 32 || int.is_size };
            Abilities {
                exact_size: if has_length { Ok(()) } else { Err("the length of its range may not fit a `usize`") },
                ..all
            }
        }
        (Builtin::Adapter(Adapter::Rev), _) => Abilities { double_ended: Ok(()), ..inner(0) },
        (Builtin::Adapter(Adapter::Map | Adapter::Copied), _) => inner(0),
        (Builtin::Adapter(Adapter::Filter), _) => {
            Abilities { exact_size: Err("its length is not known after `filter`"), ..inner(0) }
        }
        (Builtin::Adapter(Adapter::Zip), _) => {
            let (a, b) = (inner(0), inner(1));
            counting(Abilities {
                double_ended: a.double_ended.and(b.double_ended),
                exact_size: a.exact_size.and(b.exact_size),
            })
        }
        (Builtin::Adapter(_), _) => counting(inner(0)),
        _ => all,
    }
}

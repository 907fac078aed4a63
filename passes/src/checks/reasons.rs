//! Why a check had its fate, in the terms of the program's author.

use lathe_dialects::interfaces::{CheckKind, IntOp, int_op};
use lathe_dialects::{check, func, mem};
use lathe_ir::Value;
use rustc_hash::FxHashSet;

use super::plan::Check;
use crate::Fate;
use crate::analysis::prover::Prover;

/// The reason, and what would remove the check.
pub type Kept = (String, Option<String>);

fn kept(reason: impl Into<String>, advice: &str) -> Kept {
    (reason.into(), (!advice.is_empty()).then(|| advice.to_owned()))
}

pub fn proved(check: &Check) -> String {
    let what = match check.kind {
        CheckKind::Bounds => "the index is below the length",
        CheckKind::Slice => "the range is within the slice",
        CheckKind::Overflow => "the result fits its type",
        CheckKind::Division => "the division is defined",
        CheckKind::Assert => "the condition holds",
    };
    format!("{what} whenever this is reached")
}

pub fn removed(fate: Fate, levels: u32) -> String {
    match (fate, levels) {
        (Fate::Split, _) => "only the trips outside the range where it must pass still check it".to_owned(),
        (_, 1) => "one test before the loop covers every trip".to_owned(),
        _ => format!("one test before the nest of {levels} loops covers every trip"),
    }
}

pub fn outside_loops(check: &Check) -> Kept {
    let when = if check.depth == 0 { "it is in no loop" } else { "its loop has several ways in" };
    kept(format!("{when}, and nothing before it shows that it passes"), "")
}

pub fn over_budget(budget: usize) -> Kept {
    let reason =
        format!("its loop has more than {budget} operations, which is over the budget for a copy without checks");
    kept(reason, "move parts of the loop's body into loops or functions of their own")
}

pub fn cannot_copy() -> Kept {
    kept("its loop has an edge that cannot be copied", "")
}

pub fn tested_inside() -> Kept {
    kept("the loops inside its loop have tests of their own, and a nest gets only one fallback", "")
}

/// Blames the first value of the condition that the analysis does not see through.
pub fn in_loop<'ir>(prover: &mut Prover<'_, 'ir>, check: &Check<'ir>) -> Kept {
    let len =
        check.op.cast::<check::Bounds>().map(|it| it.len()).or(check.op.cast::<check::Slice>().map(|it| it.len()));
    let mut seen = FxHashSet::default();
    let operands = if check.op.is_terminator() { vec![check.op.operand(0)] } else { check.op.operands() };
    let subject = |operand| match check.kind {
        _ if Some(operand) == len => "the length",
        CheckKind::Bounds => "the index",
        CheckKind::Slice => "the range",
        CheckKind::Division => "the division",
        CheckKind::Overflow => "an operand",
        CheckKind::Assert => "the condition",
    };
    let blamed = operands.into_iter().find_map(|it| blame(prover, it, &mut seen).map(|why| (subject(it), why)));
    match blamed {
        Some((subject, (why, advice))) => {
            kept(format!("{subject} {why}"), if subject == "the index" { advice } else { "" })
        }
        None => kept(
            "no test before the loop shows that it passes in every trip",
            "give the loop a limit that does not change in it, and steps of one size",
        ),
    }
}

fn blame<'ir>(
    prover: &mut Prover<'_, 'ir>,
    value: Value<'ir>,
    seen: &mut FxHashSet<Value<'ir>>,
) -> Option<(String, &'static str)> {
    const BOUND_IT: &str = "bound it with `min`, `%` or a mask, or index an array that covers its whole type";
    let (flow, id) = (prover.flow, prover.scope()?);
    if !seen.insert(value) || prover.is_invariant(value, id) {
        return None;
    }
    if let Some((node, position)) = flow.parameter(value) {
        let mut passed = flow.incoming(node).iter().filter_map(|edge| Some(edge.values.as_ref()?[position]));
        return match flow.loop_at(node) {
            Some(_) if prover.even_step(value).is_some() => blame(prover, passed.next()?, seen),
            Some(_) => Some(("depends on a variable that does not change by equal steps".to_owned(), BOUND_IT)),
            None => passed.find_map(|it| blame(prover, it, seen)),
        };
    }
    let Some(op) = value.op() else {
        let bounds = value.block().parent().operands().into_iter().take(3);
        return bounds.into_iter().find_map(|it| blame(prover, it, seen));
    };
    let source = op.location().place().map_or("memory".to_owned(), |place| format!("{{{place}}}"));
    match int_op(value) {
        Some(IntOp::Select(_, a, b)) => [a, b].into_iter().find_map(|it| blame(prover, it, seen)),
        Some(_) => op.operands().into_iter().find_map(|it| blame(prover, it, seen)),
        None if op.is::<mem::Row>() => Some(("is that of another row in each trip".to_owned(), "")),
        None if func::callee(op).is_some() => Some(("comes from a call that is not inlined".to_owned(), BOUND_IT)),
        None if op.effects().reads() && op.ancestors().any(|it| it.location() == op.location()) => {
            Some(("is loaded from what the loop walks".to_owned(), BOUND_IT))
        }
        None if op.effects().reads() => Some((format!("is loaded from {source}"), BOUND_IT)),
        None if op.operands().iter().any(|it| it.ty().float_bits().is_some()) => {
            Some(("is converted from a float".to_owned(), BOUND_IT))
        }
        None => Some((format!("comes from `{}`", op.name()), BOUND_IT)),
    }
}

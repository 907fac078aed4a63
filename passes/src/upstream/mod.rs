//! Brings upstream MLIR into the form that Lathe's passes know.
//!
//! ```text
//! linalg, affine, vector ──upstream's passes──► scf, memref, index, cf.assert ──here──► loop, mem, iN, check.assert
//! ```
//!
//! Functions keep upstream's calling convention for memrefs. What has no counterpart here goes through upstream's own
//! lowering to the LLVM dialect first, and the casts that this leaves are then resolved like any other op.

mod allocate;
mod c_interface;
mod checks;
mod control;
mod descriptor;
mod disjoint;
mod expand;
mod floats;
mod globals;
mod integers;
mod memref_ops;
mod memrefs;
mod print;
mod tensors;
mod views;

pub use c_interface::{C_INTERFACE, C_PREFIX, add_c_wrapper};
pub use disjoint::version_disjoint_memrefs;

use lathe_ir::{Message, Module, Op, Value};

use crate::PassContext;
use crate::lower::refusal;
use expand::{Phase, Survey};

/// Raises all of `module` that is in upstream's dialects.
pub fn raise_upstream(module: &mut Module, context: &mut PassContext) -> Result<(), Vec<Message>> {
    let mut survey = Survey::of(module);
    if survey.is_raised() {
        return Ok(());
    }
    if let Some(inner) = module.body().ops().into_iter().find(|op| op.name() == "builtin.module") {
        return Err(refusal(inner, "is nested in another, and only the functions of the outer one are raised"));
    }
    if survey.has_tensors() {
        tensors::bufferize(module)?;
        survey = Survey::of(module);
    }
    survey.expand(module, Phase::ToAccesses)?;
    for op in module.op().walk().into_iter().filter(|op| !op.is_erased()) {
        match op.name() {
            "cf.assert" => checks::raise_assert(op),
            "memref.alloca_scope" => control::inline_alloca_scope(op),
            _ if context.settings.check_memrefs => checks::guard_access(op),
            _ => {}
        }
    }
    print::lower_prints(module.body())?;
    survey.expand(module, Phase::ToLlvm)?;

    if let Some(op) = module.op().walk().into_iter().find(|&op| is_left_behind(op)) {
        return Err(refusal(op, "has no lowering in Lathe"));
    }

    // From here to the end the IR is between two sets of types, and does not verify.
    c_interface::define_callers(module.body());
    for op in module.op().walk().into_iter().filter(|op| !op.is_erased()) {
        if floats::is_unselectable(op) { floats::expand_extremum(op) } else { control::raise(op) }
    }
    integers::retype(module.op());
    memrefs::take_apart(module.body())?;
    globals::lower_globals(module.body());
    Ok(())
}

/// Whether `op` is of a dialect that is not known here, and would not survive the change of its types.
fn is_left_behind(op: Op) -> bool {
    const KNOWN: [&str; 10] = ["arith", "builtin", "cf", "func", "index", "llvm", "math", "memref", "scf", "ub"];
    let changes = |value: Value| value.ty().is_memref() || integers::raised(value.ty()) != value.ty();
    !KNOWN.contains(&op.name().split('.').next().unwrap_or_default())
        && op.definition().is_none()
        && op.operands().into_iter().chain(op.results()).any(changes)
}

/// The operands of an op that has `operandSegmentSizes`, by group.
fn operand_groups(op: Op<'_>) -> Vec<Vec<Value<'_>>> {
    let mut rest = op.operands().into_iter();
    let sizes = op.attr("operandSegmentSizes").and_then(|sizes| sizes.as_int_array()).unwrap_or_default();
    sizes.into_iter().map(|size| rest.by_ref().take(size as usize).collect()).collect()
}

/// The list that the attribute `name` gives, with the next of `dynamic` in each of its gaps.
fn mixed_list<'ir>(
    op: Op<'ir>,
    name: &str,
    dynamic: &[Value<'ir>],
    mut constant: impl FnMut(i64) -> Value<'ir>,
) -> Vec<Value<'ir>> {
    const GAP: i64 = i64::MIN;
    let (list, mut dynamic) = (op.attr(name).and_then(|list| list.as_int_array()), dynamic.iter().copied());
    list.into_iter()
        .flatten()
        .filter_map(|item| if item == GAP { dynamic.next() } else { Some(constant(item)) })
        .collect()
}

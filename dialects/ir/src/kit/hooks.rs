//! The entry points that the C++ bridge calls for ops and types defined in Rust.
//!
//! Each gets back the static definition that was registered, and pointers that live for the call.

use std::ffi::CString;

use mlir_sys::*;

use super::{Fold, OpDefinition, TypeDefinition, Verify, parse, print, verify};
use crate::context::in_hook;
use crate::{Attr, Folded, Op, ffi};

#[unsafe(no_mangle)]
extern "C" fn latheHookVerify(definition: &'static OpDefinition, op: MlirOperation, regions_hold: bool) -> bool {
    in_hook(unsafe { mlirOperationGetContext(op) }, |ir| {
        let op = Op::wrap(op, ir);
        let outcome = match regions_hold {
            false => verify::shape(definition, op),
            true => op.interface::<dyn Verify>().map_or(Ok(()), |rules| rules.verify()),
        };
        if let Err(fault) = &outcome {
            let message = CString::new(format!("'{}' op {fault}", definition.name)).unwrap_or_default();
            unsafe { mlirEmitError(op.location().raw(), message.as_ptr()) }
        }
        outcome.is_ok()
    })
}

#[unsafe(no_mangle)]
extern "C" fn latheHookFold(op: MlirOperation, values: *mut MlirValue, constants: *mut MlirAttribute) -> bool {
    in_hook(unsafe { mlirOperationGetContext(op) }, |ir| {
        let op = Op::wrap(op, ir);
        let Some(results) = op.interface::<dyn Fold>().and_then(|folder| folder.fold()) else { return false };
        assert_eq!(results.len(), op.result_count(), "the folder of `{}` must give every result", op.name());
        for (at, result) in results.into_iter().enumerate() {
            // SAFETY: both arrays have a slot for each result.
            match result {
                Folded::Value(value) => {
                    let outlives_op = std::ptr::eq(value.ir(), ir) && value.op() != Some(op) && !value.is_inside(op);
                    assert!(outlives_op, "the folder of `{}` must give a value from outside the op", op.name());
                    assert!(value.ty() == op.result(at).ty(), "the folder of `{}` changed a type", op.name());
                    unsafe { values.add(at).write(value.raw()) }
                }
                Folded::Constant(constant) => unsafe { constants.add(at).write(ir.adopt(constant)) },
            }
        }
        true
    })
}

#[unsafe(no_mangle)]
extern "C" fn latheHookParse(definition: &'static OpDefinition, context: MlirContext, parser: ffi::Opaque) -> bool {
    in_hook(context, |ir| parse::parse(definition, ir, parser).is_some())
}

#[unsafe(no_mangle)]
extern "C" fn latheHookPrint(definition: &'static OpDefinition, op: MlirOperation, printer: ffi::Opaque) {
    in_hook(unsafe { mlirOperationGetContext(op) }, |ir| print::print(definition, Op::wrap(op, ir), printer))
}

#[unsafe(no_mangle)]
extern "C" fn latheHookVerifyType(
    definition: &'static TypeDefinition,
    context: MlirContext,
    count: usize,
    parameters: *const MlirAttribute,
    emit: ffi::Opaque,
) -> bool {
    in_hook(context, |ir| {
        let parameters: Vec<_> = (0..count).map(|at| Attr::wrap(unsafe { parameters.add(at).read() }, ir)).collect();
        (definition.verify)(&parameters)
            .map_err(|fault| unsafe { ffi::latheEmitError(emit, ffi::lend(&fault)) })
            .is_ok()
    })
}

//! The functions that C calls: `main`, and a wrapper for each exported function.

use lathe_base::{self as base, CType, Options, Scalar};
use lathe_dialects::{Arith, func};
use lathe_ir::Module;

use super::calls::Abi;
use super::memory::Address;
use super::{Lowering, scalar_types};
use crate::body::{Body, Parameter, Signature};
use crate::types::{Float, Int, Mutability, Ty};

const SIGNAL_STACK_BYTES: u64 = 64 << 10;

/// Adds C's `main`, which calls the program's.
pub fn main(module: &Module, options: &Options, signature: &Signature) {
    let (ir, body) = (module.ir(), Body::default());
    let int = ir.int_type(32);
    let mut this = Lowering::new(module, options, &body, "main", &[int, ir.pointer_type()], &[int]);
    let spare_stack = this.slot(&Ty::Array(Ty::Int(Int::U8).into(), SIGNAL_STACK_BYTES));
    this.call_runtime("start", &[spare_stack, this.b.size(SIGNAL_STACK_BYTES as i64)], &Ty::unit());
    this.call_symbol(&signature.symbol, &[], &Ty::unit());
    this.call_runtime("finish", &[], &Ty::unit());
    func::ret(this.b, &[this.b.int(int, 0)]);
}

/// Adds a function under the plain name that calls the one of the language.
pub fn export(module: &Module, options: &Options, signature: &Signature) {
    let (ir, body) = (module.ir(), Body::default());
    // The language passes a shared reference to a scalar as that scalar.
    let pointee = |ty: &Ty| match ty {
        Ty::Ref(Mutability::Shared, target) if target.is_scalar() => Some(Ty::clone(target)),
        _ => None,
    };
    let mut outer = signature.clone();
    outer.parameters.iter_mut().filter(|it| pointee(&it.ty).is_some()).for_each(|it| it.ty = Ty::Address);
    let abi = Abi::of(ir, &outer);
    let mut this = Lowering::new(module, options, &body, &signature.name, &abi.inputs, &abi.results);
    func::set_parameter_marks(this.function, &abi.marks);
    if let Some(int) = signature.result.as_int().filter(|int| int.bits < 32) {
        let extension = if int.is_signed { "llvm.signext" } else { "llvm.zeroext" };
        this.function.set_attr("res_attrs", ir.array_attr(&[ir.dictionary_attr(&[(extension, ir.unit_attr())])]));
    }
    let mut operands = this.b.block().arguments();
    let mut position = usize::from(signature.result.owns_array());
    for Parameter { ty, .. } in &signature.parameters {
        if let Some(target) = pointee(ty) {
            operands[position] = this.load(Address::at(operands[position]), &target)[0];
        }
        position += scalar_types(ir, ty).len();
    }
    let results = this.call_symbol(&signature.symbol, &operands, &signature.result);
    func::ret(this.b, &results);
}

/// The type of an exported function, if a C header can describe it.
pub fn c_signature(signature: &Signature) -> Option<base::Signature> {
    let parameter = |it: &Parameter| Some(base::Parameter { name: it.name.to_string(), ty: c_type(&it.ty)? });
    let has_result = !signature.result.is_unit() && signature.result != Ty::Never;
    Some(base::Signature {
        parameters: signature.parameters.iter().map(parameter).collect::<Option<_>>()?,
        result: if has_result { Some(c_scalar(&signature.result)?) } else { None },
    })
}

fn c_type(ty: &Ty) -> Option<CType> {
    let Ty::Ref(mutability, target) = ty else { return c_scalar(ty).map(CType::Scalar) };
    let (mut inner, mut dimensions) = (if let Ty::Slice(element) = &**target { element } else { target }, Vec::new());
    while let Ty::Array(element, count) = &**inner {
        dimensions.push(*count);
        inner = element;
    }
    let (element, mutable) = (c_scalar(inner)?, *mutability == Mutability::Mutable);
    Some(match **target {
        Ty::Slice(_) => CType::Slice { element, dimensions, mutable },
        _ => CType::Reference { element, dimensions, mutable },
    })
}

fn c_scalar(ty: &Ty) -> Option<Scalar> {
    use Scalar::*;
    Some(match *ty {
        Ty::Bool => Bool,
        Ty::Float(Float::F32) => F32,
        Ty::Float(Float::F64) => F64,
        Ty::Int(Int { is_signed, is_size: true, .. }) => [Usize, Isize][usize::from(is_signed)],
        Ty::Int(Int { is_signed, bits, .. }) => {
            [[U8, U16, U32, U64], [I8, I16, I32, I64]][usize::from(is_signed)][bits.ilog2() as usize - 3]
        }
        _ => return None,
    })
}

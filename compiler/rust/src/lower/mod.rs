//! From a typed body to the `loop`, `check`, `mem` and `arith` dialects.
//!
//! The IR is in SSA form from the start. A value is a flat list of scalars (see [`crate::layout`]), a variable is the
//! scalars that it holds now, and a region carries those variables that [`usage`] finds changed inside it.
//!
//! Two invariants keep ownership simple. An array in a *value* is in a stack slot that nothing else uses, while an array
//! in a *view* is read where it lies. A vector that was moved or never set is null and empty, so that dropping it does
//! nothing and no flags are needed.

mod calls;
mod chain;
mod compare;
mod constants;
mod control;
pub mod entries;
mod expressions;
mod image;
mod iterate;
mod memory;
mod numbers;
mod operators;
mod panics;
mod patterns;
mod places;
mod positions;
mod printing;
mod regions;
mod slices;
mod usage;
mod variables;

use std::cell::RefCell;

use lathe_base::Options;
use lathe_dialects::{Sign, func};
use lathe_ir::{Builder, Ir, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::memory::Address;
use self::regions::Target;
use self::usage::Usage;
use self::variables::Variables;
use crate::attributes::Inline;
use crate::body::{Body, LocalId, Signature};
use crate::eval;
use crate::layout::{self, Scalar};
use crate::syntax::Span;
use crate::types::{Float, Int, Ty};

/// The scalars of one value.
type Values<'ir> = SmallVec<[Value<'ir>; 2]>;

/// The code does not go on, and the current block has its terminator.
struct Diverged;

type Flow<T = ()> = Result<T, Diverged>;

/// The state of lowering one function.
struct Lowering<'a, 'ir> {
    body: &'a Body,
    options: &'a Options,
    usage: Usage,
    module: &'ir Module,
    function: Op<'ir>,
    /// The "file" of this function's unresolved places.
    file: String,
    /// At the end of the current block.
    b: Builder<'ir>,
    variables: Variables<'ir>,
    targets: Vec<Target<'ir>>,
    /// The element that each `&mut` made here points to, so that an access through it keeps its base and index.
    origins: FxHashMap<Value<'ir>, Address<'ir>>,
    declared: FxHashSet<String>,
    /// The read-only data for the constant arrays of the body, by their address in it.
    tables: RefCell<FxHashMap<(*const eval::Value, Ty), Value<'ir>>>,
    /// Where a result that holds an array goes.
    result: Option<Value<'ir>>,
    /// The variable that lives there.
    built_in_place: Option<LocalId>,
}

/// Adds a function to an empty module.
pub fn function(module: &Module, options: &Options, signature: &Signature, body: &Body) {
    let abi = calls::Abi::of(module.ir(), signature);
    let mut this = Lowering::new(module, options, body, &signature.symbol, &abi.inputs, &abi.results);
    func::set_parameter_marks(this.function, &abi.marks);
    if let Some(inline) = signature.inline {
        let wish = match inline {
            Inline::Never => "never",
            Inline::Hint => "hint",
            Inline::Always => "always",
        };
        this.function.set_attr("lathe.inline", module.ir().string_attr(wish));
    }
    this.bind_parameters(signature);
    this.return_value(Some(body.root));
}

impl<'a, 'ir> Lowering<'a, 'ir> {
    fn new(
        module: &'ir Module,
        options: &'a Options,
        body: &'a Body,
        symbol: &str,
        inputs: &[Type<'ir>],
        results: &[Type<'ir>],
    ) -> Self {
        let file = format!("@{symbol}");
        let outside = Builder::at_end(module.body()).located(module.ir().location(&file, 0, 0));
        let function = func::define(outside, symbol, inputs, results);
        let usage = Usage::of(body);
        Self {
            body,
            options,
            variables: Variables::new(body, &usage),
            usage,
            module,
            function,
            file,
            b: Builder::at_end(function.region(0).entry()),
            targets: Vec::new(),
            origins: FxHashMap::default(),
            declared: FxHashSet::from_iter([symbol.to_owned()]),
            tables: RefCell::default(),
            result: None,
            built_in_place: None,
        }
    }

    fn ir(&self) -> &'ir Ir {
        self.module.ir()
    }

    fn pointer_bits(&self) -> u32 {
        self.options.target.pointer_bits
    }

    fn usize(&self) -> Int {
        Int::usize(self.pointer_bits())
    }

    fn size_of(&self, ty: &Ty) -> u64 {
        layout::size(ty, self.pointer_bits())
    }

    fn types(&self, ty: &Ty) -> Vec<Type<'ir>> {
        scalar_types(self.ir(), ty)
    }

    fn scalar_count(&self, ty: &Ty) -> usize {
        layout::scalars(ty, self.pointer_bits()).len()
    }

    /// Each field of a tuple with its share of the tuple's scalars.
    fn fields<'t, 'v>(&self, types: &'t [Ty], mut values: &'v [Value<'ir>]) -> Vec<(&'t Ty, &'v [Value<'ir>])> {
        let share = |ty| (ty, values.split_off(..self.scalar_count(ty)).expect("a tuple has its fields' scalars"));
        types.iter().map(share).collect()
    }

    /// The place that a panic at this token reports.
    fn site(&self, token: u32) -> String {
        format!("{}:{token}:0", self.file)
    }

    /// Runs `lower` with new ops located at `span`.
    fn at<R>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.b.location();
        self.b = self.b.located(self.ir().location(&self.file, span.ordinal(), 0));
        let result = lower(self);
        self.b = self.b.located(outer);
        result
    }
}

fn scalar_types<'ir>(ir: &'ir Ir, ty: &Ty) -> Vec<Type<'ir>> {
    let convert = |scalar| match scalar {
        Scalar::Int(bits) => ir.int_type(bits),
        Scalar::Float(Float::F32) => ir.f32_type(),
        Scalar::Float(Float::F64) => ir.f64_type(),
        Scalar::Pointer => ir.pointer_type(),
    };
    layout::scalars(ty, ir.context().index_bits()).into_iter().map(convert).collect()
}

fn sign_of(int: Int) -> Sign {
    if int.is_signed { Sign::Signed } else { Sign::Unsigned }
}

/// The bits of an integer constant, with zeros above them.
fn known(value: Value<'_>) -> Option<u64> {
    let bits = value.op().filter(|op| op.name() == "arith.constant")?.attr("value")?.as_int()?;
    Some(Int::fixed(false, value.ty().int_bits()?).encode(bits.into()))
}

/// The result of arithmetic that is known not to wrap.
fn exact(sign: Sign, result: Value<'_>) -> Value<'_> {
    result.op().into_iter().for_each(|op| lathe_dialects::arith::promise_no_wrap(op, sign));
    result
}

//! Safe Rust cannot crash the IR: each misuse is a panic that says what is wrong, and the module survives it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use lathe_dialects::{Arith, func};
use lathe_ir::kit::*;
use lathe_ir::{Builder, Context, Folded, Mapping, Module, NewOp, Op, op};

const SAMPLE: &str = "
    func.func @f(%x: i32, %c: i1) -> i32 {
      %difference = arith.subi %x, %x : i32
      %sum = arith.addi %difference, %x : i32
      loop.if %c {
        %unused = arith.muli %x, %x : i32
      }
      cf.br ^end(%sum : i32)
    ^end(%result: i32):
      return %result : i32
    }";

static DIALECT: Dialect = Dialect { name: "test", doc: "", ops: &[Unruly::DEFINITION], types: &[&BITS] };

static BITS: TypeDefinition = TypeDefinition {
    name: "test.bits",
    doc: "",
    verify: |parameters| if parameters.len() == 1 { Ok(()) } else { Err("takes one parameter".to_owned()) },
};

op! {
    /// Its verifier and folder do what `deed` says.
    struct Unruly = "test.unruly" {
        operands: { input: Any },
        results: { output: Any },
        attributes: { deed: Text },
        traits: [Pure],
        interfaces: [Verify, Fold],
        syntax: "$deed $input `:` type($input) `->` type($output)",
    }
}

thread_local! {
    static SHARED: RefCell<Option<Rc<Module>>> = const { RefCell::new(None) };
}

impl<'ir> Verify<'ir> for Unruly<'ir> {
    fn verify(&self) -> Result<(), String> {
        match self.deed() {
            "panic" => panic!("the verifier gives up"),
            "erase" => self.erase(),
            "erase through a thread-local" => {
                SHARED.with_borrow(|module| module.iter().for_each(|module| named(module, Self::NAME).erase()));
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'ir> Fold<'ir> for Unruly<'ir> {
    fn fold(&self) -> Option<Vec<Folded<'ir>>> {
        match self.deed() {
            "fold to itself" => Some(vec![Folded::Value(self.output())]),
            "fold to nothing" => Some(Vec::new()),
            _ => Some(vec![Folded::Value(self.input())]),
        }
    }
}

fn context() -> Context {
    Context::new(&[&lathe_dialects::DIALECTS[..], &[&DIALECT]].concat())
}

fn sample(context: &Context) -> Module {
    Module::parse(context, SAMPLE, "sample").unwrap()
}

fn named<'ir>(module: &'ir Module, name: &str) -> Op<'ir> {
    module.op().walk().into_iter().find(|op| op.name() == name).unwrap()
}

#[track_caller]
fn panics<T>(saying: &str, misuse: impl FnOnce() -> T) {
    let payload = catch_unwind(AssertUnwindSafe(misuse)).err().expect("there is a panic");
    let said =
        payload.downcast_ref::<String>().map_or_else(|| *payload.downcast_ref::<&str>().unwrap(), String::as_str);
    assert!(said.contains(saying), "the panic says: {said}");
}

#[track_caller]
fn is_unchanged(module: &Module) {
    assert_eq!(module.to_string(), sample(module.ir().context()).to_string());
}

#[test]
fn handles_notice_erasure() {
    let module = sample(&context());
    let (choice, inner) = (named(&module, "loop.if"), named(&module, "arith.muli"));
    let (region, block, value, point) = (choice.region(0), inner.block(), inner.result(0), Builder::before(inner));
    choice.erase();
    panics("use of an erased op", || choice.name());
    panics("use of an erased op", || choice.erase());
    panics("use of an erased op", || inner.to_string());
    panics("use of an erased op", || point.bool(true));
    panics("use of an erased region", || region.blocks());
    panics("use of an erased block", || block.add_argument(module.ir().bool_type()));
    panics("use of an erased value", || named(&module, "arith.addi").set_operand(0, value));
    module.verify().unwrap();
}

#[test]
fn what_is_in_use_cannot_be_erased() {
    let module = sample(&context());
    panics("cannot erase a value that `arith.addi` still uses", || named(&module, "arith.subi").erase());
    panics("cannot erase the target of a branch", || named(&module, "func.return").block().erase());
    panics("a module's own op cannot be erased", || module.op().erase());
    panics("a module's body cannot be erased", || module.body().erase());
    is_unchanged(&module);
}

#[test]
fn modules_and_contexts_do_not_mix() {
    let context = context();
    let (module, sibling, stranger) = (sample(&context), sample(&context), sample(&self::context()));
    let (sum, b) = (named(&module, "arith.addi"), Builder::before(named(&module, "arith.addi")));
    for (other, saying) in [(&sibling, "use of IR from another module"), (&stranger, "use of IR from another context")]
    {
        let foreign = named(other, "arith.subi");
        panics(saying, || sum.set_operand(0, foreign.result(0)));
        panics(saying, || sum.result(0).replace_uses(foreign.result(0)));
        panics(saying, || b.add(sum.operand(1), foreign.result(0)));
        panics(saying, || sum.move_before(foreign));
        panics(saying, || b.copy(foreign, &mut Mapping::default()));
        panics(saying, || named(&module, "cf.br").set_successor(0, foreign.block()));
    }
    panics("use of IR from another context", || sum.set_attr("note", stranger.ir().unit_attr()));
    panics("use of IR from another context", || sum.result(0).set_type(stranger.ir().bool_type()));
    panics("use of IR from another context", || b.copy(named(&stranger, "func.func"), &mut Mapping::default()));
    is_unchanged(&module);
}

#[test]
fn nothing_moves_into_itself() {
    let module = sample(&context());
    let (choice, inner) = (named(&module, "loop.if"), named(&module, "arith.muli"));
    panics("an op cannot move into itself", || choice.move_before(inner));
    panics("an op cannot move into itself", || module.op().move_to_end(inner.block()));
    panics("a block cannot move into itself", || choice.block().move_after(inner.block()));
    panics("a module's own op has no block", || Builder::before(module.op()).block());
    is_unchanged(&module);
}

#[test]
fn positions_and_kinds_are_checked() {
    let module = sample(&context());
    let (ir, sum) = (module.ir(), named(&module, "arith.addi"));
    panics("there is no operand 2, only 2", || sum.operand(2));
    panics("there is no region 0, only 0", || sum.region(0));
    panics("there is no successor 0", || sum.successor_operands(0));
    panics("there is no place for argument 9", || sum.block().insert_argument(9, ir.bool_type()));
    panics("the ops are in different blocks", || sum.is_before(named(&module, "func.return")));
    panics("`func.func` has no operands to replace", || named(&module, "func.func").set_operands(&sum.results()));
    panics("f32 is not an integer type", || ir.int_attr(ir.f32_type(), 1));
    panics("there is no vector of 0", || ir.f32_type().vector(0));
    panics("there is no vector of", || ir.f32_type().vector(usize::MAX));
    panics("invalid `test.bits`: takes one parameter", || ir.dialect_type(&BITS, &[]));
    panics("no dialect has the op `arith.nothing`", || Builder::before(sum).create(NewOp::named("arith.nothing")));
    assert_eq!((ir.unit_attr().as_int(), ir.f32_type().signature(), ir.f32_type().member(&[0])), (None, None, None));
    is_unchanged(&module);
}

#[test]
fn upstream_code_never_sees_a_malformed_op() {
    let mut module = sample(&context());
    let (difference, sum) = (named(&module, "arith.subi"), named(&module, "arith.addi"));
    let x = sum.operand(1);
    assert_eq!(sum.fold(), Some(vec![Folded::Value(x)]));
    // The folder of `sum` would read the second operand of `difference`.
    difference.set_operands(&[]);
    assert_eq!(sum.fold(), None);
    panics("malformed op: 'arith.subi' op expected 2 operands", || difference.effects());
    panics("invalid IR cannot be written", || module.to_bytecode());
    assert!(module.to_string().contains(r#""arith.subi"()"#));
    assert!(module.run_upstream("canonicalize").is_err());

    let untyped = Builder::at_end(module.body()).create(NewOp { regions: 1, ..NewOp::named("func.func") });
    let exit = func::ret(Builder::at_end(untyped.region(0).add_block(&[])), &[]);
    panics("malformed op: 'func.func' op requires attribute", || exit.effects());
    assert!(exit.verify().is_err());
}

fn with_unruly(deed: &str, result: &str) -> Module {
    let text = format!(
        r#"func.func @f(%x: i32) -> {result} {{ %0 = test.unruly "{deed}" %x : i32 -> {result} return %0 : {result} }}"#
    );
    Module::parse_unverified(&context(), text.as_bytes(), "").unwrap()
}

#[test]
fn a_verifier_cannot_edit_or_unwind_through_mlir() {
    panics("the verifier gives up", || with_unruly("panic", "i32").verify());
    panics("must not edit the IR", || with_unruly("erase", "i32").verify());
    let module = Rc::new(with_unruly("erase through a thread-local", "i32"));
    SHARED.set(Some(Rc::clone(&module)));
    panics("must not edit the IR", || module.verify());
    SHARED.take();
    module.verify().unwrap();
}

#[test]
fn a_folder_cannot_break_upstream_passes() {
    let canonical = |deed, result| {
        let mut module = with_unruly(deed, result);
        module.run_upstream("canonicalize").map(|()| module.to_string())
    };
    assert!(!canonical("fold", "i32").unwrap().contains("test.unruly"));
    panics("must give a value from outside the op", || canonical("fold to itself", "i32"));
    panics("must give every result", || canonical("fold to nothing", "i32"));
    panics("changed a type", || canonical("fold", "f32"));
}

#[test]
fn a_faulty_declaration_is_found_when_it_is_registered() {
    op! { struct Misspelt = "faulty.misspelt" { operands: { input: Any }, syntax: "$inptu" } }
    static MISSPELT: Dialect = Dialect { name: "faulty", doc: "", ops: &[Misspelt::DEFINITION], types: &[] };
    static STRAY: Dialect = Dialect { name: "stray", doc: "", ops: &[Unruly::DEFINITION], types: &[] };
    static TAKEN: Dialect = Dialect { name: "scf", doc: "", ops: &[], types: &[] };
    panics("the syntax of `faulty.misspelt` has a fault", || Context::new(&[&MISSPELT]));
    panics("`test.unruly` does not belong to the dialect `stray`", || Context::new(&[&STRAY]));
    panics("there is a dialect `scf` already", || Context::new(&[&TAKEN]));
    panics("there is a dialect `test` already", || Context::new(&[&DIALECT, &DIALECT]));
}

#[test]
fn wide_constants_keep_their_sign() {
    let module = Module::new(&context());
    assert_eq!(module.ir().int_attr(module.ir().int_type(128), -2).to_string(), "-2 : i128");
}

//! What a dialect outside the tree can do beyond `examples/arrays`, and what `opt` does for its author.

use lathe::{Driver, Registry};
use lathe_dialects::func;
use lathe_dialects::interfaces::{CheckKind, Condition, Guard, Lower};
use lathe_dialects::{Arith, Predicate, check};
use lathe_ir::kit::*;
use lathe_ir::{Builder, op};
use lathe_passes::{Pass, Run};
use lathe_snapshots::{Harness, files, save};

static DIALECT: Dialect = Dialect { name: "flow", doc: "", ops: &[Compare::DEFINITION, Below::DEFINITION], types: &[] };

op! {
    /// A branch on whether `lhs < rhs`.
    struct Compare = "flow.compare" {
        operands: { lhs: Integer, rhs: Integer, if_less: Variadic<Any>, if_not: Variadic<Any> },
        successors: [less, not_less],
        traits: [Terminator, SameType(&["lhs", "rhs"])],
        interfaces: [Lower],
        syntax: "$lhs `,` $rhs `:` type($lhs) `,` $less (`(` $if_less `:` type($if_less) `)`)? `,` $not_less (`(` $if_not `:` type($if_not) `)`)?",
    }
}

op! {
    /// A guard of its own.
    struct Below = "flow.below" {
        operands: { value: Integer, limit: Integer },
        traits: [SameType(&["value", "limit"])],
        interfaces: [Guard, Lower],
        syntax: "$value `,` $limit `:` type($value)",
    }
}

impl<'ir> Lower<'ir> for Compare<'ir> {
    fn lower(&self) {
        let b = Builder::before(self.op());
        let is_less = b.compare(Predicate::Slt, self.lhs(), self.rhs());
        func::branch(b, is_less, (self.less(), &self.if_less()), (self.not_less(), &self.if_not()));
        self.erase();
    }
}

impl<'ir> Guard<'ir> for Below<'ir> {
    fn kind(&self) -> CheckKind {
        CheckKind::Bounds
    }

    fn condition(&self) -> Condition<'ir> {
        Condition::Compare(Predicate::Ult, self.value(), self.limit())
    }

    fn remove(&self) {
        self.erase();
    }
}

impl<'ir> Lower<'ir> for Below<'ir> {
    fn lower(&self) {
        check::Bounds::build(Builder::before(self.op()), self.value(), self.limit(), "flow:1:1");
        self.erase();
    }
}

/// Leaves each function without its last op.
const BREAK: Pass = Pass {
    name: "drop-return",
    summary: "",
    run: Run::Function(|function, _| function.region(0).entry().terminator().erase()),
};

fn with_flow() -> Harness {
    Harness::new(Driver::new(Registry::default().with_dialect(&DIALECT)))
}

#[test]
fn a_branch_and_a_guard_of_ones_own_are_compiled() {
    let program = save(
        ".mlir",
        "func.func @main() {
           %zero = arith.constant 0 : i32
           %one = arith.constant 1 : i32
           %two = arith.constant 2 : i32
           %five = arith.constant 5 : i32
           cf.br ^body(%zero : i32)
         ^body(%i: i32):
           flow.below %i, %two : i32
           vector.print %i : i32
           %next = arith.addi %i, %one : i32
           flow.compare %next, %five : i32, ^body(%next : i32), ^end
         ^end:
           return
         }",
    );
    assert!(with_flow().output("opt --canonicalize", &program).contains(": i32, ^bb1(%1 : i32), ^bb2\n"));
    for options in ["-O0", "-O2"] {
        let outcome = with_flow().run(options, &program);
        assert_eq!((outcome.code, &*outcome.stdout), (101, "0\n1\n"), "{outcome:?}");
    }
}

#[test]
fn a_branch_must_pass_what_its_successors_take() {
    let program = save(
        ".mlir",
        r#"func.func @f(%x: i32) {
             // expected-error @below {{branch has 0 operands for successor #0, but target block has 1}}
             flow.compare %x, %x : i32, ^end, ^end(%x : i32)
           ^end(%y: i32):
             return
           }
           // -----
           func.func @f(%x: i32) {
             // expected-error @below {{has 2 operands, which do not fit (lhs, rhs, if_less..., if_not...)}}
             "flow.compare"(%x, %x)[^end, ^end] {operandSegmentSizes = array<i64: 1, 1, 0, 0>} : (i32, i32) -> ()
           ^end:
             return
           }"#,
    );
    with_flow().output("opt --split-input-file --verify-diagnostics", &program);
}

#[test]
fn a_pass_that_breaks_the_ir_is_named_with_a_reproducer() {
    let lathe = Harness::new(Driver::new(Registry::default().with_lowering(BREAK)));
    let program =
        save(".mlir", "func.func @main() { %unused = arith.constant 1 : i32 call @main() : () -> () return }");
    let complaint = |command, file| {
        let run = lathe.command(command, file);
        assert_eq!(run.code, 70);
        String::from_utf8(run.stderr).unwrap()
    };
    assert!(complaint("build --emit asm", &program).contains("in `drop-return`, on function `"));
    let first = complaint("opt --passes canonicalize,drop-return,cse", &program);
    assert!(first.contains("in `drop-return`") && first.contains("block with no terminator"), "{first}");
    let reproducer = &first[first.find("// To reproduce, give this to `opt --passes 'drop-return'`").unwrap()..];
    let reproducer = &reproducer[..=reproducer.rfind('}').unwrap()];
    assert!(!reproducer.contains("arith.constant"), "it is what `canonicalize` left:\n{reproducer}");
    assert!(complaint("opt --passes drop-return", &save(".mlir", reproducer)).contains("block with no terminator"));
}

#[test]
fn every_op_survives_both_forms_of_text() {
    let (lathe, file) = (Harness::default(), "cases/dialects/every_op.mlir");
    let printed = lathe.output("opt", file);
    for op in Registry::default().dialects().iter().flat_map(|dialect| dialect.ops) {
        assert!(printed.contains(op.name), "{file} lacks `{}`", op.name);
    }
    for file in [files("programs/mlir", "mlir"), vec![file.into()]].concat() {
        let printed = lathe.output("opt", &file);
        assert_eq!(lathe.output("opt", save(".mlir", &printed)), printed);
        assert_eq!(lathe.output("opt", save(".mlir", &lathe.output("opt --generic", &file))), printed);
    }
}

/// `INSTA_UPDATE=always` writes the page.
#[test]
fn the_reference_is_current() {
    const PAGE: &str = "../docs/dialects.md";
    const MARK: &str = "<!-- The rest is what `lathe opt --list-dialects` prints. -->\n\n";
    let page = std::fs::read_to_string(PAGE).unwrap();
    let current =
        format!("{}{MARK}{}", page.split(MARK).next().unwrap(), Harness::default().output("opt --list-dialects", "-"));
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "{PAGE} is out of date; run this test with INSTA_UPDATE=always");
}

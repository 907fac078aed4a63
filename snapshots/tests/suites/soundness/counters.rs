//! Each way in which `loop-to-cfg` finds the end of a `loop.for` is right for all counters of 8 bits.
//!
//! The program compares each loop with one that counts in 32 bits, where nothing wraps.

use std::fmt::Write;

use lathe_snapshots::Harness;

/// Constants for the step and the end, on which the choice of the exit test depends.
const STEPS: [u8; 6] = [1, 2, 3, 127, 128, 255];
const ENDS: [u8; 8] = [0, 1, 2, 126, 127, 128, 254, 255];

#[test]
fn counters_of_8_bits_stop_where_they_should() {
    let (lathe, folder) = (Harness::default(), tempfile::tempdir().unwrap());
    let (source, lowered) = (folder.path().join("source.mlir"), folder.path().join("lowered.mlir"));
    let by_constants =
        STEPS.into_iter().flat_map(|step| ENDS.map(Some).into_iter().chain([None]).map(move |to| (Some(step), to)));
    let on_host: Vec<_> = by_constants.chain([(None, None)]).collect();
    let counting_down = STEPS.map(|step| (Some(step), None));
    for (target, loops) in [("", &on_host[..]), ("--target thumbv8.1m.main-none-eabi --cpu cortex-m55", &counting_down)]
    {
        std::fs::write(&source, program(loops)).unwrap();
        std::fs::write(&lowered, lathe.output(&format!("opt --passes loop-to-cfg {target}"), &source)).unwrap();
        let outcome = lathe.run("-O0", &lowered);
        assert_eq!((outcome.panic, outcome.stdout), (None, format!("{}\n", 8 * loops.len())));
    }
}

/// Checks loops with each test and each step and end, where `None` takes all values. Prints how many kinds that were.
fn program(loops: &[(Option<u8>, Option<u8>)]) -> String {
    let (mut text, mut calls, mut count) = (String::new(), String::new(), 0);
    for test in ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
        let extend = if test.starts_with('s') { "extsi" } else { "extui" };
        let advance = if test.contains('l') { "addi" } else { "subi" };
        for &(step, to) in loops {
            let each = |name: &str, constant: Option<u8>, first: &str| match constant {
                Some(value) => format!("%{name} = arith.constant {value} : i8\n loop.block {{"),
                None => format!(
                    "loop.for %{name}32 = {first} ult %all step %one : i32 {{\n %{name} = arith.trunci %{name}32 : i32 to i8"
                ),
            };
            let (froms, tos, steps) =
                (each("from", None, "%zero"), each("to", to, "%zero"), each("step", step, "%one"));
            write!(
                text,
                r#"func.func private @check{count}() {{
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %all = arith.constant 256 : i32
  {froms}
  {tos}
  {steps}
    %found = loop.for %i = %from {test} %to step %step : i8 carry(%sum = %zero : i32) {{
      %wide = arith.{extend} %i : i8 to i32
      %term = arith.addi %wide, %all : i32
      %more = arith.addi %sum, %term : i32
      %huge = arith.constant 200000 : i32
      check.bounds %more < %huge : i32 at "endless:{count}:1"
      loop.yield %more : i32
    }}
    %first = arith.{extend} %from : i8 to i32
    %last = arith.{extend} %to : i8 to i32
    %stride = arith.extui %step : i8 to i32
    %expected = loop.while carry(%i = %first : i32, %sum = %zero : i32) -> i32 {{
      %runs = arith.cmpi s{order}, %i, %last : i32
      loop.if %runs {{}} else {{ loop.break 0 %sum : i32 }}
      %term = arith.addi %i, %all : i32
      %more = arith.addi %sum, %term : i32
      %next = arith.{advance} %i, %stride : i32
      loop.yield %next, %more : i32, i32
    }}
    %agree = arith.cmpi eq, %found, %expected : i32
    check.assert %agree, "from {{}} {test} {{}} step {{}}"(%from, %to, %step : i8, i8, i8) as assert at "wrong:{count}:1"
  }}}}}}
  return
}}
"#,
                order = &test[1..]
            )
            .unwrap();
            writeln!(calls, "  func.call @check{count}() : () -> ()").unwrap();
            count += 1;
        }
    }
    format!(
        "{text}func.func @main() {{\n{calls}  %count = arith.constant {count} : i32\n  vector.print %count : i32\n  return\n}}\n"
    )
}

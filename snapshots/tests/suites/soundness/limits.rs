//! The tests, cuts and trip counts that the passes emit are right for all operands of 8 bits.
//!
//! After the passes have run, each guard that is left becomes a call that notes a failure and goes on. So one program
//! tries every start and end, and must note the same failures, and visit the same counters, as without the passes.

use std::fmt::Write;

use lathe_snapshots::Harness;

/// Loops over `i`, from `from` to `to` by `step`. `BODY` stands for the work, and `ENDS` guards those that may not end.
const LOOPS: [&str; 7] = [
    "for i in from..to { BODY }",
    "for i in (from..=to).rev() { BODY }",
    "for i in (from..to).step_by(step as u8 as usize) { BODY }",
    "let mut i = from; if ENDS(i < to, +step) { while i < to { BODY i = i.wrapping_add(step); } }",
    "let mut i = from; if ENDS(i >= to, -step) { while i >= to { BODY i = i.wrapping_sub(step); } }",
    "let mut i = from; if ENDS(i != to, +3) { while i != to { BODY i = i.wrapping_add(3); } }",
    "let mut i = from; if ENDS(i != to, -1) { while i != to { BODY i = i.wrapping_sub(1); } }",
];

/// One is hoisted, one is split at both ends, and one has no check but borders.
const BODIES: [&str; 3] = [
    "sum = mix(sum, i); let _ = a[i.wrapping_mul(2).wrapping_sub(1) as usize];",
    "sum = mix(sum, i); if sum % 4 != 0 { let _ = a[(i as isize - 3) as usize]; }",
    "sum = mix(sum, i.wrapping_sub(2).max(from).min(a.len() as T));",
];

const PIPELINES: [&str; 2] = [
    "simplify,count-loops,eliminate-range-checks,simplify,split-borders",
    "simplify,loop-to-cfg,rotate-loops,eliminate-range-checks",
];

/// Counts failed checks in a global, which `failures` reads.
const NOTES: &str = r#"
  func.func @note(%index: i64, %len: i64) {
    %at = mem.global "failures" 8 align 8
    %zero = arith.constant 0 : i64
    %fails = arith.cmpi uge, %index, %len : i64
    %one = arith.extui %fails : i1 to i64
    %before = mem.load %at[%zero : i64] : i64
    %after = arith.addi %before, %one : i64
    mem.store %after, %at[%zero : i64] : i64
    return
  }
  func.func @failures() -> i64 {
    %at = mem.global "failures" 8 align 8
    %zero = arith.constant 0 : i64
    %count = mem.load %at[%zero : i64] : i64
    return %count : i64
  }
}
"#;

#[test]
fn limits_of_8_bits_are_exact() {
    let (lathe, folder) = (Harness::default(), tempfile::tempdir().unwrap());
    let (source, ir) = (folder.path().join("limits.rs"), folder.path().join("limits.mlir"));
    std::fs::write(&source, program()).unwrap();
    std::fs::write(&ir, lathe.output("build --emit loop", &source)).unwrap();
    let run = |passes: &str| {
        let (path, text) = (folder.path().join("noting.mlir"), lathe.output(&format!("opt --passes {passes}"), &ir));
        std::fs::write(&path, noting(&text)).unwrap();
        (text.matches("lathe.fallback").count(), lathe.output("run -O0", &path))
    };
    let (_, expected) = run("simplify");
    assert_eq!(expected.lines().count(), 2 * LOOPS.len() * BODIES.len());
    for passes in PIPELINES {
        let (fallbacks, found) = run(passes);
        assert!(fallbacks >= 2 * LOOPS.len(), "`{passes}` copied only {fallbacks} loops");
        assert_eq!(found, expected, "after `{passes}`");
    }
}

fn noting(ir: &str) -> String {
    let line = |line: &str| match line.trim().strip_prefix("check.bounds ").and_then(|rest| rest.split_once(" :")) {
        Some((operands, _)) => format!("func.call @note({}) : (i64, i64) -> ()\n", operands.replace(" <", ",")),
        None => line.replace("call @rs.failures(", "call @failures(") + "\n",
    };
    ir.trim_end().strip_suffix('}').unwrap().lines().map(line).chain([NOTES.to_owned()]).collect()
}

fn program() -> String {
    // A long run takes every start, and a quick one every 15th, which has both ends of the type.
    let spacing = if std::env::var_os("LATHE_FUNCTIONS").is_some() { 1 } else { 15 };
    let (mut functions, mut calls) = (String::new(), String::new());
    let cases =
        ["u8", "i8"].into_iter().flat_map(|ty| LOOPS.into_iter().flat_map(move |it| BODIES.map(|body| (ty, it, body))));
    for (number, (ty, shape, body)) in cases.enumerate() {
        let mut text = shape.replace("BODY", &body.replace("as T", &format!("as {ty}")));
        if let Some((before, (question, after))) =
            text.split_once("ENDS(").and_then(|(a, b)| Some((a, b.split_once(')')?)))
        {
            let (test, step) = question.split_once(", ").unwrap();
            let advance = if step.starts_with('+') { "add" } else { "sub" };
            text = format!(
                "{before}{{ let mut i = from; (0..257).any(|_| {{ let ends = !({test}); i = i.wrapping_{advance}({}); ends }}) }}{after}",
                &step[1..]
            );
        }
        let steps = if shape.contains("step") { "[1u8, 2, 7, 127, 128, 255]" } else { "[1u8]" };
        writeln!(
            functions,
            "#[inline(never)] fn case{number}(from: {ty}, to: {ty}, step: {ty}, a: &[u8]) -> u32 {{
                 let mut sum = 0; {} sum }}",
            text.replace("mix(", &format!("mix_{ty}("))
        )
        .unwrap();
        writeln!(
            calls,
            "let mut all = 0u32;
             for from in (0..=255u8).step_by({spacing}) {{ for to in 0..=255u8 {{ for step in {steps} {{
                 for len in [to as usize, (2 * to as usize).saturating_sub(3), (to as usize).saturating_sub(4)] {{
                     all = all.rotate_left(1) ^ case{number}(from as {ty}, to as {ty}, step as {ty}, &buffer[..len]);
             }} }} }} }}
             println!(\"{number} {{all}} {{}}\", failures());"
        )
        .unwrap();
    }
    format!(
        "#[inline(never)] fn failures() -> u64 {{ std::hint::black_box(0) }}
         fn mix_u8(sum: u32, i: u8) -> u32 {{ sum.wrapping_mul(31).wrapping_add(i as u32 + 1) }}
         fn mix_i8(sum: u32, i: i8) -> u32 {{ mix_u8(sum, i as u8) }}
         {functions} fn main() {{ let buffer = [0u8; 512]; {calls} }}"
    )
}

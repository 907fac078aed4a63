//! Loops whose machine code must have a certain shape. The programs are also run, with all the others.

use std::path::Path;
use std::process::Command;

use lathe_snapshots::{Harness, Outcome, save};

const CORTEX_M55: &str = "--target thumbv8.1m.main-none-eabi --cpu cortex-m55";
const HARDWARE_LOOPS: &str = "programs/shapes/hardware_loops.rs";

/// The name and the instructions of each function in `assembly`.
fn functions(assembly: &str) -> Vec<(&str, Vec<String>)> {
    let mut functions: Vec<(_, Vec<_>)> = Vec::new();
    for line in assembly.lines().filter(|line| !line.trim_start().starts_with(['.', '@'])) {
        match (line.strip_suffix(':'), functions.last_mut()) {
            (Some(name), _) => functions.push((name, Vec::new())),
            (None, Some((_, instructions))) if !line.is_empty() => instructions.push(line.trim().replace('\t', " ")),
            _ => {}
        }
    }
    functions
}

#[test]
fn counted_loops_are_hardware_loops_on_cortex_m55() {
    let assembly = Harness::default().output(&format!("build --emit asm {CORTEX_M55} -o -"), HARDWARE_LOOPS);
    let mut summary = String::new();
    for (name, instructions) in
        functions(&assembly).iter().filter(|(name, _)| name.starts_with("rs.") && name.contains("_by_"))
    {
        let has_hardware_loop = instructions.iter().any(|it| it.starts_with("le ") || it.starts_with("letp "));
        // What is left of a function whose early returns went in front of it has the loop.
        if !assembly.contains(&format!("\n{name}.rest:")) {
            summary += &format!(
                "{}: {}\n",
                name.trim_end_matches(".rest"),
                if has_hardware_loop { "hardware loop" } else { "NONE" }
            );
        }
    }
    insta::assert_snapshot!(summary);
    assert_eq!(summary.matches("hardware loop").count(), 20);
}

/// qemu-user 7.2 cannot start a Cortex-M, so what Lathe makes for one runs on ARMv7, whose pointers are as wide.
#[test]
fn loops_for_cortex_m55_do_what_rustcs_do() {
    let lathe = Harness::default();
    let file = save(".mlir", &lathe.output(&format!("build --emit optimized {CORTEX_M55} -o -"), HARDWARE_LOOPS));
    let expected = Outcome::under_rustc(Path::new(HARDWARE_LOOPS), &[]);
    assert_eq!(lathe.run("--target armv7 -O0", &file).agrees_with(&expected), Ok(()));
}

#[test]
fn an_early_return_saves_no_registers_on_armv7() {
    let assembly = Harness::default().output("build --emit asm --target armv7 -o -", "programs/shapes/utf8_walk.rs");
    let on_the_way = functions(&assembly).into_iter().filter(|(name, _)| ["advance", "rs.advance"].contains(name));
    let listing: String =
        on_the_way.map(|(name, instructions)| format!("{name}:\n  {}\n", instructions.join("\n  "))).collect();
    insta::assert_snapshot!(listing);
    assert!(listing.contains("bx") && !listing.contains("push") && !listing.contains("sp"));
}

#[test]
fn an_unswitched_cfg_passes_llvms_verifiers() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for level in ["-O0", "-O2"] {
        let command = format!("build --emit llvm-ir --target x86_64 {level} -o -");
        std::fs::write(&file, Harness::default().output(&command, "cases/rotation/unswitched.mlir")).unwrap();
        // `llc` verifies its input too.
        let mut llc = Command::new(Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin/llc"));
        let ran = llc.args([level, "-verify-machineinstrs", "-o", "-"]).arg(file.path()).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}

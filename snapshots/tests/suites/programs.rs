//! Programs must do under Lathe what they do under rustc. A new case is a new file in `programs/` or `rejected/`.
//!
//! A program may have these comment lines:
//! - `// also: --overflow-checks` compares it with overflow checks too;
//! - `// depends on: the target`, for the width of `usize` or the last bit from libm. On ARM it is then compared with
//!   Lathe's own `-O0`, as all of `programs/edges` is on ARMv7.

use std::path::{Path, PathBuf};

use lathe_snapshots::{Harness, Outcome, assert_all, directives, files, rustc, save};

/// Those without a `main` are modules of others.
fn rust_programs(folder: &str) -> Vec<PathBuf> {
    let has_main = |file: &PathBuf| std::fs::read_to_string(file).is_ok_and(|text| text.contains("fn main("));
    files(folder, "rs").into_iter().filter(has_main).collect()
}

fn agrees(options: &str, file: &Path, expected: &Outcome) -> Result<(), String> {
    Harness::default()
        .run(options, file)
        .agrees_with(expected)
        .map_err(|difference| format!("with `{options}`:{difference}"))
}

#[test]
fn programs_agree_with_rustc_on_every_target() {
    assert_all(&rust_programs("programs"), |file| {
        let expected = Outcome::under_rustc(file, &[]);
        agrees("-O2", file, &expected)?;
        agrees("-O0", file, &expected)?;
        if file.starts_with("programs/transforms") {
            agrees("--cpu native", file, &expected)?;
        }
        for target in ["aarch64", "armv7"] {
            let options = format!("--target {target}");
            if !directives(file, "depends on").is_empty() || target == "armv7" && file.starts_with("programs/edges") {
                let unoptimized = Harness::default().run(&format!("{options} -O0"), file);
                assert!(matches!(unoptimized.code, 0 | 101), "{}: {unoptimized:?}", file.display());
                agrees(&options, file, &unoptimized)?;
            } else {
                agrees(&options, file, &expected)?;
            }
        }
        if directives(file, "also").iter().any(|option| option == "--overflow-checks") {
            agrees("--overflow-checks", file, &Outcome::under_rustc(file, &["-Coverflow-checks=on"]))?;
        }
        Ok(())
    });
}

#[test]
fn kernels_agree_with_rustc() {
    let kernels = [rust_programs("../benches/kernels"), rust_programs("../benches/more-kernels")].concat();
    assert_all(&kernels, |file| agrees("", file, &Outcome::under_rustc(file, &[])));
}

#[test]
fn what_rustc_rejects_is_rejected_on_the_same_line() {
    assert_all(&files("rejected", "rs"), |file| {
        let folder = tempfile::tempdir().unwrap();
        let judged =
            rustc(file).args(["--error-format=short", "--emit=obj", "--out-dir"]).arg(folder.path()).output().unwrap();
        let complaint = String::from_utf8_lossy(&judged.stderr);
        let expected: u64 = complaint.split(':').nth(1).and_then(|line| line.parse().ok()).ok_or("rustc accepts it")?;
        let checked = Harness::default().command("check --message-format json", file);
        let errors = String::from_utf8_lossy(&checked.stderr);
        let first: serde_json::Value = serde_json::from_str(errors.lines().next().ok_or("Lathe accepts it")?).unwrap();
        if checked.code == 1 && first["labels"][0]["line"] == expected {
            Ok(())
        } else {
            Err(format!("{complaint}{}", first["rendered"]))
        }
    });
}

#[test]
fn mlir_programs_print_their_stdout_files() {
    assert_all(&files("programs", "stdout"), |stdout| {
        let expected = std::fs::read_to_string(stdout).unwrap();
        ["-O2", "-O0 --check-memrefs", "--target aarch64 --check-memrefs", "--target armv7"].into_iter().try_for_each(
            |options| {
                let outcome = Harness::default().run(options, stdout.with_extension("mlir"));
                let ends_well = outcome.code == 0 || outcome.code == 101 && outcome.place.is_some();
                if ends_well && outcome.stdout == expected {
                    Ok(())
                } else {
                    Err(format!("with `{options}`: {outcome:?}"))
                }
            },
        )
    });
}

#[test]
fn printed_ir_runs_as_its_source_does() {
    let lathe = Harness::default();
    let sample: Vec<_> = rust_programs("programs")
        .into_iter()
        .step_by(4)
        .chain(["programs/language/strings_and_tables.rs".into()])
        .chain(files("programs/mlir", "mlir").into_iter().step_by(2))
        .collect();
    assert_all(&sample, |file| {
        let (expected, folder) = (lathe.run("", file), tempfile::tempdir().unwrap());
        let save = |name: &str, text: String| {
            let path = folder.path().join(name).with_extension("mlir");
            std::fs::write(&path, text).unwrap();
            path
        };
        let mut printed = ["loop", "cfg", "optimized", "llvm-dialect"]
            .map(|stage| save(stage, lathe.output(&format!("build --emit {stage}"), file)))
            .to_vec();
        printed.push(save(
            "opt",
            lathe.output("opt --generic --passes loop-to-cfg,rotate-loops,eliminate-range-checks", &printed[0]),
        ));
        printed.iter().try_for_each(|path| {
            agrees("", path, &expected).map_err(|difference| format!("{} {difference}", path.display()))
        })
    });
}

#[test]
fn upstream_mlir_accepts_the_llvm_dialect() {
    let sample: Vec<_> = rust_programs("programs/missed").into_iter().step_by(3).collect();
    assert_all(&sample, |file| {
        let printed = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&printed, Harness::default().output("build --emit llvm-dialect", file)).unwrap();
        let tool = Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin/mlir-opt");
        let judged = std::process::Command::new(tool).arg(printed.path()).output().expect("mlir-22-tools is installed");
        if judged.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&judged.stderr).into_owned()) }
    });
}

#[test]
fn a_comparison_in_a_guard_is_no_bracket() {
    let guards = "  check.bounds %i < %n : i64 at \"a.rs:1:1\"\n".repeat(lathe_compiler::MAX_NESTING + 1);
    let file = save(".mlir", &format!("func.func @f(%i: i64, %n: i64) {{\n{guards}  return\n}}\n"));
    assert_eq!(
        Harness::default().output("opt", &file).matches("check.bounds").count(),
        lathe_compiler::MAX_NESTING + 1
    );
}

//! How fast code runs that Lathe gets as LLVM IR or as upstream MLIR: `cargo bench --bench existing [-- PART...]`.
//!
//! The parts are `crates` and `memrefs`. Times are CPU times, and programs must print what their peers print.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use lathe_benches::{geometric_mean, is_picked, lathe, llvm_tool, measure};

const RUNS: usize = 5;

fn main() {
    let (lathe, folder) = (lathe(), tempfile::tempdir().unwrap());
    std::env::set_current_dir(&folder).unwrap();
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("existing");
    if is_picked("crates") {
        crates(&lathe, &inputs.join("crates"), folder.path());
    }
    if is_picked("memrefs") {
        memrefs(&lathe, &inputs);
    }
}

/// The best time of each program, in interleaved runs.
fn race<const N: usize>(programs: [&str; N], argument: &str) -> [f64; N] {
    let command = |program: &str| {
        let mut command = Command::new(Path::new(".").join(program));
        command.arg(argument);
        command
    };
    let outputs = programs.map(|program| command(program).output().unwrap().stdout);
    assert!(outputs.iter().all(|output| *output == outputs[0] && !output.is_empty()), "{argument}: the outputs differ");
    let rounds: Vec<_> = (0..RUNS).map(|_| programs.map(|program| measure(&mut command(program)).cpu)).collect();
    std::array::from_fn(|at| rounds.iter().map(|round| round[at]).min().as_ref().map_or(0.0, Duration::as_secs_f64))
}

fn crates(lathe: &Path, project: &Path, folder: &Path) {
    let cargo = |command| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([command, "--example=crates", "--release", "--locked", "--quiet", "--target-dir"])
            .arg(folder)
            .current_dir(project);
        cargo
    };
    measure(&mut cargo("build"));
    std::fs::copy("release/examples/crates", "from-rustc").unwrap();
    let emit = format!("--emit=llvm-bc={}", folder.join("crates.bc").display());
    measure(cargo("rustc").args(["--", "-Cno-prepopulate-passes", &emit]));
    let build = measure(Command::new(lathe).args(["build", "--no-cache", "crates.bc", "-o", "from-lathe"]));

    println!("{:<24}{:>10}{:>10}{:>10}", "", "rustc, s", "Lathe, s", "speed-up");
    let names = String::from_utf8(Command::new("./from-rustc").output().unwrap().stdout).unwrap();
    let speed_up = |name| {
        let [rustc, lathe] = race(["from-rustc", "from-lathe"], name);
        println!("{name:<24}{rustc:>10.3}{lathe:>10.3}{:>10.2}", rustc / lathe);
        rustc / lathe
    };
    println!("{:<44}{:>10.2}", "geometric mean", geometric_mean(&names.lines().map(speed_up).collect::<Vec<_>>()));
    println!("Lathe compiled the program in {:.1} s\n", build.cpu.as_secs_f64());
}

fn memrefs(lathe: &Path, inputs: &Path) {
    const LOWERING: &str = "--convert-linalg-to-loops --lower-affine --convert-scf-to-cf --convert-to-llvm \
        --reconcile-unrealized-casts -o low.mlir";
    println!("{:<24}{:>12}{:>10}{:>10}{:>20}", "", "upstream, s", "Lathe, s", "speed-up", "--check-memrefs, s");
    for name in ["convolution", "matmul", "stencil"] {
        let source = inputs.join(name).with_extension("mlir");
        measure(llvm_tool("mlir-opt").arg(&source).args(LOWERING.split_whitespace()));
        measure(llvm_tool("mlir-translate").args(["--mlir-to-llvmir", "low.mlir", "-o", "low.ll"]));
        measure(llvm_tool("clang").args(["-O3", "-march=native", "-w", "low.ll", "-o", "upstream"]));
        for (program, flags) in [("plain", &[][..]), ("checked", &["--check-memrefs"])] {
            measure(
                Command::new(lathe)
                    .args(["build", "--no-cache", "--cpu=native", "-o", program])
                    .args(flags)
                    .arg(&source),
            );
        }
        let [upstream, plain, checked] = race(["upstream", "plain", "checked"], name);
        println!("{name:<24}{upstream:>12.3}{plain:>10.3}{:>10.2}{checked:>20.3}", upstream / plain);
    }
}

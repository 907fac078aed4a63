//! The speed of generated code, beside rustc's and beside rustc's without bounds checks.
//!
//! `cargo bench --bench programs -- [--native] [--overflow-checks] [--llvm-ir] [--chart] [PART]`, where a part is a
//! folder of [`PARTS`]. `--chart` draws the kernels in `docs/speed.svg`.
//! With `--llvm-ir`, Lathe gets rustc's unoptimised LLVM IR and not the source.

use std::path::{Path, PathBuf};
use std::process::Command;

use lathe_benches::chart::chart;
use lathe_benches::{best_of, geometric_mean, is_picked, lathe, llvm_tool, measure, sources};

/// Each folder of programs, with the values that `SIZE` takes in them.
const PARTS: [(&str, &[usize]); 5] = [
    ("kernels", &[]),
    ("more-kernels", &[]),
    ("constructs", &[]),
    ("failed-tests", &[]),
    ("sizes", &[4, 8, 16, 50, 256, 1024]),
];
const RUNS: usize = 3;

struct Builder {
    lathe: PathBuf,
    folder: tempfile::TempDir,
    is_native: bool,
    checks_overflow: bool,
    reads_llvm_ir: bool,
}

fn main() {
    let has = |flag: &str| std::env::args().any(|word| word == flag);
    let folder = tempfile::tempdir().expect("a temporary folder");
    let builder = Builder {
        lathe: lathe(),
        folder,
        is_native: has("--native"),
        checks_overflow: has("--overflow-checks"),
        reads_llvm_ir: has("--llvm-ir"),
    };
    for (part, sizes) in PARTS.into_iter().filter(|part| is_picked(part.0)) {
        println!("\n{part:<24} {:>9} {:>9} {:>9}", "rustc ms", "unchecked", "Lathe");
        let (mut speed_ups, mut bars) = ([Vec::new(), Vec::new()], Vec::new());
        for (name, source) in sources(part).into_iter().flat_map(|source| builder.at_sizes(source, sizes)) {
            let programs = [builder.rustc(&source), builder.unchecked(&source), builder.lathe(&source)];
            let outputs = programs.each_ref().map(|program| Command::new(program).output().expect("it starts").stdout);
            assert!(outputs.iter().all(|output| *output == outputs[0]), "the builds of {name} print different things");
            let [rustc, unchecked, ours] = programs.map(|it| best_of(RUNS, |_| measure(&mut Command::new(&it)).cpu));
            let ratios = [unchecked, ours].map(|time| rustc.div_duration_f64(time));
            println!("{name:<24} {:>9} {:>9.2} {:>9.2}", rustc.as_millis(), ratios[0], ratios[1]);
            speed_ups.iter_mut().zip(ratios).for_each(|(all, ratio)| all.push(ratio));
            bars.push((name, ratios[1]));
        }
        if part == "kernels" && has("--chart") {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/speed.svg");
            std::fs::write(path, chart("Speed-up over rustc -O3", bars)).expect("the chart can be written");
        }
        let [unchecked, ours] = speed_ups.map(|ratios| geometric_mean(&ratios));
        println!("{:<34} {unchecked:>9.2} {ours:>9.2}", "geometric mean");
    }
}

impl Builder {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The program with its name, or a copy for each size.
    fn at_sizes(&self, source: PathBuf, sizes: &[usize]) -> Vec<(String, PathBuf)> {
        let name = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let text = std::fs::read_to_string(&source).expect("the program can be read");
        let sized = |size| {
            let path = self.path(&format!("{name}_{size}.rs"));
            let text = text.replace("const SIZE: usize = 50;", &format!("const SIZE: usize = {size};"));
            std::fs::write(&path, text).expect("the copy can be written");
            (format!("{name} {size}"), path)
        };
        if sizes.is_empty() { vec![(name, source)] } else { sizes.iter().map(sized).collect() }
    }

    fn rustc_command(&self, source: &Path, output: &Path) -> Command {
        let mut command = Command::new("rustc");
        command.args(["--edition=2024", "-Awarnings", "-Copt-level=3", "-Ccodegen-units=1", "-Cpanic=abort"]);
        command.args(self.is_native.then_some("-Ctarget-cpu=native"));
        command.args(self.checks_overflow.then_some("-Coverflow-checks=on")).arg(source).arg("-o").arg(output);
        command
    }

    fn rustc(&self, source: &Path) -> PathBuf {
        measure(&mut self.rustc_command(source, &self.path("rustc")));
        self.path("rustc")
    }

    fn lathe(&self, source: &Path) -> PathBuf {
        let mut command = Command::new(&self.lathe);
        command.args(["build", "--no-cache"]).args(self.is_native.then_some("--cpu=native"));
        if self.reads_llvm_ir {
            measure(command.arg(self.llvm_ir(source)).args(["--emit", "obj", "-o"]).arg(self.path("lathe.o")));
            return self.link(&self.path("lathe.o"), "lathe");
        }
        command.args(self.checks_overflow.then_some("--overflow-checks"));
        measure(command.arg(source).arg("-o").arg(self.path("lathe")));
        self.path("lathe")
    }

    /// Without the call that reports it, a failed check leads to `unreachable`, and LLVM drops the check.
    fn unchecked(&self, source: &Path) -> PathBuf {
        let (ir, optimized, object) = (self.llvm_ir(source), self.path("u.bc"), self.path("u.o"));
        let reports = |line: &str| {
            line.contains("call ") && ["panic_bounds_check", "slice_index_fail"].iter().any(|it| line.contains(it))
        };
        let text = std::fs::read_to_string(&ir).expect("rustc has written it");
        std::fs::write(&ir, text.lines().filter(|line| !reports(line)).collect::<Vec<_>>().join("\n"))
            .expect("it can be rewritten");
        measure(llvm_tool("opt").arg("-O3").arg(&ir).arg("-o").arg(&optimized));
        measure(
            llvm_tool("llc")
                .args(["-O3", "-relocation-model=pic", "-filetype=obj"])
                .arg(&optimized)
                .arg("-o")
                .arg(&object),
        );
        self.link(&object, "unchecked")
    }

    fn llvm_ir(&self, source: &Path) -> PathBuf {
        measure(self.rustc_command(source, &self.path("u.ll")).args(["-Cno-prepopulate-passes", "--emit=llvm-ir"]));
        self.path("u.ll")
    }

    /// rustc knows how to link its standard library.
    fn link(&self, object: &Path, name: &str) -> PathBuf {
        let (empty, program) = (self.path("empty.rs"), self.path(name));
        std::fs::write(&empty, "#![no_main]").expect("it can be written");
        measure(self.rustc_command(&empty, &program).arg(format!("-Clink-arg={}", object.display())));
        program
    }
}

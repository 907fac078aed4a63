//! What the benchmarks share: the compiler under test, the kernels, and measuring a command.

pub mod chart;
pub mod generate;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// Builds `lathe` in release mode, and returns its path. `LATHE=PATH` names another build instead.
pub fn lathe() -> PathBuf {
    if let Some(path) = std::env::var_os("LATHE") {
        return std::path::absolute(path).expect("`LATHE` is a path");
    }
    let built = Command::new(env!("CARGO")).args(["build", "--release", "--quiet", "--package=lathe"]).status();
    assert!(built.is_ok_and(|status| status.success()), "lathe does not build");
    // A benchmark is `release/deps/NAME`.
    let benchmark = std::env::current_exe().expect("the benchmark has a path");
    benchmark.ancestors().nth(2).expect("the benchmark is in the target folder").join("lathe")
}

/// A program from the LLVM that Lathe is built with, such as `mlir-opt`.
pub fn llvm_tool(name: &str) -> Command {
    Command::new(Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin").join(name))
}

/// The programs in a folder of the benchmarks and below it, in order.
pub fn sources(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().expect("the programs are there");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { sources(path) } else { vec![path] }).collect()
}

/// Whether the command line picks the part `name`: it names that part, or none.
pub fn is_picked(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    words.is_empty() || words.iter().any(|word| name.starts_with(word))
}

/// What one run of a command took.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall: Duration,
    /// User and system time, of all threads and of the children that it waited for.
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// Runs a command that must succeed, and drops its standard output.
pub fn measure(command: &mut Command) -> Cost {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let finished = child.wait4().expect("the child can be waited for");
    assert!(finished.status.success(), "{command:?} failed");
    Cost {
        wall: started.elapsed(),
        cpu: finished.rusage.utime + finished.rusage.stime,
        peak_bytes: finished.rusage.maxrss,
    }
}

/// The shortest of `runs` times. Noise only ever adds.
pub fn best_of(runs: usize, run: impl FnMut(usize) -> Duration) -> Duration {
    (0..runs).map(run).min().expect("there is at least one run")
}

/// The geometric mean of some ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

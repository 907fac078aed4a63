//! Random functions must behave the same however they are compiled.
//!
//! A function depends on its seed alone. `LATHE_FUNCTIONS=20000` sets how many each test makes, `LATHE_SEED` the first
//! seed, and `LATHE_TARGET=aarch64` or `armv7` runs them under qemu. With `--nocapture`, a test prints how often each
//! transform fired. A function that fails is saved in `target/tmp/soundness`.
//!
//! LLVM's passes take most of the time. With `LATHE_THOROUGH_EVERY=10`, nine nests in ten go through Lathe's alone.

mod cfgs;
mod counters;
mod dense_nests;
mod idioms;
mod limits;
mod nests;
mod runner;
mod wild_nests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

/// How many functions are compiled together.
const PER_PROGRAM: u64 = 50;

/// What came of some functions.
#[derive(Default)]
struct Report {
    counts: BTreeMap<String, usize>,
    faults: Vec<String>,
}

impl Report {
    fn count(&mut self, what: impl Into<String>, times: usize) {
        *self.counts.entry(what.into()).or_default() += times;
    }

    /// Records a fault, and saves a program that shows it.
    fn fault(&mut self, file: &str, program: &str, what: &str) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("soundness").join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, program).unwrap();
        eprintln!("{}: {what}", path.display());
        self.faults.push(file.to_owned());
    }

    fn merge(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(what, times)| self.count(what, times));
        self.faults.extend(other.faults);
        self
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// Gives `check` the seeds of one program after another. Fails on a fault, or if the quick run lacks something `expected`.
fn check_all(name: &str, quick_count: u64, expected: &[&str], check: impl Fn(Range<u64>) -> Report + Sync) {
    let (first, count) = (setting("LATHE_SEED").unwrap_or(0), setting("LATHE_FUNCTIONS").unwrap_or(quick_count));
    let programs: Vec<_> = (first..first + count).step_by(PER_PROGRAM as usize).collect();
    let reports = programs.into_par_iter().map(|start| check(start..(start + PER_PROGRAM).min(first + count)));
    let report = reports.reduce(Report::default, Report::merge);
    println!("{name}: {count} functions");
    report.counts.iter().for_each(|(what, times)| println!("{times:>9}  {what}"));
    assert!(report.faults.is_empty(), "{} functions fail: {}", report.faults.len(), report.faults.join(", "));
    for what in expected.iter().filter(|_| (first, count) == (0, quick_count)) {
        assert!(report.counts.get(*what).is_some_and(|&times| times > 0), "the functions never led to `{what}`");
    }
}

/// Random choices among pieces of text.
struct Dice(fastrand::Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

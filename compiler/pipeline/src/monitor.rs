//! Counts what a build does, for progress and timings.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

/// The parts of a build that are timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Outline,
    Cache,
    Check,
    Lower,
    Passes,
    LlvmPasses,
    MachineCode,
    Merge,
    Link,
}

impl Phase {
    /// Every phase, in the order of a build.
    pub const ALL: [Self; 9] = {
        use Phase::*;
        [Outline, Cache, Check, Lower, Passes, LlvmPasses, MachineCode, Merge, Link]
    };

    /// What `--timings` calls the phase.
    pub fn name(self) -> &'static str {
        match self {
            Self::Outline => "find items",
            Self::Cache => "disk cache",
            Self::Check => "check",
            Self::Lower => "lower to IR",
            Self::Passes => "Lathe's passes",
            Self::LlvmPasses => "LLVM's passes",
            Self::MachineCode => "machine code",
            Self::Merge => "merge objects",
            Self::Link => "link",
        }
    }
}

/// The counters of one database, which all its threads add to.
#[derive(Default)]
pub struct Monitor {
    nanoseconds: [AtomicU64; Phase::ALL.len()],
    runs: [AtomicUsize; Phase::ALL.len()],
    planned: AtomicUsize,
    done: AtomicUsize,
}

impl Monitor {
    /// Does `work` and charges its time to `phase`, less that of the phases that run inside it.
    pub fn measure<T>(&self, phase: Phase, work: impl FnOnce() -> T) -> T {
        thread_local! {
            static NESTED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
        }
        let (siblings, started) = (NESTED.take(), Instant::now());
        let result = work();
        let elapsed = started.elapsed();
        let own = elapsed.saturating_sub(NESTED.replace(siblings + elapsed));
        self.nanoseconds[phase as usize].fetch_add(own.as_nanos() as u64, Relaxed);
        self.runs[phase as usize].fetch_add(1, Relaxed);
        result
    }

    /// The time that all threads together spent in `phase`, and how often it ran.
    pub fn spent(&self, phase: Phase) -> (Duration, usize) {
        (Duration::from_nanos(self.nanoseconds[phase as usize].load(Relaxed)), self.runs[phase as usize].load(Relaxed))
    }

    /// How many functions are compiled, and how many are known to be needed.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.planned.load(Relaxed))
    }

    /// Starts counting anew.
    pub fn reset(&self) {
        self.nanoseconds.iter().for_each(|counter| counter.store(0, Relaxed));
        self.runs.iter().chain([&self.planned, &self.done]).for_each(|counter| counter.store(0, Relaxed));
    }

    pub(crate) fn plan(&self, functions: usize) {
        self.planned.fetch_add(functions, Relaxed);
    }

    pub(crate) fn finish_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

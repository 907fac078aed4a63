//! Marks that passes leave on ops for later passes and for LLVM.
//!
//! A loop's marks sit on its `loop` op, and in a CFG on the branches back to its header.

use lathe_ir::Op;

/// A unit attribute that any op may carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// On a loop or guard: it is in the copy that runs when a hoisted test fails, and is never versioned again.
    Fallback,
    /// On a loop: it is already vectorised and unrolled, or runs few trips, so LLVM should do neither.
    Tuned,
    /// On a loop: no trip touches memory that another trip writes.
    Independent,
    /// On a `loop.if` or a conditional branch: the condition nearly always holds.
    Likely,
    /// On a back edge: the loop was rotated, so it is not rotated again for a small gain.
    Rotated,
    /// On a guard: `eliminate-range-checks` has kept it and said why, and need not look at it again.
    Kept,
    /// On a `mem.row`: a guard that its count rested on is gone, so the count holds only where the op stands.
    Pinned,
}

impl Hint {
    /// Every hint.
    pub const ALL: [Self; 7] =
        [Self::Fallback, Self::Tuned, Self::Independent, Self::Likely, Self::Rotated, Self::Kept, Self::Pinned];

    /// The hints that describe a loop.
    pub const OF_LOOPS: [Self; 4] = [Self::Fallback, Self::Tuned, Self::Independent, Self::Rotated];

    /// The name of the attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fallback => "lathe.fallback",
            Self::Tuned => "lathe.tuned",
            Self::Independent => "lathe.independent",
            Self::Likely => "lathe.likely",
            Self::Rotated => "lathe.rotated",
            Self::Kept => "lathe.kept",
            Self::Pinned => "lathe.pinned",
        }
    }

    /// Whether `op` carries this hint.
    pub fn is_on(self, op: Op) -> bool {
        op.attr(self.name()).is_some()
    }

    /// Gives `op` this hint.
    pub fn put_on(self, op: Op) {
        op.set_attr(self.name(), op.ir().unit_attr())
    }

    /// Gives `to` the hints of `from`.
    pub fn copy_all(from: Op, to: Op) {
        Self::ALL.into_iter().filter(|hint| hint.is_on(from)).for_each(|hint| hint.put_on(to))
    }
}

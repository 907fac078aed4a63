//! The settings that decide what code comes out.

/// Everything besides the sources that affects the output. All of it is part of each cache key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub target: Target,
    pub opt_level: OptLevel,
    /// Whether integer overflow panics.
    pub overflow_checks: bool,
    /// Whether accesses to a `memref` are checked.
    pub check_memrefs: bool,
    /// Whether objects carry line tables.
    pub debug_info: bool,
}

impl Options {
    /// An optimised build for `target`, with no extra checks.
    pub fn new(target: Target) -> Self {
        Self { target, opt_level: OptLevel::Full, overflow_checks: false, check_memrefs: false, debug_info: false }
    }
}

/// How much to optimise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OptLevel {
    /// `-O0`: every check stays where it was written.
    None,
    /// `-O2`.
    Full,
}

/// The machine that code is made for, in LLVM's terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub triple: String,
    pub cpu: String,
    /// A list such as `+avx2,-sse4a`, on top of what the CPU implies.
    pub features: String,
    /// The width of a pointer and of `usize`.
    pub pointer_bits: u32,
}

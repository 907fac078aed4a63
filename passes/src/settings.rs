//! What passes know of the target and of the user's options.

/// The facts that steer the passes. The width of pointers is the context's `index_bits`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The width of a vector register, or 0 if there are none.
    pub vector_bits: u32,
    /// How many vector registers there are.
    pub vector_registers: u32,
    /// Whether vector float arithmetic gives the same bits as scalar. NEON on ARMv7 and MVE flush subnormals.
    pub exact_float_vectors: bool,
    /// Whether the processor repeats a loop for a given count by itself, as Armv8.1-M does.
    pub hardware_loops: bool,
    /// Whether every access to a `memref` gets a guard.
    pub check_memrefs: bool,
}

impl Default for Settings {
    /// Baseline x86-64.
    fn default() -> Self {
        Self {
            vector_bits: 128,
            vector_registers: 16,
            exact_float_vectors: true,
            hardware_loops: false,
            check_memrefs: false,
        }
    }
}

//! The sizes past which input is refused, so that nothing overflows the stack or runs for long.
//! `docs/language.md` lists them.

/// Brackets of any kind inside one another.
pub const NESTING: usize = 256;

/// Levels of one syntax tree. Each operator in a chain and each `else if` is a level.
pub const EXPRESSION_DEPTH: usize = 2_000;

/// The parts of one type, written out in full.
pub const TYPE_PARTS: usize = 1_000;

/// The bytes of one value.
pub const VALUE_BYTES: u64 = (1 << 31) - 1;

/// The scalars in one constant.
pub const CONSTANT_SCALARS: u64 = 1 << 24;

/// The steps that evaluating one constant may take.
pub const EVALUATION_STEPS: u64 = 50_000_000;

/// The calls and trips of loops in evaluating one constant, as in rustc.
pub const EVALUATION_JUMPS: u64 = 2_000_000;

/// Calls of `const fn` inside one another, as in rustc.
pub const EVALUATION_DEPTH: usize = 128;

/// Imports that are each defined by the next.
pub const IMPORT_DEPTH: usize = 256;

/// The cases that deciding whether one `match` is exhaustive may look at.
pub const MATCH_CASES: usize = 5_000_000;

/// The alternatives of one pattern that bind variables.
pub const BINDING_ALTERNATIVES: usize = 64;

/// The links of one iterator chain.
pub const CHAIN_LINKS: usize = 100;

/// The points that the borrow checker may visit for one function, summed over its loans.
pub const BORROW_STEPS: usize = 50_000_000;

/// The vectors that are freed on leaving early, summed over each `return`, `break` and `continue` of one function.
pub const DROPS_AT_EXITS: usize = 50_000;
/// Constants and aliases that all mention one another. For a cycle of queries, salsa takes quadratic time.
pub const DEFINITIONS_IN_A_CYCLE: usize = 500;
/// The names among which one is looked for that a misspelt name resembles.
pub const SUGGESTIONS: usize = 300;

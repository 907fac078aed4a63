//! Which of LLVM's passes run.
//!
//! LLVM is most of the cost of a build. Lathe has already inlined, built SSA form, rotated loops and dealt with checks,
//! so these lists are a fraction of `default<O3>`.

use crate::TargetFacts;
use crate::llvm::Level;

/// How much compile time a function deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// No optimisation: `-O0`, and code that runs at most once.
    None,
    /// Scalar clean-up only: the runtime.
    Light,
    /// All but the loop transforms, for code whose loops Lathe has finished.
    Tuned,
    /// Loop optimisation and both vectorisers.
    Full,
}

/// What LLVM would run at the start of code generation.
pub const STRENGTH_REDUCTION: &str = "loop(canon-freeze,loop-reduce)";

/// It may not turn a selection of addresses back into a branch.
const SCALARS: &str = "sroa<preserve-cfg>";
const COMBINE: &str = "instcombine<no-verify-fixpoint>";

impl Effort {
    pub(crate) fn level(self) -> Level {
        if self == Self::None { Level::Quick } else { Level::Thorough }
    }

    /// The pipeline, in the syntax of `opt -passes`.
    pub(crate) fn passes(self, facts: TargetFacts) -> Option<String> {
        // The SLP vectoriser does not ask whether vector floats are exact.
        let straight_line_vectors: &[&str] = if facts.exact_float_vectors { &["slp-vectorizer"] } else { &[] };
        let stages: &[&[&str]] = match self {
            Self::None => return None,
            Self::Light => &[CLEAN_UP, &["lower-expect", "simplifycfg"]],
            Self::Tuned => &[TUNED, straight_line_vectors, &["vector-combine", "lower-expect", "simplifycfg"]],
            Self::Full => &[CLEAN_UP, LOOPS, VECTORIZE, straight_line_vectors, UNROLL],
        };
        Some(format!("function({})", stages.concat().join(",")))
    }
}

const CLEAN_UP: &[&str] = &[SCALARS, "early-cse<memssa>", "simplifycfg", COMBINE, "tailcallelim"];

const TUNED: &[&str] = &[
    SCALARS,
    "early-cse",
    "simplifycfg",
    "loop-mssa(licm)",
    "loop(indvars)",
    "gvn",
    COMBINE,
    "aggressive-instcombine",
    "memcpyopt",
    "dse",
];

const LOOPS: &[&str] = &[
    "correlated-propagation",
    "reassociate",
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>)",
    "simplifycfg",
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)",
    SCALARS,
    "gvn",
    COMBINE,
    "aggressive-instcombine",
    "memcpyopt",
    "dse",
    "loop-mssa(licm)",
    "simplifycfg<hoist-common-insts;sink-common-insts>",
];

const VECTORIZE: &[&str] =
    &["loop-vectorize", "loop-load-elim", COMBINE, "simplifycfg<switch-to-lookup;no-keep-loops;sink-common-insts>"];

const UNROLL: &[&str] =
    &["vector-combine", "loop-unroll<O3>", COMBINE, "loop-mssa(licm)", "div-rem-pairs", "lower-expect", "simplifycfg"];

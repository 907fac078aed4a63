//! The dialects and passes that a driver knows, and the order in which a build runs the passes.

use lathe_dialects::func;
use lathe_ir::{Context, Dialect, Message, Module, Op};
use rustc_hash::FxHashMap;

use crate::{Remark, Settings, checks, inclusive, inline, lower, nest, rotate, simplify, upstream};

/// What a pass gets beside the IR.
pub struct PassContext<'a> {
    /// The target and options.
    pub settings: &'a Settings,
    /// What the passes so far have to say.
    pub remarks: Vec<Remark>,
    /// How many ops the nest transforms may leave in each function, by its name. 0 once it has had more.
    pub(crate) allowances: FxHashMap<String, usize>,
}

impl<'a> PassContext<'a> {
    /// A context in which no pass has run.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, remarks: Vec::new(), allowances: FxHashMap::default() }
    }
}

/// A transformation that runs by name.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The name for `lathe opt --passes`.
    pub name: &'static str,
    /// One line for `--list-passes`.
    pub summary: &'static str,
    /// The code.
    pub run: Run,
}

/// What a pass works on.
#[derive(Clone, Copy)]
pub enum Run {
    /// Each function with a body.
    Function(fn(Op, &mut PassContext)),
    /// The whole module. It may refuse its input.
    Module(fn(&mut Module, &mut PassContext) -> Result<(), Vec<Message>>),
}

/// A part of a build. Each ends in a form that `--emit` prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    /// From any input dialect to the `loop` dialect, with calls inlined: `--emit loop`.
    Loop,
    /// Optimisation of structured loops, and their lowering: `--emit cfg`.
    Cfg,
    /// Rotation and check elimination: `--emit optimized`.
    Optimized,
    /// Lowering to the LLVM dialect: `--emit llvm-dialect`.
    Llvm,
}

/// A pass that did not finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Its name.
    pub pass: String,
    /// What it reported.
    pub messages: Vec<Message>,
}

#[derive(Clone, Copy)]
struct Step {
    stage: Stage,
    pass: &'static str,
    /// Whether `-O0` leaves it out.
    optimizes: bool,
}

/// Dialects, passes, and the pipeline of a build. The default holds Lathe's own.
#[derive(Clone)]
pub struct Registry {
    dialects: Vec<&'static Dialect>,
    passes: Vec<Pass>,
    steps: Vec<Step>,
}

impl Step {
    const fn always(stage: Stage, pass: &'static str) -> Self {
        Self { stage, pass, optimizes: false }
    }

    const fn optimizing(stage: Stage, pass: &'static str) -> Self {
        Self { stage, pass, optimizes: true }
    }
}

const PASSES: &[Pass] = &[
    Pass {
        name: "version-memrefs",
        summary: "Copy a function for the calls whose memrefs do not overlap",
        run: Run::Function(upstream::version_disjoint_memrefs),
    },
    Pass {
        name: "raise-upstream",
        summary: "Turn `scf`, `affine`, `linalg`, `memref` and `index` into `loop`, `mem` and `check` ops",
        run: Run::Module(upstream::raise_upstream),
    },
    Pass { name: "inline", summary: "Replace calls by the bodies of their callees", run: Run::Module(inline::inline) },
    Pass { name: "loop-to-cfg", summary: "Lower `loop` ops to `cf` branches", run: Run::Function(lower::loop_to_cfg) },
    Pass { name: "simplify", summary: "Fold, share, hoist and remove ops", run: Run::Function(simplify::run) },
    Pass {
        name: "count-loops",
        summary: "Turn counted `while` loops into `for`",
        run: Run::Function(checks::count_loops),
    },
    Pass {
        name: "unroll-lookups",
        summary: "Write out a short loop over a constant table or rows of rows",
        run: Run::Function(nest::unroll_lookups),
    },
    Pass {
        name: "eliminate-range-checks",
        summary: "Prove checks, test them before their loops, or split the loops",
        run: Run::Function(checks::eliminate_range_checks),
    },
    Pass {
        name: "count-inclusive-loops",
        summary: "Give the loops over `a..=b` in rustc's LLVM IR a counter with a fixed step",
        run: Run::Function(inclusive::count_inclusive_loops),
    },
    Pass {
        name: "flatten-branches",
        summary: "Select instead of branching where a loop compares its data",
        run: Run::Function(nest::flatten_branches),
    },
    Pass {
        name: "divide-by-reciprocals",
        summary: "Multiply where a loop divides by what it does not change",
        run: Run::Function(nest::divide_by_reciprocals),
    },
    Pass { name: "rotate-loops", summary: "Move exit tests to the bottom", run: Run::Function(rotate::rotate_loops) },
    Pass { name: "lower-to-llvm", summary: "Lower to the LLVM dialect", run: Run::Module(lower::lower_to_llvm) },
];

const BEFORE_NESTS: &[Step] = &[
    Step::optimizing(Stage::Loop, "version-memrefs"),
    Step::always(Stage::Loop, "raise-upstream"),
    Step::optimizing(Stage::Loop, "inline"),
    Step::optimizing(Stage::Cfg, "simplify"),
    Step::optimizing(Stage::Cfg, "count-loops"),
    Step::optimizing(Stage::Cfg, "unroll-lookups"),
    Step::optimizing(Stage::Cfg, "eliminate-range-checks"),
    Step::optimizing(Stage::Cfg, "simplify"),
];

const AFTER_NESTS: &[Step] = &[
    Step::optimizing(Stage::Cfg, "flatten-branches"),
    Step::optimizing(Stage::Cfg, "divide-by-reciprocals"),
    Step::always(Stage::Cfg, "loop-to-cfg"),
    Step::optimizing(Stage::Optimized, "rotate-loops"),
    Step::optimizing(Stage::Optimized, "eliminate-range-checks"),
    Step::optimizing(Stage::Optimized, "simplify"),
    Step::always(Stage::Llvm, "lower-to-llvm"),
];

fn own_steps() -> Vec<Step> {
    let nests: Vec<_> = nest::PASSES.iter().map(|pass| Step::optimizing(Stage::Cfg, pass.name)).collect();
    [BEFORE_NESTS, &nests, AFTER_NESTS].concat()
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            dialects: lathe_dialects::DIALECTS.to_vec(),
            passes: [PASSES, nest::PASSES].concat(),
            steps: own_steps(),
        }
    }
}

impl Registry {
    /// Adds a dialect.
    pub fn with_dialect(mut self, dialect: &'static Dialect) -> Self {
        self.dialects.push(dialect);
        self
    }

    /// Adds a pass that every build runs, after those added before it and ahead of Lathe's own.
    pub fn with_lowering(self, pass: Pass) -> Self {
        self.with_step(pass, false)
    }

    /// Like [`Self::with_lowering`], but `-O0` leaves the pass out.
    pub fn with_optimization(self, pass: Pass) -> Self {
        self.with_step(pass, true)
    }

    fn with_step(mut self, pass: Pass, optimizes: bool) -> Self {
        self.steps
            .insert(self.steps.len() - own_steps().len(), Step { stage: Stage::Loop, pass: pass.name, optimizes });
        self.passes.push(pass);
        self
    }

    /// The dialects that are defined in Rust.
    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.dialects
    }

    /// The passes that are written in Rust.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// Whether the pass of this name is not one of Lathe's own.
    pub fn is_added(&self, name: &str) -> bool {
        self.passes[PASSES.len() + nest::PASSES.len()..].iter().any(|pass| pass.name == name)
    }

    /// Makes a context with the dialects, for a target whose pointers have `index_bits` bits.
    pub fn context(&self, index_bits: u32) -> Context {
        let context = Context::new(&self.dialects);
        context.set_index_bits(index_bits);
        context
    }

    /// The names of the passes of one stage, in order.
    pub fn pipeline(&self, stage: Stage, optimize: bool) -> Vec<&'static str> {
        self.steps
            .iter()
            .filter(|step| step.stage == stage && (optimize || !step.optimizes))
            .map(|step| step.pass)
            .collect()
    }

    /// Runs one pass. A name that is not registered here is taken as upstream's, with options as `mlir-opt` has them.
    pub fn run(&self, name: &str, module: &mut Module, context: &mut PassContext) -> Result<(), Failure> {
        let outcome = match self.passes.iter().find(|pass| pass.name == name).map(|pass| pass.run) {
            Some(Run::Function(run)) => {
                module.body().ops().into_iter().filter(|&op| func::is_definition(op)).for_each(|op| run(op, context));
                Ok(())
            }
            Some(Run::Module(run)) => run(module, context),
            None => module.run_upstream(name),
        };
        module.free_erased();
        outcome.map_err(|messages| Failure { pass: name.to_owned(), messages })
    }
}

//! Decides how far a loop is rotated.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{branch_condition, never_returns};
use lathe_ir::{Block, Op, Value};

use super::Candidate;
use crate::analysis::graph::LoopId;
use crate::cfg::{Cfg, Edge};
use crate::rewrite::{Matched, Refusal};

/// The most ops that the rotation of one loop may copy.
const MOST_COPIED: usize = 32;

/// A two-way branch with one edge that leaves its loop.
#[derive(Clone, Copy)]
pub struct ExitTest<'ir> {
    pub stay: Edge<'ir>,
    pub leave: Edge<'ir>,
}

impl<'ir> ExitTest<'ir> {
    /// The test that ends `block`.
    pub fn of(cfg: &Cfg<'ir>, id: LoopId, block: Block<'ir>) -> Option<Self> {
        let branch = block.terminator();
        branch_condition(branch)?;
        let [first, second] = [0, 1].map(|successor| Edge { branch, successor });
        match [first, second].map(|edge| cfg.contains(id, edge.target())) {
            [true, false] => Some(Self { stay: first, leave: second }),
            [false, true] => Some(Self { stay: second, leave: first }),
            _ => None,
        }
    }

    /// Whether it is a way for the loop to end, and not a failed check or a deoptimisation.
    pub fn is_hot(self) -> bool {
        is_hot(self.leave.target())
    }
}

fn is_hot(exit: Block) -> bool {
    let deoptimizes = |op: Op| {
        let callee = op.attr("intrin").and_then(|name| name.as_str()).or_else(|| lathe_dialects::func::callee(op));
        callee.is_some_and(|name| name.starts_with("llvm.experimental.deoptimize"))
    };
    // A dedicated exit may only jump on to the block that does it.
    let ends = std::iter::once(exit).chain(exit.successors().into_iter().filter(|_| exit.first() == exit.last()));
    !never_returns(exit) && !ends.filter_map(|block| block.terminator().previous()).any(deoptimizes)
}

/// The tests at the top of the loop that should go to the bottom, in order. The last one is hot.
pub fn tests_to_move<'ir>(cfg: &Cfg<'ir>, candidate: Candidate<'ir>) -> Result<Vec<ExitTest<'ir>>, Refusal> {
    let Candidate { shape, is_folded } = candidate;
    (shape.header != shape.latch).matched()?;
    let test_in = |block| ExitTest::of(cfg, shape.id, block).filter(|_| block != shape.latch);
    let leading = std::iter::successors(test_in(shape.header), |test| test_in(test.stay.target()));

    let back_edge = shape.latch.terminator();
    if back_edge.successors().into_iter().any(|to| !cfg.contains(shape.id, to) && is_hot(to)) {
        let test = test_in(shape.header).filter(|test| test.is_hot() && !Hint::Rotated.is_on(back_edge)).matched()?;
        (is_folded || shape.header.arguments().into_iter().any(|it| is_only_for_exit(it, test))).matched()?;
        return check_copies(vec![test]).or(Err(Refusal::NoMatch));
    }
    let mut tests = Vec::new();
    for test in leading {
        tests.push(test);
        if test.is_hot() {
            return check_copies(tests);
        }
    }
    let exits = cfg.graph.exits(shape.id);
    Err(Refusal::because(if exits.iter().any(|&(_, to)| is_hot(cfg.block(to))) {
        "the loop branches before it first tests whether to end"
    } else {
        "the loop has no normal end"
    }))
}

/// Whether the loop carries `argument` only to hand it to the header's exit. After a rotation it need not.
fn is_only_for_exit<'ir>(argument: Value<'ir>, test: ExitTest<'ir>) -> bool {
    let passed = test.leave.operands().unwrap_or_default().into_iter().filter(|&it| it == argument).count();
    passed > 0 && passed == argument.uses().len()
}

fn check_copies(tests: Vec<ExitTest<'_>>) -> Result<Vec<ExitTest<'_>>, Refusal> {
    let ops = tests.iter().flat_map(|test| test.stay.branch.block().ops()).flat_map(Op::walk);
    let copied: Vec<_> = ops.filter(|op| !op.name().ends_with(".constant")).collect();
    // Each of these names a place or a scope that must be the only one.
    let is_unique = |op: &&Op| matches!(op.name(), "llvm.blocktag" | "llvm.intr.experimental.noalias.scope.decl");
    if let Some(op) = copied.iter().find(is_unique) {
        Err(Refusal::because(format!("`{}` cannot be copied", op.name())))
    } else if copied.len() > MOST_COPIED {
        let size = copied.len();
        Err(Refusal::because(format!("its test takes {size} operations, and at most {MOST_COPIED} are copied")))
    } else {
        Ok(tests)
    }
}

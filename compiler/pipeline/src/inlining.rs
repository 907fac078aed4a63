//! Decides which callees a function inlines, from summaries alone.
//!
//! A function's code then depends on the bodies that it inlines, and on no other. The search is a plain walk and not a
//! recursive query, so a cycle of calls is no cycle in salsa: the function that closes it is just not inlined.

use borsh::{BorshDeserialize, BorshSerialize};
use lathe_base::{Function, OptLevel};
use lathe_dialects::func;
use lathe_ir::Op;
use rustc_hash::FxHashMap;

use crate::database::{CompilerDb, resolve};
use crate::ir::lowered;

/// The most ops that a callee may have, its own inlined callees included.
const SMALL: u32 = 60;
const SMALL_IN_A_LOOP: u32 = 250;
const HINTED: u32 = 600;
const FORCED: u32 = 10_000;

/// The most ops that inlining may add to one function.
const GROWTH: u32 = 30_000;

/// The longest chain of calls that is inlined.
const DEPTH: usize = 24;

/// What the author asked for with `lathe.inline`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum Wish {
    None,
    Never,
    Hint,
    Always,
}

/// The calls from one function to another.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Calls {
    pub callee: String,
    count: u32,
    in_a_loop: bool,
}

/// What inlining needs to know of a body.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Summary {
    pub size: u32,
    pub calls: Vec<Calls>,
    wish: Wish,
    loop_depth: u32,
    writes_memory: bool,
}

impl Summary {
    pub fn of(function: Op<'_>) -> Self {
        let wish = match function.attr("lathe.inline").and_then(|wish| wish.as_str()) {
            _ if function.name() != "func.func" || function.attr("no_inline").is_some() => Wish::Never,
            Some("never") => Wish::Never,
            Some("hint") => Wish::Hint,
            Some("always") => Wish::Always,
            _ => Wish::None,
        };
        let mut summary = Self { size: 0, calls: Vec::new(), wish, loop_depth: 0, writes_memory: false };
        let mut positions = FxHashMap::default();
        for op in function.walk().into_iter().skip(1).filter(|op| op.name() != "arith.constant") {
            let loop_depth = || op.ancestors().filter(|&outer| may_repeat(outer)).count() as u32;
            summary.size += 1;
            summary.writes_memory = summary.writes_memory || op.name().ends_with(".store");
            if op.is_terminator() {
                summary.loop_depth = summary.loop_depth.max(loop_depth());
            }
            if let Some(callee) = func::callee(op) {
                let position = *positions.entry(callee).or_insert_with(|| {
                    summary.calls.push(Calls { callee: callee.to_owned(), count: 0, in_a_loop: false });
                    summary.calls.len() - 1
                });
                summary.calls[position].count += 1;
                summary.calls[position].in_a_loop |= loop_depth() > 0;
            }
        }
        summary
    }

    /// The size up to which the function is worth inlining.
    fn limit(&self, in_a_loop: bool) -> u32 {
        match (self.wish, self.loop_depth, in_a_loop) {
            (Wish::Never, ..) => 0,
            (Wish::Always, ..) => FORCED,
            // A whole nest gains nothing from its caller, and would lose the `noalias` of its parameters.
            (_, 2.., _) if self.writes_memory => 0,
            (Wish::Hint, ..) => HINTED,
            (Wish::None, _, true) => SMALL_IN_A_LOOP,
            (Wish::None, 0, false) => SMALL,
            (Wish::None, _, false) => 0,
        }
    }
}

/// Whether what is inside `op` may run more than once.
pub fn may_repeat(op: Op<'_>) -> bool {
    let has_branches = || op.regions().iter().any(|region| region.first().is_some_and(|block| block.next().is_some()));
    let name = op.name();
    [".for", ".while", ".parallel", ".forall"].iter().any(|suffix| name.ends_with(suffix))
        || name.starts_with("linalg.")
        || has_branches()
}

/// The summary of a function that some caller might inline. An edit to any other leaves this `None`, and stops here.
#[salsa::tracked(returns(ref))]
fn candidate<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Option<Summary> {
    let summary = &lowered(db, function).as_ref().ok()?.summary;
    let is_forced = summary.wish == Wish::Always;
    (summary.size <= summary.limit(true) && (is_forced || db.options().opt_level == OptLevel::Full))
        .then(|| summary.clone())
}

/// Whether some caller might inline `function`.
pub fn may_be_inlined(db: &dyn CompilerDb, function: Function<'_>) -> bool {
    candidate(db, function).is_some()
}

/// The functions whose bodies go into `function`, callees before their callers. They form no cycle.
#[salsa::tracked(returns(deref))]
pub fn inlined<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Vec<Function<'db>> {
    let Ok(body) = lowered(db, function) else { return Vec::new() };
    let verdicts = [(function, Verdict::Stays)].into_iter().collect();
    let mut search = Search { db, caller: function, verdicts, chosen: Vec::new() };
    let mut growth = 0u32;
    // Calls in loops come first, since they gain most from the budget and allow the largest callees.
    let (hot, cold): (Vec<_>, Vec<_>) = body.summary.calls.iter().partition(|calls| calls.in_a_loop);
    for calls in hot.into_iter().chain(cold) {
        growth += search.added_size(calls, false, GROWTH.saturating_sub(growth), 1);
    }
    search.chosen
}

#[derive(Clone, Copy)]
enum Verdict {
    /// Its own callees are being decided.
    Open,
    Stays,
    Inlined {
        size: u32,
    },
}

struct Search<'db> {
    db: &'db dyn CompilerDb,
    caller: Function<'db>,
    verdicts: FxHashMap<Function<'db>, Verdict>,
    chosen: Vec<Function<'db>>,
}

impl<'db> Search<'db> {
    /// Decides on a callee when it is first met, and returns the ops that `calls` then add.
    fn added_size(&mut self, calls: &Calls, caller_in_a_loop: bool, budget: u32, depth: usize) -> u32 {
        let root = self.caller.root(self.db);
        let Some(callee) = resolve(self.db, root, &calls.callee).filter(|callee| callee.root(self.db) == root) else {
            return 0;
        };
        let verdict = match self.verdicts.get(&callee) {
            None => self.decide(callee, caller_in_a_loop || calls.in_a_loop, budget / calls.count, depth),
            Some(Verdict::Open) => Verdict::Stays,
            Some(&verdict) => verdict,
        };
        self.verdicts.insert(callee, verdict);
        if let Verdict::Inlined { size } = verdict { size.saturating_mul(calls.count).min(GROWTH) } else { 0 }
    }

    fn decide(&mut self, callee: Function<'db>, in_a_loop: bool, budget: u32, depth: usize) -> Verdict {
        let Some(summary) = candidate(self.db, callee).as_ref().filter(|_| depth <= DEPTH) else {
            return Verdict::Stays;
        };
        let limit = summary.limit(in_a_loop).min(budget);
        if summary.size > limit {
            return Verdict::Stays;
        }
        self.verdicts.insert(callee, Verdict::Open);
        let before = self.chosen.len();
        let size = summary
            .calls
            .iter()
            .fold(summary.size, |size, calls| size + self.added_size(calls, in_a_loop, FORCED, depth + 1));
        if size <= limit && matches!(self.verdicts[&callee], Verdict::Open) {
            self.chosen.push(callee);
            return Verdict::Inlined { size };
        }
        // What was chosen for its sake alone is not needed, though a later call may still want it.
        for unused in self.chosen.split_off(before) {
            self.verdicts.remove(&unused);
        }
        Verdict::Stays
    }
}

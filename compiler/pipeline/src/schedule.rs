//! Spreads the work on functions over the cores.

use lathe_base::Function;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use salsa::plumbing::{AsId, FromId};

use crate::code::Code;
use crate::database::{CompilerDb, resolve};
use crate::inlining::inlined;
use crate::ir::lowered;
use crate::{Database, Fault};

/// A query that compiles one function.
pub type Compile = for<'db> fn(&'db dyn CompilerDb, Function<'db>) -> &'db Result<Code, Fault>;

/// Runs `query` in parallel on `functions` and on all that they seem to need. What they really need shows only in
/// their code, and waiting for that would leave cores idle.
pub fn prepare<'db>(
    db: &'db Database,
    functions: &[Function<'db>],
    prepared: &mut FxHashSet<Function<'db>>,
    query: Compile,
) {
    let mut batch: Vec<_> = functions.iter().copied().filter(|&function| prepared.insert(function)).collect();
    in_parallel(db, &batch, |db, function| lowered(db, function).is_ok());
    let mut expanded = 0;
    while expanded < batch.len() {
        let wave = batch[expanded..].to_vec();
        expanded = batch.len();
        let direct: Vec<_> = wave.iter().flat_map(|&function| callees(db, function)).collect();
        in_parallel(db, &direct, |db, function| lowered(db, function).is_ok());
        let called = wave.into_iter().flat_map(|function| called_out_of_line(db, function));
        batch.extend(called.filter(|&callee| prepared.insert(callee)));
    }
    // The largest go first, so that no core is left alone with one at the end.
    batch
        .sort_by_key(|&function| std::cmp::Reverse(lowered(db, function).as_ref().map_or(0, |body| body.summary.size)));
    db.monitor().plan(batch.len());
    in_parallel(db, &batch, |db, function| {
        query(db, function);
        db.monitor().finish_one();
    });
}

/// The functions that the unoptimised `function` calls.
pub fn callees<'db>(db: &'db Database, function: Function<'db>) -> impl Iterator<Item = Function<'db>> {
    let calls = lowered(db, function).iter().flat_map(|body| &body.summary.calls);
    calls.filter_map(move |calls| resolve(db, function.root(db), &calls.callee))
}

/// The functions that `function` still calls after inlining.
pub fn called_out_of_line<'db>(db: &'db Database, function: Function<'db>) -> impl Iterator<Item = Function<'db>> {
    let parts = inlined(db, function);
    let is_inlined: FxHashSet<_> = parts.iter().copied().collect();
    let called = [function].into_iter().chain(parts.iter().copied()).flat_map(|part| callees(db, part));
    called.filter(move |callee| !is_inlined.contains(callee))
}

/// Does `job` for each function, starting them in order, and returns the results in that order.
pub fn in_parallel<T: Send>(
    db: &Database,
    functions: &[Function<'_>],
    job: impl for<'db> Fn(&'db Database, Function<'db>) -> T + Sync,
) -> Vec<T> {
    // A handle belongs to one clone of the database, so each worker makes its own.
    let jobs = functions.iter().map(AsId::as_id).enumerate().par_bridge();
    let mut results: Vec<_> =
        jobs.map_with(db.clone(), |db, (index, id)| (index, job(db, Function::from_id(id)))).collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

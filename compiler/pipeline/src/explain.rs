//! What became of each check and loop, from the remarks of the passes that a build runs.
//!
//! The optimised IR has the last word: a check is `kept` exactly if a guard for it is left outside the fallbacks.

use std::collections::BTreeMap;
use std::fmt;

use lathe_base::{Db, Function, OptLevel, Span};
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{CheckKind, guard};
use lathe_ir::{Op, Place};
use lathe_passes::{Fate, Remark, Stage};
use rustc_hash::FxHashSet;

use crate::database::front_end;
use crate::fault::attempt;
use crate::inlining::{inlined, may_repeat};
use crate::ir::{lowered, read};
use crate::llvm_input::LlvmProgram;
use crate::places::{Resolver, replace_places, site_of};
use crate::program::at_stage;
use crate::schedule::{called_out_of_line, in_parallel};
use crate::{Database, Failure, Program};

/// The checks and loops of a program, by function and then in the order of the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    pub checks: Vec<CheckReport>,
    pub loops: Vec<LoopReport>,
}

/// Where a check or loop is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The function whose code holds it: the one that it was written in, or one that inlined that.
    pub function: String,
    /// The function that it was written in.
    pub written_in: String,
    /// The place that a panic would print.
    pub place: Place,
    /// Its source, unless the input gave it a place in some other file.
    pub span: Option<Span>,
}

/// One check in one function. If the function has several copies of it, this is the one that fared worst.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckReport {
    pub origin: Origin,
    pub kind: CheckKind,
    pub loop_depth: u32,
    pub fate: Fate,
    pub reason: String,
    /// For a kept check, what would remove it.
    pub advice: Option<String>,
}

/// A transform that was done to a loop, or refused.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoopReport {
    pub origin: Origin,
    pub transform: &'static str,
    pub applied: bool,
    pub detail: String,
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} check {}: {}", self.kind.keyword(), self.fate.name(), self.reason)
    }
}

impl fmt::Display for LoopReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", if self.applied { "" } else { "no " }, self.transform, self.detail)
    }
}

impl Program {
    /// Explains every function, except private ones that exist only inside their callers.
    pub fn explain(self, db: &Database) -> Result<Explanation, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root()) {
            return program.explain(db);
        }
        self.check(db)?;
        let functions = self.functions_with_code(db);
        db.monitor().plan(functions.len());
        let mut whole = Explanation::default();
        for part in in_parallel(db, &functions, |db, function| self.explain_function(db, function)) {
            let part = part?;
            whole.checks.extend(part.checks);
            whole.loops.extend(part.loops);
        }
        Ok(whole)
    }

    /// Every function, except private ones that exist only inside their callers.
    pub(crate) fn functions_with_code(self, db: &Database) -> Vec<Function<'_>> {
        let (language, mut functions) = (self.language(db), self.functions(db));
        in_parallel(db, &functions, |db, function| lowered(db, function).is_ok());
        let exported: FxHashSet<_> = language.exports(db, self.root()).into_iter().collect();
        let called: FxHashSet<_> = functions.iter().flat_map(|&function| called_out_of_line(db, function)).collect();
        let absorbed: FxHashSet<_> = functions.iter().flat_map(|&function| inlined(db, function)).copied().collect();
        functions.retain(|it| {
            !absorbed.contains(it) || called.contains(it) || exported.contains(&language.display_name(db, *it))
        });
        functions
    }

    /// Explains one function, which must be free of errors.
    pub fn explain_function(self, db: &Database, function: Function<'_>) -> Result<Explanation, Failure> {
        let optimized = at_stage(db, function, Stage::Optimized)?;
        let written = lowered(db, function).as_ref().map_err(|fault| fault.blame(db, function))?;
        let guards_in = |bytecode| guards(db, function, bytecode);
        let mut histories = BTreeMap::<_, History<'_>>::new();
        for bytecode in [&written.bytecode, &at_stage(db, function, Stage::Loop)?.bytecode] {
            for seen in guards_in(bytecode)? {
                let history = histories.entry((seen.place, seen.kind.keyword())).or_insert(History::new(seen.kind));
                history.loop_depth = history.loop_depth.max(seen.loop_depth);
                history.location = history.location.take().or(seen.location);
            }
        }
        for seen in guards_in(&optimized.bytecode)?.into_iter().filter(|seen| !seen.is_fallback) {
            histories.entry((seen.place, seen.kind.keyword())).or_insert(History::new(seen.kind)).is_left = true;
        }

        let narrator = Narrator {
            db,
            resolver: Resolver::new(db, self.root()),
            function: front_end(db, self.root()).display_name(db, function),
        };
        let mut explanation = Explanation::default();
        for remark in &optimized.remarks {
            match remark {
                Remark::Check { place: Some(place), kind, loop_depth, fate, reason, advice } => {
                    let history = histories.entry((place.clone(), kind.keyword())).or_insert(History::new(*kind));
                    history.loop_depth = history.loop_depth.max(*loop_depth);
                    history.verdicts.push(Verdict { fate: *fate, reason, advice: advice.as_deref() });
                }
                Remark::Loop { place: Some(place), transform, applied, detail } => {
                    let (origin, detail) = (narrator.origin(place), narrator.quote_source(detail));
                    explanation.loops.push(LoopReport { origin, transform, applied: *applied, detail });
                }
                _ => {}
            }
        }
        explanation.checks.extend(histories.iter().map(|((place, _), history)| narrator.report(place, history)));
        explanation.checks.sort_by(|a, b| a.origin.place.cmp(&b.origin.place));
        explanation.loops.sort_by(|a, b| a.origin.place.cmp(&b.origin.place));
        let mut said = FxHashSet::default();
        explanation.loops.retain(|report| said.insert(report.clone()));
        db.monitor().finish_one();
        Ok(explanation)
    }
}

/// A guard in the IR.
struct Seen {
    place: Place,
    location: Option<Place>,
    kind: CheckKind,
    loop_depth: u32,
    is_fallback: bool,
}

fn guards(db: &Database, function: Function<'_>, bytecode: &[u8]) -> Result<Vec<Seen>, Failure> {
    let describe = |op: Op<'_>| {
        let kind = guard(op)?.kind();
        let loops = op.ancestors().filter(|&outer| outer.symbol().is_none() && may_repeat(outer));
        let place = site_of(op).or_else(|| op.location().place())?;
        Some(Seen {
            place,
            location: op.location().place(),
            kind,
            loop_depth: loops.count() as u32,
            is_fallback: Hint::Fallback.is_on(op),
        })
    };
    let find = || Ok(read(&db.context(), bytecode)?.op().walk().into_iter().filter_map(describe).collect());
    attempt("explain", function.symbol(db), find).map_err(Failure::Internal)
}

/// All that is known of the guards with one site and kind.
struct History<'r> {
    /// Where the guard is, which may be the whole expression that the site is a token of.
    location: Option<Place>,
    kind: CheckKind,
    loop_depth: u32,
    /// What the passes said, in their order.
    verdicts: Vec<Verdict<'r>>,
    /// Whether one is still there outside the fallbacks.
    is_left: bool,
}

#[derive(Clone, Copy)]
struct Verdict<'r> {
    fate: Fate,
    reason: &'r str,
    advice: Option<&'r str>,
}

impl<'r> History<'r> {
    fn new(kind: CheckKind) -> Self {
        Self { location: None, kind, loop_depth: 0, verdicts: Vec::new(), is_left: false }
    }

    /// The worst verdict that the optimised IR bears out. A split loop has guards left in its ends.
    fn outcome(&self, level: OptLevel) -> Verdict<'r> {
        let is_borne_out =
            |verdict: &&Verdict<'r>| verdict.fate == Fate::Split || (verdict.fate == Fate::Kept) == self.is_left;
        let (fate, reason) = match (self.is_left, level) {
            (true, OptLevel::None) => (Fate::Kept, "`-O0` keeps every check"),
            (true, OptLevel::Full) => (Fate::Kept, "nothing before it shows that it passes"),
            (false, _) => (Fate::Proved, "it always passes, or is never reached"),
        };
        let worst = self.verdicts.iter().filter(is_borne_out).max_by_key(|verdict| verdict.fate);
        worst.copied().unwrap_or(Verdict { fate, reason, advice: None })
    }
}

/// Puts remarks in the user's terms.
struct Narrator<'db> {
    db: &'db Database,
    resolver: Resolver<'db>,
    function: String,
}

impl Narrator<'_> {
    fn origin(&self, place: &Place) -> Origin {
        let name = |function: Function<'_>| front_end(self.db, function.root(self.db)).display_name(self.db, function);
        let written_in = self.resolver.function(place).map_or_else(|| self.function.clone(), name);
        Origin {
            function: self.function.clone(),
            written_in,
            place: self.resolver.resolve(place),
            span: self.resolver.span(place),
        }
    }

    fn report(&self, place: &Place, history: &History<'_>) -> CheckReport {
        let Verdict { fate, reason, advice } = history.outcome(self.db.options().opt_level);
        let (reason, advice) = (self.quote_source(reason), advice.map(|advice| self.quote_source(advice)));
        let mut origin = self.origin(place);
        let expression = history.location.as_ref().and_then(|location| self.resolver.span(location));
        let holds_site = |it: &Span| {
            origin.span.is_some_and(|site| it.file == site.file && it.range().contains(&(site.start as usize)))
        };
        origin.span = expression.filter(holds_site).or(origin.span);
        CheckReport { origin, kind: history.kind, loop_depth: history.loop_depth, fate, reason, advice }
    }

    /// Replaces each `{place}` with the source that is there.
    fn quote_source(&self, text: &str) -> String {
        replace_places(text, |place| format!("`{}`", self.source_at(place))).replace("``", "`")
    }

    fn source_at(&self, place: &Place) -> String {
        let Some(span) = self.resolver.span(place) else { return place.to_string() };
        span.file.text(self.db)[span.range()].lines().next().unwrap_or_default().to_owned()
    }
}

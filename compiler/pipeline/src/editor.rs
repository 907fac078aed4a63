//! What an editor asks of a program, which may have errors.

use lathe_base::{FrontEnd, Function, SourceFile, Span, SymbolKind};
use rustc_hash::FxHashSet;

use crate::database::front_end;
use crate::inlining::{inlined, may_be_inlined};
use crate::ir::lowered;
use crate::schedule::in_parallel;
use crate::{Database, Explanation, Program};

impl Program {
    /// The program that `file` is a part of, unless no language claims it.
    pub fn containing(db: &Database, file: SourceFile) -> Option<Self> {
        let (language, mut seen) = (db.setup().language(db, file)?, FxHashSet::default());
        let files = std::iter::successors(Some(file), |&file| language.including_file(db, file));
        Self::new(db, files.take_while(|&file| seen.insert(file)).last()?)
    }

    /// The program's language.
    pub fn language(self, db: &Database) -> &dyn FrontEnd {
        front_end(db, self.root())
    }

    /// The functions that `span` touches, each before those inside it.
    pub fn functions_at(self, db: &Database, span: Span) -> Vec<Function<'_>> {
        let symbols = self.language(db).symbols(db, self.root(), span.file).into_iter();
        let touched = symbols.filter(|symbol| symbol.span.start <= span.end && span.start <= symbol.span.end);
        touched
            .filter_map(|it| if let SymbolKind::Function(function) = it.kind { Some(function) } else { None })
            .collect()
    }

    /// Whether no error keeps `function` from being compiled.
    pub fn compiles(self, db: &Database, function: Function<'_>) -> bool {
        lowered(db, function).is_ok()
    }

    /// Explains the checks and loops within `span`, in every function that holds code for them and has no errors.
    pub fn explain_span(self, db: &Database, span: Span) -> Explanation {
        let mut functions = self.functions_at(db, span);
        // Only then are the other functions of the program worth a look.
        if functions.iter().any(|&function| may_be_inlined(db, function)) {
            let shown: FxHashSet<_> = functions.into_iter().collect();
            functions = self.functions_with_code(db);
            functions.retain(|&it| shown.contains(&it) || inlined(db, it).iter().any(|part| shown.contains(part)));
        }
        let is_shown = |origin: Option<Span>| {
            origin.is_some_and(|it| it.file == span.file && it.start <= span.end && span.start <= it.end)
        };
        let mut whole = Explanation::default();
        for part in
            in_parallel(db, &functions, |db, function| self.explain_function(db, function)).into_iter().flatten()
        {
            whole.checks.extend(part.checks.into_iter().filter(|check| is_shown(check.origin.span)));
            whole.loops.extend(part.loops.into_iter().filter(|report| is_shown(report.origin.span)));
        }
        whole
    }
}

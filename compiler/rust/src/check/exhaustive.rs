//! Whether patterns cover every value, after Maranget, "Warnings for pattern matching" (2007).
//!
//! The search takes a matrix with one row for each arm, and splits on its first column: a tuple into its fields, and an
//! integer into the intervals that no pattern tells apart.

use crate::body::{Body, ExprKind, Pattern, PatternKind, Statement};
use crate::limits;
use crate::syntax::{Error, Span, over_limit};
use crate::types::{Int, Ty};

/// The patterns of one arm, with the first column last. `None` matches anything.
type Row<'a> = Vec<Option<&'a Pattern>>;

struct TooManyCases;

pub fn check(body: &Body) -> Vec<Error> {
    let (mut errors, mut irrefutable) = (Vec::new(), Vec::from_iter(&body.parameters));
    body.walk(body.root, &mut |expr| match &expr.kind {
        ExprKind::For { pattern, .. } => irrefutable.push(pattern),
        ExprKind::Closure { parameters, .. } => irrefutable.extend(parameters),
        ExprKind::Block(block) => irrefutable.extend(block.statements.iter().filter_map(|statement| match statement {
            Statement::Let { pattern, .. } => Some(pattern),
            Statement::Expr(_) => None,
        })),
        ExprKind::Match { scrutinee, arms } if body[*scrutinee].ty != Ty::Never => {
            let before = errors.len();
            arms.iter().for_each(|arm| check_ranges(body, &arm.pattern, &mut errors));
            let (span, is_valid) = (body[*scrutinee].span, errors.len() == before);
            let unguarded = arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| &arm.pattern);
            errors.extend(
                is_valid
                    .then(|| {
                        cover(body, unguarded, span, |missing| {
                            let error = Error::error("E0004", format!("this `match` does not cover `{missing}`"))
                                .label(span, "");
                            error.hint("add an arm for it, or a last arm `_ => ..` without a guard")
                        })
                    })
                    .flatten(),
            );
        }
        _ => {}
    });
    for pattern in irrefutable.into_iter().filter(|pattern| pattern.tests()) {
        check_ranges(body, pattern, &mut errors);
        errors.extend(cover(body, [pattern].into_iter(), pattern.span, |missing| {
            let error = Error::error("E0005", format!("this pattern must match every value, but not `{missing}`"));
            error.label(pattern.span, "").hint("use `match`")
        }));
    }
    errors
}

fn check_ranges(body: &Body, pattern: &Pattern, errors: &mut Vec<Error>) {
    pattern.walk(&mut |part| {
        if body.bounds(part).is_some_and(|(start, end)| start > end) {
            errors.push(
                Error::error("E0030", "this range is empty").label(part.span, "").hint("write the lower end first"),
            );
        }
    });
}

fn cover<'a>(
    body: &'a Body,
    patterns: impl Iterator<Item = &'a Pattern>,
    span: Span,
    error: impl FnOnce(&str) -> Error,
) -> Option<Error> {
    let rows = patterns.map(|pattern| vec![Some(pattern)]).collect();
    match (Search { body, cases: 0 }).missing(rows, 1) {
        Ok(missing) => missing.map(|missing| error(&missing[0])),
        Err(TooManyCases) => {
            Some(over_limit(span, "the number of cases in this `match`", limits::MATCH_CASES).hint("split it in two"))
        }
    }
}

struct Search<'a> {
    body: &'a Body,
    cases: usize,
}

impl<'a> Search<'a> {
    /// A value for each column, the first one last, that together no row matches.
    fn missing(&mut self, rows: Vec<Row<'a>>, columns: usize) -> Result<Option<Vec<String>>, TooManyCases> {
        if rows.is_empty() {
            return Ok(Some(vec!["_".to_owned(); columns]));
        }
        if rows.iter().any(|row| !row.iter().flatten().any(|pattern| pattern.tests())) {
            return Ok(None);
        }
        let mut split = Vec::new();
        for mut row in rows {
            let first = row.pop().flatten();
            alternatives(first, &mut |first| split.push((first, row.clone())));
        }
        self.spend(split.len() * columns)?;
        let Some(sample) = split.iter().find_map(|(first, _)| *first) else {
            let rest = self.missing(split.into_iter().map(|(_, rest)| rest).collect(), columns - 1)?;
            return Ok(rest.map(|rest| with_first(rest, "_".to_owned())));
        };
        match sample.ty.as_int() {
            Some(int) => self.by_interval(&split, &sample.ty, int, columns),
            None => self.by_parts(split, &sample.ty, columns),
        }
    }

    fn spend(&mut self, cases: usize) -> Result<(), TooManyCases> {
        self.cases += cases;
        if self.cases > limits::MATCH_CASES { Err(TooManyCases) } else { Ok(()) }
    }

    fn by_parts(
        &mut self,
        split: Vec<(Option<&'a Pattern>, Row<'a>)>,
        ty: &Ty,
        columns: usize,
    ) -> Result<Option<Vec<String>>, TooManyCases> {
        let parts = |pattern: Option<&'a Pattern>| {
            if let Some(PatternKind::Parts(parts)) = pattern.map(|it| &it.kind) { &parts[..] } else { &[] }
        };
        let mut indices: Vec<_> = split.iter().flat_map(|(first, _)| parts(*first)).map(|&(index, _)| index).collect();
        indices.sort_unstable();
        indices.dedup();
        let widen = |(first, mut rest): (_, Row<'a>)| {
            rest.extend(
                indices.iter().rev().map(|index| parts(first).iter().find(|part| part.0 == *index).map(|part| &part.1)),
            );
            rest
        };
        let found = self.missing(split.into_iter().map(widen).collect(), columns - 1 + indices.len())?;
        Ok(found.map(|mut rest| {
            let mut shown = Vec::new();
            for (position, &index) in indices.iter().enumerate() {
                let skipped = index - position.checked_sub(1).map_or(0, |before| indices[before] + 1);
                shown.extend((skipped > 0).then(|| if skipped == 1 { "_" } else { ".." }.to_owned()));
                shown.extend(rest.pop());
            }
            let shown = shown.join(", ");
            with_first(rest, if let Ty::Tuple(_) = ty { format!("({shown})") } else { format!("[{shown}]") })
        }))
    }

    fn by_interval(
        &mut self,
        split: &[(Option<&'a Pattern>, Row<'a>)],
        ty: &Ty,
        int: Int,
        columns: usize,
    ) -> Result<Option<Vec<String>>, TooManyCases> {
        // Rust does not count on the width of `usize`, so only a range without an end covers its greatest values.
        let (least, most) = (int.min() - i128::from(int.is_size && int.is_signed), int.max() + i128::from(int.is_size));
        let interval = |pattern: &Pattern| {
            let (PatternKind::Range { start, end, .. }, Some((from, to))) = (&pattern.kind, self.body.bounds(pattern))
            else {
                return None;
            };
            Some((start.map_or(least, |_| from), end.map_or(most, |_| to)))
        };
        let intervals: Vec<_> =
            split.iter().map(|(first, _)| first.and_then(interval).unwrap_or((least, most))).collect();
        let mut starts: Vec<_> =
            intervals.iter().flat_map(|&(from, to)| [from, to + 1]).chain([least, most + 1]).collect();
        starts.sort_unstable();
        starts.dedup();
        for pair in starts.windows(2) {
            self.spend(split.len() / 16)?;
            let matching = split.iter().zip(&intervals).filter(|(_, (from, to))| (*from..=*to).contains(&pair[0]));
            if let Some(rest) = self.missing(matching.map(|((_, rest), _)| rest.clone()).collect(), columns - 1)? {
                return Ok(Some(with_first(rest, describe(ty, int, pair[0], pair[1] - 1))));
            }
        }
        Ok(None)
    }
}

/// Reports the tuples, arrays and ranges that a pattern may be at its top.
fn alternatives<'a>(pattern: Option<&'a Pattern>, report: &mut impl FnMut(Option<&'a Pattern>)) {
    match pattern.map(|pattern| &pattern.kind) {
        None | Some(PatternKind::Any) => report(None),
        Some(PatternKind::Bind { inner, .. }) => alternatives(inner.as_deref(), report),
        Some(PatternKind::Deref(inner)) => alternatives(Some(inner), report),
        Some(PatternKind::Or(all)) => all.iter().for_each(|alternative| alternatives(Some(alternative), report)),
        Some(PatternKind::Parts(_) | PatternKind::Range { .. }) => report(pattern),
        // No number of strings is all of them.
        Some(PatternKind::Text(_)) => {}
    }
}

fn with_first(mut rest: Vec<String>, first: String) -> Vec<String> {
    rest.push(first);
    rest
}

fn describe(ty: &Ty, int: Int, from: i128, to: i128) -> String {
    match (from, to) {
        _ if *ty == Ty::Bool => (from == 1).to_string(),
        _ if *ty == Ty::Char => "_".to_owned(),
        _ if from > int.max() => format!("{int}::MAX.."),
        _ if to < int.min() => format!("..{int}::MIN"),
        _ if from == to => from.to_string(),
        _ if to >= int.max() => format!("{from}.."),
        _ if int.is_signed && from <= int.min() => format!("..={to}"),
        _ => format!("{from}..={to}"),
    }
}

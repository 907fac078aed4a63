//! Patterns, with Rust's default binding modes.

use rustc_hash::FxHashSet;

use super::expressions::Range;
use super::written_types::unsized_value;
use super::{Expect, Inference, plural};
use crate::body::{Expr, ExprId, ExprKind, LocalId, Pattern, PatternKind, UnaryOp};
use crate::eval::Value;
use crate::library::{Library, missing_from_prelude};
use crate::limits;
use crate::names::{Definition, Namespace, Resolver, Segment};
use crate::syntax::split::ItemKind;
use crate::syntax::{Error, Kind, Node, Span, T, over_limit, syntax_error, unsupported};
use crate::types::{Mutability, Ty};

/// The variables of the pattern being read.
#[derive(Default)]
struct Bindings {
    bound: Vec<LocalId>,
    /// Those of an earlier alternative, which a later one must bind too.
    shared: Vec<LocalId>,
    /// The patterns that stand directly in an array.
    elements: FxHashSet<Span>,
}

impl Inference<'_> {
    /// Reads the parameters of a function or closure, and declares their variables.
    pub(super) fn parameters(&mut self, parameters: Vec<(Option<Node<'_>>, Ty)>, span: Span) -> Vec<Pattern> {
        let mut bindings = Bindings::default();
        let patterns: Vec<_> =
            parameters.iter().map(|(node, ty)| self.pattern(*node, ty, None, &mut bindings, span)).collect();
        bindings.bound.into_iter().for_each(|local| self.declare(local));
        if patterns.iter().any(|pattern| pattern.any(has_binding_alternatives)) {
            self.errors.push(unsupported(span, "alternatives that bind variables outside a `match`", "use `match`"));
        }
        patterns
    }

    /// Reads the pattern of a `let` or `for`, and declares its variables.
    pub(super) fn irrefutable(&mut self, node: Option<Node<'_>>, ty: &Ty, span: Span) -> Pattern {
        self.parameters(vec![(node, ty.clone())], span).remove(0)
    }

    /// Reads the pattern of an arm, as one pattern for each way in which it can bind its variables.
    pub(super) fn refutable(&mut self, node: Option<Node<'_>>, ty: &Ty, span: Span) -> Vec<Pattern> {
        let mut bindings = Bindings::default();
        let pattern = self.pattern(node, ty, None, &mut bindings, span);
        bindings.bound.into_iter().for_each(|local| self.declare(local));
        let mut alternatives = expand(&pattern);
        if alternatives.len() > limits::BINDING_ALTERNATIVES {
            self.errors.push(over_limit(
                pattern.span,
                "the number of alternatives that bind variables",
                limits::BINDING_ALTERNATIVES,
            ));
            alternatives.truncate(1);
        }
        alternatives
    }

    /// `mode` is how a plain variable binds: by reference once the pattern has looked through one.
    fn pattern(
        &mut self,
        node: Option<Node<'_>>,
        ty: &Ty,
        mode: Option<Mutability>,
        bindings: &mut Bindings,
        outer: Span,
    ) -> Pattern {
        if let Some(range) = node.filter(|node| needs_parentheses(*node, bindings)) {
            self.errors.push(syntax_error(range.span(), "this range needs parentheses"));
        }
        let Some(node) = node.map(Node::unwrapped) else {
            return Pattern { kind: PatternKind::Any, ty: Ty::Error, span: outer };
        };
        let (span, ty) = (node.span(), self.resolved(ty));
        let looks_through = matches!(
            node.kind(),
            Kind::TUPLE_PAT | Kind::SLICE_PAT | Kind::LITERAL_PAT | Kind::RANGE_PAT | Kind::PATH_PAT
        ) || self.names_constant(node);
        let kind = match (node.kind(), &ty) {
            // A string is a reference itself, and looks through none.
            (Kind::LITERAL_PAT | Kind::PATH_PAT | Kind::IDENT_PAT, Ty::Ref(..))
                if looks_through && *self.table.deep(&ty).peeled() == Ty::Str =>
            {
                PatternKind::Text(self.pattern_value(node, &ty, false))
            }
            (_, Ty::Ref(mutability, target)) if looks_through => {
                let mode = Some(mode.unwrap_or(*mutability).min(*mutability));
                PatternKind::Deref(self.pattern(Some(node), target, mode, bindings, span).into())
            }
            (Kind::WILDCARD_PAT, _) => PatternKind::Any,
            (Kind::IDENT_PAT, _) if !looks_through => self.binding(node, &ty, mode, bindings),
            (Kind::TUPLE_PAT | Kind::SLICE_PAT, _) => {
                let parts = self.parts(node, node.kind() == Kind::TUPLE_PAT, &ty);
                if node.kind() == Kind::SLICE_PAT {
                    bindings.elements.extend(parts.iter().map(|(_, part, _)| part.span()));
                }
                let part = |(index, part, ty)| (index, self.pattern(Some(part), &ty, mode, bindings, span));
                PatternKind::Parts(parts.into_iter().map(part).collect())
            }
            (Kind::REF_PAT, _) => {
                self.refuse_explicit_mode(mode, span);
                let target = self.fresh();
                let written = Ty::reference(Mutability::when(node.has(T![mut])), target.clone());
                if !self.table.unify(&ty, &written) {
                    self.mismatch(span, &ty, &written);
                    self.table.unify(&target, &Ty::Error);
                }
                PatternKind::Deref(self.pattern(node.child(0), &target, None, bindings, span).into())
            }
            (Kind::OR_PAT, _) => self.alternatives(node, &ty, mode, bindings),
            (Kind::RANGE_PAT, _) => match Range::of(node) {
                Ok(Range { start, end, is_inclusive }) => {
                    let [start, end] =
                        [start, end].map(|bound| bound.map(|bound| self.pattern_value(bound, &ty, true)));
                    PatternKind::Range { start, end, is_inclusive }
                }
                Err(error) => self.broken_pattern(error, node, bindings),
            },
            (Kind::LITERAL_PAT | Kind::PATH_PAT | Kind::IDENT_PAT, _) => {
                let value = self.pattern_value(node, &ty, false);
                self.equal_to(value)
            }
            (Kind::REST_PAT, _) => {
                self.broken_pattern(syntax_error(span, "`..` can only stand in a tuple or array"), node, bindings)
            }
            _ => self.broken_pattern(
                unsupported(span, "patterns of structs and enums", "match on integers, `bool`s and tuples"),
                node,
                bindings,
            ),
        };
        Pattern { kind, ty, span }
    }

    /// Reports an error, and still declares the variables inside the pattern.
    fn broken_pattern(&mut self, error: Error, node: Node<'_>, bindings: &mut Bindings) -> PatternKind {
        self.errors.push(error);
        for inner in node.children().filter(|inner| inner.kind() == Kind::IDENT_PAT) {
            self.pattern(Some(inner), &Ty::Error, None, bindings, node.span());
        }
        PatternKind::Any
    }

    fn refuse_explicit_mode(&mut self, mode: Option<Mutability>, span: Span) {
        if mode.is_some() {
            let error = Error::error(
                "L0006",
                "`&`, `mut` and `ref` cannot stand in a pattern that has looked through a reference",
            );
            self.errors
                .push(error.label(span, "").hint("match the reference explicitly, with `&` before the outer pattern"));
        }
    }

    fn names_constant(&self, node: Node<'_>) -> bool {
        node.kind() == Kind::IDENT_PAT && node.operator().is_none() && self.item_named(node) == Some(ItemKind::Const)
    }

    fn item_named(&self, pattern: Node<'_>) -> Option<ItemKind> {
        match Resolver::new(self.db).name(self.scope, &pattern.find(Kind::NAME)?.text().into(), Namespace::Values)? {
            Definition::Item(item) => Some(item.kind(self.db)),
            Definition::Library(Library::Constant(..)) => Some(ItemKind::Const),
            _ => None,
        }
    }

    fn binding(&mut self, node: Node<'_>, ty: &Ty, mode: Option<Mutability>, bindings: &mut Bindings) -> PatternKind {
        let Some(name) = node.find(Kind::NAME) else { return PatternKind::Any };
        let (span, text, is_ref, is_mut) = (name.span(), name.text(), node.has(T![ref]), node.has(T![mut]));
        if matches!(text, "None" | "Some" | "Ok" | "Err") {
            self.errors
                .extend(missing_from_prelude(text).map(|(construct, instead)| unsupported(span, construct, instead)));
        } else if matches!(self.item_named(node), Some(ItemKind::Const | ItemKind::Static)) {
            let error = Error::error("E0530", format!("a variable cannot have the name of the item `{text}`"));
            self.errors.push(error.label(span, "").hint("choose another name"));
        }
        if is_ref || is_mut {
            self.refuse_explicit_mode(mode, node.span());
        }
        let by_reference = if is_ref { Some(Mutability::when(is_mut)) } else { mode };
        let local_ty = match (by_reference, ty) {
            (Some(mutability), _) => Ty::reference(mutability, ty.clone()),
            (None, _) if ty.is_unsized() => {
                self.report_about([ty], |[ty]| unsized_value(span, &ty));
                Ty::Error
            }
            (None, _) => ty.clone(),
        };
        let named = |locals: &[LocalId]| locals.iter().copied().find(|&local| self.body[local].name == text);
        let (twice, shared) = (named(&bindings.bound), named(&bindings.shared));
        if twice.is_some() {
            self.errors
                .push(Error::error("E0416", format!("`{text}` is bound twice")).label(span, "").hint("rename one"));
        }
        let local = shared.unwrap_or_else(|| self.add_local(text, local_ty.clone(), is_mut && !is_ref, span));
        self.demand(span, &self.body[local].ty.clone(), &local_ty);
        if self.body[local].is_mutable != (is_mut && !is_ref) {
            self.errors.push(
                Error::error("E0409", format!("`{text}` is bound differently in another alternative")).label(span, ""),
            );
        }
        bindings.bound.push(local);
        let is_rest = |inner: &Node<'_>| inner.kind() == Kind::REST_PAT && bindings.elements.contains(&node.span());
        let inner = node
            .after(T![@])
            .filter(|inner| !is_rest(inner))
            .map(|inner| self.pattern(Some(inner), ty, mode, bindings, span).into());
        PatternKind::Bind { local, by_reference, inner }
    }

    fn alternatives(
        &mut self,
        node: Node<'_>,
        ty: &Ty,
        mode: Option<Mutability>,
        bindings: &mut Bindings,
    ) -> PatternKind {
        let (start, mut all, mut alternatives) = (bindings.bound.len(), Vec::new(), Vec::new());
        for child in node.children() {
            let pattern = self.pattern(Some(child), ty, mode, bindings, node.span());
            let bound = bindings.bound.split_off(start);
            bindings.shared.extend(&bound);
            all.extend(bound.iter().filter(|local| !all.contains(*local)).collect::<Vec<_>>());
            alternatives.push((pattern, bound));
        }
        for (pattern, bound) in &alternatives {
            if let Some(&missing) = all.iter().find(|local| !bound.contains(local)) {
                let error =
                    Error::error("E0408", format!("`{}` is not bound in all alternatives", self.body[missing].name));
                self.errors
                    .push(error.label(pattern.span, "not in this one").label(self.body[missing].span, "bound here"));
            }
        }
        bindings.bound.extend(all);
        PatternKind::Or(alternatives.into_iter().map(|(pattern, _)| pattern).collect())
    }

    /// The pattern that only this value matches.
    fn equal_to(&mut self, value: ExprId) -> PatternKind {
        let Expr { kind: ExprKind::Constant(constant), ty: Ty::Tuple(fields), span } = self.body[value].clone() else {
            return PatternKind::Range { start: Some(value), end: Some(value), is_inclusive: true };
        };
        let field = |(index, (part, ty)): (u64, (&Value, &Ty))| {
            let part = self.add(ExprKind::Constant(part.clone()), ty.clone(), span);
            (index, Pattern { kind: self.equal_to(part), ty: ty.clone(), span })
        };
        PatternKind::Parts((0..).zip(constant.parts().iter().zip(fields.iter())).map(field).collect())
    }

    /// A literal or constant in a pattern.
    fn pattern_value(&mut self, node: Node<'_>, ty: &Ty, is_bound: bool) -> ExprId {
        let span = node.span();
        let value = match (node.find(Kind::LITERAL), node.find(Kind::PATH)) {
            (Some(literal), _) => {
                let value = self.literal(literal, Expect::Type(ty));
                if node.has(T![-]) { self.unary(UnaryOp::Negate, value, span) } else { value }
            }
            (_, path) => {
                let path = path.map_or_else(|| vec![Segment { name: node.text().into(), span }], Segment::all_in);
                let named = self.named(&path, span);
                self.value_of(named, span)
            }
        };
        let found = self.ty(value);
        let is_text = found == Ty::reference(Mutability::Shared, Ty::Str);
        // The pattern has looked through references, so a byte string would not fit even where it should.
        if is_text || !matches!(found, Ty::Ref(..)) {
            self.demand(span, ty, &found);
        }
        if self.body[value].kind.is_place() {
            self.errors.push(
                Error::error("E0080", "only literals and constants can stand in a pattern")
                    .label(span, "")
                    .hint("use a guard: `x if x < limit`"),
            );
        } else if !(found.is_integer() || found == Ty::Char || !is_bound && (is_text || is_discrete(&found)))
            && self.body[value].kind != ExprKind::Error
        {
            self.errors.push(unsupported(
                span,
                &format!("such patterns of type `{found}`"),
                "compare in a guard, or use `if`",
            ));
        }
        value
    }

    /// The parts of a tuple or array pattern other than `..`, each with its index and type.
    pub(super) fn parts<'a>(&mut self, node: Node<'a>, is_tuple: bool, ty: &Ty) -> Vec<(u64, Node<'a>, Ty)> {
        let is_named_rest = |part: &Node<'_>| !is_tuple && part.after(T![@]).is_some_and(|inner| inner.text() == "..");
        let is_rest = |part: &Node<'_>| part.text() == ".." || is_named_rest(part);
        let before = node.children().take_while(|part| !is_rest(part)).count();
        if let Some(second) = node
            .children()
            .filter(is_named_rest)
            .find(|rest| node.child(before).is_some_and(|first| first.span() != rest.span()))
        {
            self.errors.push(syntax_error(second.span(), "`..` can stand only once in a pattern"));
        }
        let has_rest = before < node.children().count();
        let written: Vec<_> =
            node.children().enumerate().filter(|&(index, _)| index != before).map(|(_, part)| part).collect();
        if is_tuple && !has_rest && self.resolved(ty).is_unknown() {
            let shape = Ty::Tuple(written.iter().map(|_| self.fresh()).collect());
            self.table.unify(ty, &shape);
        }
        let ty = self.known(ty, node.span());
        let count = match &ty {
            Ty::Tuple(fields) if is_tuple => Some(fields.len() as u64),
            Ty::Array(_, count) if !is_tuple => Some(*count),
            _ => None,
        };
        let skipped =
            count.and_then(|count| count.checked_sub(written.len() as u64)).filter(|&skipped| has_rest || skipped == 0);

        if !is_tuple && matches!(ty, Ty::Slice(_)) {
            self.errors.push(unsupported(node.span(), "patterns of slices", "test `len()`, and index"));
        } else if skipped.is_none() {
            let shape = if is_tuple {
                format!("a tuple of {}", plural(written.len(), "field"))
            } else {
                format!("an array of {}", plural(written.len(), "element"))
            };
            self.report_about([&ty], |[ty]| {
                Error::error("E0308", "mismatched types").label(node.span(), format!("expected `{ty}`, found {shape}"))
            });
        }
        let part = |(position, part): (usize, Node<'a>)| {
            let index = position as u64 + if position < before { 0 } else { skipped.unwrap_or(0) };
            let part_ty = skipped.and_then(|_| ty.element().or_else(|| ty.parts().get(index as usize)));
            (index, part, part_ty.cloned().unwrap_or(Ty::Error))
        };
        let rest_ty =
            ty.element().zip(skipped).map_or(Ty::Error, |(element, count)| Ty::Array(element.clone().into(), count));
        // An empty rest gets an index of its own.
        let rest_index = if skipped == Some(0) { count.unwrap_or(0) } else { before as u64 };
        let rest = node.child(before).filter(is_named_rest).map(|rest| (rest_index, rest, rest_ty));
        written.into_iter().enumerate().map(part).chain(rest).collect()
    }
}

/// `&1..=2` and `[1..]` could be read in two ways.
fn needs_parentheses(node: Node<'_>, bindings: &Bindings) -> bool {
    let is_open_element = || node.text().ends_with("..") && bindings.elements.contains(&node.span());
    node.kind() == Kind::RANGE_PAT && (matches!(node.preceding(), T![&] | T![mut]) || is_open_element())
}

/// Whether it is made of integers, characters, `bool`s and tuples.
fn is_discrete(ty: &Ty) -> bool {
    !ty.contains(&|part| !part.is_integer() && !matches!(part, Ty::Bool | Ty::Char | Ty::Tuple(_)))
}

fn has_binding_alternatives(pattern: &Pattern) -> bool {
    matches!(pattern.kind, PatternKind::Or(_)) && pattern.binds()
}

/// The patterns without binding alternatives that together mean the same. It stops just past the limit.
fn expand(pattern: &Pattern) -> Vec<Pattern> {
    let kinds: Vec<_> = match &pattern.kind {
        _ if !pattern.any(has_binding_alternatives) => return vec![pattern.clone()],
        PatternKind::Or(alternatives) => {
            return alternatives.iter().flat_map(expand).take(limits::BINDING_ALTERNATIVES + 1).collect();
        }
        PatternKind::Deref(inner) => expand(inner).into_iter().map(|inner| PatternKind::Deref(inner.into())).collect(),
        &PatternKind::Bind { local, by_reference, inner: Some(ref inner) } => expand(inner)
            .into_iter()
            .map(|inner| PatternKind::Bind { local, by_reference, inner: Some(inner.into()) })
            .collect(),
        PatternKind::Parts(parts) => {
            let extend = |prefixes: Vec<Vec<_>>, (index, part): &(u64, Pattern)| {
                let choices = expand(part);
                let longer = prefixes.iter().flat_map(|prefix| {
                    choices.iter().map(|choice| [&prefix[..], &[(*index, choice.clone())]].concat())
                });
                longer.take(limits::BINDING_ALTERNATIVES + 1).collect()
            };
            parts.iter().fold(vec![Vec::new()], extend).into_iter().map(PatternKind::Parts).collect()
        }
        other => vec![other.clone()],
    };
    kinds.into_iter().map(|kind| Pattern { kind, ty: pattern.ty.clone(), span: pattern.span }).collect()
}

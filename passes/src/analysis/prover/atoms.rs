//! What the atoms stand for, and which of them stay the same while the scope runs.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{BinaryOp, Sign, mem};
use lathe_ir::{Op, Value};
use rustc_hash::FxHashMap;

use super::Prover;
use crate::analysis::extent::{has_whole_count, may_rest_on};
use crate::analysis::graph::LoopId;
use crate::analysis::interval::{INFINITY, Interval};
use crate::analysis::poly::{Atom, Poly};
use lathe_dialects::check::Bounds;
use lathe_dialects::hints::Hint;

/// What an atom stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning<'ir> {
    /// How many trips of the loop came round before the current one.
    Trip(LoopId),
    /// The sum of the uneven steps that a loop's parameter has made so far.
    Drift(Value<'ir>),
    /// An integer of the function.
    Value(Value<'ir>, Sign),
    /// The first over the second, rounded down. It means something only if the second is positive.
    Quotient(Poly, Poly),
    /// The least length of the rows from `first` to `last` among the `count` at `base`, when the scope starts.
    #[expect(missing_docs)]
    ShortestRow { base: Value<'ir>, count: Value<'ir>, first: Poly, last: Poly },
    /// The address in a pointer that the scope does not change.
    Address(Value<'ir>),
    /// Any integer: a placeholder for the caller, with a number to tell it from others.
    Free(u32),
}

struct Symbol<'ir> {
    meaning: Meaning<'ir>,
    range: Interval,
    varies: bool,
    /// The `order` of the spot where it gets its value.
    order: u32,
}

#[derive(Default)]
pub(super) struct Atoms<'ir> {
    symbols: Vec<Symbol<'ir>>,
    ids: FxHashMap<Meaning<'ir>, Atom>,
    signs: FxHashMap<Value<'ir>, Sign>,
    invariants: FxHashMap<(Value<'ir>, LoopId), bool>,
    header_writes: FxHashMap<(Value<'ir>, LoopId), Vec<Op<'ir>>>,
}

impl<'ir> Prover<'_, 'ir> {
    /// The atom with this meaning.
    pub fn atom(&mut self, meaning: Meaning<'ir>) -> Atom {
        if let Some(&atom) = self.atoms.ids.get(&meaning) {
            return atom;
        }
        let flow = self.flow;
        let order_of = |value| flow.definition(value).map_or(0, |spot| spot.order);
        let (range, varies, order) = match &meaning {
            &Meaning::Trip(id) => (Interval::new(0, INFINITY), true, flow.entry(flow.header(id)).order),
            &Meaning::Drift(value) => (Interval::ALL, true, order_of(value)),
            &Meaning::Value(value, sign) => {
                let varies = self.scope().is_none_or(|scope| !self.is_invariant(value, scope));
                (self.intervals.of(value, sign), varies, order_of(value))
            }
            Meaning::Quotient(a, b) => {
                let (whole, divisor) = (self.range(a), self.range(b).least.max(1));
                let part = |end: i128| if end.abs() == INFINITY { end } else { end.div_euclid(divisor) };
                let order = a.atoms().chain(b.atoms()).map(|atom| self.order(atom)).max().unwrap_or(0);
                let range = Interval::new(part(whole.least).min(0), part(whole.most).max(0));
                (range, self.any_varies(a) || self.any_varies(b), order)
            }
            Meaning::ShortestRow { .. } => (Interval::new(0, i64::MAX.into()), false, 0),
            Meaning::Address(_) => (Interval::new(0, u64::MAX.into()), false, 0),
            Meaning::Free(_) => (Interval::ALL, false, 0),
        };
        self.atoms.symbols.push(Symbol { meaning: meaning.clone(), range, varies, order });
        let atom = Atom(self.atoms.symbols.len() as u32);
        self.atoms.ids.insert(meaning, atom);
        atom
    }

    fn symbol(&self, atom: Atom) -> &Symbol<'ir> {
        &self.atoms.symbols[atom.0 as usize - 1]
    }

    /// What an atom stands for.
    pub fn meaning(&self, atom: Atom) -> &Meaning<'ir> {
        &self.symbol(atom).meaning
    }

    /// Whether an atom may change while the scope runs.
    pub fn varies(&self, atom: Atom) -> bool {
        self.symbol(atom).varies
    }

    /// Whether some atom of `poly` may change while the scope runs.
    pub fn any_varies(&self, poly: &Poly) -> bool {
        poly.atoms().any(|atom| self.varies(atom))
    }

    pub(super) fn order(&self, atom: Atom) -> u32 {
        self.symbol(atom).order
    }

    /// The atom of `poly` that is eliminated first. The definition of an atom has only atoms that go later.
    pub(super) fn newest(&self, poly: &Poly) -> Option<Atom> {
        poly.atoms().max_by_key(|&atom| {
            let symbol = self.symbol(atom);
            let class = match symbol.meaning {
                Meaning::Trip(_) => 0,
                Meaning::Drift(_) => 1,
                Meaning::Quotient(..) => 3,
                _ => 2,
            };
            (symbol.varies, symbol.order, class, atom)
        })
    }

    /// The constant range of an atom.
    pub fn atom_range(&self, atom: Atom) -> Interval {
        self.symbol(atom).range
    }

    /// A constant range of a polynomial.
    pub fn range(&self, poly: &Poly) -> Interval {
        let start = if poly.is_lost() { Interval::ALL } else { Interval::point(poly.constant()) };
        poly.terms().iter().fold(start, |sum, &(monomial, coefficient)| {
            let factors = monomial.atoms().map(|atom| self.atom_range(atom));
            sum.plus(factors.fold(Interval::point(coefficient), Interval::times))
        })
    }

    /// `a / b`, rounded down, for a positive `b`.
    pub fn quotient(&mut self, a: &Poly, b: &Poly) -> Poly {
        let (whole, rest) = a.divide(b);
        match (rest.as_constant(), b.as_constant()) {
            _ if rest.is_lost() || b.is_lost() => rest * b,
            (Some(0), _) => whole,
            (Some(rest), Some(divisor @ 1..)) => whole + rest.div_euclid(divisor),
            _ => self.atom(Meaning::Quotient(a.clone(), b.clone())).into(),
        }
    }

    /// How the program reads a value, as far as its nearest uses tell. Any answer is sound, but facts about one
    /// reading say little about the other.
    pub fn natural_sign(&mut self, value: Value<'ir>) -> Sign {
        *self.atoms.signs.entry(value).or_insert_with(|| sign_by_use(value).unwrap_or(Sign::Unsigned))
    }

    /// Whether `value` is the same in all trips of a loop, and can be computed before it without a trap.
    pub fn is_invariant(&mut self, value: Value<'ir>, id: LoopId) -> bool {
        if self.flow.precedes(value, id) {
            return true;
        }
        if let Some(&known) = self.atoms.invariants.get(&(value, id)) {
            return known;
        }
        let is_invariant = value.op().filter(|op| op.region_count() == 0).is_some_and(|op| {
            let row = op.cast::<mem::Row>();
            let is_inside = self.flow.spot(op).is_some_and(|spot| self.flow.graph.contains(id, spot.node));
            let is_division = matches!(int_op(value), Some(IntOp::Binary(BinaryOp::Div(_) | BinaryOp::Rem(_), ..)));
            (is_division || op.own_effects().is_speculatable() || (row.is_some() && is_inside))
                && op.operands().into_iter().all(|operand| self.is_invariant(operand, id))
                && row
                    .is_none_or(|row| self.header_writes(row.base(), id).is_empty() && self.is_counted_before(row, id))
        });
        self.atoms.invariants.insert((value, id), is_invariant);
        is_invariant
    }

    /// Whether the count of a row holds in front of a loop that it is in.
    pub(super) fn is_counted_before(&self, row: mem::Row<'ir>, id: LoopId) -> bool {
        let mut earlier = self.flow.loop_ops(id).take_while(|&op| op != row.op());
        has_whole_count(row) || !(Hint::Pinned.is_on(row.op()) || earlier.any(|op| may_rest_on(row, op)))
    }

    /// The ops of a loop that may change a header at `base`.
    pub fn header_writes(&mut self, base: Value<'ir>, id: LoopId) -> &[Op<'ir>] {
        let (flow, memory) = (self.flow, &mut self.memory);
        let inside = |op: Op<'ir>| if lathe_dialects::loops::is_structured(op) { Vec::new() } else { op.walk() };
        let find = || flow.loop_ops(id).flat_map(inside).filter(|&op| memory.may_write_headers(op, base)).collect();
        self.atoms.header_writes.entry((base, id)).or_insert_with(find)
    }
}

fn sign_by_use(value: Value) -> Option<Sign> {
    const MOST_VALUES: usize = 16;
    let sign_of = |computed| match computed {
        IntOp::Binary(BinaryOp::Div(sign) | BinaryOp::Rem(sign) | BinaryOp::Shr(sign), ..) => Some(sign),
        IntOp::Binary(BinaryOp::Min(sign) | BinaryOp::Max(sign), ..) => Some(sign),
        _ => None,
    };
    if let Some(sign) = int_op(value).and_then(sign_of) {
        return Some(sign);
    }
    if let Some(counted) = counted_by(value) {
        return counted.test().sign();
    }
    let mut values = vec![value];
    for at in 0..MOST_VALUES {
        let value = *values.get(at)?;
        let mut signs = Vec::new();
        for user in value.first_uses(MOST_VALUES).into_iter().map(|used| used.op) {
            let result = (user.result_count() == 1).then(|| user.result(0));
            if let Some(counted) = user.cast::<For>().filter(|it| it.from() == value || it.to() == value) {
                signs.extend(counted.test().sign());
            } else if lathe_dialects::loops::is_loop(user) {
                let passed =
                    user.operands().into_iter().rev().zip(user.region(0).entry().arguments().into_iter().rev());
                values.extend(passed.filter(|pair| pair.0 == value).map(|pair| pair.1));
            } else if user.cast::<Bounds>().is_some_and(|check| check.len() == value) {
                signs.push(Sign::Unsigned);
            }
            for (at, successor) in user.successors().into_iter().enumerate() {
                let passed = user.successor_operands(at).unwrap_or_default().into_iter().zip(successor.arguments());
                values.extend(passed.filter(|pair| pair.0 == value).map(|pair| pair.1));
            }
            match result.and_then(int_op) {
                Some(IntOp::Compare(predicate, ..)) => signs.extend(predicate.sign()),
                Some(IntOp::Extend(sign, _)) => signs.push(sign),
                Some(IntOp::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..)) => values.extend(result),
                Some(other) => signs.extend(sign_of(other)),
                None => {}
            }
        }
        // A value that is read both ways is signed, and is cast where it is known not to be negative.
        if let Some(sign) = signs.into_iter().min_by_key(|&sign| sign == Sign::Unsigned) {
            return Some(sign);
        }
    }
    None
}

/// The loop whose counter `value` is.
pub(super) fn counted_by(value: Value<'_>) -> Option<For<'_>> {
    (value.op().is_none() && value.position() == 0).then(|| value.block().parent().cast::<For>())?
}

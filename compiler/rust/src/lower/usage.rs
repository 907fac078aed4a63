//! What a body does with its locals, which decides where they live and which regions carry them.

use crate::body::{BinaryOp, Body, ExprId, ExprKind, LocalId, Pattern, PatternKind, Statement, UnaryOp};
use crate::builtin::{Builtin, Number, Slice};
use crate::types::{Mutability, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// A temporary gets its value.
    Initialise,
    /// It is assigned, moved out of, or lent to a call, after which it is read back.
    Change,
    /// A `&mut` to it is kept.
    Address,
    /// It is a reference, and what it points to is only read. Elements of a vector there may change.
    LookThrough,
}

/// The facts about one local.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub is_temporary: bool,
    pub is_changed: bool,
    pub is_addressed: bool,
    /// Whether anything is done with it but [`Access::LookThrough`].
    pub is_used_itself: bool,
}

pub struct Usage(Vec<Facts>);

impl Usage {
    pub fn of(body: &Body) -> Self {
        let mut all = vec![Facts::default(); body.locals.len()];
        let note = &mut |local: LocalId, access| {
            let facts = &mut all[local.0 as usize];
            facts.is_temporary |= access == Access::Initialise;
            facts.is_changed |= matches!(access, Access::Change | Access::Address);
            facts.is_addressed |= access == Access::Address;
            facts.is_used_itself |= access != Access::LookThrough;
        };
        if !body.exprs.is_empty() {
            Scan { body, note, skips_returns: false }.value(body.root);
        }
        Self(all)
    }

    pub fn get(&self, local: LocalId) -> Facts {
        self.0[local.0 as usize]
    }
}

/// Reports each local that may be different after the expression, or after a jump out of it.
pub fn changes(body: &Body, id: ExprId, mut report: impl FnMut(LocalId)) {
    let note = &mut |local, access| {
        if matches!(access, Access::Change | Access::Initialise) {
            report(local);
        }
    };
    Scan { body, note, skips_returns: true }.value(id);
}

/// What binding a pattern does to the place that it matches.
pub fn pattern_access(pattern: &Pattern) -> Access {
    let strongest = |parts: &mut dyn Iterator<Item = &Pattern>| {
        parts.map(pattern_access).max_by_key(|&access| access as u8).unwrap_or(Access::Read)
    };
    match &pattern.kind {
        PatternKind::Bind { by_reference: Some(Mutability::Mutable), .. } => Access::Address,
        PatternKind::Bind { by_reference: None, .. } if pattern.ty.needs_drop() => Access::Change,
        PatternKind::Bind { inner, .. } => strongest(&mut inner.as_deref().into_iter()),
        PatternKind::Parts(parts) => strongest(&mut parts.iter().map(|(_, part)| part)),
        _ => Access::Read,
    }
}

/// The place that an argument borrows mutably for the time of its call.
pub fn lent_place(body: &Body, argument: ExprId) -> Option<ExprId> {
    match body[argument].kind {
        ExprKind::Borrow { mutability: Mutability::Mutable, place, .. } => Some(place),
        _ => None,
    }
}

struct Scan<'a> {
    body: &'a Body,
    note: &'a mut dyn FnMut(LocalId, Access),
    skips_returns: bool,
}

impl Scan<'_> {
    fn place(&mut self, id: ExprId, access: Access) {
        let (body, id) = (self.body, self.body.without_reborrows(id));
        match body[id].kind {
            ExprKind::Local(local) => (self.note)(local, access),
            ExprKind::Temporary(local, value) => {
                (self.note)(local, Access::Initialise);
                (self.note)(local, access);
                self.value(value);
            }
            ExprKind::Deref(reference) => match body[reference].kind {
                ExprKind::Local(local) if access == Access::Read => (self.note)(local, Access::LookThrough),
                _ => self.value(reference),
            },
            ExprKind::Contents(base) if matches!(body[base].ty, Ty::Vec(_)) => self.place(base, Access::Read),
            ExprKind::Contents(base) | ExprKind::Field(base, _) => self.place(base, access),
            ExprKind::Index { base, index, .. } => {
                self.place(base, access);
                self.value(index);
            }
            ExprKind::Subslice { base, start, end, .. } => {
                self.place(base, access);
                start.into_iter().chain(end).for_each(|bound| self.value(bound));
            }
            _ => self.value(id),
        }
    }

    fn arguments(&mut self, arguments: &[ExprId]) {
        for &argument in arguments {
            match lent_place(self.body, argument) {
                Some(place) => self.place(place, Access::Change),
                None => self.value(argument),
            }
        }
    }

    fn value(&mut self, id: ExprId) {
        let expr = &self.body[id];
        match expr.kind {
            _ if expr.kind.is_place() => {
                self.place(id, if expr.ty.needs_drop() { Access::Change } else { Access::Read })
            }
            ExprKind::Borrow { mutability: Mutability::Shared, place, .. } => self.place(place, Access::Read),
            ExprKind::Borrow { place, .. } => self.place(place, Access::Address),
            ExprKind::Assign { place, value, .. } => {
                self.place(place, Access::Change);
                self.value(value);
            }
            ExprKind::Call(_, ref arguments) | ExprKind::Builtin { function: Builtin::Swap, ref arguments, .. } => {
                self.arguments(arguments);
            }
            ExprKind::Return(Some(value)) if self.skips_returns && self.body[value].kind.is_local() => {}
            ExprKind::Closure { body, ref copies, .. } => {
                for &(copy, value) in copies {
                    (self.note)(copy, Access::Initialise);
                    self.value(value);
                }
                self.value(body);
            }
            ExprKind::Match { scrutinee, ref arms } => {
                let accesses = arms.iter().map(|arm| pattern_access(&arm.pattern));
                self.place(scrutinee, accesses.max_by_key(|&access| access as u8).unwrap_or(Access::Read));
                arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])).for_each(|part| self.value(part));
            }
            ExprKind::Block(ref block) => {
                for statement in &block.statements {
                    match *statement {
                        Statement::Let { ref pattern, initialiser: Some(value), .. }
                            if pattern.variable().is_none() =>
                        {
                            self.place(value, pattern_access(pattern));
                        }
                        Statement::Let { initialiser: Some(value), .. } | Statement::Expr(value) => self.value(value),
                        Statement::Let { .. } => {}
                    }
                }
                block.tail.into_iter().for_each(|tail| self.value(tail));
            }
            _ => expr.kind.for_each_child(|child| self.value(child)),
        }
    }
}

/// Whether an expression always finishes and does nothing but give its value, so that it may be evaluated or not.
pub fn is_inert(body: &Body, id: ExprId, overflow_checks: bool) -> bool {
    use ExprKind::*;
    let expr = &body[id];
    let may_overflow = overflow_checks && expr.ty.is_integer();
    let mut all = match expr.kind {
        Local(_) | Temporary(..) | Deref(_) | Field(..) | Contents(_) | Constant(_) | Borrow { .. } | Tuple(_) => true,
        Compare(..) | Cast(_) | Block(_) | If { .. } | Match { .. } | Closure { .. } => true,
        Unary(op, _) => op == UnaryOp::Not || !may_overflow,
        Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
            expr.ty.is_float() || body.integer(divisor).is_some_and(|divisor| divisor > 0)
        }
        Binary(op, ..) => op.is_bitwise() || !may_overflow,
        Builtin { function, .. } => match function {
            self::Builtin::From | self::Builtin::Slice(Slice::Len | Slice::IsEmpty) => true,
            self::Builtin::Number(Number::Clamp | Number::RemEuclid | Number::DivCeil) => false,
            self::Builtin::Number(Number::Wrapping(op)) => !op.is_division(),
            self::Builtin::Number(method) => !may_overflow || !matches!(method, Number::Abs | Number::Pow),
            _ => false,
        },
        _ => false,
    };
    expr.kind.for_each_child(|child| all = all && is_inert(body, child, overflow_checks));
    all
}

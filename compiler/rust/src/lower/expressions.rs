//! The value of each kind of expression.

use lathe_dialects::mem::{Opaque, Symbol};
use lathe_dialects::{Arith, loops::types_of};
use lathe_ir::Value;
use smallvec::smallvec;

use super::constants::is_zero;
use super::memory::{Address, Elements};
use super::usage::lent_place;
use super::{Flow, Lowering, Values};
use crate::body::{BinaryOp, Expr, ExprId, ExprKind};
use crate::builtin::Builtin;
use crate::types::Ty;

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn value(&mut self, id: ExprId) -> Flow<Values<'ir>> {
        let expr = &self.body[id];
        let values = match expr.kind {
            ExprKind::Local(_) | ExprKind::Constant(_) => self.compute(id)?,
            _ => self.at(expr.span, |this| this.compute(id))?,
        };
        debug_assert!(expr.ty == Ty::Never || types_of(&values) == self.types(&expr.ty), "{expr:?}");
        if expr.ty == Ty::Never { Err(self.unreachable()) } else { Ok(values) }
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Flow<Value<'ir>> {
        Ok(self.value(id)?[0])
    }

    pub(super) fn optional(&mut self, id: Option<ExprId>) -> Flow<Values<'ir>> {
        id.map_or(Ok(Values::new()), |id| self.value(id))
    }

    pub(super) fn values(&mut self, ids: &[ExprId]) -> Flow<Vec<Values<'ir>>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Like [`value`](Self::value), for a reader that is done before anything changes: arrays are not copied.
    pub(super) fn view(&mut self, id: ExprId) -> Flow<Values<'ir>> {
        let Expr { kind, ty, span } = &self.body[id];
        match kind {
            ExprKind::Constant(value) => Ok(self.constant(ty, value)),
            _ if kind.is_place() && ty.owns_array() && ty.is_copy() => {
                self.at(*span, |this| this.place(id).map(|place| this.read(&place, ty)))
            }
            _ => self.value(id),
        }
    }

    fn compute(&mut self, id: ExprId) -> Flow<Values<'ir>> {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        Ok(match *kind {
            ExprKind::Constant(ref value) => self.detach(ty, self.constant(ty, value)),
            ExprKind::Borrow { mutability, place, .. } => {
                self.place(place).map(|found| self.borrow(mutability, &found, &body[place].ty))?
            }
            ExprKind::Tuple(ref fields) => self.values(fields)?.into_iter().flatten().collect(),
            ExprKind::List(_) | ExprKind::Repeat { .. } if matches!(ty, Ty::Array(..)) => {
                let slot = self.slot(ty);
                self.build_at(Address::at(slot), id)?;
                smallvec![slot]
            }
            ExprKind::List(ref all) => {
                let vector = self.allocate(self.b.size(all.len() as i64), &ty.parts()[0], false, span.first);
                self.build_elements(vector, all)?;
                vector.values()
            }
            ExprKind::Repeat { value, count: Some(count) } => {
                self.repeated_vector(value, count, ty, span.first)?.values()
            }
            ExprKind::Unary(op, operand) => {
                smallvec![self.scalar(operand).map(|value| self.unary(op, ty, value, span.first))?]
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.scalar(left)?, self.scalar(right)?);
                smallvec![self.binary(op, ty, left, right, span.first)]
            }
            ExprKind::Compare(op, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                smallvec![self.compare(op, (&body[left].ty, &a), (&body[right].ty, &b))]
            }
            ExprKind::Cast(operand) => {
                smallvec![self.scalar(operand).map(|value| self.cast(value, &body[operand].ty, ty))?]
            }
            ExprKind::Assign { op, place, value } => {
                self.assign(op, place, value, span.first).map(|()| Values::new())?
            }
            ExprKind::Call(ref signature, ref arguments) => self.call(signature, arguments)?,
            ExprKind::Builtin { function, ref arguments, site } => self.builtin(function, arguments, ty, site)?,
            ExprKind::Block(ref block) => self.block(id, block)?,
            ExprKind::If { condition, then, otherwise } => self.if_else(condition, then, otherwise, ty)?,
            ExprKind::Match { scrutinee, ref arms } => self.match_arms(id, scrutinee, arms)?,
            ExprKind::Loop { label, condition, body } => self.repeat(label, condition, body, ty)?,
            ExprKind::For { label, ref pattern, iterator, body } => {
                self.for_loop(label, pattern, iterator, body).map(|()| Values::new())?
            }
            ExprKind::Break(label, value) => {
                return Err(self.optional(value).map(|values| self.leave(self.level_of(label), &values))?);
            }
            ExprKind::Continue(label) => return Err(self.next_trip(self.level_of(label))),
            ExprKind::Return(value) => return Err(self.return_value(value)),
            ExprKind::Print(stream, ref format) => self.print(stream, format).map(|()| Values::new())?,
            ExprKind::Panic { unless: Some(condition), ref message } => {
                self.assert(condition, message, span.first).map(|()| Values::new())?
            }
            ExprKind::Panic { ref message, .. } => return Err(self.panic(message, span.first)),
            ExprKind::Symbol(ref name) => smallvec![Symbol::build(self.b, name).address()],
            _ => {
                assert!(kind.is_place(), "{kind:?} has no value");
                self.place(id).map(|place| self.take(&place, ty))?
            }
        })
    }

    /// Evaluates an expression straight into memory that it cannot reach.
    pub(super) fn build_at(&mut self, address: Address<'ir>, id: ExprId) -> Flow {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        match (kind, ty) {
            (ExprKind::List(all), Ty::Array(..)) => {
                self.build_elements(self.elements(ty, &[self.pointer(address, ty)]), all)?;
            }
            (ExprKind::Repeat { .. }, Ty::Array(..)) => {
                // `[[x; M]; N]` lies in memory as `[x; M * N]` does.
                let (mut value, mut element, mut len) = (id, ty, 1_u64);
                while let (&ExprKind::Repeat { value: inner, .. }, Ty::Array(part, count)) =
                    (&body[value].kind, element)
                {
                    (value, element, len) = (inner, part, len.wrapping_mul(*count));
                }
                let (view, start) = (self.view(value)?, self.pointer(address, ty));
                self.fill(Elements { start, len: self.b.size(len as i64) }, element, &view, span.first);
                self.drop_value(element, &view);
            }
            _ => self.view(id).map(|view| self.store(address, ty, &view))?,
        }
        Ok(())
    }

    fn build_elements(&mut self, elements: Elements<'ir>, all: &[ExprId]) -> Flow {
        (0..).zip(all).try_for_each(|(index, &element)| self.build_at(elements.get(self.b.size(index)), element))
    }

    fn repeated_vector(&mut self, value: ExprId, count: ExprId, ty: &Ty, site: u32) -> Flow<Elements<'ir>> {
        let element = &ty.parts()[0];
        if is_zero(self.body, value) {
            return self.scalar(count).map(|count| self.allocate(count, element, true, site));
        }
        let (value, count) = (self.value(value)?, self.scalar(count)?);
        let vector = self.allocate(count, element, false, site);
        self.fill(vector, element, &value, site);
        self.drop_value(element, &value);
        Ok(vector)
    }

    fn assign(&mut self, op: Option<BinaryOp>, place: ExprId, value: ExprId, site: u32) -> Flow {
        let body = self.body;
        let ty = &body[place].ty;
        let Some(op) = op else {
            let values = if self.changes_nothing(place) { self.view(value)? } else { self.value(value)? };
            let place = self.place(place)?;
            self.drop_place(&place, ty);
            self.write(&place, ty, &values);
            return Ok(());
        };
        // With a reference on the right this is a method call, whose receiver comes first.
        let (place, right) = match body[value].ty {
            Ty::Ref(..) => (self.place(place)?, self.scalar(value)?),
            _ => self.scalar(value).and_then(|right| Ok((self.place(place)?, right)))?,
        };
        let result = self.binary(op, ty, self.read(&place, ty)[0], right, site);
        self.write(&place, ty, &[result]);
        Ok(())
    }

    /// Whether finding a place leaves all memory as it is, and writing to it cannot spoil a view that is being copied.
    fn changes_nothing(&self, place: ExprId) -> bool {
        let mut is_plain = matches!(self.body[place].ty, Ty::Array(..));
        self.body.walk(place, &mut |expr| {
            is_plain &= !matches!(
                expr.kind,
                ExprKind::Assign { .. } | ExprKind::Call(..) | ExprKind::Block(_) | ExprKind::Builtin { .. }
            );
        });
        is_plain
    }

    fn builtin(&mut self, function: Builtin, arguments: &[ExprId], ty: &Ty, site: u32) -> Flow<Values<'ir>> {
        let first = &self.body[arguments[0]].ty;
        Ok(match function {
            Builtin::Number(method) => self.number_method(method, arguments, ty, site)?,
            Builtin::Slice(method) => self.slice_method(method, arguments, site)?,
            Builtin::Consumer(consumer) => self.consume(consumer, arguments, ty, site)?,
            Builtin::Clone => self.value(arguments[0]).map(|view| self.clone_of(&first.parts()[0], &view, site))?,
            Builtin::From => smallvec![self.scalar(arguments[0]).map(|value| self.cast(value, first, ty))?],
            Builtin::BlackBox => {
                self.value(arguments[0])?.into_iter().map(|value| Opaque::build(self.b, value).hidden()).collect()
            }
            Builtin::Swap => {
                let mut operand = |id| match lent_place(self.body, id) {
                    Some(place) => self.place(place),
                    None => self.value(id).map(|reference| self.target(first, reference)),
                };
                let (a, b) = (operand(arguments[0])?, operand(arguments[1])?);
                self.swap(&a, &b, &first.parts()[0]);
                Values::new()
            }
            Builtin::Source(_) | Builtin::Adapter(_) => unreachable!("an iterator is never a value"),
        })
    }
}

//! Places: finding them, and reading, writing, moving out of and borrowing them.

use lathe_dialects::check::{Bounds, Slice};
use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::memory::{Address, Elements};
use super::variables::Var;
use super::{Flow, Lowering, Values, exact, known};
use crate::body::{ExprId, ExprKind};
use crate::types::{Mutability, Ty};

#[derive(Clone)]
pub enum Place<'ir> {
    /// The scalars of a variable from this one on.
    Registers(Var, usize),
    Memory(Address<'ir>),
    /// What is behind a shared reference, or any slice. Only elements can be written through it.
    View(Values<'ir>),
}

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn place(&mut self, id: ExprId) -> Flow<Place<'ir>> {
        let (body, id) = (self.body, self.body.without_reborrows(id));
        Ok(match body[id].kind {
            ExprKind::Local(local) => self.variables.place(local.into()),
            ExprKind::Temporary(local, value) => {
                self.initialise(local, value)?;
                self.variables.place(local.into())
            }
            ExprKind::Deref(reference) => match body[reference].kind {
                ExprKind::Local(local) if let Some(vector) = self.variables.vector(local.into()) => Place::View(vector),
                _ => self.value(reference).map(|values| self.target(&body[reference].ty, values))?,
            },
            ExprKind::Field(base, index) => {
                self.place(base).map(|place| self.part(&place, &body[base].ty, index as u64))?
            }
            ExprKind::Contents(base) => Place::View(self.elements_at(base)?.values()),
            ExprKind::Index { base, index, site } => {
                let (elements, index) = (self.elements_at(base)?, self.scalar(index)?);
                self.at(body[id].span, |this| this.check_index(index, elements.len, site));
                Place::Memory(elements.get(index))
            }
            ExprKind::Subslice { base, start, end, is_inclusive, site } => {
                let elements = self.elements_at(base)?;
                let start = start.map_or_else(|| Ok(None), |start| self.scalar(start).map(Some))?;
                let end = end.map_or_else(|| Ok(None), |end| self.scalar(end).map(Some))?;
                let element = &body[id].ty.parts()[0];
                let part =
                    self.at(body[id].span, |this| this.subslice(elements, element, start, end, is_inclusive, site));
                Place::View(part.values())
            }
            _ => Place::View(self.value(id)?),
        })
    }

    pub(super) fn elements_at(&mut self, id: ExprId) -> Flow<Elements<'ir>> {
        let (place, ty) = (self.place(id)?, &self.body[id].ty);
        Ok(self.at(self.body[id].span, |this| this.elements(ty, &this.read(&place, ty))))
    }

    pub(super) fn check_index(&self, index: Value<'ir>, len: Value<'ir>, site: u32) {
        if known(index).zip(known(len)).is_none_or(|(index, len)| index >= len) {
            Bounds::build(self.b, index, len, &self.site(site));
        }
    }

    fn subslice(
        &mut self,
        whole: Elements<'ir>,
        element: &Ty,
        start: Option<Value<'ir>>,
        end: Option<Value<'ir>>,
        is_inclusive: bool,
        site: u32,
    ) -> Elements<'ir> {
        if start.is_none() && end.is_none() {
            return whole;
        }
        let (b, len) = (self.b, whole.len);
        let (start, mut end) = (start.unwrap_or_else(|| b.size(0)), end.unwrap_or(len));
        if is_inclusive {
            // A bad start is reported before a bad end, and that as it was written.
            let message = "range start index {} out of range for slice of length {}";
            if known(start) != Some(0) {
                self.guard(b.compare(Predicate::Ule, start, len), CheckKind::Slice, message, &[start, len], site);
            }
            let message = "range end index {} out of range for slice of length {}";
            self.guard(b.compare(Predicate::Ult, end, len), CheckKind::Slice, message, &[end, len], site);
            end = b.binary_with(BinaryOp::Add, end, 1);
        }
        Slice::build(b, start, end, len, &self.site(site));
        self.between(whole, element, start, end)
    }

    /// The elements `start..end`, which are known to exist.
    pub(super) fn between(
        &self,
        whole: Elements<'ir>,
        element: &Ty,
        start: Value<'ir>,
        end: Value<'ir>,
    ) -> Elements<'ir> {
        let len = if known(start) == Some(0) { end } else { exact(Sign::Unsigned, self.b.sub(end, start)) };
        Elements { start: self.offset(whole.start, start, self.size_of(element)), len }
    }

    /// What a reference points to.
    pub(super) fn target(&self, ty: &Ty, reference: Values<'ir>) -> Place<'ir> {
        match ty {
            Ty::Ref(Mutability::Mutable, target) if !target.is_unsized() => {
                Place::Memory(self.address_behind(reference[0]))
            }
            _ => Place::View(reference),
        }
    }

    /// A view of what is behind all references, and its type.
    pub(super) fn peeled<'t>(&self, ty: &'t Ty, view: &[Value<'ir>]) -> (&'t Ty, Values<'ir>) {
        let Ty::Ref(_, target) = ty else { return (ty, view.into()) };
        self.peeled(target, &self.read(&self.target(ty, view.into()), target))
    }

    /// A field of a tuple, or an element that an array is known to have.
    pub(super) fn part(&self, place: &Place<'ir>, ty: &Ty, index: u64) -> Place<'ir> {
        let Ty::Tuple(fields) = ty else {
            return Place::Memory(self.elements(ty, &self.read(place, ty)).get(self.b.size(index as i64)));
        };
        let index = index as usize;
        let before: usize = fields[..index].iter().map(|field| self.scalar_count(field)).sum();
        match place {
            Place::Registers(var, first) => Place::Registers(*var, first + before),
            Place::Memory(address) => Place::Memory(self.field_address(*address, ty, index)),
            Place::View(values) => Place::View(values[before..][..self.scalar_count(&fields[index])].into()),
        }
    }

    /// A view of a place, which is also a shared reference to it.
    pub(super) fn read(&self, place: &Place<'ir>, ty: &Ty) -> Values<'ir> {
        match place {
            Place::Registers(var, first) => self.variables.registers(*var)[*first..][..self.scalar_count(ty)].into(),
            Place::Memory(address) => self.load(*address, ty),
            Place::View(values) => values.clone(),
        }
    }

    /// Copies or moves the value out of a place.
    pub(super) fn take(&mut self, place: &Place<'ir>, ty: &Ty) -> Values<'ir> {
        let values = self.detach(ty, self.read(place, ty));
        self.forget(place, ty);
        values
    }

    /// Puts a value or view in a place, without dropping what was there.
    pub(super) fn write(&mut self, place: &Place<'ir>, ty: &Ty, values: &[Value<'ir>]) {
        match *place {
            Place::Registers(var, first) => {
                let mut all = self.variables.registers(var).clone();
                all[first..][..values.len()].copy_from_slice(values);
                self.variables.set(var, all);
            }
            Place::Memory(address) => self.store(address, ty, values),
            Place::View(_) => unreachable!("nothing is written through a shared reference"),
        }
    }

    /// Makes each vector in a place null and empty.
    pub(super) fn forget(&mut self, place: &Place<'ir>, ty: &Ty) {
        match ty {
            _ if !ty.needs_drop() => {}
            Ty::Tuple(fields) => {
                (0..).zip(fields.iter()).for_each(|(index, field)| self.forget(&self.part(place, ty, index), field));
            }
            Ty::Array(element, _) => {
                let elements = self.elements(ty, &self.read(place, ty));
                self.for_each_index(elements.len, |this, index| {
                    this.forget(&Place::Memory(elements.get(index)), element)
                });
            }
            _ => self.write(place, ty, &[self.b.null(), self.b.size(0)]),
        }
    }

    pub(super) fn drop_place(&mut self, place: &Place<'ir>, ty: &Ty) {
        if ty.needs_drop() {
            self.drop_value(ty, &self.read(place, ty));
        }
    }

    pub(super) fn borrow(&mut self, mutability: Mutability, place: &Place<'ir>, ty: &Ty) -> Values<'ir> {
        match (mutability, place) {
            (Mutability::Mutable, Place::Memory(address)) => smallvec![self.reference_to(*address, ty)],
            (Mutability::Mutable, Place::Registers(..)) => unreachable!("a variable that is borrowed is in memory"),
            _ => self.read(place, ty),
        }
    }

    pub(super) fn swap(&mut self, a: &Place<'ir>, b: &Place<'ir>, ty: &Ty) {
        let (first, second) = (self.detach(ty, self.read(a, ty)), self.read(b, ty));
        self.write(a, ty, &second);
        self.write(b, ty, &first);
    }
}

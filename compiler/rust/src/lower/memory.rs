//! Values in memory: loads and stores of any type, and copying, cloning and dropping.

use lathe_dialects::mem::{Alloc, CopyElements, Free, Load, Offset, Row, SetRow, Stack, Store, element_stride};
use lathe_dialects::{Arith, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::{Lowering, Values, known};
use crate::layout::{self, REFERENCE_SLOT};
use crate::types::Ty;

/// Arrays of up to this many scalars are copied and filled element by element.
const SHORT: u64 = 4;

/// Where a value is in memory.
#[derive(Clone, Copy)]
pub struct Address<'ir> {
    base: Value<'ir>,
    /// Its index and the number of elements, if it is an element of the slice at `base`.
    within: Option<[Value<'ir>; 2]>,
}

impl<'ir> Address<'ir> {
    pub fn at(pointer: Value<'ir>) -> Self {
        Self { base: pointer, within: None }
    }
}

/// A slice in memory.
#[derive(Clone, Copy)]
pub struct Elements<'ir> {
    pub start: Value<'ir>,
    pub len: Value<'ir>,
}

impl<'ir> Elements<'ir> {
    pub fn get(self, index: Value<'ir>) -> Address<'ir> {
        Address { base: self.start, within: Some([index, self.len]) }
    }

    pub fn values(self) -> Values<'ir> {
        smallvec![self.start, self.len]
    }
}

impl<'ir> Lowering<'_, 'ir> {
    /// The elements of an array, slice or vector.
    pub(super) fn elements(&self, ty: &Ty, values: &[Value<'ir>]) -> Elements<'ir> {
        let len = if let Ty::Array(_, count) = ty { self.b.size(*count as i64) } else { values[1] };
        Elements { start: values[0], len }
    }

    pub(super) fn offset(&self, base: Value<'ir>, index: Value<'ir>, stride: u64) -> Value<'ir> {
        if known(index) == Some(0) || stride == 0 { base } else { Offset::build(self.b, base, index, stride).address() }
    }

    pub(super) fn pointer(&self, address: Address<'ir>, ty: &Ty) -> Value<'ir> {
        address.within.map_or(address.base, |[index, _]| self.offset(address.base, index, self.size_of(ty)))
    }

    /// A `&mut` to something that is not a slice.
    pub(super) fn reference_to(&mut self, address: Address<'ir>, ty: &Ty) -> Value<'ir> {
        let pointer = self.pointer(address, ty);
        // A pointer to a tuple or array is also one to its first part, so it does not tell which of them is meant.
        if pointer != address.base && (ty.is_scalar() || matches!(ty, Ty::Vec(_))) {
            self.origins.insert(pointer, address);
        }
        pointer
    }

    /// What a `&mut` points to.
    pub(super) fn address_behind(&self, reference: Value<'ir>) -> Address<'ir> {
        self.origins.get(&reference).copied().unwrap_or(Address::at(reference))
    }

    pub(super) fn field_address(&self, tuple: Address<'ir>, ty: &Ty, index: usize) -> Address<'ir> {
        let (base, field) = (self.pointer(tuple, ty), &ty.parts()[index]);
        let offset = layout::field_offset(ty.parts(), index, self.pointer_bits());
        if !field.is_scalar() {
            return Address::at(self.offset(base, self.b.size(offset as i64), 1));
        }
        let [index, len] = [offset, self.size_of(ty)].map(|bytes| self.b.size((bytes / self.size_of(field)) as i64));
        Elements { start: base, len }.get(index)
    }

    fn index_and_count(&self, address: Address<'ir>) -> [Value<'ir>; 2] {
        address.within.unwrap_or_else(|| [0, 1].map(|value| self.b.size(value)))
    }

    fn index(&self, address: Address<'ir>) -> Value<'ir> {
        address.within.map_or_else(|| self.b.size(0), |[index, _]| index)
    }

    /// The index of each scalar of a reference in memory, counted in scalars of its own type.
    fn slot_indices(&self, ty: &Ty) -> Vec<Value<'ir>> {
        let index = |(slot, ty)| self.b.size((slot * REFERENCE_SLOT / element_stride(ty)) as i64);
        (0..).zip(self.types(ty)).map(index).collect()
    }

    fn load_scalar(&self, address: Address<'ir>, ty: lathe_ir::Type<'ir>) -> Value<'ir> {
        let extent = address.within.map(|[_, count]| count);
        Load::build(self.b, address.base, self.index(address), extent.as_slice(), ty).value()
    }

    /// A view of what is at an address.
    pub(super) fn load(&self, address: Address<'ir>, ty: &Ty) -> Values<'ir> {
        let (b, ir) = (self.b, self.ir());
        match ty {
            Ty::Bool => {
                let byte = self.load_scalar(address, ir.int_type(8));
                smallvec![b.resize(Sign::Unsigned, byte, ir.bool_type())]
            }
            _ if ty.is_scalar() => {
                smallvec![self.load_scalar(address, self.types(ty)[0])]
            }
            Ty::Array(..) => smallvec![self.pointer(address, ty)],
            Ty::Vec(_) => {
                let [index, count] = self.index_and_count(address);
                Row::build(b, address.base, index, count).results().into()
            }
            Ty::Tuple(fields) => {
                let tuple = Address::at(self.pointer(address, ty));
                let field = |(index, field)| self.load(self.field_address(tuple, ty, index), field);
                fields.iter().enumerate().flat_map(field).collect()
            }
            _ => {
                let base = self.pointer(address, ty);
                let scalars = self.slot_indices(ty).into_iter().zip(self.types(ty));
                scalars.map(|(index, ty)| Load::element(b, base, index, ty)).collect()
            }
        }
    }

    /// Writes a value or a view, without dropping what was there.
    pub(super) fn store(&mut self, address: Address<'ir>, ty: &Ty, values: &[Value<'ir>]) {
        let b = self.b;
        match ty {
            _ if ty.is_scalar() => {
                let byte = (*ty == Ty::Bool).then(|| b.resize(Sign::Unsigned, values[0], self.ir().int_type(8)));
                Store::build(b, byte.unwrap_or(values[0]), address.base, self.index(address));
            }
            Ty::Array(element, _) => self.copy_elements(self.pointer(address, ty), self.elements(ty, values), element),
            Ty::Vec(_) => _ = SetRow::build(b, values[0], values[1], address.base, self.index(address)),
            Ty::Tuple(fields) => {
                let tuple = Address::at(self.pointer(address, ty));
                for (index, (field, values)) in self.fields(fields, values).into_iter().enumerate() {
                    self.store(self.field_address(tuple, ty, index), field, values);
                }
            }
            _ => {
                let base = self.pointer(address, ty);
                self.slot_indices(ty)
                    .into_iter()
                    .zip(values)
                    .for_each(|(index, &value)| _ = Store::build(b, value, base, index));
            }
        }
    }

    /// The indices of a slice that is worth writing out.
    fn short_indices(&self, len: Value<'ir>, element: &Ty) -> Option<Vec<Value<'ir>>> {
        let len = known(len).filter(|&len| len <= SHORT && element.is_scalar())?;
        Some((0..len).map(|index| self.b.size(index as i64)).collect())
    }

    /// Copies the bits of elements to a range that is the same or apart.
    pub(super) fn copy_elements(&mut self, to: Value<'ir>, from: Elements<'ir>, element: &Ty) {
        let to = Elements { start: to, len: from.len };
        let copy = |this: &mut Self, index| this.store(to.get(index), element, &this.load(from.get(index), element));
        // A few bytes are best moved as one word.
        match self.short_indices(from.len, element).filter(|_| self.size_of(element) > 1) {
            Some(indices) => indices.into_iter().for_each(|index| copy(self, index)),
            // Only `mem.set_row` may write a header.
            None if element.needs_drop() => self.for_each_index(from.len, copy),
            None => _ = CopyElements::build(self.b, to.start, from.start, from.len, self.size_of(element)),
        }
    }

    /// Sets each element to a clone of a view, without dropping what was there.
    pub(super) fn fill(&mut self, elements: Elements<'ir>, element: &Ty, view: &[Value<'ir>], site: u32) {
        let set = |this: &mut Self, index| this.store_clone(elements.get(index), element, view, site);
        match self.short_indices(elements.len, element) {
            Some(indices) => indices.into_iter().for_each(|index| set(self, index)),
            None => self.for_each_index(elements.len, set),
        }
    }

    /// Memory in the frame for one value.
    pub(super) fn slot(&self, ty: &Ty) -> Value<'ir> {
        let size = self.size_of(ty);
        // No vector of an array that is long enough for them should straddle two cache lines.
        let align = if size >= 256 { 64 } else { layout::alignment(ty, self.pointer_bits()) };
        Stack::build(self.b, size, align).start()
    }

    /// A new slot that holds a value.
    pub(super) fn spill(&mut self, ty: &Ty, values: &[Value<'ir>]) -> Value<'ir> {
        let slot = self.slot(ty);
        self.store(Address::at(slot), ty, values);
        slot
    }

    /// Turns a view into a value, by copying its arrays.
    pub(super) fn detach(&mut self, ty: &Ty, view: Values<'ir>) -> Values<'ir> {
        if !ty.owns_array() {
            return view;
        }
        let slot = self.spill(ty, &view);
        self.load(Address::at(slot), ty)
    }

    pub(super) fn allocate(&self, len: Value<'ir>, element: &Ty, is_zeroed: bool, site: u32) -> Elements<'ir> {
        Elements { start: Alloc::build(self.b, len, self.size_of(element), is_zeroed, &self.site(site)).start(), len }
    }

    /// A value that equals a view. A slice gives a vector.
    pub(super) fn clone_of(&mut self, ty: &Ty, view: &[Value<'ir>], site: u32) -> Values<'ir> {
        match ty {
            Ty::Vec(element) | Ty::Slice(element) => {
                let clone = self.allocate(view[1], element, false, site);
                self.clone_elements(clone.start, self.elements(ty, view), element, site);
                clone.values()
            }
            Ty::Array(element, _) => {
                let slot = self.slot(ty);
                self.clone_elements(slot, self.elements(ty, view), element, site);
                smallvec![slot]
            }
            Ty::Tuple(fields) => {
                self.fields(fields, view).into_iter().flat_map(|(ty, view)| self.clone_of(ty, view, site)).collect()
            }
            _ => view.into(),
        }
    }

    fn store_clone(&mut self, address: Address<'ir>, ty: &Ty, view: &[Value<'ir>], site: u32) {
        let clone = if ty.needs_drop() { self.clone_of(ty, view, site) } else { view.into() };
        self.store(address, ty, &clone);
    }

    fn clone_elements(&mut self, to: Value<'ir>, from: Elements<'ir>, element: &Ty, site: u32) {
        if !element.needs_drop() {
            return self.copy_elements(to, from, element);
        }
        self.for_each_index(from.len, |this, index| {
            let view = this.load(from.get(index), element);
            this.store_clone(Elements { start: to, ..from }.get(index), element, &view, site);
        });
    }

    /// Frees the vectors in a value.
    pub(super) fn drop_value(&mut self, ty: &Ty, values: &[Value<'ir>]) {
        match ty {
            _ if !ty.needs_drop() => {}
            Ty::Tuple(fields) => {
                self.fields(fields, values).into_iter().for_each(|(ty, values)| self.drop_value(ty, values))
            }
            Ty::Vec(_) if values[0].op().is_some_and(|op| op.name() == "llvm.mlir.zero") => {}
            _ => {
                self.drop_elements(self.elements(ty, values), &ty.parts()[0]);
                if let Ty::Vec(_) = ty {
                    Free::build(self.b, values[0]);
                }
            }
        }
    }

    pub(super) fn drop_elements(&mut self, elements: Elements<'ir>, element: &Ty) {
        if element.needs_drop() {
            self.for_each_index(elements.len, |this, index| {
                this.drop_value(element, &this.load(elements.get(index), element))
            });
        }
    }
}

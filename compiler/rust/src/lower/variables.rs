//! Variables: where they live, what they hold now, and their scopes.

use lathe_ir::Value;

use super::memory::Address;
use super::places::Place;
use super::usage::{self, Usage};
use super::{Flow, Lowering, Values};
use crate::body::{Body, ExprId, LocalId};
use crate::types::{Mutability, Ty};

/// A local of the body, or a variable that lowering adds, such as the total of a `sum`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var(usize);

impl From<LocalId> for Var {
    fn from(local: LocalId) -> Self {
        Self(local.0 as usize)
    }
}

#[derive(Clone, Default)]
enum Storage<'ir> {
    #[default]
    OutOfScope,
    Registers(Values<'ir>),
    Memory(Value<'ir>),
    /// A `&mut Vec` through which the vector is never replaced, as that vector's pointer and length.
    Vector(Values<'ir>),
}

struct Variable<'ir> {
    ty: Ty,
    is_in_memory: bool,
    storage: Storage<'ir>,
}

pub struct Variables<'ir> {
    all: Vec<Variable<'ir>>,
    /// Those in scope, oldest first.
    live: Vec<Var>,
    /// What each change replaced, so that it can be taken back where its region ends.
    trail: Vec<(Var, Storage<'ir>)>,
}

impl<'ir> Variables<'ir> {
    pub fn new(body: &Body, usage: &Usage) -> Self {
        let mut this = Self { all: Vec::with_capacity(body.locals.len()), live: Vec::new(), trail: Vec::new() };
        for (index, local) in body.locals.iter().enumerate() {
            this.add(&local.ty, usage.get(LocalId(index as u32)).is_addressed);
        }
        this
    }

    pub fn add(&mut self, ty: &Ty, is_addressed: bool) -> Var {
        let is_in_memory = is_addressed || ty.owns_array();
        self.all.push(Variable { ty: ty.clone(), is_in_memory, storage: Storage::OutOfScope });
        Var(self.all.len() - 1)
    }

    fn replace(&mut self, var: Var, storage: Storage<'ir>) {
        self.trail.push((var, std::mem::replace(&mut self.all[var.0].storage, storage)));
    }

    pub fn registers(&self, var: Var) -> &Values<'ir> {
        match &self.all[var.0].storage {
            Storage::Registers(values) => values,
            _ => unreachable!("the variable is in registers"),
        }
    }

    pub fn set(&mut self, var: Var, values: Values<'ir>) {
        self.replace(var, Storage::Registers(values));
    }

    /// The scalars of all `carried`, one after the other.
    pub fn gather(&self, carried: &[Var]) -> Vec<Value<'ir>> {
        carried.iter().flat_map(|&var| self.registers(var)).copied().collect()
    }

    /// The inverse of [`gather`](Self::gather).
    pub fn scatter(&mut self, carried: &[Var], mut values: &[Value<'ir>]) {
        for &var in carried {
            let share = values.split_off(..self.registers(var).len()).expect("each variable has its scalars");
            self.set(var, share.into());
        }
    }

    /// The number of variables in scope.
    pub fn depth(&self) -> usize {
        self.live.len()
    }

    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        for (var, storage) in self.trail.drain(checkpoint..).rev() {
            self.all[var.0].storage = storage;
        }
    }

    pub fn is_in_registers(&self, var: Var) -> bool {
        matches!(self.all[var.0].storage, Storage::Registers(_))
    }

    pub fn place(&self, var: Var) -> Place<'ir> {
        match self.all[var.0].storage {
            Storage::Memory(slot) => Place::Memory(Address::at(slot)),
            _ => Place::Registers(var, 0),
        }
    }

    /// The vector behind a reference, if that is all that the variable keeps.
    pub fn vector(&self, var: Var) -> Option<Values<'ir>> {
        if let Storage::Vector(values) = &self.all[var.0].storage { Some(values.clone()) } else { None }
    }
}

impl<'ir> Lowering<'_, 'ir> {
    fn enter(&mut self, var: Var, storage: Storage<'ir>) {
        self.variables.replace(var, storage);
        self.variables.live.push(var);
    }

    /// Brings a variable into scope with a value. An array stays where it is.
    pub(super) fn declare(&mut self, var: Var, values: Values<'ir>) {
        let Variable { ty, is_in_memory, .. } = &self.variables.all[var.0];
        let storage = match ty.clone() {
            Ty::Array(..) => Storage::Memory(values[0]),
            ty if *is_in_memory => Storage::Memory(self.spill(&ty, &values)),
            _ => Storage::Registers(values),
        };
        self.enter(var, storage);
    }

    pub(super) fn declare_local(&mut self, local: LocalId, values: Values<'ir>) {
        match &self.body[local].ty {
            Ty::Ref(Mutability::Mutable, target)
                if matches!(**target, Ty::Vec(_)) && !self.usage.get(local).is_used_itself =>
            {
                let vector = self.load(self.address_behind(values[0]), target);
                self.enter(local.into(), Storage::Vector(vector));
            }
            _ => self.declare(local.into(), values),
        }
    }

    /// Brings a variable into scope that gets its value later, or never.
    pub(super) fn declare_empty(&mut self, local: LocalId) {
        let (var, ty) = (Var::from(local), &self.body[local].ty);
        let storage = match self.variables.all[var.0].is_in_memory {
            true => Storage::Memory(self.slot(ty)),
            false => Storage::Registers(self.types(ty).into_iter().map(|ty| self.zero(ty)).collect()),
        };
        self.enter(var, storage);
        self.forget(&self.variables.place(var), ty);
    }

    /// A new variable in the current scope.
    pub(super) fn variable(&mut self, ty: &Ty, values: Values<'ir>) -> Var {
        let var = self.variables.add(ty, false);
        self.declare(var, values);
        var
    }

    /// Declares the temporaries that own memory. They may be set in a branch, and must be dropped outside it.
    pub(super) fn expect_temporaries(&mut self, locals: &[LocalId]) {
        for &local in locals {
            if self.usage.get(local).is_temporary && self.body[local].ty.needs_drop() {
                self.declare_empty(local);
            }
        }
    }

    /// Ends temporaries that are older than variables which stay.
    pub(super) fn end_temporaries(&mut self, locals: &[LocalId]) {
        for &local in locals.iter().filter(|&&local| self.body[local].ty.needs_drop()) {
            if let Some(position) = self.variables.live.iter().rposition(|&var| var == local.into()) {
                self.drop_variable(local.into());
                self.variables.live.remove(position);
                self.variables.replace(local.into(), Storage::OutOfScope);
            }
        }
    }

    /// Gives a variable or temporary its first value.
    pub(super) fn initialise(&mut self, local: LocalId, value: ExprId) -> Flow {
        if let Some(result) = self.result.filter(|_| self.built_in_place == Some(local)) {
            self.build_at(Address::at(result), value)?;
            self.enter(local.into(), Storage::Memory(result));
            return Ok(());
        }
        let (facts, ty) = (self.usage.get(local), &self.body[local].ty);
        let stays_constant = !facts.is_changed && self.body[value].kind.is_constant();
        let values = if stays_constant { self.view(value)? } else { self.value(value)? };
        match facts.is_temporary && ty.needs_drop() {
            true => self.write(&self.variables.place(local.into()), ty, &values),
            false => self.declare_local(local, values),
        }
        Ok(())
    }

    /// Runs `lower`, and then ends the variables that it declared.
    pub(super) fn scoped<R>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<R>) -> Flow<R> {
        let depth = self.variables.depth();
        let result = lower(self);
        if result.is_ok() {
            self.drop_down_to(depth);
        }
        self.forget_down_to(depth);
        result
    }

    /// Drops the variables that a jump leaves. They stay in scope for the code that does not jump.
    pub(super) fn drop_down_to(&mut self, depth: usize) {
        for position in (depth..self.variables.depth()).rev() {
            self.drop_variable(self.variables.live[position]);
        }
    }

    /// Ends the scope of variables without dropping them.
    pub(super) fn forget_down_to(&mut self, depth: usize) {
        for var in self.variables.live.split_off(depth) {
            self.variables.replace(var, Storage::OutOfScope);
        }
    }

    fn drop_variable(&mut self, var: Var) {
        let ty = &self.variables.all[var.0].ty;
        if ty.needs_drop() {
            self.drop_place(&self.variables.place(var), &ty.clone());
        }
    }

    /// The variables that a region around these expressions must carry.
    pub(super) fn carried_by(&self, parts: impl IntoIterator<Item = ExprId>) -> Vec<Var> {
        let mut carried = Vec::new();
        for part in parts {
            usage::changes(self.body, part, |local| carried.push(Var::from(local)));
        }
        carried.retain(|&var| self.variables.is_in_registers(var));
        carried.sort_unstable();
        carried.dedup();
        carried
    }
}

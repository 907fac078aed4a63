//! Inference variables, and making two types equal.

use ena::unify::{EqUnifyValue, InPlaceUnificationTable, UnifyKey};

use crate::limits;
use crate::types::{Class, Ty, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key(u32);

impl UnifyKey for Key {
    type Value = Option<Ty>;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index)
    }

    fn tag() -> &'static str {
        "type"
    }
}

impl EqUnifyValue for Ty {}

/// Only variables of one class are merged. A general variable is bound to a numeric one as it is to any other type.
#[derive(Default)]
pub struct Table {
    variables: InPlaceUnificationTable<Key>,
    /// Whether some type had more parts than the limit. Sharing lets a few lines make one of any size.
    pub has_overflowed: bool,
}

impl Table {
    pub fn fresh(&mut self, class: Class) -> Ty {
        Ty::Variable(Variable { index: self.variables.new_key(None).0, class })
    }

    /// The type with its outermost variable replaced by what is known of it.
    pub fn shallow(&mut self, ty: &Ty) -> Ty {
        let &Ty::Variable(Variable { index, class }) = ty else { return ty.clone() };
        match self.variables.probe_value(Key(index)) {
            Some(known) => self.shallow(&known),
            None => Ty::Variable(Variable { index: self.variables.find(Key(index)).0, class }),
        }
    }

    /// The type with all its variables replaced by what is known of them.
    pub fn deep(&mut self, ty: &Ty) -> Ty {
        self.substitute(ty, &mut { limits::TYPE_PARTS })
    }

    fn substitute(&mut self, ty: &Ty, budget: &mut usize) -> Ty {
        if !self.spend(budget) {
            return Ty::Error;
        }
        self.shallow(ty).map(|part| self.substitute(part, budget))
    }

    fn spend(&mut self, budget: &mut usize) -> bool {
        self.has_overflowed |= *budget == 0;
        *budget = budget.saturating_sub(1);
        !self.has_overflowed
    }

    /// Makes the types equal, or changes nothing.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        let snapshot = self.variables.snapshot();
        let is_equal = self.equate(a, b, &mut { limits::TYPE_PARTS });
        if is_equal {
            self.variables.commit(snapshot)
        } else {
            self.variables.rollback_to(snapshot)
        }
        is_equal
    }

    fn equate(&mut self, a: &Ty, b: &Ty, budget: &mut usize) -> bool {
        if !self.spend(budget) {
            return true;
        }
        let (a, b) = (self.shallow(a), self.shallow(b));
        let has_same_shape = match (&a, &b) {
            (Ty::Variable(a), Ty::Variable(b)) if a.class == b.class => {
                return self.variables.unify_var_var(Key(a.index), Key(b.index)).is_ok();
            }
            (Ty::Variable(variable), other) | (other, Ty::Variable(variable)) if admits(variable.class, other) => {
                let is_cyclic = self.deep(other).contains(&|part| *part == Ty::Variable(*variable));
                return !is_cyclic && self.variables.unify_var_value(Key(variable.index), Some(other.clone())).is_ok();
            }
            (Ty::Error, other) | (other, Ty::Error) => {
                return other.parts().iter().all(|part| self.equate(part, &Ty::Error, budget));
            }
            (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len(),
            (Ty::Array(_, a), Ty::Array(_, b)) => a == b,
            (Ty::Ref(a, _), Ty::Ref(b, _)) => a == b,
            (Ty::Slice(_), Ty::Slice(_)) | (Ty::Vec(_), Ty::Vec(_)) | (Ty::Iterator(_), Ty::Iterator(_)) => true,
            _ => return a == b,
        };
        has_same_shape && a.parts().iter().zip(b.parts()).all(|(a, b)| self.equate(a, b, budget))
    }
}

fn admits(class: Class, ty: &Ty) -> bool {
    matches!((class, ty), (Class::Any, _) | (_, Ty::Error) | (Class::Int, Ty::Int(_)) | (Class::Float, Ty::Float(_)))
}

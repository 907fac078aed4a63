//! What an op does beside giving its results, and what it folds to.

use mlir_sys::{MlirAttribute, MlirValue};

use crate::context::{forbid_in_hook, resume_panic};
use crate::kit::Trait;
use crate::{Attr, Op, Value, ffi};

/// The effects of an op.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u32);

impl Effects {
    const READS: u32 = 1;
    const WRITES: u32 = 2;
    const ALLOCATES: u32 = 4;
    const UNKNOWN: u32 = 8;
    const MAY_TRAP: u32 = 16;

    /// It may read memory.
    pub fn reads(self) -> bool {
        self.0 & Self::READS != 0
    }

    /// It may write or free memory.
    pub fn writes(self) -> bool {
        self.0 & Self::WRITES != 0
    }

    /// It declares no effects, so it may do anything: print, panic, or never end.
    pub fn is_unknown(self) -> bool {
        self.0 & Self::UNKNOWN != 0
    }

    /// Its results depend on its operands alone, and it does nothing else, though some operands may be undefined.
    pub fn is_pure(self) -> bool {
        self.0 & !Self::MAY_TRAP == 0
    }

    /// It is pure and defined for all operands, so it may run where it would not have.
    pub fn is_speculatable(self) -> bool {
        self.0 == 0
    }

    /// It need not run if its results are unused.
    pub fn is_removable(self) -> bool {
        self.0 & (Self::WRITES | Self::UNKNOWN) == 0
    }
}

/// What one result of an op folds to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded<'ir> {
    /// A value that exists already.
    Value(Value<'ir>),
    /// A constant.
    Constant(Attr<'ir>),
}

impl<'ir> Op<'ir> {
    /// The effects of the op and of all inside it.
    pub fn effects(self) -> Effects {
        if self.region_count() == 0 {
            return self.own_effects();
        }
        Effects(self.walk().into_iter().fold(0, |bits, op| bits | op.own_effects().0))
    }

    /// The effects of the op without those of the ops inside it.
    pub fn own_effects(self) -> Effects {
        let Some(definition) = self.definition() else {
            // Upstream declares these speculatable, but they trap on a zero divisor.
            let divides = matches!(
                self.name(),
                "arith.remui"
                    | "arith.remsi"
                    | "arith.floordivsi"
                    | "llvm.udiv"
                    | "llvm.sdiv"
                    | "llvm.urem"
                    | "llvm.srem"
            );
            return Effects(
                unsafe { ffi::latheOpEffects(self.well_formed()) } | if divides { Effects::MAY_TRAP } else { 0 },
            );
        };
        let bits = definition.traits.iter().filter_map(|declared| match declared {
            Trait::Pure => Some(0),
            Trait::Reads => Some(Effects::READS | Effects::MAY_TRAP),
            Trait::Writes => Some(Effects::WRITES | Effects::MAY_TRAP),
            Trait::Allocates => Some(Effects::ALLOCATES | Effects::MAY_TRAP),
            Trait::RecursiveEffects => Some(Effects::MAY_TRAP),
            _ => None,
        });
        Effects(
            bits.reduce(|a, b| a | b)
                .unwrap_or(Effects::READS | Effects::WRITES | Effects::UNKNOWN | Effects::MAY_TRAP),
        )
    }

    /// Runs the op's folder. An empty list means that the op simplified itself in place. Upstream's ops do not fold
    /// while any of them in the module is malformed.
    pub fn fold(self) -> Option<Vec<Folded<'ir>>> {
        // The folders of ops with regions may erase IR, which handles would not notice.
        if self.region_count() > 0 && self.definition().is_none() {
            return None;
        }
        forbid_in_hook();
        if self.definition().is_none() && !self.all_sources_are_well_formed() {
            return None;
        }
        let (ir, count) = (self.ir(), self.result_count());
        let mut values = vec![MlirValue { ptr: std::ptr::null() }; count];
        let mut constants = vec![MlirAttribute { ptr: std::ptr::null() }; count];
        let folded = unsafe { ffi::latheOpFold(self.well_formed(), values.as_mut_ptr(), constants.as_mut_ptr()) };
        resume_panic();
        if folded == 0 {
            ir.own(self);
        }
        let result = |at: usize| match Value::try_wrap(values[at], ir) {
            Some(value) => Folded::Value(value),
            None => Folded::Constant(Attr::wrap(constants[at], ir)),
        };
        usize::try_from(folded).ok().map(|folded| (0..folded).map(result).collect())
    }
}

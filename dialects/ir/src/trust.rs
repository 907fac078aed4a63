//! What is known to be well formed. Upstream's code takes that for granted, and reads out of bounds where it is not so.

use std::cell::{Cell, RefCell};

use mlir_sys::MlirOperation;

use crate::{Ir, Op, ffi};

/// What the verifiers have found of one module.
#[derive(Default)]
pub(crate) struct Trust {
    /// The count of edits at which the whole module last verified.
    verified_at: Cell<Option<u64>>,
    /// The ops that may have lost their shape since it was checked. `None` stands for all.
    doubted: RefCell<Option<Vec<MlirOperation>>>,
}

impl Ir {
    pub(crate) fn is_verified(&self) -> bool {
        self.trust.verified_at.get() == Some(self.edits())
    }

    pub(crate) fn set_verified(&self) {
        self.trust.verified_at.set(Some(self.edits()));
        self.trust.doubted.replace(Some(Vec::new()));
    }
}

impl<'ir> Op<'ir> {
    /// Notes that the op is new, or that its attributes or the number or types of its values change.
    pub(crate) fn doubt(self) {
        if let Some(doubted) = &mut *self.ir().trust.doubted.borrow_mut() {
            doubted.push(self.raw());
        }
    }

    /// Returns the pointer, for upstream code that assumes that the op has the shape that its kind demands.
    #[track_caller]
    pub(crate) fn well_formed(self) -> MlirOperation {
        if self.ir().is_verified() {
            return self.raw();
        }
        // What ends a region is checked against the op that holds it, as `func.return` is against the function's type.
        let ends_region = self.is_terminator() && self.successor_count() == 0;
        let holds = (!ends_region || self.holders_are_well_formed()) && self.is_well_formed();
        match self.ir().context().finish(holds.then_some(())) {
            Ok(()) => self.raw(),
            Err(messages) => panic!("malformed op: {}", messages.last().map_or(self.name(), |last| &last.text)),
        }
    }

    /// Checks upstream's ops around this one, outermost first. The module's own op has nothing to get wrong.
    pub(crate) fn holders_are_well_formed(self) -> bool {
        let holders = self.ancestors().filter(|op| op.definition().is_none() && op.parent().is_some());
        holders.collect::<Vec<_>>().into_iter().rev().all(Self::is_well_formed)
    }

    /// Whether upstream's ops that give values are well formed throughout the module, since a folder may follow its
    /// operands any distance. Each op is checked once after each change.
    pub(crate) fn all_sources_are_well_formed(self) -> bool {
        let ir = self.ir();
        let doubted = match ir.trust.doubted.take() {
            Some(doubted) => doubted.into_iter().map(|op| Self::wrap(op, ir)).collect(),
            None => self.ancestors().last().unwrap_or(self).walk(),
        };
        let is_source = |op: &Self| op.result_count() > 0 && op.region_count() == 0 && op.definition().is_none();
        let sources = doubted.into_iter().filter(|op| !op.is_erased()).filter(is_source);
        let malformed: Vec<_> = sources.filter(|op| !op.is_well_formed()).map(Self::raw).collect();
        let all_hold = malformed.is_empty();
        ir.trust.doubted.replace(Some(malformed));
        if !all_hold {
            ir.context().take_messages();
        }
        all_hold
    }

    fn is_well_formed(self) -> bool {
        unsafe { ffi::latheOpIsWellFormed(self.raw()) }
    }
}

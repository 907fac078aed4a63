//! What all handles share: the IR that they borrow from, and the checks that make them safe.

use std::cell::{Cell, RefCell};

use mlir_sys::*;
use rustc_hash::FxHashSet;

use crate::context::forbid_in_hook;
use crate::trust::Trust;
use crate::{Block, Context, Op, ffi};

/// The IR of one module, as its handles see it. Types, attributes and locations are made from it.
pub struct Ir {
    context: Context,
    /// Addresses of the erased ops, values, blocks and regions, whose memory `graveyard` keeps.
    erased: RefCell<FxHashSet<usize>>,
    /// A region outside the module, or `None` in a hook, where the IR cannot be edited.
    graveyard: Option<MlirRegion>,
    edits: Cell<u64>,
    pub(crate) trust: Trust,
}

/// A pointer to MLIR's memory, with the IR that keeps it alive.
pub(crate) trait Handle<'ir>: Copy {
    type Raw;
    fn parts(self) -> (Self::Raw, &'ir Ir);
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty), $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'ir> {
            pointer: $raw,
            ir: &'ir $crate::Ir,
        }

        impl<'ir> $name<'ir> {
            /// The IR that this belongs to.
            pub fn ir(self) -> &'ir $crate::Ir {
                self.ir
            }

            pub(crate) fn wrap(pointer: $raw, ir: &'ir $crate::Ir) -> Self {
                Self::try_wrap(pointer, ir).expect(concat!("MLIR returned no ", $noun))
            }

            pub(crate) fn try_wrap(pointer: $raw, ir: &'ir $crate::Ir) -> Option<Self> {
                (!pointer.ptr.is_null()).then_some(Self { pointer, ir })
            }

            #[track_caller]
            pub(crate) fn raw(self) -> $raw {
                assert!(!self.ir.was_erased(self.address()), concat!("use of an erased ", $noun));
                self.pointer
            }

            pub(crate) fn address(self) -> usize {
                self.pointer.ptr as usize
            }
        }

        impl<'ir> $crate::handle::Handle<'ir> for $name<'ir> {
            type Raw = $raw;
            #[track_caller]
            fn parts(self) -> ($raw, &'ir $crate::Ir) {
                (self.raw(), self.ir)
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.address() == other.address()
            }
        }

        impl Eq for $name<'_> {}

        /// Hashes the address, so output must not depend on the order of a hash map of these.
        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.address().hash(state)
            }
        }
    };
    ($(#[$doc:meta])* $name:ident($raw:ty), $noun:literal, $print:ident) => {
        $crate::handle::handle!($(#[$doc])* $name($raw), $noun);

        impl std::fmt::Display for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(&$crate::ffi::collect_text(|write, to| unsafe { $print(self.raw(), write, to) }))
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(crate) use handle;

/// Turns a position into the index that MLIR takes.
#[track_caller]
pub(crate) fn index(at: usize, count: usize, noun: &str) -> isize {
    assert!(at < count, "there is no {noun} {at}, only {count}");
    at as isize
}

impl Ir {
    pub(crate) fn editable(context: Context) -> Self {
        let graveyard = unsafe { mlirRegionCreate() };
        unsafe { mlirRegionAppendOwnedBlock(graveyard, mlirBlockCreate(0, std::ptr::null(), std::ptr::null())) };
        let mut ir = Self::read_only(context);
        ir.graveyard = Some(graveyard);
        ir
    }

    pub(crate) fn read_only(context: Context) -> Self {
        Self { context, erased: RefCell::default(), graveyard: None, edits: Cell::new(0), trust: Trust::default() }
    }

    /// The context of this IR.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// A number that grows with every edit.
    pub fn edits(&self) -> u64 {
        self.edits.get()
    }

    pub(crate) fn was_erased(&self, address: usize) -> bool {
        self.erased.borrow().contains(&address)
    }

    /// Returns the pointer of an op, value, block or region that is about to take part in an edit.
    #[track_caller]
    pub(crate) fn own<'a, H: Handle<'a>>(&self, handle: H) -> H::Raw {
        let (raw, ir) = handle.parts();
        forbid_in_hook();
        assert!(ir.context == self.context, "use of IR from another context");
        assert!(std::ptr::eq(ir, self), "use of IR from another module");
        self.edits.set(self.edits.get() + 1);
        raw
    }

    /// Returns the pointer of something that may come from any module of this context.
    #[track_caller]
    pub(crate) fn adopt<'a, H: Handle<'a>>(&self, handle: H) -> H::Raw {
        let (raw, ir) = handle.parts();
        assert!(ir.context == self.context, "use of IR from another context");
        raw
    }

    #[track_caller]
    pub(crate) fn own_all<'a, H: Handle<'a>>(&self, handles: &[H]) -> Vec<H::Raw> {
        handles.iter().map(|&handle| self.own(handle)).collect()
    }

    #[track_caller]
    pub(crate) fn adopt_all<'a, H: Handle<'a>>(&self, handles: &[H]) -> Vec<H::Raw> {
        handles.iter().map(|&handle| self.adopt(handle)).collect()
    }

    /// Erases ops and blocks that may refer to each other. Panics, changing nothing, if anything else refers to them.
    #[track_caller]
    pub fn erase<'ir>(&'ir self, ops: &[Op<'ir>], blocks: &[Block<'ir>]) {
        let (raw_ops, raw_blocks) = (self.own_all(ops), self.own_all(blocks));
        assert!(ops.iter().all(|op| op.parent().is_some()), "a module's own op cannot be erased");
        assert!(blocks.iter().all(|block| block.parent().parent().is_some()), "a module's body cannot be erased");

        let roots: Vec<_> = ops.iter().copied().chain(blocks.iter().flat_map(|block| block.ops())).collect();
        let all_ops: Vec<_> = roots.iter().flat_map(|op| op.walk()).collect();
        let regions: Vec<_> = all_ops.iter().flat_map(|op| op.regions()).collect();
        let all_blocks: Vec<_> = regions.iter().flat_map(|region| region.blocks()).chain(blocks.to_vec()).collect();
        let arguments = all_blocks.iter().flat_map(|block| block.arguments());
        let values: Vec<_> = all_ops.iter().flat_map(|op| op.results()).chain(arguments).collect();

        let mut dying: FxHashSet<_> = all_ops.iter().map(|op| op.address()).collect();
        dying.extend(all_blocks.iter().map(|block| block.address()));
        if let Some(user) = values.iter().flat_map(|value| value.users()).find(|op| !dying.contains(&op.address())) {
            panic!("cannot erase a value that `{}` still uses", user.name());
        }
        let mut predecessors = all_blocks.iter().flat_map(|block| block.predecessors());
        assert!(predecessors.all(|from| dying.contains(&from.address())), "cannot erase the target of a branch");

        let Some(graveyard) = self.graveyard else { return };
        for op in roots {
            unsafe { ffi::latheOpDropReferences(op.raw()) };
        }
        for op in raw_ops {
            unsafe {
                mlirOperationRemoveFromParent(op);
                mlirBlockAppendOwnedOperation(mlirRegionGetFirstBlock(graveyard), op);
            }
        }
        for block in raw_blocks {
            unsafe {
                mlirBlockDetach(block);
                mlirRegionAppendOwnedBlock(graveyard, block);
            }
        }
        let mut erased = self.erased.borrow_mut();
        erased.extend(dying);
        erased.extend(values.iter().map(|value| value.address()));
        erased.extend(regions.iter().map(|region| region.address()));
    }
}

impl Drop for Ir {
    fn drop(&mut self) {
        if let Some(graveyard) = self.graveyard {
            // SAFETY: live IR never refers to erased IR, and no handle outlives `self`.
            unsafe { mlirRegionDestroy(graveyard) }
        }
    }
}

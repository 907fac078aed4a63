//! Blocks and the regions that hold them.

use std::iter::successors;

use mlir_sys::*;

use crate::handle::{handle, index};
use crate::{Op, Type, Value, ffi};

handle!(
    /// A list of ops, with arguments.
    Block(MlirBlock), "block", mlirBlockPrint
);

handle!(
    /// The blocks inside an op.
    Region(MlirRegion), "region"
);

impl<'ir> Block<'ir> {
    /// The ops as they are now, in order.
    pub fn ops(self) -> Vec<Op<'ir>> {
        successors(self.first(), |op| op.next()).collect()
    }

    /// The first op.
    pub fn first(self) -> Option<Op<'ir>> {
        Op::try_wrap(unsafe { mlirBlockGetFirstOperation(self.raw()) }, self.ir())
    }

    /// The last op.
    pub fn last(self) -> Option<Op<'ir>> {
        Op::try_wrap(unsafe { ffi::latheBlockLast(self.raw()) }, self.ir())
    }

    /// The terminator. Panics if the block has none yet.
    #[track_caller]
    pub fn terminator(self) -> Op<'ir> {
        self.last().filter(|op| op.is_terminator()).expect("the block has no terminator")
    }

    /// The region that holds the block.
    pub fn region(self) -> Region<'ir> {
        Region::wrap(unsafe { mlirBlockGetParentRegion(self.raw()) }, self.ir())
    }

    /// The op that holds the block.
    pub fn parent(self) -> Op<'ir> {
        Op::wrap(unsafe { mlirBlockGetParentOperation(self.raw()) }, self.ir())
    }

    /// The next block of the region.
    pub fn next(self) -> Option<Self> {
        Self::try_wrap(unsafe { mlirBlockGetNextInRegion(self.raw()) }, self.ir())
    }

    /// The number of arguments.
    pub fn argument_count(self) -> usize {
        unsafe { mlirBlockGetNumArguments(self.raw()) as usize }
    }

    /// One argument.
    #[track_caller]
    pub fn argument(self, at: usize) -> Value<'ir> {
        Value::wrap(
            unsafe { mlirBlockGetArgument(self.raw(), index(at, self.argument_count(), "argument")) },
            self.ir(),
        )
    }

    /// All arguments.
    pub fn arguments(self) -> Vec<Value<'ir>> {
        (0..self.argument_count()).map(|at| self.argument(at)).collect()
    }

    /// Appends an argument.
    pub fn add_argument(self, ty: Type) -> Value<'ir> {
        self.insert_argument(self.argument_count(), ty)
    }

    /// Adds an argument, which gets the position `at`.
    #[track_caller]
    pub fn insert_argument(self, at: usize, ty: Type) -> Value<'ir> {
        let (ir, at) = (self.ir(), index(at, self.argument_count() + 1, "place for argument"));
        let location = self.parent().location().raw();
        Value::wrap(unsafe { mlirBlockInsertArgument(ir.own(self), at, ir.adopt(ty), location) }, ir)
    }

    /// Appends an argument, for which every branch to the block passes `value`.
    pub fn add_passed_argument(self, value: Value<'ir>) -> Value<'ir> {
        let (mut seen, mut edges) = (rustc_hash::FxHashSet::default(), Vec::new());
        for branch in self.predecessors().into_iter().filter(|&from| seen.insert(from)).map(Block::terminator) {
            for at in (0..branch.successor_count()).filter(|&at| branch.successor(at) == self) {
                let passed = branch.successor_operands(at).expect("the branch passes its operands on");
                edges.push((branch, at, self.ir().own_all(&[passed, vec![value]].concat())));
            }
        }
        for (branch, at, values) in edges {
            // SAFETY: the branch was well formed above, and only lists of successor operands have changed since.
            unsafe {
                ffi::latheOpSetSuccessorOperands(branch.raw(), at as isize, values.len() as isize, values.as_ptr())
            }
        }
        self.add_argument(value.ty())
    }

    /// The blocks that this one branches to, once for each edge.
    pub fn successors(self) -> Vec<Self> {
        self.last().map(Op::successors).unwrap_or_default()
    }

    /// The blocks that branch to this one, once for each edge.
    pub fn predecessors(self) -> Vec<Self> {
        let raw = self.raw();
        let mut found = vec![raw; unsafe { mlirBlockGetNumPredecessors(raw) } as usize];
        // SAFETY: there is a slot for each predecessor.
        unsafe { ffi::latheBlockPredecessors(raw, found.as_mut_ptr()) };
        found.into_iter().map(|block| Self::wrap(block, self.ir())).collect()
    }

    /// Adds an empty block after this one.
    pub fn insert_after(self, arguments: &[Type]) -> Self {
        let block = self.region().add_block(arguments);
        block.move_after(self);
        block
    }

    /// Moves the block behind `other`, which may be in another region.
    pub fn move_after(self, other: Self) {
        if self != other {
            let (region, other) = (other.region().raw(), self.ir().own(other));
            let block = self.detach_towards(Self::wrap(other, self.ir()));
            unsafe { mlirRegionInsertOwnedBlockAfter(region, other, block) }
        }
    }

    /// Moves the block in front of `other`, which may be in another region.
    pub fn move_before(self, other: Self) {
        if self != other {
            let (region, other) = (other.region().raw(), self.ir().own(other));
            let block = self.detach_towards(Self::wrap(other, self.ir()));
            unsafe { mlirRegionInsertOwnedBlockBefore(region, other, block) }
        }
    }

    fn detach_towards(self, destination: Self) -> MlirBlock {
        let mut holders = successors(Some(destination.parent()), |op| op.parent());
        assert!(!holders.any(|op| op.parent().is_some() && op.block() == self), "a block cannot move into itself");
        let raw = self.ir().own(self);
        unsafe { mlirBlockDetach(raw) };
        raw
    }

    /// Erases the block and its ops. Panics if anything else still refers to them.
    #[track_caller]
    pub fn erase(self) {
        self.ir().erase(&[], &[self])
    }

    /// Whether the block was erased.
    pub fn is_erased(self) -> bool {
        self.ir().was_erased(self.address())
    }

    /// Replaces the block by one with only the arguments that `keep` marks. The others must be unused.
    /// Branches to it go to the new block, and lose the operands for the dropped arguments.
    pub fn retain_arguments(self, keep: &[bool]) -> Self {
        let block = self.insert_after(&[]);
        for (argument, _) in self.arguments().into_iter().zip(keep).filter(|(_, keep)| **keep) {
            argument.replace_uses(block.add_argument(argument.ty()));
        }
        for branch in self.predecessors().into_iter().map(Block::terminator) {
            for at in (0..branch.successor_count()).filter(|&at| branch.successor(at) == self) {
                let passed = branch.successor_operands(at).expect("the branch passes its operands on");
                let kept: Vec<_> =
                    passed.into_iter().zip(keep).filter_map(|(value, keep)| keep.then_some(value)).collect();
                branch.redirect(at, block, &kept);
            }
        }
        for op in self.ops() {
            op.move_to_end(block);
        }
        self.erase();
        block
    }
}

impl<'ir> Region<'ir> {
    /// The blocks as they are now, in order.
    pub fn blocks(self) -> Vec<Block<'ir>> {
        successors(self.first(), |block| block.next()).collect()
    }

    /// The first block, if there is one.
    pub fn first(self) -> Option<Block<'ir>> {
        Block::try_wrap(unsafe { mlirRegionGetFirstBlock(self.raw()) }, self.ir())
    }

    /// The first block. Panics if the region is empty.
    #[track_caller]
    pub fn entry(self) -> Block<'ir> {
        self.first().expect("the region is empty")
    }

    /// Appends an empty block.
    pub fn add_block(self, arguments: &[Type]) -> Block<'ir> {
        let (ir, types) = (self.ir(), self.ir().adopt_all(arguments));
        let (region, locations) = (ir.own(self), vec![ir.unknown_location().raw(); types.len()]);
        let block = unsafe { mlirBlockCreate(types.len() as isize, types.as_ptr(), locations.as_ptr()) };
        unsafe { mlirRegionAppendOwnedBlock(region, block) };
        Block::wrap(block, ir)
    }

    /// Moves all blocks of `other` to the end of this region.
    pub fn take_blocks(self, other: Self) {
        let marker = self.add_block(&[]);
        for block in other.blocks() {
            block.move_before(marker);
        }
        marker.erase();
    }
}

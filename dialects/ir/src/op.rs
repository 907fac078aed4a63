//! An operation of any dialect.

use std::iter::successors;

use mlir_sys::*;

use crate::handle::{handle, index};
use crate::kit::{OpDefinition, TypedOp};
use crate::{Attr, Block, Location, Message, PrintOptions, Region, Type, Value, ffi};

handle!(
    /// An operation of any dialect. [`Op::cast`] gives the typed form of one that is defined in Rust.
    Op(MlirOperation), "op", mlirOperationPrint
);

/// Defines the count, one item and all items of a list that an op holds.
macro_rules! list {
    ($noun:literal, $item:ident, $count:ident = $get_count:ident, $one:ident = $get:ident, $all:ident) => {
        #[doc = concat!("The number of ", $noun, "s.")]
        pub fn $count(self) -> usize {
            unsafe { $get_count(self.raw()) as usize }
        }

        #[doc = concat!("One ", $noun, ".")]
        #[track_caller]
        pub fn $one(self, at: usize) -> $item<'ir> {
            $item::wrap(unsafe { $get(self.raw(), index(at, self.$count(), $noun)) }, self.ir())
        }

        #[doc = concat!("All ", $noun, "s.")]
        pub fn $all(self) -> Vec<$item<'ir>> {
            let raw = self.raw();
            (0..unsafe { $get_count(raw) }).map(|at| $item::wrap(unsafe { $get(raw, at) }, self.ir())).collect()
        }
    };
}

impl<'ir> Op<'ir> {
    list!("operand", Value, operand_count = mlirOperationGetNumOperands, operand = mlirOperationGetOperand, operands);
    list!("result", Value, result_count = mlirOperationGetNumResults, result = mlirOperationGetResult, results);
    list!("region", Region, region_count = mlirOperationGetNumRegions, region = mlirOperationGetRegion, regions);
    list!(
        "successor",
        Block,
        successor_count = mlirOperationGetNumSuccessors,
        successor = mlirOperationGetSuccessor,
        successors
    );

    /// The full name, such as `arith.addi`.
    pub fn name(self) -> &'ir str {
        self.ir().interned(unsafe { mlirIdentifierStr(mlirOperationGetName(self.raw())) })
    }

    /// The declaration of an op that is defined in Rust.
    pub fn definition(self) -> Option<&'static OpDefinition> {
        self.ir().context().op_definition(unsafe { mlirOperationGetName(self.raw()) })
    }

    /// The typed form, if this is a `T`.
    pub fn cast<T: TypedOp<'ir>>(self) -> Option<T> {
        T::from_op(self)
    }

    /// Whether this is a `T`.
    pub fn is<T: TypedOp<'ir>>(self) -> bool {
        self.cast::<T>().is_some()
    }

    /// The types of the results.
    pub fn result_types(self) -> Vec<Type<'ir>> {
        self.results().into_iter().map(Value::ty).collect()
    }

    /// Whether any result is used.
    pub fn is_used(self) -> bool {
        (0..self.result_count()).any(|at| self.result(at).is_used())
    }

    /// Replaces one operand.
    pub fn set_operand(self, at: usize, value: Value<'ir>) {
        if self.operand(at).ty() != value.ty() {
            self.doubt();
        }
        let (ir, at) = (self.ir(), at as isize);
        unsafe { mlirOperationSetOperand(ir.own(self), at, ir.own(value)) }
    }

    /// Replaces all operands. An op that was built without operands cannot gain any.
    pub fn set_operands(self, values: &[Value<'ir>]) {
        // MLIR gives no operand storage to an op whose kind never has operands.
        let has_storage = self.operand_count() > 0 || self.definition().is_some();
        assert!(has_storage || values.is_empty(), "`{}` has no operands to replace", self.name());
        let values = self.ir().own_all(values);
        self.doubt();
        unsafe { mlirOperationSetOperands(self.ir().own(self), values.len() as isize, values.as_ptr()) }
    }

    /// The values that a branch passes to a successor, or `None` if it does not simply pass operands on.
    pub fn successor_operands(self, successor: usize) -> Option<Vec<Value<'ir>>> {
        let (successor, mut start) = (index(successor, self.successor_count(), "successor"), 0);
        let count = unsafe { ffi::latheOpSuccessorOperands(self.well_formed(), successor, &mut start) };
        (count >= 0).then(|| (start..start + count).map(|at| self.operand(at as usize)).collect())
    }

    /// Points one edge of a branch at `block`, and keeps its operands.
    pub fn set_successor(self, successor: usize, block: Block<'ir>) {
        let (ir, successor) = (self.ir(), index(successor, self.successor_count(), "successor"));
        unsafe { mlirOperationSetSuccessor(ir.own(self), successor, ir.own(block)) }
    }

    /// Points one edge of a branch at `block`, passing `values`.
    pub fn redirect(self, successor: usize, block: Block<'ir>, values: &[Value<'ir>]) {
        assert!(self.successor_operands(successor).is_some(), "`{}` does not pass operands on", self.name());
        self.set_successor(successor, block);
        let values = self.ir().own_all(values);
        unsafe {
            ffi::latheOpSetSuccessorOperands(self.raw(), successor as isize, values.len() as isize, values.as_ptr())
        }
    }

    /// The attribute or property of this name.
    pub fn attr(self, name: &str) -> Option<Attr<'ir>> {
        Attr::try_wrap(unsafe { mlirOperationGetAttributeByName(self.raw(), ffi::lend(name)) }, self.ir())
    }

    /// All attributes and properties, sorted by name.
    pub fn attrs(self) -> Vec<(&'ir str, Attr<'ir>)> {
        let dictionary = unsafe { ffi::latheOpAttributes(self.raw()) };
        Attr::wrap(dictionary, self.ir()).as_dictionary().unwrap_or_default()
    }

    /// Sets an attribute or property.
    pub fn set_attr(self, name: &str, value: Attr) {
        self.doubt();
        unsafe { mlirOperationSetAttributeByName(self.ir().own(self), ffi::lend(name), self.ir().adopt(value)) }
    }

    /// Sets the properties that an upstream op does not keep as attributes, such as LLVM's `noWrapFlags`, from a
    /// dictionary. Those that it leaves out get their defaults. Panics if the op rejects one.
    #[track_caller]
    pub fn set_native_properties(self, dictionary: Attr) {
        let ir = self.ir();
        let is_set = unsafe { ffi::latheOpSetProperties(ir.own(self), ir.adopt(dictionary)) };
        assert!(ir.context().finish(is_set.then_some(())).is_ok(), "`{}` has no properties {dictionary}", self.name());
    }

    /// Whether the two ops differ in nothing but their places, their locations and the order of commutative operands.
    pub fn is_equivalent(self, other: Self) -> bool {
        unsafe { ffi::latheOpIsEquivalent(self.raw(), self.ir().adopt(other)) }
    }

    /// A hash that equivalent ops share. It depends on addresses.
    pub fn equivalence_hash(self) -> u64 {
        unsafe { ffi::latheOpEquivalenceHash(self.raw()) }
    }

    /// Removes an attribute that is not a property.
    pub fn remove_attr(self, name: &str) {
        self.doubt();
        unsafe { mlirOperationRemoveAttributeByName(self.ir().own(self), ffi::lend(name)) };
    }

    /// The name under which the op is a symbol.
    pub fn symbol(self) -> Option<&'ir str> {
        self.attr("sym_name")?.as_str()
    }

    /// Where the op came from.
    pub fn location(self) -> Location<'ir> {
        Location::wrap(unsafe { mlirOperationGetLocation(self.raw()) }, self.ir())
    }

    /// Changes [`Self::location`].
    pub fn set_location(self, location: Location) {
        unsafe { mlirOperationSetLocation(self.ir().own(self), self.ir().adopt(location)) }
    }

    /// Whether the op must end its block.
    pub fn is_terminator(self) -> bool {
        unsafe { ffi::latheOpIsTerminator(self.raw()) }
    }

    /// The block that holds the op. Panics for a module's own op.
    #[track_caller]
    pub fn block(self) -> Block<'ir> {
        Block::try_wrap(unsafe { mlirOperationGetBlock(self.raw()) }, self.ir())
            .expect("a module's own op has no block")
    }

    /// The op that holds this one.
    pub fn parent(self) -> Option<Self> {
        Self::try_wrap(unsafe { mlirOperationGetParentOperation(self.raw()) }, self.ir())
    }

    /// The ops that hold this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |op| op.parent())
    }

    /// Whether `other` is this op or inside it.
    pub fn contains(self, other: Self) -> bool {
        self == other || other.ancestors().any(|op| op == self)
    }

    /// The next op of the block.
    pub fn next(self) -> Option<Self> {
        self.parent()?;
        Self::try_wrap(unsafe { mlirOperationGetNextInBlock(self.raw()) }, self.ir())
    }

    /// The op before this one in the block.
    pub fn previous(self) -> Option<Self> {
        self.parent()?;
        Self::try_wrap(unsafe { ffi::latheOpPrevious(self.raw()) }, self.ir())
    }

    /// Whether this op comes before `other`, which must be in the same block.
    pub fn is_before(self, other: Self) -> bool {
        assert!(self.block() == other.block(), "the ops are in different blocks");
        unsafe { mlirOperationIsBeforeInBlock(self.raw(), other.raw()) }
    }

    /// This op and all ops inside it as they are now, each before those that it holds.
    pub fn walk(self) -> Vec<Self> {
        unsafe extern "C" fn push(op: MlirOperation, ops: *mut std::ffi::c_void) -> MlirWalkResult {
            // SAFETY: `ops` is the vector below, which outlives the walk.
            unsafe { (*ops.cast::<Vec<MlirOperation>>()).push(op) };
            MlirWalkResult_MlirWalkResultAdvance
        }
        let mut ops = Vec::new();
        unsafe { mlirOperationWalk(self.raw(), Some(push), (&raw mut ops).cast(), MlirWalkOrder_MlirWalkPreOrder) };
        ops.into_iter().map(|op| Self::wrap(op, self.ir())).collect()
    }

    /// Moves the op in front of `other`.
    pub fn move_before(self, other: Self) {
        if self != other {
            unsafe { mlirOperationMoveBefore(self.leaving_for(other.block()), self.ir().own(other)) }
        }
    }

    /// Moves the op to the end of `block`.
    pub fn move_to_end(self, block: Block<'ir>) {
        let (raw, block) = (self.leaving_for(block), self.ir().own(block));
        unsafe {
            mlirOperationRemoveFromParent(raw);
            mlirBlockAppendOwnedOperation(block, raw);
        }
    }

    fn leaving_for(self, block: Block<'ir>) -> MlirOperation {
        assert!(self.region_count() == 0 || !self.contains(block.parent()), "an op cannot move into itself");
        self.ir().own(self)
    }

    /// Erases the op and all inside it. Panics if a result is still used.
    #[track_caller]
    pub fn erase(self) {
        self.ir().erase(&[self], &[])
    }

    /// Makes the users of each result use the matching one of `values`, and erases the op.
    #[track_caller]
    pub fn replace(self, values: &[Value<'ir>]) {
        assert_eq!(self.result_count(), values.len(), "`{}` needs one value for each result", self.name());
        for (result, &value) in self.results().into_iter().zip(values) {
            result.replace_uses(value);
        }
        self.erase()
    }

    /// Whether the op was erased.
    pub fn is_erased(self) -> bool {
        self.ir().was_erased(self.address())
    }

    /// Runs the verifiers of the op and of all inside it.
    pub fn verify(self) -> Result<(), Vec<Message>> {
        let context = self.ir().context();
        context.take_messages();
        let holds = self.holders_are_well_formed() && unsafe { mlirOperationVerify(self.raw()) };
        context.finish(holds.then_some(()))
    }

    /// The op as text. IR that does not verify comes in the generic form.
    pub fn print(self, options: PrintOptions) -> String {
        ffi::collect_text(|write, to| unsafe {
            let (raw, flags) = (self.raw(), mlirOpPrintingFlagsCreate());
            mlirOpPrintingFlagsEnableDebugInfo(flags, options.locations, false);
            if self.ir().is_verified() {
                mlirOpPrintingFlagsAssumeVerified(flags);
            }
            if options.generic {
                mlirOpPrintingFlagsPrintGenericOpForm(flags);
            }
            mlirOperationPrintWithFlags(raw, flags, write, to);
            mlirOpPrintingFlagsDestroy(flags);
        })
    }
}

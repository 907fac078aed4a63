//! Creating and copying ops at a point in a block.

use mlir_sys::*;
use rustc_hash::FxHashMap;

use crate::{Attr, Block, Ir, Location, Op, Type, Value, ffi};

/// A point where new ops go, in the order of their creation, with the location that they get.
#[derive(Clone, Copy)]
pub struct Builder<'ir> {
    point: Point<'ir>,
    location: Location<'ir>,
}

#[derive(Clone, Copy)]
enum Point<'ir> {
    Before(Op<'ir>),
    End(Block<'ir>),
}

/// The parts of an op of any dialect. Fill in the rest with `..NewOp::named("...")`.
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct NewOp<'a, 'ir> {
    pub name: &'a str,
    pub operands: &'a [Value<'ir>],
    pub results: &'a [Type<'ir>],
    pub attrs: &'a [(&'a str, Attr<'ir>)],
    pub successors: &'a [Block<'ir>],
    /// How many regions, which start empty.
    pub regions: usize,
}

impl<'a> NewOp<'a, '_> {
    /// An op with nothing but a name.
    pub fn named(name: &'a str) -> Self {
        Self { name, operands: &[], results: &[], attrs: &[], successors: &[], regions: 0 }
    }
}

/// The copies of values and blocks. What has no entry stands for itself.
#[derive(Clone, Default)]
pub struct Mapping<'ir> {
    values: FxHashMap<Value<'ir>, Value<'ir>>,
    blocks: FxHashMap<Block<'ir>, Block<'ir>>,
}

impl<'ir> Mapping<'ir> {
    /// Makes `to` stand for `from`.
    pub fn map(&mut self, from: Value<'ir>, to: Value<'ir>) {
        self.values.insert(from, to);
    }

    /// Makes each of `to` stand for the matching one of `from`.
    pub fn map_all(&mut self, from: &[Value<'ir>], to: &[Value<'ir>]) {
        assert_eq!(from.len(), to.len(), "each value needs one copy");
        self.values.extend(from.iter().copied().zip(to.iter().copied()));
    }

    /// Makes `to` stand for `from`.
    pub fn map_block(&mut self, from: Block<'ir>, to: Block<'ir>) {
        self.blocks.insert(from, to);
    }

    /// The copy of `value`, if it has one.
    pub fn find(&self, value: Value<'ir>) -> Option<Value<'ir>> {
        self.values.get(&value).copied()
    }

    /// What stands for `value`.
    pub fn get(&self, value: Value<'ir>) -> Value<'ir> {
        self.find(value).unwrap_or(value)
    }

    /// What stands for each of `values`.
    pub fn get_all(&self, values: &[Value<'ir>]) -> Vec<Value<'ir>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// What stands for `block`.
    pub fn block(&self, block: Block<'ir>) -> Block<'ir> {
        self.blocks.get(&block).copied().unwrap_or(block)
    }

    /// Makes the operands and successors of `op`, and of all inside it, what stands for them.
    pub fn apply(&self, op: Op<'ir>) {
        for op in op.walk() {
            for (at, operand) in op.operands().into_iter().enumerate() {
                if let Some(copy) = self.find(operand) {
                    op.set_operand(at, copy);
                }
            }
            for (at, successor) in op.successors().into_iter().enumerate() {
                op.set_successor(at, self.block(successor));
            }
        }
    }
}

impl<'ir> Builder<'ir> {
    /// In front of `op`, with its location.
    pub fn before(op: Op<'ir>) -> Self {
        Self { point: Point::Before(op), location: op.location() }
    }

    /// Behind `op`, with its location.
    pub fn after(op: Op<'ir>) -> Self {
        Self { point: op.next().map_or(Point::End(op.block()), Point::Before), location: op.location() }
    }

    /// At the end of `block`, with the location of the op that holds it.
    pub fn at_end(block: Block<'ir>) -> Self {
        Self { point: Point::End(block), location: block.parent().location() }
    }

    /// In front of what is now the first op of `block`, with the location of the op that holds it.
    pub fn at_start(block: Block<'ir>) -> Self {
        Self { point: block.first().map_or(Point::End(block), Point::Before), location: block.parent().location() }
    }

    /// The same point, with another location.
    pub fn located(self, location: Location<'ir>) -> Self {
        Self { location, ..self }
    }

    /// The location that new ops get.
    pub fn location(self) -> Location<'ir> {
        self.location
    }

    /// The block that new ops go into.
    pub fn block(self) -> Block<'ir> {
        match self.point {
            Point::Before(op) => op.block(),
            Point::End(block) => block,
        }
    }

    /// What types and attributes are made from.
    pub fn ir(self) -> &'ir Ir {
        self.block().ir()
    }

    /// Creates an op. Panics if no dialect has it.
    #[track_caller]
    pub fn create(self, op: NewOp<'_, 'ir>) -> Op<'ir> {
        let ir = self.ir();
        ir.own(self.block());
        assert!(ir.context().knows(op.name), "no dialect has the op `{}`", op.name);
        let (operands, results) = (ir.own_all(op.operands), ir.adopt_all(op.results));
        let (attrs, successors) = (ir.named(op.attrs), ir.own_all(op.successors));
        let mut state = unsafe { mlirOperationStateGet(ffi::lend(op.name), ir.adopt(self.location)) };
        let regions: Vec<_> = (0..op.regions).map(|_| unsafe { mlirRegionCreate() }).collect();
        // SAFETY: the state copies each list, and the new op takes over the regions.
        self.insert(unsafe {
            mlirOperationStateAddOperands(&mut state, operands.len() as isize, operands.as_ptr());
            mlirOperationStateAddResults(&mut state, results.len() as isize, results.as_ptr());
            mlirOperationStateAddAttributes(&mut state, attrs.len() as isize, attrs.as_ptr());
            mlirOperationStateAddSuccessors(&mut state, successors.len() as isize, successors.as_ptr());
            mlirOperationStateAddOwnedRegions(&mut state, regions.len() as isize, regions.as_ptr());
            mlirOperationCreate(&mut state)
        })
    }

    /// Creates an op with one result and no attributes, and returns the result.
    #[track_caller]
    pub fn value(self, name: &str, operands: &[Value<'ir>], ty: Type<'ir>) -> Value<'ir> {
        self.create(NewOp { operands, results: &[ty], ..NewOp::named(name) }).result(0)
    }

    /// Moves an existing op here.
    pub fn take(self, op: Op<'ir>) {
        match self.point {
            Point::Before(next) => op.move_before(next),
            Point::End(block) => op.move_to_end(block),
        }
    }

    /// Copies `op` with all inside it, using `mapping` for what it refers to and adding to it all that it defines.
    /// The original may be in another module of the context, if all that it refers to there is mapped.
    #[track_caller]
    pub fn copy(self, op: Op<'ir>, mapping: &mut Mapping<'ir>) -> Op<'ir> {
        let (ir, originals) = (self.ir(), op.walk());
        ir.own(self.block());
        if !std::ptr::eq(op.ir(), ir) {
            for inner in &originals {
                ir.own_all(
                    &mapping.get_all(&inner.operands().into_iter().filter(|it| !it.is_inside(op)).collect::<Vec<_>>()),
                );
                let outside = inner.successors().into_iter().filter(|block| !op.contains(block.parent()));
                ir.own_all(&outside.map(|block| mapping.block(block)).collect::<Vec<_>>());
            }
        }
        let copy = self.insert(unsafe { mlirOperationClone(ir.adopt(op)) });
        mapping.apply(copy);
        for (original, copy) in originals.into_iter().zip(copy.walk()) {
            copy.doubt();
            mapping.map_all(&original.results(), &copy.results());
            let blocks = |op: Op<'ir>| op.regions().into_iter().flat_map(|region| region.blocks());
            for (original, copy) in blocks(original).zip(blocks(copy)) {
                mapping.map_block(original, copy);
                mapping.map_all(&original.arguments(), &copy.arguments());
            }
        }
        copy
    }

    fn insert(self, raw: MlirOperation) -> Op<'ir> {
        let (op, block) = (Op::wrap(raw, self.ir()), self.block().raw());
        match self.point {
            Point::Before(next) => unsafe { mlirBlockInsertOwnedOperationBefore(block, next.raw(), raw) },
            Point::End(_) => unsafe { mlirBlockAppendOwnedOperation(block, raw) },
        }
        op.doubt();
        op
    }
}

//! Turns stack slots into SSA values, in structured code.
//!
//! A slot qualifies if it is only read and written at constant offsets, each always as the same type. Each such place
//! is a *cell*. A `loop` op that writes a cell carries it, or gives it as a further result. What is left in memory in a
//! CFG is for LLVM.

use std::collections::BTreeMap;

use lathe_dialects::Arith;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::loops::{self, types_of};
use lathe_dialects::mem::{Load, Offset, Row, SetRow, Stack, Store, element_stride};
use lathe_ir::{Block, Builder, Op, Region, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{target, with_results};

/// More cells than this would not stay in registers.
const MOST_CELLS: usize = 32;

/// Promotes those of `slots` that qualify, and returns whether any did.
pub fn promote<'ir>(region: Region<'ir>, slots: &[Stack<'ir>]) -> bool {
    let (mut promotion, mut seen, mut homes) = (Promotion::default(), FxHashSet::default(), Vec::new());
    for &slot in slots.iter().filter(|slot| !slot.is_erased() && seen.insert(slot.op())) {
        if let Some(accesses) = accesses(slot).filter(|accesses| !accesses.is_empty()) {
            promotion.add(slot, &accesses);
            let mut blocks = std::iter::once(slot.op()).chain(slot.ancestors()).map(Op::block);
            homes.extend(blocks.find(|block| block.region() == region));
        }
    }
    let mut visited = FxHashSet::default();
    homes.iter().filter(|&&home| visited.insert(home)).for_each(|&home| promotion.rewrite(home));
    !homes.is_empty()
}

/// A load or store, with the offset and type of each value that it moves.
struct Access<'ir> {
    op: Op<'ir>,
    parts: Vec<(i64, Type<'ir>)>,
}

/// All accesses to `slot`, if it qualifies.
fn accesses(slot: Stack<'_>) -> Option<Vec<Access<'_>>> {
    let (mut found, mut pointers) = (Vec::new(), vec![(slot.start(), 0i64)]);
    while let Some((pointer, start)) = pointers.pop() {
        for used in pointer.uses() {
            let op = used.op;
            let at = |stride: u64| {
                start.checked_add(constant_int(op.operand(used.operand + 1))?.checked_mul(stride as i64)?)
            };
            let element = |ty| Some(vec![(at(element_stride(ty))?, ty)]);
            let header = |start: Value<'_>, len| {
                let word = element_stride(start.ty());
                Some(vec![(at(2 * word)?, pointer.ty()), (at(2 * word)?.checked_add(word as i64)?, len)])
            };
            let parts = match used.operand {
                0 if let Some(offset) = op.cast::<Offset>() => {
                    pointers.push((offset.address(), at(offset.stride())?));
                    continue;
                }
                0 if let Some(load) = op.cast::<Load>() => element(load.value().ty()),
                1 if let Some(store) = op.cast::<Store>() => element(store.value().ty()),
                0 if let Some(row) = op.cast::<Row>() => header(row.start(), row.len().ty()),
                2 if let Some(row) = op.cast::<SetRow>() => header(row.start(), row.len().ty()),
                _ => None,
            };
            holders(op, slot)?;
            found.push(Access { op, parts: parts? });
        }
    }
    let mut parts: Vec<_> = found.iter().flat_map(|access| access.parts.clone()).collect();
    parts.sort_by_key(|part| part.0);
    parts.dedup();
    let size = |ty: Type| element_stride(ty) as i64 * ty.lanes().unwrap_or(1) as i64;
    let are_apart = parts.windows(2).all(|pair| pair[0].0.saturating_add(size(pair[0].1)) <= pair[1].0);
    (are_apart && parts.len() <= MOST_CELLS).then_some(found)
}

/// The ops around `access` that are not around `slot`, if they are all `loop` ops.
fn holders<'ir>(access: Op<'ir>, slot: Stack<'ir>) -> Option<Vec<Op<'ir>>> {
    let (mut holders, mut op) = (Vec::new(), access);
    while op.block() != slot.block() {
        op = op.parent().filter(|&parent| loops::is_structured(parent))?;
        holders.push(op);
    }
    Some(holders)
}

type Cell = usize;

#[derive(Default)]
struct Promotion<'ir> {
    /// What each cell holds at the point that the rewriting has reached.
    current: Vec<Value<'ir>>,
    /// The cells of each access, and those that each `loop` op writes.
    cells: FxHashMap<Op<'ir>, Vec<Cell>>,
}

impl<'ir> Promotion<'ir> {
    fn add(&mut self, slot: Stack<'ir>, accesses: &[Access<'ir>]) {
        let (mut by_offset, mut written) = (BTreeMap::new(), FxHashSet::default());
        for access in accesses {
            for &(offset, ty) in &access.parts {
                let cell = *by_offset.entry(offset).or_insert_with(|| {
                    self.current.push(Builder::before(slot.op()).poison(ty));
                    self.current.len() - 1
                });
                let writers = holders(access.op, slot).filter(|_| access.op.result_count() == 0).unwrap_or_default();
                for op in writers.into_iter().filter(|&op| written.insert((op, cell))).chain([access.op]) {
                    self.cells.entry(op).or_default().push(cell);
                }
            }
        }
    }

    fn values(&self, op: Op<'ir>) -> Vec<Value<'ir>> {
        self.cells.get(&op).into_iter().flatten().map(|&cell| self.current[cell]).collect()
    }

    fn assign(&mut self, op: Op<'ir>, values: &[Value<'ir>]) {
        self.cells.get(&op).into_iter().flatten().zip(values).for_each(|(&cell, &value)| self.current[cell] = value);
    }

    fn rewrite(&mut self, block: Block<'ir>) {
        for op in block.ops() {
            if loops::is_structured(op) {
                self.rewrite_structured(op);
            } else if let Some(to) = loops::destination(op) {
                self.append_operands(op, &self.values(target(to)));
            } else if self.cells.contains_key(&op) && op.result_count() > 0 {
                op.replace(&self.values(op));
            } else if self.cells.contains_key(&op) {
                self.assign(op, &op.operands());
                op.erase();
            }
        }
    }

    fn append_operands(&self, op: Op<'ir>, values: &[Value<'ir>]) {
        if !values.is_empty() {
            op.set_operands(&[&op.operands(), values].concat());
        }
    }

    fn rewrite_structured(&mut self, op: Op<'ir>) {
        let before = self.values(op);
        for block in op.regions().into_iter().map(|region| region.entry()) {
            if loops::is_loop(op) {
                self.append_operands(op, &before);
                self.assign(op, &before.iter().map(|value| block.add_argument(value.ty())).collect::<Vec<_>>());
            } else {
                self.assign(op, &before);
            }
            self.rewrite(block);
        }
        if !before.is_empty() {
            let wider = with_results(op, &[op.result_types(), types_of(&before)].concat(), op.results());
            self.assign(op, &wider.results()[wider.result_count() - before.len()..]);
        }
    }
}

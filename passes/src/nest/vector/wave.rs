//! Recognises a table in which each cell is computed from those to its left, above it and diagonally between them.
//!
//! The table may be stored whole, as one row that is overwritten, or as two rows that swap places. The rows of a strip
//! run in lanes, each one cell behind the row above, so the cells of a step do not depend on each other, and all
//! their neighbours are in the registers of the two steps before.

use std::rc::Rc;

use lathe_dialects::Sign;
use lathe_dialects::loops::{For, If};
use lathe_dialects::mem::{Load, Row, Store};
use lathe_ir::{Block, Op, Value};

use super::plan::{Reach, Reaches};
use super::shape::{Shape, has_whole_bytes};
use super::wave_emit;
use crate::PassContext;
use crate::analysis::extent::{has_whole_count, has_whole_extent};
use crate::analysis::flow::{Flow, Point};
use crate::analysis::poly::Poly;
use crate::analysis::test::Test;
use crate::nest::access::{Access, Nest};
use crate::nest::body::{
    Variance, address, are_alike, children, constant_step, constant_trips, element, is_innermost, is_plain_nest,
    is_same_element, slice,
};
use crate::nest::dependence::{Distance, Inner};
use crate::nest::reduction::reduction;
use crate::nest::strips::{Strips, bounds};
use crate::rewrite::{Matched, Refusal};
use crate::simplify::is_speculatable;

/// Which cell a load reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Neighbour {
    Left,
    Above,
    Diagonal,
}

/// A table, as the loop over its rows fills it.
pub struct Wave<'ir> {
    pub shape: Shape<'ir>,
    pub columns: For<'ir>,
    pub width: usize,
    /// One of the stores of a cell.
    pub store: Op<'ir>,
    pub neighbours: Neighbours<'ir>,
    /// How many rows memory holds, unless it holds them all.
    pub kept_rows: Option<usize>,
    pub reaches: Reaches<'ir>,
}

pub fn rewrite(rows: For, context: &mut PassContext) -> Result<String, Refusal> {
    let inner = children(rows);
    let &[columns] = &inner[..] else { return Err(Refusal::NoMatch) };
    let ops = columns.op().walk();
    let store = *ops.iter().find(|op| op.is::<Store>()).matched()?;
    let is_one_cell =
        ops.iter().all(|&op| !op.is::<Store>() || is_same_element(op, store)) && stores_once(columns.body());
    let is_long = |it| constant_trips(it).is_none_or(|trips| trips >= 32);
    (is_one_cell && columns.op().block() == rows.body() && is_innermost(columns) && is_long(rows) && is_long(columns))
        .matched()?;
    (constant_step(rows).is_some() && constant_step(columns) == Some(1) && is_plain_nest(rows)).matched()?;
    let (settings, ty) = (context.settings, element(store).ty());
    let lanes = (settings.vector_bits / ty.bits().filter(|_| !ty.is_pointer()).matched()?) as usize;
    let has_floats = || ops.iter().flat_map(|op| op.results()).any(|it| it.ty().float_bits().is_some());
    (lanes >= 4
        && rows.op().walk().into_iter().all(has_whole_bytes)
        && (settings.exact_float_vectors || !has_floats()))
    .matched()?;
    let (down, across) = (Variance::new(rows), Variance::new(columns));
    (!down.has_any(&bounds(columns)) && slice(&bounds(columns), rows.op()).is_some_and(|it| it.is_empty()))
        .matched()?;

    let flow = Flow::of_nest(rows.op());
    let mut nest = Nest::new(&flow).matched()?;
    let cell = nest.accesses(columns).into_iter().find(|it| it.op == store).matched()?;
    let twin = swapped_with(rows, cell.anchor);
    let mut table = Table { rows, columns, cell, twin, down, across, needs: Test::default() };
    let (neighbours, kept_rows) = table.neighbours(&mut nest).matched()?;
    let has = |neighbour| neighbours.iter().any(|it| it.1 == neighbour);
    // Storing a whole table lane by lane costs more than a running sum of integers waits.
    let is_chain = |at: usize| reduction(columns, at).is_none() && (kept_rows.is_some() || ty.float_bits().is_some());
    let waits = has(Neighbour::Left) || Strips::positions(columns).into_iter().any(is_chain);
    (has(Neighbour::Above) && waits).matched()?;
    let width = if kept_rows.is_some() { (2 * lanes).min(16) } else { lanes.min(8) };
    let shape = Shape::skewed(rows, columns);
    table.check_values(&shape, &mut nest).matched()?;
    let reaches = table.reaches(&mut nest, &shape, &neighbours).matched()?;

    if let Some(twin) = twin {
        nest.identify([table.cell.anchor, twin]).matched()?;
    }
    let test = nest.require_independent(rows, Distance::Below(width), |first, second| {
        let is_after = |it: &Access| !shape.is_together(it.op);
        match (first.is_in(columns), second.is_in(columns)) {
            (true, true) => Some(Inner::Overtaking(columns, 1)),
            (true, false) => (!is_after(second)).then_some(Inner::PastFirst(columns)),
            (false, _) => (is_after(first) && !is_after(second)).then_some(Inner::Any),
        }
    })?;
    let passes = nest.emit(&test.and(&table.needs));
    wave_emit::emit(&Wave { shape, columns, width, store, neighbours, kept_rows, reaches }, passes, settings);
    Ok(format!("{width} rows of its table at a time run in vector lanes, each one cell behind the one above"))
}

/// Whether every way through a block passes exactly one store.
fn stores_once(block: Block) -> bool {
    let mut writers = block.ops().into_iter().filter(|op| op.effects().writes() && !op.is_terminator());
    let is_once =
        |op: Op| op.cast::<If>().is_none_or(|it| stores_once(it.then_block()) && stores_once(it.else_block()));
    writers.next().is_some_and(is_once) && writers.next().is_none()
}

/// The carried value that changes places with `value` at the end of each trip.
pub fn swapped_with<'ir>(counted: For<'ir>, value: Value<'ir>) -> Option<Value<'ir>> {
    let next = |value| Some(counted.body().terminator().operand(counted.carried().iter().position(|&it| it == value)?));
    next(value).filter(|&other| other != value && next(other) == Some(value))
}

struct Table<'ir> {
    rows: For<'ir>,
    columns: For<'ir>,
    cell: Rc<Access<'ir>>,
    /// The buffer that holds the row above, if two swap places.
    twin: Option<Value<'ir>>,
    down: Variance<'ir>,
    across: Variance<'ir>,
    needs: Test,
}

type Neighbours<'ir> = Vec<(Op<'ir>, Neighbour)>;

impl<'ir> Table<'ir> {
    /// Every load of the inner loop that the nest may write must be a neighbour.
    fn neighbours(&mut self, nest: &mut Nest<'_, 'ir>) -> Option<(Neighbours<'ir>, Option<usize>)> {
        let cell = self.cell.clone();
        let is_flat = !self.down.has(cell.anchor) || self.twin.is_some();
        let per_row = nest.growth(&cell.offset.poly, self.rows, &self.down)?;
        let per_column = nest
            .growth(&cell.offset.poly, self.columns, &self.across)
            .filter(|it| it.as_constant().is_some_and(|it| it != 0))?;
        let kept_rows = (is_flat && per_row.is_zero()).then_some(if self.twin.is_some() { 2 } else { 1 });
        (!self.across.has(cell.anchor) && (self.twin.is_none() || kept_rows.is_some())).then_some(())?;
        let mut found = Vec::new();
        for load in nest.accesses(self.columns).iter().filter(|it| !it.writes) {
            if nest.is_never_written(load, self.rows) {
                continue;
            }
            let behind = cell.offset.clone().minus(&load.offset);
            let is_above = match self.twin {
                Some(twin) => [cell.anchor, twin].iter().position(|&it| it == load.anchor)? == 1,
                None if !is_flat => self.rows_between(nest, load)? == 1,
                None if load.anchor != cell.anchor => return None,
                None if kept_rows.is_some() => behind.poly.is_zero() && self.precedes_stores(load.op),
                None => behind.poly != per_column,
            };
            let left = if is_above { &behind.poly - &per_row } else { behind.poly };
            let neighbour = match (is_above, left == per_column) {
                _ if element(load.op).ty() != element(cell.op).ty() => return None,
                (true, true) => Neighbour::Diagonal,
                (false, true) => Neighbour::Left,
                (true, false) if left.is_zero() => Neighbour::Above,
                _ => return None,
            };
            self.needs.add(&behind.needs);
            found.push((load.op, neighbour));
        }
        // Lanes that are a multiple of half a page apart would fight for one set of the cache.
        if is_flat && kept_rows.is_none() {
            let apart = &per_row - &per_column + 32;
            let within = &apart - nest.prover.quotient(&apart, &2048.into()) * 2048;
            self.needs.add(&Test::any([within - 64, -&apart + 1024].map(Test::not_negative))?);
        }
        // A whole table must have a cell of its own for each trip.
        if kept_rows.is_none() {
            self.needs.add(&nest.never_meet(self.rows, &cell, &cell, Distance::Positive, Inner::Any)?);
        }
        Some((found, kept_rows))
    }

    fn precedes_stores(&self, load: Op<'ir>) -> bool {
        !self.columns.op().walk().into_iter().take_while(|&op| op != load).any(|op| op.is::<Store>())
    }

    /// How many trips earlier the row of a load was the row of the cell: 0 or 1.
    fn rows_between(&mut self, nest: &mut Nest<'_, 'ir>, load: &Access<'ir>) -> Option<i128> {
        let (own, other) = self
            .cell
            .row()
            .zip(load.row())
            .filter(|(a, b)| are_alike(a.base(), b.base()) && !self.down.has(a.base()))?;
        let own = nest.prover.reading(own.index(), Sign::Unsigned, self.cell.point);
        let per_row = nest.growth(&own.poly, self.rows, &self.down).filter(|it| !it.is_zero())?;
        let gap = own.minus(&nest.prover.reading(other.index(), Sign::Unsigned, load.point));
        self.needs.add(&gap.needs);
        [Poly::default(), per_row].iter().position(|it| *it == gap.poly).map(|it| it as i128)
    }

    /// A row can start before the one above has ended only if it takes nothing from it but swapped buffers and sums.
    fn check_values(&self, shape: &Shape<'ir>, nest: &mut Nest<'_, 'ir>) -> Option<()> {
        let (rows, columns) = (self.rows, self.columns);
        let is_sum = |at| reduction(rows, at).is_some() && columns.inits().contains(&rows.carried()[at]);
        let handed = Strips::positions(rows).into_iter().filter(|&at| !is_sum(at)).map(|at| rows.carried()[at]);
        let handed =
            Variance::from_seeds(rows, handed.filter(|&it| !it.ty().is_pointer() || swapped_with(rows, it).is_none()));
        // What the start of a row loads from the table may only be the first value of something that it carries.
        let early =
            nest.accesses(rows).into_iter().filter(|it| !it.writes && !it.is_in(columns) && shape.is_together(it.op));
        let stale: Vec<_> = early.filter(|it| !nest.is_never_written(it, rows)).map(|it| it.op.result(0)).collect();
        let is_first_value = |it: &Value<'ir>| {
            it.uses()
                .iter()
                .all(|it| it.op == columns.op() && Strips::positions(columns).contains(&it.operand.wrapping_sub(3)))
        };
        let is_fit = |op: Op<'ir>| {
            let is_inside = columns.op().contains(op) && op != columns.op();
            let is_safe = address(op).is_some()
                || op.is::<Row>()
                || op.is_terminator()
                || is_speculatable(op)
                || !shape.is_masked(op);
            let is_data = |value: Value| value.ty().bits().is_some() && !value.ty().is_pointer();
            let is_simple = match op.cast::<If>() {
                Some(branch) => {
                    is_inside && shape.data.has(branch.condition()) && op.results().into_iter().all(is_data)
                }
                None => op != columns.op() || op.results().into_iter().all(is_data),
            };
            is_simple
                && (is_safe || op.is::<If>())
                && !handed.has_any(&op.operands()[..if op.is::<Load>() { 2 } else { op.operand_count() }])
                && op.results().iter().all(|it| it.ty().lanes().is_none())
        };
        (stale.iter().all(is_first_value) && shape.ops.iter().flat_map(|op| op.walk()).all(is_fit)).then_some(())
    }

    fn reaches(
        &mut self,
        nest: &mut Nest<'_, 'ir>,
        shape: &Shape<'ir>,
        neighbours: &[(Op<'ir>, Neighbour)],
    ) -> Option<Reaches<'ir>> {
        let start = nest.prover.point_of(self.columns.counter());
        for row in
            self.columns.op().walk().into_iter().filter(|&op| shape.is_masked(op)).filter_map(|op| op.cast::<Row>())
        {
            has_whole_count(row).then_some(())?;
            self.needs.add(&is_below(nest, row.index(), row.count(), start)?);
        }
        let mut reaches = Reaches::default();
        for access in nest.accesses(self.rows).into_iter().filter(|it| shape.is_together(it.op)) {
            if shape.is_masked(access.op) && !access.writes {
                self.needs.add(&is_readable(nest, &access, start)?);
            }
            let is_given = access.writes
                || neighbours.iter().any(|it| it.0 == access.op)
                || !nest.is_never_written(&access, self.rows);
            let across =
                if access.is_in(self.columns) { nest.stride(&access, self.columns, &self.across) } else { Some(0) };
            let reach =
                match nest.stride(&access, self.rows, &self.down).zip(across).map(|(down, across)| down - across) {
                    _ if is_given => Reach::Given,
                    _ if !shape.varying.has_any(&address(access.op)?) => Reach::Shared,
                    Some(stride @ (1 | -1)) => Reach::Strided(stride as i64),
                    _ => Reach::Scattered,
                };
            self.needs.add(&access.offset.needs);
            reaches.insert(access.op, reach);
        }
        Some(reaches)
    }
}

/// The test under which a load that has a condition could run in every trip that gets to `at`, if its row could.
fn is_readable<'ir>(nest: &mut Nest<'_, 'ir>, access: &Access<'ir>, at: Point) -> Option<Test> {
    let load = access.op.cast::<Load>().filter(|_| has_whole_extent(access.op))?;
    is_below(nest, load.index(), load.extent()[0], at)
}

/// The same for an index that is computed under a condition to be below `count`.
fn is_below<'ir>(nest: &mut Nest<'_, 'ir>, index: Value<'ir>, count: Value<'ir>, at: Point) -> Option<Test> {
    let is_exact = |op: &Op| matches!(op.name(), "arith.addi" | "arith.subi" | "arith.muli");
    slice(&[index], nest.root.op())?.iter().all(is_exact).then_some(())?;
    let index = nest.prover.form(index);
    let room = nest.prover.reading(count, Sign::Unsigned, at).minus(&index).map(|it| it - 1);
    Some(nest.prover.prove_known(&index, at)?.and(&nest.prover.prove_known(&room, at)?))
}

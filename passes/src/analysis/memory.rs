//! Which pointers may reach the same memory, judged by where they come from.

use lathe_dialects::interfaces::guard;
use lathe_dialects::loops::{self, Destination};
use lathe_dialects::{func, mem};
use lathe_ir::{Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use crate::simplify::edit::incoming;

/// One place that a pointer may come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Origin<'ir> {
    object: Value<'ir>,
    kind: Kind,
    /// How many row headers were read on the way from the object.
    depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A `noalias` parameter or an allocation: no other object overlaps it.
    Exclusive {
        /// Whether it may have become the row of a header.
        is_stored: bool,
    },
    Parameter,
    Constant,
    Unknown,
}

/// `pointer` without the `mem.offset`s that it is made by.
pub fn anchor(mut pointer: Value<'_>) -> Value<'_> {
    while let Some(offset) = pointer.op().and_then(|op| op.cast::<mem::Offset>()) {
        pointer = offset.base();
    }
    pointer
}

/// What is known of the headers on the way from the analysed nest back to where a pointer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Way<'ir> {
    /// It has passed no `loop` op outside the nest.
    Direct,
    /// It has passed this one last. No header is written from its start to the end of the nest.
    Through(Op<'ir>),
    /// Rows may have gone to other headers since.
    Stale,
}

/// The origins of a function's pointers.
pub struct Memory<'a, 'ir> {
    flow: &'a Flow<'ir>,
    origins: FxHashMap<(Value<'ir>, Way<'ir>), Vec<Origin<'ir>>>,
}

impl<'a, 'ir> Memory<'a, 'ir> {
    /// Nothing is computed before it is asked for.
    pub fn new(flow: &'a Flow<'ir>) -> Self {
        Self { flow, origins: FxHashMap::default() }
    }

    /// Whether an access through `a` and one through `b`, of which one writes, may touch the same bytes.
    /// The analysed code must write no header.
    pub fn may_overlap(&mut self, a: Value<'ir>, b: Value<'ir>) -> bool {
        !self.are_apart([a, b], Way::Direct, &mut Vec::new())
    }

    /// Two buffers that change places outside the nest have the same origins, and are still never one. That follows by
    /// induction from what each edge hands over, with the pairs on the way `assumed` to be apart.
    fn are_apart(
        &mut self,
        pair: [Value<'ir>; 2],
        way: Way<'ir>,
        assumed: &mut Vec<([Value<'ir>; 2], Way<'ir>)>,
    ) -> bool {
        const MOST_PAIRS: usize = 32;
        let [a, b] = pair.map(anchor);
        let may_meet = |a: Origin, b: Origin| if a.object == b.object { a.depth == b.depth } else { may_be_one(a, b) };
        if assumed.contains(&([a, b], way)) || !self.any_pair([a, b], way, may_meet) {
            return true;
        }
        if let Some((a, b)) = self.current_row(a, way).zip(self.current_row(b, way)) {
            return self.are_apart([a.base(), b.base()], way, assumed);
        }
        let are_neighbours = a != b && a.op() == b.op() && a.block() == b.block();
        let merges = (are_neighbours && assumed.len() < MOST_PAIRS).then(|| self.merge(a, way).zip(self.merge(b, way)));
        let Some(((firsts, further), (seconds, _))) = merges.flatten() else { return false };
        assumed.push(([a, b], way));
        firsts.into_iter().zip(seconds).all(|pair| self.are_apart(pair.into(), further, assumed))
    }

    /// Whether `op` itself may change a header at `base`.
    pub fn may_write_headers(&mut self, op: Op<'ir>, base: Value<'ir>) -> bool {
        let reaches = |a: Origin, b: Origin| {
            let is_stored = |it: Origin| it.depth > 0 || it.kind == Kind::Exclusive { is_stored: true };
            a.object == b.object || may_be_one(a, b) || (a.kind != Kind::Constant && is_stored(b))
        };
        if let Some(write) = op.cast::<mem::SetRow>() {
            self.any_pair([write.base(), base], Way::Direct, reaches)
        } else if let Some(copy) = op.cast::<mem::CopyElements>() {
            self.may_overlap(copy.target(), base)
        } else {
            (may_write_any_header(op) || op.is::<mem::Free>())
                && op
                    .operands()
                    .into_iter()
                    .any(|it| it.ty().is_pointer() && self.any_pair([it, base], Way::Direct, reaches))
        }
    }

    /// Whether no op for which `matters` holds runs from the start of `first` to the end of the analysed nest.
    fn is_undisturbed(&self, first: Op<'ir>, way: Way<'ir>, matters: impl Fn(Op<'ir>) -> bool) -> bool {
        const MOST_OPS: usize = 4096;
        let root = self.flow.root;
        let is_clear = |last| {
            let between = std::iter::successors(Some(first), |&op| op.next().filter(|_| op != last));
            between.flat_map(Op::walk).enumerate().all(|(count, op)| count < MOST_OPS && !matters(op))
        };
        match way {
            Way::Stale => false,
            Way::Through(merge) if merge.contains(first) => true,
            _ if root.contains(first) => true,
            _ => std::iter::once(root)
                .chain(root.ancestors())
                .find(|op| op.block() == first.block())
                .is_some_and(is_clear),
        }
    }

    /// The `mem.row` that gives `pointer`, if its header still holds it throughout the analysed nest.
    fn current_row(&self, pointer: Value<'ir>, way: Way<'ir>) -> Option<mem::Row<'ir>> {
        let row = pointer.op()?.cast::<mem::Row>()?;
        let owner = owner(pointer);
        // An object that no header holds loses a row only to an op that gets a pointer into it.
        let is_foreign = |it: Value<'ir>| {
            let other = self::owner(it);
            other != owner && kind(other) != Kind::Unknown
        };
        let may_take = |op: Op<'ir>| {
            may_write_any_header(op)
                && !(op.operands().into_iter().filter(|it| it.ty().is_pointer()).all(is_foreign)
                    && kind(owner) == Kind::Exclusive { is_stored: false })
        };
        self.is_undisturbed(row.op(), way, may_take).then_some(row)
    }

    /// What each edge gives an argument or result of a `loop` op outside the nest, and the way on from there.
    fn merge(&self, value: Value<'ir>, way: Way<'ir>) -> Option<(Vec<Value<'ir>>, Way<'ir>)> {
        let (holder, sources) = (!value.is_inside(self.flow.root)).then(|| incoming(value))??;
        (holder != self.flow.root).then_some(())?;
        let further = match way {
            Way::Through(outer) if outer.contains(holder) => way,
            _ if self.is_undisturbed(holder, way, may_write_any_header) => Way::Through(holder),
            _ => Way::Stale,
        };
        Some((sources, further))
    }

    fn any_pair(
        &mut self,
        pair: [Value<'ir>; 2],
        way: Way<'ir>,
        test: impl Fn(Origin<'ir>, Origin<'ir>) -> bool,
    ) -> bool {
        let [a, b] = pair.map(|it| self.origins(it, way));
        a.iter().any(|&a| b.iter().any(|&b| test(a, b)))
    }

    fn origins(&mut self, pointer: Value<'ir>, way: Way<'ir>) -> Vec<Origin<'ir>> {
        const MOST_STEPS: usize = 64;
        let key = (anchor(pointer), way);
        if let Some(known) = self.origins.get(&key) {
            return known.clone();
        }
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(pointer, 0, way)]);
        while let Some((object, depth, way)) = pending.pop() {
            let object = anchor(object);
            if !seen.insert((object, depth, way)) {
            } else if seen.len() > MOST_STEPS {
                found.push(Origin { object, kind: Kind::Unknown, depth: 0 });
            } else if let Some((node, position)) = self.flow.parameter(object) {
                let edges = self.flow.incoming(node).iter();
                pending.extend(edges.filter_map(|edge| Some((edge.values.as_ref()?[position], depth, way))));
            } else if let Some((sources, further)) = self.merge(object, way) {
                pending.extend(sources.into_iter().map(|source| (source, depth, further)));
            } else if let Some(row) = self.current_row(object, way) {
                pending.push((row.base(), depth + 1, way));
            } else if let Some(select) = object.op().filter(|op| op.name() == "arith.select") {
                pending.extend([1, 2].map(|at| (select.operand(at), depth, way)));
            } else {
                found.push(Origin { object, kind: kind(object), depth });
            }
        }
        self.origins.insert(key, found.clone());
        found
    }
}

/// `pointer` without the offsets and rows that it is made by.
fn owner(pointer: Value<'_>) -> Value<'_> {
    let pointer = anchor(pointer);
    pointer.op().and_then(|op| op.cast::<mem::Row>()).map_or(pointer, |row| owner(row.base()))
}

/// Whether `op` itself may change some header.
pub fn may_write_any_header(op: Op) -> bool {
    if let Some(copy) = op.cast::<mem::CopyElements>() {
        return copy.stride() >= 2 * mem::element_stride(copy.target().ty());
    }
    let moves_no_row = op.is::<mem::Store>() || op.is::<mem::Free>() || op.name() == "llvm.intr.masked.store";
    op.own_effects().writes()
        && !moves_no_row
        && !op.is_terminator()
        && !loops::is_structured(op)
        && guard(op).is_none()
        && op.operands().iter().any(|operand| operand.ty().is_pointer())
}

/// Whether pointers from two different objects may be the same.
fn may_be_one(a: Origin, b: Origin) -> bool {
    let may_be_row = |it: Origin| it.depth == 0 && it.kind != Kind::Exclusive { is_stored: false };
    match (a.kind, b.kind) {
        (Kind::Constant, _) | (_, Kind::Constant) => false,
        (Kind::Unknown, _) | (_, Kind::Unknown) | (Kind::Parameter, Kind::Parameter) => true,
        _ if a.depth == b.depth => false,
        _ if a.depth > 0 && b.depth > 0 => [a, b].iter().any(|it| it.kind == Kind::Exclusive { is_stored: true }),
        _ => may_be_row(a) || may_be_row(b),
    }
}

fn kind(object: Value) -> Kind {
    let exclusive = || Kind::Exclusive { is_stored: may_be_stored(object) };
    let Some(op) = object.op() else {
        let function = object.block().parent();
        return match function.name() == "func.func" && function.region(0).entry() == object.block() {
            true if func::parameter_has(function, object.position(), "llvm.noalias") => exclusive(),
            true => Kind::Parameter,
            false => Kind::Unknown,
        };
    };
    match op.name() {
        "mem.alloc" | "mem.stack" => exclusive(),
        "mem.constant" => Kind::Constant,
        _ => Kind::Unknown,
    }
}

/// Whether a header may come to hold `object`. A callee may do that only if it gets some other pointer too.
fn may_be_stored(object: Value) -> bool {
    /// Each nest asks again, so the search must not grow with the function.
    const MOST_USES: usize = 400;
    let (mut seen, mut pending, mut uses_left) = (FxHashSet::default(), vec![object], MOST_USES);
    while let Some(pointer) = pending.pop() {
        if !seen.insert(pointer) {
            continue;
        }
        let uses = pointer.first_uses(uses_left);
        uses_left -= uses.len();
        if uses_left == 0 {
            return true;
        }
        for user in uses.into_iter().map(|used| used.op) {
            let same = |targets: Vec<_>| user.operands().into_iter().rev().zip(targets.into_iter().rev());
            let passed = |targets| same(targets).filter(|pair| pair.0 == pointer).map(|pair| pair.1);
            match (user.name(), loops::destination(user)) {
                (
                    "mem.load" | "mem.row" | "mem.copy" | "mem.free" | "llvm.ptrtoint" | "func.return" | "loop.return",
                    _,
                ) => {}
                ("mem.store" | "mem.set_row", _) if user.operand(0) != pointer => {}
                ("mem.offset" | "arith.select" | "llvm.freeze", _) => pending.push(user.result(0)),
                ("func.call", _) if user.operands().iter().filter(|it| it.ty().is_pointer()).count() == 1 => {}
                ("loop.for" | "loop.while", _) => pending.extend(passed(user.region(0).entry().arguments())),
                (_, Some(Destination::NextTrip(op))) => pending.extend(passed(op.region(0).entry().arguments())),
                (_, Some(Destination::After(op))) => pending.extend(passed(op.results())),
                _ => return true,
            }
        }
        if let Some(counted) = pointer.op().is_none().then(|| pointer.block().parent().cast::<loops::For>()).flatten() {
            pending.push(counted.op().result(pointer.position() - 1));
        }
    }
    false
}

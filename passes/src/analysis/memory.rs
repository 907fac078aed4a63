//! Which pointers may reach the same memory, judged by where they come from.

use lathe_dialects::interfaces::{CheckKind, constant_int, guard};
use lathe_dialects::loops::{self, Destination};
use lathe_dialects::{func, mem};
use lathe_ir::{Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;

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

/// Whether `count` is that of the whole buffer at `base`, and so holds wherever both are defined. The count of a part of
/// a buffer holds only behind the check of that part.
pub fn is_whole<'ir>(base: Value<'ir>, count: Value<'ir>, stride: u64) -> bool {
    let is_next = count.op() == base.op() && count.block() == base.block() && count.position() == base.position() + 1;
    let fits = |bytes: u64| {
        constant_int(count).and_then(|it| u64::try_from(it).ok()?.checked_mul(stride)).is_some_and(|it| it <= bytes)
    };
    let Some(op) = base.op() else {
        // A pointer to an array or vector comes without a length.
        let is_parameter = base.block().parent().name() == "func.func" && base.block().predecessors().is_empty();
        return is_parameter && (is_next || (constant_int(count).is_some() && !has_length(base)));
    };
    match (op.cast::<mem::Alloc>(), op.cast::<mem::Stack>(), op.cast::<mem::Constant>()) {
        (Some(alloc), ..) => alloc.count() == count && alloc.stride() == stride,
        (_, Some(stack), _) => fits(stack.size()),
        (.., Some(constant)) => fits(constant.bytes().len() as u64),
        _ => is_next && (op.is::<mem::Row>() || func::callee(op).is_some()),
    }
}

/// The same for the headers that a row is one of. Each is a pointer and a length.
pub fn has_whole_count(row: mem::Row) -> bool {
    is_whole(row.base(), row.count(), 2 * mem::element_stride(row.base().ty()))
}

/// Whether a parameter may be the start of a slice.
fn has_length(parameter: Value) -> bool {
    parameter.block().arguments().get(parameter.position() + 1).is_some_and(|next| next.ty() == next.ir().size_type())
}

/// Whether the count of a row may hold only because the guard `op` has passed.
pub fn may_rest_on<'ir>(row: mem::Row<'ir>, op: Op<'ir>) -> bool {
    let matters =
        |kind| kind == CheckKind::Slice || (anchor(row.base()) != row.base() && constant_int(row.count()).is_some());
    op.result_count() == 0 && guard(op).is_some_and(|it| matters(it.kind())) && !has_whole_count(row)
}

/// The origins of a function's pointers.
pub struct Memory<'a, 'ir> {
    flow: &'a Flow<'ir>,
    origins: FxHashMap<Value<'ir>, Vec<Origin<'ir>>>,
}

impl<'a, 'ir> Memory<'a, 'ir> {
    /// Nothing is computed before it is asked for.
    pub fn new(flow: &'a Flow<'ir>) -> Self {
        Self { flow, origins: FxHashMap::default() }
    }

    /// Whether an access through `a` and one through `b`, of which one writes, may touch the same bytes.
    /// The analysed code must write no header.
    pub fn may_overlap(&mut self, a: Value<'ir>, b: Value<'ir>) -> bool {
        self.any_pair(a, b, |a, b| if a.object == b.object { a.depth == b.depth } else { may_be_one(a, b) })
    }

    /// Whether `op` itself may change a header at `base`.
    pub fn may_write_headers(&mut self, op: Op<'ir>, base: Value<'ir>) -> bool {
        let reaches = |a: Origin, b: Origin| {
            let is_stored = |it: Origin| it.depth > 0 || it.kind == Kind::Exclusive { is_stored: true };
            a.object == b.object || may_be_one(a, b) || (a.kind != Kind::Constant && is_stored(b))
        };
        if let Some(write) = op.cast::<mem::SetRow>() {
            self.any_pair(write.base(), base, reaches)
        } else if let Some(copy) = op.cast::<mem::CopyElements>() {
            self.may_overlap(copy.target(), base)
        } else {
            may_write_any_header(op)
                && op.operands().into_iter().any(|it| it.ty().is_pointer() && self.any_pair(it, base, reaches))
        }
    }

    /// Whether no header is written between a `mem.row` in front of the analysed nest and the end of that nest.
    fn is_current(&self, row: Op<'ir>) -> bool {
        const MOST_OPS: usize = 4096;
        let root = self.flow.root;
        root.contains(row)
            || std::iter::once(root).chain(root.ancestors()).find(|op| op.block() == row.block()).is_some_and(|last| {
                let between = std::iter::successors(Some(row), |&op| op.next().filter(|_| op != last));
                between.flat_map(Op::walk).enumerate().all(|(count, op)| count < MOST_OPS && !may_write_any_header(op))
            })
    }

    fn any_pair(&mut self, a: Value<'ir>, b: Value<'ir>, test: impl Fn(Origin<'ir>, Origin<'ir>) -> bool) -> bool {
        let (a, b) = (self.origins(a), self.origins(b));
        a.iter().any(|&a| b.iter().any(|&b| test(a, b)))
    }

    fn origins(&mut self, pointer: Value<'ir>) -> Vec<Origin<'ir>> {
        const MOST_STEPS: usize = 64;
        let pointer = anchor(pointer);
        if let Some(known) = self.origins.get(&pointer) {
            return known.clone();
        }
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(pointer, 0)]);
        while let Some((object, depth)) = pending.pop() {
            let object = anchor(object);
            if !seen.insert((object, depth)) {
            } else if seen.len() > MOST_STEPS {
                found.push(Origin { object, kind: Kind::Unknown, depth: 0 });
            } else if let Some((node, position)) = self.flow.parameter(object) {
                let edges = self.flow.incoming(node).iter();
                pending.extend(edges.filter_map(|edge| Some((edge.values.as_ref()?[position], depth))));
            } else if let Some(row) =
                object.op().and_then(|op| op.cast::<mem::Row>()).filter(|it| self.is_current(it.op()))
            {
                pending.push((row.base(), depth + 1));
            } else if let Some(select) = object.op().filter(|op| op.name() == "arith.select") {
                pending.extend([(select.operand(1), depth), (select.operand(2), depth)]);
            } else {
                found.push(Origin { object, kind: kind(object), depth });
            }
        }
        self.origins.insert(pointer, found.clone());
        found
    }
}

/// Whether `op` itself may change some header.
pub fn may_write_any_header(op: Op) -> bool {
    op.is::<mem::SetRow>()
        || op.is::<mem::CopyElements>()
        || (op.own_effects().writes()
            && !op.is::<mem::Store>()
            && !op.is_terminator()
            && !loops::is_structured(op)
            && guard(op).is_none()
            && op.operands().iter().any(|operand| operand.ty().is_pointer()))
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

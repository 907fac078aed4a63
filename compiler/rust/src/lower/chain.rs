//! Iterator chains whose operands are evaluated, and access to their items by position.
//!
//! Most chains are *indexed*: their length is known before the first item, and item `i` can be computed directly. That
//! skips closures for the items in between, so it is allowed only where nobody can tell. `rev` moves towards the source
//! until it stands on something indexed.

use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::memory::Elements;
use super::places::Place;
use super::usage::is_inert;
use super::{Flow, Lowering, Values, exact, known, sign_of};
use crate::body::{self, ExprId, ExprKind};
use crate::builtin::{Adapter, Builtin, Source};
use crate::types::{Int, Mutability, Ty};

pub struct Chain<'ir> {
    pub link: Link<'ir>,
    pub item: Ty,
    /// The type of its positions and its length.
    pub counter: Int,
    pub is_indexed: bool,
    /// Whether computing an item has no effect, and cannot panic.
    is_inert: bool,
    /// Whether the standard library zips it by position, and so never takes an item too many from it.
    has_random_access: bool,
}

pub enum Link<'ir> {
    Range(Range<'ir>),
    /// `start..`, with the site of its overflow.
    Endless(Value<'ir>, u32),
    /// Without a mutability, the elements are moved out.
    Elements(Elements<'ir>, Option<Mutability>),
    /// Chunks or windows of a size.
    Pieces(Elements<'ir>, Source, Value<'ir>),
    /// With the length.
    Rev(Box<Chain<'ir>>, Value<'ir>),
    StepBy(Box<Chain<'ir>>, Value<'ir>),
    Skip(Box<Chain<'ir>>, Value<'ir>),
    Take(Box<Chain<'ir>>, Value<'ir>),
    Enumerate(Box<Chain<'ir>>),
    Zip(Box<Chain<'ir>>, Box<Chain<'ir>>),
    /// Without a closure this is `copied`.
    Map(Box<Chain<'ir>>, Option<ExprId>),
    Filter(Box<Chain<'ir>>, ExprId),
}

#[derive(Clone, Copy)]
pub struct Range<'ir> {
    pub int: Int,
    pub start: Value<'ir>,
    pub end: Value<'ir>,
    pub is_inclusive: bool,
    pub is_reversed: bool,
}

impl<'ir> Lowering<'_, 'ir> {
    fn link(&self, link: Link<'ir>, item: &Ty) -> Chain<'ir> {
        let (usize, checks) = (self.usize(), self.options.overflow_checks);
        let (counter, is_indexed, is_inert, has_random_access) = match &link {
            Link::Range(Range { int, is_inclusive, is_reversed, .. }) => {
                let is_long = int.bits + u32::from(*is_inclusive) > usize.bits;
                (if is_long { Int::U64 } else { usize }, true, true, !is_long && !is_inclusive && !is_reversed)
            }
            Link::Endless(start, _) => {
                (Int::fixed(false, start.ty().int_bits().unwrap_or(0).max(usize.bits)), true, !checks, false)
            }
            Link::Elements(_, mutability) => (usize, true, true, mutability.is_some()),
            Link::Pieces(..) => (usize, true, true, true),
            Link::Rev(inner, _) | Link::Take(inner, _) => (inner.counter, inner.is_indexed, inner.is_inert, false),
            Link::StepBy(inner, _) | Link::Skip(inner, _) => {
                let is_skip = matches!(link, Link::Skip(..));
                (inner.counter, inner.is_indexed && inner.is_inert, inner.is_inert, is_skip && inner.has_random_access)
            }
            Link::Enumerate(inner) => (inner.counter, inner.is_indexed, inner.is_inert, inner.has_random_access),
            Link::Map(inner, closure) => {
                let is_inert = inner.is_inert && closure.is_none_or(|closure| is_inert(self.body, closure, checks));
                (inner.counter, inner.is_indexed, is_inert, inner.has_random_access)
            }
            Link::Filter(inner, _) => (inner.counter, false, false, false),
            Link::Zip(a, b) => {
                let has_random_access = a.has_random_access && b.has_random_access;
                let is_indexed = a.is_indexed && b.is_indexed && (a.is_inert || has_random_access);
                let counter = Int::fixed(false, a.counter.bits.max(b.counter.bits));
                (counter, is_indexed, a.is_inert && b.is_inert, has_random_access)
            }
        };
        Chain { link, item: item.clone(), counter, is_indexed, is_inert, has_random_access }
    }

    /// Evaluates the operands of a chain, and adds its closures to `closures`.
    pub(super) fn chain(&mut self, id: ExprId, closures: &mut Vec<ExprId>) -> Flow<Chain<'ir>> {
        let expr = &self.body[id];
        let (&ExprKind::Builtin { function, ref arguments, site }, Ty::Iterator(item)) = (&expr.kind, &expr.ty) else {
            unreachable!("an iterator is written where it is used")
        };
        let adapter = match function {
            Builtin::Adapter(adapter) => adapter,
            Builtin::Source(source) => {
                return self.source(source, arguments, item, site).map(|link| self.link(link, item));
            }
            _ => unreachable!("only sources and adapters are iterators"),
        };
        let inner = Box::new(self.chain(arguments[0], closures)?);
        let link = match adapter {
            Adapter::Rev => return Ok(self.reversed(*inner)),
            Adapter::StepBy => {
                let step = self.scalar(arguments[1])?;
                self.check_nonzero(step, "assertion failed: step != 0", site);
                Link::StepBy(inner, step)
            }
            Adapter::Skip => Link::Skip(inner, self.scalar(arguments[1])?),
            Adapter::Take => Link::Take(inner, self.scalar(arguments[1])?),
            Adapter::Enumerate => Link::Enumerate(inner),
            Adapter::Zip => Link::Zip(inner, self.chain(arguments[1], closures)?.into()),
            Adapter::Copied => Link::Map(inner, None),
            Adapter::Map => Link::Map(inner, Some(self.capture(arguments[1], closures)?)),
            Adapter::Filter => Link::Filter(inner, self.capture(arguments[1], closures)?),
        };
        Ok(self.link(link, item))
    }

    fn source(&mut self, source: Source, arguments: &[ExprId], item: &Ty, site: u32) -> Flow<Link<'ir>> {
        if source == Source::Owned {
            return Ok(Link::Elements(self.elements_at(arguments[0])?, None));
        }
        let values: Vec<_> = self.values(arguments)?.into_iter().flatten().collect();
        Ok(match (source, item, &values[..]) {
            (Source::Range { is_inclusive }, &Ty::Int(int), &[start, end]) => {
                Link::Range(Range { int, start, end, is_inclusive, is_reversed: false })
            }
            (Source::Range { .. }, ..) => Link::Endless(values[0], site),
            (_, &Ty::Ref(mutability, _), &[start, len]) => Link::Elements(Elements { start, len }, Some(mutability)),
            _ => {
                let what = if source == Source::Windows { "window" } else { "chunk" };
                self.check_nonzero(values[2], &format!("{what} size must be non-zero"), site);
                Link::Pieces(Elements { start: values[0], len: values[1] }, source, values[2])
            }
        })
    }

    fn check_nonzero(&self, value: Value<'ir>, message: &str, site: u32) {
        if known(value).is_none_or(|value| value == 0) {
            self.guard(self.b.compare_with(Predicate::Ne, value, 0), CheckKind::Assert, message, &[], site);
        }
    }

    /// Evaluates a closure: a `move` closure takes its copies now.
    pub(super) fn capture(&mut self, closure: ExprId, closures: &mut Vec<ExprId>) -> Flow<ExprId> {
        if let ExprKind::Closure { body, ref copies, .. } = self.body[closure].kind {
            copies.iter().try_for_each(|&(copy, value)| self.initialise(copy, value))?;
            closures.push(body);
        }
        Ok(closure)
    }

    pub(super) fn apply(
        &mut self,
        closure: ExprId,
        arguments: impl IntoIterator<Item = Values<'ir>>,
    ) -> Flow<Values<'ir>> {
        let ExprKind::Closure { ref parameters, body, .. } = self.body[closure].kind else {
            unreachable!("it is a closure")
        };
        self.scoped(|this| {
            parameters.iter().zip(arguments).for_each(|(pattern, values)| this.bind_value(pattern, values));
            this.value(body)
        })
    }

    /// What `map` or `copied` makes of an item.
    pub(super) fn mapped(&mut self, closure: Option<ExprId>, item: Values<'ir>, result: &Ty) -> Flow<Values<'ir>> {
        match closure {
            Some(closure) => self.apply(closure, [item]),
            None => Ok(self.detach(result, item)),
        }
    }

    /// The same items from the back. Closures run on those items for which the standard library runs them.
    fn reversed(&mut self, chain: Chain<'ir>) -> Chain<'ir> {
        let (b, item, counter) = (self.b, chain.item.clone(), chain.counter);
        let commutes = matches!(chain.link, Link::Map(..) | Link::Filter(..) | Link::Range(_) | Link::Rev(..));
        let len = (!commutes).then(|| self.length(&chain)).flatten();
        // The last `keep` items of a chain, from the back.
        let tail_first = |this: &mut Self, inner: Box<Chain<'ir>>, keep: Value<'ir>| {
            let all = this.length(&inner).map_or(keep, |all| this.resize(Sign::Unsigned, all, counter));
            let (inner, surplus) = (this.reversed(*inner), this.surplus(all, keep));
            let item = inner.item.clone();
            Box::new(this.link(Link::Skip(inner.into(), surplus), &item))
        };
        let link = match (len, chain.is_inert, chain) {
            (Some(len), true, chain) => Link::Rev(chain.into(), len),
            (_, _, Chain { link, .. }) => match (link, len) {
                (Link::Range(range), _) => Link::Range(Range { is_reversed: !range.is_reversed, ..range }),
                (Link::Rev(inner, _), _) => return Chain { has_random_access: false, ..*inner },
                (Link::Map(inner, closure), _) => Link::Map(self.reversed(*inner).into(), closure),
                (Link::Filter(inner, closure), _) => Link::Filter(self.reversed(*inner).into(), closure),
                (Link::Skip(inner, _), Some(len)) => Link::Take(self.reversed(*inner).into(), len),
                (Link::Take(inner, _), Some(len)) => Link::Take(tail_first(self, inner, len), len),
                (Link::Zip(first, second), Some(len)) => {
                    Link::Zip(tail_first(self, first, len), tail_first(self, second, len))
                }
                (Link::StepBy(inner, step), Some(len)) => {
                    let step = self.resize(Sign::Unsigned, step, counter);
                    let last = b.mul(b.binary_with(BinaryOp::Sub, len, 1), step);
                    Link::StepBy(tail_first(self, inner, b.binary_with(BinaryOp::Add, last, 1)), step)
                }
                (Link::Enumerate(inner), Some(len)) => {
                    let (int, end) = (self.usize(), self.resize(Sign::Unsigned, len, self.usize()));
                    let range = Range { int, start: b.size(0), end, is_inclusive: false, is_reversed: true };
                    Link::Zip(self.link(Link::Range(range), &Ty::Int(int)).into(), self.reversed(*inner).into())
                }
                _ => unreachable!("what can be reversed has a length"),
            },
        };
        self.link(link, &item)
    }

    /// The number of items of a chain without `filter`, unless it never ends.
    pub(super) fn length(&self, chain: &Chain<'ir>) -> Option<Value<'ir>> {
        let b = self.b;
        let wide = |value| self.resize(Sign::Unsigned, value, chain.counter);
        let least = |x: Option<Value<'ir>>, y: Option<Value<'ir>>| match (x.map(wide), y.map(wide)) {
            (Some(x), Some(y)) => Some(b.binary(BinaryOp::Min(Sign::Unsigned), x, y)),
            (x, y) => x.or(y),
        };
        Some(match chain.link {
            Link::Range(Range { int, start, end, is_inclusive: false, .. }) => match int.is_signed {
                true => wide(b.sub(b.binary(BinaryOp::Max(Sign::Signed), end, start), start)),
                false => wide(self.surplus(end, start)),
            },
            Link::Range(Range { int, start, end, .. }) => {
                // No loop gets to the end of 2^64 items, so that length may be one short.
                let distance = wide(b.sub(end, start));
                let distance =
                    if int.bits == 64 { b.binary_with(BinaryOp::Min(Sign::Unsigned), distance, -2) } else { distance };
                let is_some = b.compare(Predicate::ordered(sign_of(int), true, false), start, end);
                b.select(is_some, b.binary_with(BinaryOp::Add, distance, 1), self.integer(chain.counter, 0))
            }
            Link::Endless(..) | Link::Filter(..) => return None,
            Link::Elements(elements, _) => elements.len,
            Link::Pieces(whole, Source::Windows, size) => {
                self.surplus(whole.len, b.binary_with(BinaryOp::Sub, size, 1))
            }
            Link::Pieces(whole, Source::Chunks { is_exact: false }, size) => self.divide_up(whole.len, size),
            Link::Pieces(whole, _, size) => b.binary(BinaryOp::Div(Sign::Unsigned), whole.len, size),
            Link::Rev(_, len) => len,
            Link::StepBy(ref inner, step) => self.divide_up(self.length(inner)?, wide(step)),
            Link::Skip(ref inner, count) => self.surplus(self.length(inner)?, wide(count)),
            Link::Take(ref inner, count) => least(self.length(inner), Some(count))?,
            Link::Enumerate(ref inner) | Link::Map(ref inner, _) => self.length(inner)?,
            Link::Zip(ref first, ref second) => least(self.length(first), self.length(second))?,
        })
    }

    /// The item of an indexed chain at a position below its length.
    pub(super) fn item_at(&mut self, chain: &Chain<'ir>, position: Value<'ir>) -> Flow<Values<'ir>> {
        let (b, position) = (self.b, self.resize(Sign::Unsigned, position, chain.counter));
        // Positions in an endless range may wrap, as its items do.
        let within =
            |inner: &Chain<'ir>, value| if inner.may_be_endless() { value } else { exact(Sign::Unsigned, value) };
        Ok(match chain.link {
            Link::Range(range) => smallvec![self.range_item(range, position)],
            Link::Endless(start, site) => {
                let int = chain.item.as_int().expect("a range is of integers");
                let item = b.add(start, self.resize(Sign::Unsigned, position, int));
                if self.options.overflow_checks {
                    self.check_overflow(body::BinaryOp::Add, int, item, self.integer(int, 1), site);
                }
                smallvec![item]
            }
            Link::Elements(elements, None) => self.take(&Place::Memory(elements.get(position)), &chain.item),
            Link::Elements(elements, Some(mutability)) => {
                self.borrow(mutability, &Place::Memory(elements.get(position)), &chain.item.parts()[0])
            }
            Link::Pieces(whole, source, size) => {
                let first =
                    if source == Source::Windows { position } else { exact(Sign::Unsigned, b.mul(position, size)) };
                let rest =
                    || b.binary(BinaryOp::Min(Sign::Unsigned), size, exact(Sign::Unsigned, b.sub(whole.len, first)));
                let start = self.offset(whole.start, first, self.size_of(&chain.item.peeled().parts()[0]));
                smallvec![start, if source == (Source::Chunks { is_exact: false }) { rest() } else { size }]
            }
            Link::Rev(ref inner, len) => {
                let last = b.binary_with(BinaryOp::Sub, len, 1);
                self.item_at(inner, exact(Sign::Unsigned, b.sub(last, position)))?
            }
            Link::StepBy(ref inner, step) => {
                self.item_at(inner, within(inner, b.mul(position, self.resize(Sign::Unsigned, step, chain.counter))))?
            }
            Link::Skip(ref inner, count) => {
                self.item_at(inner, within(inner, b.add(position, self.resize(Sign::Unsigned, count, chain.counter))))?
            }
            Link::Take(ref inner, _) => self.item_at(inner, position)?,
            Link::Enumerate(ref inner) => [self.resize(Sign::Unsigned, position, self.usize())]
                .into_iter()
                .chain(self.item_at(inner, position)?)
                .collect(),
            Link::Zip(ref first, ref second) => {
                self.item_at(first, position)?.into_iter().chain(self.item_at(second, position)?).collect()
            }
            Link::Map(ref inner, closure) => {
                self.item_at(inner, position).and_then(|item| self.mapped(closure, item, &chain.item))?
            }
            Link::Filter(..) => unreachable!("a filtered chain is not indexed"),
        })
    }

    fn range_item(
        &self,
        Range { int, start, end, is_inclusive, is_reversed }: Range<'ir>,
        position: Value<'ir>,
    ) -> Value<'ir> {
        let (b, distance) = (self.b, self.resize(Sign::Unsigned, position, int));
        let item = match is_reversed {
            false if known(start) == Some(0) => return distance,
            false => b.add(start, distance),
            true => b.sub(if is_inclusive { end } else { b.binary_with(BinaryOp::Sub, end, 1) }, distance),
        };
        // From a negative start, the distance itself may not fit a signed type.
        let is_exact = !int.is_signed || known(start).is_some_and(|start| int.wrap(start.into()) >= 0);
        if is_exact { exact(sign_of(int), item) } else { item }
    }
}

impl Chain<'_> {
    fn may_be_endless(&self) -> bool {
        match &self.link {
            Link::Endless(..) => true,
            Link::StepBy(inner, _) | Link::Skip(inner, _) | Link::Enumerate(inner) | Link::Map(inner, _) => {
                inner.may_be_endless()
            }
            Link::Zip(first, second) => first.may_be_endless() && second.may_be_endless(),
            _ => false,
        }
    }
}

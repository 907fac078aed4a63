//! The length of an iterator chain, and its items by position.

use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::chain::{Chain, Link, Range};
use super::places::Place;
use super::{Flow, Lowering, Values, exact, known, sign_of};
use crate::body;
use crate::builtin::Source;

impl<'ir> Lowering<'_, 'ir> {
    /// The number of items of a chain without `filter`, unless it never ends.
    pub(super) fn length(&self, chain: &Chain<'ir>) -> Option<Value<'ir>> {
        let b = self.b;
        let wide = |value| self.resize(Sign::Unsigned, value, chain.traits.counter);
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
                b.select(is_some, b.binary_with(BinaryOp::Add, distance, 1), self.integer(chain.traits.counter, 0))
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
            Link::Zip(ref first, ref second, _) => least(self.length(first), self.length(second))?,
        })
    }

    /// The item of an indexed chain at a position below its length.
    pub(super) fn item_at(&mut self, chain: &Chain<'ir>, position: Value<'ir>) -> Flow<Values<'ir>> {
        let (b, position) = (self.b, self.resize(Sign::Unsigned, position, chain.traits.counter));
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
            Link::StepBy(ref inner, step) => self.item_at(
                inner,
                within(inner, b.mul(position, self.resize(Sign::Unsigned, step, chain.traits.counter))),
            )?,
            Link::Skip(ref inner, count) => self.item_at(
                inner,
                within(inner, b.add(position, self.resize(Sign::Unsigned, count, chain.traits.counter))),
            )?,
            Link::Take(ref inner, _) => self.item_at(inner, position)?,
            Link::Enumerate(ref inner) => [self.resize(Sign::Unsigned, position, self.usize())]
                .into_iter()
                .chain(self.item_at(inner, position)?)
                .collect(),
            Link::Zip(ref first, ref second, _) => {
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
            Link::Zip(first, second, _) => first.may_be_endless() && second.may_be_endless(),
            _ => false,
        }
    }
}

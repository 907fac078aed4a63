//! Iterator chains whose operands are evaluated.
//!
//! Most chains are *indexed*: their length is known before the first item, and item `i` can be computed directly. That
//! skips closures for the items in between, so it is allowed only where nobody can tell. `rev` moves towards the source
//! until it stands on something indexed.

use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;

use super::memory::Elements;
use super::usage::is_inert;
use super::{Flow, Lowering, Values, known};
use crate::body::{ExprId, ExprKind};
use crate::builtin::{Adapter, Builtin, Source};
use crate::types::{Int, Mutability, Ty};

pub struct Chain<'ir> {
    pub link: Link<'ir>,
    pub item: Ty,
    pub traits: Traits,
}

#[derive(Clone, Copy)]
pub struct Traits {
    /// The type of its positions and its length.
    pub counter: Int,
    pub is_indexed: bool,
    /// Whether computing an item has no effect, and cannot panic.
    is_inert: bool,
    precision: Precision,
}

/// What the standard library knows of a chain. Unless it knows enough of both sides, `zip` takes one item too many from
/// the first when the second ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    None,
    /// Enough for a `zip` that is folded.
    TrustedLength,
    /// Enough for any `zip`.
    RandomAccess,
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
    /// With the precision that is enough for the way in which it is run.
    Zip(Box<Chain<'ir>>, Box<Chain<'ir>>, Precision),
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
        let plain = Traits { counter: usize, is_indexed: true, is_inert: true, precision: Precision::RandomAccess };
        let at_most = |precision: Precision, of: Traits| Traits { precision: precision.min(of.precision), ..of };
        let traits = match &link {
            Link::Range(Range { int, is_inclusive, is_reversed, .. }) => {
                match (int.bits + u32::from(*is_inclusive) > usize.bits, is_inclusive | is_reversed) {
                    (false, false) => plain,
                    (false, true) => at_most(Precision::TrustedLength, plain),
                    (true, _) => Traits { counter: Int::U64, ..at_most(Precision::TrustedLength, plain) },
                }
            }
            Link::Endless(start, _) => {
                let counter = Int::fixed(false, start.ty().int_bits().unwrap_or(0).max(usize.bits));
                Traits { counter, is_inert: !checks, ..at_most(Precision::TrustedLength, plain) }
            }
            Link::Elements(_, None) => at_most(Precision::TrustedLength, plain),
            Link::Elements(..) | Link::Pieces(..) => plain,
            Link::Rev(inner, _) | Link::Take(inner, _) => at_most(Precision::TrustedLength, inner.traits),
            Link::StepBy(inner, _) | Link::Skip(inner, _) => {
                let Traits { is_indexed, is_inert, precision, .. } = inner.traits;
                let precision = match (precision, &link) {
                    (Precision::RandomAccess, Link::Skip(..)) => precision,
                    (Precision::RandomAccess, _) => Precision::TrustedLength,
                    _ => Precision::None,
                };
                Traits { is_indexed: is_indexed && is_inert, precision, ..inner.traits }
            }
            Link::Enumerate(inner) | Link::Map(inner, None) => inner.traits,
            Link::Map(inner, Some(closure)) => {
                Traits { is_inert: inner.traits.is_inert && is_inert(self.body, *closure, checks), ..inner.traits }
            }
            Link::Filter(inner, _) => {
                Traits { is_indexed: false, is_inert: false, precision: Precision::None, ..inner.traits }
            }
            Link::Zip(first, second, needed) => {
                let (a, b) = (first.traits, second.traits);
                let precision = a.precision.min(b.precision);
                Traits {
                    counter: Int::fixed(false, a.counter.bits.max(b.counter.bits)),
                    is_indexed: a.is_indexed && b.is_indexed && (a.is_inert || precision >= *needed),
                    is_inert: a.is_inert && b.is_inert,
                    precision,
                }
            }
        };
        Chain { link, item: item.clone(), traits }
    }

    /// Evaluates the operands of a chain, and adds its closures to `closures`.
    pub(super) fn chain(&mut self, id: ExprId, needed: Precision, closures: &mut Vec<ExprId>) -> Flow<Chain<'ir>> {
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
        let is_driven_alike = !matches!(adapter, Adapter::Rev | Adapter::StepBy | Adapter::Take | Adapter::Zip);
        let inner = Box::new(self.chain(
            arguments[0],
            if is_driven_alike { needed } else { Precision::RandomAccess },
            closures,
        )?);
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
            Adapter::Zip => {
                Link::Zip(inner, self.chain(arguments[1], Precision::RandomAccess, closures)?.into(), needed)
            }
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
        let (b, item, counter) = (self.b, chain.item.clone(), chain.traits.counter);
        let commutes = matches!(chain.link, Link::Map(..) | Link::Filter(..) | Link::Range(_) | Link::Rev(..));
        let len = (!commutes).then(|| self.length(&chain)).flatten();
        // The last `keep` items of a chain, from the back.
        let tail_first = |this: &mut Self, inner: Box<Chain<'ir>>, keep: Value<'ir>| {
            let all = this.length(&inner).map_or(keep, |all| this.resize(Sign::Unsigned, all, counter));
            let (inner, surplus) = (this.reversed(*inner), this.surplus(all, keep));
            let item = inner.item.clone();
            Box::new(this.link(Link::Skip(inner.into(), surplus), &item))
        };
        let link = match (len, chain.traits.is_inert, chain) {
            (Some(len), true, chain) => Link::Rev(chain.into(), len),
            (_, _, Chain { link, .. }) => match (link, len) {
                (Link::Range(range), _) => Link::Range(Range { is_reversed: !range.is_reversed, ..range }),
                (Link::Rev(inner, _), _) => return *inner,
                (Link::Map(inner, closure), _) => Link::Map(self.reversed(*inner).into(), closure),
                (Link::Filter(inner, closure), _) => Link::Filter(self.reversed(*inner).into(), closure),
                (Link::Skip(inner, _), Some(len)) => Link::Take(self.reversed(*inner).into(), len),
                (Link::Take(inner, _), Some(len)) => Link::Take(tail_first(self, inner, len), len),
                (Link::Zip(first, second, _), Some(len)) => {
                    Link::Zip(tail_first(self, first, len), tail_first(self, second, len), Precision::None)
                }
                (Link::StepBy(inner, step), Some(len)) => {
                    let step = self.resize(Sign::Unsigned, step, counter);
                    let last = b.mul(b.binary_with(BinaryOp::Sub, len, 1), step);
                    Link::StepBy(tail_first(self, inner, b.binary_with(BinaryOp::Add, last, 1)), step)
                }
                (Link::Enumerate(inner), Some(len)) => {
                    let (int, end) = (self.usize(), self.resize(Sign::Unsigned, len, self.usize()));
                    let range = Range { int, start: b.size(0), end, is_inclusive: false, is_reversed: true };
                    Link::Zip(
                        self.link(Link::Range(range), &Ty::Int(int)).into(),
                        self.reversed(*inner).into(),
                        Precision::None,
                    )
                }
                _ => unreachable!("what can be reversed has a length"),
            },
        };
        self.link(link, &item)
    }
}

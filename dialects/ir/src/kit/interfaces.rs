//! Interfaces: ordinary traits that a pass can ask any op for.

use crate::{Folded, Op};

/// Marks a trait object as an op interface. [`interface!`](crate::interface) implements it.
pub trait Interface: 'static {
    /// The trait object for ops that borrow `'ir`.
    type Object<'ir>: ?Sized;
}

/// How one kind of op implements the interface `I`.
pub struct Implementation<I: Interface + ?Sized>(pub for<'ir> fn(Op<'ir>) -> Box<I::Object<'ir>>);

impl<'ir> Op<'ir> {
    /// The op as `I`, if it lists that interface: `op.interface::<dyn Verify>()`.
    pub fn interface<I: Interface + ?Sized>(self) -> Option<Box<I::Object<'ir>>> {
        let mut listed = self.definition()?.interfaces.iter();
        let found = listed.find_map(|&it| (it as &dyn std::any::Any).downcast_ref::<Implementation<I>>())?;
        Some(found.0(self))
    }
}

/// The rules of an op beyond its declaration. They run once the op has its declared shape and the ops inside it hold.
pub trait Verify<'ir> {
    /// Says what is wrong, in words that follow the op's name.
    fn verify(&self) -> Result<(), String>;
}
crate::interface!(Verify);

/// Simplifies an op without creating another. Upstream's `canonicalize` calls it too.
pub trait Fold<'ir> {
    /// What each result equals, if that is known.
    fn fold(&self) -> Option<Vec<Folded<'ir>>>;
}
crate::interface!(Fold);

//! A hash of all that a function's code can depend on, found with the lexer alone.
//!
//! It goes by names and ignores scopes: a function depends on the interface of every item whose name is one of its
//! words, and on what those mention in turn. That may be more than it needs, and is never less.

use lathe_base::{Db, Fingerprint};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::items::{Item, tokens};
use crate::mentions::interfaces;

#[salsa::tracked(returns(copy))]
pub fn fingerprint<'db>(db: &'db dyn Db, function: Item<'db>) -> Fingerprint {
    let (tokens, interfaces) = (tokens(db, function), interfaces(db, function.scope(db).outermost(db).file(db)));
    let own = tokens.words();
    let (mut words, mut seen, mut hashes) =
        (Vec::from_iter(own.iter().map(SmolStr::as_str).chain([""])), FxHashSet::default(), Vec::<Fingerprint>::new());
    while let Some(word) = words.pop() {
        if let Some(interface) = interfaces.get(word).filter(|_| seen.insert(word)) {
            hashes.extend(&interface.hashes);
            words.extend(interface.words.iter().map(SmolStr::as_str));
        }
    }
    hashes.sort_unstable();
    Fingerprint::of(&(tokens, hashes))
}

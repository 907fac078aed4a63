//! A hash of all that a function's code can depend on, found with the lexer alone.
//!
//! It goes by names and ignores scopes: a function depends on the interface of every item whose name is one of its
//! words, and on what those mention in turn. That may be more than it needs, and is never less.

use lathe_base::{Db, Fingerprint, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::items::{self, Item, tokens};
use crate::syntax::split::ItemKind;
use crate::{names, queries};

/// What the items of one name show to others.
#[derive(Debug, Default, PartialEq, Eq)]
struct Interface {
    /// Sorted, so that moving an item changes nothing.
    hashes: Vec<Fingerprint>,
    words: Vec<SmolStr>,
}

/// By name. Glob imports, which can change the meaning of any name, are under the empty one.
#[salsa::tracked(returns(ref))]
fn interfaces(db: &dyn Db, root: SourceFile) -> FxHashMap<SmolStr, Interface> {
    let mut interfaces = FxHashMap::<SmolStr, Interface>::default();
    for &item in items::program_items(db, root) {
        let tokens = if item.kind(db) == ItemKind::Function { queries::header(db, item) } else { tokens(db, item) };
        let hash = Fingerprint::of(&(item.path(db), tokens));
        let mut add = |name: SmolStr| {
            let interface = interfaces.entry(name).or_default();
            interface.hashes.push(hash);
            interface.words.extend(tokens.words());
        };
        if item.kind(db) == ItemKind::Use {
            names::imports(db, item)
                .iter()
                .for_each(|import| add(import.name.as_ref().map(|name| name.name.clone()).unwrap_or_default()));
        } else if !item.name(db).is_empty() {
            add(item.name(db).clone());
        }
    }
    interfaces.values_mut().for_each(|interface| interface.hashes.sort_unstable());
    interfaces
}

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

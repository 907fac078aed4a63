//! Which names the items of each name mention. This needs only the lexer, and ignores scopes.

use lathe_base::{Db, Fingerprint, SourceFile};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::items::{self, Item, tokens};
use crate::syntax::split::ItemKind;
use crate::syntax::{Error, over_limit};
use crate::{limits, names, queries};

/// What the items of one name show to others.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// Sorted, so that moving an item changes nothing.
    pub hashes: Vec<Fingerprint>,
    pub words: Vec<SmolStr>,
    /// Whether one of them is a constant, static or alias.
    is_definition: bool,
}

/// By name. Glob imports, which can change the meaning of any name, are under the empty one.
#[salsa::tracked(returns(ref))]
pub fn interfaces(db: &dyn Db, root: SourceFile) -> FxHashMap<SmolStr, Interface> {
    let mut interfaces = FxHashMap::<SmolStr, Interface>::default();
    for &item in items::program_items(db, root) {
        let tokens = if item.kind(db) == ItemKind::Function { queries::header(db, item) } else { tokens(db, item) };
        let hash = Fingerprint::of(&(item.path(db), tokens));
        let mut add = |name: SmolStr| {
            let interface = interfaces.entry(name).or_default();
            interface.hashes.push(hash);
            interface.is_definition |= matches!(item.kind(db), ItemKind::Const | ItemKind::Static | ItemKind::Alias);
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

/// The names in cycles of more definitions than the limit, each with whether it is the one to blame for its cycle.
#[salsa::tracked(returns(ref))]
fn in_long_cycles(db: &dyn Db, root: SourceFile) -> FxHashMap<SmolStr, bool> {
    let interfaces = interfaces(db, root);
    let is_long = |names: &[&SmolStr]| {
        names.iter().filter(|&&name| interfaces[name].is_definition).count() > limits::DEFINITIONS_IN_A_CYCLE
    };
    if !is_long(&Vec::from_iter(interfaces.keys())) {
        return FxHashMap::default();
    }
    let edges = interfaces.iter().flat_map(|(name, interface)| interface.words.iter().map(move |word| (name, word)));
    let graph: DiGraphMap<_, ()> = edges.filter(|&(_, word)| interfaces.contains_key(word)).collect();
    let mut names = FxHashMap::default();
    for cycle in kosaraju_scc(&graph).iter().filter(|cycle| is_long(cycle)) {
        let blamed = cycle.iter().filter(|&&name| interfaces[name].is_definition).min();
        names.extend(cycle.iter().map(|name| (SmolStr::clone(name), Some(name) == blamed)));
    }
    names
}

/// Fails for an item in a cycle that is too long to follow. One item of the cycle gets the error.
#[salsa::tracked(returns(ref))]
pub fn check_cycle<'db>(db: &'db dyn Db, item: Item<'db>) -> Result<(), Option<Error>> {
    let Some(&is_blamed) = in_long_cycles(db, item.scope(db).outermost(db).file(db)).get(item.name(db)) else {
        return Ok(());
    };
    let what = "the number of definitions that depend on one another in a circle";
    Err(is_blamed.then(|| over_limit(item.name_span(db), what, limits::DEFINITIONS_IN_A_CYCLE)))
}

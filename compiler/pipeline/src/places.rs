//! Turns unresolved places into positions in files.
//!
//! An unresolved place is `@symbol:ordinal:column`. Only the front end of the function `symbol` knows where the ordinal
//! is today, so nothing that holds such places changes when the function moves.

use borsh::{BorshDeserialize, BorshSerialize};
use lathe_base::{Function, SourceFile, Span};
use lathe_codegen::Table;
use lathe_ir::{Module, Op, Place};
use rustc_hash::FxHashMap;

use crate::database::{CompilerDb, front_end};

const SITE: &str = "site";

/// Resolves the places of one program.
#[derive(Clone, Copy)]
pub struct Resolver<'db> {
    db: &'db dyn CompilerDb,
    root: SourceFile,
}

impl<'db> Resolver<'db> {
    pub fn new(db: &'db dyn CompilerDb, root: SourceFile) -> Self {
        Self { db, root }
    }

    /// The function that an unresolved place is in.
    pub fn function(self, place: &Place) -> Option<Function<'db>> {
        front_end(self.db, self.root).resolve(self.db, self.root, place.file.strip_prefix('@')?)
    }

    /// The source of an unresolved place.
    pub fn span(self, place: &Place) -> Option<Span> {
        Some(front_end(self.db, self.root).locate(self.db, self.function(place)?, place.line))
    }

    /// `place` as users see it. One that is resolved already stays as it is.
    pub fn resolve(self, place: &Place) -> Place {
        let Some(span) = self.span(place) else { return place.clone() };
        let position = span.file.position(self.db, span.start);
        let file = span.file.path(self.db).to_string_lossy();
        // A path that starts like a symbol would be taken for one.
        let file = if file.starts_with('@') { format!("./{file}") } else { file.into_owned() };
        Place { file, line: position.line, column: position.column }
    }

    /// Resolves the site of each guard.
    pub fn resolve_sites(self, module: &Module) {
        for (op, site) in sites(module) {
            set_site(op, &self.resolve(&site));
        }
    }

    /// Resolves the location of each op.
    pub fn resolve_locations(self, module: &Module) {
        for op in module.op().walk() {
            if let Some(place) = op.location().place().map(|place| self.resolve(&place)) {
                op.set_location(module.ir().location(&place.file, place.line, place.column));
            }
        }
    }
}

/// Replaces each `{place}` in the text of a remark by what `describe` says of it.
pub fn replace_places(text: &str, describe: impl Fn(&Place) -> String) -> String {
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        match part.split_once('}').and_then(|(inside, rest)| Some((Place::parse(inside)?, rest))) {
            Some((place, rest)) => text + &describe(&place) + rest,
            None => text + "{" + part,
        }
    })
}

fn sites(module: &Module) -> impl Iterator<Item = (Op<'_>, Place)> {
    module.op().walk().into_iter().filter_map(|op| Some((op, site_of(op)?)))
}

/// The place that `op` panics at.
pub fn site_of(op: Op<'_>) -> Option<Place> {
    Place::parse(op.attr(SITE)?.as_str()?)
}

fn set_site(op: Op<'_>, place: &Place) {
    op.set_attr(SITE, op.ir().string_attr(&place.to_string()));
}

/// An unresolved place that machine code refers to.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Site {
    file: String,
    ordinal: u32,
}

/// Numbers the unresolved sites of the function `symbol` from 0, those that it inlined included, and returns what each
/// number stands for. Its part of the [`SiteTable`] then holds only the checks that were kept.
pub fn number_sites(module: &Module, symbol: &str) -> Vec<Site> {
    let (mut numbers, mut listed) = (FxHashMap::default(), Vec::new());
    for (op, place) in sites(module).filter(|(_, place)| place.file.starts_with('@')) {
        let number = *numbers.entry(place).or_insert_with_key(|place| {
            listed.push(Site { file: place.file.clone(), ordinal: place.line });
            listed.len() as u32 - 1
        });
        set_site(op, &Place { file: format!("@{symbol}"), line: number, column: 0 });
    }
    listed
}

/// The positions that panics print, as the runtime reads them: records of a line, a column, and the distance from the
/// record to its file's name. All targets that use the table are little-endian.
#[derive(Default)]
pub struct SiteTable {
    table: Table,
    names: FxHashMap<String, usize>,
}

impl SiteTable {
    /// Adds the records of one function.
    pub fn add(&mut self, resolver: Resolver<'_>, symbol: &str, sites: &[Site]) {
        let resolve = |site: &Site| resolver.resolve(&Place { file: site.file.clone(), line: site.ordinal, column: 0 });
        let places: Vec<_> = sites.iter().map(resolve).collect();
        let bytes = &mut self.table.bytes;
        for place in &places {
            if !self.names.contains_key(&place.file) {
                self.names.insert(place.file.clone(), bytes.len());
                bytes.extend(place.file.as_bytes());
                bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
            }
        }
        if !places.is_empty() {
            self.table.symbols.push((format!("lathe.sites.{symbol}"), bytes.len() as u64));
        }
        for place in places {
            let distance = self.names[&place.file].wrapping_sub(bytes.len()) as u32;
            bytes.extend([place.line, place.column, distance].into_iter().flat_map(u32::to_le_bytes));
        }
    }

    pub fn finish(self) -> Table {
        self.table
    }
}

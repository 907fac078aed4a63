//! The items of a program and the scopes that hold them, as salsa sees them.
//!
//! An edit re-runs [`outline`] for its file. An [`Item`] keeps its identity as long as its name and scope stay, and
//! each of its fields is tracked alone, so only the [`tokens`] of the item whose text changed are lexed again.

use std::ops::Range;
use std::path::PathBuf;

use lathe_base::{Db, Diagnostic, RUNTIME_PREFIX, ReadError, SourceFile};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use unicode_normalization::UnicodeNormalization;

use crate::syntax::split::{self, ItemKind, Piece, Visibility};
use crate::syntax::{self, Error, Span, Tokens};

/// A module, or a block that holds items.
#[salsa::interned(debug)]
pub struct Scope<'db> {
    #[returns(copy)]
    pub file: SourceFile,
    #[returns(copy)]
    pub parent: Option<Scope<'db>>,
    #[returns(copy)]
    pub kind: ScopeKind,
    /// A block is named for its item and its number within that.
    #[returns(ref)]
    pub name: SmolStr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    File,
    InlineModule,
    Block,
}

#[salsa::tracked(debug)]
pub struct Item<'db> {
    #[returns(copy)]
    pub scope: Scope<'db>,
    #[returns(copy)]
    pub kind: ItemKind,
    #[returns(ref)]
    pub name: SmolStr,
    #[tracked]
    #[returns(copy)]
    pub visibility: Visibility,
    #[tracked]
    #[returns(ref)]
    source: Source,
    /// The scope of each item nested in this one.
    #[tracked]
    #[returns(deref)]
    pub nested_scopes: Vec<Scope<'db>>,
    /// Where it starts in its file. Nothing that is compiled may depend on this.
    #[tracked]
    #[returns(copy)]
    pub offset: u32,
}

/// The text of an item, and where in it the nested items stand.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    text: Box<str>,
    holes: Vec<Range<u32>>,
    name: Range<u32>,
}

impl<'db> Scope<'db> {
    pub fn root(db: &'db dyn Db, file: SourceFile) -> Self {
        Self::new(db, file, None, ScopeKind::File, SmolStr::default())
    }

    /// This scope and those around it, innermost first.
    pub fn ancestors(self, db: &'db dyn Db) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |scope| scope.parent(db))
    }

    /// The innermost module, which may be this scope.
    pub fn module(self, db: &'db dyn Db) -> Self {
        self.ancestors(db).find(|scope| scope.kind(db) != ScopeKind::Block).unwrap_or(self)
    }

    pub fn outermost(self, db: &'db dyn Db) -> Self {
        self.ancestors(db).last().unwrap_or(self)
    }

    /// The module that is this scope's whole file.
    pub fn file_scope(self, db: &'db dyn Db) -> Self {
        self.ancestors(db).find(|scope| scope.kind(db) == ScopeKind::File).unwrap_or(self)
    }

    /// All the items in this scope's file, in source order, outer ones first.
    pub fn file_items(self, db: &'db dyn Db) -> &'db [Item<'db>] {
        outline(db, self.file_scope(db))
    }

    /// The folder in which the files of its modules are.
    fn folder(self, db: &'db dyn Db) -> PathBuf {
        match self.parent(db) {
            Some(parent) => parent.folder(db).join(self.name(db)),
            None => self.file(db).path(db).parent().map(PathBuf::from).unwrap_or_default(),
        }
    }
}

impl<'db> Item<'db> {
    pub fn is_builtin(self, db: &'db dyn Db) -> bool {
        self.scope(db).file(db).is_builtin(db)
    }

    /// The names of its scopes and its own, from the outermost.
    pub fn path(self, db: &'db dyn Db) -> Vec<&'db str> {
        let scopes = self.scope(db).ancestors(db).map(|scope| scope.name(db).as_str());
        let mut path: Vec<_> = [self.name(db).as_str()].into_iter().chain(scopes).collect();
        path.pop();
        path.reverse();
        path
    }

    /// A function's name in the IR. The dot keeps it apart from every name in C.
    pub fn symbol(self, db: &'db dyn Db) -> String {
        if self.is_builtin(db) {
            format!("{RUNTIME_PREFIX}{}", self.name(db))
        } else {
            format!("rs.{}", self.path(db).join("."))
        }
    }

    /// Its bytes in its file.
    pub fn range(self, db: &'db dyn Db) -> Range<u32> {
        self.offset(db)..self.offset(db) + self.source(db).text.len() as u32
    }

    /// The token that is its name, or else its first.
    pub fn name_span(self, db: &'db dyn Db) -> Span {
        let tokens = tokens(db, self);
        let is_name = |&index: &u32| tokens.text(Span::token(index)) == self.name(db);
        let after_keyword = (1..tokens.count()).filter(|&index| tokens.kind(index - 1).is_keyword(syntax::EDITION));
        Span::token(after_keyword.filter(|_| !self.name(db).is_empty()).find(is_name).unwrap_or(0))
    }

    /// Where its name stands in its file.
    pub fn locate_name(self, db: &'db dyn Db) -> lathe_base::Span {
        let start = self.offset(db) + self.source(db).name.start;
        lathe_base::Span::new(self.scope(db).file(db), start..start + self.source(db).name.len() as u32)
    }

    /// Where some of its tokens stand in its file.
    pub fn locate(self, db: &'db dyn Db, span: Span) -> lathe_base::Span {
        let file = self.scope(db).file(db);
        if span == Span::END_OF_FILE {
            let last = file.text(db).char_indices().next_back().map_or(0, |(offset, _)| offset as u32);
            return lathe_base::Span::new(file, last..last);
        }
        let (ranges, offset) = (token_ranges(db, self), self.offset(db));
        let range = |index: u32| ranges.get(index as usize).or(ranges.last()).cloned().unwrap_or_default();
        lathe_base::Span::new(file, offset + range(span.first).start..offset + range(span.last).end)
    }

    /// The token at an offset in its file, or else the one that ends there.
    pub fn token_at(self, db: &'db dyn Db, offset: u32) -> Option<u32> {
        let (ranges, offset) = (token_ranges(db, self), offset.checked_sub(self.offset(db))?);
        let index = ranges.partition_point(|range| range.start <= offset).checked_sub(1)?;
        (offset <= ranges[index].end).then_some(index as u32)
    }

    pub fn report(self, db: &'db dyn Db, error: &Error) -> Diagnostic {
        error.map_spans(|&span| self.locate(db, span))
    }

    fn inline_scope(self, db: &'db dyn Db) -> Scope<'db> {
        let parent = self.scope(db);
        Scope::new(db, parent.file(db), Some(parent), ScopeKind::InlineModule, self.name(db).clone())
    }
}

#[salsa::tracked(returns(deref))]
fn outline<'db>(db: &'db dyn Db, scope: Scope<'db>) -> Vec<Item<'db>> {
    let text = scope.file(db).text(db);
    let mut items = Vec::new();
    for piece in split::split(text) {
        add_item(db, text, scope, &piece, &mut items);
    }
    items
}

fn add_item<'db>(db: &'db dyn Db, text: &str, scope: Scope<'db>, piece: &Piece<'_>, items: &mut Vec<Item<'db>>) {
    let name = if piece.name.is_ascii() { SmolStr::new(piece.name) } else { piece.name.nfc().collect() };
    let mut blocks = FxHashMap::default();
    let scope_at = |&(brace, _): &(usize, Piece<'_>)| {
        let next = blocks.len();
        let (kind, name) = match piece.kind {
            ItemKind::InlineModule => (ScopeKind::InlineModule, name.clone()),
            _ => (ScopeKind::Block, format_smolstr!("{name}.{}", blocks.entry(brace).or_insert(next))),
        };
        Scope::new(db, scope.file(db), Some(scope), kind, name)
    };
    let scopes: Vec<_> = piece.nested.iter().map(scope_at).collect();
    let relative = |offset: usize| (offset - piece.range.start) as u32;
    let holes = piece.nested.iter().map(|(_, nested)| relative(nested.range.start)..relative(nested.range.end));
    // A name is a slice of the file's text.
    let name_start =
        if piece.name.is_empty() { 0 } else { relative(piece.name.as_ptr().addr() - text.as_ptr().addr()) };
    let source = Source {
        text: text[piece.range.clone()].into(),
        holes: holes.collect(),
        name: name_start..name_start + piece.name.len() as u32,
    };
    let offset = piece.range.start as u32;
    items.push(Item::new(db, scope, piece.kind, name, piece.visibility, source, scopes.clone(), offset));
    for ((_, nested), scope) in piece.nested.iter().zip(scopes) {
        add_item(db, text, scope, nested, items);
    }
}

#[salsa::tracked(returns(ref))]
pub fn tokens<'db>(db: &'db dyn Db, item: Item<'db>) -> Tokens {
    let source = item.source(db);
    Tokens::new(&source.text, &source.holes)
}

#[salsa::tracked(returns(deref))]
fn token_ranges<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Range<u32>> {
    let source = item.source(db);
    syntax::token_ranges(&source.text, &source.holes)
}

/// The scope that a `mod` item stands for, or why there is none.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct ModuleScope<'db> {
    pub scope: Option<Scope<'db>>,
    pub error: Option<Error>,
}

#[salsa::tracked(returns(ref))]
pub fn module_scope<'db>(db: &'db dyn Db, item: Item<'db>) -> ModuleScope<'db> {
    match find_module(db, item) {
        Ok(scope) => ModuleScope { scope: Some(scope), error: None },
        Err(error) => ModuleScope { scope: None, error: Some(error) },
    }
}

fn find_module<'db>(db: &'db dyn Db, item: Item<'db>) -> Result<Scope<'db>, Error> {
    if item.kind(db) == ItemKind::InlineModule {
        return Ok(item.inline_scope(db));
    }
    let (parent, name) = (item.scope(db), item.name(db));
    let fail = |code, message: String| Error::error(code, message).label(item.name_span(db), "");
    let paths = [format!("{name}.rs"), format!("{name}/mod.rs")].map(|path| parent.folder(db).join(path));
    let [flat, nested] = paths.each_ref().map(|path| path.display());
    let candidates = paths.iter().take(if item.is_builtin(db) { 1 } else { 2 }).map(|path| SourceFile::open(db, path));
    let files: Vec<_> = candidates.filter(|file| file.read_error(db) != Some(&ReadError::Missing)).collect();
    let file = match files[..] {
        _ if parent.ancestors(db).any(|scope| scope.kind(db) == ScopeKind::Block) => {
            return Err(fail("L0001", "a module inside a block cannot have a file".to_owned()));
        }
        [file] => file,
        [] => return Err(fail("E0583", format!("there is no file for module `{name}`")).hint(format!("create {flat}"))),
        _ => return Err(fail("E0761", format!("module `{name}` is in both {flat} and {nested}")).hint("remove one")),
    };
    if let Some(error) = file.read_error(db) {
        return Err(fail("L0004", format!("cannot read {}: {error}", file.path(db).display())));
    }
    // A cycle through links has ever longer paths, and ends when the system refuses to follow them.
    if parent.ancestors(db).any(|scope| scope.file(db) == file) {
        return Err(fail("L0005", format!("circular modules: {} contains itself", file.path(db).display())));
    }
    Ok(Scope::new(db, file, Some(parent), ScopeKind::File, name.clone()))
}

/// Every item of the program, with a module's items after its `mod`.
#[salsa::tracked(returns(deref))]
pub fn program_items<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Item<'db>> {
    let (mut items, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let mut files = vec![Scope::root(db, root).file_items(db).iter()];
    while let Some(file) = files.last_mut() {
        let Some(&item) = file.next() else {
            files.pop();
            continue;
        };
        items.push(item);
        if item.kind(db) == ItemKind::FileModule
            && let Some(scope) = module_scope(db, item).scope
            && seen.insert(scope)
        {
            files.push(scope.file_items(db).iter());
        }
    }
    items
}

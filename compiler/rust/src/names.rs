//! What names mean: the members of scopes, imports, privacy and paths.

use lathe_base::Db;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::items::{self, Item, Scope, ScopeKind};
use crate::library::{self, Library};
use crate::limits;
use crate::syntax::split::{ItemKind, Visibility};
use crate::syntax::{Kind, Node, Span, T, Tree};
use crate::types::Ty;
use crate::unresolved::Unresolved;

/// Rust keeps the names of types and modules apart from those of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Types,
    Values,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub enum Definition<'db> {
    /// A function, constant, static or alias.
    Item(Item<'db>),
    Module(Scope<'db>),
    Library(Library),
    Primitive(Ty),
    /// Two glob imports bring the name.
    Ambiguous,
    /// Something about which an error is reported elsewhere.
    Broken,
}

/// One name in a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub name: SmolStr,
    pub span: Span,
}

impl Segment {
    /// The names in a `PATH` node.
    pub fn all_in(path: Node<'_>) -> Vec<Self> {
        let segment = |node: Node<'_>| {
            // `<u8>::MAX` is `u8::MAX`.
            let anchor = node.find(Kind::TYPE_ANCHOR).and_then(|anchor| anchor.child(0));
            let name = node.find(Kind::NAME_REF).or(anchor).unwrap_or(node);
            Self { name: name.text().into(), span: name.span() }
        };
        let mut segments: Vec<_> = path.segments().into_iter().map(segment).collect();
        // Only a crate's name may follow a leading `::`.
        if let Some(first) = segments.first_mut().filter(|_| path.text().starts_with("::")) {
            first.name = if matches!(&*first.name, "std" | "core") {
                first.name.clone()
            } else {
                format!("::{}", first.name).into()
            };
        }
        segments
    }
}

/// One leaf of a `use`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    pub path: Vec<Segment>,
    /// `None` for a glob.
    pub name: Option<Segment>,
}

#[salsa::tracked(returns(deref))]
pub fn imports<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Import> {
    fn collect(tree: Node<'_>, mut path: Vec<Segment>, imports: &mut Vec<Import>) {
        path.extend(tree.find(Kind::PATH).into_iter().flat_map(Segment::all_in));
        if let Some(list) = tree.find(Kind::USE_TREE_LIST) {
            return list.children().for_each(|tree| collect(tree, path.clone(), imports));
        }
        if path.len() > 1 && tree.find(Kind::PATH).is_some_and(|own| own.text() == "self") {
            path.pop();
        }
        let rename = tree.find(Kind::RENAME).and_then(|rename| rename.parts().last());
        let name = rename.map(|name| Segment { name: name.text().into(), span: name.span() }).or(path.last().cloned());
        if !path.is_empty() {
            imports.push(Import { path, name: name.filter(|_| !tree.has(T![*])) });
        }
    }
    let (tree, mut imports) = (Tree::parse(items::tokens(db, item)), Vec::new());
    if let Some(root) = tree.item().and_then(|item| item.find(Kind::USE_TREE)) {
        collect(root, Vec::new(), &mut imports);
    }
    imports
}

/// What one scope declares and imports.
#[derive(Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub struct Members<'db> {
    /// Items and imports by name. More than one in a namespace is an error.
    pub named: FxHashMap<String, Vec<Member<'db>>>,
    globs: Vec<Member<'db>>,
}

/// An item, or one of the imports of a `use` item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Member<'db> {
    pub item: Item<'db>,
    pub import: Option<usize>,
}

#[salsa::tracked(returns(ref))]
fn items_by_scope<'db>(db: &'db dyn Db, file: Scope<'db>) -> FxHashMap<Scope<'db>, Vec<Item<'db>>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    file.file_items(db).iter().for_each(|&item| groups.entry(item.scope(db)).or_default().push(item));
    groups
}

#[salsa::tracked(returns(ref))]
pub fn members<'db>(db: &'db dyn Db, scope: Scope<'db>) -> Members<'db> {
    let mut members = Members::default();
    for &item in items_by_scope(db, scope.file_scope(db)).get(&scope).into_iter().flatten() {
        let mut add = |name: Option<&SmolStr>, import| match name {
            Some(name) if name.is_empty() || name == "_" => {}
            Some(name) => members.named.entry(name.to_string()).or_default().push(Member { item, import }),
            None => members.globs.push(Member { item, import }),
        };
        if item.kind(db) == ItemKind::Use {
            let names = imports(db, item).iter().map(|import| import.name.as_ref().map(|name| &name.name));
            names.enumerate().for_each(|(index, name)| add(name, Some(index)));
        } else {
            add(Some(item.name(db)), None);
        }
    }
    members
}

/// A definition, and the module outside which it is private.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Binding<'db> {
    pub definition: Definition<'db>,
    pub visible_in: Scope<'db>,
}

/// What `name` means in this very scope. A body depends on one of these for each name in it, and so not on other names.
#[salsa::tracked(returns(ref))]
pub fn member<'db>(db: &'db dyn Db, scope: Scope<'db>, name: SmolStr, namespace: Namespace) -> Option<Binding<'db>> {
    Resolver { is_checking: false, ..Resolver::uncached(db) }.member(scope, &name, namespace)
}

/// Resolves names and paths.
pub struct Resolver<'db> {
    db: &'db dyn Db,
    /// Within a [`member`] query, the look-ups in progress. Imports may be cyclic, so that query never calls itself.
    active: Option<Vec<(Scope<'db>, SmolStr, Namespace)>>,
    /// Whether an import that finds nothing binds nothing. For everyone else it is `Broken`, so that it is blamed once.
    is_checking: bool,
}

impl<'db> Resolver<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, active: None, is_checking: false }
    }

    /// A resolver that follows imports itself.
    pub fn uncached(db: &'db dyn Db) -> Self {
        Self { db, active: Some(Vec::new()), is_checking: true }
    }

    pub fn member(&mut self, scope: Scope<'db>, name: &SmolStr, namespace: Namespace) -> Option<Binding<'db>> {
        let Some(active) = &mut self.active else { return member(self.db, scope, name.clone(), namespace).clone() };
        let key = (scope, name.clone(), namespace);
        if active.contains(&key) || active.len() > limits::IMPORT_DEPTH {
            return None;
        }
        active.push(key);
        let mut named = members(self.db, scope).named.get(name.as_str()).into_iter().flatten();
        let found = named.find_map(|&member| self.binding(member, namespace));
        let found = found.or_else(|| self.through_globs(scope, name, namespace));
        self.active.as_mut().and_then(Vec::pop);
        found
    }

    /// What an item or a named import adds to a namespace.
    pub fn binding(&mut self, Member { item, import }: Member<'db>, namespace: Namespace) -> Option<Binding<'db>> {
        let db = self.db;
        let definition = match (item.kind(db), namespace) {
            (ItemKind::Use, _) => {
                let path = &imports(db, item)[import?].path;
                let other = if namespace == Namespace::Types { Namespace::Values } else { Namespace::Types };
                match self.whole_path(item.scope(db), path, namespace) {
                    Ok(definition) => definition,
                    Err(_) if self.whole_path(item.scope(db), path, other).is_ok() => return None,
                    Err(_) if self.active.as_ref().is_some_and(|active| active.len() > 1) || self.is_checking => {
                        return None;
                    }
                    Err(_) => Definition::Broken,
                }
            }
            (ItemKind::Other, _) => Definition::Broken,
            (ItemKind::FileModule | ItemKind::InlineModule, Namespace::Types) => {
                items::module_scope(db, item).scope.map_or(Definition::Broken, Definition::Module)
            }
            (ItemKind::Alias, Namespace::Types) => Definition::Item(item),
            (ItemKind::Function | ItemKind::ConstFunction | ItemKind::Const | ItemKind::Static, Namespace::Values) => {
                Definition::Item(item)
            }
            _ => return None,
        };
        Some(Binding { definition, visible_in: visible_in(db, item) })
    }

    /// Searches the modules that `scope` imports everything from, and those that they do, each once.
    fn through_globs(&mut self, scope: Scope<'db>, name: &SmolStr, namespace: Namespace) -> Option<Binding<'db>> {
        let db = self.db;
        let mut found: Option<Binding<'db>> = None;
        // Each entry has the modules that the name passes through, which must all be allowed to see it.
        let (mut work, mut seen) = (vec![(vec![scope], scope.outermost(db))], vec![scope]);
        while let Some((importers, limit)) = work.pop() {
            let may_pass = |visible_in| importers.iter().all(|&importer| is_within(db, importer, visible_in));
            for &Member { item, import } in &members(db, *importers.last()?).globs {
                if !may_pass(visible_in(db, item)) {
                    continue;
                }
                let limit = narrower(db, limit, visible_in(db, item));
                let binding = match self.whole_path(item.scope(db), &imports(db, item)[import?].path, Namespace::Types)
                {
                    Ok(Definition::Module(module)) if !seen.contains(&module) => {
                        seen.push(module);
                        let mut named = members(db, module).named.get(name.as_str()).into_iter().flatten();
                        let binding = named.find_map(|&member| self.binding(member, namespace));
                        if binding.is_none() {
                            work.push(([&importers[..], &[module]].concat(), limit));
                        }
                        binding
                    }
                    Ok(Definition::Library(Library::Module(module))) => self
                        .in_library(&module, name, namespace)
                        .map(|definition| Binding { definition, visible_in: limit }),
                    _ => None,
                };
                match (binding.filter(|binding| may_pass(binding.visible_in)), &mut found) {
                    (Some(new), None) => {
                        found = Some(Binding { visible_in: narrower(db, limit, new.visible_in), ..new })
                    }
                    (Some(new), Some(old)) if new.definition != old.definition => {
                        old.definition = Definition::Ambiguous
                    }
                    _ => {}
                }
            }
        }
        found
    }

    fn in_library(&self, module: &str, name: &str, namespace: Namespace) -> Option<Definition<'db>> {
        let found = library::member(module, name, self.db.options().target.pointer_bits)?;
        let is_type = matches!(found, Library::Module(_) | Library::Vec);
        (is_type == (namespace == Namespace::Types)).then_some(Definition::Library(found))
    }

    /// What a plain name means in `scope`, the blocks around it, its module and the prelude.
    pub fn name(&mut self, scope: Scope<'db>, name: &SmolStr, namespace: Namespace) -> Option<Definition<'db>> {
        let db = self.db;
        let blocks = scope.ancestors(db).take_while(|scope| scope.kind(db) == ScopeKind::Block);
        let is_keyword = matches!(name.as_str(), "crate" | "self" | "super");
        if let Some(found) = blocks
            .chain([scope.module(db)])
            .filter(|_| !is_keyword)
            .find_map(|scope| self.member(scope, name, namespace))
        {
            return Some(found.definition);
        }
        Some(match (name.as_str(), namespace) {
            ("drop", Namespace::Values) => Definition::Library(Library::Function(library::Function::Drop)),
            (_, Namespace::Values) => return None,
            ("std" | "core", _) => Definition::Library(Library::Module(String::new())),
            ("crate", _) => Definition::Module(scope.outermost(db)),
            ("self", _) => Definition::Module(scope.module(db)),
            ("super", _) => Definition::Module(scope.module(db).parent(db)?.module(db)),

            ("Vec", _) => Definition::Library(Library::Vec),
            ("Address", _) if scope.file(db).is_builtin(db) => Definition::Primitive(Ty::Address),
            _ => Definition::Primitive(Ty::primitive(name, db.options().target.pointer_bits)?),
        })
    }

    /// Follows a path through modules. It stops at a type, and then also gives the names that are left.
    pub fn path<'p>(
        &mut self,
        scope: Scope<'db>,
        path: &'p [Segment],
        namespace: Namespace,
    ) -> Result<(Definition<'db>, &'p [Segment]), Unresolved<'db>> {
        let db = self.db;
        let mut current = None;
        for (index, Segment { name, .. }) in path.iter().enumerate() {
            let namespace = if index + 1 == path.len() { namespace } else { Namespace::Types };
            let next = match &current {
                None => self.name(scope, name, namespace),
                Some(Definition::Module(module))
                    if name == "super" && matches!(&*path[index - 1].name, "super" | "self") =>
                {
                    module.parent(db).map(|parent| Definition::Module(parent.module(db)))
                }
                Some(Definition::Module(module)) => match self.member(*module, name, namespace) {
                    Some(found) if !is_within(db, scope, found.visible_in) => return Err(Unresolved::Private(index)),
                    found => found.map(|found| found.definition),
                },
                Some(Definition::Library(Library::Module(module))) => {
                    let found = self.in_library(module, name, namespace);
                    // After `use std::f64;` that name stands for the module and for the type.
                    match Ty::primitive(module, db.options().target.pointer_bits) {
                        Some(ty) if found.is_none() && index == 1 => {
                            return Ok((Definition::Primitive(ty), &path[1..]));
                        }
                        _ => found,
                    }
                }
                Some(other) => return Ok((other.clone(), &path[index..])),
            };
            current = match next {
                Some(Definition::Ambiguous) => return Err(Unresolved::Ambiguous(index)),
                None => return Err(Unresolved::Missing { index, inside: current }),
                next => next,
            };
        }
        Ok((current.unwrap_or(Definition::Broken), &[]))
    }

    /// Like [`path`](Self::path), for an import, which cannot name what a type has.
    pub fn whole_path(
        &mut self,
        scope: Scope<'db>,
        path: &[Segment],
        namespace: Namespace,
    ) -> Result<Definition<'db>, Unresolved<'db>> {
        match self.path(scope, path, namespace)? {
            (definition @ Definition::Broken, _) | (definition, []) => Ok(definition),
            (inside, rest) => Err(Unresolved::Missing { index: path.len() - rest.len(), inside: Some(inside) }),
        }
    }
}

fn visible_in<'db>(db: &'db dyn Db, item: Item<'db>) -> Scope<'db> {
    let module = item.scope(db).module(db);
    match item.visibility(db) {
        Visibility::Private => module,
        Visibility::Super => module.parent(db).map_or(module, |parent| parent.module(db)),
        Visibility::Crate | Visibility::Public => module.outermost(db),
    }
}

pub fn is_within<'db>(db: &'db dyn Db, scope: Scope<'db>, module: Scope<'db>) -> bool {
    scope.ancestors(db).any(|outer| outer == module)
}

fn narrower<'db>(db: &'db dyn Db, a: Scope<'db>, b: Scope<'db>) -> Scope<'db> {
    if is_within(db, a, b) { a } else { b }
}
